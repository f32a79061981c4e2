/** Sending a table to the kernel, and asking how it is to be read. */
import type { VNode } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";
import type { LoadedTable, PaneMessages } from "#messages";
import type { Arguments } from "../../kernel/messages";
import { Button } from "../../ui/Button";
import { entries } from "../../ui/basics";
import { Input, Select, Tick } from "../../ui/fields";
import { type Bench, useBench } from "../bench";
import { Dialog } from "../Dialog";
import { pickFile, type Upload } from "./upload";

type Request = Arguments<PaneMessages, "load_table">;
type Reading = Request["reading"];
type Encoding = NonNullable<Reading[2]>;

const EXTENSIONS = [".csv", ".tsv", ".txt", ".gz", ".xlsx", ".xls", ".ods", ".parquet"];

const SCRIPTS: Record<Encoding, string> = {
  "Windows-1250": "Central European",
  "Windows-1251": "Cyrillic",
  "Windows-1253": "Greek",
  "Windows-1254": "Turkish",
  "Windows-1255": "Hebrew",
  "Windows-1256": "Arabic",
  "Windows-1257": "Baltic",
  Macintosh: "Western",
  CP850: "Western, DOS",
  CP932: "Japanese",
  GB18030: "Simplified Chinese",
  Big5: "Traditional Chinese",
  CP949: "Korean",
};

const ENCODINGS = entries(SCRIPTS).map(([name, script]) => [name, `${script} (${name})`] as const);

/** What a dialog knows of its table, which stays while it is read in another way or that fails. */
export interface Loaded {
  fileName: string;
  table: LoadedTable;
  encoding: Encoding | null;
  isReadAsChosen: boolean;
  error?: string;
  readingChoices: VNode;
}

/** What a table is for. Once it is loaded, it goes to a dialog of its own or to `onLoad`. */
export interface TableUse {
  purpose: Request["purpose"];
  Form?(loaded: Loaded): VNode;
  onLoad?(): void;
}

/** Let the user pick a table on their own computer, and load it. */
export function pickTable(bench: Bench, use: TableUse): void {
  pickFile(bench, EXTENSIONS, (upload) => loadTable(bench, use, upload));
}

/** Send a table to the kernel. A dialog asks for the sheet, or says what is wrong with the file. */
export function loadTable(bench: Bench, use: TableUse, upload: Upload): void {
  bench.showDialog(<LoadTable key={upload} use={use} upload={upload} />);
}

function LoadTable({ use, upload }: { use: TableUse; upload: Upload }): VNode {
  const bench = useBench();
  const [sheet, setSheet] = useState<string | null>(null);
  const [reading, setReading] = useState<Reading>(["", false, null]);
  const [loaded, setLoaded] = useState<{ table: LoadedTable; reading: Reading }>();
  const [{ sheets, error }, setObstacle] = useState<{ sheets?: string[]; error?: string }>({});
  const forget = ({ number }: LoadedTable): void => void bench.kernel.ask("forget_table", { number });
  useLayoutEffect(() => loaded && (() => forget(loaded.table)), [loaded]);
  useLayoutEffect(() => {
    let isWanted = true;
    setObstacle({});
    // It is asked and not done, because the error may quote the table, and so must not become a notice.
    bench.kernel
      .ask("load_table", { ...upload, purpose: use.purpose, sheet, reading })
      .then(({ value, error }) => {
        if (!value || Array.isArray(value)) return isWanted && setObstacle({ sheets: value, error });
        if (!isWanted) return forget(value);
        if (use.Form) return setLoaded({ table: value, reading });
        bench.closeDialog();
        use.onLoad?.();
      });
    return () => {
      isWanted = false;
    };
  }, [sheet, reading]);

  const offersEncodings = loaded?.table.isEncodingAssumed ?? true;
  const choices = (
    <ReadingChoices reading={reading} offersEncodings={offersEncodings} onChange={setReading} />
  );
  if (loaded && use.Form) {
    return (
      <use.Form
        fileName={upload.file_name}
        table={loaded.table}
        encoding={loaded.reading[2]}
        isReadAsChosen={loaded.reading === reading}
        error={error}
        readingChoices={choices}
      />
    );
  }
  return (
    <Dialog title={upload.file_name}>
      <p class={error && "jt-danger"} role={error ? "alert" : "status"}>
        {error ?? (sheets ? "Several sheets hold a table. Which one is meant?" : "Reading the table…")}
      </p>
      {error && choices}
      <div class="jt-choices">
        {sheets?.map((name) => (
          <Button key={name} onClick={() => setSheet(name)}>
            {name}
          </Button>
        ))}
        {error && <Button onClick={() => pickTable(bench, use)}>Choose another file…</Button>}
      </div>
    </Dialog>
  );
}

interface ReadingProps {
  reading: Reading;
  /** Whether the file's encoding is in doubt. Most files leave none, so they get no such choice. */
  offersEncodings: boolean;
  onChange(reading: Reading): void;
}

/** How a table's cells are read: which marks mean a gap, and which encoding the file has. */
function ReadingChoices({ reading, offersEncodings, onChange }: ReadingProps): VNode {
  const [marks, asWritten, encoding] = reading;
  // Each change sends the file again, so the marks count only once they are typed in full.
  const [typed, setTyped] = useState(marks);
  const takeMarks = (): unknown => typed !== marks && onChange([typed, asWritten, encoding]);
  return (
    <div class="jt-choices">
      <label
        onFocusOut={takeMarks}
        title="Cells that mean “not known”, besides blanks, NA and ?. Put commas between them."
      >
        Gap marks
        <Input size={12} placeholder="such as -999, -" value={typed} onType={setTyped} onEnter={takeMarks} />
      </label>
      <Tick
        hint="Other cells that look like a gap's code or a slip are values."
        isOn={asWritten}
        onChange={(isOn) => onChange([marks, isOn, encoding])}
      >
        Take the rest as written
      </Tick>
      {(offersEncodings || encoding) && (
        <Select
          label="Encoding"
          choices={[["", "Encoding: Unicode or Western"], ...ENCODINGS]}
          value={encoding}
          onChoose={(name) => onChange([marks, asWritten, name || null])}
        />
      )}
    </div>
  );
}

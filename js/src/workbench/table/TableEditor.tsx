import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { Button } from "../../ui/Button";
import { Menu } from "../../ui/Menu";
import { plural } from "../../ui/numerals";
import { useAnswer, useBench } from "../bench";
import { showCopied } from "../files/CopiedText";
import { Grid } from "./Grid";
import { MeaningLine, makeNoisy } from "./Meaning";
import { blockOf, range, rowCount, type Selection, type SheetData, within } from "./sheet";

const MEANINGS: Record<SheetData["kind"], string> = {
  table: "Each row is the distribution given those states of the parents.",
  uniform: "Not filled in yet, so every row is uniform. Type over the numbers.",
  "noisy-OR": "Each weight is the chance that this cause alone brings the state about, without the leak.",
  "noisy-MAX": "Each row is the outcome of that cause alone, without the leak. The strongest outcome wins.",
  deterministic: "Click a cell, or press Space, to choose each row's outcome.",
  factor: "Any weights of 0 or more. Only their ratios count.",
};

/** The table of a node, by name, or a Markov network's factor, by index. */
export function TableEditor({ table }: { table: string | number }): VNode {
  const bench = useBench();
  const { value: sheet, error, isStale } = useAnswer("read_table", { table });
  const [chosen, select] = useState<Selection>(() => {
    const cell = bench.wantedCell.peek() ?? { row: 0, column: 0 };
    bench.wantedCell.value = null;
    return { anchor: cell, active: cell };
  });
  if (!sheet) return <p class="jt-form jt-hint">{error}</p>;

  const [rows, columns] = [rowCount(sheet), sheet.columns.length];
  const selection = {
    anchor: within(chosen.anchor, rows, columns),
    active: within(chosen.active, rows, columns),
  };
  const block = blockOf(selection);
  const send = bench.kernel.sender(() => ({ table, layout: sheet.layout }));
  const unfinished = sheet.unfinished.map(([row]) => row);
  const hasNumbers = sheet.rowsSumToOne && sheet.kind !== "deterministic";

  return (
    <>
      <div class="jt-strip">
        {bench.canEdit.value && typeof table === "string" && <KindChoice name={table} sheet={sheet} />}
        {bench.canEdit.value && hasNumbers && (
          <>
            <Button
              hint="Give the selected cells what the rest of their row leaves of 1 (=)"
              onClick={() => send("complement", { block })}
            >
              Complement
            </Button>
            <Button
              hint="Scale the selected rows to sum to 1"
              onClick={() => send("normalise", { rows: range(block[0], block[2]) })}
            >
              Normalise
            </Button>
          </>
        )}
        {bench.canEdit.value && typeof table === "number" && (
          <Button
            icon="trash"
            onClick={() => bench.kernel.do("remove_factor", { table, layout: sheet.layout })}
          >
            Remove factor
          </Button>
        )}
        <Button
          hint="With its headings, for a spreadsheet"
          onClick={() => showCopied(bench, "The table", bench.kernel.do("copy_table", { table }))}
        >
          Copy table
        </Button>
      </div>
      {sheet.kind.startsWith("noisy") && <MeaningLine name={sheet.subject} />}
      <Grid
        key={sheet.layout}
        sheet={sheet}
        isStale={isStale}
        selection={selection}
        select={select}
        send={send}
      />
      {unfinished.length > 0 ? (
        <div class="jt-strip jt-unfinished" role="status">
          <span>
            {plural(unfinished.length, "row")} {unfinished.length > 1 ? "are" : "is"} not valid yet: kept, but
            not used.
          </span>
          {bench.canEdit.value && hasNumbers && (
            <Button onClick={() => send("normalise", { rows: unfinished })}>Scale to 1</Button>
          )}
        </div>
      ) : (
        <div class="jt-strip jt-hint">{MEANINGS[sheet.kind]}</div>
      )}
    </>
  );
}

function KindChoice({ name, sheet }: { name: string; sheet: SheetData }): VNode {
  const bench = useBench();
  const kind = sheet.kind.startsWith("noisy")
    ? "noisy"
    : sheet.kind === "deterministic"
      ? sheet.kind
      : "table";
  const kinds = {
    table: "Full table",
    noisy: bench.box(name)?.states?.length === 2 ? "Noisy-OR" : "Noisy-MAX",
    deterministic: "Deterministic",
  };
  // A menu, since the arrow keys on a select would convert the table at every step.
  const items = (["table", "noisy", "deterministic"] as const).map((other) => ({
    label: kinds[other],
    run: () =>
      other !== kind &&
      (other === "noisy" ? makeNoisy(bench, name) : bench.kernel.do("set_table_kind", { name, kind: other })),
  }));
  return <Menu label={kinds[kind]} items={items} />;
}

import type { VNode } from "preact";
import { Menu } from "../../ui/Menu";
import { type Bench, useBench } from "../bench";
import { confirmReplace, showCopied } from "../Dialog";
import { Drafts } from "./Drafts";
import { Export } from "./Export";
import { FITTING } from "./FitFromCsv";
import { LEARNING } from "./LearnFromData";
import { loadTable, pickTable, type TableUse } from "./LoadTable";
import { SaveAs } from "./SaveAs";
import { TitleAndNote } from "./TitleAndNote";
import { isTable, pickFile, readFile, type Upload } from "./upload";

/** The toolbar's File menu. */
export function FileMenu(): VNode {
  const bench = useBench();
  const items = [
    { label: "Save as…", run: () => bench.showDialog(<SaveAs />) },
    { label: "Export a picture or a page…", run: () => bench.showDialog(<Export />) },
    {
      label: "Copy as Python",
      run: () => showCopied(bench, "The Python code", bench.kernel.do("export_python")),
    },
  ];
  if (bench.hasTime.value)
    items.push({ label: "Observe a series…", run: () => pickTable(bench, series(bench)) });
  const document = bench.kernel.transport.host?.document;
  if (document) items.push({ label: "Open in a notebook", run: document.openNotebook });
  const open = { label: "Open…", run: () => pickFile(bench, [], (upload) => openUpload(bench, upload)) };
  const drafts = { label: "Drafts…", run: () => bench.showDialog(<Drafts />) };
  // The status changes with every click, so it is not subscribed to for what never changes.
  const openers = bench.status.peek().hasDrafts ? [open, drafts] : [open];
  const title = { label: "Title and note…", run: () => bench.showDialog(<TitleAndNote />) };
  const fit = { label: "Fit from CSV…", run: () => pickTable(bench, FITTING) };
  const learn = { label: "Learn from data…", run: () => pickTable(bench, LEARNING) };
  // Both take each row as a case of its own, which a series is not.
  const learners = bench.hasTime.value ? [] : [learn, fit];
  return (
    <Menu label="File" items={bench.editable.value ? [...openers, title, ...items, ...learners] : items} />
  );
}

/** Open a model. A table is a series if the model has time, and else something to learn from. */
function openUpload(bench: Bench, upload: Upload): void {
  const file = bench.status.value.file ?? bench.kernel.transport.host?.document;
  const open = (): unknown => bench.kernel.do("open_upload", { ...upload });
  if (isTable(upload.file_name)) loadTable(bench, bench.hasTime.value ? series(bench) : LEARNING, upload);
  else if (file && bench.network.value.boxes.length)
    confirmReplace(bench, `Opening ${upload.file_name} here`, open);
  else open();
}

function series({ kernel }: Bench): TableUse {
  return { purpose: "series", onLoad: () => kernel.do("observe_table") };
}

/** A file that is dropped on the workbench is opened, and so is the table that its document was made for. */
export function acceptDrops(bench: Bench): void {
  const frame = bench.mainColumn.current?.closest(".jt-frame") as HTMLElement;
  const listen = (type: "dragover" | "dragleave" | "drop", then?: (files: FileList) => void): void => {
    const onDrag = (event: DragEvent): void => {
      if (!event.dataTransfer?.types.includes("Files") || !bench.canEdit.value) return;
      // The notebook would refuse the file, and the browser would leave the page to show it.
      event.preventDefault();
      event.stopPropagation();
      event.dataTransfer.dropEffect = "copy";
      frame.toggleAttribute("data-is-drop-target", type === "dragover");
      then?.(event.dataTransfer.files);
    };
    frame.addEventListener(type, onDrag, { signal: bench.kernel.closed });
  };
  bench.kernel.transport.host?.document?.takeTable().then(
    (table) => table && readFile(bench, table, (upload) => loadTable(bench, LEARNING, upload)),
    (error: Error) => {
      bench.kernel.fault.value = `The table cannot be read: ${error.message}`;
    },
  );
  listen("dragover");
  listen("dragleave");
  listen("drop", ([file, ...others]) => {
    if (others.length) bench.kernel.fault.value = "Drop one file at a time.";
    else if (file) readFile(bench, file, (upload) => openUpload(bench, upload));
  });
}

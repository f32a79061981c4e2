import type { VNode } from "preact";
import { Button } from "../../ui/Button";
import { Dialog } from "../../ui/Dialog";
import { Menu } from "../../ui/Menu";
import { type Bench, useBench } from "../bench";
import { showCopied } from "./CopiedText";
import { ExportPicture } from "./ExportPicture";
import { fitFromCsv } from "./FitFromCsv";
import { SaveAs } from "./SaveAs";
import { pickFile, type Upload } from "./upload";

export function FileMenu(): VNode {
  const bench = useBench();
  const items = [
    { label: "Save as…", run: () => bench.showDialog((close) => <SaveAs onClose={close} />) },
    { label: "Export a picture…", run: () => bench.showDialog((close) => <ExportPicture onClose={close} />) },
    { label: "Copy as Python", run: () => showCopied(bench, "The Python code", "export_python") },
  ];
  const open = { label: "Open…", run: () => pickFile(bench, [], (upload) => openUpload(bench, upload)) };
  const fit = { label: "Fit from CSV…", run: () => fitFromCsv(bench) };
  return <Menu label="File" items={bench.editable.value ? [open, ...items, fit] : items} />;
}

function openUpload(bench: Bench, upload: Upload): void {
  const { file } = bench.status.value;
  const open = (): unknown => bench.kernel.do("open_upload", { ...upload });
  if (!file || !bench.network.value.boxes.length) {
    open();
    return;
  }
  bench.showDialog((close) => (
    <Dialog title={`Replace the network in ${file}?`} onClose={close}>
      <p>
        This workbench saves each change to {file}. Opening {upload.file_name} here replaces what that file
        holds.
      </p>
      <div class="jt-choices">
        <Button
          isPrimary
          onClick={() => {
            close();
            open();
          }}
        >
          Replace
        </Button>
        <Button onClick={close}>Cancel</Button>
      </div>
    </Dialog>
  ));
}

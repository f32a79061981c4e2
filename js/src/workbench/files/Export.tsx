import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { Result } from "../../kernel/kernel";
import { Button } from "../../ui/Button";
import { entries } from "../../ui/basics";
import { download, rasterised } from "../../ui/download";
import { Select, Tick } from "../../ui/fields";
import { plural } from "../../ui/numerals";
import { type PaneName, useBench } from "../bench";
import { Dialog } from "../Dialog";
import { STRUCTURES } from "../structure/StructurePane";

/** The dialog that downloads a picture, a live page or a report. */
export function Export(): VNode {
  const { kernel, status, closeDialog, modelName, answer, questionTitle } = useBench();
  const [pane, setPane] = useState<PaneName>("network");
  const [counts, setCounts] = useState(false);
  const [addsAnswer, setAddsAnswer] = useState(false);
  const save = async (ending: string, asked: Promise<Result<string>>): Promise<void> => {
    const { value: text } = await asked;
    if (text === undefined) return;
    closeDialog();
    download((modelName || "model") + ending, ending.endsWith(".png") ? await rasterised(text) : text);
  };
  const savePicture = (format: string): unknown =>
    save(`-${pane}.${format}`, kernel.do("export_svg", { pane }));
  const savePage = (): unknown => save(".html", kernel.do("export_page", { name: modelName, counts }));
  const saveReport = (): void => {
    const added =
      addsAnswer && answer.value ? ([questionTitle, JSON.stringify(answer.value)] as const) : null;
    save("-report.html", kernel.do("export_report", { name: modelName, answer: added, counts }));
  };
  const { findings, scenarios, time } = status.value;
  return (
    <Dialog title="Export a picture or a page">
      <strong>A picture</strong>
      <div class="jt-choices">
        <Select
          label="Picture"
          choices={[["network", "Network"], ...entries(STRUCTURES)]}
          value={pane}
          onChoose={setPane}
        />
        <Button isPrimary onClick={() => savePicture("svg")}>
          SVG
        </Button>
        <Button isPrimary onClick={() => savePicture("png")}>
          PNG
        </Button>
      </div>
      <strong>A live page, or a report</strong>
      <p>
        One file that anyone can open, with no Python and no connection. A live page answers clicks. A report
        is for reading and printing.
      </p>
      <p>
        <b>In it:</b> the model's title and note, the variables with their labels and notes, every table's
        numbers, the layout, {time ? "the findings at every step" : plural(findings.length, "finding")} and{" "}
        {plural(scenarios.length, "scenario")}.
      </p>
      <p>
        <b>Not in it:</b> {time && "other "}rows of data, paths, drafts, the undo history and the notebook.
      </p>
      <Tick isOn={counts} hint="Small counts can tell of single people" onChange={setCounts}>
        Include the number of cases behind each row of a table
      </Tick>
      {answer.value && (
        <Tick isOn={addsAnswer} onChange={setAddsAnswer}>
          Add the answer to “{questionTitle}” to the report
        </Tick>
      )}
      <div class="jt-choices">
        <Button isPrimary onClick={savePage}>
          HTML page
        </Button>
        <Button isPrimary onClick={saveReport}>
          Report
        </Button>
      </div>
    </Dialog>
  );
}

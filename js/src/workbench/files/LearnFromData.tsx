import type { VNode } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { ColumnSurvey, SurveyedColumn } from "#messages";
import { Button, SubmitButton } from "../../ui/Button";
import { Input, named, Select, submitting, Tick } from "../../ui/fields";
import { plural } from "../../ui/numerals";
import { Table } from "../../ui/Table";
import { Remark } from "../analysis/Result";
import { useAnswer, useBench } from "../bench";
import { Dialog } from "../Dialog";
import { hasEdits } from "../learnt/arcs";
import { type Choice, ColumnRow, type ColumnUse, usedAs } from "./ColumnRow";
import type { Loaded, TableUse } from "./LoadTable";

const MOST_UNFILTERED = 12;
const MOST_LISTED = 200;
const MOST_NAMED = 6;

export const LEARNING: TableUse = { purpose: "learning", Form: LearnDialog };

function LearnDialog({ fileName, table, encoding, isReadAsChosen, error, readingChoices }: Loaded): VNode {
  const bench = useBench();
  const { kernel } = bench;
  const { number, matched } = table;
  const origin = kernel.trait("_origin").value;
  const [chosen, setChosen] = useState<ReadonlyMap<string, Choice>>(new Map());
  const [wantedTarget, setTarget] = useState("");
  const [isClassifier, setClassifier] = useState(true);
  const [keepsDrawn, setKeepsDrawn] = useState(matched.length > 0 && (!origin || hasEdits(origin)));
  const [filter, setFilter] = useState("");
  const [refusal, setRefusal] = useState("");
  // Another encoding may spell the headings in another way.
  useLayoutEffect(() => setChosen(new Map()), [encoding]);

  const last = useRef<ColumnSurvey>(undefined);
  const roleOf = ({ name, role }: SurveyedColumn): ColumnUse | null => {
    const [, own] = chosen.get(name) ?? [];
    return own === undefined || (own === "drawn" && !keepsDrawn) ? role : own;
  };
  const isUsed = (column: SurveyedColumn): boolean =>
    !["unused", "counts", "survey"].includes(roleOf(column) ?? "");
  const target = last.current?.columns.find((own) => own.name === wantedTarget && isUsed(own))?.name ?? null;
  const plan = { number, choices: [...chosen.values()], target, keeps_drawn: keepsDrawn };
  const answer = useAnswer("survey_columns", plan, number);
  useLayoutEffect(() => setRefusal(""), [JSON.stringify(plan), isClassifier]);
  // The list stays while the next survey is on its way, or each key press would take the field away.
  last.current = answer.value ?? last.current;
  const survey = last.current;
  const columns = survey?.columns ?? [];
  const wrong = columns.filter(({ problem }) => problem);
  // What needs attention at first comes first, and stays there once it is mended.
  const urgent = useRef<Set<string>>(undefined);
  if (survey) urgent.current ??= new Set(wrong.map(({ name }) => name));
  const found = columns
    .filter(({ name, reason }) =>
      `${name}\n${reason ?? ""}`.toLowerCase().includes(filter.trim().toLowerCase()),
    )
    .sort((a, b) => Number(urgent.current?.has(b.name)) - Number(urgent.current?.has(a.name)));

  const choose = (...changes: Choice[]): void =>
    setChosen(new Map([...chosen.values(), ...changes].map((choice) => [choice[0], choice])));
  const useAll = (isOn: boolean): void => {
    const changing = found.filter((own) => (roleOf(own) === "unused") === isOn && !(isOn && own.reason));
    choose(...changing.map((own): Choice => [own.name, isOn ? usedAs(own) : "unused", ""]));
  };
  const learn = async (): Promise<void> => {
    if (kernel.isBusy.value || !survey || !isReadAsChosen) return;
    if (wrong[0] && !answer.isStale) return setFilter(columns.length > MOST_UNFILTERED ? wrong[0].name : "");
    const { value } = await kernel.do("learn_table", { ...plan, is_classifier: isClassifier });
    if (value === null) bench.closeDialog();
    else setRefusal(value ?? "");
  };

  const isReplacing = bench.network.value.boxes.length > 0 && !keepsDrawn;
  const toMend = wrong.length > 0 && `Mend or leave out ${some(wrong.map(({ name }) => name))}.`;
  const message = isReadAsChosen ? refusal || answer.error || survey?.problem || toMend : error;
  return (
    <Dialog title={`Learn from ${survey ? `${plural(survey.rows, "row")} of ` : ""}${fileName}`}>
      <form class="jt-learn jt-vbox" onSubmit={submitting(learn)} aria-busy={answer.isStale}>
        <div class="jt-choices">
          <label>
            Predict
            <Select
              label="Target"
              choices={[
                ["", "no column in particular"],
                ...named(columns.filter(isUsed).map(({ name }) => name)),
              ]}
              value={target}
              onChoose={setTarget}
            />
          </label>
          {target !== null && (
            <Tick
              hint="Tree-augmented naive Bayes. Without this, the search may find any shape."
              isOn={isClassifier}
              onChange={setClassifier}
            >
              Link it to every column
            </Tick>
          )}
          <span class="jt-spacer" />
          {columns.length > MOST_UNFILTERED && (
            <>
              <Input
                label="Filter the columns"
                placeholder="Filter"
                size={12}
                value={filter}
                onType={setFilter}
                onEnter={() => {}}
              />
              <Button
                hint="Use the listed columns, but for those with a reason against"
                onClick={() => useAll(true)}
              >
                All
              </Button>
              <Button hint="Leave out the listed columns" onClick={() => useAll(false)}>
                None
              </Button>
            </>
          )}
        </div>
        <div class={`jt-learn-columns ${columns.length > MOST_UNFILTERED ? "is-long" : ""}`}>
          <Table label="Columns" headings={["Column", "Kind", "States", "Gaps"]} words={3}>
            {found.slice(0, MOST_LISTED).map((column) => (
              <ColumnRow
                key={column.name}
                column={column}
                role={roleOf(column)}
                bins={chosen.get(column.name)?.[2] ?? ""}
                onChoose={choose}
              />
            ))}
          </Table>
          {(survey?.notes ?? ["Reading the columns…"]).map((note) => (
            <Remark key={note}>{note}</Remark>
          ))}
          {found.length > MOST_LISTED && (
            <Remark>Use the filter to see {found.length - MOST_LISTED} more.</Remark>
          )}
        </div>
        {readingChoices}
        <OldNetwork matched={matched} keeps={keepsDrawn} onChange={setKeepsDrawn} />
        <div class="jt-item">
          {message ? (
            <span class="jt-danger" role="alert">
              {message}
            </span>
          ) : (
            <span class="jt-hint">
              Using {columns.filter(isUsed).length} of {plural(columns.length, "column")}. No row is saved
              with the model or the notebook.
            </span>
          )}
          <SubmitButton isDisabled={kernel.isBusy.value || !!toMend}>
            {kernel.isSlow.value ? "Learning…" : isReplacing ? "Replace and learn" : "Learn"}
          </SubmitButton>
        </div>
      </form>
    </Dialog>
  );
}

interface OldNetworkProps {
  /** The variables that have a column. */
  matched: string[];
  keeps: boolean;
  onChange(keeps: boolean): void;
}

/** What becomes of the network that is on the canvas. */
function OldNetwork({ matched, keeps, onChange }: OldNetworkProps): VNode | null {
  const bench = useBench();
  const [{ boxes, links }, { file }] = [bench.network.value, bench.status.value];
  if (!boxes.length) return null;
  const lost = boxes.filter(({ id }) => !matched.includes(id)).map(({ id }) => bench.title(id));
  const arcs = links.filter(({ source, target }) => matched.includes(source) && matched.includes(target));
  return (
    <div class="jt-current jt-choices">
      <span>
        {keeps
          ? `Your tables are replaced.${lost.length ? ` This removes ${some(lost)}, for lack of a column.` : ""}`
          : `This replaces the ${plural(boxes.length, "variable")} ${file ? `in ${file}` : "on the canvas"}.`}{" "}
        You can undo it.
      </span>
      {matched.length > 0 && (
        <Tick isOn={keeps} onChange={onChange}>
          Keep my {plural(matched.length, "variable")} and {plural(arcs.length, "arc")}
        </Tick>
      )}
    </div>
  );
}

function some(names: string[]): string {
  const more = names.length > MOST_NAMED ? ` and ${names.length - MOST_NAMED} more` : "";
  return names.slice(0, MOST_NAMED).join(", ") + more;
}

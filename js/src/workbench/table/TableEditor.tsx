import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { SheetData } from "#messages";
import { Button } from "../../ui/Button";
import { range } from "../../ui/basics";
import { Menu } from "../../ui/Menu";
import { plural } from "../../ui/numerals";
import { TextField } from "../../ui/TextField";
import { cellsOf } from "../../ui/table-cells";
import { useAnswer, useBench } from "../bench";
import { showCopied } from "../Dialog";
import { FEW_CASES, Grid } from "./Grid";
import { RULES } from "./rules";
import { blockOf, type Editing, type Selection, within } from "./sheet";

/** A node's table. One that looks back has others for the first steps, and a switch between them. */
export function StepTables({ name }: { name: string }): VNode {
  const tables = useBench().box(name)?.tables ?? [];
  const [chosen, choose] = useState(name);
  const shown = tables.some((table) => table.name === chosen) ? chosen : name;
  return (
    <>
      {tables.length > 0 && (
        <div class="jt-strip">
          {tables.map((table) => (
            <Button key={table.name} isPressed={table.name === shown} onClick={() => choose(table.name)}>
              {table.isFilled ? table.steps : `${table.steps} (not filled in)`}
            </Button>
          ))}
        </div>
      )}
      <TableEditor key={shown} name={shown} />
    </>
  );
}

/** The table of a node, by name, or a Markov network's factor, by index. */
export function TableEditor({ name: table }: { name: string | number }): VNode {
  const bench = useBench();
  // Working a table out changes nothing, so it raises no revision.
  const [workedOut, setWorkedOut] = useState(0);
  const version = `${bench.kernel.revision.value} ${workedOut}`;
  const { value: sheet, error, isStale } = useAnswer("read_table", { table }, version);
  const [chosen, select] = useState<Selection>(() => {
    const cell = bench.wantedCell.peek() ?? { row: 0, column: 0 };
    bench.wantedCell.value = null;
    return { anchor: cell, active: cell };
  });
  if (!sheet) return <p class="jt-form jt-hint">{error}</p>;

  const [rows, columns] = [cellsOf(sheet.labels), sheet.columns.length];
  const selection = {
    anchor: within(chosen.anchor, rows, columns),
    active: within(chosen.active, rows, columns),
  };
  const block = blockOf(selection);
  const send = bench.kernel.sender(() => ({ table, layout: sheet.layout }));
  const editing: Editing = { sheet, selection, select, send };
  const unfinished = sheet.unfinished.map(([row]) => row);
  const drafted = Object.keys(RULES).find((key) => RULES[key]?.draft?.(bench, sheet.subject).value);
  const isWriting = sheet.rule && bench.canEdit.value && drafted;

  const kind = isWriting || sheet.rule;
  const hasNumbers = sheet.entry === "distribution" && !isWriting;
  const rule = kind ? RULES[kind] : undefined;
  const workOut = (): unknown =>
    bench.kernel.do("work_out_table", { table: sheet.subject }).then(() => setWorkedOut(workedOut + 1));

  return (
    <>
      <div class="jt-strip">
        {bench.canEdit.value && kind && <RuleChoice sheet={sheet} current={kind} />}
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
        {sheet.values ? (
          <Button
            hint="With its headings, for a spreadsheet"
            onClick={() => showCopied(bench, "The table", bench.kernel.do("copy_table", { table }))}
          >
            Copy table
          </Button>
        ) : (
          !sheet.awaitsEquation && (
            <Button hint="Work out the probability of each state in each row" onClick={workOut}>
              Show table
            </Button>
          )
        )}
      </div>
      {rule?.Settings && <rule.Settings name={sheet.subject} />}
      {sheet.values && <Grid key={sheet.layout} isStale={isStale} {...editing} />}
      {sheet.kind === "table" && hasNumbers && <Cases {...editing} />}
      {unfinished.length > 0 ? (
        <div class="jt-strip jt-unfinished" role="status">
          <span class="jt-spacer">
            {plural(unfinished.length, "row")} {unfinished.length > 1 ? "are" : "is"} not valid yet: kept, but
            not used.
          </span>
          {bench.canEdit.value && hasNumbers && (
            <Button onClick={() => send("normalise", { rows: unfinished })}>Scale to 1</Button>
          )}
        </div>
      ) : sheet.unfilled.length > 0 && !isWriting ? (
        <div class="jt-strip">
          <span class="jt-hint">
            {sheet.unfilled.length === rows ? "Not" : `${plural(sheet.unfilled.length, "row")} not`} filled in
            yet. The numbers in italics only stand in.
          </span>
          {bench.canEdit.value && sheet.entry !== "computed" && (
            <Button hint="Take them as your own" onClick={() => send("keep_numbers", {})}>
              Keep them
            </Button>
          )}
        </div>
      ) : (
        <div class="jt-strip jt-hint">
          {rule?.hint(sheet) ?? "Any weights of 0 or more. Only their ratios count."}
        </div>
      )}
    </>
  );
}

/** The field for the cases behind the selected rows, and how many rows rest on few. */
function Cases({ sheet, selection, send }: Editing): VNode {
  const thin = sheet.cases.filter((count) => count < FEW_CASES).length;
  return (
    <div class="jt-strip">
      <span class="jt-item jt-cases-field" title="For error bars. A blank makes the whole table certain.">
        Cases behind {sheet.cases.length ? "the selected rows" : "each row"}
        <TextField
          key={blockOf(selection).join()}
          label="Cases"
          value={`${sheet.cases[selection.active.row] ?? ""}`}
          isReadOnly={!useBench().canEdit.value}
          commit={(text) => send("set_experience", { block: blockOf(selection), text })}
        />
      </span>
      {thin > 0 && <span class="jt-hint">{`${plural(thin, "row")} with under ${FEW_CASES}`}</span>}
    </div>
  );
}

/** `current` differs from the sheet's own rule while another is being written. */
function RuleChoice({ sheet, current }: { sheet: SheetData; current: string }): VNode {
  const bench = useBench();
  const { subject: name, rule: present } = sheet;
  const stateCount = bench.box(name)?.states?.length ?? 0;

  const kinds = Object.entries(RULES).filter(([, rule]) => stateCount || rule.needsNoStates);
  // A menu, since the arrow keys on a select would convert the table at every step.
  const items = kinds.map(([kind, { label, choose }]) => ({
    label: label(stateCount),
    run: () => {
      if (kind === current) return;
      const draft = RULES[current]?.draft?.(bench, name);
      if (draft) draft.value = null;
      if (kind === present) return;
      if (choose) choose(bench, name);
      else bench.kernel.do("set_table_kind", { name, kind });
    },
  }));
  return <Menu label={RULES[current]?.label(stateCount) ?? current} items={items} />;
}

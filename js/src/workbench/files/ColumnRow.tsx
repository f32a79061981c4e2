import type { VNode } from "preact";
import type { SurveyedColumn } from "#messages";
import { Input, Select, Tick } from "../../ui/fields";
import { plural } from "../../ui/numerals";

export type ColumnUse = NonNullable<SurveyedColumn["role"]>;

/** `bins` is the number or the edges, as typed. */
export type Choice = [column: string, role: ColumnUse, bins: string];

const USES: [ColumnUse, string][] = [
  ["drawn", "As drawn"],
  ["categories", "Categories"],
  ["numbers", "Each number"],
  ["measurement", "Intervals"],
  ["quantiles", "Equal groups:"],
  ["edges", "Cut at:"],
  ["counts", "Number of cases"],
  ["survey", "Survey weights"],
];

const BINS: Partial<Record<ColumnUse, { label: string; example: string }>> = {
  quantiles: { label: "Number of intervals of", example: "4" },
  edges: { label: "Edges of", example: "10, 20, 50" },
};

interface Props {
  column: SurveyedColumn;
  role: ColumnUse | null;
  bins: string;
  onChoose(choice: Choice): void;
}

/** One column of a table in the learn dialog: how it is used, and the states that gives. */
export function ColumnRow({ column, role, bins, onChoose }: Props): VNode {
  const { name, problem, states, stateCount } = column;
  const uses = USES.filter(([own]) => own !== "drawn" || column.isDrawn);
  const field = role && BINS[role];
  const listed = states.join(" · ") + (stateCount > states.length ? " …" : "");
  return (
    <tr class={problem ? "is-wrong" : role === "unused" ? "jt-hint" : ""}>
      <td>
        <Tick
          isOn={role !== "unused"}
          onChange={(isOn) => onChoose([name, isOn ? usedAs(column) : "unused", bins])}
        >
          {name}
        </Tick>
      </td>
      <td>
        {role !== "unused" && (
          <div class="jt-item">
            <Select
              label={`Kind of ${name}`}
              choices={role ? uses : [["", "Choose…"], ...uses]}
              value={role}
              onChoose={(role) => role && onChoose([name, role, role === "quantiles" ? "4" : ""])}
            />
            {role && field && (
              <Input
                label={`${field.label} ${name}`}
                aria-invalid={Boolean(problem)}
                placeholder={field.example}
                value={bins}
                onType={(bins) => onChoose([name, role, bins])}
                // Enter here means that the typing is done, and not that the search should start.
                onEnter={() => {}}
              />
            )}
          </div>
        )}
      </td>
      <td>
        {problem ? (
          <span class="jt-fault">{problem}</span>
        ) : role === "unused" ? (
          `Left out${column.reason ? `: ${column.reason}` : ""}`
        ) : role === "counts" ? (
          "How many cases each row stands for"
        ) : role === "survey" ? (
          "Each row is one case, which counts for so much"
        ) : (
          <div class="jt-two-lines" title={`${plural(stateCount, "state")}: ${listed}`}>
            {stateCount > 0 && <b>{stateCount}</b>} {listed}
          </div>
        )}
        {column.remark && <div class="jt-hint">{column.remark}</div>}
      </td>
      <td class="jt-number">{column.gaps > 0 && column.gaps.toLocaleString("en")}</td>
    </tr>
  );
}

/** The role that a column takes when it is switched on. */
export function usedAs({ isDrawn, kind }: SurveyedColumn): ColumnUse {
  return isDrawn ? "drawn" : kind;
}

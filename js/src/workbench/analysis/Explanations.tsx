import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { Explanation } from "#messages";
import { useAnswer, useBench } from "../bench";
import { useMarks } from "./marks";
import { Remark, Result, Table } from "./Result";

const MOST_NAMED = 10;

export function Explanations(): VNode {
  const bench = useBench();
  const [isPartial, setPartial] = useState(false);
  const [count, setCount] = useState(5);
  const [rank, setRank] = useState(0);
  const selected = bench.selected.value;
  const isAsked = !isPartial || selected.length > 0;
  const answer = useAnswer(
    "find_explanations",
    isAsked ? { variables: isPartial ? selected : null, count } : null,
  );
  const shown = Math.min(rank, (answer.value?.length ?? 1) - 1);
  useMarks(answer, (found) => ({ states: new Map(found[shown]?.states) }), shown);

  const describe = ({ states }: Explanation, index: number, [best]: Explanation[]): string => {
    const isHard = (name: string): boolean =>
      ["observed", "intervened"].includes(bench.findings.value.get(name)?.kind ?? "");
    const told = states.filter(([name, state], at) =>
      index ? state !== best?.states[at]?.[1] : isPartial || !isHard(name),
    );
    const words = told.slice(0, MOST_NAMED).map(([name, state]) => `${bench.title(name)}:\u00a0${state}`);
    if (told.length > MOST_NAMED) words.push(`${told.length - MOST_NAMED} more`);
    return `${index ? "as 1, but " : ""}${words.join(", ") || "the findings themselves"}`;
  };
  return (
    <>
      <div class="jt-strip">
        <select
          class="jt-field"
          aria-label="Variables to explain"
          onChange={(event) => setPartial(event.currentTarget.selectedIndex > 0)}
        >
          <option>All variables (MPE)</option>
          <option>Selected variables (MAP)</option>
        </select>
        {!isPartial && (
          <select
            class="jt-field"
            aria-label="How many"
            value={count}
            onChange={(event) => setCount(Number(event.currentTarget.value))}
          >
            {[1, 5, 20].map((option) => (
              <option key={option} value={option}>
                {option} best
              </option>
            ))}
          </select>
        )}
      </div>
      {isAsked ? (
        <Result answer={answer}>
          {(found) => (
            <>
              <Table label="Explanations" headings={["explanation", "probability"]}>
                {found.map((explanation, index) => (
                  <tr key={index} class={index === shown ? "is-chosen" : ""}>
                    <td>
                      <button
                        type="button"
                        class="jt-link"
                        aria-pressed={index === shown}
                        onClick={() => setRank(index)}
                      >
                        <b>{index + 1}.</b> {describe(explanation, index, found)}
                      </button>
                    </td>
                    <td class="jt-number">{explanation.probability}</td>
                  </tr>
                ))}
              </Table>
              <Remark>
                ★ marks the chosen explanation in the network. The best combination need not take each
                variable's own likeliest state.
              </Remark>
            </>
          )}
        </Result>
      ) : (
        <Remark>Shift-click the names of some variables. The others are summed out first.</Remark>
      )}
    </>
  );
}

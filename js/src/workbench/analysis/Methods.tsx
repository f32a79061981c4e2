import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { Button } from "../../ui/Button";
import { short } from "../../ui/numerals";
import { useAnswer, useBench } from "../bench";
import { useMarks } from "./marks";
import { Remark, Result, Table } from "./Result";

const milliseconds = (seconds: number): string =>
  seconds < 0.01 ? short(1000 * seconds, 2) : Math.round(1000 * seconds).toLocaleString("en");

/** Runs only when asked, since five methods on a large model would hold up every click. */
export function Methods(): VNode {
  const { kernel, beliefs } = useBench();
  const [runFor, setRunFor] = useState<Float64Array | null>(null);
  const [drawn, setDrawn] = useState<string | null>(null);
  const isCurrent = runFor === beliefs.value;
  const answer = useAnswer("weigh_methods", isCurrent ? {} : null, runFor);
  const overlay = useAnswer("approximate_beliefs", isCurrent && drawn ? { method: drawn } : null, runFor);
  useMarks(overlay, (values) => ({ beside: { title: drawn ?? "", beliefs: Float64Array.from(values) } }));
  if (!isCurrent) {
    return (
      <div class="jt-form">
        <p class="jt-hint">
          Run every approximate method on the present findings, and measure it against the exact answer.
        </p>
        <div>
          <Button isPrimary isDisabled={kernel.isBusy.value} onClick={() => setRunFor(beliefs.value)}>
            Run the methods
          </Button>
        </div>
      </div>
    );
  }
  return (
    <Result answer={answer}>
      {({ rows, exactSeconds }) => (
        <>
          <Table label="Methods" headings={["method", "largest error", "mean error", "ms"]}>
            <tr>
              <td>exact</td>
              <td class="jt-number">0</td>
              <td class="jt-number">0</td>
              <td class="jt-number">{milliseconds(exactSeconds)}</td>
            </tr>
            {rows.map(({ method, errors, seconds, remark }) => (
              <tr key={method} class={method === drawn ? "is-chosen" : ""}>
                <td>
                  <button
                    type="button"
                    class="jt-link"
                    aria-pressed={method === drawn}
                    disabled={!errors}
                    onClick={() => setDrawn(method === drawn ? null : method)}
                  >
                    {method}
                    {remark && (errors ? " (not converged)" : " (refused)")}
                  </button>
                </td>
                {[0, 1].map((which) => (
                  <td class="jt-number" key={which}>
                    {errors ? short(errors[which] ?? 0, 2) : "–"}
                  </td>
                ))}
                <td class="jt-number">{errors ? milliseconds(seconds) : "–"}</td>
              </tr>
            ))}
          </Table>
          <Remark>
            Click a method to draw its answer as thin <span class="jt-swatch is-beside" /> bars under the
            exact ones.
          </Remark>
          {rows.map(({ method, remark }) => remark && <Remark key={method}>{remark}</Remark>)}
        </>
      )}
    </Result>
  );
}

import { untracked, useComputed } from "@preact/signals";
import type { VNode } from "preact";
import { useRef, useState } from "preact/hooks";
import type { ShownFinding } from "#messages";
import type { Box } from "../../canvas/scene";
import { percentages, short } from "../../ui/numerals";
import { useBench } from "../bench";
import { finishLink } from "./actions";
import { BarShapes } from "./BarShapes";
import { MONITOR, shownStates } from "./footprint";
import { useReadings } from "./readings";

/** This many letters always fit beside a number. */
const SHORT_NAME = 6;

export function Bars({ box, finding }: { box: Box; finding?: ShownFinding }): VNode {
  const bench = useBench();
  const [name, states] = [box.id, box.states ?? []];
  // Only the row under the pointer has a tooltip, because a changed title makes the browser restyle its row.
  const [pointed, setPointed] = useState<number>();
  const prior = bench.part(bench.priors.value, name);
  const priorTexts = percentages(prior);
  const approximation = bench.approximation.value;
  const errors = bench.part(bench.errors.value, name);
  const marginal = useMarginal(name, pointed !== undefined || errors.length > 0);
  const { states: starred, beside } = bench.marks.value;
  const star = states.indexOf(starred?.get(name) ?? "");
  const other = beside && bench.part(beside.beliefs, name);
  const [isExpanded, setExpanded] = useState(false);
  const isHard = finding?.kind === "observed" || finding?.kind === "intervened";
  const isEstimate = approximation !== null && !isHard;
  const sign = isEstimate ? (approximation.isConverged ? "≈" : "?") : "";

  // Rows hold still under a finding, so that a second click in the same place retracts it.
  const last = useRef<{ states: string[]; rows: number[] }>(null);
  const stays =
    isHard && last.current?.states === states && last.current.rows.includes(finding.weights.indexOf(1));
  if (!stays || !last.current) last.current = { states, rows: shownStates(states.length, marginal) };
  const hasMore = last.current.rows.length < states.length;
  const likeliest =
    star < 0 || last.current.rows.includes(star) ? last.current.rows : last.current.rows.with(-1, star);
  const rows = isExpanded && hasMore ? [...states.keys()] : likeliest;

  const errorOf = (index: number): number | undefined => (isHard ? undefined : errors[index]);
  const remarks = (index: number): string[] => {
    const error = errorOf(index);
    return [
      priorTexts[index] && `prior ${priorTexts[index]}`,
      other && `${beside.title} ${percentages(other)[index]}`,
      error !== undefined && `standard error ${short(error, 2)}`,
      isEstimate && approximation.summary,
    ].filter((remark) => typeof remark === "string");
  };
  const tooltip = (index: number): string => {
    const probability = marginal[index];
    const digits = probability === undefined ? "no answer" : short(probability, 6);
    return [`${name} = ${states[index]}`, digits, ...remarks(index)].join("\n");
  };
  const width = box.width - 2 * MONITOR.padding;
  const list = useReadings(name, { rows, width, sign, remarks });

  const onClick = (event: MouseEvent | KeyboardEvent, state: string): void => {
    if (bench.linking.value) finishLink(bench, name);
    else if (event.altKey) bench.kernel.do("toggle_ruled_out", { name, state });
    else bench.toggle(name, state);
  };
  const bar = (index: number): VNode => {
    const state = states[index] as string;
    const isExcluded = finding && !isHard && finding.weights[index] === 0;
    const isLong = sign.length + state.length > SHORT_NAME || index === star;
    const error = errorOf(index);
    return (
      <button
        type="button"
        key={state}
        class={`jt-bar ${isExcluded ? "is-excluded" : ""} ${isLong ? "is-long" : ""}`}
        aria-label={`${name} = ${state}`}
        aria-pressed={isHard && finding.weights[index] === 1}
        title={index === pointed ? tooltip(index) : undefined}
        onPointerEnter={() => setPointed(index)}
        onPointerLeave={() => setPointed(undefined)}
        onClick={(event) => onClick(event, state)}
        onKeyDown={(event) => {
          if (event.key !== "Enter" || !event.altKey) return;
          event.preventDefault();
          onClick(event, state);
        }}
      >
        {other && <span class="jt-beside" style={{ width: `${100 * (other[index] ?? 0)}%` }} />}
        {error !== undefined && <ErrorBar middle={marginal[index] ?? 0} reach={2 * error} />}
        {index === star && <span class="jt-star">★</span>}
        <span class="jt-state">{state}</span>
        {isLong && <span class="jt-room jt-number">–</span>}
      </button>
    );
  };
  return (
    <div class="jt-bars">
      <div ref={list} class={isExpanded && hasMore ? "jt-scrolls" : ""}>
        <BarShapes width={width} priors={rows.map((index) => prior[index])} isEstimate={isEstimate} />
        <div class="jt-readings jt-number" aria-hidden="true">
          –
        </div>
        <div class="jt-rows">{rows.map(bar)}</div>
      </div>
      {hasMore && (
        <button
          type="button"
          class="jt-more"
          aria-expanded={isExpanded}
          onClick={() => setExpanded(!isExpanded)}
        >
          {isExpanded ? "Most probable only" : `${states.length - rows.length} more states`}
        </button>
      )}
    </div>
  );
}

/** The present marginal. It causes a render only if it changes which states have a row, or `isFollowed`. */
function useMarginal(name: string, isFollowed: boolean): ArrayLike<number> {
  const bench = useBench();
  const rows = useComputed(() => {
    const marginal = bench.marginal(name);
    return shownStates(marginal.length, marginal).join();
  });
  if (isFollowed) return bench.marginal(name);
  // Reading a value is what subscribes to it.
  void rows.value;
  return untracked(() => bench.marginal(name));
}

function ErrorBar({ middle, reach }: { middle: number; reach: number }): VNode {
  const [left, right] = [Math.max(0, middle - reach), Math.min(1, middle + reach)];
  return <span class="jt-error-bar" style={{ left: `${100 * left}%`, width: `${100 * (right - left)}%` }} />;
}

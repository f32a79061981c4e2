import type { VNode } from "preact";
import { useMemo, useRef, useState } from "preact/hooks";
import type { ShownFinding } from "#messages";
import type { Box } from "../../canvas/scene";
import { domainOf } from "../../kinds/domains";
import { marked, percentages, short, within } from "../../ui/numerals";
import { useBench } from "../bench";
import { StackWhisker, Whisker } from "../ErrorBars";
import { finishLink } from "./actions";
import { Ask } from "./NumberForm";

export interface ReadoutProps {
  box: Box;
  finding?: ShownFinding;
}

interface Props extends ReadoutProps {
  /** The states are options to take, so they have no prior, and none can be ruled out. */
  isChoice?: boolean;
  /** What to tell of a state in place of its probability, which is `share`. */
  reading?(state: number, share: string | undefined, isHard: boolean): { words: string[]; shown: VNode };
}

/** A monitor's states, each as a button that shows its probability and sets a finding. */
export function Bars({ box, finding, isChoice, reading }: Props): VNode {
  const bench = useBench();
  const [name, states] = [box.id, box.states ?? []];
  const domain = domainOf(box);
  const { hasRows } = domain;
  const prior = isChoice ? [] : bench.part(bench.priors.value, name);
  const estimate = bench.estimates.value.get(name);
  // The errors at hand are not those of the prior.
  const priorTexts = useMemo(() => percentages(estimate ? [] : prior), [bench.priors.value, box, !estimate]);
  const approximation = bench.approximation.value;
  const errors = bench.part(bench.errors.value, name);
  const whiskers = approximation ? undefined : bench.whiskers.value.get(name);
  const marginal = bench.marginal(name);
  const texts = percentages(marginal, estimate?.errors);
  const { states: starred, beside } = bench.marks.value;
  const star = states.indexOf(starred?.get(name) ?? "");
  const other = beside && bench.part(beside.beliefs, name);
  const [isExpanded, setExpanded] = useState(false);
  const isHard = finding?.kind === "observed" || finding?.kind === "intervened";
  const isEstimate = approximation !== null && !isHard;
  const sign = isEstimate ? (approximation.isConverged ? "≈" : "?") : (estimate?.sign ?? "");
  // One mark is enough for a monitor.
  const rowSign = !isEstimate && (isHard || (domain.summary && estimate?.moments)) ? "" : sign;
  const styleOf = domain.barStyles(marginal, isEstimate ? [] : prior, other ?? []);

  // Rows hold still under a finding, so that a second click in the same place retracts it.
  const last = useRef<{ states: string[]; rows: number[] }>(null);
  const stays =
    finding &&
    last.current?.states === states &&
    (isHard ? last.current.rows.includes(finding.weights.indexOf(1)) : bench.hovered.peek().includes(name));
  if (!stays || !last.current) last.current = { states, rows: domain.shownStates(states.length, marginal) };
  const hasMore = last.current.rows.length < states.length;
  const likeliest =
    star < 0 || last.current.rows.includes(star) ? last.current.rows : last.current.rows.with(-1, star);
  const rows = isExpanded && hasMore ? [...states.keys()] : likeliest;

  // What a closed monitor reads. There it has no tag to say that nobody gave its numbers.
  const isBlank = !finding && ["uniform", "not filled in"].includes(box.caption);
  const lead = isBlank ? -1 : marginal.indexOf(Math.max(...marginal));
  const otherTexts = other && percentages(other, estimate?.errors);
  const differs = otherTexts && otherTexts.join() !== texts.join();
  const both =
    other && differs && lead >= 0 && !domain.summary && !isChoice
      ? [marginal, other].map((own) => marked(sign, wholePercentage(own, lead, estimate?.errors)))
      : undefined;

  const onClick = (event: MouseEvent | KeyboardEvent, state: string): void => {
    if (bench.linking.value) finishLink(bench, name);
    else if (event.altKey && !isChoice) bench.kernel.do("toggle_ruled_out", { name, state });
    else bench.toggle(name, state);
  };
  const bar = (index: number): VNode => {
    const state = states[index] as string;
    const isExcluded = finding && !isHard && finding.weights[index] === 0;
    const [probability, error] = [marginal[index], isHard ? undefined : errors[index]];
    const [share, reach] = [probability ?? 0, error && 2 * error];
    const whisker = isHard ? undefined : whiskers?.[index];
    const remarks = [
      whisker && `95% interval ${whisker[2]}`,
      domain.describeState?.(state, index),
      priorTexts[index] && `prior ${priorTexts[index]}`,
      otherTexts && `${beside.title} ${otherTexts[index]}`,
      error !== undefined && `standard error ${short(error, 2)}`,
      isEstimate && approximation.summary,
      estimate?.sign && !isHard && within(estimate.errors[index] ?? 0),
    ].filter(Boolean);
    const label = `${name} = ${state}`;
    const own = reading?.(index, texts[index], isHard);
    const number = marked(rowSign, texts[index] ?? "–");
    return (
      <button
        type="button"
        key={state}
        class={`jt-bar ${isExcluded ? "is-excluded" : ""} ${isEstimate || sign === "?" ? "is-estimate" : ""}`}
        style={styleOf(index)}
        data-leads={index === lead || undefined}
        aria-label={label}
        aria-description={[...(own?.words ?? [texts[index] ?? "no answer"]), ...remarks].join(", ")}
        aria-pressed={isHard && finding.weights[index] === 1}
        title={[
          label,
          ...(own?.words ?? [
            (estimate ? texts[index] : probability !== undefined && short(probability, 6)) || "no answer",
          ]),
          ...remarks,
        ].join("\n")}
        onClick={(event) => onClick(event, state)}
        onKeyDown={(event) => {
          if (event.key !== "Enter" || !event.altKey) return;
          event.preventDefault();
          onClick(event, state);
        }}
      >
        {hasRows && other && <span class="jt-beside" style={{ width: `${100 * (other[index] ?? 0)}%` }} />}
        {hasRows && reach !== undefined && <Whisker low={share - reach} high={share + reach} />}
        {hasRows && whisker && <Whisker low={whisker[0]} high={whisker[1]} />}
        {index === star && <span class="jt-star">★</span>}
        <span
          class="jt-state jt-clipped"
          style={{
            right: index === lead ? `${(both?.join("") ?? number).length + (both ? 1.5 : 0.2)}ch` : "",
          }}
        >
          {domain.labels?.[index] ?? state}
        </span>
        {own?.shown ?? <span class="jt-number">{number}</span>}
      </button>
    );
  };
  return (
    <div class="jt-bars">
      <div class={domain.look ?? (isExpanded && hasMore ? "jt-scrolls" : "")}>
        {rows.map(bar)}
        {domain.axis}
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
      {domain.summary?.({ marginal, estimate, sign, onClick: () => bench.ask(name) })}
      {other && differs && hasRows && <Compared marginal={other} both={both} />}
      {whiskers && !isHard && lead >= 0 && hasRows && <StackWhisker {...{ marginal, lead, whiskers }} />}
      {domain.line && bench.asked.value === name && <Ask box={box} finding={finding} />}
    </div>
  );
}

/** Short enough to stand beside another. Only the impossible reads 0%, and only the certain 100%. */
function wholePercentage(marginal: Float64Array, state: number, errors: number[] = []): string {
  const coarse = [...marginal].map((p, n) => Math.max(errors[n] ?? 0, p > 0 && p < 1 ? 0.001 : 0));
  return percentages(marginal, coarse)[state]?.replace(".0", "") ?? "–";
}

/** What a closed monitor shows of a compared scenario: a second stacked bar, and both percentages of its state. */
function Compared({ marginal, both }: { marginal: Float64Array; both?: string[] }): VNode {
  return (
    <p class="jt-compared" aria-hidden="true">
      <span>
        {[...marginal].map((probability, state) => (
          <span key={state} style={{ flexGrow: `${probability}` }} />
        ))}
      </span>
      {both && (
        <span class="jt-both">
          {both[0]} <b>{both[1]}</b>
        </span>
      )}
    </p>
  );
}

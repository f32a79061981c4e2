/** The whiskers that show how far each probability could be off, given the cases behind the tables. */
import type { VNode } from "preact";
import { useLayoutEffect } from "preact/hooks";
import type { ErrorBars } from "#messages";
import { IconButton } from "../ui/Button";
import { total } from "../ui/basics";
import { Tick } from "../ui/fields";
import { useAnswer, useBench } from "./bench";

/** For each state: the low end, the high end, and both in words. */
export type Whiskers = ErrorBars["ends"][number][1];

export function ErrorBarSwitch(): VNode {
  const { hasErrorBars } = useBench();
  const turn = (isOn: boolean): void => {
    hasErrorBars.value = isOn;
  };
  return (
    <div class="jt-strip jt-choices is-foot">
      <Tick isOn={hasErrorBars.value} hint="How far each probability could be off" onChange={turn}>
        Error bars
      </Tick>
    </div>
  );
}

/** While it is shown, it keeps the whiskers current, and says what they leave out or why there are none. */
export function ErrorBarLegend(): VNode {
  const bench = useBench();
  const { whiskers } = bench;
  const { value, error, isStale } = useAnswer("read_error_bars", {});
  useLayoutEffect(() => {
    if (value && !isStale) whiskers.value = new Map(value.ends);
    return () => {
      whiskers.value = new Map();
    };
  }, [value, isStale]);
  const close = (): void => {
    bench.focusPane();
    bench.hasErrorBars.value = false;
  };
  return (
    <div class="jt-strip is-one-line">
      <span class={error ? "jt-danger" : "jt-hint"}>{error ?? value?.note ?? "Finding error bars…"}</span>
      <IconButton icon="close" label="Hide the error bars" onClick={close} />
    </div>
  );
}

/** It spans shares of a bar's width, and stops at the bar's ends. */
export function Whisker({ low, high }: { low: number; high: number }): VNode {
  const [left, right] = [Math.max(0, low), Math.min(1, high)];
  return <span class="jt-error-bar" style={{ left: `${100 * left}%`, width: `${100 * (right - left)}%` }} />;
}

/** A closed monitor's whisker stands where its leading state's part of the stacked bar ends. */
export function StackWhisker(props: { marginal: Float64Array; lead: number; whiskers: Whiskers }): VNode {
  const { marginal, lead, whiskers } = props;
  const [low, high] = whiskers[lead] ?? [0, 0];
  const start = total([...marginal.subarray(0, lead)]);
  // The last part can only grow to the left.
  const isLast = lead === marginal.length - 1;
  return (
    <p class="jt-stack-whisker">
      <Whisker low={isLast ? 1 - high : start + low} high={isLast ? 1 - low : start + high} />
    </p>
  );
}

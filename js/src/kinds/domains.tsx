/**
 * What a monitor does differently for each domain of a variable: words, a few numbers, or a histogram.
 * A new domain is one more entry here, and a line in `domainOf`.
 */

import type { CSSProperties, VNode } from "preact";
import { type Box, type Histogram, MONITOR, type NumberLine, type ShownEstimate } from "#messages";
import { range } from "../ui/basics";
import { plusMinus } from "../ui/numerals";
import { columnHeights, describeRange, describeShift, meanText, moments } from "./number-line";

type Estimate = ShownEstimate | undefined;

interface SummaryProps {
  marginal: Float64Array;
  estimate: Estimate;
  /** Marks numbers that are not exact. */
  sign: string;
  onClick(): void;
}

export interface Domain {
  /** The class of the element that holds the bars. */
  look?: string;
  /** The states that have a bar. */
  shownStates(count: number, marginal: ArrayLike<number>): number[];
  /** The style of each state's bar. `other` is the marginal in a scenario that is compared. */
  barStyles(
    marginal: Float64Array,
    prior: ArrayLike<number>,
    other: ArrayLike<number>,
  ): (state: number) => CSSProperties;
  /** Shown in place of the states' names. */
  labels?: string[] | null;
  /** What a state stands for, where its name does not tell. */
  describeState?(name: string, state: number): string | false;
  /** How a marginal has moved, where that is better told than by one state. */
  describeShift?(before: Float64Array, after: Float64Array, estimates: Estimate[]): string | null;
  /** Only for numbers, which can be typed and have quantiles. */
  line?: NumberLine;
  /** If it has a mean: whether no open end can leave that unknown, and a marginal's mean in words. */
  mean?: { isAlwaysKnown: boolean; text(marginal: Float64Array, estimate: Estimate): string };
  axis?: VNode;
  /** The line below the bars. */
  summary?(props: SummaryProps): VNode;
  /** The parts of the bar that is painted from afar, as shares of its width and height, and their strengths in turn. */
  painted(marginal: Float64Array): { widths: ArrayLike<number>; heights?: number[]; tones: number[] };
  /** In pixels of the screen, for a monitor that is open from afar. It also grows for names that are in its rows. */
  openWidth: number;
  /** Whether each state is a row, which has room for its name and for marks such as a whisker. */
  hasRows: boolean;
}

export function domainOf(box: Box | undefined): Domain {
  const line = box?.numberLine;
  if (!line) return WORDS;
  return line.histogram ? histogram(line, line.histogram) : numbers(line);
}

/** The tick stands under the bar and its text. */
const TICK = { width: 7, height: 3 };
/** As in compact-monitor.css. */
const TONES = [0.9, 0.25, 0.6, 0.12];

const WORDS: Domain = {
  shownStates,
  barStyles: (marginal, prior) => (state) => rowStyle(marginal[state] ?? 0, prior[state]),
  painted: (marginal) => ({ widths: marginal, tones: TONES }),
  openWidth: 70,
  hasRows: true,
};

function numbers(line: NumberLine): Domain {
  return {
    ...WORDS,
    line,
    labels: line.rows,
    mean: {
      isAlwaysKnown: line.hasEquation || !line.ranges.flat().includes(null),
      text: (marginal, estimate) => meanText(line, marginal, estimate),
    },
    describeState: (name, state) => !/^[-([\d]/.test(name) && describeRange(line, state),
    describeShift: (before, after, estimates) => describeShift(line, before, after, estimates),
    summary: line.showsMean ? (props) => <Mean line={line} {...props} /> : undefined,
    openWidth: line.showsMean ? 126 : WORDS.openWidth,
  };
}

function histogram(line: NumberLine, { widths, ticks }: Histogram): Domain {
  return {
    ...numbers(line),
    look: "jt-histogram",
    shownStates: () => [...widths.keys()],
    barStyles(marginal, prior, other) {
      const heights = columnHeights(widths, marginal, prior, other);
      return (state) => columnStyle(widths[state] ?? 0, ...heights.map((own) => own[state]));
    },
    axis: <Axis ticks={ticks} />,
    painted: (marginal) => ({
      widths,
      heights: columnHeights(widths, marginal)[0],
      tones: TONES.slice(0, 1),
    }),
    hasRows: false,
  };
}

/** The states that a monitor has room for: all of them, or else the most probable. */
export function shownStates(count: number, marginal: ArrayLike<number>): number[] {
  const all = range(0, count - 1);
  if (count <= MONITOR.mostRows) return all;
  return all.sort((a, b) => (marginal[b] ?? 0) - (marginal[a] ?? 0)).slice(0, MONITOR.mostRows - 1);
}

function rowStyle(probability: number, prior: number | undefined): CSSProperties {
  const percent = (100 * probability).toFixed(1);
  return {
    // Not a custom property, whose change would restyle the row's text too.
    backgroundSize: `${TICK.width}px ${TICK.height}px, ${percent}% calc(100% - ${TICK.height}px)`,
    // Its share of the stacked bar, in a closed monitor.
    flexGrow: `${Number(percent) / 100}`,
    "--jt-prior": prior === undefined ? undefined : `${100 * prior}%`,
  };
}

function columnStyle(width: number, height = 0, prior?: number, other?: number): CSSProperties {
  const line = (at: number | undefined): string => (at ? `0 ${(100 - 100 * at).toFixed(1)}%` : "0 -9px");
  return {
    width: `${100 * width}%`,
    backgroundSize: `100% 2px, 100% 1px, max(1px, 100% - 1px) ${(100 * height).toFixed(1)}%`,
    backgroundPosition: `${line(other)}, ${line(prior)}, 0 100%`,
  };
}

function Mean({ line, marginal, estimate, sign, onClick }: SummaryProps & { line: NumberLine }): VNode {
  if (!marginal.length) return <p class="jt-mean jt-clipped">–</p>;
  const found = moments(line, marginal, estimate);
  const [mean, sd] = found ? plusMinus(...found).split(" ± ") : [];
  const unit = line.unit && ` ${line.unit}`;
  const [absent, why] = line.hasEquation
    ? ["no finite mean", "Its tail is too heavy to have a mean"]
    : ["mean unknown", "An open interval is possible, and nothing says how far it reaches"];
  const meaning = found ? `Mean ${sign}${mean}${unit}, standard deviation ${sd ?? 0}${unit}` : why;
  return (
    <button
      type="button"
      class={`jt-mean jt-clipped ${found ? "" : "is-unknown"}`}
      title={`${meaning}.\nClick to type a value, or to read a quantile.`}
      onClick={onClick}
    >
      {found ? sign + mean : absent}
      {sd && <span class="jt-spread"> ± {sd}</span>}
      {found && unit}
    </button>
  );
}

function Axis({ ticks }: Pick<Histogram, "ticks">): VNode {
  return (
    <p class="jt-axis" aria-hidden="true" title="A column's area is its probability.">
      {ticks.map(([place, text]) => (
        <span key={place} style={{ left: `${100 * place}%` }}>
          {text}
        </span>
      ))}
    </p>
  );
}

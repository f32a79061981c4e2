import type { VNode } from "preact";
import { MONITOR } from "./footprint";

const BAR_HEIGHT = MONITOR.row - 2;
const TICK = { width: 2, height: 3 };

interface Props {
  width: number;
  /** One for each row; undefined where there is none to show. */
  priors: (number | undefined)[];
  isEstimate: boolean;
}

/** What lies behind a monitor's rows: the priors' ticks, and a polygon for `combPoints` to make bars of. */
export function BarShapes({ width, priors, isEstimate }: Props): VNode {
  const height = priors.length * MONITOR.row;
  const ticks = priors.map((prior, row) => {
    if (prior === undefined || isEstimate) return "";
    const x = (TICK.width / 2 + prior * (width - TICK.width)).toFixed(1);
    return `M${x},${top(row)}v${TICK.height}M${x},${top(row) + BAR_HEIGHT}v${-TICK.height}`;
  });
  return (
    <svg
      class={isEstimate ? "jt-shapes is-estimate" : "jt-shapes"}
      viewBox={`0 0 ${width} ${height}`}
      preserveAspectRatio="none"
      style={{ height: `${priors.length}lh`, marginBottom: `${-priors.length}lh` }}
      aria-hidden="true"
    >
      <polygon />
      <path d={ticks.join("")} stroke-width={TICK.width} />
    </svg>
  );
}

/** All the bars as one shape. Unlike a width or a background, points are not style: no row is restyled. */
export function combPoints(lengths: number[]): string {
  const teeth = lengths.map((length, row) => {
    const [end, upper, lower] = [length.toFixed(1), top(row), top(row) + BAR_HEIGHT];
    return `0,${upper} ${end},${upper} ${end},${lower} 0,${lower}`;
  });
  return teeth.join(" ");
}

function top(row: number): number {
  return row * MONITOR.row + 1;
}

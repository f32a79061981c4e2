import type { VNode } from "preact";
import { drag } from "./drag";

const HEIGHTS = { least: 200, most: 4000, step: 40 };

/** A frame's lower edge, which is dragged or moved with the arrow keys. */
export function HeightGrip({ height, onResize }: { height: number; onResize(height: number): void }): VNode {
  const resize = (by: number): void =>
    onResize(Math.round(Math.min(HEIGHTS.most, Math.max(HEIGHTS.least, height + by))));
  return (
    <hr
      class="jt-grip"
      tabIndex={0}
      aria-label="Height"
      aria-valuemin={HEIGHTS.least}
      aria-valuemax={HEIGHTS.most}
      aria-valuenow={height}
      onPointerDown={(press) => {
        press.preventDefault();
        drag(press, { onMove: (event) => resize(event.clientY - press.clientY) });
      }}
      onKeyDown={(event) => {
        const direction = { ArrowUp: -1, ArrowDown: 1 }[event.key];
        if (!direction) return;
        event.preventDefault();
        resize(direction * HEIGHTS.step);
      }}
    />
  );
}

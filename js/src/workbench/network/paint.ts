import { type Painter, paintFrame, paintLines } from "../../canvas/Painting";
import type { Bench } from "../bench";
import { MONITOR, shownStates } from "./footprint";

/** A monitor from afar: its bars without their words. */
export function monitorPainter(bench: Bench): Painter {
  return (context, box, palette, zoom) => {
    const hasFinding = bench.findings.value.has(box.id);
    const isLit = bench.hovered.value.includes(box.id) || bench.selected.value.includes(box.id);
    const isMarked = bench.notice.value?.marked.includes(box.id);
    const ring = isMarked ? palette.danger : isLit ? palette.accent : hasFinding ? palette.finding : null;
    paintFrame(context, box, palette.paper, ring ?? palette.line, (ring ? 3 : 0.5) / zoom);
    context.fillStyle = hasFinding ? palette.finding : palette.shade;
    context.fillRect(0, 0, box.width, MONITOR.header);
    const shade = bench.marks.value.shades?.get(box.id);
    if (shade) {
      Object.assign(context, { fillStyle: palette.marriage, globalAlpha: shade });
      context.fillRect(0, 0, box.width, box.height);
    }
    context.globalAlpha = bench.marks.value.faded?.has(box.id) ? 0.2 : 1;
    paintLines(context, box, hasFinding ? palette.paper : palette.ink, zoom);

    const marginal = bench.marginal(box.id);
    context.fillStyle = hasFinding
      ? palette.finding
      : bench.approximation.value
        ? palette.line
        : palette.accent;
    shownStates(marginal.length, marginal).forEach((state, row) => {
      const length = (marginal[state] ?? 0) * box.width;
      if (length * zoom > 0.1)
        context.fillRect(0, MONITOR.header + MONITOR.padding + row * MONITOR.row, length, MONITOR.row - 2);
    });
    context.globalAlpha = 1;
  };
}

/**
 * A monitor's numbers and bars, written straight into its elements. A click changes nothing else in most
 * monitors, and rendering them all again would take longer than the kernel takes to answer.
 */
import { effect } from "@preact/signals";
import type { RefObject } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { percentages } from "../../ui/numerals";
import { useBench } from "../bench";
import { combPoints } from "./BarShapes";

interface Layout {
  /** The state in each row. */
  rows: number[];
  /** Of a full bar. */
  width: number;
  /** What stands before each percentage. */
  sign: string;
  /** What follows a state's percentage in its accessible description. */
  remarks(state: number): string[];
}

/** The ref is for the element that holds the `BarShapes`, the column of numbers and the rows. */
export function useReadings(
  name: string,
  { rows, width, sign, remarks }: Layout,
): RefObject<HTMLDivElement | null> {
  const bench = useBench();
  const list = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    const element = list.current as HTMLElement;
    const comb = element.querySelector("polygon") as Element;
    const column = element.querySelector(".jt-readings")?.firstChild as Text;
    const rooms = [...element.querySelectorAll(".jt-bar")].map(
      (button) => button.querySelector(".jt-room")?.firstChild as Text | undefined,
    );
    let shown: string | undefined;
    return effect(() => {
      const marginal = bench.marginal(name);
      const texts = percentages(marginal);
      // Less than a tenth of a percent is less than a pixel.
      if (shown === texts.join()) return;
      shown = texts.join();
      const lines = rows.map((state) => sign + (texts[state] ?? "–"));
      write(column, lines.join("\n"));
      // All digits are equally wide, so a row changes only when its number gets longer or shorter.
      for (const [row, line] of lines.entries()) write(rooms[row], line.replace(/\d/g, "0"));
      comb.setAttribute("points", combPoints(rows.map((state) => (marginal[state] ?? 0) * width)));
    });
  });
  useLayoutEffect(() =>
    effect(() => {
      // Screen readers wait for a busy region, so the painting need not wait for them.
      if (bench.kernel.isBusy.value) return;
      const texts = percentages(bench.marginal(name));
      list.current?.querySelectorAll(".jt-bar").forEach((button, row) => {
        const state = rows[row] as number;
        const description = [texts[state] ?? "no answer", ...remarks(state)].join(", ");
        if (button.getAttribute("aria-description") !== description)
          button.setAttribute("aria-description", description);
      });
    }),
  );
  return list;
}

function write(node: Text | undefined, text: string): void {
  if (node && node.data !== text) node.data = text;
}

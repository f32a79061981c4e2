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

/** The ref is for the element that holds the `BarShapes` and the rows. */
export function useReadings(
  name: string,
  { rows, width, sign, remarks }: Layout,
): RefObject<HTMLDivElement | null> {
  const bench = useBench();
  const list = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    const element = list.current as HTMLElement;
    const comb = element.querySelector("polygon") as Element;
    const targets = [...element.querySelectorAll(".jt-bar")].map((button, row) => ({
      button,
      number: button.querySelector(".jt-number")?.firstChild as Text,
      state: rows[row] as number,
      remarks: remarks(rows[row] as number),
    }));
    let shown: string | undefined;
    return effect(() => {
      const marginal = bench.marginal(name);
      const texts = percentages(marginal);
      // Less than a tenth of a percent is less than a pixel.
      if (shown === texts.join()) return;
      shown = texts.join();
      for (const { button, number, state, remarks } of targets) {
        const text = sign + (texts[state] ?? "–");
        if (number.data !== text) number.data = text;
        button.setAttribute("aria-description", [texts[state] ?? "no answer", ...remarks].join(", "));
      }
      comb.setAttribute("points", combPoints(rows.map((state) => (marginal[state] ?? 0) * width)));
    });
  });
  return list;
}

import { deepEqual, equal } from "node:assert/strict";
import { test } from "node:test";
import { h, render } from "preact";
import type { PaneMessages } from "#messages";
import { cellsOf, statesAt } from "../src/ui/table-cells";
import { blockOf, stepFrom } from "../src/workbench/table/sheet";
import { useEntries } from "../src/workbench/table/typed-cells";
import { standIn } from "./stand-in";

/** In a table of 20 rows and 3 columns. */
function step(row: number, column: number, key: string, held = {}): number[] | null {
  const next = stepFrom({ row, column }, { key, ...held } as KeyboardEvent, 20, 3);
  return next && [next.row, next.column];
}

test("keys move within the table and stop at its edges", () => {
  deepEqual(step(5, 1, "ArrowRight"), [5, 2]);
  deepEqual(step(0, 1, "ArrowUp"), [0, 1]);
  deepEqual(step(5, 1, "Enter"), [6, 1]);
  deepEqual(step(5, 1, "Enter", { shiftKey: true }), [4, 1]);
  deepEqual(step(10, 1, "PageDown"), [19, 1]);
  deepEqual(step(5, 1, "Home"), [5, 0]);
  equal(step(5, 1, "7"), null);
});

test("Ctrl or Cmd goes all the way", () => {
  deepEqual(step(5, 1, "ArrowDown", { ctrlKey: true }), [19, 1]);
  deepEqual(step(5, 1, "End", { metaKey: true }), [19, 2]);
});

test("Tab wraps from row to row, and leaves the table at either end", () => {
  deepEqual(step(5, 2, "Tab"), [6, 0]);
  deepEqual(step(5, 0, "Tab", { shiftKey: true }), [4, 2]);
  equal(step(19, 2, "Tab"), null);
  equal(step(0, 0, "Tab", { shiftKey: true }), null);
});

test("a selection is the same block from either corner", () => {
  deepEqual(blockOf({ anchor: { row: 4, column: 0 }, active: { row: 1, column: 2 } }), [1, 0, 4, 2]);
});

test("rows run through the parents' states, the last parent fastest", () => {
  const labels = [
    ["a0", "a1"],
    ["b0", "b1", "b2"],
  ];
  deepEqual([cellsOf(labels), statesAt(1, labels), statesAt(5, labels)], [6, ["a0", "b1"], ["a1", "b2"]]);
  deepEqual([cellsOf([]), statesAt(0, [])], [1, []]);
});

const CELL = { row: 2, column: 1 };

/** `draw` runs the hook again, as the grid does. It draws nothing, so it needs no real page. */
function typing() {
  const line = standIn<PaneMessages>();
  const send = line.kernel.sender(() => ({ table: "A", layout: "l" }));
  const parent = {} as Element;
  Object.assign(globalThis, { document: {} });
  let entries: ReturnType<typeof useEntries>;
  function Grid({ value, isStale }: { value: number; isStale: boolean }): null {
    entries = useEntries(send, isStale, () => value);
    return null;
  }
  const draw = (value: number, isStale: boolean) => {
    render(h(Grid, { value, isStale }), parent);
    return entries;
  };
  return { ...line, draw };
}

test("typed text is shown until the kernel's own value is in", async () => {
  const { draw, sent, answer } = typing();
  draw(0.5, false).enter(CELL, "1/4");
  deepEqual(sent(), [[["fill_cells", { table: "A", layout: "l", block: [2, 1, 2, 1], text: "1/4" }]]]);
  equal(draw(0.5, true).at(CELL)?.text, "1/4");
  await answer();
  equal(draw(0.5, true).at(CELL)?.text, "1/4");
  equal(draw(0.25, false).at(CELL), undefined);
});

test("declined text stays to be mended, until the cell changes in some other way", async () => {
  const { draw, answer } = typing();
  draw(0.5, false).enter(CELL, "half");
  await answer([{ error: "Not a number." }]);
  deepEqual(draw(0.5, false).at(CELL), { text: "half", over: 0.5, state: "declined" });
  equal(draw(0.7, false).at(CELL), undefined);
});

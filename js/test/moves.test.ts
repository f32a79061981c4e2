import assert from "node:assert/strict";
import { test } from "node:test";
import { describeMove, type Move, moveBetween } from "../src/workbench/moves";

const move = (before: number[], after: number[]): Move | null =>
  moveBetween(Float64Array.from(before), Float64Array.from(after));

test("a binary variable's move is told by its first state, whichever way rounding falls", () => {
  assert.equal(describeMove(move([0.3, 0.7], [0.1, 0.9]) as Move, ["yes", "no"]), "yes −20.0");
  assert.equal(describeMove(move([0.1, 0.9], [0.3, 0.7]) as Move, ["yes", "no"]), "yes +20.0");
});

test("the state that changed most is told", () => {
  assert.equal(move([0.2, 0.3, 0.5], [0.1, 0.1, 0.8])?.state, 2);
});

test("there is no move without both marginals, or below a rounded tenth of a point", () => {
  assert.equal(move([], [0.5, 0.5]), null);
  assert.equal(move([0.5, 0.5], [0.5004, 0.4996]), null);
});

/** Marks an answer as jt_widgets/teaching/questions.py does. Both are tested on tests/teaching/marking.json. */
import type { Marking } from "#messages";
import { parseNumber } from "../../page/typed-values";
import { total } from "../../ui/basics";
import { plural, short } from "../../ui/numerals";

export const RIGHT = "Right.";
const MOST_NAMED = 10;

export type Pair = readonly [string, string];

/** `places` says which states each cell is for. A text that is no number is declined. */
export function markNumbers(
  texts: readonly string[],
  { numbers: wanted, isSigned }: { numbers: number[]; isSigned: boolean },
  places: string[],
  tolerance: number,
): Marking {
  const isClose = (a: number, b: number): boolean =>
    Math.abs(a - b) <= tolerance * Math.max(Math.abs(a), Math.abs(b));
  const isProbability = !isSigned && Math.max(...wanted) <= 1 + tolerance;
  const cells = wanted.map((right, cell) => {
    const text = texts[cell] ?? "";
    const given = text.trim() ? parseNumber(text, `row ${cell + 1}`, isProbability, isSigned) : null;
    const mark =
      given === null ? "missing" : isClose(given, right) ? "right" : given > right ? "too high" : "too low";
    return { mark, place: places[cell], ratio: given && right ? given / right : 0 };
  });
  const marks = cells.map(({ mark }) => mark);
  const wrong = cells.filter(({ mark }) => mark !== "right");
  const [first] = wrong;
  if (!first) return { text: RIGHT, marks };

  const score = `${cells.length - wrong.length} of ${cells.length} right.`;
  const scale = total(wrong.map(({ ratio }) => ratio)) / wrong.length;
  const isCommon =
    wrong.length > 1 && 0 < scale && scale < Infinity && wrong.every(({ ratio }) => isClose(ratio, scale));
  const text = !isCommon
    ? `${score} The number${first.place && ` for ${first.place}`} is ${first.mark}.`
    : wrong.length < cells.length
      ? `${score} The other ${wrong.length} are each ${short(scale, 3)} times what they should be.`
      : `The proportions are right, but every number is ${short(scale, 3)} times what it should be.`;
  return { text, marks };
}

/** `ticked` are some of the pairs that the question offers. */
export function markEdges(ticked: readonly Pair[], wanted: readonly Pair[]): Marking {
  const without = (pairs: readonly Pair[], others: readonly Pair[]): Pair[] =>
    pairs.filter(([a, b]) => !others.some((other) => other.includes(a) && other.includes(b)));
  const [present, missing] = [without(ticked, wanted), without(wanted, ticked)];
  const faults = [
    present.length && `Already in the graph: ${joined(present.map((pair) => pair.join("–")))}.`,
    missing[0] && `You miss ${plural(missing.length, "edge")}: look at ${missing[0][0]} again.`,
  ];
  return { text: faults.filter(Boolean).join(" ") || RIGHT, marks: [] };
}

/** `ticked` are some of the variables that the question offers, in its order. */
export function markVariables(ticked: readonly string[], wanted: readonly string[]): Marking {
  const extra = ticked.filter((name) => !wanted.includes(name));
  const missing = wanted.filter((name) => !ticked.includes(name)).length;
  const faults = [
    extra.length && `Leave out ${joined(extra)}.`,
    missing && `You miss ${plural(missing, "variable")}.`,
  ];
  return { text: faults.filter(Boolean).join(" ") || RIGHT, marks: [] };
}

function joined(items: string[]): string {
  const listed =
    items.length > MOST_NAMED
      ? [...items.slice(0, MOST_NAMED - 1), `${items.length - MOST_NAMED + 1} more`]
      : items;
  return [listed.slice(0, -1).join(", "), listed.at(-1)].filter(Boolean).join(" and ");
}

import { MONITOR } from "#messages";

export { MONITOR };

/** The states that a monitor has room for: all of them, or else the most probable. */
export function shownStates(count: number, marginal: ArrayLike<number>): number[] {
  const all = Array.from({ length: count }, (_, index) => index);
  if (count <= MONITOR.mostRows) return all;
  return all.sort((a, b) => (marginal[b] ?? 0) - (marginal[a] ?? 0)).slice(0, MONITOR.mostRows - 1);
}

import type { Box } from "#messages";

export function box(id: string, x = 0, y = 0): Box {
  const text = { lines: [id], variables: [id], caption: "", states: ["yes", "no"] };
  return { id, kind: "monitor", x, y, width: 100, height: 50, ...text };
}

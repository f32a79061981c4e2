import { useRef, useState } from "preact/hooks";
import type { Cell, Send } from "./sheet";

interface Entered {
  text: string;
  /** The value that it was typed over. */
  over: number;
  state: "sent" | "taken" | "declined";
}

/** What was typed into cells: shown until the kernel's own value is in, or for good if it was declined. */
export function useEntries(
  send: Send,
  isStale: boolean,
  valueAt: (cell: Cell) => number,
): { at(cell: Cell): Entered | undefined; enter(cell: Cell, text: string): void; forget(): void } {
  const entries = useRef(new Map<string, Entered>()).current;
  const [, redraw] = useState({});
  const key = ({ row, column }: Cell): string => `${row} ${column}`;
  if (!isStale) for (const [cell, { state }] of entries) if (state === "taken") entries.delete(cell);
  return {
    at(cell) {
      const entry = entries.get(key(cell));
      return entry?.state === "declined" && entry.over !== valueAt(cell) ? undefined : entry;
    },
    enter(cell, text) {
      const entry: Entered = { text, over: valueAt(cell), state: "sent" };
      entries.set(key(cell), entry);
      send("fill_cells", { block: [cell.row, cell.column, cell.row, cell.column], text }).then(
        ({ error }) => {
          entry.state = error === undefined ? "taken" : "declined";
          redraw({});
        },
      );
    },
    forget() {
      entries.clear();
      redraw({});
    },
  };
}

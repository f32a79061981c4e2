/** Rows, cells and the selection in a table that the kernel has laid out. */
import type { PaneMessages, SheetData } from "#messages";
import type { Sender } from "../../kernel/messages";
import { clamp, total } from "../../ui/basics";

export type Send = Sender<PaneMessages, { table: string | number; layout: string }>;

export interface Cell {
  row: number;
  column: number;
}

export interface Selection {
  anchor: Cell;
  active: Cell;
}

/** What the parts of the table editor share. */
export interface Editing {
  sheet: SheetData;
  selection: Selection;
  select(selection: Selection): void;
  send: Send;
}

type Block = [top: number, left: number, bottom: number, right: number];

export function blockOf({ anchor, active }: Selection): Block {
  const rows = [anchor.row, active.row];
  const columns = [anchor.column, active.column];
  return [Math.min(...rows), Math.min(...columns), Math.max(...rows), Math.max(...columns)];
}

/** Widths that fit in `room` if they can. Each gives up the same share of what it has above `least`. */
export function squeezed(widths: number[], room: number, least: number): number[] {
  const spare = total(widths) - least * widths.length;
  const kept = Math.max(0, 1 - (total(widths) - room) / spare);
  return kept < 1 ? widths.map((width) => Math.floor(least + kept * (width - least))) : widths;
}

/** Where a key leads from a cell, or null if it is not for moving or leads out of the table. */
export function stepFrom(
  { row, column }: Cell,
  event: KeyboardEvent,
  rows: number,
  columns: number,
): Cell | null {
  if (event.key === "Tab") {
    const next = row * columns + column + (event.shiftKey ? -1 : 1);
    return next >= 0 && next < rows * columns
      ? { row: Math.floor(next / columns), column: next % columns }
      : null;
  }
  const far = event.ctrlKey || event.metaKey ? Number.MAX_SAFE_INTEGER : 1;
  const steps: Record<string, [number, number] | undefined> = {
    ArrowUp: [-far, 0],
    ArrowDown: [far, 0],
    ArrowLeft: [0, -far],
    ArrowRight: [0, far],
    Enter: [event.shiftKey ? -1 : 1, 0],
    PageUp: [-15, 0],
    PageDown: [15, 0],
    Home: [far > 1 ? -far : 0, -columns],
    End: [far > 1 ? far : 0, columns],
  };
  const step = steps[event.key];
  return step ? within({ row: row + step[0], column: column + step[1] }, rows, columns) : null;
}

export function within({ row, column }: Cell, rows: number, columns: number): Cell {
  return { row: clamp(row, 0, rows - 1), column: clamp(column, 0, columns - 1) };
}

import type { CSSProperties, VNode } from "preact";
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { floats, fromBase64 } from "../../kernel/kernel";
import { roleOf } from "../../kinds/roles";
import { clamp, range, total } from "../../ui/basics";
import { drag } from "../../ui/drag";
import { followSizes } from "../../ui/in-view";
import { short } from "../../ui/numerals";
import { cellsOf, statesAt } from "../../ui/table-cells";
import { useBench } from "../bench";
import { CellInput } from "./CellInput";
import { blockOf, type Cell, type Editing, squeezed, within } from "./sheet";
import { useEntries } from "./typed-cells";

const ROW = 24;
const SPARE_ROWS = 8;
/** A heading that is squeezed onto two lines needs this much. */
const LEAST_LABEL = 44;
const SUM_WIDTH = 70;
/** A row with fewer cases than this is marked. */
export const FEW_CASES = 10;

/** A table as a spreadsheet. Only the rows in view exist, so a table of any length scrolls alike. */
export function Grid({ isStale, ...editing }: Editing & { isStale: boolean }): VNode {
  const { sheet, selection, select, send } = editing;
  const bench = useBench();
  const scroller = useRef<HTMLDivElement>(null);
  const [seen, setSeen] = useState({ first: 0, last: 40, width: 400 });
  const values = useMemo(() => floats(fromBase64(sheet.values)), [sheet.values]);
  const sums = useMemo(() => new Map(sheet.unfinished), [sheet.unfinished]);
  const unfilled = useMemo(() => new Set(sheet.unfilled), [sheet.unfilled]);
  const { axes, labels, columns, cases } = sheet;
  const rows = cellsOf(labels);
  const { active } = selection;
  const [top, left, bottom, right] = blockOf(selection);
  const { digits } = roleOf(bench.box(sheet.subject));
  const isChoice = sheet.entry === "choice";

  // A node's name heads the inspector, but a factor's last variable is named nowhere else.
  const prefix = sheet.kind === "factor" && sheet.subject ? `${bench.title(sheet.subject)} = ` : "";
  const leastCell = digits ? 110 : 72;
  const fullCell = widthFor(
    columns.map((state) => prefix + state),
    leastCell,
    130,
  );
  // Headings wrap until two columns of numbers fit. Only if not even one does, the parents' scroll away.
  const [room, inView] = [seen.width, Math.min(2, columns.length)];
  const wanted = axes.map((name, axis) => widthFor([bench.title(name), ...(labels[axis] ?? [])], 48, 170));
  const cellWidth = total(wanted) + inView * fullCell > room ? leastCell : fullCell;
  const labelWidths = squeezed(wanted, room - inView * cellWidth, LEAST_LABEL);
  const labelsWidth = total(labelWidths);
  const pinnedWidth = labelsWidth + cellWidth <= room ? labelsWidth : 0;
  const wrap = (axis: number): string => (labelWidths[axis] === wanted[axis] ? "" : "is-squeezed");
  const pin = (axis: number): CSSProperties =>
    pinnedWidth ? { position: "sticky", zIndex: "1", left: `${total(labelWidths.slice(0, axis))}px` } : {};
  const widths = [...labelWidths, ...columns.map(() => cellWidth), SUM_WIDTH];

  const look = (): void => {
    const { scrollTop = 0, clientHeight = 0, clientWidth = 0 } = scroller.current ?? {};
    setSeen({
      first: Math.floor(scrollTop / ROW),
      last: Math.ceil((scrollTop + clientHeight) / ROW),
      width: clientWidth,
    });
  };
  useLayoutEffect(() => followSizes([scroller.current], look), []);
  useLayoutEffect(() => {
    const element = scroller.current as HTMLElement;
    const [x, y] = [labelsWidth + active.column * cellWidth, active.row * ROW];
    element.scrollTop = Math.min(y, Math.max(element.scrollTop, y + 2 * ROW - element.clientHeight));
    element.scrollLeft = Math.max(
      x + cellWidth - element.clientWidth,
      active.column ? Math.min(x - pinnedWidth, element.scrollLeft) : 0,
    );
  }, [active.row, active.column, labelsWidth, cellWidth]);

  const valueAt = ({ row, column }: Cell): number => values[row * columns.length + column] ?? 0;
  const entries = useEntries(send, isStale, valueAt);
  const textAt = (cell: Cell): string =>
    entries.at(cell)?.text ?? (isChoice ? (valueAt(cell) ? "●" : "○") : short(valueAt(cell), digits));

  const onPointerDown = (press: PointerEvent): void => {
    const sheetElement = press.currentTarget as HTMLElement;
    const cellAt = ({ clientX, clientY }: PointerEvent): Cell => {
      const { x, y } = sheetElement.getBoundingClientRect();
      return {
        row: Math.floor((clientY - y) / ROW) - 1,
        column: Math.floor((clientX - x - labelsWidth) / cellWidth),
      };
    };
    if ((press.target as Element).matches("input:not([data-is-idle=true])")) return;
    const pressed = cellAt(press);
    // Pinned headings may lie over cells that have scrolled under them.
    if ((press.target as Element).closest("thead")) pressed.row = -1;
    if ((press.target as Element).matches("th:not(.jt-number)")) pressed.column = -1;
    const cell = within(pressed, rows, columns.length);
    // A heading selects its whole row or column.
    const far = {
      row: pressed.row < 0 ? rows - 1 : cell.row,
      column: pressed.column < 0 ? columns.length - 1 : cell.column,
    };
    const anchor = press.shiftKey ? selection.anchor : far;
    select({ anchor, active: cell });
    const isOnCell = pressed.row === cell.row && pressed.column === cell.column;
    if (isChoice && isOnCell && bench.canEdit.value && !press.shiftKey) send("choose_outcome", { ...cell });
    drag(press, {
      onMove: (event) => select({ anchor, active: within(cellAt(event), rows, columns.length) }),
    });
  };

  const isThin = (index: number): boolean => (cases[index] ?? FEW_CASES) < FEW_CASES;
  const row = (index: number): VNode => (
    <tr
      key={index}
      aria-rowindex={index + 2}
      class={`${sums.has(index) ? "is-unfinished" : unfilled.has(index) ? "is-unfilled" : ""} ${isThin(index) ? "is-thin" : ""}`}
      style={{ top: `${(index + 1) * ROW}px` }}
    >
      {statesAt(index, labels).map((label, axis) => (
        <th class={wrap(axis)} style={pin(axis)} scope="row" key={axes[axis]} title={label}>
          {label}
        </th>
      ))}
      {columns.map((state, column) => {
        const cell = { row: index, column };
        const isSelected = index >= top && index <= bottom && column >= left && column <= right;
        const classes = `${isSelected ? "is-selected" : ""} ${entries.at(cell)?.state === "declined" ? "is-declined" : ""}`;
        return (
          <td key={state} class={`jt-number ${classes}`}>
            {textAt(cell)}
          </td>
        );
      })}
      {cases.length > 0 && !sums.has(index) ? (
        <td class="jt-cases">{`${isThin(index) && cases[index] ? "only " : ""}${short(cases[index] ?? 0)}`}</td>
      ) : (
        <td class="jt-sum">{sums.has(index) && `sum ${short(sums.get(index) ?? 0)}`}</td>
      )}
    </tr>
  );

  const given = statesAt(active.row, labels).map((label, axis) => `${axes[axis]} ${label}`);
  return (
    <div class={`jt-scroller jt-grid is-${sheet.entry}`} ref={scroller} onScroll={look}>
      {/* biome-ignore lint/a11y/noStaticElementInteractions: the input within does all this by keyboard. */}
      <div
        style={{
          "--jt-columns": widths.map((width) => `${width}px`).join(" "),
          width: `${total(widths)}px`,
          height: `${(rows + 1) * ROW}px`,
        }}
        onPointerDown={onPointerDown}
        onMouseDown={(event) => {
          if ((event.target as Element).matches("input:not([data-is-idle=true])")) return;
          event.preventDefault();
          event.currentTarget.querySelector("input")?.focus({ preventScroll: true });
        }}
      >
        <table aria-label={`Table of ${sheet.subject}`} aria-rowcount={rows + 1}>
          <thead>
            <tr aria-rowindex={1}>
              {axes.map((name, axis) => (
                <th scope="col" class={wrap(axis)} style={pin(axis)} key={name} title={name}>
                  {bench.title(name)}
                </th>
              ))}
              {columns.map((state) => (
                <th
                  scope="col"
                  class={`jt-number ${cellWidth < fullCell ? "is-squeezed" : ""}`}
                  key={`state ${state}`}
                  title={`${sheet.subject} = ${state}`}
                >
                  {prefix + state}
                </th>
              ))}
              {cases.length > 0 ? <td class="jt-cases">cases</td> : <td />}
            </tr>
          </thead>
          <tbody>
            {range(Math.max(0, seen.first - SPARE_ROWS), Math.min(rows - 1, seen.last + SPARE_ROWS)).map(row)}
          </tbody>
        </table>
        <CellInput
          label={`Cell ${columns[active.column]}${given.length ? ` given ${given.join(", ")}` : ""}`}
          place={{
            left: `${labelsWidth + active.column * cellWidth}px`,
            top: `${(active.row + 1) * ROW}px`,
            width: `${cellWidth}px`,
          }}
          {...{ ...editing, entries, valueAt, textAt }}
        />
      </div>
    </div>
  );
}

function widthFor(texts: string[], least: number, most: number): number {
  const longest = texts.reduce((length, text) => Math.max(length, text.length), 0);
  return clamp(16 + Math.ceil(8.2 * longest), least, most);
}

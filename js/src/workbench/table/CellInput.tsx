import type { VNode } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { range } from "../../ui/basics";
import { focused } from "../../ui/focus";
import { cellsOf } from "../../ui/table-cells";
import { useBench } from "../bench";
import { blockOf, type Cell, type Editing, type Send, stepFrom } from "./sheet";
import type { useEntries } from "./typed-cells";

interface Props extends Editing {
  label: string;
  place: Record<string, string>;
  entries: ReturnType<typeof useEntries>;
  valueAt(cell: Cell): number;
  textAt(cell: Cell): string;
}

/**
 * The one input that lies over the active cell and gets all keys and the clipboard.
 * While idle its text is all selected, so typing replaces it, as in a spreadsheet.
 */
export function CellInput(props: Props): VNode {
  const { label, place, sheet, selection, select, send, entries, valueAt, textAt } = props;
  const bench = useBench();
  const input = useRef<HTMLInputElement>(null);
  // `keepsArrows` is Excel's edit mode, entered by F2 or a double click.
  const draft = useRef<{ cell: Cell; text: string; keepsArrows: boolean } | null>(null);
  const columnBeforeTabs = useRef<number | null>(null);
  const [, redraw] = useState({});
  const { active } = selection;
  const [rows, columns, block] = [cellsOf(sheet.labels), sheet.columns.length, blockOf(selection)];
  const canEdit = bench.canEdit.value && sheet.entry !== "computed";

  const commit = (): void => {
    if (draft.current) entries.enter(draft.current.cell, draft.current.text);
    draft.current = null;
    redraw({});
  };
  const latestCommit = useRef(commit);
  latestCommit.current = commit;
  useLayoutEffect(() => {
    if (focused()?.matches(".jt-inspector")) input.current?.focus({ preventScroll: true });
  });
  // Whatever moves the active cell or closes the table, the text typed so far is kept.
  useLayoutEffect(() => () => latestCommit.current(), [active.row, active.column]);
  useLayoutEffect(() => {
    if (!draft.current && input.current?.matches(":focus")) input.current.select();
  });

  const edit = (): void => {
    if (!canEdit || draft.current || sheet.entry === "choice") return;
    const text = entries.at(active)?.text ?? String(valueAt(active));
    draft.current = { cell: active, text, keepsArrows: true };
    (input.current as HTMLInputElement).value = text;
    input.current?.setSelectionRange(text.length, text.length);
    redraw({});
  };
  const overwrite: Send = (name, args) => {
    entries.forget();
    return canEdit ? send(name, args) : Promise.resolve({ error: "This table is read-only." });
  };

  const move = (event: KeyboardEvent): boolean => {
    const isForCaret = draft.current?.keepsArrows && /^(ArrowLeft|ArrowRight|Home|End)$/.test(event.key);
    const next = isForCaret ? null : stepFrom(active, event, rows, columns);
    if (!next) return false;
    commit();
    // Enter after some Tabs goes back to the column where they began.
    if (event.key === "Enter" && next.row !== active.row)
      next.column = columnBeforeTabs.current ?? next.column;
    columnBeforeTabs.current = event.key === "Tab" ? (columnBeforeTabs.current ?? active.column) : null;
    const isExtending = event.shiftKey && event.key !== "Tab" && event.key !== "Enter";
    select({ anchor: isExtending ? selection.anchor : next, active: next });
    return true;
  };

  const onKeyDown = (event: KeyboardEvent): void => {
    if (event.isComposing) return;
    const { key } = event;
    if (move(event)) {
      event.preventDefault();
      return;
    }
    if (key === "Escape" && (draft.current || entries.at(active))) {
      draft.current = null;
      entries.forget();
    } else if (draft.current) return;
    else if (key === "F2") edit();
    else if (key === "Delete" || key === "Backspace") overwrite("fill_cells", { block, text: "0" });
    else if (key === "=" && sheet.entry !== "weights" && sheet.entry !== "numbers")
      overwrite("complement", { block });
    else if ((key === " " || key === "1") && sheet.entry === "choice") overwrite("choose_outcome", active);
    else if (key === "a" && (event.ctrlKey || event.metaKey))
      select({ anchor: { row: rows - 1, column: columns - 1 }, active: { row: 0, column: 0 } });
    else return;
    event.preventDefault();
  };

  const onCopy = (event: ClipboardEvent): void => {
    if (draft.current) return;
    const line = (row: number): string =>
      range(block[1], block[3])
        .map((column) => valueAt({ row, column }))
        .join("\t");
    event.clipboardData?.setData("text/plain", range(block[0], block[2]).map(line).join("\r\n"));
    event.preventDefault();
  };
  const onPaste = (event: ClipboardEvent): void => {
    if (draft.current) return;
    event.preventDefault();
    overwrite("paste_cells", { block, text: event.clipboardData?.getData("text/plain") ?? "" });
  };

  return (
    <input
      type="text"
      class="jt-cell-input jt-number"
      style={place}
      ref={input}
      aria-label={label}
      aria-invalid={entries.at(active)?.state === "declined"}
      data-is-idle={String(!draft.current)}
      autocomplete="off"
      readOnly={!canEdit || sheet.entry === "choice"}
      value={draft.current?.text ?? textAt(active)}
      onInput={({ currentTarget: { value } }) => {
        draft.current = { cell: active, keepsArrows: false, ...draft.current, text: value };
        redraw({});
      }}
      onKeyDown={onKeyDown}
      onDblClick={edit}
      onFocus={() => input.current?.select()}
      onBlur={commit}
      onCopy={onCopy}
      onCut={onCopy}
      onPaste={onPaste}
    />
  );
}

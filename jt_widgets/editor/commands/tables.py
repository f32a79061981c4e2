"""Reading and editing a table as a grid."""

from base64 import b64encode
from dataclasses import replace
from fractions import Fraction
from itertools import product
from typing import Self, TypeAlias, TypedDict

import numpy as np

from jt_widgets.editor.commands.rules import drawn_table, node_of
from jt_widgets.editor.editor import REQUESTS, Editor
from jt_widgets.io.sheets import sheet_of
from jt_widgets.io.tables.pasted import Cells, block_text, parse_block, parse_cell
from jt_widgets.model.rules.rule import Entry
from jt_widgets.support.errors import ModelError, RequestError
from jt_widgets.support.numbers import parse_number
from jt_widgets.support.table_checks import normalised_rows

# A utility's rules are edited as a chance node's are.
_KINDS = {"utility": "table", "utility_equation": "equation"}
_CASES_LOST = "No cases stand behind a row that is typed over. Give it some in Cases, or undo."
# The top, left, bottom and right of some cells, all included.
Block: TypeAlias = tuple[int, int, int, int]


class SheetData(TypedDict):
    """A table for the browser. `values` is base64 of float64 rows; `unfinished` has invalid rows' sums.

    An equation's `values` are empty if they take long, until `work_out_table` is asked.
    """

    kind: str
    subject: str
    layout: str
    # The variables along the rows, and the labels of each one's states.
    axes: list[str]
    labels: list[tuple[str, ...]]
    columns: tuple[str, ...]
    values: str
    unfinished: list[tuple[int, float]]
    # The rows whose numbers nobody gave.
    unfilled: list[int]
    # The cases behind each row, or nothing if the table has no experience.
    cases: list[float]
    entry: Entry
    # The key of the node's rule; None for a factor.
    rule: str | None
    # Whether the node has no table yet, and most likely wants an equation. Then `values` is empty.
    awaitsEquation: bool


class _ShownTable:
    """A table as the editor shows it: its sheet, with the rows that are still being typed laid over it."""

    def __init__(self, editor: Editor, table: str | int) -> None:
        self._editor, self._table, self.sheet = editor, table, sheet_of(editor.network, table)
        self.node = node_of(editor, table) if isinstance(table, str) else None
        self.unfilled = self.node.unfilled_rows if self.node else ()
        counts = self.node.rule.counts if self.node else None
        self.counts = None if counts is None else counts.reshape(self.sheet.values.shape)
        self.unfinished = editor.document.unfinished.get(table, {}) if isinstance(table, str) else {}
        self.shown = self.sheet.values.copy()
        for row, values in self.unfinished.items():
            self.shown[row] = values

    def checked(self, layout: str, block: Block = (0, 0, 0, 0)) -> Self:
        """Refuses an edit of `block` unless the table still has the layout that the browser saw."""
        sheet, (top, left, bottom, right) = self.sheet, block
        if sheet.layout != layout:
            raise RequestError("The table changed shape before that edit arrived, so the edit was not made.")
        if sheet.entry == "computed":
            raise RequestError("These numbers are worked out. To type over them, choose Full table first.")
        if not (0 <= top <= bottom < len(sheet.values) and 0 <= left <= right < len(sheet.columns)):
            raise RequestError("Those cells lie outside the table.")
        return self

    def write(self, cells: Cells) -> None:
        """Set cells. Rows that are valid go into the network, and the others wait beside it as unfinished."""
        sheet, shown, used = self.sheet, self.shown, self.sheet.values.copy()
        for cell, value in cells.items():
            shown[cell] = value
        rows = {row for row, _ in cells}
        finished = {row for row in rows if sheet.is_finished(shown[row])}
        used[list(finished)] = shown[list(finished)]
        document, network = self._editor.document, self._editor.network
        remarks = []
        if finished.intersection(self.unfilled) or not np.array_equal(used, sheet.values):
            network = network.with_table(self._table, sheet.definition(used))
            if left := sorted(set(self.unfilled) - finished):
                network = network.with_node(network[self._table].replace(unfilled_rows=left))
            if self.counts is not None:
                is_kept = np.isclose(used, sheet.values, rtol=1e-12, atol=0).all(axis=1, keepdims=True)
                network = network.with_node(network[self._table].replace(experience=self.counts * is_kept))
                remarks = [_CASES_LOST] * bool((self.counts * ~is_kept).any())
        waiting = {row: tuple(shown[row].tolist()) for row in sorted({*self.unfinished, *rows} - finished)}
        unfinished = {
            name: own for name, own in {**document.unfinished, sheet.subject: waiting}.items() if own
        }
        self._editor.commit(replace(document, network=network, unfinished=unfinished), *remarks)


@REQUESTS.add
def read_table(editor: Editor, table: str | int) -> SheetData:
    """The table of a node, by name, or of a Markov network's factor, by index."""
    grid = _ShownTable(editor, table)
    sheet, rule = grid.sheet, grid.node.rule if grid.node else None
    return {
        "kind": sheet.kind,
        "subject": sheet.subject,
        "layout": sheet.layout,
        "axes": list(sheet.axes),
        "labels": list(sheet.axes.values()),
        "columns": sheet.columns,
        "values": b64encode(grid.shown.astype("<f8").tobytes()).decode(),
        "unfinished": [(row, sum(values)) for row, values in grid.unfinished.items()],
        "unfilled": list(grid.unfilled) if len(grid.shown) else [],
        "cases": [] if grid.counts is None else grid.counts.sum(axis=1).round(9).tolist(),
        "entry": sheet.entry,
        "rule": ("equation" if rule.awaits_equation else _KINDS.get(rule.key, rule.key)) if rule else None,
        "awaitsEquation": bool(rule and rule.awaits_equation),
    }


@REQUESTS.add
def work_out_table(editor: Editor, table: str) -> None:
    """Have `read_table` give an equation's numbers, until the model changes."""
    drawn_table(node_of(editor, table))


@REQUESTS.add
def copy_table(editor: Editor, table: str | int) -> str:
    grid = _ShownTable(editor, table)
    return block_text(grid.sheet, enumerate(grid.shown.tolist()), editor.network.titles)


@REQUESTS.add
def list_factors(editor: Editor, name: str) -> list[tuple[int, tuple[str, ...]]]:
    """The index and variables of each factor on a variable of a Markov network."""
    factors = editor.network.free_factors
    return [(index, factor.variables) for index, factor in enumerate(factors) if name in factor.variables]


@REQUESTS.edit
def fill_cells(editor: Editor, table: str | int, layout: str, block: Block, text: str) -> None:
    """Put one number in each cell of a block."""
    grid = _ShownTable(editor, table).checked(layout, block)
    grid.write(_filled(block, parse_cell(grid.sheet, block[0], block[1], text)))


@REQUESTS.edit
def paste_cells(editor: Editor, table: str | int, layout: str, block: Block, text: str) -> None:
    """Paste a spreadsheet's cells. A single value fills the block; more are placed from its first cell."""
    grid, first = _ShownTable(editor, table).checked(layout, block), (block[0], block[1])
    cells = parse_block(grid.sheet, *first, text, editor.network.titles)
    grid.write(_filled(block, cells[first]) if list(cells) == [first] else cells)


@REQUESTS.edit
def complement(editor: Editor, table: str | int, layout: str, block: Block) -> None:
    """Share what the rest of each row leaves of 1 among the block's cells."""
    grid, (top, left, bottom, right) = _ShownTable(editor, table).checked(layout, block), block
    cells: Cells = {}
    for row, values in enumerate(grid.shown[top : bottom + 1].tolist(), top):
        # In decimals, so that the complement of 0.9 is 0.1.
        others = sum(Fraction(repr(value)) for value in values[:left] + values[right + 1 :])
        if others > 1 + 1e-9:
            raise ModelError(
                f"The other cells of row {row + 1} already sum to {float(others):g}: lower them first."
            )
        cells |= _filled((row, left, row, right), max(0.0, float((1 - others) / (right - left + 1))))
    grid.write(cells)


@REQUESTS.edit
def normalise(editor: Editor, table: str | int, layout: str, rows: list[int]) -> None:
    grid = _ShownTable(editor, table).checked(layout, (min(rows, default=0), 0, max(rows, default=0), 0))
    scaled = normalised_rows(grid.shown[rows])
    grid.write({(rows[r], c): float(value) for (r, c), value in np.ndenumerate(scaled)})


@REQUESTS.edit
def choose_outcome(editor: Editor, table: str | int, layout: str, row: int, column: int) -> None:
    """Make one state certain in a row."""
    grid = _ShownTable(editor, table).checked(layout, (row, column, row, column))
    grid.write({(row, other): float(other == column) for other in range(len(grid.sheet.columns))})


@REQUESTS.edit
def keep_numbers(editor: Editor, table: str | int, layout: str) -> None:
    """Take the numbers that stand in the rows that are not filled in as the user's own."""
    grid = _ShownTable(editor, table).checked(layout)
    network = editor.network.with_table(table, grid.sheet.definition(grid.sheet.values))
    if grid.counts is not None:
        network = network.with_node(network[table].replace(experience=grid.counts))
    editor.edit(network)


@REQUESTS.edit
def set_experience(editor: Editor, table: str | int, layout: str, block: Block, text: str) -> None:
    """Give the block's rows a number of cases, or all rows if the table has none yet. A blank removes all."""
    grid, node = _ShownTable(editor, table).checked(layout, block), node_of(editor, str(table))
    if not text.strip():
        changed = (
            node if grid.counts is None else node.replace(table=node.table, unfilled_rows=node.unfilled_rows)
        )
    else:
        rows = slice(None) if grid.counts is None else slice(block[0], block[2] + 1)
        if set(range(len(grid.shown))[rows]) <= set(grid.unfilled):
            raise RequestError("No cases stand behind numbers that are not filled in. Fill them in first.")
        counts = np.zeros(grid.shown.shape) if grid.counts is None else grid.counts.copy()
        counts[rows] = grid.sheet.values[rows] * parse_number(text, "the field Cases", is_probability=False)
        changed = node.replace(table=node.rule.with_experience(counts))
    editor.edit(editor.network.with_node(changed))


def _filled(block: Block, value: float) -> Cells:
    top, left, bottom, right = block
    return dict.fromkeys(product(range(top, bottom + 1), range(left, right + 1)), value)

"""Finding the rows that belong together. A fold must not be tested on a twin of a row that it learnt from."""

from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

import numpy as np

from jt_widgets.io.tables import GAP, DataTable
from jt_widgets.learning.weights import group_column, names_column
from jt_widgets.support.arrays import Index, equal_rows

# With fewer different rows than this, a fold that lacks one has little to learn from.
_FEWEST_DIFFERENT_ROWS = 20
_TIMES_CHANCE = 3


class Groups(NamedTuple):
    """Each row's group number, and a sentence that says what ties a group."""

    numbers: Index
    note: str


def row_groups(table: DataTable, headings: Iterable[str], groups: Any = None) -> Groups | None:
    """The groups of a table whose columns in use have these headings, or None if each row stands alone.

    `groups` is a column's name, or a label for each row. Without it, rows belong together if
    they share an identifier or are copies.
    """
    if isinstance(groups, Groups):
        return groups
    numbers, ties = np.arange(table.row_count), list[str]()
    if groups is not None:
        column = group_column(table, groups)
        tie = repr(column.name) if names_column(groups, table.columns) else "group"
        return Groups(_joined(numbers, column.value_numbers), f"Rows with the same {tie} stayed in one fold.")
    for tie, labels in _ties(table, [table[heading].name for heading in headings]):
        joined = _joined(numbers, labels)
        # Crossed identifiers, as of patients and their doctors, can chain most rows into one group.
        if joined.max() < numbers.max() and 4 * np.bincount(joined).max() <= len(joined):
            numbers, ties = joined, [*ties, tie]
    return Groups(numbers, f"Rows {' or '.join(ties)} stayed in one fold.") if ties else None


def _ties(table: DataTable, headings: list[str]) -> Iterator[tuple[str, Index]]:
    """Each way in which rows may belong together, with a label for each row."""
    for name, column in table.columns.items():
        if name not in headings and column.has_repeats and column.reason == "an identifier":
            yield f"with the same {name!r}", column.value_numbers
    rows = np.flatnonzero(table.filled_rows(headings))
    values = np.array([table[name].value_numbers[rows] for name in headings])
    labels = np.full(table.row_count, GAP)
    labels[rows] = equal_rows(values.T)[1]
    if _are_copies(values, np.bincount(labels[rows])):
        yield "that are identical", labels


def _are_copies(values: Index, repeats: Index) -> bool:
    """Whether rows repeat far more often than independent cases would. `values` has a row for each column.

    The chance that two cases are alike is taken column by column, each given the earlier one that agrees
    with it most, as in a Chow-Liu tree.
    """
    if len(repeats) < _FEWEST_DIFFERENT_ROWS or repeats.max() == 1:
        return False
    if np.gcd.reduce(repeats) > 1:
        return True
    observed, expected = _pairs(repeats), _pairs(np.array([values.shape[1]]))
    earlier = [(np.zeros(values.shape[1], np.intp), expected)]
    for column in sorted(values - GAP, key=np.max):
        expected *= max(_alike(other * (column.max() + 1) + column) / pairs for other, pairs in earlier)
        if _TIMES_CHANCE * expected < observed:
            return True
        # A column with a value for nearly each different row would seem to explain all the others.
        if 4 * column.max() <= len(repeats):
            earlier.append((column, _alike(column)))
    return False


def _alike(labels: Index) -> float:
    return _pairs(np.unique(labels, return_counts=True)[1])


def _pairs(sizes: Index) -> float:
    return float(sizes @ (sizes - 1) / 2)


def _joined(numbers: Index, labels: Index) -> Index:
    """The groups, with those merged that share a label. A gap ties nothing."""
    from scipy.sparse import coo_array, csgraph

    rows, count = np.flatnonzero(labels != GAP), numbers.max() + 1
    links = coo_array(
        (np.ones(len(rows)), (numbers[rows], count + labels[rows])), (count + labels.max() + 1,) * 2
    )
    return np.asarray(csgraph.connected_components(links, directed=False)[1][numbers], np.intp)

"""The weights and groups of a table's rows: reading them, and noticing weights and telling their kind.

A row with a count stands for that many cases. One with a survey weight is one case that counts for more.
"""

import re
from collections.abc import Container, Iterable, Mapping, Sequence, Set
from math import inf, prod
from numbers import Integral, Real
from typing import Any, Literal, TypeAlias

import numpy as np
from numpy.typing import NDArray

from jt_widgets.io.tables import Column, DataTable, read_table
from jt_widgets.support.arrays import Array, Index, equal_rows
from jt_widgets.support.errors import EvidenceError, ModelError
from jt_widgets.support.messages import worded
from jt_widgets.support.names import listing
from jt_widgets.support.numbers import parse_number

WeightKind: TypeAlias = Literal["counts", "survey"]

_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
_COUNT_WORD = re.compile(r"n|(count|cnt|freq|weight|wt|wgt|occurrence)s?|frequenc(y|ies)")
# These mean counts only as a whole heading. pandas calls its counts "size" or 0, and Polars calls them "len".
_COUNT_HEADING = re.compile(r"(n|num|number)?[ _.]?(of)?[ _.]?(cases|obs|rows)?|total|size|len|proportion|0")
# A table of counts that lacks most combinations has some that were seen only a few times.
_FEW_CASES = 5


def names_column(given: object, headings: Container[str]) -> bool:
    """Whether an argument is a column's name, rather than a value for each row."""
    return isinstance(given, str) or (isinstance(given, Integral) and str(given) in headings)


def row_weights(table: DataTable, weights: Any, filled: NDArray[np.bool]) -> Array:
    """Each row's weight, from a column's name or a number for each row. Only the `filled` rows need one."""
    if names_column(weights, table.columns):
        weights = table[weights].raw.by_row()
    if weights is None or (isinstance(weights, Real) and weights == 1):
        return np.ones(len(filled))
    is_list = isinstance(weights, Iterable) and not isinstance(weights, Mapping | Set)
    if not is_list or len(getattr(weights, "shape", [0])) != 1:
        raise ModelError(f"weights is {weights!r:.60}: give a column's name, or one number for each row.")
    cells, numbers = _by_row(table, weights, "weights"), np.zeros(len(filled))
    for row in np.flatnonzero(filled).tolist():
        where = f"the weight of {table.place(row)}"
        numbers[row] = number = parse_number(cells[row], where, is_probability=False)
        if not 0 <= number < inf:
            raise EvidenceError(f"{number:g} in {where} is not a number of 0 or more.")
    return numbers


def group_column(table: DataTable, groups: Any) -> Column:
    """Each row's group, from a column's name or a label for each row."""
    if names_column(groups, table.columns):
        return table[groups]
    if np.ndim(groups) != 1:
        raise ModelError(f"groups is {groups!r:.60}: give a column's name, or one label for each row.")
    return read_table({"group": _by_row(table, groups, "groups")})["group"]


def _by_row(table: DataTable, values: Any, what: str) -> list[object]:
    """One value for each row. A pandas Series is matched to the table's index, if that has one."""
    index = table.row_labels
    if hasattr(values, "iloc") and index is not None and not values.index.equals(index):
        if len(index.names) > 1 and None not in index.names and set(index.names) == set(values.index.names):
            values = values.reorder_levels(index.names)
        is_unique = values.index.is_unique and index.is_unique
        absent = [str(label) for label in index if label not in values.index]
        if absent or not is_unique:
            fault = f"they lack {listing(absent)}" if is_unique else "an index has repeated labels"
            raise EvidenceError(
                f"The {what} are matched to the rows by their index, but {fault}. "
                f"Give them the data's index, or pass list({what}) if they are in the rows' order."
            )
        values = values.reindex(index)
    if len(values := list(values)) != table.row_count:
        raise EvidenceError(f"There are {len(values):,} {what} for {table.row_count:,} rows: give one each.")
    return list(values)


def like_counts(columns: Iterable[Column]) -> list[str]:
    """The names of those columns that hold numbers and are named like counts."""
    return [own.name for own in columns if _is_named_like_counts(own.name) and own.is_mostly_numbers]


def _is_named_like_counts(heading: str) -> bool:
    words = (word.lower() for word in _WORD.findall(heading))
    return bool(_COUNT_HEADING.fullmatch(heading.lower())) or any(map(_COUNT_WORD.fullmatch, words))


def are_distinct(columns: Sequence[NDArray[np.integer]] | Index) -> bool:
    """Whether no two rows are alike, as in a table of counts. Each column has a number for each value."""
    return len(equal_rows(np.array(columns).T)[0]) == len(columns[0])


def count_doubt(heading: str) -> str:
    return f"No row is repeated, so the column {heading!r} may say how many cases each stands for. " + worded(
        python=f"If it does, pass weights={heading!r}. If each row is one case, pass weights=1.",
        widget="Choose the file again, and say whether it does.",
    )


def weight_kind(given: object, weights: Array, values: Index) -> WeightKind | None:
    """What the weights are, or None if that is unclear. `given` is the argument that they came from.

    `values` has a row for each column in use, with a number for each value, and a column for each weight.
    """
    name = given if isinstance(given, str) else str(getattr(given, "name", ""))
    different = len(equal_rows(values.T)[0])
    is_distinct = different == len(weights)
    is_full = 2 * different >= prod(len(np.unique(column)) for column in values)
    if is_distinct and is_full:
        return "counts"
    if (weights % 1).any():
        return "survey"
    if name and _is_named_like_counts(name) and not re.search("(?i)weight|wg?t", name):
        return "counts" if is_full or weights.min() <= _FEW_CASES else None
    return None if is_distinct else "survey"


def as_effective_cases(weights: Array) -> Array:
    """Survey weights, scaled to add up to the number of equal cases that would tell as much (Kish 1965)."""
    shares = weights / weights.sum()
    return np.asarray(shares * round(1 / (shares @ shares)))

"""Tables whose cells come with labels: dicts, Series and data frames. They are never read by position."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from math import prod
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from jt_widgets.support.errors import EvidenceError, ModelError
from jt_widgets.support.matching import Matcher
from jt_widgets.support.names import listing
from jt_widgets.support.table_checks import check_table_size

Variables: TypeAlias = Mapping[str, Sequence[str]]

# What `pandas.crosstab` calls the levels that it was given no names for.
_MADE_UP_NAME = re.compile(r"(row|col)_\d+")


@dataclass(frozen=True)
class _Position:
    """The label of a cell in a plain list."""

    index: int

    def __repr__(self) -> str:
        return str(self.index)


class Level(NamedTuple):
    """One level of a table's labels. Those of one MultiIndex share a `group`, and may be in any order."""

    name: object
    labels: tuple[object, ...]
    group: str | None = None


@dataclass(frozen=True)
class Labelled:
    """A table read from a dict, Series or frame: its cells, and a level of labels for each variable."""

    levels: tuple[Level, ...]
    cells: tuple[object, ...]

    @classmethod
    def of(
        cls, table: Any, variables: Sequence[str], place: str, error: type[Exception] = ModelError
    ) -> "Labelled | None":
        """None if the table has no labels. In a dict, the keys nest in the order of `variables`."""
        if isinstance(table, Labelled):
            return table
        if not has_labels(table):
            return None
        if (columns := frame_columns(table)) is not None:
            levels, cells = _frame_levels(table, columns, variables)
        elif _is_series(table):
            levels, cells = _index_levels(table.index, "rows"), tuple(table)
        else:
            keys, cells = tuple(zip(*_entries(table, len(variables)), strict=True)) or ((), ())
            if len(set(map(len, keys))) > 1:
                raise error(f"{place} must have a label for each of {listing(variables)} on every number.")
            levels = [Level(None, labels) for labels in zip(*keys, strict=True)]
        # A heading such as "proportion" above the only column says nothing about the states.
        matcher = Matcher(variables)
        idle = [n for n, level in enumerate(levels) if len(set(level.labels)) == 1]
        idle.sort(key=lambda n: bool(matcher.matches(levels[n].name)))
        dropped = idle[: max(0, len(levels) - len(variables))]
        levels = [level for n, level in enumerate(levels) if n not in dropped]
        if len(levels) != len(variables):
            raise error(
                f"{place} has {len(levels)} levels of labels but needs {len(variables)}, "
                f"one each for {listing(variables)}."
            )
        return cls(tuple(levels), cells)

    def keys(self) -> Sequence[object]:
        """Each cell's label, in a table over one variable."""
        return self.levels[0].labels

    def states(self, variables: Sequence[str], place: str) -> dict[str, tuple[str, ...]]:
        """The labels as states, for as long as no network says what the states are."""
        named = _named_variables(self.levels, variables, place, ModelError)
        others = (name for name in variables if name not in named)
        return {
            name or next(others): tuple(dict.fromkeys(map(str, level.labels)))
            for name, level in zip(named, self.levels, strict=True)
        }

    def arranged(self, variables: Variables, place: str, error: type[Exception] = ModelError) -> NDArray[Any]:
        """The cells with one axis for each variable, in the order of its states. None may be missing."""
        shape = tuple(map(len, variables.values()))
        check_table_size(shape, place)
        located = cell_numbers(self.levels, variables, place, error) if shape else np.zeros(1, np.intp)
        uses = np.bincount(located, minlength=prod(shape))
        if (uses != 1).any():
            cell = int((uses != 1).argmax())
            states = zip(variables.items(), np.unravel_index(cell, shape), strict=True)
            given = ", ".join(f"{name} = {own[int(index)]}" for (name, own), index in states)
            raise error(f"{place} has {uses[cell] or 'no'} values for {given}: give it exactly one.")
        return np.fromiter(self.cells, object)[np.argsort(located)].reshape(shape)


Table: TypeAlias = ArrayLike | Mapping[Any, Any] | Labelled


def cell_numbers(
    levels: Sequence[Level], variables: Variables, place: str, error: type[Exception] = ModelError
) -> NDArray[np.intp]:
    """Where each set of labels lies in the flat table over `variables`, the last of them varying fastest."""
    names = _named_variables(levels, list(variables), place, error)
    unnamed = [level for level, name in zip(levels, names, strict=True) if name is None]
    free = {name: states for name, states in variables.items() if name not in names}
    by_labels = iter(_variables_by_labels(unnamed, free, place, error))
    indices = {}
    for level, name in zip(levels, names, strict=True):
        name = name or next(by_labels)
        indices[name] = _state_numbers(level, name, variables[name], place, error)
    located: NDArray[np.intp] = np.ravel_multi_index(
        [indices[name] for name in variables], list(map(len, variables.values()))
    )
    return located


def _named_variables(
    levels: Sequence[Level], variables: Sequence[str], place: str, error: type[Exception]
) -> list[str | None]:
    """The variable that each level is named after. With only one variable, its name cannot mislead."""
    matcher, names = Matcher(variables), list[str | None]()
    for level in levels:
        made_up = _MADE_UP_NAME.fullmatch(str(level.name)) and level.name not in variables
        if level.name is None or made_up or len(variables) == 1:
            names.append(None)
            continue
        name = matcher.name(level.name, f"{place} has labels for the unknown variable", error)
        if name in names:
            raise error(f"{place} has two levels of labels for {name!r}: rename one.")
        names.append(name)
    return names


def _variables_by_labels(
    levels: Sequence[Level], variables: Variables, place: str, error: type[Exception]
) -> list[str]:
    """Unnamed levels stand in the variables' order, unless their labels show another or leave a doubt."""
    in_order = list(variables)
    fitting = [
        [name for name, states in variables.items() if _fits(level, states, is_in_order=name == expected)]
        for level, expected in zip(levels, in_order, strict=True)
    ]
    if all(fitting) and len(ways := list(islice(_distinct_choices(fitting), 2))) == 1:
        return ways[0]
    for level, names in zip(levels, fitting, strict=True):
        alike = {name for other, name in zip(levels, in_order, strict=True) if other.group == level.group}
        if level.group and len(doubt := [name for name in names if name in alike]) > 1:
            raise error(
                f"{place} has labels that could belong to {listing(doubt)}: "
                "name each level or column of labels after its variable."
            )
    return in_order


def _distinct_choices(options: list[list[str]]) -> Iterator[list[str]]:
    if not options:
        yield []
    for first in options[0] if options else ():
        rest = [[name for name in names if name != first] for names in options[1:]]
        if len(set().union(*rest)) >= len(rest):
            yield from ([first, *others] for others in _distinct_choices(rest))


def _fits(level: Level, states: Sequence[str], *, is_in_order: bool) -> bool:
    matcher = Matcher(states)
    return all(
        is_in_order if isinstance(label, _Position) else matcher.matches(label) for label in set(level.labels)
    )


def _state_numbers(
    level: Level, name: str, states: Sequence[str], place: str, error: type[Exception]
) -> list[int]:
    matcher, numbers = Matcher(states), {}
    for label in dict.fromkeys(level.labels):
        if not isinstance(label, _Position):
            state = matcher.name(label, f"{place} is matched by its labels, but {name!r} has no state", error)
            numbers[label] = states.index(state)
        elif label.index < len(states):
            numbers[label] = label.index
        else:
            raise error(f"{place} has a list that is longer than the {len(states)} states of {name!r}.")
    return [numbers[label] for label in level.labels]


def frame_columns(frame: Any) -> list[tuple[object, list[object]]] | None:
    """The headings and cells of a pandas or Polars frame; None for anything else."""
    if hasattr(frame, "iloc") and frame.ndim == 2:
        return [(heading, list(_unwidened(column))) for heading, column in frame.items()]
    if hasattr(frame, "get_columns"):
        return [(column.name, list(_unwidened(column))) for column in frame.get_columns()]
    return None


def evidence_items(evidence: Any) -> Iterable[tuple[object, object]]:
    """The headings and cells of one case: a dict, a Series, a named tuple or a frame of one row."""
    if evidence is None:
        return ()
    if (columns := frame_columns(evidence)) is not None:
        if len(evidence) != 1:
            raise EvidenceError(
                f"The evidence is a frame of {len(evidence):,} rows: give one, or use tree.query_many."
            )
        return [(heading, cells[0]) for heading, cells in columns]
    if hasattr(evidence, "_asdict"):
        # pandas puts the row's index first in each of `itertuples()`.
        has_index = type(evidence).__name__ == "Pandas" and evidence._fields[0] == "Index"
        return list(evidence._asdict().items())[has_index:]
    if not hasattr(evidence, "items"):
        raise EvidenceError(
            f"Evidence must be a dict such as {{'Rain': 'yes'}} or a row of a frame, not {evidence!r}."
        )
    if hasattr(evidence, "iloc"):
        return list(zip(evidence.index, _unwidened(evidence), strict=True))
    return list(evidence.items())


def _unwidened(column: Any) -> Any:
    """A series of short floats as an array. Its own cells are widened, which takes 0.7 to 0.69999999."""
    if hasattr(column, "to_numpy") and "float" in str(getattr(column, "dtype", "")).lower():
        cells = column.to_numpy()
        if cells.dtype in (np.float16, np.float32):
            return cells
    return column


def _is_series(table: object) -> bool:
    return hasattr(table, "iloc") and getattr(table, "ndim", 0) == 1


def has_labels(table: object) -> bool:
    """Whether a table is or holds a dict, a Series or a frame."""
    if isinstance(table, list | tuple):
        return bool(table) and not isinstance(table[0], float | int | str) and any(map(has_labels, table))
    return isinstance(table, Mapping) or hasattr(table, "iloc") or hasattr(table, "get_columns")


def _index_levels(index: Any, group: str) -> list[Level]:
    return [Level(name, tuple(index.get_level_values(n)), group) for n, name in enumerate(index.names)]


def _frame_levels(
    frame: Any, columns: list[tuple[object, list[object]]], variables: Sequence[str]
) -> tuple[list[Level], tuple[object, ...]]:
    """Rows are labelled by the index, and by any column that is named after a variable."""
    matcher, count = Matcher(variables), len(frame)
    rows = _index_levels(frame.index, "rows") if hasattr(frame, "index") else []
    headings = _index_levels(frame.columns, "columns") if rows else [Level(None, tuple(frame.columns))]
    kept = list(range(len(columns)))
    # An index with names labels the rows by itself, and then a state may be called like a variable.
    if all(level.name is None for level in rows):
        kept = [n for n in kept if not matcher.matches(columns[n][0])]
        named = [Level(heading, tuple(cells)) for n, (heading, cells) in enumerate(columns) if n not in kept]
        rows, kept = (named, kept) if named and kept else (rows, list(range(len(columns))))
    return [
        *(level._replace(labels=level.labels * len(kept)) for level in rows),
        *(h._replace(labels=tuple(h.labels[n] for n in kept for _ in range(count))) for h in headings),
    ], tuple(cell for n in kept for cell in columns[n][1])


def _entries(table: Any, depth: int) -> Iterator[tuple[tuple[object, ...], object]]:
    """Each cell of nested dicts, Series and lists, with its labels. A tuple is a label for each variable."""
    if hasattr(table, "items"):
        parts = [
            (key if isinstance(key, tuple) and depth > 1 else (key,), part) for key, part in table.items()
        ]
    elif isinstance(table, list | tuple) or np.ndim(table):
        parts = [((_Position(index),), part) for index, part in enumerate(table)]
    else:
        yield (), table
        return
    for labels, part in parts:
        for inner, cell in _entries(part, depth - len(labels)):
            yield (*labels, *inner), cell

"""A conditional table given cell by cell, or not given yet."""

from collections.abc import Iterable, Mapping, Sequence
from math import prod
from typing import Any

import numpy as np

from jt_widgets.model.family import Edit, Family
from jt_widgets.model.rules.rule import Piece, Rule, Saved
from jt_widgets.support.arrays import Array, Index, read_only
from jt_widgets.support.errors import ModelError
from jt_widgets.support.labelled import Labelled, has_labels
from jt_widgets.support.names import listing
from jt_widgets.support.numerals import counted
from jt_widgets.support.table_checks import as_weights, checked_rows


class FullTable(Rule, key="table"):
    """A conditional table that is given cell by cell."""

    cells: Any

    def __init__(
        self, cells: Array | Labelled, unfilled_rows: Iterable[int] = (), counts: Any = None
    ) -> None:
        self._set(cells=cells, unfilled_rows=tuple(unfilled_rows), counts=counts)

    def with_unfilled(self, rows: Iterable[int]) -> Rule:
        return self if self.cells is None else FullTable(self.cells, rows, self.counts)

    def with_experience(self, experience: object) -> Rule:
        if self.cells is None:
            return super().with_experience(experience)
        if has_labels(experience):
            raise ModelError("The experience takes no labels: give one number, or a list in the rows' order.")
        return FullTable(self.cells, self.unfilled_rows, as_weights(experience, "The experience"))

    def _checked(self, family: Family) -> "FullTable":
        name, parents, place = family.name, family.parents, f"The table of {family.name!r}"
        cells = (
            self.cells.arranged(family.variables, place) if isinstance(self.cells, Labelled) else self.cells
        )
        if cells.dtype != float or cells.flags.writeable or not cells.flags.c_contiguous:
            cells = as_weights(cells, place)
        flat = (prod(family.shape[:-1]), family.shape[-1])
        if cells.shape not in (family.shape, flat):
            rows = f" Or give {flat[0]:,} rows of {flat[1]:,}, one for each case." if len(parents) > 1 else ""
            raise ModelError(
                f"{place} has shape {cells.shape} but needs {family.shape}: "
                f"one axis each for {listing([*parents, name])}.{rows}"
            )
        if cells.shape != family.shape:
            cells = cells.reshape(family.shape)

        def row_place(row: tuple[int, ...]) -> str:
            given = ", ".join(f"{p} = {parents[p][i]}" for p, i in zip(parents, row, strict=True))
            return f"The row of {name!r} for {given}" if given else place

        checked = FullTable(checked_rows(cells, row_place), family.checked_row_numbers(self.unfilled_rows))
        checked._set(table=checked.cells)
        if self.counts is not None:
            checked._set(counts=checked._spread(self.counts, name))
        return checked

    def _spread(self, given: Array, name: str) -> Array:
        """The cases in each cell, from a number for all rows, for each row or for each cell."""
        shape, rows = self.cells.shape, self.cells.reshape(-1, self.cells.shape[-1])
        if given.shape in ((), shape[:-1], (len(rows),)):
            counts = rows * given.reshape(-1, 1)
        elif given.shape in (shape, rows.shape):
            counts = given.reshape(rows.shape).copy()
        else:
            raise ModelError(
                f"The experience of {name!r} has shape {given.shape}: "
                f"give one number, or one for each of its {counted(len(rows), 'row')}."
            )
        counts[list(self.unfilled_rows)] = 0
        return read_only(counts.reshape(shape))

    @property
    def definition(self) -> Any:
        return self.cells

    def _table(self) -> Array:
        return np.asarray(self.cells)

    def followed(self, edit: Edit) -> Rule:
        return followed_table(self, edit)

    def saved(self) -> object:
        return list(map(tuple, self.table.reshape(self.row_count, -1).tolist()))

    @classmethod
    def loaded(cls, saved: Saved, family: Family) -> Rule:
        family.check_size()
        return FullTable(saved.table(family.shape))

    def code(self) -> object:
        return self.table.tolist()

    @classmethod
    def nearest(cls, table: Array, family: Family) -> Rule:
        return FullTable(table)

    def __eq__(self, other: object) -> bool:
        return type(other) is type(self) and np.array_equal(self.cells, other.cells)


class Uniform(FullTable):
    """A table that was never filled in. It stays uniform through edits."""

    kind, definition = "uniform", None

    def __init__(self) -> None:
        self._set(cells=None)

    def _checked(self, family: Family) -> "Uniform":
        if not family.has_continuous:
            family.check_size()
        checked = Uniform()
        # A single state is certain, so it leaves nothing to fill in.
        if len(family.states) > 1 or family.states.edges or family.has_continuous:
            checked._set(unfilled_rows=range(prod(family.shape[:-1])))
        return checked

    def _table(self) -> Array:
        return np.full(self.own_family.shape, 1 / len(self.own_family.states))

    def pieces(self, places: Mapping[str, int], state: int | None, most_cells: float) -> list[Piece]:
        if self.awaits_equation:
            return [Piece((self.own_family.name,), self.rows([]))]
        return super().pieces(places, state, most_cells)

    def rows(self, parent_states: Sequence[Index]) -> Array:
        count = len(self.own_family.states)
        return np.full((*np.broadcast_shapes(*map(np.shape, parent_states)), count), 1 / count)

    def followed(self, edit: Edit) -> Rule:
        return Uniform()

    def saved(self) -> None:
        return None

    code = saved


def followed_table(rule: Rule, edit: Edit) -> FullTable:
    """The plain table of any rule after an edit, which knows the rows that the edit made up."""
    table, unfilled = rule.table, list(rule.unfilled_rows)
    if edit.old.states.overlap(edit.new.states) is None:
        # A row that loses all of its probability becomes uniform.
        kept = [source for source in edit.sources(edit.new.name) if source is not None]
        unfilled += np.flatnonzero(~table[..., kept].any(axis=-1)).tolist()
    counts = None if rule.counts is None else edit.counts(rule.counts)
    return FullTable(edit.table(table), edit.unfilled_rows(table, unfilled), counts)

"""A utility's numbers, as a table or an equation. Their `table` ends in the node's own axis, of length 1."""

from collections.abc import Iterable
from dataclasses import replace
from math import prod
from typing import TYPE_CHECKING, Any

import numpy as np

from jt_widgets.model.family import Edit, Family
from jt_widgets.model.intervals import Intervals
from jt_widgets.model.rules.equation import Equation
from jt_widgets.model.rules.rule import Rule, Saved
from jt_widgets.support.arrays import Array
from jt_widgets.support.errors import ModelError
from jt_widgets.support.labelled import Labelled
from jt_widgets.support.names import listing
from jt_widgets.support.table_checks import as_floats

if TYPE_CHECKING:
    from jt_widgets.equations.tabulation import Tabulated

# Sums of very many such numbers stay within the range of a float.
_LARGEST = 1e200


def as_payoffs(values: object, place: str) -> Array:
    """A read-only float64 copy of utilities, which may be negative but not vast."""
    array = as_floats(values, place)
    for number in array[~(np.abs(array) <= _LARGEST)]:
        raise ModelError(f"{place} has {number}: every utility must be a number within ±{_LARGEST:g}.")
    return array


class Payoffs(Rule, key="utility"):
    """A utility's table, with one axis per parent. None is a table of zeros that is not filled in."""

    entry = "numbers"
    cells: Any

    def __init__(self, cells: Array | Labelled | None, unfilled_rows: Iterable[int] = ()) -> None:
        self._set(cells=cells, unfilled_rows=tuple(unfilled_rows))

    def with_unfilled(self, rows: Iterable[int]) -> Rule:
        return Payoffs(self.cells, rows)

    def _checked(self, family: Family) -> Rule:
        if self.cells is None and family.has_continuous:
            blank = Payoffs(None)
            blank._set(unfilled_rows=range(prod(family.shape)))
            return blank
        family.check_size()
        cells, shape, place = self.cells, family.shape[:-1], f"The table of {family.name!r}"
        if isinstance(cells, Labelled):
            cells = cells.arranged(family.parents, place)
        cells = as_payoffs(np.zeros(shape) if cells is None else cells, place)
        if cells.shape in ((prod(shape),), (prod(shape), 1)):
            cells = cells.reshape(shape)
        if cells.shape != shape:
            axes = f"one axis each for {listing(family.parents)}" if shape else "a single number"
            rows = f" Or give {prod(shape):,} numbers, one for each case." if len(shape) > 1 else ""
            raise ModelError(f"{place} has shape {cells.shape} but needs {shape}: {axes}.{rows}")
        unfilled = range(cells.size) if self.cells is None else self.unfilled_rows
        return Payoffs(cells, family.checked_row_numbers(unfilled))

    @property
    def definition(self) -> Any:
        return self.cells

    def _table(self) -> Array:
        return np.zeros(self.own_family.shape) if self.cells is None else np.asarray(self.cells[..., None])

    def followed(self, edit: Edit) -> Rule:
        """A parent's new state is worth 0 until it is filled in."""
        if self.cells is None or (len(self.unfilled_rows) == self.row_count and not self.cells.any()):
            return Payoffs(None)
        edit.new.check_size()
        return Payoffs(edit.rows(self.table, 0)[..., 0], edit.unfilled_rows(self.table, self.unfilled_rows))

    def with_cells(self, table: Array) -> Array:
        return table[..., 0]

    def saved(self) -> object:
        """One row for each combination of all parents but the last. One that awaits an equation has none."""
        if self.cells is None:
            return []
        return list(map(tuple, self.cells.reshape(-1, prod(self.cells.shape[-1:])).tolist()))

    @classmethod
    def loaded(cls, saved: Saved, family: Family) -> Rule:
        if family.has_continuous and not saved.items():
            return cls(None)
        family.check_size()
        return cls(saved.array(family.shape[:-1]))

    def code(self) -> object:
        return None if self.cells is None else self.cells.tolist()

    @property
    def _content(self) -> object:
        return self.cells.tolist() if isinstance(self.cells, np.ndarray) else self.cells


class PayoffEquation(Equation, key="utility_equation"):
    """A utility's equation. Each cell is its mean, given its parents' states."""

    @property
    def _result_family(self) -> Family:
        return _taking_any_number(self.own_family)

    def _integrate(self) -> "Tabulated":
        from jt_widgets.equations.tabulation import expected_values

        found = expected_values(self.bound_equation)
        return found._replace(table=as_payoffs(found.table, f"The table of {self.own_family.name!r}"))

    def followed(self, edit: Edit) -> Rule:
        return super().followed(
            replace(edit, old=_taking_any_number(edit.old), new=_taking_any_number(edit.new))
        )

    def for_chance_node(self) -> Rule:
        return Equation(self.text)


def _taking_any_number(family: Family) -> Family:
    return family._replace(states=Intervals([None, None]))

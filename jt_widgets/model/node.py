"""A variable of a Bayesian network, with its parents and its conditional table."""

from collections.abc import Iterable
from copy import copy
from typing import Any, Self

import numpy as np

from jt_widgets.model.labels import Labelled, Table
from jt_widgets.model.rows import checked_rows
from jt_widgets.model.rules import Rule
from jt_widgets.model.variable import ParentStates, Variable
from jt_widgets.model.weights import as_weights, check_table_size
from jt_widgets.support.arrays import Array, read_only
from jt_widgets.support.errors import ModelError
from jt_widgets.support.names import as_names, listing


class Node(Variable):
    """`table` has one axis per parent, in order, and then the node's own.

    With labels, as a dict, Series or DataFrame, it is matched to the states by those.
    It may be a rule (`NoisyOr`, `NoisyMax`, `Deterministic`), or be left out for a uniform table.
    `definition` keeps which of these it was; `==` compares the numbers alone.
    """

    parents: tuple[str, ...]
    definition: Array | Labelled | Rule | None
    _table: Array | None
    _parent_states: ParentStates | None

    def __init__(
        self,
        name: object,
        states: Iterable[object],
        parents: Iterable[object] = (),
        table: Table | Rule | None = None,
        *,
        label: str = "",
        note: str = "",
    ) -> None:
        super().__init__(name, states, label=label, note=note)
        if isinstance(parents, list | tuple | np.ndarray) and any(
            isinstance(p, float | list) for p in parents
        ):
            raise ModelError(f"The parents of {self.name!r} are numbers: give its table as table=...")
        self._set(parents=as_names(parents, f"The parents of {self.name!r}"), _parent_states=None)
        if table is None or isinstance(table, Rule):
            self._set(definition=table, _table=None)
            return
        place = f"The table of {self.name!r}"
        labelled = Labelled.of(table, [*self.parents, self.name], place)
        if labelled and self.parents:
            self._set(definition=labelled, _table=None)
        else:
            numbers = as_weights(
                labelled.arranged({self.name: self.states}, place) if labelled else table, place
            )
            self._set(definition=numbers, _table=numbers)

    @property
    def table(self) -> Array:
        if self._table is not None:
            return self._table
        if self.parents:
            raise ModelError(f"The table of {self.name!r} depends on its parents: read it from a network.")
        return self.bound({}).table

    @property
    def is_filled(self) -> bool:
        """False while the table is only the uniform default."""
        return self.definition is not None

    @property
    def parent_states(self) -> ParentStates:
        """The states that the table's rows stand for. Empty until a network has bound the node."""
        return self._parent_states or {}

    def bound(self, parents: ParentStates) -> Self:
        """This node with its table checked against, or built for, its parents' states."""
        if parents == self._parent_states:
            return self
        shape = (*map(len, parents.values()), len(self.states))
        definition, place = self.definition, f"The table of {self.name!r}"
        if isinstance(definition, Labelled):
            definition = as_weights(definition.arranged({**parents, self.name: self.states}, place), place)
        if isinstance(definition, np.ndarray):
            definition = table = self._checked(definition, shape, parents)
        else:
            check_table_size(shape, place)
            if definition is None:
                table = np.full(shape, 1 / len(self.states))
            else:
                definition, table = definition.expand(self, parents)
        node = copy(self)
        node._set(definition=definition, _table=read_only(table), _parent_states=parents)
        return node

    def _checked(self, table: Array, shape: tuple[int, ...], parents: ParentStates) -> Array:
        if table.shape != shape:
            raise ModelError(
                f"The table of {self.name!r} has shape {table.shape} but needs {shape}: "
                f"one axis each for {listing([*parents, self.name])}."
            )

        def place(row: tuple[int, ...]) -> str:
            given = ", ".join(f"{p} = {parents[p][i]}" for p, i in zip(parents, row, strict=True))
            return f"The row of {self.name!r} for {given}" if given else f"The table of {self.name!r}"

        return checked_rows(table, place)

    def _arguments(self) -> dict[str, Any]:
        return {**super()._arguments(), "parents": self.parents, "table": self.definition}

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Node):
            return False
        if (super()._arguments(), self.parents) != (Variable._arguments(other), other.parents):
            return False
        if self._table is not None and other._table is not None:
            return self._table is other._table or np.array_equal(self._table, other._table)
        return type(self.definition) is type(other.definition) and bool(self.definition == other.definition)

    __hash__ = Variable.__hash__

    def __repr__(self) -> str:
        parents = f", parents={list(self.parents)!r}" if self.parents else ""
        return f"Node({self.name!r}, {list(self.states)!r}{parents})"

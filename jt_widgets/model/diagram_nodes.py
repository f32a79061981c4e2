"""The decisions and utilities of an influence diagram. Each is a node with a rule of its own kind."""

from collections.abc import Iterable, Sequence
from typing import Any, NoReturn, Self

import numpy as np

from jt_widgets.model.code import Call
from jt_widgets.model.node import Node
from jt_widgets.model.rules import Equation, Rule
from jt_widgets.model.rules.decided import Decided
from jt_widgets.model.rules.payoffs import PayoffEquation, Payoffs, as_payoffs
from jt_widgets.model.states import NO_STATES
from jt_widgets.support.arrays import Array
from jt_widgets.support.errors import EvidenceError, ModelError
from jt_widgets.support.labelled import Labelled, Table
from jt_widgets.support.messages import named, say


class Decision(Node):
    """A node of an influence diagram whose state is chosen. It has no table.

    Args:
        name: Its name. `label` and `note` are as for `Variable`.
        states: The options.
        parents: What is known when the choice is made.

    >>> jt.Decision("Drill", ["yes", "no"], ["Test"]).parents
    ('Test',)
    """

    role = "decision"

    def __init__(
        self,
        name: object,
        states: Iterable[object],
        parents: Iterable[object] = (),
        *,
        label: str = "",
        note: str = "",
    ) -> None:
        super().__init__(name, states, parents, Decided(), label=label, note=note)
        if self.states.is_continuous:
            cause = "A decision needs options, so {} cannot be continuous. Give it numbers, such as 1, 2, 5."
            raise ModelError(say(cause, named(self.name)))

    @property
    def scope(self) -> tuple[str, ...]:
        return ()

    def objection_to(self, finding: object) -> str:
        return "" if isinstance(finding, str) else "takes exactly one of its options"

    def forced(self, state: object) -> NoReturn:
        raise EvidenceError(named(self.name) + " is a decision, and only a chance node can be forced.")

    def left_to_chance(self) -> Node:
        return Node(self.name, self.states, label=self.label)

    def replace(self, **changes: object) -> Self:
        table = changes.pop("table", None)
        if not isinstance(table, Decided | None):
            raise ModelError(named(self.name) + " is a decision, so it takes no table.")
        return super().replace(**changes)

    def _arguments(self) -> dict[str, Any]:
        return {key: value for key, value in super()._arguments().items() if key != "table"}


class Utility(Node):
    """A node of an influence diagram that says what each case of its parents is worth. It has no states.

    Args:
        name: Its name. `label`, `note` and `unfilled_rows` are as for `Node`.
        parents: The chance nodes and decisions that the worth depends on.
        table: A number for each case of the parents, the last of them varying fastest; the same with one
            axis per parent; or with labels as a node's table may have. A cost is negative. With an
            `Equation`, each cell is its expected value. With none, every cell is 0 and not filled in.

    >>> jt.Utility("Cost", ["Test"], [-10, 0]).table.tolist()
    [-10.0, 0.0]
    """

    role = "utility"

    def __init__(
        self,
        name: object,
        parents: Iterable[object] = (),
        table: Table | Rule | None = None,
        *,
        label: str = "",
        note: str = "",
        unfilled_rows: Sequence[int] = (),
    ) -> None:
        super().__init__(name, NO_STATES, parents, table, label=label, note=note, unfilled_rows=unfilled_rows)

    def _as_rule(self, table: Table | Rule | None) -> Rule:
        if isinstance(table, Payoffs | PayoffEquation):
            return table
        if isinstance(table, Equation):
            return PayoffEquation(table.text)
        if isinstance(table, Rule):
            raise ModelError(
                f"The utility {self.name!r} takes a table or an equation, not a {table.kind} rule."
            )
        place = f"The table of {self.name!r}"
        return Payoffs(
            None if table is None else Labelled.of(table, self.parents, place) or as_payoffs(table, place)
        )

    @property
    def table(self) -> Array:
        if not self._is_bound and isinstance(self.definition, np.ndarray):
            return self.definition
        return super().table[..., 0] if self._is_bound else super().table

    @property
    def scope(self) -> tuple[str, ...]:
        return self.parents

    def objection_to(self, finding: object) -> str:
        return "takes no finding"

    def forced(self, state: object) -> NoReturn:
        raise EvidenceError(named(self.name) + " is a utility, and only a chance node can be forced.")

    def left_to_chance(self) -> None:
        return None

    def code(self) -> Call:
        return super().code()._replace(arguments=[self.name])

    def state(self, value: object, error: type[Exception] = ModelError) -> NoReturn:
        raise error(named(self.name) + " is a utility, so it has no states and takes no finding.")

    def replace(self, **changes: Any) -> Self:
        if changes.pop("states", ()):
            raise ModelError(named(self.name) + " is a utility, so it has no states.")
        return super().replace(**changes)

    def _arguments(self) -> dict[str, Any]:
        return {key: value for key, value in super()._arguments().items() if key != "states"}

    def __repr__(self) -> str:
        return f"Utility({self.name!r}, {list(self.parents)!r})"


def node_by_rule(
    name: str, states: Iterable[object], parents: Iterable[str], table: Table | Rule | None, **texts: Any
) -> Node:
    """The kind of node that a rule belongs to."""
    if isinstance(table, Decided):
        return Decision(name, states, parents, **texts)
    if isinstance(table, Payoffs | PayoffEquation):
        return Utility(name, parents, table, **texts)
    return Node(name, states, parents, table, **texts)

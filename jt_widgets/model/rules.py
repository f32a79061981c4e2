"""The rules that can stand in for a conditional table."""

from collections.abc import Callable, Iterable
from copy import deepcopy
from itertools import product
from math import prod
from typing import Any, TypeAlias

import numpy as np

from jt_widgets.model.labels import Labelled, has_labels
from jt_widgets.model.noisy import NoisyMax, NoisyOr
from jt_widgets.model.variable import ParentStates, Variable
from jt_widgets.support.arrays import Array
from jt_widgets.support.errors import ModelError
from jt_widgets.support.immutable import Immutable


class Deterministic(Immutable):
    """The node's state is a function of its parents' states.

    `outcomes` is that function, called with each parent's state as it was given (0, True or "low"). Or it is
    the results: by their labels, or one per combination with the last parent varying fastest, flat or
    nested. A network stores the flat names.
    """

    outcomes: Any

    def __init__(self, outcomes: Iterable[object] | Callable[..., object]) -> None:
        if has_labels(outcomes):
            outcomes = deepcopy(outcomes)
        elif not callable(outcomes):
            outcomes = tuple(np.array(outcomes, dtype=object).flat)
        self._set(outcomes=outcomes)

    def expand(self, child: Variable, parents: ParentStates) -> "tuple[Deterministic, Array]":
        outcomes, place = self.outcomes, f"The outcomes of {child.name!r}"
        if callable(outcomes):
            outcomes = [outcomes(*row) for row in product(*(states.values for states in parents.values()))]
        elif labelled := Labelled.of(outcomes, list(parents), place):
            outcomes = labelled.arranged(parents, place).ravel()
        shape = [len(states) for states in parents.values()]
        if len(outcomes) != (rows := prod(shape)):
            raise ModelError(
                f"{child.name!r} has {len(outcomes)} outcomes but needs {rows}, "
                "one per combination of parent states."
            )
        texts = list(map(str, outcomes))
        column_of = {
            text: child.states.index(child.state(outcome))
            for text, outcome in dict(zip(texts, outcomes, strict=True)).items()
        }
        columns = list(map(column_of.__getitem__, texts))
        table = np.zeros((rows, len(child.states)))
        table[np.arange(rows), columns] = 1
        return Deterministic([child.states[column] for column in columns]), table.reshape(*shape, -1)

    @classmethod
    def likeliest(cls, table: Array, states: tuple[str, ...]) -> "Deterministic":
        """The rule that always gives each row's most probable state."""
        return cls([states[column] for column in np.ravel(table.argmax(axis=-1))])

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Deterministic) and self.outcomes == other.outcomes

    def __hash__(self) -> int:
        return hash(self.outcomes)

    def __repr__(self) -> str:
        return (
            f"Deterministic({list(self.outcomes) if isinstance(self.outcomes, tuple) else self.outcomes!r})"
        )


Rule: TypeAlias = NoisyMax | NoisyOr | Deterministic

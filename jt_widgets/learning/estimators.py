"""From the counts of a node's family to its table, in the form in which the node is defined.

Each form keeps its parameters as rows that sum to 1, so that EM can treat them all alike.
"""

from collections.abc import Iterator, Mapping, Sequence
from itertools import product
from typing import Protocol

import numpy as np

from jt_widgets.learning.noisy_estimator import NoisyEstimator
from jt_widgets.model import Node, NoisyMax
from jt_widgets.model.rules import FullTable, Rule
from jt_widgets.support.arrays import Array


class Estimator(Protocol):
    """`current` holds the node's own parameters, and has no rows if there is nothing to fit."""

    current: Array

    def definition(self, parameters: Array) -> Array | Rule: ...

    def table(self, parameters: Array) -> Array: ...

    def row_counts(self, parameters: Array, counts: Array) -> Array:
        """The expected count for each parameter, given those for the table's cells."""

    def conditions(self) -> Iterator[dict[str, str]]:
        """The parents' states that each row of parameters is for."""


def estimator_for(node: Node) -> Estimator:
    """A rule with no estimator of its own is kept as it is."""
    if isinstance(node.rule, FullTable):
        return _Full(node.table, node.family.parents)
    return NoisyEstimator(node.rule) if isinstance(node.rule, NoisyMax) else _Fixed(node.rule, node.table)


class _Full:
    def __init__(self, table: Array, parents: Mapping[str, Sequence[str]]) -> None:
        self._parents = parents
        self._shape, self.current = table.shape, table.reshape(-1, table.shape[-1])

    def table(self, parameters: Array) -> Array:
        return parameters.reshape(self._shape)

    definition = table

    def row_counts(self, parameters: Array, counts: Array) -> Array:
        return counts.reshape(parameters.shape)

    def conditions(self) -> Iterator[dict[str, str]]:
        return (dict(zip(self._parents, states, strict=True)) for states in product(*self._parents.values()))


class _Fixed:
    def __init__(self, rule: Rule, table: Array) -> None:
        self._rule, self._table, self.current = rule, table, np.empty((0, table.shape[-1]))

    def definition(self, parameters: Array) -> Rule:
        return self._rule

    def table(self, parameters: Array) -> Array:
        return self._table

    def row_counts(self, parameters: Array, counts: Array) -> Array:
        return parameters

    def conditions(self) -> Iterator[dict[str, str]]:
        return iter(())

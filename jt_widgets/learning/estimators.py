"""From the counts of a node's family to its table, in the form in which the node is defined.

Each form keeps its parameters as rows that sum to 1, so that EM can treat them all alike.
"""

from collections.abc import Iterator, Mapping, Sequence
from itertools import product
from math import prod
from typing import Any, Protocol

import numpy as np

from jt_widgets.learning.noisy_estimator import NoisyEstimator
from jt_widgets.model import Node, NoisyMax
from jt_widgets.model.rules import FullTable, Rule
from jt_widgets.support.arrays import Array, Index, log_of, sum_by


class Estimator(Protocol):
    """`current` holds the node's own parameters, and has no rows if there is nothing to fit."""

    current: Array

    def definition(self, parameters: Array) -> Array | Rule: ...

    def tables(self, parameters: Array, places: Mapping[str, int]) -> list[Array]:
        """The values of the rule's pieces."""

    def row_counts(self, parameters: Array, places: Mapping[str, int], counts: Sequence[Array]) -> Array:
        """The expected count for each parameter, given those for the cells of `tables`."""

    def summary(self, states: Index, weights: Array) -> Any:
        """What `score` needs of cases that show the whole family. `states` has a line for each member."""

    def score(self, parameters: Array, summary: Any) -> tuple[float, Array]:
        """The log-likelihood of those cases, and the expected count for each parameter."""

    def log_chances(self, parameters: Array, states: Index) -> Array:
        """The log probability of the node's state in each such case."""

    def conditions(self) -> Iterator[dict[str, str]]:
        """The parents' states that each row of parameters is for."""


def estimator_for(node: Node) -> Estimator:
    """A rule with no estimator of its own is kept as it is."""
    if isinstance(node.rule, FullTable):
        return _Full(node.table, node.family.parents)
    return NoisyEstimator(node.rule) if isinstance(node.rule, NoisyMax) else _Fixed(node.rule)


class _Full:
    def __init__(self, table: Array, parents: Mapping[str, Sequence[str]]) -> None:
        self._parents = parents
        self._shape, self.current = table.shape, table.reshape(-1, table.shape[-1])

    def definition(self, parameters: Array) -> Array | Rule:
        return self._table(parameters)

    def _table(self, parameters: Array) -> Array:
        return parameters.reshape(self._shape)

    def tables(self, parameters: Array, places: Mapping[str, int]) -> list[Array]:
        return [self._table(parameters)]

    def row_counts(self, parameters: Array, places: Mapping[str, int], counts: Sequence[Array]) -> Array:
        return counts[0].reshape(-1, self._shape[-1])[: len(parameters)]

    def summary(self, states: Index, weights: Array) -> Array:
        cells = np.ravel_multi_index(tuple(states), self._shape)
        return sum_by(cells, weights, prod(self._shape)).reshape(self._shape).astype(float)

    def score(self, parameters: Array, summary: Array) -> tuple[float, Array]:
        log_likelihood = summary[summary > 0] @ log_of(self._table(parameters)[summary > 0])
        return float(log_likelihood), self.row_counts(parameters, {}, [summary])

    def log_chances(self, parameters: Array, states: Index) -> Array:
        return log_of(self._table(parameters)[tuple(states)])

    def conditions(self) -> Iterator[dict[str, str]]:
        return (dict(zip(self._parents, states, strict=True)) for states in product(*self._parents.values()))


class _Fixed(_Full):
    """It has no parameters."""

    def __init__(self, rule: Rule) -> None:
        super().__init__(rule.table, rule.own_family.parents)
        self._rule, self.current = rule, self.current[:0]

    def definition(self, parameters: Array) -> Rule:
        return self._rule

    def _table(self, parameters: Array) -> Array:
        return self._rule.table

"""From the counts of a node's family to its table, in the form in which the node is defined.

Each form keeps its parameters as rows that sum to 1, so that EM can treat them all alike.
"""

from collections.abc import Iterator, Mapping, Sequence
from itertools import compress, product
from math import prod
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from jt_widgets.model import Node, NoisyMax
from jt_widgets.model.rules import FullTable
from jt_widgets.support.arrays import Array, Index, chunks, log_of, sum_by
from jt_widgets.support.errors import ModelError
from jt_widgets.support.messages import named, say, worded

_CHUNK_CELLS = 2**20


class TableEstimator:
    """Estimates a full table, whose rows are its parameters. `NoisyEstimator` has the same methods.

    `current` holds the node's own parameters, and `is_given` says which rows of those somebody gave.
    """

    def __init__(self, node: Node) -> None:
        self._node, self._shape = node, node.table.shape
        self.current = node.table.reshape(-1, self._shape[-1])
        self.is_given = np.ones(len(self.current), bool)
        self.is_given[list(node.unfilled_rows)] = False

    def fitted(self, parameters: Array, stand_ins: NDArray[np.bool], counts: Array | None = None) -> Node:
        """The node with these parameters. The rows of `stand_ins` come from neither data nor a person."""
        return self._node.replace(
            table=self._table(parameters), unfilled_rows=np.flatnonzero(stand_ins).tolist(), experience=counts
        )

    def tables(self, parameters: Array, places: Mapping[str, int]) -> list[Array]:
        """The values of the rule's pieces."""
        return [self._table(parameters)]

    def row_counts(self, parameters: Array, places: Mapping[str, int], counts: Sequence[Array]) -> Array:
        """The expected count for each parameter, given those for the cells of `tables`."""
        return counts[0].reshape(-1, self._shape[-1])[: len(parameters)]

    def summary(self, states: Index, weights: Array) -> Array:
        """What `score` needs of cases that show the whole family. `states` has a line for each member."""
        cells = np.ravel_multi_index(tuple(states), self._shape)
        return sum_by(cells, weights, prod(self._shape)).reshape(self._shape).astype(float)

    def score(self, parameters: Array, summary: Array) -> tuple[float, Array]:
        """The log-likelihood of those cases, and the expected count for each parameter."""
        log_likelihood = summary[summary > 0] @ log_of(self._table(parameters)[summary > 0])
        return float(log_likelihood), self.row_counts(parameters, {}, [summary])

    def conditions(self) -> Iterator[dict[str, str]]:
        """The parents' states that each row of parameters is for."""
        parents = self._node.family.parents
        return (dict(zip(parents, states, strict=True)) for states in product(*parents.values()))

    def _table(self, parameters: Array) -> Array:
        return parameters.reshape(self._shape) if len(parameters) else self._node.table


class NoisyEstimator:
    """Estimates the leak and weights of a noisy node, with the methods that `TableEstimator` describes.

    The level that each cause brings about is a hidden variable, and the node shows only the strongest.
    The causes' rows lie below one another, the leak's first. A parent's row that causes nothing stays so.
    """

    def __init__(self, node: Node, rule: NoisyMax) -> None:
        name, _, parents = rule.own_family
        self._node, self._rule, self._parents, self._weakest_first = node, rule, parents, rule.weakest_first
        self._rows = np.vstack([rule.leak, *(rule.weights[parent] for parent in parents)])
        self._starts = np.cumsum([1, *map(len, parents.values())])[:-1]
        self._free = np.count_nonzero(self._rows[:, self._weakest_first[1:]], axis=1) > 0
        self._free[0] = True
        by_parent = np.split(self._free, self._starts)[1:]
        for free, (parent, states) in zip(by_parent, parents.items(), strict=True):
            # A parent with no effect yet is a cause in all but its off state.
            if not free.any():
                if parent not in rule.off:
                    raise ModelError(
                        say(
                            "To fit the weights of {} on {}, say which of its states is off: {}"
                            "choose it in the table editor.",
                            named(parent),
                            named(name),
                            worded(python=f"give the rule off={{{parent!r}: ...}}, or ", widget=""),
                        )
                    )
                free[:] = [state != rule.off[parent] for state in states]
        self.current = self._rows[self._free]
        self.is_given = np.ones(len(self.current), bool)

    def fitted(self, parameters: Array, stand_ins: NDArray[np.bool], counts: Array | None = None) -> Node:
        # A weight cannot be marked as not filled in, so one that no data bears on stays as it was given.
        return self._node.replace(table=self._rule_of(np.where(stand_ins[:, None], self.current, parameters)))

    def _filled(self, parameters: Array) -> Array:
        rows = self._rows.copy()
        rows[self._free] = parameters
        return rows

    def _rule_of(self, parameters: Array) -> NoisyMax:
        leak, *weights = np.split(self._filled(parameters), self._starts)
        return NoisyMax(
            dict(zip(self._parents, weights, strict=True)), leak[0], self._rule.ranking, self._rule.off
        )

    def tables(self, parameters: Array, places: Mapping[str, int]) -> list[Array]:
        rule = self._rule_of(parameters).bound(self._rule.own_family)
        return [piece.values for piece in rule.pieces(places, None, 0)]

    @np.errstate(under="ignore")
    def row_counts(self, parameters: Array, places: Mapping[str, int], counts: Sequence[Array]) -> Array:
        """A link of the chain is counted by the level before, the parent's state and the level after."""
        levels, (leak, *links) = self._weakest_first, counts
        by_parent = dict(zip(sorted(self._parents, key=places.__getitem__), links, strict=True))
        joined = np.concatenate(
            [np.empty((len(levels), 0, len(levels))), *map(by_parent.__getitem__, self._parents)], axis=1
        )
        ranked = joined[levels][..., levels]
        # A cause that raised the level brought the new one about. Any other gave at most the old one.
        raised, at_most = np.zeros((2, len(self._rows), len(levels)))
        raised[0], raised[1:] = leak[levels], np.einsum("axb,ab->xb", ranked, np.tri(len(levels), k=-1).T)
        at_most[1:] = np.einsum("axa->xa", ranked)
        return self._shared_out(parameters, raised, at_most)

    def summary(self, states: Index, weights: Array) -> tuple[Index, Array]:
        """By cause and case, the row of weights that acts; and in the last line, the node's level."""
        level = np.argsort(self._weakest_first)[states[-1]]
        lines = [np.zeros_like(level), states[:-1] + self._starts[:, None], level]
        return np.vstack(lines, dtype=np.int32), weights

    @np.errstate(all="ignore")
    def score(self, parameters: Array, summary: tuple[Index, Array]) -> tuple[float, Array]:
        """Given the node's level, each cause gave at most that, and at least one gave exactly that."""
        lines, weights = summary
        rows = self._filled(parameters)[:, self._weakest_first]
        at_most = rows.cumsum(axis=1)
        reaching = np.nan_to_num(rows / at_most)
        log_at_most, log_short = np.log(at_most).ravel(), np.log1p(-reaching).ravel()
        log_chances, raised, short = np.empty(len(weights)), np.zeros(rows.size), np.zeros(rows.size)
        for chunk in chunks(len(weights), max(1, _CHUNK_CELLS // len(lines))):
            cells = lines[:-1, chunk] * rows.shape[1] + lines[-1, chunk]
            # Logs keep a tiny chance that some cause reaches the level from cancelling to 0.
            reached = -np.expm1(log_short[cells].sum(axis=0))
            log_chances[chunk] = log_at_most[cells].sum(axis=0) + np.log(reached)
            chance = np.nan_to_num(reaching.ravel()[cells] / reached).clip(max=1)
            raised += sum_by(cells.ravel(), (chance * weights[chunk]).ravel(), rows.size)
            short += sum_by(cells.ravel(), ((1 - chance) * weights[chunk]).ravel(), rows.size)
        # Falling short of a level is giving at most the one below it.
        below = np.pad(short.reshape(rows.shape)[:, 1:], [(0, 0), (0, 1)])
        return float(weights @ log_chances), self._shared_out(parameters, raised.reshape(rows.shape), below)

    def _shared_out(self, parameters: Array, exactly: Array, at_most: Array) -> Array:
        """The parameters' counts, from how often each row gave exactly, or at most, each level."""
        rows = self._filled(parameters)[:, self._weakest_first]
        totals = rows.cumsum(axis=1)
        scaled = np.divide(at_most, totals, out=np.zeros(rows.shape), where=totals > 0)
        counts: Array = exactly + rows * scaled[:, ::-1].cumsum(axis=1)[:, ::-1]
        return np.asarray(counts[self._free][:, np.argsort(self._weakest_first)])

    def conditions(self) -> Iterator[dict[str, str]]:
        causes = ({parent: state} for parent, states in self._parents.items() for state in states)
        return compress([{}, *causes], self._free)


Estimator: TypeAlias = TableEstimator | NoisyEstimator


def estimator_for(node: Node) -> Estimator:
    """A rule that has no estimator of its own has no parameters, and so is kept as it is."""
    if isinstance(node.rule, NoisyMax):
        return NoisyEstimator(node, node.rule)
    estimator = TableEstimator(node)
    if not isinstance(node.rule, FullTable):
        estimator.current, estimator.is_given = estimator.current[:0], estimator.is_given[:0]
    return estimator

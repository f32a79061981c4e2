"""Drawing each variable of a Bayesian network given its parents, plainly or guided towards the evidence."""

from typing import NamedTuple

import numpy as np

from jt_widgets.approximation.loopy import Propagation
from jt_widgets.approximation.reduced import Reduced
from jt_widgets.support.arrays import Array, Index, log_of, shares, sum_by

# The share of the guided draws that follow the plain table, which bounds their weights.
_UNGUIDED = 0.05


class Proposal(NamedTuple):
    """How to draw one variable. `bounds[s, row]` is the chance of a state up to `s` in a row of its table.

    `log_weights` has two for each cell: what a sample gains by it, and what it would in an unguided run.
    """

    variable: int
    parents: dict[int, int]
    bounds: Array
    log_weights: Array

    def draw(self, states: Index, random: np.random.Generator) -> Array:
        """Fill in the variable's row of `states`, which is still 0. Gives each sample's log weights."""
        own, rows = states[self.variable], np.zeros(states.shape[1], np.intp)
        for parent, count in self.parents.items():
            rows = rows * count + states[parent]
        if len(self.bounds):
            uniform = random.random(len(rows))
            for bound in self.bounds:
                own += bound[rows] <= uniform
        logs: Array = self.log_weights.take(rows * (len(self.bounds) + 1) + own, axis=0)
        return logs


def proposals(reduced: Reduced, *, guided: bool) -> list[Proposal]:
    """Parents first. Only states that are left get drawn, and the weight makes up for the others."""
    counts, tables = reduced.counts, reduced.log_tables
    findings = dict(zip(map(reduced.numbers.get, reduced.evidence), tables[len(counts) :], strict=True))
    support = _support(reduced) if guided else None
    made = []
    for variable in reduced.order:
        scope, logs = tables[variable]
        logs = logs.reshape(-1, counts[variable]) + (findings[variable].logs if variable in findings else 0)
        chances = plain = _rows(logs)
        if support is not None:
            pulled = _rows(logs + support[reduced.offsets[variable] : reduced.offsets[variable + 1]])
            chances = _UNGUIDED * plain + (1 - _UNGUIDED) * pulled
        bounds = chances.cumsum(axis=1)
        weights = [(logs - np.where(used > 0, log_of(used), 0)).ravel() for used in (chances, plain)]
        parents = {parent: counts[parent] for parent in scope if parent != variable}
        made.append(
            Proposal(variable, parents, (bounds / bounds[:, -1:]).T[:-1].copy(), np.stack(weights, 1))
        )
    return made


def _support(reduced: Reduced) -> Array:
    """For each state, the log support that loopy propagation brings it from its descendants."""
    propagation = Propagation(reduced, reduced.log_tables)
    graph = propagation.graph
    from_below = (graph.factor_of_link != graph.variable_of_link) & (
        graph.factor_of_link < len(reduced.counts)
    )
    messages = propagation.roughly().messages * from_below[graph.link_of_slot]
    return sum_by(graph.state_of_slot, messages, len(reduced.owners))


def _rows(logs: Array) -> Array:
    """Each row as a distribution; a uniform one where it has no weight."""
    return np.nan_to_num(shares(logs, axis=1), nan=1 / logs.shape[1])

"""The one place where a model and its findings become numbers, and where the numbers get their names back."""

from collections.abc import Iterable, Mapping
from itertools import pairwise
from math import inf, log
from operator import itemgetter
from typing import Any, NamedTuple

from jt_widgets.engine import Problem, Weight, Weights
from jt_widgets.model import Evidence, Marginal, Network
from jt_widgets.model.evidence import checked_evidence
from jt_widgets.structure import factor_scopes
from jt_widgets.support.arrays import Array
from jt_widgets.support.immutable import FrozenDict


class Findings(NamedTuple):
    """Evidence by name, and by number: the `weights` that it puts on states, and its target marginals."""

    evidence: Evidence
    weights: Weights
    targets: Mapping[int, Array]


class Compilation:
    """Variables are numbered in the network's order, and tables in that of its factors."""

    def __init__(self, network: Network) -> None:
        self.network, self.numbers = network, {name: number for number, name in enumerate(network)}
        counts, tables = tuple(map(len, network.states.values())), tuple(f.values for f in network.factors)
        self.problem = Problem(counts, factor_scopes(network), tables, tuple(network)).cut({})
        # The log of the weight with no findings, where that is known without inference.
        self.log_total = 0.0 if network.is_directed else None
        # It cuts all marginals in one call. With fewer than two items it would give no tuple.
        spans = (slice(start, end) for start, end in pairwise(self.problem.offsets))
        self._split = itemgetter(*spans, slice(0), slice(0))

    def findings(self, given: Any) -> Findings:
        if type(given) is dict:
            # A click's findings are all known names and states, and numbering them is then the whole check.
            numbers, states, weights = self.numbers, self.network.states, {}
            for name, state in given.items():
                if not (type(name) is type(state) is str and name in numbers and state in states[name]):
                    break
                weights[numbers[name]] = states[name].index(state)
            else:
                return Findings(given.copy(), weights, {})
        return self._numbered(checked_evidence(self.network, given))

    def _numbered(self, evidence: Evidence) -> Findings:
        weights, targets = dict[int, Weight](), {}
        for name, finding in evidence.items():
            if isinstance(finding, str):
                weights[self.numbers[name]] = self.network.states[name].index(finding)
            elif isinstance(finding, Marginal):
                targets[self.numbers[name]] = finding.values
            else:
                weights[self.numbers[name]] = tuple(log(v) if v else -inf for v in finding.values.tolist())
        return Findings(evidence, weights, targets)

    def tables_that_matter(self, variables: Iterable[int]) -> list[int]:
        """For a question about `variables`, findings included. A barren node's table sums to 1."""
        network, names = self.network, self.problem.names
        if not network.is_directed:
            return list(range(len(network.factors)))
        return sorted(map(self.numbers.__getitem__, network.bearing_on(names[v] for v in variables)))

    def by_variable(self, flat: Array) -> Mapping[str, Array]:
        """A view of each variable's stretch of an array that has a number for every state."""
        return FrozenDict(zip(self.problem.names, self._split(flat), strict=False))

"""Where every method starts: the network without the states that the findings and the zeros rule out."""

from collections.abc import Iterable, Mapping
from functools import cached_property
from math import inf
from typing import Any

import numpy as np

from jt_widgets.approximation.estimate import ApproximationError
from jt_widgets.approximation.factor_graph import LogTable, merged
from jt_widgets.compile.compilation import Compilation
from jt_widgets.compile.findings import numbered_findings
from jt_widgets.engine import Constraints, Problem, UndecidedError
from jt_widgets.io.interop import as_network
from jt_widgets.model import Evidence, Marginal
from jt_widgets.model.evidence import checked_evidence, finding_weights
from jt_widgets.queries.conflicts import allowed_states, conflict_error
from jt_widgets.support.arrays import Array, log_of
from jt_widgets.support.messages import say, worded
from jt_widgets.support.names import variable_listing

_MOST_SEARCHES = 20
_NO_TARGETS = (
    "The approximate methods take no "
    + worded(python="jt.Marginal", widget="target marginal")
    + ", as on {}: fitting it needs exact answers. Observe a state, or give a "
    + worded(python="jt.Likelihood.", widget="likelihood.")
)


class Reduced:
    """A network and its findings as numbered tables, without the states that are ruled out.

    `problem` has the network's factors and then one for each finding. A place is an index into the list of
    all the states left, and `owners` gives the variable at each place. Evidence that is proved impossible
    raises, and `confirmed` is True if it was proved possible.
    """

    def __init__(self, network: object, evidence: Mapping[Any, object] | None) -> None:
        self.network = network = as_network(network)
        self.evidence = checked_evidence(network, evidence)
        if targets := [name for name, found in self.evidence.items() if isinstance(found, Marginal)]:
            raise ApproximationError(say(_NO_TARGETS, variable_listing(targets)))
        self._whole = whole = Compilation.of(network).problem
        self.names, self.numbers = whole.names, network.numbers
        # Parents first. A node's helper variables come just before it.
        turns = {name: turn for turn, name in enumerate(network.topological_order)}
        self.order = sorted(range(len(self.names)), key=lambda v: (turns[self.names[v]], v < len(network)))

        def allowed(findings: Evidence) -> list[int]:
            return allowed_states(whole, numbered_findings(network, findings).weights, {})

        constraints = Constraints(whole, self.order)
        domains = constraints.narrowed(allowed(self.evidence))
        possible = domains is not None and constraints.allow(domains)
        if domains is None or possible is False:
            raise conflict_error(network, self.evidence, lambda some: constraints.allow(allowed(some)))
        self.confirmed = bool(possible)
        self.kept = [[s for s in range(domain.bit_length()) if domain >> s & 1] for domain in domains]
        self.problem = self._narrowed(whole)
        self.counts, self.offsets = self.problem.state_counts, self.problem.offsets
        self.owners = self.problem.owners

    def expanded(self, flat: Array) -> Array:
        """Numbers for the states that are left, with zeros put in for the others."""
        offsets = self._whole.offsets
        whole = np.zeros(offsets[-1])
        whole[[offsets[v] + state for v, states in enumerate(self.kept) for state in states]] = flat
        return whole

    def standard_errors(self, variances: Array, effective: float) -> Array:
        """A state that no sample visited may still have a probability of the order of 1 / `effective`."""
        errors = np.sqrt(variances.clip(0) + effective**-2).clip(max=0.5)
        return np.where(np.array(self.counts, int)[self.owners] > 1, errors, 0)

    def rules_out_one(self, places: Iterable[int]) -> bool:
        """Whether a brief search proves one of these states impossible."""
        doubtful = np.zeros(len(self.owners))
        doubtful[list(places)] = 1
        for _ in range(_MOST_SEARCHES if self.constraints.any else 0):
            if not doubtful.any():
                break
            domains = self.constraints.narrowed(self._forcing(int(doubtful.argmax())))
            try:
                domains = domains and self.constraints.assignment(domains, doubtful)
            except UndecidedError:
                break
            if domains is None:
                return True
            # Every state in the assignment that was found is possible.
            doubtful *= [
                not domain >> s & 1 for domain, n in zip(domains, self.counts, strict=True) for s in range(n)
            ]
        return False

    def _forcing(self, place: int) -> list[int]:
        domains, variable = list(self.constraints.everything), self.owners[place]
        domains[variable] = 1 << (place - self.offsets[variable])
        return domains

    def is_impossible(self, place: int) -> bool:
        """Whether a search shows that the state at this place among those left has no weight after all."""
        return self.constraints.allow(self._forcing(place)) is False

    @cached_property
    def constraints(self) -> Constraints:
        return Constraints(self.problem, self.order)

    @cached_property
    def log_tables(self) -> list[LogTable]:
        return list(map(LogTable, self.problem.scopes, map(log_of, self.problem.tables)))

    @cached_property
    def merged_tables(self) -> list[LogTable]:
        return merged(self.log_tables)

    @cached_property
    def log_zero(self) -> float:
        """A finite stand-in for log 0. Half of it is still far below the share of any possible assignment."""
        logs = log_of(np.concatenate([np.ones(1), *(table.ravel() for table in self.problem.tables)]))
        starts = np.cumsum([0, 1, *(table.size for table in self.problem.tables)])[:-1]
        lowest = np.minimum.reduceat(np.where(logs > -inf, logs, inf), starts)
        spans = np.maximum.reduceat(logs, starts) - lowest
        return -1500 - 2 * float(spans.clip(0).sum() + np.log(self.counts).sum())

    def _narrowed(self, whole: Problem) -> Problem:
        scopes = (*whole.scopes, *((self.numbers[name],) for name in self.evidence))
        findings = [finding_weights(f, self.network.states[name]) for name, f in self.evidence.items()]
        shrunk = {v for v, count in enumerate(whole.state_counts) if len(self.kept[v]) < count}
        tables = tuple(
            table if shrunk.isdisjoint(scope) else table[np.ix_(*(self.kept[v] for v in scope))]
            for scope, table in zip(scopes, [*whole.tables, *findings], strict=True)
        )
        return Problem(tuple(map(len, self.kept)), scopes, tables, self.names).cut({})

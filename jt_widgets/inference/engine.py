"""From named findings to a posterior, or to an error that says why there is none."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import cached_property
from math import inf, prod
from threading import RLock
from typing import Any, NamedTuple

import numpy as np

from jt_widgets.inference.clashes import contradiction, impossible
from jt_widgets.inference.conditioning.fallback import Fallback, Limits, Route, whole_solver
from jt_widgets.inference.conditioning.sliced_solver import SlicedSolver
from jt_widgets.inference.conditioning.slicing import Slicing
from jt_widgets.inference.conditioning.work import Effort, Progress
from jt_widgets.inference.conflict import minimal_conflict
from jt_widgets.inference.constraints import Constraints, bits
from jt_widgets.inference.jeffrey import Fit, fit_marginals
from jt_widgets.inference.joint import ExactSource
from jt_widgets.inference.memory import default_limit
from jt_widgets.inference.plans.blueprint import Blueprint
from jt_widgets.inference.plans.problem import Problem, Weight, Weights, logs_of, split_observed
from jt_widgets.inference.plans.solver import Solver
from jt_widgets.inference.posterior import Posterior, splitter
from jt_widgets.inference.queries.arithmetic import shares
from jt_widgets.model import (
    Array,
    BayesianNetwork,
    Error,
    Evidence,
    Likelihood,
    Marginal,
    MarkovNetwork,
    Network,
    TooLargeError,
)
from jt_widgets.model.evidence import checked_evidence, finding_weights
from jt_widgets.model.values import check_table_size
from jt_widgets.structure import CliqueTree, moral_graph, triangulate

# Fitting one target marginal solves the problem twice. Several take about this many times each.
_ROUNDS_PER_TARGET = 8


class Preview(NamedTuple):
    """A part of a query's answer."""

    marginals: dict[str, Array]
    log_evidence_probability: float


class Engine:
    """Holds everything that a tree caches. One query runs at a time, and pickling drops the caches.

    `work_limit` is for what a posterior works out later. Each query brings its own.
    """

    def __init__(
        self, network: Network, cliques: CliqueTree, memory_limit: float | None, work_limit: float = 0
    ) -> None:
        self._network, self._cliques = network, cliques
        self._memory_limit, self._work_limit = memory_limit, work_limit
        self._numbers = {name: index for index, name in enumerate(network)}
        self._split = splitter(network)
        self._lock = RLock()
        self._log_total = 0.0 if isinstance(network, BayesianNetwork) else None
        self.solver: Solver | None = None

    def __reduce__(self) -> tuple[Any, ...]:
        return Engine, (self._network, self._cliques, self._memory_limit, self._work_limit)

    def with_numbers_of(self, network: Network) -> "Engine":
        """The engine of a network that differs only in its numbers."""
        engine = Engine(network, self._cliques, self._memory_limit, self._work_limit)
        engine.blueprint = self.blueprint
        return engine

    @cached_property
    def blueprint(self) -> Blueprint:
        return Blueprint(self._problem, self._cliques)

    def query(
        self, given: Mapping[Any, Any] | None, work_limit: float, progress: Progress | None
    ) -> Posterior:
        evidence, weights, targets = self._read(given)
        with self._lock:
            solver = self.solver or self._whole_solver()
            if solver is None:
                return self._query_in_parts(evidence, work_limit, progress)
            log_total = self._log_total
            if log_total is None or log_total == -inf:
                log_total = self.log_total()
            fit = _fit(solver, weights, targets)
            if fit is None:
                raise self._impossible(evidence, work_limit, progress)
            source = ExactSource(self._network, self._cliques, fit.weights, self._memory_limit, log_total)
            return self._posterior(evidence, fit, source)

    def preview(self, given: Mapping[Any, Any] | None, names: Sequence[str]) -> Preview | None:
        evidence, weights, targets = self._read(given)
        with self._lock:
            if self.solver is None or self._log_total is None or targets:
                return None
            answer = self.solver.preview(weights, [self._numbers[name] for name in names])
            if answer is None:
                return None
            log_z, marginals = _without_rounding(answer[0], self._log_total, evidence), answer[1]
            return Preview(dict(zip(names, marginals, strict=True)), log_z - self._log_total)

    def effort(self, evidence: Evidence, work_limit: float) -> Effort | None:
        """None if the query would be refused."""
        with self._lock:
            blueprint, names = self.blueprint, list(self._network)
            if self.solver is None and blueprint.dense_memory > self._limits(0).memory:
                try:
                    route = self._route(evidence, work_limit)
                except TooLargeError:
                    return None
                if slicing := route.slicing:
                    variables = tuple(names[variable] for variable in slicing.variables)
                    return Effort(variables, slicing.count, route.rounds * slicing.seconds)
                blueprint = route.blueprint
            return Effort((), 1, Slicing(blueprint, ()).seconds)

    def log_total(self) -> float:
        """The log of the network's weight with no evidence."""
        with self._lock:
            if self._log_total is None:
                if solver := self._whole_solver():
                    self._log_total = solver.log_z({})
                else:
                    with self._route({}, self._work_limit).solver(None) as solver:
                        self._log_total = solver.log_z({})
        if self._log_total == -inf:
            raise contradiction()
        return self._log_total

    def joint_by_slices(self, weights: Weights, variables: tuple[str, ...]) -> Array:
        """Conditioning on `variables` too gives each of their joint states its weight."""
        check_table_size([1] * len(variables), "The joint")
        observed, soft = split_observed(weights)
        asked = [self._numbers[name] for name in variables]
        shape, (memory, work) = [self._problem.state_counts[v] for v in asked], self._limits(self._work_limit)
        free = [variable for variable in asked if variable not in observed]
        with self._lock:
            route = self._fallback.route(observed, Limits(memory - 32 * prod(shape), work), first=free)
        joint = np.zeros(shape)
        at = tuple(observed.get(variable, slice(None)) for variable in asked)
        with route.solver(None) as solver:
            logs = solver.log_joint(soft, free) if isinstance(solver, SlicedSolver) else np.zeros(())
        joint[at] = shares(logs.ravel()).reshape(logs.shape)
        return joint

    @cached_property
    def _problem(self) -> Problem:
        return Problem.of(self._network)

    @cached_property
    def _fallback(self) -> Fallback:
        return Fallback(list(self._network), self._problem, self.blueprint)

    @cached_property
    def _constraints(self) -> Constraints:
        return Constraints(self._problem, range(len(self._network)))

    def _limits(self, work_limit: float) -> Limits:
        return Limits(self._memory_limit or default_limit(), work_limit)

    def _whole_solver(self) -> Solver | None:
        """None while the tree does not fit."""
        if self.solver is None and self.blueprint.dense_memory <= (memory := self._limits(0).memory):
            self.solver = whole_solver(self._problem, self.blueprint, memory)
        return self.solver

    def _read(self, given: Mapping[Any, Any] | None) -> tuple[Evidence, Weights, dict[int, Array]]:
        """The checked evidence, and its encoding. For a dict of known names and states, that is the check."""
        if type(given) is dict:
            numbers, states, weights = self._numbers, self._network.states, {}
            for name, state in given.items():
                if not (type(name) is type(state) is str and state in (known := states.get(name, ()))):
                    break
                weights[numbers[name]] = known.index(state)
            else:
                return given.copy(), weights, {}
        evidence = checked_evidence(self._network, given)
        return evidence, *self._encoded(evidence)

    def _encoded(self, evidence: Evidence) -> tuple[Weights, dict[int, Array]]:
        """Weights, and target marginals."""
        weights: dict[int, Weight] = {}
        targets = {}
        numbers, states = self._numbers, self._network.states
        for name, finding in evidence.items():
            if isinstance(finding, str):
                weights[numbers[name]] = states[name].index(finding)
            elif isinstance(finding, Marginal):
                targets[numbers[name]] = finding.values
            else:
                weights[numbers[name]] = logs_of(finding.values)
        return weights, targets

    def _route(self, evidence: Evidence, work_limit: float) -> Route:
        weights, targets = self._encoded(evidence)
        rounds = _ROUNDS_PER_TARGET * len(targets) if len(targets) > 1 else 1 + len(targets)
        return self._fallback.route(split_observed(weights)[0], self._limits(work_limit), rounds)

    def _fit_in_parts(self, evidence: Evidence, route: Route, progress: Progress | None) -> Fit | None:
        weights, targets = self._encoded(evidence)
        observed, soft = split_observed(weights)
        with route.solver(progress) as solver:
            fit = _fit(solver, soft, targets)
        return fit and Fit({**fit.weights, **observed}, fit.log_z, self._problem.uncut(fit.flat, observed))

    def _query_in_parts(self, evidence: Evidence, work_limit: float, progress: Progress | None) -> Posterior:
        route = self._route(evidence, work_limit)
        fit = self._fit_in_parts(evidence, route, progress)
        if fit is None:
            raise self._only_zeros()._impossible(evidence, work_limit, progress)
        if not evidence and self._log_total is None:
            self._log_total = fit.log_z
        source = _SourceInParts(
            self._network, route.blueprint.cliques, fit.weights, self._memory_limit, self._log_total
        )
        source.engine = self
        return self._posterior(evidence, fit, source)

    def _posterior(self, evidence: Evidence, fit: Fit, source: ExactSource) -> Posterior:
        log_z = _without_rounding(fit.log_z, source.known_log_total, evidence)
        return Posterior(self._network, evidence, fit.flat, log_z, source, True, self._split)

    def _only_zeros(self) -> "Engine":
        """Only tables with zeros decide what is possible, and their tree is often far smaller."""
        factors = [factor for factor in self._network.factors if not factor.values.all()]
        network = MarkovNetwork(self._network.states, factors)
        return Engine(network, triangulate(moral_graph(network)).tree, self._memory_limit)

    def _impossible(self, evidence: Evidence, work_limit: float, progress: Progress | None) -> Error:
        verdicts = []

        def possible(names: list[str]) -> bool:
            verdicts.append(self._is_possible({name: evidence[name] for name in names}, work_limit, progress))
            return verdicts[-1] is not False

        conflict = minimal_conflict(list(evidence), possible)
        if not conflict:
            return contradiction()
        return impossible(self._network, evidence, conflict, is_minimal=None not in verdicts)

    def _is_possible(self, evidence: Evidence, work_limit: float, progress: Progress | None) -> bool | None:
        """None if finding out would pass a limit."""
        weights, targets = self._encoded(evidence)
        if solver := self._whole_solver():
            return (
                fit_marginals(solver, weights, targets) is not None
                if targets
                else solver.log_z(weights) > -inf
            )
        # A search among the zeros needs no tree, and mostly ends at once.
        domains = list(self._constraints.everything)
        for name, finding in evidence.items():
            domains[self._numbers[name]] = bits(finding_weights(finding, self._network.states[name]))
        verdict = self._constraints.allow(domains)
        if verdict is False or (verdict and not targets):
            return verdict
        with suppress(TooLargeError):
            return self._fit_in_parts(evidence, self._route(evidence, work_limit), progress) is not None
        return None


class _SourceInParts(ExactSource):
    """Turns to conditioning for what does not fit at once."""

    engine: Engine

    def log_total(self) -> float:
        with suppress(TooLargeError):
            return self.engine.log_total() if self.known_log_total is None else self.known_log_total
        return super().log_total()

    def joint(self, variables: tuple[str, ...]) -> Array:
        try:
            return super().joint(variables)
        except TooLargeError:
            with suppress(TooLargeError):
                return self.engine.joint_by_slices(self.weights, variables)
            raise


def _without_rounding(log_z: float, log_total: float | None, evidence: Evidence) -> float:
    """Rounding must not lift P(e) above 1, nor move it from 1 when there is no evidence."""
    if log_total is not None and (log_z > log_total or not evidence):
        return log_z if any(isinstance(f, Likelihood) for f in evidence.values()) else log_total
    return log_z


def _fit(solver: Solver, weights: Weights, targets: dict[int, Array]) -> Fit | None:
    if targets:
        return fit_marginals(solver, weights, targets)
    log_z, flat = solver.solve(weights)
    return None if flat is None else Fit(weights, log_z, flat)

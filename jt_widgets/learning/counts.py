"""How often each parameter occurs in the data: counted, or expected where there are gaps."""

from collections.abc import Iterable, Sequence
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from jt_widgets.compile.compilation import Compilation
from jt_widgets.compile.compiled_series import Series, expected_counts
from jt_widgets.compile.moralization import factor_scopes
from jt_widgets.engine import Batch
from jt_widgets.io.tables import GAP, Cases
from jt_widgets.learning.estimators import estimator_for
from jt_widgets.model import BayesianNetwork, DynamicNetwork, Node
from jt_widgets.model.previous import variable_and_lag, variable_of
from jt_widgets.support.arrays import Array, equal_rows
from jt_widgets.support.errors import ImpossibleEvidenceError


class CaseCounter:
    """The E step of EM: the expected count of each parameter in a set of cases.

    A case bears on a node only if it has a value for it or for one of its descendants.
    Cases that have all the values that they bear on are counted family by family. Each distinct one of the
    others is propagated at every step.
    """

    def __init__(
        self, network: BayesianNetwork, cases: Cases, weights: Array, memory_limit: float | None
    ) -> None:
        self._network, self._cases, self._weights, self._limit = network, cases, weights, memory_limit
        self.nodes, self.estimators = network.nodes, list(map(estimator_for, network.nodes))
        self._scopes = list(map(list, factor_scopes(network)))
        blank = np.full(cases.row_count, GAP, np.int8)
        self.states = np.array([cases.states.get(name, blank) for name in network])
        self._bears_on = self.states != GAP
        for name in reversed(network.topological_order):
            *parents, own = self._scopes[network.numbers[name]]
            self._bears_on[parents] |= self._bears_on[own]
        needs_inference = (self._bears_on & (self.states == GAP)).any(axis=0)
        self._summaries, partial = self.summaries(~needs_inference), np.flatnonzero(needs_inference)
        self.has_gaps = bool(len(partial))
        if self.has_gaps:
            first, groups = equal_rows(self.states[:, partial].T)
            self._distinct, self._repeats = partial[first], np.bincount(groups, weights[partial])
            self._columns = dict(enumerate(self.states[:, self._distinct]))
            pieces = [network.pieces([name], {}, 0) for name in network]
            self._owners = [node for node, own in enumerate(pieces) for _ in own]
            model = Compilation(network, list(network), [piece for own in pieces for piece in own])
            self._batch = Batch(model.solver(memory_limit), self._columns, None, "Fitting to data with gaps")

    def summaries(self, among: NDArray[np.bool] | bool = True) -> list[Any]:
        """For each node's estimator, its summary of those cases that have the node and all its parents."""
        made = []
        for estimator, scope in zip(self.estimators, self._scopes, strict=True):
            shown = among & (self.states[scope] != GAP).all(axis=0)
            made.append(estimator.summary(self.states[scope][:, shown], self._weights[shown]))
        return made

    @np.errstate(under="ignore")
    def expect(self, parameters: Sequence[Array]) -> tuple[float, list[Array]]:
        """The log-likelihood, and each node's expected counts, which mean nothing if that is -inf."""
        nodes, places = list(zip(self.estimators, parameters, strict=True)), self._network.numbers
        scores = [e.score(rows, summary) for (e, rows), summary in zip(nodes, self._summaries, strict=True)]
        log_likelihood, counts = sum(score for score, _ in scores), [found for _, found in scores]
        if not self.has_gaps or log_likelihood == -np.inf:
            return log_likelihood, counts
        tables = [estimator.tables(rows, places) for estimator, rows in nodes]
        cells = [[np.zeros(table.shape) for table in own] for own in tables]
        flat_cells = [found.reshape(-1) for own in cells for found in own]
        pieces = [table for own in tables for table in own]
        for chunk, log_z, posteriors in self._batch.run(self._columns, len(self._distinct), pieces):
            log_likelihood += float(self._repeats[chunk] @ log_z)
            if log_likelihood == -np.inf:
                return log_likelihood, counts
            repeats = self._repeats[chunk] * self._bears_on[:, self._distinct[chunk]]
            for found, posterior, node in zip(flat_cells, posteriors, self._owners, strict=True):
                found += np.einsum("ij,j", posterior, repeats[node])
        expected = (e.row_counts(rows, places, own) for (e, rows), own in zip(nodes, cells, strict=True))
        return log_likelihood, list(map(np.add, counts, expected))

    def first_impossible_row(self, parameters: Sequence[Array]) -> int:
        """Found by halving the cases, one of which must be impossible."""
        rows = np.arange(self._cases.row_count)
        while len(rows) > 1:
            early, late = np.array_split(rows, 2)
            half = CaseCounter(self._network, self._cases.take(early), self._weights[early], self._limit)
            rows = early if half.expect(parameters)[0] == -np.inf else late
        return int(rows[0])


class SeriesCounter:
    """What `CaseCounter` is for cases, for some `nodes` of a template and series that lie end to end."""

    def __init__(
        self, model: DynamicNetwork, nodes: Sequence[Node], series: Series, memory_limit: float | None
    ) -> None:
        self._model, self._series, self._limit = model, series, memory_limit
        self.nodes, self.estimators = nodes, list(map(estimator_for, nodes))
        times = np.concatenate([np.arange(length) for length in series.lengths])
        self._summaries, self.has_gaps = [], False
        for node, estimator in zip(nodes, self.estimators, strict=True):
            name = variable_of(node.name)
            serves = np.array([model.node_at(name, step).name == node.name for step in range(model.lag + 1)])
            rows = np.flatnonzero(times == 0 if name in model.constant else serves[times.clip(max=model.lag)])
            members = map(variable_and_lag, (*node.parents, name))
            blank = np.full(len(times), GAP)
            family = np.array([series.states.get(own, blank)[rows - lag] for own, lag in members])
            is_shown = (family != GAP).all(axis=0)
            self._summaries.append(estimator.summary(family[:, is_shown], np.ones(is_shown.sum())))
            self.has_gaps |= not is_shown.all()

    def summaries(self) -> list[Any]:
        return self._summaries

    @np.errstate(under="ignore")
    def expect(self, parameters: Sequence[Array]) -> tuple[float, list[Array]]:
        summaries, log_likelihood = self._summaries, None
        if self.has_gaps:
            try:
                log_likelihood, counts = self._expected_counts(parameters)
            except ImpossibleEvidenceError:
                return -np.inf, list(parameters)
            tables = (counts[node.name] for node in self.nodes)
            summaries = [
                estimator.summary(np.array(table.nonzero()), table[table != 0])
                for estimator, table in zip(self.estimators, tables, strict=True)
            ]
        nodes: Iterable[Any] = zip(self.estimators, parameters, summaries, strict=True)
        scores = [estimator.score(rows, summary) for estimator, rows, summary in nodes]
        total = sum(score for score, _ in scores) if log_likelihood is None else log_likelihood
        return total, [found for _, found in scores]

    def first_impossible_row(self, parameters: Sequence[Array]) -> int:
        """The chain raises an error of its own, which names the series and the step."""
        self._expected_counts(parameters)
        return 0

    def _expected_counts(self, parameters: Sequence[Array]) -> tuple[float, dict[str, Array]]:
        pairs = zip(self.estimators, parameters, strict=True)
        nodes = [estimator.fitted(rows, np.zeros(len(rows), bool)) for estimator, rows in pairs if len(rows)]
        return expected_counts(self._model._replacing(*nodes), self._series, self._limit)


ParameterCounter: TypeAlias = CaseCounter | SeriesCounter

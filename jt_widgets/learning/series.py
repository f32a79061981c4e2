"""Fitting the tables that a dynamic network's steps share, which on a single chain is Baum-Welch."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from math import inf
from typing import Any, cast

import numpy as np

from jt_widgets.compile.compiled_series import Series, expected_counts
from jt_widgets.io.tables import GAP, Cases, DataTable
from jt_widgets.learning.counts import ParameterCounter
from jt_widgets.learning.estimators import estimator_for
from jt_widgets.learning.parameters import FitSettings, fit_nodes, gap_count, seen_variables
from jt_widgets.learning.result import FitResult
from jt_widgets.learning.weights import group_column
from jt_widgets.model import DynamicNetwork, Node
from jt_widgets.model.previous import variable_and_lag, variable_of
from jt_widgets.support.arrays import Array, Index
from jt_widgets.support.errors import EvidenceError, ImpossibleEvidenceError
from jt_widgets.support.messages import named, say


class SeriesCounter(ParameterCounter):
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
                return -inf, list(parameters)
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


def fit_series(model: DynamicNetwork, cases: Cases, groups: Index, settings: FitSettings) -> FitResult:
    """`fit_cases` for a dynamic network. The rows of each group are the steps of a series."""
    order = np.argsort(groups, kind="stable")
    cases, groups, informed = cases.take(order), groups[order], set(seen_variables(cases))
    constants = {name: _throughout(cases, name, groups) for name in model.constant if name in informed}
    cases = cases._replace(states=cases.states | constants)
    forms = [node for node in model.template.nodes if not variable_and_lag(node.name)[1]]
    for _ in model:
        informed |= {variable_of(p) for n in forms if variable_of(n.name) in informed for p in n.parents}
    series = Series(np.unique(groups, return_counts=True)[1].tolist(), cases.states)
    nodes = [node for node in forms if variable_of(node.name) in informed]
    counter = SeriesCounter(model, nodes, series, settings.memory_limit)
    result = fit_nodes(model.template, counter, cases, np.ones(len(order)), settings)
    return replace(
        result,
        network=cast(Any, model._replacing(*result.network.nodes)),
        rows=len(order),
        cases=float(len(order)),
        gaps=gap_count(cases, len(order)),
        hidden=tuple(name for name in result.hidden if name in model),
        kept=tuple(name for name in result.kept if not variable_and_lag(name)[1]),
    )


def _throughout(cases: Cases, name: str, groups: Index) -> Index:
    """A constant's column, in which any one row of a series speaks for all."""
    column, known = cases.states[name], np.full(groups.max() + 1, GAP)
    known[groups[column != GAP]] = column[column != GAP]
    for row in np.flatnonzero((column != GAP) & (column != known[groups]))[:1].tolist():
        cause = "{} never changes, but it does after {}. For several series, name their column in groups=."
        raise EvidenceError(say(cause, named(name), cases.place(row)))
    return known[groups]


def series_numbers(table: DataTable, cases: Cases, groups: Any) -> Index:
    """The series of each row, numbered from 0."""
    if groups is None:
        for own in cases.unused:
            is_label = own.name == "series" or own.reason == "an identifier"
            if is_label and own.has_repeats and own.value_numbers.any():
                raise EvidenceError(
                    f"The column {own.name!r} may tell several series apart. If it does, pass "
                    f"groups={own.name!r}. If the rows are one series, drop it."
                )
        return np.zeros(table.row_count, np.intp)
    numbers = group_column(table, groups).value_numbers
    for row in np.flatnonzero(numbers == GAP)[:1].tolist():
        raise EvidenceError(f"No group is given in {table.place(row)}, so it is a step of no series.")
    return numbers

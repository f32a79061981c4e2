"""Fitting the tables that a dynamic network's steps share, which on a single chain is Baum-Welch."""

from dataclasses import replace
from typing import Any, cast

import numpy as np

from jt_widgets.compile.compiled_series import Series
from jt_widgets.io.tables import GAP, Cases, DataTable
from jt_widgets.learning.counts import SeriesCounter
from jt_widgets.learning.parameters import FitSettings, fit_nodes, gap_count, seen_variables
from jt_widgets.learning.result import FitResult
from jt_widgets.learning.weights import group_column
from jt_widgets.model import DynamicNetwork
from jt_widgets.model.previous import variable_and_lag, variable_of
from jt_widgets.support.arrays import Index
from jt_widgets.support.errors import EvidenceError
from jt_widgets.support.messages import named, say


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

"""`jt.compare_methods`: the error and time of every approximate method, beside the exact answer."""

from collections.abc import Iterable, Mapping
from math import nan
from time import perf_counter
from typing import Any, NamedTuple

import numpy as np

from jt_widgets.approximation.estimate import Approximation, ApproximationError
from jt_widgets.approximation.methods import METHODS, approximate
from jt_widgets.compile.shown_states import ON_SHOWN_TABLES, over_shown_states
from jt_widgets.io.interop import as_network
from jt_widgets.model.evidence import checked_evidence
from jt_widgets.model.samples import Seed
from jt_widgets.queries import JunctionTree, Posterior
from jt_widgets.support.description import Description, ResultRow, description, hint, paragraph, table
from jt_widgets.support.display import Records, Result
from jt_widgets.support.messages import Titles, on_screen
from jt_widgets.support.numerals import short


class MethodRow(NamedTuple):
    """How one method did. A variable's error is its worst state's, and the mean is over the unobserved.

    A method that refused has its reason in `refusal`, NaN for the errors, and an empty `summary`.
    """

    method: str
    largest_error: float
    mean_error: float
    seconds: float
    converged: bool
    summary: str
    refusal: str | None


class MethodComparison(tuple[MethodRow, ...], Result):
    """What `jt.compare_methods` gives: a `MethodRow` for each method, and the `exact_seconds` of a query."""

    exact_seconds: float
    caveat: str
    _answers: Mapping[str, Approximation]
    _titles: Titles

    def records(self) -> Records:
        return MethodRow._fields, self

    def describe(self) -> Description:
        exact = ResultRow(cells=["exact", "0", "0", _milliseconds(self.exact_seconds)])
        headings = ["method", "largest error", "mean error", "ms"]
        remarks = (row.refusal or ("" if row.converged else row.summary) for row in self)
        return description(
            paragraph("Each method's errors in the marginals, against the exact answer."),
            paragraph(self.caveat),
            table("Methods", headings, [exact, *map(self._described, self)]),
            hint("Click a method to draw its answer as thin bars under the exact ones."),
            *(paragraph(on_screen(remark, self._titles)) for remark in remarks),
        )

    def _described(self, row: MethodRow) -> ResultRow:
        if row.refusal:
            return {"cells": [f"{row.method} (refused)", "–", "–", "–"]}
        title = row.method + " (not converged)" * (not row.converged)
        errors = short(row.largest_error, 2), short(row.mean_error, 2)
        details = description(marks={"beside": (row.method, self._answers[row.method].flat.tolist())})
        return {"cells": [title, *errors, _milliseconds(row.seconds)], "details": details}


def _milliseconds(seconds: float) -> str:
    return short(1000 * seconds, 2) if seconds < 0.01 else f"{1000 * seconds:,.0f}"


def compare_methods(
    network: object,
    evidence: Mapping[Any, object] | None = None,
    seed: Seed = 0,
    *,
    methods: Iterable[str] = METHODS,
) -> MethodComparison:
    """Run the approximate `methods` with their defaults, and measure each against the exact answer.

    The other arguments are those of `jt.approximate`. Each row has `method`, `largest_error`, `mean_error`,
    `seconds`, `converged`, `summary` and `refusal`. The errors of an exact query without conditioning are
    raised here too, so a model that is too large is refused.

    >>> loopy = jt.compare_methods(jt.examples.burglary())[0]
    >>> loopy.method, loopy.largest_error < 1e-9
    ('loopy', True)
    """
    model = as_network(network)
    tables, findings = over_shown_states(model, checked_evidence(model, evidence))
    start = perf_counter()
    exact = JunctionTree(tables, work_limit=0).query(findings)
    seconds = perf_counter() - start
    runs = [_run(exact, method, seed) for method in methods]
    comparison = MethodComparison(row for row, _ in runs)
    comparison.exact_seconds, comparison._titles = seconds, tables.titles
    comparison._answers = {found.method: found for _, found in runs if found is not None}
    comparison.caveat = "" if model.is_exact else ON_SHOWN_TABLES
    return comparison


def _run(exact: Posterior, method: str, seed: Seed) -> tuple[MethodRow, Approximation | None]:
    start = perf_counter()
    try:
        found = approximate(exact.network, exact.evidence, method, seed)
    except ApproximationError as refusal:
        return MethodRow(method, nan, nan, perf_counter() - start, False, "", str(refusal)), None
    seconds = perf_counter() - start
    free = [name for name in exact if not isinstance(exact.evidence.get(name), str)]
    errors = [float(np.abs(found.marginals[name] - exact.marginals[name]).max()) for name in free] or [0.0]
    largest, mean = max(errors), sum(errors) / len(errors)
    return MethodRow(method, largest, mean, seconds, found.converged, found.summary, None), found

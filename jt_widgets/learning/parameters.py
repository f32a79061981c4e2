"""Estimating a network's parameters from cases: by counting if the data allows it, otherwise by EM."""

from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass
from itertools import compress, islice
from math import inf
from typing import Any

import numpy as np

from jt_widgets.io.tables import GAP, Cases
from jt_widgets.learning.counts import CaseCounter, ParameterCounter
from jt_widgets.learning.em import EM, EMRun, EMStep, Parameters
from jt_widgets.learning.estimators import Estimator
from jt_widgets.learning.result import FitResult
from jt_widgets.model import BayesianNetwork, Node
from jt_widgets.model.samples import Seed, generator
from jt_widgets.support.arguments import finite_number, whole_number
from jt_widgets.support.arrays import Array
from jt_widgets.support.errors import EvidenceError, ImpossibleEvidenceError
from jt_widgets.support.memory import checked_limit
from jt_widgets.support.messages import worded
from jt_widgets.support.names import listing
from jt_widgets.support.table_checks import normalised_rows

# EM never leaves a zero, so no start has one.
_LEAST_STARTING_COUNT = 0.5
_LEAST_STARTING_PROBABILITY = 1e-3
# A later start must beat an earlier one by this much, so that equal fits keep the meaning of hidden states.
_CLEARLY_BETTER = 0.1
_MOST_EMPTY_ROWS = 10_000


@dataclass
class FitSettings:
    """The arguments of `fit` that say how to estimate, checked."""

    prior: float | None
    experience: float | None = None
    seed: Seed = 0
    restarts: int = 5
    tolerance: float = 1e-8
    max_iterations: int = 500
    memory_limit: float | None = None
    # What a weight of 1 adds to a table's experience. It is not 1 for a survey's weights.
    cases_per_weight: float = 1

    def __post_init__(self) -> None:
        self.equivalent_cases = 0 if self.experience is None else finite_number(self.experience, "experience")
        # What is added to each count in a row that is not filled in, and in one that is.
        self.flat = finite_number(1 if self.prior is None else self.prior, "The prior", may_be_zero=True)
        self.flat_if_filled = 0 if self.experience and self.prior is None else self.flat
        self.random, self.memory_limit = generator(self.seed), checked_limit(self.memory_limit)
        self.restarts = whole_number(self.restarts, "restarts", 1)
        self.tolerance = finite_number(self.tolerance, "The tolerance")
        self.max_iterations = whole_number(self.max_iterations, "max_iterations", 1)


def fit_cases(
    network: BayesianNetwork,
    cases: Cases,
    row_weights: Array,
    settings: FitSettings,
    unreported: Container[str] = (),
) -> FitResult:
    """The most probable parameters given the cases, under the Dirichlet prior that the settings make.

    The tables of the `unreported` nodes only serve to fill gaps.
    """
    # The data's probability does not depend on nodes that lead to none of its columns.
    informed = network.ancestral_set(seen_variables(cases))
    part = BayesianNetwork(node for node in network.nodes if node.name in informed)
    counter = CaseCounter(part, cases, row_weights, settings.memory_limit)
    return fit_nodes(network, counter, cases, row_weights, settings, unreported)


def seen_variables(cases: Cases) -> list[str]:
    if seen := [name for name, states in cases.states.items() if (states != GAP).any()]:
        return seen
    raise EvidenceError(
        "The data has no row with a value in it and a weight above 0, so there is nothing to fit."
    )


def gap_count(cases: Cases, rows: int) -> int:
    """The blank cells in so many rows, among the variables that have any value."""
    return sum(rows - int((cases.states[name] != GAP).sum()) for name in seen_variables(cases))


def fit_nodes(
    network: BayesianNetwork,
    counter: ParameterCounter,
    cases: Cases,
    row_weights: Array,
    settings: FitSettings,
    unreported: Container[str] = (),
) -> FitResult:
    """`fit_cases` for those nodes of the network that the counter has."""
    seen, estimators, part = seen_variables(cases), counter.estimators, [node.name for node in counter.nodes]
    # A number that only stands in is nobody's experience.
    experience = settings.equivalent_cases
    priors = [
        np.where(e.is_given[:, None], experience * e.current + settings.flat_if_filled, settings.flat)
        for e in estimators
    ]
    em, filled = EM(counter, priors), cases.filled_rows
    rows, total = int(filled.sum()), float(row_weights[filled].sum())

    def possible(parameters: Parameters) -> EMStep:
        point = em.at(parameters)
        if point.log_likelihood == -inf:
            raise _impossible(cases, counter.first_impossible_row(parameters))
        return point

    summaries = counter.summaries()
    starts = list(_starts(counter.nodes, estimators, summaries, priors, settings))
    if counter.has_gaps or any(node.rule.has_pieces for node in counter.nodes):
        runs, least_gain = [], settings.tolerance * total
        for number, start in enumerate(starts, 1):
            doing = f"Fitting from start {number} of {len(starts)}" if starts[1:] else "Fitting"
            runs.append(em.climb(possible(start), least_gain, settings.max_iterations, doing))
        highest = max(run.end.objective for run in runs)
        best = next(run for run in runs if run.end.objective >= highest - _CLEARLY_BETTER)
    else:
        counted = em.at(possible(starts[0]).successor)
        nodes = zip(part, estimators, counted.parameters, summaries, strict=True) if unreported else ()
        apart = sum(e.score(rows, summary)[0] for name, e, rows, summary in nodes if name in unreported)
        best = EMRun(counted, [counted.log_likelihood - apart], converged=True)

    is_empty = [
        (counts.sum(axis=1) == 0) & (name not in unreported)
        for name, counts in zip(part, best.end.counts, strict=True)
    ]
    fitted = {
        name: e.fitted(
            parameters,
            empty & ~(e.is_given & bool(experience)),
            settings.cases_per_weight * _effective_counts(expected, e.score(parameters, summary)[1])
            + experience * e.current * e.is_given[:, None],
        )
        for name, e, parameters, expected, summary, empty in zip(
            part, estimators, best.end.parameters, best.end.counts, summaries, is_empty, strict=True
        )
        if len(parameters) and name not in unreported
    }
    empty_rows = (
        (name, condition)
        for name, estimator, empty in zip(part, estimators, is_empty, strict=True)
        if empty.any()
        for condition in compress(estimator.conditions(), empty)
    )
    unfilled = [node.name for node in counter.nodes if not node.is_filled and node.name not in unreported]
    return FitResult(
        BayesianNetwork([fitted.get(node.name, node) for node in network.nodes], network.positions),
        tuple(best.log_likelihoods),
        best.converged,
        rows,
        total,
        gaps=gap_count(cases, rows),
        method=_method(settings, unfilled),
        empty_rows=tuple(islice(empty_rows, _MOST_EMPTY_ROWS)),
        empty_row_count=sum(int(empty.sum()) for empty in is_empty),
        hidden=tuple(name for name in fitted if name not in seen),
        kept=tuple(name for name in network if name not in fitted),
        unused_columns=cases.unused_columns,
    )


def _effective_counts(expected: Array, seen: Array) -> Array:
    """The counts that a table's rows are worth, where gaps make the expected ones overstate what is known.

    The cases that show a row's whole family understate it, so the row gets the geometric mean of the two.
    """
    most, least = expected.sum(axis=1, keepdims=True), seen.sum(axis=1, keepdims=True)
    return np.asarray(expected * np.sqrt(np.divide(least, most, out=np.zeros(most.shape), where=most > 0)))


def _method(settings: FitSettings, unfilled: Sequence[str]) -> str:
    flat, experience = settings.flat, settings.equivalent_cases
    smoothing = f"smoothing, which adds {flat:g} to every count"
    if not experience:
        return smoothing if flat else "counts alone"
    updating = (
        f"updating the tables, each row of which counts as {experience:,g} case{'s' * (experience != 1)}"
    )
    if settings.flat_if_filled:
        return f"{updating}, and by {smoothing}"
    if unfilled:
        return f"{updating}, but the unfilled {listing(unfilled)} by {smoothing if flat else 'counts alone'}"
    return updating


def _starts(
    nodes: Sequence[Node],
    estimators: Sequence[Estimator],
    summaries: Sequence[Any],
    priors: Sequence[Array],
    settings: FitSettings,
) -> Iterator[Parameters]:
    """Tables start from the rows that show their whole family. Those with none need several guesses."""
    own = [normalised_rows(np.maximum(e.current, _LEAST_STARTING_PROBABILITY)) for e in estimators]
    counts = [e.score(rows, summary)[1] for e, rows, summary in zip(estimators, own, summaries, strict=True)]
    start = [
        normalised_rows(np.maximum(found + prior, _LEAST_STARTING_COUNT)) if found.any() else rows
        for rows, found, prior in zip(own, counts, priors, strict=True)
    ]
    unseen = {index for index, found in enumerate(counts) if not found.any() and len(own[index])}
    if not unseen or any(nodes[index].is_filled for index in unseen):
        yield start
    for _ in range(settings.restarts if unseen else 0):
        yield [
            settings.random.dirichlet(np.ones(rows.shape[1]), len(rows)) if index in unseen else rows
            for index, rows in enumerate(start)
        ]


def _impossible(cases: Cases, row: int) -> ImpossibleEvidenceError:
    return ImpossibleEvidenceError(
        f"The values in {cases.place(row)} contradict a deterministic or noisy node, or an equation, "
        "whatever the other tables hold. Correct the row, or give that node a full table "
        + worded(python="with network.with_table(name, None).", widget="in the table editor."),
        [name for name, states in cases.states.items() if states[row] != GAP],
    )

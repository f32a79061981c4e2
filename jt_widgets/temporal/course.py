"""`Course`: what a series tells of each variable at each step."""

from collections.abc import Iterator, Mapping
from functools import cached_property
from itertools import islice
from math import isnan
from typing import Any, NamedTuple

import numpy as np

from jt_widgets.compile.compiled_series import Series, series_chain
from jt_widgets.engine import Chain
from jt_widgets.model import DynamicNetwork, Evidence, Finding
from jt_widgets.support.arrays import Array, read_only
from jt_widgets.support.description import (
    MOST_COLUMNS,
    ChartLine,
    Description,
    LineChart,
    ResultCell,
    bar_cell,
    description,
    line_chart,
    paragraph,
    table,
    variable_cell,
)
from jt_widgets.support.display import Records, Result
from jt_widgets.support.errors import ModelError
from jt_widgets.support.immutable import FrozenDict, Immutable
from jt_widgets.support.messages import named
from jt_widgets.support.numerals import percentages
from jt_widgets.support.piecewise import Piecewise
from jt_widgets.support.progress import progress_bar
from jt_widgets.support.table_checks import normalised_rows

_MOST_CHARTS, _MOST_STATES, _MOST_POINTS, _MOST_STEPS = 6, 3, 300, 20


class Moments(NamedTuple):
    """A number's mean and standard deviation at each step."""

    mean: Array
    std: Array

    @classmethod
    def of(cls, cells: Piecewise, chances: Array) -> "Moments":
        """From the probabilities of the first cells, by step."""
        means, stds = cells.means[: chances.shape[1]], cells.stds[: chances.shape[1]]
        chances = normalised_rows(chances)
        mean = chances @ means
        return cls(mean, np.sqrt((chances * ((means - mean[:, None]) ** 2 + stds**2)).sum(axis=1)))


class Course(Result, Immutable):
    """What `jt.track` found. The marginals and the most probable course are worked out when first read.

    Attributes:
        model: The dynamic network.
        steps: Their number, with any forecasts.
        log_z: The natural log of the probability of all findings.
        exact: Whether the answers are exact. If not, `error` estimates how far a probability may be off,
            and `caveat` says so in a sentence.

    >>> tables = {"Rain[0]": [0.5, 0.5], "Rain": [[0.7, 0.3], [0.3, 0.7]]}
    >>> course = jt.track(jt.DynamicNetwork("Rain[t-1] -> Rain", tables=tables), {"Rain": [None, "no"]})
    >>> course.smoothed["Rain"][0], course.most_probable["Rain"]
    (array([0.3, 0.7]), ('no', 'no'))
    """

    model: DynamicNetwork
    steps: int
    log_z: float
    exact, error, caveat = True, 0.0, ""
    _chain: Chain
    _arguments: tuple[DynamicNetwork, Series, float | None]

    @progress_bar()
    def __init__(self, model: DynamicNetwork, series: Series, memory_limit: float | None) -> None:
        chain = series_chain(model, series, memory_limit)
        has_findings = series.soft or any((column >= 0).any() for column in series.states.values())
        self._set(model=model, steps=sum(series.lengths), log_z=chain.log_z if has_findings else 0.0)
        self._set(_chain=chain, _arguments=(model, series, memory_limit))

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), self._arguments

    @cached_property
    def evidence(self) -> Evidence:
        """The findings, under the names that `model.unroll` gives the variables. A constant has its last."""
        return FrozenDict(
            (self.model.name_at(name, step), finding)
            for name in self._arguments[1].states
            for step, finding in self._findings(name).items()
        )

    @property
    def has_late_constants(self) -> bool:
        """Whether something is learnt of a constant after step 0, which `evidence` cannot tell."""
        return any(step > 0 for name in self.model.constant for step in self._findings(name))

    def _findings(self, name: str) -> dict[int, Finding]:
        """A variable's findings by step. Observing a constant again is no further finding."""
        series, states, blank = self._arguments[1], self.model.states[name], np.empty(0, int)
        column, values = series.states.get(name, blank).tolist(), series.numbers.get(name, blank).tolist()
        found: dict[int, Finding] = {step: states[own] for step, own in enumerate(column) if own >= 0}
        found |= {step: own for step, own in enumerate(values) if not isnan(own)}
        if name in self.model.constant:
            first = {own: step for step, own in reversed(found.items())}
            found = {step: own for own, step in first.items()}
        return dict(sorted({**found, **series.soft.get(name, {})}.items()))

    @cached_property
    def filtered(self) -> Mapping[str, Array]:
        """By variable, an array of steps by states: its probabilities given the findings up to each step."""
        return self._marginals(smoothed=False)

    @cached_property
    def smoothed(self) -> Mapping[str, Array]:
        """By variable, an array of steps by states: its probabilities given all findings."""
        return self._marginals(smoothed=True)

    @cached_property
    def most_probable(self) -> Mapping[str, tuple[str, ...]]:
        """By variable, its state at each step of the most probable assignment to all variables and steps."""
        with progress_bar():
            found = zip(self.model.states.items(), self._chain.most_probable(), strict=True)
        return FrozenDict((name, tuple(np.array(states, object)[own])) for (name, states), own in found)

    def moments(self, name: object, *, smoothed: bool = True) -> Moments:
        """The `mean` and `std` of a variable that is a number, by step: smoothed, or else filtered.

        >>> jt.track(jt.DynamicNetwork([jt.Node("Die", [1, 3], table=[0.5, 0.5])]), steps=2).moments("Die")
        Moments(mean=array([2., 2.]), std=array([1., 1.]))
        """
        node = self.model[name]
        if node.states.bounds is None or not np.isfinite(node.states.bounds).all():
            raise ModelError(named(node.name) + " has no mean: its states are words, or have an open end.")
        chances = (self.smoothed if smoothed else self.filtered)[node.name]
        return Moments.of(Piecewise.flat(*node.states.bounds, chances[0]), chances)

    def density(self, name: str, step: int, *, smoothed: bool) -> Piecewise | None:
        """The distribution at one step of a number that its states only show. Other variables have none."""
        return None

    @progress_bar()
    def _marginals(self, *, smoothed: bool) -> Mapping[str, Array]:
        return FrozenDict(
            zip(self.model, map(read_only, self._chain.marginals(smoothed=smoothed)), strict=True)
        )

    def records(self) -> Records:
        rows = (
            (step, name, state, self.filtered[name].item(step, place), self.smoothed[name].item(step, place))
            for step in range(self.steps)
            for name, states in self.model.states.items()
            for place, state in enumerate(states)
        )
        return ["step", "variable", "state", "filtered", "smoothed"], rows

    def describe(self) -> Description:
        # What is uncertain comes first.
        names = sorted(self.model, key=lambda name: self.smoothed[name].max(axis=1).min() == 1)
        shown = names[:MOST_COLUMNS]

        def likeliest(name: str, step: int) -> ResultCell:
            row = self.smoothed[name][step]
            state = int(row.argmax())
            return bar_cell(f"{self.model.states[name][state]} {self._text(name, step, state)}", row[state])

        rows = ([str(step), *(likeliest(name, step) for name in shown)] for step in range(self.steps))
        headings: list[ResultCell] = ["step", *(variable_cell(name, self.model.titles) for name in shown)]
        return description(
            paragraph(
                f"The log-likelihood of the findings is {self.log_z:z,.3f}. Smoothed probabilities rest on "
                "all findings, and filtered ones on those up to their step.",
                lead=f"{self.steps:,} step{'s' * (self.steps > 1)}.",
            ),
            paragraph(self.caveat) if self.caveat else None,
            *islice((chart for name in names for chart in self._charts(name)), _MOST_CHARTS),
            paragraph("The likeliest state at each step, smoothed:"),
            table("Likeliest states", headings, rows, total=self.steps, most=_MOST_STEPS),
        )

    def _text(self, name: str, step: int, state: int) -> str:
        return "≈" * (not self.exact) + percentages(self.smoothed[name][step].tolist())[state]

    def _charts(self, name: str) -> Iterator[LineChart]:
        """One for each of a variable's commonest states. A long series is averaged over stretches."""
        states, last = self.model.states[name], max(1, self.steps - 1)
        starts = np.arange(0, self.steps, stretch := -(-self.steps // _MOST_POINTS))
        lengths = np.diff(starts, append=self.steps)
        places = ((starts + (lengths - 1) / 2) / last).tolist()
        smoothed, filtered = (
            np.add.reduceat(own[name], starts) / lengths[:, None] for own in (self.smoothed, self.filtered)
        )
        ticks = [(step / last, f"{step:,}") for step in range(0, self.steps, -(-last // 5))]
        commonest = np.argsort(-smoothed.sum(axis=0), kind="stable")[:_MOST_STATES]
        for state in sorted(commonest) if len(states) > 2 else [0]:
            title = f"{self.model.titles.get(name, name)} = {states[state]}"
            lines = (
                ChartLine(
                    points=list(zip(places, own[:, state].tolist(), strict=True)), isDashed=own is filtered
                )
                for own in (filtered, smoothed)
            )
            yield line_chart(
                f"{title}: smoothed, from {self._text(name, 0, state)} at the first step "
                f"to {self._text(name, -1, state)} at the last.",
                {
                    "name": f"Step{f', means of {stretch:,}' * (stretch > 1)} (dashed: filtered)",
                    "ticks": ticks,
                },
                {"name": title, "ticks": [(share, f"{share:.0%}") for share in (0, 0.5, 1)]},
                lines,
            )

    def __repr__(self) -> str:
        return f"<Course: {self.steps:,} step{'s' * (self.steps > 1)}, log_z {self.log_z:z.6g}>"

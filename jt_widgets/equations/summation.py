"""The draws of a term that are summed over exactly, given the values of the others.

A discrete draw is summed over its values. One more draw, the *pivot*, is cut wherever the term may jump or
pass an edge, and summed over the pieces between the cuts.
"""

from collections.abc import Sequence
from contextlib import suppress
from copy import copy
from math import prod

import numpy as np

from jt_widgets.equations.distributions import BERNOULLI, between
from jt_widgets.equations.functions import OPERATORS
from jt_widgets.equations.interval_arithmetic import MARGIN, value_range
from jt_widgets.equations.lines import LineInDraw
from jt_widgets.equations.simulation import Runs
from jt_widgets.equations.terms import Applied, Draw, Points, Term
from jt_widgets.equations.work import WorkMeter
from jt_widgets.support.arrays import Array, Index

# The combinations of discrete values in all rows together, and in each row if other draws are sampled.
_MOST_VALUES, _MOST_VALUES_PER_POINT = 2**21, 8
# The share of a count's probability that is left out at each end.
_LEFT_OUT = np.asarray(1e-100)
# A piece of a bounded draw that is this thin, as a share of its range, is left by rounding.
_SLIVER = 1e-13
_EQUALITIES = OPERATORS["=="], OPERATORS["!="]
# What is no number with a smaller probability is left out. A pivot has more room: sqrt(Normal(5, 1)).
_TOLERATED_OF_PIVOT, _TOLERATED = 1e-6, 1e-15


class _NoCuts(Exception):
    """The term cannot be solved for the pivot."""


class Summation:
    """A term's weighted outcomes at given shares of its `sampled` draws.

    With `for_mean`, only their mean is right. A draw that the term is a straight line in then stands at its
    own mean, unless the term has a pole: 0 would hide that Normal(0, 1) / Normal(0, 1) has no mean.
    """

    def __init__(self, root: Term, runs: Runs, work: WorkMeter, *, for_mean: bool = False) -> None:
        self.root, self._runs, self._work = root, runs, work
        self._terms, self._draws = list(root.unique_terms()), root.draws()
        self._at_means = {draw for draw in root.linear_draws if for_mean and draw.distribution.mean}
        is_curved = any(not d.distribution.is_discrete for d in set(self._draws) - self._at_means)
        if for_mean and is_curved and np.isinf(value_range(root, runs)).any():
            self._at_means.clear()
        # These are kept off their bounds, where rounding would make an equality hold.
        equalities = [term for term in root.comparisons() if term.function in _EQUALITIES]
        self._equated = {d for t in equalities for d in t.draws() if d.distribution.is_bounded}
        self._is_mean = for_mean
        self._pivot: Draw | None = None
        self._supports = {d: self._support(d) for d in self._draws if d not in self._at_means}
        self._most_values = max(_MOST_VALUES // max(runs.size, 1), 64)
        self._share_out()

    def with_pivots(self) -> list["Summation"]:
        """One for each draw that can be the pivot."""
        found, points = [], self.points(np.arange(1), np.full((len(self.sampled), 1, 1), 0.5))
        for draw in self.sampled if self._is_mean else self._draws:
            way = copy(self)
            way._pivot = draw
            way._share_out()
            if draw.distribution is not BERNOULLI and not any(draw in own.degrees for own in way._summed):
                with suppress(_NoCuts):
                    if self._cuts(points, draw, self.root, [] if self._is_mean else [np.zeros(())]):
                        found.append(way)
        return found

    def exact(self, edges: int) -> "Summation | None":
        """The cheapest one that leaves no draw to sample, if there is one."""
        if sum(not draw.distribution.is_discrete for draw in self._draws) > 1:
            return None
        costs = {self: self.size} | {way: way.size * (edges + 1) for way in self.with_pivots()}
        exact = (way for way, cost in costs.items() if not way.sampled and cost <= _MOST_VALUES)
        return min(exact, key=costs.__getitem__, default=None)

    def points(self, rows: Index, shares: Array) -> Points:
        """Points at these shares, by draw, row and point. Draws that are not sampled are at their medians."""
        medians = dict.fromkeys(self._draws, np.asarray(0.5))
        own = dict(zip(self.sampled, shares, strict=True))
        for draw in self._equated & own.keys():
            own[draw] = np.copysign(np.maximum(np.abs(own[draw]), MARGIN), own[draw])
        return self._runs.points(rows, medians | own)

    def outcomes(
        self, rows: Index, shares: Array, edges: Sequence[Array] = (), *, strict: bool = False
    ) -> tuple[Array, Array]:
        """Values and their probabilities, by outcome, row and point.

        With `strict`, a value that is no number is an error.
        """
        points, weights = self.points(rows, shares), np.ones(())
        # Each summed draw has an axis of its own, and the pivot has the first.
        for axes, draw in enumerate(self._summed):
            points.known[draw] = self._supports[draw].reshape(-1, 1, 1, *[1] * axes)
        for draw in self._draws:
            if draw in self._summed:
                value, arguments = points.known[draw], points.arguments(draw)
                cuts = np.stack(np.broadcast_arrays(value - 1, value, *arguments)[:2])
                weights = weights * np.nan_to_num(
                    between(*draw.distribution.tails(cuts, *arguments))[0], nan=1
                )
                points.known[draw] = draw.where_valid(value, arguments)
        if self._pivot:
            values, masses = self._pieces(points, self._pivot, edges)
            points, weights = points.given(self._pivot, values), weights * masses
        # These come last, since their parameters may depend on the pivot.
        for draw in self._draws:
            if draw in self._at_means and (mean := draw.distribution.mean):
                arguments = points.arguments(draw)
                points.known[draw] = draw.where_valid(mean(*arguments), arguments)
        values, weights, _ = np.broadcast_arrays(
            points.value(self.root), weights, np.empty((len(rows), shares.shape[2]))
        )
        self._work.spend(values.size * len(self._terms))
        if not (is_finite := np.isfinite(values)).all():
            is_left_out = ~is_finite & (weights < (_TOLERATED_OF_PIVOT if self._pivot else _TOLERATED))
            points.refuse(self.root, strict & ~is_finite & ~is_left_out)
            weights = np.where(is_left_out, 0, weights)
        shape = prod(values.shape[:-2]), *values.shape[-2:]
        return values.reshape(shape), weights.reshape(shape)

    @property
    def is_line(self) -> bool:
        """Whether the term is a straight line in a continuous, unbounded pivot, and no draw is summed."""
        if self._summed or self._pivot not in self.root.linear_draws:
            return False
        law = self._pivot.distribution
        return not (law.is_discrete or law.has_atoms or law.is_bounded)

    def between(self, rows: Index, shares: Array, edges: Array) -> Array:
        """The probability between two edges, from the pivot's cdf alone. Only if the term `is_line`."""
        assert self._pivot
        masses = LineInDraw.of(self.root, self._pivot, self.points(rows, shares)).between(edges)[0]
        self._work.spend(masses.size * len(self._terms))
        return np.broadcast_to(np.where(np.isnan(masses), 0, masses), (len(rows), shares.shape[2]))

    def _support(self, draw: Draw) -> Array:
        """The values of a discrete draw in any row, or none if they are too many or not known."""
        if draw.distribution is BERNOULLI:
            return np.arange(2.0)
        if draw.distribution.is_discrete and len(draw.draws()) == 1:
            arguments = self._runs.points(np.arange(self._runs.size), {}).arguments(draw)
            first = np.min(draw.distribution.quantile(_LEFT_OUT, *arguments))
            last = np.max(draw.distribution.upper_quantile(_LEFT_OUT, *arguments))
            if 0 <= last - first < _MOST_VALUES:
                return np.arange(first, last + 1)
        return np.empty(0)

    def _share_out(self) -> None:
        """Choose the draws to sum over, those with the fewest values first. The others are sampled."""
        sizes = {draw: len(values) for draw, values in self._supports.items() if draw is not self._pivot}
        most = self._most_values if 0 < prod(sizes.values()) <= self._most_values else _MOST_VALUES_PER_POINT
        self._summed: list[Draw] = []
        self.size = 1
        for draw in sorted(sizes, key=sizes.__getitem__):
            if 0 < self.size * sizes[draw] <= most and len(self._summed) < 24:
                self._summed.append(draw)
                self.size *= sizes[draw]
        self.sampled = [draw for draw in sizes if draw not in self._summed]
        # A mean varies within the pivot's pieces, so that is sampled too.
        self.sampled += [self._pivot] if self._pivot and self._is_mean else []

    def _pieces(self, points: Points, pivot: Draw, edges: Sequence[Array]) -> tuple[Array, Array]:
        """A value of the pivot within each piece, and the piece's probability."""
        law, arguments = pivot.distribution, points.arguments(pivot)
        cuts = self._cuts(points, pivot, self.root, edges)
        if law.is_discrete:
            cuts = [np.round(cut) - step for cut in cuts for step in (0, 1)]
        elif law.has_atoms:
            # An atom at a cut gets a piece of its own.
            cuts = [cut + side * (1e-14 * np.abs(cut) + 1e-300) for cut in cuts for side in (-1, 1)]
        low, high = law.quantile(_LEFT_OUT, *arguments), law.upper_quantile(_LEFT_OUT, *arguments)
        low, axes = low - law.is_discrete, np.zeros([1] * (len(self._summed) + 2))
        cuts = [np.fmin(np.fmax(cut, low), high) for cut in cuts]
        ends = np.sort(np.broadcast_arrays(low, high + axes, *cuts), axis=0)
        values = ends[1:].copy() if law.is_discrete else (ends[:-1] + ends[1:]) / 2
        below, above = np.zeros((2, *ends.shape))
        below[1:-1], above[1:-1] = law.tails(ends[1:-1], *arguments)
        below[-1] = above[0] = 1
        masses = between(below, above)
        if law.name in ("Uniform", "Triangular"):
            masses = np.where(np.diff(ends, axis=0) < _SLIVER * (high - low), 0, masses)
        if self._is_mean:
            share = points.shares[pivot]
            below = below[:-1] + masses * np.where(share < 0, 1 + share, share)
            above = above[1:] + masses * np.where(share < 0, -share, 1 - share)
            values = law.value(np.where(below < above, below, -above), *arguments)
        return pivot.where_valid(values, arguments), masses

    def _cuts(self, points: Points, pivot: Draw, term: Term, levels: Sequence[Array]) -> list[Array]:
        """The values of the pivot at which a term may jump, or pass one of the levels."""
        if term.degrees[pivot] == 1:
            offset, slope = points.line(term, pivot)
            return [(level - offset) / slope for level in levels]
        moving = [part for part in term.parts if pivot in part.degrees]
        can_jump = isinstance(term, Applied) and term.function.form in ("truth", "choice", "extreme")
        if not (levels or can_jump):
            return [cut for part in moving for cut in self._cuts(points, pivot, part, [])]
        if not isinstance(term, Applied):
            raise _NoCuts
        function = term.function
        zero = [np.zeros(())]
        # A continuous line is never equal to anything, but points beside a cut would be, by rounding.
        is_line = not pivot.distribution.is_discrete and all(part.degrees[pivot] == 1 for part in moving)
        if self._is_mean and is_line and function in _EQUALITIES:
            return []
        if function.crossings and len(moving) == 1:
            arguments = [zero[0] if pivot in part.degrees else points.value(part) for part in term.parts]
            place, results = term.parts.index(moving[0]), zero if function.form == "truth" else levels
            wanted = [[own for result in results for own in function.crossings(result, place, *arguments)]]
        elif function.form == "extreme":
            kinks = [points.value(part) for part in term.parts if part not in moving and self._is_mean]
            wanted = [[*levels, *kinks]] * len(moving)
        elif function.form == "choice":
            wanted = [zero if part is term.parts[0] else list(levels) for part in moving]
        elif function.form == "truth" and not function.is_comparison:
            wanted = [zero] * len(moving)
        else:
            raise _NoCuts
        if sum(map(len, wanted)) > 64 * max(len(levels), 1) or len(levels) > 2**15:
            raise _NoCuts
        return [
            cut
            for part, own in zip(moving, wanted, strict=True)
            for cut in self._cuts(points, pivot, part, own)
        ]

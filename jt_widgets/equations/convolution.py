"""The distribution of a function of independent draws, as a few hundred weighted points.

Every combination of points is worked out, and neighbours are then merged at their mean. The merged points are
spaced by the log-odds of their place in the distribution, so a heavy tail keeps its mean and its shape.
"""

from collections.abc import Callable
from functools import reduce
from math import prod
from typing import Any, NamedTuple

import numpy as np
from scipy import special

from jt_widgets.equations.functions import Function
from jt_widgets.equations.terms import Applied, Points, Term
from jt_widgets.support.arrays import Array, Mask
from jt_widgets.support.errors import TooLargeError

_MOST_COMBINATIONS = 2**22
_FINE_STEPS = 2**16
# A single value with more probability than this is not merged with its neighbours.
_LEAST_ATOM = 1e-3
# Nor are far rarer ones while they are few, as in the tail of a sum of whole numbers.
_LEAST_RARE_ATOM, _MOST_RARE_ATOMS = 1e-12, 500
# What is no number with a smaller probability is left out.
_TOLERATED = 1e-9
# Beyond these log-odds, the points are too far apart to be spread evenly.
_FAR = 25
# A point that is this many times further from one neighbour than from the other has a gap on that side.
_GAP = 2


def log_odds_grid(steps: int) -> Array:
    """Places in a distribution from 1e-107 to 1 - 1e-107, which lie closest in the middle."""
    even = np.linspace(-1, 1, steps + 1)
    return 13 * even + 20 * even**3 + 215 * even**21


# The shares of one tail at which merged points meet, and the place among them of about 0.005.
_BIN_SHARES, _BULK = special.expit(log_odds_grid(256)[:129]), 85


class PointMasses(NamedTuple):
    """Values and their probabilities. `atoms` is the part of each that lies on exactly that value."""

    values: Array
    masses: Array
    atoms: Array

    @property
    def is_whole(self) -> bool:
        """Whether it is all on whole numbers, but for the far tails."""
        return bool(self.atoms[self.values % 1 == 0].sum() > 1 - _TOLERATED)

    def quantiles(self, log_odds: Array) -> Array:
        """The values at some rising log-odds.

        Through a run of points with no atom or gap they follow a smooth curve, whose slope gives the density.
        Any other point is spread evenly, as far as its neighbours allow.
        """
        from scipy.interpolate import PchipInterpolator

        places, is_spread = _log_odds(self.masses), self.atoms == 0
        is_far = is_spread & (np.abs(places[1::2]) > _FAR)
        spread = self.masses * is_spread + 1e-150
        slopes = np.pad(np.diff(self.values) / (spread[1:] + spread[:-1]), 1)
        gentler, steeper = np.sort([slopes[1:], slopes[:-1]], axis=0)
        is_in_run = is_spread & ~is_far & (steeper < _GAP * gentler)
        reach = gentler * spread * (is_spread & ~is_far & ~is_in_run)
        knots = np.where(is_far | is_in_run, places[1::2], [places[:-1:2], places[2::2]]).T.ravel()
        ends = np.column_stack([self.values - reach, self.values + reach]).ravel()
        curved = np.sinh(np.interp(log_odds, knots, np.arcsinh(ends)))
        is_curved, is_smooth = (np.interp(log_odds, knots, own.repeat(2)) > 0 for own in (is_far, is_in_run))
        found = np.where(is_curved, curved, np.interp(log_odds, knots, ends))
        if is_smooth.any():
            distinct, first = np.unique(knots, return_index=True)
            found[is_smooth] = PchipInterpolator(distinct, ends[first])(log_odds[is_smooth])
        return np.maximum.accumulate(found)

    def refined(self) -> "PointMasses":
        """The same distribution in fine steps."""
        middles, masses = _steps(_FINE_STEPS)
        values = self.quantiles(middles)
        return PointMasses(values, masses, masses * _is_repeated(values, 0))


def point_masses(term: Term, parameters: dict[str, Array]) -> PointMasses:
    """The distribution of a term that `is_separable`, given the numbers that it reads."""
    draws = term.draws()
    if len(draws) > 1:
        assert isinstance(term, Applied)
        return _applied(term.function, [point_masses(part, parameters) for part in term.parts])
    # A function of the draw may jump, and the steps must be fine enough to find the place.
    middles, masses = _steps(
        2**12 if term in draws and not draws[0].distribution.is_discrete else _FINE_STEPS
    )
    shares = np.copysign(special.expit(-np.abs(middles)), -middles)
    values = Points({}, dict.fromkeys(draws, shares), numbers=parameters).value(term) + 0 * shares
    return _merged(values, masses, masses * _is_repeated(values, 0))


def _steps(count: int) -> tuple[Array, Array]:
    """The log-odds at the middle of each step through a distribution, and the step's probability."""
    edges = log_odds_grid(count)
    return (edges[1:] + edges[:-1]) / 2, np.abs(np.diff(special.expit(-np.abs(edges))))


def _applied(function: Function, parts: list[PointMasses]) -> PointMasses:
    """As `combined`, but a jump or a kink may divide a merged point, which holds up to 2% of the whole."""
    spread = [part for part in parts if part.atoms.sum() < 1 - _LEAST_ATOM]
    if function.is_comparison and spread:
        parts = [combined(np.subtract, *parts).refined(), PointMasses(np.zeros(1), np.ones(1), np.ones(1))]
    elif function.form in ("steps", "extreme") and sum(len(part.values) > 1 for part in parts) == 1:
        parts = [part.refined() if any(part is own for own in spread) else part for part in parts]
    return combined(function.compute, *parts)


def is_separable(term: Term) -> bool:
    """Whether it has one draw at most, or is a function of such terms that share no draw."""
    count = len(term.draws())
    is_independent = isinstance(term, Applied) and count == sum(len(part.draws()) for part in term.parts)
    return count <= 1 or (is_independent and all(map(is_separable, term.parts)))


def combined(function: Callable[..., Any], *parts: PointMasses) -> PointMasses:
    """The distribution of a function of independent values."""
    if prod(len(part.values) for part in parts) > _MOST_COMBINATIONS:
        raise TooLargeError("One function within Compound(...) has too many draws. Give it two at a time.")
    values, masses, atoms = (np.ix_(*own) for own in zip(*parts, strict=True))
    found, weights = np.broadcast_arrays(function(*values), reduce(np.multiply, masses))
    # A value is an atom if each part is one or leaves it unmoved, as a draw that is multiplied by 0 does.
    fixed = (np.where(_is_repeated(found, axis), masses[axis], atoms[axis]) for axis in range(len(parts)))
    return _merged(found.ravel(), weights.ravel(), np.ravel(prod(fixed)))


def _is_repeated(values: Array, axis: int) -> Mask:
    """Whether each value equals one of its neighbours along an axis."""
    is_level = np.diff(values, axis=axis, prepend=np.nan, append=np.nan) == 0
    return np.asarray(np.delete(is_level, 0, axis) | np.delete(is_level, -1, axis))


def _merged(values: Array, masses: Array, atoms: Array) -> PointMasses:
    is_finite = np.isfinite(values)
    if masses[~is_finite].sum() > _TOLERATED:
        return PointMasses(np.full(1, np.nan), np.ones(1), np.ones(1))
    order = np.argsort(np.where(is_finite, values, np.inf))[: is_finite.sum()]
    starts = np.flatnonzero(np.diff(values[order], prepend=-np.inf))
    values = values[order[starts]]
    masses, atoms = (np.add.reduceat(own[order], starts) for own in (masses, atoms))
    kept = np.flatnonzero(atoms > _LEAST_RARE_ATOM)
    if len(kept) > _MOST_RARE_ATOMS:
        kept = np.flatnonzero(atoms > _LEAST_ATOM)
    # Each tail is summed from its own end.
    below, above = (np.searchsorted(own.cumsum() - own / 2, _BIN_SHARES) for own in (masses, masses[::-1]))
    # The two sides of a gap within the bulk stay apart.
    first, last = below[_BULK], len(values) - above[_BULK]
    steps = np.diff(values[first:last])
    gaps = first + 1 + np.flatnonzero(steps > steps.sum() / 50)
    starts = np.unique(np.concatenate([[0], below, len(values) - above[:-1], gaps, kept, kept + 1]))
    starts = starts[starts < len(values)]
    totals, is_alone = np.add.reduceat(masses, starts), np.diff(starts, append=len(values)) == 1
    means = np.where(is_alone, values[starts], np.add.reduceat(masses * values, starts) / totals)
    return PointMasses(means, totals / totals.sum(), atoms[starts] * is_alone)


def _log_odds(masses: Array) -> Array:
    """The log-odds at each end and middle of some points. Each tail is summed from its own end."""
    halves = np.pad(masses.repeat(2) / 2, 1, constant_values=1e-300)
    return np.asarray(np.log(halves.cumsum()[:-1]) - np.log(halves[::-1].cumsum()[-2::-1]))

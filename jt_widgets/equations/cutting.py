"""Where to cut a number into cells, given a weighted sample of it.

The cuts follow three measures. One is even in the normal score, so that rare events stay in sight. One is the
cube root of the density, which gives the least error in the variance (Panter and Dite 1951). In a heavy tail
that neglects the bulk, which the third keeps.
"""

from typing import NamedTuple

import numpy as np
from scipy import special

from jt_widgets.support.arrays import Array, sum_by
from jt_widgets.support.piecewise import Piecewise

# A value is on an edge within this share of it. Cuts keep a hundred times as far apart.
HAIR = 1e-13
_KNOTS = 257
_LIKELY = 0.2
# Beyond this normal score, the cube root of a heavy tail would take all of its cuts. None lie
# beyond the second.
_BULK, _MOST_REACH = 6, 10
_SHARES_OF_CUTS = np.array([0.45, 0.25, 0.3])
# The shares of each cell at which a distribution is sampled, and their weights. Two mark its ends.
_SHARES = np.array([0, *(np.arange(8) + 0.5) / 8, 1])
_WEIGHTS = np.array([1e-3, *np.ones(8), 1e-3])


class Cuts(NamedTuple):
    """The cells of a number from `low` to `high`. Each of the `atoms` has a cell of its own."""

    free: Array
    atoms: Array
    low: float
    high: float
    is_whole: bool

    def coarser(self) -> "Cuts":
        """With every second free cut, and tails that end sooner."""
        return self._replace(free=self.free[1:-1:2])

    def cells(self) -> tuple[Piecewise, Array]:
        """The cells, with no masses yet, and the hair that puts a value on each inner edge in its cell."""
        atoms = apart(np.unique(self.atoms), HAIR)
        if self.is_whole:
            ends = np.array([*atoms, self.low, self.high])
            edges = np.unique([*np.floor(self.free) + 0.5, *np.ceil(ends) - 0.5, *np.floor(ends) + 0.5])
            hairs, first, last = np.zeros(len(edges)), edges[0] - 1, edges[-1] + 1
        else:
            free = apart(self.free, 100 * HAIR)
            gaps = np.abs(free[:, None] - atoms).min(axis=1, initial=np.inf)
            edges = np.sort([*free[gaps > 100 * HAIR * np.abs(free)], *atoms, *atoms])
            hairs = HAIR * np.abs(edges) + 1e-300
            # Only the second edge of an atom lies above its value.
            hairs *= np.where(np.diff(edges, prepend=-np.inf) == 0, 1, -1)
            # What the sample never reached still needs some room.
            room = 1e-6 * np.abs(edges[[0, -1]]) + 1e-3 * np.diff(edges[[0, len(edges) // 2, -1]]) + 1e-290
            first = self.low if self.low < edges[0] else edges[0] - room[0]
            last = self.high if self.high > edges[-1] else edges[-1] + room[1]
        lower, upper = np.append(first, edges), np.append(edges, last)
        return Piecewise.flat(lower, upper, np.zeros(len(lower)), self.is_whole), hairs


def cuts_for(values: Array, weights: Array, count: int, guide: Piecewise | None = None) -> Cuts:
    """About `count` cells for a sample. With a `guide`, such as a posterior, most of the cuts follow that."""
    distinct, places, repeats = np.unique(values, return_inverse=True, return_counts=True)
    masses = sum_by(places, weights) / weights.sum()
    is_atom = repeats > 1
    if len(distinct) <= count:
        is_atom[:] = True
    elif is_atom.sum() > count // 2:
        is_atom &= masses > 2 / count
    count = max(count - int(is_atom.sum()), count // 2)
    free = _free_cuts(distinct[~is_atom], masses[~is_atom], count // 4 if guide else count)
    if guide:
        spread = np.flatnonzero(guide.is_spread)[:, None]
        followed = guide.values(spread, _SHARES).ravel(), (guide.masses[spread] * _WEIGHTS).ravel()
        free = np.union1d(free, _free_cuts(*followed, count - count // 4))
        # A likely cell beside an empty stretch must not grow into it.
        likely = guide.is_spread & (guide.masses > _LIKELY)
        free = np.union1d(free, np.linspace(guide.lower[likely], guide.upper[likely], count // 8))
    is_whole = bool((distinct == np.round(distinct)).all() and np.abs(distinct).max() < 2**50)
    atoms = distinct[is_atom] if len(free) or is_atom.any() else distinct[:1]
    return Cuts(free, atoms, distinct[0], distinct[-1], is_whole)


def _free_cuts(rising: Array, weights: Array, count: int) -> Array:
    rising, weights = rising[weights > 0], weights[weights > 0] / weights.sum()
    if len(rising) < 2:
        return rising
    below, above = np.cumsum(weights) - weights / 2, np.cumsum(weights[::-1])[::-1] - weights / 2
    scores = special.ndtri(np.minimum(below, above)) * np.where(below < above, 1, -1)
    # With this reach, the density falls by the same factor across an outer cell, however many there are.
    grid = min(0.85 * np.sqrt(count), _MOST_REACH) * np.linspace(-1, 1, _KNOTS)
    knots = np.interp(grid, scores, rising)
    widths, squares = np.abs(np.diff(knots)), ((grid[1:] + grid[:-1]) / 2) ** 2
    if not (is_open := widths > HAIR * np.abs(knots[1:]))[squares < _BULK**2].any():
        return np.unique(knots[[0, _KNOTS // 2, -1]])
    # A tail that crowds against a bound needs fewer cuts.
    by_score = np.where(widths > 1e-2 * widths[_KNOTS // 2], 1, 0.3)
    by_root = np.exp(-squares / 6) * widths ** (2 / 3) * (squares < _BULK**2)
    measures = np.array([by_score, by_root, np.exp(-squares / 4)]) * is_open
    reached = np.append(0, np.cumsum(_SHARES_OF_CUTS / measures.sum(axis=1) @ measures))
    return np.unique(np.interp(np.linspace(0, reached[-1], max(count - 1, 3)), reached, knots))


def apart(rising: Array, share: float) -> Array:
    """Without the numbers that are within a share of the one before."""
    return rising[np.diff(rising, prepend=-np.inf) > share * np.abs(rising)]

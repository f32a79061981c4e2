"""The values of a number at which a comparison that depends on it changes. Those must be cuts of its cells.

A table tries a few points in each cell, and so would miss a window as narrow as that of `(X - 5)^2 < 1e-12`.
Between two turning points a function crosses a level once at most. So those are found first, by zooming in.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from math import isfinite, prod
from typing import NamedTuple

import numpy as np

from jt_widgets.equations.cutting import HAIR, apart
from jt_widgets.equations.decomposition import Operation
from jt_widgets.equations.distributions import UNIFORM
from jt_widgets.equations.functions import FUNCTIONS, OPERATORS
from jt_widgets.equations.interval_arithmetic import value_range
from jt_widgets.equations.simulation import Runs
from jt_widgets.equations.terms import Applied, ByState, Constant, Draw, ParentValue, Points, Term
from jt_widgets.support.arrays import Array, Index, Mask

# A comparison is traced back through this many operations, for at most this many combinations of states.
_DEPTH, _MOST_ROWS = 3, 256
# A gap in more numbers is slow to search, and its bounds are mostly too loose to be of use.
_MOST_NUMBERS = 4
# Each zoom tries these shares of a stretch, and together they reach the precision of a float.
_SHARES, _ZOOMS = np.linspace(0, 1, 129), 8
_GRID_POINTS = 512
# A wave turns in most stretches of the grid, for each combination of states. Only so many are searched.
_MOST_STRETCHES = 256
# A window that holds this share of a sample is too wide to miss.
_WIDE = 0.05
_CUTS_IN_BLURRED_WINDOW = 9
# The exponents at which a bell such as `exp(-X^2)` is cut.
_BELL_LEVELS = (-1, -4, -9, -36)


@np.errstate(all="ignore")
def thresholds_by_number(operations: Mapping[str, Operation]) -> dict[str, list[float]]:
    """For each number, the constants that it is compared with or bounded by."""
    found: dict[str, list[float]] = defaultdict(list)
    for term in (term for own in operations.values() for term in own.term.applications()):
        if term.function.is_comparison or term.function.form == "extreme":
            levels = [float(Points({}, {}).value(part)) for part in term.parts if part.is_constant]
            for part in term.parts:
                if isinstance(part, ParentValue):
                    found[part.parent] += filter(isfinite, levels)
    return found


def gaps_by_number(operations: Mapping[str, Operation], more: Iterable[Term] = ()) -> dict[str, list[Term]]:
    """For each number, the *gaps* between the sides of comparisons, as terms in that number alone.

    Any other number stands as a draw over all that it may be. `more` are further comparisons.
    """
    terms = {name: own.term for name, own in operations.items()}
    roots = {name: term for name, term in terms.items() if not term.number_parents}
    formulas = {name: term for name, term in terms.items() if term.number_parents and not term.draws()}
    found = defaultdict(list)
    for comparison in *(term for own in terms.values() for term in _comparisons(own)), *more:
        forms: list[Term] = [Applied(comparison.syntax, comparison.parts, OPERATORS["-"])]
        while len(forms) <= _DEPTH and formulas.keys() & forms[-1].number_parents:
            forms.append(forms[-1].with_values(formulas))
        anything = Constant(comparison.syntax, (), -1e100), Constant(comparison.syntax, (), 1e100)
        # A piece of a cell spreads over all the values between its ends, so only a turn hides any.
        searched = forms if forms[-1].turning_parents else forms[:1]
        for gap in (gap for gap in searched if len(gap.number_parents) <= _MOST_NUMBERS):
            for name in gap.number_parents:
                others = [other for other in gap.number_parents if other != name]
                if name in gap.turning_parents or not (others or gap.draws() or _is_threshold(gap)):
                    stand_ins = {n: roots.get(n) or Draw(gap.syntax, anything, UNIFORM) for n in others}
                    found[name].append(gap.with_values(stand_ins))
    return found


def _comparisons(root: Term) -> Iterator[Term]:
    """Those that are written, and those that mark out a narrow peak: a bell's levels, and a kink."""
    yield from root.comparisons()
    for term in root.applications():
        if term.function is FUNCTIONS["exp"] and term.turning_parents and len(term.number_parents) == 1:
            for level in _BELL_LEVELS:
                yield Applied(term.syntax, (*term.parts, Constant(term.syntax, (), level)), OPERATORS["<"])
        elif (
            term.function.form == "extreme"
            and term.turning_parents
            and len(term.parts) == 2
            and len(term.number_parents) == 1
        ):
            yield Applied(term.syntax, term.parts, OPERATORS["<"])


def _is_threshold(gap: Term) -> bool:
    """Whether it is a bare number less a constant, which needs no search."""
    return any(isinstance(side, ParentValue) for side in gap.parts) and not gap.state_parents


@np.errstate(all="ignore")
def window_cuts(gaps: Iterable[Term], sample: Array, most: int) -> Array:
    """Where the gaps change sign within the range of a sample: at `most` so many places, from its middle."""
    found = [np.empty(0)]
    for gap in gaps if len(sample) else ():
        rising = np.sort(sample)
        grid = np.union1d(rising[:: len(rising) // _GRID_POINTS + 1], rising[-1:])
        found += _crossings(gap, grid)
    cuts = apart(np.unique(np.concatenate(found)), HAIR)
    return cuts[np.argsort(np.abs(cuts - np.median(sample)))[:most]] if len(cuts) > most else cuts


class _Curves(NamedTuple):
    """A term in one number, with a row for each combination of states. Draws leave only a bound on it."""

    term: Term
    states: dict[str, Index]
    bound: int

    def at(self, rows: Index, points: Array) -> Array:
        states = {name: column[rows].repeat(points.shape[1]) for name, column in self.states.items()}
        runs = Runs(points.size, states, dict.fromkeys(self.term.number_parents, points.ravel()))
        return np.asarray(value_range(self.term, runs)[self.bound].reshape(points.shape))

    def zoomed(self, rows: Index, start: Array, end: Array, best: Callable[[Array], Index]) -> Array:
        """A point in each of some stretches. Of the values along each, `best` picks where to close in."""
        if not len(rows):
            return start
        for _ in range(_ZOOMS):
            points = start[:, None] + (end - start)[:, None] * _SHARES
            place = best(self.at(rows, points)).clip(1, len(_SHARES) - 2)
            start, found, end = (points[np.arange(len(rows)), place + step] for step in (-1, 0, 1))
        return np.asarray(found)

    def turning_points(self, grid: Array, values: Array) -> Array:
        slopes = np.sign(np.diff(values))
        rows, places = _central((np.abs(slopes[:, :-1]) > 0) & (slopes[:, 1:] != slopes[:, :-1]))
        up = slopes[rows, places, None]
        return self.zoomed(
            rows, grid[places], grid[places + 2], lambda own: np.fmax(up * own, -np.inf).argmax(axis=1)
        )

    def sign_changes(self, grid: Array, values: Array) -> Array:
        rows, places = _central(np.abs(np.diff(np.sign(values))) > 0)
        # Each is closed in on from both sides, since an equality may hold for a stretch in between.
        start, end = grid[[*places, *places + 1]], grid[[*places + 1, *places]]
        return self.zoomed(
            np.tile(rows, 2), start, end, lambda own: (np.sign(own) == np.sign(own[:, :1])).cumprod(1).sum(1)
        )


def _central(is_marked: Mask) -> tuple[Index, Index]:
    """The rows and places of the marked stretches, up to a limit. Those near the middle are the likeliest."""
    rows, places = np.nonzero(is_marked)
    kept = np.argsort(np.abs(places - is_marked.shape[1] / 2))[:_MOST_STRETCHES]
    return rows[kept], places[kept]


def _crossings(gap: Term, grid: Array) -> Iterator[Array]:
    counts = {term.parent: len(term.numbers) for term in gap.unique_terms() if isinstance(term, ByState)}
    if (total := prod(counts.values())) > _MOST_ROWS:
        return
    states = dict(zip(counts, np.indices([*counts.values()]).reshape(len(counts), total), strict=True))

    def on_grid(curves: _Curves) -> Array:
        return curves.at(np.arange(total), np.tile(grid, (total, 1)))

    # A narrow bell is 0 at every point of the grid, but its exponent shows where it peaks.
    bells = [t.parts[0] for t in gap.applications() if t.function is FUNCTIONS["exp"]]
    for bound in (0, 1) if gap.draws() else (0,):
        curves = _Curves(gap, states, bound)
        values = on_grid(curves)
        if gap.draws() and _WIDE < (values < 0).mean() < 1 - _WIDE:
            return
        for term in (term for term in (*bells, gap) if term.turning_parents):
            own = curves._replace(term=term)
            if len(turns := own.turning_points(grid, values if term is gap else on_grid(own))):
                grid = np.union1d(grid, turns)
                values = on_grid(curves)
        cuts = curves.sign_changes(grid, values)
        if gap.draws() and len(cuts):
            # Within these bounds the comparison also depends on the draws, so the cells must be fine there.
            cuts = np.linspace(cuts.min(), cuts.max(), _CUTS_IN_BLURRED_WINDOW)
        yield cuts

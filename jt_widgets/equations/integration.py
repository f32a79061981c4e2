"""The probability that a term falls in each cell of the number line, for many rows of parents' states.

The draws are integrated on a lattice, in several copies with fixed shifts. The spread between the copies
measures the error, and a row gets more points until that is small. Where the term is a straight line in one
draw, the *pivot*, that draw is integrated exactly through its cdf. That leaves no jump at the cells' edges,
so far fewer points are needed, and none if it is the only draw.

The lattice is too coarse for rare cells. Each of those is integrated again alone, by importance sampling.
"""

from collections.abc import Iterator
from dataclasses import replace
from math import prod

import numpy as np

from jt_widgets.equations.categorical import looked_up
from jt_widgets.equations.distributions import BERNOULLI, UNIFORM, categorical
from jt_widgets.equations.functions import OPERATORS
from jt_widgets.equations.importance import RELATIVE_ERROR, Integrals
from jt_widgets.equations.interval_arithmetic import value_range
from jt_widgets.equations.lattice import COPIES, lattice
from jt_widgets.equations.lines import LineInDraw, spread_in_cells
from jt_widgets.equations.outcomes import BETWEEN_STATES, Cells, cells_around
from jt_widgets.equations.simulation import Runs
from jt_widgets.equations.summation import Summation
from jt_widgets.equations.terms import Applied, ByState, Draw, NotANumber, Points, Term
from jt_widgets.equations.work import WorkMeter, blocks
from jt_widgets.support.arrays import Array, Index, sum_by

# A fifth of the 0.001 that is promised, since it is itself estimated from the copies.
_STANDARD_ERROR = 2e-4
# In a table of many rows over several intervals, this relative error is enough for a cell which is under a
# twentieth of its state's probability in another row. The intervals' widths matter far more to such a cell.
_MANY_ROWS, _ROUGH_ERROR, _ROUGH_FLOOR = 100, 0.03, 1e-12
# A probability below this may owe over 2% to a region that all the points miss.
_RARE = 0.02
# The first points of each copy. Many are needed where a narrow region could be missed by all the copies.
_FEW_POINTS, _MANY_POINTS = 128, 1024
_PILOT_POINTS = 2
# The fewest discrete draws whose equal results are merged, and the most results in all rows together.
_MANY_DRAWS, _MOST_MERGED = 6, 2**20
# A probability below this may be left by rounding.
TRACE = 1e-9
_TRUTHS = cells_around(np.arange(2.0))
# No variable has an empty name.
_ROW = ""


def probabilities(root: Term, runs: Runs, work: WorkMeter, cells: Cells) -> Array:
    """The probability that a term falls in each cell, with a row for each of the `runs`."""
    return _Integral(root, runs, cells, work).probabilities()


def with_events_as_draws(root: Term, runs: Runs, work: WorkMeter, *, for_mean: bool) -> tuple[Term, Runs]:
    """The term, with a Bernoulli draw for each condition that shares no draw with the rest of it.

    Each such condition is integrated alone, like a module of a fault tree, so that many rare ones combine
    exactly. A long sum or chain of discrete draws becomes one draw in the same way.
    The runs that come back have the row's number as one more parent.
    """
    runs = runs._replace(states={**runs.states, _ROW: np.arange(runs.size)})

    def simplified(written: Term, term: Term) -> Term:
        if written is root or not isinstance(term, Applied) or not (draws := term.draws()):
            return term
        is_event = term.function.form == "truth"
        is_long = len(draws) >= _MANY_DRAWS and all(draw.distribution.is_discrete for draw in draws)
        # The mean of a sum needs only the draws' own means.
        is_long &= not (for_mean and root.degrees[written.draws()[0]] == 1)
        if not (is_event or is_long) or not written.degrees.keys().isdisjoint(root.unique_terms({written})):
            return term
        return _as_bernoulli(term, runs, work) if is_event else _merged(term, runs, work)

    return root.rebuilt(simplified), runs


def _as_bernoulli(event: Term, runs: Runs, work: WorkMeter) -> Term:
    own_work = replace(work)
    try:
        found = probabilities(event, runs, own_work, _TRUTHS)
    except NotANumber:
        # The rest of the equation may guard it.
        return event
    work.operations, work.is_exact = own_work.operations, own_work.is_exact
    fails, holds = found[:, _TRUTHS.states == 0].sum(axis=1), found[:, _TRUTHS.states == 1].sum(axis=1)
    # The draw stands for the rarer outcome, whose probability would be lost in 1 - p.
    draw = Draw(event.syntax, (ByState(event.syntax, (), _ROW, np.minimum(fails, holds)),), BERNOULLI)
    is_turned = ByState(event.syntax, (), _ROW, 1.0 * (holds > fails))
    return Applied(event.syntax, (draw, is_turned), OPERATORS["!="])


@np.errstate(all="ignore")
def _merged(term: Term, runs: Runs, work: WorkMeter) -> Term:
    """A term of discrete draws as one draw over its distinct values, if those are few."""
    summation, rows = Summation(term, runs, work), np.arange(runs.size)
    if summation.sampled or summation.size * runs.size > _MOST_MERGED:
        return term
    values, weights = summation.outcomes(rows, np.empty((0, 1, 1)))
    distinct, places = np.unique(values.ravel(), return_inverse=True)
    if not np.isfinite(distinct).all() or len(distinct) > summation.size / 2:
        return term
    chances = np.zeros((runs.size, len(distinct)))
    np.add.at(chances, (rows, places.reshape(-1, runs.size)), weights[..., 0])
    # The rarest come first, so that the cdf keeps them.
    order = np.argsort(chances.max(axis=0))
    place = Draw(
        term.syntax, (ByState(term.syntax, (), _ROW, rows.astype(float)),), categorical(chances[:, order])
    )
    return Applied(term.syntax, (place,), looked_up(*distinct[order]))


class _Integral:
    """The integration of one term over its draws, for each row of parents' states."""

    def __init__(self, root: Term, runs: Runs, cells: Cells, work: WorkMeter) -> None:
        self._root, self._runs, self._cells, self._work = root, runs, cells, work
        self._count, self._width = runs.size, len(cells.states)
        self._terms, self._draws = list(root.unique_terms()), root.draws()
        forms = {term.function.form for term in root.applications() if term.degrees}
        is_discrete = any(d.distribution.is_discrete or d.distribution.has_atoms for d in self._draws)
        # Whether it changes by steps as some draw changes.
        self._has_jumps = is_discrete or "steps" in forms or "truth" in forms
        # Whatever depends on a draw with two values can be taken as the straight line through those.
        self._pivots = [d for d in self._draws if root.degrees[d] == 1 or d.distribution is BERNOULLI]

    @np.errstate(all="ignore")
    def probabilities(self) -> Array:
        is_line = len(self._draws) == min(len(self._pivots), 1)
        summation = None if is_line else Summation(self._root, self._runs, self._work)
        if summation and (exact := summation.exact(len(self._cells.edges))):
            return self._summed(exact)
        self._work.is_exact &= is_line
        found, errors = np.zeros((2, self._count, self._width))
        for pivot, is_wide, rows in self._rows_by_pivot():
            for block in blocks(rows, COPIES * self._width):
                found[block], errors[block] = self._converged(block, pivot, is_wide)
        if summation:
            self._refine(found, errors, summation)
        return found

    def _summed(self, summation: Summation) -> Array:
        found, edges = np.empty((self._count, self._width)), list(self._cells.edges)
        for rows in blocks(np.arange(self._count), summation.size * self._width):
            values, weights = summation.outcomes(rows, np.empty((0, 1, 1)), edges, strict=True)
            found[rows] = self._tallied(values[..., 0].T, weights[..., 0].T.ravel())
            self._work.finished += len(rows)
        return found

    def _tallied(self, values: Array, weights: Array | None = None) -> Array:
        """For each row of values, their weight or their count in each cell."""
        cells = self._cells.places(values) + np.arange(len(values))[:, None] * self._width
        return sum_by(cells.ravel(), weights, len(values) * self._width).reshape(-1, self._width)

    def _refine(self, found: Array, errors: Array, summation: Summation) -> None:
        """Integrate again each cell that the term can reach, and whose state may be off by over 2%."""
        owners = self._cells.states
        of_state = np.zeros((owners.max() + 2, self._count))
        np.add.at(of_state, owners, found.T)
        totals = of_state[owners].T
        first, last = self._cells.places(value_range(self._root, self._runs))[..., None]
        places = np.arange(self._width)
        is_open = (first <= places) & (places <= last) & (owners != BETWEEN_STATES)
        allowed = np.full(found.shape, RELATIVE_ERROR)
        if self._count > _MANY_ROWS and sum(draw.distribution is UNIFORM for draw in self._draws) > 1:
            allowed[totals < totals.max(axis=0) / 20] = _ROUGH_ERROR
            is_open &= (totals == 0) | (errors > _ROUGH_FLOOR)
        is_doubtful = is_open & (errors >= allowed * totals)
        rows, cells = np.nonzero(is_doubtful)
        if not len(rows):
            return
        numbers = np.arange(len(rows))
        ways = [self._rare_cells(way, rows, cells) for way in summation.with_pivots() or [summation]]
        best = np.argmax([way.smoothness(numbers) if len(ways) > 1 else numbers for way in ways], axis=0)
        for place in np.unique(best):
            own = rows[best == place], cells[best == place]
            found[own] = ways[place].sampled(numbers[best == place], allowed[own])
        # The likely cells make room for the change, so that scaling the row leaves the rare ones as they are.
        rest, taken = (found * ~is_doubtful).sum(axis=1), (found * is_doubtful).sum(axis=1)
        found *= np.where(is_doubtful | (rest < 0.5)[:, None], 1, ((1 - taken) / rest)[:, None])

    def _rare_cells(self, summation: Summation, rows: Index, cells: Index) -> Integrals:
        """The probability of each of these cells in its row."""
        edges = np.concatenate([[-np.inf], self._cells.edges, [np.inf]])
        lower, upper = ends = edges[[cells, cells + 1], None]
        # A smooth term is never on an edge, though it may stay within a hair of one where it peaks.
        has_atoms = self._has_jumps or any(t.function.form == "extreme" for t in self._root.applications())

        def integrand(numbers: Index, shares: Array) -> Array:
            if summation.is_line and not has_atoms:
                return summation.between(rows[numbers], shares, ends[:, numbers])
            values, weights = summation.outcomes(rows[numbers], shares, list(ends[:, numbers]))
            is_within = (self._cells.places(values) == cells[numbers, None]) & np.isfinite(values)
            if not has_atoms:
                is_within &= (lower[numbers] < values) & (values < upper[numbers])
            return np.asarray((weights * is_within).sum(axis=0))

        def distances(numbers: Index, shares: Array) -> list[Array]:
            value = summation.points(rows[numbers], shares).value
            from_cell = np.maximum(lower[numbers] - value(self._root), value(self._root) - upper[numbers])
            sides = (term.parts for term in self._root.comparisons())
            return [from_cell, *(np.abs(value(left) - value(right)) for left, right in sides)]

        return Integrals(self._root.syntax, len(summation.sampled), summation.size, integrand, distances)

    def _rows_by_pivot(self) -> Iterator[tuple[Draw | None, bool, Index]]:
        """Of the draws that the term is a straight line in, a row's pivot is the one that moves it most.

        It is *wide* if it moves the term about as far as all the draws together do.
        """
        everything = np.arange(self._count)
        best, (furthest, reach) = np.full(self._count, -1), np.zeros((2, self._count))
        for rows in blocks(everything, COPIES * _PILOT_POINTS) if self._pivots else ():
            points = self._points(rows, lattice(len(self._draws), 0, _PILOT_POINTS))
            reach[rows] = np.ptp(np.atleast_2d(points.value(self._root)), axis=1)
            for number, draw in enumerate(self._pivots):
                line = LineInDraw.of(self._root, draw, points)
                width = np.fmax(line.quantile(1 - 1e-3) - line.quantile(1e-3), draw.distribution.is_discrete)
                moves = np.abs(line.slope) * width
                move = np.broadcast_to(moves, (len(rows), COPIES * _PILOT_POINTS)).mean(axis=1)
                best[rows[move > furthest[rows]]] = number
                furthest[rows] = np.fmax(furthest[rows], move)
                self._work.spend(
                    len(rows) * COPIES * _PILOT_POINTS * sum(draw in t.degrees for t in self._terms)
                )
        groups = np.column_stack([best, 4 * furthest > reach])
        for number, is_wide in np.unique(groups, axis=0).tolist():
            rows = everything[(groups == (number, is_wide)).all(axis=1)]
            yield self._pivots[number] if number >= 0 else None, bool(is_wide), rows

    def _converged(self, rows: Index, pivot: Draw | None, is_wide: bool) -> tuple[Array, Array]:
        """Each cell's probability and its standard error."""
        if all(draw is pivot for draw in self._draws):
            self._work.finished += len(rows)
            return self._sums(rows, pivot, lattice(len(self._draws), 0, 1)[:, :1])[:, 0], np.zeros(())
        sums = np.zeros((len(rows), COPIES, self._width))
        (found, errors), unsettled = np.empty((2, len(rows), self._width)), np.arange(len(rows))
        is_smooth = is_wide and not self._has_jumps
        done, wanted = 0, _FEW_POINTS if is_smooth and self._count > 16 else _MANY_POINTS
        while len(unsettled):
            for first in range(done, wanted, _MANY_POINTS):
                shares = lattice(len(self._draws), first, min(wanted, first + _MANY_POINTS))
                for block in blocks(unsettled, shares.shape[1] * shares.shape[2]):
                    sums[block] += self._sums(rows[block], pivot, shares)
            copies = sums[unsettled] / wanted
            found[unsettled] = copies.mean(axis=1)
            errors[unsettled] = copies.std(axis=1, ddof=1) / np.sqrt(COPIES)
            is_settled = errors[unsettled].max(axis=1) < _STANDARD_ERROR
            self._work.finished += int(is_settled.sum())
            unsettled, done, wanted = unsettled[~is_settled], wanted, 2 * wanted
        # The copies cannot tell of a step or a tail that all of them miss.
        has_tails = any(draw.distribution is not UNIFORM for draw in self._draws if draw is not pivot)
        if pivot is None or has_tails or (pivot is not self._root and self._has_jumps):
            errors = np.maximum(errors, RELATIVE_ERROR * _RARE)
        return found, errors

    def _points(self, rows: Index, shares: Array) -> Points:
        return self._runs.points(
            rows, {d: own.reshape(1, -1) for d, own in zip(self._draws, shares, strict=True)}
        )

    def _sums(self, rows: Index, pivot: Draw | None, shares: Array) -> Array:
        """Each cell's probability, by row and copy, summed over the points."""
        points, (_, copies, each) = self._points(rows, shares), shares.shape
        shape, (edges, hairs, _) = (len(rows), copies * each), self._cells
        self._work.spend(prod(shape) * len(self._terms))
        line = LineInDraw.of(self._root, pivot, points) if pivot else None
        values = np.broadcast_to(line.offset if line else points.value(self._root), shape)
        points.refuse(self._root, ~np.isfinite(values))
        if not line:
            return self._tallied(values.reshape(-1, each)).reshape(len(rows), copies, -1).astype(float)
        line = line._replace(offset=values).mapped(
            lambda own: np.broadcast_to(own, shape).reshape(-1, each) if own.ndim else own
        )
        is_even = line.distribution is UNIFORM
        found = spread_in_cells(*line.ends, edges, hairs) if is_even else line.in_cells(edges, hairs)
        self._work.spend(8 * each * (np.count_nonzero(found) if is_even else found.size))
        # Rounding at a bound must not make a state possible. The tiny probabilities of other draws are real.
        least = TRACE if line.distribution.name in ("Uniform", "Triangular") else 0
        return np.where(found > least, each * found, 0).reshape(len(rows), copies, -1)

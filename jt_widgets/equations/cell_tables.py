"""An operation's table over the cells of its inputs, and the likelihood of its being a given number.

Each row is a box of the inputs' values, which is crossed by a few lines along the input that moves the result
most. Each line is cut into pieces. Without a draw, a piece spreads its mass evenly between the values at its
ends. With one, the draw's cdf is taken at its middle. A row in which the result jumps gets more pieces.
"""

from collections.abc import Iterator, Mapping
from functools import cache, reduce
from math import prod
from typing import NamedTuple

import numpy as np
from scipy import special

from jt_widgets.equations.cutting import HAIR
from jt_widgets.equations.lattice import lattice
from jt_widgets.equations.lines import LineInDraw, spread_in_cells
from jt_widgets.equations.simulation import Runs, branches
from jt_widgets.equations.terms import Applied, Points, Term
from jt_widgets.equations.work import blocks
from jt_widgets.support.arrays import Array, Index
from jt_widgets.support.piecewise import Piecewise

# A steep cell is taken to end where its density has fallen by e to this power.
_MOST_TILT = 4
# The normal score out to which a draw is sampled, which leaves 1e-89 beyond it.
_REACH = 20
_SAMPLE = 4096
# The values that the rough rows of one table may work out, and the pieces of each such row.
_ROUGH_WORK, _MOST_PIECES, _MOST_PIECES_WITH_DRAW = 2**19, 256, 16
# A piece without a draw costs about as much as this many values of a cdf.
_PIECE_COST = 8
_GOLDEN = (5**0.5 - 1) / 2


class Pieces(NamedTuple):
    """The result at both ends of each piece of some rows, and any draw at the pieces' middles."""

    rows: Index
    first: Array
    second: Array
    line: LineInDraw | None


class CellTable:
    """A term on every combination of its parents' states and its inputs' cells, in that order."""

    def __init__(
        self, term: Term, state_weights: Mapping[str, Array], cells: Mapping[str, Piecewise]
    ) -> None:
        self._term, self._cells = term, {name: cells[name] for name in term.number_parents}
        self._weights = [state_weights[name] for name in term.state_parents]
        self._weights += [own.masses for own in self._cells.values()]
        self.shape = tuple(map(len, self._weights))
        columns = np.indices(self.shape).reshape(len(self.shape), prod(self.shape))
        self._states = dict(zip(term.state_parents, columns, strict=False))
        self._places = dict(zip(self._cells, columns[len(self._states) :], strict=True))

    @property
    def row_weights(self) -> Array:
        """Each row's probability if the inputs were independent."""
        return np.ravel(reduce(np.multiply.outer, self._weights, np.ones(())))

    def sample(self) -> tuple[Array, Array]:
        """Values with the weights of `row_weights`. Every cell is visited alike, so it reaches far tails."""
        stretch, *shares = _sample_shares(len(self.shape) + 1)
        places = [np.divmod(share * count, 1) for share, count in zip(shares, self.shape, strict=True)]
        runs, weights = Runs(_SAMPLE, {}, {}), np.ones(_SAMPLE)
        for name, (place, _) in zip(self._states, places, strict=False):
            runs.states[name] = place.astype(int)
        for (name, cells), (place, share) in zip(
            self._cells.items(), places[len(self._states) :], strict=True
        ):
            runs.numbers[name] = cells.values(place.astype(int), share, _MOST_TILT)
        for own, (place, _) in zip(self._weights, places, strict=True):
            weights *= own[place.astype(int)]
        turn = np.arcsinh(_REACH / 1.5) * (2 * stretch - 1)
        scores = 1.5 * np.sinh(turn)
        if self._term.draws():
            weights *= np.exp(-(scores**2) / 2) * np.cosh(turn)
        noise = np.copysign(special.ndtr(-np.abs(scores)), -scores)
        values = runs.values(self._term, lambda _: noise)
        is_number = np.abs(values) < 1e300
        return values[is_number], weights[is_number] + 1e-300

    @np.errstate(all="ignore")
    def probabilities(self, edges: Array, hairs: Array) -> Array:
        """Each row's chance of each cell between these inner edges. What is no number is left out."""
        table = np.empty((prod(self.shape), len(edges) + 1))
        for rows, first, second, line in self._pieces(len(edges)):
            table[rows] = (
                line.in_cells(edges, hairs) if line else spread_in_cells(first, second, edges, hairs)
            )
        return table

    @np.errstate(all="ignore")
    def log_chances(self, number: float) -> Array:
        """For each row, the log of the mass at a number and the log of the density there."""
        logs = np.empty((prod(self.shape), 2))
        for rows, first, second, line in self._pieces(_PIECE_COST // 2, number):
            found = line.log_chances(number, np.abs(second - first)) if line else _hits(number, first, second)
            for column, own in enumerate(found):
                own = np.broadcast_to(own, np.broadcast_shapes(own.shape, (len(rows), 1)))
                logs[rows, column] = special.logsumexp(own, axis=1) - np.log(own.shape[1])
        return logs

    def _pieces(self, cdf_cost: int, number: float | None = None) -> Iterator[Pieces]:
        """All rows in blocks. For the chance of a `number`, the rows that reach it count as rough."""
        total = prod(self.shape)
        for branch, rows in branches(self._term, self._states, np.arange(total)):
            moving = [name for name in branch.number_parents if self._cells[name].is_spread.any()]
            has_draw, dimensions = bool(branch.draws()), max(len(moving), 1)
            cost, least = cdf_cost if has_draw else _PIECE_COST, 2 if len(moving) > 1 else 4
            pivots, is_rough = self._survey(branch, rows, moving, least, number)
            most = _MOST_PIECES_WITH_DRAW if has_draw and number is None else _MOST_PIECES
            afforded = min(_ROUGH_WORK * len(rows) / total / cost / max(is_rough.sum(), 1), most)
            counts = np.where(is_rough, max(2 * int(afforded ** (1 / dimensions) / 2 + 1e-9), least), least)
            for pivot in np.unique(pivots).tolist():
                for count in np.unique(counts[pivots == pivot]).tolist():
                    for block in blocks(
                        rows[(pivots == pivot) & (counts == count)], count**dimensions * cost
                    ):
                        yield self._cut(branch, block, moving, moving[pivot] if pivot >= 0 else None, count)

    def _survey(
        self, branch: Term, rows: Index, moving: list[str], count: int, number: float | None
    ) -> tuple[Index, Array]:
        """From the corners of each row's box: the input that moves it most, and whether it is rough."""
        if not moving:
            return np.full(len(rows), -1), np.zeros(len(rows), bool)
        corners = np.indices([2] * len(moving)).reshape(len(moving), -1)
        points = self._points(branch, rows, dict(zip(moving, 1.0 * corners, strict=True)), 1)
        line = _line(branch, points)
        values = np.broadcast_to(line.centre if line else points.value(branch), (len(rows), corners.shape[1]))
        moves = np.nan_to_num([np.abs(values @ (2.0 * side - 1)) for side in corners])
        is_whole = np.array([self._cells[name].is_whole for name in moving])
        is_rough = ~np.isfinite(values).all(axis=1) | moves[is_whole].any(axis=0)
        # A wave may go through whole periods between corners that agree.
        is_rough |= any(term.function.is_periodic and term.number_parents for term in branch.applications())
        for steps in *map(points.value, _stepped(branch)), *_kinks(branch, points):
            is_rough |= np.ptp(np.broadcast_to(steps, values.shape), axis=1) != 0
        ranges, spread = np.ptp(values, axis=1, keepdims=True), line.spread if line else np.zeros(())
        if number is not None:
            is_near = (np.abs(values - number) <= ranges + 4 * spread).any(axis=1)
            is_rough |= is_near & (4 * ranges > spread).any(axis=1)
        elif line:
            is_rough |= (ranges > count * spread).any(axis=1)
        moves[is_whole] = -1
        return np.full(len(rows), -1) if is_whole.all() else moves.argmax(axis=0), is_rough

    def _cut(self, branch: Term, rows: Index, moving: list[str], pivot: str | None, count: int) -> Pieces:
        """The pieces of some rows: `count` along the pivot, on a grid of as many for each other input."""
        others = [name for name in moving if name != pivot]
        grid = np.indices([count] * len(others)).reshape(len(others), count ** len(others), 1)
        stepped = _stepped(branch)
        shares = {pivot: np.linspace(0, 1, 2 * count + 1)} if pivot else {}
        for turn, (name, places) in enumerate(zip(others, grid, strict=True)):
            # Across a jump, each row shifts its grid, so that errors cancel. Pairs of lines keep their mean.
            shifts = (rows[:, None, None] + 1) * _GOLDEN * (turn + 1) ** 0.5 % 1 if stepped else 0.5
            shares[name] = (places + np.where(places % 2, 1 - shifts, shifts)) / count
        points = self._points(branch, rows, shares, 2)
        shape = len(rows), grid.shape[1], count if pivot else 1

        def at(values: Array, part: slice = slice(1, None, 2)) -> Array:
            """Values along the lines, as a column for each piece."""
            if values.size == 1:
                return values.reshape(1, 1)
            own = values[..., part] if values.shape[-1] > 1 else values
            return np.broadcast_to(own, shape).reshape(len(rows), -1)

        line, starts, ends = _line(branch, points), slice(0, -1, 2), slice(2, None, 2)
        values = line.centre if line else points.value(branch)
        start, middle, end, _ = np.broadcast_arrays(
            at(values, starts), at(values), at(values, ends), rows[:, None]
        )
        # A piece that turns round has a pole, a peak or the end of a `mod` in it.
        jumps = ~((middle - start) * (end - middle) >= 0) | np.isinf(end - start)
        for steps in map(points.value, stepped):
            jumps = jumps | (at(steps, starts) != at(steps, ends))
        start, end = np.where(jumps, middle, start), np.where(jumps, middle, end)
        if line:
            return Pieces(rows, start, end, line.mapped(at))
        return Pieces(rows, np.hstack([start, middle]), np.hstack([middle, end]), None)

    def _points(self, branch: Term, rows: Index, shares: Mapping[str, Array], axes: int) -> Points:
        """Points at these shares of each row's cells, along some more axes."""
        at = rows.reshape(-1, *[1] * axes)
        numbers = {
            name: self._cells[name].values(
                self._places[name][at], shares.get(name, np.array(0.5)), _MOST_TILT
            )
            for name in branch.number_parents
        }
        return Points({name: self._states[name][at] for name in branch.state_parents}, {}, numbers=numbers)


@cache
def _sample_shares(dimensions: int) -> Array:
    return lattice(dimensions, 0, _SAMPLE)[:, 0]


def _line(branch: Term, points: Points) -> LineInDraw | None:
    return next((LineInDraw.of(branch, draw, points) for draw in branch.draws()), None)


def _stepped(branch: Term) -> list[Applied]:
    """Its terms that change by steps as an input changes."""
    return [term for term in branch.applications() if term.function.jumps and term.number_parents]


def _kinks(branch: Term, points: Points) -> Iterator[Array]:
    """Whether each `min` or `max` takes its first argument. Where that changes, an atom may begin."""
    for term in branch.applications():
        if term.function.form == "extreme" and term.number_parents:
            yield 1.0 * (points.value(term) == points.value(term.parts[0]))


def _hits(number: float, first: Array, second: Array) -> tuple[Array, Array]:
    """The log mass and log density at a number, of even spreads from one value to another."""
    sizes = np.abs(first[np.isfinite(first)])
    hair = HAIR * (abs(number) + (np.median(sizes) / 100 if len(sizes) else 0))
    lengths = np.abs(second - first)
    is_atom, across = lengths <= 1e-14 * np.abs(first), (number - first) / (second - first)
    # Where two pieces meet, the later one has the number, as an interval has its lower edge.
    across += 1e-9 + 1e-15 * abs(number) / lengths
    densities = np.where(~is_atom & (across >= 0) & (across < 1), 1 / lengths, 0)
    return np.log(1.0 * (is_atom & (np.abs(first - number) <= hair))), np.log(densities)

"""Tracking a dynamic network that has numbers, on cells that are the same at every step."""

from collections.abc import Mapping
from contextlib import suppress
from functools import cached_property

import numpy as np

from jt_widgets.compile.compiled_series import Series
from jt_widgets.compile.continuous.step_cells import StepCells, StepProgram
from jt_widgets.compile.continuous.step_cuts import Coverage
from jt_widgets.model import DynamicNetwork
from jt_widgets.support.arrays import Array
from jt_widgets.support.errors import ImpossibleEvidenceError
from jt_widgets.support.immutable import FrozenDict
from jt_widgets.support.names import listing
from jt_widgets.support.piecewise import Piecewise
from jt_widgets.support.progress import progress_bar
from jt_widgets.temporal.course import Course, Moments

_MOST_SEARCHES, _SEARCH_CELLS, _SEARCH_GUARDS, _GUARDS, _FIRST_CELLS = 8, 60, 10, 2, 200
# Tables with no entry below this keep the engine on floats, which are many times quicker than logs.
_FLOOR = 1e-45
# Cells that are still far too wide must not make a series impossible.
_SEARCH_FLOOR = 1e-280
_FINE, _ROUGH = 0.005, 0.02
# A normal density's peak, which turns a shift by some standard deviations into a probability.
_PEAK = 0.4


class _Pass:
    """The course of a network of cells."""

    def __init__(self, cells: StepCells, floor: float, series: Series, memory_limit: float | None) -> None:
        self.cells, self._program = cells, cells.program
        try:
            self.course = Course(cells.network(floor), cells.series(series), memory_limit)
        except ImpossibleEvidenceError as error:
            names = sorted({name.replace(cells.program.mark, "") for name in error.conflict})
            cause = "The findings on {} are impossible after the steps before, or too unlikely to work out."
            raise ImpossibleEvidenceError(cause.format(listing(names)) + " Change one.", names) from None
        self.log_z = self.course.log_z + cells.log_scale

    def marginals(self, smoothed: bool) -> Mapping[str, Array]:
        return self.course.smoothed if smoothed else self.course.filtered

    def coverage(self) -> dict[str, Coverage]:
        return {
            name: self.cells.coverage[name].following(cells, self._chances(name)[:, : len(cells.lower)])
            for name, cells in self.cells.cells.items()
        }

    def moments(self, name: str, smoothed: bool) -> Moments:
        chances = self.marginals(smoothed)[self._program.hidden(name)]
        mean, std = Moments.of(self.cells.values[name], chances[:, :-1])
        is_seen = ~np.isnan(seen := self._program.seen.get(name, np.array(np.nan)))
        return Moments(np.where(is_seen, seen, mean), np.where(is_seen, 0, std))

    def density(self, name: str, step: int, smoothed: bool) -> Piecewise:
        if name in self._program.seen and not np.isnan(seen := self._program.seen[name][[step]]).any():
            return Piecewise.flat(seen, seen, np.ones(1))
        chances = self.marginals(smoothed)[self._program.hidden(name)][step, :-1]
        values = self.cells.values[name]
        return Piecewise.flat(values.lower[:-1], values.upper[:-1], chances / chances.sum(), values.is_whole)

    def error(self, coarser: "_Pass") -> float:
        """How far fewer cells move the probability of a state, or of a number's being above any level.

        It is at least the probability that a number is beyond its cells' range, or is no number.
        """
        model, errors = self._program.model, []
        for name, own in self.cells.coverage.items():
            beyond = self._chances(name)[:, [*np.flatnonzero(own.outside(self.cells.cells[name])), -1]]
            errors.append(beyond.sum(axis=1).max(initial=0))
        for smoothed in False, True:
            errors += [
                np.abs(self.marginals(smoothed)[n] - coarser.marginals(smoothed)[n]).max() for n in model
            ]
            for name in model.real_valued:
                a, b = self.moments(name, smoothed), coarser.moments(name, smoothed)
                spread = np.maximum(a.std, b.std) + 1e-9 * np.abs(a.mean) + 1e-12
                errors.append(_PEAK * (np.abs(np.subtract(a, b)) / spread).max())
        return min(float(max(errors)), 1)

    def _chances(self, name: str) -> Array:
        """The probabilities of a number's states, filtered and smoothed, at the steps that it serves."""
        hidden, steps = self._program.hidden(name), self._program.steps_of(name)
        return np.vstack([self.marginals(smoothed)[hidden][steps] for smoothed in (False, True)])


class NumericCourse(Course):
    """The course of a model with numbers.

    Coarse passes find where each number goes. Its cells there are then doubled until the answers settle.
    """

    exact = False
    _fine: _Pass

    @progress_bar()
    def __init__(self, model: DynamicNetwork, series: Series, memory_limit: float | None) -> None:
        program = StepProgram(model, series.numbers, sum(series.lengths))
        coverage = program.coverage

        def solved(count: int, guards: int = _GUARDS, least_floor: float = 0) -> _Pass:
            """On the floor, unless the findings are so unlikely that its height matters."""
            cells = StepCells(program, coverage, count, guards)
            low, high = (_Pass(cells, floor, series, memory_limit) for floor in (_FLOOR, 1e5 * _FLOOR))
            is_alike = high.log_z - low.log_z < 1e-4
            return low if is_alike else _Pass(cells, least_floor, series, memory_limit)

        for _ in range(_MOST_SEARCHES):
            found = solved(min(program.count // 2, _SEARCH_CELLS), _SEARCH_GUARDS, _SEARCH_FLOOR)
            before, coverage = coverage, found.coverage()
            if all(own.is_like(before[name]) for name, own in coverage.items()):
                break
        halvings, coarse = max(int(np.log2(program.count / _FIRST_CELLS)), 0) + 1, None
        for left in range(halvings, 0, -1):
            with suppress(ImpossibleEvidenceError):
                fine = solved(program.count >> left)
                if coarse and (error := fine.error(coarse)) < _FINE:
                    break
                coarse = fine
        else:
            fine = solved(program.count)
            error = fine.error(coarse) if coarse else 1.0
        caveat = f"Numbers were cut into cells, so a probability may be off by about {error:.1g}."
        if coarse:
            caveat += f" The log-likelihood may be off by about {abs(fine.log_z - coarse.log_z):,.2g}."
        if error > _ROUGH:
            caveat += " That is too rough to rely on. Follow fewer steps, or let fewer numbers look back."
        self._set(model=model, steps=program.steps, log_z=fine.log_z)
        self._set(error=error, caveat=caveat, _fine=fine, _arguments=(model, series, memory_limit))

    @cached_property
    def most_probable(self) -> Mapping[str, tuple[str, ...]]:
        cells, (_, series, limit) = self._fine.cells, self._arguments
        found = Course(self._fine.course.model, cells.series(series, by_density=True), limit).most_probable
        return FrozenDict((name, found[name]) for name in self.model)

    def _marginals(self, *, smoothed: bool) -> Mapping[str, Array]:
        return FrozenDict((name, self._fine.marginals(smoothed)[name]) for name in self.model)

    def density(self, name: str, step: int, *, smoothed: bool) -> Piecewise | None:
        return self._fine.density(name, step, smoothed) if name in self.model.real_valued else None

    def moments(self, name: object, *, smoothed: bool = True) -> Moments:
        if (own := self.model[name].name) in self.model.real_valued:
            return self._fine.moments(own, smoothed)
        return super().moments(name, smoothed=smoothed)

"""The schedule run as matrix products on scaled floats, with the inward tables cached between queries.

Why no number is lost. Each inward table carries bounds on the exponents of its non-zero cells. A product
runs only if the bounds prove that no term underflows, and a table is measured and rescaled when its
bounds drift. The outward pass does the same with a lower bound on each derivative. It never rescales: a
cell times its derivative is a probability times 2**_HEADROOM, and what overflows shows in the result.
"""

from collections.abc import Sequence
from contextlib import nullcontext
from functools import cached_property
from math import ceil, frexp, inf, isfinite, log, log2

import numpy as np

from jt_widgets.engine.compiled.binding import BoundSchedule, Instruction, OutwardStep
from jt_widgets.engine.compiled.blas import SERIAL_TERMS, one_thread
from jt_widgets.engine.compiled.buffers import Buffers
from jt_widgets.engine.compiled.kernels import Call
from jt_widgets.engine.executor import ProductOperands, Root, Semiring, choices_of
from jt_widgets.engine.problem import CaseWeights, Problem, Weight, Weights, changed_variables
from jt_widgets.engine.schedule import Schedule
from jt_widgets.structure import Scope
from jt_widgets.support.arrays import REPORTS_UNDERFLOW, Array, Index, kept_positive

# All in powers of two.
_LOWEST_TERM = -800
_LOWEST_DERIVATIVE = -1020
_MEASURE_BELOW = -400
_MEASURE_ABOVE = 90
_HEADROOM = 200
_LOG_2 = log(2)


class CompiledExecutor:
    """An `Executor` that redoes only the products between a changed finding and the root."""

    holds_logs = False

    def __init__(self, problem: Problem, schedule: Schedule, buffers: Buffers) -> None:
        self._problem, self._schedule, self._buffers = problem, schedule, buffers
        self._findings, self._root = schedule.findings, schedule.root
        self._binding = BoundSchedule(schedule, buffers)
        self._tables = self._binding.tables
        is_threaded = any(
            schedule.terms(p) > SERIAL_TERMS * schedule.cells(p.batch) for p in buffers.products
        )
        self._blas = one_thread if is_threaded else nullcontext

        # A table's true values are its cells times 2**exponent. Its non-zero cells lie between 2**floor and
        # 2**ceiling; a floor of -inf marks a table that could not be computed.
        count = len(schedule.scopes)
        self._exponents, self._floors, self._ceilings = [0] * count, [0.0] * count, [0.0] * count
        # What each result was multiplied by after its product, as its derivative must then be.
        self._multipliers: list[tuple[Array | float, ...]] = [()] * count
        # The most that a table's derivative can lie below that of the result which uses it, in powers of two,
        # and for a result the greater of its operands' drops.
        self._drops, self._deepest_drops = [0.0] * count, [0.0] * count
        # The findings and the semiring that the inward tables stand for.
        self._weights: CaseWeights | None = None
        self._semiring = Semiring.SUM
        self.load(problem.tables)

    @np.errstate(all="ignore")
    def load(self, tables: Sequence[Array]) -> None:
        self._weights = None
        for factor, values in enumerate(tables):
            scope, shape = self._schedule.scopes[factor], self._problem.tables[factor].shape
            # In a batch, each case may have a copy of the table, or one of its own.
            self._view(factor, scope)[...] = values.reshape(shape + (-1,) * (len(scope) - len(shape)))
            self._exponents[factor] = 0
            self._rescale(factor, values.ravel())

    @np.errstate(all="ignore")
    def load_logs(self, leaf: int, logs: Array) -> None:
        """Replace one table by these logs of at most 0, by cell and then by case."""
        view = self._view(leaf, self._schedule.scopes[leaf])
        np.exp(logs.reshape(view.shape), out=view)
        least = logs.min() if logs.min() > -inf else logs.min(where=logs > -inf, initial=0)
        self._exponents[leaf], self._floors[leaf], self._weights = 0, float(least) / _LOG_2, None

    @np.errstate(all="ignore")
    def log_z(self, weights: Weights) -> float:
        with self._blas():
            return self._log_z(weights)

    @np.errstate(all="ignore")
    def solve(self, weights: Weights) -> tuple[float, Array | None]:
        with self._blas():
            log_z = self._log_z(weights)
            if log_z == -inf:
                return log_z, None
            self._binding.derivatives[self._root][0] = seed = 2.0**_HEADROOM / self._tables[self._root].item()
            self._distribute(self._marginal_steps, seed)
            return log_z, self._marginals()

    @np.errstate(all="ignore")
    def collect(self, weights: CaseWeights, semiring: Semiring = Semiring.SUM) -> Root:
        with self._blas():
            self._collect(weights, semiring)
        return Root(self._exponents[self._root] * _LOG_2, np.log(self._tables[self._root]))

    @np.errstate(all="ignore")
    def beliefs(self, leaves: tuple[int, ...]) -> list[Array]:
        root, seeds = self._tables[self._root], self._binding.derivatives[self._root]
        seeds[...] = np.where(root > 0, 2.0**_HEADROOM / root, 0)
        with self._blas():
            self._distribute(self._binding.outward(leaves), _least_positive(seeds) or 1)
        beliefs = []
        for leaf in leaves:
            cells = self._tables[leaf] * self._binding.derivatives[leaf]
            weights = self._in_own_order(leaf, cells).reshape(-1, len(root))
            totals = weights.sum(axis=0)
            if not isfinite(totals.sum()):
                raise FloatingPointError
            belief = weights / totals
            beliefs.append(kept_positive(belief, weights > 0) if leaf in self._findings else belief)
        return beliefs

    @np.errstate(all="ignore")
    def log_derivatives(self) -> Array:
        factors, exponents = self._schedule.factors, self._exponents
        power = _HEADROOM - frexp(self._tables[self._root].item())[1]
        self._binding.derivatives[self._root][0] = seed = np.ldexp(1.0, power)
        with self._blas():
            self._distribute(self._binding.outward(factors), seed)
        # The powers of two are added as integers, so that the logs lose no digits to the scaling.
        fractions, powers = np.frexp(np.concatenate(self._factor_derivatives, axis=None))
        if not isfinite(fractions.sum()):
            raise FloatingPointError
        scales = np.repeat(exponents[: len(factors)], self._schedule.sizes[: len(factors)])
        logs: Array = np.log(fractions) + (powers + (exponents[self._root] - power - scales)) * _LOG_2
        return logs

    @cached_property
    def choices(self) -> list[ProductOperands]:
        return choices_of(self._buffers.products, self._view)

    @cached_property
    def _marginal_steps(self) -> list[OutwardStep]:
        return self._binding.outward(self._binding.marginal_tables)

    @cached_property
    def _factor_derivatives(self) -> list[Array]:
        return [self._in_own_order(t, self._binding.derivatives[t]) for t in self._schedule.factors]

    def _in_own_order(self, table: int, cells: Array) -> Array:
        return self._schedule.arranged(cells, self._buffers.axes[table], self._schedule.scopes[table])

    def _view(self, table: int, axes: Scope) -> Array:
        return self._schedule.arranged(self._tables[table], self._buffers.axes[table], axes)

    def _log_z(self, weights: Weights) -> float:
        self._collect(weights, Semiring.SUM)
        total = self._tables[self._root].item()
        return log(total) + self._exponents[self._root] * _LOG_2 if total else -inf

    def _collect(self, weights: CaseWeights, semiring: Semiring) -> None:
        # Until this pass ends nothing counts as cached, so an interruption cannot leave a stale table.
        old, self._weights = self._weights, None
        findings, users, instructions = self._findings, self._binding.users, self._binding.inward(semiring)
        stale = set(instructions) if old is None or semiring is not self._semiring else set()
        for variable in range(len(findings)) if old is None else changed_variables(old, weights):
            table = findings[variable]
            self._load_finding(table, weights.get(variable))
            while table in users and (table := users[table]) not in stale:
                stale.add(table)
        self._multiply(instructions, sorted(stale), weights)
        # The next chunk of cases shares nothing with this one.
        self._semiring, self._weights = semiring, None if self._schedule.has_cases else dict(weights)
        if self._floors[self._root] == -inf:
            raise FloatingPointError

    def _load_finding(self, table: int, weight: Weight | Index | Array | None) -> None:
        if isinstance(weight, np.ndarray) and weight.ndim > 1:
            self.load_logs(table, np.asarray(weight, float))
            return
        cells, exponent, floor = self._tables[table], 0, 0.0
        if weight is None:
            cells.fill(1)
        elif isinstance(weight, int):
            cells.fill(0)
            cells[weight] = 1
        elif isinstance(weight, np.ndarray):
            by_state = cells.reshape(-1, len(weight))
            by_state[...] = np.equal.outer(np.arange(len(by_state)), weight) | (weight < 0)
        else:
            powers = [value / _LOG_2 for value in weight if value > -inf] or [0]
            exponent = ceil(max(powers))
            floor = min(min(powers) - exponent, 0)
            np.exp(np.subtract(weight, exponent * _LOG_2), out=cells)
        self._exponents[table], self._floors[table] = exponent, floor

    def _multiply(
        self, instructions: dict[int, Instruction], results: list[int], weights: CaseWeights
    ) -> None:
        exponents, floors, ceilings = self._exponents, self._floors, self._ceilings
        first_finding, drops = self._findings.start, self._drops
        for result in results:
            left, right, riders, log2_terms, calls = instructions[result]
            exponent, shift = exponents[left] + exponents[right], 0.0
            multipliers: tuple[Array | float, ...] = ()
            for rider in riders:
                if rider - first_finding in weights:
                    exponent, shift = exponent + exponents[rider], shift + floors[rider]
                    multipliers += (self._binding.rider_weights(rider),)
            left_floor, right_floor = floors[left], floors[right]
            floor = left_floor + right_floor + shift
            if floor < _LOWEST_TERM:
                floors[result] = -inf
                continue
            for call in calls:
                call()
            for multiplier in multipliers:
                self._tables[result] *= multiplier
            floors[result], exponents[result] = floor, exponent
            ceilings[result] = ceiling = ceilings[left] + ceilings[right] + log2_terms
            if floor < _MEASURE_BELOW or ceiling > _MEASURE_ABOVE:
                power = self._rescale(result, self._tables[result])
                multipliers, shift = (2.0**power, *multipliers), shift + power
            self._multipliers[result] = multipliers
            drops[left], drops[right] = -right_floor - shift, -left_floor - shift
            self._deepest_drops[result] = -(left_floor if left_floor < right_floor else right_floor) - shift

    def _rescale(self, table: int, values: Array) -> int:
        """Bring the peak of a table that holds `values` just under 1, exactly, and make its bounds tight.

        Gives the power applied.
        """
        peak, least = values[values.argmax()], _least_positive(values)
        if power := -frexp(peak)[1]:
            np.ldexp(self._tables[table], power, out=self._tables[table])
        self._exponents[table] -= power
        self._floors[table], self._ceilings[table] = log2(least) + power if peak else 0.0, 0.0
        return power

    def _distribute(self, steps: list[OutwardStep], least_seed: float) -> None:
        multipliers = self._multipliers
        drops, deepest_drops = self._drops, self._deepest_drops
        # How many powers of two each derivative's non-zero cells are known to lie above the lowest allowed.
        margins = [log2(least_seed) - _LOWEST_DERIVATIVE] * len(drops)
        for result, user, calls in steps:
            margin = margins[user] - drops[result]
            margins[result] = margin if margin > deepest_drops[result] else self._measured_margin(result)
            if multipliers[result]:
                self._distribute_multiplied(result, calls)
            else:
                for call in calls:
                    call()

    def _measured_margin(self, result: int) -> float:
        least = _least_positive(self._binding.derivatives[result])
        margin = log2(least) - _LOWEST_DERIVATIVE if least else inf
        if not margin > self._deepest_drops[result]:
            raise FloatingPointError
        return margin

    @np.errstate(all="raise")
    def _marginals(self) -> Array:
        flat = self._binding.marginal_weights()
        if flat.size and not isfinite(flat.item(flat.argmax())):
            raise FloatingPointError
        marginals = self._problem.normalised(flat)
        if not REPORTS_UNDERFLOW and (marginals[flat > 0] < np.finfo(float).tiny).any():
            raise FloatingPointError
        return marginals

    def _distribute_multiplied(self, result: int, calls: list[Call]) -> None:
        derivative = self._binding.derivatives[result]
        # The riders' marginals are read later, from the derivative as it is now.
        kept = derivative.copy() if result in self._buffers.riders else None
        for multiplier in self._multipliers[result]:
            derivative *= multiplier
        for call in calls:
            call()
        if kept is not None:
            derivative[...] = kept


def _least_positive(cells: Array) -> float:
    """0 if no cell is positive."""
    if least := cells.item(cells.argmin()):
        return least
    # Floats order as their bits do, and subtracting 1 sends zero to the far end.
    bits = cells.view(np.uint64) - np.uint64(1)
    return cells.item(bits.argmin())

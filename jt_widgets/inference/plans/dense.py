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

from jt_widgets.inference.plans.blas import SERIAL_TERMS, one_thread
from jt_widgets.inference.plans.buffers import Buffers
from jt_widgets.inference.plans.kernels import Call
from jt_widgets.inference.plans.problem import Normaliser, Problem, Weight, Weights, changed_variables
from jt_widgets.inference.plans.program import Program, Step
from jt_widgets.inference.plans.pruning import Pruner
from jt_widgets.inference.plans.schedule import Schedule
from jt_widgets.model import Array

# All in powers of two.
_LOWEST_TERM = -800
_LOWEST_DERIVATIVE = -1020
_MEASURE_BELOW = -400
_MEASURE_ABOVE = 90
_HEADROOM = 200
_LOG_2 = log(2)


class DensePlan:
    @np.errstate(all="ignore")
    def __init__(self, problem: Problem, schedule: Schedule, buffers: Buffers) -> None:
        self._schedule, self._findings, self._root = schedule, schedule.findings, schedule.root
        self._normalise = Normaliser(problem)
        self._program = Program(problem, schedule, buffers)
        self._blas = one_thread if self._program.most_terms > SERIAL_TERMS else nullcontext
        self._tables = self._program.tables

        # A table's true values are its cells times 2**exponent. Its non-zero cells lie between 2**floor and
        # 2**ceiling; a floor of -inf marks a table that could not be computed.
        count = len(schedule.scopes)
        self._exponents, self._floors, self._ceilings = [0] * count, [0.0] * count, [0.0] * count
        for factor in range(schedule.factor_count):
            self._rescale(factor)
        # What each result was multiplied by after its product, as its derivative must then be.
        self._multipliers: list[tuple[Array | float, ...]] = [()] * count
        # The most that a table's derivative can lie below that of the result which uses it, in powers of two,
        # and for a result the greater of its operands' drops.
        self._drops, self._deepest_drops = [0.0] * count, [0.0] * count
        self._weights: Weights | None = None

    @np.errstate(all="ignore")
    def collect(self, weights: Weights) -> float:
        with self._blas():
            return self._collect(weights)

    @np.errstate(all="ignore")
    def solve(self, weights: Weights) -> tuple[float, Array | None]:
        with self._blas():
            log_z = self._collect(weights)
            if log_z == -inf:
                return log_z, None
            self._distribute(self._program.outward_steps)
            return log_z, self._marginals()

    @np.errstate(all="ignore")
    def preview(self, weights: Weights, variables: Sequence[int]) -> tuple[float, list[Array]] | None:
        """What `solve` gives for some variables. None if that would spare little, or the weight is 0."""
        pruned = self._pruner.prune(variables)
        with self._blas():
            if pruned is None or (log_z := self._collect(weights)) == -inf:
                return None
            self._distribute(pruned.steps)
        return log_z, list(map(self._marginal, variables, pruned.tables))

    @cached_property
    def _pruner(self) -> Pruner:
        return Pruner(self._schedule, self._program)

    def _collect(self, weights: Weights) -> float:
        # Until this pass ends nothing counts as cached, so an interruption cannot leave a stale table.
        old, self._weights = self._weights, None
        findings, users = self._findings, self._program.users
        stale = set(self._program.instructions) if old is None else set()
        for variable in range(len(findings)) if old is None else changed_variables(old, weights):
            table = findings[variable]
            self._load_finding(table, weights.get(variable))
            while table in users and (table := users[table]) not in stale:
                stale.add(table)
        self._multiply(sorted(stale), weights)
        self._weights = dict(weights)
        if self._floors[self._root] == -inf:
            raise FloatingPointError
        root = self.root()
        total = root.item() if root.size == 1 else float(root.sum())
        return log(total) + self._exponents[self._root] * _LOG_2 if total else -inf

    def _load_finding(self, table: int, weight: Weight | None) -> None:
        cells, exponent, floor = self._tables[table], 0, 0.0
        if weight is None:
            cells.fill(1)
        elif isinstance(weight, int):
            cells.fill(0)
            cells[weight] = 1
        else:
            powers = [value / _LOG_2 for value in weight if value > -inf] or [0]
            exponent = ceil(max(powers))
            floor = min(min(powers) - exponent, 0)
            np.exp(np.subtract(weight, exponent * _LOG_2), out=cells)
        self._exponents[table], self._floors[table] = exponent, floor

    def _multiply(self, results: list[int], weights: Weights) -> None:
        exponents, floors, ceilings = self._exponents, self._floors, self._ceilings
        instructions, first_finding, drops = self._program.instructions, self._findings.start, self._drops
        for result in results:
            left, right, riders, log2_terms, calls, _ = instructions[result]
            exponent, shift = exponents[left] + exponents[right], 0.0
            multipliers: tuple[Array | float, ...] = ()
            for rider in riders:
                if rider - first_finding in weights:
                    exponent, shift = exponent + exponents[rider], shift + floors[rider]
                    multipliers += (self._program.rider_weights(rider),)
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
                power = self._rescale(result)
                multipliers, shift = (2.0**power, *multipliers), shift + power
            self._multipliers[result] = multipliers
            drops[left], drops[right] = -right_floor - shift, -left_floor - shift
            self._deepest_drops[result] = -(left_floor if left_floor < right_floor else right_floor) - shift

    def _rescale(self, table: int) -> int:
        """Bring a table's peak just under 1, exactly, and make its bounds tight. Gives the power applied."""
        cells = self._tables[table]
        peak = cells[cells.argmax()]
        least = _least_positive(cells)
        power = -frexp(peak)[1]
        np.ldexp(cells, power, out=cells)
        self._exponents[table] -= power
        self._floors[table], self._ceilings[table] = log2(least) + power if peak else 0.0, 0.0
        return power

    def root(self) -> Array:
        """The last table of `collect`, up to a constant."""
        return self._tables[self._root]

    def _distribute(self, steps: list[Step]) -> None:
        program, multipliers = self._program, self._multipliers
        drops, deepest_drops = self._drops, self._deepest_drops
        program.derivatives[self._root][0] = seed = 2.0**_HEADROOM / self.root().item()
        # How many powers of two each derivative's non-zero cells are known to lie above the lowest allowed.
        margins = [log2(seed) - _LOWEST_DERIVATIVE] * len(drops)
        for result, user, calls in steps:
            margin = margins[user] - drops[result]
            margins[result] = margin if margin > deepest_drops[result] else self._measured_margin(result)
            if multipliers[result]:
                self._distribute_multiplied(result, calls)
            else:
                for call in calls:
                    call()

    def _measured_margin(self, result: int) -> float:
        least = _least_positive(self._program.derivatives[result])
        margin = log2(least) - _LOWEST_DERIVATIVE if least else inf
        if not margin > self._deepest_drops[result]:
            raise FloatingPointError
        return margin

    @np.errstate(all="raise")
    def _marginals(self) -> Array:
        flat = self._program.marginal_weights()
        if flat.size and not isfinite(flat.item(flat.argmax())):
            raise FloatingPointError
        return self._normalise(flat)

    @np.errstate(all="raise")
    def _marginal(self, variable: int, table: int) -> Array:
        weights = self._program.variable_weights(variable, table)
        # Added in the normaliser's order, so that the last digits agree too.
        if not isfinite(total := float(weights.cumsum()[-1])):
            raise FloatingPointError
        return weights / total

    def _distribute_multiplied(self, result: int, calls: list[Call]) -> None:
        instruction, derivative = self._program.instructions[result], self._program.derivatives[result]
        # The riders' marginals are read later, from the derivative as it is now.
        kept = derivative.copy() if instruction.riders else None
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

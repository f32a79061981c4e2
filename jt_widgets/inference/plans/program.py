"""A schedule bound to memory: the arrays of the dense plan, and the NumPy calls that fill them."""

from collections.abc import Container
from itertools import accumulate
from math import log2
from typing import NamedTuple, TypeAlias

import numpy as np

from jt_widgets.inference.plans import kernels
from jt_widgets.inference.plans.buffers import Buffers
from jt_widgets.inference.plans.kernels import Call
from jt_widgets.inference.plans.problem import Index, Problem, sum_by
from jt_widgets.inference.plans.schedule import Product, Schedule
from jt_widgets.model import Array

# Of an outward pass: a result, the result that uses it, and the calls that pass its derivative on.
Step: TypeAlias = tuple[int, int, list[Call]]


class Instruction(NamedTuple):
    """One product. `inward` makes its result; `outward` turns the result's derivative into its operands'."""

    left: int
    right: int
    riders: list[int]
    log2_terms: float
    inward: list[Call]
    outward: list[Call]


class Program:
    """`tables` and `derivatives` are flat, and `instructions` is in inward order. All go by table number."""

    def __init__(self, problem: Problem, schedule: Schedule, buffers: Buffers) -> None:
        self._schedule, self._buffers = schedule, buffers
        self._scratch = np.empty(buffers.scratch_size)
        sizes, slots = schedule.sizes, [np.empty(size) for size in buffers.slot_sizes]
        self.derivatives: dict[int, Array] = {t: slots[slot][: sizes[t]] for t, slot in buffers.slots.items()}
        self.tables: dict[int, Array] = {}

        # The tables that marginals are read from lie end to end, the findings first.
        read = [*schedule.findings, *buffers.riders]
        starts = [0, *accumulate(sizes[table] for table in read)]
        self._read, self._read_derivatives = np.ones(starts[-1]), np.zeros(starts[-1])
        self._rider_cells: dict[int, Index] = {}
        sources, targets = [np.arange(problem.offsets[-1])], [np.arange(problem.offsets[-1])]
        for table, start, end in zip(read, starts, starts[1:], strict=False):
            self.tables[table] = self._read[start:end]
            self.derivatives[table] = self._read_derivatives[start:end]
            for variable in buffers.riders.get(table, ()):
                sources.append(np.arange(start, end))
                targets.append(self._states(table, variable) + problem.offsets[variable])
                self._rider_cells[schedule.findings[variable]] = targets[-1]
        self._sources, self._targets = np.concatenate(sources), np.concatenate(targets)

        for table in [*range(schedule.leaf_count), *buffers.slots]:
            if table not in self.tables:
                self.tables[table] = (
                    np.ones(sizes[table]) if table < schedule.leaf_count else np.empty(sizes[table])
                )
        for table, (scope, values) in enumerate(zip(problem.scopes, problem.tables, strict=True)):
            schedule.arranged(self.tables[table], buffers.axes[table], scope)[...] = values
        self.most_terms = 0
        # Only the derivatives on the way to a marginal are computed.
        self._needed = set(read)
        self.instructions = {product.result: self._bind(product) for product in buffers.products}
        self.users = {
            t: result for result, i in self.instructions.items() for t in (i.left, i.right, *i.riders)
        }
        self.outward_steps: list[Step] = [
            (result, self.users.get(result, result), instruction.outward)
            for result, instruction in reversed(self.instructions.items())
            if instruction.outward
        ]

    def marginal_weights(self) -> Array:
        """After both passes, each variable's marginal up to a constant."""
        return sum_by(self._targets, (self._read * self._read_derivatives)[self._sources])

    def variable_weights(self, variable: int, table: int) -> Array:
        """One variable's part of `marginal_weights`. `table` is its finding, or what that rides on."""
        weights = self.tables[table] * self.derivatives[table]
        return weights if table in self._schedule.findings else sum_by(self._states(table, variable), weights)

    def step_towards(self, result: int, wanted: Container[int]) -> Step:
        """A result's step, less the calls that make the derivative of an operand which is not wanted."""
        left, right, *_, calls = self.instructions[result]
        derived = [operand for operand in (left, right) if operand in self._needed]
        shared = len(calls) - len(derived)
        kept = [call for call, operand in zip(calls[shared:], derived, strict=True) if operand in wanted]
        return result, self.users.get(result, result), calls[:shared] + kept

    def rider_weights(self, finding: int) -> Array:
        """A finding's weight for each cell of the table that it rides on."""
        return self._read[self._rider_cells[finding]]

    def _states(self, table: int, variable: int) -> Index:
        axes, schedule = self._buffers.axes[table], self._schedule
        stride = schedule.cells(axes[axes.index(variable) + 1 :])
        return np.arange(schedule.sizes[table]) // stride % schedule.state_counts[variable]

    def _bind(self, product: Product) -> Instruction:
        schedule, result = self._schedule, product.result
        batch, rows, summed, columns = schedule.dimensions(product)
        self.most_terms = max(self.most_terms, rows * summed * columns)
        made, kept = schedule.scopes[result], self._buffers.axes[result]
        out, outer = self.tables[result], self.derivatives[result]
        inward, outward = [], []
        if made != kept:
            scratch = self._scratch[: out.size]
            inward.append(kernels.copy(schedule.arranged(scratch, made, kept), out))
            outward.append(kernels.copy(schedule.arranged(outer, kept, made), scratch))
            out = outer = scratch
        out, outer = out.reshape(batch, rows, columns), outer.reshape(batch, rows, columns)

        def matrices(arrays: dict[int, Array], side: int) -> Array:
            table, groups = product.operands[side]
            flat, axes, wanted = arrays[table], self._buffers.axes[table], sum(groups, ())
            shape = (batch, summed, columns) if side else (batch, rows, summed)
            return (flat if axes == wanted else schedule.arranged(flat, axes, wanted)).reshape(shape)

        left, right = matrices(self.tables, 0), matrices(self.tables, 1)
        inward.insert(0, kernels.matrix_product(left, right, out))
        if self._needed.isdisjoint((product.left, product.right)):
            outward.clear()
        else:
            self._needed.add(result)
        if product.left in self._needed:
            outward.append(kernels.matrix_product(outer, right.mT, matrices(self.derivatives, 0)))
        if product.right in self._needed:
            outward.append(kernels.matrix_product(left.mT, outer, matrices(self.derivatives, 1)))
        riders = [schedule.findings[variable] for variable in self._buffers.riders.get(result, ())]
        return Instruction(product.left, product.right, riders, log2(summed), inward, outward)

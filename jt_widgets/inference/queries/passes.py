"""A schedule run once for many cases, keeping every table so that later questions can read them."""

from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from jt_widgets.inference.plans.problem import Index
from jt_widgets.inference.plans.schedule import Product, Schedule
from jt_widgets.inference.queries.arithmetic import BLOCK_CELLS, Arithmetic
from jt_widgets.model import Array
from jt_widgets.structure import Scope

_BYTES_PER_TABLE = 1000


def bytes_per_case(schedule: Schedule) -> int:
    """Every table and its derivative, and the workings of one product."""
    return 8 * (2 * sum(schedule.sizes) + 5 * max(schedule.sizes))


def fixed_bytes(schedule: Schedule) -> int:
    terms = max(schedule.sizes[p.result] * schedule.cells(p.summed) for p in schedule.products)
    return 8 * 3 * min(BLOCK_CELLS, terms) + overhead_bytes(schedule)


def overhead_bytes(schedule: Schedule) -> int:
    return _BYTES_PER_TABLE * len(schedule.scopes)


class Passes:
    """Building this is the inward pass. Tables are flat, with a last axis for the cases.

    `factors` are in the form that `arithmetic` works on. `findings` are log weights by state and case.
    """

    def __init__(
        self,
        schedule: Schedule,
        arithmetic: Arithmetic,
        factors: Sequence[Array],
        findings: Mapping[int, Array],
    ) -> None:
        self.schedule, self._arithmetic = schedule, arithmetic
        tables = {table: factor.reshape(-1, 1) for table, factor in enumerate(factors)}
        for table in range(schedule.factor_count, schedule.leaf_count):
            logs = findings.get(table - schedule.factor_count)
            tables[table] = arithmetic.from_logs(
                np.zeros((schedule.sizes[table], 1)) if logs is None else logs
            )
        self._operands: dict[int, tuple[Array, Array]] = {}
        for product in schedule.products:
            left, right = (
                self._arranged(tables.pop(table), schedule.scopes[table], sum(groups, ())).reshape(
                    *map(schedule.cells, groups), -1
                )
                for table, groups in product.operands
            )
            self._operands[product.result] = left, right
            tables[product.result] = arithmetic.contract(left, right).reshape(
                schedule.sizes[product.result], -1
            )
        self.log_root = arithmetic.to_logs(tables[schedule.root])

    def log_derivatives(self, leaves: Iterable[int]) -> dict[int, Array]:
        """The outward pass towards `leaves`: the log of the root's derivative by each of their cells."""
        schedule, arithmetic = self.schedule, self._arithmetic
        leaves = list(leaves)
        wanted = set(leaves)
        for product in schedule.products:
            if product.left in wanted or product.right in wanted:
                wanted.add(product.result)
        derivatives = {schedule.root: arithmetic.from_values(np.ones((1, 1)))}
        for product in reversed(schedule.products):
            if product.result not in wanted:
                continue
            left, right = self._operands[product.result]
            outer = derivatives.pop(product.result).reshape(*left.shape[:2], right.shape[2], -1)
            sides = (outer, right.swapaxes(1, 2)), (left.swapaxes(1, 2), outer)
            for (table, groups), operands in zip(product.operands, sides, strict=True):
                if table in wanted:
                    inner = self._arranged(
                        arithmetic.contract(*operands), sum(groups, ()), schedule.scopes[table]
                    )
                    derivatives[table] = inner.reshape(schedule.sizes[table], -1)
        return {leaf: arithmetic.to_logs(derivatives.pop(leaf)) for leaf in leaves}

    def choices(self) -> list[Product]:
        """The products that drop variables, from the root down: the order in which to give those states."""
        return [product for product in reversed(self.schedule.products) if product.summed]

    def log_options(self, product: Product, states: Index) -> Array:
        """The log weight of each joint state of `product.summed`, given `states[variable]` of those before.

        `states` may have a second axis, which then comes first in the result.
        """
        batch, row, column = (
            np.ravel_multi_index(tuple(states[list(scope)]), self.schedule.shape(scope)) if scope else 0
            for scope in (product.batch, product.rows, product.columns)
        )
        left, right = self._operands[product.result]
        to_logs = self._arithmetic.to_logs
        return to_logs(left[batch, row, :, 0]) + to_logs(right[batch, :, column, 0])

    def choose(self, product: Product, option: int | Index, states: Index) -> None:
        """Write one of `log_options` into `states`."""
        states[list(product.summed)] = np.unravel_index(option, self.schedule.shape(product.summed))

    def _arranged(self, table: Array, axes: Scope, wanted: Scope) -> Array:
        if axes == wanted:
            return table
        return table.reshape(*self.schedule.shape(axes), -1).transpose(*map(axes.index, wanted), len(axes))

"""An elimination order as a binary tree of pairwise products. It is plain data, and holds shapes only."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from math import prod
from typing import NamedTuple, TypeAlias

from jt_widgets.structure import Scope
from jt_widgets.support.arrays import Array

# The variables behind each axis of a table when it is seen as a stack of matrices.
Groups: TypeAlias = tuple[Scope, ...]

# Going over this many cells takes no longer than starting two NumPy calls.
SMALL_TABLE = 600


class Product(NamedTuple):
    """result[batch, rows, columns] = Σ left[batch, rows, summed] · right[batch, summed, columns].

    `left`, `right` and `result` number tables; the other fields list variables.
    """

    left: int
    right: int
    result: int
    batch: Scope
    rows: Scope
    summed: Scope
    columns: Scope


@dataclass(frozen=True, eq=False)
class Schedule:
    """The products that compute a problem's total weight, in order.

    Tables are numbered: the factors, one finding per variable, some tables of ones, then the results.
    `scopes` gives the axes of each table as it is made. Every table but the last, the root, is used by
    at most one later product. Running the products backwards gives the root's derivative by every table,
    and a finding times its derivative is that variable's marginal.
    """

    state_counts: tuple[int, ...]
    findings: range
    scopes: tuple[Scope, ...]
    products: tuple[Product, ...]

    @property
    def root(self) -> int:
        return len(self.scopes) - 1

    @property
    def factors(self) -> range:
        return range(self.findings.start)

    @property
    def leaf_count(self) -> int:
        return len(self.scopes) - len(self.products)

    @cached_property
    def has_cases(self) -> bool:
        return len(self.state_counts) > len(self.findings)

    @cached_property
    def sizes(self) -> list[int]:
        return [self.cells(scope) for scope in self.scopes]

    @property
    def factor_cells(self) -> int:
        return sum(self.sizes[: len(self.factors)])

    def cells(self, scope: Iterable[int]) -> int:
        return prod(map(self.state_counts.__getitem__, scope))

    def shape(self, scope: Iterable[int]) -> tuple[int, ...]:
        return tuple(map(self.state_counts.__getitem__, scope))

    def terms(self, product: Product) -> int:
        return self.sizes[product.result] * self.cells(product.summed)

    def dimensions(self, product: Product) -> tuple[int, int, int, int]:
        """The sizes of batch, rows, summed and columns."""
        cells = self.cells
        return cells(product.batch), cells(product.rows), cells(product.summed), cells(product.columns)

    def operands(self, product: Product) -> tuple[tuple[int, Groups], tuple[int, Groups]]:
        """Each operand with the groups of its axes. In a batch, a fourth group is its cases, or empty."""
        left: Groups = product.batch, product.rows, product.summed
        right: Groups = product.batch, product.summed, product.columns
        if self.has_cases:
            left, right = (*left, self.cases_of(product.left)), (*right, self.cases_of(product.right))
        return (product.left, left), (product.right, right)

    def cases_of(self, table: int) -> Scope:
        return tuple(variable for variable in self.scopes[table][-1:] if variable == len(self.findings))

    def arranged(self, flat: Array, axes: Scope, wanted: Scope) -> Array:
        """A view of a flat table, whose axes lie in the order `axes`, with them in the order `wanted`."""
        table = flat.reshape(self.shape(axes))
        return table if axes == wanted else table.transpose([axes.index(variable) for variable in wanted])

    def with_cases(self, leaves: Iterable[int], count: int) -> "Schedule":
        """The same products for `count` cases at once, each with its own copy of `leaves`.

        The case is one more variable. It is the last axis of those leaves and of all that is made of them.
        """
        varying = set(leaves)
        for product in self.products:
            if product.left in varying or product.right in varying:
                varying.add(product.result)
        case = len(self.findings)
        scopes = tuple((*s, case) if table in varying else s for table, s in enumerate(self.scopes))
        return replace(self, state_counts=(*self.state_counts, count), scopes=scopes)

    def without(self, variables: Collection[int]) -> "Schedule":
        """The same products, with one state left to each of `variables`."""

        def rest(scope: Scope) -> Scope:
            return tuple(variable for variable in scope if variable not in variables)

        return Schedule(
            tuple(1 if v in variables else count for v, count in enumerate(self.state_counts)),
            self.findings,
            tuple(map(rest, self.scopes)),
            tuple(Product(p.left, p.right, p.result, *map(rest, p[3:])) for p in self.products),
        )

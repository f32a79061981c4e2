"""What the solver asks of the compiled and the reference executor alike."""

from collections.abc import Callable, Iterable, Sequence
from enum import Enum
from typing import NamedTuple, Protocol

from jt_widgets.engine.problem import CaseWeights
from jt_widgets.engine.schedule import Product
from jt_widgets.structure import Scope
from jt_widgets.support.arrays import Array


class Semiring(Enum):
    """How a product drops a variable: by adding over its states, or by keeping the greatest."""

    SUM = "sum-product"
    MAX = "max-product"


class Root(NamedTuple):
    """The result of an inward pass.

    The logs of the root's cells are `scale + logs`. Apart, the cells keep their digits at any scale.
    """

    scale: Array | float
    logs: Array

    @property
    def log_total(self) -> float:
        """For a root of one cell."""
        return float((self.scale + self.logs).item())


class ProductOperands(NamedTuple):
    """A product's operands, up to a constant. Their axes are the given variables, then `variables`."""

    variables: Scope
    left: Array
    right: Array
    left_given: Scope
    right_given: Scope


class Executor(Protocol):
    """A way to run a schedule on numbers.

    Each method raises FloatingPointError rather than lose a number to the range of a float.
    The methods below `collect` read what the last `collect` left.
    """

    # Whether the operands of its choices are logarithms.
    holds_logs: bool

    def collect(self, weights: CaseWeights, semiring: Semiring = Semiring.SUM) -> Root:
        """The inward pass."""

    def beliefs(self, leaves: tuple[int, ...]) -> list[Array]:
        """The outward pass of a batch: the posterior of each cell of some leaves, by cell and case."""

    def log_derivatives(self) -> Array:
        """The outward pass of one case: the root's log derivative by all factors' cells, end to end."""

    @property
    def choices(self) -> Sequence[ProductOperands]:
        """The products that drop variables, from the root down: the order in which to give those states."""


def both_passes(weights: CaseWeights, leaves: Iterable[int], executor: Executor) -> tuple[Root, list[Array]]:
    """The root, and the posterior of each cell of some leaves, by cell and case."""
    return executor.collect(weights), executor.beliefs(tuple(leaves))


def choices_of(products: Sequence[Product], view: Callable[[int, Scope], Array]) -> list[ProductOperands]:
    """`view` shows a table with its axes in the order asked for."""
    made = []
    for left, right, _, batch, rows, summed, columns in reversed(products):
        if summed:
            views = view(left, batch + rows + summed), view(right, batch + columns + summed)
            made.append(ProductOperands(summed, *views, batch + rows, batch + columns))
    return made

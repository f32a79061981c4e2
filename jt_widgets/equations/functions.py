"""The operators and functions of an equation. True is 1, and what is not a number stays so."""

import operator
from collections.abc import Callable
from dataclasses import dataclass
from functools import reduce
from math import inf
from typing import Any, Literal

import numpy as np

from jt_widgets.support.arrays import Array

# Numbers this near to each other are equal: 0.1 + 0.2 == 0.3.
_ROUNDING = 1e-12


@dataclass(frozen=True)
class Function:
    """An operator or function: how to compute it, how many arguments it takes, and its shape."""

    compute: Callable[..., Any]
    fewest: int = 1
    most: float = 1
    # How the result depends on the arguments. A comparison or a logical operator is a "truth".
    form: Literal["sum", "product", "ratio", "choice", "extreme", "curve", "steps", "truth"] = "curve"
    # Takes a result, the place of one argument, and all the arguments. Gives the values of that argument at
    # which the function may pass that result. One too many does no harm.
    crossings: Callable[..., list[Any]] | None = None
    # Bounds on the result, unless it only rises or only falls in each argument, on each side of 0.
    span: tuple[float, float] | None = None
    # Whether it may both rise and fall as one argument rises.
    turns: bool = False

    @property
    def jumps(self) -> bool:
        """Whether it is constant between jumps. `mod` jumps too, but moves in between."""
        return self.form == "truth" or (self.form == "steps" and self.span != (-inf, inf))

    @property
    def is_periodic(self) -> bool:
        return self.turns and self.span is not None

    @property
    def is_comparison(self) -> bool:
        return self.form == "truth" and self.crossings is not None


def _invertible(compute: Callable[..., Any], inverse: Callable[[Array], Any]) -> Function:
    return Function(compute, crossings=lambda result, *_: [inverse(result), 0])


def _power_crossings(result: Array, place: int, base: Array, exponent: Array) -> list[Any]:
    root = np.abs(result) ** (1 / exponent)
    return [np.log(result) / np.log(base)] if place else [root, -root, 0]


def _whole_crossings(result: Array, *_: Any) -> list[Any]:
    return [np.round(result) + step for step in (-1, -0.5, 0, 0.5, 1)]


def _comparison(holds: Callable[[Any, int], Any]) -> Function:
    def compare(a: Array, b: Array) -> Array:
        difference = np.where(np.abs(a - b) <= _ROUNDING * np.minimum(np.abs(a), np.abs(b)), 0, a - b)
        return np.where(np.isnan(difference), np.nan, holds(difference, 0))

    span = (0, 1) if holds in (operator.eq, operator.ne) else None
    return Function(compare, 2, 2, "truth", lambda _, place, *sides: [sides[1 - place]], span)


def _if(condition: Array, then: Array | float, otherwise: Array | float) -> Array:
    return np.where(np.isnan(condition), np.nan, np.where(condition != 0, then, otherwise))


def _all(*conditions: Array) -> Array:
    """Later conditions count only where the earlier ones hold, so `x > 0 and log(x) > 1` is a number."""
    return reduce(lambda so_far, then: _if(so_far, _if(then, 1.0, 0.0), 0.0), conditions, np.asarray(1.0))


def _any(*conditions: Array) -> Array:
    return reduce(lambda so_far, then: _if(so_far, 1.0, _if(then, 1.0, 0.0)), conditions, np.asarray(0.0))


def _choose(place: Array, *branches: Array) -> Array:
    chosen = np.asarray(np.nan)
    for number in np.unique(place).astype(int):
        chosen = np.where(place == number, branches[number], chosen)
    return chosen


def _floor(value: Array) -> Array:
    """0.3 / 0.1 is a hair under 3, and its floor is still 3."""
    return np.floor(value + np.minimum(np.abs(value) * _ROUNDING, 1e-6))


def _round(value: Array, decimals: Array | float = 0) -> Array:
    """A half rounds away from zero, as on paper."""
    scale = 10.0**decimals
    return np.copysign(_floor(np.abs(value) * scale + 0.5) / scale, value)


CHOOSE = Function(_choose, 2, inf, "choice")
OPERATORS = {
    "+": Function(np.add, 2, 2, "sum", lambda result, place, *parts: [result - parts[1 - place]]),
    "-": Function(
        np.subtract, 2, 2, "sum", lambda result, place, a, b: [a - result if place else result + b]
    ),
    "negative": Function(np.negative, form="sum", crossings=lambda result, *_: [-result]),
    "*": Function(np.multiply, 2, 2, "product", lambda result, place, *parts: [result / parts[1 - place]]),
    "/": Function(
        np.divide, 2, 2, "ratio", lambda result, place, a, b: [a / result, 0] if place else [result * b]
    ),
    "^": Function(np.power, 2, 2, crossings=_power_crossings, turns=True),
    "==": _comparison(operator.eq),
    "!=": _comparison(operator.ne),
    "<": _comparison(operator.lt),
    "<=": _comparison(operator.le),
    ">": _comparison(operator.gt),
    ">=": _comparison(operator.ge),
    "and": Function(_all, 1, inf, "truth"),
    "or": Function(_any, 1, inf, "truth"),
    "not": Function(lambda condition: _if(condition, 0.0, 1.0), form="truth"),
}
FUNCTIONS = {
    "if": Function(_if, 3, 3, "choice"),
    "choose": CHOOSE,
    "min": Function(lambda *values: reduce(np.minimum, values), 1, inf, "extreme"),
    "max": Function(lambda *values: reduce(np.maximum, values), 1, inf, "extreme"),
    "sum": Function(lambda *values: sum(values), 1, inf, "sum"),
    "mean": Function(lambda *values: sum(values) / len(values), 1, inf, "sum"),
    "abs": Function(np.abs, crossings=lambda result, *_: [result, -result], turns=True),
    "sqrt": _invertible(np.sqrt, np.square),
    "pow": OPERATORS["^"],
    "exp": _invertible(np.exp, np.log),
    "log": _invertible(np.log, np.exp),
    "ln": _invertible(np.log, np.exp),
    "log2": _invertible(np.log2, np.exp2),
    "log10": _invertible(np.log10, lambda result: 10.0**result),
    "sin": Function(np.sin, span=(-1, 1), turns=True),
    "cos": Function(np.cos, span=(-1, 1), turns=True),
    "tan": Function(np.tan, span=(-inf, inf), turns=True),
    "floor": Function(_floor, form="steps", crossings=_whole_crossings),
    "ceil": Function(lambda value: -_floor(-value), form="steps", crossings=_whole_crossings),
    "round": Function(_round, 1, 2, "steps"),
    "mod": Function(lambda a, b: a - b * _floor(a / b), 2, 2, "steps", span=(-inf, inf), turns=True),
}
CONSTANTS = {"pi": np.pi, "true": 1.0, "false": 0.0}

"""Checks on the numbers that tune a call."""

from collections.abc import Iterable
from math import inf, isfinite
from numbers import Integral, Real

from jt_widgets.support.errors import ModelError


def whole_number(value: object, what: str, least: int = 0, most: float = inf) -> int:
    if isinstance(value, bool) or not isinstance(value, Integral) or not least <= int(value) <= most:
        wanted = f"of at least {least}" if most == inf else f"from {least} to {most}"
        raise ModelError(f"{what} is {value!r}: give a whole number {wanted}.")
    return int(value)


def finite_number(value: object, what: str, *, may_be_zero: bool = False) -> float:
    """A number above zero, or from zero up."""
    number = float(value) if isinstance(value, Real) and not isinstance(value, bool) else -1
    if not isfinite(number) or number < 0 or not (number or may_be_zero):
        raise ModelError(f"{what} is {value!r}: give a number {'of at least' if may_be_zero else 'above'} 0.")
    return number


def one_or_more(given: object) -> list[object]:
    """An argument that may be several values, one value or None, as a list."""
    if isinstance(given, Iterable) and not isinstance(given, str):
        return list(given)
    return [] if given is None else [given]

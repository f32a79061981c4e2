"""Checks on a table's size and numbers, and on its rows, which are distributions along the last axis."""

from collections.abc import Callable, Sequence

import numpy as np

from jt_widgets.support.arrays import Array, read_only
from jt_widgets.support.errors import ModelError, TooLargeError

MAX_TABLE_CELLS = 50_000_000
MAX_TABLE_AXES = 60
# For all the tables that one network works out from its rules, or fills in as uniform.
MAX_MADE_CELLS = 200_000_000
ROW_TOLERANCE = 0.01
# Rows this near to 1 stay bit for bit, so that saving and loading changes no float.
_ROUNDING = 1e-13


def as_floats(values: object, place: str, error: type[Exception] = ModelError) -> Array:
    """A read-only float64 copy of `values`."""
    try:
        array = np.array(values, dtype=np.float64, order="C")
    except (TypeError, ValueError, OverflowError) as cause:
        raise error(f"{place} must be numbers in rows of equal length ({cause}).") from None
    array += 0.0  # -0.0 would print with its sign.
    return read_only(array)


def as_weights(values: object, place: str, error: type[Exception] = ModelError) -> Array:
    """`as_floats` of numbers that must be finite and not negative."""
    array = as_floats(values, place, error)
    valid = np.isfinite(array) & (array >= 0)
    if not valid.all():
        index = tuple(np.argwhere(~valid)[0].tolist()) if array.ndim else ()
        at = f" at {list(index)}" if index else ""
        raise error(f"{place} has {array[index]}{at}: every number must be finite and not negative.")
    return array


def check_table_size(shape: Sequence[int], place: str, limit: int = MAX_TABLE_CELLS) -> None:
    """Refuse a table before it is allocated."""
    if len(shape) > MAX_TABLE_AXES:
        raise TooLargeError(place + f" would span {len(shape)} variables; the limit is {MAX_TABLE_AXES}.")
    cells = int(np.prod(shape, dtype=object))
    if cells > limit:
        raise TooLargeError(
            place + f" would have {cells:,} cells; the limit is {limit:,}. "
            "Use fewer states, or group some of its variables under a new one."
        )


def checked_rows(
    table: Array, place: Callable[[tuple[int, ...]], str], error: type[Exception] = ModelError
) -> Array:
    """Normalise rounded rows, and refuse any other that misses 1. `place` names a row by its index."""
    with np.errstate(over="ignore"):
        sums = table.sum(axis=-1, keepdims=True)
    miss = np.abs(sums - 1)
    if miss.max(initial=0) <= _ROUNDING:
        return table
    refused = miss > ROW_TOLERANCE + 1e-9
    if refused.any():
        index = tuple(np.argwhere(refused)[0].tolist())
        raise error(place(index[:-1]) + f" sums to {sums[index]:.6g}: make it sum to 1.")
    return read_only(np.where(miss > _ROUNDING, table / sums, table))


def normalised_rows(weights: Array) -> Array:
    """Scale each row to sum to 1. A row of zeros becomes uniform."""
    sums = weights.sum(axis=-1, keepdims=True)
    scaled = np.divide(weights, sums, out=np.full(weights.shape, 1 / weights.shape[-1]), where=sums > 0)
    return np.where(np.abs(sums - 1) > _ROUNDING, scaled, weights)

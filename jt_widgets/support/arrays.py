"""Arithmetic on arrays of probabilities and of their logarithms."""

import sys
from collections.abc import Callable
from math import ulp
from typing import TypeAlias, cast

import numpy as np
from numpy.typing import NDArray

Array: TypeAlias = NDArray[np.float64]
Mask: TypeAlias = NDArray[np.bool_]
Index: TypeAlias = NDArray[np.intp]

# The probability of a state that is possible, but too unlikely for a float. Only the impossible gets 0.
LEAST_POSITIVE = ulp(0)
# Utilities that differ by less than this share of their size may differ only by rounding, and so they tie.
ROUNDING = 2e-14

# sum_by(groups, values). NumPy's stubs say that bincount gives integers even with weights.
sum_by = cast(Callable[..., Array], np.bincount)
# WebAssembly has no floating-point flags, so `np.errstate` raises nothing there.
REPORTS_UNDERFLOW = sys.platform != "emscripten"


def read_only(array: Array) -> Array:
    array.setflags(write=False)
    return array


def log_of(values: Array) -> Array:
    with np.errstate(divide="ignore"):
        return np.log(values)


def kept_positive(probabilities: Array, possible: NDArray[np.bool_]) -> Array:
    """Lifts, in place, the possible cells that were rounded to 0."""
    return np.maximum(probabilities, LEAST_POSITIVE, out=probabilities, where=possible)


@np.errstate(under="ignore", invalid="ignore")
def shares(logs: Array, axis: int = 0) -> Array:
    """The distribution along `axis` that has these log weights, or NaN where there is no weight at all."""
    weights = np.exp(logs - logs.max(axis, keepdims=True))
    weights /= weights.sum(axis, keepdims=True)
    return kept_positive(weights, logs > -np.inf)


@np.errstate(under="ignore")
def log_sum_by(groups: Index, logs: Array, count: int) -> Array:
    """For each of `count` groups, the log of the sum of its members."""
    peaks = np.full(count, np.finfo(float).min)
    np.maximum.at(peaks, groups, logs)
    peaks += log_of(sum_by(groups, np.exp(logs - peaks[groups]), count))
    return peaks


def draw(weights: Array, uniform: Array) -> Index:
    """A possible column for each uniform number, from its row of `weights` or from the only row."""
    bounds = weights.cumsum(axis=-1)
    columns: Index = (bounds <= uniform[:, None] * bounds[..., -1:]).sum(axis=1)
    return columns


def chunks(count: int, size: int) -> list[slice]:
    return [slice(start, min(start + size, count)) for start in range(0, count, size)]


def equal_rows(table: NDArray[np.integer]) -> tuple[Index, Index]:
    """The first of each group of equal rows, and each row's group."""
    rows = np.ascontiguousarray(table)
    # Comparing rows as bytes is far quicker than np.unique(axis=0).
    _, first, groups = np.unique(
        rows.view(f"V{rows[0].nbytes}").ravel(), return_index=True, return_inverse=True
    )
    return first, groups

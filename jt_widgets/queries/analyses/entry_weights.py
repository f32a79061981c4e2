"""The total weight as each table entry goes from 0 to 1, from its derivatives by all the entries."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from itertools import accumulate
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from jt_widgets.model import Node
from jt_widgets.support.arrays import Array, log_of

# Two logs that are closer than this, relative to their size, differ by rounding alone.
_ROUNDING = 1e-14


class Stack(NamedTuple):
    """Nodes whose tables have one shape, so that they can be worked on together along a first axis.

    `at_zero` and `at_one` are the log weights when an entry is 0 and when it is 1. Their first axis is with
    the target's state and without it, and the others are by node and entry.
    """

    names: list[str]
    tables: Array
    at_zero: Array
    at_one: Array
    # The entries that would make an open end possible, and so the mean unknown. False if there is none.
    opens: NDArray[np.bool_] | bool


def stacked(nodes: Sequence[Node], varied: Collection[str], log_slopes: Array) -> list[Stack]:
    """Some nodes by shape. `log_slopes` are with the target, without it, and perhaps in its open ends."""
    alike = defaultdict(list)
    for node, end in zip(nodes, accumulate(node.table.size for node in nodes), strict=True):
        if node.name in varied:
            alike[node.table.shape].append((node, log_slopes[:, end - node.table.size : end]))
    stacks = []
    for members in alike.values():
        tables = np.array([node.table for node, _ in members])
        at_zero, at_one = _ends(tables, np.concatenate([logs for _, logs in members], axis=1))
        opens = len(log_slopes) > 2 and np.maximum(at_zero[2], at_one[2]) > -np.inf
        names = [node.name for node, _ in members]
        stacks.append(Stack(names, tables, at_zero[:2], at_one[:2], opens))
    return stacks


@np.errstate(under="ignore", invalid="ignore")
def _ends(tables: Array, log_slopes: Array) -> list[Array]:
    """The log weights with each entry at 0, and those with it at 1."""
    states = tables.shape[-1]
    entries = log_of(tables).reshape(len(tables), -1, states)
    slopes = log_slopes.reshape(-1, *entries.shape)
    other_rows = _sum_of_others(np.logaddexp.reduce(entries + slopes, axis=-1, keepdims=True), axis=-2)
    if states == 1:
        rest_of_row = slopes
    else:
        # The other entries of a row that is certain of this one get equal shares.
        room, evenly = _sum_of_others(entries, axis=-1), _sum_of_others(slopes, axis=-1) - np.log(states - 1)
        rest_of_row = np.where(room > -np.inf, _sum_of_others(entries + slopes, axis=-1) - room, evenly)
    return [np.logaddexp(other_rows, row).reshape(-1, *tables.shape) for row in (rest_of_row, slopes)]


def _sum_of_others(logs: Array, axis: int) -> Array:
    """For each place along `axis`, the log of the sum of all but it. Subtracting it could cancel the sum."""
    logs = logs.swapaxes(0, axis)
    others = np.full(logs.shape, -np.inf)
    others[1:] = np.logaddexp.accumulate(logs[:-1])
    others[:-1] = np.logaddexp(others[:-1], np.logaddexp.accumulate(logs[:0:-1])[::-1])
    return others.swapaxes(0, axis)


@np.errstate(all="ignore")
def share_slopes(stack: Stack, log_z: float) -> Array:
    """The quotient rule leaves (with(1) · without(0) − with(0) · without(1)) / Z²."""
    rise, fall = stack.at_one[0] + stack.at_zero[1], stack.at_zero[0] + stack.at_one[1]
    larger, gap = np.maximum(rise, fall), np.abs(rise - fall)
    slopes = np.sign(rise - fall) * np.exp(larger - 2 * log_z + np.log(-np.expm1(-gap)))
    return np.where(gap > _ROUNDING * (1 + np.abs(larger) + abs(log_z)), slopes, 0.0)

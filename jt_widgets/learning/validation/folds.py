"""Dealing the cases into folds that each have the same mix of the target's states."""

from collections.abc import Iterator
from math import prod

import numpy as np

from jt_widgets.io.tables import GAP, Cases
from jt_widgets.learning.weights import are_distinct
from jt_widgets.model import Network
from jt_widgets.support.arrays import Array, Index
from jt_widgets.support.errors import EvidenceError
from jt_widgets.support.numerals import counted

# NumPy cannot draw without replacement from more.
_MOST_CASES = 10**9 - 1


def can_be_dealt_by_case(network: Network, cases: Cases, weights: Array) -> bool:
    """Whether counts are whole, of rows that differ, and large enough for cases to be alike by chance."""
    rows = np.flatnonzero(cases.filled_rows & (weights > 0))
    counts = weights[rows]
    combinations = prod(len(network.states[name]) for name in cases.states)
    if (counts == 1).all() or (counts % 1).any() or not combinations <= int(counts.sum()) <= _MOST_CASES:
        return False
    return are_distinct([column[rows] for column in cases.states.values()])


def held_out_groups(
    classes: Index, weights: Array, groups: Index, folds: int, random: np.random.Generator
) -> Iterator[Array]:
    """`held_out_weights` for rows that stay with their group. A group has the class of its first row."""
    is_tested = (classes != GAP) & (weights > 0)
    _, first, places = np.unique(groups[is_tested], return_index=True, return_inverse=True)
    if len(first) < folds:
        raise EvidenceError(
            f"The rows make {counted(len(first), 'group')}, too few for {folds:,} folds. "
            "Use fewer folds, or smaller groups."
        )
    group_classes = classes[is_tested][first]
    for taken in held_out_weights(group_classes, np.ones(len(first)), folds, random, by_case=False):
        held_out = np.zeros(len(weights))
        held_out[is_tested] = weights[is_tested] * taken[places]
        yield held_out


def held_out_weights(
    classes: Index, weights: Array, folds: int, random: np.random.Generator, *, by_case: bool
) -> Iterator[Array]:
    """For each fold, how much of each row's weight it tests. A row with no class is never tested.

    `by_case` deals each of a row's cases by itself. Otherwise a row stays whole.
    """
    left = np.where((classes != GAP) & (weights > 0), weights if by_case else 1, 0).astype(np.int64)
    if (total := int(left.sum())) < folds:
        raise EvidenceError(
            f"The target has a value in {counted(total, 'case' if by_case else 'row')}, "
            f"too few for {folds:,} folds. Use fewer folds, or more rows."
        )
    groups = [np.flatnonzero(classes == state) for state in np.unique(classes[left > 0])]
    # The classes are lined up and dealt in turn, so the folds' sizes differ by one at most.
    ends = np.cumsum([0, *(left[rows].sum() for rows in groups)])
    for fold in range(folds):
        taken = np.zeros_like(left)
        for rows, share in zip(groups, np.diff((ends + folds - 1 - fold) // folds), strict=True):
            taken[rows] = random.multivariate_hypergeometric(left[rows], share)
        left -= taken
        yield taken.astype(float) if by_case else np.where(taken, weights, 0)

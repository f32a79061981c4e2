"""Directed graphs, as each variable's parents in a mask of bits."""

from collections.abc import Iterable, Sequence
from graphlib import TopologicalSorter
from typing import NamedTuple, TypeAlias

Mask: TypeAlias = int
Parents: TypeAlias = Sequence[Mask]


class ArcConstraints(NamedTuple):
    """For each variable, the parents that it must have, and those that it may have, which include them."""

    required: Parents
    allowed: Parents


def members(mask: Mask) -> list[int]:
    found = []
    while mask:
        found.append((mask & -mask).bit_length() - 1)
        mask &= mask - 1
    return found


def mask_of(variables: Iterable[int]) -> Mask:
    return sum(1 << variable for variable in set(variables))


def arcs_of(parents: Parents) -> list[tuple[int, int]]:
    return [(parent, child) for child, mask in enumerate(parents) for parent in members(mask)]


def parents_first(parents: Parents) -> list[int]:
    return list(TopologicalSorter(dict(enumerate(map(members, parents)))).static_order())


def leads_to(parents: Parents, source: int, targets: Mask) -> bool:
    """Whether `source` is among `targets` or their ancestors."""
    seen = frontier = targets
    while frontier and not seen >> source & 1:
        above = 0
        for variable in members(frontier):
            above |= parents[variable]
        frontier, seen = above & ~seen, seen | above
    return bool(seen >> source & 1)

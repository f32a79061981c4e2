"""Graphs as one integer of neighbour bits per vertex, and what the search needs to know about them."""

from collections.abc import Iterator, Sequence
from time import monotonic
from typing import TypeAlias

BitGraph: TypeAlias = dict[int, int]


def members(bits: int) -> Iterator[int]:
    while bits:
        lowest = bits & -bits
        yield lowest.bit_length() - 1
        bits ^= lowest


def remove(graph: BitGraph, vertex: int) -> int:
    """Eliminate a vertex in place, and give the neighbours that it had."""
    near = graph.pop(vertex)
    for other in members(near):
        graph[other] = (graph[other] | near) ^ (1 << other | 1 << vertex)
    return near


def components(graph: BitGraph) -> Iterator[BitGraph]:
    left = sum(1 << vertex for vertex in graph)
    while left:
        part, frontier = {}, left & -left
        while frontier:
            left ^= frontier
            reached = 0
            for vertex in members(frontier):
                part[vertex] = graph[vertex]
                reached |= graph[vertex]
            frontier = reached & left
        yield part


def width_of(graph: BitGraph, order: Sequence[int]) -> int:
    """Only the neighbour that goes first inherits a vertex's neighbours, so no fill-in is written out."""
    graph, width, gone = dict(graph), 0, 0
    time = {vertex: turn for turn, vertex in enumerate(order)}
    for vertex in order:
        gone |= 1 << vertex
        near = graph[vertex] & ~gone
        width = max(width, near.bit_count())
        if width >= len(order) - time[vertex] - 1:
            break
        if near:
            graph[min(members(near), key=time.__getitem__)] |= near
    return width


def is_safe(graph: BitGraph, vertex: int, bound: int) -> bool:
    """Whether some best order starts here, given that the width will be at least `bound`.

    That holds if the neighbours are a clique, or are few enough and a clique but for one of them.
    """
    near = graph[vertex]
    # The neighbours that are an end of every missing edge so far.
    culprits = near if near.bit_count() <= bound else 0
    for other in members(near):
        if missing := (near & ~graph[other]) ^ 1 << other:
            culprits &= 1 << other | (missing if missing.bit_count() == 1 else 0)
            if not culprits:
                return False
    return True


def contraction_bound(graph: BitGraph, bound: int, enough: int, deadline: float) -> int:
    """Minor-min-width: the least degree of any minor is at most the treewidth. Never below `bound`."""
    graph = dict(graph)
    degrees = {vertex: near.bit_count() for vertex, near in graph.items()}
    while len(graph) > bound + 1 and bound < enough and monotonic() < deadline:
        vertex = min(degrees, key=degrees.__getitem__)
        bound = max(bound, degrees.pop(vertex))
        near = graph.pop(vertex)
        if not near:
            continue
        others = list(members(near))
        # The fewer neighbours the two share, the more edges survive the contraction.
        _, _, kept = min(((graph[other] & near).bit_count(), degrees[other], other) for other in others)
        for other in others:
            gained = near if other == kept else 1 << kept
            graph[other] = (graph[other] | gained) & ~(1 << other | 1 << vertex)
            degrees[other] = graph[other].bit_count()
    return bound

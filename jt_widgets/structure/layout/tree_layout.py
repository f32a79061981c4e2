"""A compact layout of a rooted tree."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import accumulate

import networkx as nx

from jt_widgets.structure.graph import Position

_GAP = 12
# A tree that is no wider than this can be read in its pane as it hangs.
_READABLE_WIDTH = 900
# Trees are expected to hang, so one lies on its side only to be this much larger.
_LEAST_GAIN = 1.3


@dataclass
class _Contour:
    """A subtree's left and right edge at each depth, deepest first, all offset by `shift`."""

    edges: list[tuple[float, float]]
    shift: float = 0


def tree_centre(edges: Sequence[tuple[int, int]]) -> int:
    """The middle of a longest path, which is the root that makes the tree shallowest."""
    tree = nx.empty_graph(len(edges) + 1)
    tree.add_edges_from(edges)
    *_, end = nx.single_source_shortest_path_length(tree, 0)
    *_, other_end = nx.single_source_shortest_path_length(tree, end)
    path: list[int] = nx.shortest_path(tree, end, other_end)
    return path[len(path) // 2]


def tree_layout(
    children: Sequence[Sequence[int]], depths: Mapping[int, int], sizes: Sequence[tuple[float, float]]
) -> list[Position]:
    """The centre of each box. `depths` has parents first. A bushy tree grows to the right."""
    hanging = _hanging(children, depths, sizes)
    if _extent(hanging) <= _READABLE_WIDTH:
        return hanging
    lying = _hanging(children, depths, [(height, width) for width, height in sizes])
    return [(y, x) for x, y in lying] if _LEAST_GAIN * _extent(lying) < _extent(hanging) else hanging


def _extent(centres: Sequence[Position]) -> float:
    """The pane is about square, so the longer side decides the zoom."""
    return float(max(max(axis) - min(axis) for axis in zip(*centres, strict=True)))


def _hanging(
    children: Sequence[Sequence[int]], depths: Mapping[int, int], sizes: Sequence[tuple[float, float]]
) -> list[Position]:
    columns = _columns(children, list(depths), [width + _GAP for width, _ in sizes])
    heights = [0.0] * (max(depths.values()) + 1)
    for vertex, depth in depths.items():
        # A wide fan of links needs more height to stay apart from the boxes beside it.
        spread = max((abs(columns[child] - columns[vertex]) for child in children[vertex]), default=0)
        heights[depth] = max(heights[depth], sizes[vertex][1] + _GAP + max(spread / 8, spread / 2 - 200))
    tops = list(accumulate(heights, initial=0.0))
    return [(round(x), round(tops[depths[v]] + sizes[v][1] / 2)) for v, x in enumerate(columns)]


def _columns(
    children: Sequence[Sequence[int]], parents_first: Sequence[int], widths: Sequence[float]
) -> list[float]:
    """The x of each vertex: siblings packed as close as their subtrees allow, with the parent centred."""
    outlines: dict[int, _Contour] = {}
    from_parent = [0.0] * len(widths)
    for vertex in reversed(parents_first):
        outline, offsets = _Contour([]), []
        for child in children[vertex]:
            offset, outline = _join(outline, outlines.pop(child))
            offsets.append(offset)
        middle = (offsets[0] + offsets[-1]) / 2 if offsets else 0
        for child, offset in zip(children[vertex], offsets, strict=True):
            from_parent[child] = offset - middle
        outline.shift -= middle
        outline.edges.append((-widths[vertex] / 2 - outline.shift, widths[vertex] / 2 - outline.shift))
        outlines[vertex] = outline
    x = [0.0] * len(widths)
    for vertex in parents_first:
        for child in children[vertex]:
            x[child] = x[vertex] + from_parent[child]
    return x


def _join(left: _Contour, right: _Contour) -> tuple[float, _Contour]:
    """Slide `right` up against `left`. Only their shared depths are touched, so a whole tree is linear."""
    shared = range(-min(len(left.edges), len(right.edges)), 0)
    offset = max((left.edges[d][1] + left.shift - right.edges[d][0] - right.shift for d in shared), default=0)
    right.shift += offset
    deeper = left if len(left.edges) >= len(right.edges) else right
    for d in shared:
        deeper.edges[d] = (
            left.edges[d][0] + left.shift - deeper.shift,
            right.edges[d][1] + right.shift - deeper.shift,
        )
    return offset, deeper

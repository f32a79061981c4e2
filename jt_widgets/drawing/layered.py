"""Layered layout: arcs point down, and no two boxes overlap."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import accumulate, pairwise
from math import ceil, sqrt
from typing import TypeAlias

from fast_sugiyama import from_edges

from jt_widgets.model import Position

Size: TypeAlias = tuple[float, float]

GAP_X = 26
GAP_Y = 42
# The room kept for an arc that passes through a layer.
_LANE = 12
_SWEEPS = 12
# Pulls boxes towards the middle: a narrow picture can be shown larger.
_GRAVITY = 0.3
# Past this many arcs, the searches for short arcs and few crossings take longer than they are worth.
_MOST_ARCS_TO_POLISH = 2500


def layered_layout(sizes: Mapping[str, Size], arcs: Sequence[tuple[str, str]]) -> dict[str, Position]:
    """The centre of each box. The arcs must not form a cycle."""
    names = list(sizes)
    number = {name: index for index, name in enumerate(names)}
    boxes = dict(enumerate(sizes.values()))
    linked = sorted({number[name] for arc in arcs for name in arc})
    # fast-sugiyama wants consecutive numbers, and numbers its own lane markers after them.
    packed = {box: index for index, box in enumerate(linked)}
    polish = len(arcs) <= _MOST_ARCS_TO_POLISH
    components = from_edges(
        [(packed[number[a]], packed[number[b]]) for a, b in arcs],
        dummy_vertices=polish,
        ranking_type="minimize" if polish else "up",
        transpose=polish,
        check_layout=False,
    )

    def box_of(vertex: int | str) -> int:
        return linked[int(vertex)] if int(vertex) < len(linked) else -int(vertex)

    parts = []
    for places, _, _, segments in components:
        by_height = defaultdict(list)
        for vertex, (_, y) in sorted(places, key=lambda place: place[1][0]):
            by_height[y].append(box_of(vertex))
        layers = [by_height[y] for y in sorted(by_height, reverse=True)]
        parts.append(_place_layers(layers, [(box_of(a), box_of(b)) for a, b in segments or ()], boxes))
    parts += [{box: (0.0, 0.0)} for box in boxes if box not in packed]
    placed = _shelve(sorted(parts, key=lambda part: (-len(part), min(part))), boxes)
    return {name: placed[box] for box, name in enumerate(names)}


def _place_layers(
    layers: list[list[int]], segments: list[tuple[int, int]], boxes: Mapping[int, Size]
) -> dict[int, Position]:
    """Coordinates for ordered layers. A layer too wide to read is staggered over several rows."""
    filled = [[vertex for vertex in layer if vertex in boxes] for layer in layers]
    widest = max(8, 1.25 * sqrt(sum(map(len, filled))))
    row_counts = [max(1, ceil(len(layer) / widest)) for layer in filled]
    offsets = []
    for layer, rows in zip(layers, row_counts, strict=True):
        lane = min(_LANE, _LANE * 2 * widest / len(layer))
        widths = [(boxes[vertex][0] + GAP_X) / rows if vertex in boxes else lane for vertex in layer]
        offsets.append(list(accumulate(((a + b) / 2 for a, b in pairwise(widths)), initial=0.0)))
    x = _straighten(layers, offsets, segments)

    centres, top = {}, 0.0
    for layer, rows in zip(filled, row_counts, strict=True):
        for row in filter(None, (layer[start::rows] for start in range(rows))):
            height = max(boxes[box][1] for box in row)
            centres.update({box: (x[box], top + height / 2) for box in row})
            top += height + GAP_Y
    return centres


def _straighten(
    layers: list[list[int]], offsets: list[list[float]], segments: list[tuple[int, int]]
) -> dict[int, float]:
    """Move each vertex towards its neighbours, keeping each layer's order and least distances."""
    neighbours = defaultdict(list)
    for a, b in sorted(segments):
        neighbours[a].append(b)
        neighbours[b].append(a)
    rows = list(zip(layers, offsets, strict=True))
    x = {v: offset - row[-1] / 2 for layer, row in rows for v, offset in zip(layer, row, strict=True)}
    for _ in range(_SWEEPS):
        for layer, row in rows:
            wanted = [sum(x[n] for n in neighbours[v]) / (len(neighbours[v]) + _GRAVITY) for v in layer]
            shifts = _nearest_rising([target - offset for target, offset in zip(wanted, row, strict=True)])
            x.update((v, shift + offset) for v, shift, offset in zip(layer, shifts, row, strict=True))
        rows.reverse()
    return x


def _nearest_rising(values: list[float]) -> list[float]:
    """The nearest list that never falls. Wherever the values fall, neighbours are replaced by their mean."""
    pools: list[tuple[float, int]] = []
    for total in values:
        count = 1
        while pools and pools[-1][0] / pools[-1][1] > total / count:
            earlier_total, earlier_count = pools.pop()
            total, count = total + earlier_total, count + earlier_count
        pools.append((total, count))
    return [total / count for total, count in pools for _ in range(count)]


def _shelve(parts: list[dict[int, Position]], boxes: Mapping[int, Size]) -> dict[int, Position]:
    """Set disconnected parts side by side, in rows."""
    frames = []
    for part in parts:
        xs = [x + side * boxes[box][0] / 2 for box, (x, _) in part.items() for side in (-1, 1)]
        ys = [y + side * boxes[box][1] / 2 for box, (_, y) in part.items() for side in (-1, 1)]
        frames.append((min(xs), min(ys), max(xs) - min(xs) + 2 * GAP_X, max(ys) - min(ys) + GAP_Y))
    shelf_width = 1.5 * sqrt(sum(width * height for _, _, width, height in frames))
    placed: dict[int, Position] = {}
    shelf_x = shelf_y = shelf_height = 0.0
    for part, (left, top, width, height) in zip(parts, frames, strict=True):
        if shelf_x and shelf_x + width > shelf_width:
            shelf_x, shelf_y, shelf_height = 0, shelf_y + shelf_height, 0
        placed.update(
            {box: (round(x - left + shelf_x), round(y - top + shelf_y)) for box, (x, y) in part.items()}
        )
        shelf_x, shelf_height = shelf_x + width, max(shelf_height, height)
    return placed

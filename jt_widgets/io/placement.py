"""Positions for the variables of a network that lacks them, on the canvas and in files that need them."""

from itertools import count
from statistics import fmean
from typing import TypeVar

import networkx as nx
import numpy as np

from jt_widgets.model import Network, Position, Variable
from jt_widgets.model.monitor_size import MONITOR_WIDTH, MOST_ROWS, monitor_height, monitor_size
from jt_widgets.structure.layout.layered import GAP_X, GAP_Y, LAPTOP, Size, layered_layout

N = TypeVar("N", bound=Network)


def size_of(variable: Variable) -> tuple[int, int]:
    """The width and height of a variable's monitor. A decision's options are rows even if numbers."""
    if variable.role == "decision":
        return MONITOR_WIDTH, monitor_height(min(len(variable.states), MOST_ROWS))
    return monitor_size(variable.states, bool(variable.equation))


def laid_out(network: N, pane: Size = LAPTOP) -> N:
    """The network with a fresh layered layout, for a pane of so many pixels."""
    sizes = {name: size_of(network[name]) for name in network}
    sizes = {name: (width, height + network.strip_height) for name, (width, height) in sizes.items()}
    arcs = network.arcs or _away_from_first(network)
    return network.with_positions(layered_layout(sizes, arcs, pane))


def is_mostly_placed(network: Network) -> bool:
    return 2 * len(network.positions) >= len(network)


def placed(network: N) -> N:
    """The network with all positions known. A few missing ones are added without moving the rest."""
    if not is_mostly_placed(network):
        return laid_out(network)
    for name in [name for name in network if name not in network.positions]:
        network = network.with_positions({name: free_spot(network, name, _near_neighbours(network, name))})
    return network


def free_spot(network: Network, name: str, wanted: Position) -> Position:
    """The place nearest to `wanted`, in its row, where this variable's monitor covers no other."""
    others = [other for other in network.positions if other != name]
    centres = np.array([network.positions[other] for other in others]).reshape(-1, 2)
    sizes = np.array([size_of(network[other]) for other in others]).reshape(-1, 2)
    own = size_of(network[name])
    reach = (sizes + own) / 2 + GAP_X / 2 + (0, network.strip_height)
    spots = ((wanted[0] + side * step * own[0] / 4, wanted[1]) for step in count() for side in (1, -1))
    return next(spot for spot in spots if not (np.abs(centres - spot) < reach).all(axis=1).any())


def with_room(network: N, before: Network) -> N:
    """The network with its rows moved apart, where a monitor that has grown since `before` crowds another."""
    for name in network:
        width, height = size_of(network[name])
        if (growth := height - size_of(before[name])[1]) <= 0:
            continue
        (x, y), places = network.positions[name], network.positions.items()
        in_line = [(other, abs(b - y)) for other, (a, b) in places if abs(a - x) < width and b != y]
        if any(apart < (height + size_of(network[other])[1] + GAP_Y) / 2 for other, apart in in_line):
            network = network.with_positions(
                {n: (a, b + np.sign(b - y) * growth / 2) for n, (a, b) in places}
            )
    return network


def with_room_for_strips(network: N, before: Network) -> N:
    """The network with its rows spread out as its monitors gain their strips, or closed up again."""
    if {network.positions[name] == before.positions[name] for name in network if name in before} != {True}:
        # Its places were made for it.
        return network
    least_row = monitor_height(2) + GAP_Y
    scale = (least_row + network.strip_height) / (least_row + before.strip_height)
    return network.with_positions({n: (x, round(y * scale, 6)) for n, (x, y) in network.positions.items()})


def _near_neighbours(network: Network, name: str) -> Position:
    known = network.positions
    above = [a for a, b in network.edges if b == name and a in known]
    below = [b for a, b in network.edges if a == name and b in known]
    anchors, direction = (below, -1) if below and not above else (above or list(known), 1)
    last = max(anchors, key=lambda anchor: direction * known[anchor][1])
    heights = size_of(network[last])[1] + size_of(network[name])[1]
    gap = GAP_Y + network.strip_height
    return round(fmean(known[a][0] for a in anchors)), known[last][1] + direction * (heights / 2 + gap)


def _away_from_first(network: Network) -> list[tuple[str, str]]:
    """Undirected edges as arcs between breadth-first layers. Edges inside a layer do not shape the layout."""
    graph = nx.Graph(network.edges)
    depth: dict[str, int] = {}
    for name in graph:
        if name not in depth:
            depth.update(nx.single_source_shortest_path_length(graph, name))
    return [(a, b) if depth[a] < depth[b] else (b, a) for a, b in network.edges if depth[a] != depth[b]]

"""The scene of a tree of cliques, with a separator on each edge."""

from collections.abc import Collection, Mapping, Sequence
from math import prod, sqrt
from typing import Literal

import networkx as nx

from jt_widgets.model import Network
from jt_widgets.structure.layout.tree_layout import tree_centre, tree_layout
from jt_widgets.support.numerals import counted
from jt_widgets.views.scenes.routing import routed
from jt_widgets.views.scenes.scene import Box, Link, Scene, broken, clipped, link, text_width

_LINE_HEIGHT = 16
_MOST_LINES = 8
_TITLE_WIDTH = 170


def clique_scene(
    network: Network,
    cliques: Sequence[Sequence[str]],
    edges: Sequence[tuple[int, int]],
    root: int | None = None,
    *,
    is_uncut: bool = False,
    marks: Mapping[int | None, str] | None = None,
) -> Scene:
    """A clique tree's scene. Cliques have the ids c0, c1, ... and separators s0, s1, ..., in the given order.

    The tree hangs from `root`, or else from its centre. An exported picture `is_uncut`: it names all in full.
    `marks` has a caption for some cliques, by their numbers.
    """
    if not cliques:
        return {"boxes": [], "links": []}
    graph = nx.empty_graph(len(cliques))
    graph.add_edges_from((a, b, {"number": number}) for number, (a, b) in enumerate(edges))
    root = tree_centre(edges) if root is None else root
    boxes = [
        _box(network, f"c{number}", "clique", clique, is_uncut, (marks or {}).get(number, ""))
        for number, clique in enumerate(cliques)
    ]
    links: list[Link] = []
    children: list[list[int]] = [[] for _ in range(len(cliques) + len(edges))]
    depth = {root: 0}
    for parent, child in nx.bfs_edges(graph, root):
        shared = [name for name in cliques[child] if name in cliques[parent]]
        separator = len(boxes)
        boxes.append(_box(network, f"s{graph[parent][child]['number']}", "separator", shared, is_uncut))
        for upper, lower in (parent, separator), (separator, child):
            children[upper].append(lower)
            depth[lower] = depth[upper] + 1
            links.append(link(boxes[upper]["id"], boxes[lower]["id"], "tree"))

    centres = tree_layout(children, depth, [(box["width"], box["height"]) for box in boxes])
    for box, centre in zip(boxes, centres, strict=True):
        box["x"], box["y"] = centre
    return routed({"boxes": [boxes[number] for number in depth], "links": links})


def clique_holding(cliques: Sequence[Sequence[str]], variables: Collection[str] | None) -> int | None:
    """The first clique that has all of `variables`."""
    holding = (number for number, clique in enumerate(cliques) if set(variables or ()) <= set(clique))
    return next(holding, None) if variables else None


def _box(
    network: Network,
    id: str,
    kind: Literal["clique", "separator"],
    variables: Sequence[str],
    is_uncut: bool,
    mark: str = "",
) -> Box:
    font_size = 13 if kind == "clique" else 11
    # A line break in a title would add a line that the box has no room for.
    titles = [" ".join(network.titles[name].split()) for name in variables]
    lines = _title_lines(titles, font_size, is_uncut) or ["∅"]
    cells = prod(len(network.states[name]) for name in variables)
    caption = mark or counted(cells, "cell")
    text = max(text_width(caption, 10), *(text_width(line, font_size) for line in lines))
    box: Box = {
        "id": id,
        "kind": kind,
        "x": 0,
        "y": 0,
        "width": round(text) + (18 if kind == "clique" else 10),
        "height": len(lines) * _LINE_HEIGHT + (24 if kind == "clique" else 15),
        "lines": lines,
        "variables": list(variables),
        "caption": caption,
    }
    return {**box, "isMarked": True} if mark else box


def _title_lines(titles: list[str], font_size: int, is_uncut: bool) -> list[str]:
    titles = titles if is_uncut else [clipped(title, _TITLE_WIDTH) for title in titles]
    room = max(100, sqrt(2.5 * _LINE_HEIGHT * text_width(", ".join(titles), font_size)))
    lines: list[list[str]] = []
    for title in titles:
        if lines and text_width(", ".join([*lines[-1], title]), font_size) <= room:
            lines[-1].append(title)
        else:
            lines.append([title])
    if is_uncut:
        # The commas tell a title's second line from the next title.
        texts = [", ".join(line) + ", " * (line is not lines[-1]) for line in lines]
        return [
            part for text in texts for part in broken(text, max(room + font_size, _TITLE_WIDTH), font_size)
        ]
    if len(lines) > _MOST_LINES:
        lines[_MOST_LINES - 1 :] = [[f"and {sum(map(len, lines[_MOST_LINES - 1 :]))} more"]]
    return [", ".join(line) for line in lines]

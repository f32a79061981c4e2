"""The pictures of a lesson's steps, as scenes."""

from collections.abc import Mapping, Sequence
from math import atan2, degrees
from typing import TypedDict

import numpy as np

from jt_widgets.io.placement import placed
from jt_widgets.model import MarkovNetwork, Network, Position
from jt_widgets.teaching.pictures import Line, Picture, Place, TreeShape
from jt_widgets.views.scenes.clique_scene import clique_scene
from jt_widgets.views.scenes.graph_scenes import roles_of, variable_scene
from jt_widgets.views.scenes.routing import routed
from jt_widgets.views.scenes.scene import Box, Link, Scene, halfway, link

# Room for arrowheads, labels and badges, which the workbench's pictures do not have.
_TREE_STRETCH = (1.08, 1.2)
_WIDEST_GRAPH = 1.1
_ROW_PITCH = 76
_GAP = 26
# Every pair of boxes is compared, so a larger graph stays as it is.
_MOST_SQUEEZED = 1200
# A separator's text grows to the size of a clique's in a picture that is zoomed out.
_SEPARATOR_GROWTH = 1.12


class Drawn(TypedDict):
    """A step's picture. Those with the same `layout` have their boxes in the same places."""

    title: str
    layout: int
    scene: Scene


def box_id(place: Place) -> str:
    return f"c{place}" if isinstance(place, int) else f"v{place}"


class Stage:
    """Draws a lesson's pictures. Each graph is laid out once, so boxes stay in place from step to step."""

    def __init__(self, network: Network, *, is_uncut: bool = False) -> None:
        # The formulas use names, so the boxes must not show labels.
        self._network = MarkovNetwork(network.states, []).with_positions(placed(network).positions)
        self._roles, self._is_uncut = roles_of(network), is_uncut
        self._layouts: dict[TreeShape | None, list[Box]] = {}
        self._last_routes: dict[TreeShape | None, tuple[object, list[list[Position]]]] = {}

    def draw(self, picture: Picture) -> Drawn:
        tree = picture.tree
        separators = {frozenset[Place](edge): f"s{n}" for n, edge in enumerate(tree.edges if tree else ())}
        badges = {box_id(place): text for place, text in picture.badges.items()}
        looks = dict.fromkeys(map(box_id, picture.faint), "is-faint")
        looks |= dict.fromkeys(map(box_id, picture.lit), "is-lit")
        if picture.subject is not None:
            looks[box_id(picture.subject)] = "is-lit is-subject"
        drawn: list[tuple[Line, Link]] = []
        for line in picture.lines:
            a, b = box_id(line.a), box_id(line.b)
            if tree and line.kind in ("tree", "message"):
                separator = separators[frozenset(line[:2])]
                drawn += [(line, link(a, separator, "tree")), (line, link(separator, b, "tree"))]
                looks[separator] = f"is-{line.look}" if line.look else ""
            elif line.kind != "message":
                drawn.append((line, link(a, b, line.kind)))
        boxes: list[Box] = [
            {**box, "look": looks.get(box["id"], ""), "badge": badges.get(box["id"], "")}
            for box in self._boxes(tree)
            if box["kind"] != "separator" or box["id"] in looks
        ]
        scene: Scene = {"boxes": boxes, "links": [each for _, each in drawn]}
        for (line, each), route in zip(drawn, self._routes(tree, scene), strict=True):
            each["route"], each["look"] = route, line.look
            if line.kind == "message":
                each["kind"] = "arc"
        _add_tags(picture.lines, {line[:2]: each for line, each in drawn})
        return {"title": picture.title, "layout": list(self._layouts).index(tree), "scene": scene}

    def _routes(self, tree: TreeShape | None, scene: Scene) -> list[list[Position]]:
        """Routing takes most of a picture's time, and most steps have the links of the step before."""
        links = [(each["source"], each["target"], each["kind"]) for each in scene["links"]]
        if tree not in self._last_routes or self._last_routes[tree][0] != links:
            self._last_routes[tree] = links, [each["route"] for each in routed(scene)["links"]]
        return self._last_routes[tree][1]

    def _boxes(self, tree: TreeShape | None) -> list[Box]:
        if tree not in self._layouts:
            scene = (
                clique_scene(self._network, *tree, is_uncut=self._is_uncut)
                if tree
                else variable_scene(self._network, [], roles=self._roles)
            )
            across, down = _TREE_STRETCH if tree else _graph_stretch(scene["boxes"])
            for box in scene["boxes"]:
                box["id"] = box["id"] if tree else box_id(box["id"])
                box["x"], box["y"] = round(box["x"] * across), round(box["y"] * down)
                if box["kind"] == "separator":
                    box["width"] = round(box["width"] * _SEPARATOR_GROWTH)
            self._layouts[tree] = scene["boxes"]
        return self._layouts[tree]


def _graph_stretch(boxes: list[Box]) -> tuple[float, float]:
    """Draws a graph together as far as its boxes allow, since a lesson shows only a part of a large one."""
    if len(boxes) > _MOST_SQUEEZED:
        return 1, 1
    x, y, widths = np.array([(box["x"], box["y"], box["width"]) for box in boxes]).T
    a, b = np.triu_indices(len(boxes), 1)
    across, down, reach = abs(x[a] - x[b]), abs(y[a] - y[b]), (widths[a] + widths[b]) / 2 + _GAP
    flatten = _ROW_PITCH / max(_ROW_PITCH, min(down[across < reach], default=0))
    is_beside = down * flatten < _ROW_PITCH / 2
    squeeze = max(reach[is_beside] / np.maximum(across[is_beside], 1), default=1)
    return float(np.clip(squeeze, 0.6, _WIDEST_GRAPH)), float(flatten)


def _add_tags(lines: Sequence[Line], links: Mapping[tuple[Place, Place], Link]) -> None:
    """A message between variables is only a tag on their link, which may point the other way."""
    for a, b, kind, _look, label in lines:
        if label:
            each, direction = (links[a, b], 1) if (a, b) in links else (links[b, a], -1)
            (x0, y0), *_, (x1, y1) = each["route"][::direction]
            angle = degrees(atan2(y1 - y0, x1 - x0)) if kind == "message" else None
            x, y = halfway(each["route"])
            each["tag"] = {"x": x, "y": y, "text": label, "angle": angle}

"""A scene with room for all its text. On screen a cut name opens when pointed at, but not in a picture."""

from collections.abc import Mapping, Sequence
from itertools import groupby
from math import floor

import numpy as np

from jt_widgets.model.monitor_size import HEADER_HEIGHT, HISTOGRAM_ROWS, PADDING, ROW_HEIGHT
from jt_widgets.views.scenes.routing import routed
from jt_widgets.views.scenes.scene import (
    DIAMOND_HEIGHT,
    DIAMOND_ROOM,
    Box,
    Scene,
    broken,
    histogram_of,
    is_diamond,
    point_width,
    row_texts,
    shows_mean_in,
    text_width,
)

LINE_HEIGHT = 15
# With more states than this, the last row counts the less probable ones.
MOST_STATES = 100
# Bold 13 px text is about as wide as plain text of this size.
_BOLD_SIZE = 14.5
_LEAST_TITLE_SCALE = 0.85
_PERCENTAGE_WIDTH = 50
_PILL_PADDING = 16


def uncut(scene: Scene, states: dict[str, list[int]], numbers: Mapping[str, Sequence[str]]) -> Scene:
    """The scene with boxes grown in height to hold all their text.

    `states` are each monitor's rows, and `numbers` what stands beside them, unless that is percentages.
    """
    boxes = [_grown(box, states.get(box["id"], []), numbers.get(box["id"], ())) for box in scene["boxes"]]
    growth = np.array([new["height"] - old["height"] for new, old in zip(boxes, scene["boxes"], strict=True)])
    if not growth.any():
        return {"boxes": boxes, "links": scene["links"]}
    for box, shift in zip(boxes, _shifts(scene["boxes"], growth.tolist()), strict=True):
        box["y"] += shift
    return routed({"boxes": boxes, "links": [link.copy() for link in scene["links"]]})


def state_lines(box: Box, state: int, numbers: Sequence[str]) -> list[str]:
    taken = text_width(numbers[state], 11.5) + 4 if numbers else _PERCENTAGE_WIDTH
    return broken(row_texts(box)[state], box["width"] - 16 - taken, 11.5)


def title_scale(box: Box) -> float:
    """A monitor's title that is a little too long shrinks, so that it keeps to one line."""
    fitting = (box["width"] - 16) / text_width("".join(box["lines"]) or " ", _BOLD_SIZE)
    return floor(fitting * 50) / 50 if _LEAST_TITLE_SCALE <= fitting < 1 else 1


def height_of(lines: list[str], first: int) -> int:
    return first + LINE_HEIGHT * (len(lines) - 1)


def _grown(box: Box, states: list[int], numbers: Sequence[str]) -> Box:
    grown = box.copy()
    if box["kind"] == "monitor":
        point = point_width(box)
        size = _BOLD_SIZE * (1 if point else title_scale(box))
        grown["lines"] = broken(box["lines"][0], box["width"] - 16 - 2 * point, size)
        rows = sum(height_of(state_lines(box, state, numbers), ROW_HEIGHT) for state in states)
        rows += ROW_HEIGHT * (HISTOGRAM_ROWS if histogram_of(box) else len(states) < len(box["states"]))
        rows += ROW_HEIGHT * (shows_mean_in(box) or not box["states"])
        grown["height"] = (
            height_of(grown["lines"], HEADER_HEIGHT) + rows + 2 * PADDING + box.get("stripHeight", 0)
        )
    elif is_diamond(box):
        grown["lines"] = broken(
            box["label"], max(box["width"] * DIAMOND_ROOM, text_width(box["lines"][0])), 13
        )
        grown["height"] = DIAMOND_HEIGHT * len(grown["lines"])
    elif box["kind"] == "variable" and "label" in box:
        room = max(box["width"] - _PILL_PADDING, text_width(box["lines"][0]))
        grown["lines"] = broken(box["label"], room, 13)
        grown["height"] += height_of(grown["lines"], 0)
    return grown


def _shifts(boxes: list[Box], growth: list[float]) -> list[float]:
    """How far each box moves down to keep its gap to all above it. Boxes that are level stay so."""
    bottoms = np.array([box["y"] + box["height"] / 2 for box in boxes])
    pushes, shifts, shift = np.zeros(len(boxes)), [0.0] * len(boxes), 0.0
    downwards = sorted(range(len(boxes)), key=lambda number: boxes[number]["y"])
    for y, group in groupby(downwards, key=lambda number: boxes[number]["y"]):
        level = list(group)
        for number in level:
            push = pushes[bottoms <= y - boxes[number]["height"] / 2].max(initial=0)
            shift = max(shift, float(push) + growth[number] / 2)
        for number in level:
            shifts[number], pushes[number] = shift, shift + growth[number] / 2
    return shifts

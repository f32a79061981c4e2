"""Scenes: boxes and links with their places, which the browser and the SVG writer both paint as given."""

import re
from functools import cache
from typing import Literal, NotRequired, TypeAlias, TypedDict
from unicodedata import east_asian_width

import numpy as np

from jt_widgets.model import Position
from jt_widgets.model.variable import Role

LinkKind: TypeAlias = Literal["arc", "lagged", "information", "cut", "edge", "marriage", "fill-in", "tree"]
# A line of text fits a diamond of this height, in this share of its width.
DIAMOND_HEIGHT, DIAMOND_ROOM = 48, 0.7
# A utility's monitor is a diamond drawn out to hold its text. Its two points are this long.
UTILITY_POINT = 18
# A line may end after a space, and after the marks that join the words of a name.
_WORD = re.compile(r"[^\s_/-]+[\s_/-]*|[\s_/-]+")


class Histogram(TypedDict):
    """The columns' widths, and where each of the axis's texts stands, as shares of the whole width."""

    widths: list[float]
    ticks: list[tuple[float, str]]


class NumberLine(TypedDict):
    """The least and greatest number of each state. None is an open end."""

    ranges: list[tuple[float | None, float | None]]
    unit: str
    showsMean: bool
    hasEquation: bool
    # What the rows read, where that is not the states' names.
    rows: list[str] | None
    histogram: Histogram | None


class StepTable(TypedDict):
    """One of a variable's tables: the name of its node, and the steps that it serves."""

    name: str
    steps: str
    isFilled: bool


class Box(TypedDict):
    """A monitor, variable, clique or separator in a scene. `x` and `y` are its centre."""

    id: str
    kind: Literal["monitor", "variable", "clique", "separator"]
    x: float
    y: float
    width: float
    height: float
    lines: list[str]
    variables: list[str]
    caption: str
    states: NotRequired[list[str]]
    label: NotRequired[str]
    note: NotRequired[str]
    isUnmeasured: NotRequired[bool]
    # The part of a monitor's height that shows time.
    stripHeight: NotRequired[int]
    # Only for a monitor of numbers.
    numberLine: NotRequired[NumberLine]
    # For a decision: the nodes that must be filled in before an option is called the best.
    awaits: NotRequired[list[str]]
    # A decision is a rectangle, and a utility a diamond. Any other box has no role.
    role: NotRequired[Role]
    # A strong root, or a clique that holds an interface between steps.
    isMarked: NotRequired[bool]
    # With time: whether it never changes, and its tables from the first step on, if it has several.
    isConstant: NotRequired[bool]
    tables: NotRequired[list[StepTable]]
    # In a lesson: its classes in the browser, and a word at its corner.
    look: NotRequired[str]
    badge: NotRequired[str]


class Tag(TypedDict):
    """A label halfway along a link. With an `angle`, in degrees, it has an arrow."""

    x: float
    y: float
    text: str
    angle: float | None


class Link(TypedDict):
    """A line between two boxes. `route` is its ends, or a quadratic curve's start, control point and end.

    A loop has two control points, and passes halfway between them. An arc from an earlier step has a `lag`.
    """

    source: str
    target: str
    kind: LinkKind
    route: list[Position]
    lag: NotRequired[int]
    # In a lesson.
    look: NotRequired[str]
    tag: NotRequired[Tag]


class Scene(TypedDict):
    """A picture as boxes and the links between them."""

    boxes: list[Box]
    links: list[Link]


def row_texts(box: Box) -> list[str]:
    return ("numberLine" in box and box["numberLine"]["rows"]) or box["states"]


def shows_mean_in(box: Box) -> bool:
    return "numberLine" in box and box["numberLine"]["showsMean"]


def histogram_of(box: Box) -> Histogram | None:
    return box["numberLine"]["histogram"] if "numberLine" in box else None


def link(source: str, target: str, kind: LinkKind) -> Link:
    """A link that `routing.routed` has yet to give its route."""
    return {"source": source, "target": target, "kind": kind, "route": []}


def halfway(route: list[Position]) -> Position:
    x, y = np.average(route, axis=0, weights={3: [1, 2, 1], 4: [0, 1, 1, 0]}.get(len(route))).tolist()
    return x, y


def text_width(text: str, font_size: float = 13) -> float:
    """A text's width in pixels. It is a generous estimate, since no font is at hand in the kernel."""
    return font_size * sum(map(_character_width, text))


def broken(text: str, width: float, font_size: float) -> list[str]:
    """`text` in lines that fit `width`, which add up to it. A word is split only if it fits no line."""
    lines, used = [""], 0.0
    for word in _WORD.findall(text):
        for piece in [word] if text_width(word.rstrip(), font_size) <= width else word:
            if lines[-1] and piece.strip() and used + text_width(piece.rstrip(), font_size) > width:
                lines.append("")
                used = 0
            lines[-1] += piece
            used += text_width(piece, font_size)
    return lines


def clipped(text: str, width: float, font_size: float = 13) -> str:
    """`text`, cut with an ellipsis where it would pass `width`."""
    if text_width(text, font_size) <= width:
        return text
    room = width / font_size - 1
    for end, character in enumerate(text):
        room -= _character_width(character)
        if room < 0:
            return text[:end] + "…"
    return text


@cache
def _character_width(character: str) -> float:
    if east_asian_width(character) in "WF":
        return 1.15
    if character in "MWmw%@":
        return 0.95
    if character in "iljtfrI .,:;'|!()":
        return 0.38
    return 0.72 if character.isupper() else 0.62


def point_width(box: Box) -> int:
    """How far each side of a monitor comes to a point. Only a utility's do."""
    return UTILITY_POINT if box.get("role") == "utility" else 0


def is_diamond(box: Box) -> bool:
    """Whether it is drawn as a diamond, as a utility is where there are no monitors."""
    return box["kind"] == "variable" and box.get("role") == "utility"

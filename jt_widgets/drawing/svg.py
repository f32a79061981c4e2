"""A scene as a stand-alone SVG picture."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from math import hypot

import numpy as np

from jt_widgets.drawing.markup import Markup, svg_picture, svg_text, tag
from jt_widgets.drawing.scene import Box, Link, Scene, clipped, halfway, text_width, wrapped
from jt_widgets.support.arrays import Array
from jt_widgets.support.monitor_size import HEADER_HEIGHT, MOST_ROWS, PADDING, ROW_HEIGHT
from jt_widgets.support.numerals import percentages

INK, MUTED, _LINE, _PAPER, _SHADE = "#1b2433", "#566174", "#7d889b", "#ffffff", "#edf1f7"
_BAR, _FINDING, _FINDING_BAR = "#a9cbf7", "#9a4a06", "#fbd08a"
_LINK_STYLES: Mapping[str, Mapping[str, object]] = {
    "marriage": {"stroke": "#8b3fd1", "stroke_width": 2, "stroke_dasharray": "7 4"},
    "fill-in": {"stroke": "#d12f5a", "stroke_width": 2.5, "stroke_dasharray": "2 4"},
    "cut": {"stroke_dasharray": "3 6"},
}
_MARGIN = 18
# Bold 13 px text is about as wide as plain text of this size.
_BOLD_SIZE = 14.5
_CAPTION_LINE = 17


@dataclass(frozen=True)
class Reading:
    """What a monitor shows: its marginal, and a word for the finding on it, if any."""

    marginal: Array
    finding: str = ""


def scene_svg(scene: Scene, readings: Mapping[str, Reading] | None = None, caption: str = "") -> str:
    points = [halfway(link["route"]) for link in scene["links"]]
    points += [
        (box["x"] + side * box["width"] / 2, box["y"] + side * box["height"] / 2)
        for box in scene["boxes"]
        for side in (-1, 1)
    ]
    left, top = np.min(points or [(0, 0)], axis=0) - float(_MARGIN)
    right, bottom = np.max(points or [(0, 0)], axis=0) + float(_MARGIN)
    width = max(right - left, min(420, text_width(caption, 12) + 2 * _MARGIN))
    lines = wrapped(caption.split(), " ", width - 2 * _MARGIN, 12)
    parts = [*map(_link, scene["links"]), *(_box(b, (readings or {}).get(b["id"])) for b in scene["boxes"])]
    for number, words in enumerate(lines):
        parts.append(_text(" ".join(words), left + _MARGIN, bottom + 10 + _CAPTION_LINE * number, 12, MUTED))
    height = bottom - top + _CAPTION_LINE * len(lines)
    return svg_picture((left, top, width, height), *parts, aria_label=caption or None)


def _link(link: Link) -> Markup:
    (x0, y0), (cx, cy), (x, y) = link["route"][0], *link["route"][-2:]
    style = {"stroke": _LINE, "stroke_width": 1.5, **_LINK_STYLES.get(link["kind"], {})}
    line = tag("path", d=f"M{x0:.1f} {y0:.1f}Q{cx:.1f} {cy:.1f} {x:.1f} {y:.1f}", fill="none", **style)
    if link["kind"] not in ("arc", "cut"):
        return line
    length = hypot(x - cx, y - cy) or 1
    dx, dy = 10 * (x - cx) / length, 10 * (y - cy) / length
    corners = [(x, y), (x - dx - 0.45 * dy, y - dy + 0.45 * dx), (x - dx + 0.45 * dy, y - dy - 0.45 * dx)]
    return tag("g", line, tag("polygon", points=" ".join(f"{a:.1f},{b:.1f}" for a, b in corners), fill=_LINE))


def _box(box: Box, reading: Reading | None) -> Markup:
    width, height = box["width"], box["height"]
    parts = _monitor(box, reading) if box["kind"] == "monitor" else _plain_box(box)
    return tag("g", *parts, transform=f"translate({box['x'] - width / 2:.1f} {box['y'] - height / 2:.1f})")


def _plain_box(box: Box) -> Iterator[Markup]:
    width, height, kind = box["width"], box["height"], box["kind"]
    radius, fill = (2, _PAPER) if kind == "separator" else (14, _SHADE)
    yield tag("rect", width=width, height=height, rx=radius, fill=fill, stroke=_LINE)
    baseline, size = (13, 11) if kind == "separator" else (18.5, 13)
    for number, line in enumerate(box["lines"]):
        yield _text(line, width / 2, baseline + 16 * number, size, INK, text_anchor="middle")
    if kind == "variable":
        yield _text(box["caption"], 0, 0, 10, MUTED, text_anchor="end")
    else:
        foot = height - (5 if kind == "separator" else 7)
        yield _text(box["caption"], width / 2, foot, 10, MUTED, text_anchor="middle")


def _monitor(box: Box, reading: Reading | None) -> Iterator[Markup]:
    width, states = box["width"], box["states"]
    finding = reading.finding if reading else ""
    yield tag("rect", width=width, height=box["height"], rx=6, fill=_PAPER)
    header = f"M0 {HEADER_HEIGHT}V6q0-6 6-6H{width - 6}q6 0 6 6V{HEADER_HEIGHT}z"
    shade, title_ink, caption_ink = (_FINDING, _PAPER, _FINDING) if finding else (_SHADE, INK, MUTED)
    yield tag("path", d=header, fill=shade)
    yield _text(clipped(box["lines"][0], width - 16, _BOLD_SIZE), 8, 17.5, 13, title_ink, font_weight=600)
    yield _text(finding or box["caption"], width - 2, box["height"] + 12, 10, caption_ink, text_anchor="end")
    shown = list(range(len(states)))
    if len(states) > MOST_ROWS:
        shown = (np.argsort(-reading.marginal, kind="stable").tolist() if reading else shown)[: MOST_ROWS - 1]
        yield _text(f"{len(states) - len(shown)} more states", 8, box["height"] - PADDING - 5, 11, MUTED)
    texts = percentages(reading.marginal) if reading else [""] * len(states)
    for row, state in enumerate(shown):
        y = HEADER_HEIGHT + PADDING + row * ROW_HEIGHT
        if reading:
            length = (width - 2 * PADDING) * float(reading.marginal[state])
            colour = _FINDING_BAR if finding else _BAR
            yield tag("rect", x=PADDING, y=y + 1, width=length, height=ROW_HEIGHT - 2, rx=2, fill=colour)
        yield _text(clipped(states[state], width - 66, 12), 8, y + 14, 12, INK)
        yield _text(texts[state], width - 8, y + 14, 12, INK, text_anchor="end")
    border = {"stroke": _FINDING, "stroke_width": 2} if finding else {"stroke": _LINE}
    yield tag("rect", width=width, height=box["height"], rx=6, fill="none", **border)


def _text(text: str, x: float, y: float, size: int, colour: str, **attributes: object) -> Markup:
    return svg_text(text, x, y, font_size=size, fill=colour, **attributes)

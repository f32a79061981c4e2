"""A scene as a stand-alone SVG picture."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from math import hypot
from typing import NamedTuple

import numpy as np

from jt_widgets.model.monitor_size import HEADER_HEIGHT, HISTOGRAM_ROWS, PADDING, ROW_HEIGHT
from jt_widgets.support.arrays import Array
from jt_widgets.support.numerals import marked, percentages
from jt_widgets.views.markup import Markup, svg_lines, svg_picture, svg_text, tag
from jt_widgets.views.scenes.full_text import (
    LINE_HEIGHT,
    MOST_STATES,
    height_of,
    state_lines,
    title_scale,
    uncut,
)
from jt_widgets.views.scenes.scene import (
    UTILITY_POINT,
    Box,
    Histogram,
    Link,
    Scene,
    broken,
    clipped,
    halfway,
    histogram_of,
    shows_mean_in,
    text_width,
)

INK, MUTED, _LINE, _PAPER, _SHADE = "#1b2433", "#566174", "#7d889b", "#ffffff", "#edf1f7"
FINDING, _FINDING_BAR, _FORCED, _CUT = "#a84e05", "#fbd08a", "#0b6e63", "#c01f36"
_LINK_STYLES: Mapping[str, Mapping[str, object]] = {
    "marriage": {"stroke": "#8b3fd1", "stroke_width": 2, "stroke_dasharray": "7 4"},
    "fill-in": {"stroke": "#d12f5a", "stroke_width": 2.5, "stroke_dasharray": "2 4"},
    "information": {"stroke_dasharray": "6 4"},
    "lagged": {"stroke_dasharray": "7 4"},
    "cut": {"stroke_dasharray": "3 6"},
}
ACCENT, _ACCENT_WASH = "#1f66d0", "#e1edfe"
_LINK_LOOKS: Mapping[str, Mapping[str, object]] = {
    "lit": {"stroke": ACCENT, "stroke_width": 2.5},
    "marked": {"stroke": _CUT, "stroke_width": 3.5},
}
# Keeps small text legible where links cross it.
_HALO = {"stroke": _PAPER, "stroke_width": 3, "paint_order": "stroke"}
_MARGIN = 18
_CAPTION_LINE = 17


class _Look(NamedTuple):
    """The colours and the corner radius of a box."""

    edge: str
    header: str
    title: str
    bar: str
    radius: int = 6


# As in the light theme of js/src/styles/monitor.css.
_LOOKS = {
    "": _Look(_LINE, _SHADE, INK, "#a9cbf7"),
    "observed": _Look(FINDING, FINDING, _PAPER, _FINDING_BAR),
    "intervened": _Look(_FORCED, _FORCED, _PAPER, "#9fe0d4", 0),
}
_SOFT = _Look(FINDING, "#fff3dd", INK, _FINDING_BAR)
_DECISION = _Look("#2c7a36", "#dcf2dc", INK, "#b2e0b4", 0)
_UTILITY, _UTILITY_WASH = "#a3367f", "#fbe9f4"


@dataclass(frozen=True)
class Reading:
    """What a monitor shows. `finding` is the kind of finding on it, and `weights` what that gives each state.

    `sign` stands before each number of an estimate, and `remark` is a small tag. Other boxes than monitors
    show only `finding` or `remark`. `numbers` stand in for the percentages, and `mean` is a utility's value.
    `prior` is drawn as ticks, and `errors` say how many digits of the marginal are sure.
    """

    marginal: Array | None = None
    finding: str = ""
    weights: Array | None = None
    sign: str = ""
    remark: str = ""
    mean: str = ""
    prior: Array | None = None
    numbers: Sequence[str] = ()
    errors: Iterable[float] = ()
    strip: Markup | None = None


def scene_svg(scene: Scene, readings: Mapping[str, Reading] | None = None, caption: str = "") -> str:
    """Paint a scene, with `readings` by box id."""
    read = {box["id"]: (readings or {}).get(box["id"], Reading()) for box in scene["boxes"]}
    states = {box["id"]: _shown_states(box, read[box["id"]]) for box in scene["boxes"]}
    scene = uncut(scene, states, {name: reading.numbers for name, reading in read.items()})
    points = [halfway(link["route"]) for link in scene["links"]]
    points += [
        (box["x"] + side * box["width"] / 2, box["y"] + side * box["height"] / 2)
        for box in scene["boxes"]
        for side in (-1, 1)
    ]
    points += [
        (box["x"] - box["width"] / 2 + _badge_width(badge) - 8, box["y"] - box["height"] / 2 - 8)
        for box in scene["boxes"]
        if (badge := box.get("badge"))
    ]
    left, top = np.min(points or [(0, 0)], axis=0) - float(_MARGIN)
    right, bottom = np.max(points or [(0, 0)], axis=0) + float(_MARGIN)
    width = max(right - left, min(420, text_width(caption, 12) + 2 * _MARGIN))
    lines = broken(caption, width - 2 * _MARGIN, 12) if caption else []
    parts = list(map(_link, scene["links"]))
    parts += [_box(box, read[box["id"]], states[box["id"]]) for box in scene["boxes"]]
    parts += [_link_tag(link) for link in scene["links"] if "tag" in link]
    if lines:
        parts.append(svg_lines(lines, left + _MARGIN, bottom + 14, _CAPTION_LINE, font_size=12, fill=MUTED))
    height = bottom - top + _CAPTION_LINE * len(lines) + 6
    return svg_picture((left, top, width, height), *parts, aria_label=caption or None)


def _link(link: Link) -> Markup:
    (x0, y0), (cx, cy), (x, y) = link["route"][0], *link["route"][-2:]
    look = link.get("look", "")
    opacity = 0.25 if look == "faint" else None
    style = {"stroke": _LINE, "stroke_width": 1.5, "opacity": opacity, **_LINK_LOOKS.get(look, {})}
    style |= _LINK_STYLES.get(link["kind"], {})
    middle = halfway(link["route"])
    turn = "Q{:.1f} {:.1f} {:.1f} {:.1f}".format(*link["route"][1], *middle) * (len(link["route"]) == 4)
    line = tag("path", d=f"M{x0:.1f} {y0:.1f}{turn}Q{cx:.1f} {cy:.1f} {x:.1f} {y:.1f}", fill="none", **style)
    if link["kind"] not in ("arc", "lagged", "information", "cut"):
        return line
    length = hypot(x - cx, y - cy) or 1
    dx, dy = 10 * (x - cx) / length, 10 * (y - cy) / length
    corners = [(x, y), (x - dx - 0.45 * dy, y - dy + 0.45 * dx), (x - dx + 0.45 * dy, y - dy - 0.45 * dx)]
    points = " ".join(f"{a:.1f},{b:.1f}" for a, b in corners)
    arrow = [line, tag("polygon", points=points, fill=style["stroke"], opacity=opacity)]
    if link["kind"] == "cut":
        cross = "M{:.1f} {:.1f}m-4-4l8 8m0-8l-8 8".format(*middle)
        arrow.append(tag("path", d=cross, stroke=_CUT, stroke_width=2))
    elif "lag" in link:
        arrow.append(
            _text(f"t-{link['lag']}", middle[0], middle[1] + 4, 11, MUTED, text_anchor="middle", **_HALO)
        )
    return tag("g", *arrow)


def _link_tag(link: Link) -> Markup:
    (x, y), text, angle = halfway(link["route"]), link["tag"]["text"], link["tag"]["angle"]
    room = 0 if angle is None else 12
    width = _badge_width(text) + room
    parts = [_badge(text, -width / 2, -8, room)]
    if angle is not None:
        turned = f"translate({width / 2 - 9:.1f} 0) rotate({angle:.0f})"
        parts.append(tag("path", d="M-4 0h8m-3-3l3 3l-3 3", fill="none", stroke=INK, transform=turned))
    return tag("g", *parts, transform=f"translate({x:.1f} {y:.1f})")


def _badge(text: str, left: float, top: float, room: float = 0) -> Markup:
    width = _badge_width(text)
    plate = tag("rect", x=left, y=top, width=width + room, height=16, rx=8, fill=_PAPER, stroke=_LINE)
    return tag("g", plate, _text(text, left + width / 2, top + 12, 11, INK, text_anchor="middle"))


def _badge_width(text: str) -> float:
    return text_width(text, 11) + 9


def _shown_states(box: Box, reading: Reading) -> list[int]:
    states = [] if histogram_of(box) else list(range(len(box.get("states", ()))))
    if len(states) <= MOST_STATES:
        return states
    if reading.marginal is not None:
        states = np.argsort(-reading.marginal, kind="stable").tolist()
    return sorted(states[: MOST_STATES - 1])


def _box(box: Box, reading: Reading, states: list[int]) -> Markup:
    width, height = box["width"], box["height"]
    if box["kind"] != "monitor":
        parts = _plain_box(box, reading)
    else:
        parts = _utility(box, reading) if box.get("role") == "utility" else _monitor(box, reading, states)
    return tag("g", *parts, transform=f"translate({box['x'] - width / 2:.1f} {box['y'] - height / 2:.1f})")


def _plain_box(box: Box, reading: Reading) -> Iterator[Markup]:
    width, height, kind, look = box["width"], box["height"], box["kind"], box.get("look", "")
    radius, fill = (2, _PAPER) if kind == "separator" else (14, _SHADE)
    edge, thickness = (FINDING, 2) if reading.finding else (_LINE, None)
    if "is-lit" in look:
        fill, edge, thickness = _ACCENT_WASH, ACCENT, 4 if "is-subject" in look else 2
    ink, fill, dashes = (MUTED, _PAPER, "3 3") if look == "is-faint" else (INK, fill, None)
    paint = {"fill": fill, "stroke": edge, "stroke_width": thickness, "stroke_dasharray": dashes}
    if box.get("role") == "utility":
        yield tag(
            "polygon",
            points=f"0,{height / 2} {width / 2},0 {width},{height / 2} {width / 2},{height}",
            **paint,
        )
    else:
        yield tag("rect", width=width, height=height, rx=0 if "role" in box else radius, **paint)
    mark = reading.finding or reading.remark
    yield _text(mark, width, -2, 10, FINDING, text_anchor="end", font_weight=600, **_HALO)
    baseline, size = (13, 11) if kind == "separator" else (18.5, 13)
    step = LINE_HEIGHT if kind == "variable" else 16
    if kind == "variable":
        baseline = (height - height_of(box["lines"], 0)) / 2 + 4.5
    yield svg_lines(box["lines"], width / 2, baseline, step, font_size=size, fill=ink, text_anchor="middle")
    if kind == "variable":
        yield _text(box["caption"], 0, 0, 10, MUTED, text_anchor="end", **_HALO)
    else:
        foot = height - (5 if kind == "separator" else 7)
        yield _text(box["caption"], width / 2, foot, 10, MUTED, text_anchor="middle")
    if badge := box.get("badge"):
        yield _badge(badge, -8, -12)


def _utility(box: Box, reading: Reading) -> Iterator[Markup]:
    width, height, point = box["width"], box["height"], UTILITY_POINT
    top = f"0,{height / 2} {point},0 {width - point},0"
    bottom = f"{width},{height / 2} {width - point},{height} {point},{height}"
    yield tag("polygon", points=f"{top} {bottom}", fill=_UTILITY_WASH, stroke=_UTILITY, stroke_width=2)
    centred = {"text_anchor": "middle", "font_weight": 600}
    yield svg_lines(box["lines"], width / 2, 20, LINE_HEIGHT, font_size=13, fill=INK, **centred)
    yield _text(reading.mean, width / 2, height - 11, 13, INK, text_anchor="middle")
    yield _text(box["caption"], width - point, height + 12, 10, MUTED, text_anchor="end", **_HALO)


def _monitor(box: Box, reading: Reading, shown: list[int]) -> Iterator[Markup]:
    width, height, look = box["width"], box["height"], _LOOKS.get(reading.finding, _SOFT)
    is_decision = box.get("role") == "decision"
    if is_decision:
        look = look._replace(radius=0) if reading.finding else _DECISION
    y, r = height_of(box["lines"], HEADER_HEIGHT), look.radius
    yield tag("rect", width=width, height=height, rx=r, fill=_PAPER)
    yield tag("path", d=f"M0 {y}V{r}q0-{r} {r}-{r}H{width - r}q{r} 0 {r} {r}V{y}z", fill=look.header)
    title_size = 13 * title_scale(box)
    yield svg_lines(
        box["lines"], 8, 17.5, LINE_HEIGHT, font_size=title_size, fill=look.title, font_weight=600
    )
    kind = "not filled in" if box["caption"] == "uniform" else box["caption"]
    kind = ", ".join(filter(None, [kind, "unmeasured" * box.get("isUnmeasured", False)]))
    tags = ", ".join(
        filter(
            None, [kind, reading.remark, reading.finding and ("decided" if is_decision else reading.finding)]
        )
    )
    yield _text(
        tags, width - 2, height + 12, 10, look.edge if reading.finding else MUTED, text_anchor="end", **_HALO
    )
    marginal, is_hard = reading.marginal, reading.finding in ("observed", "intervened")
    texts = reading.numbers or ([] if marginal is None else percentages(marginal, reading.errors))
    y += PADDING
    for state in shown:
        lines = state_lines(box, state, reading.numbers)
        row = height_of(lines, ROW_HEIGHT)
        weight = None if reading.weights is None else reading.weights[state]
        bold = 700 if is_hard and weight else None
        struck = "line-through" if not is_hard and weight == 0 else None
        if marginal is not None:
            length = (width - 2 * PADDING) * float(marginal[state])
            yield tag("rect", x=PADDING, y=y + 1, width=length, height=row - 2, rx=2, fill=look.bar)
        if reading.prior is not None:
            x = PADDING + (width - 2 * PADDING) * reading.prior[state]
            yield tag("path", d=f"M{x:.1f} {y + row - 3}l3.5 3h-7z", fill=ACCENT)
        yield svg_lines(
            lines, 8, y + 14, LINE_HEIGHT, font_size=12, fill=INK, font_weight=bold, text_decoration=struck
        )
        if texts:
            number = texts[state] if is_hard else marked(reading.sign, texts[state])
            yield _text(number, width - 8, y + 14, 12, INK, text_anchor="end", font_weight=bold)
        y += row
    if histogram := histogram_of(box):
        yield from _histogram(box, histogram, reading, y, look)
    elif left_out := len(box["states"]) - len(shown):
        yield _text(f"{left_out:,} more states", 8, y + 14, 11, MUTED)
    foot = height - box.get("stripHeight", 0)
    if reading.strip:
        yield tag("g", reading.strip, transform=f"translate({PADDING} {foot})")
    if shows_mean_in(box):
        words = reading.mean or box["numberLine"]["unit"]
        size = min(12, int(12 * (width - 2 * PADDING) / text_width(words or " ", 11.5)))
        yield _text(words, width / 2, foot - PADDING - 5, size, INK, text_anchor="middle", font_weight=600)
    thickness = 2 if reading.finding or is_decision else None
    yield tag("rect", width=width, height=height, rx=r, fill="none", stroke=look.edge, stroke_width=thickness)


def _histogram(box: Box, histogram: Histogram, reading: Reading, top: float, look: _Look) -> Iterator[Markup]:
    """A column's area is its probability. An observed state is named in the axis's place."""
    whole, tallest = box["width"] - 2 * PADDING, (HISTOGRAM_ROWS - 1) * ROW_HEIGHT
    base, widths, ticks = top + tallest, whole * np.array(histogram["widths"]), histogram["ticks"]
    if reading.marginal is not None:
        densities, lefts = reading.marginal / widths, PADDING + widths.cumsum() - widths
        priors = np.empty(0) if reading.prior is None else reading.prior / widths
        scale = tallest / priors.max(initial=densities.max())
        columns = (
            box["states"],
            percentages(reading.marginal, reading.errors),
            lefts,
            widths,
            scale * densities,
        )
        for state, number, x, width, height in zip(*columns, strict=True):
            title = tag("title", f"{state}: {marked(reading.sign, number)}")
            yield tag("rect", title, x=x, y=base - height, width=width, height=height, fill=look.bar)
        for height, x, width in zip(scale * priors, lefts, widths, strict=False):
            yield tag("path", d=f"M{x:.1f} {base - height:.1f}h{width:.1f}", stroke=ACCENT)
    if reading.weights is not None and reading.finding in ("observed", "intervened"):
        ticks = [(0.5, clipped(box["states"][reading.weights.argmax()], whole, 10))]
    yield tag("path", d=f"M{PADDING} {base}h{whole}", stroke=_LINE)
    for place, words in ticks:
        anchor = {0.0: "start", 1.0: "end"}.get(place, "middle")
        yield _text(words, PADDING + place * whole, base + 13, 10, MUTED, text_anchor=anchor)


def _text(text: str, x: float, y: float, size: int, colour: str, **attributes: object) -> Markup:
    return svg_text(text, x, y, font_size=size, fill=colour, **attributes)

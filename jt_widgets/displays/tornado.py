"""A sensitivity analysis as a tornado plot."""

from collections.abc import Iterator
from math import log10

from jt_widgets.analysis import Entry, Sensitivity
from jt_widgets.drawing.markup import Markup, svg_picture, svg_text, tag
from jt_widgets.drawing.scene import clipped
from jt_widgets.drawing.svg import INK, MUTED
from jt_widgets.support.numerals import short

_BARS, _AMOUNT = 12, 0.1
_WIDTH, _MARGIN, _TOP, _ROW = 820, 16, 62, 32
_LABEL_WIDTH, _PLOT_LEFT, _PLOT_WIDTH = 380, 460, 290
_LOWERED, _RAISED = "#f0a94b", "#4a8fe0"


def tornado_svg(sensitivity: Sensitivity) -> str:
    entries, probability = sensitivity.ranked(_BARS, _AMOUNT), sensitivity.probability
    least = min([probability, *(entry.low for entry in entries)])
    span = max([probability, *(entry.high for entry in entries)]) - least or 1
    # Enough to tell the ends of a narrow range apart.
    digits = 3 + min(6, round(log10((least + span) / span)))
    bottom = _TOP + _ROW * len(entries)

    def x_of(value: float) -> float:
        return _PLOT_LEFT + _PLOT_WIDTH * (value - least) / span

    def row(entry: Entry, y: int) -> Iterator[Markup]:
        given = ", ".join(f"{parent} = {state}" for parent, state in entry.parent_states.items())
        label, value = f"{entry.variable} = {entry.state}", f": {short(entry.value)}"
        condition = given and f"given {given}"
        yield tag("title", f"{label}{value} {condition}\nderivative {short(entry.derivative, 3)}")
        yield svg_text(clipped(label, _LABEL_WIDTH - 50, 12) + value, _MARGIN, y + (13 if given else 20))
        yield svg_text(clipped(condition, _LABEL_WIDTH, 10), _MARGIN, y + 26, font_size=10, fill=MUTED)
        colours = (_LOWERED, _RAISED) if entry.derivative > 0 else (_RAISED, _LOWERED)
        for (start, end), colour in zip(
            [(entry.low, probability), (probability, entry.high)], colours, strict=True
        ):
            width = max(0.0, x_of(end) - x_of(start))
            yield tag("rect", x=x_of(start), y=y + 6, width=width, height=_ROW - 12, fill=colour)
        yield svg_text(short(entry.low, digits), x_of(entry.low) - 5, y + 20, fill=MUTED, text_anchor="end")
        yield svg_text(short(entry.high, digits), x_of(entry.high) + 5, y + 20, fill=MUTED)

    title = (
        clipped("P({} = {})".format(*sensitivity.target), _WIDTH - 200) + f" = {short(probability, digits)}"
    )
    key = [
        "Its range as one table entry is ",
        tag("tspan", "■", fill=_LOWERED),
        " lowered or ",
        tag("tspan", "■", fill=_RAISED),
        f" raised by up to {_AMOUNT}.",
    ]
    return svg_picture(
        (0, 0, _WIDTH, bottom + _MARGIN),
        svg_text(title, _MARGIN, 26, font_size=14, font_weight=600),
        tag("text", *(key if entries else ["No single table entry moves it."]), x=_MARGIN, y=46, fill=MUTED),
        *(tag("g", *row(entry, _TOP + _ROW * number)) for number, entry in enumerate(entries)),
        tag("path", d=f"M{x_of(probability):.1f} {_TOP}V{bottom}", stroke=INK),
        font_size=12,
        fill=INK,
        aria_label=f"Tornado plot for {title}",
    )

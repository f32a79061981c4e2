"""A variable over time, as the strip at its monitor's foot. Its twin is Strip.tsx."""

import numpy as np

from jt_widgets.model.monitor_size import MONITOR_WIDTH, PADDING, STRIP_HEIGHT, has_number_line
from jt_widgets.model.states import States
from jt_widgets.support.arrays import Array
from jt_widgets.views.course_steps import Strip
from jt_widgets.views.markup import Markup, tag
from jt_widgets.views.svg import ACCENT, FINDING, INK

_WIDTH, _HEIGHT = MONITOR_WIDTH - 2 * PADDING, STRIP_HEIGHT - 7
# As in compact-monitor.css.
_TONES = (0.9, 0.25, 0.6, 0.12)


def strip_svg(strip: Strip, states: States, step: int, steps: int) -> Markup:
    """Stacked probabilities, the first state on top, or a number's mean. Marks below are findings."""
    points = np.array(strip["points"])
    width = _WIDTH / len(points)

    def outline(depths: Array) -> str:
        return "".join(f"V{_HEIGHT * depth:.1f}h{width:.3f}" for depth in depths)

    scale = means = np.array(strip["means"])
    if not len(means) and has_number_line(states) and states.bounds and np.isfinite(states.bounds).all():
        scale = np.mean(states.bounds, 0)
        means = points @ scale / points.sum(1)
    if len(means):
        depths = (scale.max() - means) / (np.ptp(scale) or 1)
        line = f"M0 {_HEIGHT * depths[0]:.1f}{outline(depths)}"
        parts = [tag("path", d=line, fill="none", stroke=ACCENT, stroke_width=1.5)]
    else:
        # Each state's area reaches the foot, and the next one's is painted over it.
        parts = [
            tag("path", d=f"M0 {_HEIGHT}{outline(depths)}V{_HEIGHT}z", fill=_tinted(_TONES[state % 4]))
            for state, depths in enumerate((points.cumsum(1) - points).T)
        ]
    marks = "".join(f"M{point * width:.1f} {_HEIGHT + 2.5}h{width:.2f}" for point in strip["observed"])
    cursor = tag(
        "path", d=f"M{_WIDTH * (step + 0.5) / steps:.1f} -1v{_HEIGHT + 2}", stroke=INK, stroke_width=1.5
    )
    return tag("g", *parts, tag("path", d=marks, stroke=FINDING, stroke_width=3), cursor)


def _tinted(tone: float) -> str:
    return "#" + bytes(round(255 - tone * (255 - part)) for part in bytes.fromhex(ACCENT[1:])).hex()

"""What a monitor needs to know of states that are numbers: their ranges, and the columns of a histogram."""

from math import isfinite

import numpy as np

from jt_widgets.model.monitor_size import MONITOR_WIDTH, is_histogram, shows_mean
from jt_widgets.model.states import Bounds, States
from jt_widgets.support.numerals import amount
from jt_widgets.views.scenes.scene import Histogram, NumberLine, text_width

# Of an equal share. A thinner column could not be aimed at.
_LEAST_WIDTH = 0.3
# The axis's text is this large when a monitor is at its smallest.
_AXIS_SIZE = 14


def number_line(states: States, has_equation: bool = False) -> NumberLine:
    assert states.bounds is not None
    lower, upper = ([edge if isfinite(edge) else None for edge in side.tolist()] for side in states.bounds)
    histogram = _histogram(states.limits) if is_histogram(states) else None
    return {
        "ranges": list(zip(lower, upper, strict=True)),
        "unit": states.unit,
        "showsMean": shows_mean(states, has_equation),
        "hasEquation": has_equation,
        "rows": states.comparisons,
        "histogram": histogram,
    }


def _histogram(bounds: Bounds) -> Histogram:
    """A column's area is its probability, also where it must be drawn wider than its interval."""
    lower, upper = bounds
    true = upper - lower if (lower < upper).any() else np.ones(len(lower))
    is_open = np.isinf(true)
    usual = true[~is_open].mean()
    widths = np.where(is_open, usual, np.maximum(true, _LEAST_WIDTH * usual))
    is_to_scale = (widths - true)[~is_open].sum() <= 0.03 * widths.sum()
    widths /= widths.sum()

    first = f"< {_edge(upper[0])}" if is_open[0] else _edge(lower[0])
    last = f"> {_edge(lower[-1])}" if is_open[-1] else _edge(upper[-1])
    # A single number stands under the middle of its column.
    places = np.cumsum(widths) - widths * np.where(lower < upper, 1, 0.5)
    middle = int(np.abs(places - 0.5).argmin())
    place, words = (float(places[middle]), _edge(lower[middle])) if is_to_scale else (0.5, "uneven")
    room = min(place * MONITOR_WIDTH - _width(first), (1 - place) * MONITOR_WIDTH - _width(last))
    between = [(place, words)] if room > _width(words) / 2 or not is_to_scale else []
    return {"widths": widths.tolist(), "ticks": [(0, first), *between, (1, last)]}


def _edge(value: float) -> str:
    return amount(value, abs(value) / 100)


def _width(text: str) -> float:
    return text_width(text, _AXIS_SIZE)

"""The form of a variable's monitor, and the room that it takes, in the units of `Network.positions`."""

import numpy as np

from jt_widgets.model.states import States

MONITOR_WIDTH = 168
HEADER_HEIGHT = 26
ROW_HEIGHT = 19
PADDING = 3
# With more states, the last row opens the less probable ones.
MOST_ROWS = 12
# The last of them is the axis.
HISTOGRAM_ROWS = 4
# In a model with time, each monitor ends in a strip of its probabilities over the steps.
STRIP_HEIGHT = 30
MOST_STRIP_POINTS = 160
# Fewer are easier to read as rows. More would be too thin to aim at, and slow each click.
_COLUMNS = range(9, 201)


def has_number_line(states: States) -> bool:
    """The mean of 0 and 1 would only repeat a bar."""
    bounds = states.bounds if states.is_quantity else None
    return bounds is not None and not (np.array_equal(*bounds) and set(bounds[0]) <= {0, 1})


def shows_mean(states: States, has_equation: bool = False) -> bool:
    """With two open ends it is hardly ever known, unless an equation says how far they reach."""
    is_unbounded = states.bounds is not None and np.isinf(states.bounds).sum() == 2
    return has_number_line(states) and (has_equation or states.is_continuous or not is_unbounded)


def is_histogram(states: States) -> bool:
    """Many intervals are, and so are many numbers that rise in even steps."""
    if len(states) not in _COLUMNS or not states.is_quantity or states.bounds is None:
        return False
    lower, upper = states.bounds
    if (lower < upper).any():
        # Learnt edges are uneven, and are what the reader wants to see.
        return len(states) > MOST_ROWS or np.isinf(states.edges).sum() < 2 or states.is_continuous
    steps = np.diff(lower)
    return bool(steps[0] > 0 and np.allclose(steps, steps[0], atol=0))


def monitor_size(states: States, has_equation: bool = False) -> tuple[int, int]:
    rows = HISTOGRAM_ROWS if is_histogram(states) else min(len(states) or 1, MOST_ROWS)
    return MONITOR_WIDTH, monitor_height(rows + shows_mean(states, has_equation))


def monitor_height(rows: int) -> int:
    return HEADER_HEIGHT + rows * ROW_HEIGHT + 2 * PADDING

"""The state that one cell of a table names."""

import numpy as np

from jt_widgets.model import Intervals, Variable
from jt_widgets.model.evidence import as_number
from jt_widgets.support.errors import EvidenceError
from jt_widgets.support.messages import worded
from jt_widgets.support.names import excerpt, listing

GAP = -1
# In a table, a state of this name takes every value that is no other state.
OTHER = "(other)"


def state_number(variable: Variable, cell: object) -> int:
    """The place of the state that a cell names, or `GAP`."""
    states, matcher = variable.states, variable.states.matcher
    if matcher.is_gap(cell, EvidenceError):
        return GAP
    # Only an equation has values beyond its range.
    number = as_number(variable, cell) if variable.equation and states.bounds else None
    if number is not None and (states.edges or not np.min(states.limits) <= number <= np.max(states.limits)):
        return int(states.nearest(number))
    if matcher.matches(cell) or isinstance(states, Intervals):
        return states.index(variable.state(cell, EvidenceError))
    if OTHER in states:
        return states.index(OTHER)
    raise EvidenceError(
        f"{excerpt(str(cell), 200)} is not a state of {variable.name!r}. "
        f"Write one of {listing(states)}, or leave the cell blank. If it means a gap, "
        + worded(python="list it in gaps=.", widget="add it to the gap marks.")
    )

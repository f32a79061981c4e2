"""An equation whose values beyond two limits are thrown away, as other tools can ask.

Ours puts such values in the node's end states, so a truncated equation may have to become a table.
"""

from collections.abc import Iterator
from contextlib import suppress
from math import inf

import numpy as np

from jt_widgets.equations.outcomes import cells_of
from jt_widgets.equations.syntax import Syntax, parse
from jt_widgets.io.formats.equations.translation import gives, is_random
from jt_widgets.io.formats.text import plain_number
from jt_widgets.io.formats.unchecked_network import family_table
from jt_widgets.model import Equation
from jt_widgets.model.family import Family
from jt_widgets.model.intervals import Intervals
from jt_widgets.model.rules import Rule
from jt_widgets.support.arrays import Array
from jt_widgets.support.errors import EquationError

# Stands for a limit at infinity, which no equation may give.
VAST = 1e150


def truncated(text: str, family: Family, lower: Array | float, upper: Array | float) -> Rule | Array:
    """An equation that gives the truncated table, or else that table. Each row may have its own limits."""
    lower, upper = np.clip(lower, -VAST, VAST), np.clip(upper, -VAST, VAST)
    least, most = lower.min().item(), upper.max().item()
    candidates = list(_candidates(text, least, most))
    # These two need no table, which a continuous variable does not have.
    if (lower == -VAST).all() and (upper == VAST).all():
        return Equation(text).bound(family)
    if (lower == least).all() and (upper == most).all() and _is_one_normal(parse(text)):
        return Equation(candidates[-1]).bound(family)
    table = _truncated_table(text, family, lower, upper)
    for candidate in candidates:
        with suppress(EquationError):
            if gives(rule := Equation(candidate).bound(family), table, rtol=1e-6):
                return rule
    return table


def normalised(weights: Array) -> Array:
    """A row of zeros stays one, and so counts as not filled in."""
    sums = np.abs(weights).sum(axis=-1, keepdims=True)
    return np.asarray(weights / np.where(sums > 0, sums, 1))


def _truncated_table(text: str, family: Family, lower: Array, upper: Array) -> Array:
    # This refuses a family that has no table.
    family_table(Equation(text).bound(family))
    cells = cells_of(family.states)
    cuts = np.unique([*cells.edges, *lower.ravel(), *upper.ravel()])
    # Each cut is a piece of its own, so that a value right on a limit is kept.
    edges = np.array([-inf, *cuts[np.isfinite(cuts)].repeat(2), inf])
    pieces = Equation(text).bound(family._replace(states=Intervals(edges.tolist(), points=True))).table
    kept = pieces * ((lower <= edges[:-1]) & (edges[1:] <= upper))
    middles = (edges[:-1] + edges[1:]).clip(-VAST, VAST) / 2
    return normalised(kept @ (cells.states_of(middles)[:, None] == np.arange(len(family.states))))


def _is_one_normal(syntax: Syntax) -> bool:
    """Whether every branch is a normal draw, with no other draw in its arguments or in a condition."""
    word, parts = syntax.bare.word, syntax.bare.parts
    if word in ("if", "choose") and parts:
        return not is_random(parts[0]) and all(map(_is_one_normal, parts[1:]))
    return word == "normal" and len(parts) == 2 and not any(map(is_random, parts))


def _candidates(text: str, lower: float, upper: float) -> Iterator[str]:
    """The equation as it is, and then with its normals truncated."""
    yield text
    limits = ", ".join(map(plain_number, (lower, upper)))
    normals = [part for part in parse(text).walk() if part.kind == "call" and part.word == "normal"]
    if normals:
        edits = [edit for part in normals for edit in ((part.start, "Trunc"), (part.end - 1, f", {limits}"))]
        for place, addition in sorted(edits, reverse=True):
            text = text[:place] + addition + text[place:]
        yield text

"""States that are adjoining ranges of a number."""

import re
from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import pairwise
from math import inf, isfinite
from numbers import Real
from typing import Any, Literal, Self, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from jt_widgets.model.code import Call
from jt_widgets.model.states import Bounds, States, differ_in_unit
from jt_widgets.support.arrays import Array, read_only
from jt_widgets.support.errors import ModelError
from jt_widgets.support.matching import Matcher
from jt_widgets.support.messages import named, say
from jt_widgets.support.names import as_names, listing
from jt_widgets.support.numbers import readings, spelt

Side: TypeAlias = Literal["left", "right"]

MOST_INTERVALS = 10_000
OUTSIDE = -1

_EDGE = r"\s*([+-]?(?:(?:\d+\.?\d*|\.\d+)(?:e[+-]?\d{1,3})?|inf))\s*"
_NOTATION = re.compile(rf"\s*([(\[]){_EDGE},{_EDGE}([)\]])\s*", re.ASCII | re.IGNORECASE)
# Stands in for an open end, beside which every finite width is nothing.
_VAST = 1e150


class Intervals(States):
    """States that cut the range of a number into at most 10,000 adjoining intervals.

    A number in evidence, in `do` or in data falls in its interval, and one outside the range is an error. It
    may be text, with the unit, thousands separators or a decimal comma. "4,200" is refused if 4.2 and 4200
    lie in different intervals.

    Args:
        edges: Rising numbers. None or an infinity as the first or last makes an open end.
        labels: A name for each interval, in place of "[0, 5)". None may be a number outside its own.
        unit: Such as "g".
        closed: Whether each interval holds its "left" edge or its "right" one.
        holds_ends: Whether both ends of the range belong to it. In pandas, only the closed one does.
        points: Whether an edge that is given twice makes a state for that one number.
        reach: How far down and up the values in the open ends are taken to spread, for a mean or a quantile.
            A finding may still lie beyond. `learn` sets it, and `==` does not compare it.

    >>> list(jt.Intervals([0, 0, 10, None], points=True))
    ['[0, 0]', '(0, 10)', '[10, inf)']
    """

    closed: Side
    holds_ends: bool
    reach: tuple[float, ...]

    def __new__(
        cls,
        edges: Iterable[object],
        labels: Iterable[object] | None = None,
        *,
        unit: str = "",
        closed: Side = "left",
        holds_ends: bool = True,
        points: bool = False,
        reach: Iterable[float] | None = None,
    ) -> Self:
        if closed not in ("left", "right"):
            raise ModelError(f"Intervals are closed on the 'left' or the 'right', not {closed!r}.")
        numbers = _checked_edges(edges, points)
        is_upward = _sides(numbers, closed, holds_ends)
        ranges = tuple(
            f"{'(['[up]}{spelt(lower)}, {spelt(upper)}{'])'[next_up]}"
            for (lower, upper), (up, next_up) in zip(pairwise(numbers), pairwise(is_upward), strict=True)
        )
        names = ranges if labels is None else as_names(labels, "The labels of the intervals")
        if len(names) != len(ranges):
            raise ModelError(
                f"{len(numbers)} edges make {len(ranges)} intervals, but {len(names)} have labels. "
                "Give one label each, or none."
            )
        self = cls.named(names, "The intervals")
        self.edges, self.ranges, self.is_upward = numbers, ranges, is_upward
        self.unit, self.closed, self.holds_ends = str(unit or "").strip(), closed, bool(holds_ends)
        self.reach = () if reach is None else _checked_reach(reach, numbers)
        for place, name in enumerate(names):
            if (meant := readings(name, self.unit)) and place not in self.places(meant):
                raise ModelError(
                    f"The label {name!r} of {ranges[place]} is a number outside that interval, "
                    "so a finding could mean either. Use a word."
                )
        return self

    @classmethod
    def spelt_by(cls, names: Sequence[str]) -> Self | None:
        """The intervals that names such as "(0, 18]" spell, as pandas and R write them, if they adjoin."""
        found = [match.groups() for match in map(_NOTATION.fullmatch, names[:1]) if match]
        found += [match.groups() for match in map(_NOTATION.fullmatch, names[1:] if found else ()) if match]
        if len(found) != len(names):
            return None
        wanted = list(map(_parts, names))
        edges = [found[0][1], *(upper for _, _, upper, _ in found)]
        sides: tuple[Side, ...] = ("left", "right")
        for closed, holds_ends in ((side, holds) for holds in (True, False) for side in sides):
            try:
                made = cls(map(float, edges), names, closed=closed, holds_ends=holds_ends, points=True)
            except ModelError:
                return None
            if list(map(_parts, made.ranges)) == wanted:
                return made
        return None

    @property
    def labels(self) -> tuple[str, ...] | None:
        """The names, unless they only spell the ranges."""
        return None if list(map(_parts, self)) == list(map(_parts, self.ranges)) else tuple(self)

    @property
    def is_quantity(self) -> bool:
        return True

    @cached_property
    def bounds(self) -> Bounds:
        least, most = self.reach or (self.edges[0], self.edges[-1])
        edges = read_only(np.array([least, *self.edges[1:-1], most]))
        return Bounds(edges[:-1], edges[1:])

    @property
    def limits(self) -> Bounds:
        return Bounds(np.array(self.edges[:-1]), np.array(self.edges[1:]))

    def places(self, numbers: ArrayLike) -> NDArray[np.intp]:
        """The index of each number's interval, or `OUTSIDE`."""
        places = np.searchsorted(self.thresholds, numbers, side="right") - 1
        return np.where((places < len(self)) & np.isfinite(numbers), places, OUTSIDE)

    @property
    def numbers(self) -> list[float]:
        return list(self.edges)

    @property
    def comparisons(self) -> list[str] | None:
        if isfinite(self.edges[0]) or isfinite(self.edges[-1]) or self.labels or len(self) < 2:
            return None
        cuts, is_upward = list(map(spelt, self.edges[1:-1])), self.is_upward
        between = (lower if lower == upper else f"{lower} to {upper}" for lower, upper in pairwise(cuts))
        texts = [f"{'≤<'[is_upward[1]]} {cuts[0]}", *between, f"{'>≥'[is_upward[-2]]} {cuts[-1]}"]
        return [f"{text} {self.unit}".rstrip() for text in texts]

    def holding(self, lower: float, upper: float) -> list[str]:
        return self.matcher.matches(lower) if lower == upper else super().holding(lower, upper)

    def code(self) -> Call:
        # `repr` would round the edges.
        options = self.arguments
        return Call("Intervals", [options.pop("edges")], options)

    def overlap(self, other: States) -> Array | None:
        """The end intervals of `other` take what lies beyond them.

        Edges in two units cannot be compared, so those are the same intervals, measured otherwise.
        """
        if not isinstance(other, Intervals) or self.edges == other.edges or differ_in_unit(self, other):
            return None
        lower, upper = (np.clip(bound, -_VAST, _VAST)[:, None] for bound in self.limits)
        inner = other.thresholds[1:-1]
        with np.errstate(divide="ignore", invalid="ignore"):
            below = np.where(lower < upper, (other.bounds.lower[1:] - lower) / (upper - lower), lower < inner)
        return np.diff(np.clip(below, 0, 1), prepend=0, append=1)

    @cached_property
    def matcher(self) -> Matcher:
        return _IntervalMatcher(self)

    def state(self, value: object, variable: str, error: type[Exception] = ModelError) -> str:
        found = self.matcher.matches(value)
        if len(found) == 1:
            return found[0]
        meant, shown = readings(value, self.unit), f"{str(value)[:80]!r}" if isinstance(value, str) else value
        if len(meant) > 1 and found:
            raise error(ambiguity(shown, variable, meant))
        whole = f"{self.ranges[0].partition(',')[0]},{self.ranges[-1].partition(',')[2]} {self.unit}".strip()
        if meant:
            raise error(say("{} is outside the range of {}, which is {}.", shown, named(variable), whole))
        if found:
            return super().state(value, variable, error)
        raise error(
            named(variable) + f" has no state {str(value)[:80]!r}. "
            f"Give a number in {whole}, or one of {listing(self)}."
        )

    def relisted(self, new: States, sources: list[int | None]) -> States:
        """A run of the same intervals keeps its edges, under whatever names."""
        if isinstance(new, Intervals):
            return new.replace(unit=self.unit)
        first = sources[0] or 0
        if sources != list(range(first, first + len(sources))) or new.is_quantity:
            return new
        return self.replace(edges=self.edges[first : first + len(new) + 1], labels=tuple(new))

    def replace(self, **changes: Any) -> Self:
        """A copy with some constructor arguments changed."""
        kept = self.arguments
        if tuple(changes.get("edges", self.edges)) != self.edges:
            kept.pop("reach", None)
        return type(self)(**kept | changes)

    @property
    def arguments(self) -> dict[str, Any]:
        given = {
            "labels": list(self) if tuple(self) != self.ranges else None,
            "unit": self.unit or None,
            "closed": "right" if self.closed == "right" else None,
            "holds_ends": None if self.holds_ends else False,
            "points": len(set(self.edges)) < len(self.edges) or None,
            "reach": list(self.reach) or None,
        }
        edges = [edge if isfinite(edge) else None for edge in self.edges]
        return {"edges": edges} | {key: value for key, value in given.items() if value is not None}

    @cached_property
    def _meaning(self) -> object:
        return self.ranges, self.unit

    def __repr__(self) -> str:
        (_, edges), *options = self.arguments.items()
        shown = ", ".join("None" if edge is None else spelt(edge) for edge in edges)
        return f"Intervals([{shown}]{''.join(f', {key}={value!r}' for key, value in options)})"


class _IntervalMatcher(Matcher):
    """Finds an interval by its name, by its range, or by a number in it."""

    def __init__(self, intervals: Intervals) -> None:
        super().__init__(intervals)
        self._intervals, self._ranges = intervals, Matcher(intervals.ranges)

    def matches(self, value: object) -> list[str]:
        own = self._intervals
        if isinstance(value, str) and value in own:
            return [value]
        if meant := readings(value, own.unit):
            return [own[place] for place in sorted(set(own.places(meant).tolist()) - {OUTSIDE})]
        return super().matches(value) or [own[own.ranges.index(text)] for text in self._ranges.matches(value)]


def ambiguity(shown: object, variable: str, meant: Sequence[float]) -> str:
    """The error for a text such as "4,200", where it matters which number is meant."""
    return say("{} for {} could mean {}: write one.", shown, named(variable), " or ".join(map(spelt, meant)))


def why_only_names(states: States) -> str:
    """The end of an error, for names that look like intervals but did not become them."""
    if states.bounds is not None or not all(map(_NOTATION.fullmatch, states)):
        return ""
    return (
        f"The choices are {listing(states)}. Those are only names, as intervals must rise with no gap or "
        "overlap. List them all in order, as `cat.categories` does in pandas."
    )


def _listed(given: object) -> list[Any]:
    """Some values in their order. It is empty for a text, a set or a single value."""
    if isinstance(given, str | bytes | set | frozenset) or not isinstance(given, Iterable):
        return []
    return list(given)


def _parts(name: str) -> tuple[object, ...] | None:
    """The brackets and edges that a name spells. An open end's bracket means nothing."""
    if not (match := _NOTATION.fullmatch(name)):
        return None
    opening, lower, upper, closing = match.groups()
    ends = (opening, float(lower)), (closing, float(upper))
    return tuple((bracket, spelt(edge)) if isfinite(edge) else edge for bracket, edge in ends)


def _checked_edges(edges: Iterable[object], points: bool) -> tuple[float, ...]:
    """The edges as floats, with infinities for open ends, or an error that says what is wrong."""
    given = _listed(edges)
    if len(given) < 2:
        raise ModelError(
            f"Intervals need a list of two edges or more, such as [0, 5, 10], not {edges!r:.80}."
        )
    if len(given) > MOST_INTERVALS + 1:
        raise ModelError(f"{len(given) - 1:,} intervals are too many: the limit is {MOST_INTERVALS:,}.")
    numbers = []
    for place, edge in enumerate(given):
        open_end = {0: -inf, len(given) - 1: inf}.get(place)
        meant = [open_end] if open_end and (edge is None or edge == open_end) else readings(edge)
        if len(meant) != 1:
            raise ModelError(
                f"The edge {edge!r:.40} is not one finite number. "
                "Only the first edge may be -inf, and the last inf."
            )
        numbers.append(meant[0] + 0.0)
    is_tied = [spelt(lower) == spelt(upper) for lower, upper in pairwise(numbers)]
    for place, (lower, upper) in enumerate(pairwise(numbers)):
        if is_tied[place] and points and not (place and is_tied[place - 1]):
            numbers[place + 1] = lower
        elif is_tied[place] or lower > upper:
            raise ModelError(f"The edges of intervals must rise, but {spelt(upper)} follows {spelt(lower)}.")
    return tuple(numbers)


def _checked_reach(given: Iterable[float], edges: Sequence[float]) -> tuple[float, ...]:
    """A closed end reaches to its own edge."""
    reach = _listed(given)
    if len(reach) == 2 and all(isinstance(end, Real) for end in reach):
        least, most = reach
        if -inf < least <= min(edges[1], most) and edges[-2] <= most < inf:
            return tuple(
                own if isfinite(own) else float(end) for own, end in [(edges[0], least), (edges[-1], most)]
            )
    raise ModelError(f"The reach is {given!r:.60}: give a number in the first interval and one in the last.")


def _sides(edges: Sequence[float], closed: Side, holds_ends: bool) -> tuple[bool, ...]:
    """Whether each edge belongs to the interval above it."""
    is_upward = [closed == "left"] * len(edges)
    if holds_ends:
        is_upward[0], is_upward[-1] = True, False
    for place, (lower, upper) in enumerate(pairwise(edges)):
        if lower == upper:
            is_upward[place : place + 2] = True, False
    return tuple(up if isfinite(edge) else edge > 0 for edge, up in zip(edges, is_upward, strict=True))

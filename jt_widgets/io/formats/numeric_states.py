"""The names of a file's states and the numbers that they stand for, on reading and on writing."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise, zip_longest
from typing import Any, TypeAlias

from jt_widgets.io.formats.file_errors import BadFile, warn
from jt_widgets.io.formats.text import plain_number
from jt_widgets.model import Continuous, Intervals, Levels
from jt_widgets.model.intervals import Side
from jt_widgets.model.states import States
from jt_widgets.support.errors import ModelError

# By node, the states or the edges that the user gives in place of the file's.
GivenIntervals: TypeAlias = Mapping[str, Iterable[Any]]
# What Hugin and GeNIe have no field for goes into properties of these names.
UNIT, _CLOSED, _ENDS, _NAMES = EXTRAS = "jt_unit", "jt_closed", "jt_ends", "jt_names"


def point_names(values: list[float]) -> list[str]:
    return list(map(plain_number, values))


def interval_names(bounds: list[float]) -> list[str]:
    return [low if low == high else f"{low} to {high}" for low, high in pairwise(point_names(bounds))]


@dataclass
class SavedStates:
    """What a file says of the states of a `variable`, which may lie between `edges` or stand for `values`."""

    variable: str
    labels: Sequence[list[str]]
    edges: list[float]
    values: list[float]
    extras: Mapping[str, str]
    is_continuous: bool

    @property
    def is_falling(self) -> bool:
        edges = self.edges
        return bool(edges) and edges[0] > edges[-1] and all(a >= b for a, b in pairwise(edges))

    @cached_property
    def names(self) -> list[str]:
        """Each state's first label that is not blank, or else its range, its value or its place."""
        owner, sources = self.variable, [*self.labels, interval_names(self.edges), point_names(self.values)]
        counts = sorted({len(source) for source in sources if source})
        if len(counts) > 1:
            raise BadFile(
                f"{owner!r} has {counts[0]:,} states by one of its lists and {counts[-1]:,} by another."
            )
        names: dict[str, None] = {}
        for index, choices in enumerate(zip_longest(*sources, fillvalue="")):
            name = next(filter(None, map(str.strip, choices)), f"state{index}")
            if name in names:
                warn(f"{owner!r} has several states named {name!r}. The later ones get their place added.")
            while name in names:
                name += f" ({index + 1})"
            names[name] = None
        return list(names)

    def states(self, intervals: GivenIntervals) -> Iterable[object]:
        """The file's states, unless the user has given others. Falling intervals are turned round."""
        step = -1 if self.is_falling else 1
        names, unit = self.names[::step], self.extras.get(UNIT, "")
        if self.variable in intervals:
            given = intervals[self.variable]
            return given if isinstance(given, States) else self._cut_anew(names, given, unit)
        if self.is_continuous:
            return Continuous(unit=unit)
        if self.edges:
            return self._intervals(names, self.edges[::step], unit)
        return self._levels(unit) if self.values else names

    def _cut_anew(self, names: list[str], edges: Iterable[Any], unit: str) -> Intervals:
        """The user's edges keep the file's labels, if they make as many intervals."""
        try:
            made = Intervals(edges, unit=unit)
            is_labelled = len(names) == len(made) and " to " not in self.names[0]
            return made.replace(labels=names) if is_labelled and not Intervals.spelt_by(self.names) else made
        except ModelError as error:
            raise BadFile(
                f"The intervals given for {self.variable!r} cannot be used. " + str(error)
            ) from None

    def _intervals(self, names: list[str], edges: list[float], unit: str) -> Intervals:
        """An edge that is given twice makes a state for that number."""
        spelt = Intervals.spelt_by(names)
        if spelt and spelt.edges == tuple(edges):
            return spelt.replace(unit=unit)
        labels = None if self.extras.get(_NAMES) == "ranges" and names == interval_names(edges) else names
        closed: Side = "right" if self.extras.get(_CLOSED) == "right" else "left"
        holds_ends = self.extras.get(_ENDS) != "open"
        return Intervals(edges, labels, unit=unit, closed=closed, holds_ends=holds_ends, points=True)

    def _levels(self, unit: str) -> States:
        """Plain numbers, unless they have labels or a unit."""
        numbers = [
            int(value) if value.is_integer() and abs(value) < 2**53 and name != str(value) else value
            for name, value in zip(self.names, self.values, strict=True)
        ]
        levels = Levels(dict(zip(self.names, numbers, strict=True)), unit=unit)
        is_plain = not levels.unit and self.names == list(map(str, numbers))
        return States.named(numbers, "The states") if is_plain else levels


def is_unlabelled(states: States) -> bool:
    """Whether the names only spell the numbers, so that a file can leave them out."""
    numbers = states.numbers
    if isinstance(states, Intervals):
        return states.labels is None or list(states) == interval_names(numbers)
    return bool(numbers) and list(states) in (point_names(numbers), list(map(str, states.values)))


def extras_of(states: States) -> dict[str, str]:
    extras = {UNIT: states.unit}
    if isinstance(states, Intervals):
        extras[_CLOSED] = "right" * (states.closed == "right")
        extras[_ENDS] = "open" * (not states.holds_ends)
        extras[_NAMES] = "ranges" * (states.labels is None)
    return {key: text for key, text in extras.items() if text}


def relabelled(states: States, names: Sequence[str]) -> States:
    """The same numbers under other names."""
    if list(names) == list(states):
        return states
    if isinstance(states, Intervals):
        return Intervals(**states.arguments).replace(labels=names)
    if states.is_quantity:
        return Levels(dict(zip(names, states.values, strict=True)), unit=states.unit)
    return States.named(names, "The states")

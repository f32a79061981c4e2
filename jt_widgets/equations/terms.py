"""An equation bound to a family: arithmetic on the parents' states and on independent draws.

A term's value has a row for each combination of parents' states, and a column for each point of the draws.
"""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from jt_widgets.support.arrays import Array, Index, Mask

# Every model loads this module, and only one with equations should load SciPy and Lark.
if TYPE_CHECKING:
    from jt_widgets.equations.distributions import ParametricFamily
    from jt_widgets.equations.functions import Function
    from jt_widgets.equations.syntax import Syntax

# The degree of a term that is neither constant nor a straight line in some draw.
CURVED = 2


@dataclass
class Points:
    """The points at which terms are evaluated, with the values found so far."""

    # A column of state numbers for each parent.
    states: Mapping[str, Index]
    # A row of cumulative probabilities for each draw. A negative one is counted from the top.
    shares: Mapping["Draw", Array]
    known: dict["Term", Array] = field(default_factory=dict)
    # The value of each parent that is read as a number.
    numbers: Mapping[str, Array] = field(default_factory=dict)

    def value(self, term: "Term") -> Array:
        if term not in self.known:
            self.known[term] = term.worked_out(self, self.arguments(term))
        return self.known[term]

    def arguments(self, term: "Term") -> list[Array]:
        return [self.value(part) for part in term.parts]

    def line(self, term: "Term", draw: "Draw") -> tuple[Array, Array]:
        """The offset and the slope of a term that is a straight line in a draw."""
        at_zero = self.given(draw, draw.where_valid(0.0, self.arguments(draw)))
        # A step of 1 along a slight slope would be lost in rounding the offset.
        offset, step = at_zero.value(term), 1.0 if draw.distribution.name == "Bernoulli" else 2.0**40
        return offset, (at_zero.given(draw, step).value(term) - offset) / step

    def given(self, draw: "Draw", value: Array | float) -> "Points":
        """These points with one draw fixed."""
        kept = {term: values for term, values in self.known.items() if draw not in term.degrees}
        return replace(self, known=kept | {draw: np.asarray(value)})

    def refuse(self, term: "Term", is_no_number: Mask) -> None:
        """Raise `NotANumber` at the first of the marked points, if there is one."""
        for place in np.argwhere(is_no_number)[:1]:
            shape, at = is_no_number.shape, (*place, None)
            alone: list[Any] = [
                {key: np.broadcast_to(own, shape)[at] for key, own in columns.items()}
                for columns in vars(self).values()
            ]
            raise NotANumber(term, Points(*alone))


class NotANumber(Exception):
    """The term has no finite value at one point, which `points` holds alone."""

    def __init__(self, term: "Term", points: Points) -> None:
        self.term, self.points = term, points


@dataclass(frozen=True, eq=False)
class Term:
    """A part of a bound equation, with the syntax that it came from."""

    syntax: "Syntax"
    parts: tuple["Term", ...]

    def worked_out(self, points: Points, arguments: list[Array]) -> Array:
        raise NotImplementedError

    def degree(self, degrees: list[int]) -> int:
        """0, 1 or `CURVED`: how this depends on a draw, given how its parts do."""
        return CURVED if any(degrees) else 0

    def unique_terms(self, seen: set["Term"] | None = None) -> Iterator["Term"]:
        """Each term after its parts. A shared one comes once."""
        seen = set() if seen is None else seen
        if self not in seen:
            seen.add(self)
            for part in self.parts:
                yield from part.unique_terms(seen)
            yield self

    @cached_property
    def degrees(self) -> dict["Draw", int]:
        """How it depends on each of its draws, which stand after those in their parameters."""
        draws = dict.fromkeys(draw for part in self.parts for draw in part.degrees)
        found = {draw: self.degree([part.degrees.get(draw, 0) for part in self.parts]) for draw in draws}
        return found | {self: 1} if isinstance(self, Draw) else found

    def draws(self) -> list["Draw"]:
        return list(self.degrees)

    def applications(self) -> Iterator["Applied"]:
        """Each of its terms that applies a function or an operator."""
        return (term for term in self.unique_terms() if isinstance(term, Applied))

    def comparisons(self) -> list["Applied"]:
        return [term for term in self.applications() if term.function.is_comparison]

    @cached_property
    def state_parents(self) -> tuple[str, ...]:
        """The parents whose states it reads."""
        return tuple(dict.fromkeys(name for part in self.parts for name in part.state_parents))

    @cached_property
    def number_parents(self) -> tuple[str, ...]:
        """The parents whose values it reads."""
        return tuple(dict.fromkeys(name for part in self.parts for name in part.number_parents))

    @property
    def is_constant(self) -> bool:
        return not (self.state_parents or self.number_parents or self.degrees)

    @cached_property
    def linear_draws(self) -> list["Draw"]:
        """The draws in which it is a straight line."""
        return [draw for draw, degree in self.degrees.items() if degree == 1]

    @cached_property
    def turning_parents(self) -> set[str]:
        """The parents with whose value it may both rise and fall."""
        found: set[str] = set()
        for term in self.applications():
            reads = Counter(name for part in term.parts for name in part.number_parents)
            found.update(name for name, count in reads.items() if count > 1 or term.function.turns)
            found.update(term.parts[1].number_parents if term.function.form == "ratio" else ())
        return found

    def rebuilt(self, change: Callable[["Term", "Term"], "Term"]) -> "Term":
        """The term with all its terms changed. `change` gets each as it was, and with its parts changed."""
        done: dict[Term, Term] = {}
        for term in self.unique_terms():
            parts = tuple(done[part] for part in term.parts)
            done[term] = change(term, term if parts == term.parts else replace(term, parts=parts))
        return done[self]

    def with_part(self, old: "Term", new: "Term") -> "Term":
        return replace(self, parts=tuple(new if part is old else part for part in self.parts))

    def with_values(self, values: Mapping[str, "Term"]) -> "Term":
        """The term with some parents' values replaced by other terms."""
        return self.rebuilt(
            lambda _, own: values.get(own.parent, own) if isinstance(own, ParentValue) else own
        )

    @cached_property
    def signature(self) -> tuple[object, ...]:
        """What it computes, as a key that is equal for equal terms, whatever their parents are called."""
        terms = {term: place for place, term in enumerate(self.unique_terms())}
        places = {name: place for place, name in enumerate([*self.state_parents, *self.number_parents])}
        return tuple((term.own_key(places), *map(terms.get, term.parts)) for term in terms)

    def own_key(self, places: Mapping[str, int]) -> object:
        """Its part of a `signature`."""
        raise NotImplementedError


@dataclass(frozen=True, eq=False)
class Constant(Term):
    """A number."""

    number: float

    def worked_out(self, points: Points, arguments: list[Array]) -> Array:
        return np.asarray(self.number, float)

    def own_key(self, places: Mapping[str, int]) -> object:
        return float(self.number)


@dataclass(frozen=True, eq=False)
class ParentValue(Term):
    """The value of a parent that is a number."""

    parent: str

    @cached_property
    def number_parents(self) -> tuple[str, ...]:
        return (self.parent,)

    def worked_out(self, points: Points, arguments: list[Array]) -> Array:
        return points.numbers[self.parent]

    def own_key(self, places: Mapping[str, int]) -> object:
        return "value", places[self.parent]


@dataclass(frozen=True, eq=False)
class ByState(Term):
    """One number for each state of a parent."""

    parent: str
    numbers: Array

    def worked_out(self, points: Points, arguments: list[Array]) -> Array:
        return self.numbers[points.states[self.parent]]

    @cached_property
    def state_parents(self) -> tuple[str, ...]:
        return (self.parent,)

    def own_key(self, places: Mapping[str, int]) -> object:
        return places[self.parent], self.numbers.tobytes()


@dataclass(frozen=True, eq=False)
class Applied(Term):
    """A function or operator applied to its parts."""

    function: "Function"

    def worked_out(self, points: Points, arguments: list[Array]) -> Array:
        return np.asarray(self.function.compute(*arguments), float)

    def own_key(self, places: Mapping[str, int]) -> object:
        return self.function

    def degree(self, degrees: list[int]) -> int:
        match self.function.form:
            case "sum":
                return max(degrees)
            case "product":
                return min(CURVED, sum(degrees))
            case "ratio" if not degrees[1]:
                return degrees[0]
            case "choice" if not degrees[0]:
                return max(degrees)
        return super().degree(degrees)


@dataclass(frozen=True, eq=False)
class Draw(Term):
    """One call of a distribution, or a parent's value within its interval."""

    distribution: "ParametricFamily"

    def worked_out(self, points: Points, arguments: list[Array]) -> Array:
        return self.where_valid(self.distribution.value(points.shares[self], *arguments), arguments)

    def own_key(self, places: Mapping[str, int]) -> object:
        return self.distribution

    def where_valid(self, values: Array | float, arguments: list[Array]) -> Array:
        # Only the bounds, which come later, may be infinite.
        is_valid = self.distribution.is_valid(*arguments) & np.isfinite(sum(arguments[:2]))
        return np.asarray(values) if is_valid.all() else np.where(is_valid, values, np.nan)

    def degree(self, degrees: list[int]) -> int:
        # The mean of a normal only shifts it.
        return (
            degrees[0] if self.distribution.name == "Normal" and not degrees[1] else super().degree(degrees)
        )

"""Splitting equations into operations that each make a small table, as a noisy rule comes in pieces."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import replace
from functools import reduce
from math import prod
from typing import NamedTuple

from jt_widgets.equations.distributions import BERNOULLI
from jt_widgets.equations.functions import CHOOSE, FUNCTIONS, OPERATORS
from jt_widgets.equations.simulation import is_choice_by_state
from jt_widgets.equations.terms import Applied, Constant, Draw, ParentValue, Term

# The cells that a number counts as, and an operation's most rows: two numbers and some states.
MANY_VALUES = 24
_MOST_ROWS = 16 * MANY_VALUES**2
_ASSOCIATIVE = [*map(FUNCTIONS.get, ("sum", "min", "max")), *map(OPERATORS.get, ("and", "or"))]


class Operation(NamedTuple):
    """The number `name` as a term. In each branch by state, that is a straight line in at most one draw.

    `owner` is the variable whose equation it comes from. `size` bounds its values, up to `MANY_VALUES`.
    """

    name: str
    owner: str
    term: Term
    size: int


class Decomposition:
    """The operations of some equations, each after those that it reads.

    A part of an equation becomes a number of its own, named after its owner with `mark` and a count.
    """

    def __init__(self, state_counts: Mapping[str, int], mark: str) -> None:
        self.operations: dict[str, Operation] = {}
        self._state_counts, self._mark, self._owner = state_counts, mark, ""

    def add(self, name: str, owner: str, term: Term, *, is_compared: bool = False) -> None:
        """With `is_compared`, some other equation compares this number with another."""
        self._owner = owner
        uses = Counter(part for own in term.unique_terms() for part in set(own.parts))
        sides = Counter(side for own in term.comparisons() for side in own.parts)

        def simplified(written: Term, own: Term) -> Term:
            own = self._simplified(own)
            # Left in two operations, the draw of `0 < Normal(0, 1) < 1` would be two independent ones.
            is_shared_draw = uses[written] > 1 and own.draws()
            # In `0 < X - Y < 1e-6`, only the difference's own cuts catch the window.
            is_window = sides[written] > 1 and len(own.number_parents) > 1
            return self._as_number(own) if is_shared_draw or is_window else own

        term = term.rebuilt(simplified)
        self._named(name, self._with_distance_lifted(term) if is_compared else term)

    def _named(self, name: str, term: Term) -> Term:
        is_truth = isinstance(term, Applied) and term.function.form == "truth"
        draws = prod(2 if draw.distribution is BERNOULLI else MANY_VALUES for draw in term.draws())
        is_coin = isinstance(term, Draw) and term.distribution is BERNOULLI
        size = 2 if is_truth or is_coin else min(self._rows(term) * draws, MANY_VALUES)
        self.operations[name] = Operation(name, self._owner, term, size)
        return ParentValue(term.syntax, (), name)

    def _as_number(self, part: Term) -> Term:
        """What reads a part from an operation of its own."""
        return self._named(f"{self._owner}{self._mark}{len(self.operations)}", part)

    def _rows(self, term: Term) -> int:
        counts = [self._state_counts[name] for name in term.state_parents]
        return prod(counts) * prod(self.operations[name].size for name in term.number_parents)

    def _simplified(self, term: Term) -> Term:
        """A term whose parts are simple, made simple itself."""
        if len(term.parts) > 2 and not self._is_small(term) and (in_pairs := self._in_pairs(term)):
            return in_pairs
        if isinstance(term, Applied) and term.function.is_comparison:
            term = replace(term, parts=tuple(map(self._with_distance_lifted, term.parts)))
        while not _has_one_draw(term):
            # A continuous draw that stays smooths the table, and gives a finding its density.
            lifted = min((part for part in term.parts if part.draws()), key=_is_continuous)
            term = term.with_part(lifted, self._as_number(lifted))
        while self._rows(term) > _MOST_ROWS:
            widest = max(term.parts, key=self._rows)
            if self._rows(widest) <= MANY_VALUES or not widest.parts:
                break
            term = term.with_part(widest, self._as_number(widest))
        return term

    def _with_distance_lifted(self, side: Term, *, turns: bool = False) -> Term:
        """A side of a comparison. In `(X - Y)^2 < 1e-12`, only the difference's own cuts catch the window."""
        moving = [part for part in side.parts if part.number_parents]
        if isinstance(side, Applied) and len(moving) == 1:
            inner = self._with_distance_lifted(moving[0], turns=turns or side.function.turns)
            return side if inner is moving[0] else side.with_part(moving[0], inner)
        return self._as_number(side) if turns and len(side.number_parents) > 1 else side

    def _is_small(self, term: Term) -> bool:
        return self._rows(term) <= _MOST_ROWS and _has_one_draw(term)

    def _in_pairs(self, term: Term) -> Term | None:
        """A function of many arguments as a chain that takes them one at a time, if it can be one."""
        if not isinstance(term, Applied):
            return None
        syntax, parts = term.syntax, term.parts

        def applied(name: str, *arguments: Term) -> Term:
            return self._simplified(Applied(syntax, arguments, OPERATORS.get(name) or FUNCTIONS[name]))

        if term.function in _ASSOCIATIVE:
            return reduce(lambda a, b: self._simplified(replace(term, parts=(a, b))), parts)
        if term.function is FUNCTIONS["mean"]:
            return applied("/", applied("sum", *parts), Constant(syntax, (), len(parts)))
        if term.function is not CHOOSE:
            return None
        chain = parts[-1]
        for place, branch in enumerate(parts[1:-1]):
            chain = applied("if", applied("==", parts[0], Constant(syntax, (), place)), branch, chain)
        return chain


def _has_one_draw(term: Term) -> bool:
    """Whether each of its branches by state has no draw, or is a straight line in its only one."""
    if is_choice_by_state(term):
        return all(map(_has_one_draw, term.parts[1:]))
    return len(term.draws()) == min(len(term.linear_draws), 1)


def _is_continuous(term: Term) -> bool:
    return not all(draw.distribution.is_discrete for draw in term.draws())

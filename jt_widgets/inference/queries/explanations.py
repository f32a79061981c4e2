"""The most probable explanations: a pass that takes maxima, then walks back down from the root."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from heapq import heappop, heappush
from itertools import count, islice
from math import exp, inf, prod
from typing import NamedTuple

import numpy as np

from jt_widgets.inference.plans.problem import Index
from jt_widgets.inference.queries.arithmetic import LOGS, MAXIMA
from jt_widgets.inference.queries.batches import Held
from jt_widgets.inference.queries.conditioned import Conditioned
from jt_widgets.inference.queries.passes import Passes
from jt_widgets.inference.queries.summing_out import summed_out
from jt_widgets.model import TooLargeError
from jt_widgets.model.display import Displayable
from jt_widgets.model.numerals import from_log
from jt_widgets.model.values import FrozenDict

MAX_LISTED_STATES = 2_000_000
# An entry in an explanation, and a detour that waits to be taken.
_BYTES_PER_STATE = 250


@dataclass(frozen=True, repr=False)
class Explanation(Displayable):
    """A state for each variable, and the natural log of their joint probability given the evidence."""

    states: Mapping[str, str]
    log_probability: float

    @property
    def probability(self) -> float:
        """Where this is too small for a float, read `log_probability`."""
        return exp(self.log_probability)

    def __hash__(self) -> int:
        return hash(frozenset(self.states.items()))

    def __repr__(self) -> str:
        return f"<Explanation: {dict(self.states)!r}, probability {from_log(self.log_probability)}>"


class Explanations(list[Explanation], Displayable):
    """The best explanations, best first: a list that a notebook shows side by side."""


def most_probable(given: Conditioned, most: int) -> Explanations:
    most = min(most, prod(given.problem.state_counts))
    if most > 1 and most * len(given.network) > MAX_LISTED_STATES:
        raise TooLargeError(
            f"That many explanations would pass the limit of {MAX_LISTED_STATES:,} states in all. "
            f"Ask for at most k={max(1, MAX_LISTED_STATES // len(given.network))}."
        )
    work = "The most probable explanation"
    size = _BYTES_PER_STATE * (most - 1) * (len(given.network) + 2)
    held = Held(size, f"Listing {most:,} explanations", "Ask for fewer")
    log_z = given.inward(LOGS, work, held).log_root.item()
    best = islice(_best_first(given.inward(MAXIMA, work)), most)
    return Explanations(_named(given, list(given.network), *found, log_z) for found in best)


def most_probable_of(given: Conditioned, names: Sequence[str]) -> Explanation:
    """Marginal MAP: the other variables are summed out before any maximum is taken."""
    given = given.cut_down()
    schedule, factors, findings = summed_out(given, [given.numbers[name] for name in names])
    log_z = Passes(schedule, LOGS, factors, findings).log_root.item()
    return _named(given, names, *next(_best_first(Passes(schedule, MAXIMA, factors, findings))), log_z)


def _named(
    given: Conditioned, names: Sequence[str], log_weight: float, numbers: Index, log_z: float
) -> Explanation:
    states = {
        name: given.network.states[name][given.cut.get(given.numbers[name], number)]
        for name, number in zip(names, numbers.tolist(), strict=True)
    }
    return Explanation(FrozenDict(states), min(log_weight - log_z, 0.0))


class _Detour(NamedTuple):
    """Follow `states` until choice number `start`, take the option of this `rank` there, then the best."""

    loss: float
    age: int
    start: int
    rank: int
    states: Index


def _best_first(passes: Passes) -> Iterator[tuple[float, Index]]:
    """Every possible assignment with its log weight, by Lawler's partition.

    An option's weight is that of its best completion, so what a detour loses is known before it is walked.
    """
    choices, ages = passes.choices(), count(1)
    detours = [_Detour(0.0, 0, 0, 0, np.zeros(len(passes.schedule.state_counts), np.intp))]
    while detours:
        loss, _, start, rank, states = heappop(detours)
        states = states.copy()
        for place, product in enumerate(choices[start:], start):
            options = passes.log_options(product, states)
            taken, *others = np.argsort(-options, kind="stable")[rank : rank + 2].tolist()
            passes.choose(product, taken, states)
            if others and options[others[0]] > -inf:
                further = loss + float(options[taken] - options[others[0]])
                heappush(detours, _Detour(further, next(ages), place, rank + 1, states))
            rank = 0
        yield passes.log_root.item() - loss, states

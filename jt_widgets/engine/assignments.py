"""A state for every variable: one inward pass, and then choices from the root down.

After a max-product pass the greatest option at each product leads to the best assignment. After a
sum-product pass, an option drawn by its weight leads to an exact sample.
"""

from collections.abc import Iterator
from heapq import heappop, heappush
from itertools import count, islice
from math import inf
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from jt_widgets.engine.conditioning import whole_or_cut
from jt_widgets.engine.problem import Weights
from jt_widgets.engine.protocol import Choice, Executor, Semiring
from jt_widgets.engine.solver import Solver
from jt_widgets.support.arrays import Array, chunks, draw, log_of, shares

# An entry in an explanation, and a detour that waits to be taken.
_BYTES_PER_STATE = 250
_MOST_CHUNK_CELLS = 2**18
_BYTES_PER_CHUNK_CELL = 100


class Assignment(NamedTuple):
    log_weight: float
    states: list[int]


class _Detour(NamedTuple):
    """Follow `states` until choice number `start`, take the option of this `rank` there, then the best."""

    loss: float
    age: int
    start: int
    rank: int
    states: list[int]


def best_assignments(solver: Solver, weights: Weights, most: int) -> tuple[float, list[Assignment]]:
    """The log of the total weight that possible findings leave, and the heaviest assignments, best first."""
    observed, _, part, left = whole_or_cut(solver, weights)
    variable_count = len(solver.problem.state_counts)
    if most > 1:
        size = _BYTES_PER_STATE * (most - 1) * (variable_count + 2)
        part.check_room(size, f"Listing {most:,} explanations", "Ask for fewer")
    log_z = part.log_z(left)
    found = part.run(lambda executor: list(islice(best_first(executor, left, variable_count), most)))
    for _, states in found:
        for variable, state in observed.items():
            states[variable] = state
    return log_z, found


def best_first(executor: Executor, weights: Weights, variable_count: int) -> Iterator[Assignment]:
    """Every possible assignment, by Lawler's partition.

    An option's weight is that of its best completion, so what a detour loses is known before it is walked.
    """
    best, choices, ages = executor.collect(weights, Semiring.MAX).log_total, executor.choices(), count(1)
    detours = [_Detour(0.0, 0, 0, 0, [0] * variable_count)]
    while detours:
        loss, _, start, rank, states = heappop(detours)
        states, walked = list(states), []
        for place, choice in enumerate(choices[start:], start):
            walked.append(options := _options(executor, choice, states).ravel())
            is_detour = rank and place == start
            _choose(choice, int(_ranked(options)[rank] if is_detour else options.argmax()), states)
        yield Assignment(best - loss, list(states))
        for place, options in enumerate(walked, start):
            taken, *others = options[_ranked(options)[rank : rank + 2]]
            gap = np.array([taken, *others]) if executor.holds_logs else log_of(np.array([taken, *others]))
            if others and gap[1] > -inf:
                heappush(detours, _Detour(loss + float(gap[0] - gap[1]), next(ages), place, rank + 1, states))
            rank = 0


def draw_assignments(
    solver: Solver, weights: Weights, states: NDArray[Any], random: np.random.Generator
) -> None:
    """Fill `states`, by variable and sample, with exact samples given possible findings."""
    observed, _, part, left = whole_or_cut(solver, weights)
    room = part.check_room(states.nbytes, "Sampling", "Draw fewer samples at a time")
    cells = int(min(_MOST_CHUNK_CELLS, room / _BYTES_PER_CHUNK_CELL))

    def fill(executor: Executor) -> None:
        executor.collect(left)
        for choice in executor.choices():
            width = part.plan.schedule.cells(choice.variables)
            for chunk in chunks(states.shape[1], max(1, cells // width)):
                drawn = states[:, chunk]
                options = _options(executor, choice, drawn).reshape(-1, width)
                chances = shares(options, axis=1) if executor.holds_logs else options
                _choose(choice, draw(chances, random.random(chunk.stop - chunk.start)), drawn)

    part.run(fill)
    for variable, state in observed.items():
        states[variable] = state


def _options(executor: Executor, choice: Choice, states: Any) -> Array:
    """The weight of each joint state of the choice's variables, given the `states` of those before."""
    left = choice.left[tuple([states[variable] for variable in choice.left_given])]
    right = choice.right[tuple([states[variable] for variable in choice.right_given])]
    options: Array = left + right if executor.holds_logs else left * right
    return options


def _ranked(options: Array) -> Any:
    return np.argsort(-options, kind="stable")


def _choose(choice: Choice, option: Any, states: Any) -> None:
    for variable, state_count in zip(choice.variables[::-1], choice.left.shape[::-1], strict=False):
        option, states[variable] = divmod(option, state_count)

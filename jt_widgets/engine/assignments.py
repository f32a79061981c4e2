"""Most probable explanations and exact samples: one inward pass, and then choices from the root down.

After a max-product pass the greatest option at each product leads to the best assignment. After a
sum-product pass, an option drawn by its weight leads to an exact sample.
"""

from collections.abc import Iterator
from functools import partial
from heapq import heappop, heappush
from itertools import count, islice
from math import inf, prod
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from jt_widgets.engine.conditioning import slices_of
from jt_widgets.engine.executor import Executor, ProductOperands, Semiring
from jt_widgets.engine.problem import Weights
from jt_widgets.engine.slices import counting
from jt_widgets.engine.solver import Solver
from jt_widgets.support.arrays import Array, chunks, draw, log_of, shares

# An entry in an explanation, and a detour that waits to be taken.
_BYTES_PER_STATE = 250
_MOST_CHUNK_CELLS = 2**18
_BYTES_PER_CHUNK_CELL = 100


class Assignment(NamedTuple):
    """A state for each variable, and the log of their joint weight."""

    log_weight: float
    states: list[int]


class _Detour(NamedTuple):
    """A next-best assignment: as `states` until choice `start`, the option of this `rank`, then the best."""

    loss: float
    age: int
    start: int
    rank: int
    states: list[int]


def best_assignments(
    solver: Solver, weights: Weights, most: int, work_limit: float
) -> tuple[float, list[Assignment]]:
    """The log of the total weight that possible findings leave, and the heaviest assignments, best first."""
    variable_count = len(solver.problem.state_counts)
    held = _BYTES_PER_STATE * (most - 1) * (variable_count + 2)
    slices = slices_of(
        solver, weights, work_limit, 1, held, f"Listing {most:,} explanations", "Ask for fewer"
    )
    log_z, best = -inf, list[Assignment]()
    with counting(slices, 1, work_limit):
        for fixed, log_weight, part, left in slices.each(weights):
            log_part = log_weight + part.log_z(left)
            log_z = float(np.logaddexp(log_z, log_part))
            # No assignment weighs more than its whole slice.
            if log_part == -inf or (len(best) == most and log_part < best[-1].log_weight):
                continue
            for own_weight, states in part.run(partial(_heaviest, left, variable_count, most)):
                best.append(
                    Assignment(log_weight + own_weight, [fixed.get(v, s) for v, s in enumerate(states)])
                )
            best = sorted(best, key=lambda found: -found.log_weight)[:most]
    return log_z, best


def _heaviest(weights: Weights, variable_count: int, most: int, executor: Executor) -> list[Assignment]:
    return list(islice(best_first(executor, weights, variable_count), most))


def best_first(executor: Executor, weights: Weights, variable_count: int) -> Iterator[Assignment]:
    """Every possible assignment, by Lawler's partition.

    An option's weight is that of its best completion, so what a detour loses is known before it is walked.
    """
    best, choices, ages = executor.collect(weights, Semiring.MAX).log_total, executor.choices, count(1)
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
    solver: Solver, weights: Weights, states: NDArray[Any], random: np.random.Generator, work_limit: float
) -> None:
    """Fill `states`, by variable and sample, with exact samples given possible findings."""
    slices = slices_of(
        solver, weights, work_limit, 2, states.nbytes, "Sampling", "Draw fewer samples at a time"
    )
    room = solver.memory_limit - slices.memory - states.nbytes
    cells = int(min(_MOST_CHUNK_CELLS, room / _BYTES_PER_CHUNK_CELL))
    with counting(slices, 2, work_limit):
        counts = [states.shape[1]]
        if slices.variables:
            # A first round weighs the slices, and a second draws each slice's share of the samples.
            logs = [own.log_weight + own.solver.log_z(own.weights) for own in slices.each(weights)]
            counts = random.multinomial(states.shape[1], shares(np.array(logs))).tolist()
        shares_of_states = np.split(states, np.cumsum(counts), axis=1)
        for (fixed, _, part, left), drawn in zip(slices.each(weights), shares_of_states, strict=False):
            if drawn.size:
                part.run(partial(_draw, left, drawn, random, cells))
            for variable, state in fixed.items():
                drawn[variable] = state
    if slices.variables:
        random.shuffle(states, axis=1)


def _draw(
    weights: Weights, states: NDArray[Any], random: np.random.Generator, cells: int, executor: Executor
) -> None:
    executor.collect(weights)
    for choice in executor.choices:
        width = prod(choice.left.shape[len(choice.left_given) :])
        for chunk in chunks(states.shape[1], max(1, cells // width)):
            options = _options(executor, choice, states[:, chunk]).reshape(-1, width)
            chances = shares(options, axis=1) if executor.holds_logs else options
            _choose(choice, draw(chances, random.random(chunk.stop - chunk.start)), states[:, chunk])


def _options(executor: Executor, choice: ProductOperands, states: Any) -> Array:
    """The weight of each joint state of the choice's variables, given the `states` of those before."""
    left = choice.left[tuple([states[variable] for variable in choice.left_given])]
    right = choice.right[tuple([states[variable] for variable in choice.right_given])]
    options: Array = left + right if executor.holds_logs else left * right
    return options


def _ranked(options: Array) -> Any:
    return np.argsort(-options, kind="stable")


def _choose(choice: ProductOperands, option: Any, states: Any) -> None:
    for variable, state_count in zip(choice.variables[::-1], choice.left.shape[::-1], strict=False):
        option, states[variable] = divmod(option, state_count)

"""Derivatives for many cases, a chunk at a time: on floats where they hold every number, else on logs."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import NamedTuple

import numpy as np

from jt_widgets.inference.memory import default_limit, too_large
from jt_widgets.inference.plans.problem import Index
from jt_widgets.inference.plans.schedule import Schedule
from jt_widgets.inference.queries.arithmetic import FLOATS, LOGS, Arithmetic
from jt_widgets.inference.queries.passes import Passes, bytes_per_case, fixed_bytes
from jt_widgets.model import Array

# Larger chunks are no quicker.
_MOST_CASES = 2048
_MOST_CHUNK_BYTES = 256_000_000


class Derivatives(NamedTuple):
    """For each case, the log of the total weight, and the log of its derivative by some leaves' cells."""

    log_z: Array
    logs: dict[int, Array]


class Held(NamedTuple):
    """The bytes that a result takes besides the passes, its name in a refusal, and how to make it smaller."""

    size: int
    name: str
    advice: str


def chunk_size(schedule: Schedule, memory_limit: float | None, work: str, held: Held | None = None) -> int:
    """How many cases fit in memory at once. `work` is refused if not even one does."""
    limit, fixed, each = memory_limit or default_limit(), fixed_bytes(schedule), bytes_per_case(schedule)
    if fixed + each > limit:
        raise too_large(work, fixed + each, limit, "Remove some variables, give them fewer states")
    if held and (fixed := fixed + held.size) + each > limit:
        raise too_large(held.name, fixed + each, limit, held.advice)
    return max(1, min(_MOST_CASES, int(min(limit - fixed, _MOST_CHUNK_BYTES)) // each))


def chunks(count: int, size: int) -> list[slice]:
    return [slice(start, min(start + size, count)) for start in range(0, count, size)]


def observations(states: Index, state_count: int) -> Array:
    """The findings for one variable's column of observed states, in which a negative one is a gap."""
    return np.where((np.arange(state_count)[:, None] == states) | (states < 0), 0.0, -np.inf)


def derivatives(
    schedule: Schedule, tables: Sequence[Array], findings: Mapping[int, Array], leaves: Sequence[int]
) -> Derivatives:
    def run(arithmetic: Arithmetic) -> Derivatives:
        passes = Passes(schedule, arithmetic, list(map(arithmetic.from_values, tables)), findings)
        return Derivatives(passes.log_root[0], passes.log_derivatives(leaves))

    with suppress(FloatingPointError), np.errstate(all="raise"):
        return run(FLOATS)
    return run(LOGS)

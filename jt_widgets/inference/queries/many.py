"""Scoring a table of cases."""

import warnings
from collections import Counter
from collections.abc import Mapping, Sequence
from operator import length_hint
from typing import Any

import numpy as np
from narwhals.dependencies import is_into_dataframe

from jt_widgets.inference.plans.problem import Problem
from jt_widgets.inference.plans.schedule import Schedule
from jt_widgets.inference.queries.arithmetic import shares
from jt_widgets.inference.queries.batches import Held, chunk_size, chunks, derivatives, observations
from jt_widgets.model import ModelError, Network
from jt_widgets.model.names import listing
from jt_widgets.model.tabular import read_cases, table_like

_BYTES_PER_COLUMN = 2000
# A frame's cells are read as Python objects, a part of one column at a time.
_BYTES_PER_OBJECT, _MOST_OBJECTS = 100, 2**16


def query_many(
    network: Network, schedule: Schedule, memory_limit: float | None, data: object, targets: Sequence[str]
) -> Any:
    headings = [f"{name}={state}" for name in targets for state in network.states[name]]
    if repeated := [heading for heading, uses in Counter(headings).items() if uses > 1]:
        raise ModelError(f"Two result columns would be named {repeated[0]!r}: ask for those targets apart.")
    # Outside a frame, each score also becomes a Python float in a tuple.
    row_bytes = (8 if is_into_dataframe(data) else 48) * (len(headings) + 1)

    def checked_chunk_size(rows: int, case_bytes: int) -> int:
        size = rows * row_bytes + case_bytes + _BYTES_PER_COLUMN * len(headings)
        name = f"Scoring {rows:,} cases in {len(headings):,} columns"
        held = Held(size, name, "Name fewer targets, score the cases in parts")
        return chunk_size(schedule, memory_limit, "Scoring one case", held)

    checked_chunk_size(*_cost_of_reading(data))
    cases = read_cases(network, data)
    size = checked_chunk_size(cases.row_count, sum(column.nbytes for column in cases.states.values()))
    if cases.unused_columns:
        warnings.warn(
            f"No variable matches the columns {listing(cases.unused_columns)}: ignored.", stacklevel=3
        )

    problem, numbers = Problem.of(network), {name: number for number, name in enumerate(network)}
    asked = [numbers[name] for name in targets]
    leaves = [schedule.findings[variable] for variable in asked]
    scores, impossible = np.empty((len(headings), cases.row_count)), np.empty(cases.row_count, bool)
    for chunk in chunks(cases.row_count, size):
        findings = {
            numbers[name]: observations(states[chunk], len(network.states[name]))
            for name, states in cases.states.items()
        }
        log_z, logs = derivatives(schedule, problem.tables, findings, leaves)
        impossible[chunk] = log_z == -np.inf
        end = 0
        for variable, leaf in zip(asked, leaves, strict=True):
            marginals = shares(logs[leaf] + findings.get(variable, 0))
            scores[end : (end := end + len(marginals)), chunk] = marginals
    return table_like(data, {**dict(zip(headings, scores, strict=True)), "impossible": impossible})


def _cost_of_reading(data: Any) -> tuple[int, int]:
    """The rows, and the bytes that reading them takes. A file does not tell until it is read."""
    if isinstance(data, list | tuple):
        return len(data), 11 * sum(map(length_hint, data))
    if isinstance(data, Mapping):
        rows, columns = max(map(length_hint, data.values()), default=0), len(data)
    else:
        rows, columns = data.shape if is_into_dataframe(data) else (0, 0)
    return rows, 2 * rows * columns + _BYTES_PER_OBJECT * min(rows, _MOST_OBJECTS)

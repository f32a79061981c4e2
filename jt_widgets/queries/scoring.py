"""Scoring a table of cases."""

import warnings
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from operator import length_hint
from typing import Any

import numpy as np
from narwhals.dependencies import is_into_dataframe

from jt_widgets.data import read_cases, table_like
from jt_widgets.engine import Batch, Solver
from jt_widgets.queries.compilation import Compilation
from jt_widgets.support.errors import ModelError
from jt_widgets.support.names import listing

_BYTES_PER_COLUMN = 2000
# A frame's cells are read as Python objects, a part of one column at a time.
_BYTES_PER_OBJECT, _MOST_OBJECTS = 100, 2**16


def query_many(model: Compilation, solver: Solver, data: object, targets: Sequence[str]) -> Any:
    network, numbers = model.network, model.numbers
    headings = [f"{name}={state}" for name in targets for state in network.states[name]]
    if repeated := [heading for heading, uses in Counter(headings).items() if uses > 1]:
        raise ModelError(f"Two result columns would be named {repeated[0]!r}: ask for those targets apart.")
    # Outside a frame, each score also becomes a Python float in a tuple.
    row_bytes = (8 if is_into_dataframe(data) else 48) * (len(headings) + 1)

    def batch_for(given: Iterable[str], rows: int, case_bytes: int) -> Batch:
        batch = Batch(
            solver, map(numbers.__getitem__, given), map(numbers.__getitem__, targets), "Scoring one case"
        )
        size = rows * row_bytes + case_bytes + _BYTES_PER_COLUMN * len(headings)
        work = f"Scoring {rows:,} cases in {len(headings):,} columns"
        batch.reserve(size, work, "Name fewer targets, score the cases in parts")
        return batch

    # What cannot fit is refused before it is read.
    batch_for((), *_cost_of_reading(data))
    cases = read_cases(network, data)
    batch = batch_for(cases.states, cases.row_count, sum(column.nbytes for column in cases.states.values()))
    if cases.unused_columns:
        warnings.warn(
            f"No variable matches the columns {listing(cases.unused_columns)}: ignored.", stacklevel=3
        )

    scores, impossible = np.empty((len(headings), cases.row_count)), np.empty(cases.row_count, bool)
    columns = {numbers[name]: states for name, states in cases.states.items()}
    for chunk, log_z, marginals in batch.run(columns, cases.row_count):
        impossible[chunk] = log_z == -np.inf
        if marginals:
            np.concatenate(marginals, out=scores[:, chunk])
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

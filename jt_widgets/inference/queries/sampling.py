"""Exact samples given evidence: one inward pass, then random choices from the root down."""

import numpy as np

from jt_widgets.inference.memory import default_limit, too_large
from jt_widgets.inference.plans.problem import Index
from jt_widgets.inference.queries.arithmetic import LOGS, shares
from jt_widgets.inference.queries.batches import chunk_size, chunks
from jt_widgets.inference.queries.conditioned import Conditioned
from jt_widgets.inference.queries.passes import bytes_per_case, overhead_bytes
from jt_widgets.model.arguments import whole_number
from jt_widgets.model.columns import Columns
from jt_widgets.model.samples import Seed, blank_samples, draw, generator, named_samples, number_type

_MOST_CHUNK_CELLS = 2**18
_BYTES_PER_CHUNK_CELL = 100


def sample(given: Conditioned, count: int, seed: Seed) -> Columns:
    random, count = generator(seed), whole_number(count, "The number of samples")
    limit = given.memory_limit or default_limit()
    chunk_size(given.schedule, limit, "Sampling")
    # The state numbers are held first beside the tables, and then beside the names.
    held = number_type(given.network).itemsize * count * len(given.network) + overhead_bytes(given.schedule)
    tables, names = bytes_per_case(given.schedule), 8 * count * (len(given.network) + 3)
    if (need := held + max(tables, names)) > limit:
        advice = "Draw them in several calls, each with its own seed"
        raise too_large(f"Drawing {count:,} samples", need, limit, advice)
    cells = int(min(_MOST_CHUNK_CELLS, (limit - held - tables) / _BYTES_PER_CHUNK_CELL))
    states = _drawn(given, count, random, cells)
    for variable, state in given.cut.items():
        states[variable] = state
    return named_samples(given.network, states)


def _drawn(given: Conditioned, count: int, random: "np.random.Generator", cells: int) -> Index:
    passes, states = given.inward(LOGS, "Sampling"), blank_samples(given.network, count)
    for product in passes.choices():
        for chunk in chunks(count, max(1, cells // passes.schedule.cells(product.summed))):
            part = states[:, chunk]
            options = shares(np.atleast_2d(passes.log_options(product, part)), axis=1)
            passes.choose(product, draw(options, random.random(len(part.T))), part)
    return states

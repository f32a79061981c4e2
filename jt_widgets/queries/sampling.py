"""Exact samples given evidence, by name."""

from jt_widgets import engine
from jt_widgets.model.samples import Seed, blank_samples, generator, named_samples, number_type
from jt_widgets.queries.situation import Situation
from jt_widgets.support.arguments import whole_number
from jt_widgets.support.columns import Columns


def sample(given: Situation, count: int, seed: Seed) -> Columns:
    network, random, count = (
        given.model.network,
        generator(seed),
        whole_number(count, "The number of samples"),
    )
    # The state numbers, and then their names.
    held = count * (number_type(network).itemsize * len(network) + 8 * (len(network) + 3))
    states = engine.draw_assignments(
        given.solver,
        given.weights,
        lambda: blank_samples(network, count),
        random,
        held,
        f"Drawing {count:,} samples",
    )
    return named_samples(network, states)

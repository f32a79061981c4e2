"""Exact samples given evidence, by name."""

from jt_widgets import engine
from jt_widgets.model.samples import Seed, blank_samples, generator, named_samples, number_type
from jt_widgets.queries.situation import Situation
from jt_widgets.support.arguments import whole_number
from jt_widgets.support.columns import Columns
from jt_widgets.support.memory import too_large


def sample(given: Situation, count: int, seed: Seed) -> Columns:
    network, random, count = (
        given.model.network,
        generator(seed),
        whole_number(count, "The number of samples"),
    )
    solver, limit = given.solver, given.solver.memory_limit
    # The state numbers and their names, beside what the tree keeps.
    need = count * (number_type(network).itemsize * len(network) + 8 * (len(network) + 3))
    need += solver.plan.memory if solver.fits() else 0
    if need > limit:
        raise too_large(
            f"Drawing {count:,} samples", need, limit, "Draw them in several calls, each with its own seed"
        )
    states = blank_samples(network, count)
    engine.draw_assignments(solver, given.weights, states, random)
    return named_samples(network, states)

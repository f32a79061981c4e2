"""Joint distributions: one inward pass that never sums out the variables asked for."""

from collections.abc import Sequence
from contextlib import suppress
from math import prod

import numpy as np

from jt_widgets.engine.buckets import build_schedule
from jt_widgets.engine.conditioning import split
from jt_widgets.engine.plan import Plan
from jt_widgets.engine.problem import Weights, split_observed
from jt_widgets.engine.slice_counter import counting
from jt_widgets.engine.solver import Solver
from jt_widgets.structure import CliqueTree, Scope
from jt_widgets.support.arrays import Array, shares
from jt_widgets.support.errors import TooLargeError
from jt_widgets.support.memory import too_large
from jt_widgets.support.names import listing
from jt_widgets.support.numerals import count

_BYTES_PER_CELL = 40


def joint(solver: Solver, weights: Weights, variables: Sequence[int], work_limit: float = 0) -> Array:
    """Probabilities given possible findings, with one axis per variable."""
    observed, soft = split_observed(weights)
    shape, problem = [solver.problem.state_counts[v] for v in variables], solver.problem.cut(observed)
    kept, held = tuple(v for v in variables if problem.state_counts[v] > 1), _BYTES_PER_CELL * prod(shape)
    cliques = solver.cliques if solver.fits() else solver.cut(observed).cliques
    plan = Plan(build_schedule(problem.state_counts, problem.scopes, _order_towards(cliques, kept), kept))
    schedule, limit, logs = plan.schedule, solver.memory_limit, None
    if plan.memory + held <= limit:
        root = Solver.following(problem, plan).run(lambda executor: executor.collect(soft))
        logs = schedule.arranged(root.logs, schedule.scopes[schedule.root], kept)
    elif not solver.fits():
        # Conditioning on the variables themselves gives each of their joint states its weight.
        with suppress(TooLargeError):
            slices = split(solver, observed, work_limit, first=kept, held=held)
            with counting(slices, 1, work_limit, None):
                logs = slices.log_joint(soft, kept)
    if logs is None:
        work = f"The joint of {listing(problem.names[variable] for variable in variables)}"
        advice = (
            f"It has {count(prod(shape))} cells. Ask for fewer variables, or ones that lie closer together"
        )
        raise too_large(work, plan.memory + held, limit, advice)
    probabilities = np.zeros(shape)
    at = tuple(slice(None) if variable in kept else observed.get(variable, 0) for variable in variables)
    probabilities[at] = shares(logs.ravel()).reshape(logs.shape)
    return probabilities


def _order_towards(tree: CliqueTree, kept: Scope) -> Scope:
    """Ending in the clique that holds most of `kept` carries them through the fewest others."""
    overlaps = [len(set(kept).intersection(clique)) for clique in tree.cliques]
    return tree.order_towards(overlaps.index(max(overlaps))) if overlaps else ()

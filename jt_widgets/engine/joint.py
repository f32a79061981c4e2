"""Joint distributions: one inward pass that never sums out the variables asked for."""

from collections.abc import Sequence
from math import prod
from operator import methodcaller

import numpy as np

from jt_widgets.engine.buckets import build_schedule
from jt_widgets.engine.conditioning import find_slices
from jt_widgets.engine.plan import Plan
from jt_widgets.engine.problem import Weights, split_observed
from jt_widgets.engine.slices import Slices, counting
from jt_widgets.engine.solver import Solver
from jt_widgets.support.arrays import Array, shares
from jt_widgets.support.memory import too_large
from jt_widgets.support.names import variable_listing
from jt_widgets.support.numerals import count

_BYTES_PER_CELL = 40


def joint(solver: Solver, weights: Weights, variables: Sequence[int], work_limit: float = 0) -> Array:
    """Probabilities given possible findings, with one axis per variable."""
    observed, _ = split_observed(weights)
    shape, problem = [solver.problem.state_counts[v] for v in variables], solver.problem.cut(observed)
    kept, held = tuple(v for v in variables if problem.state_counts[v] > 1), _BYTES_PER_CELL * prod(shape)
    plan = Plan(
        build_schedule(problem.state_counts, problem.scopes, solver.cliques.order_keeping(kept), kept)
    )
    limit, rest = solver.memory_limit, Solver.following(problem, plan)
    slices = find_slices(Slices(solver.problem, observed, rest, ()), limit - held, work_limit)
    if slices is None:
        work = "The joint of " + variable_listing(problem.names[variable] for variable in variables)
        advice = (
            f"It has {count(prod(shape))} cells. Ask for fewer variables, or ones that lie closer together"
        )
        raise too_large(work, plan.memory + held, limit, advice)
    schedule, logs, base = slices.plan.schedule, np.full(plan.schedule.shape(kept), -np.inf), None
    with counting(slices, 1, work_limit), np.errstate(under="ignore"):
        for states, log_weight, part, left in slices.each(weights):
            scale, cells = part.run(methodcaller("collect", left))
            # Measured from the first slice, the logs keep their digits.
            base = log_weight + scale if base is None else base
            free = tuple(variable for variable in kept if variable not in states)
            table = schedule.arranged(
                cells + (log_weight + scale - base), schedule.scopes[schedule.root], free
            )
            place = tuple(states.get(variable, slice(None)) for variable in kept)
            logs[place] = np.logaddexp(logs[place], table)
    probabilities = np.zeros(shape)
    at = tuple(slice(None) if variable in kept else observed.get(variable, 0) for variable in variables)
    probabilities[at] = shares(logs.ravel()).reshape(logs.shape)
    return probabilities

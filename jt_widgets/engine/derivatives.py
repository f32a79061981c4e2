"""How the total weight depends on every cell of every table, and the joints that follow from that."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from jt_widgets.engine.conditioning import slices_of
from jt_widgets.engine.executor import Executor, both_passes
from jt_widgets.engine.problem import Problem, Weights
from jt_widgets.engine.solver import Solver
from jt_widgets.structure import Scope
from jt_widgets.support.arrays import Array

# The derivatives, and their copies on the way to becoming logs.
_BYTES_PER_CELL = 56


def table_derivatives(solver: Solver, weights: Weights) -> tuple[float, Array]:
    """The log of the total weight, and the log of its derivative by all tables' cells, end to end."""
    problem = solver.problem
    size = _BYTES_PER_CELL * sum(table.size for table in problem.tables)
    slices = slices_of(solver, weights, 0, 1, size, "The sensitivity analysis", "Use fewer states")
    observed, _, part, left = next(slices.each(weights))

    def derive(executor: Executor) -> tuple[float, Array]:
        log_z = executor.collect(left).log_total
        return log_z, executor.log_derivatives()

    log_z, logs = part.run(derive)
    if not observed:
        return log_z, logs
    agreeing = [np.zeros(table.shape, bool) for table in problem.tables]
    for scope, cells in zip(problem.scopes, agreeing, strict=True):
        cells[tuple(observed.get(variable, slice(None)) for variable in scope)] = True
    whole = np.full(sum(cells.size for cells in agreeing), -np.inf)
    whole[np.concatenate(agreeing, axis=None)] = logs
    return log_z, whole


def with_probes(problem: Problem, scopes: Sequence[Scope]) -> Problem:
    """The same distribution, with a table of ones over each of `scopes` at the end. They take no memory yet.

    The derivative of the total weight by such a probe is proportional to the joint of its variables.
    """
    ones = [np.broadcast_to(1.0, [problem.state_counts[variable] for variable in scope]) for scope in scopes]
    return replace(problem, scopes=(*problem.scopes, *scopes), tables=(*problem.tables, *ones)).cut({})


def probe_beliefs(solver: Solver, weights: Weights, count: int) -> list[Array]:
    """The probability of each cell of the last `count` tables, given possible findings."""
    factors = solver.plan.schedule.factors
    return solver.run(partial(both_passes, weights, factors[len(factors) - count :]))[1]

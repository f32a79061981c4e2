"""The marginals and the total weight: from the whole schedule if it fits, and otherwise from slices."""

from collections.abc import Mapping

from jt_widgets.engine.conditioning import split
from jt_widgets.engine.jeffrey_evidence import Marginals, fit_marginals
from jt_widgets.engine.problem import Weights
from jt_widgets.engine.slices import Progress, Slices, counting
from jt_widgets.engine.solver import Solver
from jt_widgets.support.arrays import Array

# Fitting one target marginal solves the problem twice. Several take about this many times each.
_ROUNDS_PER_TARGET = 8


def marginals(
    solver: Solver,
    weights: Weights,
    targets: Mapping[int, Array],
    work_limit: float = 0,
    progress: Progress | None = None,
) -> Marginals | None:
    """None if the findings are impossible. `targets` are marginals that some variables must end with.

    `work_limit` is the most seconds that conditioning may be predicted to take.
    """
    if solver.fits():
        return _solved(solver, weights, targets)
    rounds = _rounds(len(targets))
    slices = split(solver, weights, work_limit, rounds)
    with counting(slices, rounds, work_limit, progress):
        return _solved(slices, weights, targets)


def log_weight(
    solver: Solver, weights: Weights, work_limit: float = 0, progress: Progress | None = None
) -> float:
    if solver.fits():
        return solver.log_z(weights)
    slices = split(solver, weights, work_limit)
    with counting(slices, 1, work_limit, progress):
        return slices.log_z(weights)


def effort(
    solver: Solver, weights: Weights, target_count: int, work_limit: float
) -> tuple[tuple[int, ...], int, float]:
    """What `marginals` would take: the variables to condition on, their slices, and rough seconds."""
    if solver.fits():
        return (), 1, solver.plan.seconds
    rounds = _rounds(target_count)
    slices = split(solver, weights, work_limit, rounds)
    return slices.variables, slices.count, rounds * slices.seconds


def _rounds(target_count: int) -> int:
    return _ROUNDS_PER_TARGET * target_count if target_count > 1 else 1 + target_count


def _solved(solver: Solver | Slices, weights: Weights, targets: Mapping[int, Array]) -> Marginals | None:
    if targets:
        return fit_marginals(solver, weights, targets)
    log_z, flat = solver.solve(weights)
    return None if flat is None else Marginals(weights, log_z, flat)

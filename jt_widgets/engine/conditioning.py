"""The way out for a schedule that does not fit: cut the observed variables out, then condition on others."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from math import log

from jt_widgets.engine.problem import Weights, split_observed
from jt_widgets.engine.schedule import Schedule
from jt_widgets.engine.slices import Slice, Slices
from jt_widgets.engine.solver import Solver
from jt_widgets.support.errors import TooLargeError
from jt_widgets.support.memory import in_bytes, too_large
from jt_widgets.support.names import listing
from jt_widgets.support.numerals import count, duration
from jt_widgets.support.progress import checkpoint

# Far enough beyond any memory to allow for a tree that is much worse than the best.
_HOPELESS_BYTES = 10**18


def split(
    solver: Solver,
    observed: Mapping[int, int],
    seconds: float,
    rounds: int = 1,
    first: Sequence[int] = (),
    held: int = 0,
) -> Slices:
    """Slices that each fit beside `held` bytes, and that can all be solved `rounds` times in `seconds`.

    There may be just one. The variables `first` are conditioned on in any case. With no seconds, nothing is.
    """
    memory = solver.memory_limit - held
    # Observing a variable shrinks the best tree by at most its number of states.
    if solver.plan.memory // solver.plan.schedule.cells(observed) >= _HOPELESS_BYTES:
        raise _refusal(solver, memory, seconds)
    rest = solver.cut(observed)
    slices = Slices(solver.problem, observed, rest, first)
    if slices.memory <= memory and not first:
        return slices
    # Another variable hardly ever saves time, so the search ends as soon as that has run out.
    if seconds and least_memory(rest) <= memory:
        while slices.take_at_most(seconds / rounds):
            checkpoint()
            if slices.memory <= memory:
                return slices
            variables = [*slices.variables, _best_variable(slices.plan.schedule)]
            slices = Slices(solver.problem, observed, rest, variables)
    raise _refusal(rest, memory, seconds)


def whole_or_cut(solver: Solver, weights: Weights) -> Slice:
    """For a question that needs all of a schedule's tables at once, and so cannot condition."""
    if solver.fits():
        return Slice({}, 0.0, solver, weights)
    return next(split(solver, split_observed(weights)[0], 0).each(weights))


def least_memory(solver: Solver) -> int:
    """What even the thinnest slices take: the problem's tables and the bookkeeping."""
    return Slices(solver.problem, {}, solver, range(len(solver.problem.state_counts))).memory


def _best_variable(schedule: Schedule) -> int:
    """The one that shrinks the tables most for the slices that it costs."""
    counts, total = schedule.state_counts, sum(schedule.sizes)
    saved: dict[int, int] = defaultdict(int)
    for scope, size in zip(schedule.scopes, schedule.sizes, strict=True):
        for variable in scope:
            saved[variable] += size - size // counts[variable]
    return min(
        saved, key=lambda v: (round(log(1 - saved[v] / total) / log(counts[v]), 2), counts[v], -saved[v])
    )


def _refusal(solver: Solver, memory: float, seconds: float) -> TooLargeError:
    cells = solver.plan.schedule.cells
    worst = max(solver.cliques.cliques, key=cells, default=())
    if not seconds:
        conditioning = ""
    elif (least := least_memory(solver)) > memory:
        conditioning = f"Even conditioning needs {in_bytes(least)}. "
    else:
        conditioning = f"Conditioning would take longer than the work_limit of {duration(seconds)}. "
    advice = (
        f"The largest clique has {count(cells(worst))} cells over {len(worst)} variables: "
        f"{listing(solver.problem.names[variable] for variable in worst)}. {conditioning}"
        'Estimate the marginals with jt.approximate. For exact ones, try order="anneal", '
        "observe or remove some of those variables, give them fewer states"
    )
    return too_large("This query", solver.plan.memory, memory, advice)

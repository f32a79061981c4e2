"""The way out for a schedule that does not fit: cut the observed variables out, then condition on others."""

from collections import defaultdict
from math import log

from jt_widgets.engine.problem import Weights, split_observed
from jt_widgets.engine.schedule import Schedule
from jt_widgets.engine.slices import Slices
from jt_widgets.engine.solver import Solver
from jt_widgets.support.errors import TooLargeError
from jt_widgets.support.memory import in_bytes, too_large
from jt_widgets.support.messages import say, worded
from jt_widgets.support.names import variable_listing
from jt_widgets.support.numerals import count, duration

# Far enough beyond any memory to allow for a tree that is much worse than the best.
_HOPELESS_CELLS = 10**17


def split(solver: Solver, weights: Weights, seconds: float, rounds: int = 1, held: int = 0) -> Slices:
    """Slices that each fit beside `held` bytes, and that can all be solved `rounds` times in `seconds`.

    There may be just one. With no seconds, nothing is conditioned on.
    """
    observed, memory, rest = split_observed(weights)[0], solver.memory_limit - held, solver
    # Observing a variable shrinks the best tree by at most its number of states.
    if solver.cells // solver.problem.graph.cells(observed) < _HOPELESS_CELLS:
        rest = solver.cut(observed)
        if slices := find_slices(Slices(solver.problem, observed, rest, ()), memory, seconds / rounds):
            return slices
    raise _refusal(rest, memory, seconds)


def find_slices(slices: Slices, memory: float, seconds: float) -> Slices | None:
    """Conditions on one more variable at a time, until a slice fits. None if that would take too long."""
    if slices.memory > memory and (not seconds or least_memory(slices.rest) > memory):
        return None
    while slices.memory > memory:
        slices = slices.also_on(_best_variable(slices.plan.schedule))
        # Another variable hardly ever saves time, so the search ends as soon as that has run out.
        if not slices.take_at_most(seconds):
            return None
    return slices


def slices_of(
    solver: Solver, weights: Weights, seconds: float, rounds: int, held: int, work: str, advice: str
) -> Slices:
    """The whole schedule as one slice if it fits, or else a `split`. `work` takes `held` bytes besides."""
    if solver.fits():
        solver.check_room(held, work, advice)
        return Slices(solver.problem, {}, solver, ())
    if held > solver.memory_limit:
        raise too_large(work, held, solver.memory_limit, advice)
    return split(solver, weights, seconds, rounds, held=held)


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
        conditioning = say(
            "Conditioning would take longer than {}{}. ",
            worded(python="the work_limit of ", widget=""),
            duration(seconds),
        )
    advice = (
        f"The largest clique has {count(cells(worst))} cells over {len(worst)} variables: "
        + say("{}. {}", variable_listing(solver.problem.names[variable] for variable in worst), conditioning)
        + worded(
            python='Estimate the marginals with jt.approximate. For exact ones, try order="anneal", '
            "observe or remove some of those variables, give them fewer states",
            widget="Observe some of those variables, try another order under Triangulated graph, "
            "or choose an approximate method",
        )
    )
    return too_large("This query", solver.plan.memory, memory, advice)

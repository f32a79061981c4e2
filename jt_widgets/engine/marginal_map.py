"""Marginal MAP: the most probable states of some variables, with the others summed out first.

Each connected group of the other variables leaves one table, over the kept variables that it touches.
"""

from collections.abc import Collection, Iterable, Sequence
from math import prod
from typing import NamedTuple

from jt_widgets.engine.assignments import Assignment, best_first
from jt_widgets.engine.buckets import schedule_keeping
from jt_widgets.engine.plan import Plan
from jt_widgets.engine.problem import Problem, Weights, split_observed
from jt_widgets.engine.reference.reference_executor import ReferenceExecutor
from jt_widgets.engine.schedule import Schedule
from jt_widgets.structure import Scope
from jt_widgets.support.arrays import log_of
from jt_widgets.support.memory import too_large
from jt_widgets.support.messages import worded
from jt_widgets.support.names import variable_listing
from jt_widgets.support.progress import checkpoint


class _Group(NamedTuple):
    """The `variables` that some `factors` span, of which the first `border` are kept."""

    factors: list[int]
    variables: list[int]
    border: int


def marginal_map(whole: Problem, weights: Weights, kept: Sequence[int], limit: float) -> Assignment:
    """The states of `kept`, with their log probability. `limit` is in bytes."""
    observed, soft = split_observed(weights)
    problem = whole.cut(observed)

    def check(need: int) -> None:
        if need > limit:
            work = "Finding the most probable states of " + variable_listing(problem.names[v] for v in kept)
            advice = "Ask for fewer variables or ones that lie closer together" + worded(
                python=", use mpe for all of them", widget=", or for all of them"
            )
            raise too_large(work, need, limit, advice)

    def planned(variables: Sequence[int], scopes: Iterable[Scope], border: int = 0) -> Schedule:
        """A schedule over these variables alone, whose root is over the first `border` of them."""
        numbers = {variable: number for number, variable in enumerate(variables)}
        own = [tuple(numbers[variable] for variable in scope) for scope in scopes]
        return schedule_keeping([problem.state_counts[v] for v in variables], own, tuple(range(border)))

    def findings(variables: Sequence[int], first: int = 0) -> Weights:
        return {n: soft[v] for n, v in enumerate(variables) if n >= first and v in soft}

    groups = _groups(problem.scopes, set(kept))
    borders = [tuple(group.variables[: group.border]) for group in groups]
    held = 8 * sum(prod(problem.state_counts[v] for v in border) for border in borders)
    check(held)
    schedules = [planned(g.variables, (problem.scopes[f] for f in g.factors), g.border) for g in groups]
    last = planned(kept, borders)
    check(held + max(Plan(schedule).memory for schedule in [*schedules, last]))

    # A group's table may span more than the range of a float, so all of this runs on logarithms.
    tables = []
    for group, schedule in zip(groups, schedules, strict=True):
        checkpoint()
        logs = (log_of(problem.tables[factor]) for factor in group.factors)
        root = ReferenceExecutor(schedule, logs).collect(findings(group.variables, group.border))
        tables.append(
            schedule.arranged(root.logs, schedule.scopes[schedule.root], tuple(range(group.border)))
        )
    executor = ReferenceExecutor(last, tables)
    log_z = executor.collect(findings(kept)).log_total
    log_weight, states = next(best_first(executor, findings(kept), len(kept)))
    return Assignment(
        log_weight - log_z, [observed.get(v, state) for v, state in zip(kept, states, strict=True)]
    )


def _groups(scopes: Sequence[Scope], kept: Collection[int]) -> list[_Group]:
    # Imported here, as it would double the time to load the engine.
    from networkx.utils import UnionFind

    linked = UnionFind()
    for scope in scopes:
        linked.union(*(variable for variable in scope if variable not in kept))
    members: dict[object, list[int]] = {}
    for factor, scope in enumerate(scopes):
        key = next((linked[variable] for variable in scope if variable not in kept), scope)
        members.setdefault(key, []).append(factor)
    groups = []
    for group in members.values():
        variables = sorted({v for factor in group for v in scopes[factor]}, key=lambda v: (v not in kept, v))
        groups.append(_Group(group, variables, sum(variable in kept for variable in variables)))
    return groups

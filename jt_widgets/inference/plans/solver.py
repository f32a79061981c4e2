"""Answers for one problem: on a fast plan when floats can hold them, otherwise in log space."""

from collections.abc import Sequence
from contextlib import suppress

from jt_widgets.inference.plans.blueprint import Blueprint
from jt_widgets.inference.plans.dense import DensePlan
from jt_widgets.inference.plans.log_space import LogPlan
from jt_widgets.inference.plans.problem import Plan, Problem, Weights
from jt_widgets.inference.plans.sparse import SparsePlan
from jt_widgets.model import Array


class Solver:
    """Not safe for several threads at once."""

    def __init__(self, problem: Problem, blueprint: Blueprint, allow_sparse: bool) -> None:
        self.problem, self._blueprint = problem, blueprint
        self._layout = blueprint.sparse_layout(problem) if allow_sparse else None
        self._plan: Plan | None = None

    def log_z(self, weights: Weights) -> float:
        with suppress(FloatingPointError):
            return self.fast_plan().collect(weights)
        return self._log_plan().collect(weights)

    def solve(self, weights: Weights) -> tuple[float, Array | None]:
        """The log of the total weight, and the marginals unless that weight is 0."""
        try:
            return self.fast_plan().solve(weights)
        except FloatingPointError:
            pass  # Until this block ends, the traceback keeps the fast plan's memory.
        return self._log_plan().solve(weights)

    def preview(self, weights: Weights, variables: Sequence[int]) -> tuple[float, list[Array]] | None:
        """What `solve` gives for some variables, if the dense plan can get that much sooner."""
        if isinstance(self._plan, DensePlan):
            with suppress(FloatingPointError):
                return self._plan.preview(weights, variables)
        return None

    def fast_plan(self) -> Plan:
        if self._plan is None and self._layout is not None:
            try:
                self._plan = SparsePlan(self.problem, self._layout)
            except FloatingPointError:
                self._layout = None
        if self._plan is None:
            self._plan = DensePlan(self.problem, self._blueprint.schedule, self._blueprint.buffers)
        return self._plan

    def _log_plan(self) -> Plan:
        # The memory prediction counts on the fast plan being freed first.
        self._plan = None
        return LogPlan(self.problem, self._blueprint.schedule)

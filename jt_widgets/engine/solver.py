"""A problem with its schedule, and the choice of the executor that runs it."""

from collections.abc import Callable, Mapping
from functools import cached_property
from math import inf
from threading import RLock
from typing import Any, TypeVar

from jt_widgets.engine.buckets import build_schedule
from jt_widgets.engine.compiled.compiled_executor import CompiledExecutor
from jt_widgets.engine.executor import Executor
from jt_widgets.engine.plan import Plan
from jt_widgets.engine.problem import Problem, Weights
from jt_widgets.engine.reference.reference_executor import ReferenceExecutor
from jt_widgets.engine.sparse.costs import SparseCosts
from jt_widgets.engine.sparse.sparse_executor import SparseExecutor
from jt_widgets.structure import CliqueTree, triangulate
from jt_widgets.support.arrays import REPORTS_UNDERFLOW, Array, log_of
from jt_widgets.support.memory import default_limit, too_large
from jt_widgets.support.progress import checkpoint

T = TypeVar("T")


class Solver:
    """Exact inference on a problem. It runs the whole schedule, fit or not, for one question at a time.

    Marginals come from the sparse executor if that is predicted to be quicker, and all else from the compiled
    one. Where floats cannot hold the numbers, the reference executor takes over. Pickling drops the caches.
    """

    def __init__(self, problem: Problem, cliques: CliqueTree | None, memory_limit: float | None) -> None:
        self.problem, self._cliques, self._memory_limit = problem, cliques, memory_limit
        self._lock, self._has_fitted = RLock(), False
        self._compiled: CompiledExecutor | None = None
        # The solver whose plan this one shares.
        self._planned: Solver | None = None
        self._last_cut: tuple[set[int], Solver] | None = None

    def __reduce__(self) -> tuple[Any, ...]:
        return Solver, (self.problem, self._cliques, self._memory_limit)

    @classmethod
    def following(cls, problem: Problem, plan: Plan) -> "Solver":
        """A solver for one use of a plan that is known to fit."""
        solver = cls(problem, None, inf)
        solver.plan, solver._sparse = plan, None
        return solver

    def with_problem(self, problem: Problem, *, for_one_use: bool = False) -> "Solver":
        """A solver with no tables yet, for a problem that differs at most in its numbers.

        One use would not repay the set-up of the sparse executor.
        """
        solver = Solver(problem, self.cliques, self._memory_limit)
        solver._planned = self._planned or self
        if for_one_use:
            solver._sparse = None
        return solver

    def cut(self, observed: Mapping[int, int]) -> "Solver":
        """The solver of `problem.cut(observed)`. The plan of the last set of variables is remembered."""
        if not observed:
            return self.with_problem(self.problem)
        problem, last = self.problem.cut(observed), self._last_cut
        if last is None or last[0] != observed.keys():
            last = self._last_cut = set(observed), Solver(problem, None, self._memory_limit)
        return last[1].with_problem(problem)

    @cached_property
    def cliques(self) -> CliqueTree:
        return self._cliques or triangulate(self.problem.graph).tree

    @cached_property
    def plan(self) -> Plan:
        if self._planned:
            return self._planned.plan
        # Ending in the middle keeps the way from a finding to the root short.
        order = self.cliques.order_towards(self.cliques.centroid()) if self.cliques.cliques else ()
        return Plan(build_schedule(self.problem.state_counts, self.problem.scopes, order))

    @property
    def cells(self) -> int:
        """Of all cliques. It is a rough measure of the work, and known before any plan is made."""
        return sum(map(self.problem.graph.cells, self.cliques.cliques))

    @property
    def memory_limit(self) -> float:
        return self._memory_limit or default_limit()

    @property
    def predicted_memory(self) -> int:
        """A bound on the bytes of a query. The sparse executor counts only if the limit leaves it room."""
        both = self.plan.memory + self._sparse_costs.memory
        return both if both <= (self._memory_limit or inf) else self.plan.memory

    def fits(self) -> bool:
        """Once true it stays so, as the solver's own tables may be what has lowered the free memory."""
        self._has_fitted = self._has_fitted or self.plan.memory <= self.memory_limit
        return self._has_fitted

    def check_room(self, extra: float, work: str, advice: str) -> None:
        """Refuse `work` if it needs more bytes beside the tables than are left."""
        need, limit = self.plan.memory + extra, self.memory_limit
        if need > limit:
            raise too_large(work, int(need), limit, advice)

    def solve(self, weights: Weights) -> tuple[float, Array | None]:
        """The log of the total weight, and the marginals unless that weight is 0."""
        checkpoint()
        with self._lock:
            try:
                return self.quickest().solve(weights)
            except FloatingPointError:
                pass  # Until this block ends, the traceback keeps the executor's memory.
            return self._reference().solve(weights)

    def log_z(self, weights: Weights) -> float:
        checkpoint()
        with self._lock:
            try:
                return self.quickest().log_z(weights)
            except FloatingPointError:
                pass
            return self._reference().collect(weights).log_total

    def run(self, question: Callable[[Executor], T]) -> T:
        """The answer of the compiled executor, or else that of the reference one."""
        checkpoint()
        with self._lock:
            try:
                return question(self.compiled())
            except FloatingPointError:
                pass
            return question(self._reference())

    def quickest(self) -> SparseExecutor | CompiledExecutor:
        return self._sparse or self.compiled()

    def compiled(self) -> CompiledExecutor:
        if self._compiled is None:
            self._compiled = CompiledExecutor(self.problem, self.plan.schedule, self.plan.buffers)
        return self._compiled

    def _reference(self) -> ReferenceExecutor:
        # The memory prediction counts on the compiled executor being freed first.
        self._compiled = None
        return ReferenceExecutor(self.plan.schedule, map(log_of, self.problem.tables))

    @cached_property
    def _sparse_costs(self) -> SparseCosts:
        if self._planned:
            return self._planned._sparse_costs
        return SparseCosts(self.problem, self.cliques, self.plan)

    @cached_property
    def _sparse(self) -> SparseExecutor | None:
        if not REPORTS_UNDERFLOW or self.plan.memory + self._sparse_costs.memory > self.memory_limit:
            return None
        try:
            layout = self._sparse_costs.layout_if_quicker(self.problem)
            return SparseExecutor(self.problem, layout) if layout else None
        except FloatingPointError:
            return None

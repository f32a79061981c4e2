"""One step of a process in time, and its schedule run with messages from its neighbours as more tables."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache, partial
from typing import NamedTuple, TypeVar

import numpy as np

from jt_widgets.engine.buckets import schedule_keeping
from jt_widgets.engine.compiled.buffers import plan_buffers
from jt_widgets.engine.compiled.compiled_executor import CompiledExecutor
from jt_widgets.engine.derivatives import with_probes
from jt_widgets.engine.executor import Executor, Semiring, both_passes
from jt_widgets.engine.plan import Plan
from jt_widgets.engine.problem import CaseWeights, Problem
from jt_widgets.engine.reference.passes import arranged
from jt_widgets.engine.reference.reference_executor import ReferenceExecutor
from jt_widgets.structure import Scope
from jt_widgets.support.arrays import Array, log_of

T = TypeVar("T")


class StepProblem(NamedTuple):
    """A step's tables, and its interface: the variables `after` are those `before` of the next step.

    A variable may be in both. Neither has a variable with one state.
    """

    problem: Problem
    before: Scope
    after: Scope

    def plan(self, messages: tuple[Scope, ...], kept: Scope = ()) -> Plan:
        """For its tables and then one over each of `messages`. The root is left with `kept`."""
        return _plan(self.problem.state_counts, (*self.problem.scopes, *messages), kept)


# Fitting asks for the same plans in every round.
@lru_cache(32)
def _plan(state_counts: tuple[int, ...], scopes: tuple[Scope, ...], kept: Scope) -> Plan:
    return Plan(schedule_keeping(state_counts, scopes, kept))


@dataclass(eq=False)
class StepRunner:
    """Runs a step's `plan` again and again, on floats where they can hold the numbers.

    With a `width` it takes that many cases at once, which differ in their messages, in their findings on
    `given`, and in the beliefs of the leaves that are `read`.
    """

    step: StepProblem
    messages: tuple[Scope, ...]
    kept: Scope = ()
    width: int = 0
    given: Iterable[int] = ()
    read: Iterable[int] = ()

    def __post_init__(self) -> None:
        problem, plan = self.step.problem, self.step.plan(self.messages, self.kept)
        schedule, buffers, self._plain = plan.schedule, plan.buffers, plan.schedule
        self._places = range(len(problem.tables), len(schedule.factors))
        self._problem = with_probes(problem, self.messages)
        if self.width:
            varying = [*self._places, *self.read, *(schedule.findings[v] for v in self.given)]
            buffers = plan_buffers(schedule := schedule.with_cases(varying, self.width))
        self._compiled = CompiledExecutor(self._problem, schedule, buffers)

    @cached_property
    def _reference(self) -> ReferenceExecutor:
        return ReferenceExecutor(self._plain, map(log_of, self._problem.tables), self.width or 1)

    def ask(
        self, messages: Sequence[Array], question: Callable[[Executor], T], *, on_logs: bool = False
    ) -> T:
        """`messages` are logs of at most 0, by cell and then by case."""

        def answer(executor: CompiledExecutor | ReferenceExecutor) -> T:
            for place, logs in zip(self._places, messages, strict=True):
                executor.load_logs(place, logs)
            return question(executor)

        try:
            return answer(self._reference if on_logs else self._compiled)
        except FloatingPointError:
            return answer(self._reference)

    def root(
        self, messages: Sequence[Array], weights: CaseWeights, semiring: Semiring
    ) -> tuple[Array, Array]:
        """Logs over `kept` that peak at 0, by cell and case, and what was taken from each case's."""
        # The compiled executor takes maxima of one case only.
        on_logs = semiring is Semiring.MAX and self.width > 0
        scale, logs = self.ask(
            messages, lambda executor: executor.collect(weights, semiring), on_logs=on_logs
        )
        table = arranged(self._plain, self._plain.root, logs, self.kept)
        logs = table.reshape(-1, table.shape[-1])
        return logs, scale + lowered(logs)

    def beliefs(self, messages: Sequence[Array], weights: CaseWeights) -> list[Array]:
        """The posterior of each leaf that is `read`, by cell and case."""
        return self.ask(messages, partial(both_passes, weights, self.read))[1]


def lowered(logs: Array) -> Array:
    """Move the peak of each case, along the last axis, to 0. Gives the peaks, or 0 for no weight."""
    peaks: Array = logs.max(axis=tuple(range(logs.ndim - 1)))
    peaks[peaks == -np.inf] = 0
    logs -= peaks
    return peaks

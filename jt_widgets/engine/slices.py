"""Cutset conditioning: a problem as a sum of slices, of which only one is in memory at a time."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from functools import partial, reduce
from itertools import product
from math import exp, fsum, inf, log
from typing import NamedTuple, TypeAlias

import numpy as np

from jt_widgets.engine.plan import Plan
from jt_widgets.engine.problem import Problem, Weights, log_weights
from jt_widgets.engine.solver import Solver
from jt_widgets.support.arrays import Array, kept_positive
from jt_widgets.support.errors import TooLargeError
from jt_widgets.support.messages import worded
from jt_widgets.support.numerals import duration
from jt_widgets.support.progress import WATCHER, checkpoint

# The whole schedule and problem stay alive beside those of a slice.
_BYTES_PER_TABLE = 600
_SECONDS_WITHOUT_BAR = 1

Progress: TypeAlias = Callable[[int, int], object]


class Slice(NamedTuple):
    """A problem with some variables held at `states`: the log weight of their findings, and what is left."""

    states: dict[int, int]
    log_weight: float
    solver: Solver
    weights: Weights


class Slices:
    """One slice for each joint state of `variables`. `rest` solves the problem with `observed` cut out.

    It answers as a solver does, and calls `advance` after each slice. An interruption does it no harm.
    """

    def __init__(
        self, problem: Problem, observed: Mapping[int, int], rest: Solver, variables: Sequence[int]
    ) -> None:
        self.problem, self.variables, self.rest, self._observed = problem, tuple(variables), rest, observed
        self.advance: Callable[[], None] = lambda: None
        whole = rest.plan.schedule
        self.count, self.plan, self.memory = whole.cells(variables), rest.plan, rest.plan.memory
        if variables:
            self.plan = Plan(whole.without(set(variables)))
            self.memory = self.plan.memory + _BYTES_PER_TABLE * len(whole.scopes) + 8 * whole.factor_cells

    def also_on(self, variable: int) -> "Slices":
        return Slices(self.problem, self._observed, self.rest, [*self.variables, variable])

    @property
    def seconds(self) -> float:
        return self.count * self.plan.seconds

    def take_at_most(self, seconds: float) -> bool:
        """Safe also where the figures are beyond the range of a float."""
        return self.count * max(self.plan.schedule.sizes) < 10**30 and self.seconds <= seconds

    def each(self, weights: Weights) -> Iterator[Slice]:
        """The slices that may have weight. A solver allocates nothing until the one before it is gone."""
        problem, variables = self.rest.problem, self.variables
        logs = {v: log_weights(weights.get(v), problem.state_counts[v]).tolist() for v in variables}
        left = {v: weight for v, weight in weights.items() if v not in logs and v not in self._observed}
        touched = [number for number, scope in enumerate(problem.scopes) if logs.keys() & scope]
        for chosen in product(*(range(problem.state_counts[variable]) for variable in variables)):
            states = dict(zip(variables, chosen, strict=True))
            log_weight = fsum(logs[variable][state] for variable, state in states.items())
            if not variables:
                yield Slice(dict(self._observed), 0.0, self.rest, left)
            elif log_weight > -inf:
                part = problem.cut(states)
                if all(part.tables[number].any() for number in touched):
                    yield Slice(
                        {**self._observed, **states}, log_weight, Solver.following(part, self.plan), left
                    )
            self.advance()

    @np.errstate(under="ignore")
    def log_z(self, weights: Weights) -> float:
        logs = (log_weight + solver.log_z(left) for _, log_weight, solver, left in self.each(weights))
        return float(reduce(np.logaddexp, logs, -inf))

    def solve(self, weights: Weights) -> tuple[float, Array | None]:
        # Sums are kept in units of the heaviest slice so far.
        peak, total, sums = -inf, 0.0, np.zeros(self.problem.offsets[-1])
        possible = np.zeros(len(sums), bool)
        for states, log_weight, solver, left in self.each(weights):
            log_z, flat = solver.solve(left)
            if flat is not None:
                old, peak = peak, max(peak, log_weight + log_z)
                kept, share = exp(old - peak), exp(log_weight + log_z - peak)
                total = kept * total + share
                flat = self.problem.uncut(flat, states)
                possible |= flat > 0
                with np.errstate(under="ignore"):
                    sums = kept * sums + share * flat
        if not total:
            return -inf, None
        with np.errstate(under="ignore"):
            return peak + log(total), kept_positive(self.problem.normalised(sums), possible)


@contextmanager
def counting(slices: Slices, rounds: int, limit: float, progress: Progress | None = None) -> Iterator[None]:
    """Reports each slice to `progress`. Without that, a long run gets a bar, in its widget if it has one.

    `rounds` says how often all slices are expected to run. Fitting may need more, up to the limit.
    """
    if not slices.variables:
        yield
        return
    done, total, seconds = 0, rounds * slices.count, slices.seconds

    def advance() -> None:
        nonlocal done, total
        if done == total:
            total += slices.count
            if total // slices.count * seconds > limit:
                raise TooLargeError(
                    f"Fitting the target marginals by conditioning has used up the work limit of "
                    f"{duration(limit)}. "
                    + worded(
                        python="Give fewer of them, or raise work_limit or memory_limit.",
                        widget="Retract some of them.",
                    )
                )
        done += 1
        report(done, total)

    with ExitStack() as stack:
        report = progress or _bar(stack, total, rounds * seconds)
        report(0, total)
        slices.advance = advance
        yield
        if done < total:
            report(total, total)


def _bar(stack: ExitStack, total: int, seconds: float) -> Progress:
    if WATCHER.get():
        return partial(checkpoint, "Conditioning")
    if seconds < _SECONDS_WITHOUT_BAR:
        return lambda _done, _total: None
    from jt_widgets.support.bars import tqdm

    title = f"Conditioning, about {duration(seconds)}"
    bar = stack.enter_context(tqdm(desc=title, total=total, unit="slice", leave=False))

    def report(done: int, total: int) -> None:
        bar.total = total
        bar.update(done - bar.n)

    return report

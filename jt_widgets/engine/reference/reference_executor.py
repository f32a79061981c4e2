"""One problem's questions, answered by the passes on logarithms."""

from collections.abc import Iterable
from math import inf

import numpy as np

from jt_widgets.engine.executor import ProductOperands, Root, Semiring, choices_of
from jt_widgets.engine.problem import CaseWeights, Weights, log_weights
from jt_widgets.engine.reference.passes import Passes, arranged
from jt_widgets.engine.schedule import Schedule
from jt_widgets.support.arrays import Array, kept_positive, log_sum_by, shares, sum_by


class ReferenceExecutor:
    """An `Executor` that caches nothing. Its schedule has no axis of cases; `case_count` adds one."""

    holds_logs = True

    def __init__(self, schedule: Schedule, log_tables: Iterable[Array], case_count: int = 1) -> None:
        self._schedule, self._passes = schedule, Passes([schedule], case_count)
        self._factors = np.concatenate([np.empty(0), *log_tables], axis=None)
        self._scale = np.zeros(case_count)
        self._loaded: dict[int, Array] = {}

    def load_logs(self, factor: int, logs: Array) -> None:
        """Replace one table by these logs, by cell and then by case."""
        self._loaded[factor] = logs.reshape(len(logs), -1)

    @np.errstate(all="ignore")
    def solve(self, weights: Weights) -> tuple[float, Array | None]:
        log_z, counts = self.collect(weights).log_total, self._schedule.state_counts
        if log_z == -inf:
            return log_z, None
        states = slice(len(self._factors), len(self._factors) + sum(counts))
        findings = np.concatenate([[], *(log_weights(weights.get(v), n) for v, n in enumerate(counts))])
        logs, owners = findings + self._passes.outward()[states, 0], np.arange(len(counts)).repeat(counts)
        flat = np.exp(logs - log_sum_by(owners, logs, len(counts))[owners])
        return log_z, kept_positive(flat / sum_by(owners, flat)[owners], logs > -inf)

    def collect(self, weights: CaseWeights, semiring: Semiring = Semiring.SUM) -> Root:
        passes, schedule = self._passes, self._schedule
        passes.leaves[: len(self._factors)], passes.leaves[len(self._factors) :] = self._factors[:, None], 0
        for factor, logs in self._loaded.items():
            self._cells(factor)[...] = logs
        for variable, weight in weights.items():
            count = schedule.state_counts[variable]
            self._cells(schedule.findings[variable])[...] = log_weights(weight, count).reshape(count, -1)
        self._scale = passes.inward(semiring)[0]
        return Root(self._scale, self._cells(schedule.root).flatten())

    def beliefs(self, leaves: tuple[int, ...]) -> list[Array]:
        own = [self._cells(leaf).copy() for leaf in leaves]
        self._passes.outward()
        return [shares(logs + self._cells(leaf)) for leaf, logs in zip(leaves, own, strict=True)]

    def log_derivatives(self) -> Array:
        logs: Array = self._passes.outward()[: len(self._factors), 0] + self._scale
        return logs

    @property
    def choices(self) -> list[ProductOperands]:
        schedule = self._schedule
        return choices_of(
            schedule.products, lambda t, axes: arranged(schedule, t, self._cells(t), axes)[..., 0]
        )

    def _cells(self, table: int) -> Array:
        start = self._passes.starts[table]
        return self._passes.cells[start : start + self._schedule.sizes[table]]

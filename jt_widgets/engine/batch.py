"""Many cases at once, a chunk at a time, along one more axis of the same schedule."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from typing import Any

import numpy as np
from numpy.typing import NDArray

from jt_widgets.engine.compiled.buffers import plan_buffers
from jt_widgets.engine.compiled.compiled_executor import CompiledExecutor
from jt_widgets.engine.executor import both_passes
from jt_widgets.engine.reference.passes import reference_cells
from jt_widgets.engine.reference.reference_executor import ReferenceExecutor
from jt_widgets.engine.solver import Solver
from jt_widgets.support.arrays import Array, chunks, log_of
from jt_widgets.support.memory import too_large
from jt_widgets.support.progress import checkpoint

# Larger chunks are no quicker.
_MOST_CASES = 1024
_MOST_CHUNK_BYTES = 256_000_000


class Batch:
    """Inference for many cases that differ in their findings on `given`.

    It gives the posterior of `targets`, or else of every table. `work` is refused if not even one case fits.
    With `own_tables`, the cases differ in their tables too, and are for `run_own`.
    """

    def __init__(
        self,
        solver: Solver,
        given: Iterable[int],
        targets: Iterable[int] | None,
        work: str,
        *,
        own_tables: bool = False,
    ) -> None:
        self._problem, self._schedule = solver.problem, solver.plan.schedule
        findings = self._schedule.findings
        self._read = tuple(self._schedule.factors if targets is None else (findings[v] for v in targets))
        self._varying = {*self._read, *(findings[variable] for variable in given)}
        self._varying.update(self._schedule.factors if own_tables else ())
        each, shared = reference_cells(self._schedule)
        compiled = plan_buffers(self._schedule.with_cases(self._varying, 1)).cells
        beliefs = sum(self._schedule.sizes[table] for table in self._read)
        self._bytes_per_case, self._limit = 8 * (each + compiled + 3 * beliefs), solver.memory_limit
        # The compiled executor is kept while the reference one redoes a chunk.
        self._fixed_bytes = 8 * shared + 2 * solver.plan.overhead
        self._compiled: CompiledExecutor | None = None
        self._width = 0
        self.reserve(0, work, "Remove some variables, give them fewer states")

    def reserve(self, size: int, work: str, advice: str) -> None:
        """Leave `size` bytes for the caller's result, or refuse `work`. It replaces an earlier size."""
        if (need := self._fixed_bytes + size + self._bytes_per_case) > self._limit:
            raise too_large(work, need, self._limit, advice)
        room = min(self._limit - self._fixed_bytes - size, _MOST_CHUNK_BYTES)
        self._most_cases = max(1, min(_MOST_CASES, int(room) // self._bytes_per_case))

    def run(
        self, columns: Mapping[int, NDArray[Any]], count: int, tables: Sequence[Array] | None = None
    ) -> Iterator[tuple[slice, Array, list[Array]]]:
        """For each chunk of cases: their log weights, and each posterior by cell and case.

        `columns` has the observed states, which are negative for a gap. An impossible case has NaN for its
        posteriors. `tables` stand in for the problem's own.
        """
        if not count:
            return
        tables = self._problem.tables if tables is None else tables
        compiled = self._executor(count)
        compiled.load(tables)
        for chunk in chunks(count, self._width):
            checkpoint()
            # The last chunk is filled up with cases that have no findings.
            used = chunk.stop - chunk.start
            findings = {variable: np.full(self._width, -1) for variable in columns}
            for variable, column in columns.items():
                findings[variable][:used] = column[chunk]
            answer = None
            with suppress(FloatingPointError):
                answer = both_passes(findings, self._read, compiled)
            root, beliefs = answer or both_passes(
                findings, self._read, ReferenceExecutor(self._schedule, map(log_of, tables), self._width)
            )
            log_z = np.broadcast_to(root.scale + root.logs, self._width)
            yield chunk, log_z[:used], [belief[:, :used] for belief in beliefs]

    def width(self, count: int) -> int:
        """How many of `count` cases make a chunk."""
        return -(-count // len(chunks(count, self._most_cases)))

    def run_own(self, tables: Sequence[Array], logs: Mapping[int, Array], width: int) -> list[Array]:
        """Each posterior in one chunk. The tables and the findings' `logs` have a last axis for the case."""
        checkpoint()
        compiled = self._executor(width)
        with suppress(FloatingPointError):
            compiled.load(tables)
            return both_passes(logs, self._read, compiled)[1]
        reference = ReferenceExecutor(self._schedule, self._problem.tables, width)
        for factor, table in enumerate(tables):
            reference.load_logs(factor, log_of(table).reshape(-1, table.shape[-1]))
        return both_passes(logs, self._read, reference)[1]

    def _executor(self, count: int) -> CompiledExecutor:
        width = self.width(count)
        if self._compiled is None or width != self._width:
            self._compiled, self._width = None, width
            schedule = self._schedule.with_cases(self._varying, width)
            self._compiled = CompiledExecutor(self._problem, schedule, plan_buffers(schedule))
        return self._compiled

"""The part of the dense plan's outward pass that leads to a few marginals."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from jt_widgets.inference.plans.program import Program, Step
from jt_widgets.inference.plans.schedule import SMALL_TABLE, Schedule

# The whole pass follows anyway, so a part must spare a third of it, and a few milliseconds' worth.
_MOST_SHARE = 2 / 3
_LEAST_SPARED_CELLS = 700_000


class Pruned(NamedTuple):
    """After `steps`, each variable's marginal can be read from its one of `tables`."""

    steps: list[Step]
    tables: list[int]


class Pruner:
    def __init__(self, schedule: Schedule, program: Program) -> None:
        self._schedule, self._program = schedule, program
        self._whole_work = self._work(self._ways_to(map(self._read_from, range(len(schedule.findings)))))

    def prune(self, variables: Sequence[int]) -> Pruned | None:
        """None if too much of the pass would be left."""
        program, tables = self._program, list(map(self._read_from, variables))
        passed = self._ways_to(tables)
        if self._work(passed) > min(_MOST_SHARE * self._whole_work, self._whole_work - _LEAST_SPARED_CELLS):
            return None
        # The whole pass's order, on which the sharing of memory between derivatives relies.
        results = sorted({program.users[table] for table in passed}, reverse=True)
        return Pruned([program.step_towards(result, passed) for result in results], tables)

    def _read_from(self, variable: int) -> int:
        finding, program = self._schedule.findings[variable], self._program
        user = program.users.get(finding)
        return user if user is not None and finding in program.instructions[user].riders else finding

    def _ways_to(self, tables: Iterable[int]) -> set[int]:
        """These tables, and all between them and the root."""
        users, passed = self._program.users, set()
        for table in tables:
            while table in users and table not in passed:
                passed.add(table)
                table = users[table]
        return passed

    def _work(self, tables: set[int]) -> int:
        """In cells, with some more for each table's NumPy calls."""
        return sum(map(self._schedule.sizes.__getitem__, tables)) + SMALL_TABLE * len(tables)

"""A process in time, as a chain of one step's junction tree (Murphy 2002, section 3.4).

The message between two steps is a table over their interface. Messages are kept as logs that peak at 0, so a
state can grow as unlikely as it may and still come back. Where the interface has few joint states, each
distinct row of findings becomes one matrix. Otherwise the step's schedule runs once for each step.
"""

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from math import inf, prod
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from jt_widgets.engine.assignments import best_first
from jt_widgets.engine.executor import Semiring
from jt_widgets.engine.problem import Weight
from jt_widgets.engine.step import StepProblem, StepRunner, lowered
from jt_widgets.engine.transfer import FEW_STATES, Transfers
from jt_widgets.structure import Scope
from jt_widgets.support.arrays import Array, Index, chunks, log_of, shares
from jt_widgets.support.memory import too_large
from jt_widgets.support.progress import checkpoint

# Larger chunks are no quicker.
_CHUNK_CELLS, _MOST_CASES, _MOST_WORKING_BYTES = 2**18, 4096, 100_000_000
# Running a small step's schedule takes as long as making this many cells of a matrix, or using that many.
_CELLS_MADE_PER_RUN, _CELLS_USED_PER_RUN = 5000, 2**18


class StepFindings(NamedTuple):
    """A variable's finding at each step, as one of `codes`: a state, -1 for a gap, or a row of `soft`.

    Those rows are log weights, and their codes follow the states'.
    """

    codes: NDArray[np.signedinteger]
    soft: Array


def chain_room(steps: int, interface: int, states: Sequence[int], limit: float) -> float:
    """The bytes that are left beside a chain's messages and answers. It is refused if there are none."""
    need = 8 * (steps + 1) * (3 * interface + 2 * sum(states) + 3 * len(states) + 6)
    if need > limit:
        raise _refusal(steps, need, limit)
    return limit - need


def _refusal(steps: int, need: float, limit: float) -> Exception:
    advice = "Take fewer steps, let fewer variables reach the next step, give them fewer states"
    return too_large(f"Tracking {steps:,} steps", int(need), limit, advice)


class Chain:
    """Inference along steps, of which step `t` is `steps[kinds[t]]`.

    The first `shown` variables are the same in all of those, and only they have findings and answers.
    """

    def __init__(
        self,
        steps: Sequence[StepProblem],
        kinds: Index,
        findings: Mapping[int, StepFindings],
        shown: int,
        limit: float,
    ) -> None:
        self._steps, self._kinds, self._length = steps, kinds, len(kinds)
        self._counts, self._after = steps[0].problem.state_counts[:shown], steps[0].after
        self._shape = tuple(steps[0].problem.state_counts[v] for v in self._after)
        self._size = prod(self._shape)
        room = chain_room(self._length, self._size, self._counts, limit)
        # The compiled executor is kept while the reference one redoes a step.
        need = 2 * sum(step.plan((step.before, step.after)).memory for step in steps)
        need += sum(32 * self._counts[v] * (self._counts[v] + len(own.soft)) for v, own in findings.items())
        if need > room:
            raise _refusal(self._length, limit - room + need, limit)
        self._room = min(room, max(need, _MOST_WORKING_BYTES))
        self._chunk_cells = int(min(_CHUNK_CELLS, self._room / 200))
        self._codes = {variable: own.codes for variable, own in findings.items()}
        # By state and code, each finding's log weights, less their peak.
        self._logs, self._log_scale = dict[int, Array](), 0.0
        for variable, (codes, soft) in findings.items():
            count = self._counts[variable]
            self._logs[variable] = np.vstack([log_of(np.eye(count)), soft, np.zeros(count)]).T.copy()
            self._log_scale += lowered(self._logs[variable])[codes[codes >= count]].sum()
        self._matrices: dict[Semiring, tuple[Transfers, Array]] = {}

    @cached_property
    def _forward(self) -> tuple[Array, float]:
        return self._pass(Semiring.SUM, backwards=False)

    @cached_property
    def _backward(self) -> Array:
        return self._pass(Semiring.SUM, backwards=True)[0]

    @property
    def log_z(self) -> float:
        messages, scale = self._forward
        return float(self._log_scale + scale + np.logaddexp.reduce(messages[-1]))

    def conflict(self) -> tuple[int, list[int]]:
        """The first impossible step, and a minimal set of its findings that the steps before rule out."""
        messages = self._forward[0]
        time = int(np.argmax(messages.max(axis=1) == -inf)) - 1
        step, weights = self._steps[self._kinds[time]], self._weights(time)
        runner = StepRunner(step, (step.before,), step.after)
        for variable in list(weights):
            fewer = {own: weight for own, weight in weights.items() if own != variable}
            if runner.root([messages[time]], fewer, Semiring.SUM)[0].max() == -inf:
                weights = fewer
        return time, list(weights)

    def marginals(self, *, smoothed: bool) -> list[Array]:
        """For each variable, by step and state: given the findings so far, or if `smoothed` given all."""
        found = [np.empty((self._length, count)) for count in self._counts]
        for chunk in chunks(self._length, max(1, self._chunk_cells // self._size)):
            checkpoint()
            logs = self._forward[0][1:][chunk]
            joint = shares(logs + self._backward[1:][chunk] if smoothed else logs, axis=1)
            for variable, count in zip(self._after, self._shape, strict=True):
                joint = joint.reshape(len(joint), count, -1)
                if variable < len(found):
                    # Scaled again, a lone possible state is exactly 1.
                    sums = joint.sum(axis=2)
                    np.divide(sums, sums.sum(axis=1, keepdims=True), out=found[variable][chunk])
                joint = joint.sum(axis=1)
        for variable in set(self._codes).difference(self._after):
            np.exp(self._logs[variable].T).take(
                self._codes[variable], axis=0, out=found[variable], mode="wrap"
            )
        inner, times = self._inner()
        for _, own, beliefs in self._beliefs(times, inner, smoothed=smoothed):
            for variable, belief in zip(inner, beliefs, strict=True):
                found[variable][own] = belief.T
        return found

    def expected_counts(self) -> list[list[Array]]:
        """For each kind of step, the posterior of each of its tables' cells, summed over those steps."""
        counts = [[np.zeros(table.size) for table in step.problem.tables] for step in self._steps]
        for kind, _, beliefs in self._beliefs(np.arange(self._length), None, smoothed=True):
            for total, belief in zip(counts[kind], beliefs, strict=True):
                total += belief.sum(axis=1)
        return counts

    def most_probable(self) -> Index:
        """The states of the heaviest assignment, by variable and step."""
        messages = self._pass(Semiring.MAX, backwards=False)[0]
        states, path = np.zeros((len(self._counts), self._length), np.intp), np.zeros(len(messages), np.intp)
        path[-1] = messages[-1].argmax()
        runners = [StepRunner(step, (step.before, step.after)) for step in self._steps]

        def only(state: int) -> Array:
            return np.where(np.arange(self._size) == state, 0, -inf)

        def choose(time: int, before: Array) -> int:
            """Fill in a step's best states on the way to its place in `path`. Gives its place before."""
            checkpoint("Decoding", self._length - time, self._length)
            runner, weights = runners[self._kinds[time]], self._weights(time)
            count, sides = len(runner.step.problem.state_counts), [before, only(path[time + 1])]
            best = runner.ask(sides, lambda executor: next(best_first(executor, weights, count))).states
            states[:, time] = best[: len(states)]
            return int(np.ravel_multi_index([0, *(best[v] for v in runner.step.before)], (1, *self._shape)))

        if not self._has_matrices:
            for time in reversed(range(self._length)):
                path[time] = choose(time, messages[time])
            return states
        for chunk, transfers, _, rows in self._transfers(Semiring.MAX, backwards=True):
            state, matrices = path[chunk.stop], transfers.logs
            for time, row in zip(range(chunk.stop - 1, chunk.start - 1, -1), rows.tolist(), strict=True):
                path[time] = state = (messages[time] + matrices[row, :, state]).argmax()
        for variable, codes in self._codes.items():
            states[variable] = codes
        for variable, own in zip(self._after, np.unravel_index(path[1:], self._shape or (1,)), strict=False):
            if variable < len(states):
                states[variable] = own
        # Steps that are alike at both ends and in their findings are alike inside.
        times = self._inner()[1]
        firsts, groups = _alike([self._rows[1][times], path[times], path[times + 1]])
        for time in times[firsts].tolist():
            choose(time, only(path[time]))
        states[:, times] = states[:, times[firsts][groups]]
        return states

    def _inner(self) -> tuple[list[int], Index]:
        """The variables outside the interface, and the steps at which any of them is not observed."""
        inner = [variable for variable in range(len(self._counts)) if variable not in self._after]
        is_open = np.zeros(self._length, bool)
        for variable in inner:
            codes = self._codes.get(variable, -1)
            is_open |= (codes < 0) | (codes >= self._counts[variable])
        return inner, np.flatnonzero(is_open)

    def _weights(self, time: int) -> dict[int, Weight]:
        codes = ((variable, own.item(time)) for variable, own in self._codes.items())
        return {
            v: code if code < self._counts[v] else tuple(self._logs[v][:, code].tolist())
            for v, code in codes
            if code >= 0
        }

    def _batches(
        self, times: Index, kind: int, messages: tuple[Scope, ...], kept: Scope = (), read: Sequence[int] = ()
    ) -> Iterator[tuple[StepRunner, Index, Index, dict[int, Array]]]:
        """Those of `times` that are of a kind, in batches: a runner, their places, times and findings.

        The last two are filled up to the runner's width.
        """
        if len(places := np.flatnonzero(self._kinds[times] == kind)):
            plan = self._steps[kind].plan(messages, kept)
            each = 2 * (plan.memory - plan.overhead) + 40 * sum(plan.schedule.sizes[t] for t in [-1, *read])
            most = max(1, min(_MOST_CASES, int(self._room / 2 / each)))
            width = -(-len(places) // len(chunks(len(places), most)))
            runner = StepRunner(self._steps[kind], messages, kept, width, self._codes, read)
            for chunk in chunks(len(places), width):
                checkpoint("Tracking", chunk.start, len(places))
                own = np.resize(times[places[chunk]], width)
                findings = {v: self._logs[v][:, codes[own]] for v, codes in self._codes.items()}
                yield runner, places[chunk], own, findings

    def _beliefs(
        self, times: Index, variables: Sequence[int] | None, *, smoothed: bool
    ) -> Iterator[tuple[int, Index, list[Array]]]:
        """In batches: a kind, its steps, and the posteriors of `variables`, or else of its tables."""
        for kind, step in enumerate(self._steps):
            sides, tables = (step.before, step.after), range(len(step.problem.tables))
            findings = step.plan(sides).schedule.findings
            read = tables if variables is None else [findings[variable] for variable in variables]
            for runner, places, own, weights in self._batches(times, kind, sides, read=read):
                later = self._backward[own + 1].T if smoothed else np.zeros((self._size, len(own)))
                beliefs = runner.beliefs([self._forward[0][own].T, later], weights)
                yield kind, times[places], [belief[:, : len(places)] for belief in beliefs]

    def _pass(self, semiring: Semiring, *, backwards: bool) -> tuple[Array, float]:
        """The message before each step and after the last, and the log of what the final one has lost."""
        messages = np.zeros((self._length + 1, self._size), order="F" if self._size <= FEW_STATES else "C")
        total, way = 0.0, -1 if backwards else 1
        if not backwards:
            messages[0, 1:] = -inf
        if self._has_matrices:
            for chunk, transfers, scales, rows in self._transfers(semiring, backwards=backwards):
                own = messages[chunk.start : chunk.stop + 1][::way]
                total += transfers.advance(own, rows, backwards=backwards) + scales[rows].sum()
            return messages, total
        sides = [(step.before, step.after)[::way] for step in self._steps]
        runners = [StepRunner(step, (a,), b) for step, (a, b) in zip(self._steps, sides, strict=True)]
        passed = messages[::way]
        for done, time in enumerate(range(self._length)[::way]):
            checkpoint("Tracking", done, self._length)
            logs, scale = runners[self._kinds[time]].root([passed[done]], self._weights(time), semiring)
            passed[done + 1], total = logs[:, 0], total + scale.item()
        return messages, total

    @cached_property
    def _rows(self) -> tuple[Index, Index]:
        """One step for each distinct kind and row of findings, and each step's place among those."""
        return _alike([self._kinds, *self._codes.values()])

    @cached_property
    def _has_matrices(self) -> bool:
        cells = self._size**2
        if cells > _CELLS_USED_PER_RUN or cells * len(self._rows[0]) > _CELLS_MADE_PER_RUN * self._length:
            return False
        return all(8 * step.plan(((),), _both(step)).memory < self._room for step in self._steps)

    def _transfers(
        self, semiring: Semiring, *, backwards: bool
    ) -> Iterator[tuple[slice, Transfers, Array, Index]]:
        """Stretches of steps in a pass's order, with matrices, their log scales, and each step's matrix."""
        (firsts, rows), cells, way = self._rows, self._size**2, -1 if backwards else 1
        most = max(1, int(self._room / 100 / cells))
        if len(firsts) <= most and semiring not in self._matrices:
            self._matrices[semiring] = self._matrices_of(firsts, semiring)
        length = max(1, self._chunk_cells // (cells if self._size <= FEW_STATES else self._size))
        for chunk in chunks(self._length, length if len(firsts) <= most else min(length, most))[::way]:
            checkpoint("Tracking", self._length - chunk.stop if backwards else chunk.start, self._length)
            if semiring in self._matrices:
                yield chunk, *self._matrices[semiring], rows[chunk][::way]
            else:
                own, places = np.unique(rows[chunk], return_inverse=True)
                yield chunk, *self._matrices_of(firsts[own], semiring), places[::way]

    def _matrices_of(self, times: Index, semiring: Semiring) -> tuple[Transfers, Array]:
        matrices, scales = np.full((len(times), self._size**2), -inf), np.empty(len(times))
        for kind, step in enumerate(self._steps):
            kept = _both(step)
            states = np.indices([1, *(step.problem.state_counts[variable] for variable in kept)])
            axes = [0, *(1 + kept.index(variable) for variable in step.before + step.after)]
            cells = np.ravel_multi_index(tuple(states[axes]), (1, *self._shape, *self._shape)).ravel()
            # An empty message gives the root its axis of cases, even with no findings.
            for runner, places, own, weights in self._batches(times, kind, ((),), kept):
                logs, scale = runner.root([np.zeros((1, len(own)))], weights, semiring)
                matrices[places[:, None], cells], scales[places] = logs.T[: len(places)], scale[: len(places)]
        return Transfers(matrices.reshape(-1, self._size, self._size), semiring), scales


def _both(step: StepProblem) -> Scope:
    return tuple(dict.fromkeys(step.before + step.after))


def _alike(columns: Sequence[NDArray[Any]]) -> tuple[Index, Index]:
    """One of each group of equal rows, and each row's group. Cells are small numbers from -1 up."""
    groups, members = np.zeros(len(columns[0]), np.intp), np.zeros(0, np.intp)
    for column in columns:
        keys = groups * (int(column.max(initial=0)) + 2) + column + 1
        if keys.max(initial=0) > 8 * len(keys):
            _, members, groups = np.unique(keys, return_index=True, return_inverse=True)
        else:
            # Counting is far quicker than sorting.
            members = np.full(keys.max(initial=0) + 1, -1)
            members[keys] = np.arange(len(keys))
            groups, members = (np.cumsum(members >= 0) - 1)[keys], members[members >= 0]
    return members, groups

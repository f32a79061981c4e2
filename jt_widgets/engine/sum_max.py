"""Passes over a strong junction tree: inwards for the best decisions, and outwards for the marginals.

On the way in, a chance variable is summed out and a decision is maximised. Each message is a pair of
tables, as in Jensen, Jensen and Dittmer (1994): a probability, and the utility to expect given its variables.
Those probabilities are kept as logs, so no number of findings can underflow.
"""

from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import cached_property, lru_cache
from typing import Any, NamedTuple, TypeAlias, cast

import numpy as np

from jt_widgets.engine.problem import Problem, Weights, changed_variables
from jt_widgets.structure import Scope, Step
from jt_widgets.support.arrays import Array, Index, Mask, log_of, sum_by
from jt_widgets.support.progress import checkpoint
from jt_widgets.support.ties import Ties

# Subtracting this from the log of 0 leaves that, where subtracting it from itself would leave no number.
_LEAST_LOG = -1e300
# The tables of one step that exist only while it runs.
_WORKING_TABLES = 4
# The share of a utility by which rounding can move it, when one table's number is far larger than the rest.
_DRIFT = 1e-12


# Log probabilities and expected utilities over some variables. An axis of length 1 broadcasts.
Potential: TypeAlias = tuple[Array, Array | None]


class InwardPass(NamedTuple):
    """What an inward pass leaves: its findings, and tables by step.

    Each step has a message. A decision's step also has its bucket, before the maximum is taken. That of
    an unobserved chance variable has the logs of its distribution given the separator.
    """

    weights: Weights
    messages: list[Potential]
    buckets: dict[int, Potential]
    conditionals: dict[int, Array]

    @property
    def is_possible(self) -> bool:
        logs, _ = self.messages[-1]
        return float(logs) > -np.inf

    @property
    def expected_utility(self) -> float:
        _, utilities = self.messages[-1]
        return 0.0 if utilities is None else float(utilities)

    @property
    def choices(self) -> dict[int, Any]:
        """By a decision's step, a best option in each case."""
        return {turn: sums.argmax(axis=0) for turn, (_, sums) in self.buckets.items() if sums is not None}

    def copied(self, weights: Weights) -> "InwardPass":
        """A start for a pass with these findings, which can overwrite some of the steps."""
        return InwardPass(weights, self.messages.copy(), self.buckets.copy(), self.conditionals.copy())


class PolicyAxes(NamedTuple):
    """How a policy lies in its decision's step, whose `others` axes it does not depend on."""

    turn: int
    others: Scope
    transposition: Scope
    expansion: Any
    shape: Sequence[int]

    def arranged(self, table: Array) -> Array:
        """A table on the step's axes in full, with an axis for each observation and then the options."""
        full = np.empty(self.shape)
        full[...] = table.transpose(self.transposition)[self.expansion]
        return full


class SumMax:
    """Sum-max elimination of an influence diagram's variables, in the order of `steps`.

    `utilities` are tables over the same variables as `problem`. A finding on a decision makes it.

    Axes stand in the order of elimination, so a step always drops the first. A last step, with no variable,
    gathers the roots. A pass redoes only the steps between the findings that changed and that one.
    """

    def __init__(
        self, problem: Problem, utilities: Problem, decisions: Collection[int], steps: Sequence[Step]
    ) -> None:
        self._problem, self._utilities, self._decisions = problem, utilities, set(decisions)
        self.turns = {step.variable: turn for turn, step in enumerate(steps)}
        self.scopes = [*(self._in_order(step.clique) for step in steps), ()]
        self._variables = [*self.turns, -1]
        self._receivers = [self._turn_of(scope[1:]) for scope in self.scopes]
        # For each step, its senders with the index that lines their messages up with its own axes.
        self._senders: list[list[tuple[int, Any]]] = [[] for _ in self.scopes]
        for turn, receiver in enumerate(self._receivers[:-1]):
            self._senders[receiver].append((turn, self._index(self.scopes[turn][1:], receiver)))
        # For each step, the axes of its receiver that its message does not have.
        self._unshared_axes = [
            self._axes_beside(receiver, scope)
            for receiver, scope in zip(self._receivers, self.scopes, strict=True)
        ]
        # Each table, and then each utility, is at home in the first step that needs it.
        self._table_scopes = [*problem.scopes, *utilities.scopes]
        self._homes = [self._turn_of(self._in_order(scope)) for scope in self._table_scopes]
        self._own: list[Potential] | None = None
        self._last: InwardPass | None = None

    @property
    def memory(self) -> int:
        """A bound on the bytes: each step's own tables, those of two passes, and the working tables."""
        cells = [self._problem.graph.cells(scope) for scope in self.scopes]
        return 8 * (2 * 3 * sum(cells) + _WORKING_TABLES * max(cells, default=0))

    def run(self, weights: Weights) -> InwardPass:
        """The inward pass."""
        self._own = own = self._own or self._own_tables(range(len(self._utilities.tables)))
        last = self._last
        if last is None:
            self._last = done = self._redone(InwardPass(weights, list(own), {}, {}), own, range(len(own)), {})
            return done
        stale = [self.turns[variable] for variable in changed_variables(last.weights, weights)]
        self._last = done = self._redone(last.copied(weights), own, self._paths_from(stale), {})
        return done

    def with_table(
        self, solved: InwardPass, number: int, table: Array, held: InwardPass | None
    ) -> InwardPass:
        """The pass if one table had other numbers. Utilities are numbered after the problem's tables.

        With `held`, each decision takes the options of that pass instead of its best ones.
        """
        turn, own = self._homes[number], list(self._own or ())
        tables = [*self._problem.tables, *self._utilities.tables]
        tables[number] = table
        own[turn] = self._combined(turn, {n: tables[n] for n, home in enumerate(self._homes) if home == turn})
        path = self._paths_from([turn])
        return self._redone(solved.copied(solved.weights), own, path, held.choices if held else {})

    def shortfalls(self, best: InwardPass, held: InwardPass, axes: PolicyAxes, ties: Ties) -> Array:
        """On the axes of a `policy`: how far each option in `held` is behind the best other one in `best`.

        It is 0 for a tie, and minus infinity where the step's own tables rule the case out.
        """
        (_, rivals), (_, own) = best.buckets[axes.turn], held.buckets[axes.turn]
        gaps: Any = 0.0
        if rivals is not None and own is not None and len(rivals) > 1:
            second, first = np.sort(rivals, axis=0)[-2:]
            rival = np.where(rivals == first, second, first)
            is_tie = ties.reaches(np.minimum(own, rival) + _DRIFT * np.abs(own), np.maximum(own, rival))
            gaps = np.where(is_tie, 0, rival - own)
        gaps, is_possible = np.broadcast_arrays(gaps, self._is_possible(best, axes.turn))
        return cast(Array, gaps.max(axes.others, where=is_possible, initial=-np.inf, keepdims=True))

    def policy_axes(self, decision: int, observations: Scope) -> PolicyAxes:
        """Where the observations that a policy is over lie in its decision's step."""
        turn, wanted = self.turns[decision], (*observations, decision)
        scope, others = self.scopes[turn], self._axes_beside(turn, wanted)
        order = (*others, *(scope.index(variable) for variable in wanted if variable in scope))
        index = (..., *(slice(None) if variable in scope else None for variable in wanted))
        return PolicyAxes(turn, others, order, index, [self._problem.state_counts[v] for v in wanted])

    def policy(self, solved: InwardPass, axes: PolicyAxes, ties: Ties) -> Array:
        """The probability of each option, which the best ones share, on the axes of the decision's step.

        The step's other variables shift all options alike, so any of their possible states shows the best.
        """
        logs, utilities = solved.buckets[axes.turn]
        _, best = solved.messages[axes.turn]
        if utilities is None or best is None or len(utilities) == 1:
            return np.full((len(logs),) + (1,) * (logs.ndim - 1), 1 / len(logs))
        # Options are compared before any average, in which a huge penalty would swallow their differences.
        is_best, is_possible = ties.reaches(utilities, best), self._is_possible(solved, axes.turn)
        if axes.others:
            wins = np.add.reduce(is_best & is_possible, axes.others, keepdims=True)
            shares = (wins == np.maximum.reduce(wins)).astype(float)
        else:
            shares = np.where(is_possible, is_best, 1.0)
        shares /= np.add.reduce(shares)
        return cast(Array, shares)

    def option_utilities(self, solved: InwardPass, axes: PolicyAxes, utilities: Collection[int]) -> Array:
        """On the axes of a `policy`: the expected sum of some utilities, if later decisions go as solved."""
        own, turn, others = self._own_tables(utilities), axes.turn, axes.others
        start = InwardPass(solved.weights, list(own), {}, {})
        done = self._redone(start, own, range(turn + 1), solved.choices)
        _, sums = done.buckets[turn]
        is_possible, sums = np.broadcast_arrays(self._is_possible(done, turn), 0.0 if sums is None else sums)
        cases = np.maximum(is_possible.sum(others, keepdims=True), 1)
        means: Array = sums.sum(others, where=is_possible, keepdims=True) / cases
        return means

    @np.errstate(under="raise")
    def marginals(self, solved: InwardPass, policies: Mapping[int, Array]) -> Array:
        """The outward pass: all marginals end to end, given the `policy` of each open decision's step.

        A step's belief is that of its separator, times the distribution of its own variable given that.
        Beliefs are plain probabilities, and `FloatingPointError` says that one is too small for a float.
        """
        beliefs = [np.array(1.0)] * len(self.scopes)
        for variable, turn in reversed(self.turns.items()):
            separator = beliefs[self._receivers[turn]]
            if unshared := self._unshared_axes[turn]:
                separator = np.add.reduce(separator, unshared)
            if isinstance(state := solved.weights.get(variable), int):
                own = _indicator(state, self._problem.state_counts[variable], separator.ndim)
            else:
                own = policies[turn] if turn in policies else np.exp(solved.conditionals[turn])
            beliefs[turn] = own * separator
        cells = np.concatenate(beliefs, axis=None)[:-1]
        return self._problem.normalised(sum_by(self._states_of_cells, cells))

    @cached_property
    def _states_of_cells(self) -> Index:
        """With the steps' tables end to end: where among the marginals each cell's first variable counts."""
        offsets, cells = self._problem.offsets, self._problem.graph.cells
        places = (np.arange(*offsets[v : v + 2]).repeat(cells(rest)) for v, *rest in self.scopes[:-1])
        return np.concatenate([np.empty(0, np.intp), *places])

    def _is_possible(self, solved: InwardPass, turn: int) -> Mask:
        """Which states of the other variables in a decision's step can occur with the findings."""
        logs, _ = solved.buckets[turn]
        is_possible = logs[:1] > -np.inf
        for later_axes, variable in enumerate(reversed(self.scopes[turn])):
            if isinstance(state := solved.weights.get(variable), int):
                is_seen = _indicator(state, self._problem.state_counts[variable], later_axes) > 0
                is_possible = is_possible & is_seen
        return is_possible

    def _paths_from(self, turns: Iterable[int]) -> list[int]:
        """The steps between these and the last one, in order."""
        found: set[int] = set()
        for turn in turns:
            while turn not in found:
                found.add(turn)
                turn = self._receivers[turn]
        return sorted(found)

    def _axes_beside(self, turn: int, variables: Scope) -> Scope:
        return tuple([axis for axis, variable in enumerate(self.scopes[turn]) if variable not in variables])

    def _redone(
        self, done: InwardPass, own: list[Potential], turns: Sequence[int], choices: Mapping[int, Any]
    ) -> InwardPass:
        weights, messages, buckets, conditionals = done
        for turn in turns:
            logs, utilities = own[turn]
            for sender, index in self._senders[turn]:
                sent_logs, sent_utilities = messages[sender]
                logs = logs + sent_logs[index]
                if sent_utilities is not None:
                    utilities = (
                        sent_utilities[index] if utilities is None else utilities + sent_utilities[index]
                    )
            variable = self._variables[turn]
            if variable < 0:
                messages[turn] = logs, utilities
                break
            if logs.size > 100_000:
                checkpoint("Solving the decisions", turn, len(own))
            if is_decision := variable in self._decisions:
                buckets[turn] = logs, utilities
            if isinstance(weight := weights.get(variable), int):
                kept = None if utilities is None else utilities[weight if len(utilities) > 1 else 0]
                messages[turn] = logs[weight], kept
            elif is_decision:
                # An open decision has no effect on the probability of what comes before it.
                messages[turn] = logs[0], _chosen(utilities, choices.get(turn))
            else:
                if weight is not None:
                    logs = logs + np.reshape(weight, (-1,) + (1,) * (logs.ndim - 1))
                total = np.logaddexp.reduce(logs)
                conditionals[turn] = conditional = logs - np.maximum(total, _LEAST_LOG)
                messages[turn] = total, _averaged(utilities, conditional)
        return done

    def _own_tables(self, utilities: Collection[int]) -> list[Potential]:
        """For each step, the probabilities and the utilities that it is the first to need, combined."""
        tables, first = [*self._problem.tables, *self._utilities.tables], len(self._problem.tables)
        by_step: list[dict[int, Array]] = [{} for _ in self._variables]
        for number in [*range(first), *(first + number for number in utilities)]:
            by_step[self._homes[number]][number] = tables[number]
        return [self._combined(turn, own) for turn, own in enumerate(by_step)]

    def _combined(self, turn: int, tables: Mapping[int, Array]) -> Potential:
        """The product and the sum of some tables, by their numbers, on the axes of a step."""
        shape = [1 if axis else self._problem.state_counts[v] for axis, v in enumerate(self.scopes[turn])]
        logs, sums = np.zeros(shape), None
        for number, table in tables.items():
            scope = self._table_scopes[number]
            order = list(map(scope.index, self._in_order(scope)))
            lined_up = np.asarray(table).transpose(order)[self._index(scope, turn)]
            if number < len(self._problem.tables):
                logs = logs + log_of(lined_up)
            else:
                sums = lined_up if sums is None else sums + lined_up
        return logs, sums

    def _in_order(self, scope: Scope) -> Scope:
        return tuple(sorted(scope, key=self.turns.__getitem__))

    def _turn_of(self, in_order: Scope) -> int:
        return self.turns[in_order[0]] if in_order else len(self.turns)

    def _index(self, scope: Scope, turn: int) -> tuple[slice | None, ...]:
        return tuple(slice(None) if variable in scope else None for variable in self.scopes[turn])


def _averaged(utilities: Array | None, log_probabilities: Array) -> Any:
    if utilities is None or len(utilities) == 1:
        return None if utilities is None else utilities[0]
    return np.add.reduce(np.exp(log_probabilities) * utilities)


@lru_cache(maxsize=256)
def _indicator(state: int, state_count: int, later_axes: int) -> Array:
    """The distribution that is certain of a state, on an axis that some others follow."""
    return np.eye(1, state_count, state).reshape(-1, *[1] * later_axes)


def _chosen(utilities: Array | None, choice: Any) -> Any:
    """The greatest utility, or that of the options in `choice`."""
    if utilities is None or choice is None or len(utilities) == 1:
        return None if utilities is None else np.maximum.reduce(utilities)
    return np.take_along_axis(utilities, np.asarray(choice)[None], 0)[0]

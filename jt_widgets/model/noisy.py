"""Noisy-OR and noisy-MAX: conditional tables stated as the effect of each cause alone."""

from collections.abc import Iterable, Mapping
from copy import deepcopy
from typing import Any

import numpy as np

from jt_widgets.model.labels import Labelled, Table, has_labels
from jt_widgets.model.ranking import off_by_name, ranking_by_name
from jt_widgets.model.rows import checked_rows
from jt_widgets.model.variable import ParentStates, Variable
from jt_widgets.model.weights import as_weights
from jt_widgets.support.arrays import Array, read_only
from jt_widgets.support.errors import ModelError
from jt_widgets.support.immutable import FrozenDict, Immutable, V
from jt_widgets.support.matching import Matcher
from jt_widgets.support.names import as_names, listing


class NoisyMax(Immutable):
    """The node takes the strongest state that any parent, or the leak, causes.

    `weights[parent]` has one row per state of that parent: the node's distribution from that cause
    alone, without the leak. `leak` is the distribution with no cause. Both are matched by their labels, or
    are in state order. `ranking` lists the node's states from strongest to off, and `off` gives the off
    state of the node or of a parent. Neither is needed where the names leave no doubt.

    A network stores the rule with arrays, a ranking, and the off state of each parent that has a clear one.
    """

    weights: Mapping[str, Any]
    leak: Any
    ranking: tuple[str, ...] | None
    off: Mapping[str, str]

    def __init__(
        self,
        weights: Mapping[Any, Table],
        leak: Table | None = None,
        ranking: Iterable[object] | None = None,
        off: Mapping[Any, object] | None = None,
    ) -> None:
        given = _by_variable(weights, "Noisy weights")
        self._set(
            weights=FrozenDict({p: _kept(rows, f"The noisy weight of {p!r}") for p, rows in given.items()}),
            leak=None if leak is None else _kept(leak, "The leak"),
            ranking=None if ranking is None else as_names(ranking, "The ranked states"),
            off=_off_states(off),
        )

    def replace(self, **changes: Any) -> "NoisyMax":
        return NoisyMax(**{**vars(self), **changes})

    def expand(self, child: Variable, parents: ParentStates) -> "tuple[NoisyMax, Array]":
        """This rule with its defaults filled in, and its full table."""
        off = _matched_off(self.off, child, parents)
        ranking = self._ranking(child, off.pop(child.name, None))
        weakest_first = [child.states.index(state) for state in reversed(ranking)]
        own, nothing = {child.name: child.states}, np.eye(1, len(ranking), weakest_first[0])[0]
        leak = _distributions(nothing if self.leak is None else self.leak, own, f"the leak of {child.name!r}")
        weights, table = {}, leak[weakest_first]
        for parent, given in _matched_causes(self.weights, child, parents).items():
            place = f"the weights of {parent!r} on {child.name!r}"
            weights[parent] = rows = _distributions(given, {parent: parents[parent], **own}, place)
            idle = [state for state, row in zip(parents[parent], rows, strict=True) if (row == nothing).all()]
            if parent in off and off[parent] not in idle:
                raise ModelError(f"In {place}, the off state {off[parent]!r} must give only {ranking[-1]!r}.")
            clear = idle[0] if len(idle) == 1 else off_by_name(parents[parent])
            if parent not in off and clear is not None and clear in idle:
                off[parent] = clear
            table = _strongest(table[..., None, :], rows[:, weakest_first])
        rule = NoisyMax(weights, leak, ranking, {parent: off[parent] for parent in parents if parent in off})
        return rule, np.ascontiguousarray(table[..., np.argsort(weakest_first)])

    def _ranking(self, child: Variable, off: str | None) -> tuple[str, ...]:
        if self.ranking is None:
            ranking = ranking_by_name(child.states, off)
            if ranking is None:
                raise ModelError(
                    f"The names do not tell how the states of {child.name!r} rank. "
                    f"Give ranking=[...], with {listing(child.states)} listed from strongest to off."
                )
            return ranking
        ranking = tuple(map(child.state, self.ranking))
        if sorted(ranking) != sorted(child.states):
            raise ModelError(f"The ranking of {child.name!r} must list its states: {listing(child.states)}.")
        if off not in (None, ranking[-1]):
            raise ModelError(f"The ranking of {child.name!r} must end with its off state, {off!r}.")
        return ranking

    def __eq__(self, other: object) -> bool:
        return isinstance(other, NoisyMax) and self._plain() == other._plain()

    def __hash__(self) -> int:
        return hash(frozenset(self.weights))

    def _plain(self) -> tuple[object, ...]:
        weights = {parent: _listed(rows) for parent, rows in self.weights.items()}
        return weights, _listed(self.leak), self.ranking, dict(self.off)

    def __repr__(self) -> str:
        return "NoisyMax({!r}, leak={!r}, ranking={!r}, off={!r})".format(*self._plain())


class NoisyOr(Immutable):
    """A two-state node is on if any parent, or the leak, turns it on.

    `weights[parent]` is the probability that this cause alone, without the leak, does so. A parent is a
    cause in every state but its off state. `off` gives that state by variable, the node's own included,
    where the names leave a doubt. A network stores the rule as the equal `NoisyMax`.
    """

    weights: Mapping[str, Array]
    leak: Array
    off: Mapping[str, str]

    def __init__(
        self, weights: Mapping[Any, float], leak: float = 0.0, off: Mapping[Any, object] | None = None
    ) -> None:
        given = _by_variable(weights, "Noisy weights")
        self._set(
            weights=FrozenDict({p: _chance(weight, repr(p)) for p, weight in given.items()}),
            leak=_chance(leak, "the leak"),
            off=_off_states(off),
        )

    def expand(self, child: Variable, parents: ParentStates) -> tuple[NoisyMax, Array]:
        causes = _matched_causes(self.weights, child, parents)
        if len(child.states) != 2:
            raise ModelError(
                f"Noisy-OR needs two states, but {child.name!r} has {len(child.states)}: use NoisyMax."
            )
        given, variables = _matched_off(self.off, child, parents), {**parents, child.name: child.states}
        off = {name: given.get(name) or off_by_name(states) for name, states in variables.items()}
        if unclear := [name for name, state in off.items() if state is None]:
            asked = ", ".join(f"{name!r}: ..." for name in unclear[:5])
            raise ModelError(
                f"The noisy-OR of {child.name!r} cannot tell which state of {listing(unclear)} is off. "
                f"Give off={{{asked}}}. The states of {unclear[0]!r} are {listing(variables[unclear[0]])}."
            )

        def row(on: float) -> list[float]:
            return [1 - on if state == off[child.name] else on for state in child.states]

        weights = {
            parent: [row(0 if state == off[parent] else float(causes[parent])) for state in states]
            for parent, states in parents.items()
        }
        return NoisyMax(weights, row(float(self.leak)), off=off).expand(child, parents)


def _by_variable(given: Any, what: str) -> dict[str, Any]:
    if not hasattr(given, "items"):
        raise ModelError(f"{what} must be a dict by variable name, not {given!r}.")
    pairs = list(given.items())
    return dict(zip(as_names([name for name, _ in pairs], what), [value for _, value in pairs], strict=True))


def _off_states(off: object) -> Mapping[str, str]:
    given = {} if off is None else _by_variable(off, "The off states")
    return FrozenDict({name: str(state) for name, state in given.items()})


def _kept(table: Table, place: str) -> object:
    """A copy, as labels can be matched only once the states are known."""
    return deepcopy(table) if has_labels(table) else as_weights(table, place)


def _listed(table: object) -> object:
    return table.tolist() if isinstance(table, np.ndarray) else table


def _chance(weight: object, cause: str) -> Array:
    chance = as_weights(weight, f"The noisy-OR weight of {cause}")
    if chance.ndim or chance > 1:
        raise ModelError(f"The noisy-OR weight of {cause} is {chance}: give one number from 0 to 1.")
    return chance


def _matched_causes(weights: Mapping[str, V], child: Variable, parents: ParentStates) -> dict[str, V]:
    """The weights by the parents' own names, in their order."""
    matcher = Matcher(parents)
    named = {found[0]: weight for name, weight in weights.items() if len(found := matcher.matches(name)) == 1}
    if not len(named) == len(weights) == len(parents):
        raise ModelError(
            f"{child.name!r} has noisy weights for {listing(weights) or 'nothing'}, "
            f"but needs one for each parent: {listing(parents) or 'it has none'}."
        )
    return {parent: named[parent] for parent in parents}


def _matched_off(off: Mapping[str, str], child: Variable, parents: ParentStates) -> dict[str, str]:
    variables, matched = {**parents, child.name: child.states}, {}
    matcher = Matcher(variables)
    for key, state in off.items():
        name = matcher.name(key, f"The off states of the rule of {child.name!r} name the unknown variable")
        matched[name] = variables[name].matcher.name(state, f"{name!r} has no state")
    return matched


def _distributions(table: Table, variables: ParentStates, place: str) -> Array:
    start = place[0].upper() + place[1:]
    labelled = Labelled.of(table, list(variables), start)
    rows = as_weights(labelled.arranged(variables, start) if labelled else table, start)
    if rows.shape != (shape := tuple(map(len, variables.values()))):
        raise ModelError(f"The shape of {place} is {rows.shape}, but must be {shape}.")
    return read_only(checked_rows(rows, lambda row: f"Row {row[0] + 1 if row else 1} of {place}"))


def _strongest(first: Array, second: Array) -> Array:
    """The distribution of the maximum of two independent levels, weakest first.

    Differences of cumulative products would cancel a tiny probability to zero, so this only adds.
    """
    first_below = np.zeros_like(first)
    first_below[..., 1:] = first.cumsum(axis=-1)[..., :-1]
    maximum: Array = first * second.cumsum(axis=-1) + first_below * second
    return maximum

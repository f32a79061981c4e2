"""Noisy-OR and noisy-MAX: conditional tables stated as the effect of each cause alone."""

from collections.abc import Iterable, Mapping, Sequence
from copy import deepcopy
from itertools import accumulate, compress
from math import prod
from typing import Any

import numpy as np

from jt_widgets.model.code import Call
from jt_widgets.model.family import Edit, Family, Sources, mean_of_rows, restated
from jt_widgets.model.rules.full_table import followed_table
from jt_widgets.model.rules.rule import Helper, Piece, PieceVariable, Rule, Saved
from jt_widgets.model.states import States
from jt_widgets.support.arrays import Array, Index, read_only
from jt_widgets.support.errors import ModelError
from jt_widgets.support.immutable import FrozenDict, V
from jt_widgets.support.labelled import Labelled, Table, has_labels
from jt_widgets.support.matching import Matcher
from jt_widgets.support.messages import named, say, worded
from jt_widgets.support.names import as_names, listing, variable_listing
from jt_widgets.support.ranking import off_by_name, ranking_by_name
from jt_widgets.support.table_checks import MAX_TABLE_CELLS, as_weights, checked_rows

_MOST_COMPARED_CELLS = 2**16


class NoisyMax(Rule, key="noisy_max"):
    """A rule by which the node takes the strongest state that any parent, or the leak, causes.

    It keeps only its weights, and makes the full table when `node.table` is read. It stays noisy through
    edits, in which a new parent, or a parent's new state, has no effect.

    Args:
        weights: For each parent, a row for each of its states: the node's distribution from that cause
            alone, without the leak. Labels are matched as in a `Node`'s table.
        leak: The node's distribution with no cause. By default it is certainly off.
        ranking: The node's states from strongest to off. It is not needed for two states of which one is
            off, for numbers above an off state, or for words of degree such as mild, moderate and severe.
        off: Off states by variable, as for `NoisyOr`.

    >>> rule = jt.NoisyMax({"Flu": [[0.5, 0.3, 0.2], [0, 0, 1]]})
    >>> cough = jt.Node("Cough", ["bad", "mild", "none"], ["Flu"], rule)
    >>> jt.BayesianNetwork([jt.Node("Flu", ["yes", "no"]), cough])["Cough"].definition.ranking
    ('bad', 'mild', 'none')
    """

    has_pieces = True
    weights: Mapping[str, Any]
    leak: Any
    ranking: Any
    off: Mapping[str, str]

    def __init__(
        self,
        weights: Mapping[Any, Table],
        leak: Table | None = None,
        ranking: Iterable[object] | None = None,
        off: Mapping[Any, object] | None = None,
    ) -> None:
        given = _by_variable(weights, "Noisy weights")
        off_states = {} if off is None else _by_variable(off, "The off states")
        self._set(
            weights=FrozenDict({p: _kept(rows, f"The noisy weight of {p!r}") for p, rows in given.items()}),
            leak=None if leak is None else _kept(leak, "The leak"),
            ranking=None if ranking is None else as_names(ranking, "The ranked states"),
            off=FrozenDict({name: str(state) for name, state in off_states.items()}),
        )

    def _checked(self, family: Family) -> "NoisyMax":
        (name, states, parents), off = family, _matched_off(self.off, family)
        ranking = self._ranking(family, off.pop(name, None))
        nothing = np.array([float(state == ranking[-1]) for state in states])
        leak = _distributions(
            nothing if self.leak is None else self.leak, {name: states}, f"the leak of {name!r}"
        )
        weights = {}
        for parent, given in _matched_causes(self.weights, family).items():
            place = f"the weights of {parent!r} on {name!r}"
            weights[parent] = rows = _distributions(given, {parent: parents[parent], name: states}, place)
            idle = list(compress(parents[parent], (rows == nothing).all(axis=1)))
            if parent in off and off[parent] not in idle:
                raise ModelError(f"In {place}, the off state {off[parent]!r} must give only {ranking[-1]!r}.")
            clear = off.get(parent) or (idle[0] if len(idle) == 1 else off_by_name(parents[parent]))
            if clear is not None and clear in idle:
                off[parent] = clear
        return NoisyMax(weights, leak, ranking, {parent: off[parent] for parent in parents if parent in off})

    def _ranking(self, family: Family, off: str | None) -> tuple[str, ...]:
        name, states, _ = family
        if self.ranking is None:
            ranking = ranking_by_name(states, off)
            if ranking is None:
                raise ModelError(
                    say("The names do not tell how the states of {} rank. ", named(name))
                    + worded(
                        python=f"Give ranking=[...], with {listing(states)} listed from strongest to off.",
                        widget="Rank them in the table editor.",
                    )
                )
            return ranking
        ranking = tuple(states.matcher.name(state, f"{name!r} has no state") for state in self.ranking)
        if sorted(ranking) != sorted(states):
            raise ModelError(f"The ranking of {name!r} must list its states: {listing(states)}.")
        if off not in (None, ranking[-1]):
            raise ModelError(f"The ranking of {name!r} must end with its off state, {off!r}.")
        return ranking

    @property
    def kind(self) -> str:
        return "noisy-OR" if len(self.ranking) == 2 else "noisy-MAX"

    @property
    def weakest_first(self) -> list[int]:
        """The places of the node's states, from off to strongest."""
        return [self.own_family.states.index(state) for state in reversed(self.ranking)]

    def _table(self) -> Array:
        levels = self.weakest_first
        table = self.leak[levels]
        for rows in self.weights.values():
            table = _strongest(table[..., None, :], rows[:, levels])
        return np.ascontiguousarray(table[..., np.argsort(levels)])

    def pieces(self, places: Mapping[str, int], state: int | None, most_cells: float) -> list[Piece]:
        """A chain: the leak starts it, and each parent in turn may raise the state so far."""
        name, levels = self.own_family.name, self.weakest_first
        if state == levels[0]:
            # The node is off only if every cause fails, and they do so independently.
            failures = [Piece((parent,), rows[:, state]) for parent, rows in self.weights.items()]
            return [Piece((), np.asarray(self.leak[state])), *failures]
        if prod(self.own_family.shape) <= most_cells or most_cells > MAX_TABLE_CELLS:
            return super().pieces(places, state, most_cells)
        parents, places_back = sorted(self.weights, key=places.__getitem__), np.argsort(levels)
        helpers = [Helper(name, parent) for parent in parents]
        reached: list[PieceVariable] = [*helpers, name]
        causes = np.vstack([np.empty((0, len(levels))), *(self.weights[parent] for parent in parents)])
        # By the state so far, the state of a parent, and the state after it.
        links = _strongest(np.eye(len(levels))[:, None, levels], causes[:, levels])[..., places_back]
        ends = list(accumulate(len(self.weights[parent]) for parent in parents))
        tables = [self.leak, *np.split(links, ends, axis=1)]
        scopes = [(reached[0],), *zip(helpers, parents, reached[1:], strict=True)]
        return list(map(Piece, scopes, tables, [*helpers, None]))

    def rows(self, parent_states: Sequence[Index]) -> Array:
        levels = self.weakest_first
        reached = self.leak[levels]
        for rows, states in zip(self.weights.values(), parent_states, strict=True):
            reached = _strongest(reached, rows[:, levels][states])
        return np.asarray(reached[..., np.argsort(levels)])

    def has_numbers_of(self, other: Rule) -> bool:
        """Two wide rules count as different unless their weights are the same."""
        if isinstance(other, NoisyMax) and self.weakest_first == other.weakest_first:
            own, others = ([rule.leak, *rule.weights.values()] for rule in (self, other))
            if len(own) == len(others) and all(map(np.array_equal, own, others)):
                return True
        is_wide = isinstance(other, NoisyMax) and prod(self.own_family.shape) > _MOST_COMPARED_CELLS
        return (
            not is_wide and self.own_family.shape == other.own_family.shape and super().has_numbers_of(other)
        )

    def followed(self, edit: Edit) -> Rule:
        """A new parent or parent's state has no effect, and a removed parent counts as off.

        If that has no off state, its mean effect joins the leak.
        """
        (name, states, parents), levels = edit.new, self.weakest_first
        if edit.old.states.overlap(states) is not None:
            return followed_table(self, edit)
        leak = self.leak[levels]
        for parent in edit.removed:
            if parent not in self.off:
                leak = mean_of_rows(_strongest(leak, self.weights[parent][:, levels]), 0)
        kept = _new_names(edit.old.states, states, edit.sources(name))
        ranked = [kept[state] for state in self.ranking if state in kept]
        # A new state has no probability yet, so its rank changes no number. Its name places it if it can.
        ranking = ranking_by_name(states, ranked[-1]) if ranked else None
        if ranking is None or [state for state in ranking if state in ranked] != ranked:
            ranking = (*(state for state in states if state not in ranked), *ranked)
        nothing, weights, off = np.array([float(state == ranking[-1]) for state in states]), {}, {}
        for parent, own in parents.items():
            if (old := edit.origin(parent)) is None:
                weights[parent] = np.tile(nothing, (len(own), 1))
                continue
            before, sources = edit.old.parents[old], edit.sources(parent)
            weights[parent] = restated(edit.columns(self.weights[old]), 0, before, own, sources, nothing)
            names = _new_names(before, own, sources) if before.overlap(own) is None else {}
            if self.off.get(old) in names and self.ranking[-1] in kept:
                off[parent] = names[self.off[old]]
        return NoisyMax(weights, edit.columns(leak[np.argsort(levels)]), ranking, off)

    @property
    def causes(self) -> list[dict[str, str]]:
        """The parent's state that each row of its weights is about, and then the leak, which has none.

        A noisy-OR leaves out the off states, as those have no number to give.
        """
        every = [{parent: state} for parent, own in self.own_family.parents.items() for state in own]
        if len(self.ranking) == 2:
            every = [cause for cause in every if not cause.items() <= self.off.items()]
        return [*every, {}]

    @property
    def row_count(self) -> int:
        return len(self.causes)

    def saved(self) -> object:
        weights = {parent: list(map(tuple, rows.tolist())) for parent, rows in self.weights.items()}
        off = {"off": dict(self.off)} if self.off else {}
        return {"ranking": self.ranking, **off, "leak": tuple(self.leak.tolist()), "weights": weights}

    @classmethod
    def loaded(cls, saved: Saved, family: Family) -> Rule:
        fields, count = saved.fields("ranking leak weights", "off"), len(family.states)
        weights = {
            p: [row.numbers(count) for row in rows.items()] for p, rows in fields["weights"].members().items()
        }
        off = {p: state.text() for p, state in fields["off"].members().items()} if "off" in fields else None
        return NoisyMax(weights, fields["leak"].numbers(count), fields["ranking"].texts(), off)

    def code(self) -> Call:
        name, states, parents = family = self.own_family
        off = {parent: state for parent, state in self.off.items() if state != off_by_name(parents[parent])}
        if len(states) == 2 and len(self.off) == len(parents):
            on = states.index(self.ranking[0])
            chances = {parent: float(rows[:, on].max()) for parent, rows in self.weights.items()}
            leak = float(self.leak[on])
            told = off if off_by_name(states) == self.ranking[1] else off | {name: self.ranking[1]}
            if NoisyOr(chances, leak, told).bound(family) == self:
                return Call("NoisyOr", [chances], {"leak": leak, "off": told or None})
        weights, leak, ranking, _ = self._content
        unclear = None if ranking == ranking_by_name(states) else list(ranking)
        return Call("NoisyMax", [weights], {"leak": leak, "ranking": unclear, "off": off or None})

    @property
    def _content(self) -> tuple[Any, ...]:
        weights = {parent: _listed(rows) for parent, rows in self.weights.items()}
        return weights, _listed(self.leak), self.ranking, dict(self.off)

    def __repr__(self) -> str:
        return "NoisyMax({!r}, leak={!r}, ranking={!r}, off={!r})".format(*self._content)


class NoisyOr(NoisyMax):
    """A rule by which a two-state node is on if any parent, or the leak, turns it on.

    A parent is a cause in every state but its off state. A network keeps the rule as the equal `NoisyMax`.

    Args:
        weights: For each parent, the chance that it alone, without the leak, turns the node on.
        leak: The chance that the node is on with no cause.
        off: Off states by variable, the node's own included. None is needed for one state named no, none,
            absent, off, false or 0, with no negative number beside it. Nor is one for the pairs n/y, f/t,
            -/+, neg/pos, negative/positive, normal/abnormal, inactive/active, and healthy with sick, ill,
            diseased, infected or unhealthy. For any other names, a network raises an error that asks for it.

    >>> fever = jt.Node("Fever", ["yes", "no"], ["Flu"], jt.NoisyOr({"Flu": 0.8}, leak=0.1))
    >>> jt.BayesianNetwork([jt.Node("Flu", ["yes", "no"]), fever])["Fever"].table[:, 0].round(6).tolist()
    [0.82, 0.1]
    """

    def __init__(
        self, weights: Mapping[Any, float], leak: float = 0.0, off: Mapping[Any, object] | None = None
    ) -> None:
        chances = {
            p: _chance(weight, repr(p)) for p, weight in _by_variable(weights, "Noisy weights").items()
        }
        super().__init__(chances, _chance(leak, "the leak"), off=off)

    def _checked(self, family: Family) -> NoisyMax:
        causes, (own_name, own_states, parents) = _matched_causes(self.weights, family), family
        if len(own_states) != 2:
            raise ModelError(
                say("Noisy-OR needs two states, but {} has {}: use ", named(own_name), len(own_states))
                + worded(python="NoisyMax.", widget="noisy-MAX.")
            )
        given, variables = _matched_off(self.off, family), family.variables
        off = {name: given.get(name) or off_by_name(states) for name, states in variables.items()}
        if unclear := [name for name, state in off.items() if state is None]:
            asked = ", ".join(f"{name!r}: ..." for name in unclear[:5])
            raise ModelError(
                say(
                    "The noisy-OR of {} cannot tell which state of {} is off. {} The states of {} are {}.",
                    named(own_name),
                    variable_listing(unclear),
                    worded(python=f"Give off={{{asked}}}.", widget="Choose it in the table editor."),
                    named(unclear[0]),
                    listing(variables[unclear[0]]),
                )
            )

        def row(on: float) -> list[float]:
            return [1 - on if state == off[own_name] else on for state in own_states]

        weights = {
            parent: [row(0 if state == off[parent] else float(causes[parent])) for state in states]
            for parent, states in parents.items()
        }
        return NoisyMax(weights, row(float(self.leak)), off=off)._checked(family)

    def __repr__(self) -> str:
        weights, leak, _, off = self._content
        return f"NoisyOr({weights!r}, leak={leak!r}, off={off!r})"


def _by_variable(given: Any, what: str) -> dict[str, Any]:
    if not hasattr(given, "items"):
        raise ModelError(f"{what} must be a dict by variable name, not {given!r}.")
    pairs = list(given.items())
    return dict(zip(as_names([name for name, _ in pairs], what), [value for _, value in pairs], strict=True))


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


def _matched_causes(weights: Mapping[str, V], family: Family) -> dict[str, V]:
    """The weights by the parents' own names, in their order."""
    matcher = Matcher(family.parents)
    named = {found[0]: weight for name, weight in weights.items() if len(found := matcher.matches(name)) == 1}
    if not len(named) == len(weights) == len(family.parents):
        raise ModelError(
            f"{family.name!r} has noisy weights for {listing(weights) or 'nothing'}, "
            f"but needs one for each parent: {listing(family.parents) or 'it has none'}."
        )
    return {parent: named[parent] for parent in family.parents}


def _matched_off(off: Mapping[str, str], family: Family) -> dict[str, str]:
    variables, matched = FrozenDict(family.variables), {}
    for key, state in off.items():
        name = variables.matcher.name(key, f"The off states of {family.name!r} name the unknown variable")
        matched[name] = variables[name].matcher.name(state, f"{name!r} has no state")
    return matched


def _new_names(old: States, new: States, sources: Sources) -> dict[str, str]:
    """The new name of each old state that stays."""
    return {old[source]: state for state, source in zip(new, sources, strict=True) if source is not None}


def _distributions(table: Table, variables: Mapping[str, States], place: str) -> Array:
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

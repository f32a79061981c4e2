"""The data that a network was learnt from. It is kept apart from the document, so no file can hold it."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np

from jt_widgets.io.tables import DataTable
from jt_widgets.learning import Learnt
from jt_widgets.learning.arcs import Arc
from jt_widgets.model import Network, Node, Variable
from jt_widgets.model.revision import StateNames
from jt_widgets.model.states import States
from jt_widgets.support.arrays import Array
from jt_widgets.support.errors import UnknownVariableError


class Upload(NamedTuple):
    """A table of cases that the browser has sent. `number` tells it from those sent before."""

    file_name: str
    table: DataTable
    number: int
    # The network's variables at that time, by which its header and rows of sums may have been found.
    states: Mapping[str, States]


class Edits(NamedTuple):
    """How a network differs from what was learnt, apart from names, notes and positions."""

    drawn: list[Arc]
    removed: list[Arc]
    has_other_variables: bool


@dataclass(frozen=True, eq=False)
class LearntOrigin:
    """The result of learning behind the network on the canvas, with the user's rules on its arcs.

    Everything here is keyed by today's names. `names` and `states` give what `learnt` calls each.
    """

    learnt: Learnt
    # The file's name, or a phrase that stands for it.
    source: str
    names: Mapping[str, str]
    states: StateNames = field(default_factory=dict)
    pinned: tuple[Arc, ...] = ()
    forbidden: tuple[Arc, ...] = ()
    # Tables that were fitted again after an edit, by the names in `learnt`.
    refitted: Mapping[str, Array] = field(default_factory=dict)

    @classmethod
    def of(
        cls,
        learnt: Learnt,
        source: str = "the table",
        names: Mapping[str, str] | None = None,
        states: StateNames | None = None,
    ) -> "LearntOrigin":
        origin = cls(learnt, source, names or {name: name for name in learnt.network}, states or {})
        return replace(
            origin, pinned=origin.present(learnt.required), forbidden=origin.present(learnt.forbidden)
        )

    def present(self, arcs: Iterable[Arc]) -> tuple[Arc, ...]:
        """Arcs of `learnt` by today's names, without those of deleted variables."""
        return _renamed(arcs, {learnt: name for name, learnt in self.names.items()})

    def following(
        self, network: Network, names: Mapping[str, str], states: StateNames
    ) -> "LearntOrigin | None":
        """This origin after an edit that renamed these, or None once nothing is left of what was learnt."""
        nodes = {node.name for node in network.nodes}
        kept = {old: new for old in self.names if (new := names.get(old, old)) in nodes}
        if not kept:
            return None
        in_data = {}
        for old, new in kept.items():
            earlier, before = self.states.get(old, {}), {b: a for a, b in states.get(old, {}).items()}
            if earlier or before:
                was = {state: before.get(state, state) for state in network.states[new]}
                in_data[new] = {state: earlier.get(own, own) for state, own in was.items()}
        if in_data == self.states and list(kept.values()) == list(self.names):
            # An edit that changes nothing must not become an undo step.
            return self
        return replace(
            self,
            names={new: self.names[old] for old, new in kept.items()},
            states=in_data,
            pinned=_renamed(self.pinned, kept),
            forbidden=_renamed(self.forbidden, kept),
        )

    def as_learnt(self, variable: Variable) -> Variable:
        """The variable, with the names that it and its states had before any were changed."""
        states, before = variable.states, self.states.get(variable.name)
        if before and not states.is_quantity:
            named = [before.get(state, state) for state in states]
            # A new state may have taken the name that another gave up.
            if len(set(named)) == len(named):
                return Variable(self.names[variable.name], named)
        return Variable(self.names.get(variable.name, variable.name), states)

    def has_learnt_states(self, variable: Variable) -> bool:
        if variable.name not in self.names:
            return False
        return self.as_learnt(variable).states == self.learnt.network.states[self.names[variable.name]]

    def is_fitted(self, node: Variable) -> bool:
        """Whether its numbers are those that the rows gave, however its parents and states are ordered."""
        if (
            (name := self.names.get(node.name)) is None
            or not isinstance(node, Node)
            or not node.is_tabulated
            or node.rule.entry != "distribution"
        ):
            return False
        fitted = self.refitted.get(name, self.learnt.network[name].table)
        return np.array_equal(np.unique(node.table.round(10)), np.unique(fitted.round(10)))

    def with_fitted(self, tables: Mapping[str, Array]) -> "LearntOrigin":
        return replace(self, refitted={**self.refitted, **{self.names[n]: own for n, own in tables.items()}})

    def edits(self, network: Network) -> Edits:
        learnt = self.present(self.learnt.network.edges)
        is_whole = len(network) == len(self.learnt.network)
        return Edits(
            _lacking(network.edges, set(learnt)),
            _lacking(learnt, set(network.edges)),
            not (is_whole and all(self.has_learnt_states(network[name]) for name in network)),
        )

    @property
    def has_new_rules(self) -> bool:
        """Whether arcs were pinned, forbidden or freed since the search."""
        used = (self.present(self.learnt.required), self.present(self.learnt.forbidden))
        return (set(self.pinned), set(self.forbidden)) != tuple(map(set, used))


def columns_for(network: Network, table: DataTable, origin: LearntOrigin | None) -> dict[str, str]:
    """The column of each variable that has one. A learnt variable keeps its own, whatever it is named now."""
    learnt, variables = origin.names if origin else {}, dict[str, str]()
    for name in sorted(network, key=lambda name: (name not in learnt, name not in table.columns)):
        for heading in (learnt.get(name, name), name):
            try:
                variables.setdefault(table[heading].name, name)
            except UnknownVariableError:
                continue
            break
    return {name: column for column, name in variables.items()}


def in_data_words(variable: Variable, origin: LearntOrigin | None) -> Variable:
    # A number needs no other words, and its equation lets it lie beyond its range.
    return origin.as_learnt(variable) if origin and not variable.states.is_quantity else variable


def _renamed(arcs: Iterable[Arc], names: Mapping[str, str]) -> tuple[Arc, ...]:
    return tuple((names[a], names[b]) for a, b in arcs if a in names and b in names)


def _lacking(arcs: Iterable[Arc], others: Collection[Arc]) -> list[Arc]:
    return [arc for arc in arcs if arc not in others]

"""An edit of a network, and what findings and interventions on the old network mean on the new one."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from typing import TypeAlias, cast

import numpy as np

from jt_widgets.model.evidence import (
    Evidence,
    Finding,
    Likelihood,
    Marginal,
    SoftFinding,
    checked_evidence,
    describe_finding,
    describe_interventions,
    shown_finding,
)
from jt_widgets.model.network import Network
from jt_widgets.model.states import States, differ_in_unit
from jt_widgets.support.errors import EvidenceError, ModelError
from jt_widgets.support.messages import say, titled
from jt_widgets.support.numbers import spelt

# For a variable's old name: its renamed states, old to new.
StateNames: TypeAlias = Mapping[str, Mapping[str, str]]


def renames(old: Network, new: Network) -> tuple[dict[str, str], StateNames]:
    """What was renamed, if the networks differ in nothing but names. Otherwise nothing is guessed."""
    is_in_place = len(old) == len(new) and list(old.positions.values()) == list(new.positions.values())
    if not (is_in_place and old.has_numbers_of(new)):
        return {}, {}

    def replaced(before: Collection[str], after: Collection[str]) -> dict[str, str]:
        return {a: b for a, b in zip(before, after, strict=False) if a not in after and b not in before}

    pairs = zip(old.states.items(), new.states.values(), strict=True)
    return replaced(old.states, new.states), {
        name: replaced(before, after) for (name, before), after in pairs
    }


@dataclass
class Revision:
    """An edit that turned the network `old` into `new`, and renamed these variables and states.

    Its methods translate what was set on `old`. `lost` gathers a sentence for each change and loss.
    """

    old: Network
    new: Network
    names: Mapping[str, str]
    states: StateNames
    lost: list[str] = field(default_factory=list)

    def name(self, name: str) -> str:
        """A variable's new name. One at some step stays at that step."""
        own = self.old.variable_of(name)
        return self.names.get(own, own) + name.removeprefix(own)

    def state(self, name: str, state: str) -> str:
        return self.states.get(self.old.variable_of(name), {}).get(state, state)

    def is_revalued(self, name: str) -> bool:
        """Whether its states were numbers or intervals, and now are other ones."""
        old, new = self.old.states[name], self.new.states[self.name(name)]
        return old != new and old.is_quantity and new.is_quantity

    def successor(self, name: str, state: str) -> str | None:
        """The state that a finding on `state` comes to. Where states are numbers, only their values count."""
        if self.name(name) not in self.new:
            return None
        states, renamed = self.new.states[self.name(name)], self.state(name, state)
        found = holders(self.old.states[name], state, states) if self.is_revalued(name) else states
        if renamed in found:
            return renamed
        return found[0] if self.is_revalued(name) and len(found) == 1 else None

    def variables(self, names: tuple[str, ...]) -> tuple[str, ...] | None:
        return tuple(name for name in map(self.name, names) if name in self.new) or None

    def findings(self, evidence: Evidence, where: str = "") -> dict[str, Finding]:
        kept = {}
        for key, finding in evidence.items():
            name, step = self.old.finding_place(key)
            now = self.new.name_at(self.name(name), step or 0)
            # What has no steps now keeps the finding of its first.
            has_place = self.name(name) in self.new and (not step or now != self.name(name))
            followed = self._finding(name, finding) if has_place else None
            if followed is None:
                self._drop("The finding " + describe_finding(key, finding, self.old.states[name]), where)
                continue
            kept[now] = followed
            if not isinstance(finding, SoftFinding) and not isinstance(followed, SoftFinding):
                self._tell_of_new_range("finding", name, finding, followed, where)
            elif any(self._is_in_other_range(name, state) for state in self.old.states[name]):
                self.lost.append(say("The finding on {}{} now covers other ranges.", titled(name), where))
        return kept

    def interventions(self, forced: Mapping[str, str | float], where: str = "") -> dict[str, str | float]:
        kept = {}
        for name, state in forced.items():
            followed = self._value(name, state) if self.name(name) in self.new else None
            if followed is not None and self._can_force(name, followed):
                kept[self.name(name)] = followed
                self._tell_of_new_range("intervention", name, state, followed, where)
            else:
                self._drop("The intervention " + describe_interventions({name: state}), where)
        return kept

    def _can_force(self, name: str, state: str | float) -> bool:
        try:
            self.new[self.name(name)].forced(state)
            if self.name(name) in self.new.real_valued:
                # A child's equation may have no value there.
                self.new.do({self.name(name): state})
        except (EvidenceError, ModelError):
            return False
        return True

    def _value(self, name: str, value: str | float) -> str | float | None:
        """A state's successor. A number stays, or becomes its state if the variable is a number no more."""
        old, new = self.old.states[name], self.new[self.name(name)]
        if isinstance(value, str) or new.states.bounds is None:
            return self.successor(name, str(shown_finding(value, old)))
        if differ_in_unit(old, new.states):
            return None
        try:
            return cast(str | float, checked_evidence(self.new, {new.name: value})[new.name])
        except EvidenceError:
            return None

    def _drop(self, what: str, where: str) -> None:
        self.lost.append(what + f"{where} no longer fits the network, and was dropped.")

    def _is_in_other_range(self, name: str, state: str) -> bool:
        """Whether the state's successor stands for other numbers than it did."""
        old, new = self.old.states[name], self.new.states[self.name(name)]
        if old == new or not new.is_quantity or not (followed := self.successor(name, state)):
            return False
        # A first unit, or first numbers for a label, only spell out what the state was.
        is_changed = meaning(old, state) != meaning(new, followed, has_unit=bool(old.unit))
        return is_changed and (old.is_quantity or state != followed)

    def _tell_of_new_range(
        self, what: str, name: str, state: str | float, followed: str | float, where: str
    ) -> None:
        if not isinstance(followed, str):
            return
        if not isinstance(state, str):
            cause = "The {} on {}{} was the number {}, and is now the state {}."
            self.lost.append(say(cause, what, titled(name), where, spelt(state), followed))
        elif self._is_in_other_range(name, state):
            before = meaning(self.old.states[name], state)
            after = meaning(self.new.states[self.name(name)], followed)
            cause = "The {} on {}{} was {}, and is now {}."
            self.lost.append(say(cause, what, titled(name), where, before, after))

    def _finding(self, name: str, finding: Finding) -> Finding | None:
        old, states = self.old.states[name], self.new.states[self.name(name)]
        if not isinstance(finding, SoftFinding):
            return self._value(name, finding)
        given = dict(zip(old, finding.values, strict=True))
        if isinstance(finding, Marginal):
            by_state = dict.fromkeys(states, 0.0)
            for state in filter(given.__getitem__, old):
                if (followed := self.successor(name, state)) is None:
                    return None
                by_state[followed] += given[state]
            return Marginal(list(by_state.values()))
        if self.is_revalued(name) and (old.edges or states.edges):
            # A likelihood is known for a new state only if that lies within one old state.
            sources = [holders(states, state, old) for state in states]
            return Likelihood([given[found[0]] for found in sources]) if all(sources) else None
        by_state = {new: given[state] for state in old if (new := self.successor(name, state))}
        # The finding says nothing against a state that did not exist.
        return Likelihood([by_state.get(s, finding.values.max()) for s in states]) if by_state else None

    def heading(self, name: str, state: str) -> str:
        """The state whose rows or column a table's numbers go to. Empty if intervals were cut through it."""
        name = self.old.variable_of(name)
        old, new = self.old.states[name], self.new.states.get(self.name(name))
        if new is None or old.overlap(new) is None:
            return self.state(name, state)
        followed = self.successor(name, state)
        return followed if followed and holders(new, followed, old) else ""


def holders(states: States, state: str, others: States) -> list[str]:
    """Those of `others` that hold the whole of `state`. Both sets of states are quantities."""
    lower, upper = (float(bound[states.index(state)]) for bound in states.limits)
    # Numbers in two units cannot be compared, unless only the unit's name was mended.
    if differ_in_unit(states, others) and not np.array_equal(states.limits, others.limits):
        return []
    return others.holding(lower, upper)


def meaning(states: States, state: str, has_unit: bool = True) -> str:
    """A state's range or number, whatever its label. A word stands for itself."""
    return f"{states.ranges[states.index(state)]} {states.unit if has_unit else ''}".strip()

"""Findings, and checking them against a network."""

from collections.abc import Mapping, Set
from typing import Literal, Self, TypeAlias

import numpy as np

from jt_widgets.model.intervals import ambiguity
from jt_widgets.model.network import Network
from jt_widgets.model.states import States
from jt_widgets.model.variable import Variable
from jt_widgets.support.arrays import Array
from jt_widgets.support.errors import EvidenceError
from jt_widgets.support.immutable import Immutable
from jt_widgets.support.labelled import Labelled, Table, evidence_items
from jt_widgets.support.messages import Message, say, titled, together, worded
from jt_widgets.support.names import listing
from jt_widgets.support.numbers import readings, spelt
from jt_widgets.support.numerals import short
from jt_widgets.support.table_checks import as_weights, checked_rows


class SoftFinding(Immutable):
    """A finding with one number per state: the base of `Likelihood` and `Marginal`."""

    values: Array
    _labelled: Labelled | None

    def __init__(self, values: Table) -> None:
        place = f"A {type(self).__name__}"
        labelled = Labelled.of(values, ["state"], place, EvidenceError)
        array = as_weights(labelled.cells if labelled else values, place, EvidenceError)
        if array.ndim != 1:
            raise EvidenceError(f"{place} takes a flat list with one number per state, not {values!r}.")
        self._set(values=array, _labelled=labelled)

    def on(self, variable: Variable) -> Self:
        """This finding with its numbers in the order of the variable's states."""
        name, states = variable.name, variable.states
        if self._labelled:
            place = f"The {type(self).__name__} on {name!r}"
            return type(self)(self._labelled.arranged({name: states}, place, EvidenceError))
        if len(self.values) != len(states):
            raise EvidenceError(
                f"{self!r} on {name!r} needs {len(states)} numbers, one each for {listing(states)}."
            )
        return self

    def _plain(self) -> object:
        numbers = self.values.tolist()
        return dict(zip(self._labelled.keys(), numbers, strict=True)) if self._labelled else numbers

    def __eq__(self, other: object) -> bool:
        return isinstance(other, type(self)) and self._plain() == other._plain()

    def __hash__(self) -> int:
        return hash(np.sort(self.values).tobytes())

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self._plain()})"


class Likelihood(SoftFinding):
    """Virtual evidence: each state's weight is multiplied by its number, so a 0 rules the state out.

    Args:
        values: Finite numbers from 0 up, as a list in state order, or a dict or Series that names each state.

    >>> posterior = jt.JunctionTree(jt.examples.asia()).query({"smoke": jt.Likelihood([3, 1])})
    >>> round(posterior["smoke"]["yes"], 6)
    0.75
    """


class Marginal(SoftFinding):
    """Jeffrey evidence: the variable ends with exactly this distribution, whatever else is found.

    Args:
        values: Probabilities, given as for `Likelihood`. They must sum to within 0.01 of 1.

    >>> posterior = jt.JunctionTree(jt.examples.asia()).query({"tub": jt.Marginal({"yes": 0.3, "no": 0.7})})
    >>> round(posterior["tub"]["yes"], 6)
    0.3
    """

    def __init__(self, values: Table) -> None:
        super().__init__(values)
        place = worded(python=f"The Marginal {self._plain()}", widget="The target marginal")
        self._set(values=checked_rows(self.values, lambda _: place, EvidenceError))


# A state, the value of a variable that is a number, or a number for each state.
Finding: TypeAlias = str | float | Likelihood | Marginal
Evidence: TypeAlias = Mapping[str, Finding]


def checked_evidence(network: Network, evidence: object) -> dict[str, Finding]:
    """The findings of a dict or of a frame's row, in the network's own names. A gap is no finding."""
    checked: dict[str, Finding] = {}
    for key, value in evidence_items(evidence):
        own, step = network.finding_place(key) if isinstance(key, str) else (key, None)
        name = network.states.matcher.name(own, "The evidence names the unknown variable", EvidenceError)
        variable, name = network[name], name if step is None else network.name_at(name, step)
        if variable.states.matcher.is_gap(value, EvidenceError):
            continue
        if name in checked:
            raise EvidenceError(f"The evidence names {name!r} twice: keep one finding on it.")
        number = as_number(variable, value) if variable.name in network.real_valued else None
        checked[name] = _checked_finding(variable, value) if number is None else number
    return checked


def check_spelling(network: Network, evidence: Evidence) -> None:
    """Refuse findings that do not use the exact names, as those of a file or the browser must."""
    checked = checked_evidence(network, evidence)
    for name, finding in evidence.items():
        if checked.get(name) != finding:
            variable = network[network.finding_place(name)[0]]
            raise EvidenceError(
                f"The finding on {name!r} must be spelt as in the network, "
                f"where {variable.name!r} has the states {listing(variable.states)}."
            )


def as_number(variable: Variable, finding: object) -> float | None:
    """The number that a finding on a number gives. None if it is a state's name, or anything else."""
    states = variable.states
    if isinstance(finding, str) and finding in states:
        return None
    meant = readings(finding, states.unit)
    inside = [number for number in meant if states.matcher.matches(number)]
    # Only an equation has values beyond its range.
    meant = inside if inside or not variable.equation else meant
    if len(meant) > 1:
        raise EvidenceError(ambiguity(repr(str(finding)[:80]), variable.name, meant))
    return meant[0] + 0.0 if meant else None


def _checked_finding(variable: Variable, finding: object) -> Finding:
    if isinstance(finding, Likelihood | Marginal):
        return finding.on(variable)
    if isinstance(finding, Set):
        allowed = {variable.state(value, EvidenceError) for value in finding}
        if not allowed:
            raise EvidenceError(f"The finding on {variable.name!r} is an empty set: give it a state or more.")
        if len(allowed) == 1:
            return allowed.pop()
        return Likelihood([state in allowed for state in variable.states])
    is_several = isinstance(finding, list | tuple | Mapping) or getattr(finding, "ndim", 0) > 0
    if is_several and not variable.states.matcher.matches(finding):
        raise EvidenceError(
            f"The finding on {variable.name!r} is a {type(finding).__name__}: wrap numbers in jt.Likelihood "
            "or jt.Marginal, and give several states as a set."
        )
    return variable.state(finding, EvidenceError)


def shown_finding(finding: Finding, states: States) -> str | Likelihood | Marginal:
    """The finding in terms of states alone: a number becomes the state that shows it."""
    return states[int(states.nearest(finding))] if isinstance(finding, int | float) else finding


def finding_weights(finding: Finding, states: States) -> Array:
    """The finding as one number per state."""
    if isinstance(shown := shown_finding(finding, states), str):
        return np.array([float(state == shown) for state in states])
    return shown.values


def ruled_out(finding: Finding, states: tuple[str, ...]) -> list[str]:
    """The excluded states, if excluding them is all that a likelihood does."""
    if not isinstance(finding, Likelihood) or not np.isin(finding.values, (0, 1)).all():
        return []
    return [state for state, weight in zip(states, finding.values, strict=True) if not weight]


FindingKind: TypeAlias = Literal["observed", "target marginal", "ruled out", "likelihood", "intervened"]


def finding_kind(finding: Finding, states: tuple[str, ...]) -> FindingKind:
    """The word by which the workbench and pictures mark a finding."""
    if not isinstance(finding, SoftFinding):
        return "observed"
    if isinstance(finding, Marginal):
        return "target marginal"
    return "ruled out" if ruled_out(finding, states) else "likelihood"


def describe_finding(name: str, finding: Finding, states: States) -> Message:
    """A finding in a few words, such as `Rain = yes` or `Wet: likelihood (0.8, 0.2)`."""
    if isinstance(finding, str):
        return titled(name) + f" = {finding}"
    if isinstance(finding, int | float):
        return titled(name) + f" = {spelt(finding)} {states.unit}".rstrip()
    if excluded := ruled_out(finding, states):
        return titled(name) + f" ≠ {', '.join(excluded)}"
    kind = finding_kind(finding, states)
    return titled(name) + f": {kind} ({', '.join(short(value, 3) for value in finding.values)})"


def describe_interventions(interventions: Mapping[str, str | float]) -> Message:
    texts = {name: own if isinstance(own, str) else spelt(own) for name, own in interventions.items()}
    return together(", ", (say("do({} = {})", titled(name), text) for name, text in texts.items()))

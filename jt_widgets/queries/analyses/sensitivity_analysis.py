"""How one probability, or one mean, depends on every table entry.

When an entry is set to x and the rest of its row shares 1 − x in the old proportions, any total weight is
linear in x. So the weights with and without the target's state, at x = 0 and at x = 1, give the target's
probability at every x. All four come from the derivatives of two inward and outward passes. They are
kept as logs and built by adding alone, so neither zeros nor tiny numbers cost any accuracy.

A mean is such a probability, stretched: each state counts as "with" by how far its value lies from the least
towards the greatest.
"""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from itertools import product
from math import log10
from typing import Any, NamedTuple

import numpy as np

from jt_widgets.model import BayesianNetwork, Document, Evidence, Marginal, Node
from jt_widgets.model.evidence import checked_evidence
from jt_widgets.queries import JunctionTree
from jt_widgets.queries.analyses.common import ByVariable, check_tree, panel_question
from jt_widgets.queries.analyses.entry_weights import Stack, share_slopes, stacked
from jt_widgets.queries.belief_text import given_text
from jt_widgets.queries.posterior import Distribution
from jt_widgets.queries.with_evidence import TreeWithEvidence
from jt_widgets.support.arguments import finite_number, whole_number
from jt_widgets.support.arrays import Array, log_of, read_only, shares
from jt_widgets.support.description import (
    Description,
    ResultCell,
    ResultPart,
    ResultRow,
    description,
    hint,
    legend,
    paragraph,
    range_cells,
    table,
)
from jt_widgets.support.display import Records
from jt_widgets.support.errors import EvidenceError, ModelError
from jt_widgets.support.immutable import FrozenDict
from jt_widgets.support.messages import say, worded
from jt_widgets.support.names import variable_listing
from jt_widgets.support.numerals import amount, percentages, short

# A tornado's number of bars, and how far each entry moves.
_BARS, _STEP = 12, 0.1


@dataclass(frozen=True)
class Entry:
    """The table entry `network[variable].table[index]`, with the exact range of the target as it moves.

    The target is `low` at the entry's smaller end if `derivative` is positive, else at its larger end.
    """

    variable: str
    index: tuple[int, ...]
    parent_states: Mapping[str, str]
    state: str
    value: float
    derivative: float
    low: float
    high: float


class _Followed(NamedTuple):
    """The target as a number: `least`, plus `span` times the expectation of `weights` over its states."""

    weights: Array
    least: float = 0
    span: float = 1
    open_ends: Array | None = None
    error: float = 0

    def value(self, share: Any) -> Any:
        return self.least + self.span * share


@dataclass(frozen=True, eq=False, repr=False)
class Sensitivity(ByVariable[Array]):
    """What `jt.sensitivity` gives: for each node, the target's derivative by each entry of its table.

    A node whose equation makes or reads numbers has no such table, and is left out.
    It is shown as a tornado. NaN marks an entry that cannot move without making a mean unknown.

    Attributes:
        target: A variable with its state, or with None for its mean.
        value: The probability or the mean. A probability is also `probability`.
        caveat: How far to trust it, if equations make numbers.

    >>> jt.sensitivity(jt.JunctionTree(jt.examples.asia()), ("lung", "yes"))["smoke"].round(2).tolist()
    [0.09, -0.09]
    """

    _values: Mapping[str, Array]
    network: BayesianNetwork
    target: tuple[str, str | None]
    value: float
    caveat: str
    _evidence: Evidence
    _followed: _Followed
    _stacks: list[Stack]

    @property
    def probability(self) -> float:
        if self.target[1] is None:
            raise AttributeError("This follows a mean, so it has a value but no probability.")
        return self.value

    @property
    def omissions(self) -> str:
        """What `ranked` leaves out although it may matter, in words."""
        computed = [name for name in self if _is_computed(self.network[name])]
        unknown = sum(int(np.isnan(self[name]).sum()) for name in self.keys() - computed)
        reasons = {
            "the numbers in equations": bool(self.network.untabulated),
            "tables that an equation works out from parents": any(self[name].any() for name in computed),
            f"entries that would make the mean unknown ({unknown:,})": unknown,
        }
        left_out = [words for words, holds in reasons.items() if holds]
        return f"Left out: {', and '.join(left_out)}." if left_out else ""

    def ranked(self, count: int = 10, amount: float = 0.1) -> tuple[Entry, ...]:
        """The entries that move the target furthest when they move by up to `amount`, within 0 and 1.

        Left out are those with no effect, and the second of a two-state row, which mirrors the first.
        So are those that an equation works out from parents, which nobody chose.

        >>> entry = jt.sensitivity(jt.JunctionTree(jt.examples.asia()), ("lung", "yes")).ranked(1)[0]
        >>> entry.variable, entry.parent_states, entry.state, round(entry.high, 3)
        ('lung', {'smoke': 'yes'}, 'yes', 0.105)
        """
        count, amount = whole_number(count, "The count"), finite_number(amount, "The amount")
        candidates, places = [], {name: place for place, name in enumerate(self)}
        for stack in self._stacks:
            slopes = np.stack([self[name] for name in stack.names])
            low, high = np.sort([self._moved(stack, -amount), self._moved(stack, amount)], axis=0)
            slopes[[_is_computed(self.network[name]) for name in stack.names]] = 0
            listed = np.flatnonzero(np.abs(slopes) > 0)
            listed = listed[listed % 2 == 0] if slopes.shape[-1] == 2 else listed
            for at in listed[np.argsort((low - high).flat[listed], kind="stable")[:count]].tolist():
                member, cell = divmod(at, slopes[0].size)
                candidates.append((stack.names[member], cell, float(low.flat[at]), float(high.flat[at])))
        candidates.sort(key=lambda candidate: (candidate[2] - candidate[3], places[candidate[0]]))
        return tuple(self._entry(*candidate) for candidate in candidates[:count])

    def records(self) -> Records:
        def rows(node: Node) -> Iterator[list[object]]:
            cases = product(*(self.network.states[name] for name in (*node.parents, node.name)))
            for (*given, state), value, slope in zip(
                cases, node.table.flat, self[node.name].flat, strict=True
            ):
                yield [node.name, state, ", ".join(map("{} = {}".format, node.parents, given)), value, slope]

        names = ["variable", "state", "given", "value", "derivative"]
        return names, (row for name in self for row in rows(self.network[name]))

    def describe(self, fixed: Collection[str] = ()) -> Description:
        """A tornado of the entries that move the target most, other than those of the `fixed` variables."""
        network, (name, state) = self.network, self.target
        spare = sum(self[variable].size for variable in fixed if variable in self)
        ranked = self.ranked(_BARS + spare, _STEP)
        entries = [entry for entry in ranked if entry.variable not in fixed][:_BARS]
        ends = [(e.low, e.high) if e.derivative > 0 else (e.high, e.low) for e in entries]
        values = [self.value, *(end for pair in ends for end in pair)]
        most, width = max(values), max(values) - min(values)

        def spell(value: float) -> str:
            """A value with enough digits to tell the ends of a narrow range apart."""
            if state is None:
                return amount(value, width / 10, self._followed.error)
            if self.caveat:
                return percentages([value, 1 - value], [self._followed.error] * 2)[0]
            if 0 < width < 0.01:
                return short(value, 3 + min(6, round(log10(most / width))))
            return percentages([value, 1 - value])[0]

        subject = (
            f"Mean of {network.titles[name]}" if state is None else f"P({network.titles[name]} = {state})"
        )
        unit = network.states[name].unit if state is None else ""
        lead = f"{subject} {'≈' if self.caveat else '='} {spell(self.value)} {unit}".rstrip() + "."
        words, tornado = "No single table entry moves it.", list[ResultPart]()
        if entries:
            words = f"Its range as one table entry moves by up to {_STEP}."
            rows = map(self._bar, entries, range_cells(self.value, ends, spell))
            tornado = [
                legend(("lowered", "entry lowered"), ("raised", "entry raised")),
                table("Tornado", ["entry", "low", "", "high"], rows, look="ranges"),
                hint("Click a bar to edit its entry."),
            ]
        if len(entries) == _BARS:
            words += f" These {_BARS} of {sum(own.size for own in self.values()):,} entries move it most."
        return description(
            paragraph(words, lead=lead),
            paragraph(given_text(Document(network, self._evidence))),
            *tornado,
            paragraph(self.omissions),
            paragraph(self.caveat),
            marks={"tags": [(name, "target")]},
        )

    def _bar(self, entry: Entry, cells: list[ResultCell]) -> ResultRow:
        titles = self.network.titles
        given = ", ".join(f"{titles[parent]} = {state}" for parent, state in entry.parent_states.items())
        label = f"P({titles[entry.variable]} = {entry.state}{' | ' * bool(given)}{given})"
        return {
            "cells": [f"{label} = {short(entry.value, 3)}", *cells],
            "variable": entry.variable,
            "entry": list(entry.index),
            "tooltip": f"Derivative {short(entry.derivative, 3)}",
        }

    def _moved(self, stack: Stack, step: float) -> Array:
        """The target's value after each entry in turn has moved by `step`."""
        own, others = np.clip(stack.tables + step, 0, 1), np.clip(1 - stack.tables - step, 0, 1)
        weights = np.logaddexp(log_of(own) + stack.at_one, log_of(others) + stack.at_zero)
        # Where the evidence becomes impossible at one end, the probability is the same all the way there.
        moved: Array = np.nan_to_num(self._followed.value(shares(weights)[0]), nan=self.value)
        return moved

    def _entry(self, name: str, cell: int, low: float, high: float) -> Entry:
        node, states = self.network[name], self.network.states
        index = tuple(map(int, np.unravel_index(cell, node.table.shape)))
        given = FrozenDict(
            {parent: states[parent][i] for parent, i in zip(node.parents, index, strict=False)}
        )
        value, derivative = float(node.table[index]), float(self[name][index])
        return Entry(name, index, given, node.states[index[-1]], value, derivative, low, high)

    def __eq__(self, other: object) -> bool:
        return (
            isinstance(other, Sensitivity)
            and (self.network, self.target, self.value) == (other.network, other.target, other.value)
            and all(np.array_equal(slopes, other[name], equal_nan=True) for name, slopes in self.items())
        )

    def __repr__(self) -> str:
        name, state = self.target
        subject = f"the mean of {name}" if state is None else f"P({name} = {state})"
        return f"<Sensitivity of {subject} = {self.value:.6g}>"


def _is_computed(node: Node) -> bool:
    return bool(node.rule.text and node.parents)


def sensitivity(
    tree: JunctionTree, target: object, evidence: Mapping[Any, object] | None = None
) -> Sensitivity:
    """Find the derivative of one probability or mean by every table entry, in two inward and outward passes.

    This is `jt.sensitivity` for a tree, and that has the arguments.

    >>> print(jt.sensitivity(jt.JunctionTree(jt.examples.asia()), ("lung", "yes")))
    P(lung = yes) = 5.5%. Its range as one table entry moves by up to 0.1.
    <BLANKLINE>
    entry                               low     high
    P(lung = yes | smoke = yes) = 0.1  0.5%    10.5%
    ...
    """
    check_tree(tree)
    network = tree.network.as_bayesian(
        "Sensitivity varies the rows of conditional tables, so it needs a Bayesian network."
    )
    name, state = _checked_target(network, target)
    findings = checked_evidence(network, evidence)
    refuse_marginals(findings)
    given = tree.with_evidence(findings)
    posterior = tree.query(findings, targets=None if tree.numeric else [name])
    variable, followed = _followed(given, name, state, posterior[name])
    cases = [followed.weights, 1 - followed.weights]
    cases += [] if followed.open_ends is None else [followed.open_ends]
    log_z, log_slopes = zip(*(given.table_derivatives(variable, case) for case in cases), strict=True)
    stacks = stacked(given.compiled.network.nodes, set(network) - network.untabulated, np.array(log_slopes))
    slopes: dict[str, Array] = {}
    for stack in stacks:
        found = np.where(stack.opens, np.nan, followed.span * share_slopes(stack, np.logaddexp(*log_z[:2])))
        slopes |= zip(stack.names, read_only(found), strict=True)
    slopes = FrozenDict({node: slopes[node] for node in network if node in slopes})
    value, caveat = float(followed.value(shares(np.array(log_z[:2]))[0])), given.caveat(posterior)
    return Sensitivity(slopes, network, (name, state), value, caveat, findings, followed, stacks)


@panel_question
def describe_sensitivity(
    tree: JunctionTree, document: Document, target: str, state: str | None
) -> Description:
    """The tornado of one state, or else of the mean. An intervention's table is not the user's to edit."""
    result = sensitivity(tree, target if state is None else (target, state), document.evidence)
    return result.describe(fixed=document.interventions)


def refuse_marginals(findings: Evidence) -> None:
    if held := [variable for variable, finding in findings.items() if isinstance(finding, Marginal)]:
        raise EvidenceError(
            say(
                "Sensitivity cannot hold the target marginal on {} while the tables change. "
                "Retract it, or give it as a {}.",
                variable_listing(held),
                worded(python="Likelihood", widget="likelihood"),
            )
        )


def _checked_target(network: BayesianNetwork, target: object) -> tuple[str, str | None]:
    if isinstance(target, tuple | list):
        if len(target) == 2:
            return network[target[0]].name, network[target[0]].state(target[1], EvidenceError)
    elif target in network and network[target].states.bounds is not None:
        return network[target].name, None
    raise ModelError(
        f"The target is {target!r}: give a variable and a state, such as ('Rain', 'yes'), "
        "or a variable that is a number, for its mean."
    )


def _followed(
    given: TreeWithEvidence, name: str, state: str | None, marginal: Distribution
) -> tuple[str, _Followed]:
    """The tree's variable that holds the target, and the target as a number over that one's states."""
    if state is not None:
        weights = np.array([own == state for own in marginal], float)
        return name, _Followed(weights, error=float(weights @ marginal.errors))
    # Reading the mean raises the error for an open end that is possible already.
    mean, bounds, cells = marginal.mean, marginal.states.bounds, given.cells
    assert bounds is not None
    values, error = bounds.lower / 2 + bounds.upper / 2, marginal.mean_error
    if cells and name in cells.cells:
        density = cells.with_masses(name, given.marginals()[cells.hidden(name)])
        name, values, error = cells.hidden(name), density.means, error + abs(density.mean - mean)
    is_open = np.isinf(values)
    values = np.where(is_open, mean, values)
    least, span = float(values.min()), float(np.ptp(values)) or 1
    open_ends = is_open.astype(float) if is_open.any() else None
    return name, _Followed((values - least) / span, least, span, open_ends, error)

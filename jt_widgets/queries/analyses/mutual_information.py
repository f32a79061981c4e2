"""Which variable to observe next."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from math import sqrt
from operator import itemgetter
from typing import Any

import numpy as np

from jt_widgets.model import Document, Network
from jt_widgets.model.evidence import checked_evidence
from jt_widgets.queries import JunctionTree
from jt_widgets.queries.analyses.common import ByVariable, check_tree, panel_question
from jt_widgets.queries.analyses.separation import separated
from jt_widgets.support.arguments import finite_number, one_or_more
from jt_widgets.support.arrays import Array
from jt_widgets.support.description import (
    Description,
    ResultCell,
    ResultRow,
    bar_cell,
    description,
    paragraph,
    table,
    variable_cell,
)
from jt_widgets.support.display import Records
from jt_widgets.support.errors import ModelError
from jt_widgets.support.immutable import FrozenDict
from jt_widgets.support.messages import Titles, named, on_screen
from jt_widgets.support.numbers import parse_number
from jt_widgets.support.numerals import fixed, fixed_or_small, short


@dataclass(frozen=True, eq=False, repr=False)
class RankedTests(ByVariable[float]):
    """What `jt.rank_tests` gives: a mapping from each test to its score, the best first.

    A score is the mutual information with the target in bits, divided by the test's cost if there are costs.

    Attributes:
        bits: The mutual information of each test, never divided by its cost.
        entropy: The target's entropy in bits, which is the most that a test can tell.
        caveat: How far to trust it, if equations make numbers. Those count by their shown intervals.

    >>> tests = jt.rank_tests(jt.JunctionTree(jt.examples.asia()), "lung", costs={"xray": 50})
    >>> tests["xray"] == tests.bits["xray"] / 50
    True
    """

    _values: Mapping[str, float]
    target: str
    entropy: float
    bits: Mapping[str, float]
    costs: Mapping[str, float] | None
    titles: Titles
    caveat: str

    def records(self) -> Records:
        rows = ([name, self.bits[name], self.costs[name] if self.costs else 1.0, self[name]] for name in self)
        return ["variable", "bits", "cost", "score"], rows

    def describe(self) -> Description:
        texts = {
            name: f"≈{fixed(bits, 2)}" if self.caveat else fixed_or_small(bits, 3)
            for name, bits in self.bits.items()
        }
        best = max(self.values(), default=0) or 1

        def row(name: str) -> ResultRow:
            cells: list[ResultCell] = [
                variable_cell(name, self.titles),
                bar_cell(texts[name], self.bits[name], self.entropy),
            ]
            if self.costs:
                cells += [{"text": f"{self.costs[name]:g}", "costOf": name}, short(self[name], 3)]
            return {"variable": name, "cells": cells}

        headings = ["variable", "bits", *(["cost", "bits per cost"] if self.costs else [])]
        return description(
            paragraph(
                f"What observing each variable would tell about {self.titles[self.target]}, "
                f"of the {fixed_or_small(self.entropy, 3)} bits still unknown."
            ),
            table("Tests", headings, map(row, self), total=len(self)),
            paragraph(self.caveat),
            marks={
                "shades": [(name, sqrt(score / best)) for name, score in self.items()],
                "tags": [*((name, f"{text} bits") for name, text in texts.items()), (self.target, "target")],
            },
        )

    def __repr__(self) -> str:
        return f"<RankedTests for {self.target!r}: {self._values!r}>"


def rank_tests(
    tree: JunctionTree,
    target: object,
    evidence: Mapping[Any, object] | None = None,
    costs: Mapping[Any, float] | None = None,
    candidates: Iterable[object] | None = None,
) -> RankedTests:
    """Rank the unobserved variables by their mutual information with a target, given the evidence.

    It takes one query for each possible state of the target. A variable with a `Likelihood` or `Marginal`
    finding still counts as unobserved.

    Args:
        tree: The junction tree of a Bayesian or Markov network.
        target: The variable to learn about.
        evidence: The findings so far.
        costs: A positive cost by variable, to rank by bits per cost. A variable that is left out costs 1.
        candidates: The tests that can be made. By default, every variable is one.

    >>> tree = jt.JunctionTree(jt.examples.asia())
    >>> list(jt.rank_tests(tree, "lung", {"dysp": "yes"}, candidates=["smoke", "xray"]))
    ['xray', 'smoke']
    """
    check_tree(tree)
    network = tree.network
    name, findings = network[target].name, checked_evidence(network, evidence)
    prices = None if costs is None else _checked_costs(network, costs)
    listed = network if candidates is None else one_or_more(candidates)
    allowed = {network[other].name for other in listed} - {name}
    given, independent = tree.with_evidence(findings), separated(network, name, findings)
    layout, marginal, number = given.compiled.layout, given.marginals()[name], network.numbers[name]
    by_state = np.stack([given.flat_given({number: s}) for s in np.flatnonzero(marginal).tolist()], axis=1)
    marginal = marginal[marginal > 0]
    totals = np.add.reduceat(_information(marginal, by_state), layout.offsets[:-1]).clip(0).tolist()
    bits = {
        other: 0.0 if other in independent else total
        for other, total in zip(network, totals, strict=False)
        if other in allowed and not isinstance(findings.get(other), str | float)
    }
    entropy = abs(float(marginal @ np.log2(marginal)))
    caveat = f"Numbers count by their intervals. {given.caveat(tree.query(findings))}" if given.cells else ""
    scores = {other: value / prices[other] if prices else value for other, value in bits.items()}
    ranked = FrozenDict(sorted(scores.items(), key=itemgetter(1), reverse=True))
    bits = FrozenDict({other: bits[other] for other in ranked})
    return RankedTests(ranked, name, entropy, bits, prices, network.titles, caveat)


@panel_question
def describe_tests(
    tree: JunctionTree, document: Document, target: str, costs: list[tuple[str, str]] | None
) -> Description:
    """The ranking under `costs` as they were typed. A bad cost leaves the fields in place, to be mended."""
    network = tree.network
    free = [name for name in network if name not in document.interventions]
    try:
        typed = {
            name: parse_number(text, "the cost of " + named(name), is_probability=False)
            for name, text in costs or ()
            if text.strip() and name in network
        }
        prices, alert = None if costs is None else _checked_costs(network, typed), ""
    except ModelError as error:
        prices, alert = {}, on_screen(error, network.titles) + " Until then, every cost counts as 1."
    described = rank_tests(tree, target, document.evidence, prices, free).describe()
    if alert:
        described["parts"].insert(0, {"kind": "alert", "lead": "", "text": alert})
    return described


def _checked_costs(network: Network, costs: object) -> Mapping[str, float]:
    if not isinstance(costs, Mapping):
        raise ModelError(f"The costs must be a dict such as {{'xray': 50}}, not {costs!r}.")
    given = {network[name].name: finite_number(cost, f"The cost of {name!r}") for name, cost in costs.items()}
    return FrozenDict(dict.fromkeys(network, 1.0) | given)


@np.errstate(all="ignore")
def _information(target: Array, given: Array) -> Array:
    """Each state's part in the mutual information. `given` is its probability by the target's state."""
    joint = given * target
    gains = np.log2(given) - np.log2(joint.sum(axis=1, keepdims=True))
    parts: Array = np.where(joint > 0, joint * gains, 0).sum(axis=1)
    return parts

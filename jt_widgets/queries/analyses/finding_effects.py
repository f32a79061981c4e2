"""Why a marginal is what it is: the part that each finding plays."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from math import fsum, inf, isnan, log
from typing import Any, NamedTuple

from jt_widgets.model import Document
from jt_widgets.model.evidence import describe_finding, describe_interventions
from jt_widgets.queries import JunctionTree
from jt_widgets.queries.analyses.common import check_tree, mean_shift, panel_question, total_variation
from jt_widgets.queries.analyses.separation import separated
from jt_widgets.queries.belief_text import mean_text
from jt_widgets.queries.posterior import Distribution
from jt_widgets.support.description import (
    Description,
    Paragraph,
    ResultCell,
    ResultRow,
    ResultTable,
    bar_cell,
    description,
    hint,
    paragraph,
    table,
)
from jt_widgets.support.display import Records, Result
from jt_widgets.support.errors import ImpossibleEvidenceError
from jt_widgets.support.messages import Titles, in_python, on_screen
from jt_widgets.support.names import variable_listing
from jt_widgets.support.numerals import amount, counted, fixed, fixed_or_small, percentages, sure_digits

# Anything less reads as 0.00 bits.
_LEAST_CONFLICT = 0.005


class Effect(NamedTuple):
    """What one finding does to a target.

    `finding` is the finding in words, and `marginal` the target's with only that finding retracted. `change`
    is their total-variation distance. Where the mean is followed, it is what the finding adds to the mean,
    or NaN if the mean is unknown without it.
    """

    variable: str
    finding: str
    marginal: Distribution
    change: float


@dataclass(frozen=True)
class Reasons(Result):
    """What `jt.explain` gives: the part that each finding plays in a target's marginal.

    Attributes:
        marginal: The target's marginal given all the evidence.
        effects: An `Effect` for each finding, with the largest change first.
        conflict: log₂(P(e₁) ⋯ P(eₙ) / P(e)) in bits. Above 0, the findings are less likely together than if
            they were independent. A `Marginal` counts with −log P equal to the Kullback-Leibler divergence
            that it causes, as a hard finding does.
        separated: The unobserved variables that are d-separated from the target given the evidence.
        mean: The target's mean, if that is followed.

    >>> sorted(jt.explain(jt.JunctionTree(jt.examples.asia()), "smoke").separated)
    ['asia', 'tub']
    """

    target: str
    marginal: Distribution
    effects: tuple[Effect, ...]
    conflict: float
    separated: frozenset[str]
    titles: Titles = field(default_factory=dict, compare=False, repr=False)
    mean: float | None = None

    @property
    def caveat(self) -> str:
        """That of its least sure marginal."""
        marginals = [self.marginal, *(effect.marginal for effect in self.effects)]
        return max(marginals, key=lambda marginal: marginal.error).caveat

    def records(self) -> Records:
        rows = ([e.variable, in_python(e.finding), *e.marginal.values(), e.change] for e in self.effects)
        return ["variable", "finding", *(f"{self.target}={state}" for state in self.marginal), "change"], rows

    def describe(self) -> Description:
        return description(
            paragraph(f"What {self.titles[self.target]} would be if one finding were retracted."),
            _effects_table(self, None),
            _conflict_paragraph(self.conflict) if len(self.effects) > 1 else None,
            _separation_paragraph(self, "separated"),
            paragraph(self.caveat),
        )


def explain(
    tree: JunctionTree, target: object, evidence: Mapping[Any, object] | None = None, *, mean: bool = False
) -> Reasons:
    """Say why a target moved, by retracting each finding in turn. It makes two queries for each finding.

    Args:
        tree: The junction tree of a Bayesian or Markov network.
        target: The variable to explain.
        evidence: The findings.
        mean: Whether to follow the mean of a target that is a number. If an open end of it is possible given
            the evidence, that is an error. If it is possible only without some finding, that finding's
            `change` is NaN and comes first.

    >>> tree = jt.JunctionTree(jt.examples.asia())
    >>> strongest = jt.explain(tree, "lung", {"asia": "yes", "dysp": "yes"}).effects[0]
    >>> strongest.variable, round(strongest.marginal["yes"], 3)
    ('dysp', 0.055)
    """
    check_tree(tree)
    network, posterior = tree.network, tree.query(evidence)
    name, findings = network[target].name, posterior.evidence
    marginal, effects = posterior[name], []
    followed, change = (marginal.mean, mean_shift) if mean else (None, total_variation)
    for variable, finding in findings.items():
        without = tree.query({other: kept for other, kept in findings.items() if other != variable})[name]
        words = describe_finding(variable, finding, network.states[variable])
        effects.append(Effect(variable, words, without, change(without, marginal)))
    conflict = 0.0
    if len(findings) > 1:
        alone = (
            tree.query({variable: found}).log_evidence_probability for variable, found in findings.items()
        )
        conflict = (fsum(alone) - posterior.log_evidence_probability) / log(2)
    independent = separated(network, name, findings)
    return Reasons(name, marginal, _ranked(effects), conflict, independent, network.titles, followed)


@panel_question
def describe_reasons(tree: JunctionTree, document: Document, target: str, state: str | None) -> Description:
    """Why one state moved, or else the mean. An intervention counts as one more reason."""
    reasons = explain(tree, target, document.evidence, mean=state is None)
    change = mean_shift if state is None else total_variation
    effects, needed = list(reasons.effects), list[ResultRow]()
    for name, forced in document.interventions.items():
        words = describe_interventions({name: forced})
        others = {other: kept for other, kept in document.interventions.items() if other != name}
        unforced = tree.with_network(document.network.do(others))
        try:
            without = unforced.query(document.evidence, targets=[target])[target]
            effects.append(Effect(name, words, without, change(without, reasons.marginal)))
        except ImpossibleEvidenceError:
            cells = [on_screen(words, reasons.titles), "the findings would be impossible", ""]
            needed.append({"variable": name, "cells": cells})
    faded = separated(tree.network, target, {**document.evidence, **document.interventions}) - {target}
    reasons = replace(reasons, effects=_ranked(effects), separated=faded)
    listing = _effects_table(reasons, None if state is None else tree.network[target].state(state))
    listing["rows"][1:1] = needed
    word = "d-separated" if tree.network.arcs else "separated"
    return description(
        listing
        if effects or needed
        else hint("There are no findings yet. Click some states to see what each one does."),
        _conflict_paragraph(reasons.conflict) if len(document.evidence) > 1 else None,
        _separation_paragraph(reasons, word),
        hint("They are faded in the network: observing one would change nothing.") if faded else None,
        paragraph(reasons.caveat),
        marks={
            "faded": sorted(faded),
            "tags": [*((name, word) for name in sorted(faded)), (target, "target")],
        },
    )


def _ranked(effects: list[Effect]) -> tuple[Effect, ...]:
    """The largest change first, after any finding without which there is no answer."""
    return tuple(sorted(effects, key=lambda effect: -inf if isnan(effect.change) else -abs(effect.change)))


def _effects_table(reasons: Reasons, state: str | None) -> ResultTable:
    """The target without each finding: its mean if that is followed, or else `state` or all its states."""
    now, follows_mean = reasons.marginal, reasons.mean is not None
    states = list(now) if state is None else [state]
    largest = max((abs(effect.change) for effect in reasons.effects if not isnan(effect.change)), default=0)

    def values(marginal: Distribution) -> list[ResultCell]:
        if follows_mean:
            return [mean_text(marginal)]
        texts = dict(zip(marginal, percentages(marginal.values(), marginal.errors), strict=True))
        return [bar_cell(texts[each], marginal[each]) for each in states]

    def row(effect: Effect) -> ResultRow:
        without, error = effect.marginal, now.error + effect.marginal.error
        change: ResultCell
        if follows_mean:
            shift = sure_digits(effect.change, now.mean_error + without.mean_error)
            change = bar_cell(_shift_text(shift, now.states.unit), abs(shift), largest)
        elif state is None:
            change = fixed_or_small(100 * sure_digits(effect.change, error), 1)
        else:
            change = _signed_points(sure_digits(now[state] - without[state], error))
        cells = [on_screen(effect.finding, reasons.titles), *values(without), change]
        return {"variable": effect.variable, "cells": cells}

    headings = ["the mean would be", "effect"]
    if not follows_mean:
        headings = [*(states if state is None else ["it would be"]), "effect, in points"]
    first = ResultRow(cells=["none (as it is)", *values(now), ""], isChosen=True)
    rows = [first, *map(row, reasons.effects)]
    return table("Effects of the findings", ["if retracted", *headings], rows, most=len(rows))


def _shift_text(shift: float, unit: str) -> str:
    return "unknown" if isnan(shift) else f"{'+' * (shift > 0)}{amount(shift, abs(shift))} {unit}".rstrip()


def _signed_points(change: float) -> str:
    size = fixed_or_small(100 * abs(change), 1)
    return ("" if float(size) == 0 else "+" if change > 0 else "−") + size


def _conflict_paragraph(conflict: float) -> Paragraph | None:
    words = "The findings do not contradict one another."
    if conflict > _LEAST_CONFLICT:
        words = "These findings are less likely together than apart: a rare case, or a mistake."
    return paragraph(words, lead=f"Conflict: {fixed(conflict, 2)} bits.")


def _separation_paragraph(reasons: Reasons, word: str) -> Paragraph | None:
    names = on_screen(variable_listing(sorted(reasons.separated)), reasons.titles)
    words = f"from {reasons.titles[reasons.target]} by these findings{': ' * bool(names)}{names}."
    return paragraph(words, lead=f"{counted(len(reasons.separated), 'variable')} {word}")

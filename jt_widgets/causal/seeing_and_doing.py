"""Seeing beside doing: an outcome where a treatment is observed, and where it is forced."""

from itertools import pairwise
from math import floor, log10

from jt_widgets.causal.doubts import binning_doubt, lacking_doubts, lacking_shares
from jt_widgets.causal.identification import ancestral_parents, back_door_paths, identify, reductions
from jt_widgets.model import BayesianNetwork, Evidence, Network
from jt_widgets.queries import JunctionTree
from jt_widgets.queries.analyses.separation import Dependence
from jt_widgets.queries.belief_text import estimate_sign, mean_text
from jt_widgets.support.description import (
    CanvasMarks,
    Description,
    ResultCell,
    ResultPart,
    ResultTable,
    bar_cell,
    description,
    paragraph,
    table,
)
from jt_widgets.support.errors import ImpossibleEvidenceError
from jt_widgets.support.messages import on_screen, say, together
from jt_widgets.support.names import variable_listing
from jt_widgets.support.numbers import spelt
from jt_widgets.support.numerals import marked, percentages
from jt_widgets.support.progress import checkpoint


def seeing_and_doing(
    network: BayesianNetwork,
    evidence: Evidence,
    x: str,
    y: str,
    state: str | None,
    memory_limit: float | None,
) -> Description:
    """P(y | x) beside P(y | do(x)) for each state of x: for all cases, and for those that fit the findings.

    With no `state`, the outcome is the mean of y. Where the arcs cannot tell, it gives the reason instead.
    """
    found, titles = identify(network, x, y), network.titles
    paths = [found.open_path] if found.open_path else back_door_paths(network, x, y)
    roles = dict.fromkeys(found.adjusted_for, "adjust for") | dict.fromkeys(found.mediators, "mediator")
    arcs = found.unstated_arcs or [arc for path in paths for arc in pairwise(path)]
    marks = CanvasMarks(arcs=list(arcs), tags=[(x, "treatment"), (y, "outcome")])
    if found.refusal:
        return description(paragraph(on_screen(found.refusal, titles)), marks=marks)
    marks["tags"] += roles.items()
    marks["shades"] = [(name, 1) for name in roles]

    seen = JunctionTree(network, memory_limit=memory_limit)
    values = _treatments(seen, x)
    forced = {own: JunctionTree(network.do({x: own}), memory_limit=memory_limit) for own in values}

    def cell(tree: JunctionTree, given: Evidence) -> ResultCell:
        checkpoint("Comparing")
        try:
            belief = tree.query(given, targets=[y])[y]
        except ImpossibleEvidenceError:
            return "never seen"
        if state is None:
            return mean_text(belief)
        text = percentages(belief.values(), belief.errors)[belief.states.index(network[y].state(state))]
        return bar_cell(marked(estimate_sign(belief), text), belief[state])

    def compared(label: str, given: Evidence) -> ResultTable:
        rows = (
            [values[own], cell(seen, {**given, x: own}), cell(tree, given)] for own, tree in forced.items()
        )
        return table(label, [titles[x], "seeing", "doing"], rows)

    given, remark = _usable_findings(network, evidence, x, y)
    parts: list[ResultPart | None] = [paragraph(on_screen(found.summary, titles))]
    read = network.ancestral_set([x, y, *given])
    if guessed := [name for name in network.unfilled if name in read]:
        parts.append(paragraph(on_screen(say("Not filled in: {}.", variable_listing(guessed)), titles)))
    if all(network[name].is_filled for name in guessed):
        measure = f"The mean of {titles[y]}" if state is None else f"P({titles[y]} = {state})"
        shares = lacking_shares(network, found, list(values)) if found.needed else [0.0] * len(values)
        lacking = lacking_doubts((f"{titles[x]} = {text}" for text in values.values()), shares)
        parts += [paragraph(on_screen(own, titles)) for own in (binning_doubt(network, found), *lacking)]
        parts += [paragraph("", lead=f"{measure}, in all cases:"), compared("All cases", {})]
        if given:
            lead = say("Given the findings on {}:", variable_listing(given))
            parts += [paragraph("", lead=on_screen(lead, titles)), compared("Given the findings", given)]
        parts.append(paragraph(on_screen(remark, titles)))
    rows = [[on_screen(Dependence(network, {}).spelt(path), titles)] for path in paths]
    return description(
        *parts, table("Back-door paths", ["back-door path"], rows) if rows else None, marks=marks
    )


def _treatments(tree: JunctionTree, x: str) -> dict[str | float, str]:
    """The values of x to compare, with their texts: its states, or round numbers near five quantiles."""
    states = tree.network.states[x]
    if not (x in tree.network.real_valued and states.edges):
        return {state: state for state in states}
    numbers = list(map(tree.query(targets=[x])[x].quantile, (0.1, 0.3, 0.5, 0.7, 0.9)))
    if spread := numbers[-1] - numbers[0]:
        numbers = [round(number, 1 - floor(log10(spread))) + 0.0 for number in numbers]
    return {number: f"{spelt(number)} {states.unit}".strip() for number in numbers}


def _usable_findings(network: Network, evidence: Evidence, x: str, y: str) -> tuple[Evidence, str]:
    """The findings that pick out cases before any treatment, and a remark on the others."""
    given = {n: own for n, own in evidence.items() if n != y and x not in network.ancestral_set([n])}
    remarks = []
    if later := [name for name in evidence if name not in given]:
        cause = "Findings on the treatment, its effects and the outcome are left aside: {}."
        remarks.append(say(cause, variable_listing(later)))
    # The effect in those cases is identified just if that on a common child of the findings and y is.
    parents = {**ancestral_parents(network, [x, y, *given]), "": (y, *given)}
    measured = parents.keys() - set(network.unmeasured)
    if given and (given.keys() - measured or reductions(parents, x, "", measured) is None):
        cause = "No data could tell the effect given the findings on {}, so those are left aside."
        given, remarks = {}, [*remarks, say(cause, variable_listing(given))]
    return given, together(" ", remarks)

"""Scenarios: findings kept under a name, to switch to or to compare with."""

from collections.abc import Mapping
from dataclasses import replace
from typing import cast

from jt_widgets.editor.commands.analyses import solved_tree
from jt_widgets.editor.commands.series import series_findings
from jt_widgets.editor.editor import REQUESTS, Editor
from jt_widgets.model import Document, Evidence, Network, Scenario
from jt_widgets.model.evidence import checked_evidence
from jt_widgets.model.series import Moment, series_of, steps_of
from jt_widgets.queries.analyses import compare
from jt_widgets.support.description import Description, description, strong_cell
from jt_widgets.support.errors import Error, EvidenceError, RequestError
from jt_widgets.support.messages import named, say
from jt_widgets.support.names import as_name
from jt_widgets.support.numerals import about
from jt_widgets.views.solved_document import SolverOptions, solve


def checked_scenarios(network: Network, given: object) -> dict[str, Scenario]:
    """Scenarios in the network's own names, from a `Scenario` or some findings for each title."""
    if not isinstance(given, Mapping):
        raise EvidenceError(f"Scenarios are a dict of findings by title, not {given!r:.60}.")
    checked = {}
    for key, case in given.items():
        if (title := as_name(str(key).strip(), "A scenario's name")) in checked:
            raise EvidenceError(f"There are two scenarios named {title!r}: keep one.")
        try:
            checked[title] = _checked(network, case if isinstance(case, Scenario) else Scenario(case))
        except Error as error:
            raise EvidenceError(say("In the scenario {!r}: {}", title, error)) from None
    return checked


def _checked(network: Network, case: Scenario) -> Scenario:
    evidence = checked_findings(network, case.evidence)
    forced = checked_evidence(network, case.interventions)
    # This refuses what cannot be forced.
    network.do(forced)
    for name in forced.keys() & series_of(network, evidence):
        raise EvidenceError(named(name) + " has both a finding and an intervention: keep one.")
    return Scenario(evidence, cast(dict[str, str | float], forced))


def checked_findings(network: Network, given: object) -> Evidence:
    """Findings in the network's own names. With time, they may be given as series."""
    return (series_findings if network.strip_height else checked_evidence)(network, given)


@REQUESTS.add
def save_scenario(editor: Editor, title: str) -> None:
    document, title = editor.document, as_name(title.strip(), "A scenario's name")
    scenario = Scenario(document.evidence, document.interventions)
    editor.commit(replace(document, scenarios={**document.scenarios, title: scenario}))
    if document.scenarios.get(title, scenario) != scenario:
        editor.remark(f"The scenario {title!r} was replaced.")


@REQUESTS.add
def load_scenario(editor: Editor, title: str) -> None:
    editor.observe(_switched(editor.document, title))


@REQUESTS.edit
def delete_scenario(editor: Editor, title: str) -> None:
    scenarios = {other: kept for other, kept in editor.document.scenarios.items() if other != title}
    editor.commit(replace(editor.document, scenarios=scenarios))


@REQUESTS.add
def compare_scenario(editor: Editor, title: str) -> Description:
    """A scenario's beliefs beside the present ones. js/src/page/beliefs.ts has a twin of this."""
    now, document = editor.solution, editor.document
    if not now.moment:
        solved_tree(editor)
    # In a diagram, the scenario has its own policies.
    options = SolverOptions(editor.options.memory_limit, moment=now.moment or Moment())
    then = solve(replace(_switched(document, title), steps=steps_of(document)), now, options)
    if then.problem:
        raise RequestError(then.reason)
    present = Scenario(document.evidence, document.interventions)
    name = next((name for name, scenario in document.scenarios.items() if scenario == present), "now")
    parts = compare(now.answer, then.answer).describe((name, title))["parts"]
    if now.advice and then.advice and parts[0]["kind"] == "table":
        utilities = (about(side.expected_utility, side.error) for side in (now.advice, then.advice))
        parts[0]["rows"].insert(0, {"cells": [strong_cell("Maximum expected utility"), *utilities, ""]})
    return description(*parts, marks={"beside": (title, then.answer.flat.tolist())})


def _switched(document: Document, title: str) -> Document:
    if title not in document.scenarios:
        raise RequestError(f"There is no scenario {title!r} any more.")
    scenario = document.scenarios[title]
    return replace(document, evidence=scenario.evidence, interventions=scenario.interventions)

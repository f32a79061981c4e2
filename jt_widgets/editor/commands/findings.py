"""Setting and retracting findings and interventions."""

from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import accumulate
from typing import Literal

from jt_widgets.editor.editor import REQUESTS, Editor, Notice, without_invalid_findings
from jt_widgets.model import Document, Finding, Likelihood, Marginal
from jt_widgets.model.evidence import check_spelling, checked_evidence, ruled_out, shown_finding
from jt_widgets.model.series import cleared
from jt_widgets.support.errors import EvidenceError, RequestError
from jt_widgets.support.messages import first_few, named, say
from jt_widgets.support.numbers import parse_number


@REQUESTS.add
def toggle(editor: Editor, clicks: list[tuple[str, str]]) -> None:
    """Observe each clicked state, or retract it if it is observed.

    A burst of clicks is solved once, and ends just as it would have one click at a time.
    """
    _, *steps = accumulate(clicks, partial(toggled, step=editor.step), initial=editor.document)
    if len(clicks) == 1:
        _observe(editor, clicks[0][0], steps[0])
        return
    # In a diagram, whether a finding is allowed depends on what was decided before it.
    if editor.solution.strong is None:
        with suppress(EvidenceError):
            editor.observe(*steps or [editor.document])
            return
    for click in clicks:
        try:
            toggle(editor, [click])
        except EvidenceError as error:
            editor.notice = Notice.of(error, editor.network.titles)


def toggled(document: Document, click: tuple[str, str], step: int = 0) -> Document:
    """The document after a click on a state's bar."""
    name, state = click
    check_spelling(document.network, {name: state})
    given = document.evidence.get(document.network.name_at(name, step), document.interventions.get(name))
    is_set = given is not None and shown_finding(given, document.network.states[name]) == state
    if name in document.interventions and not is_set:
        return _forced(document, name, state)
    return _with(document, name, None if is_set else state, step)


@REQUESTS.add
def toggle_ruled_out(editor: Editor, name: str, state: str) -> None:
    check_spelling(editor.network, {name: state})
    states = editor.network.states[name]
    finding = editor.document.evidence.get(editor.network.name_at(name, editor.step))
    excluded = set(() if finding is None else ruled_out(finding, states)) ^ {state}
    allowed = Likelihood([float(other not in excluded) for other in states])
    _observe(editor, name, _with(editor.document, name, allowed if excluded else None, editor.step))


@REQUESTS.add
def set_soft_finding(
    editor: Editor, name: str, kind: Literal["likelihood", "marginal"], texts: list[tuple[str, str]]
) -> None:
    """Enter a likelihood or a target marginal. `texts` pairs each state with its number as typed."""
    if [state for state, _ in texts] != list(editor.network.states.get(name, ())):
        raise RequestError(
            say("The states of {} changed before that finding arrived: enter it again.", named(name))
        )
    is_marginal = kind == "marginal"
    values = [parse_number(text, f"the field {state!r}", is_probability=is_marginal) for state, text in texts]
    finding = Marginal(values) if is_marginal else Likelihood(values)
    editor.observe(_with(editor.document, name, finding, editor.step))


@REQUESTS.add
def intervene(editor: Editor, name: str, state: str) -> None:
    check_spelling(editor.network, {name: state})
    editor.observe(_forced(editor.document, name, state))


@REQUESTS.add
def enter_value(editor: Editor, name: str, text: str, how: Literal["observed", "intervened"]) -> None:
    """Observe or force a typed number, such as "4,200 g". Where only tables read it, that is its state."""
    variable = editor.network[name]
    if not text.strip():
        raise EvidenceError(say("Type a value of {} first.", named(name)))
    found = checked_evidence(editor.network, {name: text}).get(variable.name)
    value = found if isinstance(found, float) else variable.state(text, EvidenceError)
    if how == "intervened":
        editor.observe(_forced(editor.document, variable.name, value))
    else:
        _observe(editor, variable.name, _with(editor.document, variable.name, value, editor.step))


@REQUESTS.add
def retract(editor: Editor, name: str) -> None:
    retract_steps(editor, name, editor.step)


@REQUESTS.add
def retract_steps(editor: Editor, name: str, step: int | None) -> None:
    """Retract a variable's intervention, or its findings at one step or at all."""
    # Lifting an intervention can make other findings impossible.
    editor.commit(cleared(editor.document, {editor.network[name].name}, step))


@REQUESTS.add
def clear_findings(editor: Editor) -> None:
    editor.observe(replace(editor.document, evidence={}, interventions={}))


def _observe(editor: Editor, name: str, document: Document) -> None:
    """Take a change on `name`. To reopen or change a decision drops the findings that rest on it."""
    is_changed = document.evidence.get(name) != editor.document.evidence.get(name)
    document, remarks = without_invalid_findings(document, name if is_changed else None)
    editor.observe(document)
    if remarks:
        editor.remark(first_few(remarks))


def _with(document: Document, name: str, finding: Finding | None, step: int) -> Document:
    """The document with this finding on `name`, or with none. The newest finding stands last."""
    document = cleared(document, {name}, step)
    if finding is None:
        return document
    return replace(document, evidence={**document.evidence, document.network.name_at(name, step): finding})


def _forced(document: Document, name: str, value: str | float) -> Document:
    """The document with an intervention, which holds at every step."""
    document = cleared(document, {name})
    return replace(document, interventions={**document.interventions, name: value})

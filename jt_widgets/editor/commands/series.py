"""Series of findings on a dynamic network, and the step that is looked at."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from jt_widgets.editor.editor import REQUESTS, Editor
from jt_widgets.io.tables import Cases, read_cases
from jt_widgets.model import Evidence, Network
from jt_widgets.model.evidence import checked_evidence
from jt_widgets.model.series import Moment, cleared, steps_of
from jt_widgets.support.errors import EvidenceError, RequestError
from jt_widgets.support.messages import named, say
from jt_widgets.support.numerals import counted
from jt_widgets.views.solved_document import check_steps


@REQUESTS.add
def show_step(editor: Editor, step: int, is_smoothed: bool) -> None:
    editor.look_at(Moment(step, is_smoothed))


@REQUESTS.add
def set_steps(editor: Editor, text: str) -> None:
    if not (text.strip().isdecimal() and len(text) < 20 and int(text)):
        raise RequestError(f"The number of steps is a whole number from 1 up, not {text!r:.40}.")
    check_steps(steps := int(text))
    document = replace(editor.document, steps=steps)
    if (needed := steps_of(document)) > steps:
        raise RequestError(f"The findings reach step {needed - 1}, so they need {needed:,} steps.")
    editor.commit(document)


@REQUESTS.add
def paste_series(editor: Editor, name: str, text: str) -> None:
    """Take a column with a line for each step, from step 0. An empty line is a gap."""
    variable, cells = editor.network[name], [line.strip() for line in text.rstrip().splitlines()]
    is_heading = cells and cells[0].casefold() in (name.casefold(), variable.label.casefold() or None)
    cells = cells[1:] if is_heading and cells[0] not in variable.states else cells
    if not cells or any("\t" in cell for cell in cells):
        raise EvidenceError("Paste one column, with a line for each step. For a table, use the File menu.")
    _take(editor, *_read(editor.network, {variable.name: cells}))


@REQUESTS.add
def observe_table(editor: Editor) -> None:
    """Take the table that was loaded as a series. Variables without a column keep their findings."""
    if (upload := editor.uploads.pop("series", None)) is None:
        raise RequestError("That table is no longer loaded: choose its file again.")
    _take(editor, *_read(editor.network, upload.table))


def _read(network: Network, table: object) -> tuple[Cases, Evidence]:
    cases = read_cases(network, table)
    check_steps(cases.row_count)
    return cases, _by_step(network, [cases.evidence(network, step) for step in range(cases.row_count)])


def _take(editor: Editor, cases: Cases, findings: Evidence) -> None:
    if not findings:
        raise EvidenceError("The series has only gaps, so nothing was changed.")
    document = cleared(editor.document, cases.states)
    steps = max(document.steps, cases.row_count)
    editor.observe(replace(document, evidence={**document.evidence, **findings}, steps=steps))
    unused = f" {counted(len(cases.unused), 'column')} matched no variable." * bool(cases.unused)
    editor.remark(f"The series has {counted(cases.row_count, 'step')}.{unused}")


def series_findings(network: Network, given: Any) -> Evidence:
    """The findings of a table, or of a dict of columns, constants and names such as "Rain[3]"."""
    if given is None:
        return {}
    if not isinstance(given, Mapping):
        return _read(network, given)[1]
    cells: dict[int, dict[str, object]] = {}
    for key, value in given.items():
        name, step = network.finding_place(key) if isinstance(key, str) else (key, None)
        name = network.states.matcher.name(name, "The evidence names the unknown variable", EvidenceError)
        is_column = step is None and (isinstance(value, list | tuple) or len(getattr(value, "shape", ())))
        if not is_column and step is None and network.name_at(name, 0) != name:
            remedy = f"give a list with a finding for each step, or name the step, as in '{name}[0]'."
            raise EvidenceError(f"{name!r} changes with time: {remedy}")
        for place, cell in enumerate(value) if is_column else [(step or 0, value)]:
            check_steps(place + 1)
            if name in cells.setdefault(place, {}):
                raise EvidenceError(f"The evidence names {name!r} twice at step {place}: keep one finding.")
            cells[place][name] = cell
    return _by_step(network, [cells.get(step, {}) for step in range(max(cells, default=-1) + 1)])


def _by_step(network: Network, rows: list[Any]) -> Evidence:
    evidence: dict[str, Any] = {}
    for step, row in enumerate(rows):
        try:
            checked = checked_evidence(network, row)
        except EvidenceError as error:
            raise EvidenceError(say("At step {}: {}", step, error)) from None
        for name, found in checked.items():
            if evidence.setdefault(network.name_at(name, step), found) != found:
                raise EvidenceError(say("{} never changes, but differs at step {}.", named(name), step))
    return evidence

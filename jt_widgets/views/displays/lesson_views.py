"""The messages that the browser is sent of a lesson: its outline, and each step with its tables."""

from collections.abc import Iterable, Sequence
from itertools import groupby, islice
from typing import Literal, NotRequired, TypeAlias, TypedDict

from jt_widgets.structure import STRATEGIES
from jt_widgets.teaching import Trace
from jt_widgets.teaching.formula import Formula, Math, pieces
from jt_widgets.teaching.lessons.elimination import VariableElimination
from jt_widgets.teaching.lessons.separation import Separation
from jt_widgets.teaching.named_table import NamedTable
from jt_widgets.teaching.pictures import Picture
from jt_widgets.teaching.questions import (
    MOST_ASKED_CELLS,
    EdgeQuestion,
    NumberQuestion,
    Question,
    TickQuestion,
)
from jt_widgets.teaching.step import Listing, TraceStep
from jt_widgets.teaching.wording import clique_name, which_rows
from jt_widgets.views.scenes.lesson_scenes import Drawn, Stage, box_id

# An exercise asks for the first page.
PAGE_ROWS = MOST_ASKED_CELLS
MOST_INPUTS = 8
_MOST_LISTED = 300
# In characters: what a narrow lesson has room for. The browser breaks lines between a formula's pieces.
_WIDEST_PIECE = 32

Choosable: TypeAlias = Literal["order", "root", "target"]
Choice: TypeAlias = int | str | list[str] | None


class Chooser(TypedDict):
    """A drop-down list of a lesson's orders, roots or targets. Each choice is a value with its text."""

    name: Choosable
    choices: list[tuple[Choice, str]]
    chosen: int


class Phase(TypedDict):
    """A titled run of a lesson's steps, such as Collect."""

    title: str
    start: int
    stop: int


class Outline(TypedDict):
    """What stays the same through a lesson. `about` has the id of each step's box, if it has one."""

    algorithm: str
    algorithms: list[tuple[str, str]]
    choosers: list[Chooser]
    findings: Sequence[str]
    phases: list[Phase]
    length: int
    about: list[str | None]
    hasExercises: bool
    isExercise: bool


def outline(trace: Trace, is_exercise: bool) -> Outline:
    """The outline of one run, which offers no other algorithm, order, root or target."""
    phases, start = [], 0
    for title, cues in groupby(trace.cues, lambda cue: cue.phase):
        phases.append(Phase(title=title, start=start, stop=(start := start + len(list(cues)))))
    return {
        "algorithm": trace.algorithm,
        "algorithms": [(trace.algorithm, trace.narration.title)],
        "choosers": [],
        "findings": trace.findings,
        "hasExercises": trace.narration.has_exercises,
        "isExercise": is_exercise,
        "phases": phases,
        "length": len(trace),
        "about": [None if cue.about is None else box_id(cue.about) for cue in trace.cues],
    }


def chooser(trace: Trace, option: str, given_order: list[str] | None) -> Chooser:
    setting = trace.setting
    choices: list[tuple[Choice, str]] = [(name, name) for name in setting.names]
    chosen: Choice
    if option == "order":
        choices = [(None, "cheapest"), *((name, name) for name in STRATEGIES)]
        if given_order is not None:
            choices.insert(0, (given_order, "as given"))
        chosen = list(setting.order) if isinstance(setting.order, tuple) else setting.order
    elif option == "root":
        choices = [(n, f"{clique_name(n)}: {', '.join(c)}") for n, c in enumerate(setting.tree.cliques)]
        chosen = setting.root
    elif option == "root variable":
        chosen = setting.root_variable
    else:
        if isinstance(trace.narration, VariableElimination):
            targets = trace.narration.kept
        elif isinstance(trace.narration, Separation):
            targets = trace.narration.targets
        else:
            targets, choices = setting.targets, [(None, "all"), *choices]
        chosen = targets[0] if len(targets) == 1 else list(targets) or None
        if len(targets) > 1:
            choices.insert(0, (chosen, ", ".join(targets)))
    place = [value for value, _ in choices].index(chosen)
    name: Choosable = "order" if option == "order" else "target" if option == "target" else "root"
    return {"name": name, "choices": choices, "chosen": place}


class Row(TypedDict):
    """One row of a lesson's table: the cell's index, its states and its value."""

    cell: int
    states: Sequence[str]
    value: str


class Table(TypedDict):
    """One table of a step, with the first page of its `rows`."""

    symbol: Sequence[Math]
    name: str
    variables: Sequence[str]
    cells: int
    rows: list[Row]


class ShownListing(TypedDict):
    """A table of words in a lesson, with the rows that stand out."""

    title: str
    headings: Sequence[str]
    rows: Sequence[Sequence[str]]
    marked: list[int]


class ShownFormula(TypedDict):
    """A formula as the browser sets it, and as plain text."""

    parts: Sequence[Math]
    text: str


class ShownQuestion(TypedDict):
    """An exercise's question. It offers `pairs` or `variables` to tick, or else asks for numbers."""

    text: str
    pairs: NotRequired[list[tuple[str, str]]]
    variables: NotRequired[Sequence[str]]
    isSigned: NotRequired[bool]


class StepView(TypedDict):
    """All that the browser shows of one step."""

    key: str
    index: int
    title: str
    text: str
    formula: ShownFormula | None
    pictures: list[Drawn]
    inputs: list[Table]
    moreInputs: int
    output: Table | None
    listings: list[ShownListing]
    question: ShownQuestion | None
    verdict: str


def step_view(
    step: TraceStep, stage: Stage, question: Question | None, key: str, index: int, verdict: str
) -> StepView:
    """One step as the browser shows it. Whatever would answer an open question stays in the kernel."""
    view: StepView = {
        "key": key,
        "index": index,
        "verdict": verdict,
        "pictures": list(map(stage.draw, pictures_of(step, question))),
        "title": step.title,
        "text": step.text,
        "formula": _formula(step.formula) if step.formula else None,
        "inputs": [_table(table) for table in step.inputs[:MOST_INPUTS]],
        "moreInputs": max(len(step.inputs) - MOST_INPUTS, 0),
        "output": _table(step.output) if step.output else None,
        "listings": list(map(_listing, step.listings)),
        "question": None,
    }
    if isinstance(question, NumberQuestion) and view["output"]:
        view["output"]["rows"] = [{**row, "value": ""} for row in view["output"]["rows"]]
        view["question"] = {"text": question.text, "isSigned": question.is_signed}
    elif isinstance(question, TickQuestion):
        view |= {"text": "", "formula": None, "listings": []}
        if isinstance(question, EdgeQuestion):
            view["question"] = {"text": question.text, "pairs": question.choices}
        else:
            view["question"] = {"text": question.text, "variables": question.variables}
    return view


def pictures_of(step: TraceStep, question: Question | None) -> Sequence[Picture]:
    return [question.picture] if isinstance(question, TickQuestion) else step.pictures


def tables_of(step: TraceStep, *, has_output: bool = True) -> list[NamedTable]:
    """A step's tables, in the order in which the browser numbers them."""
    return [*step.inputs[:MOST_INPUTS], *([step.output] if step.output and has_output else [])]


def rows(table: NamedTable, cells: Iterable[int]) -> list[Row]:
    """The rows of some cells of a table, up to one page of them."""
    return [
        {"cell": cell, "states": table.states_at(cell), "value": table.text_at(cell)}
        for cell in islice(cells, PAGE_ROWS)
    ]


class CellWorking(TypedDict):
    """The arithmetic behind one cell, and the rows of each input that it uses."""

    arithmetic: str
    sources: list[list[Row]]


def explanation(step: TraceStep, output: NamedTable, cell: int) -> CellWorking:
    return {
        "arithmetic": output.arithmetic(cell),
        "sources": [rows(table, output.sources(cell, table)) for table in step.inputs[:MOST_INPUTS]],
    }


def _formula(formula: Formula) -> ShownFormula:
    return {"parts": pieces(formula.parts, _WIDEST_PIECE), "text": str(formula)}


def _table(table: NamedTable) -> Table:
    return {
        "symbol": pieces([table.symbol], _WIDEST_PIECE),
        "name": table.name,
        "variables": table.variables,
        "cells": table.cells,
        "rows": rows(table, range(table.cells)),
    }


def _listing(listing: Listing) -> ShownListing:
    """A listing for the browser. A long one is cut to the rows around the first that is marked."""
    first = max(0, min(min(listing.marked, default=0) - _MOST_LISTED // 2, len(listing.rows) - _MOST_LISTED))
    shown = listing.rows[first : first + _MOST_LISTED]
    return {
        "title": listing.title + which_rows(first, len(shown), len(listing.rows)),
        "headings": listing.headings,
        "rows": shown,
        "marked": [row - first for row in listing.marked],
    }

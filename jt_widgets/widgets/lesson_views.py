"""What the browser is sent of a lesson; see js/src/lesson/synced.ts."""

from collections.abc import Iterable
from itertools import groupby, islice
from typing import Any

from jt_widgets.lessons import Trace
from jt_widgets.lessons.named_table import NamedTable
from jt_widgets.lessons.narration import ALGORITHMS
from jt_widgets.lessons.narration.elimination_lesson import VariableElimination
from jt_widgets.lessons.questions import MOST_ASKED_CELLS, EdgeQuestion, NumberQuestion, Question
from jt_widgets.lessons.step import Listing, Step
from jt_widgets.lessons.wording import clique_name
from jt_widgets.structure import STRATEGIES
from jt_widgets.widgets.lesson_scenes import Stage

# An exercise asks for the first page.
PAGE_ROWS = MOST_ASKED_CELLS
MOST_INPUTS = 8
_MOST_LISTED = 300
GIVEN_ORDER = "as given"
DEFAULT_ORDER = "cheapest"


def outline(trace: Trace, has_given_order: bool) -> dict[str, object]:
    phases, start = [], 0
    for title, cues in groupby(trace.cues, lambda cue: cue.phase):
        phases.append({"title": title, "start": start, "stop": (start := start + len(list(cues)))})
    return {
        "algorithm": trace.algorithm,
        "algorithms": [[name, kind.title] for name, kind in ALGORITHMS.items()],
        "choosers": choosers(trace, has_given_order),
        "findings": trace.findings,
        "hasExercises": trace.narration.has_exercises,
        "phases": phases,
        "length": len(trace),
    }


def choosers(trace: Trace, has_given_order: bool) -> list[dict[str, Any]]:
    return [_chooser(trace, option, has_given_order) for option in trace.narration.options]


def _chooser(trace: Trace, option: str, has_given_order: bool) -> dict[str, object]:
    setting = trace.setting
    choices: list[tuple[object, str]] = [(name, name) for name in setting.names]
    chosen: object
    if option == "order":
        choices = [(name, name) for name in [*[GIVEN_ORDER] * has_given_order, DEFAULT_ORDER, *STRATEGIES]]
        chosen = GIVEN_ORDER if isinstance(setting.order, tuple) else setting.order or DEFAULT_ORDER
    elif option == "root":
        choices = [(n, f"{clique_name(n)}: {', '.join(c)}") for n, c in enumerate(setting.tree.cliques)]
        chosen = setting.root
    elif option == "root variable":
        chosen = setting.root_variable
    else:
        if isinstance(trace.narration, VariableElimination):
            targets = trace.narration.kept
        else:
            targets, choices = setting.targets, [(None, "all"), *choices]
        chosen = targets[0] if len(targets) == 1 else list(targets) or None
        if len(targets) > 1:
            choices.insert(0, (chosen, ", ".join(targets)))
    place = [value for value, _ in choices].index(chosen)
    return {"name": option.split()[0], "choices": choices, "chosen": place}


def step_view(step: Step, stage: Stage, question: Question | None) -> dict[str, object]:
    """While a question is open, whatever would answer it stays in the kernel."""
    view: dict[str, Any] = {
        "title": step.title,
        "text": step.text,
        "formula": step.formula and {"parts": step.formula.parts, "text": str(step.formula)},
        "inputs": [_table(table) for table in step.inputs[:MOST_INPUTS]],
        "moreInputs": max(len(step.inputs) - MOST_INPUTS, 0),
        "output": step.output and _table(step.output),
        "listings": list(map(_listing, step.listings)),
        "question": question and {"text": question.text},
    }
    pictures = step.pictures
    if isinstance(question, NumberQuestion):
        view["output"]["rows"] = [{**row, "value": ""} for row in view["output"]["rows"]]
    elif isinstance(question, EdgeQuestion):
        view |= {"text": "", "formula": None, "listings": []}
        view["question"]["pairs"], pictures = question.choices, [question.picture]
    return view | {"pictures": list(map(stage.draw, pictures))}


def rows(table: NamedTable, cells: Iterable[int]) -> list[dict[str, object]]:
    """At most one page."""
    return [
        {"cell": cell, "states": table.states_at(cell), "value": table.text_at(cell)}
        for cell in islice(cells, PAGE_ROWS)
    ]


def explanation(step: Step, output: NamedTable, cell: int) -> dict[str, object]:
    return {
        "arithmetic": output.arithmetic(cell),
        "sources": [rows(table, output.sources(cell, table)) for table in step.inputs[:MOST_INPUTS]],
    }


def _table(table: NamedTable) -> dict[str, object]:
    return {
        "symbol": table.symbol,
        "name": table.name,
        "variables": table.variables,
        "cells": table.cells,
        "rows": rows(table, range(table.cells)),
    }


def _listing(listing: Listing) -> dict[str, object]:
    """A long one is cut to the rows around the first that is marked."""
    first = max(0, min(min(listing.marked, default=0) - _MOST_LISTED // 2, len(listing.rows) - _MOST_LISTED))
    shown = listing.rows[first : first + _MOST_LISTED]
    part = f" ({first + 1:,} to {first + len(shown):,} of {len(listing.rows):,})" * (
        len(shown) < len(listing.rows)
    )
    return {
        "title": listing.title + part,
        "headings": listing.headings,
        "rows": shown,
        "marked": [row - first for row in listing.marked],
    }

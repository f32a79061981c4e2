"""A lesson as a page. It holds every step worked out, since no algorithm runs in the browser."""

import json
from collections.abc import Sequence
from itertools import islice
from typing import TypedDict

from jt_widgets.exports.html_file import html_file
from jt_widgets.support.errors import TooLargeError
from jt_widgets.support.numerals import count
from jt_widgets.teaching import Trace
from jt_widgets.teaching.named_table import NamedTable
from jt_widgets.teaching.questions import TOLERANCE, Question
from jt_widgets.teaching.step import TraceStep
from jt_widgets.views.displays import lesson_views as views
from jt_widgets.views.scenes.lesson_scenes import Stage
from jt_widgets.views.scenes.scene import Box, Link

_MOST_STEPS = 1000
_MOST_CELLS = 50_000
# Steps times variables, since every step has its own pictures and lists.
_MOST_DRAWN = 100_000


class LessonTable(TypedDict):
    """A whole table: the states of each variable, and each cell's number, row by row."""

    states: list[Sequence[str]]
    values: list[str]


class LessonCell(TypedDict):
    """How one cell is worked out. `sources` has the cells of each input that go into it."""

    arithmetic: str
    sources: list[list[int]]


class LessonView(TypedDict):
    """A step's view without its scenes. `scenes` numbers their boxes and links, which most steps share."""

    view: views.StepView
    scenes: list[tuple[list[int], list[int]]]


class LessonStep(TypedDict):
    """One step, worked out and as an exercise. `tables` numbers the inputs and then the output."""

    worked: LessonView
    asked: LessonView | None
    answer: Sequence[float] | Sequence[tuple[str, str]] | Sequence[str] | None
    tables: list[int]
    cells: list[LessonCell]


class LessonData(TypedDict):
    """All that an exported lesson holds."""

    outline: views.Outline
    start: int
    tolerance: float
    steps: list[LessonStep]
    tables: list[LessonTable]
    boxes: list[Box]
    links: list[Link]


def lesson_page(trace: Trace, start: int = 0, is_exercise: bool = False) -> str:
    return html_file("lesson-page", trace.narration.title, lesson_data(trace, start, is_exercise))


def lesson_data(trace: Trace, start: int, is_exercise: bool) -> LessonData:
    _check(len(trace), _MOST_STEPS, "steps")
    _check(len(trace) * len(trace.setting.network), _MOST_DRAWN, "steps times variables")
    steps = list(trace)
    tables = {each.table: each for step in steps for each in views.tables_of(step)}
    _check(sum(table.cells for table in tables), _MOST_CELLS, "table cells")
    numbers = {table: number for number, table in enumerate(tables)}
    stage, boxes, links = Stage(trace.setting.network), dict[str, int](), dict[str, int]()

    def page_view(index: int, question: Question | None) -> LessonView:
        view, scenes = views.step_view(steps[index], stage, question, str(index), index, ""), []
        for drawn in view["pictures"]:
            scene, drawn["scene"] = drawn["scene"], {"boxes": [], "links": []}
            scenes.append((_pooled(scene["boxes"], boxes), _pooled(scene["links"], links)))
        return {"view": view, "scenes": scenes}

    def page_step(index: int) -> LessonStep:
        step, question = steps[index], steps[index].question
        return {
            "worked": page_view(index, None),
            "asked": page_view(index, question) if question else None,
            "answer": question.answer if question else None,
            "tables": [numbers[each.table] for each in views.tables_of(step)],
            "cells": _cells(step),
        }

    return {
        "outline": views.outline(trace, is_exercise),
        "start": start,
        "tolerance": TOLERANCE,
        "steps": list(map(page_step, range(len(steps)))),
        "tables": list(map(_table, tables.values())),
        "boxes": list(map(json.loads, boxes)),
        "links": list(map(json.loads, links)),
    }


def _pooled(items: Sequence[object], pool: dict[str, int]) -> list[int]:
    """Each item's number in `pool`, which holds equal items once, as JSON, and takes in the new ones."""
    return [pool.setdefault(json.dumps(item), len(pool)) for item in items]


def _check(size: int, most: int, what: str) -> None:
    if size > most:
        raise TooLargeError(
            f"A lesson's page holds at most {most:,} {what}, and this has {count(size)}. "
            "Choose a smaller network."
        )


def _table(table: NamedTable) -> LessonTable:
    return {
        "states": [tuple(table.states[name]) for name in table.variables],
        "values": list(map(table.text_at, range(table.cells))),
    }


def _cells(step: TraceStep) -> list[LessonCell]:
    if (output := step.output) is None:
        return []
    inputs = step.inputs[: views.MOST_INPUTS]
    return [
        {
            "arithmetic": output.arithmetic(cell),
            "sources": [list(islice(output.sources(cell, table), views.PAGE_ROWS)) for table in inputs],
        }
        for cell in range(output.cells)
    ]

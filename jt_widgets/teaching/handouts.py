"""A lesson as Markdown: a worked handout, a question sheet, or the key to that. Users' text stays text.

A step's sentences, lists and pictures tell earlier answers. So a sheet takes only a step's `task`, or else
the title, formula and row headings of a step that makes a table.
"""

import re
from collections.abc import Iterable, Iterator, Sequence

from jt_widgets.support.errors import TooLargeError
from jt_widgets.teaching.formula import Formula, latex, lines, pieces
from jt_widgets.teaching.lessons.base import MOST_FACTORS, Narration
from jt_widgets.teaching.named_table import NamedTable
from jt_widgets.teaching.step import Listing, TraceStep

_MOST_ROWS = 64
_MOST_INPUTS = 12
# In characters. Such a line fits a printed page.
_LINE = 64
# Room to write in. An empty row would have no height.
_GAP = "&emsp;" * 6
_MARKUP = re.compile(r"[`*_\[\]|~#]|^[-+]|[\\$&<>]")
_LIST_NUMBER = re.compile(r"^(\d+)(?=[.)] )")
# Not every renderer takes a backslash before the first three. MathJax looks for formulas in the finished
# page, where escapes are gone, but never across an element's edge.
_ESCAPES = {"&": "&amp;", "<": "&lt;", ">": "&gt;", "$": r"<span>\$</span>", "\\": "<span>&#92;</span>"}
# A table that is given must be whole, or the questions could not be answered.
_MOST_GIVEN_ROWS = 1024
_BLANK = "Answer: " + r"\_" * 40


def document(title: str, preface: Sequence[str], blocks: Iterable[str]) -> str:
    return "\n\n".join([f"# {title}", *map(_escaped, preface), *blocks]) + "\n"


def worked_steps(steps: Sequence[TraceStep], start: int) -> Iterator[str]:
    phase = ""
    for number, step in enumerate(steps, start + 1):
        if step.phase != phase:
            yield f"## {(phase := step.phase)}"
        yield f"### {number}. {_escaped(step.title)}"
        yield from _body(step)


def _body(step: TraceStep) -> Iterator[str]:
    yield _escaped(step.text)
    if step.formula:
        yield _displayed(step.formula)
    for table in step.inputs[:_MOST_INPUTS]:
        yield from _numbers("In", table)
    if len(step.inputs) > _MOST_INPUTS:
        yield f"And {len(step.inputs) - _MOST_INPUTS:,} more tables go in."
    if step.output:
        yield from _numbers("Out", step.output)
    for listing in step.listings:
        yield from _listed(listing)


def _listed(listing: Listing, most_rows: int = _MOST_ROWS) -> Iterator[str]:
    title, headings, rows, marked = listing
    yield f"{_escaped(title)}:"
    shown = [
        [f"**{_escaped(cell)}**" if cell and number in marked else _escaped(cell) for cell in row]
        for number, row in enumerate(rows[:most_rows])
    ]
    yield from _table(headings, shown, len(rows))


def _displayed(formula: Formula) -> str:
    first, *more = (Formula(tuple(line)).latex for line in lines(formula.parts, _LINE))
    if not more:
        return f"$$\n{first}\n$$"
    aligned = " {} \\\\\n& \\quad ".join([first, *more])
    return f"$$\n\\begin{{aligned}}\n& {aligned}\n\\end{{aligned}}\n$$"


def _numbers(
    role: str, table: NamedTable, most_rows: int = _MOST_ROWS, *, is_blank: bool = False
) -> Iterator[str]:
    yield " ".join([f"{role}:", *(f"${latex(piece).strip()}$" for piece in pieces([table.symbol], _LINE))])
    cells = range(min(table.cells, most_rows))
    rows = [
        [*map(_escaped, table.states_at(cell)), _GAP if is_blank else table.text_at(cell)] for cell in cells
    ]
    yield from _table([*table.variables, "value"], rows, table.cells)


def _table(headings: Sequence[str], rows: Sequence[Sequence[str]], row_count: int) -> Iterator[str]:
    grid = [list(map(_escaped, headings)), ["---"] * len(headings), *rows]
    yield "\n".join(f"| {' | '.join(cells)} |" for cells in grid)
    if row_count > len(rows):
        yield f"The first {len(rows)} of {row_count:,} rows."


def _escaped(text: str) -> str:
    safe = _MARKUP.sub(lambda found: _ESCAPES.get(found[0], "\\" + found[0]), " ".join(text.split()))
    return _LIST_NUMBER.sub(r"\1\\", safe)


def question_sheet(narration: Narration, steps: Sequence[TraceStep]) -> Iterator[str]:
    text, listings = narration.premise()
    yield from ["## What is given", _escaped(text)]
    for listing in listings:
        yield from _listed(listing, len(listing.rows))
    for table in _given_tables(steps):
        yield from _numbers("Table", table, table.cells)
    yield "## Questions"
    for number, step in enumerate(steps, 1):
        yield from _question(number, step)
        if step.task:
            yield _BLANK
        elif step.output:
            yield from _numbers("Fill in", step.output, is_blank=True)


def answer_key(steps: Sequence[TraceStep]) -> Iterator[str]:
    yield "## Answers"
    for number, step in enumerate(steps, 1):
        yield from _question(number, step)
        if step.task:
            yield f"Answer: {_escaped(step.task.answer)}"
            for listing in step.task.listings:
                yield from _listed(listing, len(listing.rows))
        if step.output:
            yield from _numbers("From" if step.task else "Answer", step.output)


def _question(number: int, step: TraceStep) -> Iterator[str]:
    yield f"### {number}. {_escaped((step.task or step).title)}"
    if step.task:
        yield _escaped(step.task.text)
    elif step.formula:
        yield _displayed(step.formula)
        if len(step.inputs) > MOST_FACTORS:
            yield _escaped(f"The tables that go in are {', '.join(each.name for each in step.inputs)}.")


def _given_tables(steps: Sequence[TraceStep]) -> list[NamedTable]:
    """Those that go into a question and come out of none."""
    made = {step.output.table for step in steps if step.output}
    given = {each.table: each for step in steps for each in step.inputs if each.table not in made}
    for table in given.values():
        if table.cells > _MOST_GIVEN_ROWS:
            raise TooLargeError(
                f"A question sheet gives tables of at most {_MOST_GIVEN_ROWS:,} rows, and {table.name} has "
                f"{table.cells:,}. Choose a smaller network."
            )
    return list(given.values())

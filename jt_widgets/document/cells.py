"""Cells as people type them, and blocks of cells as spreadsheets copy them."""

import csv
import re
from collections.abc import Iterable, Iterator
from io import StringIO

from jt_widgets.document.sheets import Sheet
from jt_widgets.model import ModelError
from jt_widgets.model.typed_numbers import NUMBER, parse_number

_FORMULA_STARTS = ("=", "+", "-", "@")

Cells = dict[tuple[int, int], float]


def parse_cell(sheet: Sheet, row: int, column: int, text: str) -> float:
    """An empty cell is 0."""
    place = f"row {row + 1}, column {sheet.columns[column]!r}"
    return parse_number(text.strip() or "0", place, is_probability=sheet.kind != "factor")


def parse_block(sheet: Sheet, top: int, left: int, text: str) -> Cells:
    """The cells of a pasted block. With headings it is placed by them, and otherwise from (top, left)."""
    try:
        lines = csv.reader(
            StringIO(text.lstrip("\ufeff"), newline=""), delimiter=_delimiter(text), skipinitialspace=True
        )
        filled = {number: line for number, line in enumerate(lines) if any(cell.strip() for cell in line)}
    except csv.Error as error:
        raise ModelError(f"The pasted text is not a block of cells ({error}).") from None
    block = list(filled.values())
    for number, line in enumerate(block):
        if _is_heading(sheet, line):
            return dict(_by_headings(sheet, top, line, block[number + 1 :]))
    height, width = len(block), max(map(len, block), default=0)
    span = max(filled, default=-1) + 1 - min(filled, default=0)
    if height < span <= len(sheet.values) - top:
        raise ModelError(
            "The pasted block has empty rows, which may or may not stand for rows of the table. "
            "Paste it without them, or with its headings."
        )
    if top + height > len(sheet.values) or left + width > len(sheet.columns):
        raise ModelError(
            f"The pasted block has {height:,} rows and {width} columns, but from this cell there is room for "
            f"{len(sheet.values) - top:,} and {len(sheet.columns) - left}. Nothing was changed."
        )
    return {
        (row, column): parse_cell(sheet, row, column, cell)
        for row, line in enumerate(block, top)
        for column, cell in enumerate(line, left)
    }


def _delimiter(text: str) -> str:
    """A comma separates cells only beside decimal points, and a space only between two numbers."""
    for delimiter, sign in (
        ("\t", r"\t"),
        (";", ";"),
        (",", r"\.\d+, ?\d*\.|\.\d+, ?\d+,|,\d+, ?\d*\."),
        (" ", r"[\d%] +[\d.]"),
    ):
        if re.search(sign, text):
            return delimiter
    return "\t"


def _is_heading(sheet: Sheet, line: list[str]) -> bool:
    # States may be named 0 and 1, and then only a word tells a heading from numbers.
    has_word = any(cell.strip() and not NUMBER.fullmatch(cell.strip()) for cell in line)
    return has_word and all(_find(state, line) is not None for state in sheet.columns)


def _by_headings(
    sheet: Sheet, top: int, heading: list[str], lines: list[list[str]]
) -> Iterator[tuple[tuple[int, int], float]]:
    # A parent may be named like one of the states; parents' columns come first.
    label_columns = [_find(name, heading) for name, _ in sheet.axes]
    is_labelled = bool(sheet.axes) and None not in label_columns and len(heading) > len(sheet.columns)
    rest = ["" if is_labelled and column in label_columns else cell for column, cell in enumerate(heading)]
    value_columns = [_find(state, rest) for state in sheet.columns]
    # Another column may say which row is which, so it cannot just be passed over.
    known = {*value_columns, *(label_columns if is_labelled else ())}
    if None in value_columns or any(cell.strip() and n not in known for n, cell in enumerate(heading)):
        needed = ", ".join([*(name for name, _ in sheet.axes), *sheet.columns])
        raise ModelError(f"The pasted headings must be {needed}, or the states alone.")
    seen = set()
    for number, line in enumerate(lines):
        line = line + [""] * (len(heading) - len(line))
        row = _labelled_row(sheet, [line[c or 0] for c in label_columns]) if is_labelled else top + number
        if row in seen or row >= len(sheet.values):
            raise ModelError(f"Pasted row {number + 1} repeats a row, or lies past the end of the table.")
        seen.add(row)
        for column, source in enumerate(value_columns):
            yield (row, column), parse_cell(sheet, row, column, line[source or 0])


def _labelled_row(sheet: Sheet, cells: list[str]) -> int:
    row = 0
    for (name, labels), cell in zip(sheet.axes, cells, strict=True):
        index = _find(cell, labels)
        if index is None:
            raise ModelError(
                f"The pasted column {name!r} has {cell!r}, which is none of {', '.join(labels)}."
            )
        row = row * len(labels) + index
    return row


def _find(name: str, cells: Iterable[str]) -> int | None:
    """Where `name` stands: exactly, or else as the only match but for case, padding and a leading quote."""
    cells = list(cells)
    if name in cells:
        return cells.index(name)
    loose = [n for n, cell in enumerate(cells) if _loosely(cell) == _loosely(name)]
    return loose[0] if len(loose) == 1 else None


def _loosely(text: str) -> str:
    return text.removeprefix("'").strip().casefold()


def block_text(sheet: Sheet, rows: Iterable[tuple[int, Iterable[float]]]) -> str:
    """The sheet with its headings, as tab-separated text in which no name can run as a formula."""
    text = StringIO()
    writer = csv.writer(text, delimiter="\t", lineterminator="\r\n")
    writer.writerow(map(_inert, [*(name for name, _ in sheet.axes), *sheet.columns]))
    writer.writerows([*map(_inert, sheet.headings(row)), *values] for row, values in rows)
    return text.getvalue()


def _inert(name: str) -> str:
    return f"'{name}" if name.lstrip().startswith(_FORMULA_STARTS) else name

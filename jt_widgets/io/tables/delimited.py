"""Reading CSV text, with any separator. Finding the header also settles which that is."""

import csv
import re
from array import array
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain, islice

from jt_widgets.io.tables.headers import HEADER_WITHIN, Rows, likely_header, may_repeat, naming_header
from jt_widgets.io.tables.raw import RawColumn, RawTable, joined, of_arrow_texts, raw_column
from jt_widgets.model.network import Network
from jt_widgets.support.errors import FormatError
from jt_widgets.support.names import excerpt, listing, tidied
from jt_widgets.support.progress import checkpoint

_SEPARATORS = ",;\t|"
# A text of this many characters is read in chunks of so many cells, into Arrow's arrays.
_LONG_TEXT, _CHUNK_CELLS = 50_000, 2**17


def read_delimited(text: Iterable[str], network: Network | None) -> RawTable:
    """The table in these lines, with the separator and the header that fit them best."""
    text = iter(text)
    top = list(islice(text, HEADER_WITHIN))
    top[:1] = [line.removeprefix("\ufeff") for line in top[:1]]
    separator, skipped = _likely_start(top) if network is None else _named_start(network, top)
    text = chain(top[skipped:], text)
    _, read, headings = next(records(text, separator, skipped))
    lines = array("q")
    named = max(column for column, heading in enumerate(headings) if tidied(heading)) + 1
    repeated = headings if may_repeat(network, headings) else None

    blank_lines: list[int] = []

    def rows(chunk: list[str]) -> Iterator[list[str]]:
        """The rows that start in these lines. A quoted cell may run on past them."""
        nonlocal read
        end = read + len(chunk)
        for line, last, cells in records(chain(chunk, text), separator, read):
            read = last
            if not cells and len(headings) == 1:
                # In a single column, an empty line is a gap if any row follows it.
                blank_lines.append(line)
            elif cells != repeated and (len(cells) == len(headings) or tidied("".join(cells))):
                yield from [[""]] * len(blank_lines)
                lines.extend(blank_lines)
                blank_lines.clear()
                if len(cells) < named or tidied("".join(cells[len(headings) :])):
                    raise FormatError(
                        f"Line {line} has {len(cells)} cells, and the header has {named}. Give it one "
                        f"for each column, and put quotes around any that holds {separator!r}."
                    )
                lines.append(line)
                yield cells + [""] * (len(headings) - len(cells))
            if read >= end:
                return

    def columns(chunk: list[str]) -> list[tuple[str, ...]]:
        return list(zip(*rows(chunk), strict=False))[: len(headings)] or [()] * len(headings)

    def arrow_columns(chunk: list[str]) -> list[RawColumn]:
        nonlocal read
        import pyarrow as pa

        checkpoint("Reading")
        if not blank_lines and (plain := _plain_columns(chunk, separator, headings)):
            lines.extend(range(read + 1, (read := read + len(chunk)) + 1))
            return plain
        return [of_arrow_texts(pa.array(cells, pa.large_string())) for cells in columns(chunk)]

    chunks = iter(lambda: list(islice(text, _CHUNK_CELLS // len(headings) + 1)), [])
    if sum(map(len, first := next(chunks, []))) < _LONG_TEXT:
        found = list(map(raw_column, columns([*first, *text])))
    else:
        found = list(map(joined, zip(*map(arrow_columns, chain([first], chunks)), strict=True)))
    return RawTable(headings, found, len(lines), lambda row: f"line {lines[row]}", is_laid_out=True)


def _plain_columns(lines: list[str], separator: str, headings: list[str]) -> list[RawColumn] | None:
    """The columns' parts, if each line is a whole row with no quotes, and no header.

    Arrow reads those several times as fast as `csv`, but it forgives bad quotes and names no lines.
    """
    import pyarrow as pa
    from pyarrow import compute
    from pyarrow import csv as arrow

    content, names = "".join(lines).encode(), list(map(str, range(len(headings))))
    if b'"' in content:
        return None
    try:
        table = arrow.read_csv(
            pa.BufferReader(content),
            arrow.ReadOptions(use_threads=False, block_size=len(content) + 1, column_names=names),
            arrow.ParseOptions(delimiter=separator),
            arrow.ConvertOptions(column_types=dict.fromkeys(names, pa.large_string())),
        )
    except pa.ArrowInvalid:
        return None
    trimmed = (compute.ascii_ltrim(own, " ") if b" " in content else own for own in table.columns)
    columns = [of_arrow_texts(own.combine_chunks()) for own in trimmed]
    headers = compute.match_substring_regex(columns[0].cells, f"^{re.escape(headings[0])}$")
    return columns if table.num_rows == len(lines) and not headers.true_count else None


def _named_start(network: Network, lines: list[str]) -> tuple[str, int]:
    """The separator that lets a line name the most variables, and the number of lines above that one."""
    found = {separator: naming_header(network, _split(lines, separator)) for separator in _SEPARATORS}
    separator = max(found, key=lambda separator: (found[separator][1], -found[separator][0]))
    if not found[separator][1]:
        first = next(filter(None, map(tidied, lines)), "")
        start = f"the file starts with {excerpt(first, 80)}" if first else "the file is empty"
        raise FormatError(
            f"Found no header: {start}. "
            f"One of its first {HEADER_WITHIN} lines must name variables, such as {listing(network)}, "
            "with commas, semicolons or tabs between them."
        )
    return separator, found[separator][0]


def _likely_start(lines: list[str]) -> tuple[str, int]:
    """The separator that cuts the most lines into equally many cells, and the lines above the header."""
    splits = {separator: _split(lines, separator) for separator in _SEPARATORS}

    def evenness(separator: str) -> tuple[bool, int, bool]:
        widths = Counter(len(row) for row in splits[separator] if len(row) > 1)
        most = max(widths.values(), default=0)
        # Commas also occur in numbers and in prose, so they lose a tie.
        return most > 1, most, bool(most) == (separator != ",")

    separator = max(_SEPARATORS, key=evenness)
    if (skipped := likely_header(splits[separator])) is None:
        raise FormatError("Found no header: the file is empty.")
    return separator, skipped


def _split(lines: list[str], separator: str) -> Rows:
    """The record that starts on each line, so that a stray quote in a title spoils only its own."""
    rows = []
    for start in range(len(lines)):
        try:
            rows.append(next(csv.reader(lines[start:], delimiter=separator, skipinitialspace=True)))
        except csv.Error:
            # With the wrong separator, a long line may pass the limit for one cell.
            rows.append([])
    return rows


def records(lines: Iterable[str], separator: str, skipped: int) -> Iterator[tuple[int, int, list[str]]]:
    """Each record with the numbers of its first and last lines."""
    # Without `strict`, a quote that is never closed would swallow the rows below it.
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
    line = skipped + 1
    try:
        for cells in reader:
            yield line, skipped + reader.line_num, cells
            line = skipped + reader.line_num + 1
    except csv.Error as error:
        raise FormatError(f"Line {line} is not valid CSV ({error}). Check its quotes.") from None

"""One column of a table: what kind it is, and what its cells mean."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal, TypeAlias

import numpy as np
from numpy.typing import NDArray

from jt_widgets.io.tables import identifiers
from jt_widgets.io.tables.categories import LEADING_ZERO, in_order, meaning, spellings
from jt_widgets.io.tables.cell_states import GAP, state_number
from jt_widgets.io.tables.column_numbers import CellNumbers
from jt_widgets.io.tables.identifiers import FEW_VALUES
from jt_widgets.io.tables.raw import LEAST_LONG_CODE, Place, RawColumn, cells_at, texts_matching
from jt_widgets.io.tables.suspect_cells import gap_code, gap_mark, slip
from jt_widgets.model import Intervals, Levels, Variable
from jt_widgets.model.evidence import as_number
from jt_widgets.model.intervals import OUTSIDE
from jt_widgets.model.states import States
from jt_widgets.model.variable import as_states
from jt_widgets.support.arrays import Array
from jt_widgets.support.errors import EvidenceError, TooLargeError
from jt_widgets.support.matching import folded
from jt_widgets.support.messages import worded
from jt_widgets.support.names import excerpt
from jt_widgets.support.numbers import readings, spelt

# Names as states, a state for each of a few numbers, and numbers that are put into intervals.
Kind: TypeAlias = Literal["categories", "numbers", "measurement"]
Reason: TypeAlias = Literal[
    "empty", "constant", "an identifier", "free text", "dates or times", "too many categories"
]

MOST_CATEGORIES = 100
MOST_STATES = 1_000

# A class of numbers, such as "4+" or "<5", is meant as a name. "12o" is a slip.
_CLASS_OF_NUMBERS = re.compile(r"[<>≤≥].*|.*(\+|more|over|less)|\d+ ?[-–] ?\d+")
_JUDGED = 200


@dataclass(frozen=True, eq=False)
class Column:
    """One column of a table. Its kind is judged on all rows, with no regard to any other column's values.

    `name` is its `heading`, or its place if it has none. `decimal_mark` is its own, or else the one that
    the other columns show. A cell that may be a code for a gap, or a slip, is an error once the column is
    used, unless the user has said to take it `as_written`.
    """

    name: str
    heading: str
    raw: RawColumn
    read: CellNumbers
    decimal_mark: str | None
    place: Place
    as_written: bool

    def without(self, rows: NDArray[np.bool]) -> "Column":
        """The same column, blank in these rows."""
        return replace(self, raw=self.raw.without(rows))

    @property
    def unit(self) -> str:
        return self.read.unit

    @cached_property
    def value_count(self) -> int:
        return int(np.count_nonzero(self.is_filled))

    @cached_property
    def is_filled(self) -> NDArray[np.bool]:
        return ~self.read.is_gap.take(self.raw.codes)

    @property
    def has_repeats(self) -> bool:
        return self.value_count > self._distinct_count

    @property
    def is_mostly_numbers(self) -> bool:
        return 2 * self._text_count < self.value_count

    def possible_numbers(self) -> list[Array]:
        """Each row's number or NaN, unchecked. If "1.234" may be 1234, there are two such arrays."""
        unsure = self.read.by_comma | self.read.by_point
        others = [self.read.as_thousands(unsure)] if unsure.any() else []
        return [own.take(self.raw.codes) for own in (self._numbers, *others)]

    def holds(self, marks: Sequence[object]) -> NDArray[np.bool]:
        """Whether each row has one of these numbers or texts, in any spelling."""
        found = np.isin(self._numbers, [number for mark in marks for number in readings(mark)[:1]])
        texts, others = {folded(str(mark)) for mark in marks}, np.isnan(self._numbers[:-1])
        found[:-1][others] = [folded(str(cell)) in texts for cell in self.raw.listed(others)]
        return found.take(self.raw.codes)

    def texts_with(self, pattern: str) -> list[str]:
        """The distinct texts in which a pattern occurs."""
        if not self._text_count:
            return []
        return self.raw.listed(texts_matching(self.raw.cells, pattern) & self._is_text[:-1])

    def count_of(self, row: int) -> int:
        """How many rows have the same text as this one."""
        return int(self._counts[self.raw.codes[row]])

    def text_in(self, row: int) -> str:
        """The cell, unless it is a gap or a number."""
        code = self.raw.codes[[row]]
        return str(cells_at(self.raw.cells, code)[0]).strip() if self._is_text[code[0]] else ""

    def could_hold(self, text: str) -> bool:
        """Whether a text looks like one of the values."""
        if self._is_numeric:
            values = self._distinct_numbers
            reach = np.ptp(values) * (self.kind == "measurement")
            is_near = (
                values[0] - reach <= number <= values[-1] + reach for number in readings(text, self.unit)
            )
            return any(is_near) or text in ("NA", "?")
        return self.reason in ("an identifier", "free text", "dates or times") or text in self._texts

    @cached_property
    def kind(self) -> Kind:
        """What it is used as by default; or, if there is a `reason` to leave it out, would be."""
        if not self._is_numeric or self.raw.declared:
            return "categories"
        values = self._distinct_numbers
        is_few = len(values) <= FEW_VALUES and np.array_equal(values, values.round())
        # A short table has few values in any column.
        repeats = 2 * len(values) <= self.value_count or np.ptp(values) <= FEW_VALUES
        return "numbers" if is_few and repeats else "measurement"

    @cached_property
    def reason(self) -> Reason | None:
        """Why it is left out by default."""
        if not self.value_count:
            return "empty"
        if self._is_numeric:
            if self._distinct_count == 1:
                return "constant"
            if identifiers.are_date_numbers(self.heading, self._distinct_numbers):
                return "dates or times"
            numbers = self._numbers.take(self.raw.codes)
            is_serial = identifiers.are_serial_numbers(self.heading, numbers[~np.isnan(numbers)])
            return "an identifier" if is_serial else None
        if (count := self._distinct_count) <= 10 * MOST_STATES:
            count = len(self._spellings)
        if count == 1:
            return "constant"
        first = self.raw.listed(self._is_value, _JUDGED)
        if 2 * sum(map(identifiers.is_date, first)) > len(first):
            return "dates or times"
        # Remarks beside a few rows.
        if count == self.value_count < len(self.raw.codes) / 10 and not self.raw.declared:
            return "free text"
        is_unique = count == self.value_count > 3 or (count > FEW_VALUES and 2 * count > self.value_count)
        is_prose = count > FEW_VALUES and identifiers.are_sentences(self._texts)
        if not self.raw.declared and (is_unique or is_prose or count > MOST_CATEGORIES):
            if identifiers.are_sentences(self._texts):
                return "free text"
            return "an identifier" if is_unique else "too many categories"
        if identifiers.are_people(self.heading, [str(group[0]) for group in self._spellings[:_JUDGED]]):
            return "an identifier"
        rare = self.rare_texts
        is_mostly_rare = 2 * sum(rare.values()) > self.value_count
        return "free text" if is_mostly_rare or (rare and count - len(rare) < 2) else None

    @cached_property
    def rare_texts(self) -> dict[str, int]:
        """The texts that too few rows hold for a model to name them unasked, with their rows' number."""
        if self.raw.declared:
            return {}
        rows = np.bincount(self.value_numbers[self.is_filled]).tolist()
        counts = {own[0]: n for own, n in zip(self._spellings, rows, strict=True) if isinstance(own[0], str)}
        return {text: counts[text] for text in identifiers.rare_texts(counts)}

    @property
    def value_numbers(self) -> NDArray[np.intp]:
        """For each row, a number that it shares with the rows of the same value, or `GAP`."""
        return self._value_numbers.take(self.raw.codes)

    # The arrays below have an entry for each code of the raw column.

    @cached_property
    def _value_numbers(self) -> NDArray[np.intp]:
        numbers = np.full(len(self._numbers), GAP)
        if self._is_numeric and not self._is_text.any():
            numbers[self._is_value] = np.searchsorted(self._distinct_numbers, self._numbers[self._is_value])
        else:
            places = {
                cell: place for place, group in enumerate(self._spellings) for cell in map(meaning, group)
            }
            numbers[self._is_value] = [places[meaning(cell)] for cell in self.raw.listed(self._is_value)]
        return numbers

    @cached_property
    def _counts(self) -> NDArray[np.intp]:
        return np.bincount(self.raw.codes, minlength=len(self._numbers))

    @cached_property
    def _is_value(self) -> NDArray[np.bool]:
        return ~self.read.is_gap & (self._counts > 0)

    @cached_property
    def _is_text(self) -> NDArray[np.bool]:
        return self._is_value & np.isnan(self._numbers)

    @cached_property
    def _numbers(self) -> Array:
        return self.read.as_thousands(self.read.by_comma & (self.decimal_mark == "."))

    @cached_property
    def _in_doubt(self) -> NDArray[np.bool]:
        """Where a separator may be one of thousands. A lone point is so only beside decimal commas."""
        read, mark = self.read, self.decimal_mark
        return self._is_value & (read.by_comma & (mark is None) | read.by_point & (mark == ","))

    @cached_property
    def _text_count(self) -> int:
        return int(self._counts[self._is_text].sum())

    @cached_property
    def _distinct_count(self) -> int:
        if self._is_numeric:
            return len(self._distinct_numbers) + len(set(self.raw.listed(self._is_text)))
        return len(set(self.raw.listed(self._is_value)))

    @cached_property
    def _texts(self) -> list[str]:
        return list({str(cell).strip(): None for cell in self.raw.listed(self._is_text, _JUDGED)})

    @cached_property
    def _distinct_numbers(self) -> Array:
        return np.unique(self._numbers[self._is_value & ~self._is_text])

    @cached_property
    def _is_numeric(self) -> bool:
        """Whether it holds numbers, and any text in it is a fault."""
        values, text_rows = self._distinct_numbers, self._text_count
        first = self.raw.listed(self._is_value, _JUDGED)
        if self.raw.is_categorical or not len(values):
            return False
        if values[-1] >= LEAST_LONG_CODE and all(str(cell).strip().isdecimal() for cell in first):
            return False
        # Postcodes and the like keep their leading zeros.
        if any(isinstance(cell, str) and LEADING_ZERO.fullmatch(cell) for cell in first):
            return False
        if not text_rows or 2 * text_rows >= self.value_count:
            return not text_rows
        if len(values) > FEW_VALUES or not np.array_equal(values, values.round()):
            return len(self._texts) <= 3 or 10 * text_rows <= self.value_count
        is_rare = text_rows <= max(1, self.value_count // 50)
        return is_rare and not all(map(_CLASS_OF_NUMBERS.fullmatch, self._texts))

    @cached_property
    def _spellings(self) -> list[list[object]]:
        return spellings(self.raw.listed(self._is_value), self._counts[self._is_value].tolist())

    @property
    def merged_spellings(self) -> list[list[str]]:
        """The values that are spelt in several ways, each with its state's name first."""
        return [list(map(str, group)) for group in self._spellings if len(group) > 1]

    def states(self, kind: Literal["categories", "numbers"]) -> States:
        """The states that its values make, if it is used as this kind."""
        if self._distinct_count > 10 * MOST_STATES or len(self._spellings) > MOST_STATES:
            raise TooLargeError(
                f"The column {self.name!r} has over {MOST_STATES:,} different values, too many for states. "
                "Group them, or leave the column out."
            )
        self._check_gap_codes()
        if kind == "numbers":
            self._check_numbers()
            values = [int(v) if v.is_integer() else v for v in self._distinct_numbers.tolist()]
            return Levels(values, unit=self.unit) if self.unit else as_states(values, self.name)
        self._check_words()
        # A frame turns whole numbers into floats to make room for its gaps.
        found = [int(v) if isinstance(v, float) and v.is_integer() else v for v, *_ in self._spellings]
        return as_states(self.raw.declared or in_order(found), self.name)

    def numbers(self) -> Array:
        """Each row's number, or NaN for a gap."""
        self._check_gap_codes()
        self._check_numbers()
        return self._numbers.take(self.raw.codes)

    @cached_property
    def gap_mark(self) -> str | None:
        """A cell that could be a value or a mark for a gap."""
        gaps = [str(cell).strip() for cell in self.raw.listed(self.read.is_gap & (self._counts > 0), _JUDGED)]
        return gap_mark(self._texts, gaps) or gap_code(self._numbers[self._is_value & ~self._is_text])

    def _check_gap_codes(self) -> None:
        if not (self.as_written or self.raw.declared) and (mark := self.gap_mark):
            raise self._error(
                int(self.holds([mark]).argmax()),
                f"{mark!r} could be a value or a mark for a gap. "
                + worded(
                    python=f"For a gap, pass gaps=[{mark!r}]. For a value, pass gaps={{{self.name!r}: []}}.",
                    widget="Add it to the gap marks, or tick “Take the rest as written”.",
                ),
            )

    def _check_words(self) -> None:
        if self.as_written or self.raw.declared or self._is_numeric or len(self._spellings) > MOST_CATEGORIES:
            return
        counts = np.bincount(self.value_numbers[self.is_filled]).tolist()
        names = (str(group[0]) for group in self._spellings)
        if found := slip(dict(zip(names, counts, strict=True))):
            raise self._error(
                int(self.holds(found[:1]).argmax()),
                f"{found[0]!r} occurs once, and may be a slip for {found[1]!r}. Correct it, or "
                + worded(
                    python="list the column's states in the sketch, or in the kinds= of learn.",
                    widget="tick “Take the rest as written”.",
                ),
            )

    def _check_numbers(self) -> None:
        if self._is_text.any():
            row, cell = self._first(self._is_text)
            raise self._error(
                row,
                f"{excerpt(str(cell))} is not a number. Correct it or leave the cell blank, or "
                + worded(
                    python="list the column's states in the sketch. Or give learn "
                    f"kinds={{{self.name!r}: 'categories'}} or ignore=[{self.name!r}].",
                    widget="give the column another kind.",
                ),
            )
        self._check_thousands(self._in_doubt)

    def _check_thousands(self, in_doubt: NDArray[np.bool]) -> None:
        if in_doubt.any():
            row, cell = self._first(in_doubt)
            number = self._numbers[self.raw.codes[row]]
            raise self._error(
                row,
                f"{excerpt(str(cell))} could mean {spelt(number)} or {spelt(number * 1000)}. "
                "Save the numbers with a decimal point, and no separator for thousands.",
            )

    def coded(self, variable: Variable, *, unknown_as_gap: bool = False) -> NDArray[np.signedinteger]:
        """Each row's state number, or `GAP`. Any other value is an error, unless `unknown_as_gap`."""
        states, cells = variable.states, self.raw.cells
        coded = np.full(len(self._numbers), GAP, np.min_scalar_type(-len(states)))
        # A text that looks like a gap, such as "NA", may be a state.
        is_numbers = isinstance(cells, np.ndarray) and cells.dtype != object
        pending = self._is_value if is_numbers else self._counts > 0
        is_number = self._is_number_in(states.unit)
        if is_binned := isinstance(states, Intervals):
            self._check_gap_codes()
            # By itself, "4.925" would pass for a decimal. The intervals may settle what a comma means.
            self._check_thousands(self._in_doubt & self.read.by_point)
            # Only an equation has values beyond its range.
            places = states.nearest(self._numbers) if variable.equation else states.places(self._numbers)
            settled = is_number & (places != OUTSIDE) & np.isfinite(self._numbers)
            np.copyto(coded, places, "unsafe", settled)
            pending = pending & ~settled
        known: dict[object, int] = {}
        for code, cell in zip(np.flatnonzero(pending[:-1]), self.raw.listed(pending), strict=True):
            if is_number[code] and states.is_quantity and not is_binned and isinstance(cell, str):
                cell = self._as_level(cell, self._numbers[code], states)
            try:
                if cell not in known:
                    known[cell] = state_number(variable, cell)
                coded[code] = known[cell]
            except EvidenceError as error:
                if is_binned or not unknown_as_gap:
                    raise self._error(int(np.argmax(self.raw.codes == code)), error.args[0]) from None
        return coded.take(self.raw.codes)

    def values(self, variable: Variable) -> Array:
        """Each row's number on a variable's intervals, or NaN for a gap or a state's name."""
        is_plain = self._is_number_in(variable.states.unit)
        numbers, others = np.where(is_plain, self._numbers, np.nan), self._is_value & ~is_plain
        for code, cell in zip(np.flatnonzero(others[:-1]), self.raw.listed(others), strict=True):
            try:
                numbers[code] = np.nan if (number := as_number(variable, cell)) is None else number
            except EvidenceError as error:
                raise self._error(int(np.argmax(self.raw.codes == code)), error.args[0]) from None
        return numbers.take(self.raw.codes)

    def _is_number_in(self, unit: str) -> NDArray[np.bool]:
        return self._is_value & ~self._is_text & ~self._in_doubt & (self.unit in ("", unit))

    def _as_level(self, text: str, number: float, states: States) -> object:
        """The number that the column takes a text such as "4,200" for, unless the states settle that."""
        found = states.matcher.matches(text)
        is_needed = not found or (len(found) > 1 and self.decimal_mark)
        return number if is_needed and number < LEAST_LONG_CODE and states.matcher.matches(number) else text

    def _first(self, among: NDArray[np.bool]) -> tuple[int, object]:
        """The first row whose code is among these, and its cell."""
        row = int(among[self.raw.codes].argmax())
        return row, cells_at(self.raw.cells, self.raw.codes[[row]])[0]

    def _error(self, row: int, cause: str) -> EvidenceError:
        return EvidenceError(f"In {self.place(row)}, column {self.name!r}: " + cause)

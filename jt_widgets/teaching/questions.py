"""What a student can work out before a step is revealed, and what is off in the answer."""

from collections.abc import Iterable, Iterator, Sequence, Set
from dataclasses import dataclass
from itertools import combinations
from math import inf, isclose, isnan
from typing import Literal, TypeAlias, TypeGuard

from jt_widgets.support.errors import ModelError
from jt_widgets.support.labelled import Labelled
from jt_widgets.support.numbers import parse_number
from jt_widgets.support.numerals import counted, short
from jt_widgets.teaching.named_table import NamedTable
from jt_widgets.teaching.pictures import Picture
from jt_widgets.teaching.wording import case_text, dashed, joined

# Three significant digits are enough.
TOLERANCE = 0.006
MOST_ASKED_CELLS = 16
MOST_ASKED_VARIABLES = 10

Mark: TypeAlias = Literal["right", "too high", "too low", "missing"]


@dataclass(frozen=True)
class Verdict:
    """The marking of an answer, which is true if it is right. For numbers, `marks` has a word per cell."""

    is_right: bool
    text: str
    marks: tuple[Mark, ...] = ()

    def __bool__(self) -> bool:
        return self.is_right


@dataclass(frozen=True)
class EdgeQuestion:
    """The question which edges a step adds among `variables`. `picture` does not give them away."""

    text: str
    variables: tuple[str, ...]
    answer: tuple[tuple[str, str], ...]
    picture: Picture

    @property
    def choices(self) -> list[tuple[str, str]]:
        return list(combinations(self.variables, 2))

    def check(self, pairs: object) -> Verdict:
        """Mark a list of pairs of variables, or one pair."""
        items = list(pairs) if _is_list(pairs) else [pairs]
        if len(items) == 2 and all(not _is_list(item) and str(item) in self.variables for item in items):
            items = [items]
        given = [tuple(map(str, pair)) if isinstance(pair, Iterable) else () for pair in items]
        if any(len(set(pair)) != 2 or len(pair) != 2 for pair in given):
            raise ModelError(
                'Give each edge as two different variables, such as [("A", "B")], or [] for none.'
            )
        wanted, offered = set(map(frozenset, self.answer)), {frozenset((a, b)): (a, b) for a, b in given}
        extra = [pair for ends, pair in offered.items() if ends not in wanted]
        present = [pair for pair in extra if set(pair) <= set(self.variables)]
        missing = [pair for pair in self.answer if frozenset(pair) not in offered]
        faults = []
        if present:
            faults.append(f"Already in the graph: {dashed(present)}.")
        if outside := [pair for pair in extra if pair not in present]:
            faults.append(f"Not among {joined(self.variables)}: {dashed(outside)}.")
        if missing:
            faults.append(f"You miss {counted(len(missing), 'edge')}: look at {missing[0][0]} again.")
        return Verdict(not faults, " ".join(faults) or "Right.")


@dataclass(frozen=True)
class VariableQuestion:
    """The question which of `variables` are as `text` says. `picture` does not give them away."""

    text: str
    variables: tuple[str, ...]
    answer: tuple[str, ...]
    picture: Picture

    @property
    def choices(self) -> tuple[str, ...]:
        return self.variables

    def check(self, names: object) -> Verdict:
        """Mark a list or a set of variables, or one variable."""
        given = set(map(str, names if _is_list(names) else [names]))
        if not given.issubset(self.variables):
            raise ModelError(f"Give a list of names from {', '.join(self.variables)}, or [] for none.")
        extra = [name for name in self.variables if name in given and name not in self.answer]
        missing = len(set(self.answer) - given)
        faults = [f"Leave out {joined(extra)}."] * bool(extra)
        faults += [f"You miss {counted(missing, 'variable')}."] * bool(missing)
        return Verdict(not faults, " ".join(faults) or "Right.")


@dataclass(frozen=True)
class NumberQuestion:
    """The question what the first `cells` numbers are, of the table that a step makes."""

    table: NamedTable

    @property
    def cells(self) -> int:
        return min(self.table.cells, MOST_ASKED_CELLS)

    @property
    def text(self) -> str:
        part = f"the first {self.cells} cells of " * (self.cells < self.table.cells)
        return f"Work out {part}the result, to three significant digits."

    @property
    def answer(self) -> list[float]:
        return [self.table.table.numbers.float_at(cell) or 0.0 for cell in range(self.cells)]

    @property
    def is_signed(self) -> bool:
        return bool(self.table.table.addends)

    def check(self, numbers: object) -> Verdict:
        """Mark numbers, or texts such as "30%" and "1/3", to within 0.6%. None or "" is an empty cell.

        They come row by row in a list or an array. A dict, Series or frame is matched by its labels.
        """
        wanted, is_signed = self.answer, self.is_signed
        is_probability = not is_signed and max(wanted) <= 1 + TOLERANCE
        given = [
            _number(value, f"row {row}", is_probability=is_probability, is_signed=is_signed)
            for row, value in enumerate(self._listed(numbers), 1)
        ]
        marks = tuple(map(_mark, given, wanted))
        wrong = [cell for cell, mark in enumerate(marks) if mark != "right"]
        if not wrong:
            return Verdict(True, "Right.", marks)
        # The text is about the cells without a tick and no others, so it cannot contradict one.
        score = f"{self.cells - len(wrong)} of {self.cells} right."
        scale = _common_scale([given[cell] for cell in wrong], [wanted[cell] for cell in wrong])
        if scale is None:
            where = case_text(zip(self.table.variables, self.table.states_at(wrong[0]), strict=True))
            text = f"{score} The number{f' for {where}' if where else ''} is {marks[wrong[0]]}."
        elif len(wrong) < self.cells:
            text = f"{score} The other {len(wrong)} are each {short(scale, 3)} times what they should be."
        else:
            text = (
                f"The proportions are right, but every number is {short(scale, 3)} times what it should be."
            )
        return Verdict(False, text, marks)

    def _listed(self, numbers: object) -> list[object]:
        variables = {name: self.table.states[name] for name in self.table.variables}
        if labelled := Labelled.of(numbers, self.table.variables, "The answer"):
            return list(labelled.arranged(variables, "The answer").flat[: self.cells])
        if isinstance(numbers, Set):
            raise ModelError("A set has no order: give a list in square brackets, row by row.")
        listed = list(_flattened(numbers))
        if len(listed) != self.cells:
            raise ModelError(
                f"Give {counted(self.cells, 'number')}, row by row in a list, not {len(listed)}."
            )
        return listed


TickQuestion: TypeAlias = EdgeQuestion | VariableQuestion
Question: TypeAlias = TickQuestion | NumberQuestion


def _is_list(value: object) -> TypeGuard[Iterable[object]]:
    return (
        isinstance(value, Iterable) and not isinstance(value, str | bytes) and getattr(value, "ndim", 1) > 0
    )


def _flattened(value: object) -> Iterator[object]:
    if _is_list(value) and not isinstance(value, Set):
        for item in value:
            yield from _flattened(item)
    else:
        yield value


def _number(value: object, place: str, *, is_probability: bool, is_signed: bool) -> float | None:
    if value is None or value is ... or (isinstance(value, str) and not value.strip()):
        return None
    number = parse_number(value, place, is_probability=is_probability, is_signed=is_signed)
    return None if isnan(number) else number


def _common_scale(given: Sequence[float | None], wanted: Sequence[float]) -> float | None:
    """The factor by which several numbers are all off, if there is one."""
    ratios = [n / w if n and w else 0 for n, w in zip(given, wanted, strict=True)]
    scale = sum(ratios) / len(ratios)
    is_common = all(isclose(ratio, scale, rel_tol=TOLERANCE) for ratio in ratios)
    return scale if len(ratios) > 1 and is_common and 0 < scale < inf else None


def _mark(given: float | None, wanted: float) -> Mark:
    if given is None:
        return "missing"
    if isclose(given, wanted, rel_tol=TOLERANCE):
        return "right"
    return "too high" if given > wanted else "too low"

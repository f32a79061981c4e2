"""The states that a column's values make, however each is spelt."""

import re
from collections.abc import Hashable, Iterable, Sequence
from math import inf

from jt_widgets.model.states import as_python
from jt_widgets.support.matching import TRUTH_WORDS, folded, value_of
from jt_widgets.support.names import tidied
from jt_widgets.support.ranking import ranking_by_name

# In a genotype, the letters' case is the meaning: "AA", "Aa" and "aa" differ.
_GENOTYPE = re.compile(r"(([a-z])\2)+")
LEADING_ZERO = re.compile(r"0\d+")
_RANGE = re.compile(
    r"(?P<below>[<≤]=?|under|below|less than|fewer than|up to)?(?P<above>[>≥]=?|over|above|more than)?"
    r" ?[$€£¥]?(?P<number>-?\d+(,\d{3}(?!\d))*(\.\d+)?)"
    r"(?P<thousands>(?=( ?[-–] ?[$€£¥]?\d+)?k\b))?(?P<rest>.*)"
)
_DIGITS = re.compile(r"((?<![^(\[ ])-inf|(?<![^(\[ ])-?\d{1,20}\.\d+|(?<![^(\[ ])-\d{1,20}|\d{1,20})")


def meaning(cell: object) -> Hashable:
    """Equal for two spellings of one value, as `Matcher` takes them."""
    text = str(cell)
    is_literal = _GENOTYPE.fullmatch(folded(text)) or LEADING_ZERO.fullmatch(folded(text))
    return tidied(text) if is_literal else value_of(text)


def spellings(cells: Sequence[object], counts: Iterable[int]) -> list[list[object]]:
    """For each value, the ways in which it is spelt, the commonest first."""
    groups: dict[Hashable, dict[object, int]] = {}
    are_truths = _are_truth_values({folded(str(cell)) for cell in cells})
    for cell, count in zip(cells, counts, strict=True):
        group = groups.setdefault(TRUTH_WORDS[folded(str(cell))] if are_truths else meaning(cell), {})
        tidy = tidied(cell) if isinstance(cell, str) else as_python(cell)
        group[tidy] = group.get(tidy, 0) + count
    return [sorted(group, key=lambda cell: (-group[cell], str(cell))) for group in groups.values()]


def _are_truth_values(words: set[str]) -> bool:
    """Letters from two pairs, such as T, F and N, are codes."""
    letters = {word for word in words if len(word) == 1}
    return words <= TRUTH_WORDS.keys() and (letters <= {"y", "n"} or letters <= {"t", "f"})


def in_order(values: Sequence[object]) -> list[object]:
    """From low to high where the words say so, and otherwise as a person sorts: "a2" before "a10"."""
    by_name = {str(value): value for value in values}
    ranking = ranking_by_name(list(by_name)) if len(by_name) > 1 else None
    names = sorted(by_name, key=_sort_key)
    if 2 * sum(bool(_RANGE.fullmatch(folded(name))) for name in names) > len(names):
        names.sort(key=_range_key)
    return [by_name[name] for name in (reversed(ranking) if ranking else names)]


def _range_key(name: str) -> tuple[float, int]:
    """Orders "<20", "20-34" and ">34" by their first numbers, and puts other names after them."""
    if not (found := _RANGE.fullmatch(folded(name))):
        return (-inf if folded(name) in ("none", "never") else inf), 0
    number = float(found["number"].replace(",", "")) * (1000 if found["thousands"] is not None else 1)
    is_below = found["below"] or found["rest"].endswith(("less", "under", "below", "fewer", "younger"))
    return number, bool(found["above"]) - bool(is_below)


def _sort_key(name: str) -> tuple[list[object], str]:
    parts = _DIGITS.split(folded(name).replace("[", "("))
    return [float(part) if place % 2 else part for place, part in enumerate(parts)], name

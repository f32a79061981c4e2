"""Rows that are no cases: sums anywhere in a table, and notes and statistics at its foot."""

import re
from collections.abc import Iterator, Sequence
from functools import reduce

import numpy as np

from jt_widgets.io.tables.column import Column
from jt_widgets.io.tables.headers import variables_named
from jt_widgets.io.tables.identifiers import FEW_VALUES
from jt_widgets.model import Network
from jt_widgets.support.arrays import Array, Index

_SUM_WORD = re.compile(
    r"\b(sub|sous)?tota+l(s|e|es|t|i)?\b|\b(sum|suma|summa|somme|somma|soma|all|alle|overall|razem)\b"
    r"|summe\b|gesamt|ergebnis|итог|всего|[合小总總][计計]",
    re.IGNORECASE,
)
_TOTAL = re.compile(r"(grand )?(totals?|sum|average|mean)( ?\(.*\))?:?", re.IGNORECASE)
# Each could be a value, such as a name, unless it stands below a total.
_STATISTIC = re.compile(
    r"(median|min(imum)?|max(imum)?|count|n|s\.?d|st(d|andard)?\.? ?(dev(iation)?)?)[.:]?", re.IGNORECASE
)
_MOST_FOOTERS, _LONGEST_LABEL = 10, 60
# The less that a row's label says, the more numbers must add up to it before chance is ruled out.
_FEWEST_TERMS_LABELLED, _FEWEST_TERMS_UNLABELLED, _FEWEST_TERMS_OTHERWISE = 2, 3, 7
# A total is often that of numbers which were rounded afterwards.
_ROUNDING = 2e-3


def summary_rows(columns: Sequence[Column], network: Network | None, *, has_footers: bool) -> tuple[int, ...]:
    """The rows to skip. A row whose label is a state of the `network` is always a case."""
    filled = np.flatnonzero(reduce(np.logical_or, (column.is_filled for column in columns)))
    found = _footers(columns, filled, network) if has_footers else []
    measured = [column for column in columns if column.is_mostly_numbers]
    for rows, fewest in _candidates(columns, filled, network) if measured else ():
        numbers = (own for column in measured for own in column.possible_numbers())
        if len(rows) and any(_are_sums(own, rows, found, fewest) for own in numbers):
            found += rows.tolist()
    return tuple(sorted(set(found)))


def _candidates(
    columns: Sequence[Column], filled: Index, network: Network | None
) -> Iterator[tuple[Index, int]]:
    """Sets of rows that look like sums, each with the fewest terms that would prove it."""
    labels = [column for column in columns if column.value_count and not column.is_mostly_numbers]
    found = [(own, text) for own in columns for text in _sum_labels(own) if not _is_state(network, own, text)]
    # One of several labels may be a name, such as "All Saints", so the last few are also tried alone.
    for tried in [found, *([pair] for pair in found[-_MOST_FOOTERS:] if found[1:])] if found else ():
        by_column = (own.holds([text for column, text in tried if column is own]) for own in dict(tried))
        yield np.flatnonzero(reduce(np.logical_or, by_column)), _FEWEST_TERMS_LABELLED
    if labels:
        unlabelled = filled
        for column in labels:
            unlabelled = unlabelled[~column.is_filled[unlabelled]]
        yield unlabelled, _FEWEST_TERMS_UNLABELLED
    for row in filled[-1:].tolist():
        texts_in_row = [(column, text) for column in labels if (text := column.text_in(row))]
        if all(own.count_of(row) == 1 and not _is_state(network, own, text) for own, text in texts_in_row):
            is_unlabelled = labels and not texts_in_row
            yield filled[-1:], _FEWEST_TERMS_UNLABELLED if is_unlabelled else _FEWEST_TERMS_OTHERWISE


def _sum_labels(column: Column) -> Iterator[str]:
    """A column's short texts with a word for a sum, but for codes such as "ALL-042"."""
    # The quick search knows the ends of words only in ASCII.
    for text in map(str.strip, column.texts_with("(?i)" + _SUM_WORD.pattern.replace(r"\b", ""))):
        if len(text) <= _LONGEST_LABEL and (" " in text or not text[-1].isdigit()) and _SUM_WORD.search(text):
            yield text


def _are_sums(numbers: Array, rows: Index, skipped: list[int], fewest_terms: int) -> bool:
    """Whether each row holds the sum of the cases just above or below it, or one is the grand total."""
    sums, terms = numbers[rows], np.where(np.isnan(numbers), 0, numbers)
    terms[rows] = terms[skipped] = 0
    is_labelled = fewest_terms == _FEWEST_TERMS_LABELLED
    is_greatest = np.abs(np.nan_to_num(sums)).max() > max(terms.max(), -terms.min())
    if not (is_greatest or is_labelled):
        return False
    # A few small numbers often add up by chance, above all if some are negative.
    if not (is_greatest and terms.min() >= 0) and len(np.unique(terms)) <= FEW_VALUES:
        return False

    def spans(values: Array) -> Array:
        sections = np.add.reduceat(values, np.append(0, rows))
        return np.array([sections[:-1], sections[1:], np.full(len(rows), sections.sum())])

    fits = np.isclose(spans(terms), sums, rtol=_ROUNDING if is_labelled else 1e-9, atol=0)
    # A grand total shows that the other rows are no cases, whichever ones they add up.
    has_grand_total = is_greatest and np.isclose(terms.sum(), sums, rtol=1e-9, atol=0).any()
    return bool(
        (fits.any(axis=0).all() or has_grand_total) and spans(np.sign(terms) ** 2)[fits].max() >= fewest_terms
    )


def _footers(columns: Sequence[Column], rows: Index, network: Network | None) -> list[int]:
    """A note is one text that no other row has, alone in its row. A total says so in its first cell."""
    found: list[int] = []
    sure = 0
    for row in rows[:0:-1][:_MOST_FOOTERS].tolist():
        first, *others = (column for column in columns if column.is_filled[row])
        text, is_alone = first.text_in(row), not others and len(columns) > 1
        is_note = is_alone and (" " in text or row - 1 not in rows)
        is_total = bool(_TOTAL.fullmatch(text))
        is_own = text and first.count_of(row) == 1 and not _is_state(network, first, text)
        if not (is_own and (is_note or is_total or _STATISTIC.fullmatch(text))):
            break
        found.append(row)
        if is_total or (is_note and sure == len(found) - 1):
            sure = len(found)
    return found[:sure]


def _is_state(network: Network | None, column: Column, text: str) -> bool:
    if network is None:
        return False
    names = variables_named(network, column.heading)
    return any(network.states[name].matcher.matches(text) for name in names)

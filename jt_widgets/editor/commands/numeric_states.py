"""Giving a variable intervals or numbers as its states, and going back to words."""

import csv
import re
from collections.abc import Sequence
from math import isinf
from typing import Literal, TypeAlias, TypedDict

from jt_widgets.editor.commands.graph import check_state_count
from jt_widgets.editor.commands.rules import node_of, with_full_table
from jt_widgets.editor.editor import REQUESTS, Editor
from jt_widgets.io.number_lists import list_text, parse_list
from jt_widgets.io.placement import with_room
from jt_widgets.model import Continuous, Intervals, Levels, Network
from jt_widgets.model.restating import successors
from jt_widgets.model.revision import meaning
from jt_widgets.model.rules.ranked import low_to_high
from jt_widgets.model.sketch import DEFAULT_STATES
from jt_widgets.model.states import States
from jt_widgets.support.errors import ModelError
from jt_widgets.support.messages import named, say
from jt_widgets.support.names import as_names, listing
from jt_widgets.support.numbers import spelt
from jt_widgets.support.ranking import off_by_name

ValueKind: TypeAlias = Literal["words", "intervals", "numbers", "continuous"]


class TypedValues(TypedDict):
    """A variable's states as the fields of a form. Words come as the labels to start from."""

    kind: ValueKind
    numbers: str
    unit: str
    labels: str
    # The first and last states, with what each stands for.
    summary: str


@REQUESTS.add
def read_values(editor: Editor, name: str) -> TypedValues:
    states = editor.network[name].states
    kind, labels = _kind(states), _labels(states)
    return {
        "kind": kind,
        "numbers": list_text(states.numbers, kind == "intervals"),
        "unit": states.unit,
        "labels": ", ".join(map(_quoted, labels)),
        "summary": _summary(states),
    }


@REQUESTS.edit
def set_values(
    editor: Editor,
    name: str,
    kind: Literal["intervals", "numbers", "continuous"],
    numbers: str,
    unit: str,
    labels: str,
) -> None:
    old = editor.network[name].states
    if kind == "continuous":
        new: States = Continuous(unit=unit)
    else:
        new = typed_states(old, kind, numbers, unit.strip(), _parse_labels(labels))
    if new != old.without_edges() or _kind(old) != kind:
        _set_states(editor, editor.network, name, new)


@REQUESTS.edit
def set_words(editor: Editor, name: str) -> None:
    network, old, remarks = editor.network, editor.network[name].states, list[str]()
    if not old.is_quantity:
        return
    # Names such as "[0, 5)" would be intervals again once they were saved and opened.
    words = _in_words(old) if isinstance(old, Intervals) and not old.labels else list(old)
    if old.is_continuous and len(old) == 1:
        words = list(DEFAULT_STATES)
    elif old.edges and network[name].equation:
        network, remarks = with_full_table(network, node_of(editor, name))
    _set_states(editor, network, name, States.named(words, "The states"))
    editor.remark(*remarks)


def typed_states(old: States, kind: ValueKind, text: str, unit: str, labels: Sequence[str]) -> States:
    are_edges = kind == "intervals"

    def make(numbers: Sequence[float]) -> States:
        # Digits that the form does not show are not lost when it is sent back.
        exact = {spelt(number): number for number in old.numbers}
        numbers = [exact.get(spelt(number), number) for number in numbers]
        if not are_edges:
            return _levels(numbers, unit, labels)
        options = old.arguments if isinstance(old, Intervals) else {}
        options |= {} if tuple(numbers) == old.edges else {"reach": None}
        return Intervals(**{**options, "edges": numbers, "labels": labels or None, "unit": unit})

    return parse_list(text, unit, make, are_edges=are_edges)


def _set_states(editor: Editor, network: Network, name: str, new: States) -> None:
    """Take `network` with a variable's new states, and say what that changed."""
    check_state_count(network, name, len(new))
    old = network[name].states
    moved = successors(name, old, new)
    network, remarks = network.restated(name, new, moved)
    if new.is_continuous and old.is_quantity and old.labels:
        remarks.append(say("The labels of {} are gone.", named(name)))
    if remarks:
        remarks.append("Undo brings the old numbers back.")
    elif not old.is_quantity and (renamed := [state for state in old if moved.get(state, state) != state]):
        after = [moved[state] for state in renamed]
        remarks.append(say("In {}, the states {} became {}.", named(name), listing(renamed), listing(after)))
    editor.edit(with_room(network, editor.network), *remarks, states={name: moved})


def _kind(states: States) -> ValueKind:
    if states.is_continuous:
        return "continuous"
    return "intervals" if isinstance(states, Intervals) else "numbers" if states.is_quantity else "words"


def _labels(states: States) -> Sequence[str]:
    if states.is_quantity:
        return states.labels or ()
    # A new variable's yes and no are no labels for ranges, and neither are numerals.
    is_truth = len(states) == 2 and off_by_name(states)
    if is_truth or states.bounds:
        return ()
    # Names such as "age65_100" and "age0_30" are offered in the rising order that edges have.
    by_number = {
        float(found[0]): state for state in states if (found := re.search(r"(^-)?\d+(\.\d+)?", state))
    }
    return [by_number[n] for n in sorted(by_number)] if len(by_number) == len(states) else low_to_high(states)


def _summary(states: States) -> str:
    is_labelled = states.is_quantity and _labels(states)
    shown = states if len(states) <= 6 else (*states[:3], *states[-2:])
    texts = [f"{state} = {meaning(states, state)}" if is_labelled else state for state in shown]
    return " · ".join(texts if len(shown) == len(states) else [*texts[:3], "…", *texts[3:]])


def _levels(numbers: Sequence[float], unit: str, labels: Sequence[str]) -> States:
    values = [int(number) if number.is_integer() and abs(number) < 2**53 else number for number in numbers]
    if not labels:
        as_names(values, "The numbers")
        return Levels(values, unit=unit) if unit else States.named(values, "The numbers")
    if len(labels) != len(values):
        raise ModelError(
            f"There are {len(values)} numbers, but {len(labels)} have labels. Give one label each, or none."
        )
    return Levels(dict(zip(labels, values, strict=True)), unit=unit)


def _in_words(intervals: Intervals) -> list[str]:
    def words(lower: float, upper: float) -> str:
        if isinf(lower) != isinf(upper):
            return f"up to {spelt(upper)}" if isinf(lower) else f"from {spelt(lower)}"
        return f"{spelt(lower)} to {spelt(upper)}"

    return [f"{words(*ends)} {intervals.unit}".strip() for ends in zip(*intervals.limits, strict=True)]


def _quoted(label: str) -> str:
    return '"' + label.replace('"', '""') + '"' if set(label) & set(',;"') else label


def _parse_labels(text: str) -> Sequence[str]:
    """Commas or semicolons separate them, and one that has such a sign stands in double quotes."""
    delimiter = ";" if ";" in "".join(text.split('"')[::2]) else ","
    try:
        cells = next(csv.reader([text.strip().rstrip(delimiter)], delimiter=delimiter, skipinitialspace=True))
    except csv.Error:
        raise ModelError("Write the labels on one line, as in 'low, medium, high'.") from None
    return as_names([cell.strip() for cell in cells], "The labels")

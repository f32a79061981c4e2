"""Learning a network from a table on the user's own computer, and learning it again with arcs ruled on.

An error about the data may quote a cell. It goes back as the reply and never as a notice, because a notice is
a trait, and a notebook can save those.
"""

import re
from collections.abc import Mapping
from dataclasses import replace
from typing import Any, Literal, TypeAlias, TypedDict

from jt_widgets.editor.commands.column_survey import WEIGHT_ROLES, Choice, ColumnRoles, ColumnSurvey
from jt_widgets.editor.commands.files import decoded
from jt_widgets.editor.commands.fitting import Survey, fit_survey
from jt_widgets.editor.commands.graph import directed
from jt_widgets.editor.editor import REQUESTS, Editor, Purpose
from jt_widgets.editor.learnt_origin import LearntOrigin, Upload, columns_for, in_data_words
from jt_widgets.io.placement import placed
from jt_widgets.io.tables import DataTable, SheetError, read_cases, read_table
from jt_widgets.learning import Learner, LearningOptions, Learnt
from jt_widgets.learning.arcs import Arc, check_acyclic, drawn_network, given_arcs
from jt_widgets.learning.fitting import fittable
from jt_widgets.model import BayesianNetwork, Document, Node
from jt_widgets.support.errors import Error, ModelError, RequestError
from jt_widgets.support.messages import on_screen, say, titled
from jt_widgets.support.names import unused_name, variable_listing
from jt_widgets.support.numerals import counted

Encoding: TypeAlias = Literal[
    "Windows-1250", "Windows-1251", "Windows-1253", "Windows-1254", "Windows-1255", "Windows-1256",
    "Windows-1257", "Macintosh", "CP850", "CP932", "GB18030", "Big5", "CP949",
]  # fmt: skip
# The gap marks as typed, whether to take every other cell as written, and the encoding if one was chosen.
ReadOptions: TypeAlias = tuple[str, bool, Encoding | None]

# A comma before a digit is a decimal comma, as in -99,9.
_BETWEEN_MARKS = re.compile(r";|,(?!\d)")


class LoadedTable(TypedDict):
    """A table's `number`, the variables that have a column, and what a fit needs decided if it is for one."""

    number: int
    matched: list[str]
    isEncodingAssumed: bool
    survey: Survey | None


@REQUESTS.add
def load_table(
    editor: Editor, purpose: Purpose, file_name: str, base64: str, sheet: str | None, reading: ReadOptions
) -> LoadedTable | list[str]:
    """Keep a table for later requests. If several sheets hold one, the reply is their names."""
    typed, as_written, encoding = reading
    gaps = [mark.strip() for mark in _BETWEEN_MARKS.split(typed) if mark.strip()] or None
    content = decoded(file_name, base64)
    network = editor.network if purpose in ("fitting", "series") else None
    try:
        table = read_table(content, sheet, gaps, network=network, encoding=encoding, as_written=as_written)
    except SheetError as error:
        return list(error.sheets)
    # A cell that needs a gap mark is named now, while the dialog can take one.
    survey = fit_survey(editor.network, table) if purpose == "fitting" else None
    if purpose == "series":
        read_cases(editor.network, table)
    elif purpose == "validation":
        for name, column in columns_for(editor.network, table, editor.origin).items():
            variable = in_data_words(editor.network[name], editor.origin)
            table[column].coded(variable, unknown_as_gap=editor.origin is not None)
    editor.upload_count += 1
    editor.uploads[purpose] = Upload(file_name, table, editor.upload_count, editor.network.states)
    return {
        "number": editor.upload_count,
        "matched": list(_drawn_columns(editor, table)),
        "isEncodingAssumed": table.assumed_encoding is not None,
        "survey": survey,
    }


@REQUESTS.add
def forget_table(editor: Editor, number: int) -> None:
    editor.uploads = {purpose: own for purpose, own in editor.uploads.items() if own.number != number}


@REQUESTS.edit
def survey_columns(
    editor: Editor, number: int, choices: list[Choice], target: str | None, keeps_drawn: bool
) -> ColumnSurvey:
    return _plan(editor, editor.upload(number).table, choices, keeps_drawn).survey(target)


@REQUESTS.edit
def learn_table(
    editor: Editor,
    number: int,
    choices: list[Choice],
    target: str | None,
    keeps_drawn: bool,
    is_classifier: bool,
) -> str | None:
    """Learn a network from a loaded table. The reply says why nothing was learnt, if nothing was."""
    file_name, table, *_ = editor.upload(number)
    try:
        plan = _plan(editor, table, choices, keeps_drawn)
        drawn = _drawn_columns(editor, table) if keeps_drawn else {}
        kept = {name: own for name, own in drawn.items() if plan.roles[own] not in ("unused", *WEIGHT_ROLES)}
        required = [(kept[a], kept[b]) for a, b in editor.network.edges if a in kept and b in kept]
        method: Literal["tan", "orders"] = "tan" if is_classifier and target is not None else "orders"
        unstated = [(kept[a], kept[b]) for a, b in editor.network.unstated_arcs if a in kept and b in kept]
        options = replace(plan.options(target), required=required, unstated=unstated, method=method)
        learnt = Learner(table, options).learn()
    except Error as error:
        return on_screen(error, editor.network.titles)
    had_network = len(editor.network) > 0
    _take(editor, learnt, file_name, kept)
    forget_table(editor, number)
    # A table that tested the old network says nothing of the new one.
    editor.uploads.pop("validation", None)
    editor.remark(learnt.outline, *["Undo brings the old network back."] * had_network)
    return None


@REQUESTS.edit
def rule_on_arc(
    editor: Editor,
    source: str,
    target: str,
    rule: Literal["free", "pinned", "forbidden", "forbidden one way"],
) -> None:
    """Pin, forbid or free an arc for the next search, in place of any rule on these two variables."""
    origin, network = _origin(editor), editor.network
    arc, back = (network[source].name, network[target].name), (network[target].name, network[source].name)
    if lacking := [name for name in arc if name not in origin.names]:
        raise RequestError(say("{} was not learnt from {}.", titled(lacking[0]), origin.source))
    pinned = [own for own in origin.pinned if own not in (arc, back)] + [arc] * (rule == "pinned")
    forbidden = [own for own in origin.forbidden if own not in (arc, back)]
    forbidden += {"forbidden": [arc, back], "forbidden one way": [arc]}.get(rule, [])
    check_acyclic(pinned)
    origin = replace(origin, pinned=tuple(pinned), forbidden=tuple(forbidden))
    if rule == "pinned" and arc in network.unstated_arcs:
        network = directed(editor).with_stated_arcs([arc])
    editor.edit(network, origin=origin)


@REQUESTS.edit
def state_arcs(editor: Editor, arcs: list[tuple[str, str]]) -> None:
    """Take these directions as causal. The arcs are pinned too, so that learning again keeps them."""
    network, origin = directed(editor).with_stated_arcs(arcs), editor.origin
    if origin and network is not editor.network:
        ruled = {*origin.pinned, *origin.forbidden}
        new = ((a, b) for a, b in arcs if (a, b) not in ruled and origin.names.keys() >= {a, b})
        origin = replace(origin, pinned=(*origin.pinned, *new))
    editor.edit(network, origin=origin)


@REQUESTS.edit
def learn_again(editor: Editor, keeps_edits: bool) -> str | None:
    """Search among the variables as they are now. With `keeps_edits`, what was drawn or removed is a rule."""
    origin, before = _origin(editor), editor.network
    if (table := origin.learnt.table) is None:
        return "This network came without its table. Use File > Learn from data."
    columns = columns_for(before, table, origin)
    try:
        if lacking := [name for name in before if name not in columns]:
            text = "No column of {} holds {}. Delete what has no data, or use File > Fit from CSV."
            raise RequestError(say(text, origin.source, variable_listing(lacking)))
        learnt = Learner(table, search_options(editor, origin, table, keeps_edits=keeps_edits)).learn()
    except Error as error:
        return on_screen(error, before.titles)
    _take(editor, learnt, origin.source, columns)
    editor.remark(_changes(set(before.edges), set(editor.network.edges)))
    return None


def search_options(
    editor: Editor, origin: LearntOrigin, table: DataTable, *, keeps_edits: bool
) -> LearningOptions:
    """The options for a new search among the variables on the canvas, each of which must have a column."""
    columns = columns_for(editor.network, table, origin)
    pinned, forbidden = _rules(editor, origin) if keeps_edits else (origin.pinned, origin.forbidden)
    # An arc that was only kept from an earlier search stays unstated. One that the user pins does not.
    unstated = set(origin.present(origin.learnt.required)).intersection(editor.network.unstated_arcs)
    options = _options_now(editor, origin, table, columns)
    required, allowed = [(columns[a], columns[b]) for a, b in pinned], options.allowed
    return replace(
        options,
        allowed=None if allowed is None else [*given_arcs(allowed, "The allowed arcs").links, *required],
        unstated=[(columns[a], columns[b]) for a, b in unstated],
        required=required,
        forbidden=[(columns[a], columns[b]) for a, b in forbidden],
    )


def _rules(editor: Editor, origin: LearntOrigin) -> tuple[list[Arc], list[Arc]]:
    """The rules, with the arcs that were drawn pinned and those that were removed forbidden."""
    drawn, removed, _ = origin.edits(editor.network)
    edited = set(map(frozenset, [*drawn, *removed]))
    gone = [arc for a, b in removed if (b, a) not in drawn for arc in ((a, b), (b, a))]
    return (
        [arc for arc in origin.pinned if frozenset(arc) not in edited] + drawn,
        [arc for arc in origin.forbidden if frozenset(arc) not in edited] + gone,
    )


def _options_now(
    editor: Editor, origin: LearntOrigin, table: DataTable, columns: Mapping[str, str]
) -> LearningOptions:
    """The options that it was learnt with, but for the variables and states that have changed since."""
    learnt, options, used = origin.learnt, origin.learnt.options, set(columns.values())
    bins = options.bins if isinstance(options.bins, Mapping) else None
    kinds = {table[name].name: kind for name, kind in (options.kinds or {}).items()}
    given = {table[name].name for name in drawn_network(options.required) or ()}
    for name, column in columns.items():
        variable = editor.network[name]
        if column in given or not origin.has_learnt_states(variable):
            kinds[column] = origin.as_learnt(variable).states
            bins = bins and {other: own for other, own in bins.items() if table[other].name != column}
    has_target = learnt.target is not None and table[learnt.target].name in used
    return replace(
        options,
        target=learnt.target if has_target else None,
        method=options.method if has_target or options.method != "tan" else None,
        kinds={column: kind for column, kind in kinds.items() if column in used},
        bins=options.bins if bins is None else bins,
        ignore=[name for name in table.columns if name not in used],
        weights=learnt.weights,
    )


def _take(editor: Editor, learnt: Learnt, source: str, kept: Mapping[str, str]) -> None:
    """Show a learnt network, as one undo step. The `kept` variables keep their names, notes and places."""
    if not kept:
        editor.open(Document(learnt.network), LearntOrigin.of(learnt, source))
        return
    old, names = editor.network, {column: name for name, column in kept.items()}
    for column in learnt.network:
        if column not in names:
            # A variable may have been renamed to the heading of another column.
            names[column] = unused_name(column, {*kept, *learnt.network}) if column in kept else column
    nodes, states = [], {}
    for node in learnt.network.nodes:
        name, own = names[node.name], node.states
        marks: dict[str, Any] = {"unstated_parents": [names[parent] for parent in node.unstated_parents]}
        if name in kept:
            marks |= {"label": old[name].label, "note": old[name].note, "unmeasured": name in old.unmeasured}
            if in_data_words(old[name], editor.origin).states == own:
                own = old[name].states
        if own != node.states:
            states[name] = dict(zip(own, node.states, strict=True))
        parents, unfilled = [names[parent] for parent in node.parents], node.unfilled_rows
        nodes.append(
            Node(name, own, parents, node.table, unfilled_rows=unfilled, experience=node.rule.counts, **marks)
        )
    network = placed(BayesianNetwork(nodes, {name: old.positions[name] for name in kept}))
    editor.edit(network, origin=LearntOrigin.of(learnt, source, {b: a for a, b in names.items()}, states))
    editor.layout_number += len(kept) < len(network)


def _changes(before: set[Arc], after: set[Arc]) -> str:
    turned = sum((b, a) in before for a, b in after - before)
    counts = {
        "added": len(after - before) - turned,
        "removed": len(before - after) - turned,
        "turned": turned,
    }
    parts = [f"{verb} {counted(count, 'arc')}" for verb, count in counts.items() if count]
    return "Learnt again: " + (", ".join(parts) or "the arcs are the same") + "."


def _drawn_columns(editor: Editor, table: DataTable) -> dict[str, str]:
    try:
        network = fittable(editor.network)
    except ModelError:
        return {}
    return columns_for(network, table, editor.origin)


def _plan(editor: Editor, table: DataTable, choices: list[Choice], keeps_drawn: bool) -> ColumnRoles:
    columns = _drawn_columns(editor, table) if keeps_drawn else {}
    drawn = {column: in_data_words(editor.network[name], editor.origin) for name, column in columns.items()}
    return ColumnRoles(table, choices, drawn)


def _origin(editor: Editor) -> LearntOrigin:
    if editor.origin is None:
        raise RequestError("This network was not learnt here. Use File > Learn from data.")
    return editor.origin

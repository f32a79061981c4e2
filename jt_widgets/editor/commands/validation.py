"""How well the network on the canvas predicts one of its variables, in the rows of a table."""

from typing import Any, TypedDict

import numpy as np

from jt_widgets.editor.commands.learning import search_options
from jt_widgets.editor.editor import REQUESTS, Editor
from jt_widgets.editor.learnt_origin import LearntOrigin, columns_for, in_data_words
from jt_widgets.io.tables import Column, DataTable
from jt_widgets.learning import Validation, validate
from jt_widgets.learning.validation.description import describe_validation
from jt_widgets.learning.validation.groups import row_groups
from jt_widgets.learning.validation.result import Redone
from jt_widgets.learning.weights import like_counts, row_weights, weight_kind
from jt_widgets.support.description import Description, description, hint, paragraph
from jt_widgets.support.errors import RequestError
from jt_widgets.support.messages import on_screen, say, titled
from jt_widgets.support.names import variable_listing

_FOLDS = 5
_TITLES = {
    "everything": "{}, as predicted by networks learnt anew from parts of {}",
    "tables": "{}, as predicted by these arcs and states, with tables refitted to parts of {}",
    "nothing": "{}, as predicted by the network on the canvas in the rows of {}",
}


class Prediction(TypedDict):
    """A validation, and the choices that the panel offers about its table.

    `upload` is the table's number, unless the network was learnt from it. `likeCounts` are the columns that
    may hold counts, and `likeGroups` those by which rows could be grouped.
    """

    source: str
    upload: int | None
    likeCounts: list[str]
    likeGroups: list[str]
    description: Description


@REQUESTS.add
def check_predictions(
    editor: Editor, target: str, redone: Redone, counts: str | None, groups: str | None
) -> Prediction | None:
    """None if there is no table. The one that the network was learnt from gives way to one sent for this.

    `redone` is the most that a fold redoes. Only the table that a network came from is searched again.
    `counts` is the column with each row's number of cases, "" if each is one, and None if nobody has said.
    `groups` is a column whose equal values keep rows in one fold.
    """
    origin, network, upload = editor.origin, editor.network, editor.uploads.get("validation")
    if upload:
        source, table, weights = upload.file_name, upload.table, np.ones(upload.table.row_count)
    elif origin and origin.learnt.table:
        source, table, weights = origin.source, origin.learnt.table, origin.learnt.weights
    else:
        return None
    columns, target = columns_for(network, table, origin), network[target].name
    if target not in columns:
        raise RequestError(say("No column of {} holds {}. Choose another target.", source, titled(target)))
    suspects = [
        name for name in like_counts(table.columns.values()) if upload and name not in columns.values()
    ]
    groupings = [name for name, own in table.columns.items() if name != columns[target] and _could_group(own)]
    prediction: Prediction = {
        "source": source,
        "upload": upload and upload.number,
        "likeCounts": suspects,
        "likeGroups": groupings,
        "description": description(hint("A column may hold counts. Say below what a row stands for.")),
    }
    if suspects and counts is None:
        return prediction
    weights_are = None if upload or not origin else origin.learnt.options.weights_are
    if counts in suspects:
        weights = row_weights(table, counts, table.filled_rows(columns.values()))
        values = np.array([table[name].value_numbers for name in columns.values()])
        weights_are = (
            weight_kind(counts, weights[weights > 0], values[:, weights > 0]) if weights.any() else None
        )
    options: dict[str, Any] = {"weights": weights, "weights_are": weights_are, "progress": False}
    if refits := redone != "nothing":
        options["groups"] = row_groups(table, columns.values(), groups if groups in groupings else None)
    hidden, remarks = [name for name in network if name not in columns], list[str]()
    if origin and redone == "everything" and not upload and not hidden:
        is_edited = any(origin.edits(network))
        model = search_options(editor, origin, table, keeps_edits=True) if is_edited else origin.learnt
        result = validate(model, table, columns[target], _FOLDS, **options)
        titles = {origin.names.get(name, own): network.titles[name] for name, own in columns.items()}
        remarks = _remarks(origin, is_edited=is_edited)
    else:
        result = _of_network(editor, table, columns, target, refit=refits, hidden=hidden, **options)
        titles = dict(network.titles)
    if refits and origin and not all(origin.is_fitted(network[name]) for name in network):
        remarks.append("Your edits of the tables do not count here, as each fold fits its own.")
    if hidden:
        remarks.append(on_screen(say("No column holds {}.", variable_listing(hidden)), titles))
    title = _TITLES[result.redone].format(network.titles[target], source)
    leads = [paragraph("", lead=words) for words in (title, *remarks)]
    parts = describe_validation(result, titles)["parts"]
    return prediction | {"description": description(*leads, *parts)}


def _could_group(column: Column) -> bool:
    return column.has_repeats and column.value_numbers.max() >= _FOLDS - 1


def _of_network(
    editor: Editor, table: DataTable, columns: dict[str, str], target: str, **options: Any
) -> Validation:
    network, data = editor.network, dict[str, Any]()
    for name, column in columns.items():
        codes = table[column].coded(variable := in_data_words(network[name], editor.origin))
        # A gap's code is -1, which picks the last of these.
        data[name] = np.array([*network.states[name], None], object)[codes]
        if variable.states.edges or name in network.real_valued:
            values = table[column].values(variable)
            data[name] = np.where(np.isnan(values), data[name], values)
    return validate(network, data, target, _FOLDS, **options)


def _remarks(origin: LearntOrigin, *, is_edited: bool) -> list[str]:
    if is_edited:
        return ["Each search follows your edits. To test the arcs as drawn, choose “Keep the arcs”."]
    if origin.has_new_rules:
        return ["Your latest pins and bans do not count until you learn again."]
    if origin.pinned or origin.forbidden:
        return ["Every fold keeps your pins and bans, so the result is too good if these rows chose them."]
    return []

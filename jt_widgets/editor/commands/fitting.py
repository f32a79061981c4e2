"""Fitting the network's tables to data: to an uploaded file, and again when an edit changes the arcs."""

from typing import Literal, TypedDict

import numpy as np

from jt_widgets.editor.editor import REQUESTS, Editor, Notice
from jt_widgets.editor.learnt_origin import LearntOrigin
from jt_widgets.io.tables import Cases, DataTable, read_cases
from jt_widgets.learning import fit
from jt_widgets.learning.fitting import fittable
from jt_widgets.learning.parameters import FitSettings, fit_cases
from jt_widgets.learning.weights import like_counts
from jt_widgets.model import BayesianNetwork, Network, Node
from jt_widgets.model.rules import FullTable
from jt_widgets.support.errors import Error, EvidenceError, ModelError, RequestError
from jt_widgets.support.messages import on_screen, say
from jt_widgets.support.names import variable_listing
from jt_widgets.support.numbers import parse_number

_MOST_NAMED_ROWS = 500


class Survey(TypedDict):
    """The variables without a column, the columns without a variable, and which of those may be counts."""

    rows: int
    missing: list[str]
    unused: list[str]
    likeCounts: list[str]
    notes: list[str]


def fit_survey(network: Network, table: DataTable) -> Survey:
    """What the user has to decide before a fit."""
    cases = read_cases(fittable(network), table)
    return {
        "rows": cases.row_count - len(table.skipped),
        "missing": [name for name in network if name not in cases.states],
        "unused": list(dict.fromkeys(cases.unused_columns)),
        "likeCounts": like_counts(cases.unused),
        "notes": [on_screen(note, {}) for note in table.notes],
    }


@REQUESTS.edit
def fit_upload(
    editor: Editor,
    number: int,
    method: Literal["counts", "smoothing", "updating"],
    amount: str,
    weights: str | None,
    hidden: list[str],
    columns: list[tuple[str, str]],
) -> str | None:
    """Fit the tables to a loaded file. `amount` is what smoothing adds to a count, or a row's experience.

    The reply says why nothing was fitted. That may quote the file, so it must not become a notice.
    """
    try:
        upload = editor.upload(number)
        if upload.states != editor.network.states:
            raise RequestError("The variables have changed since this file was read. Choose the file again.")
        cases = (
            0 if method == "counts" else parse_number(amount, f"the field for {method}", is_probability=False)
        )
        if method != "counts" and not cases:
            raise RequestError(f"Give a number above 0 for {method}, or choose counts alone.")
        fitted = fit(
            editor.network,
            upload.table,
            prior=None if method == "updating" else cases,
            experience=cases if method == "updating" else None,
            weights=1.0 if weights is None else weights,
            hidden=hidden,
            columns=dict(columns),
            progress=False,
        )
    except Error as error:
        return on_screen(error, editor.network.titles)
    editor.edit(fitted.network, fitted.outline, "Undo brings the old tables back.")
    # The list may be long, so it goes below whatever the edit itself had to say.
    if editor.notice and (rows := fitted.empty_rows_text(_MOST_NAMED_ROWS, "\n")):
        editor.notice = Notice(f"{editor.notice.text}\n{on_screen(rows, editor.network.titles)}")
    return None


def edit_arcs(editor: Editor, network: Network) -> None:
    """Take a network with other arcs. Where parents changed, a table that came from data is fitted again.

    Any other table that loses a parent is averaged over that parent's states, and the user is told.
    """
    try:
        before, network = fittable(editor.network), fittable(network)
    except ModelError:
        editor.edit(network)
        return
    changed = [
        n.name for n in network.nodes if n.name in before and set(n.parents) != set(before[n.name].parents)
    ]
    origin, tables = editor.origin and editor.origin.following(network, {}, {}), dict[str, Node]()
    if origin and changed:
        tables = _refitted(network, [name for name in changed if origin.is_fitted(before[name])], origin)
        origin = origin.with_fitted({name: node.table for name, node in tables.items()})
    for name, node in tables.items():
        network = network.with_table(name, FullTable(node.table, node.unfilled_rows, node.rule.counts))
    editor.edit(network, origin=origin)
    if averaged := [n for n in changed if n not in tables and _was_averaged(before[n], network)]:
        text = "The numbers of {} are now plain averages over the lost parent's states, so answers may shift."
        editor.remark(say(text, variable_listing(averaged)))
    if origin and tables:
        editor.remark(say("Refitted {} to {}.", variable_listing(tables), origin.source))


def _refitted(network: BayesianNetwork, names: list[str], origin: LearntOrigin) -> dict[str, Node]:
    """Nodes with new tables, for those of these variables whose whole family is in the data."""
    learnt, known = origin.learnt, origin.names
    names = [name for name in names if all(parent in known for parent in network[name].parents)]
    if learnt.table is None or not names:
        return {}
    # The other variables help to fill the gaps.
    blank = BayesianNetwork(
        Node(known[n.name], origin.as_learnt(n).states, [known[p] for p in n.parents if p in known])
        for n in network.nodes
        if n.name in known
    )
    rows = np.flatnonzero(learnt.weights)
    try:
        cases = Cases.of(learnt.table, blank.nodes).take(rows)
    except EvidenceError:
        # The states were edited, and no longer hold every cell.
        return {}
    settings = FitSettings(learnt.options.prior)
    fitted = fit_cases(blank, cases, learnt.weights[rows], settings).network
    return {name: fitted[known[name]] for name in names}


def _was_averaged(old: Node, network: BayesianNetwork) -> bool:
    """A parent that is still linked, by a reversed arc, is not lost."""
    linked = {end for arc in network.edges if old.name in arc for end in arc}
    lost = [axis for axis, parent in enumerate(old.parents) if parent not in linked]
    return old.is_tabulated and any(np.ptp(old.table, axis).any() for axis in lost)

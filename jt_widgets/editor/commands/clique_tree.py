"""Choosing the root of the clique tree, and reading its beliefs and how far they moved."""

from dataclasses import replace
from math import prod
from typing import TypedDict

import numpy as np

from jt_widgets.editor.commands.elimination_order import check_free_order
from jt_widgets.editor.editor import REQUESTS, Editor
from jt_widgets.queries import DEFAULT_WORK_LIMIT
from jt_widgets.support.description import Description, bar_cell, description, paragraph, table
from jt_widgets.support.errors import RequestError, TooLargeError
from jt_widgets.support.numerals import count, short
from jt_widgets.views.solved_document import CONDITIONING

_MOST_BELIEF_CELLS = 4_000_000
_MOST_BELIEF_ROWS = 150


@REQUESTS.add
def set_root(editor: Editor, variables: list[str]) -> None:
    check_free_order(editor)
    root = tuple(editor.network[name].name for name in variables)
    editor.commit(replace(editor.document, root=root or None))


@REQUESTS.add
def read_belief(editor: Editor, variables: list[str]) -> Description:
    """The joint posterior of a clique or separator. A large one is cut to its most probable rows."""
    if editor.solution.moment:
        raise RequestError("With time, only single variables have beliefs. Read them on the monitors.")
    posterior, states = editor.solution.answer, [editor.network[name].states for name in variables]
    cells = prod(map(len, states))
    if cells > _MOST_BELIEF_CELLS:
        raise TooLargeError(
            f"This table has {count(cells)} cells, too many to list: choose a smaller clique or separator."
        )
    may_condition = editor.solution.fallback == CONDITIONING
    values = posterior.joint(variables, work_limit=DEFAULT_WORK_LIMIT * may_condition).values
    flat = values.ravel()
    shown = np.arange(cells)
    if cells > _MOST_BELIEF_ROWS:
        shown = np.argpartition(-flat, _MOST_BELIEF_ROWS)[:_MOST_BELIEF_ROWS]
        shown = shown[np.lexsort((shown, -flat[shown]))]
    places = zip(*np.unravel_index(shown, values.shape), strict=True) if states else [()]
    sign, digits = ("", 4) if posterior.network.is_exact else ("≈", 2)
    rows = (
        (
            *(names[i] for names, i in zip(states, at, strict=True)),
            bar_cell(sign + short(values[at], digits), values[at]),
        )
        for at in places
    )
    headings = [*(editor.network.titles[name] for name in variables), "probability"]
    return description(
        paragraph(f"The most probable {len(shown)} of {cells:,} cells.") if len(shown) < cells else None,
        table("Belief table", headings, rows, words=len(variables), most=len(shown), look="joint"),
    )


class Flow(TypedDict):
    """By the ids of the clique tree's boxes: the variables whose findings changed, and what that moved."""

    entries: dict[str, list[str]]
    distances: dict[str, float]


@REQUESTS.add
def read_flow(editor: Editor) -> Flow | None:
    """None unless the findings have changed since the model did. A finding enters at its smallest clique."""
    change, tree = editor.solution.change, editor.solution.tree
    if change is None:
        return None
    distances = {f"s{number}": distance for number, distance in enumerate(change.distances)}
    by_size = sorted(range(len(tree.cliques)), key=tree.sizes.__getitem__, reverse=True)
    smallest = {name: number for number in by_size for name in tree.cliques[number]}
    entries: dict[str, list[str]] = {}
    for name in change.names:
        entries.setdefault(f"c{smallest[name]}", []).append(name)
    return {"entries": entries, "distances": distances}

"""The clique tree: choosing its elimination order and root, and reading its beliefs and their flow."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import islice
from math import prod
from typing import TypedDict

import numpy as np

from jt_widgets.compile.moralization import moral_graph
from jt_widgets.editor.editor import REQUESTS, Editor
from jt_widgets.queries import DEFAULT_WORK_LIMIT
from jt_widgets.structure import HEURISTICS, Graph, Step, eliminate
from jt_widgets.support.description import Description, bar_cell, description, paragraph, table
from jt_widgets.support.errors import RequestError, TooLargeError
from jt_widgets.support.numerals import count, short
from jt_widgets.teaching import treewidth
from jt_widgets.views.scenes.graph_scenes import variable_scene
from jt_widgets.views.scenes.scene import Link, link
from jt_widgets.views.solved_document import CONDITIONING

_MOST_BELIEF_CELLS = 4_000_000
_MOST_BELIEF_ROWS = 150
_SECONDS_FOR_TREEWIDTH = 0.5


@REQUESTS.add
def set_order(editor: Editor, order: str | list[str] | None) -> None:
    """A strategy, the variables to eliminate first, or None for the default."""
    check_free_order(editor)
    chosen = (tuple(order) or None) if isinstance(order, list) else order
    editor.commit(replace(editor.document, order=chosen))


@REQUESTS.add
def toggle_eliminated(editor: Editor, name: str) -> None:
    """Eliminate a variable next, or take the order back to just before it."""
    chosen = _chosen(editor)
    set_order(editor, chosen[: chosen.index(name)] if name in chosen else [*chosen, name])


class Elimination(TypedDict):
    """What eliminating one variable would do: the fill-ins that it adds, and its clique."""

    fillIns: list[Link]
    clique: list[str]
    cells: str


@REQUESTS.add
def preview_elimination(editor: Editor, name: str) -> Elimination | None:
    """What eliminating a variable next would bring."""
    check_free_order(editor)
    chosen, names = _chosen(editor), list(editor.network)
    if editor.network[name].name in chosen:
        return None
    graph = moral_graph(editor.solution.network)
    *_, step = _first_steps(graph, map(names.index, [*chosen, name]))
    fill_ins = [link(names[a], names[b], "fill-in") for a, b in step.fill_ins]
    return {
        "fillIns": variable_scene(editor.solution.network, fill_ins)["links"],
        "clique": [names[variable] for variable in step.clique],
        "cells": count(graph.cells(step.clique)),
    }


class OrderCost(TypedDict):
    """The cost of an elimination order: its width, its fill-ins and its tree's cells."""

    width: int
    fillIns: int
    cells: str


@REQUESTS.add
def cost_of_order(editor: Editor) -> tuple[OrderCost, OrderCost]:
    """The cost of the variables chosen so far, and of the whole order that the default completes."""
    check_free_order(editor)
    graph, steps = moral_graph(editor.solution.network), editor.solution.tree.structure.steps
    return _cost(graph, steps[: len(_chosen(editor))]), _cost(graph, steps)


@REQUESTS.add
def compare_orders(editor: Editor) -> list[tuple[str, OrderCost, str | Sequence[str]]]:
    """The title, cost and order of each heuristic, and of the least width that a short search finds."""
    check_free_order(editor)
    network = editor.solution.network
    graph, names = moral_graph(network), list(network)
    best = treewidth(network, time_limit=_SECONDS_FOR_TREEWIDTH)
    title = "least width (proven)" if best.proven else f"narrowest found (at least {best.lower_bound})"
    return [
        *((name, _cost(graph, list(eliminate(graph, name))), name) for name in HEURISTICS),
        (title, _cost(graph, _first_steps(graph, map(names.index, best.order))), best.order),
    ]


def check_free_order(editor: Editor) -> None:
    if editor.solution.strong:
        raise RequestError("A diagram's elimination order and root follow from what is known when.")
    if editor.solution.moment:
        raise RequestError("With time, the order and the root follow from the interface between steps.")


def _chosen(editor: Editor) -> list[str]:
    order = editor.document.order
    return list(order) if isinstance(order, tuple) else []


def _first_steps(graph: Graph, order: Iterable[int]) -> list[Step]:
    first = list(order)
    return list(islice(eliminate(graph, first=first), len(first)))


def _cost(graph: Graph, steps: Sequence[Step]) -> OrderCost:
    """Like `structure.total_size`, but also right for an elimination that is not finished."""
    cells = 0
    holding: dict[int, list[set[int]]] = {}
    for step in steps:
        clique = set(step.clique)
        if not any(clique <= earlier for earlier in holding.get(step.variable, ())):
            cells += graph.cells(step.clique)
            for neighbour in step.neighbours:
                holding.setdefault(neighbour, []).append(clique)
    return {
        "width": max((len(step.neighbours) for step in steps), default=0),
        "fillIns": sum(len(step.fill_ins) for step in steps),
        "cells": count(cells),
    }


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

"""Choosing the elimination order, by name or one variable at a time, and comparing it with others."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import islice
from typing import TypedDict

from jt_widgets.compile.moralization import moral_graph
from jt_widgets.editor.editor import REQUESTS, Editor
from jt_widgets.structure import HEURISTICS, Graph, Step, eliminate
from jt_widgets.support.errors import RequestError
from jt_widgets.support.numerals import count
from jt_widgets.teaching import treewidth
from jt_widgets.views.scenes.graph_scenes import variable_scene
from jt_widgets.views.scenes.scene import Link, link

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

"""Ways forward for a model that is too large, and how the approximate ones fare on a model that is not."""

from typing import TypedDict

from jt_widgets.approximation import METHODS, compare_methods
from jt_widgets.approximation.methods import methods_for
from jt_widgets.editor.commands.analyses import exact_tree
from jt_widgets.editor.editor import REQUESTS, Editor
from jt_widgets.queries import DEFAULT_WORK_LIMIT
from jt_widgets.support.description import Description
from jt_widgets.support.errors import RequestError
from jt_widgets.support.numerals import (
    count,
    duration,
)
from jt_widgets.support.progress import Stopped
from jt_widgets.views.solved_document import CONDITIONING


class Offer(TypedDict):
    """The choices for a model that is too large, with the clique that makes it so."""

    worstClique: tuple[str, ...]
    worstCells: str
    methods: list[tuple[str, str]]
    # What conditioning would take, or why it is out of reach.
    conditioning: str
    canCondition: bool


@REQUESTS.add
def list_fallbacks(editor: Editor) -> Offer:
    """The ways to answer a model whose tree does not fit."""
    tree = editor.solution.tree
    cells, clique = max(zip(tree.sizes, tree.cliques, strict=True), default=(0, ()))
    conditioning, can_condition = _conditioning(editor)
    return {
        "worstClique": clique,
        "worstCells": count(cells),
        "methods": [(name, METHODS[name]) for name in methods_for(editor.network)],
        "conditioning": conditioning,
        "canCondition": can_condition,
    }


def _conditioning(editor: Editor) -> tuple[str, bool]:
    # The estimate takes a search, which should not hold up each click on an approximation.
    if editor.solution.fallback in METHODS:
        return "Switch the method off for an estimate.", False
    try:
        effort = editor.solution.tree.effort(editor.document.evidence)
    except Stopped:
        return "The estimate was stopped.", True
    if effort is None:
        return f"Out of reach within {duration(DEFAULT_WORK_LIMIT)}.", False
    return f"{count(effort.slices)} slices, about {duration(effort.seconds)} for each click.", True


@REQUESTS.add
def choose_fallback(editor: Editor, fallback: str | None) -> None:
    """Answer by this method while the tree does not fit, or by none."""
    if fallback not in (None, CONDITIONING, *methods_for(editor.network)):
        raise RequestError(f"There is no method {fallback!r} for this network.")
    editor.choose_fallback(fallback)


@REQUESTS.add
def weigh_methods(editor: Editor) -> Description:
    """The errors of each approximate method that suits the network."""
    network = exact_tree(editor).network
    return compare_methods(network, editor.document.evidence, methods=methods_for(network)).describe()

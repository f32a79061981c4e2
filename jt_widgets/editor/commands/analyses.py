"""The requests of the analysis panel, which describe an answer for the present findings."""

from collections.abc import Callable
from functools import cache
from importlib import import_module
from inspect import signature
from itertools import starmap
from pkgutil import iter_modules
from typing import TypedDict

from jt_widgets.causal.seeing_and_doing import seeing_and_doing
from jt_widgets.editor.editor import REQUESTS, Editor
from jt_widgets.editor.requests import Handler
from jt_widgets.io.sheets import sheet_of
from jt_widgets.queries import JunctionTree, analyses
from jt_widgets.queries.analyses import credible_intervals as intervals
from jt_widgets.queries.analyses.common import PANEL_QUESTIONS
from jt_widgets.queries.analyses.separation import dependence_description
from jt_widgets.queries.explanations import Explanation
from jt_widgets.support.description import (
    Description,
    ResultCell,
    ResultRow,
    bar_cell,
    description,
    hint,
    paragraph,
    table,
)
from jt_widgets.support.errors import RequestError
from jt_widgets.support.messages import on_screen, together
from jt_widgets.support.numerals import percentages

_MOST_EXPLANATIONS = 20
_MOST_NAMED = 6
# Of a clique tree on which they take some seconds for each click.
_MOST_CELLS_FOR_ERROR_BARS = 50_000


def add_panel_questions() -> None:
    """Make a request of each `panel_question` in the modules of `queries.analyses`."""
    for module in iter_modules(analyses.__path__):
        import_module(f"{analyses.__name__}.{module.name}")
    REQUESTS.handlers |= {question.__name__: _handler(question) for question in PANEL_QUESTIONS}


def _handler(question: Callable[..., Description]) -> Handler:
    def answer(editor: Editor, **controls: object) -> Description:
        return question(exact_tree(editor), editor.document, **controls)

    _tree, _document, *controls = signature(question).parameters.values()
    return Handler(answer, {control.name: control.annotation for control in controls}, edits=False)


add_panel_questions()


@REQUESTS.add
def describe_explanations(editor: Editor, variables: list[str] | None, count: int) -> Description:
    """The most probable states of all variables, or of some with the rest summed out."""
    tree, document, titles = solved_tree(editor), editor.document, editor.network.titles
    if variables is None:
        found = list(tree.mpe(document.evidence, k=min(count, _MOST_EXPLANATIONS)))
        known = {
            *document.interventions,
            *(n for n, own in document.evidence.items() if isinstance(own, str | float)),
        }
    else:
        found, known = [tree.map(variables, document.evidence)], set()
    prior = editor.solution.prior
    priors = {name: prior[name] for name in found[0].states if name in prior} if prior else {}

    def prior_of(name: str, state: str) -> float:
        return priors[name][state] if name in priors else 1

    # The explanations share most of their states.
    @cache
    def in_full(name: str, state: str) -> ResultRow:
        share = prior_of(name, state)
        cell: ResultCell = bar_cell(percentages([share, 1 - share])[0], share) if name in priors else "–"
        return {"variable": name, "cells": [titles[name], state, cell]}

    def row(rank: int, explanation: Explanation) -> ResultRow:
        states = list(explanation.states.items())
        told = sorted((pair for pair in states if pair[0] not in known), key=lambda pair: prior_of(*pair))
        own = [f"{titles[n]}:\u00a0{state}" for n, state in told if rank == 1 or state != found[0].states[n]]
        words = own[:_MOST_NAMED] + [f"{len(own) - _MOST_NAMED} more"] * (len(own) > _MOST_NAMED)
        summary = f"{rank}. {'as 1, but ' * (rank > 1)}{', '.join(words) or 'the findings themselves'}"
        headings = [f"explanation {rank} in full", "state", "prior"]
        whole = table("Explanation in full", headings, starmap(in_full, told), words=2, most=len(told))
        return {
            "cells": [summary, explanation.probability_text],
            "details": description(whole if len(told) > _MOST_NAMED else None, marks={"states": states}),
            "isChosen": rank == 1,
        }

    return description(
        table("Explanations", ["explanation", "probability"], starmap(row, enumerate(found, 1))),
        hint(
            "★ marks the chosen explanation in the network. The best combination need not take each "
            "variable's own likeliest state."
        ),
        paragraph(found[0].caveat),
    )


@REQUESTS.add
def describe_dependence(editor: Editor, variables: list[str]) -> Description:
    """It needs only the graph, and so is answered even where the model is too large to solve."""
    network, document = editor.solution.network.as_plain(), editor.document
    names = list(dict.fromkeys(network[name].name for name in variables))
    if len(names) not in (1, 2):
        raise RequestError("Select one variable, or two.")
    described = dependence_description(network, {**document.evidence, **document.interventions}, names)
    if document.interventions:
        described["parts"].append(
            hint("An intervention cuts the arcs into its variable, and sets its value.")
        )
    return described


@REQUESTS.add
def describe_doing(editor: Editor, treatment: str, target: str, state: str | None) -> Description:
    network = editor.network.as_bayesian("A Markov network has no arcs, so it says nothing of causes.")
    document, x, y = editor.document, network[treatment].name, network[target].name
    described = seeing_and_doing(network, document.evidence, x, y, state, editor.options.memory_limit)
    if document.interventions:
        described["parts"].append(hint("The interventions that are set are left aside here."))
    return described


@REQUESTS.add
def locate_entry(editor: Editor, name: str, index: list[int]) -> tuple[int, int]:
    """The row and column in the table editor of the entry `network[name].table[index]`."""
    sheet = sheet_of(editor.network, name)
    # A noisy rule has weights in place of this entry, so its editor opens at the top.
    if sheet.conditions is not None or not index:
        return 0, 0
    axes = zip(sheet.axes.items(), index, strict=False)
    given = {parent: states[place] for (parent, states), place in axes if 0 <= place < len(states)}
    return sheet.row_of(given) or 0, index[-1]


class ErrorBars(TypedDict):
    """For each variable and state, the ends of its interval and those in words; and their legend."""

    ends: list[tuple[str, list[tuple[float, float, str]]]]
    note: str


@REQUESTS.add
def read_error_bars(editor: Editor) -> ErrorBars:
    intervals.check_experience(editor.network)
    tree, document = exact_tree(editor), editor.document
    if tree.total_size > _MOST_CELLS_FOR_ERROR_BARS:
        raise RequestError("This network is too large for error bars on all of its variables at once.")
    found = intervals.drawn_ends(tree, tree.query(document.evidence), list(tree.network))
    certain = intervals.certain_text([name for name in found.certain if name not in document.interventions])
    note = together(" ", ["Whiskers are 95% credible intervals.", certain, found.caveat])
    ends = [
        (name, [(low, high, " to ".join(intervals.ends_text(low, high))) for low, high in own.T.tolist()])
        for name, own in found.ends.items()
    ]
    return {"ends": ends, "note": on_screen(note, editor.network.titles).strip()}


def exact_tree(editor: Editor) -> JunctionTree:
    """The tree for a question that tries other findings or numbers. A diagram's policies would go stale."""
    if editor.solution.strong:
        raise RequestError(
            "This needs a plain network: in a diagram, other findings or numbers may change the best "
            "decisions. Ask what is worth finding out, or compare scenarios."
        )
    return solved_tree(editor)


def solved_tree(editor: Editor) -> JunctionTree:
    """The tree for a question about the present findings alone. A diagram's is under its best policies."""
    if editor.solution.moment:
        editor.network.as_plain()
    if editor.solution.strong and editor.solution.posterior is None:
        raise RequestError(editor.solution.reason)
    if editor.solution.is_too_large:
        raise RequestError(
            "This needs a clique tree that fits in memory. Observing variables makes it smaller."
        )
    return editor.solution.tree

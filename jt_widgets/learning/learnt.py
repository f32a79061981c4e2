"""What `learn` gives back."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from math import log, prod

import numpy as np

from jt_widgets.io.tables import Cases, DataTable
from jt_widgets.io.tables.raw import position
from jt_widgets.learning.arcs import Arc
from jt_widgets.learning.options import LearningOptions
from jt_widgets.learning.parameters import FitSettings, fit_cases
from jt_widgets.learning.result import FitResult
from jt_widgets.learning.search.graphs import Mask, mask_of
from jt_widgets.learning.search.sample import Sample
from jt_widgets.learning.search.scores import Scores
from jt_widgets.learning.search.structure_search import StructureSearch
from jt_widgets.model import BayesianNetwork, Node
from jt_widgets.model.samples import generator
from jt_widgets.support.arguments import whole_number
from jt_widgets.support.arrays import Array
from jt_widgets.support.description import (
    Description,
    ResultCell,
    description,
    paragraph,
    table,
    variable_cell,
)
from jt_widgets.support.display import Records, Result
from jt_widgets.support.messages import in_python, named, on_screen, say, together
from jt_widgets.support.names import abridged
from jt_widgets.support.numbers import spelt
from jt_widgets.support.numerals import counted
from jt_widgets.support.progress import progress_bar

RESAMPLES = 50
_MOST_NOTES, _MOST_STATES = 12, 8
_METHODS = {
    "orders": "a search over orders",
    "hill-climbing": "hill climbing",
    "tan": "tree-augmented naive Bayes",
}


@dataclass(frozen=True, eq=False, repr=False)
class Learnt(Result):
    """What `learn` gives: a network, with what was left out and how sure its arcs are.

    It keeps the table, and a pickle of it keeps the rows as state numbers. Its `network` holds no row.

    Attributes:
        fit: The result of fitting the tables to all rows.
        left_out: Each unused column, with the reason.
        notes: The spellings that were merged, how many texts were pooled, and the rows that were skipped.

    >>> jt.learn({"id": [1, 2, 3, 4], "wet": ["yes", "no"] * 2}).left_out
    {'id': 'an identifier'}
    """

    fit: FitResult
    options: LearningOptions
    target: str | None
    left_out: Mapping[str, str]
    notes: tuple[str, ...]
    required: tuple[Arc, ...]
    forbidden: tuple[Arc, ...]
    table: DataTable | None
    weights: Array
    _search: StructureSearch
    _sample: Sample
    _shows_progress: bool

    def __getstate__(self) -> dict[str, object]:
        """A pickle leaves the table behind, with its identifiers and free text."""
        return vars(self) | {"table": None}

    @property
    def network(self) -> BayesianNetwork:
        return self.fit.network

    @cached_property
    def score(self) -> float:
        """BIC: the greatest log-likelihood of the arcs, less half log N for each free parameter."""
        sample, network = self._sample, self.network
        if (sample.states >= 0).all():
            return Scores(sample).total(self._parents)
        cases = Cases(dict(zip(network, sample.states, strict=True)), self.fit.rows, position)
        weights = np.ones(cases.row_count) if sample.weights is None else sample.weights
        with progress_bar(self._shows_progress):
            best = fit_cases(network, cases, weights, FitSettings(0))
        free = sum(prod(node.family.shape[:-1]) * (len(node.states) - 1) for node in network.nodes)
        return best.log_likelihoods[-1] - free * log(max(sample.case_count, 1)) / 2

    @property
    def undirected(self) -> tuple[Arc, ...]:
        """The arcs whose direction neither the data nor the constraints can tell: the `unstated_arcs`."""
        return self.network.unstated_arcs

    @cached_property
    def strengths(self) -> dict[Arc, float]:
        """`bootstrap()` with 50 resamples, worked out on first use."""
        return self.bootstrap()

    @property
    def has_strengths(self) -> bool:
        """Whether they have been worked out already."""
        return "strengths" in vars(self)

    def bootstrap(self, resamples: int = RESAMPLES) -> dict[Arc, float]:
        """For each arc, the share of resamples in which it is found, either way, and raises the score.

        Resamples keep the bins, and have no limit on their tree. An arc that is required, or that "tan"
        imposes, is only as strong as the data make it.
        """
        resamples, numbers = whole_number(resamples, "resamples", 1), self.network.numbers
        with progress_bar(self._shows_progress):
            shares = self._search.strengths(self._sample, resamples, generator(self.options.seed))
        return {
            (a, b): shares.get((min(numbers[a], numbers[b]), max(numbers[a], numbers[b])), 0.0)
            for a, b in self.network.edges
        }

    @property
    def _parents(self) -> list[Mask]:
        return [mask_of(map(self.network.numbers.__getitem__, node.parents)) for node in self.network.nodes]

    @property
    def outline(self) -> str:
        """What was learnt, in words that quote no cell."""
        fit, arcs = self.fit, len(self.network.edges)
        rows = counted(fit.rows, "row") + (f" of total weight {fit.cases:,.10g}" * (fit.cases != fit.rows))
        sentences: list[str] = [
            say(
                "Learnt {} and {} from {}{}, by {}{}.",
                counted(len(self.network), "variable"),
                counted(arcs, "arc"),
                rows,
                f" with {counted(fit.gaps, 'gap')}" * bool(fit.gaps),
                _METHODS[self._search.method],
                "" if self.target is None else " for " + named(self.target),
            )
        ]
        if self.undirected:
            sentences.append(f"The data cannot tell the direction of {counted(len(self.undirected), 'arc')}.")
        return together(" ", sentences)

    @property
    def summary(self) -> str:
        sentences = [self.outline]
        if self.left_out:
            reasons = (f"{name!r} ({reason})" for name, reason in self.left_out.items())
            sentences.append(say("Left out {}.", abridged(reasons)))
        return together(" ", [*sentences, *self.notes[:_MOST_NOTES]])

    def records(self) -> Records:
        undirected = set(self.undirected)
        return ["parent", "child", "reversible"], ((*arc, arc in undirected) for arc in self.network.edges)

    def describe(self) -> Description:
        titles, undirected = self.network.titles, set(self.undirected)

        def row(node: Node) -> list[ResultCell]:
            parents = (titles[name] + " *" * ((name, node.name) in undirected) for name in node.parents)
            return [variable_cell(node.name, titles), _states_text(node), ", ".join(parents)]

        return description(
            paragraph(on_screen(self.summary, titles)),
            table("Variables", ["variable", "states", "parents"], map(row, self.network.nodes), words=3),
            paragraph("* The arc could point the other way.") if undirected else None,
        )

    def __repr__(self) -> str:
        return f"<Learnt: {in_python(self.summary)}>"


def _states_text(node: Node) -> str:
    states = node.states
    if (cuts := states.edges[1:-1]) and states.labels is None:
        return f"cut at {', '.join(map(spelt, cuts))} {states.unit}".strip()
    return in_python(abridged(states, _MOST_STATES))

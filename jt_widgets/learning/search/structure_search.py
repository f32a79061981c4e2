"""The search for a network's arcs from end to end, and repeating it on resampled cases."""

from collections import Counter
from dataclasses import dataclass, replace
from math import comb, inf
from typing import Literal, TypeAlias

import numpy as np

from jt_widgets.io.tables import GAP
from jt_widgets.learning.search.climbing import climbed, climbed_by_pairs
from jt_widgets.learning.search.directions import reversible_arcs, unsettled_arcs
from jt_widgets.learning.search.gaps import filled_alone, redrawn
from jt_widgets.learning.search.graphs import ArcConstraints, Mask, Parents, arcs_of, parents_first
from jt_widgets.learning.search.orders import OrderSearch
from jt_widgets.learning.search.sample import Sample
from jt_widgets.learning.search.scores import ScoreName, Scores
from jt_widgets.learning.search.tree_augmented import tree_augmented
from jt_widgets.learning.search.tree_size import check_room, within_size
from jt_widgets.support.progress import step

Method: TypeAlias = Literal["orders", "hill-climbing", "tan"]

# A click on a tree of this many cells takes some tens of milliseconds.
CLICKABLE_SIZE = 5_000_000
# Restarts grow with the pairs of variables, but a large network can afford only about one for each variable.
_PAIRS_PER_RESTART, _FEWEST_RESTARTS, _MOST_SPARE_RESTARTS = 4, 40, 300
_RESTARTS_PER_RESAMPLE = 20
# Gaps are redrawn for more rounds the more of them one variable has.
_FEWEST_ROUNDS, _MOST_ROUNDS = 2, 12


@dataclass(frozen=True)
class StructureSearch:
    """A way of finding arcs. "tan" needs a `target`. `max_size` bounds the cells of the junction tree."""

    constraints: ArcConstraints
    method: Method = "orders"
    score: ScoreName = "bic"
    target: int | None = None
    max_size: int = CLICKABLE_SIZE
    max_parents: float = inf

    def graph(
        self, sample: Sample, random: np.random.Generator, stated: Parents
    ) -> tuple[list[Mask], list[tuple[int, int]]]:
        """The parents, and the arcs whose direction neither the data tells nor the user, who `stated` some.

        Gaps are filled by stochastic structural EM, so every case counts.
        """
        check_room(sample.state_counts, self.constraints.required, self.max_size)
        scores = self._scores(self._filled(sample, random).merged())
        wanted = max(comb(len(scores), 2) // _PAIRS_PER_RESTART, _FEWEST_RESTARTS)
        restarts = min(wanted, len(scores) + _MOST_SPARE_RESTARTS)
        parents = self._found(scores, random, restarts)
        # Climbing must not take a tree-augmented graph beyond its own arcs.
        limits = (
            ArcConstraints(self.constraints.required, parents) if self.method == "tan" else self.constraints
        )
        kept = within_size(scores, limits, parents, self.max_size)
        # Colliders, and their absence, show nothing in a shape that a classifier or a limit has imposed.
        is_imposed = self.method == "tan" or kept != parents
        if self.max_parents < inf and not is_imposed:
            is_imposed = climbed(Scores(scores.sample, self.score), limits, kept) != kept
        known = self.constraints._replace(required=stated)
        return kept, (unsettled_arcs if is_imposed else reversible_arcs)(kept, known)

    def strengths(
        self, sample: Sample, resamples: int, random: np.random.Generator
    ) -> dict[tuple[int, int], float]:
        """For each pair, lower number first, the share of bootstrap resamples in which an arc joins them.

        Each resample gets a search with few restarts, and no limit on its tree. An arc counts only where
        it raises the score, which one that was required, or imposed by the method, need not.
        """
        joined = Counter[tuple[int, int]]()
        for done in range(resamples):
            with step("Resampling to weigh the arcs", done, resamples):
                scores = self._scores(self._filled(_resampled(sample, random), random).merged())
                found = self._found(scores, random, min(len(scores), _RESTARTS_PER_RESAMPLE))
            joined.update(
                (min(a, b), max(a, b))
                for a, b in arcs_of(found)
                if scores.family(b, found[b]) > scores.family(b, found[b] & ~(1 << a))
            )
        return {pair: count / resamples for pair, count in joined.items()}

    def _scores(self, sample: Sample) -> Scores:
        return Scores(sample, self.score, max_parents=self.max_parents)

    def _found(self, scores: Scores, random: np.random.Generator, restarts: int) -> list[Mask]:
        parents = self._quickly_found(scores, self.constraints.required)
        if self.method != "orders":
            return parents
        reordered = OrderSearch(scores, self.constraints, parents_first(parents), random).best(restarts)
        return max(parents, climbed_by_pairs(scores, self.constraints, reordered), key=scores.total)

    def _quickly_found(self, scores: Scores, start: Parents) -> list[Mask]:
        if self.method == "tan":
            assert self.target is not None
            return tree_augmented(scores.sample, self.constraints, self.target, self.max_parents)
        return climbed(scores, self.constraints, start)

    def _filled(self, sample: Sample, random: np.random.Generator) -> Sample:
        worst_share = max((row == GAP).mean() for row in sample.states)
        if not worst_share:
            return sample
        filled, parents = filled_alone(sample, random), self.constraints.required
        for _ in range(min(_MOST_ROUNDS, _FEWEST_ROUNDS + int(2 * _MOST_ROUNDS * worst_share))):
            parents = self._quickly_found(self._scores(filled), parents)
            filled = redrawn(sample, filled, parents, random)
        return filled


def _resampled(sample: Sample, random: np.random.Generator) -> Sample:
    if sample.weights is None:
        size = sample.states.shape[1]
        return replace(sample, states=sample.states[:, random.integers(size, size=size)])
    counts = random.multinomial(max(1, round(sample.case_count)), sample.weights / sample.case_count)
    return replace(sample, weights=counts.astype(float))

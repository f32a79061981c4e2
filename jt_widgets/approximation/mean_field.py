"""Mean field: the product of one distribution per cluster that has the best lower bound on log Z.

A cluster feels the others through the expected log of each table that it shares with them. That is -inf
wherever the table has a zero, so variables that zeros tie together always share a cluster.
"""

from collections.abc import Iterable

import numpy as np
from networkx.utils import UnionFind

from jt_widgets.approximation.clusters import Clusters
from jt_widgets.approximation.estimate import Estimate
from jt_widgets.approximation.fixed_point import DISAGREEMENT, distance
from jt_widgets.approximation.loopy import Propagation
from jt_widgets.approximation.reduced import Reduced
from jt_widgets.support.arguments import finite_number, whole_number
from jt_widgets.support.errors import ModelError
from jt_widgets.support.names import as_names, listing

_DEFAULT_WORK = 50_000_000


def mean_field(
    reduced: Reduced,
    random: np.random.Generator,
    *,
    clusters: Iterable[Iterable[object]] = (),
    tolerance: float = 1e-7,
    iterations: int | None = None,
) -> Estimate:
    groups = _groups(reduced, clusters)
    model = Clusters(reduced, groups)
    affordable = min(max(_DEFAULT_WORK // (model.terms + 1), 20), 500)
    most = whole_number(affordable if iterations is None else iterations, "iterations", 1)
    tolerance = finite_number(tolerance, "tolerance")
    believed = Propagation(reduced, reduced.merged_tables).roughly().last.log_marginals
    starts = [believed, 2 * random.normal(size=len(believed))] if model.shares_tables else [believed]
    runs = [model.ascend(start, tolerance, most) for start in starts]
    best, doubt = max(runs, key=lambda run: run.bound), None
    if not best.settled:
        doubt = f"its marginals still change after {best.iterations:,} iterations"
    elif any(run.settled and distance(run.flat, best.flat) > DISAGREEMENT for run in runs):
        doubt = "another start leads to another answer"
    elif model.shares_tables and (gap := distance(best.flat, np.exp(believed))) > 2 * DISAGREEMENT:
        doubt = f"it ignores strong dependences, and lies {gap:.2f} from loopy propagation"
    largest = max(map(len, groups), default=1)
    diagnostics = {"iterations": best.iterations, "bound": best.bound, "largest cluster": largest}
    effort = f"converged at iteration {best.iterations:,}"
    effort += f" with clusters of up to {largest:,} variables" if largest > 1 else ""
    return Estimate(best.flat, best.bound, diagnostics, effort, doubt)


def _groups(reduced: Reduced, clusters: Iterable[Iterable[object]]) -> list[list[int]]:
    parts = UnionFind(range(len(reduced.counts)))
    seen: set[str] = set()
    for cluster in clusters if isinstance(clusters, Iterable) else [clusters]:
        listed = sorted(cluster, key=str) if isinstance(cluster, set | frozenset) else cluster
        names = [reduced.network[name].name for name in as_names(listed, "The variables of each cluster")]
        if repeated := seen.intersection(names):
            raise ModelError(
                f"The clusters share {listing(sorted(repeated))}: put each variable in one only."
            )
        seen.update(names)
        parts.union(*map(reduced.numbers.__getitem__, names))
    for scope, logs in reduced.merged_tables:
        if logs.min() == -np.inf:
            parts.union(*scope)
    return sorted(map(sorted, parts.to_sets()))

"""The tree that expectation propagation keeps exact."""

from collections import defaultdict
from collections.abc import Iterable
from itertools import combinations

import networkx as nx
import numpy as np

from jt_widgets.approximation.reduced import Reduced
from jt_widgets.support.arrays import Array
from jt_widgets.support.errors import ModelError
from jt_widgets.support.names import as_names


class Forest:
    """Rooted, over the variables that have several states left. `depths` lists parents first."""

    def __init__(self, reduced: Reduced, edges: Iterable[Iterable[object]] | None) -> None:
        graph = _strongest(reduced) if edges is None else _given(reduced, edges)
        graph.add_nodes_from(range(len(reduced.counts)))
        graph.remove_nodes_from([v for v, count in enumerate(reduced.counts) if count == 1])
        self.edge_count: int = graph.number_of_edges()
        self.parents: dict[int, int] = {}
        self.depths: dict[int, int] = {}
        self._roots: dict[int, int] = {}
        for root in sorted(graph):
            if root not in self.depths:
                self.depths[root], self._roots[root] = 0, root
                for parent, child in nx.bfs_edges(graph, root):
                    self.parents[child], self._roots[child] = parent, root
                    self.depths[child] = self.depths[parent] + 1

    def subtree(self, variables: Iterable[int]) -> list[int]:
        """These variables and all that lie between them, deepest first."""
        reached = set(variables)
        for root in {self._roots[variable] for variable in reached}:
            ends = {variable for variable in reached if self._roots[variable] == root}
            while len(ends) > 1:
                deepest = max(ends, key=self.depths.__getitem__)
                ends.remove(deepest)
                ends.add(self.parents[deepest])
                reached.add(self.parents[deepest])
        return sorted(reached, key=self.depths.__getitem__, reverse=True)


def _strongest(reduced: Reduced) -> nx.Graph:
    """The spanning tree with the most mutual information, as each table alone suggests it."""
    strengths: dict[tuple[int, int], float] = defaultdict(float)
    for scope, logs in reduced.merged_tables:
        # A deterministic table that the tree holds only in part makes the updates oscillate.
        if len(scope) == 2 or (len(scope) > 2 and logs.min() > -np.inf):
            weights = np.exp(logs - logs.max(initial=reduced.log_zero)) + 1e-12
            for a, b in combinations(range(len(scope)), 2):
                pair = np.einsum(weights, range(len(scope)), [a, b])
                strengths[min(scope[a], scope[b]), max(scope[a], scope[b])] += _information(pair / pair.sum())
    return nx.maximum_spanning_tree(nx.Graph((*pair, {"weight": w}) for pair, w in strengths.items()))


def _information(pair: Array) -> float:
    return float((pair * np.log(pair / pair.sum(0) / pair.sum(1)[:, None])).sum())


def _given(reduced: Reduced, edges: Iterable[Iterable[object]]) -> nx.Graph:
    graph = nx.Graph()
    for edge in edges if isinstance(edges, Iterable) else [edges]:
        names = as_names(edge, "The ends of each edge of the tree")
        if len(names) != 2:
            raise ModelError(f"The tree has the edge {edge!r}: give pairs of variables.")
        graph.add_edge(*(reduced.numbers[reduced.network[name].name] for name in names))
    if graph and not nx.is_forest(graph):
        cycle = ", ".join(repr(reduced.names[variable]) for variable, _ in nx.find_cycle(graph))
        raise ModelError(f"The tree has a cycle through {cycle}: leave one of its edges out.")
    return graph

"""Stage 1: from a network to the undirected graph in which every table's variables are neighbours."""

from itertools import combinations

from jt_widgets.model import Network
from jt_widgets.structure.graph import Graph, Scope


def factor_scopes(network: Network) -> tuple[Scope, ...]:
    """The variables of each factor, by their place in the network."""
    return tuple(tuple(map(network.numbers.__getitem__, scope)) for scope in network.scopes)


def moral_graph(network: Network) -> Graph:
    """Vertex `v` stands for `list(network)[v]`."""
    return Graph.of_scopes(map(len, network.states.values()), factor_scopes(network))


def marriages(network: Network) -> tuple[tuple[str, str], ...]:
    """The edges that moralization adds: parents of one child that no arc joins."""
    joined = set(map(frozenset, network.edges))
    added = []
    for scope in network.scopes:
        for pair in combinations(scope, 2):
            if frozenset(pair) not in joined:
                joined.add(frozenset(pair))
                added.append(pair)
    return tuple(added)

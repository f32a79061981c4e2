"""Which variables the graph alone shows to be independent of one."""

from collections.abc import Mapping, Set
from typing import Any

import networkx as nx

from jt_widgets.model import BayesianNetwork, Network
from jt_widgets.model.evidence import checked_evidence


def separated(network: Network, name: object, evidence: Mapping[Any, object] | None = None) -> frozenset[str]:
    """The unobserved variables that are d-separated from `name`, or in a Markov network cut off from it.

    A soft finding acts as an observed child: it opens colliders and blocks nothing. If `name` itself is
    observed, nothing can move it, and every unobserved variable is separated from it.
    """
    start, findings = network[name].name, checked_evidence(network, evidence)
    observed = {variable for variable, finding in findings.items() if isinstance(finding, str)}
    unobserved = frozenset(network) - observed
    if start in observed:
        return unobserved
    if isinstance(network, BayesianNetwork):
        return unobserved - _d_connected(network, start, observed, network.bearing_on(findings))
    graph = nx.Graph(network.edges)
    graph.add_nodes_from(network)
    return unobserved.difference(nx.node_connected_component(graph.subgraph(unobserved), start))


def _d_connected(
    network: BayesianNetwork, start: str, observed: Set[str], open_colliders: Set[str]
) -> set[str]:
    """One walk for all variables, where networkx would take one for each."""
    children: dict[str, list[str]] = {name: [] for name in network}
    for parent, child in network.edges:
        children[parent].append(child)
    visited, pending = set(), [(start, True)]
    while pending:
        name, from_child = visit = pending.pop()
        if visit in visited:
            continue
        visited.add(visit)
        if name not in observed:
            pending += [(child, False) for child in children[name]]
        if name not in observed if from_child else name in open_colliders:
            pending += [(parent, True) for parent in network[name].parents]
    return {name for name, _ in visited}

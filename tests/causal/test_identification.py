"""Identification, against searches through every subset."""

from collections import Counter
from itertools import combinations, pairwise

import networkx as nx
import pytest

import jt_widgets as jt
from jt_widgets.causal.identification import MOST_PATHS, back_door_paths, identify
from tests.causal.random_models import random_case

NAPKIN = "W -> Z -> X -> Y; W <- U -> X; W <- V -> Y"


def subsets(names):
    return (set(own) for size in range(len(names) + 1) for own in combinations(names, size))


def projected(graph, hidden):
    """The arcs and the confounded pairs among the measured variables."""

    def reached(source):
        found = nx.descendants(graph.subgraph({source, *hidden}), source) | {source}
        return {child for name in found for child in graph[name]} - set(hidden)

    seen = [name for name in graph if name not in hidden]
    arcs, links = nx.empty_graph(seen, nx.DiGraph), nx.empty_graph(seen)
    arcs.add_edges_from((name, child) for name in seen for child in reached(name))
    links.add_edges_from(pair for name in hidden for pair in combinations(reached(name), 2))
    return arcs, links


def has_hedge(graph, x, y, hidden):
    """Shpitser and Pearl's witness that two models can agree on all data, and differ on the effect."""
    arcs, links = projected(graph, hidden)
    roots = {y} | nx.ancestors(arcs.subgraph(set(arcs) - {x}), y)

    def is_forest(names, ends):
        reaching = ends.union(*(nx.ancestors(arcs.subgraph(names), end) for end in ends))
        return reaching == names and nx.is_connected(links.subgraph(names))

    return any(
        is_forest(inner, inner) and is_forest(inner | more | {x}, inner)
        for inner in subsets(roots)
        if inner
        for more in subsets(set(arcs) - inner - {x})
    )


def without_arcs_from(graph, name):
    return nx.restricted_view(graph, [], list(graph.out_edges(name)))


def test_an_effect_is_refused_just_if_there_is_a_hedge_and_adjusted_for_as_little_as_can_be():
    strategies = Counter()
    for seed in range(500):
        network, x, y, hidden = random_case(seed)
        found, graph = identify(network, x, y, hidden), network.to_networkx()
        strategies[found.strategy] += 1
        assert found.is_identified != has_hedge(graph, x, y, hidden), seed
        assert (found.strategy == "no effect") != nx.has_path(graph, x, y)
        if found.strategy == "no effect":
            continue
        allowed, cut = set(graph) - {x, y, *hidden} - nx.descendants(graph, x), without_arcs_from(graph, x)
        valid = [own for own in subsets(allowed) if nx.is_d_separator(cut, {x}, {y}, own)]
        assert bool(valid) == (found.strategy == "adjustment")
        if valid:
            assert set(found.adjusted_for) in valid
            assert len(found.adjusted_for) == len(valid[0])
        if not found.is_identified:
            assert nx.is_simple_path(nx.Graph(cut), found.open_path)
            assert (found.open_path[0], found.open_path[-1]) == (x, y)
            assert set(found.open_path) & set(hidden)
    assert len(strategies) == 5
    assert min(strategies.values()) >= 5


@pytest.mark.parametrize(
    ("sketch", "strategy", "adjusted_for", "mediators"),
    [
        ("X -> Y", "adjustment", (), ()),
        ("X -> Y; X <- U -> C <- V -> Y", "adjustment", (), ()),
        ("X -> Y; X <- A <- C -> D -> Y; X <- B <- C -> E -> Y", "adjustment", ("C",), ()),
        ("X -> Y; X <- A -> B -> Y", "adjustment", ("B",), ()),
        ("X <- U -> Y", "no effect", (), ()),
        ("X <- U -> Y; X -> M -> Y", "front door", (), ("M",)),
        ("X <- U -> Y; X -> M -> Y; X <- C -> Y", "front door", (), ("M",)),
        ("X <- U -> Y; X -> M -> Y; X <- C -> M", "front door", ("C",), ("M",)),
        ("X <- U -> Y; X -> M -> Y; X -> N -> Y", "front door", (), ("M", "N")),
        (NAPKIN, "general formula", (), ()),
        ("Z -> X -> Y; X <- U -> Y", None, (), ()),
    ],
)
def test_the_textbook_graphs(sketch, strategy, adjusted_for, mediators):
    network = jt.BayesianNetwork(sketch)
    found = identify(network, "X", "Y", {"U", "V"} & set(network))
    assert (found.strategy, found.adjusted_for, found.mediators) == (strategy, adjusted_for, mediators)
    assert bool(found.refusal) == (strategy is None)


def test_a_refusal_names_the_open_path_or_the_unmeasured_end():
    network = jt.BayesianNetwork("X <- U -> Y <- X")
    assert "X ← U → Y" in identify(network.with_unmeasured(["U"]), "X", "Y").refusal
    assert "'Y' is unmeasured" in identify(network, "X", "Y", ["Y"]).refusal


def test_the_unstated_arcs_that_matter_are_those_on_a_path():
    for seed in range(60):
        network, x, y, _ = random_case(seed)
        network = network.without_node(*(name for name in list(network)[-3:] if name[0] == "U"))
        unstated = jt.BayesianNetwork([node.replace(unstated_parents=node.parents) for node in network.nodes])
        paths = nx.all_simple_paths(nx.Graph(network.to_networkx()), x, y)
        on_paths = {frozenset(link) for path in paths for link in pairwise(path)}
        found = identify(unstated, x, y)
        assert set(map(frozenset, found.unstated_arcs)) == on_paths
        assert bool(found.refusal) == bool(on_paths)


def test_the_back_door_paths_are_those_that_enter_the_treatment_and_have_no_collider():
    for seed in range(100):
        network, *ends, _ = random_case(seed)
        graph = network.to_networkx()
        for x, y in (ends, ends[::-1]):
            expected = {
                tuple(path)
                for path in nx.all_simple_paths(nx.Graph(graph), x, y)
                if (downward := [graph.has_edge(*link) for link in pairwise(path)]) == sorted(downward)
                and not downward[0]
            }
            found = back_door_paths(network, x, y)
            assert set(found) <= expected
            assert len(set(found)) == len(found) == min(len(expected), MOST_PATHS)

from collections import Counter
from itertools import combinations, permutations, product
from math import lgamma, log, prod

import networkx as nx
import numpy as np
import pytest

import jt_widgets as jt
from jt_widgets.learning.search.directions import reversible_arcs
from jt_widgets.learning.search.graphs import ArcConstraints, arcs_of, mask_of, members
from jt_widgets.learning.search.sample import Sample
from jt_widgets.learning.search.scores import Scores
from jt_widgets.learning.search.structure_search import StructureSearch
from jt_widgets.learning.search.tree_size import tree_size


def sampled(network, count, seed=0):
    columns = network.sample(count, seed=seed)
    states = [list(map(network.states[name].index, columns[name])) for name in network]
    return Sample(np.array(states, np.int8), [len(own) for own in network.states.values()])


def masks(network):
    return [mask_of(map(network.numbers.get, node.parents)) for node in network.nodes]


def unconstrained(count):
    return ArcConstraints([0] * count, [mask_of({*range(count)} - {child}) for child in range(count)])


def found(sample, constraints=None, **options):
    constraints = constraints or unconstrained(len(sample.state_counts))
    return StructureSearch(constraints, **options).graph(
        sample, np.random.default_rng(0), constraints.required
    )[0]


def skeleton(parents):
    return set(map(frozenset, arcs_of(parents)))


def by_definition(sample, child, parents, name):
    cells = Counter(zip(*sample.states[[*parents, child]].tolist(), strict=True))
    rows = Counter(cell[:-1] for cell in cells.elements())
    q, r = prod(sample.state_counts[parent] for parent in parents), sample.state_counts[child]
    if name == "bic":
        return sum(n * log(n / rows[c[:-1]]) for c, n in cells.items()) - log(cells.total()) / 2 * q * (r - 1)
    inner = sum(lgamma(n + 1 / q / r) - lgamma(1 / q / r) for n in cells.values())
    return inner - sum(lgamma(n + 1 / q) - lgamma(1 / q) for n in rows.values())


def every_graph(count):
    pairs = list(combinations(range(count), 2))
    return {
        tuple(
            mask_of(o[a] for (a, b), has in zip(pairs, arcs, strict=True) if has and o[b] == v)
            for v in range(count)
        )
        for o in permutations(range(count))
        for arcs in product((0, 1), repeat=len(pairs))
    }


@pytest.mark.parametrize("name", ["bic", "bdeu"])
@pytest.mark.parametrize("cases", [20, 70_000])
def test_scores_match_their_definitions(name, cases):
    sizes, random = [3, 2, 5, 1, 4], np.random.default_rng(0)
    sample = Sample((random.random((5, cases)) ** 9 * np.c_[sizes]).astype(np.int8), sizes)
    distinct, weights = np.unique(sample.states, axis=1, return_counts=True)
    for parents in [], [2], [1, 2, 4]:
        expected = by_definition(sample, 0, parents, name)
        for own in sample, Sample(distinct, sizes, weights.astype(float)):
            assert Scores(own, name).family(0, mask_of(parents)) == pytest.approx(expected)
            if parents:
                extended = Scores(own, name).extended(0, mask_of(parents[:-1]))[parents[-1]]
                assert extended == pytest.approx(expected) or (extended == -np.inf and cases == 20)


@pytest.mark.parametrize("seed", range(6))
def test_the_search_finds_the_best_of_all_small_graphs(seed):
    sample = sampled(jt.examples.random_network(4, seed=seed), 3000)
    scores = Scores(sample)
    assert scores.total(found(sample)) == pytest.approx(max(map(scores.total, every_graph(4))))


def test_the_search_passes_alarms_own_graph_where_climbing_does_not(models):
    alarm = jt.load(models / "bnlearn" / "alarm.bif.gz")
    sample = sampled(alarm, 5000)
    total = Scores(sample).total
    assert total(found(sample, method="hill-climbing")) < total(masks(alarm)) < total(found(sample))


@pytest.mark.parametrize("method", ["orders", "hill-climbing", "tan"])
@pytest.mark.parametrize("seed", range(8))
def test_constraints_and_the_size_hold(method, seed):
    random, sample = (
        np.random.default_rng(seed),
        sampled(jt.examples.random_network(9, states=3, seed=seed), 800),
    )
    required, order = [0] * 9, random.permutation(9).tolist()
    for first in range(3):
        required[order[2 + first]] |= 1 << order[first]
    allowed = [
        mask | int(random.integers(512) | random.integers(512)) & ~(1 << v) for v, mask in enumerate(required)
    ]
    size = [60, 90, 200, 10_000][seed % 4]
    parents = found(sample, ArcConstraints(required, allowed), method=method, target=0, max_size=size)
    assert nx.is_directed_acyclic_graph(nx.DiGraph(arcs_of(parents)))
    assert set(arcs_of(required)) < set(arcs_of(parents)) <= set(arcs_of(allowed))
    assert tree_size(sample.state_counts, parents) <= size


def test_a_size_that_nothing_meets_is_refused():
    with pytest.raises(jt.ModelError, match="Even with no arcs, the variables need a tree of 16 cells"):
        found(sampled(jt.examples.asia(), 10), max_size=15)


def test_the_augmenting_tree_is_the_maximum_spanning_one():
    sample = sampled(jt.examples.random_network(7, states=3, seed=1), 2000)
    likelihood, complete = Scores(sample, penalty=0).family, nx.complete_graph(range(1, 7))
    for a, b in complete.edges:
        complete[a][b]["weight"] = likelihood(a, 1 | 1 << b) - likelihood(a, 1)
    tree = nx.maximum_spanning_tree(complete).edges
    assert skeleton(found(sample, method="tan", target=0)) == {
        *map(frozenset, [*tree, *product([0], range(1, 7))])
    }


def test_arcs_are_found_where_no_case_is_complete():
    student = jt.examples.student()
    sample, random = sampled(student, 6000), np.random.default_rng(0)
    sample.states[random.integers(5, size=6000), np.arange(6000)] = -1
    assert skeleton(found(sample)) == skeleton(masks(student))


def test_reversible_arcs_are_those_that_equivalent_graphs_disagree_on():
    def pattern(parents):
        edges = skeleton(parents)
        colliders = {
            (a, b, c)
            for c in range(4)
            for a, b in combinations(members(parents[c]), 2)
            if {a, b} not in edges
        }
        return frozenset(edges), frozenset(colliders)

    classes = {}
    for graph in every_graph(4):
        classes.setdefault(pattern(graph), []).append(graph)
    for graphs in classes.values():
        for graph in graphs:
            for required in [], *([arc] for arc in arcs_of(graph)):
                alike = [set(arcs) for arcs in map(arcs_of, graphs) if set(required) <= set(arcs)]
                pinned = [mask_of(a for a, b in required if b == child) for child in range(4)]
                constraints = unconstrained(4)._replace(required=pinned)
                assert set(reversible_arcs(graph, constraints)) == set(arcs_of(graph)) - set.intersection(
                    *alike
                )


def test_strengths_tell_real_arcs_from_chance():
    student = jt.examples.student()
    strengths = StructureSearch(unconstrained(5)).strengths(
        sampled(student, 2000), 10, np.random.default_rng(0)
    )
    assert {frozenset(pair) for pair, share in strengths.items() if share > 0.5} == skeleton(masks(student))


def test_merging_equal_cases_keeps_counts_beyond_sixteen_bits():
    states = np.random.default_rng(0).integers(3, size=(9, 200_000), dtype=np.int8)
    states[:, :140_000] = 0
    sample = Sample(states, [3] * 9)
    merged = sample.merged()
    assert merged.states.shape[1] < 3**9
    for counted in sample, merged:
        with_each = counted.counts_with_each([0], 1)[..., counted.owners == 2]
        assert with_each.tolist() == sample.counts([0, 1], 2).reshape(3, 3, 3).tolist()

"""What ten times as many variables cost."""

import gc
import tracemalloc
from statistics import median

import numpy as np

import jt_widgets as jt
from benchmarks.harness import clicks, every_marginal, isolated, timed
from benchmarks.report import Table

CASES = ["chain", "star", "polytree", "random"]
SIZES = (1000, 10_000)
ROUNDS = 5
MOST_GROWTH = 15
# A random network's tree is itself quadratic in size.
MOST_RANDOM_GROWTH = 100


def build(shape, size):
    random, parents = np.random.default_rng(0), [[] for _ in range(size)]
    for new in range(1, size):
        old = {"chain": new - 1, "star": 0, "polytree": int(random.integers(new))}[shape]
        if shape == "polytree" and len(parents[old]) < 3 and random.random() < 0.5:
            parents[old].append(new)
        else:
            parents[new].append(old)
    tables = (random.dirichlet([2, 2], [2] * len(given)) for given in parents)
    return jt.BayesianNetwork(jt.Node(v, ["y", "n"], parents[v], table) for v, table in enumerate(tables))


def check_prior(network, marginals):
    """In a polytree the parents are independent, so each prior follows from theirs."""
    priors = dict(zip(network, marginals, strict=True))
    for node in network.nodes:
        expected = node.table
        for parent in node.parents:
            expected = np.tensordot(priors[parent], expected, 1)
        assert np.abs(priors[node.name] - expected).max() < 1e-10


def costs(network):
    gc.collect()
    building, tree = timed(jt.JunctionTree, network)
    first, marginals = timed(every_marginal, tree)
    check_prior(network, marginals)
    return building + first, median(timed(every_marginal, tree, e)[0] for e in clicks(network, 0, 15))


def peak(network):
    tracemalloc.start()
    every_marginal(jt.JunctionTree(network))
    most = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return most


def measure(shape):
    networks = [build(shape, size) for size in SIZES]
    times = np.median([[costs(network) for network in networks] for _ in range(ROUNDS)], axis=0)
    return np.column_stack([1e3 * times, [peak(network) / 1e6 for network in networks]])


def refuse(network):
    with np.testing.assert_raises(jt.TooLargeError):
        jt.JunctionTree(network).query()


def measure_refusal():
    return [1e3 * timed(refuse, jt.examples.random_network(size))[0] for size in SIZES]


def run(cases):
    table = Table("10,000 variables", "Cold start, ms", "Growth", "Click, ms", "Growth", "Peak MB", "Growth")
    for shape in cases:
        if shape == "random":
            small, large = isolated(measure_refusal)
            table.add(
                "random, refused", large, large / small, *[""] * 4, met=large <= MOST_RANDOM_GROWTH * small
            )
            continue
        small, large = isolated(measure, shape)
        growth = large / small
        table.add(shape, *np.column_stack([large, growth]).ravel(), met=growth.max() <= MOST_GROWTH)
    return table

"""From a loaded network to the first marginals beside pyAgrum, and the same after editing a table."""

from statistics import geometric_mean

import numpy as np

import jt_widgets as jt
from benchmarks.agrum import SETTINGS, Agrum
from benchmarks.harness import NETWORKS, check_same, every_marginal, isolated, load, timed
from benchmarks.report import Table

CASES = NETWORKS
ROUNDS = 3


def measure(name):
    network = load(name)
    model, build = jt.to_pyagrum(network), jt.JunctionTree
    ours, theirs = [], {setting: [] for setting in SETTINGS}
    for _ in range(ROUNDS):
        seconds, marginals = timed(lambda: every_marginal(build(network)))
        ours.append(seconds)
        for setting, times in theirs.items():
            seconds, expected = timed(lambda s: Agrum(model, network, s).every_marginal({}), setting)
            times.append(seconds)
            check_same(marginals, expected)

    tree, node = build(network), network.nodes[-1]
    tree.query()
    edited = network.with_table(node.name, np.sqrt(node.table) / np.sqrt(node.table).sum(-1, keepdims=True))
    editing, marginals = timed(lambda: every_marginal(tree.with_network(edited)))
    check_same(marginals, every_marginal(build(edited)))
    return 1e3 * np.median(ours), 1e3 * min(map(np.median, theirs.values())), 1e3 * editing


def run(cases):
    table = Table("Network", "ms", "pyAgrum ms", "Share of pyAgrum's time", "After a table edit, ms")
    shares = []
    for name in cases:
        ours, theirs, editing = isolated(measure, name)
        shares.append(ours / theirs)
        table.add(name, ours, theirs, shares[-1], editing, met=ours <= max(3 * theirs, 50))
    if cases == CASES:
        mean = geometric_mean(shares)
        table.add("geometric mean", "", "", mean, "", met=mean <= 1)
    return table

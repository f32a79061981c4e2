"""What the questions beyond the marginals cost, counted in clicks on the same tree."""

from statistics import mean, median

import numpy as np

import jt_widgets as jt
from benchmarks.harness import clicks, every_marginal, isolated, load, timed
from benchmarks.report import Table

CASES = ["andes", "pigs", "munin"]
CLICKS = 15
# Each takes the tree, the evidence and a target, and may cost this many clicks.
QUESTIONS = {
    "mpe": (10, lambda tree, evidence, _: tree.mpe(evidence)),
    "sensitivity": (
        12,
        lambda tree, evidence, name: jt.sensitivity(tree, (name, tree.network.states[name][0]), evidence),
    ),
    "rank_tests": (15, lambda tree, evidence, name: jt.rank_tests(tree, name, evidence)),
}


def measure(name):
    """A click in milliseconds, and each question's median and greatest cost in clicks."""
    network = load(name)
    tree, sequence = jt.JunctionTree(network), list(clicks(network, 0, CLICKS))
    targets = np.random.default_rng(0).choice(list(network), CLICKS).tolist()
    every_marginal(tree)
    click = mean(timed(every_marginal, tree, evidence)[0] for evidence in sequence)
    costs = [
        [
            timed(ask, tree, evidence, target)[0] / click
            for evidence, target in zip(sequence, targets, strict=True)
        ]
        for _, ask in QUESTIONS.values()
    ]
    return 1e3 * click, [(median(row), max(row)) for row in costs]


def run(cases):
    table = Table(
        "Network", "Click, ms", *(heading for question in QUESTIONS for heading in (question, "worst"))
    )
    for name in cases:
        click, costs = isolated(measure, name)
        met = all(usual <= most for (usual, _), (most, _) in zip(costs, QUESTIONS.values(), strict=True))
        table.add(name, click, *(cost for pair in costs for cost in pair), met=met)
    return table

"""The UAI problems from file to checked answer, and the refusal of a grid that is too large."""

import json
from math import log

import numpy as np

import jt_widgets as jt
from benchmarks.harness import MODELS, check_same, isolated, timed
from benchmarks.report import Table

GRID, HARD = "grid40", "Promedus_19"
CASES = [*sorted(path.stem for path in (MODELS / "uai").glob("*.uai")), HARD, GRID]
MOST_SECONDS = 5


def solve(name):
    expected = json.loads((MODELS / "uai" / f"{name}.uai.expected.json").read_text())
    tree = jt.JunctionTree(jt.load(MODELS / "uai" / f"{name}.uai"))
    posterior = tree.query(expected.get("evidence"))
    check_same(
        [posterior.marginals[v] for v in expected["marginals"]], list(expected["marginals"].values()), 1e-6
    )
    np.testing.assert_allclose(posterior.log_z / log(10), expected["log10_z"], rtol=0, atol=1e-6)
    return name, len(tree.network), tree.width


def solve_hard():
    """Its answer is the competition's own file, which gives each variable as 2 and two probabilities."""
    path = MODELS / "uai-hard" / f"{HARD}.uai"
    tree = jt.JunctionTree(jt.load(path))
    posterior = tree.query(jt.load_evidence(path.with_suffix(".uai.evid")))
    published = np.array(path.with_suffix(".uai.MAR").read_text().split()[2:], float).reshape(-1, 3)
    check_same(list(posterior.marginals.values()), published[:, 1:], 1e-6)
    return HARD, len(tree.network), tree.width


def refuse():
    tree = jt.JunctionTree(jt.examples.grid(40))
    with np.testing.assert_raises(jt.TooLargeError):
        tree.query({"X0_0": tree.network.states["X0_0"][0]})
    return "40 × 40 grid, refused", len(tree.network), tree.width


def run(cases):
    table = Table("Problem", "Variables", "Width", "s")
    for name in cases:
        seconds, facts = isolated(timed, *{GRID: [refuse], HARD: [solve_hard]}.get(name, [solve, name]))
        table.add(*facts, seconds, met=seconds <= MOST_SECONDS)
    return table

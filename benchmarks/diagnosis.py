"""Every disease of a two-layer noisy-OR network, given present and absent findings."""

import tracemalloc
from statistics import median

import numpy as np

import jt_widgets as jt
from benchmarks.harness import check_same, isolated, timed
from benchmarks.report import Table

CASES = ["numpy", "pyagrum", "pgmpy"]
PRESENT, ABSENT, ROUNDS = 14, 30, 7
# Diseases, and the parents of each finding, from small to the full problem.
SIZES = [(10, 3), (15, 5), (20, 5), (25, 5), (30, 8), (40, 10), (100, 20)]
MOST_SECONDS = 60


def problem(diseases=100, parents=20):
    network = jt.examples.diagnosis(diseases, 4 * diseases + 4, parents=parents)
    evidence = {f"F{n}": "present" if n < PRESENT else "absent" for n in range(PRESENT + ABSENT)}
    return network, evidence, [f"D{n}" for n in range(diseases)]


def ours(network, evidence, diseases, tree=None):
    return list((tree or jt.JunctionTree(network)).query(evidence, targets=diseases).marginals.values())


def baseline(priors, failures, leaks):
    """One table over the present findings' states, passed along the diseases and back. It never subtracts.

    `failures[finding, disease]` is the chance that the disease fails to cause it. Present ones come first.
    """
    odds = priors * failures[PRESENT:].prod(axis=0)

    def step(table, disease, backwards=False):
        table = table.copy()
        for finding in np.flatnonzero(failures[:PRESENT, disease] < 1):
            off, on = table.reshape(2**finding, 2, -1).swapaxes(0, 1)
            failure = failures[finding, disease]
            if backwards:
                off[...] = failure * off + (1 - failure) * on
            else:
                on += (1 - failure) * off
                off *= failure
        return table

    table, kept = np.ones(1), []
    for leak in leaks[:PRESENT]:
        table = np.outer(table, [1 - leak, leak]).ravel()
    for disease, prior in enumerate(priors):
        kept.append((odds[disease] * step(table, disease), (1 - prior) * table))
        table = kept[-1][0] + kept[-1][1]
    after, marginals = np.eye(1, len(table), len(table) - 1)[0], []
    for disease in reversed(range(len(priors))):
        weights = np.array([np.einsum("i,i", part, after) for part in kept.pop()])
        marginals.append(weights / weights.sum())
        after = odds[disease] * step(after, disease, True) + (1 - priors[disease]) * after
    return marginals[::-1]


def against_numpy():
    network, evidence, diseases = problem()
    rules = [network[name].definition for name in evidence]
    failures = np.array([[r.weights[d][0, 1] if d in r.weights else 1 for d in diseases] for r in rules])
    arrays = np.array([network[name].table[0] for name in diseases]), failures, [r.leak[0] for r in rules]
    tree, rounds = jt.JunctionTree(network), []
    check_same(ours(network, evidence, diseases, tree), baseline(*arrays))
    for _ in range(ROUNDS):
        runs = (
            (ours, network, evidence, diseases),
            (ours, network, evidence, diseases, tree),
            (baseline, *arrays),
        )
        rounds.append([timed(*run)[0] for run in runs])
    first, again, theirs = (1e3 * median(times) for times in zip(*rounds, strict=True))
    tracemalloc.start()
    ours(network, evidence, diseases)
    megabytes = tracemalloc.get_traced_memory()[1] / 1e6
    return [
        (
            f"NumPy baseline; new tree, {megabytes:.0f} MB",
            "100, 20",
            first,
            theirs,
            first <= 3 * theirs and megabytes < 300,
        ),
        ("NumPy baseline; same tree again", "100, 20", again, theirs, again <= 3 * theirs),
    ]


def against_library(library, size):
    """The library gets only the observed findings, as full tables, and its conversion is not timed."""
    network, evidence, diseases = problem(*size)
    observed = jt.BayesianNetwork(network[name] for name in [*diseases, *evidence])
    if library == "pyagrum":
        import pyagrum

        engine = pyagrum.LazyPropagation(jt.to_pyagrum(observed))
        engine.setEvidence(evidence)
        seconds, expected = timed(lambda: [engine.posterior(name).toarray() for name in diseases])
    else:
        from pgmpy.inference import VariableElimination

        engine = VariableElimination(jt.to_pgmpy(observed))
        seconds, expected = timed(
            lambda: [engine.query([n], evidence, show_progress=False).values for n in diseases]
        )
    own_seconds, found = timed(ours, network, evidence, diseases)
    check_same(found, expected)
    return 1e3 * own_seconds, 1e3 * seconds


def run(cases):
    table = Table("Beside", "Diseases, parents", "ms", "Theirs, ms", "Ours over theirs")
    for label, size, own, theirs, met in isolated(against_numpy) if "numpy" in cases else ():
        table.add(label, size, own, theirs, own / theirs, met=met)
    for library in (case for case in cases if case != "numpy"):
        largest = None
        for size in SIZES:
            try:
                largest = size, *isolated(against_library, library, size, timeout=MOST_SECONDS)
            except AssertionError:
                raise
            except Exception:
                # It ran out of memory or time.
                break
        size, own, theirs = largest
        table.add_for_comparison(library, "{}, {}".format(*size), own, theirs, own / theirs)
    return table

"""Learning a network from sampled rows: its BIC and the time taken, beside pyAgrum and R's bnlearn."""

import csv
import os
import shutil
import subprocess
from math import log, prod
from pathlib import Path
from statistics import geometric_mean
from tempfile import TemporaryDirectory

import numpy as np

import jt_widgets as jt
from benchmarks.harness import isolated, load, peak_megabytes, timed
from benchmarks.report import Table
from jt_widgets.learning.search.directions import reversible_arcs
from jt_widgets.learning.search.graphs import ArcConstraints, mask_of

ROWS = dict.fromkeys(["alarm", "insurance", "hepar2", "hailfinder", "win95pts"], 20_000) | {"andes": 10_000}
CASES = [*ROWS, "million"]
RUNS = 3
BIC_TOLERANCE, MOST_TIME_RATIO, LEAST_CLIMBING_RATIO, MOST_MEGABYTES = 1e-4, 3, 2, 1000
AGRUM_SEARCHES = ["useGreedyHillClimbing", "useExtendedGreedyHillClimbing", "useLocalSearchWithTabuList"]
AGRUM_SEARCHES += ["useGreedyThickThinning"]
BNLEARN = """
start <- proc.time()[["elapsed"]]
data <- read.csv(commandArgs(TRUE)[1], colClasses = "factor", check.names = FALSE, na.strings = "")
found <- bnlearn::tabu(data, score = "bic")
fitted <- bnlearn::bn.fit(found, data, method = "bayes")
cat(proc.time()[["elapsed"]] - start, t(bnlearn::arcs(found)), sep = "\n")
"""


def run(cases):
    table = Table(
        *("Network", "BIC", "Above the generating graph", "Above pyAgrum's best", "Above bnlearn"),
        *("Distance: ours, pyAgrum, bnlearn", "Seconds", "pyAgrum's", "bnlearn's", "Times pyAgrum's"),
        "Hill climbing, times faster",
    )
    climbing_ratios = []
    with TemporaryDirectory() as folder:
        path = Path(folder) / "rows.csv"
        for name in filter(ROWS.__contains__, cases):
            *cells, met = isolated(compare, name, path, timeout=3600)
            table.add(name, *cells, met=met)
            climbing_ratios.append(cells[-1])
        if climbing_ratios:
            mean = geometric_mean(climbing_ratios)
            table.add("geometric mean", *[""] * 9, mean, met=mean >= LEAST_CLIMBING_RATIO)
        if "million" in cases:
            isolated(write_rows, load("alarm"), 1_000_000, path)
            seconds, peak = isolated(learn_alone, path)
            title = f"alarm, a million rows in {peak:,.0f} MB"
            table.add(title, *[""] * 5, seconds, *[""] * 4, met=peak <= MOST_MEGABYTES)
    return table


def write_rows(network, count, path):
    """The columns are shuffled, so that their order tells nothing. pyAgrum cannot take a constant one."""
    sampled = network.sample(count, seed=0)
    names = [
        name for name in np.random.default_rng(0).permutation(list(network)) if len(set(sampled[name])) > 1
    ]
    with path.open("w", newline="") as file:
        csv.writer(file, lineterminator="\n").writerows([names])
        csv.writer(file, lineterminator="\n").writerows(zip(*(sampled[name] for name in names), strict=True))


def learn_alone(path):
    return timed(jt.learn, path)[0], peak_megabytes()


def compare(name, path):
    network = load(name)
    write_rows(network, ROWS[name], path)
    with path.open(newline="") as file:
        codes = {
            head: np.unique(cells, return_inverse=True)[1]
            for head, *cells in zip(*csv.reader(file), strict=True)
        }
    true_arcs = [(a, b) for a, b in network.edges if a in codes and b in codes]
    seconds, learnt = quickest(lambda: jt.learn(path))
    climbing_seconds, _ = quickest(lambda: jt.learn(path, method="hill-climbing"))
    agrum_seconds = min(
        quickest(by_agrum, path, AGRUM_SEARCHES[0], threads)[0] for threads in {1, os.cpu_count()}
    )
    found = [by_agrum(path, search, os.cpu_count()) for search in AGRUM_SEARCHES]
    agrum_arcs, (r_seconds, r_arcs) = max(found, key=lambda arcs: bic(codes, arcs)), by_bnlearn(path)
    np.testing.assert_allclose(learnt.score, bic(codes, learnt.network.edges), rtol=1e-9)
    leads = [learnt.score - bic(codes, arcs) if arcs else None for arcs in (true_arcs, agrum_arcs, r_arcs)]
    distances = (
        str(distance(list(codes), arcs, true_arcs)) if arcs else "–"
        for arcs in (learnt.network.edges, agrum_arcs, r_arcs)
    )
    return (
        f"{learnt.score:,.0f}",
        *("–" if lead is None else f"{lead:z,.0f}" for lead in leads),
        ", ".join(distances),
        *(seconds, agrum_seconds, r_seconds, seconds / agrum_seconds, agrum_seconds / climbing_seconds),
        min(leads[:2]) >= BIC_TOLERANCE * learnt.score and seconds <= MOST_TIME_RATIO * agrum_seconds,
    )


def quickest(function, *arguments):
    return min((timed(function, *arguments) for _ in range(RUNS)), key=lambda run: run[0])


def by_agrum(path, search, threads):
    """From the file to a network with smoothed tables, as `jt.learn` goes."""
    import pyagrum

    learner = pyagrum.BNLearner(str(path))
    learner.setNumberOfThreads(threads)
    learner.useScoreBIC()
    learner.useNoPrior()
    getattr(learner, search)()
    graph = learner.learnDAG()
    learner.useSmoothingPrior(1)
    model = learner.learnParameters(graph, False)
    return [(model.variable(a).name(), model.variable(b).name()) for a, b in model.arcs()]


def by_bnlearn(path):
    """The seconds and the arcs of its tabu search, where it is installed."""
    probe = ["Rscript", "-e", "library(bnlearn)"]
    if not shutil.which("Rscript") or subprocess.run(probe, capture_output=True, check=False).returncode:
        return "–", None
    script = path.with_suffix(".R")
    script.write_text(BNLEARN)
    seconds, *ends = subprocess.check_output(["Rscript", script, path], text=True).split()
    return float(seconds), list(zip(ends[::2], ends[1::2], strict=True))


def bic(codes, arcs):
    """Worked out from its definition, with none of the search's code."""
    total = 0.0
    for child, states in codes.items():
        family = [codes[parent] for parent, other in arcs if other == child] + [states]
        shape = [int(column.max()) + 1 for column in family]
        cells = np.ravel_multi_index(family, shape)
        for sign, groups in (1, cells), (-1, cells // shape[-1]):
            counts = np.unique(groups, return_counts=True)[1]
            total += sign * counts @ np.log(counts)
        total -= prod(shape[:-1]) * (shape[-1] - 1) * log(len(states)) / 2
    return total


def distance(names, arcs, other_arcs):
    """The structural Hamming distance: the pairs that two graphs' equivalence classes join differently."""

    unconstrained = ArcConstraints([0] * len(names), [mask_of(range(len(names)))] * len(names))

    def marks(arcs):
        numbered = [(names.index(a), names.index(b)) for a, b in arcs]
        parents = [mask_of(a for a, b in numbered if b == child) for child in range(len(names))]
        free = set(reversible_arcs(parents, unconstrained))
        return {frozenset(arc): "either way" if arc in free else arc for arc in numbered}

    ours, theirs = marks(arcs), marks(other_arcs)
    return sum(ours.get(pair) != theirs.get(pair) for pair in ours.keys() | theirs.keys())

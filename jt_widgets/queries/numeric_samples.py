"""Samples given evidence, from a model whose equations make numbers."""

from collections.abc import Iterator

import numpy as np

from jt_widgets.compile.continuous.weighting import weighted_runs
from jt_widgets.equations.outcomes import BETWEEN_STATES, cells_of
from jt_widgets.equations.simulation import Runs, branches
from jt_widgets.model import Evidence
from jt_widgets.model.evidence import finding_weights
from jt_widgets.model.samples import Seed, blank_samples, generator, named_samples, simulated_samples
from jt_widgets.queries.numeric import NumericSolver
from jt_widgets.support.columns import Columns
from jt_widgets.support.errors import TooLargeError

# Runs are resampled if their effective number reaches this, and give at least a share of the cases each time.
_ENOUGH_RUNS, _LEAST_SHARE = 10_000, 0.1
_FEWEST_DRAWN, _MOST_ROUNDS = 1000, 100


def numeric_samples(solver: NumericSolver, evidence: Evidence, count: int, seed: Seed) -> Columns:
    """Cases from the equations themselves, or from the cells where runs seldom meet the findings."""
    network, random = solver.network, generator(seed)
    blank_samples(network, count, 0)
    if not (evidence and count):
        return simulated_samples(network, count, random)
    parts, drawn = list[Runs](), 0
    for part in _batches(solver, evidence, count, random):
        parts.append(part)
        if (drawn := drawn + part.size) >= count:
            _, states, numbers = Runs.joined(parts).taken(np.arange(count))
            return named_samples(network, states, numbers)
    raise TooLargeError("These findings are too narrow to draw cases that meet them. Widen or retract one.")


def _batches(
    solver: NumericSolver, evidence: Evidence, count: int, random: np.random.Generator
) -> Iterator[Runs]:
    answer = solver.answer(evidence)
    for _ in range(_MOST_ROUNDS):
        found = weighted_runs(solver.network, evidence, random) or answer.runs
        # Where the query trusted the runs more than the cells, few runs are still the better source.
        if not found or (found.effective_size < _ENOUGH_RUNS and not answer.simulated):
            yield from (
                _from_cells(solver, evidence, max(count, _FEWEST_DRAWN), random) for _ in range(_MOST_ROUNDS)
            )
            return
        size = min(count, int(max(found.effective_size, _LEAST_SHARE * count)) + 1)
        # Systematic resampling repeats only the runs that outweigh a whole case.
        order = random.permutation(found.runs.size)
        reached = np.cumsum(found.weights[order])
        rows = np.searchsorted(reached, (np.arange(size) + random.random()) / size * reached[-1])
        yield found.runs.taken(random.permutation(order[rows]))


@np.errstate(all="ignore")
def _from_cells(solver: NumericSolver, evidence: Evidence, count: int, random: np.random.Generator) -> Runs:
    """Cells from the tree, and a value in each. What has no draw is worked out from the others."""
    given, network = solver.with_evidence(evidence), solver.network
    cells = given.cells
    assert cells
    drawn, marginals = given.drawn_states(count, random), given.marginals()
    runs, is_kept = Runs(count, {name: drawn[name].astype(int) for name in network}, {}), np.ones(count, bool)
    for name in cells.cells:
        term = cells.program.operations[name].term
        density = cells.with_masses(name, marginals[cells.hidden(name)])
        values = runs.values(term, lambda _: np.full(count, 0.5))
        for branch, rows in branches(term, runs.states, np.arange(count)):
            if branch.draws():
                values[rows] = density.values(drawn[cells.hidden(name)][rows], random.random(len(rows)))
        runs.numbers[name] = values
        if name in network.untabulated:
            places = cells_of(network.states[name]).states_of(values)
            runs.states[name] = np.where(places == BETWEEN_STATES, runs.states[name], places)
            is_kept &= np.isfinite(values)
    for name, finding in evidence.items():
        if not isinstance(finding, float):
            is_kept &= finding_weights(finding, network.states[name])[runs.states[name]] > 0
    return runs.taken(np.flatnonzero(is_kept))

"""The best table over shown states for an equation whose parents are numbers too."""

from contextlib import suppress
from math import prod

import numpy as np

from jt_widgets.compile.continuous.weighting import weighted_runs
from jt_widgets.equations.simulation import Runs
from jt_widgets.equations.stand_ins import value_in_state
from jt_widgets.model import DirectedNetwork, Node
from jt_widgets.queries.numeric import NumericSolver
from jt_widgets.support.arrays import Array, Index, chunks, read_only, sum_by
from jt_widgets.support.errors import TooLargeError
from jt_widgets.support.table_checks import normalised_rows

_MEMORY = 4e8
# The runs of each row that the prior never reaches, and of all such rows together.
_RUNS_PER_ROW, _MOST_RUNS = 1024, 2**20
# A file needs the tables of all of a network's nodes in turn.
_last: list[NumericSolver] = []


def shown_table(network: DirectedNetwork, name: str) -> Array:
    """A node's distribution given its parents' shown states, under the prior. A utility has its mean.

    In a row that the prior never reaches, each parent is uniform over its interval.
    """
    node = network[name]
    # It is read only once, since another thread may put its own network's solver there.
    solver = _last[0] if _last else None
    if solver is None or solver.network is not network:
        solver = NumericSolver(network, _MEMORY, 0)
        _last[:] = [solver]
    weights, sums = _under_prior(solver, node)
    random, empty = np.random.default_rng(0), np.flatnonzero(weights == 0)
    each = max(min(_RUNS_PER_ROW, _MOST_RUNS // max(len(empty), 1)), 1)
    for chunk in chunks(len(empty), _MOST_RUNS // each):
        rows = np.repeat(empty[chunk], each)
        runs = _uniform_runs(node, rows, random)
        own = _counted(node, runs, rows, np.isfinite(runs.numbers[name]) / each)
        weights, sums = weights + own[0], sums + own[1]
    table = normalised_rows(sums) if node.states else sums / np.where(weights > 0, weights, 1)[:, None]
    return read_only(table.reshape(node.family.shape))


def _under_prior(solver: NumericSolver, node: Node) -> tuple[Array, Array]:
    """The probability of each row, and that times each of the row's numbers."""
    _, on_cells, runs, simulated = solver.answer({})
    if on_cells and node.name not in simulated:
        cells = on_cells.solved.cells
        with suppress(TooLargeError):
            last = node.name if node.states else cells.hidden(node.name)
            joint = on_cells.solved.posterior.joint([*node.parents, last]).values.reshape(
                node.rule.row_count, -1
            )
            return joint.sum(axis=1), joint if node.states else joint @ cells.cells[node.name].means[:, None]
    runs = runs or weighted_runs(solver.network, {}, np.random.default_rng(0))
    assert runs
    rows = np.ravel_multi_index([runs.runs.states[parent] for parent in node.parents], node.family.shape[:-1])
    return _counted(node, runs.runs, np.asarray(rows), runs.weights)


def _uniform_runs(node: Node, rows: Index, random: np.random.Generator) -> Runs:
    """A run of the node's equation in each of these rows."""
    assert node.equation
    states = dict(zip(node.parents, np.unravel_index(rows, node.family.shape[:-1]), strict=True))
    runs = Runs(len(rows), states, {})
    for parent in node.equation.term.number_parents:
        runs.numbers[parent] = runs.values(
            value_in_state(parent, node.family.parents[parent]), runs.noise(random)
        )
    node.equation.bound_equation.simulate(runs, runs.noise(random))
    return runs


def _counted(node: Node, runs: Runs, rows: Index, weights: Array) -> tuple[Array, Array]:
    *shape, width = node.family.shape
    places = np.maximum(runs.states[node.name], 0) if node.states else 0
    values = weights if node.states else weights * np.nan_to_num(runs.numbers[node.name])
    sums = sum_by(rows * width + places, values, prod(shape) * width)
    return sum_by(rows, weights, prod(shape)), sums.reshape(-1, width)

"""A model under possible evidence: where every question beyond the marginals starts."""

from math import inf
from typing import NamedTuple

import numpy as np

from jt_widgets import engine
from jt_widgets.engine import Solver, Weights
from jt_widgets.queries.compilation import Compilation
from jt_widgets.queries.posterior import Posterior
from jt_widgets.support.arrays import Array, log_of


class Situation(NamedTuple):
    """In `weights`, each target marginal has become the likelihood that brings it about."""

    model: Compilation
    solver: Solver
    posterior: Posterior
    weights: Weights

    def marginals_by_state(self, name: str) -> Array:
        """All marginals, end to end, given each possible state of `name`: one column for each."""
        variable, states = self.model.numbers[name], np.flatnonzero(self.posterior.marginals[name]).tolist()
        found = (engine.marginals(self.solver, {**self.weights, variable: state}, {}) for state in states)
        return np.stack([marginals.flat for marginals in found if marginals], axis=1)

    def table_derivatives(self, name: str, allowed: Array) -> tuple[float, Array]:
        """With only the `allowed` states of `name`: log Z, and log dZ by all cells, end to end."""
        variable = self.model.numbers[name]
        weight = self.weights.get(variable)
        if not isinstance(weight, int):
            weight = tuple((engine.log_weights(weight, len(allowed)) + log_of(allowed)).tolist())
        elif not allowed[weight]:
            return -inf, np.full(sum(table.size for table in self.model.problem.tables), -inf)
        return engine.table_derivatives(self.solver, {**self.weights, variable: weight})

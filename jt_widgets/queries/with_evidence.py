"""A junction tree with evidence entered, where every question beyond the marginals starts."""

from collections.abc import Mapping, Sequence
from math import inf, log
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from jt_widgets import engine
from jt_widgets.compile.compilation import Compilation
from jt_widgets.compile.compiled_network import CompiledNetwork
from jt_widgets.compile.relevance import relevant_parts
from jt_widgets.engine import Solver, Weights
from jt_widgets.model.samples import Seed, blank_samples, draw_forward, generator, number_type
from jt_widgets.queries.posterior import Posterior
from jt_widgets.support.arguments import whole_number
from jt_widgets.support.arrays import Array, log_of
from jt_widgets.support.memory import too_large
from jt_widgets.support.names import listing

if TYPE_CHECKING:
    from jt_widgets.compile.continuous.discretisation import Discretisation

# Cells are rough if a probability is off by over the first, or a mean by the second times its deviation.
_ROUGH, _ROUGH_MEAN = 0.02, 0.02


class TreeWithEvidence(NamedTuple):
    """A compiled network with findings that are known to be possible.

    In `weights`, each target marginal has become the likelihood that brings it about.
    `whole` is the tree's own solver, unless the question is better put to a part of the model.
    A model that has numbers is compiled from its `cells`, so hidden variables follow its own.
    """

    compiled: CompiledNetwork
    whole: Solver | None
    weights: Weights
    cells: "Discretisation | None" = None

    def caveat(self, posterior: Posterior) -> str:
        """How far to trust an answer from this tree. The query's `posterior` may be surer, by simulation."""
        if self.cells is None:
            return ""
        own = self.marginals()
        rough = [name for name in posterior if np.abs(own[name] - posterior.marginals[name]).max() > _ROUGH]
        for name in filter(posterior.network.real_valued.__contains__, posterior):
            found, right = self.cells.with_masses(name, own[self.cells.hidden(name)]), posterior[name].density
            rough += [name] * (
                abs(found.mean - right.mean) > _ROUGH_MEAN * right.std + 1e-9 * abs(right.mean)
            )
        if not rough:
            return posterior.caveat
        titles = listing(dict.fromkeys(posterior.network.titles[name] for name in rough))
        return (
            "Only rough: this model's numbers are too tightly linked for fine cells. "
            f"Unlike a query, which also simulates, this answer is well off on {titles}."
        )

    def over_everything(self, most_cells: float) -> tuple[Solver, Weights]:
        """A solver of all variables, and its findings. Rules above `most_cells` come in pieces."""
        compiled = self.compiled
        if self.whole and (compiled.uses_drawn_tree or most_cells < inf):
            return self.whole, self.weights
        (model, weights), _ = relevant_parts(
            compiled.network, self.weights, list(compiled.network), (), most_cells
        )
        return compiled.solver_for(model), weights

    def marginals(self) -> Mapping[str, Array]:
        return self.compiled.layout.by_variable(self.flat_given({}))

    def flat_given(self, seen: Weights) -> Array:
        """All marginals end to end, with these findings too."""
        found = engine.marginals(*self._replace(weights={**self.weights, **seen}).over_everything(0), {})
        assert found is not None
        return found.flat[: self.compiled.layout.offsets[-1]]

    def table_derivatives(self, name: str, allowed: Array) -> tuple[float, Array]:
        """With the states of `name` weighted by `allowed`: log Z, and log dZ by all cells of full tables."""
        compiled, variable = self.compiled, self.compiled.network.numbers[name]
        solver = self.whole if compiled.uses_drawn_tree else None
        if solver is None:
            problem = Compilation.of(compiled.network, inf).problem
            solver = Solver(problem, compiled.drawn.tree, compiled.memory_limit)
        weight, log_scale = self.weights.get(variable), 0.0
        if not isinstance(weight, int):
            weight = tuple((engine.log_weights(weight, len(allowed)) + log_of(allowed)).tolist())
        elif not allowed[weight]:
            return -inf, np.full(sum(table.size for table in solver.problem.tables), -inf)
        else:
            log_scale = log(allowed[weight])
        log_z, logs = engine.table_derivatives(solver, {**self.weights, variable: weight})
        return log_z + log_scale, logs + log_scale if log_scale else logs

    def drawn_states(self, count: int, seed: Seed) -> dict[str, NDArray[Any]]:
        """Draw cases. If the whole tree does not fit, the findings' ancestors get one and the rest follow."""
        random, count = generator(seed), whole_number(count, "The number of samples")
        compiled, network, solver, weights = self.compiled, self.compiled.network, self.whole, self.weights
        names: Sequence[str] = list(network)
        if solver is None or (network.log_total is not None and not solver.fits()):
            (model, weights), _ = relevant_parts(
                network, weights, network.ancestral_set(names[v] for v in weights)
            )
            solver, names = compiled.solver_for(model), model.names
        # The state numbers and their names, beside what the tree keeps.
        variable_count = len(network) + len(solver.problem.state_counts) - len(names)
        need = count * (number_type(network).itemsize * variable_count + 8 * (len(network) + 3))
        need += solver.plan.memory if solver is self.whole and solver.fits() else 0
        if need > (limit := solver.memory_limit):
            advice = "Draw them in several calls, each with its own seed"
            raise too_large(f"Drawing {count:,} samples", need, limit, advice)
        drawn = blank_samples(network, count, len(solver.problem.state_counts))
        engine.draw_assignments(solver, weights, drawn, random, compiled.work_limit)
        states = dict(zip(names, drawn, strict=False))
        return draw_forward(network, states, count, random)

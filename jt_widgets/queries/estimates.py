"""What the cells or a simulation say of each variable, with how far off that may be."""

from dataclasses import dataclass, replace
from functools import cached_property
from math import sqrt

import numpy as np

from jt_widgets.compile.continuous.discretisation import Discretisation
from jt_widgets.compile.continuous.weighting import WeightedRuns
from jt_widgets.equations.cutting import HAIR, cuts_for
from jt_widgets.model import Evidence, Network
from jt_widgets.model.moments import has_moment
from jt_widgets.queries.posterior import Belief, Posterior
from jt_widgets.support.arrays import Array, sum_by
from jt_widgets.support.piecewise import Piecewise

# A simulation's error is this many standard errors.
_STANDARD_ERRORS = 3
_SIMULATED_CELLS, _RUNS_FOR_CUTS = 128, 4096
# A cell at the end of the range that the first guess made this unlikely may hide a posterior beyond it.
_EDGE_OF_REACH = 1e-60
# A spread of under this share of a usual cell counts as none.
_RESOLUTION = 1e-3


@dataclass(frozen=True)
class Solved:
    """A discretisation, and the posterior of its network."""

    cells: Discretisation
    posterior: Posterior

    @property
    def log_z(self) -> float:
        """The log of P(e) in the model's own terms."""
        return self.posterior.log_z + self.cells.log_scale(self.posterior.marginals)

    @property
    def seen_at_atoms(self) -> set[str]:
        """The variables whose observed number has a probability of its own, rather than a density."""
        program, marginals = self.cells.program, self.posterior.marginals
        atoms = (name for name in program.observed if marginals[program.hidden(name)][0] > 0.5)
        return {program.operations[name].owner for name in atoms}

    @cached_property
    def densities(self) -> dict[str, Piecewise]:
        cells, marginals = self.cells, self.posterior.marginals
        return {name: cells.with_masses(name, marginals[cells.hidden(name)]) for name in cells.cells}


def from_cells(fine: Solved, coarse: Solved | None, least_error: float) -> dict[str, Belief]:
    """Each variable's belief, whose error is its difference from the answer on half as many cells.

    Halving the cells about quadruples the true error, so that overstates it about three times.
    """
    network, beliefs = fine.cells.program.network, {}
    for name, density in fine.densities.items():
        ends = np.array([0, -1])[fine.cells.cells[name].masses[[0, -1]] < _EDGE_OF_REACH]
        least_error = max(least_error, (density.masses * density.is_spread)[ends].sum())
    for name in network:
        found = fine.posterior.marginals.get(name, np.empty(0))
        errors = np.abs(found - coarse.posterior.marginals.get(name, 0)) if coarse else np.ones(len(found))
        errors = np.maximum(errors, least_error if least_error > 1e-9 else 0) * (np.count_nonzero(found) > 1)
        belief = Belief(found, errors, errors.max(initial=0))
        if name in fine.densities and (network.states[name].bounds is not None or not len(found)):
            other, prior = coarse.densities[name] if coarse else None, fine.cells.cells[name]
            belief = belief._replace(resolution=_RESOLUTION * float(prior.masses**2 @ prior.stds))
            belief = _with_density(belief, fine.densities[name], other, least_error)
        beliefs[name] = belief
    return beliefs


def _with_density(belief: Belief, density: Piecewise, coarse: Piecewise | None, least_error: float) -> Belief:
    if coarse is None:
        return belief._replace(error=1.0, density=density, mean_error=density.std, std_error=density.std)
    is_wide = density.is_spread & (density.widths > max(belief.resolution, _RESOLUTION * density.std))
    edges = density.upper[:-1][is_wide[:-1] & (is_wide | (density.widths == 0))[1:] | density.is_whole]
    above, other = (own.masses @ own.shares_above(edges, HAIR * np.abs(edges)) for own in (density, coarse))
    # Both may have put a sharp posterior in the same cell, so the shape within a likely cell is unsure.
    likeliest = density.masses[is_wide].max(initial=0)
    belief = belief._replace(error=max(belief.error, np.abs(above - other).max(initial=0), likeliest**3 / 2))
    unsure = max(float(density.masses**2 @ density.stds), least_error * density.std)
    return belief._replace(
        density=density,
        mean_error=max(abs(density.mean - coarse.mean), unsure),
        std_error=max(abs(density.std - coarse.std), unsure),
    )


def from_runs(network: Network, evidence: Evidence, simulated: WeightedRuns) -> dict[str, Belief]:
    """Each variable's belief, as the weighted share of the runs."""
    (runs, weights, _), beliefs = simulated, {}
    squares, unseen = weights**2, _STANDARD_ERRORS / simulated.effective_size
    for name, states in network.states.items():
        belief = Belief(np.empty(0), np.empty(0), 0.0)
        if states:
            found, own = (sum_by(runs.states[name], values, len(states)) for values in (weights, squares))
            found /= found.sum()
            variances = np.maximum(own * (1 - 2 * found) + found**2 * squares.sum(), 0)
            errors = _STANDARD_ERRORS * np.sqrt(variances) + unseen
            errors *= not isinstance(evidence.get(name), str | float)
            belief = Belief(found, errors, errors.max())
        if name in network.real_valued or (name in network.untabulated and not states):
            belief = _with_values(belief, runs.numbers[name], weights)
        beliefs[name] = belief
    return beliefs


def _with_values(belief: Belief, values: Array, weights: Array) -> Belief:
    step = len(values) // _RUNS_FOR_CUTS + 1
    cuts = cuts_for(values[::step], weights[::step] + 1e-300, _SIMULATED_CELLS)
    is_whole = cuts.is_whole and bool((values == np.round(values)).all())
    cells, hairs = cuts._replace(low=values.min(), high=values.max(), is_whole=is_whole).cells()
    places = np.searchsorted(cells.lower[1:] + hairs, values, side="right")
    masses, sums = (sum_by(places, own, len(cells.lower)) for own in (weights, weights * values))
    density = replace(cells, masses=masses).with_means(sums / np.maximum(masses, 1e-300))
    if not density.std:
        return belief._replace(density=density)
    scores, squares = ((values - density.mean) / density.std) ** 2, weights**2
    return belief._replace(
        error=max(belief.error, _STANDARD_ERRORS * np.sqrt(squares.sum()) / 2),
        density=density,
        mean_error=_STANDARD_ERRORS * density.std * sqrt(squares @ scores),
        std_error=_STANDARD_ERRORS * density.std * sqrt(squares @ (scores - 1) ** 2) / 2,
    )


def with_likelihood_error(belief: Belief, share: float) -> Belief:
    """A belief with the errors that follow if the findings' likelihood may be off by a share of itself."""
    found, density = belief.probabilities, belief.density
    errors = belief.errors + share * found * (1 - found)
    spread = density.std if density else 0
    return belief._replace(
        errors=errors,
        error=min(max(belief.error + share / 4 * bool(spread), errors.max(initial=0)), 1),
        mean_error=belief.mean_error + share * spread / 2,
        std_error=belief.std_error + share * spread / 2,
    )


def better(by_cells: Belief, by_runs: Belief) -> Belief:
    """The surer of two beliefs. The runs have no bias, so they also check the cells' error."""
    errors = np.maximum(
        by_cells.errors, np.abs(by_cells.probabilities - by_runs.probabilities) - by_runs.errors
    )
    checked = by_cells._replace(errors=errors, error=max(by_cells.error, errors.max(initial=0)))
    if (own := by_cells.density) and (other := by_runs.density) and has_moment(own, 2):
        checked = checked._replace(
            mean_error=max(checked.mean_error, abs(own.mean - other.mean) - by_runs.mean_error),
            std_error=max(checked.std_error, abs(own.std - other.std) - by_runs.std_error),
        )
    # The cells overstate their error, and runs understate theirs in a heavy tail.
    if checked.doubt <= 2 * by_runs.doubt and checked.error <= 2 * by_runs.error:
        return checked
    # A state that no run reached is not impossible, if the cells have it.
    unseen = np.minimum(by_cells.probabilities, by_runs.errors / 3) * (by_runs.probabilities == 0)
    errors = by_runs.errors * ((by_cells.probabilities > 0) | (by_runs.probabilities > 0))
    return by_runs._replace(probabilities=by_runs.probabilities * (1 - unseen.sum()) + unseen, errors=errors)

"""From findings to a posterior: on the whole tree if it fits, and otherwise on the part that matters."""

from collections.abc import Sequence
from contextlib import suppress
from math import inf
from typing import NamedTuple

from jt_widgets import engine
from jt_widgets.compile.compiled_network import CompiledNetwork
from jt_widgets.compile.findings import Findings, numbered_findings
from jt_widgets.compile.relevance import Part, relevant_parts
from jt_widgets.compile.state_offsets import Layout
from jt_widgets.engine import Progress, Solver, Weights
from jt_widgets.model import Evidence, Likelihood
from jt_widgets.queries.conflicts import conflict_error, has_weight
from jt_widgets.queries.posterior import Posterior
from jt_widgets.support.arrays import Array
from jt_widgets.support.errors import Error, TooLargeError
from jt_widgets.support.messages import worded


class ExactSource(NamedTuple):
    """What an exact posterior needs to answer more.

    In `weights`, each target marginal has become the likelihood that brings it about. `log_weight` leaves out
    the `rest` of the model, which did not bear on the marginals.
    """

    compiled: CompiledNetwork
    evidence: Evidence
    weights: Weights
    log_weight: float
    rest: Part | None = None

    @property
    def log_z(self) -> float:
        compiled, log_z = self.compiled, self.log_weight
        if self.rest:
            log_z += engine.log_weight(
                compiled.solver_for(self.rest.model), self.rest.weights, compiled.work_limit
            )
        total = compiled.log_total
        if total is None or any(isinstance(finding, Likelihood) for finding in self.evidence.values()):
            return log_z
        # Rounding must not lift P(e) above 1, nor move it from 1 when there is no evidence.
        return min(log_z, total) if self.evidence else total

    @property
    def log_total(self) -> float:
        with suppress(TooLargeError):
            return self.compiled.total()
        raise TooLargeError(
            "P(e) needs the weight of this Markov network with no evidence, which would pass the memory "
            "limit. "
            + worded(
                python="Compare log_z between queries instead, or raise memory_limit.",
                widget="Remove some variables or edges.",
            )
        )

    def joint(self, variables: tuple[str, ...], work_limit: float | None) -> Array:
        compiled = self.compiled
        if compiled.fits():
            return engine.joint(
                compiled.solver, self.weights, [compiled.network.numbers[n] for n in variables]
            )
        (model, weights), _ = relevant_parts(compiled.network, self.weights, variables)
        numbers = [model.numbers[name] for name in variables]
        return engine.joint(
            compiled.solver_for(model),
            weights,
            numbers,
            compiled.work_limit if work_limit is None else work_limit,
        )


def whole_posterior(
    compiled: CompiledNetwork,
    solver: Solver,
    findings: Findings,
    work_limit: float,
    progress: Progress | None,
) -> Posterior:
    """The posterior of all variables, from the solver of the whole model."""
    evidence, weights, targets = findings
    if (compiled.log_total is None or compiled.log_total == -inf) and solver.fits():
        compiled.total(solver)
    found = engine.marginals(solver, weights, targets, work_limit, progress)
    if found is None:
        raise _impossible(compiled, solver if solver.fits() else None, evidence, work_limit, progress)
    if not evidence and compiled.log_total is None:
        compiled.log_total = found.log_z
    source = ExactSource(compiled, evidence, found.weights, found.log_z)
    return Posterior(compiled.layout, evidence, found.flat[: compiled.layout.offsets[-1]], source)


def partial_posterior(
    compiled: CompiledNetwork,
    findings: Findings,
    parts: tuple[Part, Part],
    work_limit: float,
    progress: Progress | None,
) -> Posterior:
    """The posterior of all variables in the first of `parts`. The second is only shown to be possible."""
    network, ((model, weights), rest) = compiled.network, parts
    targets = model.renumbered(findings.targets)
    found = engine.marginals(compiled.solver_for(model), weights, targets, work_limit, progress)
    if found is None or not has_weight(rest, {}, compiled.memory_limit, work_limit, progress):
        raise _impossible(compiled, None, findings.evidence, work_limit, progress)
    fitted = {network.numbers[model.names[own]]: found.weights[own] for own in targets}
    source = ExactSource(compiled, findings.evidence, {**findings.weights, **fitted}, found.log_z, rest)
    layout = Layout(network, model.names)
    return Posterior(layout, findings.evidence, found.flat[: layout.offsets[-1]], source)


def parts_for(compiled: CompiledNetwork, findings: Findings, asked: Sequence[str]) -> tuple[Part, Part]:
    """The part of the model that is relevant to `asked`, and the rest."""
    held = [name for name in findings.evidence if compiled.network.numbers[name] in findings.targets]
    return relevant_parts(compiled.network, findings.weights, asked, held)


def _impossible(
    compiled: CompiledNetwork,
    whole: Solver | None,
    evidence: Evidence,
    work_limit: float,
    progress: Progress | None,
) -> Error:
    """The error that names the findings which clash. `whole` is the tree's solver, if it fits."""

    def is_possible(some: Evidence) -> bool | None:
        _, weights, targets = findings = numbered_findings(compiled.network, some)
        if whole:
            return (
                engine.marginals(whole, weights, targets) is not None
                if targets
                else whole.log_z(weights) > -inf
            )
        with suppress(TooLargeError):
            return all(
                has_weight(part, part.model.renumbered(targets), compiled.memory_limit, work_limit, progress)
                for part in parts_for(compiled, findings, ())
            )
        return None

    return conflict_error(compiled.network, evidence, is_possible)

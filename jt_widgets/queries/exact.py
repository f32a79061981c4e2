"""From findings to a posterior: on the whole tree if it fits, and otherwise on the part that matters."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from math import inf
from typing import NamedTuple

from jt_widgets import engine
from jt_widgets.compile.compiled_network import CompiledNetwork
from jt_widgets.compile.findings import Findings, numbered_findings
from jt_widgets.compile.relevance import Part, relevant_parts
from jt_widgets.compile.state_offsets import Layout
from jt_widgets.engine import Constraints, Progress, Solver, Weights
from jt_widgets.model import Evidence, Likelihood
from jt_widgets.queries.conflicts import allowed_states, conflict_error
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
        limit = compiled.work_limit if work_limit is None else work_limit
        return engine.joint(compiled.solver_for(model), weights, [model.numbers[n] for n in variables], limit)


class ExactQuery(NamedTuple):
    """Findings on a compiled network, with the seconds that conditioning may take, and who follows that."""

    compiled: CompiledNetwork
    findings: Findings
    work_limit: float = 0
    progress: Progress | None = None

    def on_whole(self, solver: Solver) -> Posterior:
        """The posterior of all variables, from the solver of the whole model."""
        compiled, (evidence, weights, targets), work_limit, progress = self
        if (compiled.log_total is None or compiled.log_total == -inf) and solver.fits():
            compiled.total(solver)
        found = engine.marginals(solver, weights, targets, work_limit, progress)
        if found is None:
            raise self._impossible(solver if solver.fits() else None)
        if not evidence and compiled.log_total is None:
            compiled.log_total = found.log_z
        source = ExactSource(compiled, evidence, found.weights, found.log_z)
        return Posterior(compiled.layout, evidence, found.flat[: compiled.layout.offsets[-1]], source)

    def parts(self, asked: Sequence[str]) -> tuple[Part, Part]:
        """The part of the model that is relevant to `asked`, and the rest."""
        network, (evidence, weights, targets) = self.compiled.network, self.findings
        held = [name for name in evidence if network.numbers[name] in targets]
        return relevant_parts(network, weights, asked, held)

    def on_part(self, part: Part, rest: Part) -> Posterior:
        """The posterior of all variables in `part`. The `rest` is only shown to be possible."""
        compiled, findings, work_limit, progress = self
        model, targets = part.model, part.model.renumbered(findings.targets)
        found = engine.marginals(compiled.solver_for(model), part.weights, targets, work_limit, progress)
        if found is None or not self._has_weight(rest, {}):
            raise self._impossible(None)
        fitted = {compiled.network.numbers[model.names[own]]: found.weights[own] for own in targets}
        source = ExactSource(compiled, findings.evidence, {**findings.weights, **fitted}, found.log_z, rest)
        layout = Layout(compiled.network, model.names)
        return Posterior(layout, findings.evidence, found.flat[: layout.offsets[-1]], source)

    def _has_weight(self, part: Part, targets: Mapping[int, Array]) -> bool:
        """Whether a part is possible under its findings, and can have the marginals `targets`."""
        problem, weights = part.model.problem, part.weights
        # A search among the zeros needs no tree, and mostly ends at once.
        constraints = Constraints(problem, range(len(problem.state_counts)))
        verdict = constraints.allow(allowed_states(problem, weights, targets))
        if verdict is False or (verdict and not targets):
            return verdict
        # Only tables with zeros decide what is possible, and their tree is often far smaller.
        kept = [number for number, table in enumerate(problem.tables) if not table.all()]
        scopes, tables = tuple(problem.scopes[n] for n in kept), tuple(problem.tables[n] for n in kept)
        solver = Solver(replace(problem, scopes=scopes, tables=tables), None, self.compiled.memory_limit)
        return engine.marginals(solver, weights, targets, self.work_limit, self.progress) is not None

    def _impossible(self, whole: Solver | None) -> Error:
        """The error that names the findings which clash. `whole` is the tree's solver, if it fits."""
        network = self.compiled.network

        def is_possible(some: Evidence) -> bool | None:
            _, weights, targets = findings = numbered_findings(network, some)
            if whole and targets:
                return engine.marginals(whole, weights, targets) is not None
            if whole:
                return whole.log_z(weights) > -inf
            with suppress(TooLargeError):
                parts = self._replace(findings=findings).parts(())
                return all(self._has_weight(part, part.model.renumbered(targets)) for part in parts)
            return None

        return conflict_error(network, self.findings.evidence, is_possible)

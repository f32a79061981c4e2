"""From named findings to a posterior, or to an error that says why there is none."""

from collections.abc import Mapping
from contextlib import suppress
from math import inf
from typing import Any, NamedTuple

from jt_widgets import engine
from jt_widgets.engine import Progress, Solver, Weights
from jt_widgets.model import Likelihood
from jt_widgets.queries.compilation import Compilation
from jt_widgets.queries.conflicts import contradiction, impossible_evidence
from jt_widgets.queries.posterior import Posterior
from jt_widgets.support.arrays import Array
from jt_widgets.support.errors import TooLargeError


class Total:
    """A model's log weight with no findings, found once. Its solver holds no tables between calls."""

    def __init__(self, model: Compilation, solver: Solver, work_limit: float) -> None:
        self.known, self.solver, self.work_limit = model.log_total, solver, work_limit

    def value(self, solver: Solver | None = None) -> float:
        if self.known is None:
            self.known = engine.log_weight(solver or self.solver, {}, self.work_limit)
        if self.known == -inf:
            raise contradiction()
        return self.known


class ExactSource(NamedTuple):
    """What an exact posterior needs to answer more, without keeping its tree's tables alive."""

    model: Compilation
    total: Total
    weights: Weights

    def log_total(self) -> float:
        with suppress(TooLargeError):
            return self.total.value()
        raise TooLargeError(
            "P(e) needs the weight of this Markov network with no evidence, which would pass the memory "
            "limit. Compare log_z between queries instead, or raise memory_limit."
        )

    def joint(self, variables: tuple[str, ...]) -> Array:
        numbers = [self.model.numbers[name] for name in variables]
        return engine.joint(self.total.solver, self.weights, numbers, self.total.work_limit)


def exact_posterior(
    model: Compilation,
    solver: Solver,
    total: Total,
    given: Mapping[Any, Any] | None,
    work_limit: float,
    progress: Progress | None,
) -> tuple[Posterior, Weights]:
    """The weights are the findings, with each target marginal as the likelihood that brings it about."""
    evidence, weights, targets = model.findings(given)
    if (total.known is None or total.known == -inf) and solver.fits():
        total.value(solver)
    found = engine.marginals(solver, weights, targets, work_limit, progress)
    if found is None:
        raise impossible_evidence(model, solver, evidence, work_limit, progress)
    weights, log_z, flat = found
    if not evidence and total.known is None:
        total.known = log_z
    # Rounding must not lift P(e) above 1, nor move it from 1 when there is no evidence.
    is_off = total.known is not None and (log_z > total.known or not evidence)
    if is_off and not any(isinstance(finding, Likelihood) for finding in evidence.values()):
        log_z = total.value()
    return Posterior(model, evidence, flat, log_z, ExactSource(model, total, weights)), weights

"""What a method finds, and the posterior that presents it."""

from collections.abc import Mapping
from functools import cached_property
from itertools import repeat
from math import nan
from typing import NamedTuple

import numpy as np

from jt_widgets.compile.state_offsets import Layout
from jt_widgets.model import Evidence, Network
from jt_widgets.queries import Posterior
from jt_widgets.support.arrays import Array, read_only
from jt_widgets.support.display import Records
from jt_widgets.support.errors import Error
from jt_widgets.support.immutable import FrozenDict
from jt_widgets.support.messages import worded

# Some methods solve small models exactly in each iteration. This limits the work on those.
MOST_TERMS = 6_000_000


class ApproximationError(Error):
    """The method does not suit this model or question. It does not say that the evidence is impossible."""


class Estimate(NamedTuple):
    """What a method finds: the marginals end to end, and its log Z.

    `effort` follows the method's name in the summary. `doubt` says why not to trust the numbers.
    """

    flat: Array
    log_z: float
    diagnostics: dict[str, float]
    effort: str
    doubt: str | None
    errors: Array | None = None


class _MarginalsOnly(NamedTuple):
    """The source of an approximate posterior, which knows the totals but no joint table."""

    log_z: float
    log_total: float

    def joint(self, variables: tuple[str, ...], work_limit: float | None) -> Array:
        raise ApproximationError(
            worded(
                python="An approximate posterior has marginals only. For a joint, multiply a marginal by "
                "those that follow once each of its states is observed, or use jt.JunctionTree.",
                widget="An approximate method gives no joint table. Observe a state, and read the bars.",
            )
        )


class Approximation(Posterior):
    """A `Posterior` whose marginals are estimates, as `jt.approximate` gives it. It refuses `joint`.

    A marginal is exactly 0 only for a state that is proved impossible. `log_z` is the Bethe estimate for
    loopy propagation and a lower bound for mean field. It is NaN for Gibbs sampling and for messages that did
    not settle, and so is `evidence_probability` in a Markov network with findings.

    `summary` says in a sentence how the `method` went, and `diagnostics` has figures such as "iterations" and
    "R-hat". `converged` is False if the method did not settle, or if a check distrusts it:

    - Propagation: the opposite start ends over 0.05 away, a possible state is driven to 0, or an impossible
      one is believed.
    - Mean field: another start ends over 0.05 away, or loopy propagation does over 0.1.
    - The samplers: the effective sample size is under 200, likelihood weighting missed over 2% of the
      probability, or Gibbs sampling has an R-hat over 1.05 or could not reach a possible state.

    >>> jt.approximate(jt.examples.burglary()).summary
    'Approximate: loopy belief propagation, converged at iteration ...'
    """

    method: str
    converged: bool
    diagnostics: Mapping[str, float]
    summary: str
    _errors: Array | None = None

    def __init__(
        self, network: Network, evidence: Evidence, method: str, found: Estimate, summary: str
    ) -> None:
        layout = Layout(network)
        source = _MarginalsOnly(found.log_z, nan if network.log_total is None else network.log_total)
        # The estimate goes on to the helper variables of any noisy rules.
        own = slice(layout.offsets[-1])
        super().__init__(layout, evidence, found.flat[own], source, exact=False)
        self._set(method=method, converged=found.doubt is None, diagnostics=FrozenDict(found.diagnostics))
        self._set(summary=summary, caveat=summary)
        if found.errors is not None:
            largest = 100 * found.errors[own].max(initial=0)
            caveat = summary + f" Standard errors reach {largest:.2g} percentage points."
            self._set(_errors=read_only(found.errors[own]), caveat=caveat)
        if evidence:
            self._set(weight_sign="≥" if "bound" in found.diagnostics else "≈")

    @cached_property
    def standard_errors(self) -> Mapping[str, Array] | None:
        """The samplers' standard errors, laid out like `marginals`, or None for the other methods.

        That of a state that may be possible is at least 1 / effective sample size.
        """
        return None if self._errors is None else self._layout.by_variable(self._errors)

    def __eq__(self, other: object) -> bool:
        return (
            isinstance(other, Approximation)
            and (self.method, self.evidence, self.network) == (other.method, other.evidence, other.network)
            and all(np.allclose(row, other.marginals[name], 0, 1e-10) for name, row in self.marginals.items())
        )

    __hash__ = Posterior.__hash__

    def records(self) -> Records:
        names, rows = super().records()
        errors = repeat(nan) if self._errors is None else self._errors.tolist()
        marked = (
            (*row, error, self.method, self.converged) for row, error in zip(rows, errors, strict=False)
        )
        return [*names, "standard_error", "method", "converged"], marked

    def __repr__(self) -> str:
        return f"<Posterior: {len(self):,} variables, {len(self.evidence):,} findings. {self.summary}>"

"""`jt.approximate`, and the table of the methods that it can run."""

from collections.abc import Callable, Mapping
from inspect import signature
from typing import Any, NamedTuple

import numpy as np

from jt_widgets.approximation.estimate import Approximation, Estimate
from jt_widgets.approximation.expectation_propagation import expectation_propagation
from jt_widgets.approximation.gibbs import gibbs
from jt_widgets.approximation.likelihood_weighting import likelihood_weighting
from jt_widgets.approximation.loopy import loopy
from jt_widgets.approximation.mean_field import mean_field
from jt_widgets.approximation.reduced import Reduced
from jt_widgets.compile.shown_states import ON_SHOWN_TABLES, over_shown_states
from jt_widgets.io.interop import as_network
from jt_widgets.model import Likelihood, Network
from jt_widgets.model.evidence import checked_evidence
from jt_widgets.model.samples import Seed, generator
from jt_widgets.support.errors import ModelError
from jt_widgets.support.immutable import FrozenDict
from jt_widgets.support.names import suggestion


class _Method(NamedTuple):
    """An approximate method: its function, its name in a sentence, and its hint in the workbench."""

    run: Callable[..., Estimate]
    title: str
    description: str
    needs_arcs: bool = False


_METHODS = {
    "loopy": _Method(
        loopy,
        "loopy belief propagation",
        "Passes messages as if there were no loops. Quick, and exact on trees.",
    ),
    "mean-field": _Method(
        mean_field, "mean field", "Fits independent variables or clusters, and bounds log Z from below."
    ),
    "expectation-propagation": _Method(
        expectation_propagation,
        "expectation propagation",
        "Keeps a spanning tree exact. Slower than loopy propagation, and usually closer.",
    ),
    "likelihood-weighting": _Method(
        likelihood_weighting,
        "likelihood weighting",
        "Samples a Bayesian network from parents to children. Suits evidence that is not rare.",
        needs_arcs=True,
    ),
    "gibbs": _Method(gibbs, "Gibbs sampling", "Resamples a few variables at a time, in many chains."),
}
METHODS: Mapping[str, str] = FrozenDict({name: method.description for name, method in _METHODS.items()})


def methods_for(network: Network) -> list[str]:
    """The names of the methods that apply to this kind of network."""
    has_tables = len(network.nodes) == len(network)
    return [name for name, method in _METHODS.items() if has_tables or not method.needs_arcs]


@np.errstate(under="ignore")
def approximate(
    network: object,
    evidence: Mapping[Any, object] | None = None,
    method: str = "loopy",
    seed: Seed = 0,
    **options: object,
) -> Approximation:
    """Estimate every variable's marginal, in a model that is too large for exact inference.

    The states that the findings and the tables' zeros rule out are removed first. Read `converged` or
    `summary` before the numbers. Where a default is a range, larger models get the smaller number.

    Args:
        network: A Bayesian or Markov network. An equation counts as its `table` over the shown intervals.
        evidence: States or `jt.Likelihood`s, by variable. A `jt.Marginal` is refused.
        method: "loopy", "expectation-propagation", "mean-field", "likelihood-weighting" or "gibbs".
        seed: The same seed gives the same answer.
        **options: "loopy" takes `damping=0.5`, `tolerance=1e-8` and `iterations=1000`; without loops it runs
            undamped until it is exact. "expectation-propagation" takes `damping=0.5`, `tolerance=1e-6`,
            `iterations` (50 to 300) and `tree`, a list of pairs of variables. The default tree has the
            greatest mutual information, and `tree=[]` gives loopy propagation. "mean-field" takes
            `tolerance=1e-7`, `iterations` (20 to 500) and `clusters`, lists of variables that are solved
            exactly. Variables that share a table with zeros always share a cluster. "likelihood-weighting"
            takes `samples` (5,000 to 100,000). "gibbs" takes `chains=32` and `sweeps` (60 to 400), and first
            discards half as many.

    Raises:
        ImpossibleEvidenceError: No assignment fits the findings. Its `conflict` is a minimal set of them.
        ApproximationError: The method does not suit the model, finds no sample, or needs over 6 million terms
            for its tree or a cluster.

    >>> posterior = jt.approximate(jt.examples.burglary(), {"JohnCalls": "yes"})
    >>> posterior.converged, posterior.exact, round(posterior["Burglary"]["yes"], 4)
    (True, False, 0.0163)
    """
    if not isinstance(method, str) or method not in _METHODS:
        raise ModelError(f"There is no method {method!r}. {suggestion(str(method), METHODS)}")
    run, title, *_ = _METHODS[method]
    known = [name for name, found in signature(run).parameters.items() if found.kind is found.KEYWORD_ONLY]
    if unknown := options.keys() - known:
        raise ModelError(f"{method!r} has no option {min(unknown)!r}. {suggestion(min(unknown), known)}")
    model = as_network(network)
    reduced = Reduced(*over_shown_states(model, checked_evidence(model, evidence)))
    found = _whole(reduced, run(reduced, generator(seed), **options))
    ending = f" has not converged: {found.doubt}" if found.doubt else f", {found.effort}"
    if not found.doubt and found.errors is None:
        ending += "; its error is unknown, and can be large"
    summary = f"Approximate: {title}{ending}." + f" {ON_SHOWN_TABLES}" * (not model.is_exact)
    return Approximation(reduced.network, reduced.evidence, method, found, summary)


def _whole(reduced: Reduced, found: Estimate) -> Estimate:
    """Put the states that were ruled out back in. They alone get exactly 0."""
    flat = reduced.expanded(reduced.problem.normalised(found.flat).clip(np.finfo(float).tiny))
    found = found._replace(flat=flat)
    if found.errors is not None:
        found = found._replace(errors=reduced.expanded(found.errors))
    elif not reduced.confirmed:
        found = found._replace(
            doubt=found.doubt or "the evidence may be impossible, as no case of it was found"
        )
    is_scaled = any(isinstance(finding, Likelihood) for finding in reduced.evidence.values())
    if (most := reduced.network.log_total) is not None and not is_scaled and found.log_z > most:
        found = found._replace(log_z=most)
    return found

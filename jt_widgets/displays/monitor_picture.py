"""A posterior as a picture of monitors. An approximate one says so."""

from collections.abc import Mapping
from math import isnan

from jt_widgets.approximation import Approximation
from jt_widgets.drawing.graph_scenes import network_scene
from jt_widgets.drawing.svg import Reading, scene_svg
from jt_widgets.model import Evidence, Likelihood, Network
from jt_widgets.model.evidence import describe_finding, finding_kind
from jt_widgets.queries import Posterior
from jt_widgets.support.numerals import from_log


def posterior_svg(network: Network, posterior: Posterior, interventions: Mapping[str, str]) -> str:
    """The monitors of `network`, which has all its positions and its arcs still uncut."""
    kinds = {name: finding_kind(found, network.states[name]) for name, found in posterior.evidence.items()}
    kinds |= dict.fromkeys(interventions, "intervened")
    readings = {name: Reading(row, kinds.get(name, "")) for name, row in posterior.marginals.items()}
    forced = "".join(f"do({name} = {state}). " for name, state in interventions.items())
    return scene_svg(network_scene(network, interventions), readings, forced + caption(posterior))


def caption(posterior: Posterior) -> str:
    states, sentences = posterior.network.states, []
    if isinstance(posterior, Approximation):
        sentences.append(posterior.summary)
        if posterior.standard_errors:
            largest = max(errors.max() for errors in posterior.standard_errors.values())
            sentences.append(f"Standard errors reach {100 * largest:.2g} percentage points.")
    if not posterior.evidence:
        return " ".join([*sentences, "No findings."])
    findings = (describe_finding(name, found, states[name]) for name, found in posterior.evidence.items())
    sentences.append(f"Given {'; '.join(findings)}.")
    # P(e) of a Markov network, or beside only some marginals, may take another long query,
    # which showing a value must not start.
    symbol = symbol_for(posterior.evidence) if posterior.network.is_directed else "Z(e)"
    if len(posterior) == len(states) and (weight := stated(symbol, posterior.log_z, posterior)):
        sentences.append(f"{weight}.")
    return " ".join(sentences)


def symbol_for(evidence: Evidence) -> str:
    """Likelihoods enter at the scale given, so with one above 1 the figure is no probability."""
    is_scaled_up = any(
        isinstance(found, Likelihood) and found.values.max() > 1 for found in evidence.values()
    )
    return "Weight(e)" if is_scaled_up else "P(e)"


def stated(symbol: str, log_value: float, posterior: Posterior | None) -> str | None:
    """Such as "P(e) = 0.25", with the sign for an estimate or a bound. None if the method has no figure."""
    if isnan(log_value):
        return None
    sign = "="
    if isinstance(posterior, Approximation) and posterior.evidence:
        sign = "≥" if "bound" in posterior.diagnostics else "≈"
    return f"{symbol} {sign} {from_log(log_value)}"

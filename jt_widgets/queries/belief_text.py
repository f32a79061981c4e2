"""Marginals and findings in words, as pictures, tables and the status line give them."""

from __future__ import annotations

from math import inf, isnan
from typing import TYPE_CHECKING

from jt_widgets.model import Document, Evidence, Likelihood, Network
from jt_widgets.model.evidence import describe_interventions, finding_kind
from jt_widgets.model.moments import has_moment
from jt_widgets.model.monitor_size import is_histogram, shows_mean
from jt_widgets.model.series import at, told
from jt_widgets.support.description import (
    Description,
    ResultCell,
    description,
    paragraph,
    table,
    variable_cell,
)
from jt_widgets.support.messages import on_screen, say, together
from jt_widgets.support.names import variable_listing
from jt_widgets.support.numerals import from_log, marked, percentages, plus_minus

if TYPE_CHECKING:
    from jt_widgets.queries.posterior import Distribution, Posterior

# Nearly every normal distribution has some tail outside its range.
_NEGLIGIBLE = 0.001
# A smaller error is left by floating point.
_NOISE = 1e-12


def describe_beliefs(document: Document, posterior: Posterior | None) -> Description:
    """A table of the marginals, or of the states if there is no posterior.

    The findings come first, since a long table is cut.
    """
    network, now = document.network, at(document, posterior.step if posterior else 0)
    given = {**now.interventions, **now.evidence}
    names = sorted(posterior or network, key=lambda name: name not in given)

    def row(name: str) -> list[ResultCell]:
        text = ", ".join(network.states[name])
        if posterior:
            text = marginal_text(posterior[name], bool(network[name].equation))
            text += "".join(f" ({tag})" for tag in estimate_tags(posterior, name))
        return [variable_cell(name, network.titles), text, *([given_kind(now, name)] if given else [])]

    shown = "states" if not posterior else "marginal" if posterior.exact else "approximate marginal"
    headings = ["variable", shown, *(["finding"] if given else [])]
    return description(
        paragraph(caption(document, posterior)),
        table("Marginals", headings, map(row, names), words=3, total=len(names)),
    )


def marginal_text(marginal: Distribution, has_equation: bool = False) -> str:
    """Such as "yes 20.0%, no 80.0%". A number has its mean first, and only that if its states are many."""
    sign = "" if moments_of(marginal) else estimate_sign(marginal)
    shares = percentages(marginal.values(), marginal.errors)
    states = ", ".join(
        f"{state} {marked(sign, share)}" for state, share in zip(marginal, shares, strict=True)
    )
    if not shows_mean(marginal.states, has_equation):
        return states
    if not moments_of(marginal):
        return f"{no_mean(has_equation)}: {states}"
    return f"mean {mean_text(marginal)}" + ("" if is_histogram(marginal.states) else f": {states}")


def moments_of(marginal: Distribution) -> tuple[float, float, float, float] | None:
    """The mean, the standard deviation, which may be infinite, and their errors. None if there is no mean."""
    if marginal.states.bounds is None or not has_moment(density := marginal.density, 1):
        return None
    std = density.std if has_moment(density, 2) else inf
    return density.mean, std, float(marginal.mean_error), float(marginal.std_error)


def mean_text(marginal: Distribution) -> str:
    """Such as "5,200 ± 800 g"."""
    if not (moments := moments_of(marginal)):
        return "unknown"
    return f"{estimate_sign(marginal)}{plus_minus(*moments)} {marginal.states.unit}".rstrip()


def no_mean(has_equation: bool) -> str:
    """An open interval leaves a mean unknown, and an equation's heavy tail leaves none."""
    return "no finite mean" if has_equation else "mean unknown"


def estimate_sign(marginal: Distribution) -> str:
    """What stands before the numbers of a variable that equations make inexact."""
    if marginal.is_rough:
        return "?"
    return "≈" if max(marginal.error, marginal.mean_error, marginal.std_error) > _NOISE else ""


def given_kind(document: Document, name: str) -> str:
    """The word for what is set on a variable, such as "observed", or "" if nothing is."""
    if name in document.evidence:
        return finding_kind(document.evidence[name], document.network.states[name])
    return "intervened" if name in document.interventions else ""


def given_text(document: Document) -> str:
    """The interventions and findings, as their chips have them."""
    network, sentences = document.network, []
    if document.interventions:
        sentences.append(describe_interventions(document.interventions) + ".")
    if findings := [text for *_, text in told(network, document.evidence)]:
        sentences.append(say("Given {}.", together("; ", findings)))
    return on_screen(together(" ", sentences), network.titles)


def unfilled_text(network: Network) -> str:
    """Names the nodes that have numbers which nobody gave, if there are any."""
    sentence = say("Not filled in: {}.", variable_listing(network.unfilled))
    return on_screen(sentence, network.titles) if network.unfilled else ""


def caption(document: Document, posterior: Posterior | None) -> str:
    """The sentences that go with some marginals: how far to trust them, what is given, and P(e)."""
    sentences = [unfilled_text(document.network)] if document.network.unfilled else []
    if posterior is not None and posterior.caveat:
        sentences.append(posterior.caveat)
    sentences.append(given_text(document) or "No findings.")
    if posterior is None or not posterior.evidence:
        return " ".join(sentences)
    # P(e) of a Markov network, or beside only some marginals, may take another long query,
    # which showing a value must not start.
    symbol = "Z(e)" if posterior.network.log_total is None else symbol_for(posterior.evidence)
    if len(posterior) == len(posterior.network) and (weight := stated(symbol, posterior.log_z, posterior)):
        sentences.append(f"{weight}.")
    return " ".join(sentences)


def symbol_for(evidence: Evidence) -> str:
    """The symbol for the weight of some evidence. With a number or a likelihood above 1 it is no chance."""
    if any(isinstance(found, float) for found in evidence.values()):
        return "Density(e)"
    is_scaled_up = any(
        isinstance(found, Likelihood) and found.values.max() > 1 for found in evidence.values()
    )
    return "Weight(e)" if is_scaled_up else "P(e)"


def stated(symbol: str, log_value: float, posterior: Posterior | None) -> str | None:
    """Such as "P(e) = 0.25", with the sign for an estimate or a bound. None if the method has no figure."""
    if isnan(log_value):
        return None
    sign = "=" if posterior is None else posterior.weight_sign
    if posterior is None or posterior.network.is_exact:
        return f"{symbol} {sign} {from_log(log_value)}"
    return f"{symbol} {sign} {from_log(log_value, 2)}" if posterior.evidence else f"{symbol} = 1"


def estimate_tags(posterior: Posterior, name: str) -> list[str]:
    """Says if a variable's numbers are rough, and how much of it lies beyond the range that is drawn."""
    if posterior.network.is_exact:
        return []
    share = 0 if isinstance(posterior.evidence.get(name), float) else posterior.outside(name)
    outside = f"{percentages([share, 1], [_NEGLIGIBLE])[0]} outside range"
    return ["rough"] * posterior[name].is_rough + [outside] * (share >= _NEGLIGIBLE)

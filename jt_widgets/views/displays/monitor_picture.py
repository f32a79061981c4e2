"""A posterior as a picture of monitors, or as a table. An approximate one says so."""

from collections.abc import Sequence
from dataclasses import replace

from jt_widgets.approximation import Approximation
from jt_widgets.decisions.advice import Advice
from jt_widgets.io.placement import placed
from jt_widgets.model import Document
from jt_widgets.model.evidence import finding_weights
from jt_widgets.model.monitor_size import shows_mean
from jt_widgets.model.series import at, steps_of
from jt_widgets.queries import Posterior
from jt_widgets.queries.belief_text import (
    caption,
    describe_beliefs,
    estimate_sign,
    estimate_tags,
    given_kind,
    mean_text,
    moments_of,
    no_mean,
)
from jt_widgets.support.numerals import about, amount, percentages
from jt_widgets.views.course_steps import Strip
from jt_widgets.views.displays.description_html import description_html
from jt_widgets.views.displays.strip_picture import strip_svg
from jt_widgets.views.scenes.graph_scenes import network_scene
from jt_widgets.views.svg import Reading, scene_svg


def monitors_table(document: Document, posterior: Posterior | None) -> dict[str, str]:
    """What a notebook shows in place of a picture that would be too large."""
    return {"text/html": description_html(describe_beliefs(document, posterior))}


def monitors_svg(
    document: Document,
    posterior: Posterior | None,
    advice: Advice | None = None,
    *,
    prior: Posterior | None = None,
    absent: str = "too costly",
    strips: Sequence[Strip] = (),
) -> str:
    """The network as monitors, over a caption. `absent` tags the variables that `posterior` lacks.

    The document's network has its arcs still uncut. A dynamic one also has `strips`.
    """
    step = posterior.step if posterior else 0
    network, now = placed(document.network), at(document, step)
    given = {**now.interventions, **now.evidence}
    sign = method_sign(posterior)

    # As on screen, a fallback and a decision have no ticks. With no findings they would tell nothing.
    priors = prior.marginals if prior and posterior and not sign and document.evidence else {}
    decisions = advice.options if advice else ()
    ticks = {name: priors[name] for name in posterior or () if name in priors and name not in decisions}

    def reading(name: str) -> Reading:
        states = network.states[name]
        weights = finding_weights(given[name], states) if name in given else None
        blank = Reading(finding=given_kind(now, name), weights=weights)
        if posterior is None or name not in posterior:
            return replace(blank, remark=absent if posterior else "")
        marginal, mean = posterior[name], ""
        if shows_mean(states, has_equation := bool(network[name].equation)):
            mean = sign + mean_text(marginal) if moments_of(marginal) else no_mean(has_equation)
        if mean and isinstance(value := given.get(name), float):
            mean = f"{amount(value)} {states.unit}".rstrip()
        return replace(
            blank,
            marginal=posterior.marginals[name],
            errors=marginal.errors,
            # One mark is enough for a monitor.
            sign=sign or ("" if mean and moments_of(marginal) else estimate_sign(marginal)),
            remark=", ".join(estimate_tags(posterior, name)),
            mean=mean,
            prior=ticks.get(name),
        )

    readings = {name: reading(name) for name in network}
    words = caption(document, posterior) + " Ticks mark the priors." * bool(ticks)
    for strip in strips:
        name = strip["name"]
        drawn = strip_svg(strip, network.states[name], step, steps_of(document))
        readings[name] = replace(readings[name], strip=drawn)
    words += f" Strips show steps 0 to {steps_of(document) - 1}." * bool(strips)
    if advice:
        readings = {name: _advised(own, name, advice) for name, own in readings.items()}
        words += f" Maximum expected utility: {about(advice.expected_utility, advice.error)}."
        stars = "but none is starred yet" if advice.solution.diagram.awaited else "and ★ marks the best"
        words += f" Each option has its expected utility, {stars}." * bool(advice.options)
    return scene_svg(network_scene(network, document.interventions), readings, words)


def method_sign(posterior: Posterior | None) -> str:
    """What stands before every number of an approximate method."""
    return ("≈" if posterior.converged else "?") if isinstance(posterior, Approximation) else ""


def _advised(reading: Reading, name: str, advice: Advice) -> Reading:
    """A monitor with its expected utilities. If the best option varies, each says how often it is taken."""
    if name in advice.utilities:
        return Reading(mean=about(advice.utilities[name], advice.error))
    if name not in advice.options:
        return reading
    utilities, is_best, depends_on = advice.options[name]
    marks = ["★ " * best for best in is_best]
    if depends_on and reading.marginal is not None:
        marks = [f"{share} · " for share in percentages(reading.marginal, reading.errors)]
    numbers = [mark + about(utility, advice.error) for mark, utility in zip(marks, utilities, strict=True)]
    return replace(reading, numbers=numbers, remark="best depends on what is seen" * bool(depends_on))

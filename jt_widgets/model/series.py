"""The findings of a document with time, which have the names of `unroll`, as series and step by step."""

from collections.abc import Container, Mapping
from dataclasses import replace
from typing import NamedTuple

from jt_widgets.model.document import Document
from jt_widgets.model.evidence import Evidence, Finding, describe_finding
from jt_widgets.model.network import Network
from jt_widgets.support.messages import say, titled

# Findings by step. One that holds at every step, as a constant's does, stands under None.
Series = Mapping[int | None, Finding]

# A variable with more findings is summed up.
_MOST_TOLD = 3


class Moment(NamedTuple):
    """The step that is looked at, and whether the findings of later steps count."""

    step: int = 0
    is_smoothed: bool = True


def series_of(network: Network, evidence: Evidence) -> dict[str, Series]:
    """The findings of each variable that has any."""
    found: dict[str, dict[int | None, Finding]] = {}
    for key, finding in evidence.items():
        name, step = network.finding_place(key)
        found.setdefault(name, {})[step] = finding
    return dict(found)


def steps_of(document: Document) -> int:
    """How many steps are shown, which is never too few for the findings."""
    places = map(document.network.finding_place, document.evidence)
    return max(document.steps, 1 + max((step or 0 for _, step in places), default=0))


def at(document: Document, step: int) -> Document:
    """The document with only the findings of one step, under their variables' own names."""
    places = ((document.network.finding_place(key), found) for key, found in document.evidence.items())
    return replace(document, evidence={name: found for (name, own), found in places if own in (step, None)})


def cleared(document: Document, names: Container[str], step: int | None = None) -> Document:
    """The document without these variables' interventions, and their findings at one step or at all."""

    def is_cleared(key: str) -> bool:
        name, own = document.network.finding_place(key)
        return name in names and (step is None or own in (step, None))

    evidence = {key: found for key, found in document.evidence.items() if not is_cleared(key)}
    forced = {name: state for name, state in document.interventions.items() if name not in names}
    return replace(document, evidence=evidence, interventions=forced)


def told(network: Network, evidence: Evidence) -> list[tuple[str, int | None, str]]:
    """Findings in words, each after its variable and step. A long series makes one phrase, with no step."""
    phrases: list[tuple[str, int | None, str]] = []
    for name, series in series_of(network, evidence).items():
        if len(series) > _MOST_TOLD:
            phrases.append((name, None, say("{} at {:,} steps", titled(name), len(series))))
            continue
        for step in sorted(series, key=lambda step: step or 0):
            when = "" if step is None else f" at step {step}"
            phrases.append((name, step, describe_finding(name, series[step], network.states[name]) + when))
    return phrases

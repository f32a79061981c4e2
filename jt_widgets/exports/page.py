"""A model as a page. Only what is listed in `PageData` goes into it."""

from contextlib import suppress
from dataclasses import replace
from itertools import product
from typing import TYPE_CHECKING, Literal, NotRequired, TypedDict, get_args

import numpy as np

from jt_widgets.exports.html_file import html_file
from jt_widgets.exports.page_numbers import PageCells, PageErrors, page_cells, page_errors
from jt_widgets.exports.schedule import PageSchedule, diagram_schedule, network_schedule, unrolled_schedule
from jt_widgets.model import (
    DirectedNetwork,
    Document,
    DynamicNetwork,
    InfluenceDiagram,
    Marginal,
    Network,
    Node,
    Scenario,
    Variable,
)
from jt_widgets.model.evidence import finding_weights
from jt_widgets.model.series import steps_of
from jt_widgets.model.states import States
from jt_widgets.queries.junction_tree import numeric_solver
from jt_widgets.support.errors import TooLargeError
from jt_widgets.views.panes import (
    NetworkPicture,
    PaneName,
    StructureName,
    StructurePicture,
    network_picture,
    structure_picture,
)
from jt_widgets.views.solved_document import SolvedDocument, unsolved, with_places

if TYPE_CHECKING:
    # It loads SciPy.
    from jt_widgets.compile.continuous.discretisation import Discretisation

_MOST_HALVINGS = 4


class PageFinding(TypedDict):
    """A finding or an intervention in an exported page, with a weight for each state."""

    name: str
    kind: Literal["observed", "intervened", "likelihood", "marginal"]
    weights: list[float]
    # A typed number. The weights then mark the state that shows it.
    value: NotRequired[float]


class PageScale(TypedDict):
    """How a typed number finds its state. Intervals have `thresholds` and `ranges`; levels, `values`."""

    unit: str
    thresholds: list[float]
    ranges: list[str]
    values: list[float]


class PageTime(TypedDict):
    """How a dynamic network was unrolled for a page."""

    steps: int
    constant: list[str]


class PageData(TypedDict):
    """All that an exported model's page holds."""

    only: PaneName | None
    note: str
    schedule: PageSchedule
    time: PageTime | None
    network: NetworkPicture
    structures: list[StructurePicture]
    scales: list[tuple[str, PageScale]]
    cells: list[tuple[str, PageCells]]
    # How many of the schedule's last variables are not drawn.
    hiddenCount: int
    # None if the page is exact.
    errors: PageErrors | None
    findings: list[PageFinding]
    scenarios: list[tuple[str, list[PageFinding]]]


def model_page(document: Document, only: PaneName | None = None, counts: bool = False) -> str:
    data = page_data(document, only)
    # A page shows no tables, so the counts join each variable's note.
    for box in data["network"]["boxes"] if counts else ():
        box["note"] = f"{box['note']}\n{_counts_text(document.network[box['id']])}".strip()
    return html_file("page", document.title, data)


def _counts_text(variable: Variable) -> str:
    if not isinstance(variable, Node) or (cases := variable.experience) is None:
        return ""
    given = (
        [f"{parent} = {state}" for state in states] for parent, states in variable.family.parents.items()
    )
    rows = zip(map(", ".join, product(*given)), cases.flat, strict=True)
    return "\n".join(["Cases behind its table:", *(f"{row or 'all'}: {count:,.6g}" for row, count in rows)])


def page_data(document: Document, only: PaneName | None = None) -> PageData:
    """All that a page holds. Its pictures ignore the interventions, since the reader can lift those."""
    drawn = unsolved(with_places(replace(document, interventions={})))
    network, cut, time = drawn.network, None, None
    if isinstance(network, DynamicNetwork):
        time = PageTime(steps=steps_of(document), constant=list(network.constant))
        schedule = unrolled_schedule(network, time["steps"])
    elif network.is_exact or not isinstance(network, DirectedNetwork):
        schedule = _schedule(network, drawn)
    else:
        cut, schedule = _fitting(numeric_solver(network, None, 0).discretisation({}))
        # The cells make further digits meaningless, and those would double the page's size.
        for table in schedule["tables"]:
            table["values"] = [float(f"{value:.6g}") for value in table["values"]]
    scenarios = {} if only else document.scenarios
    return {
        "only": only,
        "note": "" if only else network.note,
        "schedule": schedule,
        "time": time,
        "network": network_picture(drawn, 0),
        "structures": [structure_picture(drawn, p) for p in get_args(StructureName) if only in (None, p)],
        "scales": [(name, _scale(states)) for name, states in network.states.items() if states.is_quantity],
        "cells": page_cells(cut) if cut else [],
        "hiddenCount": sum(network.finding_place(name)[0] not in network for name in schedule["names"]),
        "errors": page_errors(document, cut) if cut else None,
        "findings": _findings(network, document),
        "scenarios": [(title, _findings(network, scenario)) for title, scenario in scenarios.items()],
    }


def _schedule(plain: Network, drawn: SolvedDocument | None = None) -> PageSchedule:
    if isinstance(plain, InfluenceDiagram):
        return diagram_schedule(plain)
    return network_schedule(plain, drawn.tree.structure if drawn else None)


def _fitting(cut: "Discretisation") -> tuple["Discretisation", PageSchedule]:
    """The finest cells that fit a page."""
    for _ in range(_MOST_HALVINGS):
        with suppress(TooLargeError):
            return cut, _schedule(cut.network)
        cut = cut.coarser()
    return cut, _schedule(cut.network)


def _findings(network: Network, case: Document | Scenario) -> list[PageFinding]:
    listed: list[PageFinding] = []
    for name, found in [*case.interventions.items(), *case.evidence.items()]:
        weights = finding_weights(found, network.states[network.finding_place(name)[0]]).tolist()
        finding: PageFinding = {"name": name, "kind": "likelihood", "weights": weights}
        if isinstance(found, float):
            finding["value"] = found
        if isinstance(found, str | float):
            finding["kind"] = "intervened" if name in case.interventions else "observed"
        elif isinstance(found, Marginal):
            finding["kind"] = "marginal"
        listed.append(finding)
    return listed


def _scale(states: States) -> PageScale:
    if not states.edges:
        return {"unit": states.unit, "thresholds": [], "ranges": [], "values": states.numbers}
    # JSON has no infinity, so the largest float stands for an open end.
    thresholds = np.nan_to_num(states.thresholds).tolist()
    return {"unit": states.unit, "thresholds": thresholds, "ranges": list(states.ranges), "values": []}

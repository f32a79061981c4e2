"""Scenes whose boxes are variables: the network, its moral graph and its triangulated graph."""

from collections.abc import Container, Iterable, Mapping, Sequence
from math import prod

from jt_widgets.compile.moralization import marriages
from jt_widgets.io.placement import size_of
from jt_widgets.model import InfluenceDiagram, Network, Node, Variable
from jt_widgets.model.monitor_size import MONITOR_WIDTH, has_number_line
from jt_widgets.model.previous import at_step
from jt_widgets.model.variable import Role
from jt_widgets.support.numerals import counted
from jt_widgets.views.scenes.number_line import number_line
from jt_widgets.views.scenes.routing import routed
from jt_widgets.views.scenes.scene import (
    DIAMOND_HEIGHT,
    DIAMOND_ROOM,
    Box,
    Link,
    LinkKind,
    Scene,
    clipped,
    link,
    text_width,
)

_PILL_HEIGHT = 28
_PILL_PADDING = 20
_MOST_FLATTENED = 20


def network_scene(network: Network, intervened: Container[str] = ()) -> Scene:
    """Monitors and arcs of a network that has all its positions. Arcs into `intervened` are cut."""
    boxes = [_monitor(network[name], network.titles[name], *network.positions[name]) for name in network]
    for box in boxes if network.strip_height else ():
        box["stripHeight"] = network.strip_height
        box["height"] += network.strip_height
    for name in network.unmeasured:
        boxes[network.numbers[name]]["isUnmeasured"] = True
    kind: LinkKind = "arc" if network.arcs else "edge"
    into: dict[str, LinkKind] = {box["id"]: "information" for box in boxes if box.get("role") == "decision"}
    if network.awaited:
        for name in network.decisions:
            boxes[network.numbers[name]]["awaits"] = list(network.awaited)
    links = [link(a, b, "cut" if b in intervened else into.get(b, kind)) for a, b in network.edges]
    for a, b, lag in network.lagged_arcs:
        links.append({**link(a, b, "cut" if b in intervened else "lagged"), "lag": lag})
    for box, node in zip(boxes, network.nodes, strict=True) if network.start or network.constant else ():
        _mark_time(box, node, network)
    return routed({"boxes": boxes, "links": links})


def diagram_scene(diagram: InfluenceDiagram) -> Scene:
    """An influence diagram in the customary shapes, with dashed arcs for what a decision knows."""
    roles = roles_of(diagram)
    links = [link(a, b, "information" if roles.get(b) == "decision" else "arc") for a, b in diagram.edges]
    return variable_scene(diagram, links, roles=roles)


def roles_of(network: Network) -> dict[str, Role]:
    """The role of each decision and utility."""
    return {node.name: node.role for node in network.nodes if node.role != "chance"}


def moral_scene(
    network: Network,
    order: Sequence[str] = (),
    fill_ins: Iterable[tuple[str, str]] = (),
    *,
    is_married: bool = True,
    joined: Iterable[Sequence[str]] = (),
) -> Scene:
    """The moral graph, in which each group in `joined` is married too.

    With `fill_ins` it is the triangulated graph, and each variable is captioned with its turn in `order`.
    """
    roles, tables = roles_of(network), network
    if network.decisions:
        # What a decision knows is no part of any table, so its arcs join nothing.
        nodes = (node if node.conditions else node.replace(parents=()) for node in network.nodes)
        tables = InfluenceDiagram(nodes)
    links = [
        *(link(a, b, "edge") for a, b in network.edges if b not in roles),
        *(link(a, b, "marriage") for a, b in (marriages(tables, joined) if is_married else ())),
        *(link(a, b, "fill-in") for a, b in fill_ins),
    ]
    # A utility is no variable, so it is left out.
    if utilities := [name for name, role in roles.items() if role == "utility"]:
        network = network.without_node(*utilities)
    return variable_scene(network, links, {name: str(turn) for turn, name in enumerate(order, 1)}, roles)


def variable_scene(
    network: Network,
    links: Iterable[Link],
    captions: Mapping[str, str] | None = None,
    roles: Mapping[str, Role] | None = None,
) -> Scene:
    """Small boxes in the arrangement of the monitors, so that the eye can go from one to the other."""
    titles = {name: clipped(network.titles[name], MONITOR_WIDTH - 2 * _PILL_PADDING) for name in network}
    widths = {name: max(_PILL_HEIGHT + 6, round(text_width(t)) + _PILL_PADDING) for name, t in titles.items()}
    roles = roles or {}
    diamonds = {name for name in network if roles.get(name) == "utility"}
    widths |= {
        name: max(DIAMOND_HEIGHT, round(widths[name] / DIAMOND_ROOM) - _PILL_PADDING // 2)
        for name in diamonds
    }
    squeeze = max(0.5, (max(widths.values(), default=0) + 10) / MONITOR_WIDTH)
    # A large graph needs all the height of its pane for the names.
    flatten = 0.65 if len(network) <= _MOST_FLATTENED else 1.3 * squeeze
    boxes: list[Box] = [
        {
            "id": name,
            "kind": "variable",
            "x": round(network.positions[name][0] * squeeze),
            "y": round(network.positions[name][1] * flatten),
            "width": widths[name],
            "height": DIAMOND_HEIGHT if name in diamonds else _PILL_HEIGHT,
            "lines": [titles[name]],
            "label": network.titles[name],
            "variables": [name],
            "caption": (captions or {}).get(name, ""),
        }
        for name in network
    ]
    for box in boxes:
        if box["id"] in roles:
            box["role"] = roles[box["id"]]
    return routed({"boxes": boxes, "links": list(links)})


def _monitor(variable: Variable, title: str, x: float, y: float) -> Box:
    width, height = size_of(variable)
    box: Box = {
        "id": variable.name,
        "kind": "monitor",
        "x": x,
        "y": y,
        "width": width,
        "height": height,
        "lines": [title],
        "variables": [variable.name],
        "caption": _caption(variable) if isinstance(variable, Node) else "",
        "states": list(variable.states),
        "label": variable.label,
        "note": variable.note,
    }
    if variable.role != "chance":
        box["role"] = variable.role
    elif has_number_line(variable.states):
        box["numberLine"] = number_line(variable.states, bool(variable.equation))
    return box


def _mark_time(box: Box, node: Node, network: Network) -> None:
    """Give a monitor its tables at the first steps, or say that it never changes."""
    box["isConstant"] = node.name in network.constant
    start = sorted((first for first in network.start if first.name == node.name), key=lambda first: first.lag)
    if start:
        box["tables"] = [
            {
                "name": own.name if own is node else at_step(own.name, own.lag),
                "steps": f"From step {own.lag}" if own.lag else "At the start",
                "isFilled": not own.unfilled_rows,
            }
            for own in (*start, node)
        ]
    if node.unfilled_rows:
        return
    if any(first.unfilled_rows for first in start):
        box["caption"] = "start not filled in"
    elif box["isConstant"]:
        box["caption"] = "never changes"


def _caption(node: Node) -> str:
    """The word under a monitor: how many of its rows nobody gave, or else its kind of rule."""
    if node.unfilled_rows and node.is_filled:
        is_whole = len(node.unfilled_rows) == prod(node.family.shape[:-1])
        return "not filled in" if is_whole else f"{counted(len(node.unfilled_rows), 'row')} not filled in"
    if node.role != "chance":
        return "equation" * bool(node.rule.text)
    is_single_state = not (node.is_filled or node.unfilled_rows)
    return "" if node.is_tabulated or is_single_state else node.rule.kind

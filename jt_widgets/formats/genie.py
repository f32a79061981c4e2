"""GeNIe's and SMILE's `.xdsl`."""

import itertools
import re
from collections.abc import Iterator
from dataclasses import replace
from xml.sax.saxutils import escape

import numpy as np

from jt_widgets.formats.file_errors import Problem, at_line, decision_node, unsupported, warn
from jt_widgets.formats.state_names import interval_names, point_names, state_names
from jt_widgets.formats.text import Content, unrounded, written_rows
from jt_widgets.formats.unchecked_network import Draft, NodeDraft
from jt_widgets.formats.xml_tree import Element, parse_xml
from jt_widgets.model import BayesianNetwork, Deterministic, Document, Node, NoisyMax, Position, Scenario

_DEFINITIONS = {
    "cpt": ["probabilities"],
    "deterministic": ["resultingstates"],
    "noisymax": ["strengths", "parameters"],
}
_AS_TABLE = "In GeNIe, change its type to Chance - General, which turns it into a table."
_REFUSED = {
    "equation": ("a continuous equation node", "In GeNIe, discretize it and make it a chance node."),
    "noisyadder": ("a noisy-adder node", _AS_TABLE),
}
_LAST_AGRUM_CHECKED = (3, 3, 1)
_SUBMODEL_GAP = 120
_HALF_WIDTH, _HALF_HEIGHT = 48, 20


def read(data: Content) -> Document:
    root, draft = parse_xml(data, "smile"), Draft()
    elements = root.one("nodes").children
    _refuse_time_slices([*elements, *(arc for section in root.all("dynamic") for arc in section.children)])
    for element in elements:
        with at_line(element.line):
            _declare(draft, element)
    pictures = [picture for extensions in root.all("extensions") for picture in extensions.all("genie")]
    parents = [element.text_of("parents").split() for element in elements]
    if any(len(names) > 1 for names in parents) and any(map(_lists_parents_backwards, pictures)):
        parents = [names[::-1] for names in parents]
    for element, name, given in zip(elements, draft.nodes, parents, strict=True):
        node = draft.connect(name, given, element.line, has_pieces=element.tag == "noisymax")
        with at_line(element.line):
            _define(node, element)
    for picture in pictures:
        _read_picture(draft, picture)
    return replace(draft.imported(), scenarios=dict(_cases(draft, root)))


def _lists_parents_backwards(picture: Element) -> bool:
    """aGrUM's tables have the first parent varying fastest, the reverse of GeNIe's."""
    app = picture.attributes.get("app", "")
    if not app.startswith("aGrUM"):
        return False
    if tuple(map(int, re.findall(r"[0-9]{1,9}", app)[:3])) <= _LAST_AGRUM_CHECKED:
        warn(f"{app} lists parents in the reverse of GeNIe's order. The tables are read as it meant them.")
        return True
    warn(f"Older versions of {app} list parents in reverse. GeNIe's order is assumed: check a table.")
    return False


def _refuse_time_slices(elements: list[Element]) -> None:
    # Temporal arcs come last, and say the most about what would be lost.
    for element in reversed(elements):
        if "order" in element.attributes or "dynamic" in element.attributes:
            name, advice = element.attributes.get("id", ""), "In GeNIe, unroll the network and save that."
            raise unsupported(name, "a dynamic (temporal) node", advice, element.line)


def _declare(draft: Draft, element: Element) -> None:
    name = element.attributes.get("id", "")
    if element.tag in ("decision", "utility", "mau"):
        raise decision_node(name, "decision" if element.tag == "decision" else "utility", element.line)
    if element.tag not in _DEFINITIONS:
        raise unsupported(name, *_REFUSED.get(element.tag, (f"a <{element.tag}> node", _AS_TABLE)))
    known = ["state", "parents", "property", "intervals", "points", *_DEFINITIONS[element.tag]]
    if unknown := {child.tag for child in element.children}.difference(known):
        warn(f"{name!r} has the unknown part <{min(unknown)}>, which is ignored.")
    states = state_names(
        name,
        [state.attributes.get("id", "") for state in element.all("state")],
        *(interval_names(bounds.numbers().tolist()) for bounds in element.all("intervals")),
        *(point_names(points.numbers().tolist()) for points in element.all("points")),
    )
    draft.add(name, states, element.line)


def _define(node: NodeDraft, element: Element) -> None:
    if element.tag == "cpt":
        node.table = node.shaped(element.one("probabilities").numbers())
    elif element.tag == "deterministic":
        node.table = Deterministic(element.one("resultingstates").text.split())
    else:
        node.table = _noisy_max(node, element)


def _noisy_max(node: NodeDraft, element: Element) -> NoisyMax:
    """The file lists each parent's rows in the order of its `strengths`, and then the leak."""
    counts, values = node.shape[:-1], unrounded(element.one("parameters").numbers())
    if values.size != (needed := (sum(counts) + 1) * len(node.states)):
        raise Problem(f"{node.name!r} has {values.size:,} noisy-MAX parameters but needs {needed:,}.")
    strengths = element.one("strengths").numbers().tolist() if counts else []
    if len(strengths) != sum(counts):
        raise Problem(f"{node.name!r} has {len(strengths):,} strengths but needs {sum(counts):,}.")
    rows, weights, start = values.reshape(-1, len(node.states)), {}, 0
    for parent, count in zip(node.parents, counts, strict=True):
        order = strengths[start : start + count]
        if sorted(order) != list(range(count)):
            raise Problem(f"The strengths of {node.name!r} must number each state of {parent.name!r} once.")
        weights[parent.name] = rows[start + np.argsort(order)]
        start += count
    return NoisyMax(weights, rows[-1], ranking=node.states)


def _read_picture(draft: Draft, picture: Element) -> None:
    """Each submodel has coordinates of its own, so they are set one below another."""
    sheets, bottom = [picture], None
    for sheet in sheets:
        sheets += sheet.all("submodel")
        centres = {}
        for element in sheet.all("node"):
            if node := draft.nodes.get(element.attributes.get("id", "")):
                node.label, node.note = element.text_of("name"), element.text_of("comment")
                if (box := element.optional("position")) and len(sides := box.numbers().tolist()) == 4:
                    centres[node.name] = (sides[0] + sides[2]) / 2, (sides[1] + sides[3]) / 2
        if centres:
            heights = [y for _, y in centres.values()]
            shift: float = 0 if bottom is None else bottom + _SUBMODEL_GAP - min(heights)
            bottom = max(heights) + shift
            for name, (x, y) in centres.items():
                draft.nodes[name].position = x, y + shift


def _cases(draft: Draft, root: Element) -> Iterator[tuple[str, Scenario]]:
    for case in (case for cases in root.all("cases") for case in cases.all("case")):
        name = case.attributes.get("name") or f"Case at line {case.line}"
        findings = {e.attributes.get("node", ""): e.attributes.get("state", "") for e in case.all("evidence")}
        if all(
            node in draft.nodes and state in draft.nodes[node].state_index for node, state in findings.items()
        ):
            yield name, Scenario(findings)
        else:
            warn(f"The saved case {name!r} is left out, because not all of its findings name a state.")


def write(network: BayesianNetwork) -> str:
    nodes = _parents_first(network)
    # GeNIe needs a position for every node, so those with none are set in rows below the others.
    top = max((y for _, y in network.positions.values()), default=-200) + 300
    spare = ((100 + place % 8 * 200, top + place // 8 * 120) for place in itertools.count())
    positions = {name: network.positions.get(name) or next(spare) for name in network}
    lines = [
        '<?xml version="1.0" encoding="UTF-8"?>',
        '<smile version="1.0" id="Network" numsamples="10000">',
        "  <nodes>",
        *(f"    {line}" for node in nodes for line in _table_lines(node)),
        "  </nodes>",
        "  <extensions>",
        '    <genie version="1.0" app="jt_widgets" name="Network">',
        *(f"      {line}" for node in nodes for line in _picture_lines(node, positions[node.name])),
        "    </genie>",
        "  </extensions>",
        "</smile>",
    ]
    return "\n".join(lines) + "\n"


def _parents_first(network: BayesianNetwork) -> list[Node]:
    """GeNIe needs this. The network's own order stays if it will do."""
    place = {name: index for index, name in enumerate(network)}
    ordered = all(place[parent] < place[child] for parent, child in network.edges)
    return [network[name] for name in (network if ordered else network.topological_order)]


def _table_lines(node: Node) -> Iterator[str]:
    yield f'<cpt id="{node.name}">'
    yield from (f'  <state id="{state}" />' for state in node.states)
    if node.parents:
        yield f"  <parents>{' '.join(node.parents)}</parents>"
    yield f"  <probabilities>{' '.join(written_rows(node.table))}</probabilities>"
    yield "</cpt>"


def _picture_lines(node: Node, position: Position) -> Iterator[str]:
    line_ends = {"\r": "&#13;"}
    yield f'<node id="{node.name}">'
    yield f"  <name>{escape(node.label or node.name, line_ends)}</name>"
    yield '  <interior color="e5f6f7" />'
    yield '  <outline color="000080" />'
    yield '  <font color="000000" name="Arial" size="8" />'
    x, y = map(round, position)
    sides = x - _HALF_WIDTH, y - _HALF_HEIGHT, x + _HALF_WIDTH, y + _HALF_HEIGHT
    yield f"  <position>{' '.join(map(str, sides))}</position>"
    if node.note:
        yield f"  <comment>{escape(node.note, line_ends)}</comment>"
    yield "</node>"

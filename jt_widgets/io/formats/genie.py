"""Reading and writing GeNIe's and SMILE's `.xdsl`."""

import itertools
import re
from dataclasses import replace
from functools import partial
from math import inf
from xml.etree import ElementTree

import numpy as np

from jt_widgets.io.formats.file_errors import BadFile, at_line, unsupported, warn
from jt_widgets.io.formats.genie_plate import APP, Plate, tables_by_order
from jt_widgets.io.formats.genie_sums import SUM_TAGS, apply_sums
from jt_widgets.io.formats.losses import warn_of_losses
from jt_widgets.io.formats.numeric_states import GivenIntervals, SavedStates, extras_of, is_unlabelled
from jt_widgets.io.formats.plates import declare_forms, dynamic_network
from jt_widgets.io.formats.text import (
    Content,
    number,
    plain_number,
    role_among,
    role_keyword,
    unrounded,
    written_rows,
)
from jt_widgets.io.formats.unchecked_network import Draft, NodeDraft
from jt_widgets.io.formats.xml_tree import Element, parse_xml
from jt_widgets.model import (
    BayesianNetwork,
    Deterministic,
    DirectedNetwork,
    Document,
    DynamicNetwork,
    Node,
    NoisyMax,
    Position,
    Scenario,
)
from jt_widgets.model.previous import variable_and_lag
from jt_widgets.model.states import States
from jt_widgets.support.decoding import NOT_TEXT
from jt_widgets.support.errors import ModelError

_DEFINITIONS = {
    "cpt": ["probabilities"],
    "deterministic": ["resultingstates"],
    "noisymax": ["strengths", "parameters"],
    "equation": ["definition", "discretization"],
    "decision": [],
}
_AS_TABLE = "In GeNIe, change its type to Chance - General, which turns it into a table."
_LAST_AGRUM_CHECKED = (3, 3, 1)
_SUBMODEL_GAP = 120
_HALF_WIDTH, _HALF_HEIGHT = 48, 20


def read(data: Content, intervals: GivenIntervals | None = None) -> Document:
    """The document in an `.xdsl` file."""
    root = parse_xml(data, "smile")
    elements = root.one("nodes").children
    plate = Plate(root)
    draft = Draft(intervals, [element.id for element in elements])
    for element in elements:
        with at_line(element.line):
            _declare(draft, element)
    pictures = [picture for extensions in root.all("extensions") for picture in extensions.all("genie")]
    parents = [element.text_of("parents").split() for element in elements]
    if any(len(names) > 1 for names in parents) and any(map(_lists_parents_backwards, pictures)):
        parents = [names[::-1] for names in parents]
    for name, given, element in itertools.chain.from_iterable(map(plate.definitions, elements, parents)):
        declare_forms(draft, [name, *given] if plate else [], element.line)
        node = draft.connect(
            name, given, element.line, has_pieces=element.tag in ("noisymax", "equation", *SUM_TAGS)
        )
        with at_line(element.line):
            _define(node, element)
    for picture in pictures:
        _read_picture(draft, picture)
    _read_equations(draft, root)
    apply_sums(draft, [element for element in elements if element.tag in SUM_TAGS])
    document = (
        draft.imported(partial(dynamic_network, constant=plate.constant)) if plate else draft.imported()
    )
    return replace(document, scenarios=_cases(draft, root, plate.constant), steps=plate.steps)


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


def _intervals(element: Element) -> list[Element]:
    return [interval for part in element.all("discretization") for interval in part.all("interval")]


def _declare(draft: Draft, element: Element) -> None:
    name = element.id
    if element.tag in ("utility", *SUM_TAGS):
        draft.add(name, (), element.line, "utility")
        return
    if element.tag not in _DEFINITIONS:
        kind = "noisy-adder" if element.tag == "noisyadder" else f"<{element.tag}>"
        raise unsupported(name, f"a {kind} node", _AS_TABLE)
    known = ["state", "parents", "property", "intervals", "points", *_DEFINITIONS[element.tag]]
    if unknown := {child.tag for child in element.children}.difference(known):
        warn(f"{name!r} has the unknown part <{min(unknown)}>, which is ignored.")
    labels = [state.id for state in element.all("state")]
    edges = part.numbers().tolist() if (part := element.optional("intervals")) else []
    values = part.numbers().tolist() if (part := element.optional("points")) else []
    if intervals := _intervals(element):
        labels, edges = [interval.attributes.get("label", "") for interval in intervals], _edges(element)
    extras = {part.id: part.text for part in element.all("property")}
    is_uncut = element.tag == "equation" and not (edges or values)
    saved = SavedStates(name, [labels], edges, values, extras, is_uncut)
    draft.add_numeric(saved, element.line, role_among([element.tag]))


def _edges(element: Element) -> list[float]:
    """An equation node's edges. Each interval has its upper one, which the last may leave out."""
    lower, upper = _bounds(element)
    *inner, last = (interval.attributes.get("upper", "") for interval in _intervals(element))
    return [lower, *map(number, inner), number(last) if last else upper]


def _bounds(element: Element) -> tuple[float, float]:
    bounds = element.one("definition").attributes
    return number(bounds.get("lower") or "-inf"), number(bounds.get("upper") or "inf")


def _define(node: NodeDraft, element: Element) -> None:
    if element.tag == "cpt":
        node.table = node.shaped(element.one("probabilities").numbers())
    elif element.tag == "utility":
        node.table = node.shaped(element.one("utilities").numbers())
    elif element.tag == "deterministic":
        node.table = Deterministic(node.in_row_order(element.one("resultingstates").text.split()))
    elif element.tag == "noisymax":
        node.table = _noisy_max(node, element)


def _read_equations(draft: Draft, root: Element) -> None:
    if elements := root.one("nodes").all("equation"):
        # A file with no equation never loads SciPy.
        from jt_widgets.io.formats.equations.genie import GenieReader

        rejects = root.attributes.get("rejectoutliers", "").strip().lower() in ("true", "1")
        GenieReader.define_nodes(
            GenieReader(draft.nodes[own.id], own.one("definition").text, _bounds(own) if rejects else None)
            for own in elements
        )


def _noisy_max(node: NodeDraft, element: Element) -> NoisyMax:
    """A noisy-MAX rule. The file lists each parent's rows in the order of its `strengths`, then the leak."""
    node.require_intervals()
    counts, values = node.shape[:-1], unrounded(element.one("parameters").numbers())
    node.check_count("noisy-MAX parameters", values.size, (sum(counts) + 1) * len(node.states))
    strengths = element.one("strengths").numbers().tolist() if counts else []
    node.check_count("strengths", len(strengths), sum(counts))
    rows, weights, start = values.reshape(-1, len(node.states)), {}, 0
    for parent, count in zip(node.parents, counts, strict=True):
        order = strengths[start : start + count]
        if sorted(order) != list(range(count)):
            raise BadFile(f"The strengths of {node.name!r} must number each state of {parent.name!r} once.")
        weights[parent.name] = rows[start + np.argsort(order)][:: -1 if parent.is_reversed else 1]
        start += count
    if node.is_reversed:
        weights, rows = {parent: own[:, ::-1] for parent, own in weights.items()}, rows[:, ::-1]
    return NoisyMax(weights, rows[-1], ranking=node.listed)


def _read_picture(draft: Draft, picture: Element) -> None:
    """Take labels, notes and positions. Submodels have their own coordinates, and go one below another."""
    draft.title, draft.note = picture.attributes.get("name", ""), picture.text_of("comment")
    sheets, bottom = [picture], None
    for sheet in sheets:
        sheets += sheet.all("submodel")
        centres = {}
        for element in sheet.all("node"):
            if node := draft.nodes.get(element.id):
                node.label, node.note = element.text_of("name"), element.text_of("comment")
                if (box := element.optional("position")) and len(sides := box.numbers().tolist()) == 4:
                    centres[node.name] = (sides[0] + sides[2]) / 2, (sides[1] + sides[3]) / 2
        if centres:
            heights = [y for _, y in centres.values()]
            shift: float = 0 if bottom is None else bottom + _SUBMODEL_GAP - min(heights)
            bottom = max(heights) + shift
            for name, (x, y) in centres.items():
                draft.nodes[name].position = x, y + shift


def _cases(draft: Draft, root: Element, constant: list[str]) -> dict[str, Scenario]:
    scenarios: dict[str, Scenario] = {}
    for case in (case for cases in root.all("cases") for case in cases.all("case")):
        name = case.attributes.get("name") or f"Case at line {case.line}"
        findings = {e.attributes.get("node", ""): e.attributes.get("state", "") for e in case.all("evidence")}
        if all(
            node in constant and state in draft.nodes[node].state_index for node, state in findings.items()
        ):
            while name in scenarios:
                name += f" ({len(scenarios) + 1})"
            scenarios[name] = Scenario(findings)
        else:
            warn(f"The saved case {name!r} is left out, because not all of its findings name a state.")
    return scenarios


def write(network: DirectedNetwork) -> str:
    """A model as the text of an `.xdsl` file."""
    nodes = _parents_first(network)
    equations, cut = _written_equations(network)
    warn_of_losses(network, "GeNIe", _keeps_values, equations)
    section = ElementTree.Element("nodes")
    for node in nodes:
        _add_node(section, node, equations.get(node.name), node.name in cut)
    return _file(network, nodes, section)


def write_plate(network: DynamicNetwork, steps: int) -> str:
    """A dynamic network as the text of an `.xdsl` file, with every rule as its table."""
    warn_of_losses(network.template, "GeNIe", _keeps_values)
    tables = {name: tables_by_order(network, name) for name in network}
    try:
        nodes = _parents_first(BayesianNetwork(own[0].renamed({own[0].name: n}) for n, own in tables.items()))
    except ModelError as error:
        raise BadFile("GeNIe needs the same arcs within every step. " + str(error)) from None
    first, later = ElementTree.Element("nodes"), ElementTree.Element("dynamic", numslices=str(steps))
    for node in nodes:
        _add_node(first, node, None, True, "" if node.name in network.constant else "plate")
        for order, own in list(tables[node.name].items())[1:]:
            parents = [name for name, lag in map(variable_and_lag, own.parents) if lag == order]
            table = _add(later, "cpt", id=node.name, order=str(order))
            _add(table, "parents", *parents)
            _add(table, "probabilities", *written_rows(own.table))
    return _file(network, [network[node.name] for node in nodes], first, later)


def _file(network: DirectedNetwork, nodes: list[Node], *sections: ElementTree.Element) -> str:
    root = ElementTree.Element("smile", version="1.0", id="Network", numsamples="10000")
    root.extend(sections)
    picture = _add(_add(root, "extensions"), "genie", version="1.0", app=APP, name=network.title or "Network")
    if network.note:
        _add(picture, "comment", network.note)
    # GeNIe needs a position for every node, so those with none are set in rows below the others.
    top = max((y for _, y in network.positions.values()), default=-200) + 300
    spare = ((100 + place % 8 * 200, top + place // 8 * 120) for place in itertools.count())
    positions = {name: network.positions.get(name) or next(spare) for name in network}
    for node in nodes:
        _draw(_add(picture, "node", id=node.name), node, positions[node.name])
    ElementTree.indent(root)
    # Readers would turn a bare carriage return into a line feed.
    text = ElementTree.tostring(root, "unicode").replace("\r", "&#13;")
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{text}\n'


def _add(parent: ElementTree.Element, tag: str, *words: str, **attributes: str) -> ElementTree.Element:
    """A new child that holds these words. Empty attributes are left out."""
    child = ElementTree.SubElement(parent, tag, {key: value for key, value in attributes.items() if value})
    child.text = " ".join(words)
    return child


def _parents_first(network: DirectedNetwork) -> list[Node]:
    """The nodes in an order that GeNIe can read: the network's own, if parents come first in it."""
    place = {name: index for index, name in enumerate(network)}
    ordered = all(place[parent] < place[child] for parent, child in network.edges)
    return [network[name] for name in (network if ordered else network.topological_order)]


def _keeps_values(states: States) -> bool:
    return states.is_quantity


def _written_equations(network: DirectedNetwork) -> tuple[dict[str, str], set[str]]:
    """The equations that GeNIe can hold, and the nodes whose states the file must list."""
    # GeNIe's influence diagrams are made of discrete nodes.
    nodes = () if network.decisions or network.utilities else network.nodes
    texts = {node.name: text for node in nodes if (text := _equation(node))}
    while True:
        cut = {name for name in network if name not in texts or not network.states[name].is_continuous}
        cut.update(parent for parent, child in network.arcs if child not in texts)
        # Each interval of an equation node needs a width, and a table gives no values in an open end.
        lost = {name for name in cut if "points" in network.states[name].arguments}
        lost.update(
            child
            for parent, child in network.arcs
            if parent not in texts and inf in map(abs, network.states[parent].edges)
        )
        if lost.isdisjoint(texts):
            return texts, cut
        texts = {name: text for name, text in texts.items() if name not in lost}


def _equation(node: Node) -> str | None:
    if not (node.rule.text and node.states.edges):
        return None
    from jt_widgets.io.formats.equations.genie import GenieWriter

    return GenieWriter(node, _keeps_values).written()


def _add_node(
    section: ElementTree.Element, node: Node, equation: str | None, is_cut: bool, place: str = ""
) -> None:
    tag = "equation" if equation else role_keyword(node, "cpt")
    element = _add(section, tag, id=node.name, dynamic=place)
    labels = [""] * len(node.states) if is_unlabelled(node.states) else list(node.states)
    if not equation:
        element.extend([ElementTree.Element("state", id=label) for label in labels])
        if numbers := node.states.numbers:
            _add(element, "intervals" if node.states.edges else "points", *map(plain_number, numbers))
    if node.parents:
        _add(element, "parents", *node.parents)
    if equation and is_cut:
        lower, *uppers = (plain_number(edge) if abs(edge) < inf else "" for edge in node.states.numbers)
        _add(element, "definition", equation, lower=lower, upper=uppers[-1])
        intervals = _add(element, "discretization")
        for label, upper in zip(labels, uppers, strict=True):
            _add(intervals, "interval", label=label, upper=upper)
    elif equation:
        _add(element, "definition", equation)
    elif node.rule.entry:
        _add(element, "probabilities" if node.states else "utilities", *written_rows(node.table))
    for key, text in extras_of(node.states).items():
        _add(element, "property", NOT_TEXT.sub(" ", text), id=key)


def _draw(element: ElementTree.Element, node: Node, position: Position) -> None:
    _add(element, "name", node.label or node.name)
    _add(element, "interior", color="e5f6f7")
    _add(element, "outline", color="000080")
    _add(element, "font", color="000000", name="Arial", size="8")
    x, y = map(round, position)
    sides = x - _HALF_WIDTH, y - _HALF_HEIGHT, x + _HALF_WIDTH, y + _HALF_HEIGHT
    _add(element, "position", *map(str, sides))
    if node.note:
        _add(element, "comment", node.note)

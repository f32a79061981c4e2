"""GeNIe's temporal plate, which makes an `.xdsl` file a dynamic network.

A node in `<nodes>` has its table for the first step. In `<dynamic>` it has one more for each order of its
temporal arcs, over its ordinary parents and then those of each order so far.
"""

import re
from collections.abc import Iterator
from itertools import pairwise

from jt_widgets.io.formats.file_errors import BadFile, unsupported, warn
from jt_widgets.io.formats.plates import with_idle_parents
from jt_widgets.io.formats.xml_tree import Element
from jt_widgets.model import DynamicNetwork, Node
from jt_widgets.model.document import DEFAULT_STEPS
from jt_widgets.model.previous import MOST_LAG, Previous, at_step, variable_and_lag
from jt_widgets.support.names import listing

APP = "jt_widgets"
_UNROLL = "In GeNIe, unroll the network and save that."
_DISCRETE = ("cpt", "deterministic", "noisymax")
_ANCHORS, _CHANGING = ("anchor", "init"), ("plate", "terminal")


class Plate:
    """What a file says of time. It is false if no node changes."""

    def __init__(self, root: Element) -> None:
        elements = root.one("nodes").children
        section = root.optional("dynamic") or Element("dynamic", {}, root.line)
        self.places = {e.id: e.attributes.get("dynamic", "").strip().lower() for e in elements}
        self.constant = [name for name, place in self.places.items() if place not in _CHANGING]
        self.steps = _count(section, "numslices", 10**9 - 1, str(DEFAULT_STEPS))
        self.later: dict[str, dict[int, Element]] = {}
        for element in elements if any(self.places.values()) else ():
            if self.places[element.id] not in ("", "contemporal", *_ANCHORS, *_CHANGING):
                what = f"a node of the temporal type {self.places[element.id]!r}"
                raise unsupported(element.id, what, _UNROLL, element.line)
            if element.tag in ("decision", "utility", "mau", "maux"):
                what = "a decision or utility in a dynamic network"
                raise unsupported(element.id, what, _UNROLL, element.line)
        for element in section.children:
            self._add_later(element)
        if last := [name for name, place in self.places.items() if place == "terminal"]:
            warn(f"{listing(last)} can only be read as being at every step. GeNIe has just the last of them.")
        is_ours = any(g.attributes.get("app") == APP for e in root.all("extensions") for g in e.all("genie"))
        if not is_ours and (several := [name for name, orders in self.later.items() if len(orders) > 1]):
            warn(f"The tables of {listing(several)} are taken to list nearer steps first: check one.")

    def _add_later(self, element: Element) -> None:
        if element.tag not in _DISCRETE:
            what = f"a <{element.tag}> node with temporal arcs"
            raise unsupported(element.id, what, _UNROLL, element.line)
        for name in [element.id, *element.text_of("parents").split()]:
            if self.places.get(name) != "plate":
                raise BadFile(f"{name!r} has a temporal arc, but is no node in the plate.", element.line)
        order, orders = _count(element, "order", MOST_LAG), self.later.setdefault(element.id, {})
        if order in orders or not element.text_of("parents").split():
            raise BadFile(f"{element.id!r} needs one table of order {order}, with <parents>.", element.line)
        orders[order] = element

    def __bool__(self) -> bool:
        return len(self.constant) < len(self.places)

    def definitions(self, element: Element, parents: list[str]) -> Iterator[tuple[str, list[str], Element]]:
        """The name in the template, the parents and the element of each table of a node, earliest first."""
        name, later = element.id, self.later.get(element.id, {})
        anchors = [parent for parent in parents if self.places.get(parent) in _ANCHORS]
        if anchors and name not in self.constant and 1 not in later:
            what = f"a child of the initial condition {anchors[0]!r} with no temporal arc of order 1"
            raise unsupported(name, what, _UNROLL, element.line)
        if later and element.tag not in _DISCRETE:
            raise unsupported(name, f"a <{element.tag}> node with temporal arcs", _UNROLL, element.line)
        for step, order in pairwise([0, *sorted(later)]):
            yield at_step(name, step), parents, element
            element = later[order]
            earlier = (Previous(parent, order) for parent in element.text_of("parents").split())
            parents = [*(parent for parent in parents if parent not in anchors), *earlier]
        yield name, parents, element


def _count(element: Element, key: str, most: int, default: str = "") -> int:
    text = element.attributes.get(key, default).strip()
    if not (re.fullmatch("[0-9]{1,9}", text) and 1 <= int(text) <= most):
        raise BadFile(f"Expected {key} to be from 1 to {most:,}, but found {text[:40]!r}.", element.line)
    return int(text)


def tables_by_order(network: DynamicNetwork, name: str) -> dict[int, Node]:
    """A variable's nodes as the plate needs them, where a parent at one step is one at every later step."""
    forms = [network.node_at(name, step) for step in range(network.lag + 1)]
    lags = {parent: variable_and_lag(parent)[1] for node in reversed(forms) for parent in node.parents}
    parents = sorted(lags, key=lags.__getitem__)
    return {
        order: with_idle_parents(forms[order], [p for p in parents if lags[p] <= order], network.states)
        for order in sorted({0, *lags.values()})
    }

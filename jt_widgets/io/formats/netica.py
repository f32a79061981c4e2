"""Reading Netica's `.dne`. `netica.lark` has its grammar."""

import re
from bisect import bisect_right
from contextlib import suppress
from dataclasses import dataclass
from itertools import pairwise
from math import inf, prod
from typing import Any, cast

import numpy as np
from lark import Token, Transformer

from jt_widgets.compile.compilation import Compilation
from jt_widgets.engine import Constraints
from jt_widgets.io.formats.file_errors import BadFile, at_line, unsupported, warn
from jt_widgets.io.formats.grammar import Field, Fields, fields_by_name, parse
from jt_widgets.io.formats.numeric_states import UNIT, GivenIntervals, SavedStates
from jt_widgets.io.formats.text import Content, number, numbers, unquoted
from jt_widgets.io.formats.unchecked_network import MAX_FILE_STATES, Draft, NodeDraft
from jt_widgets.model import Deterministic, Document, Finding, InfluenceDiagram, Likelihood
from jt_widgets.model.diagram import with_any_decisions
from jt_widgets.model.variable import Role
from jt_widgets.support.arrays import Array
from jt_widgets.support.names import excerpt

_UNDEFINED = ("@undef", "*", "?")
_LIST_FIELDS = {
    *("states", "statetitles", "statecomments", "levels", "inputs", "parents", "delays"),
    *("probs", "functable", "numcases", "fading", "belief", "likelihood"),
}
# Captions, parameters of equations, and the loose ends of links.
_NOT_VARIABLES = ("CONSTANT", "ASSUME", "DISCONNECTED")
_ROLES: dict[str, Role] = {"NATURE": "chance", "DECISION": "decision", "UTILITY": "utility"}
_ITEM = re.compile(r",|[^\s,()]+")
# A backslash carries a string over to the next line, where it goes on after the indent and any bar.
_CONTINUATION = re.compile(r"(\\\\)|\\\n\s*\|?")
_BYTE = re.compile(r"\\([0-9A-F]{2})|\\?.", re.DOTALL)


@dataclass
class _NeticaBlock(Fields):
    """A network, node or picture. In a field's list, an item left out between commas is empty text."""

    is_template: bool
    bases: list[str]
    blocks: list["_NeticaBlock"]

    def listed(self, name: str) -> list[str]:
        """A list in which a last, empty item is only a trailing comma."""
        items = self.items(name)
        return items[:-1] if items and not items[-1] else items

    def inherit(self, templates: dict[str, "_NeticaBlock"]) -> None:
        """Take the fields that this block lacks from the `define` blocks that it names."""
        own = set(self.fields)
        for base in self.bases:
            if base not in templates:
                raise BadFile(
                    f"{self.name!r} inherits from {base!r}, which is not defined before it.", self.line
                )
            for name, field in templates[base].fields.items():
                if name not in own and self.fields.setdefault(name, field).items != field.items:
                    raise BadFile(
                        f"{self.name!r} inherits two values of {name!r}: give it its own.", self.line
                    )


def _text(string: str) -> str:
    """Netica writes a text that is not all ASCII as UTF-16, with its unprintable bytes in hexadecimal."""
    string = _CONTINUATION.sub(r"\1", string)
    if not string.startswith(r'"\FF\FE'):
        return unquoted(string)
    units = _BYTE.sub(
        lambda byte: chr(int(byte[1], 16)) if byte[1] else unquoted(f'"{byte[0]}"'), string[1:-1]
    )
    return units.encode("latin-1", "replace").decode("utf-16", "replace")


class _NeticaBuilder(Transformer[Token, list[_NeticaBlock]]):
    """Makes blocks of what `netica.lark` matches."""

    def block(self, parts: list[Any]) -> _NeticaBlock:
        define, kind, name, bases, *body = parts
        fields = fields_by_name(body, "states", "parents", "probs", "functable")
        blocks = [block for block in body if isinstance(block, _NeticaBlock)]
        bases = list(map(str, bases.children)) if bases else []
        return _NeticaBlock(kind.lower(), str(name or ""), fields, kind.line, bool(define), bases, blocks)

    def field(self, parts: list[Any]) -> Field:
        items, awaited = [], True
        for token in parts[1:]:
            if not isinstance(token, Token):
                continue
            if token.type == "STRING":
                items.append(_text(token))
                awaited = False
                continue
            for word in _ITEM.findall(token):
                if word != "," or awaited:
                    items.append(word.strip(","))
                awaited = word == ","
        # Netica also leaves the last item of a list empty.
        return Field(parts[0].lower(), [*items, ""] if items and awaited else items, parts[0].line)


def read(data: Content, intervals: GivenIntervals | None = None) -> Document:
    bnet, blocks = _bnet_and_nodes(parse(data, "netica.lark", _NeticaBuilder).children)
    kinds = {block.name: block.text("kind").upper() or "NATURE" for block in blocks}
    for block in blocks:
        _check_supported(block, kinds)
    variables = [block for block in blocks if kinds[block.name] in _ROLES]
    draft = Draft(intervals, [block.name for block in variables])
    draft.title, draft.note = bnet.text("title"), bnet.text("comment")
    if (total := sum(map(_state_count, variables))) > MAX_FILE_STATES:
        raise BadFile(f"The nodes declare {total:,} states in all; the limit is {MAX_FILE_STATES:,}.")
    for block in variables:
        with at_line(block.line):
            _declare(draft, block, _ROLES[kinds[block.name]])
    for block in variables:
        node = draft.connect(block.name, block.listed("parents"), block.line, has_pieces=_is_uncut(block))
        with at_line(block.line):
            if node.takes_table:
                _define(node, block)
                node.read_experience(["nan" if n in _UNDEFINED else n for n in block.listed("numcases")])
            if node.states:
                node.finding = _finding(node, block)
    _read_equations(draft, blocks)
    document = draft.imported()
    for block in variables:
        if kinds[block.name] == "UTILITY" and "@imposs" in block.items("functable"):
            _check_impossible(cast(InfluenceDiagram, document.network), draft.nodes[block.name], block)
    return document


def _bnet_and_nodes(top: list[_NeticaBlock]) -> tuple[_NeticaBlock, list[_NeticaBlock]]:
    networks = [block for block in top if block.kind == "bnet" and not block.is_template]
    if len(networks) != 1:
        raise BadFile(f"Expected one 'bnet' block, but found {len(networks)}.", top[-1].line)
    templates: dict[str, _NeticaBlock] = {}
    nodes = []
    for block in [*top, *networks[0].blocks]:
        if block.kind in ("node", "param"):
            block.inherit(templates)
            if block.is_template:
                templates[block.name] = block
            else:
                nodes.append(block)
    return networks[0], nodes


def _check_supported(block: _NeticaBlock, kinds: dict[str, str]) -> None:
    name, kind, line = block.name, kinds[block.name], block.line
    if kind in _NOT_VARIABLES:
        return
    if kind not in _ROLES:
        raise unsupported(name, f"a node of kind {kind}", "In Netica, make it a nature node.", line)
    if any(delay not in ("", "0") for delay in block.items("delays")):
        raise unsupported(
            name, "a dynamic node with time-delay links", "In Netica, expand the net in time.", line
        )
    for parent in block.items("parents"):
        if kinds.get(parent) in _NOT_VARIABLES:
            what = f"a child of the {kinds[parent].lower()} node {parent!r}"
            raise unsupported(name, what, "In Netica, link it to a nature node instead.", line)


def _declare(draft: Draft, block: _NeticaBlock, role: Role) -> None:
    """States may be named, titled, counted, or given by numeric levels."""
    edges, values = (_levels(block), []) if _is_continuous(block) else ([], _levels(block))
    labels = block.listed("states") or block.items("statetitles"), [""] * _counted(block)
    saved = SavedStates(block.name, labels, edges, values, {UNIT: block.text("units")}, _is_uncut(block))
    node = draft.add_numeric(saved, block.line, role)
    if node.states.is_continuous and not block.text("equation").strip():
        raise BadFile(
            f"{block.name!r} is a continuous node with no levels and no equation. In Netica, add either."
        )
    node.label, node.note = " ".join(block.text("title").split()), block.text("comment")
    for visual in block.blocks:
        if visual.kind == "visual" and len(centre := visual.items("center")) == 2:
            node.position = number(centre[0]), number(centre[1])
            break


def _define(node: NodeDraft, block: _NeticaBlock) -> None:
    """Set the node's table, if the file has one. A node with none is uniform in Netica too."""
    given = [name for name in ("probs", "functable") if set(block.listed(name)).difference(_UNDEFINED)]
    if not given:
        if block.text("equation").strip():
            return
        for field in block.fields.values():
            if len(field.items) > 1 and field.name not in _LIST_FIELDS:
                wanted = "probs" if node.states else "functable"
                raise BadFile(f"Expected {wanted!r} in {node.name!r}, but found {field.name!r}.", field.line)
        return
    # Files may keep both, and then the kind of node tells which one holds.
    name = given[-1] if block.text("chance").upper() == "DETERMIN" else given[0]
    items, node.table_line = block.listed(name), block.fields[name].line
    with at_line(node.table_line):
        if any(item in _UNDEFINED for item in items):
            raise BadFile(f"The table of {node.name!r} has undefined entries. In Netica, fill them in.")
        if not node.states:
            node.table = _utilities(node, name, items)
        elif name == "functable":
            node.table = Deterministic(node.in_row_order(list(map(_StateFinder(node, block), items))))
        else:
            node.table = _probabilities(node, block, items)
    if _is_dirty(block):
        warn(f"The equation of {node.name!r} is newer than its table. The table is used, as in Netica.")
        node.note_equation(block.text("equation"))


def _is_dirty(block: _NeticaBlock) -> bool:
    """Whether the equation is newer than the table. The mark outlasts an equation that was deleted."""
    return block.text("eqndirty").upper() == "TRUE" and bool(block.text("equation").strip())


def _read_equations(draft: Draft, blocks: list[_NeticaBlock]) -> None:
    constants, equations = {}, []
    for block in blocks:
        node, source = draft.nodes.get(block.name), block.text("equation")
        if not node:
            with suppress(ValueError):
                constants[block.name] = float(block.text("value"))
        elif node.takes_table and source.strip() and (node.table is None or not _is_dirty(block)):
            equations.append((node, source, block.items("inputs")))
    if equations:
        # A file with no equation never loads SciPy.
        from jt_widgets.io.formats.equations.netica import NeticaReader

        NeticaReader.define_nodes(NeticaReader(*equation, constants) for equation in equations)


def _utilities(node: NodeDraft, field: str, items: list[str]) -> Array:
    if field != "functable":
        raise BadFile(f"Expected 'functable' in the utility {node.name!r}, but found {field!r}.")
    return node.shaped(numbers(["0" if item == "@imposs" else item for item in items]))


def _check_impossible(diagram: InfluenceDiagram, utility: NodeDraft, block: _NeticaBlock) -> None:
    """Refuse a utility that marks an outcome as impossible, unless no options can lead to it."""
    model = Compilation.of(with_any_decisions(diagram))
    constraints = Constraints(model.problem, range(len(model.problem.state_counts)))
    marked = utility.shaped(np.array(block.listed("functable")) == "@imposs")
    for *outcome, _ in np.argwhere(marked).tolist():
        domains, case = list(constraints.everything), []
        for parent, state in zip(utility.parents, outcome, strict=True):
            domains[model.numbers[parent.name]] = 1 << state
            case.append(f"{parent.name} = {parent.states[state]}")
        if constraints.allow(domains) is not False:
            raise BadFile(
                f"The utility {utility.name!r} marks {', '.join(case) or 'its outcome'} as impossible, but "
                "that can occur. In Netica, give it a utility; a very low one rules an option out.",
                utility.table_line,
            )
    warn(f"The utility {utility.name!r} marks outcomes that cannot occur. They are read as worth 0.")


def _probabilities(node: NodeDraft, block: _NeticaBlock, items: list[str]) -> Array:
    cells: list[str] = []
    state_of = _StateFinder(node, block)
    for item in items:
        if item.startswith("#") and len(cells) < prod(node.shape):
            # A state's number stands for a row that is certain of it.
            certain = state_of(item)
            cells += ["1" if state == certain else "0" for state in node.listed]
        else:
            cells.append("0" if item == "@imposs" else item)
    values, row_count = numbers(cells), prod(node.shape[:-1])
    if values.size == row_count * (len(node.states) - 1):
        # Old files leave out the last number of each row.
        rows = values.reshape(row_count, -1)
        with np.errstate(all="ignore"):
            values = np.column_stack([rows, (1 - rows.sum(axis=1)).round(15).clip(min=0)])
    return node.shaped(values)


def _finding(node: NodeDraft, block: _NeticaBlock) -> Finding | None:
    item = block.text("evidence") or block.text("value")
    if item and item not in _UNDEFINED:
        state = _StateFinder(node, block)(item)
        return float(item) if node.states.edges and item not in node.states and item[0] != "#" else state
    if weights := block.listed("likelihood"):
        if len(weights) != len(node.states):
            raise BadFile(f"The likelihood of {node.name!r} needs {len(node.states)} numbers, one per state.")
        return Likelihood(numbers(weights)[:: -1 if node.is_reversed else 1])
    return None


def _is_continuous(block: _NeticaBlock) -> bool:
    return block.text("discrete").upper() == "FALSE"


def _is_uncut(block: _NeticaBlock) -> bool:
    return _is_continuous(block) and len(block.listed("levels")) < 2


def _state_count(block: _NeticaBlock) -> int:
    """An upper bound that is known before any name is built."""
    return max(_counted(block), *(len(block.items(name)) for name in ("states", "statetitles", "levels")))


def _counted(block: _NeticaBlock) -> int:
    count = block.text("numstates") or "0"
    if not re.fullmatch(r"[0-9]{1,18}", count):
        raise BadFile(f"Expected a count of states, but found {excerpt(count)}.", block.line)
    return int(count)


def _levels(block: _NeticaBlock) -> list[float]:
    return list(map(number, block.listed("levels")))


class _StateFinder:
    """Tells the state meant by a name, by `#` and an index, or by a value on the node's levels."""

    def __init__(self, node: NodeDraft, block: _NeticaBlock) -> None:
        # The user may have given the node other intervals than the file's.
        own, saved = node.states.numbers[:: -1 if node.is_reversed else 1], _levels(block)
        levels = own or saved or list(map(float, range(len(node.states))))
        has_edges = len(levels) > len(node.states)
        ends = pairwise(levels) if has_edges else zip(levels, levels, strict=True)
        self._has_saved_indexes = len(saved) in (0, len(levels))
        self._node = node
        self._intervals = sorted((min(pair), max(pair), index) for index, pair in enumerate(ends))
        self._points = {low: index for low, high, index in self._intervals if low == high}

    def __call__(self, item: str) -> str:
        index = self._index(item)
        if index is None or index >= len(self._node.states):
            raise BadFile(f"Expected a state of {self._node.name!r}, but found {excerpt(item)}.")
        return self._node.listed[index]

    def _index(self, item: str) -> int | None:
        if re.fullmatch(r"#[0-9]{1,9}", item):
            return int(item[1:]) if self._has_saved_indexes else None
        if item in self._node.state_index:
            return self._node.state_index[item]
        try:
            value = float(item)
        except ValueError:
            return None
        if value in self._points:
            return self._points[value]
        # A value on a boundary belongs to the interval that starts there.
        low, high, index = self._intervals[bisect_right(self._intervals, (value, inf, inf)) - 1]
        return index if low <= value <= high else None

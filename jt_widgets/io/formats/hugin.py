"""Reading and writing Hugin's `.net`, and reading `.oobn` files of one class."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np
from lark import Token, Transformer

from jt_widgets.io.formats.file_errors import BadFile, at_line, unsupported, warn
from jt_widgets.io.formats.grammar import Field, Fields, fields_by_name, parse
from jt_widgets.io.formats.losses import names_keep_values, warn_of_losses
from jt_widgets.io.formats.numeric_states import EXTRAS, GivenIntervals, SavedStates, extras_of
from jt_widgets.io.formats.text import (
    Content,
    numbers,
    plain_number,
    quoted,
    role_among,
    role_keyword,
    unquoted,
    unrounded,
    written_rows,
)
from jt_widgets.io.formats.unchecked_network import Draft, NodeDraft
from jt_widgets.model import DirectedNetwork, Document, Node
from jt_widgets.model.states import States
from jt_widgets.model.variable import Role
from jt_widgets.support.arrays import Array
from jt_widgets.support.names import excerpt, listing
from jt_widgets.support.table_checks import ROW_TOLERANCE

_BESIDE_DATA = {"data", "experience", "fading", "model_data", "model_nodes", "samples_per_interval"}
_NORMAL = re.compile(r"normal\s*\([^()]*\)", re.IGNORECASE)
_PUNCTUATION = str.maketrans("(),", "   ")


@dataclass
class _HuginBlock(Fields):
    """The header, a node or a potential."""

    parents: Sequence[str] = ()
    role: Role = "chance"
    is_gaussian: bool = False

    def numbers(self, name: str) -> Array:
        return numbers(self.items(name), self.fields[name].line if name in self.fields else None)


def _fields(parts: list[Any]) -> dict[str, Field]:
    return fields_by_name(parts, "data", "states")


class _HuginBuilder(Transformer[Token, list[_HuginBlock]]):
    """Makes blocks of what `hugin.lark` matches. Each method handles the rule of its name."""

    def start(self, parts: list[Any]) -> list[_HuginBlock]:
        if not isinstance(parts[0], list):
            return parts
        if len(parts) > 1:
            raise BadFile(f"The file has {len(parts)} classes. Save one network per file.", parts[1][0].line)
        return parts[0]

    def header(self, parts: list[Any]) -> _HuginBlock:
        return _HuginBlock("net", "", _fields(parts), None)

    def class_(self, parts: list[Any]) -> list[_HuginBlock]:
        header = _HuginBlock("net", "", _fields(parts), parts[0].line)
        return [header, *(part for part in parts if isinstance(part, _HuginBlock))]

    def node(self, parts: list[Any]) -> _HuginBlock:
        *kinds, name = parts[: parts.index("{")]
        if "function" in kinds:
            raise unsupported(str(name), "a function node", "Make it a discrete chance node.", name.line)
        return _HuginBlock(
            "node", str(name), _fields(parts), name.line, (), role_among(kinds), "continuous" in kinds
        )

    def foreign(self, parts: list[Token]) -> None:
        what = "an instance of another class" if parts[0] == "instance" else "a temporal clone"
        name = re.split(r"[\s:]", parts[1].removeprefix("node "))[0]
        raise unsupported(name, what, "In Hugin, save the unfolded runtime domain as .net.", parts[0].line)

    def potential(self, parts: list[Any]) -> _HuginBlock:
        names, parents = (list(map(str, tree.children)) if tree else [] for tree in parts[:2])
        line = parts[0].children[0].line if names else None
        if len(names) != 1:
            found = listing(names) or "none"
            raise BadFile(f"Expected a potential for one node, but found one for {found}.", line)
        return _HuginBlock("potential", names[0], _fields(parts[2:]), line, parents)

    def attribute(self, tokens: list[Token]) -> Field:
        words = []
        if tokens[0] == "data" and _NORMAL.search(text := " ".join(tokens[1:])):
            # Whatever else is there stays in the list, to be refused.
            words = _NORMAL.findall(text) + _NORMAL.sub(" ", text).translate(_PUNCTUATION).split()
            return Field("data", words, tokens[0].line)
        for token in tokens[1:]:
            words += [unquoted(token)] if token.type == "STRING" else token.translate(_PUNCTUATION).split()
        return Field(str(tokens[0]), words, tokens[0].line)

    def model(self, tokens: list[Token]) -> Field:
        """The expressions' text, in pieces. A quote within a quoted state is doubled, as in our equations."""
        pieces = ('"' + unquoted(t).replace('"', '""') + '"' if t.type == "STRING" else t for t in tokens)
        return Field("model_data", [f"{piece} " for piece in pieces], None)


def read(data: Content, intervals: GivenIntervals | None = None) -> Document:
    blocks: list[_HuginBlock] = parse(data, "hugin.lark", _HuginBuilder)
    headers, nodes, potentials = (
        [b for b in blocks if b.kind == kind] for kind in ("net", "node", "potential")
    )
    # Heights grow upwards in Hugin and in every tool that follows it, but for UnBBayes.
    upwards = not any(key.startswith("UnBBayes") or key == "tree" for own in headers for key in own.fields)
    draft, weighted = Draft(intervals, [block.name for block in nodes]), []
    for block in headers:
        draft.title, draft.note = block.text("label"), block.text("HR_Desc")
    for block in nodes:
        with at_line(block.line):
            _declare(draft, block, upwards)
    gaussian = {block.name for block in nodes if block.is_gaussian}
    for block in potentials:
        node = draft.connect(block.name, block.parents, block.line, has_pieces=block.name in gaussian)
        if block.name in gaussian:
            _read_normals(block, [name for name in block.parents if name not in gaussian])
        if node.takes_table and _fill(node, block):
            weighted.append(node.name)
        node.read_experience(block.items("experience"))
    for node in draft.nodes.values():
        if node.table_line is None and node.takes_table:
            raise BadFile(f"{node.name!r} has no potential: add one with its parents and table.", node.line)
    if modelled := [own for own in potentials if draft.nodes[own.name].takes_table and _has_expression(own)]:
        # A file with no expression never loads SciPy.
        from jt_widgets.io.formats.equations.hugin import HuginReader

        HuginReader.define_nodes(
            HuginReader(draft.nodes[block.name], block.text("model_data"), block.items("model_nodes"))
            for block in modelled
        )
    document = draft.imported()
    if weighted:
        warn(
            f"The tables of {listing(weighted)} hold counts or weights. Each row was normalised to sum to 1."
        )
    return document


def _declare(draft: Draft, block: _HuginBlock, upwards: bool) -> None:
    name, subtype = block.name, block.text("subtype")
    edges = block.numbers("state_values").tolist() if subtype == "interval" else []
    values = block.numbers("state_values").tolist() if subtype == "number" else []
    labels = block.items("states"), ["false", "true"] if subtype == "boolean" else []
    extras = {key: block.text(key) for key in EXTRAS}
    saved = SavedStates(name, labels, edges, values, extras, block.is_gaussian)
    node = draft.add_numeric(saved, block.line, block.role)
    node.label, node.note = block.text("label"), block.text("HR_Desc")
    if len(point := block.numbers("position").tolist()) == 2:
        node.position = point[0], 0 - point[1] if upwards else point[1]
    if following := block.text("NIP_next"):
        warn(f"{name!r} leads to {following!r} in the next time slice. Only the one slice given is read.")


def _read_normals(block: _HuginBlock, discrete_parents: list[str]) -> None:
    """Turn a Gaussian node's data into the model that says the same."""
    if normals := block.items("data"):
        if strays := [item for item in normals if not _NORMAL.fullmatch(item)]:
            found = f"in the data of the continuous node {block.name!r}, but found {excerpt(strays[0])}."
            raise BadFile(f"Expected normal (mean, variance) {found}", block.fields["data"].line)
        block.fields["model_nodes"] = Field("model_nodes", discrete_parents, None)
        block.fields["model_data"] = Field("model_data", [f"({', '.join(normals)})"], None)
        del block.fields["data"]


def _fill(node: NodeDraft, block: _HuginBlock) -> bool:
    """Set the node's table, and tell whether its rows were weights. Hugin takes no data as uniform."""
    if not block.items("data"):
        if unknown := sorted(block.fields.keys() - _BESIDE_DATA):
            raise BadFile(
                f"Expected 'data' in the potential of {node.name!r}, but found {listing(unknown)}.",
                block.line,
            )
        return False
    table = node.shaped(block.numbers("data"))
    weighted, empty = False, not table.any()
    if node.states:
        table = unrounded(table)
        with np.errstate(all="ignore"):
            sums = table.sum(axis=-1, keepdims=True)
            weighted, empty = bool(((abs(sums - 1) > ROW_TOLERANCE) & (sums != 0)).any()), not sums.all()
            # Rows that are no weights either stay as they are, for the model to name.
            if weighted and table.min() >= 0:
                table = np.where((sums > 0) & np.isfinite(sums), table / sums, table)
    if _has_expression(block) and (weighted or empty):
        # Such numbers only stand in for a table that was never generated.
        return False
    node.table = table
    return weighted


def _has_expression(block: _HuginBlock) -> bool:
    return bool(block.text("model_data").translate(_PUNCTUATION).strip())


def write(network: DirectedNetwork) -> str:
    expressions = {node.name: text for node in network.nodes if (text := _expression(node, network))}
    warn_of_losses(
        network,
        "Hugin",
        lambda own: _keeps_values(own) or names_keep_values(own),
        expressions,
        keeps_experience=True,
    )
    lines = ["net", "{", "  node_size = (100 40);"]
    lines += [*_text_lines({"label": network.title, "HR_Desc": network.note}), "}"]
    for node in network.nodes:
        lines += ["", f"{role_keyword(node, 'node')} {node.name}", "{"]
        if node.states:
            lines.append(f"  states = ({' '.join(map(quoted, node.states))});")
        texts = {"label": node.label, "HR_Desc": node.note}
        if _keeps_values(node.states):
            lines += _value_lines(node.states)
            texts |= extras_of(node.states)
        lines += _text_lines(texts)
        if position := network.positions.get(node.name):
            lines.append(f"  position = ({round(position[0])} {-round(position[1])});")
        lines.append("}")
    for node in network.nodes:
        given = f" | {' '.join(node.parents)}" if node.parents else ""
        lines += ["", f"potential ({node.name}{given})", "{"]
        if node.rule.entry:
            lines.append("  data = {};".format("\n    ".join(_nested_rows(node.table))))
        if (cases := node.experience) is not None:
            rows = _nested_rows(cases) if node.parents else [plain_number(float(cases))]
            lines.append("  experience = {};".format("\n    ".join(rows)))
        if node.name in expressions:
            lines.append(f"  {expressions[node.name]}")
        lines.append("}")
    return "\n".join(lines) + "\n"


def _text_lines(texts: dict[str, str]) -> list[str]:
    return [f"  {key} = {quoted(text)};" for key, text in texts.items() if text]


def _keeps_values(states: States) -> bool:
    """Whether Hugin can hold the states' numbers. Those of a numbered node must rise."""
    numbers = states.numbers
    return bool(numbers) and (bool(states.edges) or all(a < b for a, b in pairwise(numbers)))


def _value_lines(states: States) -> list[str]:
    values = " ".join(map(plain_number, states.numbers)).replace("inf", "infinity")
    subtype = "interval" if states.edges else "number"
    return [f"  subtype = {subtype};", f"  state_values = ({values});"]


def _expression(node: Node, network: DirectedNetwork) -> str | None:
    if not (node.equation and node.states):
        return None
    # Hugin would take such a parent as uniform within its intervals, which is worse than our table.
    if network.untabulated & network.real_valued & set(node.equation.term.number_parents):
        return None
    from jt_widgets.io.formats.equations.hugin import HuginWriter

    return HuginWriter(node, _keeps_values).written()


def _nested_rows(table: Array) -> Iterator[str]:
    """Each row, with a bracket for every parent whose block of rows starts or ends there."""
    blocks = np.cumprod([1, *table.shape[-2::-1]]).tolist()
    for index, row in enumerate(written_rows(table)):
        opened, closed = (sum(place % size == 0 for size in blocks) for place in (index, index + 1))
        yield "(" * opened + row + ")" * closed

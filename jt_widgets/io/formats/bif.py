"""Reading and writing the Bayesian Interchange Format. `bif.lark` has its grammar."""

import re
from collections.abc import Container
from itertools import groupby, product
from typing import Any, cast

from lark import Token, Tree

from jt_widgets.io.formats.bif_common import TableEntry, keyed_table, read_property, written_properties
from jt_widgets.io.formats.file_errors import BadFile, unsupported
from jt_widgets.io.formats.grammar import parse
from jt_widgets.io.formats.text import Content, numbers, unquoted, written_rows
from jt_widgets.io.formats.unchecked_network import Draft, NodeDraft
from jt_widgets.model import BayesianNetwork, Document

_STRING = r'"(?:[^"\\\n]++|\\.)*+"'
_COMMENT = re.compile(rf"({_STRING})|//[^\n]*|/\*[\s\S]*?\*/")
# A comma splits nothing inside brackets, as in (0, 5], [0,5[ or ]0,5].
_BRACKETS = r"[(\[][^()\[\]|]*+[)\]]|[\[\]][-+.\w]++, ?[-+.\w]++[\[\]]"
_WORD = re.compile(rf'{_STRING}|[,|]|(?:{_BRACKETS}|[^\s,|"])++')


class _Names:
    """A list of names, split in each way that a tool may mean, since tools leave spaces unquoted."""

    def __init__(self, words: list[str]) -> None:
        self.words = [unquoted(word) for word in words if word != ","]
        between_commas = [" ".join(run) for comma, run in groupby(words, ",".__eq__) if not comma]
        self.phrases = self.words if any(word[0] == '"' for word in words) else between_commas
        # One name may open a bracket that a later one happens to close.
        self.pieces = ", ".join(self.phrases).split(", ")

    def counted(self, count: int) -> list[str]:
        """The way of splitting the list that gives `count` names."""
        readings = self.phrases, self.words, self.pieces
        return next((names for names in readings if len(names) == count), self.words)

    def among(self, known: Container[str]) -> list[str]:
        """The way of splitting the list that gives only `known` names."""
        readings = self.phrases, self.pieces
        return next((names for names in readings if all(name in known for name in names)), self.words)


def _words(text: str) -> list[str]:
    return _WORD.findall(_COMMENT.sub(lambda match: match[1] or " ", text))


def _branches(block: Tree[Any], *rules: str) -> list[Tree[Any]]:
    """The parts of a block that these rules of the grammar matched."""
    return [part for part in block.children if isinstance(part, Tree) and part.data in rules]


def read(data: Content) -> Document:
    top, draft = parse(data, "bif.lark"), Draft()
    for block in _branches(top, "variable"):
        _read_properties(_declare(draft, block), block)
    for block in _branches(top, "probability"):
        node = _connect(draft, cast(Token, block.children[0]))
        _read_properties(node, block)
        parts = _branches(block, "row", "plain_row", "table", "default")
        node.table = keyed_table(
            node, [_entry(part, len(node.parents)) for part in parts], child_slowest=True
        )
    draft.require_tables()
    return draft.imported()


def _declare(draft: Draft, block: Tree[Any]) -> NodeDraft:
    head, types = cast(Token, block.children[0]), _branches(block, "discrete", "continuous")
    name = " ".join(_Names(_words(head)).words)
    if len(types) != 1:
        raise BadFile(f"{name!r} needs one line such as 'type discrete [2] {{yes, no}};'.", head.line)
    if types[0].data == "continuous":
        raise unsupported(name, "a continuous variable", "Discretize it.", head.line)
    count, listed = cast(list[Token], types[0].children)
    names = _Names(_words(listed[1:-1]))
    states = names.counted(int(count) if count else max(len(names.phrases), 2))
    if count and int(count) != len(states):
        raise BadFile(f"{name!r} declares {int(count):,} states but lists {len(states):,}.", listed.line)
    return draft.add(name, states, head.line)


def _connect(draft: Draft, family: Token) -> NodeDraft:
    """Link the variable that is first in `family` to the others, with or without a bar between."""
    words = _words(family[1:-1])
    bar = [*words, "|"].index("|")
    names = _Names(words[:bar]).among(draft.nodes) + _Names(words[bar + 1 :]).among(draft.nodes)
    return draft.connect(names[0] if names else "", names[1:], family.line)


def _entry(part: Tree[Any], parent_count: int) -> TableEntry:
    first, *rest = runs = cast(list[Token], part.children)
    if part.data == "plain_row":
        states, _, values = first[1:-1].replace(",", " ").partition(")")
        return TableEntry("row", states.split(), numbers(values.split(), first.line), first.line)
    key = []
    if part.data == "row":
        key, runs = _Names(_words(first[1:-1])).counted(parent_count), rest
    line = runs[0].line
    return TableEntry(str(part.data), key, numbers(" ".join(runs).replace(",", " ").split(), line), line)


def _read_properties(node: NodeDraft, block: Tree[Any]) -> None:
    for part in block.children[1:]:
        if isinstance(part, Token):
            text = part[len("property") :].removesuffix(";").strip()
            read_property(node, unquoted(text) if text.endswith('"') else text, part.line)


def write(network: BayesianNetwork) -> str:
    lines = ["network unknown {", "}"]
    for node in network.nodes:
        lines.append(f"variable {node.name} {{")
        lines.append(f"  type discrete [ {len(node.states)} ] {{ {', '.join(node.states)} }};")
        lines += [f"  property {text};" for text in written_properties(node, network)]
        lines.append("}")
    for node in network.nodes:
        given = f" | {', '.join(node.parents)}" if node.parents else ""
        cases = product(*(network.states[parent] for parent in node.parents))
        lines.append(f"probability ( {node.name}{given} ) {{")
        for case, row in zip(cases, written_rows(node.table, ", "), strict=True):
            lines.append(f"  ({', '.join(case)}) {row};" if case else f"  table {row};")
        lines.append("}")
    return "\n".join(lines) + "\n"

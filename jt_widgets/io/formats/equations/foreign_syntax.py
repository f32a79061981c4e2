"""Another tool's equation as a tree, before its names have a meaning."""

import re
from typing import Any, NamedTuple

from lark import UnexpectedInput

from jt_widgets.equations.syntax import Fault, Syntax, SyntaxBuilder, check_length
from jt_widgets.io.formats.grammar import load_parser
from jt_widgets.support.names import excerpt


class Definition(NamedTuple):
    """An equation for the node `subject`. `body` gives its value, or else the probability of a value."""

    subject: str
    is_probability: bool
    body: Syntax


class _ForeignBuilder(SyntaxBuilder):
    """Our own builder of trees, with the two rules that `foreign.lark` adds."""

    def definition(self, parts: list[Any]) -> Definition:
        heading, names = parts[0], re.findall(r"\w+", parts[0])
        is_probability = "|" in heading or (names[0] in ("p", "P") and len(names) == 2)
        return Definition(names[is_probability and len(names) > 1], is_probability, parts[1])

    def model(self, parts: list[Any]) -> list[Syntax]:
        return [part for part in parts if isinstance(part, Syntax)]


def parse_definition(text: str) -> Definition:
    """An equation with its left side, as in GeNIe and Netica."""
    definition: Definition = _parsed(text, "definition")
    return definition


def parse_model(text: str) -> list[Syntax]:
    """Hugin's list of expressions, in brackets."""
    expressions: list[Syntax] = _parsed(text, "model")
    return expressions


def _parsed(text: str, start: str) -> Any:
    check_length(text)
    parser = load_parser("equations/foreign.lark", _ForeignBuilder, start=start, keep_all_tokens=True)
    try:
        return parser.parse(text)
    except UnexpectedInput as error:
        if getattr(getattr(error, "token", None), "type", "") == "$END":
            raise Fault("It ends too soon.", len(text), len(text)) from None
        place = error.pos_in_stream or 0
        raise Fault(f"It cannot be read from {excerpt(text[place:])}.", place, place + 1) from None

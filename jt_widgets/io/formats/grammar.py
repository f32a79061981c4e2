"""Running a Lark grammar, with its errors put in a user's words, and the blocks that it finds."""

from dataclasses import dataclass
from functools import cache
from typing import Any, NamedTuple

from lark import Lark, Transformer, UnexpectedCharacters, UnexpectedToken

from jt_widgets.io.formats.file_errors import BadFile
from jt_widgets.io.formats.text import Content, decoded
from jt_widgets.support.names import excerpt

_TERMINALS = {
    "$END": "the end of the file",
    "<END-OF-FILE>": "the end of the file",
    "NUMBERS": "a number",
    "COUNT": "a count",
    "EXPRESSION": "an expression",
    "FAMILY": "a variable and its parents in brackets",
    "KEY": "'('",
    "NAME": "a name",
    "STATES": "the states in braces",
    "REST": "a name",
    "RUN": "a value",
    "PLAIN_ROW": "'('",
    "PROPERTY": "'property'",
    "STRING": "quoted text",
    "WORD": "a name",
}


class Field(NamedTuple):
    """A block's `name = items;`, with nested lists flattened."""

    name: str
    items: list[str]
    line: int | None


@dataclass
class Fields:
    """What stands between the braces of a block in a Hugin or Netica file."""

    kind: str
    name: str
    fields: dict[str, Field]
    line: int | None

    def items(self, name: str) -> list[str]:
        return self.fields[name].items if name in self.fields else []

    def text(self, name: str) -> str:
        return "".join(self.items(name))


def fields_by_name(parts: list[Any], *vital: str) -> dict[str, Field]:
    """Of two fields with one name the first counts, but two `vital` ones must agree."""
    found: dict[str, Field] = {}
    for part in parts:
        if isinstance(part, Field):
            first = found.setdefault(part.name, part)
            if part.name in vital and first.items != part.items:
                raise BadFile(f"{part.name!r} is given twice: remove one.", part.line)
    return found


@cache
def load_parser(grammar: str, builder: type[Transformer[Any, Any]] | None, **options: Any) -> Lark:
    """The parser of a grammar file in this package. `builder` turns each rule into a value as it is read."""
    return Lark.open(grammar, rel_to=__file__, parser="lalr", transformer=builder and builder(), **options)


def parse(data: Content, grammar: str, builder: type[Transformer[Any, Any]] | None = None) -> Any:
    """What `builder` makes of a file, or else Lark's tree."""
    parser, text = load_parser(grammar, builder), decoded(data)
    try:
        return parser.parse(text)
    except UnexpectedToken as error:
        expected, line = error.accepts or error.expected, error.line
        start = len(text) if error.token.type == "$END" else error.token.start_pos
    except UnexpectedCharacters as error:
        expected, line, start = error.allowed, error.line, error.pos_in_stream
    rest = text[start:].partition("\n")[0]
    found = excerpt(rest) if rest else "the end of the file"
    words = {
        _TERMINALS.get(name) or repr(parser.get_terminal(name).pattern.value)
        for name in expected
        if name not in parser.ignore_tokens
    }
    raise BadFile(f"Expected {' or '.join(sorted(words))}, but found {found}.", line)

"""Running a Lark grammar, with its errors put in a user's words."""

from functools import cache
from typing import Any

from lark import Lark, Transformer, UnexpectedCharacters, UnexpectedToken

from jt_widgets.formats.file_errors import Problem, excerpt
from jt_widgets.formats.text import Content, decoded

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


@cache
def _parser(grammar: str, builder: type[Transformer[Any, Any]]) -> Lark:
    return Lark.open(grammar, rel_to=__file__, parser="lalr", transformer=builder())


def parse(data: Content, grammar: str, builder: type[Transformer[Any, Any]]) -> Any:
    """Parse by a grammar file of this package. `builder` turns each rule into a value as it is read."""
    parser, text = _parser(grammar, builder), decoded(data)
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
    raise Problem(f"Expected {' or '.join(sorted(words))}, but found {found}.", line)

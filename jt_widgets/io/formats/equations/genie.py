"""GeNIe's equations. Its Weibull takes the scale first, its Log a base, and its Choose counts from 0."""

import re
from collections.abc import Sequence
from typing import ClassVar

import numpy as np

from jt_widgets.equations.binding import Use
from jt_widgets.equations.syntax import Fault, Syntax, placed
from jt_widgets.io.formats.equations.foreign_syntax import parse_definition
from jt_widgets.io.formats.equations.translation import Phrase, Reader, Writer, call, same_calls
from jt_widgets.io.formats.equations.truncation import truncated
from jt_widgets.io.formats.file_errors import BadFile
from jt_widgets.io.formats.unchecked_network import NodeDraft
from jt_widgets.model.rules import Rule
from jt_widgets.support.arrays import Array
from jt_widgets.support.errors import EquationError
from jt_widgets.support.names import suggestion

_DISTRIBUTIONS = same_calls(
    "Normal TruncNormal Lognormal Uniform Triangular Gamma Exponential Bernoulli Binomial Poisson"
) | {"beta/2": "Beta", "weibull/2": "Weibull({1}, {0})"}


class GenieReader(Reader):
    """Reads an equation node. `limits` are its bounds, if the file rejects values beyond them."""

    advice = "In GeNIe, rewrite it, or discretize the node and make it a chance node."
    calls: ClassVar = {
        **_DISTRIBUTIONS,
        **same_calls("if min max sum abs sqrt exp ln log2 log10 sin cos tan"),
        "round/1": "round",
        "not/1": "(not {0:tight})",
        "log/2": "(ln({0}) / ln({1}))",
        "pow10/1": "(10 ^ {0:tight})",
        "sinh/1": "((exp({0}) - exp(-{0:tight})) / 2)",
        "cosh/1": "((exp({0}) + exp(-{0:tight})) / 2)",
        "tanh/1": "(1 - 2 / (exp(2 * {0:tight}) + 1))",
        "pi/0": "(pi)",
        "trim/3": "min(max({0}, {1}), {2})",
        "sign/1": "(({0:tight} > 0) - ({0:tight} < 0))",
        "truncate/1": "if({0:tight} < 0, ceil({0}), floor({0}))",
    }

    def __init__(self, node: NodeDraft, source: str, limits: tuple[float, float] | None) -> None:
        super().__init__(node, source)
        self._limits = limits

    def definition(self, text: str) -> Rule | Array:
        return truncated(text, self.node.family, *self._limits) if self._limits else super().definition(text)

    def translation(self) -> str:
        subject, _, body = parse_definition(self.source)
        if subject != self.node.name:
            raise Fault(f"It must start with {self.node.name}=.", 0, len(subject))
        return self.phrase(body, "result").text

    def rewritten(self, syntax: Syntax, use: Use) -> Phrase:
        if syntax.kind == "call" and syntax.word == "choose":
            return self.selected(syntax, use, first=0)
        if syntax.kind == "call" and syntax.word == "switch" and len(syntax.parts) > 2:
            subject, *rest = syntax.parts
            if len(rest) > 3:
                self.check_repeatable(subject)
            conditions = [self.equality(subject, key) for key in rest[:-1:2]]
            branches = [*rest[1::2], *rest[-1:] * (len(rest) % 2)]
            return self.first_of(conditions, [self.phrase(branch, use) for branch in branches])
        return super().rewritten(syntax, use)


class GenieWriter(Writer):
    """Writes an equation node's definition."""

    signs: ClassVar = {"==": "=", "!=": "<>"}
    calls: ClassVar = {
        **_DISTRIBUTIONS,
        **same_calls("If And Or Min Max Abs Sqrt Exp Ln Log2 Log10 Sin Cos Tan"),
        "truncatednormal": "TruncNormal",
        "beta/4": "({2:tight} + ({3:tight} - {2:tight}) * Beta({0}, {1}))",
        "log": "Ln",
        "round/1": "Round",
        "not/1": "If({0}, 0, 1)",
        "floor/1": "(Truncate({0}) - ({0:tight} < Truncate({0})))",
        "ceil/1": "(Truncate({0}) + ({0:tight} > Truncate({0})))",
    }

    def whole(self) -> str | None:
        text = f"{self.node.name}={self.phrase(self.syntax, 'result')}"
        parse_definition(text)
        # GeNIe takes a node's parents from its equation.
        return text if set(self.binding.variables.values()) == set(self.node.parents) else None

    def by_state(self, parent: str, branches: Sequence[Phrase]) -> Phrase:
        if self.keeps_values(self.node.family.parents[parent]):
            return super().by_state(parent, branches)
        return call("Choose", [parent, *branches])


def coefficients(expression: str, owner: str, parts: Sequence[str]) -> Array:
    """The weight of each part in an expression that is a weighted sum of utilities, and then its constant."""
    text = expression.strip()
    text = text if re.match(rf"{re.escape(owner)}\s*=", text) else f"{owner}={text}"
    try:
        with placed(text, owner), np.errstate(all="ignore"):
            return _linear(parse_definition(text).body, parts)
    except EquationError as error:
        raise BadFile(
            f"{owner!r} is a multi-attribute utility that is not a weighted sum, which jt_widgets cannot "
            "hold. In GeNIe, replace it and its parts with one utility node.\n" + str(error)
        ) from None


def _linear(syntax: Syntax, parts: Sequence[str]) -> Array:
    syntax, terms = syntax.bare, np.zeros(len(parts) + 1)
    if syntax.kind == "number":
        terms[-1] = float(syntax.word)
        return terms
    if syntax.kind == "name":
        if syntax.word not in parts:
            hint = suggestion(syntax.word, parts)
            raise Fault.at(syntax, f"{syntax.word!r} is not a utility among its parents. {hint}")
        terms[parts.index(syntax.word)] = 1
        return terms
    operands = [_linear(part, parts) for part in syntax.parts]
    match syntax.word, [not operand[:-1].any() for operand in operands]:
        case "+" | "sum", _:
            return sum(operands, terms)
        case "-", _:
            return operands[0] - operands[1]
        case "negative", _ if syntax.parts[0].word != "^":
            return -operands[0]
        case "*", [True, _]:
            return np.asarray(operands[0][-1] * operands[1])
        case "*", [_, True]:
            return np.asarray(operands[0] * operands[1][-1])
        case "/", [_, True]:
            return np.asarray(operands[0] / operands[1][-1])
        case "^", [True, True] if syntax.parts[1].word != "^":
            terms[-1] = operands[0][-1] ** operands[1][-1]
            return terms
    raise Fault.at(syntax, "Utilities can only be added, subtracted, and multiplied or divided by numbers.")

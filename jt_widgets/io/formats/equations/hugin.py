"""Hugin's expressions. Its normal takes a variance, and some distributions take a location last."""

from collections.abc import Callable, Iterator, Sequence
from math import inf, prod
from typing import ClassVar, Literal

import numpy as np

from jt_widgets.equations.binding import Use, unlabelled
from jt_widgets.equations.distributions import DISTRIBUTIONS
from jt_widgets.equations.outcomes import truth_numbers
from jt_widgets.equations.syntax import Fault, Syntax, as_text, parse
from jt_widgets.io.formats.equations.foreign_syntax import parse_model
from jt_widgets.io.formats.equations.translation import (
    Phrase,
    Reader,
    Writer,
    call,
    gives,
    is_truth,
    same_calls,
)
from jt_widgets.io.formats.equations.truncation import VAST, truncated
from jt_widgets.io.formats.text import plain_number
from jt_widgets.io.formats.unchecked_network import NodeDraft
from jt_widgets.model.rules import Rule
from jt_widgets.support.arrays import Array

_SAME = same_calls(
    "if min max abs sqrt exp log log2 log10 sin cos tan floor ceil mod "
    "Uniform Triangular Beta Gamma Exponential Weibull Binomial Poisson"
) | {"pert/3": "PERT"}
# What is translated: the value, the value without any `truncate`, or a limit of that.
_Aspect = Literal["value", "uncut", "lower", "upper"]


class HuginReader(Reader):
    """Reads a node's model, which has an expression for each combination of states of its `model_nodes`."""

    noun, advice = "expression", "In Hugin, generate its table and remove the expression."
    calls: ClassVar = {
        **_SAME,
        "not/1": "(not {0:tight})",
        "normal/2": "Normal({0}, {1:root})",
        "lognormal/2": "Lognormal({0}, {1:root})",
        "lognormal/3": "(Lognormal({0}, {1:root}) + {2:tight})",
        "gamma/3": "(Gamma({0}, {1}) + {2:tight})",
        "weibull/3": "(Weibull({0}, {1}) + {2:tight})",
        "exponential/2": "(Exponential({0}) + {1:tight})",
    }

    def __init__(self, node: NodeDraft, source: str, model_nodes: Sequence[str]) -> None:
        super().__init__(node, source)
        self._model_nodes = model_nodes
        self._aspect: _Aspect = "value"
        # The distributions that are truncated.
        self._cut: set[str] = set()
        # The equations of the limits, unless `TruncNormal` says it all.
        self._limits: list[str] = []

    def translation(self) -> str:
        text = self._translated("value")
        if self._cut - {"normal"}:
            self._limits = [self._translated("lower"), self._translated("upper")]
            for part in (part for limit in self._limits for part in parse(limit).walk()):
                if part.kind == "name" and (parent := self.parent(part)) and parent.states.edges:
                    raise Fault(f"Its limits change within the intervals of {parent.name!r}.", 0, 0)
        return text

    def definition(self, text: str) -> Rule | Array:
        name, states, parents = family = self.node.family
        if name in self.parents:
            return self.values(text, {**parents, name: states})
        if self._cut and isinstance(table := self.node.table, np.ndarray):
            # We write `truncate` around a distribution that loses nothing by it.
            uncut = super().definition(self._translated("uncut"))
            if gives(uncut, table):
                return uncut
        if not self._limits:
            return super().definition(text)
        lower, upper = (self.values(limit, parents)[..., None] for limit in self._limits)
        return truncated(text, family, lower, upper)

    def _translated(self, aspect: _Aspect) -> str:
        self._aspect, expressions = aspect, parse_model(self.source)
        if strangers := [name for name in self._model_nodes if name not in self.parents]:
            raise Fault(f"Its model node {strangers[0]!r} is not a parent.", 0, 0)
        choosers = [self.parents[name] for name in self._model_nodes]
        if len(expressions) != (needed := prod(len(parent.states) for parent in choosers)):
            raise Fault(f"It has {len(expressions):,} expressions but needs {needed:,}.", 0, 0)
        parts = (part for expression in expressions for part in expression.walk())
        if len(self.node.states) > 2 and any((p.kind, p.word) == ("call", "distribution") for p in parts):
            # We have no such draw, so the translation gives each state's probability.
            self.parents[self.node.name] = self.node
        return self._nested(choosers, iter(expressions)).text

    def _nested(self, choosers: list[NodeDraft], expressions: Iterator[Syntax]) -> Phrase:
        if not choosers:
            return self.phrase(next(expressions), "result")
        parent, *others = choosers
        return self.by_state(parent, [self._nested(others, expressions) for _ in parent.states])

    def rewritten(self, syntax: Syntax, use: Use) -> Phrase:
        word, parts, states = syntax.word, syntax.parts, self.node.states
        if use == "result" and word != "if" and self.node.name in self.parents:
            return self._probability(syntax)
        if word == "truncate" and use == "result" and len(parts) in (2, 3) and states.is_quantity:
            return self._truncation(parts[1].bare, parts[::2])
        if use == "result" and word != "if" and self._aspect in ("lower", "upper"):
            return Phrase(plain_number(VAST if self._aspect == "upper" else -VAST))
        if word == "distribution" and use == "result" and len(parts) == len(states) == 2:
            first, second = map(self.phrase, parts)
            chance = f"Bernoulli({second:tight} / ({first} + {second:tight}))"
            return call("if", [chance, *map(as_text, self.node.listed[::-1])])
        return super().rewritten(syntax, use)

    def constant(self, syntax: Syntax) -> Phrase:
        return Phrase(plain_number(VAST)) if syntax.word == "infinity" else super().constant(syntax)

    def _truncation(self, drawn: Syntax, limits: Sequence[Syntax]) -> Phrase:
        self._cut.add(drawn.word)
        if self._aspect in ("lower", "upper"):
            return [*map(self.phrase, limits), Phrase(plain_number(VAST))][self._aspect == "upper"]
        if drawn.word == "normal" and len(drawn.parts) == 2 and self._aspect == "value":
            mean, variance = map(self.phrase, drawn.parts)
            return call("TruncNormal", [mean, f"{variance:root}", *map(self.phrase, limits)])
        return self.phrase(drawn)

    def _probability(self, syntax: Syntax) -> Phrase:
        """The probability that a branch gives to the state that the node's own name stands for."""
        if syntax.word == "distribution":
            weights = list(map(self.phrase, syntax.parts))
            return Phrase(f"({self.by_state(self.node, weights)} / {call('sum', weights)})")
        if self.node.states.edges and syntax.kind != "text":
            raise Fault.at(syntax, "Beside a Distribution over intervals, every branch must be one.")
        return self.equality(Syntax("name", self.node.name, (), syntax.start, syntax.end), syntax)


class HuginWriter(Writer):
    """Writes a node's model. Hugin tells truths from numbers, and takes a distribution only as the result."""

    calls: ClassVar = {
        **_SAME,
        **same_calls("and or not"),
        "ln": "log",
        "bernoulli/1": "Binomial(1, {0})",
        "normal/2": "Normal({0}, {1:square})",
        "lognormal/2": "LogNormal({0}, {1:square})",
    }

    def whole(self) -> str | None:
        """The potential's two fields. While all branches choose by one parent, that is a model node."""
        # Hugin refuses an expression whose values leave the node's range.
        if self.node.definition.integrated.leaves_range:
            return None
        choices, model_nodes, branches = self.binding.choices, [], [self.syntax.bare]
        while all(branch in choices for branch in branches):
            parent, *others = {self.binding.variables[branch.parts[0].bare] for branch in branches}
            if others or parent in model_nodes:
                break
            model_nodes.append(parent)
            branches = [unlabelled(part).bare for branch in branches for part in choices[branch]]
        parse_model(model := call("", (self.phrase(branch, "result") for branch in branches)).text)
        # Without a comment before its equals sign, pgmpy would take `model_data` for a table.
        return f"model_nodes = ({' '.join(model_nodes)});\n  model_data % expressions\n    = {model};"

    def rewritten(self, syntax: Syntax, use: Use) -> Phrase:
        is_choice = syntax.kind == "call" and syntax.word in ("if", "choose")
        if use == "result" and not is_choice and not self.keeps_values(self.node.states):
            return self._label(syntax)
        drawn = DISTRIBUTIONS.get(syntax.word) if syntax.kind == "call" else None
        if drawn and (use != "result" or drawn.is_discrete == bool(self.node.states.edges)):
            raise Fault.at(syntax, "Hugin has no place for this distribution.")
        if drawn and not drawn.is_discrete and drawn.name not in ("Uniform", "Triangular"):
            return self._within_range(syntax, is_truncated=drawn.name == "TruncNormal")
        phrase = super().rewritten(syntax, use)
        if is_choice or is_truth(syntax) == (use == "condition"):
            return phrase
        return call("if", [phrase, 1, 0]) if is_truth(syntax) else Phrase(f"{phrase} != 0", is_whole=False)

    def _within_range(self, syntax: Syntax, is_truncated: bool) -> Phrase:
        """Hugin refuses a distribution that reaches beyond the node's range, however faintly."""
        word, parts = ("normal", syntax.parts[:2]) if is_truncated else (syntax.word, syntax.parts)
        drawn = self.filled(syntax, word, parts, list(map(self.phrase, parts)))
        edges = self.node.states.numbers
        own_lower, own_upper, *_ = *syntax.parts[len(parts) :], None, None
        lower, upper = self._limit(edges[0], own_lower, max), self._limit(edges[-1], own_upper, min)
        if upper != "infinity":
            return call("truncate", [lower, drawn, upper])
        return drawn if lower == "-infinity" else call("truncate", [lower, drawn])

    def _limit(self, edge: float, own: Syntax | None, tighter: Callable[[float, float], float]) -> str:
        """The tighter of an end of the node's range and the distribution's own limit there."""
        if own is not None:
            text = self.phrase(own).text
            try:
                edge = tighter(edge, float(text))
            except ValueError:
                return text if abs(edge) == inf else f"{tighter.__name__}({text}, {plain_number(edge)})"
        return plain_number(edge).replace("inf", "infinity")

    def _label(self, syntax: Syntax) -> Phrase:
        states = self.node.states
        if not any('"' in state or "\\" in state for state in states):
            if syntax in self.binding.states:
                return Phrase(as_text(self.binding.states[syntax][1]))
            if (truths := truth_numbers(states)) is not None:
                order = 1 if truths[0] else -1
                if is_truth(syntax):
                    return call("if", [self.phrase(syntax, "condition"), *map(as_text, states[::order])])
                if syntax.kind == "call" and syntax.word == "bernoulli":
                    chance = self.phrase(syntax.parts[0])
                    return call("Distribution", [chance, f"1 - {chance:tight}"][::order])
        raise Fault.at(syntax, "Hugin cannot name the state that this gives.")

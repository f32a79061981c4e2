"""Netica's equations. They name states without quotes, and give a distribution as its density."""

from collections.abc import Mapping, Sequence
from typing import ClassVar

import numpy as np

from jt_widgets.equations.binding import Use
from jt_widgets.equations.outcomes import truth_numbers
from jt_widgets.equations.syntax import Fault, Syntax, as_name, as_text
from jt_widgets.io.formats.equations.foreign_syntax import parse_definition
from jt_widgets.io.formats.equations.translation import Phrase, Reader, call, same_calls
from jt_widgets.io.formats.equations.truncation import normalised, truncated
from jt_widgets.io.formats.text import plain_number
from jt_widgets.io.formats.unchecked_network import NodeDraft
from jt_widgets.model.rules import Rule
from jt_widgets.support.arrays import Array

_DENSITIES = same_calls("Normal Lognormal Uniform Beta Gamma Exponential Weibull Binomial Poisson Bernoulli")


class NeticaReader(Reader):
    """Reads a node's equation. `links` are other names for the parents, and `constants` are nodes' values."""

    advice = "In Netica, choose Equation to Table."
    calls: ClassVar = {
        **same_calls("if min max abs sqrt exp log log2 log10 sin cos tan floor ceil round"),
        "avg": "mean",
        "plus": "sum",
        "power": "pow",
        "not/1": "(not {0:tight})",
        "clip/3": "min(max({2}, {0}), {1})",
        "roundto/2": "(round({1:tight} / {0:tight}) * {0:tight})",
        "sign/1": "(({0:tight} > 0) - ({0:tight} < 0))",
        "integer/1": "if({0:tight} < 0, ceil({0}), floor({0}))",
        # Densities, without their first argument, which is the node.
        **{f"density {key}dist": name for key, name in _DENSITIES.items()},
        "density beta4dist": "Beta",
        "density triangulardist/2": "Triangular({0} - {1:tight}, {0}, {0} + {1:tight})",
        "density triangular3dist/3": "Triangular({0} - {1:tight}, {0}, {0} + {2:tight})",
        "density triangularend3dist/3": "Triangular({1}, {0}, {2})",
    }

    def __init__(
        self, node: NodeDraft, source: str, links: Sequence[str], constants: Mapping[str, float]
    ) -> None:
        super().__init__(node, source)
        self.parents |= {link: parent for link, parent in zip(links, node.parents, strict=False) if link}
        self._constants, self._is_probability, self._has_density = constants, False, False

    def translation(self) -> str:
        subject, is_probability, body = parse_definition(self.source)
        # "P (A) =" gives the value of a node named P.
        self._is_probability = is_probability and subject == self.node.name
        parts = list(body.walk())
        self._has_density = any(part.kind == "call" and part.word.endswith("dist") for part in parts)
        if self._has_density or not self._is_probability:
            return self.phrase(body, "result").text
        if any(part.kind == "name" and part.word == subject for part in parts):
            # The formula gives each state's weight, so the node is one of its arguments.
            self.parents[subject] = self.node
            return self.phrase(body).text
        if (truths := truth_numbers(self.node.states)) is None:
            raise Fault.at(body, f"It does not say which state of {subject!r} has this probability.")
        outcomes = (as_text(self.node.states[place]) for place in np.argsort(-truths))
        return call("if", [call("Bernoulli", [self.phrase(body)]), *outcomes]).text

    def definition(self, text: str) -> Rule | Array:
        """Netica works out a density over the node's own range, and scales each row to sum to 1."""
        name, states, parents = family = self.node.family
        if name in self.parents:
            weights = self.values(text, {**parents, name: states})
            return normalised(weights * states.widths)
        if self._has_density and states.bounds is not None:
            return truncated(text, family, states.bounds.lower.min(), states.bounds.upper.max())
        return super().definition(text)

    def rewritten(self, syntax: Syntax, use: Use) -> Phrase:
        word, parts = syntax.word, syntax.parts
        if syntax.kind == "call" and word in ("select0", "select1"):
            return self.selected(syntax, use, first=int(word[-1]))
        if use == "result" and self._is_probability and word != "if":
            return self._distribution(syntax)
        if syntax.kind == "call" and word == "member" and len(parts) > 1:
            return Phrase(f"({' or '.join(self.equality(parts[0], part).text for part in parts[1:])})")
        if word == "#" and (parent := self.parent(parts[0])) and use != "result":
            return self.by_state(parent, range(len(parent.states)))
        if (parent := self.parent(syntax)) and not parent.states.is_quantity and use != "result":
            truths = truth_numbers(parent.states)
            if truths is not None and use == "condition":
                return Phrase(as_name(parent.name))
            if truths is not None and truths[0]:
                raise Fault.at(syntax, f"{parent.name!r} could count as a truth or as its state's index.")
        return super().rewritten(syntax, use)

    def _distribution(self, syntax: Syntax) -> Phrase:
        node, word = self.node, f"density {syntax.word}"
        if not (syntax.word.endswith("dist") and syntax.parts and syntax.parts[0].bare.word == node.name):
            raise Fault.at(syntax, f"Only a named distribution of {node.name!r} can give its probabilities.")
        if not (node.states.is_quantity or syntax.word == "bernoullidist"):
            raise Fault.at(syntax, f"It gives a number, but the states of {node.name!r} have no values.")
        parts = syntax.parts[1:]
        if word not in self.calls and f"{word}/{len(parts)}" not in self.calls:
            word = syntax.word
        return self.filled(syntax, word, parts, list(map(self.phrase, parts)))

    def constant(self, syntax: Syntax) -> Phrase:
        if (value := self._constants.get(syntax.word)) is None:
            return super().constant(syntax)
        return Phrase(plain_number(value) if value >= 0 else f"({plain_number(value)})")

    def state(self, syntax: Syntax, node: NodeDraft) -> str | None:
        """By its name, as `name--Node`, or as `#` and its index."""
        word, parts = syntax.word, syntax.parts
        if word == "-" and parts[1].word == "negative" and parts[1].parts[0].word == node.name:
            return self.state(parts[0], node)
        if word == "#" and parts[0].word.isdigit() and float(parts[0].word) < len(node.states):
            return node.listed[int(parts[0].word)]
        if syntax.kind != "name" or word in self.parents:
            return None
        if word.casefold() in ("true", "false") and (truths := truth_numbers(node.states)) is not None:
            return node.states[int(truths.argmax() if word.casefold() == "true" else truths.argmin())]
        return word if word in node.state_index else None

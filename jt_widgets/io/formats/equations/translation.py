"""Translating an equation's tree from another tool's language into ours, and from ours into another's.

All the languages rank their operators alike. Each tool's module has a subclass for either direction.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from decimal import Context
from math import isfinite, prod
from typing import ClassVar, Self

import numpy as np

from jt_widgets.equations.binding import Binding, Use, unlabelled
from jt_widgets.equations.distributions import DISTRIBUTIONS
from jt_widgets.equations.functions import CONSTANTS, OPERATORS
from jt_widgets.equations.outcomes import truth_numbers
from jt_widgets.equations.syntax import Fault, Syntax, as_name, as_text, check_length, parse, placed
from jt_widgets.io.formats.file_errors import BadFile, warn
from jt_widgets.io.formats.text import plain_number
from jt_widgets.io.formats.unchecked_network import NodeDraft, family_table
from jt_widgets.model import Equation, Node
from jt_widgets.model.family import Family
from jt_widgets.model.intervals import Intervals
from jt_widgets.model.rules import Rule
from jt_widgets.model.rules.payoffs import PayoffEquation
from jt_widgets.model.states import States
from jt_widgets.support.arrays import Array
from jt_widgets.support.errors import EquationError, TooLargeError
from jt_widgets.support.names import listing, suggestion

_DECIMALS = Context(prec=40, traps=[])
# An equation is not worked out only to be compared with a larger table than this.
_MOST_COMPARED_CELLS = 20_000


@dataclass(frozen=True)
class Phrase:
    """Part of the new text. In a template, `{0:tight}` brackets it if an operator could split it.

    `{0:square}` and `{0:root}` go between a standard deviation and a variance.
    """

    text: str
    is_whole: bool = True

    def __format__(self, spec: str) -> str:
        number = _DECIMALS.create_decimal(self.text)
        is_plain = self.text[0].isdigit() and number.is_finite() and abs(number.adjusted()) < 15
        match spec:
            case "tight" if not self.is_whole:
                return f"({self.text})"
            case "square":
                return f"{_DECIMALS.multiply(number, number):f}" if is_plain else f"{self:tight} ^ 2"
            case "root" if is_plain and len((root := _DECIMALS.sqrt(number)).as_tuple().digits) < 18:
                return f"{root:f}"
            case "root":
                return f"sqrt({self.text})"
        return self.text


def call(name: str, arguments: Iterable[object]) -> Phrase:
    """The text of a function call."""
    return Phrase(f"{name}({', '.join(map(format, arguments))})")


def is_random(syntax: Syntax) -> bool:
    """Whether an expression draws from a distribution."""
    return any(part.kind == "call" and part.word in DISTRIBUTIONS for part in syntax.walk())


def is_truth(syntax: Syntax) -> bool:
    """Whether an expression is a comparison or a logical operation."""
    return syntax.kind == "call" and syntax.word in OPERATORS and OPERATORS[syntax.word].form == "truth"


def gives(rule: Rule | Array, table: Array, rtol: float = 0) -> bool:
    """Whether a definition is an equation that has this table, as other tools work one out."""
    return isinstance(rule, Rule) and np.allclose(family_table(rule), table, rtol=rtol, atol=1e-9)


def same_calls(names: str) -> dict[str, str]:
    """Templates for functions that take the same arguments in both languages."""
    return {name.casefold(): name for name in names.split()}


class Translator(ABC):
    """Writes a tree out in another language. Whatever has no counterpart there is a `Fault`."""

    # By a function's folded name, or by "name/count" for one number of arguments: its new name, or a
    # template that needs no brackets around it.
    calls: ClassVar[Mapping[str, str]]
    # The operators that are spelt otherwise.
    signs: ClassVar[Mapping[str, str]] = {}

    def phrase(self, syntax: Syntax, use: Use = "number") -> Phrase:
        if syntax.kind == "group":
            inner = self.phrase(syntax.parts[0], use)
            return Phrase(f"{inner:tight}") if use == "number" else inner
        phrase = self.rewritten(syntax, use)
        check_length(phrase.text)
        return phrase

    @abstractmethod
    def rewritten(self, syntax: Syntax, use: Use) -> Phrase: ...

    def applied(self, syntax: Syntax, use: Use) -> Phrase:
        """An operator or a function on its rewritten arguments."""
        word, parts = syntax.word, syntax.parts
        uses: list[Use] = ["condition" if word in ("and", "or", "not") else "number"] * len(parts)
        if word == "if" and len(parts) == 3:
            uses = ["condition", use, use]
        phrases = list(map(self.phrase, parts, uses))
        if word == "negative":
            return Phrase(f"-{phrases[0]:tight}", is_whole=False)
        if word in OPERATORS and not word.isalpha():
            # Tools differ on what a sign next to a power means.
            left, right = (
                format(phrase, "tight" if word == "^" or (place and part.word == "negative") else "")
                for place, (phrase, part) in enumerate(zip(phrases, parts, strict=True))
            )
            return Phrase(f"{left} {self.signs.get(word, word)} {right}", is_whole=False)
        return self.filled(syntax, word, parts, phrases)

    def filled(self, syntax: Syntax, word: str, parts: Sequence[Syntax], phrases: Sequence[Phrase]) -> Phrase:
        template = self.calls.get(f"{word}/{len(parts)}") or self.calls.get(word)
        if template is None:
            counted = f" with {len(parts)} arguments" * any(key.startswith(f"{word}/") for key in self.calls)
            raise Fault.at(syntax, f"The function {word[:40]!r}{counted} has no counterpart here.")
        for place, part in enumerate(parts):
            if template.count(f"{{{place}") > 1:
                self.check_repeatable(part)
        return Phrase(template.format(*phrases)) if "(" in template else call(template, phrases)

    def check_repeatable(self, syntax: Syntax) -> None:
        """Each mention of a distribution would be a new draw."""
        if is_random(syntax):
            raise Fault.at(syntax, "One draw is used several times here. Give it a node of its own.")


class Reader(Translator):
    """Reads the equation of one node. A parent whose states have no values counts as its state's index."""

    # The tool's word for an equation, and the way round one that cannot be translated.
    noun: ClassVar = "equation"
    advice: ClassVar[str]

    def __init__(self, node: NodeDraft, source: str) -> None:
        self.node, self.source = node, source
        self.parents = {parent.name: parent for parent in node.parents}

    @classmethod
    def define_nodes(cls, readers: Iterable[Self]) -> None:
        """Give each reader's node its equation. A table that the file has is never changed by one."""
        unused, tabulated, noun = [], [], cls.noun
        for reader in readers:
            node = reader.node
            if node.table is not None:
                if not reader._replace_table():
                    unused.append(node.name)
                continue
            try:
                with placed(reader.source, node.name):
                    node.table = reader.definition(reader.translation())
            except (EquationError, TooLargeError) as error:
                message = (
                    f"{node.name!r} is given only by an {noun}, which cannot be translated. {cls.advice}\n"
                )
                raise BadFile(message + str(error), node.table_line) from None
            if not isinstance(node.table, Rule):
                node.note_equation(reader.source)
                tabulated.append(node.name)
        if tabulated:
            warn(
                f"No equation of ours says the same as the {noun} of {listing(tabulated)}. "
                f"Its table was worked out and is used, and the {noun} is kept in the node's note."
            )
        if unused:
            warn(
                f"{listing(unused)} {'each have' if len(unused) > 1 else 'has'} an {noun} that is not known "
                f"to give the table saved beside it. The table is used, and the {noun} is kept in the "
                "node's note."
            )

    def _replace_table(self) -> bool:
        """Tell whether the equation gives the file's own numbers, and so has become the definition."""
        node, noted = self.node, self.source
        with suppress(Fault, EquationError, TooLargeError):
            text = self.translation()
            if prod(node.shape) <= _MOST_COMPARED_CELLS:
                rule = self.definition(text)
                noted = rule.text if isinstance(rule, Equation) else noted
                if gives(rule, node.table if isinstance(node.table, np.ndarray) else node.node().rule.table):
                    node.table = rule
                    return True
        node.note_equation(noted)
        return False

    @abstractmethod
    def translation(self) -> str:
        """The equation in our language, or a `Fault` at the place that has no counterpart."""

    def definition(self, text: str) -> Rule | Array:
        """The node's rule, given the translation. It is a table where no equation of ours says the same."""
        return (Equation if self.node.states else PayoffEquation)(text).bound(self.node.family)

    def values(self, text: str, parents: Mapping[str, States]) -> Array:
        """An equation's mean for each combination of some variables' states, with an axis for each."""
        family = Family(f"({self.node.name})", Intervals([None, None]), parents)
        return family_table(PayoffEquation(text).bound(family))[..., 0]

    def rewritten(self, syntax: Syntax, use: Use) -> Phrase:
        word, parts = syntax.word, syntax.parts
        if use == "result" and self.node.states and (state := self.result(syntax)):
            return state
        if syntax.kind == "number":
            return Phrase(word)
        if syntax.kind == "text":
            raise Fault.at(syntax, f"The text {word[:40]!r} is not compared with a parent.")
        if syntax.kind == "name":
            return self.value(self.parents[word], syntax) if word in self.parents else self.constant(syntax)
        if word in ("negative", "^") and parts[-1].kind == "call" and parts[-1].word == "^":
            raise Fault.at(syntax, "Tools differ on the order of -a^b and a^b^c. Add brackets.")
        if word in ("==", "!=") and (comparison := self.state_comparison(word, *parts)):
            return comparison
        if word in ("and", "or") and parts:
            conditions = (format(self.phrase(part, "condition"), "tight") for part in parts)
            return Phrase(f"({f' {word} '.join(conditions)})")
        return self.applied(syntax, use)

    def constant(self, syntax: Syntax) -> Phrase:
        if syntax.word.casefold() in ("true", "false", "pi"):
            return Phrase(syntax.word.casefold())
        raise Fault.at(syntax, f"{syntax.word!r} is not a parent. {suggestion(syntax.word, self.parents)}")

    def parent(self, syntax: Syntax) -> NodeDraft | None:
        return self.parents.get(syntax.bare.word) if syntax.bare.kind == "name" else None

    def state(self, syntax: Syntax, node: NodeDraft) -> str | None:
        """The state of `node` that this part names, if it names one."""
        return syntax.word.strip() if syntax.kind == "text" else None

    def value(self, parent: NodeDraft, syntax: Syntax) -> Phrase:
        if parent.has_lost_values:
            raise Fault.at(syntax, f"It needs the values of {parent.name!r}, which could not be kept.")
        if not parent.states.is_quantity:
            return self.by_state(parent, range(len(parent.states)))
        return Phrase(as_name(parent.name))

    def by_state(self, parent: NodeDraft, branches: Iterable[object]) -> Phrase:
        """`branches` are in the file's order of states."""
        return call("choose", [as_name(parent.name), *list(branches)[:: -1 if parent.is_reversed else 1]])

    def result(self, syntax: Syntax) -> Phrase | None:
        """One of the node's own states, by its name, by its index, or as a parent has it."""
        node = self.node
        if (state := self.state(syntax, node)) is not None:
            return Phrase(as_text(state))
        if node.has_lost_values:
            raise Fault.at(syntax, f"It needs the values of {node.name!r}, which could not be kept.")
        if node.states.is_quantity or is_truth(syntax) or syntax.word in ("if", "true", "false"):
            return None
        if syntax.kind == "number" and syntax.word.isdigit() and float(syntax.word) < len(node.states):
            return Phrase(as_text(node.states[int(syntax.word)]))
        if (parent := self.parent(syntax)) and parent.states == node.states:
            return self.by_state(parent, map(as_text, node.states))
        raise Fault.at(syntax, f"It gives a number, but the states of {node.name!r} have no values.")

    def state_comparison(self, sign: str, left: Syntax, right: Syntax) -> Phrase | None:
        for one, other in ((left, right), (right, left)):
            if (parent := self.parent(one)) and (state := self.state(other.bare, parent)) is not None:
                return Phrase(f"{as_name(parent.name)} {sign} {as_text(state)}", is_whole=False)
        first, second = self.parent(left), self.parent(right)
        if first and second and not first.states.is_quantity and first.states != second.states:
            raise Fault.at(left, f"{first.name!r} and {second.name!r} are compared, but have other states.")
        return None

    def equality(self, left: Syntax, right: Syntax) -> Phrase:
        return self.phrase(Syntax("call", "==", (left, right), left.start, right.end))

    def selected(self, syntax: Syntax, use: Use, first: int) -> Phrase:
        """A call whose first argument picks one of the others, which are numbered from `first`."""
        if len(syntax.parts) < 2:
            raise Fault.at(syntax, f"{syntax.word} needs an index and values to pick from.")
        index, *parts = syntax.parts
        branches, parent = [self.phrase(part, use) for part in parts], self.parent(index)
        if parent and not (parent.states.is_quantity or parent.has_lost_values or first):
            return self.by_state(parent, branches[: len(parent.states)])
        if index.bare.word == "bernoulli" and len(parts) == 2 and not first:
            return call("if", [self.phrase(index), *branches[::-1]])
        self.check_repeatable(index)
        picked = self.phrase(index)
        return self.first_of([f"{picked:tight} == {first + place}" for place in range(len(parts))], branches)

    def first_of(self, conditions: Sequence[object], branches: Sequence[Phrase]) -> Phrase:
        """Where no condition holds and no branch is left over, the result is no number, which is an error."""
        phrase = branches[-1] if len(branches) > len(conditions) else Phrase("0 / 0", is_whole=False)
        for condition, branch in reversed(list(zip(conditions, branches, strict=False))):
            phrase = call("if", [condition, branch, phrase])
        return phrase


class Writer(Translator):
    """Writes the equation of one node. `keeps_values` tells whether the file holds some states' values."""

    def __init__(self, node: Node, keeps_values: Callable[[States], bool]) -> None:
        self.node, self.keeps_values = node, keeps_values
        self.syntax, self.binding = parse(node.definition.text), Binding(node.family)
        self.binding.term(self.syntax, "result")

    def written(self) -> str | None:
        """None if the tool could not say the same."""
        states = self.node.states
        # In these tools, a value on an edge falls in the interval above it.
        if self.binding.unfilled or states.arguments.get("closed") == "right":
            return None
        with suppress(Fault):
            return self.whole()
        return None

    @abstractmethod
    def whole(self) -> str | None: ...

    def rewritten(self, syntax: Syntax, use: Use) -> Phrase:
        word, parts, binding = syntax.word, syntax.parts, self.binding
        if syntax.kind == "number":
            return Phrase(word)
        if syntax.kind == "text":
            raise Fault.at(syntax, "A state cannot be the result.")
        if syntax.kind == "name":
            parent = binding.variables.get(syntax)
            return self._value(parent) if parent else Phrase(plain_number(CONSTANTS[word.casefold()]))
        if syntax in binding.choices:
            branches = [self.phrase(unlabelled(part), use) for part in binding.choices[syntax]]
            return self.by_state(binding.variables[parts[0].bare], branches)
        if word in ("==", "!=") and (texts := [part.bare for part in parts if part.bare.kind == "text"]):
            parent, state = binding.states[texts[0]]
            holds = self._is_in(parent, binding.family.parents[parent].index(state))
            return holds if word == "==" else self.filled(syntax, "not", [syntax], [holds])
        if word == "and" and len(parts) > 1 and parts[1].start < parts[0].end:
            self.check_repeatable(syntax)
        if word == "pow":
            return Phrase("({:tight} ^ {:tight})".format(*map(self.phrase, parts)))
        if word in ("sum", "mean"):
            total = " + ".join(format(self.phrase(part), "tight") for part in parts)
            return Phrase(f"({total})" if word == "sum" else f"(({total}) / {len(parts)})")
        return self.applied(syntax, use)

    def by_state(self, parent: str, branches: Sequence[Phrase]) -> Phrase:
        phrase = branches[-1]
        for place in reversed(range(len(branches) - 1)):
            phrase = call(self.calls["if"], [self._is_in(parent, place), branches[place], phrase])
        return phrase

    def _value(self, parent: str) -> Phrase:
        states = self.node.family.parents[parent]
        if self.keeps_values(states):
            return Phrase(parent)
        numbers = truth_numbers(states) if states.bounds is None else states.bounds.lower
        assert numbers is not None
        return self.by_state(parent, [Phrase(plain_number(number)) for number in numbers.tolist()])

    def _is_in(self, parent: str, place: int) -> Phrase:
        states, equals = self.node.family.parents[parent], self.signs.get("==", "==")
        if states.bounds is None or not self.keeps_values(states):
            if '"' in states[place] or "\\" in states[place]:
                raise Fault.at(self.syntax, "The state's name cannot be quoted.")
            return Phrase(f"{parent} {equals} {as_text(states[place])}", is_whole=False)
        lower, upper = (bound.tolist() for bound in states.limits)
        if len(set(lower)) < len(lower) or not all(map(isfinite, lower + upper)):
            raise Fault.at(self.syntax, "The parent's value does not tell its state.")
        least, most = plain_number(lower[place]), plain_number(upper[place])
        if least == most:
            return Phrase(f"{parent} {equals} {least}", is_whole=False)
        return call(self.calls["and"], [f"{parent} >= {least}", f"{parent} < {most}"])

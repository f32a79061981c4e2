"""Giving an equation's names their meaning in one family."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from math import hypot
from typing import Literal, TypeAlias

import numpy as np

from jt_widgets.equations.categorical import weighted_draw
from jt_widgets.equations.compound import compound_draw
from jt_widgets.equations.distributions import BERNOULLI, DISTRIBUTIONS, NORMAL
from jt_widgets.equations.family import Domain, NodeFamily
from jt_widgets.equations.functions import CHOOSE, CONSTANTS, FUNCTIONS, OPERATORS
from jt_widgets.equations.outcomes import result_numbers, truth_numbers
from jt_widgets.equations.syntax import Fault, Syntax, as_name, as_text
from jt_widgets.equations.terms import Applied, ByState, Constant, Draw, ParentValue, Term
from jt_widgets.support.errors import ModelError
from jt_widgets.support.matching import Matcher
from jt_widgets.support.messages import named, say
from jt_widgets.support.names import listing, suggestion

# What a part is read as. Only a result may be one of the node's own states.
Use: TypeAlias = Literal["number", "condition", "result"]
_NUMBER = re.compile(r"-?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?")
# How messages name a call that has an argument for each state, one of those, and several.
_WORDS = {"choose": ("choose", "branch", "branches"), "categorical": ("Categorical", "weight", "weights")}

# The parameters of everything that draws, by its usual name.
DRAWS = {each.name: each.parameters for each in DISTRIBUTIONS.values()}
DRAWS |= {"Categorical": ("weight", "weight", "…"), "Compound": ("count", "draw")}


@dataclass
class Binding:
    """The meaning of an equation's names in one family, which turns its syntax into terms.

    It notes what each part names, so that the text can follow an edit.
    """

    family: NodeFamily
    # The variable, or the variable and state, that each name or text means.
    variables: dict[Syntax, str] = field(default_factory=dict)
    states: dict[Syntax, tuple[str, str]] = field(default_factory=dict)
    # For each `choose`, the argument that serves each state of its parent.
    choices: dict[Syntax, list[Syntax]] = field(default_factory=dict)
    # For each `Categorical` among the node's states, the argument that weighs each.
    weights: dict[Syntax, list[Syntax]] = field(default_factory=dict)
    # The parents' states whose branch is still "...".
    unfilled: set[tuple[str, int]] = field(default_factory=set)
    _terms: dict[Syntax, Term] = field(default_factory=dict)

    def term(self, syntax: Syntax, use: Use) -> Term:
        syntax = syntax.bare
        if syntax not in self._terms:
            self._terms[syntax] = self._bound(syntax, use)
        return self._terms[syntax]

    def _bound(self, syntax: Syntax, use: Use) -> Term:
        name, states = self.family.name, self.family.states
        if syntax.kind in ("labelled", "blank"):
            cause = "Only a branch of choose(...) can have a label or be left as '...'."
            raise Fault.at(syntax, cause + " A weight of Categorical(...) can have a label too.")
        if syntax.kind == "text" and (use != "result" or not Matcher(states).matches(syntax.word)):
            self._check_is_no_parent(syntax)
        if syntax.kind == "text" and use == "result":
            return Constant(syntax, (), result_numbers(states)[self._state(syntax, name)])
        if syntax.kind == "text":
            raise Fault.at(syntax, "A state in quotes can be compared with a parent, or be the result.")
        if syntax.word == "choose" and syntax.kind == "call":
            return self._choice(syntax, use)
        if syntax.word == "categorical" and syntax.kind == "call":
            return self._categorical(syntax, use)
        if use == "result" and states.bounds is None and not (syntax.kind == "call" and syntax.word == "if"):
            return self._truth_as_state(syntax)
        if syntax.kind == "number":
            return Constant(syntax, (), float(syntax.word))
        if syntax.kind == "name":
            return self._named(syntax, use)
        return self._comparison_with_state(syntax) or self._call(syntax, use)

    def _truth_as_state(self, syntax: Syntax) -> Term:
        name, states = self.family.name, self.family.states
        term, truths = self._bound(syntax, "condition"), truth_numbers(states)
        is_truth = (
            (isinstance(term, Applied) and term.function.form == "truth")
            or (isinstance(term, ByState) and self.family.parents[term.parent].bounds is None)
            or (isinstance(term, Draw) and term.distribution is BERNOULLI)
            or (isinstance(term, Constant) and syntax.word.casefold() in ("true", "false"))
        )
        if truths is None or not is_truth:
            raise Fault.at(
                syntax,
                say("The states of {} are words, not numbers. ", named(name))
                + "Give it intervals, or name its states, "
                f"as in if(..., {as_text(states[0])}, {as_text(states[-1])}).",
                wordy="" if is_truth else name,
            )
        return term if truths[1] else Applied(syntax, (term,), OPERATORS["not"])

    def _named(self, syntax: Syntax, use: Use) -> Term:
        if syntax.word.casefold() in CONSTANTS and syntax.word not in self.family.parents:
            return Constant(syntax, (), CONSTANTS[syntax.word.casefold()])
        parent, states = self._parent(syntax)
        if states.bounds is None:
            if use == "condition" and (truths := truth_numbers(states)) is not None:
                return ByState(syntax, (), parent, truths)
            raise Fault.at(
                syntax,
                say("The states of {} are words, not numbers. {}", named(parent), _by_state(parent, states)),
                wordy=parent if use != "condition" else "",
            )
        return ParentValue(syntax, (), parent)

    def _parent(self, syntax: Syntax) -> tuple[str, Domain]:
        parents, word = self.family.parents, syntax.word
        if syntax.kind != "name":
            self._check_is_no_parent(syntax)
            raise Fault.at(
                syntax, f"The name of a parent belongs here: {listing(parents) or 'there is none'}."
            )
        if len(found := Matcher(parents).matches(word)) != 1:
            is_state = any(word in states for states in self.family.variables.values())
            written = map(as_name, parents)
            advice = f"A state goes in quotes: {as_text(word)}." if is_state else suggestion(word, written)
            raise Fault.at(
                syntax, say("{!r} is not among the parents of {}. {}", word, named(self.family.name), advice)
            )
        self.variables[syntax] = found[0]
        return found[0], parents[found[0]]

    def _check_is_no_parent(self, syntax: Syntax) -> None:
        if syntax.kind == "text" and syntax.word in self.family.parents:
            raise Fault.at(syntax, f"Quotes are for states. Write this parent as {as_name(syntax.word)}.")

    def _state(self, syntax: Syntax, variable: str) -> int:
        states = self.family.variables[variable]
        try:
            state = Matcher(states).name(syntax.word, named(variable) + " has no state")
        except ModelError as error:
            raise Fault.at(syntax, str(error)) from None
        self.states[syntax] = variable, state
        return states.index(state)

    def _comparison_with_state(self, syntax: Syntax) -> Term | None:
        parts = sorted((part.bare for part in syntax.parts), key=lambda part: part.kind == "text")
        if syntax.word not in ("==", "!=") or parts[1].kind != "text":
            return None
        parent, states = self._parent(parts[0])
        place = ByState(parts[0], (), parent, np.arange(len(states), dtype=float))
        return Applied(
            syntax, (place, Constant(parts[1], (), self._state(parts[1], parent))), OPERATORS[syntax.word]
        )

    def _call(self, syntax: Syntax, use: Use) -> Term:
        word, count = syntax.word, len(syntax.parts)
        if word == "compound":
            if count != 2:
                raise Fault.at(syntax, "Write Compound(count, draw). It sums that many independent draws.")
            return compound_draw(syntax, *(self.term(part, "number") for part in syntax.parts))
        if distribution := DISTRIBUTIONS.get(word):
            names, defaults = distribution.parameters, distribution.defaults
            if count not in (len(names), len(names) - len(defaults)):
                last = " and ".join(names[-len(defaults) :])
                optional = f", of which {last} may be left out" if defaults else ""
                cause = f"Write {distribution.name}({', '.join(names)}){optional}. {distribution.convention}"
                raise Fault.at(syntax, cause.strip())
            given = [self.term(part, "number") for part in syntax.parts]
            given += [Constant(syntax, (), number) for number in defaults if count < len(names)]
            return Draw(syntax, tuple(given), distribution)
        if not (function := OPERATORS.get(word) or FUNCTIONS.get(word)):
            known = [*FUNCTIONS, *DRAWS]
            cause = f"There is no function {word[:40]!r}. {suggestion(word, known)}"
            raise Fault(cause, syntax.start, syntax.start + len(word))
        if not function.fewest <= count <= function.most:
            wanted = " or ".join(map(str, sorted({function.fewest, function.most})))
            raise Fault.at(syntax, f"The number of arguments of {word} must be {wanted}, not {count}.")
        uses: list[Use] = ["condition" if word in ("and", "or", "not") else "number"] * count
        parts = tuple(map(self.term, syntax.parts, ["condition", use, use] if word == "if" else uses))
        if word in ("+", "-") and all(map(_is_plain_normal, parts)):
            # The sum of two independent normals is one normal, which leaves a draw less to integrate.
            means, spreads = zip(*(part.parts for part in parts), strict=True)
            spread = Constant(syntax, (), hypot(*(own.number for own in spreads)))
            return Draw(syntax, (Applied(parts[0].syntax, means, function), spread), NORMAL)
        return Applied(syntax, parts, function)

    def _choice(self, syntax: Syntax, use: Use) -> Term:
        parent, states = self._parent(syntax.parts[0].bare)
        self.choices[syntax] = arguments = self._arguments_by_state(syntax, syntax.parts[1:], parent)
        branches = []
        for place, branch in enumerate(map(unlabelled, arguments)):
            if branch.kind == "blank":
                self.unfilled.add((parent, place))
            branches.append(Constant(branch, (), 0) if branch.kind == "blank" else self.term(branch, use))
        places = ByState(syntax, (), parent, np.arange(len(states), dtype=float))
        return Applied(syntax, (places, *branches), CHOOSE)

    def _categorical(self, syntax: Syntax, use: Use) -> Term:
        states, arguments = self.family.states, list(syntax.parts)
        labels = [part.parts[0].word if part.kind == "labelled" else "" for part in arguments]
        if (use != "result" or states.edges) and all(map(_NUMBER.fullmatch, labels)):
            lower = upper = np.array(labels, float)
        elif use != "result" or np.isinf(states.edges).any():
            cause = "Label each weight with the number that it draws, as in Categorical(10: 0.8, 50: 0.2). "
            raise Fault.at(syntax, cause + "Only the result can be a state, and none with an open end.")
        else:
            self.weights[syntax] = arguments = self._arguments_by_state(syntax, arguments, self.family.name)
            lower, upper = states.bounds if states.edges and states.bounds else [result_numbers(states)] * 2
        weights = [self.term(unlabelled(argument), "number") for argument in arguments]
        return weighted_draw(syntax, weights, lower, upper)

    def _arguments_by_state(self, syntax: Syntax, arguments: Sequence[Syntax], variable: str) -> list[Syntax]:
        states = self.family.variables[variable]
        call, one, several = _WORDS[syntax.word]
        if not any(argument.kind == "labelled" for argument in arguments):
            if len(arguments) != len(states):
                cause = f"{call} has {len(arguments)} {several} but needs one each for {listing(states)}."
                raise Fault.at(syntax, cause)
            return list(arguments)
        by_place: dict[int | None, Syntax] = {}
        for argument in arguments:
            if argument.kind != "labelled":
                raise Fault.at(argument, f"Give this {one} its state too, or label none of them.")
            label = argument.parts[0]
            place = None if label.kind == "else" else self._state(label, variable)
            if by_place.setdefault(place, argument) != argument:
                raise Fault.at(label, f"An earlier {one} has this label: keep one.")
        missing = [state for place, state in enumerate(states) if place not in by_place]
        if missing and None not in by_place:
            raise Fault.at(syntax, f"{call} has no {one} for {listing(missing)}. Add each, or 'else: ...'.")
        return [by_place.get(place) or by_place[None] for place in range(len(states))]


def _is_plain_normal(term: Term) -> bool:
    """Whether it is a normal draw whose standard deviation is written as a number."""
    return isinstance(term, Draw) and term.distribution is NORMAL and isinstance(term.parts[1], Constant)


def unlabelled(argument: Syntax) -> Syntax:
    return argument.parts[1] if argument.kind == "labelled" else argument


def _by_state(parent: str, states: Domain) -> str:
    name, state = as_name(parent), as_text(states[0])
    return f"Write {name} == {state}, or choose({name}, {state}: 1, else: 0)."

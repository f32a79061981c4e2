"""The lessons on Hugin propagation (Jensen, Lauritzen and Olesen 1990) and on Shenoy and Shafer's (1990)."""

from abc import abstractmethod
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property, partial
from math import fsum

import numpy as np

from jt_widgets.compile.compiled_network import CompiledNetwork
from jt_widgets.compile.findings import numbered_findings
from jt_widgets.queries import DEFAULT_WORK_LIMIT, Posterior
from jt_widgets.queries.exact import ExactSource
from jt_widgets.support.messages import in_python
from jt_widgets.support.numerals import count, counted
from jt_widgets.teaching import formula as f
from jt_widgets.teaching.counted_operations import costs_of
from jt_widgets.teaching.formula import Formula, Math
from jt_widgets.teaching.lessons.base import Calculation
from jt_widgets.teaching.pictures import Line, Picture, tree_picture
from jt_widgets.teaching.setting import Setting
from jt_widgets.teaching.step import Cue, Listing, TraceStep
from jt_widgets.teaching.textbook.propagation import PROPAGATIONS, Event, Pass
from jt_widgets.teaching.wording import braced, clique_name, joined

_PHASES = {
    "potential": "Initialise",
    "finding": "Enter evidence",
    "belief": "Beliefs",
    "total": "Normalise",
    "normalise": "Normalise",
    "marginal": "Marginals",
}
_METHODS = {"hugin": "Hugin", "shenoy-shafer": "Shenoy-Shafer", "elimination": "One elimination per variable"}


def phase_of(event: Event) -> str:
    return _PHASES[event.kind] if event.way is None else "Collect" if event.way.is_inward else "Distribute"


def stars(updates: int) -> Math | None:
    """Marks how often a table has been replaced."""
    return f.numeral(f"({updates})") if updates > 2 else f.operator("*" * updates) if updates else None


class MessagePassing(Calculation):
    """A lesson on passing messages. Each of the algorithm's `events` makes one table, and is one step."""

    events: list[Event]

    @abstractmethod
    def words(self, event: Event) -> tuple[str, str]:
        """A step's title and text."""

    @abstractmethod
    def picture(self, event: Event, sent: list[Pass]) -> Picture:
        """`sent` has the messages so far in the event's direction, inward or outward."""

    def step(self, index: int) -> TraceStep:
        event, ways = self.events[index], [earlier.way for earlier in self.events[: index + 1]]
        sent = [way for way in ways if way and event.way and way.is_inward == event.way.is_inward]
        step = self.making(event.table, *self.words(event), [self.picture(event, sent)])
        return replace(step, states_result=event.kind == "total")

    def result(self) -> Posterior | None:
        """None if the algorithm could not run."""
        if not self.events:
            return None
        network, evidence = self.setting.network, self.setting.evidence
        read = {event.table.variables[0]: event.table for event in self.events if event.kind == "marginal"}
        marginals = [read[name].numbers.floats() for name in network]
        # Dividing by the sum once more makes a certain state exactly 1.
        flat = np.concatenate([marginal / marginal.sum() for marginal in marginals])
        log_z = fsum(event.table.numbers.log_at() for event in self.events if event.kind == "total")
        # The engine answers what the run did not compute, such as a joint.
        compiled = CompiledNetwork(network, None, None, DEFAULT_WORK_LIMIT)
        source = ExactSource(compiled, evidence, numbered_findings(network, evidence).weights, log_z)
        return Posterior(compiled.layout, evidence, flat, source)


class JunctionPropagation(MessagePassing):
    """What Hugin and Shenoy-Shafer propagation share: loading the junction tree, and reading it."""

    options = ("order", "root", "target")
    # Its key in `PROPAGATIONS`.
    method: str
    # How the method differs from the other one, for the first step.
    principle: str
    # What the tables multiply to at every step.
    invariant: Math

    def __init__(self, setting: Setting) -> None:
        super().__init__(setting)
        self.events = list(PROPAGATIONS[self.method](self.tables, setting.tree, setting.root))
        self.check([event.table for event in self.events])
        self._tree = tree_picture(setting)
        updates = Counter[int]()
        for event in self.events:
            variables = event.table.variables
            if event.kind in ("potential", "finding", "absorb"):
                symbol = f.symbol("ψ", f.numeral(event.node + 1), stars(updates[event.node]))
                self.symbols[event.table] = f.function_of(symbol, variables)
                updates[event.node] += 1
            elif event.kind in ("normalise", "marginal"):
                self.symbols[event.table] = self.posterior_symbol(variables)
            else:
                is_total = event.kind == "total"
                self.symbols[event.table] = self.total_symbol if is_total else self.symbol_of(event)

    @abstractmethod
    def symbol_of(self, event: Event) -> Math:
        """For the tables that only this method makes."""

    @abstractmethod
    def describe(self, event: Event) -> tuple[str, str]:
        """The title and text of the steps that only this method takes."""

    def cues(self) -> Iterator[Cue]:
        yield Cue("Initialise", self._start)
        targets = self.setting.targets
        for index, event in enumerate(self.events):
            if event.kind != "marginal" or not targets or event.table.variables[0] in targets:
                yield Cue(phase_of(event), partial(self.step, index), event.node)
        yield Cue("Compare", self._compare)

    def ends(self, way: Pass) -> tuple[str, str]:
        return clique_name(way.sender), clique_name(way.receiver)

    def picture(self, event: Event, sent: list[Pass]) -> Picture:
        lines = {frozenset(line[:2]): line for line in self._tree.lines}
        for way in sent:
            lines[frozenset(way[:2])] = Line(*way[:2], "message", "lit" if way == event.way else "")
        lit = event.way[:2] if event.way else [event.node]
        return replace(self._tree, lines=list(lines.values()), lit=lit, subject=event.node)

    def _start(self) -> TraceStep:
        tree = self.setting.tree
        text = (
            f"The tree has {counted(len(tree.cliques), 'clique')}, and {clique_name(self.setting.root)} is "
            f"its root. {self.principle}"
        )
        assigned: list[list[str]] = [[] for _ in tree.cliques]
        for factor, clique in zip(self.tables.factors, tree.assignment, strict=True):
            assigned[clique].append(self.name_of(factor))
        rows = [
            [clique_name(n), braced(clique), joined(assigned[n])] for n, clique in enumerate(tree.cliques)
        ]
        listing = Listing("Cliques", ["Clique", "Variables", "Tables"], rows)
        sides = [f.word("joint weight"), f.operator("="), self.invariant]
        if self.setting.evidence:
            text += " Each finding is one more table, e, to be multiplied into a clique."
            sides += [f.operator("="), *self.product(self.tables.given)]
        return TraceStep("The junction tree", text, [self._tree], Formula.of(*sides), listings=[listing])

    def words(self, event: Event) -> tuple[str, str]:
        table, clique = event.table, clique_name(event.node)
        match event.kind:
            case "potential":
                source = "the product of the tables" if len(table.factors) > 1 else "the table"
                text = f"The potential of {clique} starts as {source} assigned to it."
                if not table.factors:
                    text = f"No table is assigned to {clique}, so its potential starts as all ones."
                return f"Initialise {clique}", text
            case "finding":
                (name,) = table.factors[-1].variables
                is_hard = isinstance(self.setting.evidence[name], str)
                effect = "sets the cells that disagree with it to 0" if is_hard else "weighs each cell"
                text = (
                    f"Multiply the finding into one clique that holds {name}, here {clique}. That {effect}."
                )
                return in_python("Enter " + self.setting.finding_text(name)), text
            case "total":
                text = f"Every clique now sums to the same number: {self.total_sentence(table)}"
                return "Find the total", text
            case "normalise":
                text = "Dividing by the total gives the joint distribution of the clique's variables."
                return f"Normalise {clique}", text
            case "marginal":
                (name,) = table.variables
                text = (
                    f"All cliques that hold {name} agree on it. {clique} is the smallest, so sum out its "
                    "other variables."
                )
                if not table.summed:
                    text = f"{clique} holds only {name}."
                return f"Read the marginal of {name}", text
        return self.describe(event)

    @cached_property
    def _costs(self) -> Listing:
        rows = [
            [_METHODS[method] + " (estimated)" * cost.is_estimate, *map(count, cost[:4])]
            for method, cost in costs_of(self.setting).items()
        ]
        headings = ["Method", "Multiplications", "Additions", "Divisions", "Stored cells"]
        return Listing("The cost of all marginals", headings, rows, [list(_METHODS).index(self.method)])

    def _compare(self) -> TraceStep:
        text = (
            "Hugin divides so that it never multiplies the same messages twice. Shenoy-Shafer divides only "
            "to normalise, but keeps two messages on each edge. Elimination starts afresh for every variable."
        )
        return TraceStep("Compare the costs", text, [self._tree], listings=[self._costs])


def _product(letter: str, index: str) -> Math:
    return f.row(("munder", f.operator("∏"), f.symbol(index)), f.symbol(letter, f.symbol(index)))


class Hugin(JunctionPropagation):
    """The lesson on Hugin propagation, which keeps a table on each separator and divides by it."""

    title = "Hugin propagation"
    method = "hugin"
    principle = (
        "Each clique and each separator keeps one table, and the separators start as all ones. "
        "A message changes two tables, but never this ratio."
    )
    invariant = ("mfrac", _product("ψ", "C"), _product("φ", "S"))

    def __init__(self, setting: Setting) -> None:
        super().__init__(setting)
        for event in self.events:
            if event.way and event.way.is_inward and event.table.divisor:
                self.symbols[event.table.divisor] = _separator(event.way, 0, event.table.divisor.variables)

    def symbol_of(self, event: Event) -> Math:
        assert event.way
        return _separator(event.way, 1 if event.way.is_inward else 2, event.table.variables)

    def describe(self, event: Event) -> tuple[str, str]:
        assert event.way
        table, (sender, receiver) = event.table, self.ends(event.way)
        if table.divisor is None:
            heard = "all its other neighbours" if event.way.is_inward else "the whole tree"
            ready = f"{sender} has heard from {heard}."
            if event.way.is_inward and len(self.setting.tree.structure.neighbours[event.node]) == 1:
                ready = f"{sender} is a leaf, so it can send at once."
            text = (
                f"{ready} Sum out {joined(table.summed)}, which {receiver} lacks, to get the new separator "
                "table."
            )
            return f"{sender} sends to {receiver}", text
        text = f"{receiver} multiplies its table by the new separator table and divides by the old one"
        if event.way.is_inward:
            text += ", which is still all ones."
        else:
            text += ", so that what it sent itself is not counted twice."
            if not table.divisor.numbers.mantissa.all():
                text += " Where the old one is 0, so is the new one, and 0/0 counts as 0."
        return f"{receiver} absorbs from {sender}", text


def _separator(way: Pass, updates: int, variables: tuple[str, ...]) -> Math:
    ends = f.separated((f.numeral(node + 1) for node in sorted(way[:2])), ",")
    return f.function_of(f.symbol("φ", f.row(*ends), stars(updates)), variables)


class ShenoyShafer(JunctionPropagation):
    """The lesson on Shenoy-Shafer propagation, which stores messages in place of dividing."""

    title = "Shenoy-Shafer propagation"
    method = "shenoy-shafer"
    principle = (
        "Messages leave the potentials as they are. Each edge keeps one in each direction, so none is "
        "divided out."
    )
    invariant = _product("ψ", "C")

    def symbol_of(self, event: Event) -> Math:
        if event.way is None:
            return f.function_of(f.symbol("β", f.numeral(event.node + 1)), event.table.variables)
        ends = f.separated((f.numeral(node + 1) for node in event.way[:2]), "→")
        return f.function_of(f.symbol("μ", f.row(*ends)), event.table.variables)

    def describe(self, event: Event) -> tuple[str, str]:
        heard = len(event.table.factors) - 1
        if event.way is None:
            clique = clique_name(event.node)
            text = f"Multiply the potential of {clique} by every message that it received."
            return f"The belief of {clique}", text
        (sender, receiver), summed = self.ends(event.way), joined(event.table.summed)
        if heard:
            text = (
                f"{sender} multiplies its potential by the messages from all its neighbours but {receiver}, "
                f"and sums out {summed}."
            )
        else:
            text = f"{sender} has no other neighbour, so it just sums {summed} out of its potential."
        return f"{sender} sends to {receiver}", text

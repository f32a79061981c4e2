"""What Hugin and Shenoy-Shafer propagation share: loading the tree, and reading it."""

from abc import abstractmethod
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property, partial

from jt_widgets.lessons import formula as f
from jt_widgets.lessons.counted_operations import costs_of
from jt_widgets.lessons.formula import Formula, Math
from jt_widgets.lessons.lesson_setting import Setting
from jt_widgets.lessons.narration.base import Calculation
from jt_widgets.lessons.narration.graph_pictures import tree_picture
from jt_widgets.lessons.picture import Line, Look, Picture
from jt_widgets.lessons.step import Cue, Listing, Step
from jt_widgets.lessons.wording import braced, clique_name, counted, joined
from jt_widgets.model.evidence import describe_finding
from jt_widgets.queries import Posterior
from jt_widgets.support.numerals import count
from jt_widgets.textbook.final_posterior import posterior_of
from jt_widgets.textbook.propagation import Event, Pass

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


class JunctionPropagation(Calculation):
    options = ("order", "root", "target")
    # How the method differs from the other one, for the first step.
    principle: str
    method: str

    def __init__(self, setting: Setting) -> None:
        super().__init__(setting)
        self._events = list(self.run())
        self.check([event.table for event in self._events])
        self._tree = tree_picture(setting)
        updates = Counter[int]()
        for event in self._events:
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
    def run(self) -> Iterator[Event]: ...

    @abstractmethod
    def symbol_of(self, event: Event) -> Math:
        """For the tables that only this method makes."""

    @abstractmethod
    def describe(self, event: Event) -> tuple[str, str]:
        """The title and text of the steps that only this method takes."""

    def cues(self) -> Iterator[Cue]:
        yield Cue("Initialise", self._start)
        targets = self.setting.targets
        for index, event in enumerate(self._events):
            if event.kind != "marginal" or not targets or event.table.variables[0] in targets:
                yield Cue(phase_of(event), partial(self._step, index), event.node)
        yield Cue("Compare", self._compare)

    def result(self) -> Posterior:
        return posterior_of(self.setting.network, self.setting.evidence, self._events)

    def ends(self, way: Pass) -> tuple[str, str]:
        return clique_name(way.sender), clique_name(way.receiver)

    def _picture(self, index: int) -> Picture:
        event = self._events[index]
        if event.way is None:
            return replace(self._tree, lit=[event.node], subject=event.node)
        lines = {frozenset(line[:2]): line for line in self._tree.lines}
        for way in (earlier.way for earlier in self._events[: index + 1]):
            if way and way.is_inward == event.way.is_inward:
                look: Look = "lit" if way == event.way else ""
                lines[frozenset(way[:2])] = Line(way.sender, way.receiver, "message", look)
        return replace(self._tree, lines=list(lines.values()), lit=event.way[:2], subject=event.node)

    def _start(self) -> Step:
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
        return Step("The junction tree", text, [self._tree], self.invariant(), listings=[listing])

    @abstractmethod
    def invariant(self) -> Formula: ...

    def _step(self, index: int) -> Step:
        event = self._events[index]
        step = self.making(event.table, *self._words(event), [self._picture(index)])
        return replace(step, states_result=event.kind == "total")

    def _words(self, event: Event) -> tuple[str, str]:
        table, clique = event.table, clique_name(event.node)
        match event.kind:
            case "potential" if table.factors:
                source = "the product of the tables" if len(table.factors) > 1 else "the table"
                return f"Initialise {clique}", f"The potential of {clique} starts as {source} assigned to it."
            case "potential":
                return (
                    f"Initialise {clique}",
                    f"No table is assigned to {clique}, so its potential starts as all ones.",
                )
            case "finding":
                (name,) = table.factors[-1].variables
                finding = self.setting.evidence[name]
                effect = (
                    "sets the cells that disagree with it to 0"
                    if isinstance(finding, str)
                    else "weighs each cell"
                )
                text = (
                    f"Multiply the finding into one clique that holds {name}, here {clique}. That {effect}."
                )
                return f"Enter {describe_finding(name, finding, self.setting.network.states[name])}", text
            case "total":
                return (
                    "Find the total",
                    f"Every clique now sums to the same number: {self.total_sentence(table)}",
                )
            case "normalise":
                return (
                    f"Normalise {clique}",
                    "Dividing by the total gives the joint distribution of the clique's variables.",
                )
            case "marginal":
                (name,) = table.variables
                text = (
                    f"All cliques that hold {name} agree on it. {clique} is the smallest, so sum out its "
                    "other variables."
                )
                return (
                    f"Read the marginal of {name}",
                    text if table.summed else f"{clique} holds only {name}.",
                )
        return self.describe(event)

    @cached_property
    def _costs(self) -> Listing:
        rows = [
            [_METHODS[method] + " (estimated)" * cost.is_estimate, *map(count, cost[:4])]
            for method, cost in costs_of(self.setting).items()
        ]
        headings = ["Method", "Multiplications", "Additions", "Divisions", "Stored cells"]
        return Listing(
            "The cost of all marginals", headings, rows, [list(_METHODS.values()).index(self.method)]
        )

    def _compare(self) -> Step:
        text = (
            "Hugin divides so that it never multiplies the same messages twice. Shenoy-Shafer divides only "
            "to "
            "normalise, but keeps two messages on each edge. Elimination starts afresh for every variable."
        )
        return Step("Compare the costs", text, [self._tree], listings=[self._costs])

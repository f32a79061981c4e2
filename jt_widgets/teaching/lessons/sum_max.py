"""The lesson that solves an influence diagram: chance variables are summed out, and decisions maximised."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cache, partial
from itertools import groupby
from typing import cast

from jt_widgets.compile.timeline import Timeline
from jt_widgets.model import Evidence, InfluenceDiagram
from jt_widgets.model.diagram import with_any_decisions
from jt_widgets.structure import Graph, strong_tree
from jt_widgets.support.errors import ModelError
from jt_widgets.support.immutable import FrozenDict
from jt_widgets.support.ties import Ties
from jt_widgets.teaching import formula as f
from jt_widgets.teaching.best_options import BestOptions, OptionComparison, policy_listing
from jt_widgets.teaching.formula import Formula
from jt_widgets.teaching.lessons.base import Calculation
from jt_widgets.teaching.named_table import cell_text
from jt_widgets.teaching.pictures import Line, Picture, TreeShape, highlighted
from jt_widgets.teaching.setting import Setting
from jt_widgets.teaching.step import Cue, Listing, Task, TraceStep
from jt_widgets.teaching.textbook.elimination import sum_max
from jt_widgets.teaching.textbook.table import LazyTable, check_room
from jt_widgets.teaching.wording import joined

_MOST_POLICIES = 12


class StrongOrder:
    """A diagram's elimination order, backwards in time, with its words and pictures.

    `given` are the variables with one state left, and `open` the other decisions, from first to last.
    """

    def __init__(self, diagram: InfluenceDiagram, evidence: Evidence) -> None:
        self.timeline, self._diagram = Timeline(diagram), diagram
        self.timeline.check(evidence)
        self.given = {name: found for name, found in evidence.items() if isinstance(found, str)}
        self.open = [name for name in self.timeline.order if name not in self.given]
        names = list(with_any_decisions(diagram))
        waiting = [name for name in names if name not in self.given]
        # For each observation, the first open decision that knows it.
        self._seen_by: dict[str, str] = {}
        self._stages: list[tuple[str, list[str]]] = []
        for decision in self.open:
            seen = [name for name in self.timeline.known[decision] if name in waiting]
            self._seen_by |= dict.fromkeys(seen, decision)
            self._stages += [("Seen", seen), ("Chosen", [decision])]
            waiting = [name for name in waiting if name not in (*seen, decision)]
        self._hidden = waiting

        numbers = {name: number for number, name in enumerate(names)}
        scopes = [node.scope for node in diagram.nodes if node.rule.entry]
        graph = Graph.of_scopes(
            (len(diagram.states[name]) for name in names),
            ([numbers[name] for name in scope] for scope in scopes),
        )
        stages = [[*self.given, *waiting], *(stage for _, stage in reversed(self._stages))]
        self._tree = tree = strong_tree(graph, [[numbers[name] for name in stage] for stage in stages])
        self.order = [names[step.variable] for step in tree.steps]
        self._cliques = [[names[vertex] for vertex in step.clique] for step in tree.steps]
        cliques = tuple(tuple(names[vertex] for vertex in clique) for clique in tree.cliques)
        self._shape = TreeShape(cliques, tuple(tree.edges), tree.clique_of_step[-1])

    def listing(self) -> Listing:
        turns, rows = {name: turn for turn, name in enumerate(self.order, 1)}, []
        for when, stage in [("Given", list(self.given)), *self._stages, ("Not seen in time", self._hidden)]:
            if variables := ", ".join(f"{name} ({turns[name]})" for name in stage):
                rows.append([when, variables, "maximum" if when == "Chosen" else "sum"])
        headings = ["What happens", "Variables (turn to go)", "Goes by"]
        return Listing("From first to last in time", headings, rows)

    def reason(self, name: str) -> str:
        """Why a variable is summed out at its turn."""
        if name in self.given:
            return f"{name} = {self.given[name]} is given, so its table e keeps only that."
        if name in self._seen_by:
            return f"{name} is seen just before {self._seen_by[name]}, so no decision that is left knows it."
        return f"No open decision sees {name}."

    def pictures(self, turn: int) -> list[Picture]:
        """As the variable of `turn` goes. At -1 none has gone, and after the last only utilities are left."""
        diagram, shape = self._diagram, self._shape
        arcs = [Line(a, b, "arc" if diagram[b].conditions else "information") for a, b in diagram.edges]
        graph = Picture("Influence diagram", arcs, faint=set(self.order[: max(turn, 0)]))
        edges = [Line(a, b, "tree") for a, b in shape.edges]
        tree = Picture("Strong junction tree", edges, shape, badges={shape.root: "root"})
        if turn < 0:
            graph = replace(graph, lit=self.open)
        elif turn < len(self.order):
            clique = self._tree.clique_of_step[turn]
            graph = highlighted(graph, self._cliques[turn], self.order[turn])
            tree = highlighted(tree, [clique], clique)
        else:
            graph = highlighted(graph, diagram.utilities)
        # A tree of one clique says nothing, and the diagram can use its room.
        return [graph, tree] if shape.edges else [graph]


@dataclass(frozen=True)
class Strategy:
    """The result of the lesson. `policies` has the open decisions, from the first to the last."""

    expected_utility: float
    policies: Mapping[str, BestOptions]


class SumMaxLesson(Calculation):
    """Sum-max elimination. Its `setting` is the plain network in which decisions are taken at random."""

    title = "Sum-max elimination"

    def __init__(self, setting: Setting) -> None:
        setting = setting.over_shown_states()
        diagram = cast(InfluenceDiagram, setting.network)
        if len(diagram.utilities) in (0, len(diagram)):
            missing = "chance node or decision" if diagram.utilities else "utility"
            raise ModelError(f"The diagram has no {missing}, so there is nothing to weigh up: add one.")
        self.plan = plan = StrongOrder(diagram, setting.evidence)
        super().__init__(Setting(with_any_decisions(diagram), setting.evidence))
        tables = self.tables
        tables.factors = [table for table in tables.factors if diagram[table.variables[-1]].scope]
        self.utilities = []
        for node in map(diagram.__getitem__, diagram.utilities):
            self.utilities.append(table := tables.holding(node.parents, node.table))
            self.symbols[table] = f.function_of(f.symbol("U", f.word(node.name)), node.parents)
        self.removals = list(sum_max(tables, self.utilities, plan.order, plan.open))
        self.total = LazyTable(tables.counts, (), addends=self.removals[-1].utilities_left)
        self.symbols[self.total] = f.word("MEU")
        made = [self.total]
        for turn, removal in enumerate(self.removals, 1):
            for letter, result in ("φ", removal.probability), ("ψ", removal.utility):
                if result:
                    self.symbols[result] = f.function_of(f.symbol(letter, f.numeral(turn)), result.variables)
                    made.append(result)
        check_room(made, "Try a smaller diagram, or let its decisions see fewer variables.")
        self.setting.check_possible()
        self._compared = cache(self._compare)

    def _compare(self, decision: str) -> OptionComparison:
        maximum = self.removals[self.plan.order.index(decision)].utility
        ties = Ties([table.numbers.floats() for table in self.utilities])
        return OptionComparison(self.setting, decision, maximum, ties)

    def cues(self) -> Iterator[Cue]:
        yield Cue("Order", self._order)
        yield Cue("Order", self._tables)
        for turn, (name, probability, utility, _) in enumerate(self.removals):
            is_open = name in self.plan.open
            if probability:
                yield Cue("Eliminate", partial(self._drop if is_open else self._sum, turn, probability), name)
            if utility:
                yield Cue("Eliminate", partial(self._best if is_open else self._average, turn, utility), name)
            if is_open:
                yield Cue("Eliminate", partial(self._policy, turn), name)
        yield Cue("Result", self._add)
        yield Cue("Result", self._end)

    def result(self) -> Strategy:
        requisite = self.plan.timeline.requisite(self.setting.evidence)
        policies = FrozenDict((name, self._compared(name).policy(seen)) for name, seen in requisite.items())
        return Strategy(float(self.total.numbers.floats()), policies)

    def _order(self) -> TraceStep:
        text = (
            "A decision can use only what is known when it is made: the dashed arcs into it, and all that "
            "earlier decisions knew and chose. So we work backwards in time, and eliminate first what is "
            "known last."
        )
        if self.plan.given:
            text += " What is given has only one state left, so it can go early."
        return TraceStep("What is known when", text, self.plan.pictures(-1), listings=[self.plan.listing()])

    def _tables(self) -> TraceStep:
        text = (
            "Probabilities multiply, and utilities add. The maximum expected utility, MEU, sums over each "
            "chance variable and takes the best option of each open decision. A sum and a maximum cannot "
            "change places, so we work from the innermost outwards."
        )
        ranges = []
        for is_open, names in groupby(reversed(self.plan.order), self.plan.open.__contains__):
            ranges.append(f.ranging("max" if is_open else "∑", names))
        parts = [*ranges, *self.product(self.tables.given), f.operator("×"), *self.sum(self.utilities)]
        if self.setting.evidence:
            text += " Each finding, and each decision that is made, is one more table, e."
            parts += [f.operator("/"), self.total_symbol]
        rows = [
            [kind, ", ".join(map(self.name_of, tables))]
            for kind, tables in (("Probability", self.tables.given), ("Utility", self.utilities))
        ]
        formula = Formula.of(self.symbols[self.total], "=", *parts)
        listing = Listing("Tables", ["Kind", "Tables"], rows)
        return TraceStep("Two kinds of table", text, self.plan.pictures(-1), formula, listings=[listing])

    def _sum(self, turn: int, table: LazyTable) -> TraceStep:
        name = self.plan.order[turn]
        text = f"{self.plan.reason(name)} Multiply the probability tables that have it, and sum it out."
        if not self.removals[turn].utility:
            text += " No utility table has it."
        return self.making(table, f"Sum out {name}", text, self.plan.pictures(turn))

    def _average(self, turn: int, table: LazyTable) -> TraceStep:
        name = self.plan.order[turn]
        text = (
            f"Weigh the utilities that depend on {name} by the same probabilities, and sum it out. Dividing "
            "by the previous result makes that an average: the utility to expect. Where that is 0/0, the "
            "case cannot occur, and we write 0."
        )
        return self.making(table, f"Average the utility over {name}", text, self.plan.pictures(turn))

    def _drop(self, turn: int, table: LazyTable) -> TraceStep:
        name = self.plan.order[turn]
        text = (
            f"All that follows {name} is gone, and a decision cannot change the past. So wherever that past "
            "can occur, its options all have the same number here. Taking the largest just drops it."
        )
        return self.making(table, f"Drop {name} from the probabilities", text, self.plan.pictures(turn))

    def _best(self, turn: int, table: LazyTable) -> TraceStep:
        name = self.plan.order[turn]
        adding = "Add the utility tables that have it, and keep" if len(table.addends) > 1 else "Keep"
        text = f"All that is left is known when {name} is decided. {adding} the utility of the best option"
        text += f", for each case of {joined(table.variables)}." if table.variables else "."
        return self.making(table, f"Maximise over {name}", text, self.plan.pictures(turn))

    def _policy(self, turn: int) -> TraceStep:
        name, removal = self.plan.order[turn], self.removals[turn]
        title, pictures = f"The policy of {name}", self.plan.pictures(turn)
        if removal.utility is None:
            return TraceStep(
                title, f"No utility depends on {name}, so all its options are equally good.", pictures
            )
        text = (
            "The policy notes which option gave each maximum. The utilities here are only those that the "
            "maximum was taken of. Cases that cannot occur are left out."
        )
        policy = f.function_of(f.symbol("δ", f.word(name)), removal.utility.variables)
        formula = Formula.of(policy, "=", f.ranging("argmax", [name]), *self.sum(removal.utility.addends))
        listings, seen = [self._compared(name).listing()], removal.utility.variables
        cases = f", in each case of {', '.join(seen)} that can occur" * bool(seen)
        task = Task(title, f"Which option of {name} is best{cases}?", "as in this table.", listings)
        return TraceStep(title, text, pictures, formula, listings=listings, task=task)

    def _add(self) -> TraceStep:
        text = "No variable is left, so each utility table is one number. Their sum is the MEU."
        step = self.making(self.total, "Add what is left", text, self.plan.pictures(len(self.removals)))
        return replace(step, states_result=len(self.total.addends) == 1)

    def _end(self) -> TraceStep:
        policies, given = self.result().policies, ", with what is given" * bool(self.setting.evidence)
        text = f"The maximum expected utility is {cell_text(self.total)}{given}. "
        text += (
            "These policies reach it, each by only what can matter to it."
            if policies
            else "No decision is open."
        )
        if len(policies) > _MOST_POLICIES:
            text += f" Those of the first {_MOST_POLICIES} decisions are shown."
        listings = [policy_listing(policy) for policy in list(policies.values())[:_MOST_POLICIES]]
        formula = Formula.of(self.symbols[self.total], "=", f.numeral(cell_text(self.total)))
        return TraceStep("The best policies", text, self.plan.pictures(-1), formula, listings=listings)

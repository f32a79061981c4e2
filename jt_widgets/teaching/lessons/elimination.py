"""The lessons on variable elimination, bucket elimination and max-product, which all fill buckets."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial

from jt_widgets.model import Factor
from jt_widgets.queries.explanations import Explanation
from jt_widgets.structure import eliminate
from jt_widgets.structure.clique_tree import containing_steps
from jt_widgets.support.immutable import FrozenDict
from jt_widgets.support.numerals import count, counted, from_log
from jt_widgets.teaching import formula as f
from jt_widgets.teaching.counted_operations import order_towards
from jt_widgets.teaching.formula import Formula
from jt_widgets.teaching.lessons.base import Calculation
from jt_widgets.teaching.named_table import cell_text
from jt_widgets.teaching.pictures import (
    Line,
    Picture,
    Place,
    TreeShape,
    elimination_picture,
    highlighted,
    induced_graph,
)
from jt_widgets.teaching.setting import Setting
from jt_widgets.teaching.step import Cue, Listing, Task, TraceStep
from jt_widgets.teaching.textbook.elimination import TracedState, eliminate_buckets, trace_back
from jt_widgets.teaching.textbook.table import LazyTable, Operations, check_room
from jt_widgets.teaching.wording import braced, joined


class BucketRun(Calculation):
    """A lesson that eliminates the variables in `order`. `last` multiplies the tables left, over `kept`."""

    def __init__(
        self, setting: Setting, order: Sequence[str], kept: tuple[str, ...] = (), *, maximise: bool = False
    ) -> None:
        super().__init__(setting)
        self.order, self.kept, self._maximises = order, kept, maximise
        self.buckets = list(eliminate_buckets(self.tables, order, kept, maximise=maximise))
        self.messages = [bucket.message for bucket in self.buckets]
        self.last = self.messages[-1]
        self.check(self.messages)
        for turn, message in enumerate(self.messages, 1):
            self.symbols[message] = f.function_of(f.symbol("τ", f.numeral(turn)), message.variables)
        first = [setting.network.numbers[name] for name in order]
        self.steps = list(eliminate(setting.graph, first=first))[: len(order)]

    @cached_property
    def shape(self) -> TreeShape:
        """One clique per bucket, maximal or not. Messages with no variable left go to the root."""
        cliques = [self.setting.named(step.clique) for step in self.steps] + [self.kept] * bool(self.kept)
        root = len(cliques) - 1
        edges = tuple((turn, min(self.buckets[turn].receiver or root, root)) for turn in range(root))
        return TreeShape(tuple(cliques), edges, root)

    def bucket_tree(self, turn: int) -> Picture:
        """As the bucket numbered `turn` is processed. Later ones are faint."""
        shape = self.shape
        lines = [
            Line(a, b, "tree", "faint") if a > turn else Line(a, b, "message", "lit" if a == turn else "")
            for a, b in shape.edges
        ]
        badges: dict[Place, str] = dict(enumerate(self.order))
        if self.kept:
            badges[shape.root] = "target"
        faint, current = range(turn + 1, len(shape.cliques)), turn if 0 <= turn <= shape.root else None
        return Picture("Bucket tree", lines, shape, [turn], current, faint, badges)

    def pictures(self, turn: int) -> list[Picture]:
        if turn < 0:
            graph = induced_graph(self.setting, [])
        elif turn < len(self.steps):
            graph = elimination_picture(self.setting, self.steps, turn)
        else:
            graph = replace(induced_graph(self.setting, self.steps), lit=self.kept)
        return [graph, self.bucket_tree(turn)]

    def bucket_step(self, turn: int, title: str, text: str, *lists: Listing) -> TraceStep:
        """Makes the message of the bucket numbered `turn`, or after the last bucket the final product."""
        if turn < len(self.order):
            text += f" {self._in_tree(turn)}"
        return self.making(self.messages[turn], title, text, self.pictures(turn), *lists)

    def _in_tree(self, turn: int) -> str:
        clique, message = self.shape.cliques[turn], self.messages[turn]
        if not message.variables:
            return f"In a clique tree, this step is the clique {braced(clique)}. It leaves a plain number."
        receiver = self.shape.cliques[self.shape.edges[turn][1]]
        return (
            f"In a clique tree, this step is the clique {braced(clique)}, and its result is the message "
            f"on the arc to {braced(receiver)}."
        )

    def cost(self, turn: int) -> Listing:
        naive = self.tables.onto(self.kept, self.tables.given, also=self.setting.names)

        def row(title: str, tables: Sequence[LazyTable]) -> list[str]:
            multiplications, additions, _ = Operations.of(tables)
            sizes = max(table.terms for table in tables), sum(table.cells for table in tables)
            return [title, *map(count, (multiplications, additions, *sizes))]

        rows = [
            row("This step", self.messages[turn : turn + 1]),
            row("So far", self.messages[: turn + 1]),
            row("All steps", self.messages),
            row("Naive", [naive]),
        ]
        sums = "Comparisons" if self._maximises else "Additions"
        return Listing(
            "Time, and storage in cells", ["Work", "Products", sums, "Widest", "Stored"], rows, [0]
        )


class VariableElimination(BucketRun):
    """The lesson that sums out all variables but the targets, to get their distribution."""

    title = "Variable elimination"
    options = ("order", "target")

    def __init__(self, setting: Setting) -> None:
        kept = setting.targets or _default_targets(setting)
        if setting.order is None:
            order = order_towards(setting, kept)
        else:
            order = [name for name in setting.tree.order if name not in kept]
        super().__init__(setting, order, kept)
        self._total = self.tables.onto((), [self.last])
        self._answer = self.tables.quotient([self.last], self._total)
        self.symbols |= {self._total: self.total_symbol, self._answer: self.posterior_symbol(kept)}

    def cues(self) -> Iterator[Cue]:
        yield Cue("Factors", self._start)
        for turn, name in enumerate(self.order):
            yield Cue("Eliminate", partial(self._eliminate, turn), name)
        yield Cue("Answer", self._multiply, self.kept[0])
        yield Cue("Answer", self._sum)
        yield Cue("Answer", self._normalise)

    def result(self) -> Factor:
        return Factor(self.kept, self._answer.numbers.floats(), self.setting.network.states)

    def _active(self, turn: int) -> Listing:
        used = {factor for message in self.messages[:turn] for factor in message.factors}
        now = set(self.messages[turn].factors if turn >= 0 else ())
        active = [t for t in self.tables.given + self.messages[: max(turn, 0)] if turn < 0 or t not in used]
        active.sort(key=lambda table: table not in now)
        rows = [[self.name_of(table), count(table.cells)] for table in active]
        return Listing("Active factors", ["Factor", "Cells"], rows, range(len(now)))

    def _start(self) -> TraceStep:
        text = (
            f"We want the distribution of {joined(self.kept)}. Rather than multiply all factors and then "
            f"sum, push each sum inside the product. The order is {joined(self.order, 'empty')}."
        )
        if self.setting.evidence:
            text += " Each finding is one more factor, e."
        sums = [f.ranging("∑", self.order)] if self.order else []
        scale = ("mfrac", f.numeral(1), self.total_symbol)
        formula = Formula.of(self.symbols[self._answer], "=", scale, *sums, *self.product(self.tables.given))
        return TraceStep("The query", text, self.pictures(-1), formula, listings=[self._active(-1)])

    def _eliminate(self, turn: int) -> TraceStep:
        name, message = self.order[turn], self.messages[turn]
        text = (
            f"Replace the {counted(len(message.factors), 'factor')} with {name} by their product, summed "
            f"over {name}."
        )
        if len(message.factors) < 2:
            text = f"{'Only one' if message.factors else 'No'} factor has {name}, so just sum over it."
        return self.bucket_step(turn, f"Sum out {name}", text, self.cost(turn), self._active(turn))

    def _multiply(self) -> TraceStep:
        turn = len(self.order)
        text = f"The factors that are left have no variable but {joined(self.kept)}. Multiply them."
        return self.bucket_step(turn, "Multiply what is left", text, self.cost(turn), self._active(turn))

    def _sum(self) -> TraceStep:
        text = f"The cells add up to {self.total_sentence(self._total)}"
        step = self.making(self._total, "Find the total", text, self.pictures(len(self.order)))
        return replace(step, states_result=True)

    def _normalise(self) -> TraceStep:
        text = "Dividing by the total gives the answer. Another target would need another elimination."
        return self.making(self._answer, "Normalise", text, self.pictures(len(self.order)))


def _default_targets(setting: Setting) -> tuple[str, ...]:
    """The variable that the order leaves for last, passing over those with findings."""
    order = setting.tree.order
    if isinstance(setting.order, tuple) and len(setting.order) >= len(order) - 1:
        return order[-1:]
    return tuple(name for name in order if name not in setting.evidence)[-1:] or order[-1:]


@dataclass(frozen=True)
class BucketTree:
    """The result of bucket elimination. `z` is the weight of the evidence: P(e) in a Bayesian network."""

    z: float
    log_z: float
    buckets: tuple[tuple[str, ...], ...]
    edges: tuple[tuple[int, int], ...]


class _AllBuckets(BucketRun):
    """A lesson that shows the buckets themselves, and eliminates every variable."""

    options = ("order",)

    def cues(self) -> Iterator[Cue]:
        yield Cue("Place", self._place)
        for turn, name in enumerate(self.order):
            yield Cue("Process", partial(self._process, turn), name)

    def _contents(self, turn: int) -> Listing:
        unsent = set(self.messages[turn + 1 :])
        rows = [
            [variable or "(numbers)", ", ".join(self.name_of(t) for t in message.factors if t not in unsent)]
            for variable, message, _ in self.buckets
        ]
        return Listing("Buckets", ["Bucket", "Tables"], rows, [turn])

    def _place(self) -> TraceStep:
        text = (
            f"There is one bucket per variable, in the order {joined(self.order)}. Each table goes into the "
            "bucket of whichever of its variables comes first."
        )
        if self.setting.evidence:
            text += " Each finding is one more table, e."
        over = f.ranging("max" if self._maximises else "∑", self.order)
        formula = Formula.of(self.symbols[self.last], "=", over, *self.product(self.tables.given))
        return TraceStep("Place the tables", text, self.pictures(-1), formula, listings=[self._contents(-1)])

    def _process(self, turn: int) -> TraceStep:
        name, (_, message, receiver) = self.order[turn], self.buckets[turn]
        removal = f"keep the largest value over {name}" if message.maximises else f"sum out {name}"
        onward = self.buckets[receiver or -1].variable
        text = f"Multiply the bucket's tables and {removal}."
        if onward:
            text += f" The result goes to bucket {onward}."
        return self.bucket_step(turn, f"Process bucket {name}", text, self._contents(turn), self.cost(turn))

    def product_step(self, title: str, text: str) -> TraceStep:
        turn = len(self.order)
        return replace(self.bucket_step(turn, title, text, self.cost(turn)), states_result=True)


class Buckets(_AllBuckets):
    """The lesson on bucket elimination, which finds the total weight."""

    title = "Bucket elimination"

    def __init__(self, setting: Setting) -> None:
        super().__init__(setting, setting.tree.order)
        self.symbols[self.last] = self.total_symbol

    def cues(self) -> Iterator[Cue]:
        yield from super().cues()
        yield Cue("Total", self._total)
        yield Cue("Bucket tree", self._tree)

    def result(self) -> BucketTree:
        total = self.last.numbers
        return BucketTree(float(total.floats()), total.log_at(), self.shape.cliques, self.shape.edges)

    def _total(self) -> TraceStep:
        text = f"Only numbers are left. Their product is {self.total_sentence(self.last)}"
        return self.product_step("Find the total", text)

    def _tree(self) -> TraceStep:
        containing, cliques = containing_steps(self.steps), self.shape.cliques
        rows = [
            [name, braced(cliques[turn]), "yes" if within == turn else f"no, inside {self.order[within]}'s"]
            for turn, (name, within) in enumerate(zip(self.order, containing, strict=True))
        ]
        text = (
            "The buckets and their messages form a tree decomposition. Merging each bucket that is not "
            "maximal into one that contains it gives the junction tree, whose cliques are lit. The width is "
            f"{self.setting.tree.width}."
        )
        graph, tree = self.pictures(len(self.order))
        listing = Listing("Buckets", ["Bucket", "Variables", "Maximal"], rows)
        return TraceStep(
            "The bucket tree", text, [graph, replace(tree, lit=set(containing))], listings=[listing]
        )


class MaxProduct(_AllBuckets):
    """The lesson on buckets with maxima, which traces back the most probable explanation."""

    title = "Max-product"

    def __init__(self, setting: Setting) -> None:
        super().__init__(setting, setting.tree.order, maximise=True)
        self.symbols[self.last] = f.symbol("M")
        # The same elimination with sums turns the largest weight into a probability.
        self._sums = [bucket.message for bucket in eliminate_buckets(self.tables, self.order)]
        check_room(self.messages + self._sums)

    def cues(self) -> Iterator[Cue]:
        yield from super().cues()
        yield Cue("Maximum", self._maximum)
        for index, name in enumerate(reversed(self.order)):
            yield Cue("Trace back", partial(self._choose, index), name)
        yield Cue("Explanation", self._end)

    def result(self) -> Explanation:
        states = self._states(len(self.order))
        log_probability = min(self.last.numbers.log_at() - self._sums[-1].numbers.log_at(), 0.0)
        return Explanation(FrozenDict({name: states[name] for name in self.setting.names}), log_probability)

    @cached_property
    def _choices(self) -> list[TracedState]:
        return list(trace_back(self.buckets))

    def _states(self, chosen: int) -> dict[str, str]:
        return {name: self.setting.network.states[name][state] for name, _, state in self._choices[:chosen]}

    def _maximum(self) -> TraceStep:
        text = (
            f"No assignment gives the tables a larger product than M = {cell_text(self.last)}. To find one "
            "that reaches it, go back through the buckets."
        )
        return self.product_step("The largest product", text)

    def _choose(self, index: int) -> TraceStep:
        (name, scores, _), states = self._choices[index], self._states(index + 1)
        self.symbols[scores] = f.function_of(f.symbol("s"), (name,))
        known = joined((f"{other} = {states[other]}" for other in scores.fixed), "")
        text = f"With {known}, multiply" if known else "Multiply"
        text += f" the tables in bucket {name} once more. The product is largest for {name} = {states[name]}."
        turn = len(self.order) - 1 - index
        graph, tree = self.pictures(len(self.order))
        graph = highlighted(replace(graph, badges=states), [name, *scores.fixed], name)
        tree = replace(tree, lit=[turn], subject=turn)
        step = self.making(scores, f"Choose {name} = {states[name]}", text, [graph, tree])
        asked = (
            f"With the states that you have chosen so far, which state of {name} gives the largest product?"
        )
        task = Task(f"Trace back to {name}", f"{asked} In a tie, take the first.", states[name])
        return replace(step, states_result=True, task=task)

    def _end(self) -> TraceStep:
        result = self.result()
        given = " given the evidence" * bool(self.setting.evidence)
        text = (
            f"Together these states are the most probable explanation, with probability "
            f"{from_log(result.log_probability)}{given}. A variable's own most probable state may be another."
        )
        best = f.symbol("x", above=f.operator("*"))
        left = f.applied(f.symbol("P"), best, *[f.operator("|"), f.symbol("e")] * bool(given))
        formula = Formula.of(left, "=", ("mfrac", self.symbols[self.last], self.total_symbol))
        listing = Listing("Most probable explanation", ["Variable", "State"], list(result.states.items()))
        graph, tree = self.pictures(len(self.order))
        pictures = [replace(graph, badges=result.states), tree]
        return TraceStep("The most probable explanation", text, pictures, formula, listings=[listing])

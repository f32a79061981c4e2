"""The lesson on triangulation by elimination, and the cliques that it leaves."""

from collections.abc import Iterator
from functools import partial

from jt_widgets.queries import JunctionTree
from jt_widgets.structure import candidate_scores
from jt_widgets.structure.clique_tree import containing_steps
from jt_widgets.support.numerals import count, counted
from jt_widgets.teaching import formula as f
from jt_widgets.teaching.formula import Formula
from jt_widgets.teaching.lessons.base import Narration
from jt_widgets.teaching.pictures import elimination_picture, highlighted, induced_graph
from jt_widgets.teaching.questions import MOST_ASKED_VARIABLES, EdgeQuestion
from jt_widgets.teaching.setting import Setting
from jt_widgets.teaching.step import Cue, Listing, Task, TraceStep
from jt_widgets.teaching.wording import all_dashed, braced, clique_name, dashed, joined

_SCORES = {
    "min-fill": "Fill-ins",
    "weighted-min-fill": "Weighted fill",
    "min-degree": "Degree",
    "min-weight": "Cells",
}


class TriangulationLesson(Narration):
    """Tells each elimination with its fill-ins, and then drops the cliques that are not maximal."""

    title = "Triangulation"
    options = ("order",)

    def __init__(self, setting: Setting) -> None:
        super().__init__(setting)
        self._steps = setting.tree.structure.steps
        self._containing = containing_steps(self._steps)
        self._induced_graph = induced_graph(setting, self._steps, "Induced graph")

    def cues(self) -> Iterator[Cue]:
        yield Cue("Start", self._start)
        order = self.setting.tree.order
        for turn, name in enumerate(order):
            yield Cue("Eliminate", partial(self._eliminate, turn), name)
        yield Cue("Induced graph", self._induced)
        for turn, container in enumerate(self._containing):
            if container != turn:
                yield Cue("Remove subsets", partial(self._remove, turn), order[turn])
        yield Cue("Cliques", self._end)

    def result(self) -> JunctionTree:
        return self.setting.tree

    def premise(self) -> tuple[str, list[Listing]]:
        setting = self.setting
        text = (
            f"Eliminate the variables of this graph in the order {', '.join(setting.tree.order)}. "
            "A fill-in is a new edge between two neighbours of the variable that goes, and it stays for "
            "the later questions."
        )
        rows = [
            [name, ", ".join(setting.named(sorted(near)))]
            for name, near in zip(setting.names, setting.graph.neighbours, strict=True)
        ]
        return text, [Listing("The moral graph", ["Variable", "Neighbours"], rows)]

    def _clique(self, turn: int) -> tuple[str, ...]:
        return self.setting.named(self._steps[turn].clique)

    def _start(self) -> TraceStep:
        strategy = self.setting.tree.strategy
        if strategy in _SCORES:
            rule = f"A simplicial variable, which needs none, goes first; otherwise {strategy} chooses."
        else:
            rule = "The order is given." if strategy == "given" else "The order was found by a search."
        text = f"Remove the variables one at a time, each after joining its neighbours with fill-ins. {rule}"
        return TraceStep("The moral graph", text, [induced_graph(self.setting, [])])

    def _eliminate(self, turn: int) -> TraceStep:
        setting, step = self.setting, self._steps[turn]
        name, neighbours = setting.names[step.variable], setting.named(step.neighbours)
        fill_ins = setting.named_pairs(step.fill_ins)
        if fill_ins:
            strategy = setting.tree.strategy
            why = f"has the lowest {strategy} score" if strategy in _SCORES else "is next in the order"
            text = f"{name} {why}. Joining its neighbours {joined(neighbours)} adds {dashed(fill_ins)}."
        elif len(neighbours) > 1:
            text = f"{name} is simplicial: its neighbours {joined(neighbours)} are joined already."
        else:
            left = f"only the neighbour {neighbours[0]}" if neighbours else "no neighbour"
            text = f"{name} has {left} left, so it is simplicial."
        question = EdgeQuestion(
            f"Which fill-ins does eliminating {name} add?",
            neighbours,
            fill_ins,
            elimination_picture(setting, self._steps, turn, filled=False),
        )
        return TraceStep(
            f"Eliminate {name}",
            f"{text} Its candidate clique has {counted(setting.graph.cells(step.clique), 'cell')}.",
            [elimination_picture(setting, self._steps, turn)],
            Formula.of(f.set_of([name]), "∪", f.set_of(neighbours), "=", f.set_of(self._clique(turn))),
            listings=[self._scores(turn)],
            tick_question=question if 2 <= len(neighbours) <= MOST_ASKED_VARIABLES else None,
            task=Task(f"Eliminate {name}", question.text, all_dashed(fill_ins)),
        )

    def _scores(self, turn: int) -> Listing:
        setting, chosen = self.setting, self._steps[turn].variable
        gone = setting.tree.structure.order[:turn]
        scores = {heuristic: candidate_scores(setting.graph, heuristic, gone) for heuristic in _SCORES}
        fill, ranking = scores["min-fill"], scores.get(setting.tree.strategy, scores["min-fill"])
        ranked = sorted(ranking, key=lambda v: (fill[v] > 0, ranking[v], v != chosen))
        rows = [
            [setting.names[v], *(count(column[v]) for column in scores.values()), "no" if fill[v] else "yes"]
            for v in ranked
        ]
        return Listing(
            "Candidates", ["Variable", *_SCORES.values(), "Simplicial"], rows, [ranked.index(chosen)]
        )

    def _candidates(self, judged: int) -> Listing:
        order = self.setting.tree.order
        rows = []
        for turn, within in enumerate(self._containing):
            container = f"that of {order[within]}" if turn != within and turn <= judged else ""
            rows.append([order[turn], braced(self._clique(turn)), container])
        return Listing("Candidate cliques", ["Eliminated", "Clique", "Subset of"], rows, [judged])

    def _induced(self) -> TraceStep:
        tree = self.setting.tree
        text = (
            f"The moral graph with {counted(len(tree.fill_ins), 'fill-in')} is chordal. No variable had more "
            f"than {counted(tree.width, 'neighbour')} when it went, so this order has width {tree.width}."
        )
        return TraceStep("The induced graph", text, [self._induced_graph], listings=[self._candidates(-1)])

    def _remove(self, turn: int) -> TraceStep:
        order, within = self.setting.tree.order, self._containing[turn]
        text = f"The clique of {order[turn]} lies inside that of {order[within]}, so it is not maximal."
        return TraceStep(
            f"Remove {braced(self._clique(turn))}",
            text,
            [highlighted(self._induced_graph, self._clique(turn), order[turn])],
            Formula.of(f.set_of(self._clique(turn)), "⊂", f.set_of(self._clique(within))),
            listings=[self._candidates(turn)],
        )

    def _end(self) -> TraceStep:
        tree = self.setting.tree
        rows = [
            [clique_name(n), braced(clique), count(tree.sizes[n])] for n, clique in enumerate(tree.cliques)
        ]
        text = (
            f"That leaves {counted(len(rows), 'maximal clique')}, with {counted(tree.total_size, 'cell')} "
            "in all."
        )
        listing = Listing("Maximal cliques", ["Clique", "Variables", "Cells"], rows)
        title = "The maximal cliques"
        task = Task(
            title,
            "Which are the maximal cliques of the graph with its fill-ins, and what is the order's width?",
            f"{', '.join(map(braced, tree.cliques))}. The width is {tree.width}.",
        )
        return TraceStep(title, text, [self._induced_graph], listings=[listing], task=task)

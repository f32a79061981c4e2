"""An influence diagram compiled into a strong junction tree (Jensen, Jensen and Dittmer 1994)."""

from collections.abc import Mapping
from copy import copy
from functools import cached_property
from math import inf
from typing import Any
from weakref import finalize

from jt_widgets.compile.compilation import Compilation
from jt_widgets.compile.state_offsets import Layout
from jt_widgets.compile.timeline import Knowledge, Timeline
from jt_widgets.engine import InwardPass, PolicyAxes, SumMax, Weights
from jt_widgets.model import Evidence, InfluenceDiagram
from jt_widgets.model.diagram import with_any_decisions
from jt_widgets.structure import CliqueTree, Graph, strong_tree, total_size
from jt_widgets.support.memory import default_limit, too_large
from jt_widgets.support.ties import Ties

# A tree of up to this many cells is quicker to keep for all findings than to plan anew for each.
_SMALL_TREE = 500_000


def tree_in_time(graph: Graph, numbers: Mapping[Any, int], knowledge: Knowledge) -> CliqueTree:
    """The strong tree in which what is known first is eliminated last, and what is never known first."""
    stages, waiting = list[list[int]](), set(numbers.values())
    for decision, known in knowledge.items():
        for stage in sorted(waiting.intersection(map(numbers.get, known))), [numbers[decision]]:
            stages.insert(0, stage)
            waiting.difference_update(stage)
    return strong_tree(graph, [sorted(waiting), *stages])


class StrongPlan:
    """A strong junction tree of `model`, with the engine that runs on it.

    Each decision comes after the variables that `knowledge` gives it.
    """

    def __init__(self, model: Compilation, knowledge: Knowledge) -> None:
        self.model, numbers, problem = model, model.numbers, model.problem
        graph = Graph.of_scopes(problem.state_counts, [*problem.scopes, *model.utilities.scopes])
        self.tree = tree_in_time(graph, numbers, knowledge)
        self.cells = total_size(graph, self.tree.steps)
        self.engine = SumMax(problem, model.utilities, [numbers[name] for name in knowledge], self.tree.steps)
        self.memory = self.engine.memory
        self._policy_axes: dict[tuple[str, ...], PolicyAxes] = {}

    def run(self, weights: Weights) -> InwardPass:
        """The inward pass, for findings that are numbered as in the whole diagram."""
        own = self.model.renumbered(weights)
        return self.engine.run({v: weight for v, weight in own.items() if v not in self.model.observed})

    def policy_axes(self, decision: str, observations: tuple[str, ...]) -> PolicyAxes:
        """Where a policy over some observations lies in the tree."""
        if (family := (decision, *observations)) not in self._policy_axes:
            number, *seen = map(self.model.numbers.__getitem__, family)
            self._policy_axes[family] = self.engine.policy_axes(number, tuple(seen))
        return self._policy_axes[family]


class CompiledDiagram:
    """All that solving a diagram needs, whatever the findings. `of` makes it once for each diagram."""

    def __init__(self, diagram: InfluenceDiagram) -> None:
        # A copy, or the diagram would never be freed. Its equations refer to it until they are bound anew.
        self.diagram = (
            InfluenceDiagram(diagram.nodes, diagram.positions) if diagram.untabulated else copy(diagram)
        )
        self.timeline = Timeline(self.diagram)

    @classmethod
    def of(cls, diagram: InfluenceDiagram) -> "CompiledDiagram":
        if id(diagram) not in _COMPILED:
            _COMPILED[id(diagram)] = cls(diagram)
            finalize(diagram, _COMPILED.pop, id(diagram), None)
        return _COMPILED[id(diagram)]

    @cached_property
    def whole(self) -> StrongPlan:
        """The plan of the diagram as it is drawn. It holds no tables until it is run."""
        return StrongPlan(Compilation.of(self.diagram), self.timeline.known)

    @cached_property
    def layout(self) -> Layout:
        """The states of the chance nodes and decisions. In its network, options are taken at random."""
        return Layout(with_any_decisions(self.diagram))

    @cached_property
    def ties(self) -> Ties:
        return Ties([self.diagram[name].table for name in self.diagram.utilities])

    def plan(self, evidence: Evidence, memory_limit: float | None) -> StrongPlan:
        """The whole plan if it is small, and otherwise one for the part that matters with these findings."""
        whole = self.whole
        if whole.cells <= _SMALL_TREE and whole.memory <= (memory_limit or inf):
            return whole
        states, timeline = self.diagram.states, self.timeline
        observed = {name: states[name].index(s) for name, s in evidence.items() if isinstance(s, str)}
        model = Compilation.of(self.diagram, kept=timeline.relevant_nodes(evidence), observed=observed)
        part = StrongPlan(model, timeline.requisite(evidence))
        if part.memory > (limit := memory_limit or default_limit()):
            advice = "Enter what is known already as findings, or let the decisions see fewer variables"
            raise too_large("Solving this diagram", part.memory, limit, advice)
        return part


_COMPILED: dict[int, CompiledDiagram] = {}

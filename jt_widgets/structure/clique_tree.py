"""From an elimination to its maximal cliques, joined into a tree with the running intersection property."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

from jt_widgets.structure.elimination import Step
from jt_widgets.structure.graph import Graph, Scope


@dataclass(frozen=True)
class CliqueTree:
    """A junction tree over numbered variables, with the elimination `steps` that formed its cliques.

    It is always one tree: disconnected parts are joined by empty separators.
    """

    steps: tuple[Step, ...]
    cliques: tuple[Scope, ...]
    edges: tuple[tuple[int, int], ...]
    clique_of_step: tuple[int, ...]

    @cached_property
    def order(self) -> Scope:
        return tuple(step.variable for step in self.steps)

    @cached_property
    def separators(self) -> tuple[Scope, ...]:
        return tuple(tuple(sorted({*self.cliques[a]} & {*self.cliques[b]})) for a, b in self.edges)

    @cached_property
    def neighbours(self) -> list[list[int]]:
        around: list[list[int]] = [[] for _ in self.cliques]
        for a, b in self.edges:
            around[a].append(b)
            around[b].append(a)
        return around

    def assign(self, scopes: Iterable[Scope]) -> tuple[int, ...]:
        """A clique for each table: the one formed when the first of its variables was eliminated."""
        time = {variable: index for index, variable in enumerate(self.order)}
        return tuple(
            self.clique_of_step[min(map(time.__getitem__, scope))] if scope else 0 for scope in scopes
        )

    def parents(self, root: int) -> dict[int, int | None]:
        """Each clique's neighbour on the way to `root`, nearest cliques first."""
        parents: dict[int, int | None] = {root: None}
        reached = [root]
        for clique in reached:
            for other in self.neighbours[clique]:
                if other not in parents:
                    parents[other] = clique
                    reached.append(other)
        return parents

    def centroid(self) -> int:
        """The clique from which the others are nearest on average."""
        parents = self.parents(0)
        beyond = dict.fromkeys(parents, 1)
        for clique, parent in reversed(parents.items()):
            if parent is None or 2 * beyond[clique] > len(parents):
                break
            beyond[parent] += beyond[clique]
        return clique

    def order_towards(self, root: int) -> Scope:
        """An elimination order that stays within these cliques and ends with the variables of `root`."""
        outwards = dict.fromkeys(
            variable for clique in self.parents(root) for variable in self.cliques[clique]
        )
        return tuple(reversed(outwards))

    def order_keeping(self, kept: Scope) -> Scope:
        """Ending in the clique that holds most of `kept` carries them through the fewest others."""
        overlaps = [len(set(kept).intersection(clique)) for clique in self.cliques]
        return self.order_towards(overlaps.index(max(overlaps))) if overlaps else ()


def clique_tree(steps: Iterable[Step]) -> CliqueTree:
    """Join each step's clique to that of the step which receives its message."""
    steps = tuple(steps)
    containing = containing_steps(steps)
    number = {step: index for index, step in enumerate(sorted(set(containing)))}
    homes = tuple(number[step] for step in containing)
    edges, roots = [], []
    for home, receiver in zip(homes, receivers(steps), strict=True):
        if receiver is None:
            roots.append(home)
        elif homes[receiver] != home:
            edges.append((home, homes[receiver]))
    cliques = tuple(steps[step].clique for step in number)
    return CliqueTree(steps, cliques, (*edges, *pairwise(roots)), homes)


def receivers(steps: Sequence[Step]) -> list[int | None]:
    """For each step, the first later step that removes one of its neighbours."""
    time = {step.variable: index for index, step in enumerate(steps)}.__getitem__
    return [min(map(time, near)) if near else None for _, near, _ in steps]


def containing_steps(steps: Sequence[Step]) -> list[int]:
    """For each step, the step whose clique is maximal and contains its own: itself, or an earlier one."""
    containing = list(range(len(steps)))
    for index, receiver in enumerate(receivers(steps)):
        if receiver is not None and len(steps[index].neighbours) > len(steps[receiver].neighbours):
            containing[receiver] = containing[index]
    return containing


def total_size(graph: Graph, steps: Sequence[Step]) -> int:
    """The cells of all maximal cliques together."""
    maximal = map(steps.__getitem__, set(containing_steps(steps)))
    return sum(graph.state_counts[variable] * graph.cells(near) for variable, near, _ in maximal)

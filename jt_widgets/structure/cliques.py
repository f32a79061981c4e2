"""Stage 3: the maximal cliques of the triangulated graph, read off the elimination."""

from collections.abc import Sequence

from jt_widgets.structure.elimination import Step
from jt_widgets.structure.graph import Graph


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

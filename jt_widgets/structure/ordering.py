"""Choosing the elimination order."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple, TypeAlias

from jt_widgets.model import Network
from jt_widgets.structure.annealing import anneal
from jt_widgets.structure.clique_tree import CliqueTree, clique_tree
from jt_widgets.structure.cliques import total_size
from jt_widgets.structure.elimination import HEURISTICS, Step, eliminate
from jt_widgets.structure.graph import Graph
from jt_widgets.support.errors import ModelError
from jt_widgets.support.names import as_names, suggestion

STRATEGIES = (*HEURISTICS, "anneal")
Order: TypeAlias = str | Iterable[object] | None

# The default spends about as long on refining a tree as ten queries on it would take.
_CELLS_PER_STEP = 3000
_FEWEST_STEPS = 500
_MOST_STEPS = 40_000
# A smaller tree is refined only if its fill-ins are so few that a very short search can rearrange them.
# With fewer still, the heuristics leave nothing to find.
_WORTH_REFINING = 20_000
_FEW_FILL_INS = range(10, 41)
_STEPS_PER_FILL_IN = 15
# No search brings a tree of this many cells within reach.
_HOPELESS = 10**13
_ANNEALING_STEPS = 200_000
_ANNEALING_STEPS_PER_FILL_IN = 4000
_HEAT = 0.08


class Triangulation(NamedTuple):
    strategy: str
    tree: CliqueTree


def checked_order(network: Network, order: Order) -> str | tuple[str, ...] | None:
    """A strategy's name, the names of the variables to eliminate first, or None for the default."""
    if isinstance(order, str) and order not in STRATEGIES:
        raise ModelError(
            f"The order {order!r} is no strategy and no list of variables. {suggestion(order, STRATEGIES)}"
        )
    if order is None or isinstance(order, str):
        return order
    return tuple(network[name].name for name in as_names(order, "The variables of the order"))


def triangulate(graph: Graph, order: str | Sequence[int] | None = None) -> Triangulation:
    """The tree of a named strategy, or the cheapest one found that starts with the given vertices."""
    if isinstance(order, str) and order in HEURISTICS:
        return Triangulation(order, clique_tree(eliminate(graph, order)))
    if order == "anneal":
        tree = triangulate(graph).tree
        fill_ins = sum(len(step.fill_ins) for step in tree.steps)
        steps = min(_ANNEALING_STEPS, _ANNEALING_STEPS_PER_FILL_IN * fill_ins)
        return Triangulation("anneal", anneal(graph, tree, steps, _HEAT))
    first = tuple(map(int, order or ()))
    cells, heuristic, run = _best_heuristic(graph, first)
    tree = clique_tree(run)
    if first:
        return Triangulation("given", tree)
    if steps := _refining_steps(cells, sum(len(step.fill_ins) for step in run)):
        refined = anneal(graph, tree, steps, _HEAT)
        if total_size(graph, refined.steps) < cells:
            return Triangulation(f"refined {heuristic}", refined)
    return Triangulation(heuristic, tree)


def _refining_steps(cells: int, fill_ins: int) -> int:
    if not fill_ins or not _WORTH_REFINING < cells < _HOPELESS:
        return 0
    if cells >= _FEWEST_STEPS * _CELLS_PER_STEP:
        return min(cells // _CELLS_PER_STEP, _MOST_STEPS)
    return _STEPS_PER_FILL_IN * fill_ins if fill_ins in _FEW_FILL_INS else 0


def _best_heuristic(graph: Graph, first: Sequence[int]) -> tuple[int, str, list[Step]]:
    heuristics = ["min-fill", "min-degree"]
    # With equal state counts, the weighted heuristics only repeat these.
    if len(set(graph.state_counts)) > 1:
        heuristics += ["weighted-min-fill", "min-weight"]
    runs = []
    for heuristic in heuristics:
        run = list(eliminate(graph, heuristic, first))
        runs.append((total_size(graph, run), heuristic, run))
        if not any(step.fill_ins for step in run[len(first) :]):
            break
    return min(runs, key=lambda run: run[0])

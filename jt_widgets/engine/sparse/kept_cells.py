"""Which cells of each node can be non-zero, and the index arrays that connect them.

It all depends on where the tables have zeros, and on nothing else about their numbers.
"""

from collections.abc import Collection
from dataclasses import dataclass
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from jt_widgets.engine.problem import Problem
from jt_widgets.engine.schedule import SMALL_TABLE
from jt_widgets.engine.sparse.levels import SparseTree
from jt_widgets.structure import Scope
from jt_widgets.support.arrays import Index, Mask
from jt_widgets.support.progress import checkpoint


class Support(NamedTuple):
    """For each node and for its separator, the cells that some possible assignment agrees with."""

    nodes: list[Mask]
    separators: list[Mask]


class LevelCells(NamedTuple):
    """The index arrays of one level's outward step.

    With the beliefs of each node's parent end to end, belief `i` adds to separator cell `targets[i]`.
    Cell `i` lies in separator cell `up[i]`.
    """

    cells: slice
    separators: slice
    parents: list[slice]
    targets: Index
    up: Index


@dataclass(frozen=True)
class SparseLayout:
    """Where the kept cells lie: end to end, nodes first and then separators, each from one of `starts`."""

    tree: SparseTree
    starts: list[int]
    # For each node: the separator cell of each of its own cells, and of each of its parent's.
    up: list[Index]
    down: list[Index]
    # For each table: its entry for each cell of its node.
    entries: list[Index]
    # For each variable: the node nearest the root that has it, and its state in each cell there.
    findings: list[tuple[int, Index]]
    levels: list[LevelCells]
    # The beliefs that add up to each state's marginal, and where each state's begin. An impossible state
    # has the one belief beyond the kept cells, which is 0.
    marginal_sources: Index
    marginal_starts: Index


def find_support(problem: Problem, tree: SparseTree) -> Support:
    """Propagate possible and impossible inwards, then outwards."""
    counts = problem.state_counts

    def projected(node: int, scope: Scope) -> Mask:
        mask = nodes[node]
        summed = tuple(axis for axis, variable in enumerate(tree.scopes[node]) if variable not in scope)
        if mask.size <= SMALL_TABLE:
            return np.asarray(np.logical_or.reduce(mask, summed))
        if mask.all():
            return np.ones([counts[v] for v in scope], bool)
        # One axis at a time, outermost first, keeps NumPy's inner loops long.
        for axis in reversed(summed):
            mask = np.logical_or.reduce(mask, axis)
        return np.asarray(mask)

    def restrict(node: int, mask: Mask, scope: Scope) -> None:
        if np.count_nonzero(mask) < mask.size:
            spread = mask.reshape([counts[v] if v in scope else 1 for v in tree.scopes[node]])
            nodes[node] &= np.asarray(spread, order="F")

    # Large cliques often share their early variables, so those lie innermost and move as long runs.
    nodes = [np.ones([counts[v] for v in scope], bool, order="F") for scope in tree.scopes]
    separators = list(nodes)
    for scope, table, home in zip(problem.scopes, problem.tables, tree.homes, strict=True):
        if np.count_nonzero(table) < table.size:
            restrict(home, np.transpose(table > 0, sorted(range(len(scope)), key=scope.__getitem__)), scope)
    for node in reversed(range(len(nodes))):
        checkpoint("Finding the impossible cells", len(nodes) - node, 2 * len(nodes))
        for child in tree.children[node]:
            restrict(node, projected(child, tree.separators[child]), tree.separators[child])
    separators[0] = np.asarray(nodes[0].any())
    for node, children in enumerate(tree.children):
        checkpoint("Finding the impossible cells", len(nodes) + node, 2 * len(nodes))
        for child in children:
            separators[child] = projected(node, tree.separators[child])
            restrict(child, separators[child], tree.separators[child])
    return Support(nodes, separators)


def hosts(problem: Problem, tree: SparseTree, sizes: list[int]) -> tuple[list[int], list[int]]:
    """For each variable: the first node that has it, and the smallest node or separator that has it."""
    scopes = tree.scopes + tree.separators
    first = {v: node for node in reversed(range(len(tree.scopes))) for v in scopes[node]}
    largest_first = sorted(range(len(scopes)), key=sizes.__getitem__, reverse=True)
    smallest = {v: table for table in largest_first for v in scopes[table]}
    variables = range(len(problem.state_counts))
    return [first.get(v, 0) for v in variables], [smallest.get(v, len(tree.scopes)) for v in variables]


def lay_out(problem: Problem, tree: SparseTree, support: Support, sizes: list[int]) -> SparseLayout:
    """`sizes` counts the kept cells of the nodes and then of the separators."""
    count, starts = len(tree.scopes), [0, *accumulate(sizes)]
    scopes, masks = tree.scopes + tree.separators, support.nodes + support.separators
    parents = [0, *(node for node, children in enumerate(tree.children) for _ in children)]
    first_nodes, smallest = hosts(problem, tree, sizes)
    # The parts of each node's or separator's scope that its cells must be traced to.
    # Cells are counted with the first variable changing fastest, so a separator is asked for backwards.
    parts: list[set[Scope]] = [set() for _ in scopes]
    for node, separator in enumerate(tree.separators):
        parts[node].add(separator[::-1])
        parts[parents[node]].add(separator[::-1])
    for scope, home in zip(problem.scopes, tree.homes, strict=True):
        parts[home].add(scope)
    for variable, tables in enumerate(zip(first_nodes, smallest, strict=True)):
        for table in tables:
            parts[table].add((variable,))
    places = []
    for table, wanted in enumerate(parts):
        checkpoint("Indexing the possible cells", table, len(parts))
        places.append(_places(problem, scopes[table], masks[table], wanted) if wanted else {})

    up, down = [], []
    for node, separator in enumerate(tree.separators):
        ranks = support.separators[node].ravel("F").cumsum() - 1
        up.append(ranks[places[node][separator[::-1]]])
        down.append(ranks[places[parents[node]][separator[::-1]]])

    levels = []
    for nodes in tree.levels[1:]:
        first = starts[count + nodes.start]
        offsets = [starts[count + node] - first for node in nodes]
        level = LevelCells(
            slice(starts[nodes.start], starts[nodes.stop]),
            slice(first, starts[count + nodes.stop]),
            [slice(starts[parents[node]], starts[parents[node] + 1]) for node in nodes],
            np.concatenate([down[node] + offset for node, offset in zip(nodes, offsets, strict=True)]),
            np.concatenate([up[node] + offset for node, offset in zip(nodes, offsets, strict=True)]),
        )
        levels.append(level)

    sources = np.concatenate([np.arange(starts[table], starts[table + 1]) for table in smallest])
    states = np.concatenate([places[t][v,] + problem.offsets[v] for v, t in enumerate(smallest)])
    return SparseLayout(
        tree,
        starts,
        up,
        down,
        [places[home][scope] for scope, home in zip(problem.scopes, tree.homes, strict=True)],
        [(node, places[node][variable,]) for variable, node in enumerate(first_nodes)],
        levels,
        *_in_runs(sources, states, problem.offsets[-1], starts[-1]),
    )


def _in_runs(sources: Index, groups: Index, count: int, filler: int) -> tuple[Index, Index]:
    """The sources sorted by group, with `filler` for a group that has none, and where each group begins."""
    lengths = np.bincount(groups, minlength=count)
    ordered = np.insert(sources[groups.argsort(kind="stable")], lengths.cumsum()[lengths == 0], filler)
    lengths[lengths == 0] = 1
    return ordered, lengths.cumsum() - lengths


def _places(problem: Problem, scope: Scope, mask: Mask, parts: Collection[Scope]) -> dict[Scope, Index]:
    """For each part of a table's scope, where the table's kept cells fall in a flat table over that part."""
    counts, axes = problem.state_counts, {variable: axis for axis, variable in enumerate(scope)}
    strides = np.zeros((len(parts), len(scope)), np.intp)
    for row, part in enumerate(parts):
        stride = 1
        for variable in reversed(part):
            # A variable with one state is in no node.
            if variable in axes:
                strides[row, axes[variable]] = stride
                stride *= counts[variable]
    # The mask is scanned once, in the order of its memory. The rest takes time only for the cells kept.
    states = (
        np.unravel_index(mask.ravel("F").nonzero()[0], mask.shape, "F") if scope else np.empty((0, 1), int)
    )
    return dict(zip(parts, strides @ states, strict=True))

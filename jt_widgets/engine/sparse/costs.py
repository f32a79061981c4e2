"""Whether the sparse executor would beat the compiled one, and the memory that it would take."""

from functools import cached_property

import numpy as np

from jt_widgets.engine.plan import Plan
from jt_widgets.engine.problem import Problem
from jt_widgets.engine.sparse.kept_cells import SparseLayout, find_support, hosts, lay_out
from jt_widgets.engine.sparse.levels import SparseTree, sparse_tree
from jt_widgets.structure import CliqueTree
from jt_widgets.support.progress import progress_bar

# Python objects and small arrays.
_BYTES_PER_NODE = 3000

# An executor is judged by its set-up and this many clicks. Times are in nanoseconds; only ratios matter.
_CLICKS = 100
# The sparse executor may take a few times the compiled one's memory, or more while that is still little.
_SPARSE_MEMORY_SHARE, _SHARE_IF_LITTLE, _LITTLE_MEMORY = 3, 10, 6_000_000
# A click finds the processor's caches cold, which makes the first products of a pass dearer.
_COLD_PRODUCTS, _COLD_COST = 40, 3000


class SparseCosts:
    """The cost model of both executors. It reads only shapes, and so outlives an edit to a table."""

    def __init__(self, problem: Problem, cliques: CliqueTree, plan: Plan) -> None:
        self._problem, self._cliques, self._plan = problem, cliques, plan
        self._last_layout: tuple[list[bytes], SparseLayout | None] | None = None

    @cached_property
    def memory(self) -> int:
        """What the sparse executor may take beside the plan; 0 if no number of zeros would let it win."""
        if not self._cliques.cliques or self._plan.memory > 2**50:
            return 0
        least_time, least_memory = self._sparse_cost([1] * len(self._full_sizes))
        little = min(_SHARE_IF_LITTLE * self._plan.memory, _LITTLE_MEMORY)
        most = max(_SPARSE_MEMORY_SHARE * self._plan.memory, little)
        if least_time > self._compiled_time or least_memory > most:
            return 0
        return min(self._sparse_cost(self._full_sizes)[1], most)

    def layout_if_quicker(self, problem: Problem) -> SparseLayout | None:
        """The answer is reused while the zeros stay in place."""
        if not self.memory:
            return None
        zeros = [np.packbits(table > 0).tobytes() for table in problem.tables]
        last = self._last_layout
        if last is None or last[0] != zeros:
            last = self._last_layout = zeros, self._layout_if_better(problem)
        return last[1]

    @progress_bar()
    def _layout_if_better(self, problem: Problem) -> SparseLayout | None:
        support = find_support(problem, self._tree)
        sizes = [int(np.count_nonzero(mask)) for mask in support.nodes + support.separators]
        time, memory = self._sparse_cost(sizes)
        if not sizes[0] or time > self._compiled_time or memory > self.memory:
            return None
        return lay_out(problem, self._tree, support, sizes)

    @cached_property
    def _tree(self) -> SparseTree:
        return sparse_tree(self._problem, self._cliques)

    @cached_property
    def _full_sizes(self) -> list[int]:
        return list(map(self._plan.schedule.cells, self._tree.scopes + self._tree.separators))

    @cached_property
    def _compiled_time(self) -> float:
        schedule = self._plan.schedule
        click: float = _COLD_COST * min(len(self._plan.buffers.products), _COLD_PRODUCTS)
        for product in self._plan.buffers.products:
            batch, rows, summed, columns = schedule.dimensions(product)
            cells = rows * summed + summed * columns + rows * columns
            click += 2200 + batch * (1.2 * cells + 0.15 * rows * summed * columns)
        return 40_000 * len(self._plan.buffers.products) + _CLICKS * click

    def _sparse_cost(self, sizes: list[int]) -> tuple[float, int]:
        """Nanoseconds and bytes. `sizes` counts the kept cells of the nodes and then of the separators."""
        tree, full = self._tree, self._full_sizes
        first, smallest = hosts(self._problem, tree, sizes)
        sent = sum(sizes[node] * len(children) for node, children in enumerate(tree.children))
        read = sum(sizes[table] for table in smallest)
        entered = sum(sizes[node] for node in first + tree.homes)
        click = 5000 * len(tree.levels) + 1.5 * sum(sizes) + 3 * sent + 2 * read
        compiling = 60_000 * len(tree.scopes) + 10 * sum(full) + 10 * (sent + read + entered)
        indices = 8 * sum(sizes) + 6 * sent + 4 * read + 2 * entered + 3 * max(full[len(tree.scopes) :])
        # While a node is indexed, each of its kept cells is spelled out as a state of every variable.
        indices += 2 * max(size * len(scope) for size, scope in zip(sizes, tree.scopes, strict=False))
        masks = sum(full) + max(full) + self._plan.schedule.factor_cells
        return compiling + _CLICKS * click, 8 * indices + masks + _BYTES_PER_NODE * len(tree.scopes)

"""How often each cell of each table occurs in the data: counted, or expected where there are gaps."""

from collections.abc import Iterable, Sequence
from math import prod
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from jt_widgets.data import GAP, Cases
from jt_widgets.engine import Batch, Solver
from jt_widgets.model import BayesianNetwork
from jt_widgets.queries.compilation import Compilation
from jt_widgets.structure import factor_scopes
from jt_widgets.support.arrays import Array, log_of


class Expectation(NamedTuple):
    log_likelihood: float
    counts: list[Array]


class Counter:
    """Rows without a gap are counted once. Each distinct row of the others is propagated at every step."""

    def __init__(
        self, network: BayesianNetwork, cases: Cases, weights: Array, memory_limit: float | None
    ) -> None:
        self._network, self._scopes, self._weights = network, factor_scopes(network), weights
        blank = np.full(cases.row_count, GAP, np.int8)
        self.states = np.array([cases.states.get(name, blank) for name in network])
        gaps = self.states == GAP
        self._complete = ~gaps.any(axis=0)
        self._counted = self.family_counts(self._complete)
        partial = np.flatnonzero(~self._complete & ~gaps.all(axis=0))
        self.has_gaps = bool(len(partial))
        if self.has_gaps:
            rows = np.ascontiguousarray(self.states[:, partial].T)
            # Comparing rows as bytes is far quicker than np.unique(axis=0).
            keys = rows.view(f"V{rows[0].nbytes}").ravel()
            _, first, groups = np.unique(keys, return_index=True, return_inverse=True)
            self._distinct, self._repeats = partial[first], np.bincount(groups, weights[partial])
            # A row bears on a table only if it has a value for the node or for one of its descendants.
            self._bears_on = dict(zip(network, ~gaps[:, self._distinct], strict=True))
            for name in reversed(network.topological_order):
                for parent in network[name].parents:
                    self._bears_on[parent] |= self._bears_on[name]
            solver = Solver(Compilation(network).problem, None, memory_limit)
            self._columns = dict(enumerate(self.states[:, self._distinct]))
            self._batch = Batch(solver, self._columns, None, "Fitting to data with gaps")

    def family_counts(self, rows: NDArray[np.bool] | slice = slice(None)) -> list[Array]:
        """For each node, the counts in those of `rows` that have it and all its parents."""
        counts, weights = [], self._weights[rows]
        for node, scope in zip(self._network.nodes, self._scopes, strict=True):
            family, shape = self.states[list(scope)][:, rows], node.table.shape
            whole = (family != GAP).all(axis=0)
            cells = np.ravel_multi_index(tuple(family[:, whole]), shape)
            counts.append(np.bincount(cells, weights[whole], prod(shape)).reshape(shape).astype(float))
        return counts

    @np.errstate(under="ignore")
    def expect(self, tables: Sequence[Array]) -> Expectation:
        """The counts mean nothing if the log-likelihood is -inf."""
        logs, counts = list(map(log_of, tables)), [counted.copy() for counted in self._counted]
        log_likelihood = sum(float(n[n > 0] @ table[n > 0]) for n, table in zip(counts, logs, strict=True))
        for chunk, log_z, posteriors in self._propagate(tables):
            log_likelihood += float(self._repeats[chunk] @ log_z)
            if log_likelihood == -np.inf:
                break
            for found, posterior, bears_on in zip(counts, posteriors, self._bears_on.values(), strict=True):
                found += np.einsum("ij,j", posterior, self._repeats[chunk] * bears_on[chunk]).reshape(
                    found.shape
                )
        return Expectation(log_likelihood, counts)

    def first_impossible_row(self, tables: Sequence[Array]) -> int:
        impossible, complete = np.zeros(len(self._complete), bool), self.states[:, self._complete]
        for table, scope in zip(tables, self._scopes, strict=True):
            impossible[self._complete] |= table[tuple(complete[list(scope)])] == 0
        for chunk, log_z, _ in self._propagate(tables):
            impossible[self._distinct[chunk]] = log_z == -np.inf
        return int(impossible.argmax())

    def _propagate(self, tables: Sequence[Array]) -> Iterable[tuple[slice, Array, list[Array]]]:
        return self._batch.run(self._columns, len(self._distinct), tables) if self.has_gaps else ()

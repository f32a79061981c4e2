"""Tables, noisy rules and factors, each seen as a grid of rows and columns."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from hashlib import sha256
from typing import TypeAlias

import numpy as np

from jt_widgets.document.requests import RequestError
from jt_widgets.drawing.graph_scenes import table_kind
from jt_widgets.model import BayesianNetwork, Deterministic, MarkovNetwork, Network, Node, NoisyMax
from jt_widgets.support.arrays import Array

Axis: TypeAlias = tuple[str, tuple[str, ...]]

# Tighter than the 0.01 allowed in files, so that a half-typed row is never quietly rescaled.
_SUM_TOLERANCE = 1e-6


class Sheet(ABC):
    """Rows run through the combinations of `axes`, the last axis fastest."""

    kind: str
    # What the columns are states of.
    subject: str
    axes: list[Axis]
    columns: tuple[str, ...]
    values: Array
    rows_sum_to_one = True

    @abstractmethod
    def rebuilt(self, values: Array) -> Network:
        """The network with these values in place of the sheet's."""

    @property
    def layout(self) -> str:
        """Changes whenever a row or column number would come to mean something else."""
        return sha256(
            ascii((type(self).__name__, self.subject, self.axes, self.columns)).encode()
        ).hexdigest()[:16]

    def is_finished(self, row: Array) -> bool:
        return not self.rows_sum_to_one or bool(abs(row.sum() - 1) <= _SUM_TOLERANCE)

    def headings(self, row: int) -> list[str]:
        indices = np.unravel_index(row, [len(labels) for _, labels in self.axes]) if self.axes else ()
        return [labels[index] for (_, labels), index in zip(self.axes, indices, strict=True)]

    def given(self, row: int) -> dict[str, str]:
        """The states of other variables that a row is about."""
        return dict(zip((name for name, _ in self.axes), self.headings(row), strict=True))

    def row_of(self, given: Mapping[str, str]) -> int | None:
        """The first row that agrees with `given`."""
        row = 0
        for name, labels in self.axes:
            label = given.get(name, labels[0])
            if label not in labels:
                return None
            row = row * len(labels) + labels.index(label)
        return row


class TableSheet(Sheet):
    def __init__(self, network: BayesianNetwork, node: Node) -> None:
        self._network, self._node = network, node
        self.kind, self.subject, self.columns = table_kind(node), node.name, node.states
        self.axes = [(parent, network.states[parent]) for parent in node.parents]
        self.values = node.table.reshape(-1, len(node.states))

    def is_finished(self, row: Array) -> bool:
        return super().is_finished(row) and (self.kind != "deterministic" or np.count_nonzero(row) == 1)

    def rebuilt(self, values: Array) -> Network:
        if self.kind == "deterministic":
            return self._network.with_table(self.subject, Deterministic.likeliest(values, self.columns))
        return self._network.with_table(self.subject, values.reshape(self._node.table.shape))


class NoisyMaxSheet(Sheet):
    """One row for each state of each parent, and the leak last."""

    def __init__(self, network: BayesianNetwork, node: Node, rule: NoisyMax) -> None:
        assert rule.leak is not None
        self._network, self._rule = network, rule
        self.kind, self.subject, self.columns = table_kind(node), node.name, node.states
        self._full = np.vstack([*rule.weights.values(), rule.leak])
        self._causes = [{parent: state} for parent in node.parents for state in network.states[parent]] + [{}]
        self._show(range(len(self._causes)))

    def _show(self, rows: Sequence[int]) -> None:
        self._shown = list(rows)
        labels = [" = ".join(*self._causes[row].items()) if self._causes[row] else "Leak" for row in rows]
        self.axes = [("Cause", tuple(labels))]
        self.values = self._full[self._shown]

    def given(self, row: int) -> dict[str, str]:
        return self._causes[self._shown[row]]

    def row_of(self, given: Mapping[str, str]) -> int | None:
        return next((row for row in range(len(self._shown)) if self.given(row) == given), None)

    def rebuilt(self, values: Array) -> Network:
        full = self._full.copy()
        full[self._shown] = values
        *weights, leak = np.split(
            full, np.cumsum([len(rows) for rows in self._rule.weights.values()], dtype=int)
        )
        # A state that is given an effect is no longer off.
        edited = [
            cause
            for cause, old, new in zip(self._causes, self._full, full, strict=True)
            if (old != new).any()
        ]
        off = {parent: state for parent, state in self._rule.off.items() if {parent: state} not in edited}
        rule = NoisyMax(dict(zip(self._rule.weights, weights, strict=True)), leak[0], self._rule.ranking, off)
        return self._network.with_table(self.subject, rule)


class NoisyOrSheet(NoisyMaxSheet):
    """Only the probability of "on", and no row for a parent's off state."""

    rows_sum_to_one = False

    def __init__(self, network: BayesianNetwork, node: Node, rule: NoisyMax) -> None:
        super().__init__(network, node, rule)
        assert rule.ranking is not None
        self._on = node.states.index(rule.ranking[0])
        idle = [{parent: state} for parent, state in rule.off.items()]
        self._show([row for row, cause in enumerate(self._causes) if cause not in idle])
        self.columns, self.values = rule.ranking[:1], self.values[:, [self._on]]

    def rebuilt(self, values: Array) -> Network:
        if values.max() > 1:
            raise RequestError(
                f"A noisy-OR weight is a probability, so {values.max():g} is too much: give 0 to 1."
            )
        rows = self._full[self._shown]
        changed = values[:, 0] != self.values[:, 0]
        rows[changed] = [[on, 1 - on] if self._on == 0 else [1 - on, on] for on in values[changed, 0]] or 0
        return super().rebuilt(rows)


class FactorSheet(Sheet):
    rows_sum_to_one = False

    def __init__(self, network: MarkovNetwork, index: int) -> None:
        self._network, self._index = network, index
        factor = network.factors[index]
        *self.axes, (self.subject, self.columns) = list(factor.states.items()) or [("", ("weight",))]
        self.kind = "factor"
        self.values = factor.values.reshape(-1, len(self.columns))

    def rebuilt(self, values: Array) -> Network:
        shape = self._network.factors[self._index].values.shape
        return self._network.with_table(self._index, values.reshape(shape))


def sheet_of(network: Network, table: str | int) -> Sheet:
    """The sheet of a node, by name, or of a Markov network's factor, by index."""
    if isinstance(network, BayesianNetwork) and isinstance(table, str):
        node = network[table]
        if not isinstance(node.definition, NoisyMax):
            return TableSheet(network, node)
        return (NoisyOrSheet if len(node.states) == 2 else NoisyMaxSheet)(network, node, node.definition)
    if isinstance(network, MarkovNetwork) and isinstance(table, int) and 0 <= table < len(network.factors):
        return FactorSheet(network, table)
    raise RequestError(f"The network has no table {table!r} any more.")

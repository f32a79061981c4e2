"""Fitting the weights of a noisy-OR or noisy-MAX node."""

from collections.abc import Iterator
from itertools import compress

import numpy as np

from jt_widgets.model import NoisyMax
from jt_widgets.support.arrays import Array
from jt_widgets.support.errors import ModelError


class NoisyEstimator:
    """The level that each cause brings about is a hidden variable, and the node shows only the strongest.

    The causes' rows lie below one another, the leak's first. A parent's row that causes nothing stays so.
    """

    def __init__(self, rule: NoisyMax) -> None:
        name, _, parents = rule.own_family
        self._rule, self._parents, self._weakest_first = rule, parents, rule.weakest_first
        self._rows = np.vstack([rule.leak, *(rule.weights[parent] for parent in parents)])
        self._starts = np.cumsum([1, *map(len, parents.values())])[:-1]
        self._free = np.count_nonzero(self._rows[:, self._weakest_first[1:]], axis=1) > 0
        self._free[0] = True
        for free, (parent, states) in zip(
            np.split(self._free, self._starts)[1:], parents.items(), strict=True
        ):
            # A parent with no effect yet is a cause in all but its off state.
            if not free.any():
                if parent not in rule.off:
                    raise ModelError(
                        f"To fit the weights of {parent!r} on {name!r}, say which of its states is off: "
                        f"give the rule off={{{parent!r}: ...}}, or choose it in the table editor."
                    )
                free[:] = [state != rule.off[parent] for state in states]
        self.current = self._rows[self._free]

    def _causes(self, parameters: Array) -> list[Array]:
        rows = self._rows.copy()
        rows[self._free] = parameters
        return np.split(rows, self._starts)

    def definition(self, parameters: Array) -> NoisyMax:
        leak, *weights = self._causes(parameters)
        return NoisyMax(
            dict(zip(self._parents, weights, strict=True)), leak[0], self._rule.ranking, self._rule.off
        )

    def table(self, parameters: Array) -> Array:
        return self.definition(parameters).bound(self._rule.own_family).table

    def row_counts(self, parameters: Array, counts: Array) -> Array:
        """Takes in one cause at a time, as the table is built, then hands the counts back out in reverse."""
        leak, *causes = (rows[:, self._weakest_first] for rows in self._causes(parameters))
        levels = np.arange(leak.shape[1])
        stronger = np.maximum.outer(levels, levels)
        so_far, pairs = leak[0], []
        for rows in causes:
            # By the parents' states so far, the level that the earlier causes reach, and this cause's level.
            pair = so_far[..., None, :, None] * rows[:, None, :]
            so_far = np.tensordot(pair, stronger[..., None] == levels)
            pairs.append(np.divide(pair, so_far[..., stronger], out=pair, where=pair > 0))
        counts, found = counts[..., self._weakest_first], []
        for rows, share in zip(reversed(causes), reversed(pairs), strict=True):
            expected = share * counts[..., stronger]
            found.append(expected.sum(axis=-2).reshape(-1, *rows.shape).sum(axis=0))
            counts = expected.sum(axis=(-3, -1))
        by_level: Array = np.vstack([counts, *reversed(found)])[self._free]
        return by_level[:, np.argsort(self._weakest_first)]

    def conditions(self) -> Iterator[dict[str, str]]:
        causes = ({parent: state} for parent, states in self._parents.items() for state in states)
        return compress([{}, *causes], self._free)

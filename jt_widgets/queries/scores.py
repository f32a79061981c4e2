"""The posteriors of some targets in many cases."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from jt_widgets.model import Network
from jt_widgets.model.monitor_size import has_number_line
from jt_widgets.queries.posterior import Posterior
from jt_widgets.support.arrays import Array, Index


def with_means(network: Network, names: Sequence[str]) -> list[str]:
    """Those variables that are numbers, unless an open end can leave the mean unknown."""
    numbers = (name for name in names if has_number_line(network.states[name]))
    return [
        n for n in numbers if n in network.real_valued or np.isfinite(network.states[n].bounds or 0).all()
    ]


class CaseScores(NamedTuple):
    """Arrays whose last axis is the case. An impossible case has the log weight -inf, and otherwise NaN.

    `chances` has a line for each state of each target, and `means` and `stds` one for each that has a mean.
    """

    chances: Array
    means: Array
    stds: Array
    log_weights: Array
    errors: Array

    @classmethod
    def blank(cls, network: Network, targets: Sequence[str], count: int) -> "CaseScores":
        chances = np.full((sum(len(network.states[name]) for name in targets), count), np.nan)
        means, stds = np.full((2, len(with_means(network, targets)), count), np.nan)
        return cls(chances, means, stds, np.full(count, -np.inf), np.full(count, np.nan))

    @classmethod
    def of(cls, posterior: Posterior, network: Network, targets: Sequence[str]) -> "CaseScores":
        """One case."""
        numbers = [posterior[name] for name in with_means(network, targets)]
        means, stds = (
            [getattr(own, key) if own.has_mean else np.nan for own in numbers] for key in ("mean", "std")
        )
        chances = [chance for name in targets for chance in posterior[name].values()]
        parts = chances, means, stds, posterior.log_z, posterior.error
        return cls(*(np.array(part, float)[..., None] for part in parts))

    def by_target(self, network: Network, targets: Sequence[str]) -> dict[str, Array]:
        """Each target's lines of `chances`."""
        ends = np.cumsum([len(network.states[name]) for name in targets], dtype=int)
        return dict(zip(targets, np.split(self.chances, ends), strict=False))

    @np.errstate(all="ignore")
    def set_moments(self, target: int, middles: Array, chances: Array, widths: Array | float = 0) -> None:
        """From values that are uniform around `middles`, which broadcast against `chances`."""
        self.means[target] = mean = (middles * chances).sum(axis=0)
        self.stds[target] = np.sqrt((((middles - mean) ** 2 + widths**2 / 12) * chances).sum(axis=0))

    def take(self, cases: Index) -> "CaseScores":
        return CaseScores(*(own[..., cases] for own in self))

    def put(self, cases: Index, scores: "CaseScores") -> None:
        for own, given in zip(self, scores, strict=True):
            own[..., cases] = given

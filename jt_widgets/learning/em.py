"""Expectation maximisation, with the squared extrapolation of Varadhan and Roland."""

from collections.abc import Sequence
from math import inf, sqrt
from typing import NamedTuple, TypeAlias

import numpy as np

from jt_widgets.learning.counts import ParameterCounter
from jt_widgets.support.arrays import Array, log_of
from jt_widgets.support.progress import checkpoint
from jt_widgets.support.table_checks import normalised_rows

# One array of rows for each node.
Parameters: TypeAlias = list[Array]

_LEAP_GROWTH = 4


class EMStep(NamedTuple):
    """Parameters on the way of EM, with what one step finds out about them.

    `objective` adds the prior's log density to the log-likelihood. `successor` is one EM step further.
    `counts` are those that the data is expected to give each parameter.
    """

    parameters: Parameters
    log_likelihood: float
    objective: float
    counts: list[Array]
    successor: Parameters


class EMRun(NamedTuple):
    """Where EM ended from one start, and the log-likelihood after each iteration."""

    end: EMStep
    log_likelihoods: list[float]
    converged: bool


class EM:
    """EM on one set of cases. `priors` are added to each node's expected counts."""

    def __init__(self, counter: ParameterCounter, priors: Sequence[Array]) -> None:
        self._counter, self._priors = counter, priors

    def at(self, parameters: Parameters) -> EMStep:
        """One E step and one M step."""
        checkpoint()
        log_likelihood, counts = self._counter.expect(parameters)
        successor = [
            normalised_rows(found + prior) for found, prior in zip(counts, self._priors, strict=True)
        ]
        density = sum(
            float(prior[prior > 0] @ log_of(rows[prior > 0]))
            for rows, prior in zip(parameters, self._priors, strict=True)
        )
        return EMStep(parameters, log_likelihood, log_likelihood + density, counts, successor)

    def climb(self, point: EMStep, least_gain: float, most_iterations: int, doing: str) -> EMRun:
        """An iteration leaps along two plain steps, or just takes them where the leap does worse."""
        log_likelihoods, gain, longest = [point.log_likelihood], inf, float(_LEAP_GROWTH)
        while gain > least_gain and len(log_likelihoods) <= most_iterations:
            checkpoint(doing, len(log_likelihoods) - 1)
            step = self.at(point.successor)
            length, leap = _leap(point.parameters, step.parameters, step.successor, longest)
            # A plain step from where the leap lands undoes its overshoot in the quick directions.
            landed = self.at(leap)
            landed = self.at(landed.successor) if landed.objective > -inf else landed
            if landed.objective >= step.objective:
                longest *= _LEAP_GROWTH if length == longest else 1
            else:
                landed, longest = self.at(step.successor), max(1, length / _LEAP_GROWTH)
            gain, point = landed.objective - point.objective, landed
            log_likelihoods.append(point.log_likelihood)
        return EMRun(point, log_likelihoods, gain <= least_gain)


@np.errstate(under="ignore")
def _leap(start: Parameters, once: Parameters, twice: Parameters, longest: float) -> tuple[float, Parameters]:
    """Where two steps point, and how many steps away that is. A row that would leave 0 to 1 does not leap."""
    moves = [b - a for a, b in zip(start, once, strict=True)]
    bends = [c - b - move for b, c, move in zip(once, twice, moves, strict=True)]
    moved, bent = (sum(float(np.square(rows).sum()) for rows in arrays) for arrays in (moves, bends))
    length = min(max(sqrt(moved / bent), 1), longest) if bent else 1
    landings = []
    for origin, move, bend, plain in zip(start, moves, bends, twice, strict=True):
        rows = origin + 2 * length * move + length**2 * bend
        inside = ((rows > 0) | (plain == 0)).all(axis=1, keepdims=True)
        landings.append(normalised_rows(np.where(inside & (plain > 0), rows, plain)))
    return length, landings

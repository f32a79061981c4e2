"""Regression on covariates whose way of acting is unknown.

A linear model gains splines and then interactions, under the ridge penalties that best predict each row from
the others. A row is given that prediction, which stands in for cross-fitting (Rad and Maleki 2020).
"""

from collections.abc import Sequence
from itertools import chain, islice
from operator import itemgetter
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit, ndtri

from jt_widgets.support.arrays import Array, Index, Mask, equal_rows

# The ridge penalty of the linear terms, and those that are tried for each further block, strongest first.
_LINEAR_PENALTY, _PENALTIES = 0.05, (300, 30, 3, 0.3, 0.03, 0.003)
_MOST_FITTED_ROWS, _MOST_INTERACTIONS = 20_000, 200


class Covariates:
    """The variables that a regression is on: columns with no gaps, of floats or of integers for categories.

    A *stratum* is the rows that agree on all categories. With no numbers and few strata the covariates
    are `saturated`: each stratum speaks for itself, as in a textbook's table.
    """

    def __init__(self, columns: Sequence[NDArray[Any]], row_count: int) -> None:
        self.numbers = [own for own in columns if own.dtype == float and np.ptp(own)]
        self.categories = [own for own in columns if own.dtype != float]
        self.strata = equal_rows(np.column_stack([np.zeros(row_count, int), *self.categories]))[1]
        self.saturated = not self.numbers and self.strata.max() < max(4, row_count / 20)
        self._scaled = [((own - own.mean()) / own.std(), _normal_scores(own)) for own in self.numbers]

    def expected(self, values: NDArray[Any], known: Mask) -> Array:
        """Each row's expectation of some values, learnt from the `known` rows."""
        if not self.saturated:
            return self._regressed(values.astype(float), np.flatnonzero(known))
        sums, counts = (np.bincount(self.strata, own)[self.strata] for own in (values * known, known))
        guesses = 0 if counts.all() else self._regressed(values.astype(float), np.flatnonzero(known))
        return np.where(counts, sums / np.maximum(counts, 1), guesses)

    def _regressed(self, values: Array, rows: Index) -> Array:
        """Every row's prediction, by a regression fitted to `rows`. It is logistic if the values are 0 or 1.

        The blocks of terms join one at a time. Each one's penalty is eased until the leave-one-out loss is
        clearly past its least, and a block that never lowers that loss stays out.
        """
        if not np.ptp(values[rows]):
            return np.full(len(values), values[rows[0]])
        is_logistic = bool(np.isin(values[rows], [0, 1]).all())
        if len(rows) > _MOST_FITTED_ROWS:
            rows = np.random.default_rng(0).choice(rows, _MOST_FITTED_ROWS, replace=False)
        (design, blocks), centre = self._design(rows), 0 if is_logistic else values[rows].mean()
        penalties, targets = np.where(blocks, np.inf, _LINEAR_PENALTY), values[rows] - centre
        best = _ridge(design, targets, penalties, np.zeros(len(blocks)), is_logistic)
        for block in np.unique(blocks)[1:]:
            for penalty in _PENALTIES:
                penalties = np.where(blocks == block, penalty, best.penalties)
                tried = _ridge(design, targets, penalties, best.coefficients, is_logistic)
                if tried.loss > best.loss + 2:
                    break
                best = min(best, tried, key=lambda fit: fit.loss)
        chunks = np.array_split(np.arange(len(values)), len(values) // _MOST_FITTED_ROWS + 1)
        scores = np.concatenate([self._design(chunk)[0] @ best.coefficients for chunk in chunks])
        scores[rows] = best.left_out
        return np.asarray(expit(scores) if is_logistic else scores + centre)

    def _design(self, rows: Index) -> tuple[Array, Index]:
        """The terms of the regression in these rows, and the block of each.

        The blocks are: linear terms, splines, their products, steps, the steps' products, and a term for each
        stratum. Splines and steps are in normal scores, and get more knots with more rows and fewer numbers.
        """
        fineness = min(len(self.strata), _MOST_FITTED_ROWS) ** (1 / 3) / max(1, len(self.numbers) / 4)
        bends = np.linspace(-1, 1, round(1.5 * fineness) + 2)[1:-1] * ndtri(1 / len(self.strata))
        jumps, coarse_jumps = _knots(2 * fineness), _knots(6 if len(self.numbers) < 4 else 2)
        # `smooth` and `stepped` hold, for each variable, the few terms that enter products.
        smooth = [[own[rows] == level for level in range(own.max() + 1)] for own in self.categories]
        linear, curves, steps, stepped = [np.ones(len(rows)), *chain(*smooth)], [], [], [*smooth]
        for standard, scores in ((a[rows], b[rows]) for a, b in self._scaled):
            linear.append(standard)
            curves += [standard**2, scores, *(np.maximum(scores - knot, 0) for knot in bends)]
            steps += [scores > knot for knot in jumps]
            # The mean of a normal score's size is 0.8. Centred terms keep products apart from main effects.
            smooth.append([standard, scores, np.abs(scores) - 0.8])
            stepped.append([(scores > knot) - 0.5 for knot in coarse_jumps])
        strata = range(self.strata.max() + 1 if len(self.categories) > 2 else 0)
        blocks = [linear, curves, _products(smooth), steps, _products(stepped) if self.numbers else []]
        blocks.append([self.strata[rows] == own for own in strata if len(strata) <= _MOST_INTERACTIONS])
        return np.array([*chain(*blocks)]).T, np.repeat(range(len(blocks)), [*map(len, blocks)])


def _knots(parts: float) -> Array:
    """The normal scores that cut the rows into about this many equal parts."""
    return np.asarray(ndtri(np.linspace(0, 1, max(2, round(parts)) + 1)[1:-1]))


def _products(terms: list[list[Any]]) -> list[Array]:
    """The interactions: products of a term of one variable and one of another, the simplest first."""
    numbered = [(rank, variable, own) for variable, each in enumerate(terms) for rank, own in enumerate(each)]
    numbered.sort(key=itemgetter(0))
    pairs = (a * b for n, (_, i, a) in enumerate(numbered) for _, j, b in numbered[:n] if i != j)
    return list(islice(pairs, _MOST_INTERACTIONS))


class _RidgeFit(NamedTuple):
    """A fitted regression. A score is a prediction, in log odds if the regression is logistic."""

    penalties: Array
    coefficients: Array
    # Each row's score had it been left out, and minus the log-likelihood of those.
    left_out: Array
    loss: float


def _ridge(design: Array, targets: Array, penalties: Array, start: Array, is_logistic: bool) -> _RidgeFit:
    """Linear or logistic regression by Newton's method. A term with an infinite penalty is left out."""
    used, coefficients = np.isfinite(penalties), start.copy()
    design, weights = design[:, used], np.ones(len(targets))
    for _ in range(50):
        means = scores = design @ coefficients[used]
        if is_logistic:
            means, weights = expit(scores), expit(scores) * expit(-scores)
        inverse = np.linalg.inv(design.T * weights @ design + np.diag(penalties[used]))
        step = inverse @ (design.T @ (targets - means) - penalties[used] * coefficients[used])
        if (change := np.abs(design @ step).max()) <= 1e-4 * targets.std():
            break
        # A long step can overshoot where the logistic curve is flat.
        coefficients[used] += step * (min(1, 5 / change) if is_logistic else 1)
    # One Newton step from the full fit leaves a row out. For a linear regression that is exact.
    leverages = (design @ inverse * design).sum(axis=1)
    scores = scores - (targets - means) * leverages / np.maximum(1 - weights * leverages, 1e-9)
    if is_logistic:
        loss = np.logaddexp(0, scores).sum() - targets @ scores
    else:
        loss = len(scores) / 2 * np.log(np.sum((targets - scores) ** 2))
    return _RidgeFit(penalties, coefficients, scores, loss)


def _normal_scores(values: Array) -> Array:
    """Ranks on the scale of a standard normal, so that no outlier or skew bends a curve."""
    rising = np.sort(values)
    ranks = (rising.searchsorted(values) + rising.searchsorted(values, "right")) / 2
    return np.asarray(ndtri(ranks / len(values)))

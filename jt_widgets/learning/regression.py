"""Fitting the equation of one node to weighted rows, by linear or logistic regression."""

from collections.abc import Callable, Sequence
from math import ceil, log10
from typing import NamedTuple

import numpy as np

from jt_widgets.equations.syntax import MOST_CHARACTERS, as_name, as_text
from jt_widgets.io.tables import GAP, Cases
from jt_widgets.learning.binning import LEAST_ROWS
from jt_widgets.model import BayesianNetwork, Equation, Node
from jt_widgets.support.arrays import Array, Index
from jt_widgets.support.errors import TooLargeError
from jt_widgets.support.messages import named, say
from jt_widgets.support.progress import checkpoint

# A prior of 1 is a normal of sd 5 on each standardised coefficient. Separable rows need some.
_PENALTY, _LEAST_PENALTY = 1 / 5**2, 1e-6
# Directions in which the standardised columns vary less than this are taken as collinear.
_COLLINEAR = 1e-6
# The mean and spread of two rows would tell both.
_LEAST_ROWS_IN_ALL = 3


class EquationFit:
    """The regression of one node on its parents that are numbers, for each combination of the others' states.

    `rows` are those that show the whole family.
    """

    def __init__(
        self, network: BayesianNetwork, node: Node, cases: Cases, weights: Array, prior: float
    ) -> None:
        def column(name: str, is_number: bool) -> Array:
            states = cases.states.get(name, np.full(cases.row_count, GAP))
            return np.where(states == GAP, np.nan, cases.numbers.get(name, np.nan) if is_number else states)

        self._node, self._weights, self._prior = node, weights, prior
        numbers = [p for p in node.parents if network.states[p].edges and _may_have_equation(network[p])]
        self._numbers, self._others = numbers, {p: column(p, False) for p in node.parents if p not in numbers}
        self._is_number = bool(node.states.edges)
        self._y = column(node.name, self._is_number)
        self._x = np.array([column(parent, True) for parent in numbers]).reshape(-1, cases.row_count).T
        family = np.column_stack([self._y, self._x, *self._others.values()])
        self.rows = np.flatnonzero(~np.isnan(family).any(axis=1) & (weights > 0))
        self.is_possible = len(self.rows) >= _LEAST_ROWS_IN_ALL + len(numbers)
        self.log_likelihood, self.is_pooled = 0.0, False

    def node(self) -> Node:
        if len(text := self._choice(self.rows, list(self._others), "\n  ")) > MOST_CHARACTERS:
            cause = (
                "The equation of {} would have {:,} characters, and the limit is {:,}. Give it fewer parents."
            )
            raise TooLargeError(say(cause, named(self._node.name), len(text), MOST_CHARACTERS))
        return self._node.replace(table=Equation(text))

    def _choice(self, rows: Index, parents: Sequence[str], indent: str) -> str:
        """States with too few rows share the branch `else`, which ignores this parent and the later ones."""
        if not parents:
            return self._draw(rows, rows)
        parent, *later = parents
        branches, column, thin = [], self._others[parent][rows], np.zeros(len(rows), bool)
        for place, state in enumerate(states := self._node.family.parents[parent]):
            if (is_own := column == place).sum() >= LEAST_ROWS + len(self._numbers):
                branches.append(f"{as_text(state)}: {self._choice(rows[is_own], later, indent + '  ')}")
            else:
                thin |= is_own
        if len(branches) < len(states):
            self.is_pooled = True
            if not branches:
                return self._draw(rows, rows)
            # The values of very few rows could be worked out by subtracting the other branches.
            pool = rows if thin.sum() >= LEAST_ROWS else rows[~thin]
            branches.append(f"else: {self._draw(pool, rows[thin])}")
        return f"choose({as_name(parent)},{indent}{f',{indent}'.join(branches)})"

    def _draw(self, rows: Index, served: Index) -> str:
        checkpoint("Fitting")
        given = self._numbers, self._x[rows], self._y[rows], self._weights[rows], self._prior
        if self._is_number:
            # Rows that agree exactly are still only as sure as the column's rounding.
            steps = np.diff(np.unique(self._y[self.rows]))
            found = linear(*given, steps.min() / 12**0.5 if len(steps) else 0)
        else:
            found = logistic(*given, self._node.states)
        self.log_likelihood += float(
            self._weights[served] @ found.log_likelihoods(self._x[served], self._y[served])
        )
        return found.text


def _may_have_equation(node: Node) -> bool:
    return bool(node.states.is_continuous or node.equation)


class Regression(NamedTuple):
    """The text of a draw, and the log probability or density that it gives to each of some rows."""

    text: str
    log_likelihoods: Callable[[Array, Array], Array]


def linear(
    names: Sequence[str], x: Array, y: Array, weights: Array, prior: float, least_sd: float
) -> Regression:
    """Least squares. The variance is unbiased unless `prior` is 0, and an exact fit gets `least_sd`."""
    design, back = _standardised(x, weights)
    root = np.sqrt(weights)
    found, _, rank, _ = np.linalg.lstsq(design * root[:, None], (y - y[0]) * root, _COLLINEAR)
    cases = max(weights.sum(), len(y))
    variance = (
        np.average((y - y[0] - design @ found) ** 2, weights=weights) * cases / (cases - rank * (prior > 0))
    )
    sd = float(f"{variance**0.5 if variance**0.5 > 1e-9 * np.ptp(y) else least_sd:.6g}")
    line = back @ found
    line[0] += y[0]
    line = _rounded(line, x, sd)

    @np.errstate(divide="ignore", invalid="ignore")
    def log_densities(x: Array, y: Array) -> Array:
        residuals = y - line[0] - x @ line[1:]
        return np.asarray(-((residuals / sd) ** 2 + np.log(2 * np.pi)) / 2 - np.log(sd))

    return Regression(f"Normal({_sum(line, names)}, {_number(sd)})", log_densities)


def logistic(
    names: Sequence[str], x: Array, y: Array, weights: Array, prior: float, states: Sequence[str]
) -> Regression:
    """Softmax regression of state numbers, with a slight ridge penalty. The last state's score is 0."""
    from scipy.optimize import minimize
    from scipy.special import log_softmax

    design, back = _standardised(x, weights)
    shares, counts = weights / weights.sum(), np.eye(len(states))[y.astype(int)]
    penalty = max(prior * _PENALTY / weights.sum(), _LEAST_PENALTY / len(y))

    @np.errstate(under="ignore")
    def loss(flat: Array) -> tuple[float, Array]:
        logs = log_softmax(design @ flat.reshape(-1, len(states)), axis=1)
        slope = design.T @ (shares[:, None] * (np.exp(logs) - counts))
        log_likelihood = shares @ (counts * logs).sum(axis=1)
        return penalty * flat @ flat / 2 - log_likelihood, slope.ravel() + penalty * flat

    start, limits = np.zeros(len(back) * len(states)), {"ftol": 1e-15, "gtol": 1e-9}
    found = back @ minimize(loss, start, jac=True, method="L-BFGS-B", options=limits).x.reshape(len(back), -1)
    lines = np.array([_rounded(line - found[:, -1], x, 1) for line in found.T])

    @np.errstate(under="ignore")
    def log_chances(x: Array, y: Array) -> Array:
        return np.asarray(
            log_softmax(lines[:, 0] + x @ lines[:, 1:].T, axis=1)[np.arange(len(y)), y.astype(int)]
        )

    if len(states) == 2:
        chance = f"1 / (1 + exp({_sum(-lines[0], names)}))"
        return Regression(f"if(Bernoulli({chance}), {', '.join(map(as_text, states))})", log_chances)
    odds = [f"exp({_sum(line, names)})" for line in lines[:-1]]
    return Regression(f"Categorical({', '.join(odds)}, 1)", log_chances)


def _standardised(x: Array, weights: Array) -> tuple[Array, Array]:
    """A column of ones and the columns with mean 0 and sd 1, and the matrix that turns coefficients back."""
    centre = np.average(x, axis=0, weights=weights) if x.size else np.zeros(0)
    spread = np.sqrt(weights @ (x - centre) ** 2 / weights.sum())
    scale = np.divide(1, spread, out=np.zeros(len(spread)), where=np.ptp(x, axis=0) > 0)
    back = np.diag([1, *scale])
    back[0, 1:] = -centre * scale
    return np.column_stack([np.ones(len(x)), (x - centre) * scale]), back


def _rounded(line: Array, x: Array, noise: float) -> Array:
    """To six digits, or as many as keep each term within 1e-4 of the noise. What is far smaller is 0."""
    sizes = np.abs(line) * [1, *np.abs(x).max(axis=0)] / (noise or 1e-11 * np.abs(line).max() or 1)
    digits = [max(6, ceil(log10(size)) + 4) if size > 1e-6 else 0 for size in sizes]
    return np.array(
        [float(f"{own:.{count}g}") if count else 0 for own, count in zip(line, digits, strict=True)]
    )


def _sum(line: Array, names: Sequence[str]) -> str:
    slopes = zip(line[1:], names, strict=True)
    terms = (
        f" {'-' if own < 0 else '+'} {_number(abs(own))} * {as_name(name)}" for own, name in slopes if own
    )
    return _number(line[0]) + "".join(terms)


def _number(value: float) -> str:
    return repr(float(value) + 0.0).removesuffix(".0")

"""The term of `Compound(count, draw)`, the sum of a number of independent draws."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache, partial
from itertools import product
from math import prod
from typing import Any

import numpy as np
from scipy import special

from jt_widgets.equations.convolution import PointMasses, combined, is_separable, log_odds_grid, point_masses
from jt_widgets.equations.counts import Formula
from jt_widgets.equations.distributions import DISTRIBUTIONS, ParametricFamily
from jt_widgets.equations.syntax import Fault, Syntax
from jt_widgets.equations.terms import Draw, ParentValue, Term
from jt_widgets.support.arrays import Array, Index
from jt_widgets.support.errors import TooLargeError

_MOST_PARAMETER_SETS, _MOST_QUANTILES = 500, 2**25
# Sums are worked out for shapes of this many binary digits, and interpolated between those.
_SHAPE_DIGITS = 6
_FEW_QUANTILES, _MANY_QUANTILES = log_odds_grid(1024), log_odds_grid(8192)
# The family of a sum of n draws, and its parameters.
_CLOSED_FORMS: dict[str, tuple[str, Formula]] = {
    "Normal": ("normal", lambda n, mean, sd: (n * mean, np.sqrt(n) * sd)),
    "Gamma": ("gamma", lambda n, shape, scale: (n * shape, scale)),
    "Exponential": ("gamma", lambda n, rate: (n, 1 / rate)),
    "Bernoulli": ("binomial", lambda n, p: (n, p)),
    "Binomial": ("binomial", lambda n, trials, p: (n * trials, p)),
    "NegativeBinomial": ("negativebinomial", lambda n, successes, p: (n * successes, p)),
    "Poisson": ("poisson", lambda n, mean: (n * mean,)),
}
# A shift, a scale, and the parameters of the draw that those turn into the given one.
_STANDARD_FORMS: dict[str, Formula] = {
    "Lognormal": lambda mu, sigma: (0, np.exp(mu), 0, sigma),
    "StudentT": lambda df, location, scale: (location, scale, df, 0, 1),
    "Uniform": lambda low, high: (low, high - low, 0, 1),
    "Beta": lambda a, b, low, high: (low, high - low, a, b, 0, 1),
    "TruncNormal": lambda mean, sd, low, high: (mean, sd, 0, 1, (low - mean) / sd, (high - mean) / sd),
    **dict.fromkeys(["Pareto", "Weibull"], lambda shape, scale: (0, scale, shape, 1)),
    **dict.fromkeys(
        ["PERT", "Triangular"],
        lambda low, mode, high: (
            2 * low - high,
            high - low,
            1,
            1 + np.fmax((mode - low) / (high - low), 0),
            2,
        ),
    ),
}


@dataclass(frozen=True)
class _Summand:
    """The term that is summed, which reads its parameters as the numbers "0", "1" and so on."""

    signature: object
    term: Term = field(compare=False)
    # Set if the parameters may vary continuously.
    standard_form: Formula | None

    @property
    def is_smooth(self) -> bool:
        return isinstance(self.term, Draw) and not self.term.distribution.is_discrete

    @property
    def log_odds(self) -> Array:
        """Where a sum's quantiles are tabled. A jump between two of them is blurred."""
        return _FEW_QUANTILES if self.is_smooth else _MANY_QUANTILES

    @property
    def count_digits(self) -> int:
        """The binary digits of the counts that are tabled. Interpolating between those moves atoms."""
        is_discrete = all(draw.distribution.is_discrete for draw in self.term.draws())
        return 4 if self.is_smooth else 10 if is_discrete else 6


def compound_draw(syntax: Syntax, count: Term, summand: Term) -> Term:
    """The sum of `count` draws of the summand, which are independent given the parents."""
    if not summand.draws():
        cause = (
            "Write a distribution here, to be drawn anew each time. A parent has one value: multiply by it."
        )
        raise Fault.at(summand.syntax, cause)
    if not is_separable(summand):
        cause = "Compound cannot sum a draw that is within another, or used twice. Make that one a parent."
        raise Fault.at(summand.syntax, cause)
    parameters: list[Term] = []

    def with_parameters(term: Term) -> Term:
        if term.draws():
            return replace(term, parts=tuple(map(with_parameters, term.parts)))
        parameters.append(term)
        return ParentValue(term.syntax, (), str(len(parameters) - 1))

    term = with_parameters(summand)
    name = summand.distribution.name if isinstance(summand, Draw) and summand.number_parents else ""
    family = _family(_Summand(term.signature, term, _STANDARD_FORMS.get(name)))
    return Draw(syntax, (count, *parameters), family)


@lru_cache(maxsize=256)
def _family(summand: _Summand) -> ParametricFamily:
    """The distribution of the sum. Its parameters are the count, and then the summand's."""
    law = summand.term.distribution if isinstance(summand.term, Draw) else None
    name, summed = _CLOSED_FORMS.get(law.name if law else "", ("", tuple))
    formulas: list[Formula] = [
        lambda value, *given: special.expit(_Sums(summand, *given).log_odds(value)),
        lambda share, *given: _Sums(summand, *given).value(special.logit(share)),
        lambda value, *given: special.expit(-_Sums(summand, *given).log_odds(value)),
        lambda share, *given: _Sums(summand, *given).value(-special.logit(share)),
    ]
    if closed := DISTRIBUTIONS.get(name):
        formulas = [
            partial(lambda formula, at, *given: formula(at, *summed(*given)), formula)
            for formula in (closed.cdf, closed.quantile, closed.survival, closed.upper_quantile)
        ]

    def or_of_none(formula: Formula, of_none: Formula) -> Formula:
        return lambda at, n, *given: np.where(n > 0, formula(at, np.maximum(n, 1), *given), of_none(at))

    mean = law.mean if law else None
    return ParametricFamily(
        "Compound",
        ("count", "draw"),
        or_of_none(formulas[0], lambda value: value >= 0),
        or_of_none(formulas[1], np.zeros_like),
        or_of_none(formulas[2], lambda value: value < 0),
        or_of_none(formulas[3], np.zeros_like),
        lambda n, *given: _is_count(n) & (law.is_valid(*given) if law else True),
        f"a whole count from 0 to a billion, and a draw with {law.needs if law else 'a finite value'}",
        is_discrete=bool(closed and closed.is_discrete),
        mean=(lambda n, *given: n * mean(*given)) if mean else None,
        is_constant=lambda n, *given: (n == 0) | (law.is_constant(*given) if law else False),
        has_atoms=not summand.is_smooth,
        error=0 if closed else 0.001 if summand.is_smooth else 0.01,
    )


def _is_count(number: Array) -> Any:
    return (number >= 0) & (number <= 1e9) & (number == np.round(number))


class _Sums:
    """The quantile function of the sum at each of some counts and parameters, as a blend of tabled ones."""

    def __init__(self, summand: _Summand, count: Array, *parameters: Array) -> None:
        form = summand.standard_form
        shift, scale, *shapes = map(np.asarray, form(*parameters) if form else (0, 1, *parameters))
        self._shift, self._scale, self._grid = count * shift, scale, summand.log_odds
        sides = [_around(np.where(_is_count(count), count, 1), summand.count_digits)]
        sides += [_around(shape, _SHAPE_DIGITS) if form else [(shape, 1)] for shape in shapes]
        corners = [list(zip(*corner, strict=True)) for corner in product(*sides)]
        self._weights = [prod(weights) for _, weights in corners]
        columns = zip(*(numbers for numbers, _ in corners), strict=True)
        keys, self._rows = _distinct(list(columns))
        if (
            len({key[1:] for key in keys}) > _MOST_PARAMETER_SETS
            or len(keys) * len(self._grid) > _MOST_QUANTILES
        ):
            raise TooLargeError(
                "The draw in Compound(...) has too many different shapes. "
                "Give the parents that it reads a few single numbers as states, or scale the sum instead."
            )
        self._tables = np.array([_quantiles(summand, *key) for key in keys]).reshape(-1, len(self._grid))
        # The tables blur the steps between whole numbers, and rounding restores them.
        self._is_whole = not form and all(_sum(summand, 1, *key[1:]).is_whole for key in keys)

    def value(self, log_odds: Array) -> Array:
        place = np.interp(log_odds, self._grid, np.arange(len(self._grid)))
        first = np.fmin(place, len(self._grid) - 2).astype(int)
        low, high = self._at(first), self._at(first + 1)
        found = self._shift + self._scale * (low + (place - first) * (high - low))
        return np.asarray(np.round(found) if self._is_whole else found)

    def log_odds(self, value: Array) -> Array:
        """The log-odds that the sum is at most this value."""
        value = np.floor(value) + 0.5 if self._is_whole else value
        is_spread, room = self._scale > 0, value - self._shift
        value = np.select([is_spread, room >= 0], [room / self._scale, np.inf], -np.inf)
        first, step = np.zeros((), int), len(self._grid) // 2
        while step:
            first, step = first + step * (self._at(first + step) <= value), step // 2
        low, high = self._at(first), self._at(first + 1)
        found = self._grid[first] + np.diff(self._grid)[first] * (value - low) / (high - low)
        return np.select([value < low, value >= high], [-np.inf, np.inf], found)

    def _at(self, place: Index) -> Array:
        first, *others = (self._tables[rows, place] for rows in self._rows)
        # Blending the differences leaves a value that all corners share exactly as it is.
        return np.asarray(
            first + sum(w * (own - first) for w, own in zip(self._weights[1:], others, strict=True))
        )


def _around(number: Array, digits: int) -> list[tuple[Array, Any]]:
    """The tabled numbers on each side of a number, with their weights."""
    step = np.ldexp(1.0, np.frexp(number)[1] - digits)
    low, high = np.floor(number / step) * step, np.ceil(number / step) * step
    weight = np.where(low < high, (number - low) / step, 0)
    return [(low, 1 - weight), (high, weight)] if weight.any() else [(low, 1)]


def _distinct(columns: Sequence[Sequence[Array]]) -> tuple[list[tuple[float, ...]], Index]:
    """The distinct combinations of some numbers, each given by corner, and which of those stands where."""
    shape = np.broadcast_shapes(*(np.shape(own) for column in columns for own in column))
    spread = [np.array([np.broadcast_to(own, shape) for own in column]) for column in columns]
    places = np.zeros(spread[0].size, int)
    for column in spread:
        if places.size and not (column == column.flat[0]).all():
            numbers, own = np.unique(column.ravel(), return_inverse=True)
            places = np.unique(places * len(numbers) + own, return_inverse=True)[1]
    examples = np.zeros(places.max(initial=-1) + 1, int)
    examples[places] = np.arange(places.size)
    keys = zip(*(column.ravel()[examples].tolist() for column in spread), strict=True)
    return list(keys), places.reshape(spread[0].shape)


@lru_cache(maxsize=2048)
def _quantiles(summand: _Summand, count: float, *parameters: float) -> Array:
    return _sum(summand, int(count), *parameters).quantiles(summand.log_odds)


@lru_cache(maxsize=8192)
def _sum(summand: _Summand, count: int, *parameters: float) -> PointMasses:
    if count == 1:
        return point_masses(
            summand.term, {str(place): np.asarray(own) for place, own in enumerate(parameters)}
        )
    return combined(np.add, *(_sum(summand, half, *parameters) for half in (count // 2, count - count // 2)))

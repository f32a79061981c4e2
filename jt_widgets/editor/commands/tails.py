"""A number's chance of passing a value, and its quantiles. js/src/page/numbers.ts has twins of these."""

from contextlib import suppress
from math import inf, sqrt

from jt_widgets.approximation import Approximation
from jt_widgets.editor.editor import REQUESTS, Editor
from jt_widgets.queries.belief_text import estimate_sign, moments_of
from jt_widgets.queries.posterior import Distribution
from jt_widgets.support.errors import ModelError, RequestError
from jt_widgets.support.numbers import readings, spelt
from jt_widgets.support.numerals import amount, marked, percentages


@REQUESTS.add
def read_above(editor: Editor, name: str, text: str) -> str:
    """The chance that a variable is above a typed value, such as "19.6%"."""
    marginal = editor.solution.answer[name]
    chance = marginal.above(_typed(text, marginal.states.unit))
    error = _error_of(marginal, chance)
    return marked(_sign(editor, marginal), percentages([chance, 1 - chance], [error, error])[0])


@REQUESTS.add
def read_quantile(editor: Editor, name: str, text: str) -> str:
    """The value that has a typed percentage of the probability at or below it, such as "326 k€"."""
    marginal, share = editor.solution.answer[name], _typed(text, "%") / 100
    if not 0 < share < 1:
        raise RequestError("Give a percentage between 0 and 100.")
    value, error = marginal.quantile(share), inf
    slack = _error_of(marginal, share)
    # Either side may lie in an open interval, or beyond all the probability.
    with suppress(ModelError):
        error = (marginal.quantile(share + slack) - marginal.quantile(share - slack)) / 2
    spread = moments[1] if (moments := moments_of(marginal)) else inf
    number = amount(value, min(spread, abs(value)) if marginal.states.edges else 0, error)
    return f"{_sign(editor, marginal)}{number} {marginal.states.unit}".rstrip()


def _typed(text: str, unit: str) -> float:
    meant = readings(text, unit)
    if len(meant) != 1:
        raise RequestError(f"Write {' or '.join(map(spelt, meant)) or 'a number'}.")
    return meant[0]


def _error_of(marginal: Distribution, chance: float) -> float:
    """The error of one chance. It is largest at one half, and does not vanish at 0, as in a simulation."""
    return 2 * marginal.error * sqrt(chance * (1 - chance)) + marginal.error**2


def _sign(editor: Editor, marginal: Distribution) -> str:
    return estimate_sign(marginal) or "≈" * isinstance(editor.solution.posterior, Approximation)

"""An effect's estimate from cases, with a 95% interval, for each way in which it can be identified.

An *arm* is the rows that got one treatment. The doubly robust estimators give each row a *term* for each
treatment: the terms' mean is the estimate, and their spread gives its standard error.
"""

from collections.abc import Container, Sequence
from math import log, prod, sqrt
from typing import NamedTuple

import numpy as np
from scipy.special import stdtrit

from jt_widgets.causal.covariates import Covariates
from jt_widgets.causal.doubts import NOTABLE_SHARE, SLIGHT_CHANCE
from jt_widgets.causal.identification import Identification, Reduction, reductions
from jt_widgets.causal.study import Study
from jt_widgets.structure.separation import Parents
from jt_widgets.support.arrays import Array, Mask
from jt_widgets.support.errors import TooLargeError

# Where an arm should have more rows than this and has none, that is no accident.
_TELLING_ROWS = 12
_RESAMPLES, _MOST_CELLS = 600, 2**14


class EffectEstimate(NamedTuple):
    """The outcome's mean under each of the two treatments, and an interval for their difference.

    `lacking` has, for each, the share of the cases whose outcome under it the data cannot tell.
    """

    means: Sequence[float]
    interval: tuple[float, float] | None = None
    lacking: Sequence[float] = (0.0, 0.0)
    error: float = 0.0


def by_adjustment(study: Study, found: Identification) -> EffectEstimate:
    """Augmented inverse probability weighting, which is right if either of its two regressions is."""
    covariates, terms, weights, lacking = study.covariates(found.adjusted_for), [], [], []
    for level in study.compared:
        arm = study.arm(level)
        means, (chances, share) = covariates.expected(study.outcomes, arm), _propensities(covariates, arm)
        weights.append(arm / chances / np.mean(arm / chances))
        terms.append(means + weights[-1] * (study.outcomes - means))
        lacking.append(share)
    return _with_interval(study, terms, weights, lacking)


def by_front_door(study: Study, found: Identification) -> EffectEstimate:
    """The efficient estimator of Fulcher and others (2020). Bayes' rule spares it the mediators' density."""
    study.categories(found.treatment)  # It averages over all treatments, so they must be few.
    before, after = (study.covariates([*found.adjusted_for, *more]) for more in ((), found.mediators))
    arms = {level: study.arm(level) for level in np.unique(study.columns[found.treatment]).tolist()}
    # Each treatment's chance given the covariates, and given the mediators too.
    prior, later, lacking = {}, {}, {}
    for level, arm in arms.items():
        prior[level], _ = _propensities(before, arm)
        later[level], lacking[level] = _propensities(after, arm)
    means = {level: after.expected(study.outcomes, arm) for level, arm in arms.items()}
    # The outcome's mean if the mediators were set to their values in a row.
    if_set = sum(prior[n] * means[n] for n in arms) / sum(prior.values())
    residuals = study.outcomes - sum(arms[n] * means[n] for n in arms)
    terms, weights = [], []
    for level in study.compared:
        # How much likelier a row's mediators are under this treatment than under the row's own.
        ratios = later[level] / prior[level] * sum(arms[n] * prior[n] / later[n] for n in arms)
        weights.append(ratios / ratios.mean())
        arm = arms[level]
        # The front-door formula by regression. `shifts` corrects its model of the mediators, and the
        # weighted residuals its model of the outcome.
        carried = sum(arms[n] * before.expected(means[n], arm) for n in arms)
        shifts = arm / prior[level] * (if_set - before.expected(np.asarray(if_set), arm))
        terms.append(carried + shifts + weights[-1] * residuals)
    return _with_interval(study, terms, weights, [lacking[level] for level in study.compared])


def _propensities(covariates: Covariates, arm: Mask) -> tuple[Array, float]:
    """Each row's propensity for an arm, kept away from 0, and the share of the rows that lack the arm.

    A row lacks it if its propensity is slight, if the arm has no row of its stratum or of one of its
    categories, or if it lies beyond a cut-off.
    """
    chances = covariates.expected(arm, np.ones_like(arm))
    if covariates.saturated:
        return np.maximum(chances, 0.5 / len(arm)), float(np.mean(chances == 0))
    # The bound of Gruber and others (2022), lowered for a rare treatment.
    least, rarity = min(0.1, 5 / sqrt(len(arm)) / log(len(arm))), min(1.0, 4 * float(arm.mean()))
    lacking = chances < min(SLIGHT_CHANCE, least) * rarity
    lacking &= lacking.mean() > NOTABLE_SHARE
    sizes, counts = (np.bincount(covariates.strata, own)[covariates.strata] for own in (None, arm))
    lacking |= (counts == 0) & (sizes * arm.mean() > _TELLING_ROWS)
    for own in covariates.categories:
        lacking |= ~np.isin(own, own[arm])
    for own in (sign * number for number in covariates.numbers for sign in (1, -1)):
        # A cut-off, as at some age: the arm has many rows just within it, and none in as many beyond.
        count = (beyond := own < own[arm].min()).sum()
        lacking |= beyond & (arm[own.argsort()[count : 2 * count]].sum() > _TELLING_ROWS)
    return np.maximum(chances, least * rarity), float(lacking.mean())


def _with_interval(
    study: Study, terms: list[Array], weights: list[Array], lacking: list[float]
) -> EffectEstimate:
    """The two means of the terms, with a t interval that is widened for any outcome of the lacking cases."""
    differences, count = terms[0] - terms[1], len(study.outcomes)
    # One more surprise in each arm, so that few cases or a rare outcome do not look certain.
    spread = 0.5 if study.is_yes_or_no else study.seen_outcomes.var()
    unseen = spread * sum(np.mean(own**2) ** 2 for own in weights) / count**2
    freedom = min(study.arm(level).sum() for level in study.compared) - 1
    margin = stdtrit(freedom, 0.975) * np.sqrt(differences.var(ddof=1) / count + unseen)
    margin += sum(lacking) * (1 if study.is_yes_or_no else np.ptp(study.seen_outcomes))
    ends = differences.mean() + np.array([-margin, margin])
    low, high = (ends.clip(-1, 1) if study.is_yes_or_no else ends).tolist()
    return EffectEstimate([float(own.mean()) for own in terms], (low, high), lacking)


def by_formula(study: Study, found: Identification, parents: Parents) -> EffectEstimate:
    """The ID algorithm's formula on the table of counts, with the interval of a Bayesian bootstrap."""
    names = found.needed
    formula = reductions(parents, found.treatment, found.outcome, set(names)) or []
    compared = np.unique(study.columns[found.treatment]).searchsorted(study.compared)
    codes = [study.categories(name) for name in names[:-1]]
    shape = [*(int(own.max()) + 1 for own in codes), 2]
    if prod(shape) > _MOST_CELLS:
        raise TooLargeError(found.summary + " Their states have too many combinations: merge some.")
    # The formula is linear in the outcome, so a number can be shared between its least and greatest value.
    least, span = (0, 1) if study.is_yes_or_no else (study.outcomes.min(), np.ptp(study.outcomes) or 1)
    rows = np.column_stack([np.ravel_multi_index(codes, shape[:-1]), (study.outcomes - least) / span])
    rows, repeats = np.unique(rows, axis=0, return_counts=True)
    cells, shares, counts = rows[:, 0].astype(int), rows[:, 1], repeats.astype(float)
    random = np.random.default_rng(0)

    def means(weights: Array, prior: Array) -> Array:
        """The outcome's mean under both treatments, from weighted rows and a prior count in each cell."""
        halves = [np.bincount(cells, weights * own, prod(shape[:-1])) for own in (1 - shares, shares)]
        joint = np.stack(halves, axis=-1).reshape(shape) + prior
        return np.asarray(least + span * _under_treatments(joint, names, found.treatment, formula)[compared])

    def faint_prior() -> Array:
        """Tiny random counts, which make conditionals with no cases random and leave the rest alone."""
        return np.asarray(1e-12 * random.gamma(0.3, size=shape) + 1e-30)

    priors = (random.gamma(2 / prod(shape), size=shape) + faint_prior() for _ in range(_RESAMPLES))
    draws = np.array([means(random.gamma(counts), prior) for prior in priors])
    low, high = np.quantile(draws[:, 0] - draws[:, 1], [0.025, 0.975]).tolist()
    # A mean that moves with the faint prior rests, by that much, on cells that have no cases.
    lacking = np.ptp([means(counts, faint_prior()) for _ in range(50)], axis=0) / span
    best = means(counts, np.full(shape, 1e-12))
    return EffectEstimate(best.tolist(), (low, high), lacking.round(6).tolist())


def _under_treatments(
    joint: Array, names: Sequence[str], treatment: str, formula: list[list[Reduction]]
) -> Array:
    """The probability of the last variable's second state, under each state of the treatment."""

    def summed(table: Array, over: Container[str]) -> Array:
        return np.asarray(table.sum(tuple(n for n, name in enumerate(names) if name in over), keepdims=True))

    result, districts = np.ones(joint.shape), set[str]()
    for steps in formula:
        factor, scope = joint, set(names)
        for ancestors, district in steps:
            # The chain rule, from the last variable back, keeping the district's conditionals.
            table, factor = summed(factor, scope - ancestors), np.ones([1] * len(names))
            for name in (name for name in reversed(names) if name in ancestors):
                earlier = summed(table, {name})
                factor, table = factor * table / earlier if name in district else factor, earlier
            scope = set(district)
        result, districts = result * factor, districts | scope
    # In truth the result does not depend on the variables that remain, so it is averaged over them.
    result = summed(result, districts - {names[-1]}) * summed(joint, districts)
    first, second = summed(result, set(names[:-1]) - {treatment}).reshape(-1, 2).T
    return np.asarray(second / (first + second))

"""A document's course: one step of it as a posterior, and all its steps as strips."""

from collections.abc import Mapping
from typing import NamedTuple, NoReturn, TypedDict

import numpy as np

from jt_widgets.compile.state_offsets import Layout
from jt_widgets.model import Document, Variable
from jt_widgets.model.monitor_size import MOST_STRIP_POINTS
from jt_widgets.model.series import Moment, series_of
from jt_widgets.queries.posterior import Belief, Distribution, Posterior
from jt_widgets.support.arrays import Array
from jt_widgets.support.errors import ModelError
from jt_widgets.support.messages import worded
from jt_widgets.support.numerals import short
from jt_widgets.support.piecewise import Piecewise
from jt_widgets.temporal import Course


class _CourseSource(NamedTuple):
    """What a step's posterior asks its course for."""

    log_z: float
    log_total: float = 0.0

    def joint(self, variables: tuple[str, ...], work_limit: float | None) -> NoReturn:
        remedy = worded(python=" For a joint, query model.unroll(steps).", widget="")
        raise ModelError("A dynamic network is followed one variable at a time." + remedy)


class StepPosterior(Posterior):
    """The marginals at one step. `evidence` and P(e) are those of all steps."""

    step: int
    _densities: Mapping[str, Piecewise | None]

    def __init__(self, course: Course, document: Document, moment: Moment) -> None:
        rows, step = course.smoothed if moment.is_smoothed else course.filtered, moment.step
        flat = np.concatenate([[], *(rows[name][step] for name in course.model)])
        source = _CourseSource(course.log_z)
        super().__init__(Layout(course.model), document.evidence, flat, source, course.exact)
        caveat = f"At step {step}, from what is known {'now' if moment.is_smoothed else 'then'}."
        if not course.exact:
            caveat += f" Approximate: each probability is within about {short(course.error, 1)}."
            self._set(error=course.error, weight_sign="≈")
            densities = {
                name: course.density(name, step, smoothed=moment.is_smoothed) for name in course.model
            }
            self._set(_densities=densities)
        self._set(caveat=caveat, step=step)

    def _distribution(self, variable: Variable) -> Distribution:
        if self.exact:
            return super()._distribution(variable)
        own = self.marginals[variable.name]
        is_seen = self.network.name_at(variable.name, self.step) in self.evidence and own.max() == 1
        errors = np.full(len(own), 0.0 if is_seen else self.error)
        mean_error, density = 0.0, self._densities[variable.name]
        if density:
            # A shift by one standard deviation moves a probability by about 0.4.
            mean_error = self.error * density.std / 0.4
        elif variable.states.bounds is not None:
            edges = np.concatenate(variable.states.bounds)
            mean_error = errors[0] * np.ptp(edges[np.isfinite(edges)])
        belief = Belief(own, errors, errors[0], density, mean_error, mean_error)
        return Distribution(variable, own.tolist(), self.caveat, belief)


class Strip(TypedDict):
    """A variable over time. Where the steps are many, each point is the mean of some neighbouring ones."""

    name: str
    # For each point, the probability of each state.
    points: list[list[float]]
    # For each point, the mean of a number that its states only show. Any other variable has none.
    means: list[float]
    # The points that have a finding.
    observed: list[int]


def strips(course: Course, document: Document, is_smoothed: bool) -> list[Strip]:
    count = min(course.steps, MOST_STRIP_POINTS)
    _, starts, sizes = np.unique(np.arange(course.steps) * count // course.steps, True, return_counts=True)
    series = series_of(document.network, document.evidence)

    def strip(name: str, rows: Array) -> Strip:
        points = np.add.reduceat(rows, starts) / sizes[:, None]
        observed = {step * count // course.steps for step in series.get(name, ()) if step is not None}
        means = []
        if name in course.model.real_valued:
            means = (
                np.add.reduceat(course.moments(name, smoothed=is_smoothed).mean, starts) / sizes
            ).tolist()
        return {
            "name": name,
            "points": points.round(3).tolist(),
            "means": means,
            "observed": sorted(observed),
        }

    return [strip(name, (course.smoothed if is_smoothed else course.filtered)[name]) for name in course.model]

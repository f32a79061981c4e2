"""Tracking with target marginals, which tie all steps together, and so need the unrolled network."""

from collections.abc import Mapping
from functools import cached_property

import numpy as np

from jt_widgets.compile.compiled_series import Series
from jt_widgets.model import DynamicNetwork
from jt_widgets.queries import JunctionTree
from jt_widgets.queries.posterior import Distribution
from jt_widgets.support.arrays import Array, read_only
from jt_widgets.support.errors import EvidenceError, TooLargeError
from jt_widgets.support.immutable import FrozenDict
from jt_widgets.support.messages import named, say
from jt_widgets.support.piecewise import Piecewise
from jt_widgets.support.progress import checkpoint
from jt_widgets.temporal.course import Course, Moments

# Filtering takes one query for each step, so its time grows with the square of their number.
MOST_STEPS = 500


class UnrolledCourse(Course):
    """The course of a series that has a `Marginal`. Filtering meets those up to each step anew."""

    _tree: JunctionTree
    _smoothed: list[dict[str, Distribution]]

    def __init__(self, model: DynamicNetwork, series: Series, memory_limit: float | None) -> None:
        if (steps := sum(series.lengths)) > MOST_STEPS:
            raise TooLargeError(
                f"A target marginal ties all steps together, so it can be followed for at most {MOST_STEPS} "
                f"steps, not {steps:,}. Give a likelihood in its place."
            )
        self._set(model=model, steps=steps, _arguments=(model, series, memory_limit))
        if several := [name for name in model.constant if len(self._findings(name)) > 1]:
            cause = "{} is constant, so beside a target marginal it can have only one finding. Keep one."
            raise EvidenceError(say(cause, named(several[0])))
        self._set(_tree=JunctionTree(model.unroll(steps), memory_limit=memory_limit))
        found = self._tree.query(self.evidence)
        self._set(log_z=found.log_z, exact=found.exact, error=found.error, caveat=found.caveat)
        self._set(_smoothed=[self._at(found, step) for step in range(steps)])

    def _at(self, posterior: Mapping[str, Distribution], step: int) -> dict[str, Distribution]:
        return {name: posterior[self.model.name_at(name, step)] for name in self.model}

    @cached_property
    def _filtered(self) -> list[dict[str, Distribution]]:
        model, found = self.model, []
        known_from = {model.name_at(name, step): step for name in model for step in self._findings(name)}
        for step in range(self.steps):
            checkpoint("Filtering", step, self.steps)
            known = {name: finding for name, finding in self.evidence.items() if known_from[name] <= step}
            found.append(self._at(self._tree.query(known), step))
        return found

    def _over_time(self, name: str, smoothed: bool) -> list[Distribution]:
        return [own[name] for own in (self._smoothed if smoothed else self._filtered)]

    def _marginals(self, *, smoothed: bool) -> Mapping[str, Array]:
        rows = {name: [[*own.values()] for own in self._over_time(name, smoothed)] for name in self.model}
        return FrozenDict((name, read_only(np.array(own))) for name, own in rows.items())

    @cached_property
    def most_probable(self) -> Mapping[str, tuple[str, ...]]:
        states, name_at = self._tree.mpe(self.evidence).states, self.model.name_at
        steps = range(self.steps)
        return FrozenDict((name, tuple(states[name_at(name, step)] for step in steps)) for name in self.model)

    def moments(self, name: object, *, smoothed: bool = True) -> Moments:
        found = self._over_time(self.model[name].name, smoothed)
        return Moments(np.array([own.mean for own in found]), np.array([own.std for own in found]))

    def density(self, name: str, step: int, *, smoothed: bool) -> Piecewise | None:
        return self._over_time(name, smoothed)[step].density if name in self.model.real_valued else None

"""Where two posteriors differ."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from jt_widgets.model import Variable
from jt_widgets.model.monitor_size import shows_mean
from jt_widgets.queries import Posterior
from jt_widgets.queries.analyses.common import ByVariable, mean_shift, total_variation
from jt_widgets.queries.belief_text import mean_text
from jt_widgets.queries.posterior import Belief, Distribution
from jt_widgets.support.description import Description, ResultRow, bar_cell, description, paragraph, table
from jt_widgets.support.display import Records
from jt_widgets.support.errors import ModelError
from jt_widgets.support.immutable import FrozenDict
from jt_widgets.support.messages import Titles
from jt_widgets.support.names import listing
from jt_widgets.support.numerals import fixed_or_small, percentages, sure_digits

# A smaller distance is left by rounding.
_NOISE = 1e-12
_MOST_SHOWN = 50


class Difference(NamedTuple):
    """A variable's two marginals, both in the first one's state order, and their total-variation distance."""

    variable: str
    a: Distribution
    b: Distribution
    distance: float

    @property
    def shift(self) -> float:
        """The mean of `b` less that of `a`, or NaN if that is unknown."""
        return mean_shift(self.a, self.b)

    @property
    def has_moved(self) -> bool:
        """Whether the two differ by more than their errors. A mean can move within one interval."""
        a, b = self.a, self.b
        return self.distance > _NOISE + a.error + b.error or abs(self.shift) > a.mean_error + b.mean_error > 0


@dataclass(frozen=True, eq=False, repr=False)
class Comparison(ByVariable[Difference]):
    """What `jt.compare` gives: a mapping from each variable to its `Difference`, the largest first.

    A difference has the two marginals `a` and `b`, their total-variation `distance`, and the `shift` of the
    mean from `a` to `b`. The shift is NaN if a mean is unknown, or if the units differ.

    >>> tree = jt.JunctionTree(jt.examples.asia())
    >>> lung = jt.compare(tree.query(), tree.query({"smoke": "yes"}))["lung"]
    >>> round(lung.b["yes"], 3), round(lung.distance, 3)
    (0.1, 0.045)
    """

    _values: Mapping[str, Difference]
    titles: Titles
    caveats: tuple[str, ...]

    def records(self) -> Records:
        rows = ([name, state, a[state], b[state], far] for name, a, b, far in self.values() for state in a)
        return ["variable", "state", "a", "b", "distance"], rows

    def describe(self, names: tuple[str, str] = ("first", "second")) -> Description:
        """The state that moves most in each variable that differs. `names` head the two posteriors."""
        moved = [difference for difference in self.values() if difference.has_moved]
        rows = [row for difference in moved[:_MOST_SHOWN] for row in self._rows(difference)]
        more = len(moved) - _MOST_SHOWN
        return description(
            table("Differences", ["variable", *names, "distance"], rows, look="comparison"),
            paragraph(f"And {more} more that differ less.") if more > 0 else None,
            None if moved else paragraph("No probability differs."),
            *map(paragraph, self.caveats),
        )

    def _rows(self, difference: Difference) -> Iterator[ResultRow]:
        name, a, b, distance = difference
        changes = [round(abs(a[state] - b[state]), 12) for state in a]
        place, title = changes.index(max(changes)), self.titles[name]
        shares = [percentages(marginal.values(), marginal.errors)[place] for marginal in (a, b)]
        bar = bar_cell(fixed_or_small(sure_digits(distance, a.error + b.error), 3), distance)
        yield {"variable": name, "cells": [f"{title}: {a.states[place]}", *shares, bar]}
        if shows_mean(a.states):
            yield {"variable": name, "cells": [f"{title}: mean", mean_text(a), mean_text(b), ""]}

    def __repr__(self) -> str:
        return f"<Comparison: { ({name: found.distance for name, found in self.items()})!r}>"


def _shown_as(number: Distribution, variable: Variable) -> Distribution:
    """A number's distribution over another variable's intervals, if that has any in the same unit."""
    from jt_widgets.compile.continuous.discretisation import state_shares

    if not variable.states.edges or number.states.unit != variable.states.unit:
        return number
    density, error = number.density, number.error
    shares = density.masses @ state_shares(density, variable.states)
    belief = Belief(shares, np.full(len(shares), error), error, density, number.mean_error, number.std_error)
    return Distribution(variable, shares.tolist(), number.caveat, belief)


def compare(a: Posterior, b: Posterior) -> Comparison:
    """Rank the variables by how far their marginals differ between two posteriors.

    The posteriors may come from different networks: variables and states are matched by name. A number
    that has other intervals in `b` is shown in those of `a`.

    Raises:
        ModelError: If they share no variable, or a shared variable has other states in each.

    >>> net = jt.examples.asia()
    >>> seen = jt.JunctionTree(net).query({"bronc": "yes"})
    >>> forced = jt.JunctionTree(net.do({"bronc": "yes"})).query()
    >>> print(jt.compare(seen, forced))
    variable    first  second  distance
    smoke: yes  66.7%   50.0%     0.167
    ...
    """
    for posterior in (a, b):
        if not isinstance(posterior, Posterior):
            raise ModelError(
                f"compare takes two posteriors, as from tree.query(evidence), not {posterior!r}."
            )
    differences = []
    for name in filter(b.__contains__, a):
        first, second = a[name], b[name]
        if first.keys() != second.keys() and name in a.network.real_valued & b.network.real_valued:
            second = _shown_as(second, a.network[name])
        if first.keys() != second.keys():
            raise ModelError(
                f"{name!r} has the states {listing(first)} in one posterior and {listing(second)} in the "
                "other. Give it the same states in both networks."
            )
        aligned = second if list(first) == list(second) else second.in_order(list(first))
        differences.append(Difference(name, first, aligned, total_variation(first, aligned)))
    if not differences and (len(a) or len(b)):
        raise ModelError("The two posteriors share no variable: compare posteriors of the same network.")
    differences.sort(key=lambda difference: difference.distance, reverse=True)
    ranked = FrozenDict({difference.variable: difference for difference in differences})
    return Comparison(ranked, a.network.titles, tuple(dict.fromkeys([a.caveat, b.caveat])))

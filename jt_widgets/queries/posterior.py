"""The answer to a query."""

from collections.abc import ItemsView, Iterable, Iterator, Mapping, Sequence, ValuesView
from functools import cached_property
from typing import Any, NamedTuple, Protocol

import numpy as np

from jt_widgets.compile.state_offsets import Layout
from jt_widgets.model import Document, Evidence, Factor, Network, Variable, moments
from jt_widgets.model.monitor_size import shows_mean
from jt_widgets.model.states import States
from jt_widgets.model.variable import as_states
from jt_widgets.queries.belief_text import describe_beliefs, mean_text
from jt_widgets.support.arrays import Array, read_only
from jt_widgets.support.description import Description, description, paragraph, probability_table
from jt_widgets.support.display import Records, Result
from jt_widgets.support.errors import ModelError, UnknownVariableError
from jt_widgets.support.immutable import FrozenDict, Immutable
from jt_widgets.support.messages import named, say, worded
from jt_widgets.support.names import as_names, listing
from jt_widgets.support.numerals import from_log, short
from jt_widgets.support.piecewise import Piecewise
from jt_widgets.support.table_checks import check_table_size

# What inference with numbers aims for: the error of a probability, and those of a mean and of a standard
# deviation as shares of the latter. An answer that misses by over the last factor is rough.
_AIMED_ERROR, _AIMED_MEAN_ERROR, _AIMED_STD_ERROR, _ROUGH_DOUBT = 0.002, 0.005, 0.015, 10
# No answer on cells claims to be nearer than this.
_LEAST_ERROR = 1e-6


class PosteriorSource(Protocol):
    """What a posterior asks for only on demand. It must pickle, and its answers must never change."""

    def joint(self, variables: tuple[str, ...], work_limit: float | None) -> Array:
        """Probabilities given the evidence, with one axis per variable."""

    @property
    def log_z(self) -> float: ...

    @property
    def log_total(self) -> float:
        """The log of the network's weight with no evidence."""


class Belief(NamedTuple):
    """A variable's probabilities, with an estimate of the error of each, and of any probability of it.

    A variable that is a number also has its `density`, and the errors of its mean and standard deviation.
    """

    probabilities: Array
    errors: Array
    error: float = 0.0
    density: Piecewise | None = None
    mean_error: float = 0.0
    std_error: float = 0.0
    # A number that the findings fix has no spread to compare its errors with, so they count against this.
    resolution: float = 0.0

    @property
    def doubt(self) -> float:
        """Its worst error, as a multiple of the one that inference aims for."""
        doubts, density = [self.error / _AIMED_ERROR], self.density
        if density and moments.has_moment(density, 1):
            has_std = moments.has_moment(density, 2)
            scale = max(density.std if has_std else abs(density.mean), 100 * self.resolution, 1e-300)
            scale = max(scale, 1e-10 * abs(density.mean))
            doubts.append(self.mean_error / scale / _AIMED_MEAN_ERROR)
            doubts.append(self.std_error / scale / _AIMED_STD_ERROR if has_std else 0)
        return max(doubts)


class Distribution(FrozenDict[float], Result):
    """One variable's probabilities by state. A number also has a mean, `std`, quantiles and tails.

    A variable with an equation has those of the number itself, whatever its states. Any other is uniform
    within each interval, and raises an error where an open end leaves them unknown.

    Attributes:
        error: An estimate of the largest error of any of its probabilities, which is 0 if they are exact.
        errors: The same for each state. `mean_error` and `std_error` are those of `mean` and `std`.
        is_rough: Whether `error` is over 0.02, or the mean or `std` may be off by much.

    >>> die = jt.BayesianNetwork([jt.Node("Die", [1, 2, 3], table=[0.25, 0.5, 0.25])])
    >>> distribution = jt.JunctionTree(die).query()["Die"]
    >>> distribution[2], distribution.mean, distribution.quantile(0.9), distribution.above(2)
    (0.5, 2.0, 3.0, 0.25)
    """

    _unknown = "There is no state"

    def __init__(
        self,
        variable: Variable,
        probabilities: Iterable[float],
        caveat: str = "",
        belief: Belief | None = None,
    ) -> None:
        super().__init__(zip(variable.states, probabilities, strict=True))
        self._variable, self.caveat, self._belief = variable, caveat, belief
        self.errors = belief.errors if belief else np.zeros(len(self))
        self.error = float(belief.error) if belief else 0.0
        self.mean_error, self.std_error = (belief.mean_error, belief.std_error) if belief else (0.0, 0.0)

    @property
    def states(self) -> States:
        return self._variable.states

    @property
    def belief(self) -> Belief:
        """Its numbers and their errors, as plain data."""
        return self._belief or Belief(np.array([*self.values()]), self.errors)

    @property
    def is_rough(self) -> bool:
        return bool(self._belief and self._belief.doubt > _ROUGH_DOUBT)

    @property
    def density(self) -> Piecewise:
        """Its distribution over the number line."""
        return self._density("density")

    def _density(self, wanted: str) -> Piecewise:
        if self._belief and self._belief.density:
            return self._belief.density
        return moments.over_states(self._variable, np.array([*self.values()]), wanted)

    @property
    def has_mean(self) -> bool:
        """Whether `mean` and `std` are known."""
        return self.states.bounds is not None and moments.has_moment(self.density, 2)

    @property
    def mean(self) -> float:
        return moments.with_moment(self._variable, self._density("mean"), 1).mean

    @property
    def std(self) -> float:
        return moments.with_moment(self._variable, self._density("standard deviation"), 2).std

    def quantile(self, share: float) -> float:
        """The least value that has `share` of the probability at or below it. 0.5 gives the median."""
        return moments.quantile(self._variable, self._density("quantiles"), share)

    def above(self, value: object) -> float:
        """The probability that it is greater than a value."""
        return min(float(moments.tail(self._variable, self._density("tail"), value).masses.sum()), 1.0)

    def mean_above(self, value: object) -> float:
        """Its mean given that it is greater than a value. Above a quantile, it is the expected shortfall."""
        tail = moments.tail(self._variable, self._density("mean"), value)
        if not tail.masses.any():
            raise ModelError(
                say("{} is never above {}, so it has no mean there.", named(self._variable.name), value)
            )
        return moments.with_moment(self._variable, tail, 1).mean

    def in_order(self, states: list[str]) -> "Distribution":
        """The same distribution with its states in another order."""
        name, belief, order = self._variable.name, self._belief, list(map(self.states.index, states))
        variable = Variable(name, self.states.relisted(as_states(states, name), list(order)))
        if belief:
            belief = belief._replace(probabilities=belief.probabilities[order], errors=belief.errors[order])
        return Distribution(variable, map(self.__getitem__, states), self.caveat, belief)

    def __reduce__(self) -> tuple[Any, ...]:
        variable = Variable(self._variable.name, self._variable.states)
        return type(self), (variable, [*self.values()], self.caveat, self._belief)

    def records(self) -> Records:
        return ["state", "probability"], self.items()

    def describe(self) -> Description:
        return description(
            paragraph(self.caveat),
            probability_table("Distribution", self._variable.name, self.items(), self.errors),
            paragraph(f"Mean: {mean_text(self)}.") if shows_mean(self.states) else None,
        )


class Posterior(Immutable, Result, FrozenDict[Any]):
    """Every variable's distribution given the evidence: `posterior[name][state]`.

    It is a read-only dict, so `dict(posterior)` and `pd.DataFrame(posterior)` work. A query with `targets`
    gives a posterior over those alone. Observed states are exactly 1, and only impossible ones exactly 0: in
    marginals and joints, a possible state that is too unlikely for a float gets 5e-324.
    Two posteriors are equal if they have the same network and evidence, and agree to 1e-10.

    Attributes:
        evidence: The findings, in the network's own names.
        flat: All marginals end to end.
        exact: False for an approximation, and for a model whose equations make numbers.
        error: An estimate of the largest error of any probability, which is 0 if they are exact.

    >>> posterior = jt.JunctionTree(jt.examples.asia()).query({"smoke": "yes"})
    >>> round(posterior["lung"]["yes"], 6), round(posterior.evidence_probability, 6)
    (0.1, 0.5)
    """

    evidence: Evidence
    flat: Array
    exact: bool
    source: PosteriorSource
    # An approximation replaces these: how far to trust it, and how its `log_z` stands to the true one.
    caveat = ""
    error = 0.0
    is_rough = False
    weight_sign = "="
    # The step that it is of, if the network has time.
    step = 0
    _layout: Layout

    def __init__(
        self, layout: Layout, evidence: Evidence, flat: Array, source: PosteriorSource, exact: bool = True
    ) -> None:
        flat.setflags(write=False)
        # These give the dict its keys. The methods below stand in for its values.
        dict.update(self, layout.states)
        self.__dict__.update(
            evidence=FrozenDict(evidence), flat=flat, exact=exact, source=source, _layout=layout
        )

    @property
    def network(self) -> Network:
        """The network that was asked."""
        return self._layout.network

    def over(self, names: Sequence[str], marginals: Mapping[str, Array]) -> "Posterior":
        """The same question's answer for other variables."""
        flat = np.concatenate([[], *(marginals[name] for name in names)])
        return Posterior(Layout(self.network, names), self.evidence, flat, self.source, self.exact)

    @cached_property
    def marginals(self) -> Mapping[str, Array]:
        """A read-only array for each variable, in state order."""
        return self._layout.by_variable(self.flat)

    @cached_property
    def log_z(self) -> float:
        """The natural log of the weight that agrees with the evidence.

        A `Likelihood` enters at the scale given. `Marginal` findings lower it by the divergence that they
        cause: by nothing if they held already, and by as much as an observation if one is certain.
        """
        return self.source.log_z

    @property
    def log_evidence_probability(self) -> float:
        """`log_z` less its value with no evidence, which is 0 in a Bayesian network."""
        return self.log_z - self.source.log_total if self.evidence else 0.0

    @property
    def evidence_probability(self) -> float:
        """P(e). It rounds to 0 below 5e-324; there, read `log_evidence_probability`."""
        with np.errstate(all="ignore"):
            return float(np.exp(self.log_evidence_probability))

    def joint(self, variables: Iterable[object], *, work_limit: float | None = None) -> Factor:
        """The distribution of several variables together, whether or not they share a clique.

        They need not be targets. It takes one more inward pass, for which `work_limit` replaces the tree's.

        >>> jt.JunctionTree(jt.examples.asia()).query().joint(["smoke", "lung"]).values.round(3)
        array([[0.05 , 0.45 ],
               [0.005, 0.495]])
        """
        names = tuple(self.network[name].name for name in as_names(variables, "The variables of a joint"))
        check_table_size([1] * len(names), "The joint")
        return Factor.of_checked(names, read_only(self.source.joint(names, work_limit)), self.network.states)

    def outside(self, name: object) -> float:
        """The probability that a variable's value is beyond its range, and so shown in an end state."""
        variable = self.network[name]
        if variable.name not in self.network.real_valued or variable.states.bounds is None:
            return 0.0
        density, (lower, upper) = self[variable.name].density, variable.states.bounds
        ends = np.array([lower.min(), upper.max()])
        above = density.shares_above(
            ends, np.nan_to_num(np.abs(ends), posinf=0) * [-1e-12, 1e-12] + [-1e-300, 0]
        )
        return min(float(density.masses @ (1 - above[:, 0] + above[:, 1])), 1.0)

    def __getitem__(self, name: object) -> Distribution:
        variable = self._layout.network[name]
        if variable.name not in self:
            raise UnknownVariableError(
                say(
                    worded(
                        python="This posterior is not over {}: add it to the query's targets.",
                        widget="{} is too costly to answer exactly: choose an approximate method.",
                    ),
                    named(variable.name),
                )
            )
        return self._distribution(variable)

    def _distribution(self, variable: Variable) -> Distribution:
        return Distribution(variable, self.marginals[variable.name].tolist(), self.caveat)

    def __iter__(self) -> Iterator[str]:
        return iter(self._layout.states)

    def items(self) -> ItemsView[str, Distribution]:  # type: ignore[override]
        return ItemsView(self)

    def values(self) -> ValuesView[Distribution]:  # type: ignore[override]
        return ValuesView(self)

    def __eq__(self, other: object) -> bool:
        """The same question with the same answer, up to the rounding that another tree would bring."""
        return (
            isinstance(other, Posterior)
            and (self.exact, self.evidence, self.network) == (other.exact, other.evidence, other.network)
            and self.keys() == other.keys()
            and bool(np.isclose(self.log_z, other.log_z, rtol=1e-12, atol=1e-10))
            and all(np.allclose(row, other.marginals[name], 0, 1e-10) for name, row in self.marginals.items())
        )

    def __ne__(self, other: object) -> bool:
        return not self == other

    def __reduce__(self) -> tuple[Any, ...]:
        return dict.__new__, (type(self),), vars(self)

    def __setstate__(self, state: dict[str, Any]) -> None:
        super().__setstate__(state)
        dict.update(self, self._layout.states)

    def __hash__(self) -> int:  # type: ignore[override]
        return hash((self.network, frozenset(self.evidence)))

    def records(self) -> Records:
        rows = ((name, *pair) for name, marginal in self.items() for pair in marginal.items())
        return ["variable", "state", "probability"], rows

    def describe(self) -> Description:
        return describe_beliefs(Document(self.network, self.evidence), self)

    def __repr__(self) -> str:
        # The weight of a part of the network may take long to find.
        weight = f", Z = {from_log(self.log_z)}" if len(self) == len(self.network) else ""
        return f"<Posterior: {len(self):,} variables, {len(self.evidence):,} findings{weight}>"


class NumericPosterior(Posterior):
    """A `Posterior` of a model whose equations make numbers. Its `errors` are by variable and state.

    With a number among the findings, P(e) is a density.

    >>> size = jt.Node("Size", jt.Continuous(), table=jt.Equation("Lognormal(3, 1)"))
    >>> posterior = jt.JunctionTree(jt.BayesianNetwork([size])).query()
    >>> posterior.exact, posterior.error < 0.001, round(posterior["Size"].mean)
    (False, True, 33)
    """

    weight_sign = "≈"
    beliefs: Mapping[str, Belief]

    def __init__(
        self, layout: Layout, evidence: Evidence, beliefs: Mapping[str, Belief], source: PosteriorSource
    ) -> None:
        own = [beliefs[name] for name in layout.states]
        flat = np.concatenate([[], *(belief.probabilities for belief in own)])
        super().__init__(layout, evidence, flat, source, exact=False)
        error = max([_LEAST_ERROR, *(float(belief.error) for belief in own)])
        rough = [name for name in layout.states if beliefs[name].doubt > _ROUGH_DOUBT]
        caveat = f"Approximate: each probability is within about {short(error, 1)}."
        if rough:
            caveat += (
                f" The numbers of {listing([self.network.titles[name] for name in rough])} are only rough."
            )
        errors = FrozenDict({name: beliefs[name].errors for name in layout.states})
        self._set(beliefs=beliefs, error=error, errors=errors, is_rough=bool(rough), caveat=caveat)

    def over(self, names: Sequence[str], marginals: Mapping[str, Array]) -> Posterior:
        return NumericPosterior(Layout(self.network, names), self.evidence, self.beliefs, self.source)

    def _distribution(self, variable: Variable) -> Distribution:
        belief = self.beliefs[variable.name]
        caveat = f"Approximate: each probability is within about {short(max(belief.error, _LEAST_ERROR), 1)}."
        return Distribution(variable, belief.probabilities.tolist(), caveat, belief)

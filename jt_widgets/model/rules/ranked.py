"""A node that follows the weighted mean of its parents' ranks (Fenton, Neil and Caballero 2007)."""

from collections.abc import Iterable, Mapping, Sequence
from math import isfinite
from typing import Any

import numpy as np

from jt_widgets.model.code import Call
from jt_widgets.model.family import Edit, Family, Sources
from jt_widgets.model.intervals import Intervals
from jt_widgets.model.levels import Levels
from jt_widgets.model.rules.equation import Equation
from jt_widgets.model.rules.rule import Rule, Saved
from jt_widgets.model.states import States
from jt_widgets.support.arrays import Array, Index, read_only
from jt_widgets.support.errors import ModelError
from jt_widgets.support.immutable import FrozenDict
from jt_widgets.support.matching import Matcher
from jt_widgets.support.messages import named, say, worded
from jt_widgets.support.names import as_names, listing
from jt_widgets.support.numbers import readings
from jt_widgets.support.ranking import ranking_by_name

_USUAL_SPREAD = 0.1


class Ranked(Rule, key="ranked"):
    """A rule by which the node is normal around the weighted mean of its parents' ranks.

    Each variable's states, from low to high, share the scale from 0 to 1 equally, and the normal is cut off
    at both ends. A new parent starts with the weight 0. States keep their ranks when they are moved or
    renamed, unless the new names tell an order themselves.

    Args:
        weights: A number for each parent, by name or in order. A negative one turns that scale round.
        spread: The standard deviation on that scale.
        order: States from low to high, by variable, the node's own included. A network asks for it unless
            the states are numbers, or words that leave no doubt, as for `NoisyMax`.

    >>> quality = jt.Node("Quality", ["low", "high"], ["Skill"], jt.Ranked({"Skill": 1}, spread=0))
    >>> jt.BayesianNetwork([jt.Node("Skill", ["high", "low"]), quality])["Quality"].table.tolist()
    [[0.0, 1.0], [1.0, 0.0]]
    """

    entry = "computed"
    weights: Any
    spread: float
    order: Mapping[str, tuple[str, ...]]

    def __init__(
        self,
        weights: Mapping[Any, object] | Sequence[object],
        spread: float | str = _USUAL_SPREAD,
        order: Mapping[Any, Iterable[object]] | None = None,
    ) -> None:
        if hasattr(weights, "items"):
            self._set(
                weights=FrozenDict(
                    {str(p): _number(w, "The weight of " + named(str(p))) for p, w in weights.items()}
                )
            )
        elif isinstance(weights, list | tuple | np.ndarray):
            self._set(weights=tuple(_number(weight, "A weight") for weight in weights))
        else:
            raise ModelError(f"A ranked node takes a weight for each parent, not {weights!r:.80}.")
        if not isinstance(order, Mapping | None):
            raise ModelError(f"The order must be a dict of states by variable, not {order!r:.80}.")
        listed = {
            str(name): as_names(states, f"The order of {name!r}") for name, states in (order or {}).items()
        }
        self._set(spread=_number(spread, "The spread"), order=FrozenDict(listed))
        if self.spread < 0:
            raise ModelError(f"The spread is {spread}: give a standard deviation of 0 or more, such as 0.1.")

    def _checked(self, family: Family) -> "Ranked":
        name, _, parents = family
        if isinstance(self.weights, tuple):
            weights = dict(zip(parents, self.weights, strict=False))
        else:
            unknown = f"The weights of {name!r} name the unknown parent"
            weights = {Matcher(parents).name(key, unknown): weight for key, weight in self.weights.items()}
        if not len(self.weights) == len(weights) == len(parents):
            raise ModelError(
                f"The ranked node {name!r} needs one weight each for {listing(parents) or 'no parent'}."
            )
        family.check_size()
        checked = Ranked({p: weights[p] for p in parents}, self.spread, self._matched_order(family))
        # Working the table out now refuses a scale whose order is in doubt.
        checked._set(family=family)
        checked._set(table=read_only(checked._table()))
        return checked

    def _matched_order(self, family: Family) -> dict[str, tuple[str, ...]]:
        """The given orders in the family's own spelling, without those that the names tell."""
        matched, unknown = {}, f"The order of {family.name!r} names the unknown variable"
        for key, listed in self.order.items():
            states = family.variables[name := Matcher(family.variables).name(key, unknown)]
            order = tuple(states.state(state, name) for state in listed)
            if sorted(order) != sorted(states):
                raise ModelError(
                    say("The order of {} must list each of {} once.", named(name), listing(states))
                )
            if order != evident_order(states):
                matched[name] = order
        return matched

    def low_to_high(self, name: str, states: States) -> tuple[str, ...]:
        """The order of one variable of the family. It is empty if that is in doubt."""
        return self.order.get(name) or evident_order(states)

    def _ranks(self, name: str, states: States) -> Index:
        if not (order := self.low_to_high(name, states)):
            raise ModelError(
                say("A ranked node cannot tell which end of {} is high. ", named(name))
                + worded(
                    python=f"Give order={{{name!r}: [...]}}, with {listing(states)} listed from low to high.",
                    widget="Choose it under Order, in the ranked node's table.",
                )
            )
        return np.array(list(map(order.index, states)))

    def _table(self) -> Array:
        """The weighted mean is the least that a row allows, plus the same draws in every row.

        So the many rows that share a least mean are worked out once.
        """
        family = self.own_family
        total, least, draws = sum(map(abs, self.weights.values())), np.zeros(()), []
        for parent, weight in self.weights.items():
            states = family.parents[parent]
            ranks = self._ranks(parent, states) if weight else np.arange(len(states))
            step = abs(weight) / total / len(ranks) if weight else 0
            least = least[..., None] + step * (ranks if weight > 0 else len(ranks) - 1 - ranks)
            draws += [f"{step!r} * Uniform(0, 1)"] if weight else []
        distinct, repeats = np.unique(least.round(12).ravel(), return_inverse=True)
        mean = f"sum(least, {', '.join(draws)})" if draws else "0.5"
        equation = Equation(f"TruncNormal({mean}, {self.spread!r}, 0, 1)" if self.spread else mean)
        scale = Intervals(np.linspace(0, 1, len(family.states) + 1))
        rows = equation.bound(Family(family.name, scale, {"least": Levels(distinct.tolist())})).table
        return rows[:, self._ranks(family.name, family.states)][repeats].reshape(family.shape)

    def followed(self, edit: Edit) -> Rule:
        """A new parent has no effect."""
        weights = {p: self.weights.get(edit.origin(p) or "", 0) for p in edit.new.parents}
        orders = {}
        for name, states in edit.new.variables.items():
            if old := edit.old.name if name == edit.new.name else edit.origin(name):
                before = edit.old.variables[old]
                orders[name] = _followed_order(
                    self.low_to_high(old, before), before, states, edit.sources(name)
                )
        return Ranked(weights, self.spread, {name: order for name, order in orders.items() if order})

    def saved(self) -> object:
        return {"weights": dict(self.weights), "spread": self.spread, "order": dict(self.order)}

    @classmethod
    def loaded(cls, saved: Saved, family: Family) -> Rule:
        fields = saved.fields("weights spread", "order")
        weights = {parent: weight.number() for parent, weight in fields["weights"].members().items()}
        if "order" in fields:
            order = {name: states.texts() for name, states in fields["order"].members().items()}
        else:
            # Files before version 3 ranked states whose names leave a doubt as they were listed.
            order = {name: list(low_to_high(states)) for name, states in family.variables.items()}
        return cls(weights, fields["spread"].number(), order)

    def code(self) -> Call:
        return Call(
            "Ranked", [dict(self.weights)], {"spread": self.spread, "order": dict(self.order) or None}
        )

    @classmethod
    def nearest(cls, table: Array, family: Family) -> Rule:
        """The editor starts from equal weights."""
        return cls(dict.fromkeys(family.parents, 1))

    @property
    def _content(self) -> object:
        return self.weights, self.spread, self.order

    def __repr__(self) -> str:
        order = f", order={self.order!r}" if self.order else ""
        return f"Ranked({self.weights!r}, spread={self.spread!r}{order})"


def low_to_high(states: States) -> tuple[str, ...]:
    """The states by their numbers, or by names that leave no doubt, or else as they are listed."""
    return evident_order(states) or tuple(states)


def evident_order(states: States) -> tuple[str, ...]:
    """From low to high, by the states' numbers or names. It is empty if those leave a doubt."""
    if states.bounds is not None:
        return tuple(states[place] for place in np.argsort(states.bounds.lower, kind="stable"))
    return (ranking_by_name(states) or ())[::-1]


def _followed_order(order: tuple[str, ...], old: States, new: States, sources: Sources) -> tuple[str, ...]:
    """The order after an edit of the states. New names that tell one decide it, unless words became numbers.

    Otherwise each state keeps its rank, and a new one takes its place in a list that is in order.
    """
    is_numbered = old.bounds is None and new.bounds is not None and None not in sources
    if not order or (set(old) != set(new) and evident_order(new) and not is_numbered):
        # Grades whose best is 1 stay that way round.
        return evident_order(new)[::-1] if order[1:] and order == evident_order(old)[::-1] else ()
    ranks = [order.index(old[source]) for source in sources if source is not None]
    if None not in sources:
        return tuple(state for _, state in sorted(zip(ranks, new, strict=True)))
    is_rising, is_falling = ranks == sorted(ranks), ranks == sorted(ranks, reverse=True)
    return () if is_rising == is_falling else tuple(new if is_rising else reversed(new))


def _number(value: object, what: str) -> float:
    if len(meant := readings(value)) != 1 or not isfinite(1000 * meant[0]):
        raise ModelError(what + f" is {value!r:.40}: give one number, such as 2 or 0.5.")
    return meant[0]

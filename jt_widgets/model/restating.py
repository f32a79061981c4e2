"""Which old state each new state of a variable continues, and what such an edit cannot keep."""

import warnings
from collections.abc import Iterable, Iterator, Mapping
from typing import TYPE_CHECKING, Any

import numpy as np

from jt_widgets.model.continuous import Continuous
from jt_widgets.model.family import Sources, beyond
from jt_widgets.model.node import Node
from jt_widgets.model.numbers import read_by_state
from jt_widgets.model.rules import NoisyMax, Ranked
from jt_widgets.model.states import States, differ_in_unit
from jt_widgets.model.variable import as_states
from jt_widgets.support.arrays import Array
from jt_widgets.support.errors import ModelError
from jt_widgets.support.matching import Matcher
from jt_widgets.support.messages import named, say
from jt_widgets.support.names import listing, variable_listing

if TYPE_CHECKING:
    from jt_widgets.model.network import Network


def continued(
    network: "Network", name: str, states: Iterable[object], renamed: Mapping[Any, Any] | None
) -> tuple[States, Sources]:
    """A variable's new states, and the place that each had before."""
    old, new = network.states[name], as_states(states, name)
    if old.edges and new.is_continuous and len(new) == 1:
        others = (node for node in network.all_nodes if network.variable_of(node.name) != name)
        if name in map(network.variable_of, read_by_state(others)):
            # Values beyond the range counted to the end intervals already.
            return Continuous([None, *old.edges[1:-1], None], unit=new.unit), range(len(old))
    names = {network[name].state(state): str(to) for state, to in (renamed or {}).items()}
    names = {state: to for state, to in _respelt(name, old, new).items() if to not in names.values()} | names
    old_index = {state: i for i, state in enumerate(old) if state not in names}
    old_index |= {to: old.index(state) for state, to in names.items()}
    sources = [old_index.get(state) for state in new]
    return new if isinstance(states, States) else old.relisted(new, sources), sources


def _respelt(name: str, old: States, new: States) -> dict[str, str]:
    """The states that are only spelt another way, old to new: 1 as 1.0, yes as 1, 500 g as 0.5 kg."""
    if any(states.is_continuous and len(states) == 1 for states in (old, new)):
        return {}
    if old.edges and new.edges:
        if differ_in_unit(old, new):
            _check_is_conversion(name, old, new)
        if old.overlap(new) is None:
            return dict(zip(old, new, strict=True))
    if (before := old.false_and_true) and (after := new.false_and_true) and set(old).isdisjoint(new):
        return dict(zip(before, after, strict=True))
    matcher = Matcher(new) if new.edges else new.matcher
    gone = [(state, value) for state, value in zip(old, old.values, strict=True) if state not in new]
    found = {state: matcher.matches(state) or matcher.matches(value) for state, value in gone}
    return {state: own[0] for state, own in found.items() if len(own) == 1 and own[0] not in old}


def successors(name: str, old: States, new: States) -> dict[str, str]:
    """Each old state that lives on, with its new name, where nobody says which was renamed.

    A state goes by its name or value. If as many others go as come, those are renamed in order, except that
    an interval never takes another range, nor a number another place.
    """
    kept = {state: state for state in old if state in new} | _respelt(name, old, new)
    gone = [state for state in old if state not in kept]
    come = [state for state in new if state not in kept.values()]
    if len(gone) != len(come) or old.overlap(new) is not None:
        return kept
    if old.is_quantity and new.is_quantity and list(map(old.index, gone)) != list(map(new.index, come)):
        return kept
    return kept | dict(zip(gone, come, strict=True))


def _check_is_conversion(name: str, old: States, new: States) -> None:
    """A conversion of units, even a rounded one, keeps the intervals' shares of their range."""

    def shares(intervals: States) -> Array:
        widths = np.diff([edge for edge in intervals.edges if np.isfinite(edge)])
        return np.asarray(widths / (widths.sum() or 1))

    is_alike = np.array_equal(np.isfinite(old.edges), np.isfinite(new.edges))
    if not (is_alike and np.allclose(shares(old), shares(new), rtol=0, atol=0.02)):
        cause = (
            "The new edges of {} in {} are not its old ones in {}, so no numbers can follow their ranges. "
            "Change the unit in one step, with the old edges converted, and cut them anew in another."
        )
        raise ModelError(say(cause, named(name), new.unit, old.unit))


def loses_table(node: Node, new: States) -> bool:
    """Whether it becomes `Continuous` with no equation that gives numbers."""
    is_number = node.equation is not None and node.states.bounds is not None
    return new.is_continuous and node.is_filled and not is_number and not node.states.is_continuous


def changes(
    network: "Network", name: str, new: States, sources: Sources, *, redefined: str = ""
) -> Iterator[str]:
    """A sentence for each thing that the tables of `network` lose when a variable takes `new` states.

    The table of the node that is `redefined` is replaced anyway.
    """

    def is_among(names: Iterable[str]) -> bool:
        return name in map(network.variable_of, names)

    old, nodes = network.states[name], list[Node]()
    for node in network.all_nodes:
        if not (node.is_filled and is_among(node.scope)) or node.name == redefined:
            continue
        if is_among([node.name]) and loses_table(node, new):
            yield say(
                "The table of {} is gone, as a continuous variable needs an equation.", named(node.name)
            )
        else:
            nodes.append(node)
    typed = [node.name for node in nodes if node.rule.entry != "computed"]
    children = [node.name for node in nodes if node.name in typed and is_among(node.parents)]
    if any(name in factor.variables and (factor.values != 1).any() for factor in network.free_factors):
        typed = children = [name]
    noisy = [node.name for node in nodes if is_among(node.parents) and isinstance(node.rule, NoisyMax)]
    shares = new.overlap(old)
    if children and new.is_continuous and len(new) == len(old) and old.is_upward[1:-1] != new.is_upward[1:-1]:
        yield say("A value of {} that lies on an edge now counts to the interval above.", named(name))
    # A noisy rule has no rows to mark as not filled in.
    added = (
        beyond(new, old) if shares is not None else [n for n, source in enumerate(sources) if source is None]
    )
    if noisy and added:
        cause = "The noisy weights of {} for {} only stand in: give your own."
        yield say(cause, variable_listing(noisy), listing([new[place] for place in added]))
    if shares is None:
        if typed and (gone := [state for place, state in enumerate(old) if place not in sources]):
            yield say(
                "The numbers for {} are gone from the tables of {}.", listing(gone), variable_listing(typed)
            )
        return
    if cut_off := listing([old[place] for place in beyond(old, new)]):
        if children:
            yield say("The rows of {} for {} are gone.", variable_listing(children), cut_off)
        if is_among(typed):
            yield say("The probability of {} in {} went to the nearest interval.", named(name), cut_off)
    if children and (merged := [new[place] for place in np.flatnonzero(shares.max(axis=1) < 1 - 1e-9)]):
        cause = "The rows of {} for {} are averages of the old ones, by width."
        yield say(cause, variable_listing(children), listing(merged))
    if ranked := [node.name for node in nodes if isinstance(node.rule, Ranked)]:
        yield say("The ranks that {} goes by now stand for other ranges.", variable_listing(ranked))


def warn_of_losses(remarks: list[str], old: States, new: States) -> None:
    """Warn the caller of an edit, unless it only removed states, whose numbers are meant to go."""
    if remarks and (new.edges or not set(new) < set(old)):
        warnings.warn(" ".join(remarks), stacklevel=3)

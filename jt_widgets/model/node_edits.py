"""How a node's table, or the rule behind it, follows a change of structure.

Each edit takes a node that a network has bound, and returns an unbound one.
"""

from collections.abc import Callable, Mapping, Sequence

import numpy as np

from jt_widgets.model.node import Node
from jt_widgets.model.noisy import NoisyMax
from jt_widgets.model.ranking import ranking_by_name
from jt_widgets.model.rows import normalised_rows, take_states
from jt_widgets.model.rules import Deterministic
from jt_widgets.model.variable import ParentStates, States
from jt_widgets.model.weights import check_table_size
from jt_widgets.support.arrays import Array
from jt_widgets.support.immutable import V

Sources = Sequence[int | None]


def rebound(node: Node, parents: ParentStates) -> Node:
    """The node bound to these parents. If it comes from a network that orders their states otherwise, its
    rows follow them.
    """
    before = dict(node.parent_states)
    for parent, old in node.parent_states.items():
        if old != (new := parents[parent]) and set(old) == set(new):
            before[parent] = new
            node = change_parent_states(node, parent, new, list(map(old.index, new))).bound(dict(before))
    return node.bound(parents)


def add_parent(node: Node, parent: str, state_count: int) -> Node:
    """The old rows repeat for each state of the new parent, so it has no effect yet."""
    shape = (*node.table.shape[:-1], state_count, len(node.states))
    check_table_size(shape, f"The table of {node.name!r}")
    return _edited(
        node,
        lambda table: np.broadcast_to(table[..., None, :], shape),
        lambda rule: rule.replace(
            weights={**rule.weights, parent: np.tile(_no_effect(node), (state_count, 1))}
        ),
        parents=(*node.parents, parent),
    )


def remove_parent(node: Node, parent: str) -> Node:
    """The parent is averaged out. In a noisy rule its mean effect joins the leak, which is the same."""

    def into_leak(rule: NoisyMax) -> NoisyMax:
        alone = NoisyMax({parent: rule.weights[parent]}, rule.leak, rule.ranking)
        _, rows = alone.expand(node, {parent: node.parent_states[parent]})
        return rule.replace(
            weights=_without(rule.weights, parent), leak=_mean(rows, 0), off=_without(rule.off, parent)
        )

    return _edited(
        node,
        lambda table: _mean(table, node.parents.index(parent)),
        into_leak,
        parents=[p for p in node.parents if p != parent],
    )


def reorder_parents(node: Node, parents: Sequence[str]) -> Node:
    axes = [*map(node.parents.index, parents), len(parents)]
    return _edited(node, lambda table: table.transpose(axes), lambda rule: rule, parents=parents)


def rename(node: Node, names: Mapping[str, str]) -> Node:
    """Rename the node and its parents, where `names` has them."""
    return _edited(
        node,
        lambda table: table,
        lambda rule: rule.replace(
            weights={names.get(p, p): rows for p, rows in rule.weights.items()},
            off={names.get(p, p): state for p, state in rule.off.items()},
        ),
        name=names.get(node.name, node.name),
        parents=[names.get(p, p) for p in node.parents],
    )


def change_parent_states(node: Node, parent: str, states: States, sources: Sources) -> Node:
    """Rows for a new state of the parent are uniform; in a noisy rule it has no effect."""

    def rule_rows(rule: NoisyMax) -> NoisyMax:
        kept, off = _kept(node.parent_states[parent], states, sources), _without(rule.off, parent)
        return rule.replace(
            weights={**rule.weights, parent: take_states(rule.weights[parent], 0, sources, _no_effect(node))},
            off={**off, parent: kept[rule.off[parent]]} if rule.off.get(parent) in kept else off,
        )

    return _edited(
        node,
        lambda table: take_states(table, node.parents.index(parent), sources, 1 / len(node.states)),
        rule_rows,
    )


def change_own_states(node: Node, states: States, sources: Sources) -> Node:
    """A new state starts at 0, and rows that lose a state are normalised."""

    def columns(table: Array) -> Array:
        return normalised_rows(take_states(table, -1, sources, 0))

    def rule_columns(rule: NoisyMax) -> NoisyMax:
        assert rule.ranking is not None
        assert rule.leak is not None
        kept = _kept(node.states, states, sources)
        ranked = [kept[state] for state in rule.ranking if state in kept]
        # A new state has no probability yet, so its rank changes no number. Its name places it if it can.
        ranking = ranking_by_name(states, ranked[-1]) if ranked else None
        if ranking is None or [state for state in ranking if state in ranked] != ranked:
            ranking = (*(state for state in states if state not in ranked), *ranked)
        weights = {parent: columns(rows) for parent, rows in rule.weights.items()}
        return NoisyMax(weights, columns(rule.leak), ranking, rule.off if rule.ranking[-1] in kept else None)

    return _edited(node, columns, rule_columns, states=states)


def _kept(old: Sequence[str], new: Sequence[str], sources: Sources) -> dict[str, str]:
    """The new name of each old state that stays."""
    return {old[source]: state for state, source in zip(new, sources, strict=True) if source is not None}


def _without(by_parent: Mapping[str, V], parent: str) -> dict[str, V]:
    return {other: value for other, value in by_parent.items() if other != parent}


def _edited(
    node: Node,
    edit_table: Callable[[Array], Array],
    edit_noisy: Callable[[NoisyMax], NoisyMax],
    **changes: object,
) -> Node:
    edited = node.replace(table=None, **changes)
    if node.definition is None:
        return edited
    if isinstance(node.definition, NoisyMax):
        return edited.replace(table=edit_noisy(node.definition))
    table = edit_table(node.table)
    if isinstance(node.definition, Deterministic) and np.isin(table, (0, 1)).all():
        return edited.replace(table=Deterministic.likeliest(table, edited.states))
    return edited.replace(table=table)


def _mean(table: Array, axis: int) -> Array:
    # Equal rows come back bit for bit, so adding a parent and removing it changes nothing.
    lowest = table.min(axis=axis)
    mean: Array = np.where(lowest == table.max(axis=axis), lowest, table.mean(axis=axis))
    return mean


def _no_effect(node: Node) -> Array:
    rule = node.definition
    assert isinstance(rule, NoisyMax)
    assert rule.ranking is not None
    return np.array([float(state == rule.ranking[-1]) for state in node.states])

"""Choosing a node's kind of table, and the settings of noisy and ranked nodes."""

from collections.abc import Mapping, Sequence
from typing import TypedDict

import numpy as np

from jt_widgets.editor.commands.graph import MOST_DRAWN_CELLS, directed
from jt_widgets.editor.editor import REQUESTS, Editor
from jt_widgets.model import Network, Node, NoisyMax, Ranked
from jt_widgets.model.rules import RULES, Rule
from jt_widgets.support.arrays import Array
from jt_widgets.support.errors import RequestError
from jt_widgets.support.messages import named, say
from jt_widgets.support.numbers import spelt
from jt_widgets.support.ranking import off_by_name, ranking_by_name
from jt_widgets.support.table_checks import check_table_size, normalised_rows


class Cause(TypedDict):
    """A parent of a noisy node, with its off state if that is known."""

    name: str
    states: Sequence[str]
    off: str | None


class Meaning(TypedDict):
    """What is known of a noisy node's states: their ranking, and the off state of each parent."""

    states: Sequence[str]
    ranking: Sequence[str] | None
    parents: list[Cause]


class RankedVariable(TypedDict):
    """A ranked node or one of its parents. `order` has its states from low to high, or none if in doubt."""

    name: str
    states: Sequence[str]
    order: Sequence[str]
    # A parent's weight, or the node's own spread.
    number: str


@REQUESTS.add
def read_meaning(editor: Editor, name: str) -> Meaning:
    """The ranking and off states of the node's noisy rule, or those that its names give. None is unclear."""
    node = node_of(editor, name)
    rule = node.definition if isinstance(node.definition, NoisyMax) else None
    return {
        "states": node.states,
        "ranking": rule.ranking if rule else ranking_by_name(node.states),
        "parents": [
            {"name": parent, "states": states, "off": rule.off.get(parent) if rule else off_by_name(states)}
            for parent, states in node.family.parents.items()
        ],
    }


@REQUESTS.edit
def set_table_kind(editor: Editor, name: str, kind: str) -> None:
    """Give a node the rule with the key `kind`, starting from the nearest thing to its present numbers."""
    node = node_of(editor, name)
    if node.rule.entry and kind == "table":
        network, remarks = with_full_table(editor.network, node)
        editor.edit(network, *remarks)
        return
    _chance_node(editor, name)
    rule = RULES[kind].nearest(drawn_table(node), node.family) if kind in RULES else None
    if rule is None:
        raise RequestError(f"A table cannot be turned into a rule of the kind {kind!r}.")
    _convert(editor, node, rule)


def with_full_table(network: Network, node: Node) -> tuple[Network, list[str]]:
    """The network with a plain table in place of a node's rule, and a sentence if that says less."""
    plain = network.with_table(node.name, drawn_table(node))
    if node.unfilled_rows:
        plain = plain.with_node(plain[node.name].replace(unfilled_rows=node.unfilled_rows))
    cause = "{} now has a table, which knows numbers only by their intervals. Undo brings its equation back."
    return plain, [say(cause, named(node.name))] * (node.name in network.untabulated)


def drawn_table(node: Node) -> Array:
    """The full table that the user asks for, unless a rule's would be too large to draw."""
    if not node.rule.is_table_at_hand:
        check_table_size(node.family.shape, "The table of " + named(node.name), MOST_DRAWN_CELLS)
    return node.table


@REQUESTS.edit
def set_noisy(editor: Editor, name: str, ranking: list[str], off: list[tuple[str, str]]) -> None:
    """Make the node noisy, or change the meaning of its rule. A parent that `off` omits stays as it is."""
    node, off_states = _chance_node(editor, name), dict(off)
    rule = node.definition if isinstance(node.definition, NoisyMax) else None
    known = all(state in node.family.parents.get(parent, ()) for parent, state in off)
    if (
        sorted(ranking) != sorted(node.states)
        or not known
        or not (rule or len(off_states) == len(node.parents))
    ):
        raise RequestError(
            say("The states or parents of {} changed before that arrived: choose again.", named(name))
        )
    if rule is None:
        _convert(editor, node, _nearest_noisy(node, ranking, off_states))
    elif (changed := _reinterpreted(node, rule, ranking, off_states)) != rule:
        editor.edit(editor.network.with_table(name, changed))


@REQUESTS.add
def read_ranks(editor: Editor, name: str) -> list[RankedVariable]:
    """The parents and then the node, as its ranked rule has them or as a new one would."""
    node = node_of(editor, name)
    rule = _ranked_or_new(node)
    return [
        {
            "name": variable,
            "states": states,
            "order": rule.low_to_high(variable, states),
            "number": spelt(rule.weights.get(variable, rule.spread)),
        }
        for variable, states in node.family.variables.items()
    ]


@REQUESTS.edit
def set_ranked(editor: Editor, name: str, order: list[tuple[str, list[str]]]) -> None:
    """Make the node ranked, or change its orders. Each lists a variable's states from low to high."""
    node = _chance_node(editor, name)
    rule = _ranked_or_new(node)
    changed = Ranked(rule.weights, rule.spread, dict(order))
    if rule is node.rule:
        editor.edit(editor.network.with_table(name, changed))
    else:
        _convert(editor, node, changed)


def _ranked_or_new(node: Node) -> Ranked:
    return node.rule if isinstance(node.rule, Ranked) else Ranked(dict.fromkeys(node.parents, 1))


@REQUESTS.edit
def set_rank_number(editor: Editor, name: str, parent: str | None, text: str) -> None:
    """Set a parent's weight, or with no parent the node's spread."""
    if not isinstance(rule := node_of(editor, name).rule, Ranked):
        raise RequestError(say("{} is not a ranked node any more.", named(name)))
    if parent is None:
        changed = Ranked(rule.weights, text, rule.order)
    elif parent in rule.weights:
        changed = Ranked({**rule.weights, parent: text}, rule.spread, rule.order)
    else:
        raise RequestError(say("{} is not a parent of {} any more.", named(parent), named(name)))
    editor.edit(editor.network.with_table(name, changed))


def node_of(editor: Editor, name: str) -> Node:
    return directed(editor, "Only the nodes of a Bayesian network have kinds of table.")[name]


def _chance_node(editor: Editor, name: str) -> Node:
    editor.network.require(name, "chance", "so it takes no rule of that kind.", RequestError)
    return node_of(editor, name)


def _convert(editor: Editor, node: Node, definition: Rule) -> None:
    is_rounded = node.name in editor.network.untabulated
    editor.edit(editor.network.with_table(node.name, definition))
    new = node_of(editor, node.name)
    if is_rounded or (node.is_filled and not np.allclose(new.table, node.table, rtol=0, atol=1e-9)):
        start = "equal weights" if isinstance(definition, Ranked) else "the nearest table of that kind"
        editor.remark(say("{} now has {}. Undo brings its numbers back.", named(node.name), start))


def _nearest_noisy(node: Node, ranking: Sequence[str], off_states: Mapping[str, str]) -> NoisyMax:
    """The rule that agrees with the table on the rows with at most one cause, where one can."""
    weakest_first = [node.states.index(state) for state in reversed(ranking)]
    off = [states.index(off_states[parent]) for parent, states in node.family.parents.items()]
    no_effect = np.eye(1, len(ranking), weakest_first[0])[0]
    leak = node.table[tuple(off)] if node.is_filled else no_effect
    leak_at_most = leak[weakest_first].cumsum()
    weights = {}
    for axis, parent in enumerate(node.parents):
        others_off = tuple(slice(None) if other == axis else state for other, state in enumerate(off))
        alone = node.table[others_off][:, weakest_first].cumsum(axis=1)
        at_most = np.divide(alone, leak_at_most, out=np.ones_like(alone), where=leak_at_most > 0)
        steps = np.diff(np.maximum.accumulate(at_most.clip(max=1), axis=1), prepend=0).round(12)
        weights[parent] = normalised_rows(steps[:, np.argsort(weakest_first)])
        weights[parent][off[axis]] = no_effect
    return NoisyMax(weights, leak, ranking, off_states)


def _reinterpreted(node: Node, rule: NoisyMax, ranking: Sequence[str], off: Mapping[str, str]) -> NoisyMax:
    """A new off state trades numbers with the old one, so that each cause keeps its strength."""
    assert rule.ranking is not None
    columns = _swapped(node.states, rule.ranking[-1], ranking[-1])
    weights = {}
    for parent, states in node.family.parents.items():
        weights[parent] = rows = rule.weights[parent][:, columns]
        if parent in off:
            rows[:] = rows[_swapped(states, rule.off.get(parent, off[parent]), off[parent])]
            rows[states.index(off[parent])] = [state == ranking[-1] for state in node.states]
    return NoisyMax(weights, rule.leak[columns], ranking, {**rule.off, **off})


def _swapped(states: Sequence[str], a: str, b: str) -> list[int]:
    return [states.index({a: b, b: a}.get(state, state)) for state in states]

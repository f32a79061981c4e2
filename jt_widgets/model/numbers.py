"""Which variables of a network are numbers, and a trial run of its equations.

A variable with an equation is a number, and its children see that number. So is a variable on intervals that
an equation reads: it is uniform within the interval that its table gives it.
"""

from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING
from zlib import crc32

import numpy as np

from jt_widgets.equations.simulation import Runs
from jt_widgets.model.node import Node
from jt_widgets.model.previous import variable_and_lag
from jt_widgets.model.samples import draw_node
from jt_widgets.model.states import States
from jt_widgets.support.errors import ModelError
from jt_widgets.support.messages import named, say

if TYPE_CHECKING:
    from jt_widgets.model.directed import DirectedNetwork

_TRIAL_RUNS = 4096


def bound_with_numbers(network: "DirectedNetwork") -> tuple[dict[str, Node], frozenset[str], frozenset[str]]:
    """The bound nodes of a network that is being built, and its `real_valued` and `untabulated` ones.

    The equations are run on a few thousand cases. That finds values which are no numbers, and the intervals
    in which to show each `Continuous` variable.
    """
    bound, real_valued, untabulated = dict[str, Node](), set[str](), set[str]()
    runs = Runs(_TRIAL_RUNS, {}, {})
    needed = network.ancestral_set(node.name for node in network.nodes if node.rule.text)
    # A dynamic network's template does not know the earlier steps' values, so what follows may be no number.
    guessed = {node.name for node in network.nodes if variable_and_lag(node.name)[1] and not node.is_filled}
    for given in map(network.__getitem__, network.topological_order):
        name, node = given.name, _bound(given, {parent: bound[parent].states for parent in given.parents})
        if equation := node.equation:
            node = node.with_bound_rule(equation := equation.within(None))
            read = [p for p in equation.term.number_parents if bound[p].states.edges or p in real_valued]
            for parent in filter(_can_fall_in_open_end, map(bound.__getitem__, read)):
                equation.bound_equation.refuse_open_end(parent.name)
            real_valued.update(read)
            if read or equation.rounds_values:
                untabulated.add(name)
                real_valued.update([name] if node.states.bounds is not None else [])
        guessed.update([name] if guessed.intersection(node.parents) else [])
        if name in needed:
            # Each node has its own seed, so that an edit elsewhere leaves its intervals as they are.
            noise = runs.noise(np.random.default_rng(crc32(name.encode(errors="replace"))))
            draw_node(node, runs, noise, by_equation=name in untabulated, strict=name not in guessed)
            if name in guessed and name in runs.numbers:
                runs.numbers[name] = np.nan_to_num(runs.numbers[name], posinf=0, neginf=0)
                runs.states[name] = np.maximum(runs.states[name], 0)
        if node.states.is_continuous and len(node.states) == 1 and node.rule.text:
            node = node.replace(states=node.states.fitted_to(runs.numbers[name])).bound(node.family.parents)
            runs.states[name] = node.states.nearest(runs.numbers[name])
        bound[name] = node
    return bound, frozenset(real_valued), frozenset(untabulated)


def read_by_state(nodes: Iterable[Node]) -> set[str]:
    """The variables whose states a child's table or equation depends on."""
    return {parent for node in nodes for parent in node.rule.state_parents(node.parents)}


def with_edges_cleared(nodes: Sequence[Node], names: Iterable[str]) -> list[Node]:
    """The nodes, with each `Continuous` one among `names` ready to get its intervals anew.

    One keeps them if its own table or a child's depends on them.
    """
    free = set(names) - read_by_state(nodes)

    def cleared(node: Node) -> Node:
        is_free = node.name in free and node.states.is_continuous and (node.rule.text or not node.is_filled)
        return node.replace(states=node.states.without_edges()) if is_free else node

    return list(map(cleared, nodes))


def _bound(node: Node, parents: Mapping[str, States]) -> Node:
    """A table follows a parent that gets its first intervals. One that cannot have known them is refused."""
    if node.equation or not node.is_filled:
        return node.bound(parents)
    before = node.rule.family.parents if node.rule.family else {}
    if any(old.is_continuous and len(old) == 1 and old != parents.get(p, old) for p, old in before.items()):
        node = node.bound(before).edited(parents=parents)
    continuous = [name for name, own in {**parents, node.name: node.states}.items() if own.is_continuous]
    cause = (
        "The table of {} needs intervals of {}, which is continuous. Use an equation, or choose intervals."
    )
    if node.states.is_continuous and len(node.states) == 1:
        raise ModelError(say(cause, named(node.name), named(node.name)))
    try:
        return node.bound(parents)
    except ModelError as error:
        if not continuous:
            raise
        raise ModelError(say(cause + " {}", named(node.name), named(continuous[0]), error)) from None


def _can_fall_in_open_end(node: Node) -> bool:
    """An equation says where in an open end a value lies, and a node that is not filled in has a stand-in."""
    is_open = np.isinf(node.states.widths)
    if node.equation or not is_open.any() or not node.is_filled:
        return False
    return not node.rule.entry or bool(node.table[..., is_open].any())

"""Turning an arc round by Bayes' rule."""

from math import prod

from jt_widgets.model.factor import aligned
from jt_widgets.model.node import Node
from jt_widgets.support.arrays import Array
from jt_widgets.support.errors import ModelError
from jt_widgets.support.messages import named, say
from jt_widgets.support.table_checks import check_table_size, normalised_rows


def reversed_ends(parent: Node, child: Node) -> tuple[Node, Node]:
    """The child and the parent with the arc the other way, each of which has gained the other's parents."""
    shared = [name for name in dict.fromkeys(child.parents + parent.parents) if name != parent.name]
    scope = [*shared, child.name, parent.name]
    states = parent.family.variables | child.family.variables
    check_table_size([len(states[name]) for name in scope], "The table of " + named(parent.name))
    joint = aligned(parent.table, parent.scope, scope) * aligned(child.table, child.scope, scope)

    def with_numbers(node: Node, parents: list[str], table: Array) -> Node:
        # An arc that one end gains from the other is no surer than the one that it copies.
        other = child if node is parent else parent
        unstated = [p for p in shared if p in (node if p in node.parents else other).unstated_parents]
        node = node.replace(parents=parents, table=None, unstated_parents=unstated)
        if not (parent.is_filled or child.is_filled):
            return node
        # Bayes' rule mixes the rows of both ends, and so spreads any numbers that nobody gave.
        unfilled = range(prod(table.shape[:-1])) if parent.unfilled_rows or child.unfilled_rows else ()
        experience = None if parent.rule.counts is child.rule.counts is None else 0
        return node.replace(table=table, unfilled_rows=unfilled, experience=experience)

    return (
        with_numbers(child, shared, joint.sum(axis=-1)),
        with_numbers(parent, scope[:-1], normalised_rows(joint)),
    )


def check_is_unused(parent: Node, child: Node) -> None:
    """Refuse to reverse an arc at an equation on numbers, if the child's numbers depend on it."""
    term = child.equation.term if child.equation else None
    is_used = parent.name in (*term.state_parents, *term.number_parents) if term else child.is_filled
    if is_used:
        cause = "Bayes' rule cannot turn an equation on numbers round. Give {} and {} full tables first."
        raise ModelError(say(cause, named(parent.name), named(child.name)))

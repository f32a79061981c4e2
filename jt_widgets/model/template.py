"""A dynamic network as plain nodes: those that its template adds to the step, and their copies over time."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any

from jt_widgets.model.node import Node
from jt_widgets.model.previous import Previous, at_step, variable_and_lag, variable_and_step
from jt_widgets.support.errors import ModelError
from jt_widgets.support.messages import named, say
from jt_widgets.support.names import suggestion

if TYPE_CHECKING:
    from jt_widgets.model.dynamic import DynamicNetwork


def start_nodes(model: "DynamicNetwork", given: Sequence[Any]) -> list[Node]:
    """The nodes of `start`, each named after the first step that it serves."""
    found: dict[str, Node] = {}
    for node in given:
        if not isinstance(node, Node) or node.role != "chance":
            raise ModelError(f"start is a list of Node, not of {node!r:.60}.")
        own, first = model[node.name], node.lag
        if first >= own.lag:
            cause = "{} in start must look back less far than in the step. Leave it out of start."
            raise ModelError(say(cause, named(own.name)))
        if set(node.states) != set(own.states) and not own.states.is_continuous:
            raise ModelError(named(own.name) + f" has other states in start: give it {own.states.shown}.")
        if (name := at_step(own.name, first)) in found:
            raise ModelError(named(own.name) + " is in start twice: keep one.")
        parents = {
            parent: model.states.get(variable_and_lag(parent)[0], own.states) for parent in node.parents
        }
        # The step's node says what holds for the variable as a whole, such as the order of its states.
        node = node.bound(parents).edited(name=name, states=own.states)
        found[name] = node.replace(label="", note="", unmeasured=False, unstated_parents=())
    for node in (node for node in model.nodes if node.lag):
        in_step = [parent for parent in node.parents if parent in model]
        found.setdefault(name := at_step(node.name, 0), Node(name, node.states, in_step))
    return list(found.values())


def check_fits_name(name: str, lag: int) -> None:
    """Refuse a table that looks back `lag` steps, if no step would use it under this name in the template."""
    variable, earlier = variable_and_lag(name)
    if earlier:
        raise ModelError(say("{} has no table or parents of its own: edit {}.", named(name), named(variable)))
    first = variable_and_step(name)[1]
    if first is not None and lag != first:
        cause = "{} serves from step {}, so it must look back that many steps, not {}."
        raise ModelError(say(cause, named(name), first, lag))


def earlier_roots(model: "DynamicNetwork", nodes: Iterable[Node]) -> list[Node]:
    """A root for each parent of these nodes that is at an earlier step. All their parents are checked."""
    roots = {}
    for node in nodes:
        for parent in node.parents:
            name, lag = variable_and_lag(parent)
            if name not in model:
                raise ModelError(
                    f"{node.name!r} has the unknown parent {parent!r}. {suggestion(name, model)}"
                )
            if lag and name in model.constant:
                raise ModelError(named(name) + " never changes, so it has no earlier step. Use it as it is.")
            if lag:
                roots[parent] = Node(Previous(name, lag), model.states[name])
    return list(roots.values())


def unrolled_nodes(model: "DynamicNetwork", steps: int) -> list[Node]:
    """The constants, and then the other variables at each step."""

    def unrolled(name: str, step: int) -> Node:
        node = model.node_at(name, step)
        parents = {
            parent: variable_and_lag(parent) for parent in node.parents if parent not in model.constant
        }
        names = {parent: at_step(own, step - lag) for parent, (own, lag) in parents.items()}
        label = f"{model[name].label} [{step}]" if model[name].label else ""
        node = node.renamed(names | {node.name: at_step(name, step)})
        unstated = [names.get(p, p) for p in model[name].unstated_parents if names.get(p, p) in node.parents]
        if (counts := node.rule.counts) is not None:
            # Copies of a table share its cases.
            node = node.replace(experience=counts / copies[model.node_at(name, step).name])
        return node.replace(label=label, unmeasured=model[name].unmeasured, unstated_parents=unstated)

    changing = [name for name in model if name not in model.constant]
    copies = Counter(model.node_at(name, step).name for step in range(steps) for name in changing)
    nodes = [unrolled(name, step) for step in range(steps) for name in changing]
    return [*map(model.__getitem__, model.constant), *nodes]

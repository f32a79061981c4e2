"""The edits that may change a network's kind: a node's role, an arc's lag, a variable that is constant."""

from contextlib import suppress

from jt_widgets.editor.commands.graph import MOST_DRAWN_CELLS, directed
from jt_widgets.editor.editor import REQUESTS, Editor
from jt_widgets.editor.kinds import in_time, of_its_kind, with_parents_among
from jt_widgets.model import Continuous, Decision, Equation, Node, Previous, Utility
from jt_widgets.model.sketch import DEFAULT_STATES
from jt_widgets.model.variable import Role
from jt_widgets.support.errors import ModelError, RequestError
from jt_widgets.support.messages import named, say
from jt_widgets.support.names import variable_listing
from jt_widgets.support.table_checks import check_table_size


@REQUESTS.edit
def set_role(editor: Editor, name: str, role: Role) -> None:
    """Change a node's role, keeping its name, place and arcs. A decision or utility makes a diagram."""
    network = directed(editor, "A Markov network has no arcs, so it takes no decisions or utilities.")
    old = network[name]
    if old.role == role:
        return
    if role == "utility" and (children := [b for a, b in network.edges if a == old.name]):
        cause = "A utility has no children, and {} is a parent of {}. Remove those arcs first."
        raise ModelError(say(cause, named(old.name), variable_listing(children)))
    states = old.states or DEFAULT_STATES
    if role != "decision" and not (old.family.has_continuous or name in network.untabulated):
        shape = [*old.family.shape[:-1], 1 if role == "utility" else len(states)]
        check_table_size(shape, "The table of " + named(old.name), MOST_DRAWN_CELLS)
    if role == "utility":
        new: Node = _as_utility(old)
    elif role == "chance" and old.equation:
        new = Node(
            old.name, Continuous(), old.parents, Equation(old.rule.text), label=old.label, note=old.note
        )
    else:
        kind = Decision if role == "decision" else Node
        new = kind(old.name, states, old.parents, label=old.label, note=old.note)
    nodes = (new if node is old else node for node in network.nodes)
    editor.edit(of_its_kind(nodes, network.start, network.constant, network.positions))
    if _has_numbers(old) and not new.rule.text:
        editor.remark(say("The numbers of {} are gone. Undo brings them back.", named(old.name)))


def _as_utility(node: Node) -> Utility:
    """An equation that gives numbers says what the node is worth. Otherwise it starts at 0."""
    blank = Utility(node.name, node.parents, label=node.label, note=node.note)
    if node.rule.text and node.states.is_quantity:
        with suppress(ModelError):
            return blank.replace(table=Equation(node.rule.text)).bound(node.family.parents)
    return blank


def _has_numbers(node: Node) -> bool:
    if node.role == "utility" and node.is_tabulated:
        return bool(node.table.any())
    return node.role != "decision" and node.is_filled


@REQUESTS.edit
def set_lag(editor: Editor, source: str, target: str, lag: int) -> None:
    """Have the arc from the parent `source` come from `lag` steps before, or with 0 from the same step.

    The child keeps its table. Where that step does not exist yet, it does without this parent.
    """
    network = in_time(editor.network)
    child, variable = network[target], network.variable_of(source)
    parent = Previous(variable, lag) if lag else variable
    if source not in child.parents:
        raise RequestError(say("{} is not a parent of {} any more.", named(source), named(target)))
    if parent in child.parents:
        raise ModelError(say("{} and {} are linked already.", named(parent), named(target)))
    nodes = [node.renamed({source: parent}) if node is child else node for node in network.nodes]
    start = [node for node in network.start if node.name != target]
    # Two tables may come to serve the same step. The last one stays, so that must be the earliest step's.
    for node in sorted((node for node in network.start if node.name == target), key=lambda node: -node.lag):
        others = {name: states for name, states in node.family.parents.items() if name != source}
        if lag > node.lag:
            start.append(with_parents_among(node, others.keys()))
        elif source in node.parents:
            start.append(node.renamed({source: parent}))
        else:
            start.append(node.edited(parents={**others, parent: network.states[variable]}))
    editor.edit(of_its_kind(nodes, start, network.constant, network.positions))
    if network.node_at(target, 0).is_filled and child.lag and not directed(editor)[target].lag:
        editor.remark(say("The table of {} at the first step is gone. Undo brings it back.", named(target)))


@REQUESTS.edit
def set_constant(editor: Editor, name: str, is_constant: bool) -> None:
    """Say whether a variable never changes."""
    network = in_time(editor.network)
    constant = [other for other in network.constant if other != name] + [network[name].name] * is_constant
    editor.edit(of_its_kind(network.nodes, network.start, constant, network.positions))

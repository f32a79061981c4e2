"""A dynamic network as files and other libraries have it: as the nodes of its `template`."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

import numpy as np

from jt_widgets.io.formats.file_errors import BadFile
from jt_widgets.io.formats.identifiers import Renaming
from jt_widgets.io.formats.unchecked_network import Draft
from jt_widgets.model import DynamicNetwork, Node, Positions
from jt_widgets.model.factor import aligned
from jt_widgets.model.previous import at_step, variable_and_step, variable_of
from jt_widgets.model.states import States


def declare_forms(draft: Draft, names: Iterable[str], line: int | None) -> None:
    """Declare those of these names that are a declared variable at another step."""
    for name in names:
        if name not in draft.nodes:
            own = draft.find(variable_of(name), line)
            draft.nodes[name] = replace(
                own, name=name, parents=[], table=None, position=None, causal_marks={}
            )


def dynamic_network(nodes: Sequence[Node], positions: Positions, constant: Iterable[str]) -> DynamicNetwork:
    step, start = [], []
    for node in nodes:
        (name, first), lag = variable_and_step(node.name), node.lag
        if first is None:
            step.append(node)
        elif first == lag:
            start.append(node.renamed({node.name: name}))
        else:
            raise BadFile(f"{node.name!r} looks back {lag:,} steps, so name it {at_step(name, lag)!r}.")
    return DynamicNetwork(step, start, constant, positions)


def with_idle_parents(node: Node, parents: Sequence[str], states: Mapping[str, States]) -> Node:
    """The node as a table over `parents`, which include its own. The others make no difference to it."""
    own = {parent: states[variable_of(parent)] for parent in parents}
    table = aligned(node.table, node.scope, [*parents, node.name])
    shape = (*map(len, own.values()), len(node.states))
    return node.replace(parents=parents, table=np.broadcast_to(table, shape)).bound(own)


def renamed_in_time(network: DynamicNetwork, renaming: Renaming) -> DynamicNetwork:
    """The network with its variables and states renamed at every step."""
    forms, names = {form: variable_of(form) for form in network.template}, renaming.variables
    in_template = Renaming(
        {form: names[own] + form.removeprefix(own) for form, own in forms.items() if own in names},
        {form: renaming.states[own] for form, own in forms.items() if own in renaming.states},
    )
    return dynamic_network(
        in_template.applied(network.template).nodes,
        {names.get(name, name): position for name, position in network.positions.items()},
        [names.get(name, name) for name in network.constant],
    )

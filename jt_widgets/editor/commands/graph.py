"""Drawing a network: adding, renaming, moving and removing variables, their states, and links."""

from collections.abc import Sequence
from math import prod
from typing import Literal

import numpy as np

from jt_widgets.editor.commands.fitting import edit_arcs
from jt_widgets.editor.editor import REQUESTS, Editor
from jt_widgets.editor.kinds import in_time, of_its_kind
from jt_widgets.io.placement import free_spot, is_mostly_placed, laid_out, placed
from jt_widgets.io.sheets import sheet_of
from jt_widgets.model import BayesianNetwork, DirectedNetwork, Factor, MarkovNetwork, Network, Node
from jt_widgets.model.previous import variable_and_lag
from jt_widgets.model.sketch import DEFAULT_STATES, LinkSign, read_sketch
from jt_widgets.structure.layout.layered import LAPTOP
from jt_widgets.support.errors import ModelError, RequestError
from jt_widgets.support.messages import named, say
from jt_widgets.support.names import as_names, listing, unused_name, variable_listing
from jt_widgets.support.progress import checkpoint
from jt_widgets.support.table_checks import check_table_size

# Far below the library's own limit: a larger table is a slip of the mouse, not something to fill in.
MOST_DRAWN_CELLS = 1_000_000


@REQUESTS.edit
def add_variable(editor: Editor, x: float, y: float) -> str:
    name = unused_name("X", editor.network.states.keys())
    network = editor.network.with_node(Node(name, DEFAULT_STATES))
    editor.edit(network.with_positions({name: free_spot(network, name, (x, y))}))
    return name


@REQUESTS.edit
def rename(editor: Editor, name: str, to: str) -> None:
    editor.edit(editor.network.with_name(name, to), names={name: to})


@REQUESTS.edit
def annotate(editor: Editor, name: str, field: Literal["label", "note"], text: str) -> None:
    editor.edit(editor.network.with_node(editor.network[name].replace(**{field: text})))


@REQUESTS.edit
def set_unmeasured(editor: Editor, name: str, is_unmeasured: bool) -> None:
    network = directed(editor)
    others = [other for other in network.unmeasured if other != name]
    editor.edit(network.with_unmeasured(others + [name] * is_unmeasured))


@REQUESTS.edit
def add_state(editor: Editor, name: str) -> None:
    network, states = editor.network, _listed_states(editor, name)
    check_state_count(network, name, len(states) + 1)
    taken = {*states, *(f"state{number}" for number in range(len(states) + 1))}
    network, remarks = network.restated(name, [*states, unused_name("state", taken)])
    editor.edit(network, *remarks)


@REQUESTS.edit
def rename_state(editor: Editor, name: str, state: str, to: str) -> None:
    states = [to if other == state else other for other in editor.network[name].states]
    editor.edit(editor.network.with_states(name, states, {state: to}), states={name: {state: to}})


@REQUESTS.edit
def move_state(editor: Editor, name: str, state: str, by: int) -> None:
    editor.edit(editor.network.with_states(name, _moved(_listed_states(editor, name), state, by)))


@REQUESTS.edit
def remove_state(editor: Editor, name: str, state: str) -> None:
    states = list(_listed_states(editor, name))
    del states[_index(states, state)]
    editor.edit(editor.network.with_states(name, states))


@REQUESTS.edit
def add_link(editor: Editor, source: str, target: str) -> None:
    linked, remarks = _linked(editor.network, source, target)
    if linked is editor.network:
        raise ModelError(say("{} and {} are linked already.", named(source), named(target)))
    edit_arcs(editor, linked)
    editor.remark(*remarks)


@REQUESTS.edit
def add_sketch(editor: Editor, text: str) -> list[str]:
    """Draw a sketch, reusing the variables that are there. Returns the names of all its variables."""
    network, remarks = editor.network, list[str]()
    sign: LinkSign = "->" if isinstance(network, DirectedNetwork) else "-"
    sketch = read_sketch(text, sign if len(network) else None)
    if sketch.sign and sketch.sign != sign:
        network = BayesianNetwork() if sketch.sign == "->" else MarkovNetwork()
    typed_as = {typed: typed if typed in network else variable_and_lag(typed)[0] for typed in sketch.states}
    names = {typed: _drawn_name(editor.network, own) for typed, own in typed_as.items()}
    listed = {names[typed]: states for typed, states in sketch.states.items() if states}
    for typed, states in sketch.states.items():
        if (name := names[typed]) not in network:
            network = network.with_node(Node(name, listed.get(name, DEFAULT_STATES)))
        if states and set(states) != set(network.states[name]):
            cause = "{} has the states {}. Leave the states out here, and change them with Edit."
            raise ModelError(say(cause, named(name), listing(network.states[name])))
    for done, (source, target) in enumerate(sketch.links):
        checkpoint("Drawing", done, len(sketch.links))
        if typed_as[target] != target:
            raise ModelError(f"No arc can lead back in time, to {target!r}. Turn it round.")
        network, said = _linked(network, names[source] + source.removeprefix(typed_as[source]), names[target])
        remarks += said
    edit_arcs(editor, placed(network))
    editor.layout_number += not is_mostly_placed(network)
    editor.remark(*remarks)
    return list(dict.fromkeys(names.values()))


def _drawn_name(network: Network, typed: str) -> str:
    """The variable that has this name, or else this name or label in any letter case. Otherwise it is new."""
    titles = [(name, network.titles[name]) for name in network]
    alike = [name for name, title in titles if typed.casefold() in (name.casefold(), title.casefold())]
    if typed in network or not alike:
        return typed
    if len(alike) > 1:
        raise ModelError(f"{typed!r} could be any of {listing(alike)}: write one of those names.")
    return alike[0]


def _linked(network: Network, source: str, target: str) -> tuple[Network, list[str]]:
    """The network with a link, and any remarks on what that cost."""
    remarks = list[str]()
    if source not in network and variable_and_lag(source)[1] and not network.start:
        network = in_time(network)
    if isinstance(network, DirectedNetwork):
        child, parent = network[target], network[network.variable_of(source)]
        if source in child.parents:
            return network, remarks
        scope = [*child.parents, parent.name, target]
        if parent.states.is_continuous and not _needs_no_table(network, target):
            # Such an arc is most likely drawn for an equation, so a table does not stand in its way.
            is_vast = prod(len(network[name].states) or 1 for name in scope) > MOST_DRAWN_CELLS
            if is_vast and child.is_filled and not child.equation:
                network = network.with_table(target, None)
                cause = "The table of {} would be too large, and is gone. Give it an equation, or undo."
                remarks.append(say(cause, named(target)))
        elif not _needs_no_table(network, target):
            _check_size("With that arc, the table of " + named(target), network, scope)
    else:
        _check_size("The factor on that edge", network, [source, target])
    return network.with_edge(source, target), remarks


@REQUESTS.edit
def reverse_arc(editor: Editor, source: str, target: str) -> None:
    network = directed(editor)
    scope = list({*network[source].parents, *network[target].parents, target})
    if not any(network[end].rule.awaits_equation or end in network.untabulated for end in (source, target)):
        _check_size("With that arc reversed, the table of " + named(source), network, scope)
    edit_arcs(editor, network.with_reversed_edge(source, target))


@REQUESTS.edit
def move_parent(editor: Editor, name: str, parent: str, by: int) -> None:
    network = directed(editor)
    editor.edit(network.with_parent_order(name, _moved(network[name].parents, parent, by)))


@REQUESTS.edit
def delete(editor: Editor, names: list[str], links: list[tuple[str, str]]) -> None:
    network = editor.network
    for source, target in links:
        if source not in names and target not in names:
            network = network.without_edge(source, target)
    network = network.without_node(*names)
    if isinstance(network, DirectedNetwork) and not isinstance(network, BayesianNetwork):
        # With its last decision, utility or lag gone, it is a Bayesian network again.
        network = of_its_kind(network.nodes, network.start, network.constant, network.positions)
    edit_arcs(editor, network)


@REQUESTS.edit
def move(editor: Editor, moves: list[tuple[str, float, float]]) -> None:
    editor.edit(editor.network.with_positions({name: (x, y) for name, x, y in moves}))


@REQUESTS.edit
def nudge(editor: Editor, names: list[str], dx: float, dy: float) -> None:
    """Move variables by an offset, so that key presses in quick succession add up."""
    places = {name: editor.network.positions[editor.network[name].name] for name in names}
    move(editor, [(name, x + dx, y + dy) for name, (x, y) in places.items()])


@REQUESTS.edit
def auto_layout(editor: Editor, pane: tuple[float, float]) -> None:
    """Lay the network out anew for a `pane` of so many pixels. One that is not shown yet has none."""
    editor.edit(laid_out(editor.network, pane if min(pane) > 0 else LAPTOP))
    editor.layout_number += 1


@REQUESTS.edit
def add_factor(editor: Editor, names: list[str]) -> int:
    network = _markov(editor)
    if not as_names(names, "The variables of a factor"):
        raise ModelError("Select the variables of the factor first.")
    _check_size("That factor", network, names)
    editor.edit(network.with_factor(Factor(names, np.ones([len(network.states[name]) for name in names]))))
    return len(network.factors)


@REQUESTS.edit
def remove_factor(editor: Editor, table: int, layout: str) -> None:
    if sheet_of(editor.network, table).layout != layout:
        raise RequestError("The factors changed before that request arrived, so none was removed.")
    editor.edit(_markov(editor).without_factor(table))


@REQUESTS.edit
def start_network(editor: Editor, kind: Literal["bayesian", "markov"]) -> None:
    if len(editor.network):
        raise RequestError("The kind of network can be chosen only while the canvas is empty.")
    editor.edit(BayesianNetwork() if kind == "bayesian" else MarkovNetwork())


def check_state_count(network: Network, name: str, count: int) -> None:
    """Refuse to grow a variable to so many states that a table around it is too large to draw."""
    for scope in network.scopes if count > len(network[name].states) else ():
        variables = list(map(network.variable_of, scope))
        if name in variables and not _needs_no_table(network, scope[-1]):
            shape = [count if own == name else len(network.states[own]) for own in variables]
            check_table_size(shape, "The table over " + variable_listing(scope), MOST_DRAWN_CELLS)


def _check_size(place: str, network: Network, scope: Sequence[str]) -> None:
    check_table_size([len(network[name].states) for name in scope], place, MOST_DRAWN_CELLS)


def _listed_states(editor: Editor, name: str) -> Sequence[str]:
    """States that can be added, moved and removed one at a time."""
    if (states := editor.network[name].states).edges:
        raise RequestError(say("The states of {} are intervals: change its edges.", named(name)))
    return states


def _needs_no_table(network: Network, name: str) -> bool:
    node = network[name]
    is_lazy = isinstance(node, Node) and (node.rule.has_pieces or node.rule.awaits_equation)
    return is_lazy or name in network.untabulated


def _index(items: Sequence[str], item: str) -> int:
    if item not in items:
        raise RequestError(f"{item!r} is not among {listing(items) or 'the choices'} any more.")
    return items.index(item)


def _moved(items: Sequence[str], item: str, by: int) -> list[str]:
    others = [other for other in items if other != item]
    others.insert(min(len(others), max(0, _index(items, item) + by)), item)
    return others


def directed(editor: Editor, refusal: str = "A Markov network has no arcs or parents.") -> DirectedNetwork:
    """The editor's network, for a command that needs nodes with parents."""
    if not isinstance(editor.network, DirectedNetwork):
        raise RequestError(refusal)
    return editor.network


def _markov(editor: Editor) -> MarkovNetwork:
    if not isinstance(editor.network, MarkovNetwork):
        raise RequestError("A Bayesian network has tables on its nodes, not free factors.")
    return editor.network

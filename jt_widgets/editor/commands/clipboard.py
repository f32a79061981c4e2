"""Copying variables, within a workbench or between those of one kernel."""

from jt_widgets.editor.editor import REQUESTS, Editor
from jt_widgets.editor.kinds import of_its_kind, with_parents_among
from jt_widgets.model import DirectedNetwork, Factor, MarkovNetwork, Network, Node
from jt_widgets.model.monitor_size import MONITOR_WIDTH
from jt_widgets.model.numbers import read_by_state, with_edges_cleared
from jt_widgets.structure.layout.layered import GAP_X
from jt_widgets.support.errors import RequestError
from jt_widgets.support.messages import say
from jt_widgets.support.names import unused_name, variable_listing


@REQUESTS.add
def copy_variables(editor: Editor, names: list[str]) -> None:
    if not names:
        raise RequestError("Select the variables to copy first.")
    editor.clipboard[:] = [(editor.network, [editor.network[name].name for name in dict.fromkeys(names)])]


@REQUESTS.edit
def paste_variables(editor: Editor) -> list[str]:
    """Add the copied variables, with their tables and the links among them. Returns their new names."""
    if not editor.clipboard:
        raise RequestError("Nothing has been copied yet: select variables and press Ctrl+C.")
    source, names = editor.clipboard[0]
    target = editor.network if len(editor.network) else type(source)()
    renamed: dict[str, str] = {}
    for name in names:
        taken = {*target, *source, *renamed.values()}
        renamed[name] = unused_name(f"{name} copy ", taken) if name in target else name
    pasted: Network
    tabulated: list[str] = []
    if isinstance(source, DirectedNetwork) and isinstance(target, DirectedNetwork):
        pasted = _with_nodes(target, source, renamed)
        tabulated = [
            new for old, new in renamed.items() if source[old].rule.text and not pasted[new].rule.text
        ]
    elif isinstance(source, MarkovNetwork) and isinstance(target, MarkovNetwork):
        pasted = _with_factors(target, source, renamed)
    else:
        raise RequestError("Variables cannot be pasted between a Bayesian and a Markov network.")
    shift = _shift_clear_of(target, [source.positions[name] for name in names])
    places = {
        new: (source.positions[old][0] + shift, source.positions[old][1]) for old, new in renamed.items()
    }
    editor.edit(pasted.with_positions(places))
    if tabulated:
        advice = "To keep an equation, copy the parents that it uses too."
        editor.remark(say("Pasted without an equation: {}. {}", variable_listing(tabulated), advice))
    return list(renamed.values())


def _with_nodes(target: DirectedNetwork, source: DirectedNetwork, renamed: dict[str, str]) -> DirectedNetwork:
    """A parent that was not copied stays a parent if the target has it; otherwise it is averaged out."""
    present = {name for name in source if name in renamed or target.states.get(name) == source.states[name]}
    # An equation reads a number whatever intervals it has by now.
    numbers = {name for name in target if target.states[name].is_continuous} & source.real_valued
    parents = {parent: source.variable_of(parent) for node in source.nodes for parent in node.parents}
    names = {p: renamed[own] + p.removeprefix(own) for p, own in parents.items() if own in renamed} | renamed

    def copied(node: Node) -> Node:
        by_state = {source.variable_of(parent) for parent in read_by_state([node])}
        kept = {
            parent for parent in node.parents if source.variable_of(parent) in present | numbers - by_state
        }
        return with_parents_among(node, kept).renamed(names)

    copies = [copied(source[name]) for name in renamed]
    start = [*target.start, *(copied(node) for node in source.start if node.name in renamed)]
    constant = [*target.constant, *(renamed[name] for name in source.constant if name in renamed)]
    free = {renamed[name] for name in renamed.keys() - read_by_state(source[name] for name in renamed)}
    return of_its_kind([*target.nodes, *with_edges_cleared(copies, free)], start, constant, target.positions)


def _with_factors(target: MarkovNetwork, source: MarkovNetwork, renamed: dict[str, str]) -> MarkovNetwork:
    variables = [source[old].replace(name=new) for old, new in renamed.items()]
    factors = [
        Factor([renamed[name] for name in factor.variables], factor.values)
        for factor in source.factors
        if factor.variables and renamed.keys() >= set(factor.variables)
    ]
    return MarkovNetwork([*target.variables, *variables], [*target.factors, *factors], target.positions)


def _shift_clear_of(target: Network, places: list[tuple[float, float]]) -> float:
    """How far right the copies must go to clear whatever stands in their rows."""
    top, bottom = min(y for _, y in places) - MONITOR_WIDTH, max(y for _, y in places) + MONITOR_WIDTH
    beside = [x for x, y in target.positions.values() if top < y < bottom]
    return max(beside) + MONITOR_WIDTH + 2 * GAP_X - min(x for x, _ in places) if beside else 0

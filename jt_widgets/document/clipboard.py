"""Copying variables, within a workbench or between those of one kernel."""

from collections.abc import Sequence

from jt_widgets.document.editor import REQUESTS, Editor
from jt_widgets.document.requests import RequestError
from jt_widgets.drawing.layered import GAP_X
from jt_widgets.model import BayesianNetwork, Factor, MarkovNetwork, Network
from jt_widgets.support.monitor_size import MONITOR_WIDTH
from jt_widgets.support.names import unused_name

_copied: list[tuple[Network, Sequence[str]]] = []


@REQUESTS.add
def copy_variables(editor: Editor, names: list[str]) -> None:
    if not names:
        raise RequestError("Select the variables to copy first.")
    _copied[:] = [(editor.network, [editor.network[name].name for name in dict.fromkeys(names)])]


@REQUESTS.edit
def paste_variables(editor: Editor) -> list[str]:
    """Add the copied variables, with their tables and the links among them. Returns their new names."""
    if not _copied:
        raise RequestError("Nothing has been copied yet: select variables and press Ctrl+C.")
    (source, names), target = _copied[0], editor.network if len(editor.network) else type(_copied[0][0])()
    renamed: dict[str, str] = {}
    for name in names:
        taken = {*target, *source, *renamed.values()}
        renamed[name] = unused_name(f"{name} copy ", taken) if name in target else name
    pasted: Network
    if isinstance(source, BayesianNetwork) and isinstance(target, BayesianNetwork):
        pasted = _with_nodes(target, source, renamed)
    elif isinstance(source, MarkovNetwork) and isinstance(target, MarkovNetwork):
        pasted = _with_factors(target, source, renamed)
    else:
        raise RequestError("Variables cannot be pasted between a Bayesian and a Markov network.")
    shift = _shift_clear_of(target, [source.positions[name] for name in names])
    places = {
        new: (source.positions[old][0] + shift, source.positions[old][1]) for old, new in renamed.items()
    }
    editor.edit(pasted.with_positions(places))
    return list(renamed.values())


def _with_nodes(target: BayesianNetwork, source: BayesianNetwork, renamed: dict[str, str]) -> BayesianNetwork:
    """A parent that was not copied stays a parent if the target has it; otherwise it is averaged out."""
    missing = [
        name for name in source if name not in renamed and target.states.get(name) != source.states[name]
    ]
    trimmed = source.without_node(*missing)
    copies = [trimmed[name].renamed(renamed) for name in renamed]
    return BayesianNetwork([*target.nodes, *copies], target.positions)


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

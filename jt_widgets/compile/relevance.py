"""Pruning a network to the part that is relevant to a question.

Only the ancestors of the variables asked about and of the findings matter: the others are barren, and their
tables sum to 1. With the observed variables cut out, what is left falls into connected parts. Those that hold
no variable asked about are d-separated from the question, and only scale the weight of the evidence.
"""

from collections.abc import Collection, Iterable
from typing import NamedTuple

import numpy as np

from jt_widgets.compile.compilation import Compilation
from jt_widgets.engine import Weight, Weights, log_weights
from jt_widgets.model import Network
from jt_widgets.model.rules.rule import Piece, PieceVariable
from jt_widgets.support.arrays import Array, log_of


class Part(NamedTuple):
    """Some of a model, and the findings on it under its own numbers."""

    model: Compilation
    weights: Weights


def relevant_parts(
    network: Network,
    weights: Weights,
    asked: Collection[str],
    held: Collection[str] = (),
    most_cells: float = 0,
) -> tuple[Part, Part]:
    """What is relevant to `asked` or to a variable `held` at a marginal, and the rest. Their Zs multiply."""
    # Imported here, as it would double the time to load the engine.
    from networkx.utils import UnionFind

    names = list(network)
    findings = {names[number]: weight for number, weight in weights.items()}
    observed = {name: weight for name, weight in findings.items() if isinstance(weight, int)}
    nodes = network.ancestral_set([*asked, *held, *findings])
    pieces = [_cut(piece, observed) for piece in network.pieces(nodes, observed, most_cells)]
    pieces = _without_single(network, pieces, findings, held)
    linked = UnionFind()
    for piece in pieces:
        linked.union(*piece.variables)
    wanted = {linked[name] for name in (*asked, *held)}

    def part(is_wanted: bool) -> Part:
        def belongs(variables: Iterable[PieceVariable]) -> bool:
            return any(linked[variable] in wanted for variable in variables) == is_wanted

        own = [
            name
            for name in names
            if name in nodes and belongs([name]) and (is_wanted or name not in observed)
        ]
        model = Compilation(network, own, [piece for piece in pieces if belongs(piece.variables[:1])])
        return Part(model, {number: findings[name] for number, name in enumerate(own) if name in findings})

    return part(True), part(False)


def _cut(piece: Piece, observed: dict[str, int]) -> Piece:
    if observed.keys().isdisjoint(piece.variables):
        return piece
    at = tuple(observed.get(v, slice(None)) if isinstance(v, str) else slice(None) for v in piece.variables)
    kept = tuple(variable for variable in piece.variables if variable not in observed)
    return Piece(kept, np.asarray(piece.values[at]), piece.helper)


def _without_single(
    network: Network, pieces: list[Piece], findings: dict[str, Weight], held: Collection[str]
) -> list[Piece]:
    """Tables over one variable join its finding, so that absent effects do not change the problem's shape."""
    kept, single = [], dict[str, list[Array]]()
    for piece in pieces:
        if len(piece.variables) == 1 and isinstance(name := piece.variables[0], str) and name not in held:
            single.setdefault(name, []).append(piece.values)
        else:
            kept.append(piece)
    for name, tables in single.items():
        own = log_weights(findings.get(name), len(network.states[name]))
        logs = own + log_of(np.array(tables)).sum(axis=0)
        findings[name] = tuple(logs.tolist())
    return kept

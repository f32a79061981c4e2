"""The one place where a model of any kind, or a part of it, becomes numbered factors and utilities."""

from collections.abc import Container, Iterable, Mapping, Sequence
from functools import cached_property
from math import inf
from typing import TypeVar

from jt_widgets.engine import Problem, Solver
from jt_widgets.model import DynamicNetwork, InfluenceDiagram, Network, Node
from jt_widgets.model.rules.rule import Helper, Piece, PieceVariable
from jt_widgets.structure import CliqueTree, clique_tree, eliminate, total_size
from jt_widgets.structure.treewidth.bit_graph import contraction_bound
from jt_widgets.support.arrays import Array
from jt_widgets.support.errors import ModelError, TooLargeError
from jt_widgets.support.messages import worded

V = TypeVar("V")

# A rule's table of up to this many cells costs a tree less than the rule's pieces would.
SMALL_RULE = 1024
# No memory holds a clique of this many variables, and no conditioning makes up for it.
_HOPELESS_WIDTH = 50


class Compilation:
    """A model in the engine's terms: numbered variables, their factors, and any decisions and utilities.

    Variable `v` is `names[v]`, and `numbers` is the way there. After the names come the helper variables that
    noisy rules bring. The `observed` variables are left with their one state.
    """

    def __init__(
        self,
        network: Network,
        names: Sequence[str],
        pieces: Sequence[Piece],
        observed: Mapping[str, int] | None = None,
    ) -> None:
        self.network, self.names, self.pieces = network, names, pieces
        self.helpers = [piece.helper for piece in pieces if piece.helper]
        variables: list[PieceVariable] = [*names, *self.helpers]
        self.numbers = {variable: number for number, variable in enumerate(variables)}
        self.observed = {self.numbers[n]: state for n, state in (observed or {}).items() if n in self.numbers}
        self.problem = self._numbered(pieces)

    @classmethod
    def of(
        cls,
        network: Network,
        most_cells: float = SMALL_RULE,
        *,
        kept: Container[str] | None = None,
        observed: Mapping[str, int] | None = None,
    ) -> "Compilation":
        """Compile any model, or its `kept` variables. A rule of over `most_cells` cells comes in pieces.

        In a whole Bayesian network, factor `v` is then the conditional distribution of variable `v`.
        """
        names = [name for name in network if name not in network.utilities and (kept is None or name in kept)]
        pieces = network.pieces(set(names).difference(network.decisions), observed or {}, most_cells)
        return cls(network, names, sorted(pieces, key=lambda piece: piece.helper is not None), observed)

    @cached_property
    def utilities(self) -> Problem:
        """A table for each utility node, over the same variables as `problem`. A plain network has none."""
        return self._numbered([Piece(node.parents, node.table) for node in self.network.having("utility")])

    def replacement(self, node: Node, table: Array) -> tuple[int, Array]:
        """Another full table for a node as the engine takes it, after its number. Utilities come last."""
        name, scope, utilities = node.name, node.scope, self.network.utilities
        # A noisy child's piece can have the same variables, but never the same array.
        own = self.network.nodes[self.network.numbers[name]].table
        places = (
            n for n, piece in enumerate(self.pieces) if piece.variables == scope and piece.values is own
        )
        number = len(self.pieces) + utilities.index(name) if name in utilities else next(places)
        return number, self._numbered([Piece(scope, table)]).tables[0]

    def _numbered(self, pieces: Sequence[Piece]) -> Problem:
        owners = tuple(map(_owner, self.numbers))
        return Problem(
            tuple(len(self.network.states[name]) for name in owners),
            tuple(tuple(map(self.numbers.__getitem__, piece.variables)) for piece in pieces),
            tuple(piece.values for piece in pieces),
            tuple(self.network[name].owner for name in owners),
        ).cut(self.observed)

    def renumbered(self, by_network_number: Mapping[int, V]) -> dict[int, V]:
        """What concerns its own variables, under their own numbers."""
        own = self._own_numbers
        return {own[number]: value for number, value in by_network_number.items() if number in own}

    @cached_property
    def _own_numbers(self) -> dict[int, int]:
        return {self.network.numbers[name]: own for own, name in enumerate(self.names)}

    def solver(self, memory_limit: float | None) -> Solver:
        """A solver of its factors, on a junction tree of its own."""
        if not self.helpers:
            return Solver(self.problem, None, memory_limit)
        if is_hopeless((_owner(p.variables[0]), _owner(v)) for p in self.pieces for v in p.variables):
            raise TooLargeError(
                f"This query needs a clique of over {_HOPELESS_WIDTH} variables, which no memory holds. "
                + worded(
                    python="Ask for fewer variables with targets=[...], "
                    "or estimate them with jt.approximate.",
                    widget="Choose an approximate method, or retract some findings.",
                )
            )
        return Solver(self.problem, self._tree_for_chains(), memory_limit)

    def _tree_for_chains(self) -> CliqueTree:
        """Greedy elimination, or one sweep along the causes that carries each chain's state so far."""
        places, graph = self.network.numbers, self.problem.graph

        def turn(variable: PieceVariable) -> tuple[int, bool]:
            return (
                (places[variable.before], False) if isinstance(variable, Helper) else (places[variable], True)
            )

        sweep = [self.numbers[variable] for variable in sorted(self.numbers, key=turn)]
        runs = list(eliminate(graph)), list(eliminate(graph, first=sweep))
        return clique_tree(min(runs, key=lambda run: total_size(graph, run)))


def as_diagram(model: Network) -> InfluenceDiagram:
    """The model itself, unless it has nothing to decide."""
    if not isinstance(model, InfluenceDiagram):
        remedy = worded(
            python="Build a jt.InfluenceDiagram, or query it with jt.JunctionTree.", widget="Add some."
        )
        raise ModelError("This is a plain network, with no decisions or utilities to solve. " + remedy)
    return model


def as_dynamic(model: object) -> DynamicNetwork:
    """The model itself, unless it has no time."""
    if not isinstance(model, DynamicNetwork):
        remedy = worded(python="Build a jt.DynamicNetwork, or query it with jt.JunctionTree.", widget="")
        raise ModelError(f"A {type(model).__name__} has no steps to follow. " + remedy)
    return model


def is_hopeless(edges: Iterable[tuple[str, str]]) -> bool:
    """Whether every tree of a graph with these edges is far too wide. It is much quicker than making one."""
    numbers, graph = dict[str, int](), dict[int, int]()
    for ends in edges:
        a, b = (numbers.setdefault(end, len(numbers)) for end in ends)
        if a != b:
            graph[a], graph[b] = graph.get(a, 0) | 1 << b, graph.get(b, 0) | 1 << a
    return contraction_bound(graph, 0, _HOPELESS_WIDTH, inf) >= _HOPELESS_WIDTH


def _owner(variable: PieceVariable) -> str:
    return variable.node if isinstance(variable, Helper) else variable

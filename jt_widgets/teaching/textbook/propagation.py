"""Message passing: Hugin's and Shenoy-Shafer's in a junction tree, and Pearl's (1988) in a polytree."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Literal, NamedTuple, TypeAlias

import networkx as nx

from jt_widgets.model import Network
from jt_widgets.queries.junction_tree import JunctionTree
from jt_widgets.structure.spanning_tree import holders
from jt_widgets.teaching.textbook.table import LazyTable, Tables

Kind: TypeAlias = Literal[
    "potential", "finding", "project", "absorb", "message", "belief", "total", "normalise", "marginal"
]


class Pass(NamedTuple):
    """The way of one message, between two nodes of a tree. An inward one goes towards the root."""

    sender: int
    receiver: int
    is_inward: bool


class Event(NamedTuple):
    """A table is made at a node of the tree, perhaps as part of a message."""

    kind: Kind
    table: LazyTable
    node: int
    way: Pass | None = None


def passes(edges: Iterable[tuple[int, int]], roots: Sequence[int]) -> list[Pass]:
    """Collect and then distribute: each node sends once it has heard from all its other neighbours."""
    forest = nx.Graph(list(edges))
    forest.add_nodes_from(roots)
    outward = [edge for root in roots for edge in nx.dfs_edges(forest, root)]
    return [*(Pass(b, a, True) for a, b in reversed(outward)), *(Pass(a, b, False) for a, b in outward)]


def hugin(tables: Tables, tree: JunctionTree, root: int) -> Iterator[Event]:
    potentials: dict[int, LazyTable] = {}
    yield from _load(tables, tree, potentials)
    separators = {
        frozenset(edge): tables.onto(shared, [])
        for edge, shared in zip(tree.edges, tree.separators, strict=True)
    }
    for way in passes(tree.edges, [root]):
        edge = frozenset((way.sender, way.receiver))
        old = separators[edge]
        separators[edge] = tables.onto(old.variables, [potentials[way.sender]])
        yield Event("project", separators[edge], way.sender, way)
        potentials[way.receiver] = tables.quotient([potentials[way.receiver], separators[edge]], old)
        yield Event("absorb", potentials[way.receiver], way.receiver, way)
    yield from _read(tables, tree, root, potentials)


def shenoy_shafer(tables: Tables, tree: JunctionTree, root: int) -> Iterator[Event]:
    potentials: dict[int, LazyTable] = {}
    yield from _load(tables, tree, potentials)

    def message(way: Pass, heard: list[LazyTable]) -> LazyTable:
        shared = [name for name in tree.cliques[way.sender] if name in tree.cliques[way.receiver]]
        return tables.onto(shared, [potentials[way.sender], *heard])

    mail = Mail()
    yield from mail.exchange(passes(tree.edges, [root]), message)
    beliefs = {}
    for node, clique in enumerate(tree.cliques):
        beliefs[node] = tables.onto(clique, [potentials[node], *mail.received(node)])
        yield Event("belief", beliefs[node], node)
    yield from _read(tables, tree, root, beliefs)


PROPAGATIONS = {"hugin": hugin, "shenoy-shafer": shenoy_shafer}


class Mail:
    """Messages that are kept, and never sent back to where they came from."""

    def __init__(self) -> None:
        self._boxes: dict[int, dict[int, LazyTable]] = defaultdict(dict)

    def exchange(
        self, ways: Iterable[Pass], compose: Callable[[Pass, list[LazyTable]], LazyTable]
    ) -> Iterator[Event]:
        for way in ways:
            heard = [table for other, table in self._boxes[way.sender].items() if other != way.receiver]
            message = self._boxes[way.receiver][way.sender] = compose(way, heard)
            yield Event("message", message, way.sender, way)

    def received(self, node: int) -> list[LazyTable]:
        return list(self._boxes[node].values())


def _smallest_cliques(tree: JunctionTree) -> dict[str, int]:
    holding = holders(tree.structure)
    return {name: min(holding[v], key=tree.sizes.__getitem__) for v, name in enumerate(tree.network)}


def _load(tables: Tables, tree: JunctionTree, potentials: dict[int, LazyTable]) -> Iterator[Event]:
    """The events that give each clique its potential, and multiply the findings in."""
    assigned = defaultdict(list)
    for factor, node in zip(tables.factors, tree.assignment, strict=True):
        assigned[node].append(factor)
    for node, clique in enumerate(tree.cliques):
        potentials[node] = tables.onto(clique, assigned[node])
        yield Event("potential", potentials[node], node)
    homes = _smallest_cliques(tree)
    for name, finding in tables.findings.items():
        node = homes[name]
        potentials[node] = tables.onto(tree.cliques[node], [potentials[node], finding])
        yield Event("finding", potentials[node], node)


def _read(tables: Tables, tree: JunctionTree, root: int, beliefs: dict[int, LazyTable]) -> Iterator[Event]:
    """The events that turn the cliques' beliefs into the total and the marginals."""
    total = tables.onto((), [beliefs[root]])
    yield Event("total", total, root)
    normalised = {node: tables.quotient([belief], total) for node, belief in beliefs.items()}
    for node, table in normalised.items():
        yield Event("normalise", table, node)
    for name, node in _smallest_cliques(tree).items():
        yield Event("marginal", tables.onto([name], [normalised[node]]), node)


def find_loop(network: Network) -> tuple[str, ...]:
    """The variables around one loop, whatever the directions of its arcs; empty if there is none."""
    return tuple(min(nx.cycle_basis(nx.Graph(list(network.edges))), key=len, default=()))


def belief_propagation(tables: Tables, network: Network, root: str) -> Iterator[Event]:
    """Nodes are numbered in the network's order. Each connected part has a root and a total of its own."""
    names = list(network)
    number = {name: index for index, name in enumerate(names)}
    edges = [(number[a], number[b]) for a, b in network.edges]
    arcs = {(number[a], number[b]) for a, b in network.arcs}
    # A table belongs to a variable, or in a Markov network perhaps to an edge. Constants go to the root.
    owned: dict[frozenset[int], list[LazyTable]] = defaultdict(list)
    for table in tables.given:
        owners = table.variables[-1:] if arcs else table.variables
        owned[frozenset(number[name] for name in owners or [root])].append(table)

    def message(way: Pass, heard: list[LazyTable]) -> LazyTable:
        sender, receiver, _ = way
        about = sender if (sender, receiver) in arcs else receiver
        own = owned[frozenset([sender])] + owned[frozenset([sender, receiver])]
        return tables.onto([names[about]], own + heard)

    forest = nx.empty_graph(len(names))
    forest.add_edges_from(edges)
    parts = {
        number[root] if number[root] in part else min(part): part for part in nx.connected_components(forest)
    }
    mail = Mail()
    yield from mail.exchange(passes(edges, list(parts)), message)
    for top, part in parts.items():
        beliefs = {v: tables.onto([names[v]], owned[frozenset([v])] + mail.received(v)) for v in sorted(part)}
        total = tables.onto((), [beliefs[top]])
        yield from (Event("belief", belief, node) for node, belief in beliefs.items())
        yield Event("total", total, top)
        yield from (Event("marginal", tables.quotient([b], total), node) for node, b in beliefs.items())

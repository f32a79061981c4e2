"""What Bayesian networks and influence diagrams share: nodes, arcs, and the edits of both."""

from abc import abstractmethod
from collections.abc import Iterable, Iterator, Mapping, Sequence, Set
from graphlib import CycleError as GraphCycle
from graphlib import TopologicalSorter
from math import prod
from typing import Any, Self, cast

from jt_widgets.model.code import Call
from jt_widgets.model.evidence import checked_evidence
from jt_widgets.model.family import Family
from jt_widgets.model.intervals import Intervals
from jt_widgets.model.network import Network, Positions
from jt_widgets.model.node import Node
from jt_widgets.model.numbers import bound_with_numbers, read_by_state, with_edges_cleared
from jt_widgets.model.restating import changes, continued, loses_table, successors, warn_of_losses
from jt_widgets.model.reversal import check_is_unused, reversed_ends
from jt_widgets.model.rules import Rule
from jt_widgets.model.rules.rule import Piece
from jt_widgets.model.sketch import as_nodes, as_sketch
from jt_widgets.model.states import States
from jt_widgets.support.arguments import one_or_more
from jt_widgets.support.errors import CycleError, ModelError, TooLargeError
from jt_widgets.support.labelled import Table
from jt_widgets.support.messages import named, say, titled, together
from jt_widgets.support.names import as_names, listing, suggestion, variable_listing
from jt_widgets.support.table_checks import MAX_MADE_CELLS, MAX_TABLE_CELLS, check_table_size


class DirectedNetwork(Network):
    """A directed acyclic graph of nodes: the base of `BayesianNetwork` and `InfluenceDiagram`."""

    is_directed, log_total = True, 0.0
    _variables: Mapping[str, Node]

    def __init__(
        self,
        nodes: str | Iterable[Node] | Iterable[Sequence[object]] = (),
        positions: Positions | None = None,
        *,
        tables: Mapping[str, Table | Rule] | None = None,
        title: str = "",
        note: str = "",
    ) -> None:
        nodes = as_nodes(nodes, {} if tables is None else tables, type(self).__name__)
        self._set_basics(nodes, positions, title, note)
        self._set(nodes=tuple(nodes))
        self._check_roles()
        for node in nodes:
            self._check_parents(node)
        self._set(topological_order=_parents_first({node.name: node.parents for node in nodes}))
        _check_made_size(
            family
            for n in nodes
            if _is_made(n) and not (n.rule.has_pieces or n.equation)
            if not (family := Family(n.name, n.states, self._parent_states(n))).has_continuous
        )
        if any(node.rule.text or node.states.is_continuous for node in nodes):
            nodes = self._with_numbers()
        bound = tuple(node.bound(self._parent_states(node)) for node in nodes)
        self._set(nodes=bound, _variables={node.name: node for node in bound})

    def _with_numbers(self) -> list[Node]:
        """Its nodes, bound, once each `Continuous` one has its intervals."""
        bound, real_valued, untabulated = bound_with_numbers(self)
        self._set_variables([bound[name] for name in self])
        self._set(real_valued=real_valued, untabulated=untabulated)
        for name, node in bound.items():
            if node.equation and untabulated.intersection(node.equation.term.number_parents) & real_valued:
                bound[name] = node.with_bound_rule(node.equation.within(self))
        return [bound[name] for name in self]

    @abstractmethod
    def _check_roles(self) -> None:
        """Refuse decisions or utilities that this kind of model cannot hold."""

    def _check_parents(self, node: Node) -> None:
        for parent in node.parents:
            if parent not in self.states:
                raise ModelError(
                    f"{node.name!r} has the unknown parent {parent!r}. {suggestion(parent, self)}"
                )

    def _parent_states(self, node: Node) -> dict[str, States]:
        return {parent: self.states[parent] for parent in node.parents}

    def __getitem__(self, name: object) -> Node:
        return cast(Node, super().__getitem__(name))

    def pieces(self, names: Iterable[str], observed: Mapping[str, int], most_cells: float) -> list[Piece]:
        nodes = [self[name] for name in sorted(names, key=self.numbers.__getitem__)]
        if most_cells > MAX_TABLE_CELLS:
            made = (node for node in nodes if _is_made(node) and not node.rule.awaits_equation)
            _check_made_size(node.family for node in made if node.name not in observed)
        return [p for n in nodes for p in n.rule.pieces(self.numbers, observed.get(n.name), most_cells)]

    def check_full_tables(self) -> None:
        _check_made_size(node.family for node in self.nodes if _is_made(node))

    def ancestral_set(self, names: Iterable[str]) -> set[str]:
        found = set(names)
        for name in reversed(self.topological_order):
            if name in found:
                found.update(self[name].parents)
        return found

    def with_node(self, node: Node) -> Self:
        """Add a node, or replace the one of the same name.

        If its states differ, its children's tables follow as in `with_states`. Where as many states go as
        come, they count as renamed in order, except that a range or a number never takes another's place.

        >>> len(jt.examples.asia().with_node(jt.Node("fever", ["yes", "no"], ["tub"])))
        9
        """
        if not isinstance(node, Node):
            raise ModelError(f"with_node takes a Node, not {node!r}.")
        network, remarks = self.redefined(node)
        if remarks:
            warn_of_losses(remarks, self[node.name].states, node.states)
        return network

    def redefined(self, node: Node) -> tuple[Self, list[str]]:
        """What `with_node` gives, and in place of its warning a sentence for each change."""
        name, old = node.name, self.states.get(node.name, node.states)
        if old == node.states:
            return self._replacing(node), []
        new, sources = continued(self, name, node.states, successors(name, old, node.states))
        network = self._replacing(*self._following(name, new, sources), node.replace(states=new))
        return network, list(changes(self, name, new, sources, redefined=name))

    def without_node(self, *names: object) -> Self:
        """Remove nodes. Their children lose them as parents, as in `without_edge`.

        >>> jt.examples.asia().without_node("asia")["tub"].parents
        ()
        """
        gone = {self[name].name for name in names}
        return self._rebuilt(_without_parents(node, gone) for node in self.nodes if node.name not in gone)

    def with_edge(self, a: object, b: object) -> Self:
        """Make `a` the last parent of `b`, whose rows repeat for each state of `a`.

        Raises:
            CycleError: If a path leads from `b` to `a`.

        >>> jt.examples.asia().with_edge("smoke", "tub")["tub"].parents
        ('asia', 'smoke')
        """
        parent, child = self[a], self[b]
        if parent.name in child.parents:
            return self
        return self._replacing(child.edited(parents={**child.family.parents, parent.name: parent.states}))

    def without_edge(self, a: object, b: object) -> Self:
        """Remove the arc from `a` to `b`.

        Rows of `b` that differed by `a` become their plain mean, marked as not filled in. A noisy rule counts
        `a` as off, or else adds its mean effect to the leak. An equation that uses `a` refuses.

        >>> jt.examples.asia().without_edge("asia", "tub").unfilled
        ('tub',)
        """
        parent, child = self._arc(a, b)
        return self._replacing(_without_parents(child, {parent.name}))

    def with_reversed_edge(self, a: object, b: object) -> Self:
        """Turn the arc between two chance nodes round by Bayes' rule, so that the joint distribution stays.

        Each end gains the other's parents, and is left with a plain table. If either had a row that was not
        filled in, all of their rows are marked so, and any experience falls to 0. An equation on numbers
        cannot be turned round, so an arc at one is refused unless the child does not use it.

        >>> jt.examples.asia().with_reversed_edge("asia", "tub")["asia"].parents
        ('tub',)
        """
        parent, child = self._arc(a, b)
        remedy = "and only an arc between two chance nodes can be reversed. Remove it, and draw the other."
        for end in (parent, child):
            self.require(end.name, "chance", remedy)
        # Checked before the ends share their parents, so that the error shows the path in the way.
        others = [name for name in child.parents if name != parent.name]
        _parents_first(
            {**{n.name: n.parents for n in self.nodes}, child.name: others, parent.name: [child.name]}
        )
        if any(end.name in self.untabulated or end.rule.awaits_equation for end in (parent, child)):
            check_is_unused(parent, child)
            return self.without_edge(parent.name, child.name).with_edge(child.name, parent.name)
        return self._replacing(*reversed_ends(parent, child))

    def with_stated_arcs(self, arcs: str | Iterable[Sequence[object]]) -> Self:
        """State that these arcs lead from cause to effect, so that they are no longer `unstated_arcs`.

        Args:
            arcs: A list of (parent, child), or a sketch.

        Raises:
            ModelError: For an arc that the network lacks. Turn one round with `with_reversed_edge`.

        >>> net = jt.learn({"rain": ["yes", "no"] * 20, "wet": ["yes", "no"] * 20}, target="rain").network
        >>> net.unstated_arcs, net.with_stated_arcs("rain -> wet").unstated_arcs
        ((('rain', 'wet'),), ())
        """
        stated = {tuple(end.name for end in self._arc(*arc)) for arc in as_sketch(arcs).links}
        return self._with_nodes(
            node.replace(unstated_parents=[p for p in node.unstated_parents if (p, node.name) not in stated])
            for node in self.nodes
            if any((parent, node.name) in stated for parent in node.unstated_parents)
        )

    def with_unmeasured(self, names: Iterable[object]) -> Self:
        """The network in which just these chance nodes are `unmeasured`.

        >>> jt.examples.asia().with_unmeasured(["smoke"]).unmeasured
        ('smoke',)
        """
        wanted = {self.variable_of(self[name].name) for name in one_or_more(names)}
        for name in wanted:
            self.require(name, "chance", "and only a chance node can be unmeasured.")
        changed = wanted.symmetric_difference(self.unmeasured)
        return self._with_nodes(self[name].replace(unmeasured=name in wanted) for name in changed)

    def with_parent_order(self, name: object, parents: Iterable[object]) -> Self:
        """Reorder a node's parents, and the axes of its table with them.

        >>> jt.examples.asia().with_parent_order("either", ["tub", "lung"])["either"].parents
        ('tub', 'lung')
        """
        node = self[name]
        order = as_names(parents, f"The parents of {node.name!r}")
        if set(order) != set(node.parents):
            raise ModelError(
                f"The new order must list the parents of {node.name!r}: {listing(node.parents)}."
            )
        return self._replacing(node.edited(parents={parent: self[parent].states for parent in order}))

    def with_table(self, name: object, table: Table | Rule | None) -> Self:
        """Replace a node's table by anything that `Node` takes as one. Its rows then count as filled in.

        With any table but an equation, a `Continuous` node's intervals become plain `Intervals`.

        >>> jt.examples.asia().with_table("asia", {"no": 0.7, "yes": 0.3})["asia"].table.tolist()
        [0.3, 0.7]
        """
        node = self[name].replace(table=table)
        if node.states.is_continuous and len(node.states) > 1 and node.is_filled and not node.equation:
            node = node.replace(states=Intervals(**node.states.arguments))
        return self.with_node(node)

    def do(self, interventions: Mapping[Any, object]) -> Self:
        """Force chance nodes into states, or numbers to values. Their causes learn nothing from that.

        >>> jt.examples.asia().do({"tub": "yes"})["tub"].table.tolist()
        [1.0, 0.0]
        """
        forced = [self[name].forced(state) for name, state in checked_evidence(self, interventions).items()]
        # The intervals that show each number stay, so that the two networks can be compared.
        return self._with_nodes(forced)

    def code(self) -> Call:
        # Edges are left out where the network would pick the same ones again.
        free = [name for name, states in self.states.items() if states.is_continuous]
        picked = type(self)(with_edges_cleared(self.nodes, free)).states if free else {}
        same = [name for name in free if picked[name] == self.states[name]]
        nodes = [node.code() for node in with_edges_cleared(self.nodes, same)]
        return Call(type(self).__name__, [nodes], self._code_options)

    def _arc(self, a: object, b: object) -> tuple[Node, Node]:
        parent, child = self[a], self[b]
        if parent.name not in child.parents:
            raise ModelError(
                say(
                    "There is no arc from {} to {}, whose parents are: {}.",
                    named(parent.name),
                    named(child.name),
                    variable_listing(child.parents) or "none",
                )
            )
        return parent, child

    def _replacing(self, *nodes: Node) -> Self:
        """The network with these nodes. Each `Continuous` one among or below them gets new intervals.

        So does one whose intervals only a replaced table held in place.
        """
        changed = {node.name for node in nodes}
        for name in self.topological_order:
            changed.update([] if changed.isdisjoint(self[name].parents) else [name])
        changed |= read_by_state(self[n.name] for n in nodes if n.name in self and not self[n.name].equation)
        return self._with_nodes(nodes, cleared=changed)

    def _with_nodes(self, nodes: Iterable[Node], cleared: Iterable[str] = ()) -> Self:
        """The network with these nodes. Only `Continuous` ones that are `cleared` get new intervals."""
        if not (new := {node.name: node for node in nodes}):
            return self
        return self._rebuilt(with_edges_cleared(list({**self._variables, **new}.values()), cleared))

    def _renamed(self, old: str, new: str) -> Self:
        return self._rebuilt(
            node.renamed({old: new}) if old in (node.name, *node.parents) else node for node in self.nodes
        )

    def _following(self, name: str, states: States, sources: Sequence[int | None]) -> Iterator[Node]:
        """The children of a variable, once it has these states."""
        for node in self.nodes:
            if name in node.parents:
                parents = {**node.family.parents, name: states}
                yield node.edited(moved={name: sources}, parents=parents).bound(parents)

    def _restated(self, name: str, states: States, sources: Sequence[int | None]) -> Self:
        node = self[name]
        if loses_table(node, states):
            node = node.replace(states=states, table=None)
        else:
            node = node.edited(moved={name: sources}, states=states)
        return self._with_nodes([node, *self._following(name, states, sources)])


def _without_parents(node: Node, gone: Set[str]) -> Node:
    kept = {parent: states for parent, states in node.family.parents.items() if parent not in gone}
    return node.edited(parents=kept) if len(kept) < len(node.parents) else node


def _is_made(node: Node) -> bool:
    """Whether its full table is worked out, rather than given."""
    return bool(node.rule.entry) and not node.is_tabulated


def _check_made_size(families: Iterable[Family]) -> None:
    """Refuse tables that would together exhaust the memory."""
    shapes = {family.name: family.shape for family in families}
    cells = sum(map(prod, shapes.values()))
    if cells > MAX_MADE_CELLS:
        largest = max(shapes, key=lambda name: prod(shapes[name]))
        check_table_size(shapes[largest], "The table of " + named(largest))
        raise TooLargeError(
            f"The full tables of the rules and unfilled nodes would have {cells:,} cells in all; "
            f"the limit is {MAX_MADE_CELLS:,}. " + say("Give nodes such as {} fewer parents.", named(largest))
        )


def _parents_first(parents: Mapping[str, Sequence[str]]) -> tuple[str, ...]:
    """A topological order, or a `CycleError` that shows the cycle."""
    try:
        return tuple(TopologicalSorter(parents).static_order())
    except GraphCycle as found:
        cycle = found.args[1]
        arcs = together(" → ", map(titled, cycle))
        message = say("The arcs {} would form a cycle: remove or reverse one of them.", arcs)
        raise CycleError(message, cycle) from None

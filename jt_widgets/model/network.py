"""The base of every kind of model: what Bayesian networks, Markov networks and influence diagrams share."""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from math import isfinite
from typing import TYPE_CHECKING, Any, ClassVar, Self, TypeAlias, TypeVar

import numpy as np

from jt_widgets.model.code import Call
from jt_widgets.model.factor import Factor
from jt_widgets.model.node import Node
from jt_widgets.model.printing import tables_text
from jt_widgets.model.restating import changes, continued, warn_of_losses
from jt_widgets.model.rules.rule import Piece
from jt_widgets.model.samples import Seed
from jt_widgets.model.states import States
from jt_widgets.model.variable import Role, Variable
from jt_widgets.support.columns import Columns
from jt_widgets.support.display import Displayable
from jt_widgets.support.errors import ModelError, UnknownVariableError
from jt_widgets.support.immutable import FrozenDict, Immutable
from jt_widgets.support.messages import Titles, named
from jt_widgets.support.names import as_name, as_names

if TYPE_CHECKING:
    from jt_widgets.model.bayesian import BayesianNetwork

Position: TypeAlias = tuple[float, float]
Positions: TypeAlias = Mapping[str, Position]


class Network(Immutable, Displayable, ABC):
    """A model: variables, and factors whose product is their joint weight.

    It is an immutable value, so an edit returns a new one. Iterating gives the variables' names, and
    `net[name]` a variable. `==` compares names, states, parents, numbers, labels and notes. It ignores
    positions, the order of nodes and factors, whether a table came from a rule or is filled in, what is
    `unmeasured` or unstated, and the network's own `title` and `note`.

    A name or state need not be spelt exactly. The first of these that fits is taken, and a value that fits
    two names equally well is refused: the same text; the same without padding, then in any letter case; the
    same number, so that `1.0`, `True` and `"1,0"` are "1"; the same truth value, so that `True` and `"Y"` are
    "yes", though 0 is not "no"; the same date or interval. `in`, `get` and a node's parents take exact text.

    Attributes:
        states: Each variable's states, by name.
        positions: Each variable's centre in a picture, where known, with y growing downwards.
        title: What heads its page and its report, and names its downloads. Edits and `fit` keep it.
        note: Any text about the whole model, such as its purpose and sources. It is kept like the title.

    >>> net = jt.examples.asia()
    >>> net[" TUB"].parents, "tub" in net, len(net)
    (('asia',), True, 8)
    """

    # The kind of model, as a `.jt.json` file and a sentence name it.
    key: ClassVar[str]
    noun: ClassVar[str]
    # For the formats, which write the two kinds differently. Other code reads `nodes`, `arcs` or `log_total`.
    is_directed: ClassVar[bool] = False
    # The log of the total weight without findings, if that is known without inference.
    log_total: ClassVar[float | None] = None
    # The room that each monitor has for its probabilities over time.
    strip_height: ClassVar[int] = 0
    # The weight is the product of the nodes' own tables and of the factors that belong to no node.
    nodes: tuple[Node, ...] = ()
    free_factors: tuple[Factor, ...] = ()
    # The variables that never change. Only a dynamic network has any.
    constant: tuple[str, ...] = ()
    # Parents come before their children. A network without arcs keeps its own order.
    topological_order: tuple[str, ...]
    states: FrozenDict[States]
    # Each variable's place in the network.
    numbers: Mapping[str, int]
    positions: Positions
    title: str
    note: str
    # The file or example that it came from, which stands in for a missing title. It is not saved.
    source_name = ""
    # The variables that are numbers, which their states only show. See `model/numbers.py`.
    real_valued: frozenset[str] = frozenset()
    # The nodes whose equations say more than a table could, so that inference cuts numbers into cells.
    untabulated: frozenset[str] = frozenset()
    # The student whose homework it is, for the handouts. An edited network is nobody's.
    student = ""
    _variables: Mapping[str, Variable]

    def _set_basics(
        self, variables: Sequence[Variable], positions: Positions | None, title: str, note: str
    ) -> None:
        """What every constructor starts with."""
        as_names([variable.name for variable in variables], "The variables")
        self._set_variables(variables)
        self._set(numbers={name: number for number, name in enumerate(self.states)})
        self._set(positions=self._checked_positions(positions or {}), **_heading(title, note))

    def _set_variables(self, variables: Sequence[Variable]) -> None:
        self._set(
            _variables={variable.name: variable for variable in variables},
            states=FrozenDict({variable.name: variable.states for variable in variables}),
        )

    def _checked_positions(self, positions: Positions) -> Positions:
        checked = {}
        for name, position in positions.items():
            try:
                x, y = map(float, position)
            except (TypeError, ValueError, OverflowError):
                x = y = float("nan")
            if not (isfinite(x) and isfinite(y)):
                raise ModelError(f"The position of {name!r} is {position!r}: give two finite numbers.")
            checked[self.variable_of(self[name].name)] = (x, y)
        return FrozenDict(checked)

    @cached_property
    def factors(self) -> tuple[Factor, ...]:
        """The table of each chance node, over its parents and then itself, and the `free_factors`."""
        self.check_full_tables()
        own = (Factor.of_checked(node.scope, node.table, self.states) for node in self.having("chance"))
        return (*own, *self.free_factors)

    @property
    def all_nodes(self) -> tuple[Node, ...]:
        """Its `nodes`, and with time those of the first steps too, under names such as "Rain[0]"."""
        return self.nodes

    def variable_of(self, name: str) -> str:
        """The variable that a name is about. With time, "Rain[t-1]" and "Rain[3]" are about Rain."""
        return name

    def having(self, role: Role) -> tuple[Node, ...]:
        """The nodes that have a role."""
        return tuple(node for node in self.nodes if node.role == role)

    def require(self, name: object, role: Role, otherwise: str, error: type[Exception] = ModelError) -> None:
        """Refuse a variable that has another role. `otherwise` ends the sentence "X is a decision, "."""
        if (variable := self[name]).role != role:
            kind = "chance node" if variable.role == "chance" else variable.role
            raise error(named(variable.name) + f" is a {kind}, " + otherwise)

    @cached_property
    def decisions(self) -> tuple[str, ...]:
        """The names of the decisions. Only an influence diagram has any."""
        return tuple(node.name for node in self.having("decision"))

    @cached_property
    def utilities(self) -> tuple[str, ...]:
        """The names of the utilities. Only an influence diagram has any."""
        return tuple(node.name for node in self.having("utility"))

    @property
    def lagged_arcs(self) -> tuple[tuple[str, str, int], ...]:
        """The arcs from earlier steps. Only a dynamic network has any."""
        return ()

    @property
    def start(self) -> tuple[Node, ...]:
        """The nodes that serve the first steps. Only a dynamic network has any."""
        return ()

    @property
    def awaited(self) -> tuple[str, ...]:
        """The `unfilled` nodes without whose numbers no option of a decision is called the best."""
        return ()

    def name_at(self, name: str, step: int) -> str:
        """What a finding on a variable at a step is called. Without time, that is the variable's name."""
        return name

    def finding_place(self, name: str) -> tuple[str, int | None]:
        """The inverse of `name_at`: the variable, and the step if it has one."""
        return name, None

    def as_plain(self) -> "Network":
        """This network, for work that needs a joint distribution. An influence diagram refuses."""
        return self

    def as_bayesian(self, refusal: str, error: type[Exception] = ModelError) -> "BayesianNetwork":
        """This network, for work that needs conditional tables. Any other kind raises with `refusal`."""
        self.as_plain()
        raise error(refusal)

    @cached_property
    def titles(self) -> Titles:
        """What each variable is shown as: its label on one line, or else its name."""
        return {name: " ".join(own.label.split()) or name for name, own in self._variables.items()}

    @property
    def scopes(self) -> Sequence[tuple[str, ...]]:
        """The variables of each node's family and of each free factor. This works out no table."""
        families = [(*node.parents, node.name) for node in self.nodes]
        return families + [factor.variables for factor in self.free_factors]

    def pieces(self, names: Iterable[str], observed: Mapping[str, int], most_cells: float) -> list[Piece]:
        """Tables whose product is the weight of `names`, which are their own `ancestral_set`.

        It need be right only at the `observed` states. A rule's table of up to `most_cells` stays whole.
        """
        return [Piece(factor.variables, factor.values) for factor in self.factors]

    @cached_property
    def unfilled(self) -> tuple[str, ...]:
        """The names of the nodes whose tables have numbers that nobody gave. See `Node.unfilled_rows`."""
        return tuple(node.name for node in self.all_nodes if node.unfilled_rows)

    @cached_property
    def is_exact(self) -> bool:
        """Whether its tables are the whole of it, so that inference on them is exact."""
        equations = (node.equation for node in self.all_nodes)
        return not self.untabulated and all(own.integrated.is_exact for own in equations if own)

    def check_full_tables(self) -> None:
        """Refuse, before any is made, rules whose full tables would together exhaust the memory."""

    def has_numbers_of(self, other: "Network") -> bool:
        """Whether the two have the same tables in the same order, whatever their names."""
        if (len(self.nodes), len(self.free_factors)) != (len(other.nodes), len(other.free_factors)):
            return False
        nodes = zip(self.nodes, other.nodes, strict=True)
        factors = zip(self.free_factors, other.free_factors, strict=True)
        return all(
            a.has_numbers_of(b)
            and a.unfilled_rows == b.unfilled_rows
            and np.array_equal(a.rule.counts, b.rule.counts)
            for a, b in nodes
        ) and all(np.array_equal(a.values, b.values) for a, b in factors)

    @cached_property
    def arcs(self) -> tuple[tuple[str, str], ...]:
        """The edges that have a direction, each from a parent to its child."""
        return tuple((parent, node.name) for node in self.nodes for parent in node.parents)

    @cached_property
    def unmeasured(self) -> tuple[str, ...]:
        """The variables that no data holds. `fit` marks those that it has no values of.

        >>> jt.BayesianNetwork([jt.Node("Genes", ["good", "bad"], unmeasured=True)]).unmeasured
        ('Genes',)
        """
        return tuple(node.name for node in self.nodes if node.unmeasured)

    @cached_property
    def unstated_arcs(self) -> tuple[tuple[str, str], ...]:
        """The arcs, as (parent, child), whose direction a search could not tell or a classifier imposed.

        They serve to predict, but say nothing of causes until they are reversed, or passed to
        `with_stated_arcs`.
        """
        return tuple((parent, node.name) for node in self.nodes for parent in node.unstated_parents)

    @property
    def edges(self) -> tuple[tuple[str, str], ...]:
        """Arcs from parent to child, or pairs of variables that share a factor."""
        return self.arcs

    def ancestral_set(self, names: Iterable[str]) -> set[str]:
        """The variables that a question on `names` needs: these and their ancestors, or all if undirected."""
        return set(self)

    @abstractmethod
    def with_node(self, node: Any) -> Self:
        """Add a variable, or replace the one of the same name."""

    @abstractmethod
    def without_node(self, *names: object) -> Self:
        """Remove variables."""

    @abstractmethod
    def with_edge(self, a: object, b: object) -> Self:
        """Link two variables."""

    @abstractmethod
    def without_edge(self, a: object, b: object) -> Self:
        """Remove the link between two variables."""

    @abstractmethod
    def with_table(self, which: Any, table: Any, /) -> Self:
        """Replace the table of a node, or the values of a factor."""

    @abstractmethod
    def do(self, interventions: Mapping[Any, object]) -> Self:
        """Force variables into states: their incoming arcs are cut, so their causes learn nothing."""

    @abstractmethod
    def sample(self, n: int, *, seed: Seed = None) -> Columns:
        """Draw `n` independent cases, as a column of state names for each variable.

        A variable that has an equation, and is `Continuous` or on `Intervals`, gives numbers.

        Args:
            n: The number of cases. With the number of variables, it may make up to 100 million cells.
            seed: A whole number or a NumPy generator, for the same cases every time.

        >>> len(jt.examples.asia().sample(5, seed=0)["smoke"])
        5
        """

    @abstractmethod
    def code(self) -> Call:
        """The call that builds it."""

    @property
    def _code_options(self) -> dict[str, object]:
        return {
            "positions": dict(self.positions) or None,
            "title": self.title or None,
            "note": self.note or None,
        }

    @abstractmethod
    def _renamed(self, old: str, new: str) -> Self: ...

    @abstractmethod
    def _restated(self, name: str, states: States, sources: Sequence[int | None]) -> Self: ...

    def with_name(self, name: object, new_name: object) -> Self:
        """Rename a variable, in the tables and equations around it too. A name that is taken is refused.

        >>> jt.examples.asia().with_name("asia", "travel")["tub"].parents
        ('travel',)
        """
        old, new = self.variable_of(self[name].name), as_name(new_name, "A variable's name")
        if new != old and new in self:
            raise ModelError(f"There is already a variable named {new!r}: choose another name.")
        positions = {new if own == old else own: xy for own, xy in self.positions.items()}
        return self._renamed(old, new)._with(positions=FrozenDict(positions))

    def with_states(
        self, name: object, states: Iterable[object], renamed: Mapping[Any, Any] | None = None
    ) -> Self:
        """Add, remove, rename or reorder a variable's states.

        Numbers follow each state by name or value, so yes becomes 1 and no 0. A new state starts at 0, and
        its children's rows for it are not filled in. A table that was never filled in stays uniform, and a
        factor of ones stays so. A warning names the rows that are lost or averaged, unless states were only
        removed.

        From one set of intervals to another, probabilities are shared out by overlap, whatever the labels.
        A child's row is the mean of the old rows that it covers, by width, and an equation is worked out
        again. Probability beyond a narrower range goes to its end interval. In a wider range, children
        repeat the nearest row, marked as not filled in.

        A variable that becomes `Continuous` keeps an equation that gives numbers, and loses any other table.
        It keeps its inner edges if a child's table depends on them.

        Args:
            name: The variable.
            states: All of its new states.
            renamed: New names by old ones, for states that nothing else links.

        Raises:
            ModelError: If the unit changes and the edges are not the old ones converted. Take two steps.
            EquationError: If an equation names a state that would go.

        >>> jt.examples.asia().with_states("asia", ["no", "yes"])["asia"].table.tolist()
        [0.99, 0.01]
        """
        network, remarks = self.restated(name, states, renamed)
        warn_of_losses(remarks, self[name].states, network[name].states)
        return network

    def restated(
        self, name: object, states: Iterable[object], renamed: Mapping[Any, Any] | None = None
    ) -> tuple[Self, list[str]]:
        """What `with_states` gives, and in place of its warning a sentence for each change."""
        name = self.variable_of(self[name].name)
        new, sources = continued(self, name, states, renamed)
        return self._restated(name, new, sources), list(changes(self, name, new, sources))

    def with_title(self, title: str, note: str | None = None) -> Self:
        """The same network under a title, which is put on one line. Its note stays unless one is given.

        >>> jt.examples.asia().with_title("Chest clinic", "For teaching.").without_node("xray").title
        'Chest clinic'
        """
        titled = self._with(**_heading(title, self.note if note is None else note))
        return self if (titled.title, titled.note) == (self.title, self.note) else titled

    def _rebuilt(self, *arguments: Any) -> Self:
        """A network of the same kind, title, note and positions, from the constructor's other arguments."""
        network = type(self)(*arguments)
        positions = {name: position for name, position in self.positions.items() if name in network}
        network._set(title=self.title, note=self.note, positions=FrozenDict(positions))
        return network

    def with_positions(self, positions: Positions) -> Self:
        """Move the given variables, each to an (x, y) pair. The others stay.

        >>> jt.examples.asia().with_positions({"tub": (10, 20)}).positions["tub"]
        (10.0, 20.0)
        """
        places = {**self.positions, **self._checked_positions(positions)}
        return self if places == self.positions else self._with(positions=FrozenDict(places))

    def to_networkx(self) -> Any:
        """The model as a networkx graph, whose nodes carry `states`, `label`, `note` and any `position`.

        In a `DiGraph` they also carry `role`, `parents`, `unmeasured` and, but for a decision, `table`, and
        the `unstated_arcs` have `unstated=True`. A Markov network gives a `Graph`, with its factors in
        `graph["factors"]`.

        >>> jt.examples.asia().to_networkx().nodes["tub"]["parents"]
        ('asia',)
        """
        import networkx

        graph = networkx.DiGraph()
        for name, variable in self._variables.items():
            graph.add_node(name, states=variable.states, label=variable.label, note=variable.note)
        for node in self.nodes:
            table = {"table": node.table} if node.rule.entry else {}
            graph.add_node(
                node.name, role=node.role, parents=node.parents, unmeasured=node.unmeasured, **table
            )
        graph.add_nodes_from((name, {"position": position}) for name, position in self.positions.items())
        graph.add_edges_from(self.edges)
        graph.add_edges_from(set(self.edges).intersection(self.unstated_arcs), unstated=True)
        return graph

    def __getitem__(self, name: object) -> Variable:
        if variable := self._variables.get(str(name)):
            return variable
        return self._variables[self.states.matcher.name(name, "There is no variable", UnknownVariableError)]

    def __contains__(self, name: object) -> bool:
        return name in self.states

    def __iter__(self) -> Iterator[str]:
        return iter(self._variables)

    def __len__(self) -> int:
        return len(self._variables)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, type(self)) or self._variables != other._variables:
            return False
        own, others = self.free_factors, other.free_factors
        return own == others or Counter(own) == Counter(others)

    def __hash__(self) -> int:
        return hash(frozenset(self.states.items()))

    def __str__(self) -> str:
        return tables_text(repr(self), self.all_nodes, self.free_factors)

    def __repr__(self) -> str:
        return f"<{type(self).__name__}: {len(self):,} variables, {len(self.edges):,} edges>"


N = TypeVar("N", bound=Network)


def with_source_name(network: N, source_name: str) -> N:
    return network._with(source_name=source_name)


def _heading(title: str, note: str) -> dict[str, str]:
    return {"title": " ".join(str(title or "").split()), "note": str(note or "")}

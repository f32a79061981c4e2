"""A Bayesian network or an influence diagram as a reader collects it, before it is checked."""

import re
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from math import prod
from typing import Any

import numpy as np

from jt_widgets.io.formats.file_errors import BadFile, at_line, warn
from jt_widgets.io.formats.numeric_states import GivenIntervals, SavedStates
from jt_widgets.io.formats.spacing import spaced
from jt_widgets.io.formats.text import unrounded
from jt_widgets.model import (
    Document,
    Equation,
    Finding,
    Network,
    Node,
    Position,
    Positions,
    Variable,
)
from jt_widgets.model.diagram import directed_network
from jt_widgets.model.diagram_nodes import node_by_rule
from jt_widgets.model.evidence import shown_finding
from jt_widgets.model.family import Family
from jt_widgets.model.previous import variable_and_lag
from jt_widgets.model.rules import Rule
from jt_widgets.model.rules.decided import Decided
from jt_widgets.model.rules.full_table import FullTable
from jt_widgets.model.rules.payoffs import Payoffs
from jt_widgets.model.states import NO_STATES, States
from jt_widgets.model.variable import Role
from jt_widgets.support.arrays import Array
from jt_widgets.support.errors import EquationError, ModelError, TooLargeError
from jt_widgets.support.messages import worded
from jt_widgets.support.names import as_names, listing, suggestion
from jt_widgets.support.table_checks import ROW_TOLERANCE

# A short file can declare huge tables by a default row or a rule, so their sum has a limit too.
MAX_FILE_CELLS = 100_000_000
# Likewise for states that are counted but not listed.
MAX_FILE_STATES = 1_000_000

# What tools call a network that nobody has named.
_NO_TITLE = re.compile(r"(?i:unknown|bn|(bayesian|internal)?network\d*)")


def family_table(rule: Rule) -> Array:
    """A rule's table with each parent uniform within its interval, as other tools work it out."""
    name, states, parents = rule.own_family
    read = rule.term.number_parents if isinstance(rule, Equation) else ()
    unknown = [name] * states.is_continuous + [own for own in read if np.isinf(parents[own].edges).any()]
    if unknown:
        raise EquationError(_needs_intervals(name, unknown[0]), rule.text, 0, len(rule.text), name)
    return rule.table


def _needs_intervals(name: str, variable: str) -> str:
    return f"The table of {name!r} needs finite intervals of {variable!r}. Add them in the file, " + worded(
        python=f"or as you load it: jt.load(path, intervals={{{variable!r}: [0, 5, 10]}}).",
        widget="or give the edges as you load it in Python.",
    )


@dataclass
class NodeDraft:
    """A node as a reader fills it in, with the lines of the file to blame. A utility has no states."""

    name: str
    states: States
    line: int | None
    label: str = ""
    note: str = ""
    position: Position | None = None
    finding: Finding | None = None
    parents: list["NodeDraft"] = field(default_factory=list)
    role: Role = "chance"
    # A utility's array has its own axis too, of length 1.
    table: Array | Rule | None = None
    table_line: int | None = None
    # Intervals rise, so those that fall in the file are turned round.
    is_reversed: bool = False
    # Whether the file gives the states numbers that they could not take.
    has_lost_values: bool = False
    # The cases behind each row, as another tool gives them.
    experience: Array | None = None
    causal_marks: dict[str, Any] = field(default_factory=dict)

    @property
    def listed(self) -> tuple[str, ...]:
        """The states in the file's order."""
        return self.states[:: -1 if self.is_reversed else 1]

    @property
    def takes_table(self) -> bool:
        """A decision takes none: what a file has there is a policy, which solving replaces."""
        return self.role != "decision"

    @property
    def family(self) -> Family:
        return Family(self.name, self.states, {parent.name: parent.states for parent in self.parents})

    @property
    def shape(self) -> tuple[int, ...]:
        return self.family.shape

    @cached_property
    def state_index(self) -> dict[str, int]:
        return {state: index for index, state in enumerate(self.listed)}

    def require_intervals(self) -> None:
        """Refuse a table over a continuous variable, since nothing tells what its rows stand for."""
        for variable in (own for own in [self, *self.parents] if own.states.is_continuous):
            raise BadFile(_needs_intervals(self.name, variable.name), self.table_line)

    def shaped(self, values: Array, *, child_slowest: bool = False) -> Array:
        """A flat list as this node's table. The last parent varies faster than the first."""
        self.require_intervals()
        if values.size != prod(self.shape):
            axes = self.shape[:-1] if self.role == "utility" and self.parents else self.shape
            raise BadFile(
                f"The table of {self.name!r} has {values.size:,} numbers but needs {prod(self.shape):,} "
                f"({' × '.join(map(str, axes))} states).",
                self.table_line,
            )
        table = (values.reshape(self.shape[-1], -1).T if child_slowest else values).reshape(self.shape)
        return in_our_order(table, [*self.parents, self])

    def check_count(self, noun: str, count: int, needed: int) -> None:
        if count != needed:
            raise BadFile(f"{self.name!r} has {count:,} {noun} but needs {needed:,}.")

    def in_row_order(self, outcomes: list[str]) -> list[str]:
        """One item for each combination of the parents' states, from the file's order into ours."""
        self.require_intervals()
        if len(outcomes) != prod(self.shape[:-1]):
            return outcomes
        table = np.array(outcomes, object).reshape(self.shape[:-1])
        return list(np.ravel(in_our_order(table, self.parents)))

    def read_experience(self, words: list[str]) -> None:
        """Take one number for all rows, or one for each. A negative one stands for none."""
        if not words or self.role != "chance":
            return
        try:
            cases = np.broadcast_to(np.array(words, float), prod(self.shape[:-1])).reshape(self.shape[:-1])
        except ValueError:
            warn(f"The experience of {self.name!r} is not a number for each row, so it is left out.")
            return
        if (is_given := np.isfinite(cases) & (cases >= 0)).any():
            self.experience = in_our_order(np.where(is_given, cases, 0), self.parents)

    def note_equation(self, text: str) -> None:
        """Keep an equation that does not define the node where its user will find it."""
        if text.strip():
            self.note = f"{self.note}\nEquation: {text.strip()}".lstrip()

    def tabulate(self) -> bool:
        """Put an equation's table in its place, and tell whether it has one."""
        if rule := (node := self.node()).equation:
            with suppress(EquationError, TooLargeError):
                self.table, self.role = family_table(rule), node.role
                self.note_equation(rule.text)
                return True
        return False

    def fill_empty_rows(self) -> bool:
        """Tools write zeros in a row that was never filled in. Tell whether there was one."""
        if not isinstance(self.table, np.ndarray):
            return self.table is None
        table = unrounded(self.table)
        empty = ~table.any(axis=-1, keepdims=True)
        cells = np.where(empty, 1 / len(self.states), table)
        self.table = None if empty.all() else FullTable(cells, np.flatnonzero(empty).tolist())
        return bool(empty.any())

    def divide_percentages(self) -> bool:
        """pyAgrum saves whatever it was given. Tell whether every row summed to 100."""
        if not isinstance(self.table, np.ndarray):
            return False
        with np.errstate(all="ignore"):
            are_percentages = bool((abs(self.table.sum(axis=-1) / 100 - 1) <= ROW_TOLERANCE + 1e-9).all())
        if are_percentages:
            self.table = self.table / 100
        return are_percentages

    def node(self) -> Node:
        parents = self.family.parents
        with at_line(self.table_line or self.line):
            node = node_by_rule(
                self.name, self.states, parents, self._definition(), label=self.label, note=self.note
            )
            if self.experience is not None and node.is_tabulated:
                node = node.replace(experience=self.experience)
            if self.causal_marks and node.role != "chance":
                raise BadFile(f"{self.name!r} is a {node.role}, so remove {listing(self.causal_marks)}.")
            return (node.replace(**self.causal_marks) if self.causal_marks else node).bound(parents)

    def _definition(self) -> Array | Rule | None:
        if self.role == "decision":
            return Decided()
        if self.role == "utility" and not isinstance(self.table, Rule):
            return Payoffs(None if self.table is None else self.table[..., 0])
        return self.table


def in_our_order(table: Array, nodes: Sequence[NodeDraft]) -> Array:
    """A table with an axis for each of these nodes, from the file's order of their states into ours."""
    return np.flip(table, tuple(axis for axis, node in enumerate(nodes) if node.is_reversed))


class Draft:
    """The nodes that a reader has found so far.

    Declare every variable with `add`, then `connect` each to its parents and fill in its table. `intervals`
    are the user's, which must all be for the `names` that the file declares.
    """

    def __init__(self, intervals: GivenIntervals | None = None, names: Sequence[str] = ()) -> None:
        self.intervals = intervals or {}
        for name in self.intervals:
            if name not in names:
                raise BadFile(
                    f"Intervals are given for {name!r}, which is no node. {suggestion(name, names)}"
                )
        self.nodes: dict[str, NodeDraft] = {}
        self.title = self.note = ""
        self._connected: set[str] = set()
        self._cells = 0

    def add(self, name: str, states: Iterable[object], line: int | None, role: Role = "chance") -> NodeDraft:
        if role == "utility" and name in self.intervals:
            raise BadFile(f"Intervals are given for {name!r}, but a utility has no states.", line)
        if name in self.nodes:
            raise BadFile(f"{name!r} is declared twice: remove or rename one.", line)
        with at_line(line):
            variable = Variable(name, NO_STATES if role == "utility" else states)
        self.nodes[name] = NodeDraft(variable.name, variable.states, line, role=role)
        return self.nodes[name]

    def add_numeric(self, saved: SavedStates, line: int | None, role: Role) -> NodeDraft:
        """A variable whose states may stand for numbers."""
        name = saved.variable
        try:
            states = () if role == "utility" else saved.states(self.intervals)
        except ModelError as error:
            warn(f"The states of {name!r} are read as names, without their numbers. " + str(error))
            node = self.add(name, saved.names, line, role)
            node.has_lost_values = True
            return node
        node = self.add(name, states, line, role)
        if node.states and saved.is_falling:
            warn(f"The intervals of {name!r} fall in the file. They keep their names, and are listed rising.")
            node.is_reversed = True
        return node

    def find(self, name: str, line: int | None) -> NodeDraft:
        if name not in self.nodes:
            raise BadFile(f"The variable {name!r} is not declared. {suggestion(name, self.nodes)}", line)
        return self.nodes[name]

    def connect(
        self, name: str, parents: Iterable[str], line: int | None, *, has_pieces: bool = False
    ) -> NodeDraft:
        """An equation, like a rule that `has_pieces`, needs no full table and so takes any parents."""
        node = self.find(name, line)
        if name in self._connected:
            raise BadFile(f"{name!r} has a second table: remove one.", line)
        self._connected.add(name)
        with at_line(line):
            node.parents = [self.find(p, line) for p in as_names(parents, f"The parents of {name!r}")]
            if node.takes_table and not has_pieces and not node.family.has_continuous:
                node.family.check_size()
                self._cells += prod(node.shape)
        node.table_line = line
        if self._cells > MAX_FILE_CELLS:
            raise BadFile(
                f"With {name!r}, the tables pass the limit of {MAX_FILE_CELLS:,} cells in all.", line
            )
        return node

    def reconnect(self, node: NodeDraft, parents: Iterable[str]) -> None:
        """Give a node other parents, within the same limits."""
        self._connected.remove(node.name)
        self._cells -= 0 if node.table is None else prod(node.shape)
        self.connect(node.name, parents, node.table_line)

    def require_tables(self) -> None:
        for node in self.nodes.values():
            if node.table is None and node.takes_table:
                cells = "utilities" if node.role == "utility" else "probabilities"
                raise BadFile(f"{node.name!r} has no table of {cells}: add one.", node.line)

    @property
    def positions(self) -> dict[str, Position]:
        return {node.name: node.position for node in self.nodes.values() if node.position}

    def network(self, make: Callable[[list[Node], Positions], Network]) -> Network:
        """The checked network. An equation that holds only within its parents' ranges becomes a table."""
        while True:
            try:
                return make([node.node() for node in self.nodes.values()], self.positions)
            except EquationError as error:
                node = self.nodes.get(error.owner or "")
                if not (node and node.tabulate()):
                    raise BadFile(str(error), node.table_line if node else None) from None
                warn(
                    f"The equation of {node.name!r} fails for values that its parents take beyond their "
                    "ranges. Its table over their intervals is used, and the equation is kept in its note."
                )

    def imported(self, make: Callable[[list[Node], Positions], Network] = directed_network) -> Document:
        """The document for another tool's file, with its tables mended and room made for our larger nodes."""
        nodes = self.nodes.values()
        for node in nodes:
            node.label = "" if node.label == node.name else node.label

        # A parent at an earlier step has no table of its own.
        lagged = {name for name in self.nodes if make is not directed_network and variable_and_lag(name)[1]}
        chance = [node for node in nodes if node.role == "chance" and node.name not in lagged]
        in_percent = [node.name for node in chance if node.divide_percentages()]
        unfilled = [node.name for node in chance if node.fill_empty_rows()]
        network = self.network(make)
        positions = spaced(self.positions, network.states)
        network = network if positions == network.positions else make([n.node() for n in nodes], positions)
        if in_percent:
            warn(f"Every row of {listing(in_percent)} sums to 100, so the numbers are read as percentages.")
        if unfilled:
            warn(
                f"The file has no table for {listing(unfilled)}, or rows of zeros in it. These count as "
                "not filled in, so every state is equally likely there."
            )
        if worthless := [node.name for node in nodes if node.role == "utility" and node.table is None]:
            warn(f"The file has no utilities for {listing(worthless)}, so every outcome is worth 0 there.")
        findings = {
            n.name: n.finding if n.name in network.real_valued else shown_finding(n.finding, n.states)
            for n in nodes
            if n.finding is not None
        }
        title = "" if _NO_TITLE.fullmatch(self.title.strip()) else self.title
        return Document(network.with_title(title, self.note), findings)

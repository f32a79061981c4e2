"""A variable of a Bayesian network, with its parents and its conditional table."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Self

import numpy as np

from jt_widgets.model.code import Call
from jt_widgets.model.family import Edit, Family, Sources
from jt_widgets.model.previous import variable_and_lag
from jt_widgets.model.rules import Equation, FullTable, Rule, Uniform
from jt_widgets.model.states import States
from jt_widgets.model.variable import Variable
from jt_widgets.support.arrays import Array
from jt_widgets.support.errors import EvidenceError, ModelError
from jt_widgets.support.labelled import Labelled, Table
from jt_widgets.support.names import as_names
from jt_widgets.support.table_checks import as_weights


class Node(Variable):
    """A chance variable with its parents and its conditional probability table.

    A table with labels, which is a dict, a Series or a pandas or Polars frame, is never read by position, and
    must name every state once. A level or column that is named after a variable belongs to it. An unnamed
    one belongs to the only variable that its labels fit; otherwise rows are the parent and columns the node,
    and a MultiIndex is refused. Nested keys and tuples go by the parents in order and then the node, unless
    they fit only another order. pandas' default index is the labels 0, 1 and so on: pass `.to_numpy()` to go
    by position. A node from another network follows its states by name too.

    Args:
        name: Its name. `states`, `label` and `note` are as for `Variable`.
        parents: The exact names of its parents.
        table: A row for each case of the parents, the last of them varying fastest; the same numbers with
            an axis for each parent; a table with labels; or a rule such as `NoisyOr` or `Equation`. With
            none, it is uniform and not filled in.
        unfilled_rows: The rows of the table whose numbers only stand in.
        experience: The cases behind each row of the table, for `jt.credible`: one number for all, a list with
            one for each row, or the cases in each cell. They stay with the row's numbers through edits.
            So copies of a row share them, a row that gets other numbers has 0, and a new table has none.
        unmeasured: Whether no data holds it, so that no causal effect may be adjusted for it.
        unstated_parents: The parents that nobody has said are its causes. See `Network.unstated_arcs`.

    Raises:
        ModelError: For a negative or non-finite number. A network also refuses a wrong shape, and a row that
            misses 1 by over 0.01. It normalises any nearer row.

    >>> jt.Node("Rain", ["yes", "no"], table={"no": 0.8, "yes": 0.2}).table.tolist()
    [0.2, 0.8]
    """

    parents: tuple[str, ...]
    # Every kind of table is a rule to the rest of the package.
    rule: Rule
    unmeasured = False
    unstated_parents: tuple[str, ...] = ()
    _is_bound = False

    def __init__(
        self,
        name: object,
        states: Iterable[object],
        parents: Iterable[object] = (),
        table: Table | Rule | None = None,
        *,
        label: str = "",
        note: str = "",
        unfilled_rows: Sequence[int] = (),
        experience: object = None,
        unmeasured: bool = False,
        unstated_parents: Iterable[object] = (),
    ) -> None:
        super().__init__(name, states, label=label, note=note)
        if isinstance(parents, list | tuple | np.ndarray) and any(
            isinstance(p, float | list) for p in parents
        ):
            raise ModelError(f"The parents of {self.name!r} are numbers: give its table as table=...")
        self._set(parents=as_names(parents, f"The parents of {self.name!r}"))
        unstated = as_names(unstated_parents, f"The unstated parents of {self.name!r}")
        if others := [name for name in unstated if name not in self.parents]:
            raise ModelError(f"{self.name!r} has no parent {others[0]!r}, so that arc cannot be unstated.")
        self._set(
            unmeasured=bool(unmeasured), unstated_parents=tuple(p for p in self.parents if p in unstated)
        )
        rule = self._as_rule(table)
        rule = rule if experience is None else rule.with_experience(experience)
        self._set(rule=rule.with_unfilled(unfilled_rows) if len(unfilled_rows) else rule)

    def _as_rule(self, table: Table | Rule | None) -> Rule:
        if table is None or isinstance(table, Rule):
            return Uniform() if table is None else table.for_chance_node()
        place = f"The table of {self.name!r}"
        labelled = Labelled.of(table, [*self.parents, self.name], place)
        if labelled and self.parents:
            return FullTable(labelled)
        return FullTable(
            as_weights(labelled.arranged({self.name: self.states}, place) if labelled else table, place)
        )

    @property
    def definition(self) -> Any:
        """How its table was given: an array, a rule, or None. `==` compares only the numbers."""
        return self.rule.definition

    @property
    def table(self) -> Array:
        """Its numbers, with an axis for each parent and then its own. A rule's are worked out once."""
        if self._is_bound:
            return self.rule.table
        if isinstance(self.definition, np.ndarray):
            return self.definition
        if self.parents:
            raise ModelError(f"The table of {self.name!r} depends on its parents: read it from a network.")
        return self.bound({}).table

    @property
    def is_filled(self) -> bool:
        """False while the table is only the uniform default."""
        return self.definition is not None

    @property
    def is_tabulated(self) -> bool:
        """Whether its numbers were given cell by cell, rather than by a rule or not at all."""
        return isinstance(self.definition, np.ndarray)

    @property
    def conditions(self) -> tuple[str, ...]:
        """The parents that its numbers depend on. A decision only knows its parents, so it has none."""
        return self.parents if self.rule.entry else ()

    @property
    def scope(self) -> tuple[str, ...]:
        """The variables along the axes of its `table`."""
        return (*self.parents, self.name)

    @property
    def equation(self) -> Equation | None:
        return self.rule if isinstance(self.rule, Equation) else None

    @property
    def causal_marks(self) -> dict[str, Any]:
        """The arguments `unmeasured` and `unstated_parents`, where they are set."""
        marks = {"unmeasured": self.unmeasured, "unstated_parents": self.unstated_parents}
        return {key: value for key, value in marks.items() if value}

    def replace(self, **changes: Any) -> Self:
        if self.unstated_parents and "parents" in changes:
            parents = changes["parents"] = as_names(changes["parents"], f"The parents of {self.name!r}")
            changes.setdefault("unstated_parents", [p for p in self.unstated_parents if p in parents])
        return super().replace(**changes)

    def code(self) -> Call:
        name, arguments, texts = super().code()
        rows = list(self.marked_rows) or None
        options = {"parents": list(self.parents) or None, "table": self.rule.code(), "unfilled_rows": rows}
        options["experience"] = self.rule.saved_experience()
        return Call(name, arguments, options | texts | self.causal_marks)

    def forced(self, state: object) -> "Node":
        if isinstance(state, float):
            return self.replace(parents=(), table=Equation(repr(state)))
        if not isinstance(state, str):
            raise EvidenceError(f"An intervention on {self.name!r} takes one of its states, not {state!r}.")
        return self.replace(parents=(), table=[float(own == state) for own in self.states])

    def left_to_chance(self) -> "Node | None":
        """Its part in the plain network in which decisions are made at random. A utility has none."""
        return self

    @property
    def unfilled_rows(self) -> Sequence[int]:
        """The rows whose numbers nobody gave, counted from 0 with the last parent varying fastest.

        Unless an edit says otherwise, a uniform row or a utility of 0 stands in. A `.jt.json` file keeps
        these marks, and other formats warn that they do not. Factors have none.

        >>> list(jt.examples.asia().with_states("asia", ["yes", "no", "unsure"])["tub"].unfilled_rows)
        [2]
        """
        return self.rule.unfilled_rows

    @property
    def experience(self) -> Array | None:
        """The cases behind each row, with an axis for each parent, or None. A prior's do not count.

        >>> jt.fit("a -> b", {"a": ["x", "y", "y"], "b": ["u", "v", "u"]}).network["b"].experience.tolist()
        [1.0, 2.0]
        """
        if self.rule.counts is None:
            return None
        rule = self.rule if self._is_bound or self.parents else self.bound({}).rule
        if rule.family is None:
            raise ModelError(f"The rows of {self.name!r} depend on its parents: read them from a network.")
        return np.asarray(rule.counts.sum(axis=-1).round(9))

    @property
    def marked_rows(self) -> Sequence[int]:
        """Those `unfilled_rows` that its `definition` does not tell, which must be saved beside it."""
        return self.unfilled_rows if self.is_tabulated else ()

    @property
    def family(self) -> Family:
        """Its own states and its parents', for a node of a network."""
        return self.rule.own_family

    def bound(self, parents: Mapping[str, States]) -> Self:
        """This node with its table or rule checked against its parents' states."""
        if self._is_bound and parents == self.family.parents:
            return self
        return self._with(rule=self.rule.bound(Family(self.name, self.states, parents)), _is_bound=True)

    def with_bound_rule(self, rule: Rule) -> Self:
        """A node of a network with another rule, which is bound to the same family."""
        return self if rule is self.rule else self._with(rule=rule)

    def edited(
        self,
        renamed: Mapping[str, str] | None = None,
        moved: Mapping[str, Sources] | None = None,
        **changes: Any,
    ) -> Self:
        """A node of a network with `changes` to its family, which its table follows. See `Edit`."""
        new = self.family._replace(**changes)
        rule = self.rule.followed(Edit(self.family, new, renamed or {}, moved or {}))
        unstated = [p for p in new.parents if (renamed or {}).get(p, p) in self.unstated_parents]
        # Time settles the direction of an arc from an earlier step.
        unstated = [parent for parent in unstated if not variable_and_lag(parent)[1]]
        marks = {"unstated_parents": unstated} if self.unstated_parents else {}
        return self.replace(name=new.name, states=new.states, parents=new.parents, table=rule, **marks)

    @property
    def lag(self) -> int:
        """The most steps that it looks back, in a dynamic network."""
        return max((variable_and_lag(parent)[1] for parent in self.parents), default=0)

    def renamed(self, names: Mapping[str, str]) -> Self:
        """With itself and its parents renamed, where `names` (old to new) has them."""
        parents = {names.get(parent, parent): states for parent, states in self.family.parents.items()}
        renamed = {new: old for old, new in names.items()}
        return self.edited(renamed, name=names.get(self.name, self.name), parents=parents)

    def _arguments(self) -> dict[str, Any]:
        table = self.rule if self.unfilled_rows or self.rule.counts is not None else self.definition
        return {**super()._arguments(), "parents": self.parents, "table": table, **self.causal_marks}

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Node) or type(self) is not type(other):
            return False
        if (super()._arguments(), self.parents) != (Variable._arguments(other), other.parents):
            return False
        if not (self._is_bound and other._is_bound):
            return self.rule == other.rule
        return self.family.shape == other.family.shape and self.has_numbers_of(other)

    def has_numbers_of(self, other: "Node") -> bool:
        return type(self) is type(other) and self.rule.has_numbers_of(other.rule)

    __hash__ = Variable.__hash__

    def __repr__(self) -> str:
        parents = f", parents={list(self.parents)!r}" if self.parents else ""
        return f"{type(self).__name__}({self.name!r}, {self.states.shown}{parents})"

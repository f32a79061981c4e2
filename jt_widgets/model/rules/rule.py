"""The base of every way to state a node's table, so that no other code needs to know the kinds."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from math import prod
from typing import Any, ClassVar, Literal, NamedTuple, Protocol, TypeAlias

import numpy as np

from jt_widgets.model.family import Edit, Family
from jt_widgets.support.arrays import Array, Index, read_only
from jt_widgets.support.errors import ModelError
from jt_widgets.support.immutable import Immutable

# A row is a distribution, one chosen state, any numbers from 0 up, or any numbers at all.
# A computed row follows from its rule, and cannot be typed over.
Entry: TypeAlias = Literal["distribution", "choice", "weights", "numbers", "computed"]

# The kinds that a file can hold, by their key.
RULES: dict[str, type["Rule"]] = {}


class Helper(NamedTuple):
    """A variable that a rule adds: the state that `node` has reached `before` one of its parents acts."""

    node: str
    before: str


PieceVariable: TypeAlias = str | Helper


class Piece(NamedTuple):
    """A table that inference multiplies. A rule may give several small ones in place of its full table.

    `values` has one axis per variable. If it gives a helper's distribution, `helper` names it.
    """

    variables: tuple[PieceVariable, ...]
    values: Array
    helper: Helper | None = None


class Saved(Protocol):
    """A part of a `.jt.json` file. Each method checks its type, and names the place of a fault."""

    def text(self) -> str: ...
    def texts(self) -> list[str]: ...
    def table(self, shape: tuple[int, ...]) -> Array: ...
    def array(self, shape: tuple[int, ...]) -> Array: ...
    def number(self) -> float: ...
    def numbers(self, count: int | None = None) -> list[float]: ...
    def items(self) -> Sequence["Saved"]: ...
    def members(self) -> Mapping[str, "Saved"]: ...
    def fields(self, required: str, optional: str = "") -> Mapping[str, "Saved"]: ...


class Rule(Immutable, ABC):
    """A way to state a node's table, such as cell by cell, by noisy weights or by an equation.

    A rule is made without knowing its node, and a network binds it to the node's `family`. The methods below
    `bound` are only ever called on a bound rule.
    """

    # Its name in files and in the editor's requests.
    key: ClassVar[str]
    # Whether inference and sampling can do without its full table.
    has_pieces: ClassVar[bool] = False
    # What each row of its numbers is. A decision has no numbers.
    entry: ClassVar[Entry | None] = "distribution"
    family: Family | None = None
    # The formula that it follows, if it has one.
    text = ""
    # The rows of its table, counted with the last parent fastest, whose numbers nobody gave.
    unfilled_rows: Sequence[int] = ()
    # The cases behind each cell of its table, if anybody has counted or stated them.
    counts: Any = None

    def __init_subclass__(cls, key: str = "") -> None:
        if key:
            cls.key, RULES[key] = key, cls

    def bound(self, family: Family) -> "Rule":
        """This rule fitted to a family. One from a network that has another order follows by name."""
        rule, old = self, self.family
        if old == family:
            return self
        if old and old.parents.keys() == family.parents.keys():
            alike = {
                p: new if set(new) == set(old.parents[p]) else old.parents[p]
                for p, new in family.parents.items()
            }
            if list(alike.items()) != list(old.parents.items()):
                rule = self.followed(Edit(old, old._replace(parents=alike)))
        checked = rule._checked(family)
        checked._set(family=family)
        return checked

    def with_unfilled(self, rows: Iterable[int]) -> "Rule":
        """The same numbers, of which those in `rows` only stand in. Only a plain table takes such marks."""
        raise ModelError("Only a table of numbers can have rows that are not filled in.")

    def with_experience(self, experience: object) -> "Rule":
        """The same numbers, with some cases behind them. See `Node`. Only a plain table takes any."""
        raise ModelError("Only a table of probabilities can have experience: give the node one.")

    def saved_experience(self) -> object:
        """The shortest `experience` that gives its counts, as JSON values."""
        if self.counts is None:
            return None
        totals = self.counts.sum(axis=-1, keepdims=True).round(9)
        if not np.allclose(totals * self.table, self.counts, rtol=0, atol=1e-8):
            return list(map(tuple, self.counts.reshape(self.row_count, -1).tolist()))
        return tuple(totals.ravel().tolist()) if np.ptp(totals) else totals.item(0)

    @abstractmethod
    def _checked(self, family: Family) -> "Rule":
        """A new rule that fits the family, with its defaults filled in, or a `ModelError`."""

    @property
    def definition(self) -> Any:
        """What users give and see as the node's `table` argument."""
        return self

    @property
    def own_family(self) -> Family:
        assert self.family is not None
        return self.family

    @property
    def rounds_values(self) -> bool:
        """Whether its table says less than it does, as values are rounded to states."""
        return False

    @property
    def awaits_equation(self) -> bool:
        """Whether it is not filled in, in a family with a `Continuous` variable. Its table may be vast."""
        return bool(self.entry) and self.definition is None and self.own_family.has_continuous

    @property
    def is_table_at_hand(self) -> bool:
        """Whether its numbers can be shown without being asked for."""
        return not self.awaits_equation

    def state_parents(self, parents: Sequence[str]) -> Sequence[str]:
        """Those of the node's parents whose states it depends on. It may be asked before it is bound."""
        return parents if self.entry and self.definition is not None else ()

    @property
    def kind(self) -> str:
        """The word under its monitor."""
        return self.key

    @cached_property
    def table(self) -> Array:
        """One axis per parent, and then the node's own."""
        self.own_family.check_size()
        return read_only(self._table())

    @abstractmethod
    def _table(self) -> Array: ...

    def pieces(self, places: Mapping[str, int], state: int | None, most_cells: float) -> list[Piece]:
        """Tables whose product, with their helper variables summed out, is the full table.

        `places` gives the variables one order for all rules. If the node is observed, the product need be
        right only at that `state`. A table of up to `most_cells` should stay whole.
        """
        return [Piece(tuple(self.own_family.variables), self.table)]

    def rows(self, parent_states: Sequence[Index]) -> Array:
        """The node's distribution in each of some cases, given a column of state numbers for each parent."""
        return self.table[tuple(parent_states)]

    def has_numbers_of(self, other: "Rule") -> bool:
        if self.awaits_equation or other.awaits_equation:
            return type(self) is type(other) and self.awaits_equation == other.awaits_equation
        if other.rounds_values:
            return False
        if other.has_pieces and not self.has_pieces:
            return other.has_numbers_of(self)
        return self is other or np.array_equal(self.table, other.table)

    @abstractmethod
    def followed(self, edit: Edit) -> "Rule":
        """The rule after an edit, not yet bound. It may be of another kind."""

    def with_cells(self, table: Array) -> Any:
        """The node's `table` argument once cells of its full table are typed over. Usually a plain table."""
        return table

    @property
    def row_count(self) -> int:
        """How many rows of numbers define it."""
        return prod(self.own_family.shape[:-1])

    def for_chance_node(self) -> "Rule":
        """What it means as the rule of a chance node."""
        return self

    @abstractmethod
    def saved(self) -> object:
        """As JSON values, in which a tuple stays on one line. None saves nothing."""

    @classmethod
    @abstractmethod
    def loaded(cls, saved: Saved, family: Family) -> "Rule": ...

    @abstractmethod
    def code(self) -> object:
        """A `Call`, nested lists or None, for "Copy as Python"."""

    @classmethod
    def nearest(cls, table: Array, family: Family) -> "Rule | None":
        """The rule of this kind that the editor starts from. None if that takes more than the table."""
        return None

    @property
    def _content(self) -> object:
        """What `==` compares between two rules of one kind."""
        return id(self)

    def __eq__(self, other: Any) -> bool:
        is_akin = isinstance(other, Rule) and (isinstance(other, type(self)) or isinstance(self, type(other)))
        return is_akin and self._content == other._content

    def __hash__(self) -> int:
        return hash(self.text)

"""What stands in for a decision's table."""

from collections.abc import Mapping
from typing import NoReturn

from jt_widgets.model.family import Edit, Family
from jt_widgets.model.rules.rule import Piece, Rule, Saved
from jt_widgets.support.errors import ModelError
from jt_widgets.support.messages import named


class Decided(Rule, key="decision"):
    """The rule of a decision. It has no numbers, so a decision may see any number of parents."""

    has_pieces, entry = True, None

    def _checked(self, family: Family) -> Rule:
        return Decided()

    def _table(self) -> NoReturn:
        raise ModelError(named(self.own_family.name) + " is a decision, so it has a policy and no table.")

    def pieces(self, places: Mapping[str, int], state: int | None, most_cells: float) -> list[Piece]:
        return []

    def has_numbers_of(self, other: Rule) -> bool:
        return self == other

    def followed(self, edit: Edit) -> Rule:
        return Decided()

    def saved(self) -> object:
        return True

    @classmethod
    def loaded(cls, saved: Saved, family: Family) -> Rule:
        return cls()

    def code(self) -> None:
        return None

    @property
    def _content(self) -> object:
        return None

"""The tables that inference multiplies. A rule may give several small ones in place of its full table."""

from typing import NamedTuple, TypeAlias

from jt_widgets.support.arrays import Array


class Helper(NamedTuple):
    """A variable that a rule adds: the state that `node` has reached `before` one of its parents acts."""

    node: str
    before: str


PieceVariable: TypeAlias = str | Helper


class Piece(NamedTuple):
    """`values` has one axis per variable. If it gives a helper's distribution, `helper` names it."""

    variables: tuple[PieceVariable, ...]
    values: Array
    helper: Helper | None = None

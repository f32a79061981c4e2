"""A table that needs no data frame library."""

from typing import Any

from jt_widgets.support.display import Displayable
from jt_widgets.support.immutable import FrozenDict


class Columns(FrozenDict[tuple[Any, ...]], Displayable):
    """A dict of equally long columns, which `pandas.DataFrame` and `polars.DataFrame` take as it is."""

    @property
    def row_count(self) -> int:
        return len(next(iter(self.values()), ()))

    def __repr__(self) -> str:
        return f"<Columns: {self.row_count:,} rows of {len(self):,} columns>"

"""A table that needs no data frame library."""

from typing import Any

from jt_widgets.support.description import MOST_COLUMNS, Description, description, paragraph, table
from jt_widgets.support.display import Records, Result
from jt_widgets.support.immutable import FrozenDict
from jt_widgets.support.numerals import short

_MOST_SHOWN = 10


class Columns(FrozenDict[tuple[Any, ...]], Result):
    """A dict of equally long columns, which `pandas.DataFrame` and `polars.DataFrame` take as it is.

    >>> jt.JunctionTree(jt.examples.asia()).query_many({"smoke": ["yes", "no"]}, ["lung"])
    <Columns: 2 rows of 3 columns>
    """

    @property
    def row_count(self) -> int:
        return len(next(iter(self.values()), ()))

    def records(self) -> Records:
        return list(self), zip(*self.values(), strict=True)

    def describe(self) -> Description:
        headings = list(self)[:MOST_COLUMNS]
        cells = zip(*(self[heading][:_MOST_SHOWN] for heading in headings), strict=True)
        rows = [[short(cell) if isinstance(cell, float) else str(cell) for cell in row] for row in cells]
        return description(
            paragraph(f"{len(rows)} of {self.row_count:,} rows, {len(headings)} of {len(self):,} columns."),
            table("Cases", headings, rows, words=0),
        )

    def __repr__(self) -> str:
        return f"<Columns: {self.row_count:,} rows of {len(self):,} columns>"

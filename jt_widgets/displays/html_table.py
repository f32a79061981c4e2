"""HTML tables for notebooks."""

from collections.abc import Iterable
from itertools import islice

from jt_widgets.drawing.markup import Markup, tag

_MOST_ROWS = 100


def html_table(
    caption: str, headings: Iterable[str], rows: Iterable[Iterable[str]], row_count: int
) -> Markup:
    """A table that is cut short, and says so, when it has many rows."""
    if row_count > _MOST_ROWS:
        caption = f"{caption} The first {_MOST_ROWS} of {row_count:,} rows."
    body = (tag("tr", *(tag("td", cell) for cell in row)) for row in islice(rows, _MOST_ROWS))
    return tag(
        "table",
        tag("caption", caption, style="caption-side: bottom; text-align: left"),
        tag("thead", tag("tr", *(tag("th", heading) for heading in headings))),
        tag("tbody", *body),
        # Keeps names with dollar signs from being typeset as formulas.
        **{"class": "tex2jax_ignore mathjax_ignore"},
    )

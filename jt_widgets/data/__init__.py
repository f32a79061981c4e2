"""Tables of cases: CSV files, data frames, dicts of columns and lists of dicts."""

from jt_widgets.data.cases import GAP, Cases
from jt_widgets.data.sources import read_cases, table_like

__all__ = ["GAP", "Cases", "read_cases", "table_like"]

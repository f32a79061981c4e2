"""Cases: the rows of a table as state numbers, and reading them for a network whose states are given."""

import warnings
from collections.abc import Container, Iterable, Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from jt_widgets.io.tables.cell_states import GAP
from jt_widgets.io.tables.column import Column
from jt_widgets.io.tables.headers import variables_named
from jt_widgets.io.tables.raw import Place
from jt_widgets.io.tables.table import DataTable, read_table
from jt_widgets.model import Network, Variable
from jt_widgets.support.arrays import Array, Index
from jt_widgets.support.errors import EvidenceError
from jt_widgets.support.immutable import FrozenDict
from jt_widgets.support.messages import named
from jt_widgets.support.names import listing

_GAPS_TO_PANDAS = ("NA", "N/A", "n/a", "None", "NULL", "null", "NaN", "nan")


class Cases(NamedTuple):
    """`states` has a column of state numbers, or `GAP`, for each variable that the data has.

    `unused` are the table's columns that hold no variable. `numbers` has the raw values of the variables
    that are numbers, with NaN for a gap or an interval's name.
    """

    states: dict[str, NDArray[np.signedinteger]]
    row_count: int
    place: Place
    unused: tuple[Column, ...] = ()
    numbers: Mapping[str, Array] = FrozenDict()
    # The column that `read_cases` found for each variable.
    used: Mapping[str, Column] = FrozenDict()

    @classmethod
    def of(cls, table: DataTable, variables: Iterable[Variable], *, unknown_as_gap: bool = False) -> "Cases":
        """Every row, with each variable read from the column of its name."""
        states = {v.name: table[v.name].coded(v, unknown_as_gap=unknown_as_gap) for v in variables}
        used = [table[name] for name in states]
        unused = tuple(column for column in table.columns.values() if column not in used)
        return cls(states, table.row_count, table.place, unused)

    @property
    def filled_rows(self) -> NDArray[np.bool]:
        """Whether each row has a value for any variable."""
        filled = np.zeros(self.row_count, bool)
        for column in self.states.values():
            filled |= column != GAP
        return filled

    @property
    def unused_columns(self) -> tuple[str, ...]:
        return tuple(column.name for column in self.unused)

    def take(self, rows: Index) -> "Cases":
        states = {name: column[rows] for name, column in self.states.items()}
        numbers = {name: column[rows] for name, column in self.numbers.items()}
        return Cases(states, len(rows), lambda row: self.place(int(rows[row])), self.unused, numbers)

    def evidence(self, network: Network, row: int) -> dict[str, str | float]:
        """One row's findings."""
        found = {name: network.states[name][own[row]] for name, own in self.states.items() if own[row] != GAP}
        numbers = {name: float(own[row]) for name, own in self.numbers.items() if not np.isnan(own[row])}
        return {**found, **numbers}

    def only(self, names: Container[str]) -> "Cases":
        """These cases without the other variables."""
        return self._replace(
            states={name: own for name, own in self.states.items() if name in names},
            numbers={name: own for name, own in self.numbers.items() if name in names},
        )

    def claiming(self, heading: str) -> tuple[Column, "Cases"]:
        """The one unused column with this heading, and these cases with it no longer unused."""
        found = [column for column in self.unused if column.name == heading]
        if len(found) != 1:
            raise EvidenceError(
                f"{len(found) or 'No'} columns that hold no variable are named {heading!r}: "
                f"name exactly one. Those columns are: {listing(self.unused_columns) or 'none'}."
            )
        return found[0], self._replace(unused=tuple(own for own in self.unused if own not in found))


def read_cases(network: Network, data: object, columns: Mapping[str, str] | None = None) -> Cases:
    """Every row of a table as a case of the network. `columns` gives the variables of other headings."""
    table = read_table(data, network=network)
    used = _variables_by_column(network, [column.heading for column in table.listed])
    found = {name: table.listed[place] for place, name in used.items()}
    unused = tuple(own for place, own in enumerate(table.listed) if own.heading and place not in used)
    cases = Cases({}, table.row_count, table.place, unused)
    for heading, name in (columns or {}).items():
        if name in found:
            raise EvidenceError(named(name) + f" has a column already, so {heading!r} cannot hold it too.")
        found[name], cases = cases.claiming(heading)
    cases = cases._replace(
        states={name: own.coded(network[name]) for name, own in found.items()},
        numbers={name: own.values(network[name]) for name, own in found.items() if _is_number(network, name)},
        used=found,
    )
    if table.row_labels is not None:
        _warn_of_states_lost_by_pandas(network, cases)
    return cases


def _is_number(network: Network, name: str) -> bool:
    """A child of a `Continuous` variable becomes a number when it is fitted, if it has intervals."""
    family = [name, *getattr(network[name], "parents", ())]
    is_fitted_as_one = any(network[member].states.is_continuous for member in family)
    return name in network.real_valued or (is_fitted_as_one and bool(network.states[name].edges))


def _variables_by_column(network: Network, headings: Sequence[str]) -> dict[int, str]:
    columns: dict[str, int] = {}
    for column, heading in enumerate(headings):
        names = variables_named(network, heading)
        if len(names) > 1:
            raise EvidenceError(f"The column {heading!r} could be {listing(names)}: spell it as one of them.")
        if names and columns.setdefault(names[0], column) != column:
            raise EvidenceError(
                f"Columns {columns[names[0]] + 1} and {column + 1} both hold {names[0]!r}: keep one."
            )
    if headings and not columns:
        raise EvidenceError(
            f"No column is named after a variable. The columns are {listing(headings)}, "
            f"and the variables are {listing(network)}."
        )
    return {column: name for name, column in columns.items()}


def _warn_of_states_lost_by_pandas(network: Network, cases: Cases) -> None:
    """The frame no longer tells such a state from a gap, so this cannot be mended here."""
    for name, column in cases.states.items():
        for number, state in enumerate(network.states[name]):
            if state in _GAPS_TO_PANDAS and GAP in column and number not in column:
                warnings.warn(
                    f"The column {name!r} has gaps and never the state {state!r}, which pandas.read_csv "
                    "turns into a gap. If it did, pass the file's path, or use keep_default_na=False.",
                    stacklevel=1,
                )

"""How each column of a table is used: as which kind of variable, or not at all."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from numbers import Integral
from typing import Any, get_args

import numpy as np
from numpy.typing import NDArray

from jt_widgets.io.tables import GAP, Column, DataTable, Kind
from jt_widgets.io.tables.cell_states import OTHER
from jt_widgets.io.tables.column import MOST_STATES
from jt_widgets.learning.binning import quantile_cuts, reach_of, target_cuts
from jt_widgets.learning.options import LearningOptions
from jt_widgets.learning.weights import names_column
from jt_widgets.model import Intervals, Variable
from jt_widgets.model.variable import as_states
from jt_widgets.support.arguments import one_or_more, whole_number
from jt_widgets.support.arrays import Array, Index
from jt_widgets.support.errors import ModelError
from jt_widgets.support.names import listing

AS_ASKED = "as asked"


@dataclass(frozen=True, eq=False)
class VariableSpec:
    """How a column becomes a variable, whichever of its rows are learnt from.

    `given` is the variable if the user set its states, and `bin_count` a number of quantiles.
    The `pooled` texts have no states of their own, and share `OTHER`.
    """

    column: Column
    kind: Kind
    given: Variable | None = None
    bin_count: int | None = None
    pooled: frozenset[str] = frozenset()

    @property
    def name(self) -> str:
        return self.given.name if self.given else self.column.name

    @property
    def is_filled(self) -> NDArray[np.bool]:
        """By row. What looks like a gap, such as "NA", may be one of the given states."""
        return self.column.coded(self.given) != GAP if self.given else self.column.is_filled

    def variable(self, rows: Index, weights: Array, classes: Index | None = None) -> Variable:
        """Only intervals depend on the `rows`, which have these weights and classes."""
        variable = self._variable(rows, weights, classes)
        if not isinstance(states := variable.states, Intervals):
            return variable
        numbers = self.column.values(variable)[rows]
        is_seen = ~np.isnan(numbers)
        reach = reach_of(states, numbers[is_seen], weights[is_seen])
        return variable.replace(states=states.replace(reach=reach)) if reach else variable

    def _variable(self, rows: Index, weights: Array, classes: Index | None) -> Variable:
        if self.given and not self.given.states.is_continuous:
            return self.given
        if self.pooled:
            common = (state for state in self.column.states("categories") if state not in self.pooled)
            return Variable(self.name, list(dict.fromkeys([*common, OTHER])))
        if self.kind != "measurement":
            return Variable(self.name, self.column.states(self.kind))
        numbers, cuts = self.column.numbers()[rows], []
        is_seen, count = ~np.isnan(numbers), self.bin_count
        if classes is not None and count is None:
            both = is_seen & (classes != GAP)
            # What tells nothing by itself may still do so beside another variable, so it is halved.
            cuts, count = target_cuts(numbers[both], classes[both], weights[both]), 2
        if not cuts and is_seen.any():
            cuts = quantile_cuts(numbers[is_seen], weights[is_seen], count)
        states = Intervals(
            [None, *cuts, None], unit=self.given.states.unit if self.given else self.column.unit
        )
        return self.given.replace(states=states) if self.given else Variable(self.name, states)


def variable_specs(
    table: DataTable, options: LearningOptions, drawn: Iterable[Variable] = ()
) -> tuple[list[VariableSpec], dict[str, str]]:
    """The columns that become variables, and the reason for leaving out each of the others."""
    kinds, ignored = _by_column(table, options.kinds), {table[n].name for n in one_or_more(options.ignore)}
    bins = _by_column(table, options.bins if isinstance(options.bins, Mapping) else None)
    given = _by_column(table, {variable.name: variable for variable in drawn})
    target = None if options.target is None else table[options.target]
    weights = table[options.weights].name if names_column(options.weights, table.columns) else None
    specs, left_out = [], {}
    for name, column in table.columns.items():
        if name in ignored or name == weights:
            left_out[name] = "the weights" if name == weights else AS_ASKED
        elif name in bins or name in kinds:
            spec = _as_asked(column, kinds.get(name), bins.get(name), options)
            if name in given:
                raise ModelError(
                    f"The column {name!r} has states in the network, and bins or a kind too: give only one."
                )
            specs.append(spec)
        elif name in given:
            specs.append(_with_states(column, given[name]))
        elif reason := table.reasons[name]:
            left_out[name] = reason
        else:
            pooled = column.rare_texts if column.kind == "categories" and column is not target else ()
            specs.append(replace(_as_asked(column, column.kind, None, options), pooled=frozenset(pooled)))
    return specs, left_out


def _by_column(table: DataTable, given: Mapping[Any, Any] | None) -> dict[str, Any]:
    found = {table[name].name: value for name, value in (given or {}).items()}
    if len(found) < len(given or ()):
        raise ModelError(f"Two of {listing(map(str, given or ()))} name the same column: keep one.")
    return found


def _as_asked(column: Column, kind: Any, bins: Any, options: LearningOptions) -> VariableSpec:
    name = column.name
    if not column.value_count:
        raise ModelError(f"The column {name!r} is empty, so it has no kind: leave it out.")
    if bins is not None and not (kind is None or (isinstance(kind, str) and kind == "measurement")):
        raise ModelError(f"The column {name!r} has bins, so its kind must be 'measurement'.")
    if bins is not None and not isinstance(bins, Integral):
        return _with_states(column, Variable(name, _intervals(column, bins)))
    if isinstance(kind, Iterable) and not isinstance(kind, str):
        return _with_states(column, Variable(name, as_states(kind, name)))
    if bins is None and kind not in get_args(Kind):
        raise ModelError(
            f"The kind of {name!r} is {kind!r:.60}: give one of {listing(get_args(Kind))}, or its states."
        )
    count: Any = bins if bins is not None or isinstance(options.bins, Mapping) else options.bins
    if count is not None and whole_number(count, f"The number of bins of {name!r}", 2) > MOST_STATES:
        raise ModelError(f"{count:,} bins for {name!r} are too many: the limit is {MOST_STATES:,}.")
    return VariableSpec(column, kind or "measurement", bin_count=count)


def _with_states(column: Column, variable: Variable) -> VariableSpec:
    kind: Kind = "numbers" if variable.states.is_quantity else "categories"
    return VariableSpec(column, "measurement" if variable.states.edges else kind, variable)


def _intervals(column: Column, edges: Any) -> Intervals:
    """Edges that span all the values bound the range, whose ends are then opened. Any others are cuts."""
    if isinstance(edges, Intervals):
        return edges
    if isinstance(edges, str | Mapping) or not isinstance(edges, Iterable):
        raise ModelError(f"The bins of {column.name!r} are {edges!r:.60}: give their number, or their edges.")
    inner = [edge for edge in edges if edge is not None and edge not in (-np.inf, np.inf)]
    try:
        intervals = Intervals([None, *inner, None], unit=column.unit)
    except ModelError as error:
        raise ModelError(f"In the bins of {column.name!r}: " + str(error)) from None
    cuts, numbers = intervals.edges[1:-1], column.numbers()
    is_open = isinstance(edges, list | tuple | np.ndarray) and len(inner) < len(edges)
    if not is_open and len(cuts) > 2 and cuts[0] <= np.nanmin(numbers) and np.nanmax(numbers) <= cuts[-1]:
        return intervals.replace(edges=[None, *cuts[1:-1], None])
    return intervals

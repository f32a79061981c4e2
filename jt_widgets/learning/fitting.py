"""`fit`: the tables of a network whose arcs are given."""

from collections.abc import Iterable, Iterator, Mapping, Set
from dataclasses import replace
from itertools import chain
from typing import Any, cast, get_args

import numpy as np

from jt_widgets.io.interop import as_network
from jt_widgets.io.tables import GAP, Cases, DataTable, read_cases, read_table
from jt_widgets.learning.arcs import given_arcs, is_bare_graph, unmeasured_names, unstated_arcs
from jt_widgets.learning.fitted_equations import fit_network
from jt_widgets.learning.learner import Learner
from jt_widgets.learning.options import LearningOptions
from jt_widgets.learning.parameters import FitSettings
from jt_widgets.learning.result import FitResult
from jt_widgets.learning.series import fit_series, series_numbers
from jt_widgets.learning.weights import (
    WeightKind,
    are_distinct,
    as_effective_cases,
    count_doubt,
    like_counts,
    names_column,
    row_weights,
    weight_kind,
)
from jt_widgets.model import BayesianNetwork, DynamicNetwork, Network
from jt_widgets.model.numbers import with_edges_cleared
from jt_widgets.model.samples import Seed
from jt_widgets.support.arguments import one_or_more
from jt_widgets.support.arrays import Array
from jt_widgets.support.errors import EvidenceError, ModelError
from jt_widgets.support.messages import say, together, worded
from jt_widgets.support.names import listing, variable_listing
from jt_widgets.support.numerals import counted
from jt_widgets.support.progress import checkpoint, progress_bar


def fit(
    network: object,
    data: object,
    prior: float | None = None,
    *,
    experience: float | None = None,
    weights: object = None,
    weights_are: WeightKind | None = None,
    groups: object = None,
    hidden: Iterable[object] = (),
    columns: Mapping[Any, object] | None = None,
    gaps: object = None,
    seed: Seed = 0,
    restarts: int = 5,
    tolerance: float = 1e-8,
    max_iterations: int = 500,
    memory_limit: float | None = None,
    progress: bool = True,
) -> FitResult:
    """Estimates a Bayesian network's tables from data: by counting, or by EM if there are gaps.

    A noisy node stays noisy, and a parent's state that causes nothing stays so. A deterministic node, an
    equation or a ranked node is kept, as is a node with no data on it or below it. A table row that no
    case bears on is uniform and marked as not filled in, unless `experience` keeps its numbers.

    But a `Continuous` node gets a linear-Gaussian equation for each combination of its discrete parents'
    states, and its discrete child a logistic one, from the rows that show the whole family. A combination
    needs 5 rows, and one more for each slope; the others are pooled. `prior=0` gives maximum likelihood.
    Otherwise a variance is unbiased, and a logistic coefficient, per standard deviation of its parent, has
    a prior of variance 25 / `prior`. A formula with no draw is kept, and with `experience` so is any other.

    Each fitted table has an `experience`: for each row, its cases and those given by `experience` here. With
    gaps, its cases are the geometric mean of those that show the node and all its parents, and those that EM
    expects. So the tables of a hidden variable and of its children have 0.

    For a `DynamicNetwork` the rows are steps, in the table's order within each group. It takes no `weights`,
    and no numbers. One row of a series is enough to give a constant.

    A file's separator, sheet and header, which lies in its first 100 lines, are those that name the most
    variables. Blank rows and repeated headers are skipped, but an empty line in a single column is a gap.
    A merged cell holds for all that it covers. Names are matched through padding, case, width and a final
    stop, and headings may have spaces for underscores. TRUE, Y and T match yes, and "1,0" the state 1.

    Args:
        network: A Bayesian network. For a sketch such as "A -> B", a list of arcs, a networkx `DiGraph` or
            a pgmpy model with no tables, states that are not listed come from all the values in the
            columns, as `learn` makes them.
        data: A path, bytes or an open file, a pandas or Polars frame, a dict of columns or a list of dicts.
        prior: Added to the count of every table entry. It is 1 by default, and 0 is maximum likelihood.
        experience: Each filled row of the present tables, or each weight of a noisy node, counts as this
            many cases. Those then get a `prior` only if one is given.
        weights: The cases that each row stands for: a column's name, or a number for each row. They may
            be fractions, and a pandas Series is matched to a frame by its index.
        weights_are: "counts" or "survey", told apart as in `learn`. It changes only the experience, for
            which weights that are not clearly counts are scaled to the effective number of cases.
        groups: For a dynamic network, the series of each row: a column's name, or a label for each row.
        hidden: The variables without data. A column of such a variable is not used. The fitted network has
            them, and any others that EM had to estimate without a value, as `unmeasured`.
        columns: The variables of columns with other headings, as in `{"smoker": "smoke"}`.
        gaps: More marks for a gap, such as -999, for all columns or in a dict by column.
        seed: Seeds the random starts.
        restarts: The number of random starts, used if no row shows some node with all its parents. The
            network's own tables win unless another start ends more than 0.1 higher.
        tolerance: EM stops once an iteration gains less than this for each case.
        max_iterations: The most iterations from each start. Each is 3 or 4 steps, extrapolated by SQUAREM.
        memory_limit: The bytes for the junction tree that gaps need, by default half of what is free.
        progress: Whether to show a progress bar once fitting has run for a second.

    Raises:
        EvidenceError: For a cell that is no state or is in doubt, or a column whose meaning is unclear.
        ImpossibleEvidenceError: For a row that contradicts a node that is kept.
        FormatError: If the file cannot be read, or a line has too few or too many cells.

    >>> net = jt.BayesianNetwork([jt.Node("Rain", ["yes", "no"])])
    >>> jt.fit(net, {"Rain": ["yes", "no", "no", "no"]}, prior=0).network["Rain"].table
    array([0.25, 0.75])
    """
    settings = FitSettings(prior, experience, seed, restarts, tolerance, max_iterations, memory_limit)
    checkpoint("Fitting")
    hidden = one_or_more(hidden)
    if isinstance(network, Network) and (network.lagged_arcs or network.constant):
        _check_fittable_in_time(network := cast(DynamicNetwork, network), weights)
        table = read_table(data, gaps=gaps, network=network)
        cases, _ = training_cases(network, table, hidden, 1, columns or {}, groups)
        with progress_bar(progress):
            result = fit_series(network, cases, series_numbers(table, cases, groups), settings)
        return _finished(replace(result, notes=table.notes), network, hidden)
    if groups is not None:
        raise ModelError("groups tells series apart, so it is only for a network with time. Leave it out.")
    if is_bare_graph(network) or isinstance(network, str | list | tuple | Set | Iterator):
        if hidden or columns or unmeasured_names(network):
            raise ModelError(
                "Arcs alone take their variables from the columns. For a hidden variable, or a column of "
                "another name, give a BayesianNetwork with its states."
            )
        table = read_table(data, gaps=gaps)
        network, cases, numbers = _from_arcs(network, table, weights)
    else:
        table = read_table(data, gaps=gaps, network=(network := fittable(network)))
        cases, numbers = training_cases(network, table, hidden, weights, columns or {})
    settings.cases_per_weight, remarks = _cases_per_weight(cases, numbers, weights, weights_are)
    with progress_bar(progress):
        result = fit_network(network, cases, numbers, settings)
    if any(states.is_continuous for states in network.states.values()):
        nodes = with_edges_cleared(result.network.nodes, network)
        result = replace(result, network=BayesianNetwork(nodes, network.positions))
    return _finished(replace(result, notes=(*table.notes, *remarks, *result.notes)), network, hidden)


def _cases_per_weight(cases: Cases, numbers: Array, weights: object, kind: object) -> tuple[float, list[str]]:
    """The cases that a weight of 1 is worth, and a note if the weights were taken as a survey's."""
    if kind not in (None, *get_args(WeightKind)):
        raise ModelError(f"The weights cannot be {kind!r}: they are 'counts' or 'survey'.")
    used = cases.filled_rows & (numbers > 0)
    if ((own := numbers[used]) == 1).all():
        return 1, []
    if (kind or weight_kind(weights, own, np.array([*cases.states.values()])[:, used])) == "counts":
        return 1, []
    effective = as_effective_cases(own).sum()
    note = f"For error bars, took the weights as a survey's, worth {counted(round(effective), 'case')}."
    remedy = worded(python=" If they count cases, pass weights_are='counts'.", widget="")
    return effective / own.sum(), [note + remedy] * (kind is None)


def _finished(result: FitResult, given: Network, hidden: Iterable[object]) -> FitResult:
    """The result under the given network's title, with the hidden variables marked."""
    names = [*result.network.unmeasured, *result.hidden, *hidden]
    return replace(result, network=result.network.with_unmeasured(names).with_title(given.title, given.note))


def _check_fittable_in_time(model: DynamicNetwork, weights: object) -> None:
    if weights is not None:
        raise ModelError("The rows of a series are steps, which take no weights. Repeat a series instead.")
    if numbers := [n for n, own in model.states.items() if own.is_continuous or n in model.untabulated]:
        cause = "Equations on numbers cannot be fitted in time. Give {} Intervals and a table."
        raise ModelError(say(cause, variable_listing(numbers)))


def _from_arcs(graph: Any, table: DataTable, weights: object) -> tuple[BayesianNetwork, Cases, Array]:
    """The network whose variables are the columns that the arcs name, with its cases and their weights."""
    sketch = given_arcs(graph, "The arcs")
    if not (ends := [table[end] for end in chain(getattr(graph, "nodes", ()), sketch.states)]):
        raise ModelError("There are no arcs to fit. Give some, or let jt.learn find them.")
    # A column that the arcs name is wanted, though it may be constant or look like an identifier.
    listed = {table[name].name for name, states in sketch.states.items() if states}
    kinds = {column.name: column.kind for column in ends if column.name not in listed}
    options = LearningOptions(
        required=sketch, unstated=unstated_arcs(graph), kinds=kinds, weights=weights, weights_are="counts"
    )
    learner = Learner(table, options, only=[*kinds, *listed])
    variables = learner.variables()
    cases = Cases.of(table, variables).take(learner.rows)
    if names_column(weights, table.columns):
        _, cases = cases.claiming(table[weights].name)
    return (
        learner.network(variables, learner.required, learner.unstated),
        cases,
        learner.weights[learner.rows],
    )


def training_cases(
    network: Network,
    table: DataTable,
    hidden: object,
    weights: object,
    columns: Mapping[Any, object],
    groups: object = None,
) -> tuple[Cases, Array]:
    """A table's cases and their weights. Hidden variables and rows of weight 0 are left without values.

    Where it is unclear what a column means, the error asks.
    """
    if not isinstance(columns, Mapping):
        raise ModelError(f"columns is {columns!r:.60}: give a dict from headings to variables.")
    hidden_names = {network[name].name for name in one_or_more(hidden)}
    cases = read_cases(network, table, {str(heading): network[own].name for heading, own in columns.items()})
    if names_column(weights, cases.unused_columns):
        column, cases = cases.claiming(str(weights))
        weights = column.raw.by_row()
    if names_column(groups, ()) and str(groups) in cases.unused_columns:
        _, cases = cases.claiming(str(groups))
    numbers = row_weights(table, weights, cases.filled_rows)
    doubts = [*_unmatched(network, cases, table, {*hidden_names, *network.unmeasured})]
    if weights is None and (suspects := like_counts(cases.unused)) and _has_distinct_rows(cases, suspects):
        doubts.append(count_doubt(suspects[0]))
    if doubts:
        raise EvidenceError(together(" ", doubts))
    states = {n: np.where(numbers > 0, own, GAP) for n, own in cases.states.items() if n not in hidden_names}
    return cases._replace(states=states).only(states), numbers


def _has_distinct_rows(cases: Cases, counts: list[str]) -> bool:
    # A table of counts may be split by more than the network's variables, but an identifier splits any table.
    splitting = [own.value_numbers for own in cases.unused if own.name not in counts and own.has_repeats]
    return are_distinct([column[cases.filled_rows] for column in (*cases.states.values(), *splitting)])


def _unmatched(network: Network, cases: Cases, table: DataTable, hidden: Set[str]) -> Iterator[str]:
    missing = [name for name in network if name not in cases.states and name not in hidden]
    if indexed := [name for name in map(str, getattr(table.row_labels, "names", ())) if name in missing]:
        yield f"The frame's index holds {listing(indexed)}, and only columns are read: call reset_index()."
    elif missing and cases.unused:
        yield (
            f"No column is named after {listing(missing)}, and no variable after the "
            f"column{'s' * (len(cases.unused) > 1)} {listing(cases.unused_columns)}. "
            + worded(
                python="If a name is misspelt, correct it or pass columns={heading: variable}. "
                f"Otherwise list the variables without data, as in hidden=[{listing(missing[:3])}], "
                "or drop the unused columns.",
                widget="Choose the file again, and give each variable its column.",
            )
        )


def fittable(network: object) -> BayesianNetwork:
    """The model as a Bayesian network, or an error that says why it cannot be fitted."""
    return as_network(network).as_bayesian(
        worded(python="fit", widget="Fitting")
        + " estimates conditional tables, so it needs a Bayesian network. "
        "The factors of a Markov network cannot be fitted."
    )

"""What predicts the rows of a fold: a network as it is, one that is refitted, or one that is learnt anew."""

from copy import copy
from dataclasses import dataclass, replace

import numpy as np

from jt_widgets.compile.compiled_network import CompiledNetwork
from jt_widgets.io.tables import GAP, Cases, Column, DataTable
from jt_widgets.learning.fitted_equations import fit_network
from jt_widgets.learning.fitting import fittable
from jt_widgets.learning.learner import Learner
from jt_widgets.learning.learnt import Learnt
from jt_widgets.learning.options import LearningOptions
from jt_widgets.learning.parameters import FitSettings
from jt_widgets.learning.variable_specs import AS_ASKED
from jt_widgets.learning.weights import row_weights
from jt_widgets.model import BayesianNetwork, Network, Variable
from jt_widgets.queries import DEFAULT_WORK_LIMIT
from jt_widgets.queries.scoring import score_cases
from jt_widgets.support.arrays import Array, Index
from jt_widgets.support.errors import EvidenceError, ModelError
from jt_widgets.support.names import listing


def predicted(network: Network, cases: Cases, target: str) -> tuple[Array, Array]:
    """The target's probabilities by case and state, and its means.

    They are zeros and NaN where the rest of a case is impossible. Words have no mean.
    """
    evidence = cases.only(cases.states.keys() - {target})
    scores = score_cases(CompiledNetwork(network, None, None, DEFAULT_WORK_LIMIT), evidence, [target])
    means = scores.means[0] if len(scores.means) else np.full(cases.row_count, np.nan)
    return np.where(scores.log_weights > -np.inf, scores.chances, 0).T, means


@dataclass
class Predictor:
    """Predicts by a network, whose tables each fold refits if there are `settings` for that.

    `cases` and `weights` cover every row of the data.
    `values` are the target's raw numbers, if it has intervals.
    `unknown_cells` counts the values that were taken as gaps because no row that it learnt from had them.
    """

    network: Network
    target: Variable
    cases: Cases
    weights: Array
    values: Array | None
    settings: FitSettings | None = None
    unknown_cells: int = 0

    def predict(self, training: Array, rows: Index) -> tuple[Array, Array]:
        """What is `predicted` for these rows, once it has learnt from rows of these weights."""
        network, used = self.network, np.flatnonzero(training)
        if self.settings:
            cases = self.cases.take(used)
            network = fit_network(fittable(network), cases, training[used], self.settings).network
            if (states := self.target.states).is_continuous:
                # Every fold must predict the same intervals.
                nodes = (n.replace(states=states) if n.name == self.target.name else n for n in network.nodes)
                network = BayesianNetwork(nodes)
        return predicted(network, self.cases.take(rows), self.target.name)


def as_drawn(
    network: Network, target: Variable, cases: Cases, weights: Array, settings: FitSettings | None
) -> Predictor:
    """A `Continuous` target that has no intervals yet gets them from its column."""
    values = _values(cases.used[target.name], target) if target.name in cases.states else None
    is_bare = settings and target.states.is_continuous and len(target.states) == 1
    if is_bare and values is not None and (is_seen := ~np.isnan(values)).any():
        target = Variable(target.name, target.states.fitted_to(values[is_seen]))
        cases.states[target.name] = np.where(is_seen, target.states.nearest(values), GAP)
    return Predictor(network, target, cases, weights, values, settings)


def _values(column: Column, target: Variable) -> Array | None:
    return column.values(target) if target.states.edges else None


def as_learnt(network: BayesianNetwork, target: Variable, table: DataTable, weights: object) -> Predictor:
    """A learnt network as it is, on a table that is read as its own was."""
    _check_columns(network, table, ", or list those without data as hidden")
    cases = Cases.of(table, network.nodes, unknown_as_gap=True)
    # An actual state that the model lacks must not be passed over.
    cases.states[target.name] = table[target.name].coded(target)
    unknown = sum(int((table[name].is_filled & (own == GAP)).sum()) for name, own in cases.states.items())
    numbers = row_weights(table, weights, cases.filled_rows)
    return Predictor(
        network, target, cases, numbers, _values(table[target.name], target), unknown_cells=unknown
    )


class RelearningPredictor(Predictor):
    """Predicts by a network that is learnt from the other folds. Its own `network` only names the states."""

    def __init__(self, learner: Learner, heading: object, learnt: Network | None = None) -> None:
        """The target keeps the intervals that it has in `learnt`."""
        table, column = learner.table, learner.table[heading]
        if reason := learner.left_out.get(column.name):
            raise ModelError(f"The column {column.name!r} cannot be predicted, as it is left out: {reason}.")
        variables = learner.variables()
        place = [spec.column for spec in learner.specs].index(column)
        # Every fold must predict the same intervals.
        target = variables[place]
        if learnt and target.name in learnt and learner.specs[place].kind == "measurement":
            target = Variable(target.name, learnt.states[target.name])
        variables[place] = target
        self._learner = copy(learner)
        self._learner.specs = [replace(u, given=target) if u.column is column else u for u in learner.specs]
        weights = np.zeros(table.row_count)
        weights[learner.rows] = learner.weights[learner.rows]
        network = learner.network(variables)
        super().__init__(network, target, Cases.of(table, variables), weights, _values(column, target))

    def predict(self, training: Array, rows: Index) -> tuple[Array, Array]:
        learner, used = self._learner, np.flatnonzero(training)
        learner.weights = training
        network = learner.learn(used).network
        cases = Cases.of(learner.table, network.nodes).take(rows)
        for spec in learner.specs:
            if not spec.given and not network.states[spec.name].edges:
                # A model that was learnt from the other rows alone would not know this value.
                states = cases.states[spec.name]
                is_new = (states != GAP) & ~np.isin(states, self.cases.states[spec.name][used])
                states[is_new] = GAP
                self.unknown_cells += int(is_new.sum())
        return predicted(network, cases, self.target.name)


def same_columns(learnt: Learnt, table: DataTable, target: object) -> LearningOptions:
    """Its options, made to leave out any column that its own table did not have."""
    _check_columns(learnt.network, table)
    names = [*learnt.network, *learnt.left_out, table[target].name]
    known = {heading for name in names for heading in table.matcher.matches(name)}
    ignored = [name for name, reason in learnt.left_out.items() if reason == AS_ASKED]
    unused = [heading for name in ignored for heading in table.matcher.matches(name)]
    return replace(learnt.options, ignore=[*unused, *(table.columns.keys() - known)])


def _check_columns(network: Network, table: DataTable, other_remedy: str = "") -> None:
    if absent := [name for name in network if not table.matcher.matches(name)]:
        raise EvidenceError(
            f"The data has no column for {listing(absent)}, which the model was learnt with. "
            f"Add or rename the columns{other_remedy}."
        )

"""`effect`: the difference that an action makes, from a model's tables or from data."""

import warnings
from collections.abc import Iterable, Mapping, Sequence, Set
from typing import Any

from jt_widgets.causal import estimators
from jt_widgets.causal.doubts import binning_doubt, lacking_doubts, lacking_shares
from jt_widgets.causal.estimators import EffectEstimate
from jt_widgets.causal.identification import Identification, ancestors, ancestral_parents, identify
from jt_widgets.causal.result import CausalEffect
from jt_widgets.causal.study import Study
from jt_widgets.io.tables import DataTable, read_table
from jt_widgets.io.tables.headers import variables_named
from jt_widgets.learning import FitResult, Learnt
from jt_widgets.learning.arcs import drawn_network, given_arcs, unmeasured_names, unstated_arcs
from jt_widgets.model import BayesianNetwork, Continuous, Node
from jt_widgets.model.evidence import checked_evidence
from jt_widgets.model.sketch import Sketch
from jt_widgets.queries import query
from jt_widgets.support.arguments import one_or_more
from jt_widgets.support.errors import EvidenceError, ModelError
from jt_widgets.support.messages import in_python
from jt_widgets.support.names import listing
from jt_widgets.support.numbers import spelt
from jt_widgets.support.numerals import counted


def effect(
    model: object,
    treatment: Mapping[Any, Sequence[object]],
    outcome: object,
    data: object = None,
    hidden: Iterable[object] = (),
    *,
    weights: object = None,
    gaps: object = None,
) -> CausalEffect:
    """The difference that one treatment makes to an outcome, in place of another, if every case got it.

    The arcs first decide whether the measured variables can tell the effect. Without data, it then comes from
    the model's `do`. With data, only the model's arcs and states are used, and the same table always gives
    the same answer. A search misses weak arcs, so where a learnt or fitted network has no chain from the
    treatment to the outcome, the data is asked as if it had an arc between them, if adjustment then serves.

    Adjustment and the front door are estimated doubly robustly, by regressions with splines and up to 200
    interactions, on at most 20,000 rows. Measurements stay numbers. A few discrete confounders give just the
    stratified answer. Any other formula takes no measurement but the outcome.

    Rows with a gap in a variable that is needed are left out, but adjustment still uses the confounders of
    a row with no treatment or no outcome. Where some cases never or almost never get a treatment, there is
    a warning, and the interval allows for any outcome that they might have had.

    Args:
        model: A Bayesian network, or a result of `learn` or `fit`. With data, also arcs or a sketch.
        treatment: A variable and two of its states or numbers, as in `{"Drug": ("yes", "no")}`. With data,
            both must occur in the table.
        outcome: A variable and a state, as in `{"Recovery": "yes"}`, or a variable's name for its mean.
        data: Any table that `fit` reads.
        hidden: The variables that nobody measures. So are those that the network marks as `unmeasured`, and
            those that the data has no column of values for.
        weights: For a table of counts, the column that holds them, or a whole number for each row.
        gaps: As in `fit`.

    Raises:
        ModelError: If the effect is not identified, or one of the network's `unstated_arcs` lies on a path
            between the two variables. Without data, also if a table that it needs is not filled in, or if
            the tables were counted from cases and know a confounder or a mediator only by its intervals.
        EvidenceError: For a state or a cell that does not fit, or a treatment with under two cases.

    >>> net = jt.examples.asia()
    >>> found = jt.effect(net, {"bronc": ("yes", "no")}, {"dysp": "yes"})
    >>> round(found.estimate, 4), found.adjusted_for
    (0.6676, ('either',))
    """
    x, pair, y, state = _parsed_question(treatment, outcome)
    given = model.network if isinstance(model, FitResult | Learnt) else model
    network, sketch = drawn_network(given), None
    if network is None:
        sketch = given_arcs(given, "The arcs")
        sketch.states |= dict.fromkeys(map(str, getattr(given, "nodes", ())), ())
        unstated = unstated_arcs(given)
        network = BayesianNetwork(
            node.replace(unstated_parents=[a for a, b in unstated if b == node.name])
            for node in sketch.nodes()
        )
    unseen = [*one_or_more(hidden), *unmeasured_names(given)]
    if data is None:
        found = identify(network, x, y, unseen)
        if found.refusal:
            raise ModelError(found.refusal)
        binning = binning_doubt(network, found)
        if binning and network[y].rule.counts is not None:
            raise ModelError(binning + " Give the data too, so that its numbers are used.")
        (labels, estimate), notes = _from_tables(network, found, pair, state), [binning] * bool(binning)
    else:
        table = read_table(data, gaps=gaps, network=None if sketch else network)
        found, notes = _identified_in(table, network, x, y, unseen)
        read = _with_states_of(table, network, sketch, found) if sketch else network
        study = Study(read, table, found, pair, state, weights)
        labels, estimate = study.labels, _from_cases(study, network, found)
        notes += [f"Estimated from {counted(len(study.outcomes), 'case')}.", *study.notes, *table.notes]
    treatments = tuple(f"{found.treatment} = {label}" for label in labels[:2])
    if labels[0] == labels[1]:
        raise EvidenceError(f"Both treatments are {treatments[0]}: give two different ones.")
    doubts = lacking_doubts(treatments, estimate.lacking)
    if data is None and (guessed := _unfilled(network, found, wholly=False)):
        doubts.append(f"Some rows in the tables of {listing(guessed)} are not filled in.")
    for doubt in doubts:
        warnings.warn(doubt, stacklevel=2)
    return CausalEffect(
        f"the mean of {found.outcome}" if state is None else f"P({found.outcome} = {labels[2]})",
        treatments,
        tuple(estimate.means),
        estimate.interval,
        estimate.error,
        found.adjusted_for,
        found.mediators,
        tuple(map(in_python, [found.summary, *notes, *doubts])),
    )


def _parsed_question(treatment: Any, outcome: Any) -> tuple[object, list[object], object, object]:
    """The treatment's name and two values, and the outcome's name and its state or None."""
    x, given = next(iter(treatment.items()), ("", ())) if isinstance(treatment, Mapping) else ("", ())
    pair = [] if isinstance(given, Mapping | Set) else one_or_more(given)
    if len(pair) != 2 or len(treatment) != 1:
        raise ModelError(
            f"The treatment is {treatment!r:.80}: give one variable and two of its states in order, "
            "as in {'Drug': ('yes', 'no')}."
        )
    if not isinstance(outcome, Mapping):
        return x, pair, outcome, None
    if len(outcome) != 1 or None in outcome.values():
        raise ModelError(
            f"The outcome is {outcome!r:.80}: give one variable and a state, as in {{'Recovery': 'yes'}}, "
            "or a variable's name for its mean."
        )
    return x, pair, *next(iter(outcome.items()))


def _from_tables(
    network: BayesianNetwork, found: Identification, pair: Sequence[object], state: object
) -> tuple[list[str], EffectEstimate]:
    """The names of the two treatments and of any state, and the answer of `do`."""
    x, y = found.treatment, found.outcome
    if empty := _unfilled(network, found, wholly=True):
        raise ModelError(f"The tables of {listing(empty)} are not filled in: give numbers, or data.")
    forced = [checked_evidence(network, {x: value}).get(x) for value in pair]
    labels = [own if isinstance(own, str) else spelt(own) for own in forced if isinstance(own, str | float)]
    if len(labels) < 2:
        raise EvidenceError(f"Each treatment must be one state of {x!r}, which {pair!r:.80} are not.")
    beliefs = [query(network.do({x: own}), targets=[y])[y] for own in forced]
    if state is None:
        means, error = [own.mean for own in beliefs], sum(own.mean_error for own in beliefs)
    else:
        labels.append(label := network[y].state(state, EvidenceError))
        means = [own[label] for own in beliefs]
        error = sum(own.errors[own.states.index(label)] for own in beliefs)
    if found.strategy == "no effect":
        return labels, EffectEstimate([means[0]] * 2, error=float(error))
    return labels, EffectEstimate(means, None, lacking_shares(network, found, forced), float(error))


def _unfilled(network: BayesianNetwork, found: Identification, *, wholly: bool) -> list[str]:
    """The nodes that `do` reads, and that have no numbers at all or some rows without."""
    parents = ancestral_parents(network, [found.outcome])
    read = ancestors(parents, [found.outcome], parents.keys() - {found.treatment})
    return [name for name in network.unfilled if name in read and not (wholly and network[name].is_filled)]


def _identified_in(
    table: DataTable, network: BayesianNetwork, x: object, y: object, hidden: list[object]
) -> tuple[Identification, list[str]]:
    """How a table identifies the effect, and a note on the variables that it lacks."""
    held = {name for own in table.listed if own.value_count for name in variables_named(network, own.heading)}
    declared = {*network.unmeasured, *(network[name].name for name in hidden)}
    absent = [name for name in network if name not in held and name not in declared]
    found = identify(network, x, y, [*declared, *absent])
    notes = [f"The data has no values of {listing(absent)}. What has none counts as hidden."] * bool(absent)
    columns = f"Its columns are {listing(table.columns)}."
    if found.refusal:
        raise ModelError(found.refusal + (f" {notes[0]} {columns}" if absent else ""))
    # A search misses weak arcs, and an arc too many biases nothing.
    may_lack_arc = found.strategy == "no effect" and network[y].rule.counts is not None
    if may_lack_arc and found.outcome not in network.ancestral_set([found.treatment]):
        direct = identify(network.with_edge(x, y), x, y, [*declared, *absent])
        if direct.strategy == "adjustment":
            return direct, [*notes, "The network allows no effect, but it may lack an arc, so one was added."]
    if ends := [name for name in (found.treatment, found.outcome) if name not in held]:
        raise EvidenceError(f"The data has no values of {listing(ends)}. {columns}")
    return found, notes


def _with_states_of(
    table: DataTable, network: BayesianNetwork, sketch: Sketch, found: Identification
) -> BayesianNetwork:
    """The variables that are needed, with no arcs. States that a sketch does not list come from the table."""
    nodes, needed = [], {found.treatment, found.outcome, *found.needed}
    for column in table.listed:
        for name in needed.intersection(variables_named(network, column.heading)):
            if sketch.states[name]:
                states = network.states[name]
            elif column.kind == "measurement":
                column.numbers()  # Its error for a cell that is no number is the clearest.
                states = Continuous(unit=column.unit)
            else:
                states = column.states(column.kind)
            nodes.append(Node(name, states))
    return BayesianNetwork(nodes)


def _from_cases(study: Study, network: BayesianNetwork, found: Identification) -> EffectEstimate:
    """The estimate by the estimator that suits the strategy."""
    if found.strategy == "no effect":
        return EffectEstimate([float(study.seen_outcomes.mean())] * 2, (0.0, 0.0))
    if found.strategy == "general formula":
        return estimators.by_formula(study, found, ancestral_parents(network, [found.outcome]))
    return (estimators.by_front_door if found.mediators else estimators.by_adjustment)(study, found)

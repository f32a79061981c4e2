"""Fitting a network that has `Continuous` variables: equations by regression, and tables as usual."""

from collections.abc import Container
from dataclasses import replace
from math import isfinite

import numpy as np

from jt_widgets.io.tables import Cases
from jt_widgets.learning.parameters import FitSettings, fit_cases, gap_count, seen_variables
from jt_widgets.learning.result import FitResult
from jt_widgets.model import BayesianNetwork, Node
from jt_widgets.support.arrays import Array
from jt_widgets.support.messages import say
from jt_widgets.support.names import variable_listing


def fit_network(network: BayesianNetwork, cases: Cases, weights: Array, settings: FitSettings) -> FitResult:
    """`fit_cases` for any Bayesian network. Its `Continuous` variables keep the intervals that they have."""
    if not any(states.is_continuous for states in network.states.values()) or not cases.filled_rows.any():
        return fit_cases(network, cases, weights, settings)
    # It imports the equations' parser, which is slow to load.
    from jt_widgets.learning.regression import EquationFit

    wanted = [node for node in network.nodes if _is_regressed(network, node, settings)]
    tried = {node.name: EquationFit(network, node, cases, weights, settings.flat) for node in wanted}
    fits = {name: fit for name, fit in tried.items() if fit.is_possible}
    fitted = {name: fit.node() for name, fit in fits.items()}

    rest, cut = _without_equations(network, fits)
    rows = int(cases.filled_rows.sum())
    result = FitResult(network, (), True, 0, 0, 0, "regression", (), 0, (), (), cases.unused_columns)
    if cases.only(rest).filled_rows.any():
        result = fit_cases(rest, cases.only(rest), weights, settings, unreported=cut)
        tables = {node.name: node for node in result.network.nodes if node.name not in result.kept}
        methods = ["regression"] * bool(fits) + [result.method] * bool(tables or not fits)
        fitted, result = fitted | tables, replace(result, method=" and by ".join(methods))

    partial = [name for name, fit in fits.items() if len(fit.rows) < rows]
    notes = {
        "The equations of {} use only the rows that show the node and all its parents, and the tables do not "
        "use the numbers to fill gaps. That is biased if the gaps depend on the values.": partial,
        "In {}, states with too few rows share an equation that was fitted to the other states' rows too.": [
            name for name, fit in fits.items() if fit.is_pooled
        ],
        "Too few rows show {} with all the parents to fit an equation.": [
            n for n in tried if n not in fitted
        ],
    }
    gaps, log_likelihood = gap_count(cases, rows), np.nan
    is_whole = not (gaps or partial) and len(fitted) == len(network) == len(seen_variables(cases))
    # After EM, the tables' part could not be told from that of the nodes that were cut.
    if is_whole and not (cut and result.log_likelihoods[1:]):
        log_likelihood = sum(result.log_likelihoods[-1:]) + sum(fit.log_likelihood for fit in fits.values())
    return replace(
        result,
        network=BayesianNetwork([fitted.get(node.name, node) for node in network.nodes], network.positions),
        log_likelihoods=(log_likelihood,) if isfinite(log_likelihood) else (),
        rows=rows,
        cases=float(weights[cases.filled_rows].sum()),
        gaps=gaps,
        kept=tuple(name for name in network if name not in fitted),
        notes=tuple(say(note, variable_listing(names)) for note, names in notes.items() if names),
    )


def _is_regressed(network: BayesianNetwork, node: Node, settings: FitSettings) -> bool:
    """A formula with no draw is a definition, and nothing says how `experience` would update an equation."""
    if node.is_filled and settings.equivalent_cases:
        return False
    if equation := node.equation:
        is_definition = equation.term.number_parents and not equation.term.draws()
        if is_definition or (node.states.edges and not node.states.is_continuous):
            return False
    elif node.is_filled and not node.is_tabulated:
        return False
    is_child = len(node.states) > 1 and any(network.states[parent].is_continuous for parent in node.parents)
    return node.states.is_continuous or is_child


def _without_equations(
    network: BayesianNetwork, regressed: Container[str]
) -> tuple[BayesianNetwork, set[str]]:
    """The network whose tables are fitted, and the nodes whose tables there only serve to fill gaps."""
    nodes, cut = dict[str, Node](), set[str]()
    for node in map(network.__getitem__, network.topological_order):
        parents = [parent for parent in node.parents if parent in nodes]
        reads_cut = node.equation and any(network.states[p].edges for p in cut.intersection(parents))
        is_cut = node.name in regressed or len(parents) < len(node.parents) or reads_cut
        if not (node.states.is_continuous and (is_cut or not node.is_filled)):
            nodes[node.name] = Node(node.name, node.states, parents) if is_cut else node
            cut.update([node.name] if is_cut else [])
    return BayesianNetwork(nodes[name] for name in network if name in nodes), cut

"""To and from pyAgrum."""

from typing import Any

import numpy as np

from jt_widgets.interop.optional_libraries import check_is_network, class_names, one_factor_per_scope, require
from jt_widgets.model import BayesianNetwork, MarkovNetwork, Network, Node, Variable
from jt_widgets.model.factor import Factor, aligned
from jt_widgets.support.errors import ModelError


def from_pyagrum(model: Any) -> Network:
    """Convert a `BayesNet` or a `MarkovRandomField`. Descriptions become labels."""
    kinds = class_names(model, "pyagrum")
    if not kinds & {"BayesNet", "MarkovRandomField"}:
        raise ModelError(f"Expected pyAgrum's BayesNet or MarkovRandomField, not {type(model).__name__}.")
    variables = [_variable(model.variable(index)) for index in sorted(model.nodes())]
    if "MarkovRandomField" in kinds:
        scopes = sorted(model.factors(), key=sorted)
        return MarkovNetwork(variables, [_factor(model.factor(scope)) for scope in scopes])
    nodes = []
    for variable in variables:
        table = _factor(model.cpt(variable.name))
        parents = [name for name in table.variables if name != variable.name]
        values = aligned(table.values, table.variables, [*parents, variable.name])
        nodes.append(Node(variable.name, variable.states, parents, values, label=variable.label))
    return BayesianNetwork(nodes)


def _variable(variable: Any) -> Variable:
    name, description = variable.name(), variable.description()
    return Variable(name, variable.labels(), label="" if description == name else description)


def _factor(tensor: Any) -> Factor:
    """Noisy, logit and aggregate tables store no cells, and their `toarray` gives uninitialised memory.

    So does that of a plain copy, which is why an empty tensor is filled from them.
    """
    stored = require("pyagrum").Tensor()
    for variable in tensor.variablesSequence():
        stored.add(variable)
    # A tensor's first variable varies fastest, so it is the last axis of the array.
    return Factor(stored.names[::-1], stored.fillWith(tensor).toarray())


def to_pyagrum(network: Network) -> Any:
    """A `BayesNet` or a `MarkovRandomField` with the same names and numbers."""
    check_is_network(network)
    gum = require("pyagrum")
    bayesian = network.is_directed
    model, ids = gum.BayesNet() if bayesian else gum.MarkovRandomField(), {}
    for name, states in network.states.items():
        ids[name] = model.add(gum.LabelizedVariable(name, network[name].label or name, list(states)))
    for factor in network.factors if bayesian else one_factor_per_scope(network):
        if bayesian:
            *parents, child = factor.variables
            for parent in reversed(parents):
                model.addArc(ids[parent], ids[child])
            tensor = model.cpt(ids[child])
        else:
            tensor = model.addFactor(list(factor.variables[::-1]))
        tensor.fillWith(np.ravel(aligned(factor.values, factor.variables, tensor.names[::-1])).tolist())
    return model

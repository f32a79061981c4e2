"""Converting networks and influence diagrams to and from pyAgrum's models."""

import re
from collections.abc import Sequence
from itertools import pairwise
from math import inf
from typing import Any, cast

import numpy as np

from jt_widgets.io.formats.losses import warn_of_conversion
from jt_widgets.io.formats.plates import with_idle_parents
from jt_widgets.io.interop.limited_memory import check_memory_is_immaterial, with_memory_arcs
from jt_widgets.io.interop.optional_libraries import (
    check_is_network,
    class_names,
    one_factor_per_scope,
    require,
)
from jt_widgets.model import (
    BayesianNetwork,
    DynamicNetwork,
    InfluenceDiagram,
    MarkovNetwork,
    Network,
    Node,
    Variable,
)
from jt_widgets.model.diagram_nodes import Decision, Utility
from jt_widgets.model.factor import Factor, aligned
from jt_widgets.model.intervals import Intervals
from jt_widgets.model.levels import Levels
from jt_widgets.model.previous import Previous, at_step, variable_and_step, variable_of
from jt_widgets.model.states import States
from jt_widgets.support.arrays import Array
from jt_widgets.support.errors import ModelError
from jt_widgets.support.numbers import readings


def from_pyagrum(model: Any, *, remember: bool = False) -> Network:
    """Convert pyAgrum's `BayesNet`, `MarkovRandomField`, `InfluenceDiagram` or `KTBN`.

    Descriptions become labels. A `KTBN` gives a `DynamicNetwork`. A variable whose table changes at a step
    that none of its arcs looks back from gets an arc from its own past, which changes no answer.

    Range, integer and numerical variables get numbers as states, named in full where pyAgrum's label rounds
    one. Discretized variables get `Intervals` with pyAgrum's names, such as `[0;5[`.

    In pyAgrum a decision knows only its parents, and here it also remembers what earlier ones saw and chose.
    If that can matter, a `ModelError` lists the arcs to add, unless `remember` says that they do remember.

    >>> jt.from_pyagrum(jt.to_pyagrum(jt.examples.asia())) == jt.examples.asia()
    True
    """
    kinds = class_names(model, "pyagrum")
    if "KTBN" in kinds:
        return _from_slices(from_pyagrum(model.toBN()), model.k())
    if not kinds & {"BayesNet", "MarkovRandomField", "InfluenceDiagram"}:
        raise ModelError(
            "Expected pyAgrum's BayesNet, MarkovRandomField, InfluenceDiagram or KTBN, "
            f"not {type(model).__name__}."
        )
    variables = [_variable(model.variable(index)) for index in sorted(model.nodes())]
    if "MarkovRandomField" in kinds:
        scopes = sorted(model.factors(), key=sorted)
        return MarkovNetwork(variables, [Factor(*_cells(model.factor(scope))) for scope in scopes])
    if "BayesNet" in kinds:
        return BayesianNetwork(_chance_node(model, variable) for variable in variables)
    diagram = InfluenceDiagram(_diagram_node(model, variable) for variable in variables)
    if not remember:
        check_memory_is_immaterial(diagram, "jt.from_pyagrum(model, remember=True)")
    return diagram


def _from_slices(slices: Network, count: int) -> DynamicNetwork:
    """The dynamic network of its first `count` steps, of which the last one repeats."""
    states = {variable_of(name): own for name, own in slices.states.items()}
    constant = [name for name in states if name in slices]
    step, start = [], []
    for name in states:
        forms: list[Node] = []
        for now in range(1 if name in constant else count):
            node = _seen_from(slices, name if name in constant else at_step(name, now), now, states)
            if forms and _says_the_same(node, forms[-1], states):
                continue
            if node.lag < now:
                # Only its lag tells from which step a table serves.
                node = with_idle_parents(node, [*node.parents, Previous(name, now)], states)
            forms.append(node)
        step.append(forms.pop())
        start += forms
    return DynamicNetwork(step, start, constant)


def _says_the_same(node: Node, earlier: Node, states: dict[str, States]) -> bool:
    is_within = set(node.parents) <= set(earlier.parents)
    return is_within and np.array_equal(with_idle_parents(node, earlier.parents, states).table, earlier.table)


def _seen_from(slices: Network, name: str, now: int, states: dict[str, States]) -> Node:
    """A node of the first steps, with each parent named by how far back it is."""
    node = cast(Node, slices[name])
    places = map(variable_and_step, node.parents)
    parents = [own if step in (None, now) else Previous(own, now - (step or 0)) for own, step in places]
    # pyAgrum describes a variable by its name, unless it was told more.
    label = "" if variable_of(node.label) == variable_of(name) else node.label
    own = Node(variable_of(name), node.states, parents, node.table, label=label)
    return own.bound({parent: states[variable_of(parent)] for parent in parents})


def _chance_node(model: Any, variable: Variable) -> Node:
    parents, table = _conditional(model.cpt(variable.name), variable.name)
    return Node(variable.name, variable.states, parents, table, label=variable.label)


def _diagram_node(model: Any, variable: Variable) -> Node:
    name, index = variable.name, model.idFromName(variable.name)
    if model.isDecisionNode(index):
        parents = [model.variable(parent).name() for parent in sorted(model.parents(index))]
        return Decision(name, variable.states, parents, label=variable.label)
    if model.isUtilityNode(index):
        parents, table = _conditional(model.utility(index), name)
        return Utility(name, parents, table[..., 0], label=variable.label)
    return _chance_node(model, variable)


def _conditional(tensor: Any, name: str) -> tuple[list[str], Array]:
    """A node's parents, and its table with its own axis last."""
    names, values = _cells(tensor)
    parents = [other for other in names if other != name]
    return parents, aligned(values, names, [*parents, name])


def _variable(variable: Any) -> Variable:
    name, description = variable.name(), variable.description()
    return Variable(name, _states(variable), label="" if description == name else description)


def _states(variable: Any) -> Any:
    """The states keep pyAgrum's labels as their names, but for a number that its label rounds."""
    gum, kind, labels = require("pyagrum"), variable.varType(), variable.labels()
    if kind == gum.VarType_DISCRETIZED:
        return Intervals(variable.ticks(), labels)
    if kind in (gum.VarType_RANGE, gum.VarType_INTEGER):
        return list(map(int, labels))
    if kind != gum.VarType_NUMERICAL:
        return labels
    values = [variable.numerical(place) for place in range(len(labels))]
    names = [
        label if float(label) == value else str(value) for label, value in zip(labels, values, strict=True)
    ]
    return values if names == list(map(str, values)) else Levels(dict(zip(names, values, strict=True)))


def _cells(tensor: Any) -> tuple[list[str], Array]:
    """A tensor's variables and its cells.

    Noisy, logit and aggregate tables store no cells, and their `toarray` gives uninitialised memory. So does
    that of a plain copy, which is why an empty tensor is filled from them.
    """
    stored = require("pyagrum").Tensor()
    for variable in tensor.variablesSequence():
        stored.add(variable)
    # A tensor's first variable varies fastest, so it is the last axis of the array.
    return list(stored.names[::-1]), stored.fillWith(tensor).toarray()


def to_pyagrum(network: Network) -> Any:
    """Convert a model to pyAgrum's `BayesNet`, `MarkovRandomField`, `InfluenceDiagram` or `KTBN`.

    Rising numbers, and finite intervals that hold their lower edges and both ends, become numeric variables
    unless they have labels. Other states keep only their names, and units are lost. A rule becomes its table,
    and factors on the same variables are multiplied into one. A missing pyAgrum raises `ImportError`.

    A diagram gets arcs that change no answer here, and without which pyAgrum 3.3.1 can be wrong: to a
    decision from what it remembers and may need, between decisions whose order cannot matter, and from a
    decision that reaches no utility to one. For a finding that you set in pyAgrum to be known to every
    decision, as it is here, give its variable an arc to each.

    >>> jt.to_pyagrum(jt.examples.asia()).size()
    8
    """
    check_is_network(network)
    warn_of_conversion(network, "pyAgrum")
    if isinstance(network, InfluenceDiagram):
        model = require("pyagrum.influence_diagram").InfluenceDiagram()
        adders = {
            "chance": model.addChanceNode,
            "decision": model.addDecisionNode,
            "utility": model.addUtilityNode,
        }
        return _with_nodes(model, with_memory_arcs(network), adders)
    if isinstance(network, DynamicNetwork):
        return _to_slices(network)
    if network.is_directed:
        model = require("pyagrum").BayesNet()
        return _with_nodes(model, network, {"chance": model.add})
    model = require("pyagrum").MarkovRandomField()
    for name in network:
        model.add(_agrum_variable(network[name]))
    for factor in one_factor_per_scope(network):
        _fill(model.addFactor(list(factor.variables[::-1])), factor.variables, factor.values)
    return model


def _to_slices(network: DynamicNetwork) -> Any:
    model, slices = require("pyagrum.ktbn").KTBN(network.lag + 1), network.unroll(network.lag + 1)
    slices.check_full_tables()
    for name in network:
        model.add(_agrum_variable(network[name]), name not in network.constant)
    for node in slices.nodes:
        for parent in reversed(node.parents):
            model.addArc(parent, node.name)
        _fill(model.cpt(node.name), node.scope, node.table)
    return model


def _with_nodes(model: Any, network: Network, adders: dict[str, Any]) -> Any:
    """An empty model of pyAgrum's, filled. `adders` has its method that adds a node of each role."""
    network.check_full_tables()
    ids = {node.name: adders[node.role](_agrum_variable(node)) for node in network.nodes}
    for node in network.nodes:
        for parent in reversed(node.parents):
            model.addArc(ids[parent], ids[node.name])
        if node.role != "decision":
            tensor = (model.cpt if node.role == "chance" else model.utility)(ids[node.name])
            _fill(tensor, (*node.parents, node.name), node.rule.table)
    return model


def _fill(tensor: Any, variables: Sequence[str], values: Array) -> None:
    tensor.fillWith(np.ravel(aligned(values, variables, tensor.names[::-1])).tolist())


def _agrum_variable(variable: Variable) -> Any:
    """pyAgrum's numeric variables rise, are finite and have no labels. Any others keep their names alone."""
    gum = require("pyagrum")
    name, description, states = variable.name, variable.label or variable.name, variable.states
    values: list[Any] = list(states.values)
    if isinstance(states, Intervals):
        edges = list(states.edges)
        is_closed_alike = states.closed == "left" and states.holds_ends
        if is_closed_alike and len(states) > 1 and _rises(edges) and _spells_edges(states):
            return gum.DiscretizedVariable(name, description, edges)
    elif states.is_quantity and len(states) > 1 and _rises(values):
        if all(type(value) is int and abs(value) < 2**31 for value in values):
            if list(states) == list(map(str, values)):
                if values[-1] - values[0] == len(values) - 1:
                    return gum.RangeVariable(name, description, values[0], values[-1])
                return gum.IntegerVariable(name, description, values)
        elif all(readings(state) == [value] for state, value in zip(states, values, strict=True)):
            return gum.NumericalDiscreteVariable(name, description, list(map(float, values)))
    return gum.LabelizedVariable(name, description, list(states) or ["utility"])


def _rises(numbers: list[Any]) -> bool:
    return all(-inf < lower < upper < inf for lower, upper in pairwise(numbers))


def _spells_edges(states: Intervals) -> bool:
    """Whether the names say no more than the edges do, as "[0, 5)", "[0;5[" and "0 to 5"."""
    return states.labels is None or all(
        [readings(edge) for edge in re.split(";| to ", name.strip("[]"))] == [[lower], [upper]]
        for name, (lower, upper) in zip(states, pairwise(states.edges), strict=True)
    )

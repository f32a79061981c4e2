"""A network as the Python that rebuilds it. Users' text only ever appears through `repr`."""

from collections.abc import Iterable

import numpy as np

from jt_widgets.model import (
    BayesianNetwork,
    Deterministic,
    MarkovNetwork,
    Network,
    Node,
    NoisyMax,
    NoisyOr,
    Variable,
)
from jt_widgets.model.ranking import off_by_name, ranking_by_name

_WIDTH = 88


def python_code(network: Network) -> str:
    if isinstance(network, BayesianNetwork):
        parts = [_group("[", [_node(network, node) for node in network.nodes], "]")]
    else:
        assert isinstance(network, MarkovNetwork)
        variables = [_group("jt.Variable(", [*_naming(v), *_texts(v)], ")") for v in network.variables]
        factors = [
            _group("jt.Factor(", [repr(list(f.variables)), _nested(f.values.tolist())], ")")
            for f in network.factors
        ]
        parts = [_group("[", variables, "]"), _group("[", factors, "]")]
    if network.positions:
        places = [f"{name!r}: ({_number(x)}, {_number(y)})" for name, (x, y) in network.positions.items()]
        parts.append(_group("positions={", places, "}"))
    return f"import jt_widgets as jt\n\n{_group(f'network = jt.{type(network).__name__}(', parts, ')')}\n"


def _node(network: BayesianNetwork, node: Node) -> str:
    parts = _naming(node)
    if node.parents:
        parts.append(f"parents={list(node.parents)!r}")
    if isinstance(node.definition, NoisyMax):
        parts.append(f"table={_noisy(network, node, node.definition)}")
    elif isinstance(node.definition, Deterministic):
        outcomes = np.array(node.definition.outcomes, dtype=object).reshape(node.table.shape[:-1] or 1)
        parts.append(_group("table=jt.Deterministic(", [_nested(outcomes.tolist())], ")"))
    elif node.is_filled:
        parts.append(f"table={_nested(node.table.tolist())}")
    return _group("jt.Node(", [*parts, *_texts(node)], ")")


def _noisy(network: BayesianNetwork, node: Node, rule: NoisyMax) -> str:
    assert rule.leak is not None
    assert rule.ranking is not None
    off = {name: state for name, state in rule.off.items() if state != off_by_name(network.states[name])}
    if len(node.states) == 2 and len(rule.off) == len(node.parents):
        on = node.states.index(rule.ranking[0])
        weights, leak = (
            {p: float(rows[:, on].max()) for p, rows in rule.weights.items()},
            float(rule.leak[on]),
        )
        own = {} if off_by_name(node.states) == rule.ranking[-1] else {node.name: rule.ranking[-1]}
        if NoisyOr(weights, leak, off | own).expand(node, node.parent_states)[0] == rule:
            return _group("jt.NoisyOr(", [repr(weights), f"leak={leak!r}", *_off(off | own)], ")")
    parts = [
        _group("{", [f"{parent!r}: {_nested(rows.tolist())}" for parent, rows in rule.weights.items()], "}"),
        f"leak={_nested(rule.leak.tolist())}",
    ]
    if rule.ranking != ranking_by_name(node.states):
        parts.append(f"ranking={list(rule.ranking)!r}")
    return _group("jt.NoisyMax(", [*parts, *_off(off)], ")")


def _off(states: dict[str, str]) -> list[str]:
    return [f"off={states!r}"] if states else []


def _naming(variable: Variable) -> list[str]:
    return [repr(variable.name), repr(list(variable.states.literals))]


def _texts(variable: Variable) -> list[str]:
    return [f"{key}={text!r}" for key, text in (("label", variable.label), ("note", variable.note)) if text]


def _nested(values: object) -> str:
    if not isinstance(values, list):
        return _number(values) if isinstance(values, float) else repr(values)
    if isinstance(values[0], list):
        return _group("[", map(_nested, values), "]")
    return f"[{', '.join(map(_nested, values))}]"


def _number(value: float) -> str:
    return repr(value).removesuffix(".0")


def _group(opening: str, parts: Iterable[str], closing: str) -> str:
    """On one line if that is short, and otherwise one part to a line."""
    parts = list(parts)
    line = f"{opening}{', '.join(parts)}{closing}"
    if len(line) <= _WIDTH and "\n" not in line:
        return line
    body = "".join(f"\n{part}," for part in parts).replace("\n", "\n    ")
    return f"{opening}{body}\n{closing}"

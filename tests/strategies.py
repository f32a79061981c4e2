"""Small random networks and evidence, with zeros, one-state variables and disconnected parts."""

import numpy as np
from hypothesis import strategies as st

import jt_widgets as jt


@st.composite
def _states(draw, max_variables):
    counts = draw(st.lists(st.sampled_from([2, 2, 3, 1]), min_size=1, max_size=max_variables))
    return {f"V{index}": [f"s{state}" for state in range(count)] for index, count in enumerate(counts)}


@st.composite
def _weights(draw, shape, zeros):
    random = np.random.default_rng(draw(st.integers(0, 2**32 - 1)))
    zero_share = draw(st.sampled_from([0, 0, 0.3, 0.6])) if zeros else 0
    weights = random.uniform(0.05, 1, shape) * (random.random(shape) >= zero_share)
    weights[..., 0] += weights.sum(axis=-1) == 0
    return weights


@st.composite
def bayesian_networks(draw, max_variables=7, zeros=True):
    states = draw(_states(max_variables))
    names, nodes = list(states), []
    for index, name in enumerate(names):
        parents = draw(st.permutations(names[:index]))[: draw(st.integers(0, 3))]
        weights = draw(_weights([len(states[v]) for v in [*parents, name]], zeros))
        nodes.append(jt.Node(name, states[name], parents, weights / weights.sum(axis=-1, keepdims=True)))
    return jt.BayesianNetwork(draw(st.permutations(nodes)))


@st.composite
def markov_networks(draw, max_variables=7, zeros=True):
    """With zeros, the total weight may be 0."""
    states = draw(_states(max_variables))
    scope = st.lists(st.sampled_from(list(states)), min_size=1, max_size=3, unique=True)
    factors = [
        jt.Factor(variables, 5 * draw(_weights([len(states[v]) for v in variables], zeros)))
        for variables in draw(st.lists(scope, max_size=2 * len(states)))
    ]
    return jt.MarkovNetwork(states, factors)


def networks(max_variables=7, zeros=True):
    return bayesian_networks(max_variables, zeros) | markov_networks(max_variables, zeros)


@st.composite
def evidence_for(draw, network, soft=True):
    """Hard and likelihood findings, which may be impossible together."""
    evidence = {}
    for name in draw(st.lists(st.sampled_from(list(network)), max_size=4, unique=True)):
        states = network.states[name]
        if soft and draw(st.booleans()):
            evidence[name] = jt.Likelihood(draw(_weights([len(states)], zeros=True)))
        else:
            evidence[name] = draw(st.sampled_from(states))
    return evidence


@st.composite
def noisy_networks(draw, max_variables=7):
    """Most nodes are noisy-MAX, with any ranking and some rows that cause nothing."""
    network = draw(bayesian_networks(max_variables))
    for node in network.nodes:
        if draw(st.integers(0, 3)):
            ranking, count = draw(st.permutations(node.states)), len(node.states)
            rows = {p: draw(_weights([len(network.states[p]), count], zeros=True)) for p in node.parents}
            rows = {parent: own / own.sum(axis=1, keepdims=True) for parent, own in rows.items()}
            for own in rows.values():
                own[: draw(st.integers(0, 1))] = [state == ranking[-1] for state in node.states]
            leak = draw(_weights([count], zeros=True))
            network = network.with_table(node.name, jt.NoisyMax(rows, leak / leak.sum(), ranking))
    return network

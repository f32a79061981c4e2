from itertools import product

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

import jt_widgets as jt
from jt_widgets.support.errors import CycleError
from tests import oracle, strategies
from tests.support import AB, binary_network


def test_parent_order_does_not_change_the_answer():
    net = binary_network("A=.2; B=.7; C|A,B=.9,.6,.3,.1")
    reordered = net.with_parent_order("C", ["B", "A"])
    assert reordered["C"].parents == ("B", "A")
    assert [oracle.marginals(n)["C"][0] for n in (net, reordered)] == pytest.approx([0.354, 0.354])


def test_a_new_parent_repeats_the_rows_and_a_removed_one_is_averaged():
    net = binary_network(f"{AB}; C=.6")
    joined = net.with_edge("C", "B")
    assert joined["B"].table[:, :, 0].tolist() == [[0.9, 0.9], [0.2, 0.2]]
    assert joined.without_edge("C", "B") == net
    assert net.without_node("A")["B"].table == pytest.approx([0.55, 0.45])


def test_states_carry_their_numbers():
    net = binary_network(AB)
    grown = net.with_states("A", ["maybe", "n", "sure"], renamed={"y": "sure"})
    assert grown["A"].table.tolist() == [0, 0.7, 0.3]
    assert grown["B"].table[:, 0].tolist() == [0.5, 0.2, 0.9]
    assert grown.with_states("A", ["sure", "maybe"])["A"].table.tolist() == [1, 0]


def test_replacing_a_node_with_reordered_states_reorders_its_children():
    net = binary_network(AB).with_node(jt.Node("A", ["n", "y"], table=[0.7, 0.3]))
    assert oracle.marginals(net)["B"][0] == pytest.approx(0.41)


def test_an_unfilled_table_stays_uniform_and_unfilled():
    net = jt.BayesianNetwork([jt.Node("A", ["y", "n"]), jt.Node("B", ["y", "n"])])
    node = net.with_edge("A", "B").with_states("B", ["y", "n", "m"])["B"]
    assert not node.is_filled
    assert node.table.tolist() == [[1 / 3] * 3] * 2


@given(strategies.bayesian_networks(), st.data())
def test_reversing_an_arc_keeps_the_joint(net, data):
    assume(net.edges)
    a, b = data.draw(st.sampled_from(net.edges))
    try:
        turned = net.with_reversed_edge(a, b)
    except CycleError as error:
        turned, cycle = None, error.cycle
    if turned is None:
        assert {a, b} < set(cycle)
    else:
        assert b in turned[a].parents
        assert oracle.joint_weights(turned) == pytest.approx(oracle.joint_weights(net), abs=1e-14)


@given(strategies.networks(), st.data())
def test_renaming_and_reordering_states_keep_the_joint(net, data):
    name = data.draw(st.sampled_from(list(net)))
    edited = net.with_states(name, net.states[name][::-1]).with_name(name, "new")
    expected = np.flip(oracle.joint_weights(net), list(net).index(name))
    assert oracle.joint_weights(edited) == pytest.approx(expected)


@given(strategies.bayesian_networks(), st.data())
def test_do_is_the_truncated_product(net, data):
    name = data.draw(st.sampled_from(list(net)))
    state = data.draw(st.sampled_from(net.states[name]))
    others = jt.MarkovNetwork(net.states, [f for f in net.factors if f.variables[-1] != name])
    assert oracle.joint_weights(net.do({name: state})) == pytest.approx(
        oracle.joint_weights(others, {name: state})
    )


def test_markov_edges_are_factors():
    net = jt.examples.misconception()
    assert net.with_edge("A", "C").factors[-1] == jt.Factor(["A", "C"], np.ones((2, 2)))
    assert net.with_edge("A", "C").without_edge("C", "A") == net
    with pytest.raises(jt.ModelError, match="belongs to the factor on 'A', 'B', 'C'"):
        net.with_factor(jt.Factor(["A", "B", "C"], np.ones((2, 2, 2)))).without_edge("A", "B")


def fever(states, rule, parent_states=("yes", "no")):
    causes = [jt.Node(name, parent_states) for name in ("Flu", "Cold")]
    return jt.BayesianNetwork([*causes, jt.Node("Fever", states, ["Flu", "Cold"], rule)])


@pytest.mark.parametrize("states", [("yes", "no"), ("no", "yes"), ("0", "1"), ("True", "False")])
def test_noisy_or_weights_are_each_cause_alone_whichever_state_comes_first(states):
    on = 1 if states[0] in ("no", "0") else 0
    table = fever(states, jt.NoisyOr({"Flu": 0.8, "Cold": 0.4}, leak=0.1), states)["Fever"].table[..., on]
    assert table[on, on] == pytest.approx(1 - 0.2 * 0.6 * 0.9)
    assert table[on, 1 - on] == pytest.approx(1 - 0.2 * 0.9)
    assert table[1 - on, 1 - on] == pytest.approx(0.1)


def test_a_tiny_leak_is_not_rounded_away():
    assert fever(["yes", "no"], jt.NoisyOr({"Flu": 0.8, "Cold": 0.4}, 1e-30))["Fever"].table[1, 1, 0] == 1e-30


def noisy_max():
    random = np.random.default_rng(0)
    weights = {name: random.dirichlet([1] * 3, 2) for name in ("Flu", "Cold")}
    return jt.NoisyMax(weights, random.dirichlet([1] * 3))


def test_noisy_max_is_the_strongest_of_independent_causes():
    rule, expected = noisy_max(), np.zeros((2, 2, 3))
    for flu, cold, a, b, c in product(range(2), range(2), range(3), range(3), range(3)):
        expected[flu, cold, min(a, b, c)] += (
            rule.weights["Flu"][flu, a] * rule.weights["Cold"][cold, b] * rule.leak[c]
        )
    assert fever(["high", "mild", "none"], rule)["Fever"].table == pytest.approx(expected)


@pytest.mark.parametrize(
    "edit",
    [
        lambda net: net.without_edge("Flu", "Fever"),
        lambda net: net.with_node(jt.Node("Heat", ["a", "b", "c"])).with_edge("Heat", "Fever"),
        lambda net: net.with_parent_order("Fever", ["Cold", "Flu"]),
        lambda net: net.with_states("Fever", ["none", "new", "high", "mild"]),
        lambda net: net.with_states("Flu", ["no", "yes"]).with_name("Flu", "Grippe"),
    ],
)
def test_a_noisy_rule_follows_edits_as_its_full_table_does(edit):
    noisy = fever(["high", "mild", "none"], noisy_max())
    plain = noisy.with_table("Fever", noisy["Fever"].table)
    assert isinstance(edit(noisy)["Fever"].definition, jt.NoisyMax)
    assert edit(noisy)["Fever"].table == pytest.approx(edit(plain)["Fever"].table)


def test_deterministic_nodes():
    either = fever(["yes", "no"], jt.Deterministic(lambda *causes: "yes" if "yes" in causes else "no"))
    assert either == fever(["yes", "no"], jt.Deterministic([["yes", "yes"], ["yes", "no"]]))
    assert either["Fever"].table[..., 0].tolist() == [[1, 1], [1, 0]]
    assert either.with_states("Flu", ["no", "yes"])["Fever"].definition.outcomes == (
        "yes",
        "no",
        "yes",
        "yes",
    )
    with pytest.raises(jt.ModelError, match="no state 'ja'"):
        fever(["yes", "no"], jt.Deterministic(["ja"] * 4))


def test_a_renamed_variable_of_a_markov_network_keeps_its_factors_and_place():
    old = jt.examples.misconception()
    new = old.with_name("A", "Z")
    assert (new.factors[0].variables, new.positions["Z"]) == (("Z", "B"), old.positions["A"])
    assert new.with_name("Z", "A") == old

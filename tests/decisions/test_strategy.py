"""Ties between options, and the marginals that the outward pass gives."""

import pickle

import numpy as np
import pytest

import jt_widgets as jt
from jt_widgets.compile.compiled_diagram import CompiledDiagram
from tests.engine.test_memory import peak_of

YES_NO = ["yes", "no"]


def choice(*tables):
    utilities = (jt.Utility(f"U{number}", ["Act"], table) for number, table in enumerate(tables))
    return jt.solve(jt.InfluenceDiagram([jt.Decision("Act", YES_NO), *utilities])).policies["Act"].best()


@pytest.mark.parametrize("scale", [1e-30, 1, -1, 1e30])
def test_options_tie_only_where_rounding_parts_them(scale):
    assert choice([0.1 * scale, 0.3 * scale], [0.2 * scale, 0]) == ("yes", "no")
    assert choice([scale, scale + 1e-13 * abs(scale)]) == ("no",)


def test_gains_and_costs_that_cancel_widen_a_tie_only_by_their_rounding():
    assert choice([1e6 + 0.1, 0], [-1e6, 0.1]) == ("yes", "no")
    assert choice([1e6 + 0.1, 0], [-1e6, 0.1 + 1e-6]) == ("no",)


def test_a_tiny_value_of_information_is_not_taken_for_rounding():
    nodes = jt.Node("Coin", YES_NO, table=[0.5, 0.5]), jt.Decision("Guess", YES_NO)
    diagram = jt.InfluenceDiagram([*nodes, jt.Utility("Prize", ["Coin", "Guess"], 1e12 + 2 * np.eye(2))])
    assert jt.value_of_information(diagram, "Coin") == pytest.approx(1, abs=0.2)


def test_only_an_impossible_state_has_no_probability():
    steps = [jt.Node(f"S{n}", YES_NO, [f"S{n - 1}"], [[1e-200, 1], [0, 1]]) for n in (1, 2)]
    diagram = jt.InfluenceDiagram([jt.Decision("S0", YES_NO), *steps, jt.Utility("Gain", ["S0"], [1, 0])])
    with np.errstate(all="raise"):
        marginals = jt.solve(diagram).posterior.marginals
    assert [row.tolist() for row in marginals.values()] == [
        [1, 0],
        [pytest.approx(1e-200, rel=1e-12, abs=0), 1],
        [5e-324, 1],
    ]


def test_a_state_that_findings_all_but_rule_out_stays_possible():
    signs = [jt.Node(f"S{n}", YES_NO, ["Ill"], [[1e-200, 1], [1, 0]]) for n in (1, 2)]
    rest = jt.Decision("Treat", YES_NO), jt.Utility("Health", ["Ill", "Treat"], [[10, 0], [-1, 0]])
    diagram = jt.InfluenceDiagram([jt.Node("Ill", YES_NO, table=[0.5, 0.5]), *signs, *rest])
    assert jt.solve(diagram, {"S1": "yes", "S2": "yes"}).posterior.marginals["Ill"].tolist() == [5e-324, 1]


@pytest.mark.parametrize("evidence", [{"Fails": "yes"}, {"C1": jt.Marginal([0.5, 0.5])}, {}])
def test_the_posterior_is_that_of_the_network_under_the_policies(evidence):
    causes = [jt.Node(f"C{n}", YES_NO, table=[0.02, 0.98]) for n in range(12)]
    rule = jt.NoisyOr({cause.name: 0.6 for cause in causes})
    rest = jt.Decision("Mend", YES_NO, ["Fails"]), jt.Utility("Gain", ["C0", "Mend"], [[30, 0], [-1, 0]])
    diagram = jt.InfluenceDiagram([*causes, jt.Node("Fails", YES_NO, list(rule.weights), rule), *rest])
    solution = jt.solve(diagram, evidence)
    expected = jt.JunctionTree(solution.network).query(evidence)
    for posterior in pickle.loads(pickle.dumps(solution.posterior)), solution.posterior:
        assert posterior == expected
        assert posterior.flat == pytest.approx(expected.flat)
        assert posterior.evidence_probability == pytest.approx(expected.evidence_probability)


def test_the_predicted_memory_covers_both_passes():
    signs = [jt.Node(f"S{n}", YES_NO, ["Ill"], [[0.9, 0.1], [0.2, 0.8]]) for n in range(14)]
    treat = jt.Decision("Treat", YES_NO, [sign.name for sign in signs])
    health = jt.Utility("Health", ["Ill", "Treat"], [[10, 0], [-1, 0]])
    diagram = jt.InfluenceDiagram([jt.Node("Ill", YES_NO, table=[0.3, 0.7]), *signs, treat, health])
    bound, findings = CompiledDiagram.of(diagram).whole.memory, [{}, {"Ill": jt.Likelihood([1, 2])}, {}]
    assert peak_of(lambda: [len(jt.solve(diagram, given).posterior) for given in findings]) <= bound

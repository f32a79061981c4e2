"""What all methods promise, on small networks that enumeration can check."""

import pickle
from math import isnan

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import jt_widgets as jt
from jt_widgets.approximation import METHODS, ApproximationError
from tests import oracle
from tests.strategies import evidence_for, networks
from tests.support import AB, binary_network, odd_network

QUICK = {"gibbs": {"sweeps": 40}, "likelihood-weighting": {"samples": 4000}}
every_method = pytest.mark.parametrize("method", METHODS)


def quickly(network, evidence=None, method="loopy", seed=0):
    return jt.approximate(network, evidence, method, seed, **QUICK.get(method, {}))


@every_method
@settings(max_examples=50)
@given(st.data())
def test_against_enumeration(method, data):
    network = data.draw(networks())
    evidence = data.draw(evidence_for(network))
    total = oracle.joint_weights(network, evidence).sum()
    if not oracle.joint_weights(network).any():
        with pytest.raises(jt.ModelError, match="contradict"):
            quickly(network, evidence, method)
    elif not total:
        with pytest.raises(jt.ImpossibleEvidenceError) as error:
            quickly(network, evidence, method)
        clash = {name: evidence[name] for name in error.value.conflict}
        assert not oracle.joint_weights(network, clash).any()
        for name in clash:
            assert oracle.joint_weights(network, {n: f for n, f in clash.items() if n != name}).any()
    elif method == "likelihood-weighting" and isinstance(network, jt.MarkovNetwork):
        with pytest.raises(ApproximationError, match="needs a Bayesian network"):
            quickly(network, evidence, method)
    else:
        found = quickly(network, evidence, method)
        assert (found.exact, found.method) == (False, method)
        assert (found.standard_errors is None) == (method not in QUICK)
        for name, expected in oracle.marginals(network, evidence).items():
            marginal = found.marginals[name]
            assert marginal.sum() == pytest.approx(1)
            assert (marginal[expected > 0] > 0).all()
            if found.converged:
                allowed = 5 * found.standard_errors[name] + 1e-12 if method in QUICK else 0.2
                assert (np.abs(marginal - expected) <= allowed).all()
        if method == "mean-field":
            assert found.log_z <= np.log(total) + 1e-9


@every_method
@pytest.mark.parametrize("evidence", [{}, {"either": "yes"}, {"xray": "yes", "dysp": "yes"}, {"tub": "yes"}])
def test_asias_either_gives_no_confident_wrong_answer(method, evidence):
    network = jt.examples.asia()
    found = jt.approximate(network, evidence, method)
    assert found.converged or method == "mean-field"
    # Mean field flags itself only from 0.1 away from loopy propagation.
    allowed = 0.1 if method == "mean-field" else 0.06
    for name, expected in oracle.marginals(network, evidence).items():
        assert not found.converged or np.abs(found.marginals[name] - expected).max() < allowed


@every_method
@pytest.mark.parametrize("name", ["Pedigree_13", "Grids_12", "DBN_11"])
def test_hard_problems_are_flagged(models, name, method):
    network = jt.load(models / "uai" / f"{name}.uai")
    options = {"iterations": 100} if method not in QUICK else {"sweeps": 20, "chains": 8}
    if method != "likelihood-weighting":
        found = jt.approximate(network, None, method, **options)
        assert not found.converged or np.abs(found.flat - jt.JunctionTree(network).query().flat).max() < 0.1
        assert found.converged or "has not converged" in found.summary


@every_method
def test_impossible_evidence_that_takes_a_search_to_prove(method):
    network = binary_network("A=.5; B=.5; C=.5; X|A,B=0,1,1,0; Y|B,C=0,1,1,0; Z|A,C=0,1,1,0; W|A=.3,.6")
    with pytest.raises(jt.ImpossibleEvidenceError) as error:
        quickly(network, dict.fromkeys("WXYZ", "y"), method)
    assert error.value.conflict == set("XYZ")


@every_method
def test_one_sided_underflow(method):
    spec = ["H=.3", *(f"A{i}|H=.9,.1" for i in range(600)), *(f"B{i}|H=.1,.9" for i in range(600))]
    network = binary_network(";".join(spec))
    found = quickly(network, {name: "y" for name in network if name != "H"}, method)
    assert found["H"]["y"] == pytest.approx(0.3, abs=0.03 if method == "likelihood-weighting" else 1e-9)
    assert method == "gibbs" or found.log_z == pytest.approx(600 * np.log(0.09))


@every_method
def test_a_result_is_a_labelled_repeatable_value(method):
    network, evidence = binary_network(f"{AB}; C|B=.7,.4"), {"C": jt.Likelihood([0.8, 0.2])}
    found = quickly(network, evidence, method)
    assert isinstance(found, jt.Posterior)
    assert found == quickly(network, evidence, method) == pickle.loads(pickle.dumps(found))
    assert found != jt.JunctionTree(network).query(evidence)
    assert all("Approximate" in shown for shown in found._repr_mimebundle_().values())
    with pytest.raises(ApproximationError, match="marginals only"):
        found.joint(["A", "B"])
    if method == "gibbs":
        assert isnan(found.evidence_probability)
    else:
        assert found.evidence_probability == pytest.approx(
            0.5138, rel=0.35 if method == "mean-field" else 0.03
        )
    with pytest.raises(ApproximationError, match=r"no jt\.Marginal"):
        quickly(network, {"B": jt.Marginal([0.8, 0.2])}, method)


@every_method
@pytest.mark.parametrize("spec", ["", AB])
def test_nothing_left_to_infer(method, spec):
    network = binary_network(spec) if spec else jt.BayesianNetwork()
    found = quickly(network, dict.fromkeys(network, "y"), method)
    assert found.converged
    assert found.flat.tolist() == [1, 0] * len(network)
    assert jt.icm(network, dict.fromkeys(network, "y")).states == dict.fromkeys(network, "y")


def test_a_markov_network_has_no_evidence_probability():
    found = jt.approximate(jt.examples.grid(13), {"X0_0": "0"})
    assert isnan(found.evidence_probability)
    assert "approximate marginal" in found._repr_mimebundle_()["text/html"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"method": "gibs"}, "Did you mean 'gibbs'"),
        ({"dampning": 0.1}, "Did you mean 'damping'"),
        ({"damping": 1}, "below 1"),
        ({"iterations": 0}, "at least 1"),
        ({"seed": "x"}, "The seed"),
        ({"method": "gibbs", "chains": 1}, "at least 2"),
        ({"method": "mean-field", "clusters": [["A"], ["A", "B"]]}, "share 'A'"),
        ({"method": "mean-field", "clusters": ["A", "B"]}, "list of names"),
        ({"method": "mean-field", "clusters": [["Aa"]]}, "Did you mean 'A'"),
        ({"method": "expectation-propagation", "tree": [("A",)]}, "pairs"),
        ({"method": "expectation-propagation", "tree": ["AB", "BC"]}, "list of names"),
        ({"method": "expectation-propagation", "tree": [("A", "B"), ("B", "C"), ("C", "A")]}, "cycle"),
    ],
)
def test_bad_options(arguments, message):
    with pytest.raises(jt.ModelError, match=message):
        jt.approximate(binary_network(f"{AB}; C=.5"), **arguments)


def test_the_comparison():
    network, evidence = jt.examples.grid(3), {"X0_0": "1"}
    rows = jt.compare_methods(network, evidence)
    assert [row.method for row in rows] == list(METHODS)
    found = jt.approximate(network, evidence)
    errors = [
        np.abs(found.marginals[n] - row).max() for n, row in oracle.marginals(network, evidence).items()
    ]
    assert rows[0][:3] == ("loopy", pytest.approx(max(errors)), pytest.approx(sum(errors) / 8))
    assert "Bayesian" in rows[3].refusal
    assert "refused" in rows._repr_mimebundle_()["text/html"]
    assert pickle.loads(pickle.dumps(rows)).exact_seconds == rows.exact_seconds


def test_names_stay_text():
    network = odd_network()
    for value in jt.approximate(network, {next(iter(network)): "constructor"}), jt.icm(network):
        assert "<img" not in "".join(value._repr_mimebundle_().values())

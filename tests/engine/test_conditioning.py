import pickle
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import jt_widgets as jt
from jt_widgets.compile.findings import numbered_findings
from jt_widgets.engine import constraints
from jt_widgets.engine import slices as work
from jt_widgets.engine.conditioning import least_memory
from jt_widgets.engine.slices import Slices
from tests import oracle
from tests.engine.test_memory import peak_of
from tests.strategies import evidence_for, networks
from tests.support import binary_network

NAMES = list("ABCDEF")


def dense(seed=0, zeros=0.0, extra=()):
    """Every pair of six variables has a factor, so one clique holds them all."""
    random = np.random.default_rng(seed)
    pairs = [
        jt.Factor(p, random.random((6, 6)) * (random.random((6, 6)) >= zeros)) for p in combinations(NAMES, 2)
    ]
    return jt.MarkovNetwork({name: range(6) for name in NAMES}, [*pairs, *extra])


def cramped(network, room=3000, **limits):
    """A tree with only a little more memory than the thinnest slices need."""
    least = least_memory(jt.JunctionTree(network)._solver)
    return jt.JunctionTree(network, memory_limit=least + room, **limits)


@given(st.data())
def test_any_slices_sum_to_the_whole(data):
    network = data.draw(networks())
    evidence = data.draw(evidence_for(network))
    tree = jt.JunctionTree(network)
    variables = data.draw(st.lists(st.integers(0, len(network) - 1), max_size=4, unique=True))
    solver = Slices(tree._solver.problem, {}, tree._solver, variables)
    weights, total = (
        numbered_findings(network, evidence).weights,
        oracle.joint_weights(network, evidence).sum(),
    )
    log_z, flat = solver.solve(weights)
    assert np.exp([log_z, solver.log_z(weights)]) == pytest.approx([total] * 2, rel=1e-12, abs=0)
    if total:
        np.testing.assert_allclose(flat, np.concatenate(list(oracle.marginals(network, evidence).values())))
    else:
        assert flat is None


@settings(max_examples=15)
@given(st.data())
def test_queries_under_tiny_limits_against_enumeration(data):
    network = dense(data.draw(st.integers(0, 99)), data.draw(st.sampled_from([0, 0.3])))
    evidence = data.draw(evidence_for(network))
    tree = cramped(network, data.draw(st.sampled_from([20_000, 100_000])))
    assert tree.effort().slices > 1
    weights = oracle.joint_weights(network, evidence)
    if not weights.any():
        with pytest.raises(jt.ImpossibleEvidenceError) as error:
            tree.query(evidence)
        clash = {name: evidence[name] for name in error.value.conflict}
        assert not oracle.joint_weights(network, clash).any()
        for name in clash:
            assert oracle.joint_weights(network, {n: f for n, f in clash.items() if n != name}).any()
        return
    posterior = pickle.loads(pickle.dumps(tree.query(evidence)))
    assert posterior.exact
    assert posterior.evidence_probability == pytest.approx(
        weights.sum() / oracle.joint_weights(network).sum()
    )
    for name, expected in oracle.marginals(network, evidence).items():
        np.testing.assert_allclose(posterior.marginals[name], expected)
    pair = data.draw(st.permutations(NAMES))[:2]
    np.testing.assert_allclose(posterior.joint(pair).values, oracle.joint_posterior(network, evidence, pair))


@pytest.mark.parametrize("count", [1, 2])
def test_target_marginals(count):
    tree = cramped(dense(), 100_000)
    names = [tree.effort().variables[0], *sorted(set(NAMES) - set(tree.effort().variables))][:count]
    evidence = dict.fromkeys(names, jt.Marginal([0.5, 0, 0.1, 0.1, 0.1, 0.2]))
    assert tree.query(evidence) == jt.JunctionTree(tree.network).query(evidence)


@pytest.mark.parametrize("dead_ends", [4000, 0])
def test_a_conflict_is_minimal_with_targets_and_where_the_search_gives_up(monkeypatch, dead_ends):
    monkeypatch.setattr(constraints, "_FIRST_RESTART", min(dead_ends, 20))
    monkeypatch.setattr(constraints, "_MOST_DEAD_ENDS", dead_ends - 1)
    different = [jt.Factor(pair, 1 - np.eye(6)) for pair in combinations(NAMES, 2)]
    tree = cramped(dense(extra=different), 100_000)
    two = jt.Likelihood([1, 1, 0, 0, 0, 0])
    with pytest.raises(jt.ImpossibleEvidenceError, match="Retract") as error:
        tree.query({"A": two, "F": jt.Likelihood([1, 1, 1, 1, 2, 0]), "B": two, "C": two})
    assert error.value.conflict == {"A", "B", "C"}
    mostly = jt.Marginal([0.9, 0.1, 0, 0, 0, 0])
    with pytest.raises(jt.ImpossibleEvidenceError) as error:
        tree.query({"A": mostly, "F": "5", "B": "0"})
    assert error.value.conflict == {"A", "B"}


def test_factors_that_contradict_one_another():
    network = dense(extra=[jt.Factor(["A", "B"], np.eye(6)), jt.Factor(["A", "B"], 1 - np.eye(6))])
    with pytest.raises(jt.ModelError, match="contradict"):
        cramped(network, 100_000).query()


def test_slices_whose_weights_are_beyond_floats():
    rows = [".9,.1"] * 400 + [".1,.9"] * 400
    network = binary_network("H=.3;" + ";".join(f"X{n}|H={row}" for n, row in enumerate(rows)))
    tree = jt.JunctionTree(network)
    weights = numbered_findings(network, {name: "y" for name in network if name != "H"}).weights
    for variables in [0], [1, 800]:
        log_z, flat = Slices(tree._solver.problem, {}, tree._solver, variables).solve(weights)
        assert (log_z, flat[0]) == pytest.approx((400 * np.log(0.09), 0.3))
    tree = cramped(dense(), 100_000)
    extreme = dict.fromkeys(NAMES, jt.Likelihood([1e-300, 1e300, 1, 1e300, 0, 1e-200]))
    assert tree.query(extreme) == jt.JunctionTree(tree.network).query(extreme)


def test_progress_and_interruption(capsys, monkeypatch):
    monkeypatch.setattr(work, "_SECONDS_WITHOUT_BAR", 0)
    tree, calls = cramped(dense(), 100_000), []

    def interrupt(done, _total):
        if done == 2:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        tree.query(progress=interrupt)
    posterior = tree.query(progress=lambda *counts: calls.append(counts))
    slices = tree.effort().slices
    assert calls == [(done, slices) for done in range(slices + 1)]
    assert not capsys.readouterr().err
    assert tree.query() == posterior == jt.JunctionTree(tree.network).query()
    assert "Conditioning, about" in capsys.readouterr().err


def test_a_tree_that_never_conditions_can_still_estimate_and_be_asked_to():
    tree = cramped(dense(), 100_000, work_limit=0)
    edited = tree.with_network(dense(1)), tree.with_network(tree.network.without_edge("A", "B"))
    assert [other.work_limit for other in (*edited, pickle.loads(pickle.dumps(tree)))] == [0] * 3
    with pytest.raises(jt.TooLargeError, match=r"jt\.approximate"):
        tree.query()
    effort = tree.effort()
    assert effort.slices == 6 ** len(effort.variables) > 1
    with pytest.raises(jt.TooLargeError, match="longer than the work_limit"):
        tree.query(work_limit=0.99 * effort.seconds)
    assert tree.query(work_limit=effort.seconds) == jt.JunctionTree(tree.network).query()
    assert (
        tree.effort(dict.fromkeys("ABCD", "0"))[:2] == jt.JunctionTree(tree.network).effort()[:2] == ((), 1)
    )


def test_what_conditioning_cannot_reach_is_refused():
    huge, starved = jt.JunctionTree(jt.examples.grid(8, states=40), "min-fill"), cramped(dense(), -1)
    for tree, reason in (huge, "work_limit of 10 minutes"), (starved, "Even conditioning needs"):
        assert tree.effort() is None
        with pytest.raises(jt.TooLargeError, match=reason):
            tree.query()


@pytest.mark.parametrize("zeros", [0, 0.3])
def test_explanations_and_samples_condition_too(zeros):
    network, evidence = dense(3, zeros), {"A": jt.Likelihood([1, 2, 0, 1, 3, 1])}
    tree, roomy = cramped(network, 150_000), jt.JunctionTree(network)
    assert tree.effort(evidence).slices > 1
    weights = oracle.joint_weights(network, evidence)
    best = tree.mpe(evidence, k=5)
    assert [found.probability for found in best] == pytest.approx(
        np.sort(weights, None)[:-6:-1] / weights.sum()
    )
    assert [found.states for found in best] == [found.states for found in roomy.mpe(evidence, k=5)]
    samples = np.array(list(tree.sample(1000, evidence, seed=0).values()), int)
    assert weights[tuple(samples)].all()
    # The first half alone, since samples must not come sorted by slice.
    for states, expected in zip(samples[:, :500], oracle.marginals(network, evidence).values(), strict=True):
        assert np.bincount(states, minlength=6) / 500 == pytest.approx(expected, abs=0.08)
    with pytest.raises(jt.TooLargeError):
        cramped(network, 150_000, work_limit=0).mpe()


@pytest.mark.parametrize(("network", "share"), [(dense(), 0.25), (jt.examples.grid(4, states=14), 0.7)])
def test_the_peak_stays_within_the_limit_also_in_log_space(network, share):
    limit = jt.JunctionTree(network, "min-fill", memory_limit=1).predicted_memory * share
    tree = jt.JunctionTree(network, "min-fill", limit)
    extreme = {name: jt.Likelihood([1e-300, *[1] * (len(s) - 1)]) for name, s in network.states.items()}
    assert peak_of(lambda: [tree.query(e, progress=min) and None for e in ({}, extreme)]) <= limit


@pytest.mark.parametrize("limit", [-1, "1 h", True, float("nan")])
def test_bad_work_limits(limit):
    with pytest.raises(jt.ModelError, match="number of seconds"):
        jt.JunctionTree(jt.examples.asia(), work_limit=limit)


def test_a_slice_too_light_for_a_float_still_makes_its_states_possible():
    odds = [jt.Factor([name], [1e300, *[1e-300] * 4, 0]) for name in NAMES]
    tree = cramped(dense(extra=odds), work_limit=100)
    posterior = tree.query()
    assert tree.effort().variables
    possible = np.arange(6) < 5
    assert (posterior.flat > 0).tolist() == possible.tolist() * len(NAMES)
    assert ((posterior.joint(["A", "B"]).values > 0) == np.outer(possible, possible)).all()

"""A preview has the very numbers of the whole query, or there is none."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import jt_widgets as jt
from tests import oracle
from tests.inference.test_extremes import exact_weights
from tests.strategies import evidence_for, markov_networks, networks


@pytest.mark.usefixtures("always_worthwhile")
class TestOnSmallNetworks:
    @given(networks(), st.data())
    def test_against_enumeration(self, network, data):
        total = oracle.joint_weights(network).sum()
        if not total:
            return
        tree = jt.JunctionTree(network, data.draw(st.none() | st.permutations(list(network))))
        tree.query()
        for _ in range(4):
            evidence = data.draw(evidence_for(network))
            names = data.draw(st.lists(st.sampled_from(list(network)), unique=True, max_size=3))
            preview, weight = tree.preview(evidence, names), oracle.joint_weights(network, evidence).sum()
            if not weight:
                assert preview is None
                continue
            assert list(preview.marginals) == names
            assert np.exp(preview.log_evidence_probability) == pytest.approx(weight / total, rel=1e-11)
            expected = oracle.marginals(network, evidence)
            for name in names:
                np.testing.assert_allclose(preview.marginals[name], expected[name], rtol=1e-11, atol=0)
            if data.draw(st.booleans()):
                assert_part_of(preview, tree.query(evidence))

    @settings(max_examples=100)
    @given(markov_networks(5), st.sampled_from([30, 100, 200, 307]), st.integers(0, 2**32 - 1))
    def test_any_magnitudes(self, network, reach, seed):
        random = np.random.default_rng(seed)

        def stretched(values):
            return values * 10.0 ** random.integers(-reach, reach, values.shape)

        factors = [jt.Factor(factor.variables, stretched(factor.values)) for factor in network.factors]
        network = jt.MarkovNetwork(network.states, factors)
        if not exact_weights(network, {})[0]:
            return
        tree, evidence = jt.JunctionTree(network), {}
        tree.query()
        for found, asked in random.choice(list(network), (4, 2)).tolist():
            evidence[found] = jt.Likelihood(stretched(np.ones(len(network.states[found]))))
            total, by_state = exact_weights(network, evidence)
            if preview := tree.preview(evidence, [asked]):
                expected = [float(weight / total) for weight in by_state[asked]]
                np.testing.assert_allclose(preview.marginals[asked], expected, rtol=1e-10, atol=1e-305)

    def test_target_marginals_and_a_first_query_have_none(self):
        tree = jt.JunctionTree(jt.examples.asia())
        assert tree.preview({}, ["tub"]) is None
        tree.query()
        assert tree.preview({}, ["tub"]).marginals["tub"] == pytest.approx([0.0104, 0.9896])
        assert tree.preview({"smoke": jt.Marginal([0.8, 0.2])}, ["tub"]) is None

    def test_unknown_names_are_refused(self):
        with pytest.raises(jt.Error, match="Did you mean 'tub'"):
            jt.JunctionTree(jt.examples.asia()).preview({}, ["tbu"])


def assert_part_of(preview, posterior):
    assert preview.log_evidence_probability == posterior.log_evidence_probability
    for name, marginal in preview.marginals.items():
        assert marginal.tolist() == posterior.marginals[name].tolist()


def test_a_small_tree_has_none():
    tree = jt.JunctionTree(jt.examples.asia())
    tree.query()
    assert tree.preview({"asia": "yes"}, ["tub"]) is None


@pytest.mark.parametrize("name", ["munin", "diabetes"])
def test_a_large_tree_has_one_for_a_few_variables(models, name):
    network = jt.load(models / "bnlearn" / f"{name}.bif.gz")
    tree, names, random = jt.JunctionTree(network), list(network), np.random.default_rng(0)
    case, evidence = tree.sample(1, seed=0), {}
    tree.query()
    for found in random.choice(names, 12).tolist():
        evidence[found] = case[found][0]
        assert_part_of(tree.preview(evidence, [found, *random.choice(names, 2)]), tree.query(evidence))
    assert tree.preview(evidence, names) is None

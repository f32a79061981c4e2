import pickle
import sys
from concurrent.futures import ThreadPoolExecutor
from itertools import count

import numpy as np
import pytest

import jt_widgets as jt
from tests import oracle

pytestmark = pytest.mark.usefixtures("every_plan")

FIRST = {"asia": "yes", "xray": "no"}
SECOND = {"smoke": "no", "xray": "yes", "dysp": jt.Likelihood([1e-3, 0.4])}


@pytest.fixture
def tree():
    return jt.JunctionTree(jt.examples.asia())


def assert_right(posterior):
    expected = oracle.marginals(posterior.network, posterior.evidence)
    np.testing.assert_allclose(posterior.flat, np.concatenate(list(expected.values())), rtol=1e-12)


def test_a_posterior_is_a_value(tree):
    evidence = dict(FIRST)
    posterior = tree.query(evidence)
    evidence.clear()
    assert posterior.marginals["asia"].tolist() == [1, 0]
    assert tree.query(SECOND) != posterior
    for same in posterior, pickle.loads(pickle.dumps(posterior)):
        assert same == jt.JunctionTree(tree.network, "min-degree").query(FIRST)
        assert same.evidence == FIRST
        assert same.exact
        assert_right(same)
        assert same.joint(["tub"]).values == pytest.approx(same.marginals["tub"])
        assert not any(array.flags.writeable for array in (same.flat, same.marginals["tub"]))
        with pytest.raises(AttributeError, match="immutable"):
            same.log_z = 0


def test_certainty_is_exact(tree):
    assert tree.query().log_z == 0
    assert tree.query({"tub": "yes"})["either"] == {"yes": 1, "no": 0}


def test_rounding_lifts_no_probability_above_one():
    for seed in range(20):
        network = jt.examples.random_network(6, states=3, seed=seed)
        *_, last = network
        tree = jt.JunctionTree(network.with_node(jt.Node("Sure", ["yes", "no"], [last], [[1, 0]] * 3)))
        assert 1 - 1e-12 < tree.query({"Sure": "yes"}).evidence_probability <= 1
        assert 1 - 1e-12 < tree.mpe(tree.mpe().states).probability <= 1


def test_posteriors_are_equal_only_up_to_rounding(tree):
    posterior = tree.query(FIRST)

    def nudged(amount):
        marginals = {**posterior.marginals, "tub": posterior.marginals["tub"] + [amount, -amount]}
        return posterior.over(list(tree.network), marginals)

    assert nudged(1e-12) == posterior != nudged(1e-9)


def test_unknown_names_get_the_nearest_one(tree):
    with pytest.raises(jt.EvidenceError, match="Did you mean 'smoke'"):
        tree.query({"smok": "yes"})
    with pytest.raises(jt.Error, match="Did you mean 'smoke'"):
        tree.query()["smok"]
    with pytest.raises(jt.Error, match="Did you mean 'yes'"):
        tree.query()["smoke"]["ye"]


def test_a_tree_pickles_without_its_caches(tree):
    before = pickle.dumps(tree)
    tree.query(FIRST)
    assert len(pickle.dumps(tree)) < 1.5 * len(before)
    copy = pickle.loads(pickle.dumps(tree))
    assert copy == tree
    assert_right(copy.query(SECOND))


@pytest.mark.parametrize("table", [[0.3, 0.7], [1, 0]])
def test_editing_a_table_keeps_the_structure(tree, table):
    tree.query(FIRST)
    edited = tree.with_network(tree.network.with_table("smoke", table))
    assert edited.structure is tree.structure
    assert edited.query(FIRST).network["smoke"].table.tolist() == table
    assert_right(edited.query(FIRST))
    assert_right(edited.with_network(tree.network).query(SECOND))
    assert_right(tree.query(SECOND))


def test_a_structural_edit_keeps_the_arguments():
    tree = jt.JunctionTree(jt.examples.asia(), ["either", "tub", "smoke"], memory_limit=10**9, work_limit=7)
    edited = tree.with_network(tree.network.without_node("tub"))
    assert (edited.order[:2], len(edited.order), edited.memory_limit) == (("either", "smoke"), 7, 10**9)
    assert edited.work_limit == 7
    assert_right(edited.query(SECOND))


def test_threads_share_a_tree(tree):
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1e-6)
    try:
        with ThreadPoolExecutor(4) as pool:
            posteriors = list(pool.map(tree.query, [FIRST, SECOND, {}] * 60))
    finally:
        sys.setswitchinterval(interval)
    for posterior in posteriors:
        assert_right(posterior)


def interrupted(action, line):
    """Whether `action` got as far as its nth line in the engine, where it then met a KeyboardInterrupt."""
    lines = count()

    def trace(frame, event, _):
        if event == "line" and next(lines) == line:
            raise KeyboardInterrupt
        return (
            trace
            if frame.f_globals["__name__"].startswith(("jt_widgets.engine", "jt_widgets.queries"))
            else None
        )

    previous = sys.gettrace()
    sys.settrace(trace)
    try:
        action()
    except KeyboardInterrupt:
        return True
    finally:
        sys.settrace(previous)
    return False


@pytest.mark.parametrize("after", [FIRST, SECOND])
def test_an_interruption_at_any_line_leaves_the_tree_right(tree, after, every_plan):
    expected = tree.query(after).flat.tolist()
    # The reference executor caches nothing, and has many more lines.
    for line in count(0, 40 if every_plan == "reference" else 1):
        tree.query(FIRST)
        if not interrupted(lambda: tree.query(SECOND), line):
            break
        assert tree.query(after).flat.tolist() == expected
    assert line > 30


def test_an_interrupted_first_query_leaves_the_tree_right():
    for line in count(0, 47):
        tree = jt.JunctionTree(jt.examples.asia())
        if not interrupted(tree.query, line):
            break
        assert_right(tree.query(SECOND))
    assert line > 300

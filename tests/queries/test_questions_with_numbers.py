"""Questions about a model whose equations make numbers, against closed forms."""

import numpy as np
import pytest
from scipy import stats

import jt_widgets as jt
from jt_widgets.analysis import separated
from jt_widgets.queries.separator_gauge import SeparatorGauge
from jt_widgets.teaching.lessons import ALGORITHMS

NOT_ITS_OWN = "not the equations' own answer"


def number(name, text, *parents, states=None):
    return jt.Node(name, states or jt.Continuous(), parents, jt.Equation(text))


@pytest.fixture(scope="module")
def tree():
    """The size is shown on intervals that say little of its mean."""
    nodes = [
        jt.Node("Kind", ["small", "large"], table=[0.7, 0.3]),
        number(
            "Size", "Normal(choose(Kind, small: 10, large: 14), 2)", "Kind", states=jt.Intervals([0, 12, 100])
        ),
        number("Reading", "Normal(Size, 2)", "Size"),
        number("Cost", "3 * Size", "Size"),
    ]
    return jt.JunctionTree(jt.BayesianNetwork(nodes))


def size_given(reading, large=0.3):
    """The chance of a large kind, and the mean size."""
    weights = np.array([1 - large, large]) * stats.norm.pdf(reading, [10, 14], 8**0.5)
    share = weights[1] / weights.sum()
    return share, (10 + 4 * share + reading) / 2


def test_a_reason_moves_the_number_s_own_mean(tree):
    reasons = jt.explain(tree, "Size", {"Reading": 15.5}, mean=True)
    assert reasons.mean == pytest.approx(size_given(15.5)[1], abs=0.01)
    assert reasons.effects[0].change == pytest.approx(size_given(15.5)[1] - 11.2, abs=0.01)
    assert "Approximate" in str(reasons)


def test_a_number_blocks_a_path_and_its_interval_does_not(tree):
    assert separated(tree.network, "Reading", {"Size": 13}) == {"Kind", "Cost"}
    assert separated(tree.network, "Reading", {"Size": tree.network.states["Size"][1]}) == set()


def test_a_comparison_takes_numbers_that_are_shown_on_other_intervals(tree):
    dearer = jt.JunctionTree(tree.network.with_table("Cost", jt.Equation("30 * Size")))
    comparison = jt.compare(tree.query(), dearer.query())
    assert comparison["Cost"].shift == pytest.approx(27 * 11.2, rel=0.002)
    assert [name for name, found in comparison.items() if found.has_moved] == ["Cost"]
    assert jt.compare(tree.query({"Size": 20}), tree.query({"Size": 30}))["Size"].shift == pytest.approx(10)


def test_a_comparison_keeps_the_errors_of_states_in_another_order(tree):
    reordered = tree.network.with_states("Kind", ["large", "small"])
    first, second = tree.query({"Reading": 15.5}), jt.query(reordered, {"Reading": 15.5})
    aligned = jt.compare(first, second)["Kind"].b
    assert list(aligned) == ["small", "large"]
    assert aligned.error == second["Kind"].error > 0
    assert aligned.errors.tolist() == second["Kind"].errors[::-1].tolist()


def test_tests_are_ranked_by_what_their_intervals_tell(tree):
    edges = np.array(tree.network.states["Reading"].edges)
    rows = np.diff(stats.norm.cdf(edges, [[10], [14]], 8**0.5))
    right = stats.entropy([0.7, 0.3] @ rows, base=2) - [0.7, 0.3] @ stats.entropy(rows, base=2, axis=1)
    tests = jt.rank_tests(tree, "Kind")
    assert set(tests) == {"Size", "Reading", "Cost"}
    assert tests["Reading"] == pytest.approx(right, abs=0.002)
    assert "Approximate" in str(tests)
    assert jt.rank_tests(tree, "Kind", {"Size": 13}).bits == {"Reading": 0, "Cost": 0}


def test_sensitivity_follows_the_number_and_varies_only_typed_tables(tree):
    found = jt.sensitivity(tree, "Cost", {"Reading": 15.5})
    slope = 3 * (size_given(15.5, 0.3001)[1] - size_given(15.5)[1]) / 0.0001
    assert list(found) == ["Kind"]
    assert found.value == pytest.approx(3 * size_given(15.5)[1], abs=0.03)
    assert found["Kind"] == pytest.approx([-slope, slope], rel=0.01)
    assert "#" not in str(found)
    assert "the numbers in equations" in str(found)
    assert jt.sensitivity(tree, ("Kind", "large"), {"Reading": 15.5}).value == pytest.approx(
        size_given(15.5)[0], abs=0.002
    )


def test_explanations_are_over_the_shown_states(tree):
    best = tree.map(["Kind"], {"Reading": 15.5})
    assert (best.states, best.probability) == (
        {"Kind": "large"},
        pytest.approx(size_given(15.5)[0], abs=0.002),
    )
    cases = tree.network.sample(200_000, seed=0)
    states = tree.network.states
    rows = [states[name].nearest(np.array(cases[name])) for name in ("Size", "Reading", "Cost")]
    counts = np.unique([np.array(cases["Kind"]) == "large", *rows], axis=1, return_counts=True)[1]
    found = tree.mpe(k=3)
    assert list(found[0].states) == list(tree.network)
    assert [each.probability for each in found] == pytest.approx(np.sort(counts)[:-4:-1] / 200_000, abs=0.002)


def test_many_numbers_are_explained_by_their_tables():
    nodes = [number(f"X{n}", f"Normal(X{n - 1}, 1)", f"X{n - 1}") for n in range(1, 6)]
    best = jt.JunctionTree(jt.BayesianNetwork([number("X0", "Normal(0, 1)"), *nodes])).mpe({"X5": 0.1})
    assert len(best.states) == 6
    assert NOT_ITS_OWN in str(best).replace("\n", " ")


def test_a_separator_moves_as_its_shown_states_do(tree):
    before, after = tree.query(), tree.query({"Kind": "large"})
    moved = 0.7 * (stats.norm.cdf(1) - stats.norm.cdf(-1))
    assert SeparatorGauge(tree).distances(before, after) == pytest.approx([moved, moved], abs=0.002)


@pytest.mark.parametrize("evidence", [{}, {"Reading": 15.5}, {"Reading": 45.0}])
def test_samples_are_numbers_that_meet_the_equations(tree, evidence):
    cases = tree.sample(4000, evidence, seed=0)
    sizes = np.array(cases["Size"])
    assert list(cases) == list(tree.network)
    assert len(sizes) == 4000
    assert (np.array(cases["Cost"]) == 3 * sizes).all()
    assert sizes.mean() == pytest.approx(size_given(evidence["Reading"])[1] if evidence else 11.2, abs=0.15)
    assert not evidence or set(cases["Reading"]) == {evidence["Reading"]}
    assert tree.sample(4000, evidence, seed=0) == cases


def test_samples_meet_a_rare_finding():
    over = number("Over", "Twice > 10", "Twice", states=["yes", "no"])
    network = jt.BayesianNetwork([number("X", "Normal(0, 1)"), number("Twice", "2 * X", "X"), over])
    cases = jt.JunctionTree(network).sample(4000, {"Over": "yes"}, seed=0)
    values = np.array(cases["X"])
    assert values.min() > 5
    assert (np.array(cases["Twice"]) == 2 * values).all()
    assert (values.mean(), values.std()) == pytest.approx(
        (stats.truncnorm(5, 99).mean(), stats.truncnorm(5, 99).std()), abs=0.02
    )


def test_approximate_methods_say_that_they_take_tables(tree):
    found = jt.approximate(tree.network, {"Reading": 15.5})
    row = tree.network["Reading"].table[:, tree.network.states["Reading"].nearest(15.5)]
    weights = [0.7, 0.3] * (tree.network["Size"].table @ row)
    assert found["Kind"]["large"] == pytest.approx(weights[1] / weights.sum())
    assert NOT_ITS_OWN in found.summary
    methods = jt.compare_methods(tree.network, {"Reading": 15.5}, methods=["loopy"])
    assert methods[0].largest_error < 1e-9
    assert NOT_ITS_OWN in methods.caveat


@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_lessons_say_that_they_take_tables(tree, algorithm):
    steps = jt.trace(tree.network, algorithm, {"Reading": 15.5})
    assert (NOT_ITS_OWN in steps.to_markdown().replace("\\", "")) == any(step.output for step in steps)
    if algorithm == "hugin":
        on_tables = jt.approximate(tree.network, {"Reading": 15.5})
        assert steps.result.joint(["Kind"]).values == pytest.approx(on_tables.marginals["Kind"])


def test_the_lesson_of_a_diagram_takes_tables_too(tree):
    gain = jt.Utility("Gain", ["Size", "Buy"], jt.Equation("choose(Buy, yes: Size - 11, no: 0)"))
    steps = jt.trace(jt.InfluenceDiagram([*tree.network.nodes, jt.Decision("Buy", ["yes", "no"]), gain]))
    assert NOT_ITS_OWN in steps[0].text
    assert steps.result.expected_utility == pytest.approx(0.2, abs=0.01)


def test_an_analysis_says_when_its_cells_are_much_rougher_than_a_query(models):
    tree = jt.JunctionTree(jt.load(models / "numeric" / "catchment_ballycanew.xdsl"))
    assert tree.with_evidence({}).caveat(tree.query()).startswith("Only rough")


def test_a_refusal_names_no_hidden_variable():
    nodes = [number(name, "Lognormal(0, 1)") for name in "ABC"]
    network = jt.BayesianNetwork([*nodes, number("Product", "A * B * C", *"ABC")])
    with pytest.raises(jt.TooLargeError, match=r"^[^#]*$"):
        jt.sensitivity(jt.JunctionTree(network, memory_limit=200_000), "Product")

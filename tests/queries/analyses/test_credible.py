import numpy as np
import pytest
from scipy.stats import beta

import jt_widgets as jt
from jt_widgets.engine.compiled.compiled_executor import CompiledExecutor
from tests.queries.analyses.interval_coverage import coverage

YES_NO = ["yes", "no"]
ASIA = jt.examples.asia()
RAIN = jt.Node("Rain", YES_NO, table=[0.3, 0.7], experience=200)
WET = jt.Node("Wet", YES_NO, ["Rain"], [[0.9, 0.1], [0.2, 0.8]], experience=[50, 100])
NET = jt.BayesianNetwork([RAIN, WET])


def width(*arguments):
    low, high = jt.credible(*arguments)["yes"]
    return high - low


def simulated(answer, level=0.95):
    """The interval of a function of P(Rain), P(Wet | Rain) and P(Wet | no Rain), under Jeffreys' prior."""
    random = np.random.default_rng(1)
    rows = (random.beta(a + 0.5, b + 0.5, 200_000) for a, b in [(60, 140), (45, 5), (20, 80)])
    return np.quantile(answer(*rows), [(1 - level) / 2, (1 + level) / 2])


@pytest.mark.parametrize(("rows", "gaps"), [(30, 0), (3000, 0), (200, 0.2), (300, 0.4)])
def test_90_percent_intervals_cover_the_truth_on_asia(rows, gaps):
    assert 0.85 <= coverage(ASIA, rows, gaps, fits=90) <= 0.95


@pytest.mark.parametrize(("name", "rows"), [("sachs", 30), ("child", 300), ("alarm", 100)])
def test_90_percent_intervals_cover_the_truth_on_larger_networks(models, name, rows):
    assert 0.85 <= coverage(jt.load(models / f"bnlearn/{name}.bif.gz"), rows, fits=24) <= 0.95


def test_the_intervals_are_the_same_where_floats_fall_short(monkeypatch):
    def out_of_range(*_):
        raise FloatingPointError

    network = jt.BayesianNetwork([jt.Node("Rain", YES_NO, table=[0.3, 0.7]), WET])
    on_floats = jt.credible(network, "Rain", {"Wet": "yes"})["yes"]
    monkeypatch.setattr(CompiledExecutor, "collect", out_of_range)
    assert jt.credible(network, "Rain", {"Wet": "yes"})["yes"] == pytest.approx(on_floats)


def test_one_row_has_the_interval_of_its_beta_distribution():
    fitted = jt.fit("Rain", {"Rain": ["yes"] * 30 + ["no"] * 70})
    found = jt.credible(fitted, "Rain", level=0.8, draws=20_000)
    assert found["yes"] == pytest.approx(beta(30.5, 70.5).ppf([0.1, 0.9]), abs=0.003)
    assert found["no"] == pytest.approx((1 - found["yes"].high, 1 - found["yes"].low))
    assert found[True] == found["yes"]
    assert "maybe" not in found


@pytest.mark.parametrize(
    ("finding", "answer"),
    [
        ("yes", lambda r, a, b: r * a / (r * a + (1 - r) * b)),
        (jt.Likelihood([3, 1]), lambda r, a, b: r * (1 + 2 * a) / (1 + 2 * (r * a + (1 - r) * b))),
        (
            jt.Marginal([0.8, 0.2]),
            lambda r, a, b: r * (0.8 * a / (w := r * a + (1 - r) * b) + 0.2 * (1 - a) / (1 - w)),
        ),
    ],
)
def test_every_kind_of_finding_agrees_with_a_simulation(finding, answer):
    found = jt.credible(NET, "Rain", {"Wet": finding}, draws=20_000)
    assert found["yes"] == pytest.approx(simulated(answer), abs=0.005)


def test_what_is_observed_or_held_has_no_width():
    assert jt.credible(NET, "Wet", {"Wet": "yes"})["yes"] == (1, 1)
    held = {"Wet": jt.Marginal([0.8, 0.2]), "Rain": jt.Marginal([0.5, 0.5])}
    assert jt.credible(NET, "Wet", held)["yes"] == pytest.approx((0.8, 0.8), abs=1e-4)


def test_a_state_that_was_never_seen_is_still_possible():
    net = jt.BayesianNetwork([jt.Node("Rain", YES_NO)])
    low, high = jt.credible(jt.fit(net, {"Rain": ["no"] * 10}, prior=0), "Rain")["yes"]
    assert low == 0
    assert 0.15 < high < 0.3


def test_a_strong_prior_is_no_knowledge():
    data = {"Rain": ["yes"] * 2 + ["no"] * 8}
    found = jt.credible(jt.fit("Rain", data, prior=1000), "Rain")
    assert found["yes"].low < 0.1 < found.probabilities["yes"] <= found["yes"].high


def test_a_hidden_variable_is_not_known():
    data = {name: column for name, column in ASIA.sample(2000, seed=0).items() if name != "smoke"}
    assert width(jt.fit(ASIA, data, hidden=["smoke"], restarts=1), "smoke") > 0.9


def test_tables_without_experience_are_certain_and_named_if_they_bear_on_the_answer():
    net = NET.with_table("Wet", WET.table)
    assert jt.credible(net, "Rain").certain == ()
    found = jt.credible(net, "Wet", draws=20_000)
    assert found.certain == ("Wet",)
    assert "Taken as certain" in str(found)
    assert found["yes"] == pytest.approx(simulated(lambda r, a, b: 0.2 + 0.7 * r), abs=0.003)


def test_rows_that_nobody_gave_are_not_certain():
    net = NET.with_node(jt.Node("Wet", YES_NO, ["Rain"], WET.table, unfilled_rows=[1]))
    assert width(net, "Wet", {"Rain": "yes"}) < 1e-12
    assert width(net, "Wet", {"Rain": "no"}) > 0.9
    assert width(NET.with_table("Wet", None), "Wet") > 0.9


def test_fitted_rules_are_named():
    noisy = NET.with_table("Wet", jt.NoisyOr({"Rain": 0.8}, leak=0.1))
    assert jt.credible(jt.fit(noisy, noisy.sample(50, seed=0)), "Wet").certain == ("Wet",)
    depth = jt.Node("Depth", jt.Continuous(), ["Rain"], jt.Equation("Normal(if(Rain, 2, 0), 1)"))
    net = jt.BayesianNetwork([RAIN, depth])
    found = jt.credible(net, "Rain", {"Depth": 1.5}, draws=5000)
    assert found["yes"] == pytest.approx(simulated(lambda r, *_: r * np.e / (r * np.e + 1 - r)), abs=0.01)
    assert jt.credible(jt.fit(net, net.sample(50, seed=0)), "Depth").certain == ("Depth",)


def test_a_wide_noisy_rule_and_a_variable_of_one_state_are_answered():
    causes = [RAIN.replace(name=f"C{n}") for n in range(30)]
    rule = jt.NoisyOr({cause.name: 0.1 for cause in causes})
    only = jt.Node("Only", ["one"], table=[1], experience=5)
    wet = jt.Node("Wet", YES_NO, ["Only", "C0"], [[0.9, 0.1], [0.2, 0.8]], experience=9)
    net = jt.BayesianNetwork([jt.Node("Any", YES_NO, list(rule.weights), rule), wet, only, *causes])
    low, high = jt.credible(net, "Any", {"Only": "one"})["yes"]
    assert (low + high) / 2 == pytest.approx(1 - 0.97**30, abs=0.002)
    assert 0.02 < high - low < 0.04
    assert 0.3 < width(net, "Wet") < 0.6


def test_findings_beyond_the_range_of_floats_and_little_memory_change_nothing():
    def pair(n):
        rows = [[0.99, 0.01], [0.01, 0.99]]
        return [jt.Node(f"{side}{n}", YES_NO, ["Rain"], rows) for side in "AB"]

    signs = [node for n in range(200) for node in pair(n)]
    evidence = {node.name: node.name[0] == "A" for node in signs}
    found = jt.credible(jt.BayesianNetwork([RAIN, *signs]), "Rain", evidence, draws=100)
    assert found["yes"] == pytest.approx(jt.credible(NET, "Rain", draws=100)["yes"])
    cramped = jt.JunctionTree(NET, memory_limit=300_000)
    assert jt.credible(cramped, "Wet", draws=9999)["yes"] == pytest.approx(
        simulated(lambda r, a, b: r * a + (1 - r) * b), abs=0.005
    )


def test_a_learnt_network_is_taken_and_more_rows_narrow_it():
    few, many = (width(jt.learn(NET.sample(rows, seed=0)), "Wet") for rows in (100, 10_000))
    assert few / many == pytest.approx(10, rel=0.2)


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ((ASIA, "lung"), r"jt.fit.*experience=20"),
        ((NET, "Rain", None, 95), "between 0 and 1"),
        ((jt.query(NET, {"Wet": "yes"}), "Rain"), "not Posterior"),
        ((NET, "Snow"), "Snow"),
        ((jt.DynamicNetwork(NET.nodes), "Rain"), "unroll"),
        ((jt.InfluenceDiagram([RAIN, jt.Decision("Go", YES_NO)]), "Rain"), "jt.solve"),
    ],
)
def test_refusals_name_the_remedy(arguments, words):
    with pytest.raises(jt.ModelError, match=words):
        jt.credible(*arguments)

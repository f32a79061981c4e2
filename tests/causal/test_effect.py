"""`jt.effect`, against the true `do`, closed forms and the textbook's answers."""

import warnings
from collections import Counter

import networkx as nx
import numpy as np
import pandas as pd
import polars as pl
import pytest
from scipy.special import expit

import jt_widgets as jt
from jt_widgets.causal.identification import identify
from tests.causal.random_models import marginal, random_case, true_effect, with_random_tables

pytestmark = pytest.mark.filterwarnings("error")

ACTION, RESULT = {"X": (1, 0)}, {"Y": 1}
CONFOUNDED = "X <- A -> Y; X <- B -> Y; X -> Y"
FRONT_DOOR = "X <- U -> Y; X -> M -> Y"
NAPKIN = "W -> Z -> X -> Y; W <- U -> X; W <- V -> Y"
# Charig and others (1986).
STONES = pd.DataFrame(
    {
        "Size": ["small"] * 4 + ["large"] * 4,
        "Surgery": ["open", "open", "keyhole", "keyhole"] * 2,
        "Cured": ["yes", "no"] * 4,
        "count": [81, 6, 234, 36, 192, 71, 55, 25],
    }
)
PATIENTS = STONES.loc[STONES.index.repeat(STONES["count"])].drop(columns="count").reset_index(drop=True)
STONE_ARCS, SURGERY, CURED = (
    "Surgery <- Size -> Cured; Surgery -> Cured",
    {"Surgery": ("open", "keyhole")},
    {"Cured": "yes"},
)
STRATIFIED = 357 / 700 * (81 / 87 - 234 / 270) + 343 / 700 * (192 / 263 - 55 / 80)


def covers(found, truth):
    return found.interval[0] < truth < found.interval[1]


def random_network(sketch, seed, sizes=None):
    parents = {node.name: node.parents for node in jt.BayesianNetwork(sketch).nodes}
    return with_random_tables(parents, np.random.default_rng(seed), sizes)


def clinic(seed, n=500):
    """Age and severity drive both the treatment and the outcome. The true effect is -0.073."""
    random = np.random.default_rng(seed)
    age, severity = random.normal(60, 12, n), random.normal(size=n)
    risk = 1.5 * severity + 0.05 * (age - 60)
    treated = random.binomial(1, expit(risk))
    return {"A": age, "B": severity, "X": treated, "Y": random.binomial(1, expit(risk - 1 - 0.5 * treated))}


def test_without_data_it_is_the_true_do_or_a_refusal():
    for seed in range(60):
        network, x, y, hidden = random_case(seed)
        question = network, {x: (1, 0)}, {y: 1}, None, hidden
        if identify(network, x, y, hidden).is_identified:
            found = jt.effect(*question)
            assert found.estimate == pytest.approx(true_effect(network, x, y), abs=1e-12)
            assert (found.interval, found.exact) == (None, True)
        else:
            with pytest.raises(jt.ModelError, match=f"the path {x} ← "):
                jt.effect(*question)


def test_counts_in_the_true_proportions_give_the_true_do_by_every_strategy():
    tried = Counter()
    for seed in range(1500):
        network, x, y, hidden = random_case(seed, hidden_states=3)
        strategy = identify(network, x, y, hidden).strategy
        if strategy is None or tried[strategy] >= (25 if strategy == "general formula" else 6):
            continue
        tried[strategy] += 1
        seen = [name for name in network if name not in hidden]
        joint = marginal(network, seen)
        table = dict(zip(seen, np.indices(joint.shape).reshape(len(seen), -1), strict=True))
        counts = (joint.ravel() * 100_000).round()
        found = jt.effect(network.to_networkx(), {x: (1, 0)}, {y: 1}, table, weights=counts)
        assert found.estimate == pytest.approx(true_effect(network, x, y), abs=5e-4), seed
    assert (len(tried), tried["general formula"]) == (4, 25)


@pytest.mark.parametrize("sketch", [CONFOUNDED, FRONT_DOOR, NAPKIN])
def test_the_interval_covers_the_true_do_with_three_states(sketch):
    hits = 0
    for seed in range(20):
        network = random_network(sketch, seed, {"X": 3, "Y": 3})
        truth = np.diff([marginal(network, ["Y"], {"X": state}) @ [0, 1, 2] for state in (0, 2)])[0]
        hidden = {"U", "V"} & set(network)
        found = jt.effect(network, {"X": (2, 0)}, "Y", network.sample(3000, seed=seed), hidden)
        hits += covers(found, truth)
        assert np.ptp(found.interval) < 0.8
    assert hits >= 17


def test_two_measured_confounders_are_used_as_numbers():
    found = [jt.effect(CONFOUNDED, ACTION, RESULT, clinic(seed)) for seed in range(20)]
    assert np.mean([own.estimate for own in found]) == pytest.approx(-0.073, abs=0.025)
    assert sum(covers(own, -0.073) for own in found) >= 17
    assert max(np.ptp(own.interval) for own in found) < 0.3
    assert set(found[0].adjusted_for) == {"A", "B"}
    # A fitted network has cut the two into intervals, which must not matter.
    fitted = jt.fit(CONFOUNDED, clinic(0))
    assert jt.effect(fitted, ACTION, RESULT, clinic(0)).estimate == pytest.approx(found[0].estimate)
    with pytest.raises(jt.ModelError, match="only by intervals"):
        jt.effect(fitted, ACTION, RESULT)
    assert jt.effect(CONFOUNDED, ACTION, RESULT, clinic(0)) == found[0]


@pytest.mark.parametrize(
    "shape",
    [
        lambda a, b: np.minimum(a**2, 3) - 1,
        lambda a, b: np.sin(3 * a),
        np.multiply,
        lambda a, b: 2.0 * (a > 1),
    ],
    ids=["bowl", "wave", "product", "jump"],
)
def test_a_confounder_need_not_act_in_a_straight_line(shape):
    random = np.random.default_rng(0)
    a, b, noise = random.normal(size=(3, 3000))
    x = random.binomial(1, expit(shape(a, b)))
    y = 2 * shape(a, b) + x + noise
    linear = np.linalg.lstsq(np.column_stack([x, a, b, np.ones(3000)]), y)[0][0]
    found = jt.effect(CONFOUNDED, ACTION, "Y", {"A": np.exp(a), "B": b, "X": x, "Y": y})
    assert abs(found.estimate - 1) < 0.15 < abs(linear - 1)


def test_a_front_door_may_have_numbers_for_its_mediator_and_covariate():
    random = np.random.default_rng(0)
    u, c, *noise = random.normal(size=(4, 4000))
    x = random.binomial(1, expit(1.5 * u + 0.5 * c))
    m = x + c + noise[0]
    table = {"C": c, "X": x, "M": m, "Y": m + 0.3 * m**2 + 2 * u + noise[1]}
    found = jt.effect(FRONT_DOOR + "; X <- C -> M", ACTION, "Y", table, hidden=["U"])
    assert (found.mediators, found.adjusted_for) == (("M",), ("C",))
    assert covers(found, 1.3)
    assert np.ptp(found.interval) < 0.35


def test_the_kidney_stones_give_the_stratified_answer_from_any_table(tmp_path):
    untidy = PATIENTS.assign(Cured=PATIENTS.Cured.map({"yes": " YES", "no": "No"})).rename(columns=str.lower)
    untidy.to_csv(path := tmp_path / "stones.csv", sep=";", index=False)
    arcs = [("Size", "Surgery"), ("Size", "Cured"), ("Surgery", "Cured")]
    fitted = jt.fit(arcs, PATIENTS, prior=0)
    for model in (STONE_ARCS, arcs, nx.DiGraph(arcs), fitted, fitted.network):
        for table in (PATIENTS, path, pl.DataFrame(PATIENTS.to_dict("list")), PATIENTS.to_dict("records")):
            found = jt.effect(model, SURGERY, CURED, table)
            assert (found.estimate, found.adjusted_for) == (pytest.approx(STRATIFIED), ("Size",))
    assert jt.effect(fitted, SURGERY, CURED).estimate == pytest.approx(STRATIFIED)
    strata = [(357, 81, 87), (357, 234, 270), (343, 192, 263), (343, 55, 80)]
    error = sum((size / 700) ** 2 * cured * (n - cured) / n**3 for size, cured, n in strata) ** 0.5
    assert np.ptp(found.interval) == pytest.approx(2 * 1.96 * error, rel=0.03)


def test_a_table_of_counts_is_never_taken_for_single_cases():
    with pytest.raises(jt.EvidenceError, match="weights='count'"):
        jt.effect(STONE_ARCS, SURGERY, CURED, STONES)
    assert jt.effect(STONE_ARCS, SURGERY, CURED, STONES, weights="count") == jt.effect(
        STONE_ARCS, SURGERY, CURED, PATIENTS
    )
    with pytest.raises(jt.EvidenceError, match="whole numbers"):
        jt.effect(STONE_ARCS, SURGERY, CURED, STONES, weights=STONES["count"] / 700)


def test_gaps_are_reported_and_lost_outcomes_do_not_shift_the_population():
    lost = PATIENTS[PATIENTS.Size == "large"].assign(Cured=None)
    table = pd.concat([PATIENTS, lost, PATIENTS[:5].assign(Size=None)], ignore_index=True)
    found = jt.effect(STONE_ARCS, SURGERY, CURED, table)
    assert found.estimate == pytest.approx((357 * (81 / 87 - 234 / 270) + 686 * (192 / 263 - 55 / 80)) / 1043)
    assert "Left out 5 rows with a gap. Used only the confounders of 343 rows" in str(found)
    marked = clinic(0) | {"A": np.r_[-999, clinic(0)["A"][1:]]}
    with pytest.raises(jt.EvidenceError, match="mark for a gap"):
        jt.effect(CONFOUNDED, ACTION, RESULT, marked)
    assert "Left out 1 row" in str(jt.effect(CONFOUNDED, ACTION, RESULT, marked, gaps=[-999]))


def test_a_hidden_common_cause_is_refused_by_name_however_it_is_hidden():
    network = random_network("X <- U -> Y <- X", 0)
    table = pd.DataFrame(network.sample(300, seed=0))
    without = table.drop(columns="U")
    for model, data, hidden in [
        (network, None, ["U"]),
        (network, table, "U"),
        (network.with_unmeasured(["U"]), table, []),
        (network, without, []),
        (network.arcs, without, []),
        (network.arcs, table.assign(U=None), []),
        (jt.fit(network, without, hidden=["U"]), None, []),
    ]:
        with pytest.raises(jt.ModelError, match="X ← U → Y"):
            jt.effect(model, ACTION, RESULT, data, hidden)


def test_arcs_that_nobody_stated_are_refused_until_they_are():
    learnt = jt.learn(PATIENTS, target="Cured")
    for data in (None, PATIENTS):
        with pytest.raises(jt.ModelError, match=r"Cured → Surgery.*with_stated_arcs"):
            jt.effect(learnt, SURGERY, CURED, data)
    stated = learnt.network.with_stated_arcs(learnt.network.arcs)
    assert jt.effect(stated, SURGERY, CURED).estimate == 0
    assert jt.effect(stated, SURGERY, CURED, PATIENTS).interval == (0, 0)


def test_arcs_stay_unstated_in_a_networkx_graph():
    network = jt.learn(PATIENTS, target="Cured").network.with_stated_arcs("Cured -> Size")
    graph = network.to_networkx()
    assert {(a, b) for a, b, mark in graph.edges(data="unstated") if mark} == set(network.unstated_arcs)
    fitted, relearnt = jt.fit(graph, PATIENTS), jt.learn(PATIENTS, target="Cured", required=graph)
    assert set(fitted.network.unstated_arcs) == set(relearnt.undirected) == set(network.unstated_arcs)
    for model in (graph, fitted, relearnt):
        with pytest.raises(jt.ModelError, match=r"Cured → Surgery.*with_stated_arcs"):
            jt.effect(model, SURGERY, CURED, PATIENTS)
    stated = network.with_stated_arcs(network.arcs).to_networkx()
    assert jt.effect(stated, SURGERY, CURED, PATIENTS).estimate == 0


def test_a_variable_stays_unmeasured_in_a_networkx_graph():
    u, x, m, y, unrelated = np.random.default_rng(0).random((5, 20_000))
    u = u < 0.5
    x = x < 0.2 + 0.6 * u
    m = m < 0.1 + 0.8 * x
    table = pd.DataFrame({"U": unrelated < 0.5, "X": x, "M": m, "Y": y < 0.1 + 0.2 * m + 0.6 * u}).astype(int)
    graph = jt.BayesianNetwork(FRONT_DOOR).with_unmeasured(["U"]).to_networkx()
    found = jt.effect(graph, ACTION, RESULT, table)
    assert (found.mediators, found.estimate) == (("M",), pytest.approx(0.8 * 0.2, abs=0.02))
    assert jt.learn(table, required=graph).network.unmeasured == ("U",)
    with pytest.raises(jt.ModelError, match="For a hidden variable"):
        jt.fit(graph, table)


def test_the_graph_of_one_step_is_not_taken_for_a_whole_model():
    graph = jt.DynamicNetwork("X[t-1] -> X -> Y; X[t-1] -> Y").to_networkx()
    assert graph.graph["lagged_arcs"] == (("X", "X", 1), ("X", "Y", 1))
    with pytest.raises(jt.ModelError, match="lacks the arcs from earlier steps"):
        jt.effect(graph, ACTION, RESULT, {"X": [0, 1] * 10, "Y": [0, 1] * 10})


def test_it_says_when_some_cases_never_get_a_treatment():
    table = PATIENTS[(PATIENTS.Size == "large") | (PATIENTS.Surgery == "keyhole")]
    words = "44.0% of the whole never or almost never have Surgery = open"
    with pytest.warns(UserWarning, match=words):
        found = jt.effect(STONE_ARCS, SURGERY, CURED, table)
    assert words in str(found)
    for cured in (0, 1):
        assert covers(found, (270 * (cured - 234 / 270) + 343 * (192 / 263 - 55 / 80)) / 613)
    for prior in (0, 1):
        with pytest.warns(UserWarning) as caught:  # noqa: PT030
            found = jt.effect(jt.fit(STONE_ARCS, table, prior), SURGERY, CURED)
        assert "never have Surgery = open" in str(caught[0].message)
        assert "'Cured' are not filled in" in str(found)


def test_it_says_when_nobody_past_some_age_is_treated():
    table = clinic(0)
    table["X"] *= table["A"] < 75
    with pytest.warns(UserWarning, match="never have X = 1"):
        jt.effect(CONFOUNDED, ACTION, RESULT, table)


@pytest.mark.parametrize(("sketch", "first", "second"), [(FRONT_DOOR, "M", "X"), (NAPKIN, "W", "Z")])
def test_it_says_when_another_formula_lacks_cases(sketch, first, second):
    table = pd.DataFrame(random_network(sketch, 1).sample(2000, seed=0)).astype(int)
    table = table[(table[first] == 0) | (table[second] == 0)]
    with pytest.warns(UserWarning, match="never"):
        jt.effect(sketch, ACTION, RESULT, table, {"U", "V"} & set(table))


def test_a_confounder_with_a_category_for_each_row_is_not_passed_over():
    table = clinic(0, 100) | {"A": [f"ward {row}" for row in range(100)]}
    with pytest.warns(UserWarning, match="never"):
        assert np.ptp(jt.effect(CONFOUNDED, ACTION, RESULT, table).interval) >= 1


def test_few_cases_do_not_look_certain():
    found = jt.effect("X -> Y", ACTION, RESULT, {"X": [1, 1, 1, 0, 0, 0], "Y": [1, 1, 1, 0, 0, 0]})
    assert found.estimate == 1
    assert found.interval[0] < 0.1


def test_numbers_by_equation_never_look_exact():
    network = jt.BayesianNetwork(
        [
            jt.Node("A", jt.Continuous(), [], jt.Equation("Normal(0, 1)")),
            jt.Node("X", jt.Continuous(), ["A"], jt.Equation("Normal(A, 1)")),
            jt.Node("T", ["yes", "no"], ["A"], jt.Equation("Bernoulli(1 / (1 + exp(-A)))")),
            jt.Node(
                "Y", jt.Continuous(), ["A", "X", "T"], jt.Equation("Normal(2 * X + 3 * A + if(T, 1, 0), 1)")
            ),
        ]
    )
    for action, truth in [({"X": (1.5, 0)}, 3), ({"T": (True, False)}, 1)]:
        found = jt.effect(network, action, "Y")
        assert abs(found.estimate - truth) <= found.error < 0.2
        assert not found.exact
        assert "≈" in found.summary
    assert covers(jt.effect(network, action, "Y", network.sample(2000, seed=0)), 1)


def test_a_dose_is_matched_by_its_number():
    doses = np.repeat([0.5, 0.75, 2.5], 20)
    table = {"X": doses, "Y": 4 * doses + np.tile([-0.1, 0.1], 30)}
    for model in ("X -> Y", jt.fit("X -> Y", table)):
        assert jt.effect(model, {"X": (0.75, 0.5)}, "Y", table).estimate == pytest.approx(1)
        with pytest.raises(jt.EvidenceError, match=r"0 whole cases with X = 0\.8"):
            jt.effect(model, {"X": (0.8, 0.5)}, "Y", table)


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"treatment": "Surgery"}, "two of its states"),
        ({"treatment": {"Surgery": "open"}}, "two of its states"),
        ({"treatment": {"Surgery": {"open", "keyhole"}}}, "in order"),
        ({"treatment": {"Surgery": ("open", "OPEN")}}, "two different"),
        ({"treatment": {"Surgery": ("open", "laser")}}, "no state 'laser'"),
        ({"treatment": {"Surgery": ("open", None)}, "data": None}, "must be one state"),
        ({"outcome": "Cured"}, "has no mean"),
        ({"outcome": {"Cured": "yes", "Size": "small"}}, "one variable and a state"),
        ({"outcome": {"Surgery": "open"}}, "both the treatment and the outcome"),
        ({"outcome": {"Cure": "yes"}}, "Did you mean 'Cured'"),
        ({"hidden": ["Age"]}, "no variable 'Age'"),
        ({"data": PATIENTS.drop(columns="Cured")}, "no values of 'Cured'"),
        ({"data": PATIENTS[PATIENTS.Surgery == "open"]}, "0 whole cases with Surgery = keyhole"),
        ({"model": STONE_ARCS, "data": None}, "not filled in"),
        ({"model": "Surgery -> Cured -> Surgery"}, "cycle"),
        ({"model": jt.examples.misconception()}, "Markov network"),
    ],
)
def test_a_question_that_does_not_fit_gets_an_error_that_says_why(change, words):
    question = {
        "model": jt.fit(STONE_ARCS, PATIENTS),
        "treatment": SURGERY,
        "outcome": CURED,
        "data": PATIENTS,
    }
    with pytest.raises(jt.Error, match=words):
        jt.effect(**question | change)


def measured_clinic(n):
    random = np.random.default_rng(0)
    a = random.normal(size=n)
    x = random.random(n) < expit(a)
    return pd.DataFrame({"A": a, "X": x.astype(int), "Y": 3 * a + 0.3 * x + random.normal(size=n)})


def test_tables_counted_from_binned_confounders_ask_for_the_data():
    data = measured_clinic(2000)
    fitted = jt.fit("X <- A -> Y; X -> Y", data)
    with pytest.raises(jt.ModelError, match=r"know 'A' only by intervals.* Give the data"):
        jt.effect(fitted, ACTION, "Y")
    assert covers(jt.effect(fitted, ACTION, "Y", data), 0.3)


def test_an_arc_that_a_search_missed_is_no_proof_of_no_effect():
    data = measured_clinic(500)
    learnt = jt.learn(data, required="X <- A -> Y")
    assert ("X", "Y") not in learnt.network.arcs
    for model in (learnt, learnt.network):
        found = jt.effect(model, ACTION, "Y", data)
        assert covers(found, 0.3)
        assert found.adjusted_for == ("A",)
    assert jt.effect("X <- A -> Y", ACTION, "Y", data).estimate == 0


@pytest.mark.parametrize(
    ("cells", "states"),
    [
        ([*map(str, range(30)), "old"], [*map(str, range(30)), "old"]),
        (["north"] * 40 + ["south"] * 40 + ["nroth"], ["north", "south", "nroth"]),
    ],
)
def test_the_remedy_for_a_bad_cell_is_one_that_effect_and_fit_take(cells, states):
    data = {"A": cells * 2 if "old" in cells else cells}
    data |= {name: [n // step % 2 for n in range(len(data["A"]))] for name, step in (("X", 1), ("Y", 3))}
    for call in (lambda arcs: jt.effect(arcs, ACTION, RESULT, data), lambda arcs: jt.fit(arcs, data)):
        with pytest.raises(jt.EvidenceError, match="list the column's states in the sketch"):
            call("X <- A -> Y; X -> Y")
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            call(f"X <- A{{{'|'.join(states)}}} -> Y; X -> Y")


def test_entered_tables_answer_with_a_word_on_intervals_and_on_rows_not_filled_in():
    a = jt.Node("A", jt.Intervals([0, 1, 2]), table=[0.5, 0.5])
    x = jt.Node("X", [0, 1], ["A"], [[0.8, 0.2], [0.3, 0.7]])
    y = jt.Node("Y", [0, 1], ["A", "X"], [[[0.9, 0.1], [0.7, 0.3]], [[0.6, 0.4], [0.2, 0.8]]])
    found = jt.effect(jt.BayesianNetwork([a, x, y]), ACTION, RESULT)
    assert found.estimate == pytest.approx(0.3)
    assert "only by intervals" in str(found)
    unseen = jt.fit("X <- A -> Y <- X", {"A": [0, 0, 1, 1], "X": [0, 1, 0, 0], "Y": [0, 1, 1, 0]})
    with pytest.warns(UserWarning, match="not filled in"):
        jt.effect(unseen, ACTION, RESULT)

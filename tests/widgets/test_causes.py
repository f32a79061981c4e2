"""Unmeasured variables, unstated arcs, and seeing beside doing, as the browser asks for them."""

import itertools
import random

import pytest

import jt_widgets as jt
from jt_widgets.causal.doubts import unidentified_effects
from jt_widgets.causal.identification import identify
from tests.widgets.browser_side import gesture
from tests.widgets.test_learning import ask, learn

YES_NO = ["yes", "no"]


def stones():
    """The kidney stones of Charig and others (1986), where the better treatment looks worse."""
    tables = {
        "Size": [357 / 700, 343 / 700],
        "Care": [[87 / 357, 270 / 357], [263 / 343, 80 / 343]],
        "Cure": [[a / b, 1 - a / b] for a, b in [(81, 87), (234, 270), (192, 263), (55, 80)]],
    }
    return jt.BayesianNetwork("Size{small|large} -> Care{open|needle}; Size -> Cure <- Care", tables=tables)


def compare(bench, treatment="Care", target="Cure", state="yes"):
    """The answer's text, its tables by label, and its marks."""
    answer = ask(bench, "describe_doing", treatment=treatment, target=target, state=state)
    tables = {
        part["label"]: [
            [c if isinstance(c, str) else c["text"] for c in row["cells"]] for row in part["rows"]
        ]
        for part in answer["parts"]
        if part["kind"] == "table"
    }
    return " ".join(part.get("text", "") for part in answer["parts"]), tables, answer["marks"]


def test_seeing_and_doing_disagree_in_simpsons_paradox():
    text, tables, marks = compare(jt.Workbench(stones()))
    assert tables["All cases"] == [["open", "78.0%", "83.3%"], ["needle", "82.6%", "77.9%"]]
    assert tables["Back-door paths"] == [["Care ← Size → Cure"]]
    assert "Adjusting for 'Size'" in text
    assert ["Size", "adjust for"] in marks["tags"]
    assert marks["arcs"] == [["Care", "Size"], ["Size", "Cure"]]


def test_only_findings_from_before_the_treatment_pick_out_cases():
    network = stones().with_node(jt.Node("Scar", YES_NO, ["Care"], [[0.9, 0.1], [0.2, 0.8]]))
    bench = jt.Workbench(network, evidence={"Size": "small", "Scar": "yes", "Cure": "no"})
    gesture(bench, "intervene", name="Care", state="open")
    text, tables, _ = compare(bench)
    assert tables["All cases"] == [["open", "78.0%", "83.3%"], ["needle", "82.6%", "77.9%"]]
    assert tables["Given the findings"] == [["open", "93.1%", "93.1%"], ["needle", "86.7%", "86.7%"]]
    assert "left aside: 'Scar', 'Cure'" in text
    assert "interventions that are set are left aside" in text


def test_a_finding_that_opens_a_hidden_path_is_left_aside():
    network = jt.BayesianNetwork("X <- U -> M <- V -> Y <- X")
    network = jt.fit(network, network.sample(200, seed=0)).network.with_unmeasured(["U", "V"])
    for name in "MU":
        text, tables, _ = compare(jt.Workbench(network, evidence={name: "yes"}), "X", "Y")
        assert list(tables) == ["All cases"]
        assert f"No data could tell the effect given the findings on {name!r}" in text


def test_it_gives_means_and_no_number_for_what_is_never_seen():
    network = jt.BayesianNetwork(
        [
            jt.Node("X", YES_NO, table=[1, 0]),
            jt.Node("Y", [0, 10], ["X"], [[0.5, 0.5], [0, 1]]),
            jt.Node("Blank", YES_NO, ["X"]),
        ]
    )
    (_, seen, done), (_, unseen, forced) = compare(jt.Workbench(network), "X", "Y", None)[1]["All cases"]
    assert (seen, unseen) == (done, "never seen")
    assert [float(own.split()[0]) for own in (done, forced)] == [5, 10]
    text, tables, _ = compare(jt.Workbench(network), "X", "Blank")
    assert (tables, "Not filled in: 'Blank'" in text) == ({}, True)


def test_a_treatment_that_is_a_number_is_compared_at_numbers():
    equations = {"Z": "Normal(0, 1)", "X": "Normal(Z, 1)", "Y": "Normal(2 * X + 3 * Z, 1)"}
    nodes = (
        jt.Node(name, jt.Continuous(), list(equations)[:place], jt.Equation(text))
        for place, (name, text) in enumerate(equations.items())
    )
    rows = compare(jt.Workbench(jt.BayesianNetwork(nodes)), "X", "Y", None)[1]["All cases"]
    assert len(rows) == 5
    for row in rows:
        x, seen, done = (float(cell.lstrip("≈ ").split()[0].replace("−", "-")) for cell in row)
        assert (seen, done) == pytest.approx((3.5 * x, 2 * x), abs=0.1)


def test_an_unmeasured_confounder_is_marked_refused_and_undone():
    bench = jt.Workbench(stones())
    assert bench._scene["unidentified"] == bench._scene["unstatedArcs"] == []
    gesture(bench, "set_unmeasured", name="Size", is_unmeasured=True)
    assert [box["id"] for box in bench._scene["boxes"] if box.get("isUnmeasured")] == ["Size"]
    doubts = dict(bench._scene["unidentified"])
    assert list(doubts) == ["Size", "Care"]
    assert "Care ← Size → Cure" in doubts["Care"]
    assert compare(bench)[:2] == (doubts["Care"], {})
    gesture(bench, "undo")
    assert bench.network.unmeasured == ()
    bench.network = stones().with_unmeasured("Size")
    assert dict(bench._scene["unidentified"]) == doubts


def test_doubts_are_those_of_trying_every_outcome():
    draw = random.Random(0)
    for _ in range(150):
        arcs = [arc for arc in itertools.combinations("ABCDEFG", 2) if draw.random() < 0.35]
        network = jt.BayesianNetwork(arcs)
        network = network.with_unmeasured(name for name in network if draw.random() < 0.3)
        pairs = (pair for pair in itertools.permutations(network, 2) if pair[1] not in network.unmeasured)
        expected = {x for x, y in pairs if not identify(network, x, y).is_identified}
        assert dict(unidentified_effects(network)).keys() == expected


def test_a_confounder_may_act_through_time():
    model = jt.DynamicNetwork("U[t-1] -> U -> X; X[t-1] -> Y <- U").with_unmeasured("U")
    assert "X[1] ← U[1] → U[2] → Y[2]" in dict(unidentified_effects(model))["X"]


def test_stating_arcs_is_an_edit_that_is_saved_and_outlasts_learning_again(tmp_path):
    bench = jt.Workbench.open(tmp_path / "birds.jt.json")
    learn(bench, target="kind")
    arcs = bench.network.arcs
    assert bench.network.unstated_arcs == arcs
    text, tables, _ = compare(bench, "kind", "call", "loud")
    assert ("kind → call" in text, tables) == (True, {})
    gesture(bench, "state_arcs", arcs=[list(arc) for arc in arcs[1:]])
    assert jt.load(tmp_path / "birds.jt.json").unstated_arcs == arcs[:1]
    gesture(bench, "learn_again", keeps_edits=False)
    assert bench.network.unstated_arcs == arcs[:1]
    gesture(bench, "rule_on_arc", source=arcs[0][0], target=arcs[0][1], rule="pinned")
    assert "All cases" in compare(bench, "kind", "call", "loud")[1]
    for _ in range(3):
        gesture(bench, "undo")
    assert bench.network.unstated_arcs == arcs


def test_keeping_learnt_arcs_states_none_of_them():
    bench = jt.Workbench()
    learn(bench, target="kind")
    arcs = set(bench.network.arcs)
    learn(bench, keeps_drawn=True)
    assert arcs <= set(bench.network.unstated_arcs)
    gesture(bench, "learn_again", keeps_edits=True)
    assert arcs <= set(bench.network.unstated_arcs)


@pytest.mark.parametrize("edit", ["paste", "table", "role"])
def test_marks_follow_edits(edit):
    marked = stones().with_unmeasured("Size")
    bench = jt.Workbench(marked.with_node(marked["Care"].replace(unstated_parents=["Size"])))
    suffix = ""
    if edit == "paste":
        gesture(bench, "copy_variables", names=["Size", "Care"])
        suffix = gesture(bench, "paste_variables")["value"][0].removeprefix("Size")
    elif edit == "table":
        assert "error" not in gesture(bench, "add_state", name="Size")
    else:
        assert "error" not in gesture(bench, "set_role", name="Cure", role="utility")
    assert "Size" + suffix in bench.network.unmeasured
    assert ("Size" + suffix, "Care" + suffix) in bench.network.unstated_arcs


def test_the_panel_says_when_some_cases_never_get_a_treatment():
    network = stones()
    assert "never" not in compare(jt.Workbench(network))[0]
    network = network.with_node(network["Care"].replace(table=[[0.5, 0.5], [1, 0]]))
    assert "49.0% of the whole never or almost never have Care = needle" in compare(jt.Workbench(network))[0]


def test_the_panel_says_when_a_confounder_is_known_only_by_intervals():
    data = {
        "Size": [n / 7 for n in range(200)],
        "Care": ["open", "needle"] * 100,
        "Cure": ["yes"] * 150 + ["no"] * 50,
    }
    network = jt.fit("Care <- Size -> Cure <- Care", data).network
    assert "know 'Size' only by intervals" in compare(jt.Workbench(network))[0]

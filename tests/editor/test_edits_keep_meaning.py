"""An edit keeps a model's meaning, or says what it changed."""

import json

import numpy as np
import pytest

import jt_widgets as jt
from jt_widgets.io.python_code import python_code
from jt_widgets.views.displays import mime_bundle
from jt_widgets.views.scenes.graph_scenes import network_scene
from tests.editor.driver import Driver
from tests.editor.test_numeric_states import retype

# A workbench says things on screen, and never by a warning.
pytestmark = pytest.mark.filterwarnings("error::UserWarning")

YES_NO = ["yes", "no"]
QUALITY = ["good", "fair", "poor"]
LATE = [[0.1, 0.9], [0.2, 0.8], [0.6, 0.4], [0.9, 0.1]]


def delays(labels=None, late=LATE, unit=""):
    delay = jt.Node("Delay", jt.Intervals([0, 5, 10, 15, 20], labels, unit=unit), table=[0.1, 0.2, 0.3, 0.4])
    return jt.BayesianNetwork([delay, jt.Node("Late", YES_NO, ["Delay"], late)])


def marginal(network, name, evidence=None):
    return list(jt.JunctionTree(network).query(evidence or {})[name].values())


def in_the_workbench(network, states):
    driver = Driver(network)
    retype(driver, "Delay", str(list(states.edges)))
    return driver.network, driver.editor.notice.text


def warned(edit):
    with pytest.warns(UserWarning, match="Delay|Late") as caught:
        return edit(), str(caught[0].message)


RECUTS = {
    "workbench": in_the_workbench,
    "with_states": lambda network, states: warned(lambda: network.with_states("Delay", states)),
    "with_node": lambda network, states: warned(lambda: network.with_node(jt.Node("Delay", states))),
}


@pytest.mark.parametrize("recut", RECUTS)
@pytest.mark.parametrize("labels", [None, list("abcd")])
@pytest.mark.parametrize("late", [LATE, jt.NoisyMax({"Delay": LATE})], ids=["table", "noisy"])
def test_numbers_follow_ranges_and_never_positions(recut, labels, late):
    network, said = RECUTS[recut](delays(labels, late), jt.Intervals([0, 2, 5, 10, 20], labels))
    assert marginal(network, "Late", {"Delay": 7})[0] == pytest.approx(0.2)
    assert network["Late"].table[:, 0] == pytest.approx([0.1, 0.1, 0.2, 0.75])
    assert recut == "with_node" or network["Delay"].table == pytest.approx([0.04, 0.06, 0.2, 0.7])
    assert "averages" in said


@pytest.mark.parametrize("recut", RECUTS)
def test_a_narrower_range_names_the_rows_that_are_lost(recut):
    _, said = RECUTS[recut](delays(), jt.Intervals([0, 5, 10]))
    assert "The rows of 'Late' for '[10, 15)', '[15, 20]' are gone." in said


def test_a_wider_range_has_rows_that_are_not_filled_in():
    network = delays().with_states("Delay", jt.Intervals([-5, 0, 5, 10, 15, 20, 30]))
    assert network["Late"].unfilled_rows == (0, 5)
    assert marginal(network, "Late")[0] == pytest.approx(0.59)


def test_a_markov_network_follows_ranges_too():
    factors = [jt.Factor(["Delay"], [0.1, 0.2, 0.3, 0.4]), jt.Factor(["Delay", "Late"], LATE)]
    network = jt.MarkovNetwork(delays().states, factors)
    network, _ = RECUTS["with_states"](network, jt.Intervals([0, 2, 5, 10, 20]))
    assert marginal(network, "Late", {"Delay": 7})[0] == pytest.approx(0.2)


def test_a_new_unit_converts_the_intervals_or_is_refused():
    network = delays(unit="min")
    seconds = network.with_states("Delay", jt.Intervals([0, 300, 600, 900, 1200], unit="s"))
    assert marginal(seconds, "Late", {"Delay": "420 s"})[0] == pytest.approx(0.2)
    for edges in [0, 120, 300, 600, 1200], [0, 600, 1200]:
        with pytest.raises(jt.ModelError, match="Change the unit in one step"):
            network.with_states("Delay", jt.Intervals(edges, unit="s"))


def conditions():
    return jt.BayesianNetwork(
        [
            jt.Node("Disease", YES_NO, table=[0.1, 0.9]),
            jt.Node("Cost", jt.Intervals([0, 65_000, 100_000]), ["Disease"], jt.Equation(COST)),
            jt.Node("Over", YES_NO, ["Cost"], jt.Equation("Cost > 65000")),
            jt.Node("Alike", YES_NO, ["Disease"], jt.Equation("Disease")),
            jt.Node("Both", YES_NO, ["Disease", "Over"], jt.Equation(BOTH)),
            jt.Node("Coin", [1, 0], ["Disease"], jt.Equation("if(not Disease, Bernoulli(0.3), 1)")),
        ]
    )


COST = "if(Disease, Uniform(60000, 80000), 1000)"
BOTH = 'choose(Over, yes: (Disease and Bernoulli(0.25)), no: "no")'


def assert_same_answers(before, after):
    for name in before:
        assert marginal(after, name) == pytest.approx(marginal(before, name), abs=1e-3), name


@pytest.mark.parametrize("name", ["Disease", "Over", "Alike", "Both", "Coin"])
@pytest.mark.parametrize("words", [["over", "within"], ["no", "yes"], ["absent", "present"]])
def test_a_condition_keeps_its_answers_under_any_names(name, words):
    before = conditions()
    renamed = dict(zip(before[name].states, words, strict=True))
    assert_same_answers(before, before.with_states(name, words, renamed))


def test_a_condition_is_renamed_one_state_at_a_time():
    driver = Driver(conditions())
    driver.rename_state(name="Over", state="yes", to="over")
    assert driver.network["Over"].definition.text == "Cost > 65000"
    driver.rename_state(name="Over", state="no", to="within")
    assert driver.network["Over"].definition.text == 'if(Cost > 65000, "over", "within")'
    assert_same_answers(conditions(), driver.network)


@pytest.mark.parametrize("name", ["Disease", "Over", "Alike", "Both"])
def test_yes_becomes_one_and_no_zero(name):
    driver = Driver(conditions(), {name: "yes"})
    driver.set_values(name=name, kind="numbers", numbers="0, 1", unit="", labels="")
    assert driver.evidence == {name: "1"}
    assert "'yes', 'no' became '1', '0'" in driver.editor.notice.text
    for network in driver.network, conditions().with_states(name, [0, 1]):
        assert_same_answers(conditions(), network.with_states(name, [1, 0]))


@pytest.mark.parametrize("name", ["Disease", "Over", "Alike", "Both"])
@pytest.mark.parametrize(
    ("kind", "numbers"), [("numbers", "1, 2"), ("numbers", "0, 5"), ("intervals", "0, 1, 2")]
)
def test_a_condition_keeps_its_answers_as_any_numbers(name, kind, numbers):
    driver = Driver(conditions())
    driver.set_values(name=name, kind=kind, numbers=numbers, unit="", labels="")
    assert_same_answers(conditions(), driver.network)


def test_a_condition_cannot_lose_its_states():
    with pytest.raises(jt.ModelError, match="must stay a state"):
        conditions().with_states("Disease", [1, 2, 3])


def costs():
    return jt.InfluenceDiagram(
        [
            jt.Node("Rain", YES_NO, table=[0.3, 0.7]),
            jt.Decision("Go", ["bus", "taxi"]),
            jt.Utility("Cost", ["Rain", "Go"], [[-10, -20], [-5, -20]]),
        ]
    )


NEW_OPTION = ["bus", "taxi", "walk"]
UNFILLED = {
    "a new option": (lambda: costs().with_states("Go", NEW_OPTION), "Cost", [2, 5], "2 rows not filled in"),
    "a new branch": (
        lambda: costs().with_table("Cost", jt.Equation("choose(Go, -5, -20)")).with_states("Go", NEW_OPTION),
        "Cost",
        [2, 5],
        "2 rows not filled in",
    ),
    "a parent averaged out": (
        lambda: costs().without_edge("Rain", "Cost"),
        "Cost",
        [0],
        "1 row not filled in",
    ),
    "no utilities": (lambda: costs().with_table("Cost", None), "Cost", [0, 1, 2, 3], "not filled in"),
    "no table": (lambda: costs().with_table("Rain", None), "Rain", [0], "uniform"),
    "all states replaced": (lambda: costs().restated("Rain", ["a", "b"])[0], "Rain", [0], "not filled in"),
}


@pytest.mark.parametrize("case", UNFILLED)
def test_numbers_that_nobody_gave_are_marked_and_never_starred(case, tmp_path):
    make, name, rows, caption = UNFILLED[case]
    jt.save(make().with_name("Go", "Travel"), tmp_path / "a.jt.json")
    rebuilt = {}
    exec(python_code(make()), rebuilt)
    for diagram in make(), jt.load(tmp_path / "a.jt.json").with_name("Travel", "Go"), rebuilt["network"]:
        assert diagram == make()
        assert list(diagram[name].unfilled_rows) == rows
    driver = Driver(make())
    driver.annotate(name=name, field="note", text="Kept through other edits")
    boxes = {box["id"]: box for box in network_scene(driver.network)["boxes"]}
    assert boxes[name]["caption"] == caption
    assert name in boxes["Go"]["awaits"]
    assert not any(driver.editor.solution.advice.options["Go"].is_best)
    with pytest.warns(UserWarning, match=f"'{name}'.* not filled in"):
        shown = mime_bundle(jt.solve(make()))["text/html"]
    assert "Not filled in:" in shown
    assert "<b>walk" not in shown


def test_rows_are_filled_in_by_typing_or_by_keeping_their_numbers():
    driver = Driver(costs())
    driver.add_state(name="Go")
    driver.type("Cost", 2, 0, "0")
    assert driver.read_table(table="Cost")["unfilled"] == [5]
    driver.move_state(name="Go", state="bus", by=2)
    assert driver.read_table(table="Cost")["unfilled"] == [4]
    driver.on("Cost", "keep_numbers")
    assert driver.editor.solution.advice.options["Go"].is_best == [False, True, False]
    jt.solve(driver.network)
    driver.undo()
    assert driver.network.unfilled == ("Cost",)


def test_typing_one_row_leaves_the_others_unfilled_in_every_display():
    driver = Driver(delays(late=None))
    driver.paste("Late", "0.5\t0.5", row=1)
    assert driver.network["Late"].unfilled_rows == (0, 2, 3)
    tree = jt.JunctionTree(driver.network)
    for posterior in tree.query(), tree.query(targets=["Late"]):
        assert "Not filled in: " in "".join(mime_bundle(posterior).values())
    assert driver.network.with_reversed_edge("Delay", "Late").unfilled == ("Delay", "Late")


def test_adding_an_arc_and_removing_it_marks_nothing():
    network = delays().with_node(jt.Node("Snow", YES_NO, table=[0.1, 0.9])).with_edge("Snow", "Late")
    assert network.unfilled == network.without_edge("Snow", "Late").unfilled == ()
    assert network.without_edge("Delay", "Late").unfilled == ("Late",)


def test_a_noisy_rule_makes_up_no_effect_unannounced():
    causes = [jt.Node(name, YES_NO, table=[0.01, 0.99]) for name in ("Flu", "Cold")]
    network = jt.BayesianNetwork(
        [*causes, jt.Node("Fever", YES_NO, ["Flu", "Cold"], jt.NoisyOr({"Flu": 0.8, "Cold": 0.4}, 0.1))]
    )
    assert network.without_node("Flu")["Fever"].table[:, 0] == pytest.approx([0.46, 0.1])
    driver = Driver(network)
    driver.add_state(name="Flu")
    assert "weights of 'Fever' for 'state3' only stand in" in driver.editor.notice.text


def test_another_format_warns_that_it_loses_the_marks(tmp_path):
    with pytest.warns(UserWarning, match="rows of 'tub' that are not filled in"):
        jt.save(jt.examples.asia().with_states("asia", [*YES_NO, "unsure"]), tmp_path / "a.bif")


def test_marks_must_name_rows_of_a_table():
    with pytest.raises(jt.ModelError, match="has no row 1"):
        jt.BayesianNetwork([jt.Node("A", YES_NO, table=[0.5, 0.5], unfilled_rows=[1])])
    with pytest.raises(jt.ModelError, match="Only a table"):
        jt.Node("A", YES_NO, table=jt.Equation("true"), unfilled_rows=[0])


@pytest.mark.parametrize(
    ("text", "number"),
    [
        ("min(300 * x, 2,500)", "2,500"),
        ("max(x, 60,000)", "60,000"),
        ("max(x,1,250,000.5)", "1,250,000"),
        ("min(1,500*x,x)", "1,500"),
        ("x + sum(-2,500)", "2,500"),
        ("max(x, 0,5)", "0,5"),
        ("Uniform(1,000)", "1,000"),
        ("TruncNormal(50, 10, 1,500)", "1,500"),
        ("if(x > 1, 2,500)", "2,500"),
    ],
)
def test_a_comma_that_may_lie_in_a_number_is_an_error_at_its_place(text, number):
    with pytest.raises(jt.ModelError, match="one number or several") as caught:
        jt.Equation(text)
    assert text[caught.value.start : caught.value.end] == number


@pytest.mark.parametrize(
    "text",
    [
        "Normal(500,100)",
        "min(x, 2, 500)",
        "min(x,2,5)",
        "max(0,100)",
        "max(x1,100)",
        'if(x == "1,500", 1, 2)',
    ],
)
def test_other_commas_part_arguments(text):
    assert jt.Equation(text).text == text


def test_a_version_2_file_keeps_its_commas_and_its_listed_ranks(tmp_path):
    variables = [
        {"name": "N", "states": [1, 2, 500], "equation": "min(900, 2,500)"},
        {"name": "Q", "states": QUALITY, "parents": ["N"], "ranked": {"weights": {"N": 1}, "spread": 0}},
    ]
    path = tmp_path / "old.jt.json"
    path.write_text(
        json.dumps({"format": "jt_widgets", "version": 2, "kind": "bayesian", "variables": variables})
    )
    network = jt.load(path)
    assert network["N"].definition.text == "min(900, 2, 500)"
    assert network["Q"].table == pytest.approx(np.eye(3))


def ranked(rule):
    return jt.BayesianNetwork(
        [jt.Node("Skill", ["low", "medium", "high"]), jt.Node("Work", QUALITY, ["Skill"], rule)]
    )


def test_a_scale_whose_direction_is_in_doubt_is_asked_for_and_then_kept(tmp_path):
    with pytest.raises(jt.ModelError, match=r"which end of 'Work' is high. Give order=\{'Work'"):
        ranked(jt.Ranked([1]))
    network = ranked(jt.Ranked([1], 0, order={"Work": QUALITY[::-1]}))
    jt.save(network, tmp_path / "a.jt.json")
    rebuilt = {}
    exec(python_code(network), rebuilt)
    graded = network.with_states("Work", [1, 2, 3], dict(zip(QUALITY, [1, 2, 3], strict=True)))
    for own, best in [
        (jt.load(tmp_path / "a.jt.json"), "good"),
        (rebuilt["network"], "good"),
        (network.with_states("Work", ["fair", "poor", "good"]), "good"),
        (network.with_states("Work", ["best", *QUALITY]), "best"),
        (graded, "1"),
        (graded.with_states("Work", [1, 2, 3, 4]), "1"),
    ]:
        assert jt.JunctionTree(own).query({"Skill": "high"})["Work"][best] > 0.7


def test_the_workbench_asks_for_a_scale_too():
    driver = Driver(ranked(None))
    with pytest.raises(jt.ModelError, match="which end"):
        driver.set_ranked(name="Work", order=[])
    driver.set_ranked(name="Work", order=[["Work", QUALITY[::-1]]])
    driver.set_rank_number(name="Work", parent=None, text="0")
    assert driver.grid("Work")[2] == pytest.approx([1, 0, 0])


@pytest.mark.parametrize(
    "text",
    [
        "-12,500.00\r\n-1,250,000.50\r\n300\r\n0.00\r\n",
        "-12.500,00\n−1.250.000,50\n300\n0,00",
        "-12 500\n-1 250 000.5\n300\n0",
        '"-12,500.00"\n"-1,250,000.50"\n300\n0',
        "yes\tbus\t-12,500.00\nyes\ttaxi\t-1,250,000.50\nno\tbus\t300\nno\ttaxi\t0",
    ],
)
def test_a_pasted_column_may_have_thousands_separators(text):
    driver = Driver(costs())
    driver.paste("Cost", text)
    assert driver.grid("Cost") == [[-12_500], [-1_250_000.5], [300], [0]]

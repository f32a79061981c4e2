"""Intervals, numbers, equations and ranked nodes, as the workbench edits them."""

import re
from math import inf

import pytest

import jt_widgets as jt
from jt_widgets.support.messages import on_screen
from tests.editor.driver import Driver

THIRDS = jt.Intervals([0, 10, 20, 30], unit="g")


def fresh():
    return Driver(jt.BayesianNetwork([jt.Node("X", ["yes", "no"])]))


def weighed(evidence=None, states=THIRDS):
    sick = jt.Node("Sick", ["yes", "no"], ["Mass"], [[0.1, 0.9], [0.3, 0.7], [0.8, 0.2]])
    mass = jt.Node("Mass", states, table=[0.2, 0.3, 0.5], label="Body mass")
    return Driver(jt.BayesianNetwork([mass, sick]), evidence)


def adding():
    halves = jt.Intervals([0, 0.5, 1])
    total = jt.Node("Sum", halves, ["A", "B"], jt.Equation("A + B"), label="Both")
    return Driver(jt.BayesianNetwork([jt.Node("A", halves, label="First"), jt.Node("B", halves), total]))


def retype(driver, name, numbers, **fields):
    form = {**driver.read_values(name=name), "numbers": numbers, **fields}
    del form["summary"]
    driver.set_values(name=name, **form | ({"kind": "intervals"} if form["kind"] == "words" else {}))
    return driver.network[name].states


@pytest.mark.parametrize(
    ("text", "edges"),
    [
        ("0, 5, 10", [0, 5, 10]),
        (" [0,5,10,] ", [0, 5, 10]),
        ("0 5\t10", [0, 5, 10]),
        ("100,200,300", [100, 200, 300]),
        ("0,5; 1,5; 2", [0.5, 1.5, 2]),
        ("0,5, 1,5, 2,5", [0.5, 1.5, 2.5]),
        ("0, 500, 1,000", [0, 500, 1000]),
        ("1 000, 2 000", [1000, 2000]),
        ("−∞, −1, 1e3, Inf", [-inf, -1, 1000, inf]),
        ("< 0, 5, 10+", [-inf, 0, 5, 10, inf]),
        ("0 g, 5g, 10 g", [0, 5, 10]),
        ("0 To 100 g in 4 intervals", [0, 25, 50, 75, 100]),
        ("0 to 0,7 by 0,1", [0, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7]),
        ("-inf, 0 to 2 in 2, 2 to 10 in steps of 4, inf", [-inf, 0, 1, 2, 6, 10, inf]),
        ("0 to 1 in 7", [step / 7 for step in range(8)]),
    ],
)
def test_edges_as_people_type_them(text, edges):
    driver = fresh()
    assert list(retype(driver, "X", text, unit="g").edges) == edges
    network = driver.network
    retype(driver, "X", driver.read_values(name="X")["numbers"])
    assert driver.network is network


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("0,5, 10", "could mean '0; 5; 10' or '0.5; 10'"),
        ("2,500, 3,500", "could mean '2.5; 3.5' or '2500; 3500'"),
        ("0 to 1,000 in 10", "could mean"),
        ("", "Write edges as in"),
        ("5", "two edges or more"),
        ("10, 5", "must rise"),
        ("0, five", "'five' is not a number"),
        ("0, 5 kg", "'kg' is not a number"),
        ("0 to 100", "Say how to divide"),
        ("0 to 10 by 3", "whole number of steps"),
        ("0 to inf in 3", "finite"),
        ("0 to 1 in 0", "A run rises"),
        ("0 to 1 in 1e300", "the limit is 10,000"),
    ],
)
def test_edges_that_are_unclear_change_nothing(text, words):
    driver = fresh()
    with pytest.raises(jt.ModelError, match=words):
        retype(driver, "X", text)
    assert not driver.editor.can_undo


def test_numbers_follow_the_overlap_of_intervals_whatever_their_labels():
    driver = weighed(states=THIRDS.replace(labels=["low", "mid", "high"]))
    retype(driver, "Mass", "0, 100, 200, 300")
    assert driver.grid("Mass") == [[1, 0, 0]]
    driver.undo()
    retype(driver, "Mass", "0, 15, 30", labels="low, high")
    assert "rows of 'Sick' for 'low', 'high' are averages" in driver.editor.notice.text
    assert driver.grid("Mass")[0] == pytest.approx([0.35, 0.65])
    assert [row[0] for row in driver.grid("Sick")] == pytest.approx([0.5 / 3, 1.9 / 3])


def test_words_become_labels_and_come_back():
    driver = weighed({"Mass": "high"}, ["high", "medium", "low"])
    assert retype(driver, "Mass", "0, 1, 2, 3") == jt.Intervals([0, 1, 2, 3], ["low", "medium", "high"])
    assert (driver.grid("Mass"), driver.evidence) == ([[0.5, 0.3, 0.2]], {"Mass": "high"})
    assert retype(driver, "Mass", "0, 1, 2, 3", labels='a; "b; c"; d, e') == ("a", "b; c", "d, e")
    assert retype(driver, "Mass", "0, 1, 2, inf") == ("a", "b; c", "d, e")
    retype(driver, "Mass", "0, 1, 2, inf", labels="", unit="m")
    with pytest.raises(jt.Error, match="change its edges"):
        driver.add_state(name="Mass")
    driver.set_words(name="Mass")
    assert driver.network["Mass"].states == ("0 to 1 m", "1 to 2 m", "from 2 m")
    assert (driver.read_values(name="Mass")["kind"], driver.grid("Mass")) == ("words", [[0.5, 0.3, 0.2]])


def test_labels_with_numbers_in_them_are_offered_rising():
    driver = weighed(states=["age65_100", "age31_64", "age0_30"])
    retype(driver, "Mass", "0, 31, 65, 100")
    assert driver.read_values(name="Mass")["summary"].startswith("age0_30 = [0, 31) · ")
    assert driver.grid("Mass") == [[0.5, 0.3, 0.2]]


def test_numbers_as_states_follow_their_values():
    driver = weighed({"Mass": "3"}, [1, 2, 3])
    assert retype(driver, "Mass", "3,2,1").values == (3, 2, 1)
    assert retype(driver, "Mass", "1 to 4", unit="t") == jt.Levels([1, 2, 3, 4], unit="t")
    assert (driver.grid("Mass"), driver.evidence) == ([[0.2, 0.3, 0.5, 0]], {"Mass": "3"})
    retype(driver, "Mass", "1, 2, 6, 8")
    assert (driver.grid("Mass"), driver.evidence) == ([[0.2, 0.3, 0.5, 0]], {})
    retype(driver, "Mass", "2, 6, 8, 10")
    assert driver.grid("Mass") == [[pytest.approx(0.375), 0.625, 0, 0]]
    retype(driver, "Mass", "0, 1", kind="intervals")
    assert "gone from the tables of 'Body mass', 'Sick'" in driver.editor.notice.text


@pytest.mark.parametrize("labels", [None, ["a", "b", "c"]])
@pytest.mark.parametrize(
    ("edges", "unit", "now", "words"),
    [
        ([0, 10, 20, 50], "g", 1, None),
        ([10, 20, 30, 40], "g", 0, None),
        ([0, 5, 25, 30], "g", 1, "was [10, 20) g, and is now [5, 25) g"),
        ([0, 15, 20, 30], "g", None, "dropped"),
        ([0, 100, 200, 300], "g", 0, "is now [0, 100) g"),
        ([0, 0.01, 0.02, 0.03], "kg", None, "dropped"),
    ],
)
@pytest.mark.parametrize("is_assigned", [False, True])
def test_findings_follow_their_range_and_never_their_place(labels, edges, unit, now, words, is_assigned):
    driver = weighed(states=THIRDS.replace(labels=labels))
    driver.enter_value(name="Mass", text="12", how="intervened")
    driver.save_scenario(title="Forced")
    driver.enter_value(name="Mass", text="12,5 g", how="observed")
    new = jt.Intervals(edges, labels, unit=unit)
    if is_assigned:
        driver.editor.assign(weighed(states=new).network.with_positions(driver.network.positions))
    else:
        retype(driver, "Mass", str(edges), unit=unit)
    expected = {} if now is None else {"Mass": new[now]}
    assert driver.evidence == driver.editor.document.scenarios["Forced"].interventions == expected
    said = driver.editor.notice.text if driver.editor.notice else ""
    assert said.count(words) == 2 if words else not re.search("finding|intervention", said)


def test_soft_findings_follow_only_where_they_say_enough():
    likelihood, marginal = jt.Likelihood([1, 2, 4]), jt.Marginal([0.5, 0.25, 0.25])
    for finding, edges, expected in [
        (likelihood, "0, 5, 10, 20, 30", {"Mass": jt.Likelihood([1, 1, 2, 4])}),
        (likelihood, "0, 20, 30", {}),
        (likelihood, "0, 15, 20, 30", {}),
        (marginal, "0, 20, 30", {"Mass": jt.Marginal([0.75, 0.25])}),
        (marginal, "0, 5, 10, 20, 30", {}),
    ]:
        driver = weighed({"Mass": finding})
        retype(driver, "Mass", edges)
        assert driver.evidence == expected
        assert expected or "dropped" in driver.editor.notice.text


@pytest.mark.parametrize("finding", ["b", jt.Likelihood([1, 2, 4])])
def test_a_finding_on_words_tells_when_they_become_ranges(finding):
    driver = weighed({"Mass": finding}, ["a", "b", "c"])
    before = driver.posterior["Sick"]["yes"]
    retype(driver, "Mass", "0 to 3 in 3", labels="")
    assert driver.posterior["Sick"]["yes"] == pytest.approx(before)
    assert "'a', 'b', 'c' became '[0, 1)', '[1, 2)', '[2, 3]'. The finding on" in driver.editor.notice.text


def test_unfinished_rows_stay_with_their_table_or_are_dropped_with_a_message():
    driver = weighed()
    for name, row in [("Mass", 0), ("Sick", 0), ("Sick", 2)]:
        driver.type(name, row, 0, "0.7")
    unfinished = driver.editor.document.unfinished
    retype(driver, "Mass", "0, 1, 2, 3", unit="dag")
    assert driver.editor.document.unfinished == unfinished
    retype(driver, "Mass", "0, 0.5, 1, 2, 3")
    assert driver.editor.document.unfinished == {"Sick": {3: (0.7, 0.2)}}
    assert driver.editor.notice.text.count("was dropped") == 2
    driver.set_equation(name="Sick", text="Mass > 1", edges="")
    assert not driver.editor.document.unfinished
    assert "was dropped" in driver.editor.notice.text


def test_a_typed_finding_outside_the_range_names_the_label():
    driver = weighed()
    with pytest.raises(jt.EvidenceError) as refusal:
        driver.enter_value(name="Mass", text="31 g", how="observed")
    assert "outside the range of 'Body mass'" in on_screen(refusal.value, driver.network.titles)


def test_a_new_node_is_led_to_its_parents_and_intervals():
    driver = adding()
    name = driver.add_variable(x=0, y=0)
    fault = driver.set_equation(name=name, text=f"a + B + {name}", edges="")
    assert (fault["start"], fault["end"], fault["strangers"]) == (0, 1, ["A", "B"])
    for parent in fault["strangers"]:
        driver.add_link(source=parent, target=name)
    assert driver.set_equation(name=name, text="a + B", edges="") is None
    assert driver.network[name].states.is_continuous
    driver.undo()
    assert driver.set_equation(name=name, text="a + B", edges="0 to 2 in 4") is None
    assert list(driver.posterior[name].values()) == pytest.approx([1 / 8, 3 / 8, 3 / 8, 1 / 8], abs=1e-3)
    driver.undo()
    assert driver.network[name].states == ("yes", "no")


def test_every_offered_name_and_state_can_be_used_as_it_is():
    parent = jt.Node("Time of `day`", ['a "b"', "c"])
    driver = Driver(jt.BayesianNetwork([parent, jt.Node("X", ["yes", "no"], [parent.name])]))
    offered = [
        each["text"] for each in driver.read_equation(name="X")["snippets"] if each["group"] == "state"
    ]
    assert [driver.set_equation(name="X", text=text, edges="") for text in offered] == [None] * 5


def test_a_worked_out_table_is_typed_over_only_by_choice():
    driver = adding()
    with pytest.raises(jt.Error, match="choose Full table"):
        driver.paste("Sum", "0.5\t0.5")
    driver.set_table_kind(name="Sum", kind="table")
    driver.paste("Sum", "0.25\t0.75")
    assert driver.grid("Sum")[0] == [0.25, 0.75]


def test_deleting_a_parent_that_an_equation_uses_says_what_to_do():
    driver = adding()
    with pytest.raises(jt.ModelError) as refusal:
        driver.delete(names=["A"], links=[])
    assert on_screen(refusal.value, driver.network.titles) == (
        "In the equation of 'Both', at “A”: It uses 'First', which must stay a parent. "
        "Under Table, first take it out of that equation, or choose Full table."
    )


def test_copies_keep_values_and_equations():
    driver = adding()
    driver.copy_variables(names=["A", "Sum"])
    first, total = driver.paste_variables()
    assert driver.network[first].states == jt.Intervals([0, 0.5, 1])
    assert driver.network[total].definition == jt.Equation("`A copy 1` + B")
    other = fresh()
    other.paste_variables()
    assert other.network["Sum"].table == pytest.approx(driver.network["Sum"].table.mean(axis=1))
    assert "without an equation: 'Both'" in other.editor.notice.text


def test_a_ranked_node_takes_typed_weights_and_shows_its_order():
    driver = weighed(states=["high", "medium", "low"])
    driver.set_table_kind(name="Sick", kind="ranked")
    driver.set_rank_number(name="Sick", parent="Mass", text="−1,5")
    driver.set_rank_number(name="Sick", parent=None, text="0")
    assert [(each["name"], each["number"], each["order"]) for each in driver.read_ranks(name="Sick")] == [
        ("Mass", "-1.5", ["low", "medium", "high"]),
        ("Sick", "0", ["no", "yes"]),
    ]
    assert [row[0] for row in driver.grid("Sick")] == pytest.approx([0, 0.5, 1])

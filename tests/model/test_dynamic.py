"""A dynamic network as a value: its start, its edits, and unrolling it."""

import pickle

import numpy as np
import pytest

import jt_widgets as jt

YES_NO = ["yes", "no"]
MOVES, CARRIES = [[0.7, 0.3], [0.3, 0.7]], [[0.9, 0.1], [0.2, 0.8]]


def umbrella():
    return jt.DynamicNetwork(
        [
            jt.Node("Rain", YES_NO, [jt.Previous("Rain")], MOVES),
            jt.Node("Umbrella", YES_NO, ["Rain"], CARRIES),
        ],
        start=[jt.Node("Rain", YES_NO, table=[0.5, 0.5])],
    )


def test_the_unrolled_umbrella_gives_the_textbooks_answers():
    found = jt.query(umbrella().unroll(3), {"Umbrella[0]": "yes", "Umbrella[1]": "yes"})
    assert [found[f"Rain[{t}]"]["yes"] for t in range(3)] == pytest.approx([0.883, 0.883, 0.653], abs=5e-4)


def test_a_sketch_code_and_a_pickle_give_the_same_network():
    tables = {"Rain": MOVES, "Umbrella": CARRIES, "Rain[0]": [0.5, 0.5]}
    assert jt.DynamicNetwork("Rain[t-1] -> Rain -> Umbrella", tables=tables) == umbrella()
    assert pickle.loads(pickle.dumps(umbrella())) == umbrella() != umbrella().with_table("Rain[0]", [1, 0])


def test_a_start_follows_its_states_by_name():
    model = jt.DynamicNetwork(umbrella().nodes, [jt.Node("Rain", ["no", "yes"], table=[0.9, 0.1])])
    assert model.unroll(1)["Rain[0]"].table.tolist() == [0.1, 0.9]
    assert jt.DynamicNetwork(umbrella().nodes).unfilled == ("Rain[0]",)


def test_each_step_takes_the_node_that_looks_back_furthest():
    step = jt.Node("N", range(30), ["N[t-1]", "N[t-2]"], jt.Equation("min(N[t-1] + N[t-2], 29)"))
    second = jt.Node("N", range(30), [jt.Previous("N")], jt.Equation("min(N[t-1] + 1, 29)"))
    model = jt.DynamicNetwork([step], [jt.Node("N", range(30), table=jt.Equation("1")), second])
    assert [own.mean for own in jt.query(model.unroll(6)).values()] == [1, 2, 3, 5, 8, 13]
    assert model.with_name("N", "M")["M"].definition.text == "min(M[t-1] + M[t-2], 29)"


def test_edits_reach_every_step():
    model = (
        umbrella()
        .with_table("Rain[0]", [0.2, 0.8])
        .with_name("Rain", "Wet")
        .with_states("Wet", ["no", "yes"])
    )
    assert (model.lagged_arcs, model["Wet[0]"].table.tolist()) == ((("Wet", "Wet", 1),), [0.8, 0.2])
    still = model.without_edge(jt.Previous("Wet"), "Wet")
    assert (still.start, still["Wet"].table.tolist()) == ((), [0.8, 0.2])
    again = still.with_edge(jt.Previous("Wet"), "Wet")
    assert np.array_equal(again["Wet[0]"].table, [0.8, 0.2])
    seasons = model.with_node(jt.Node("Season", YES_NO)).with_edge("Season", "Wet").with_constant(["Season"])
    assert seasons.unroll(2)["Wet[0]"].parents == ("Season",)
    assert list(seasons.without_node("Wet")) == ["Umbrella", "Season"]


@pytest.mark.parametrize("name", ["Rain", "Rain[0]"])
def test_a_node_with_renamed_states_keeps_the_other_tables(name):
    model = umbrella().with_table("Rain[0]", [0.2, 0.8])
    node = jt.Node(name, ["wet", "dry"], model[name].parents, model[name].table)
    assert model.with_node(node) == model.with_states(name, node.states, {"yes": "wet", "no": "dry"})
    assert model.with_node(node)["Umbrella"].table.tolist() == CARRIES


def test_numbers_that_are_lost_at_other_steps_are_told():
    model = jt.DynamicNetwork("A[t-1] -> A; A[t-1] -> B", tables={"B": CARRIES, "A[0]": [0.2, 0.8]})
    with pytest.warns(UserWarning, match=r"for 'no' are gone from the tables of 'B', 'A\[0\]'"):
        model.with_states("A", ["yes", "maybe"])


def test_a_number_keeps_the_edges_that_the_next_step_reads():
    model = jt.DynamicNetwork(
        [jt.Node("A", jt.Intervals([0, 1, 2])), jt.Node("B", YES_NO, ["A[t-1]"], MOVES)]
    )
    continuous, _ = model.restated("A", jt.Continuous())
    assert continuous.states["A"].edges == (-np.inf, 1, np.inf)
    assert continuous["B"].table.tolist() == MOVES


def test_a_parent_at_an_earlier_step_can_be_moved():
    rows = np.array([MOVES, CARRIES])
    model = jt.DynamicNetwork("A[t-1] -> A <- B", tables={"A": rows}).with_parent_order("A", ["B", "A[t-1]"])
    assert np.array_equal(model["A"].table, rows.swapaxes(0, 1))


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: jt.DynamicNetwork([jt.Decision("Go", YES_NO)]), "unroll"),
        (lambda: jt.DynamicNetwork([jt.Node("A", YES_NO, [jt.Previous("B")])]), "unknown parent"),
        (lambda: jt.DynamicNetwork("A -> B", constant=["B"]), "never changes"),
        (lambda: jt.DynamicNetwork("A[t-1] -> B; A", constant=["A"]), "no earlier step"),
        (lambda: jt.DynamicNetwork("A -> B", [jt.Node("A", YES_NO)]), "Leave it out"),
        (lambda: jt.JunctionTree(umbrella()), "jt.track"),
        (lambda: jt.Previous("A", 0), "lag"),
    ],
)
def test_what_has_no_meaning_is_refused(make, message):
    with pytest.raises(jt.ModelError, match=message):
        make()


def test_a_child_takes_its_start_when_the_variable_that_it_looks_back_to_goes():
    tables = {"Rain": MOVES, "Wet": CARRIES, "Rain[0]": [0.5, 0.5], "Wet[0]": [0.15, 0.85]}
    model = jt.DynamicNetwork("Rain[t-1] -> Rain; Rain[t-1] -> Wet", tables=tables)
    rest = model.without_node("Rain")
    assert (rest["Wet"].table.tolist(), rest.unfilled) == ([0.15, 0.85], ())
    assert rest == model.without_edge("Rain[t-1]", "Wet").without_node("Rain")


def test_a_start_without_numbers_never_replaces_a_table():
    model = jt.DynamicNetwork("Wet[t-1] -> Wet; Rain -> Wet", tables={"Wet": [CARRIES, CARRIES]})
    assert model.unfilled == ("Rain", "Wet[0]")
    assert model.without_edge("Wet[t-1]", "Wet")["Wet"].table.tolist() == CARRIES


@pytest.mark.parametrize(
    ("edit", "arguments", "words"),
    [
        ("with_edge", ["Umbrella[t-1]", "Rain[0]"], "serves from step 0"),
        ("with_node", [jt.Node("Rain[0]", YES_NO, ["Rain[t-1]"], MOVES)], "serves from step 0"),
        ("with_edge", ["Umbrella", "Rain[t-1]"], "no table or parents of its own"),
        ("with_table", ["Rain[t-1]", [0.1, 0.9]], "no table or parents of its own"),
        ("with_node", [jt.Node("Wind[t-1]", YES_NO)], "a variable at some step"),
        ("do", [{"Rain[t-1]": "yes"}], "holds at every step"),
        ("do", [{"Rain[0]": "yes"}], "holds at every step"),
    ],
)
def test_an_edit_that_the_steps_cannot_follow_is_refused(edit, arguments, words):
    with pytest.raises(jt.Error, match=words):
        getattr(umbrella(), edit)(*arguments)


def test_what_holds_for_a_whole_variable_takes_its_name_at_any_step():
    assert umbrella().with_unmeasured(["Rain[0]"]).unmeasured == ("Rain",)
    assert umbrella().with_positions({"Rain[t-1]": (1, 2)}).positions == {"Rain": (1, 2)}
    with pytest.raises(jt.ModelError, match="never changes"):
        umbrella().with_constant(["Rain[0]"])

"""The lesson widget, driven as the browser drives it."""

import gc
import json
import weakref
from itertools import combinations

import pytest
from hypothesis import assume, given, settings

import jt_widgets as jt
from jt_widgets.structure import STRATEGIES
from jt_widgets.teaching.lessons import ALGORITHMS
from tests import oracle
from tests.strategies import networks
from tests.support import AB, binary_network, open_widgets
from tests.teaching.graphs import GOGATE


def request(lesson, name, /, **arguments):
    replies = []
    lesson.send = replies.append
    lesson._receive({"id": "1", "requests": [{"name": name, "arguments": arguments}]})
    return replies[0]["results"][0]


def offered(lesson, text):
    """The value that the browser sends for a choice."""
    choices = (choice for chooser in lesson._outline["choosers"] for choice in chooser["choices"])
    return next(value for value, shown in choices if shown == text)


@settings(max_examples=8)
@given(networks(5))
def test_every_step_of_every_algorithm_can_be_drawn(network):
    assume(oracle.joint_weights(network).sum())
    lesson = jt.Lesson(network, exercise=len(network) % 2)
    for algorithm in ALGORITHMS:
        lesson.algorithm = algorithm
        for index in range(len(lesson.trace)):
            lesson.step = index
            view = json.loads(json.dumps(lesson._view, allow_nan=False))
            assert view["title"] == lesson.trace[lesson.step].title
            for picture in view["pictures"]:
                boxes = {box["id"] for box in picture["scene"]["boxes"]}
                assert boxes >= {
                    link[end] for link in picture["scene"]["links"] for end in ("source", "target")
                }
    lesson.close()


def test_traits_are_observed_and_a_refusal_changes_nothing():
    lesson, seen = jt.Lesson(binary_network(AB), "moralize", {"B": jt.Marginal([0.5, 0.5])}), []
    lesson.observe(lambda change: seen.append((change.name, change.new)), ["step", "algorithm"])
    lesson.step = -1
    assert "target marginal" in request(lesson, "choose_algorithm", name="hugin")["error"]
    with pytest.raises(jt.ModelError, match="from 0 to 1"):
        lesson.step = 2
    assert (lesson.algorithm, lesson.step) == ("moralize", 1)
    request(lesson, "choose_algorithm", name="mcs")
    assert seen == [("step", 1), ("algorithm", "mcs"), ("step", 0)]


def test_choices_carry_over_between_algorithms():
    lesson = jt.Lesson(GOGATE, "elimination", order=list("AEDFBC"), root=["C", "E"], target="B")
    lesson.algorithm = "buckets"
    lesson.algorithm = "hugin"
    assert (lesson.trace.setting.root, lesson.trace.setting.targets) == (1, ("B",))
    request(lesson, "choose", name="order", value="min-fill")
    assert lesson.trace.setting.tree.width == 2
    request(lesson, "choose", name="order", value=offered(lesson, "as given"))
    assert lesson.trace.setting.tree.order == tuple("AEDFBC")


@pytest.mark.parametrize("root", range(4))
def test_the_chosen_root_survives_a_change_of_order_and_back(root):
    lesson = jt.Lesson(jt.examples.grid(3), order="min-fill")
    request(lesson, "choose", name="root", value=root)
    chosen, key = set(lesson.trace.setting.tree.cliques[root]), lesson._view["key"]
    for order in STRATEGIES:
        request(lesson, "choose", name="order", value=order)
        shared = [len(chosen.intersection(clique)) for clique in lesson.trace.setting.tree.cliques]
        assert shared[lesson.trace.setting.root] == max(shared)
    request(lesson, "choose", name="order", value="min-fill")
    assert (lesson.trace.setting.root, lesson._view["key"]) == (root, key)


def test_a_root_that_another_order_splits_comes_back():
    lesson = jt.Lesson(jt.examples.asia(), order=["either"], root="either")
    request(lesson, "choose", name="root", value=0)
    chosen = lesson.trace.setting.tree.cliques[0]
    request(lesson, "choose", name="order", value="min-fill")
    assert not any(set(chosen) <= set(clique) for clique in lesson.trace.setting.tree.cliques)
    lesson.algorithm = "shenoy-shafer"
    request(lesson, "choose", name="order", value=offered(lesson, "as given"))
    assert lesson.trace.setting.root == 0


@pytest.mark.parametrize("name", ["alarm", "hepar2"])
def test_a_graph_is_drawn_together_without_overlaps(models, name):
    boxes = jt.Lesson(models / "bnlearn" / f"{name}.bif.gz", "mcs")._view["pictures"][0]["scene"]["boxes"]
    for a, b in combinations(boxes, 2):
        assert abs(a["x"] - b["x"]) > (a["width"] + b["width"]) / 2 or abs(a["y"] - b["y"]) > a["height"]


def test_an_exercise_keeps_its_answer_in_the_kernel():
    lesson = jt.Lesson(binary_network(AB), "elimination", target="B", exercise=True, step=1)
    key = lesson._view["key"]
    assert "0.41" not in json.dumps([lesson._view, request(lesson, "explain", key=key, cell=0)])
    assert "error" in request(lesson, "read_rows", key=key, table=2, start=0)
    assert (
        "'x' in row 2 is not a number"
        in request(lesson, "check_answers", key=key, answers=["1", "x"])["error"]
    )
    assert request(lesson, "check_answers", key=key, answers=["41%", "0,59"])["value"]["text"] == "Right."
    assert lesson._view["output"]["rows"][0]["value"] == "0.41"


def test_work_on_a_question_comes_back_with_the_same_choices():
    lesson = jt.Lesson(binary_network(AB), "elimination", target="B", exercise=True, step=1)
    key = lesson._view["key"]
    request(lesson, "keep_attempt", key=key, answers=["41%", ""], marks=[], text="")
    request(lesson, "choose", name="target", value="A")
    lesson.step = 1
    assert lesson._view["key"] not in lesson._attempts
    request(lesson, "choose", name="target", value="B")
    lesson.algorithm, lesson.exercise = "hugin", False
    lesson.algorithm, lesson.exercise, lesson.step = "elimination", True, 1
    assert lesson._attempts[lesson._view["key"]]["answers"] == ["41%", ""]
    request(lesson, "check_answers", key=key, answers=["41%", "59%"])
    lesson.exercise = False
    assert not lesson._attempts


def test_work_survives_a_look_at_the_workbench_while_the_questions_are_the_same():
    bench = jt.Workbench(binary_network(AB))
    request(bench, "open_lesson")
    lesson = bench._opened.widget
    lesson.step = 1
    request(lesson, "keep_attempt", key=lesson._view["key"], answers=["0.27", "", "", ""], marks=[], text="")
    request(bench, "close_lesson")
    request(bench, "open_lesson")
    lesson = bench._opened.widget
    lesson.step = 1
    assert lesson._attempts[lesson._view["key"]]["answers"][0] == "0.27"
    bench.evidence = {"B": "y"}
    assert not bench._opened.widget._attempts
    bench.close()


@pytest.mark.parametrize(
    ("name", "arguments"),
    [
        ("go", {"index": 99}),
        ("go", {"index": "1"}),
        ("explain", {"key": 0, "cell": 0}),
        ("explain", {"key": 1, "cell": 4}),
        ("read_rows", {"key": 1, "table": -1, "start": 0}),
        ("check_answers", {"key": 1, "answers": []}),
        ("choose", {"name": "order", "value": 3}),
        ("choose", {"name": "root", "value": "nothing"}),
    ],
)
def test_stale_or_malformed_requests_are_refused(name, arguments):
    lesson = jt.Lesson(binary_network(AB))
    keys = [lesson._view["key"]]
    lesson.step = 1
    keys.append(lesson._view["key"])
    if "key" in arguments:
        arguments = arguments | {"key": keys[arguments["key"]]}
    assert "error" in request(lesson, name, **arguments)
    assert lesson._view["key"] == keys[1]


def test_a_viewer_without_widgets_gets_a_picture():
    assert "Hugin propagation" in jt.Lesson(GOGATE)._repr_mimebundle_()[0]["image/svg+xml"]


def test_closing_frees_everything():
    before = set(open_widgets())
    with pytest.raises(jt.ModelError):
        jt.Lesson(GOGATE, step=999)
    lesson = jt.Lesson(GOGATE, step=3)
    references = [weakref.ref(lesson), weakref.ref(lesson.trace)]
    lesson.close()
    del lesson
    gc.collect()
    assert set(open_widgets()) <= before
    assert [reference() for reference in references] == [None, None]

"""The lesson on d-separation, against networkx."""

import networkx as nx
import numpy as np
import pytest

import jt_widgets as jt
from jt_widgets.exercises import check
from tests.structure.test_separation import blocks_on
from tests.teaching.test_widget import request


@pytest.mark.parametrize("seed", range(25))
def test_every_answer_is_that_of_networkx(seed):
    random, names = np.random.default_rng(seed), list("ABCDEFGH")
    parents = {name: [other for other in names if other < name and random.random() < 0.3] for name in names}
    network = jt.BayesianNetwork(jt.Node(name, ["y", "n"], parents[name]) for name in names)
    graph = nx.DiGraph(parents).reverse()
    start, *observed = random.permutation(names)[: 1 + seed % 4].tolist()
    steps = jt.trace(network, "d-separation", dict.fromkeys(observed, "y"), target=start)

    def separated(given):
        return {end for end in set(names) - {start, *given} if nx.is_d_separator(graph, start, end, given)}

    assert steps.result == separated(set(observed))
    for cue, step in list(zip(steps.cues, steps, strict=True))[1:]:
        if step.phase != "Paths":
            assert step.question.check(separated(set(observed) - {cue.about}))
            continue
        assert ("d-separated" in step.text) == (cue.about in steps.result)
        if step.question:
            path = [start, *step.question.variables, cue.about]
            assert nx.is_simple_path(graph.to_undirected(), path)
            assert step.question.check(blocks_on(graph, path, observed, []))


def test_a_question_hides_its_answer_until_it_is_solved():
    lesson = jt.Lesson(jt.examples.asia(), "d-separation", target=["asia", "smoke"], exercise=True, step=1)
    view, question = lesson._view, lesson.trace[1].question
    assert view["question"]["variables"] == ("tub", "either", "lung")
    assert (view["text"], view["listings"]) == ("", [])
    assert not any(box["badge"] for box in view["pictures"][0]["scene"]["boxes"])
    reply = request(lesson, "check_answers", key=view["key"], answers=["ticked", "", ""])
    assert reply["value"]["text"] == "Leave out tub. You miss 1 variable."
    request(lesson, "check_answers", key=view["key"], answers=["", "ticked", ""])
    assert "is blocked at either" in lesson._view["text"]
    assert check("either", question, "").status == "Right"
    assert (
        check(["xray"], question, "").hint == "Give a list of names from tub, either, lung, or [] for none."
    )
    lesson.close()


def test_a_sheet_gives_the_graph_and_findings_and_its_key_the_answers():
    steps = jt.trace(jt.examples.asia(), "d-separation", {"xray": "yes"}, target=["asia", "smoke"])
    sheet, key = (steps.to_markdown(kind=kind).splitlines() for kind in ("questions", "key"))
    assert {"Given xray = yes.", "| tub | either |"} <= set(sheet)
    answers = [line for line in key if line.startswith("Answer: ")]
    assert answers == ["Answer: none", "Answer: none", "Answer: smoke, lung, bronc"]


def test_a_markov_network_has_no_colliders():
    a, b, c, d = square = jt.examples.misconception()
    steps = jt.trace(square, "d-separation", {name: square.states[name][0] for name in (b, d)})
    assert steps.result == {c}
    assert f"every path is blocked at one of {b} and {d}" in steps[1].text
    assert f"{a} – {b} – {c}" in steps[1].text

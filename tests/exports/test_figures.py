import re
import sys
from io import BytesIO
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image

import jt_widgets as jt
from jt_widgets.model.monitor_size import MONITOR_WIDTH, PADDING
from jt_widgets.views.panes import PANES

LONG = "Очень длинное название переменной <b>&, которое не помещается в одну строку"
NAMED = jt.BayesianNetwork(
    [jt.Node(LONG, ["да", "нет"]), jt.Node("βροχή", ["y", "n"], [LONG]), jt.Node("Z", ["y", "n"])]
)


@pytest.fixture
def exported(tmp_path):
    def content(subject, name, **options):
        jt.export(subject, tmp_path / name, **options)
        return (tmp_path / name).read_bytes()

    return content


def texts(svg):
    return ["".join(text.itertext()) for text in ElementTree.fromstring(svg).findall(".//{*}text")]


@pytest.mark.parametrize("pane", [None, *PANES])
def test_every_kind_of_value_has_every_pane_with_whole_names(exported, pane):
    tree, bench, lesson = jt.JunctionTree(NAMED), jt.Workbench(NAMED), jt.Lesson(NAMED)
    diagram = jt.InfluenceDiagram(
        [*NAMED.nodes, jt.Decision("D", ["y", "n"]), jt.Utility("U", ["D"], [1, 0])]
    )
    for subject in NAMED, tree, tree.query({}), bench, lesson, lesson.trace, diagram, jt.solve(diagram):
        shown = texts(exported(subject, "figure.svg", pane=pane))
        assert any(LONG in text for text in shown)
        assert "…" not in "".join(shown)
    bench.close()


def test_a_posterior_is_drawn_with_its_own_numbers_and_order(exported):
    asia = jt.examples.asia()
    tree = jt.JunctionTree(asia, ["either"])
    shown = texts(exported(tree.query({"smoke": "yes"}, targets=["lung"]), "figure.svg"))
    assert [text for text in shown if "%" in text] == ["10.0%", "90.0%"]
    assert exported(tree.query({}), "a.svg", pane="cliques") == exported(tree, "b.svg")
    assert exported(tree, "b.svg") != exported(asia, "c.svg", pane="cliques")
    assert any(
        text.startswith("≈") for text in texts(exported(jt.approximate(asia, {}, "loopy"), "figure.svg"))
    )


def test_ticks_mark_the_priors_of_exact_answers_to_findings(exported):
    def ticks(subject):
        svg = exported(subject, "figure.svg").decode()
        found = [
            (float(x) - PADDING) / (MONITOR_WIDTH - 2 * PADDING) for x in re.findall(r"M(\S+) \d+l3.5", svg)
        ]
        assert ("Ticks mark the priors." in " ".join(texts(svg))) == bool(found)
        return found

    network = jt.BayesianNetwork(
        [
            jt.Node("A", ["y", "n"], table=[0.3, 0.7]),
            jt.Node("B", ["y", "n"], ["A"], [[0.9, 0.1], [0.2, 0.8]]),
        ]
    )
    bench, tree = jt.Workbench(network, {"B": "y"}), jt.JunctionTree(network)
    assert ticks(bench) == ticks(tree.query({"B": "y"})) == pytest.approx([0.3, 0.7, 0.41, 0.59], abs=1e-3)
    assert ticks(tree.query({})) == ticks(jt.approximate(network, {"B": "y"}, "loopy")) == []
    oil = jt.solve(jt.examples.oil_wildcatter(), {"Test": "no"})
    assert ticks(oil) == pytest.approx([0.5, 0.3, 0.2, 0.24, 0.35, 0.41, 0], abs=1e-3)
    bench.close()


def test_a_histogram_has_its_prior_on_the_same_scale(exported):
    tree = jt.JunctionTree(jt.BayesianNetwork([jt.Node("X", jt.Intervals(range(21)))]))
    svg = exported(tree.query({"X": jt.Likelihood([4] + [1] * 19)}), "figure.svg").decode()
    top, height = map(float, re.search(r' y="(\S+)" width="\S+" height="(\S+)"[^>]*><title', svg).groups())
    lines = [top + height - float(y) for y in re.findall(r'M\S+ (\S+)h\S+" stroke="#1f66d0"', svg)]
    assert lines == pytest.approx([height * (1 / 20) / (4 / 23)] * 20, abs=0.1)


def test_a_lesson_s_figure_hides_what_its_exercise_asks(exported):
    lesson = jt.Lesson(jt.examples.asia(), "triangulate", order=["smoke"], step=1)
    fill_in = b'stroke-dasharray="2 4"'
    assert fill_in in exported(lesson, "figure.svg")
    lesson.exercise = True
    assert fill_in not in exported(lesson, "figure.svg")
    assert "lung–bronc" not in exported(lesson, "figure.svg").decode()


def test_png_and_pdf_have_the_picture_and_its_text(exported):
    width = int(ElementTree.fromstring(exported(NAMED, "figure.svg")).get("width"))
    image = Image.open(BytesIO(exported(NAMED, "figure.PNG")))
    assert image.width == 2 * width
    graph = Image.open(BytesIO(exported(jt.examples.homework(1), "figure.png", pane="moral")))
    assert graph.getchannel("A").getextrema() == (255, 255)
    # Only the letters are this dark.
    assert (np.asarray(image.convert("L")) < 60).sum() > 1000
    pdf = exported(NAMED, "figure.pdf")
    assert pdf.startswith(b"%PDF")
    assert set(LONG + "βροχή") <= {chr(int(code, 16)) for code in re.findall(rb"> <(\w{4})>", pdf)}


@pytest.mark.parametrize("name", ["figure.png", "figure.pdf"])
def test_what_cannot_be_drawn_leaves_the_old_file(tmp_path, monkeypatch, name):
    (path := tmp_path / name).write_text("old")
    # Unicode has not assigned this letter, so no font has it.
    with pytest.raises(jt.FormatError, match=r"No font .* '\\u0378'"):
        jt.export(jt.BayesianNetwork([jt.Node("A\u0378", ["y", "n"])]), path)
    monkeypatch.setitem(sys.modules, "vl_convert", None)
    with pytest.raises(jt.FormatError, match=r"jt_widgets\[figures\]"):
        jt.export(NAMED, path)
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]


def test_a_picture_or_lesson_past_the_limit_is_refused(tmp_path):
    far = NAMED.with_positions({LONG: (0, 0), "βροχή": (20_000, 20_000), "Z": (0, 300)})
    with pytest.raises(jt.TooLargeError, match=r"\.pdf or \.svg"):
        jt.export(far, tmp_path / "figure.png")
    with pytest.raises(jt.TooLargeError, match="100,000 steps times variables"):
        jt.export(jt.trace(jt.examples.chain(400), "triangulate"), tmp_path / "lesson.html")
    with pytest.raises(jt.TooLargeError, match="50,000 table cells"):
        jt.export(jt.trace(jt.examples.chain(2, states=200)), tmp_path / "lesson.html")
    assert not list(tmp_path.iterdir())

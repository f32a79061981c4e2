import json

import pytest

import jt_widgets as jt
from jt_widgets.document.drafts import Place
from tests.widgets.browser_side import gesture


@pytest.fixture
def path(tmp_path):
    return tmp_path / "model.jt.json"


def draw(bench):
    return gesture(bench, "add_variable", x=0, y=0)["value"]


def answer(bench, choice):
    return gesture(bench, "answer_draft", id=bench._status["draft"]["id"], answer=choice)


def test_each_edit_is_saved_and_a_dragged_node_stays_where_it_was_dropped(path):
    bench = jt.Workbench.open(path)
    assert len(jt.load(path)) == 0
    gesture(bench, "move", moves=[[draw(bench), 12.5, -40]])
    bench.evidence = {"X1": "no"}
    again = jt.Workbench.open(path)
    assert (again.network.positions, again.evidence) == ({"X1": (12.5, -40)}, {"X1": "no"})
    assert again._status["draft"] is None


def test_opening_does_not_rewrite_the_file(path):
    jt.save(jt.examples.student(), path)
    path.write_text(json.dumps(json.loads(path.read_text())))
    before = path.read_bytes()
    gesture(jt.Workbench.open(path), "dismiss_notice")
    assert path.read_bytes() == before


def test_a_file_that_changed_meanwhile_is_not_overwritten_and_the_work_becomes_a_draft(path):
    bench = jt.Workbench.open(path)
    jt.save(jt.examples.asia(), path)
    draw(bench)
    assert jt.load(path) == jt.examples.asia()
    assert "changed by something else" in bench._status["saveFailure"]
    again = jt.Workbench.open(path)
    answer(again, "restore")
    assert list(again.network) == ["X1"]


@pytest.mark.parametrize("content", ["{", '{"format": "jt_widgets", "version": 999}'])
def test_a_file_that_cannot_be_read_is_left_alone(path, content):
    path.write_text(content)
    with pytest.raises(jt.FormatError):
        jt.Workbench.open(path)
    assert path.read_text() == content


def test_a_lossy_format_is_not_opened_for_saving(tmp_path):
    with pytest.raises(jt.FormatError, match=r"not a \.jt\.json file"):
        jt.Workbench.open(tmp_path / "model.bif")
    assert not (tmp_path / "model.bif").exists()


def test_a_failed_save_is_shown_and_tried_again(tmp_path):
    folder = tmp_path / "work"
    folder.mkdir()
    bench = jt.Workbench.open(folder / "model.jt.json")
    folder.rename(tmp_path / "moved")
    draw(bench)
    assert bench._status["saveFailure"].startswith("Not saved")
    folder.mkdir()
    draw(bench)
    assert (bench._status["saveFailure"], len(jt.load(folder / "model.jt.json"))) == ("", 2)


def test_undoing_back_to_the_saved_state_ends_the_failure(path):
    bench = jt.Workbench.open(path)
    original = path.read_bytes()
    jt.save(jt.examples.asia(), path)
    draw(bench)
    path.write_bytes(original)
    gesture(bench, "undo")
    assert bench._status["saveFailure"] == ""


def test_starting_afresh_never_overwrites_an_earlier_draft():
    first = jt.Workbench()
    draw(first)
    draw(first)
    draw(jt.Workbench())
    third = jt.Workbench()
    assert third._status["draft"]["older"] == 1
    answer(third, "discard")
    answer(third, "restore")
    assert list(third.network) == ["X1", "X2"]
    assert jt.Workbench()._status["draft"]["older"] == 0


def test_only_drawing_makes_a_draft_and_only_the_same_start_is_offered_it():
    bench = jt.Workbench(jt.examples.asia())
    gesture(bench, "click", clicks=[["tub", "yes"]], in_view=[])
    bench.network = bench.network.without_node("xray")
    assert jt.Workbench(jt.examples.asia())._status["draft"] is None
    draw(bench)
    assert jt.Workbench(jt.examples.asia())._status["draft"] is not None
    assert jt.Workbench()._status["draft"] is None


def test_a_served_app_keeps_no_visitors_work(monkeypatch, tmp_path):
    monkeypatch.setenv("VOILA_KERNEL_ID", "1")
    draw(jt.Workbench())
    assert not (tmp_path / "jupyter").exists()


def test_a_cells_draft_is_offered_after_its_code_has_changed_but_not_over_a_file(path, monkeypatch, tmp_path):
    place = Place(tmp_path / "drafts", tmp_path, "notebook", "cell")
    monkeypatch.setattr("jt_widgets.widgets.workbench.current_place", lambda: place)
    draw(jt.Workbench(jt.examples.asia()))
    assert jt.Workbench(jt.examples.student())._status["draft"] is not None
    jt.save(jt.examples.student(), path)
    assert jt.Workbench.open(path)._status["draft"] is None

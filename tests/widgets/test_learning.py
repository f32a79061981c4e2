"""Learning from a table in the workbench, as the browser asks for it."""

import gc
import json
import pickle
import weakref
from base64 import b64decode, b64encode
from itertools import takewhile

import ipywidgets
import numpy as np
import pytest

import jt_widgets as jt
from jt_widgets.support.progress import WATCHER
from jt_widgets.widgets import long_work, pane
from tests.widgets.browser_side import gesture, receive


def birds(rows=240):
    """Kind → mass and kind → colour → call. Every ring, remark and mass is a cell that no other row has."""
    random = np.random.default_rng(0)
    is_big = random.random(rows) < 0.5
    is_dark = is_big ^ (random.random(rows) < 0.1)
    is_loud = is_dark ^ (random.random(rows) < 0.1)
    return {
        "ring": [f"SECRET{row}" for row in range(rows)],
        "remark": [f"was seen by SECRET number {row}" for row in range(rows)],
        "kind": np.where(is_big, "goose", "duck").tolist(),
        "colour": np.where(is_dark, "dark", "pale").tolist(),
        "call": np.where(is_loud, "loud", "soft").tolist(),
        "mass": [
            f"{mass:.0f}.{row:03}31337" for row, mass in enumerate(random.normal(900 + 900 * is_big, 200))
        ],
    }


def csv(columns):
    return "\n".join(",".join(map(str, row)) for row in [columns, *zip(*columns.values(), strict=True)])


def ask(bench, request, **arguments):
    message = {"id": "1", "requests": [{"name": request, "arguments": arguments, "isGesture": False}]}
    result = receive(bench, message)[-1]["content"]["results"][0]
    return result.get("value", result.get("error"))


def load(bench, columns, purpose="learning"):
    content = b64encode(csv(columns).encode()).decode()
    upload = {"file_name": "birds.csv", "base64": content, "reading": ["", False, None]}
    return ask(bench, "load_table", purpose=purpose, sheet=None, **upload)["number"]


def survey(bench, columns, choices=(), keeps_drawn=False):
    plan = {"number": load(bench, columns), "choices": list(choices), "keeps_drawn": keeps_drawn}
    return {own["name"]: own for own in ask(bench, "survey_columns", target=None, **plan)["columns"]}


def learn(bench, columns=None, choices=(), target=None, keeps_drawn=False):
    plan = {"number": load(bench, columns or birds()), "choices": list(choices), "keeps_drawn": keeps_drawn}
    return gesture(bench, "learn_table", target=target, is_classifier=True, **plan)["value"]


def predictions(bench, target="kind", redone="everything", counts=None, groups=None):
    """The reply, with the title, remarks, summary and plots that its description has in that order."""
    reply = ask(bench, "check_predictions", target=target, redone=redone, counts=counts, groups=groups)
    if reply is None:
        return None
    parts = reply["description"]["parts"]
    leads = [part["lead"] for part in takewhile(lambda part: not part["text"], parts)]
    summary, *plots = parts[len(leads) :]
    return reply | {
        "title": "".join(leads[:1]),
        "remarks": leads[1:],
        "summary": summary["text"],
        "plots": plots,
    }


def pairs(bench):
    return set(map(frozenset, bench.network.edges))


@pytest.fixture
def bench():
    bench = jt.Workbench()
    assert learn(bench) is None
    return bench


@pytest.mark.parametrize("target", [None, "kind"])
def test_it_learns_what_python_does_in_one_undo_step(target):
    bench = jt.Workbench()
    learn(bench, target=target)
    assert bench.network == jt.learn(csv(birds()).encode(), target).network
    gesture(bench, "undo")
    assert (len(bench.network), bench._origin, bench._status["canUndo"]) == (0, None, False)
    gesture(bench, "redo")
    assert bench._origin["target"] == target


def test_the_survey_gives_kinds_reasons_and_the_place_of_a_bad_cell():
    columns = birds()
    columns["mass"][4] = "12o"
    found = survey(jt.Workbench(), columns)
    assert {name: (own["role"], own["reason"]) for name, own in found.items()} == {
        "ring": ("unused", "an identifier"),
        "remark": ("unused", "free text"),
        **dict.fromkeys(["kind", "colour", "call"], ("categories", None)),
        "mass": ("measurement", None),
    }
    assert found["mass"]["problem"].startswith("In line 6, column 'mass': '12o' is not a number")
    assert found["kind"]["states"] == ["duck", "goose"]


def test_bins_and_columns_are_as_chosen():
    bench = jt.Workbench()
    learn(bench, choices=[("mass", "edges", "1000, 1500"), ("call", "unused", "")])
    assert list(bench.network) == ["kind", "colour", "mass"]
    assert bench.network["mass"].states.edges == (-np.inf, 1000, 1500, np.inf)
    assert survey(bench, birds(), [("mass", "quantiles", "3")])["mass"]["stateCount"] == 3
    for choice in [("mass", "quantiles", "3.5"), ("mass", "edges", "9, 3"), ("kind", "measurement", "")]:
        assert survey(bench, birds(), [choice])[choice[0]]["problem"]


def test_a_column_that_may_hold_counts_is_asked_about():
    bench = jt.Workbench()
    columns = {"a": list("xxyy"), "b": list("pqpq"), "count": [90, 10, 30, 70]}
    assert survey(bench, columns)["count"]["role"] is None
    learn(bench, columns, [("count", "counts", "")])
    assert bench.posterior["b"]["p"] == pytest.approx(0.6, abs=0.01)
    assert "total weight 200" in predictions(bench, "b")["summary"]
    load(bench, columns, "validation")
    assert not predictions(bench, "b")["plots"]
    assert "in 80.0%" in predictions(bench, "b", "nothing", counts="count")["summary"]


def test_a_drawn_network_keeps_its_arcs_names_and_places():
    nodes = [
        jt.Node("Call", ["soft", "loud"], label="Its call"),
        jt.Node("Kind", ["yes", "no"], ["Call"]),
        jt.Node("Age", ["young", "old"], ["Kind"]),
    ]
    bench = jt.Workbench(jt.BayesianNetwork(nodes))
    before = bench.network
    found = survey(bench, birds(), keeps_drawn=True)
    assert (found["call"]["role"], found["kind"]["role"]) == ("drawn", "categories")
    assert "do not fit" in found["kind"]["remark"]
    learn(bench, keeps_drawn=True)
    assert ("Call", "Kind") in bench.network.edges
    assert (bench.network["Call"].label, list(bench.network["Call"].states)) == ("Its call", ["soft", "loud"])
    assert bench.network.positions["Kind"] == before.positions["Kind"]
    assert bench._origin["pinned"] == [("Call", "Kind")]
    gesture(bench, "undo")
    assert bench.network is before


@pytest.mark.parametrize("is_from_python", [False, True])
def test_rules_hold_when_learning_again_and_can_be_lifted(bench, is_from_python):
    bench = jt.Workbench(jt.learn(birds())) if is_from_python else bench
    gesture(bench, "move", moves=[("kind", 900, 900)])
    first, places = pairs(bench), bench.network.positions
    gesture(bench, "rule_on_arc", source="colour", target="call", rule="forbidden")
    gesture(bench, "rule_on_arc", source="call", target="mass", rule="pinned")
    assert bench._origin["hasNewRules"]
    assert gesture(bench, "learn_again", keeps_edits=False) == {"value": None}
    assert {"colour", "call"} in first - pairs(bench)
    assert ("call", "mass") in bench.network.edges
    assert (bench.network.positions, bench._origin["hasNewRules"]) == (places, False)
    for source, target in [("call", "colour"), ("call", "mass")]:
        gesture(bench, "rule_on_arc", source=source, target=target, rule="free")
    gesture(bench, "learn_again", keeps_edits=False)
    assert pairs(bench) == first


def test_pins_cannot_close_a_cycle(bench):
    for source, target in [("kind", "call"), ("call", "mass")]:
        gesture(bench, "rule_on_arc", source=source, target=target, rule="pinned")
    assert "cycle" in gesture(bench, "rule_on_arc", source="mass", target="kind", rule="pinned")["error"]


def test_learning_again_follows_every_edit(bench):
    goose = bench.posterior["kind"]["goose"]
    gesture(bench, "rename", name="kind", to="Bird")
    gesture(bench, "rename", name="colour", to="kind")
    gesture(bench, "rename_state", name="Bird", state="goose", to="large")
    assert "learnt from the others" in predictions(bench, "Bird")["summary"]
    gesture(bench, "move_state", name="Bird", state="large", by=-1)
    removed = [arc for arc in bench.network.edges if set(arc) == {"Bird", "mass"}]
    gesture(bench, "delete", names=["call"], links=removed)
    gesture(bench, "add_link", source="kind", target="mass")
    assert "follows your edits" in predictions(bench, "Bird")["remarks"][0]
    assert gesture(bench, "learn_again", keeps_edits=True) == {"value": None}
    assert pairs(bench) == {frozenset(["Bird", "kind"]), frozenset(["kind", "mass"])}
    assert list(bench.network["Bird"].states) == ["large", "duck"]
    assert bench.posterior["Bird"]["large"] == pytest.approx(goose, abs=0.01)
    gesture(bench, "add_variable", x=0, y=0)
    assert "No column of birds.csv holds 'X1'" in gesture(bench, "learn_again", keeps_edits=True)["value"]


def test_strengths_come_after_the_network():
    learnt = jt.learn(birds())
    bench = jt.Workbench(learnt)
    assert bench._strengths["values"] is None
    ask(bench, "weigh_arcs")
    shown = {
        (a["source"], a["target"]): bench._strengths["values"][a["number"]] for a in bench._origin["arcs"]
    }
    assert shown == jt.learn(birds()).strengths
    assert {*bench.network.unstated_arcs} == {*learnt.undirected}


def test_a_stopped_search_changes_nothing(bench, monkeypatch):
    before, number = bench.network, load(bench, birds())
    monkeypatch.setattr(long_work, "QUIET_SECONDS", 0)
    monkeypatch.setattr(pane.Pane, "_sync_progress", lambda self: self._shared.work.stop())
    plan = {"number": number, "choices": [], "target": "kind", "keeps_drawn": False, "is_classifier": True}
    assert gesture(bench, "learn_table", **plan) == {"error": "Stopped. Nothing was changed."}
    assert bench.network is before
    assert WATCHER.get() is None


def test_predictions_are_those_of_validate(bench):
    data = csv(birds()).encode()
    assert predictions(bench)["summary"] == jt.validate(jt.learn(data), data, "kind").summary
    plain = jt.Workbench(bench.network)
    assert predictions(plain) is None
    load(plain, birds(), "validation")
    for refits, redone in (True, "everything"), (False, "nothing"):
        expected = jt.validate(plain.network, data, "kind", refit=refits)
        assert predictions(plain, redone=redone)["summary"] == expected.summary


def test_no_cell_is_saved_or_synced(tmp_path):
    benches = [jt.Workbench(), jt.Workbench.open(tmp_path / "linked.jt.json")]
    spoilt = birds()
    spoilt["mass"][7] = "SECRET"
    texts = []
    for bench in benches:
        for _ in range(2):
            assert learn(bench, target="kind") is None
        gesture(bench, "rule_on_arc", source="kind", target="call", rule="pinned")
        gesture(bench, "learn_again", keeps_edits=True)
        ask(bench, "weigh_arcs")
        assert "SECRET" in learn(bench, spoilt)
        bench.save(tmp_path / "saved.jt.json")
        download = ask(bench, "download", file_name="model.jt.json", identifiers=False)
        texts += [b64decode(download["base64"]).decode(), ask(bench, "export_python")]
        texts += [
            json.dumps(predictions(bench)),
            json.dumps(ask(bench, "read_output")),
            repr(bench.get_state()),
        ]
    files = [path for path in tmp_path.rglob("*") if path.is_file()]
    assert any("drafts" in path.parts for path in files)
    texts += [path.read_text(encoding="utf-8") for path in files]
    texts.append(json.dumps(ipywidgets.Widget.get_manager_state()))
    assert not [text for text in texts if "SECRET" in text or "31337" in text]


def test_the_table_is_freed_with_the_workbench(bench):
    gesture(bench, "learn_again", keeps_edits=True)
    ask(bench, "weigh_arcs")
    load(bench, birds(), "validation")
    editor = bench._shared.editor
    tables = [weakref.ref(editor.origin.learnt.table), weakref.ref(editor.uploads["validation"].table)]
    bench.close()
    gc.collect()
    assert [table() for table in tables] == [None, None]


def test_a_pickle_holds_no_raw_cell_and_still_opens():
    pickled = pickle.dumps(jt.learn(birds()))
    assert b"SECRET" not in pickled
    bench = jt.Workbench(pickle.loads(pickled))
    assert "without its table" in gesture(bench, "learn_again", keeps_edits=True)["value"]


def test_a_refused_fit_quotes_the_file_only_in_its_reply(bench):
    number = load(bench, {"kind": ["duck"], "noise": ["SECRET"]}, "fitting")
    options = {
        "number": number,
        "method": "counts",
        "amount": "",
        "weights": None,
        "hidden": ["colour", "mass"],
    }
    assert "SECRET" in gesture(bench, "fit_upload", **options, columns=[["noise", "call"]])["value"]
    assert "SECRET" not in repr(bench.get_state())


def test_rows_without_cases_stay_marked_on_the_canvas_and_after_a_refit():
    bench, data = jt.Workbench(), {"a": [*"xxxy"] * 20, "b": [*"uuuv"] * 20, "c": [*"ppqq"] * 20}
    learn(bench, data, target="c")
    assert bench.network.unfilled == jt.learn(data, "c").network.unfilled != ()
    bench = jt.Workbench(
        jt.learn(data, required=[("a", "c")], forbidden=map(tuple, ["bc", "cb", "ab", "ba"]))
    )
    gesture(bench, "add_link", source="b", target="c")
    assert list(bench.network["c"].unfilled_rows) == [1, 2]


def test_the_panel_gives_the_rmse_of_a_measurement_from_its_raw_values():
    values = [place * 0.37 for place in range(200)]
    learnt = jt.learn({"kind": ["low"] * 100 + ["high"] * 100, "size": values}, "size")
    for redone in "everything", "tables", "nothing":
        summary = predictions(jt.Workbench(learnt), "size", redone)["summary"]
        # The standard deviation of all 200 values.
        assert "against 21.4 for always saying the overall mean" in summary

"""What a click sends, and in which order."""

from concurrent.futures import ThreadPoolExecutor, wait

import pytest

import jt_widgets as jt
from jt_widgets.widgets import pane
from tests.widgets.browser_side import gesture, receive

pytestmark = pytest.mark.usefixtures("always_worthwhile")


@pytest.fixture
def bench():
    return jt.Workbench(jt.examples.asia(), {"asia": "yes"})


def click(*clicks, in_view=("bronc",)):
    return {"name": "click", "arguments": {"clicks": list(clicks), "in_view": list(in_view)}}


def send(bench, *requests):
    return receive(bench, {"id": "7", "requests": list(requests)})


def kinds(sent):
    return [next(iter(message.get("content", ["update"]))) for message in sent]


def test_a_click_sends_only_beliefs_and_status(bench):
    update, _ = send(bench, click(["tub", "no"], in_view=[]))
    assert (set(update["state"]), update["buffer_paths"]) == ({"_status", "_revision"}, [["_beliefs"]])


def test_the_variables_in_view_are_answered_first(bench):
    revision = bench._revision
    sent = send(bench, click(["dysp", "yes"]))
    assert kinds(sent) == ["preview", "update", "reply"]
    first = sent[0]["content"]
    assert (first["batch"], first["revision"]) == ("7", revision)
    assert first["preview"]["marginals"] == [["bronc", pytest.approx([0.811402, 0.188598], abs=1e-6)]]
    assert first["preview"]["status"].items() <= sent[1]["state"]["_status"].items()
    gesture(bench, "undo")
    assert bench.evidence == {"asia": "yes"}


def test_a_preview_follows_what_came_before_it_in_the_batch(bench):
    rename = {"name": "rename", "arguments": {"name": "tub", "to": "TB"}}
    sent = send(bench, rename, click(["TB", "yes"]))
    assert kinds(sent) == ["update", "preview", "update", "reply"]
    assert sent[1]["content"]["revision"] == sent[0]["state"]["_revision"]


@pytest.mark.parametrize(
    ("request_", "evidence"),
    [
        (click(["tub", "yes"], ["xray", "no"]), {"either": "no", "xray": "no"}),
        (click(["tub", "yes"]), {"either": "no"}),
        (click(["tub", "perhaps"]), {"either": "no"}),
        (click(["tub", "no"], in_view=["gone"]), {"either": "no", "tub": "no"}),
    ],
    ids=["burst", "impossible", "unknown state", "stale view"],
)
def test_clicks_without_a_preview(bench, request_, evidence):
    bench.evidence = {"either": "no"}
    assert kinds(send(bench, request_)) == ["update", "reply"]
    assert bench.evidence == evidence


@pytest.mark.parametrize(("state", "forced"), [("yes", {}), ("no", {"lung": "no"})])
def test_a_click_that_changes_an_intervention_has_no_preview(bench, state, forced):
    gesture(bench, "intervene", name="lung", state="yes")
    assert kinds(send(bench, click(["lung", state]))) == ["update", "reply"]
    assert bench.interventions == forced


def test_a_preview_respects_interventions(bench):
    gesture(bench, "intervene", name="lung", state="yes")
    first = send(bench, click(["xray", "yes"], in_view=["smoke"]))[0]["content"]["preview"]
    assert first["marginals"] == [["smoke", pytest.approx([0.5, 0.5])]]
    assert [finding["kind"] for finding in first["status"]["findings"]] == ["intervened", *["observed"] * 2]


@pytest.mark.parametrize("in_view", [[], ["bronc"]])
def test_observers_wait_until_the_browser_has_had_time_to_paint(bench, monkeypatch, in_view):
    events = []
    monkeypatch.setattr(pane, "sleep", lambda _: events.append("pause"))
    bench.observe(lambda _: events.append("observer"), "evidence")
    bench._send = lambda *_, **__: events.append("message")
    bench._receive({"id": "7", "requests": [click(["dysp", "yes"], in_view=in_view)]})
    assert events == ["message", "pause", *["message"] * len(in_view), "observer", "message"]


def test_a_cell_on_another_thread_never_reads_what_is_older_than_the_picture(bench, monkeypatch):
    reads = []
    with ThreadPoolExecutor() as cells:

        def read_during_the_pause(_):
            reads.append(cells.submit(lambda: bench.evidence))
            wait(reads, timeout=0.1)

        monkeypatch.setattr(pane, "sleep", read_during_the_pause)
        send(bench, click(["dysp", "yes"]))
    assert [read.result() for read in reads] == [{"asia": "yes", "dysp": "yes"}]

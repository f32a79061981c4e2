"""Progress, Stop and the locks, with threads in the place of the kernel's."""

import base64
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from threading import Barrier, Event

import pytest
import traitlets

import jt_widgets as jt
from jt_widgets.support.progress import Stopped
from jt_widgets.widgets import long_work
from tests.widgets.browser_side import gesture

# Only a deadlock takes this many seconds.
NEVER = 60


@pytest.fixture(autouse=True)
def _all_work_is_long(monkeypatch):
    monkeypatch.setattr(long_work, "QUIET_SECONDS", 0)
    monkeypatch.setattr(long_work, "_SECONDS_BETWEEN_REPORTS", 0)


@pytest.fixture
def pool():
    threads = ThreadPoolExecutor(2)
    yield threads
    threads.shutdown(wait=False)


@pytest.fixture
def sliced():
    """A workbench whose network fits only in slices."""
    return jt.Workbench(jt.examples.grid(5, states=8), memory_limit=3e6)


def on_progress(bench, act):
    """Act in the middle of the work, whenever its progress is sent."""

    def sync():
        jt.Workbench._sync_progress(bench)
        if bench._progress:
            act(bench._progress)

    bench._sync_progress = sync


def assert_stops(bench, request, **arguments):
    before, could_undo = bench._shared.editor.solution, bench._status["canUndo"]
    on_progress(bench, lambda _: bench._receive({"stop": True}))
    assert gesture(bench, request, **arguments) == {"error": "Stopped. Nothing was changed."}
    assert (bench._shared.editor.solution, bench._status["canUndo"]) == (before, could_undo)
    assert bench._progress is None
    del bench._sync_progress


def test_conditioning_runs_only_when_chosen_and_reports_its_progress(sliced):
    assert sliced.posterior is None
    shares = []
    on_progress(sliced, lambda progress: shares.append(progress["share"]))
    gesture(sliced, "choose_fallback", fallback="conditioning")
    assert sliced.posterior == jt.JunctionTree(sliced.network).query()
    assert (shares[0], shares[-1], sliced._progress) == (0, 1, None)
    gesture(sliced, "choose_fallback", fallback="loopy")
    assert "Approximate: loopy" in sliced._repr_mimebundle_()[0]["image/svg+xml"]


@pytest.mark.parametrize("fallback", ["conditioning", "gibbs", "loopy", "mean-field"])
def test_a_fallback_stops_and_so_does_a_click_under_it(sliced, fallback):
    assert_stops(sliced, "choose_fallback", fallback=fallback)
    assert sliced._shared.editor.options.fallback is None
    gesture(sliced, "choose_fallback", fallback=fallback)
    assert_stops(sliced, "toggle", clicks=[["X0_0", "0"]])
    gesture(sliced, "toggle", clicks=[["X0_0", "0"]])
    assert sliced.posterior["X0_0"]["0"] == 1


def test_a_fit_a_search_and_an_analysis_stop():
    bench = jt.Workbench(jt.examples.grid(4))
    assert_stops(bench, "set_order", order="anneal")
    bench = jt.Workbench(jt.examples.asia())
    assert_stops(bench, "weigh_methods")
    file = {"file_name": "cases.csv", "base64": base64.b64encode(b"asia,tub\nyes,no\nno,\n").decode()}
    hidden = [name for name in bench.network if name not in ("asia", "tub")]
    loaded = gesture(bench, "load_table", purpose="fitting", sheet=None, reading=["", False, None], **file)
    options = {"method": "counts", "amount": "", "weights": None, "hidden": hidden, "columns": []}
    assert_stops(bench, "fit_upload", number=loaded["value"]["number"], **options)


def test_a_stop_that_comes_too_late_stops_nothing_else(sliced):
    sliced._receive({"stop": True})
    assert gesture(sliced, "choose_fallback", fallback="loopy") == {"value": None}


def test_stop_raises_in_the_code_whose_assignment_it_ends(sliced):
    gesture(sliced, "choose_fallback", fallback="conditioning")
    on_progress(sliced, lambda _: sliced._receive({"stop": True}))
    with pytest.raises(Stopped):
        sliced.evidence = {"X0_0": "0"}
    assert sliced.evidence == {}


def test_an_assignment_ends_the_long_work_of_a_gesture(sliced, pool, monkeypatch):
    has_begun, query = Event(), jt.JunctionTree.query

    def endless(tree, evidence, **options):
        while options.get("work_limit"):
            query(tree, evidence, **options)
            has_begun.set()
        return query(tree, evidence)

    monkeypatch.setattr(jt.JunctionTree, "query", endless)
    chosen = pool.submit(gesture, sliced, "choose_fallback", fallback="conditioning")
    assert has_begun.wait(NEVER)
    assert (sliced.evidence, sliced.pane("moral")._progress["doing"]) == ({}, "Conditioning")
    sliced.evidence = {"X0_0": "0"}
    chosen.exception(NEVER)
    assert (sliced.evidence, sliced._status["fallback"]) == ({"X0_0": "0"}, None)
    assert sliced._status["notice"]["text"].startswith("Conditioning was stopped, because Python")


@pytest.mark.parametrize(
    ("kind", "name", "values"),
    [(jt.Workbench, "evidence", [{"tub": "yes"}, {"tub": "no"}]), (jt.Lesson, "step", [1, 2])],
)
def test_observers_run_side_by_side_and_may_change_each_others_widget(pool, kind, name, values):
    a, b, both = kind(jt.examples.asia()), kind(jt.examples.asia()), Barrier(2, timeout=NEVER)

    def observer(change):
        if change.new == values[0]:
            both.wait()
            setattr(b if change.owner is a else a, name, values[1])

    a.observe(observer, name)
    b.observe(observer, name)
    for assigned in [pool.submit(setattr, widget, name, values[0]) for widget in (a, b)]:
        assigned.result(NEVER)
    assert getattr(a, name) == getattr(b, name) == values[1]


def test_a_gesture_calls_the_observers_of_a_lesson_outside_its_lock(pool):
    lesson = jt.Lesson(jt.examples.asia())
    follower = jt.Lesson(jt.examples.asia())
    traitlets.link((lesson, "step"), (follower, "step"))
    lesson.observe(lambda _: pool.submit(setattr, lesson, "exercise", True).result(NEVER), "step")
    gesture(lesson, "go", index=3)
    assert (follower.step, lesson.exercise) == (3, True)


def test_an_observer_of_every_trait_runs_outside_the_lock_too():
    bench, owners = jt.Workbench(jt.examples.asia()), {}
    bench.observe(lambda change: owners.update({change.name: bench._lock._owner}))
    bench.evidence = {"tub": "yes"}
    assert {"_beliefs": None, "evidence": None}.items() <= owners.items()


def test_stop_is_offered_only_for_work_that_leaves_the_kernel_listening(sliced, pool):
    offers = []
    on_progress(sliced, lambda progress: offers.append(progress["canStop"]))
    pool.submit(gesture, sliced, "choose_fallback", fallback="conditioning").result(NEVER)
    sliced.evidence = {"X0_0": "0"}
    assert (offers[0], offers[-1]) == (True, False)


def test_a_cliques_belief_is_read_under_conditioning(sliced):
    gesture(sliced, "choose_fallback", fallback="conditioning")
    clique = next(list(clique) for clique in sliced.tree.cliques if len(clique) == 5)
    rows = gesture(sliced, "read_belief", variables=clique)["value"]["parts"][-1]["rows"]
    exact = jt.JunctionTree(sliced.network).query().joint(clique).values.ravel()
    assert [row["cells"][-1]["bar"] for row in rows] == pytest.approx(sorted(exact)[::-1][:150], rel=1e-10)


def test_a_bar_that_ends_short_of_its_total_leaves_the_notebook():
    script = """
import tqdm.auto, tqdm.notebook
tqdm.auto.tqdm = tqdm.notebook.tqdm
from jt_widgets.support import bars
with bars.tqdm(total=100, initial=99, leave=False) as bar:
    pass
assert bar.container.comm is None and bar.container.children[1].bar_style != "danger"
"""
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stderr == ""

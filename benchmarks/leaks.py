"""What many clicks, and many widgets opened and closed, leave behind in the kernel and in the page."""

import tempfile
from pathlib import Path

from benchmarks.harness import MODELS
from benchmarks.report import Table
from tests.browser.gestures import CLICK_ON_EACH_REPAINT, button
from tests.browser.lab import open_lab
from tests.browser.servers import chromium, find_chromium

MOST_MEGABYTES = 1
SET_UP = f"""
import anywidget, gc, tracemalloc

class Empty(anywidget.AnyWidget):
    _esm = "export default {{ render({{ el }}) {{ el.innerHTML = '<p class=empty>Empty</p>'; }} }}"

alarm = jt.load({str(MODELS / "bnlearn" / "alarm.bif.gz")!r})
bench = jt.Workbench()
tracemalloc.start()
"""
WORKBENCH = "bench.close(); bench = jt.Workbench(alarm); display(bench)"
EMPTY = "bench.layout.close(); bench.close(); bench = Empty(); display(bench)"


def held(lab):
    """Megabytes in the kernel, megabytes in the page, DOM nodes and listeners, after collecting garbage."""
    lab.page.wait_for_timeout(3000)
    tools = lab.page.context.new_cdp_session(lab.page)
    tools.send("Performance.enable")
    for _ in range(3):
        tools.send("HeapProfiler.collectGarbage")
    page = {metric["name"]: metric["value"] for metric in tools.send("Performance.getMetrics")["metrics"]}
    tools.detach()
    kernel = lab.value("[gc.collect(), gc.collect(), tracemalloc.get_traced_memory()[0]][-1]")
    return [kernel / 1e6, page["JSHeapUsedSize"] / 1e6, page["Nodes"], page["JSEventListeners"]]


def click(lab, count):
    button(lab.page, "BP = LOW").evaluate(CLICK_ON_EACH_REPAINT, count)


def reopen(lab, count):
    for _ in range(count):
        lab.cells()
        lab.page.locator(".jt-links canvas:visible, .empty").first.wait_for()


# The cell, what is repeated, and how often: first to fill the undo history and the browser's caches of
# compiled code, and then to be measured. The empty widgets show what the host itself leaves.
USES = {
    "clicks": (WORKBENCH, click, 300, 500),
    "workbenches": (WORKBENCH, reopen, 100, 50),
    "empty anywidgets": (EMPTY, reopen, 100, 50),
}
CASES = list(USES)


def run(cases):
    table = Table("After", "Kernel MB", "Page MB", "DOM nodes", "Listeners")
    with (
        chromium(find_chromium()) as browser,
        tempfile.TemporaryDirectory() as folder,
        open_lab(browser, Path(folder)) as lab,
    ):
        lab.run(SET_UP)
        for name in cases:
            cell, use, warm_up, count = USES[name]
            lab.cells(cell)
            use(lab, warm_up)
            before = held(lab)
            use(lab, count)
            growth = [after - start for after, start in zip(held(lab), before, strict=True)]
            is_met = max(growth[:2]) <= MOST_MEGABYTES and max(growth[2:]) < count
            if cell is WORKBENCH:
                table.add(f"{count} {name}", *growth, met=is_met)
            else:
                table.add_for_comparison(f"{count} {name}", *growth)
    return table

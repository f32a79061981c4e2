"""Take the manual's pictures from the real product: python -m docs.record [NAME ...]"""

import re
import sys
import tempfile
from collections.abc import Callable
from io import BytesIO
from pathlib import Path

import nbformat
from PIL import Image
from playwright.sync_api import Locator, expect

from tests.browser.gestures import ASIA, button, choose_from_file_menu, monitor, network, open_table
from tests.browser.lab import Lab, open_lab
from tests.browser.servers import ROOT, chromium, find_chromium

DOCS = ROOT / "docs"
SCENES: dict[str, Callable[[Lab], Locator]] = {}


def scene(stage: Callable[[Lab], Locator]) -> Callable[[Lab], Locator]:
    """A scene sets the product up, and returns the part to picture. The file is named after it."""
    SCENES[stage.__name__] = stage
    return stage


def code_of(page: str) -> str:
    """A page's first example, so that its picture shows what the reader gets."""
    return re.findall(r"```python\n(.*?)```", (DOCS / page).read_text(encoding="utf-8"), re.DOTALL)[0]


def ask(bench: Locator, question: str) -> Locator:
    button(bench, "Analyse").click()
    bench.get_by_role("combobox", name="Question").select_option(question)
    return bench.get_by_role("region", name="Analysis")


@scene
def workbench(lab: Lab) -> Locator:
    bench = lab.show(ASIA)
    for finding in "smoke = yes", "dysp = yes", "xray = yes":
        button(bench, finding).click()
        expect(button(bench, finding)).to_have_attribute("aria-pressed", "true")
    return bench


@scene
def cliques(lab: Lab) -> Locator:
    return lab.show("jt.Workbench(jt.examples.asia()).pane('cliques', height=340)")


@scene
def listing(lab: Lab) -> Locator:
    bench = lab.show("jt.Workbench(jt.examples.asia(), {'dysp': 'yes'}, height=400)")
    button(bench, "List").click()
    button(bench, "Pin lung").click()
    bench.get_by_role("combobox", name="Order of the list").select_option("tells")
    return bench


@scene
def table(lab: Lab) -> Locator:
    bench = lab.show(code_of("models.md"), "jt.Workbench(net, height=340)")
    open_table(bench, "Wet")
    return bench


@scene
def numbers(lab: Lab) -> Locator:
    bench = lab.show(nbformat.read(ROOT / "notebooks/08-cost-risk.ipynb", 4).cells[1].source)
    button(bench, "Ground = soft").click()
    return bench


@scene
def analysis(lab: Lab) -> Locator:
    bench = lab.show("jt.Workbench(jt.examples.asia(), {'asia': 'yes', 'dysp': 'yes'})")
    ask(bench, "tests").get_by_role("combobox", name="Target").select_option("lung")
    expect(monitor(bench, "xray")).to_contain_text("bits")
    return bench


@scene
def learning(lab: Lab) -> Locator:
    bench = lab.show(code_of("learning.md"), "jt.Workbench(learnt, height=520)")
    expect(bench).to_contain_text("direction unknown")
    expect(ask(bench, "prediction").get_by_role("table", name="Scores")).to_be_visible()
    return bench


@scene
def fitting(lab: Lab) -> Locator:
    bench = lab.show(code_of("fitting.md"), "jt.Workbench(net, height=400)")
    with lab.page.expect_file_chooser() as chooser:
        choose_from_file_menu(bench, "Fit from CSV")
    chooser.value.set_files(lab.folder / "days.csv")
    expect(bench.get_by_role("radiogroup", name="Method")).to_be_visible()
    return bench


@scene
def causes(lab: Lab) -> Locator:
    bench = lab.show(
        code_of("causes.md"), "jt.Workbench(jt.fit(arcs, stones, weights='count').network, height=460)"
    )
    panel = ask(bench, "doing")
    panel.get_by_role("combobox", name="Target").select_option("Cured")
    panel.get_by_role("combobox", name="Treatment").select_option("Surgery")
    panel.get_by_role("combobox", name="State of the target").select_option("yes")
    expect(panel.get_by_role("table", name="All cases")).to_be_visible()
    return bench


@scene
def decisions(lab: Lab) -> Locator:
    bench = lab.show("jt.Workbench(jt.examples.oil_wildcatter())")
    monitor(bench, "Drill").hover()
    button(bench, "Policy of Drill").click()
    expect(bench.get_by_role("table", name="Policy of Drill")).to_be_visible()
    return bench


@scene
def approximation(lab: Lab) -> Locator:
    bench = lab.show("jt.Workbench(jt.examples.grid(3), height=460)")
    button(ask(bench, "methods"), "Run the methods").click()
    expect(bench.get_by_role("row", name="gibbs")).to_be_visible()
    button(bench, "mean-field").click()
    return bench


@scene
def lesson(lab: Lab) -> Locator:
    first_message = "lesson.step = [step.phase for step in lesson.trace].index('Collect')"
    return lab.show(f"{code_of('lessons.md')}{first_message}\nlesson.height = 480\nlesson")


@scene
def page(lab: Lab) -> Locator:
    lab.run(code_of("sharing.md"))
    tab = lab.page.context.new_page()
    tab.set_viewport_size({"width": 1040, "height": 620})
    tab.goto((lab.folder / "asia.html").as_uri())
    expect(network(tab)).to_be_visible()
    return tab.locator(".jt")


def save(part: Locator, path: Path) -> None:
    part.page.mouse.move(0, 0)
    expect(part.locator("[aria-busy=true]")).to_have_count(0)
    # The bars glide, and the clique tree's marks come a moment after a click.
    part.page.wait_for_timeout(2000)
    picture = Image.open(BytesIO(part.screenshot())).convert("RGB")
    # A palette keeps the file small, and this method keeps the rare colours of small marks.
    picture.quantize(256, Image.Quantize.MAXCOVERAGE, dither=Image.Dither.NONE).save(path, optimize=True)


def main(names: list[str]) -> None:
    screen = {"viewport": {"width": 1180, "height": 1300}, "device_scale_factor": 1.5}
    with (
        chromium(find_chromium()) as browser,
        tempfile.TemporaryDirectory() as folder,
        open_lab(browser, Path(folder), **screen) as lab,
    ):
        for name in names or SCENES:
            save(SCENES[name](lab), DOCS / "images" / f"{name}.png")


if __name__ == "__main__":
    main(sys.argv[1:])

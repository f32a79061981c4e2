"""The workbench outside JupyterLab."""

import ipywidgets
import pytest
from playwright.sync_api import expect

from tests.browser.gestures import add_variable, button, link_count, network
from tests.browser.lab import VIEWPORT, Lab, jupyter, write_notebook
from tests.browser.readings import expect_reading
from tests.browser.servers import server

MARIMO_APP = """
import marimo

app = marimo.App(width="full")


@app.cell
def _():
    import jt_widgets as jt

    bench = jt.Workbench(jt.examples.asia())
    bench
    return
"""


@pytest.fixture
def page(browser):
    with browser.new_context(viewport=VIEWPORT) as context:
        yield context.new_page()


def use(page, source):
    """Observe, read a marginal and draw, with Cytoscape from the given source."""
    bench = page.locator(".jt")
    expect(network(bench).locator(".jt-links")).to_have_attribute("data-source", source, timeout=90_000)
    button(bench, "asia = yes").click()
    button(bench, "dysp = yes").click()
    expect_reading(bench, "bronc = yes", "81.1%")
    assert link_count(network(bench)) == 8
    add_variable(bench, "cough", 40, 300)


def test_notebook_7(page, tmp_path):
    with jupyter(tmp_path, "notebook") as (address, token):
        page.goto(f"{address}/notebooks/test.ipynb?token={token}")
        Lab(page, tmp_path).cells("jt.Workbench(jt.examples.asia())")
        use(page, "ipycytoscape")


def test_voila(page, tmp_path):
    write_notebook(tmp_path / "app.ipynb", ["import jt_widgets as jt; jt.Workbench(jt.examples.asia())"])
    with server(
        tmp_path, "voila", "app.ipynb", "--no-browser", "--Voila.ip=127.0.0.1", "--port={port}"
    ) as address:
        page.goto(address, timeout=90_000)
        use(page, "ipycytoscape")
    assert not list(tmp_path.rglob("*.jt.json"))


@pytest.mark.skipif(ipywidgets.__version__.startswith("7."), reason="marimo needs ipywidgets 8")
def test_marimo_gets_the_bundled_cytoscape(page, tmp_path, monkeypatch):
    monkeypatch.setenv("MARIMO_SKIP_UPDATE_CHECK", "1")
    (tmp_path / "app.py").write_text(MARIMO_APP)
    with server(
        tmp_path, "marimo", "run", "app.py", "--headless", "--host=127.0.0.1", "--port={port}"
    ) as address:
        page.goto(address)
        use(page, "bundled")
    assert not list(tmp_path.rglob("*.jt.json"))


@pytest.mark.skipif(ipywidgets.__version__.startswith("7."), reason="marimo needs ipywidgets 8")
def test_a_visitor_cannot_paste_what_another_has_copied(browser, page, tmp_path, monkeypatch):
    monkeypatch.setenv("MARIMO_SKIP_UPDATE_CHECK", "1")
    (tmp_path / "app.py").write_text(MARIMO_APP)
    options = "--headless", "--host=127.0.0.1", "--port={port}"
    with server(tmp_path, "marimo", "run", "app.py", *options) as address, browser.new_page() as other:
        page.goto(address)
        use(page, "bundled")
        network(page.locator(".jt")).focus()
        for keys in "Control+c", "Control+v":
            page.keyboard.press(keys)
        expect(button(page.locator(".jt"), "cough copy 1 = yes")).to_be_attached()
        other.goto(address)
        bench = other.locator(".jt")
        expect(button(bench, "asia = yes")).to_be_visible(timeout=90_000)
        network(bench).focus()
        other.keyboard.press("Control+v")
        expect(bench).to_contain_text("Nothing has been copied yet")

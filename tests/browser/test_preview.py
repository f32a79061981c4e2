"""Between a large network's first answer and its whole one, every number on screen is right or absent."""

import pytest
from playwright.sync_api import expect

from tests.browser.gestures import button, network
from tests.browser.readings import READINGS

CLICKED, FAR = "R_APB_FORCE = x0", "L_MED_LAT_WA"
# Holds the kernel in its pause after the preview.
HOLD = """
import os, time
from jt_widgets.model.numerals import percentages
from jt_widgets.widgets import pane

def wait_for_gate(_):
    pane.sleep = time.sleep
    any(os.path.exists({gate!r}) or time.sleep(0.02) for _ in range(3000))
    if os.path.getsize({gate!r}):
        raise KeyboardInterrupt

def texts(evidence):
    marginals, states = bench.tree.query(evidence).marginals, bench.network.states
    return {{f"{{n}} = {{s}}": text for n in states for s, text in zip(states[n], percentages(marginals[n]))}}

pane.sleep = wait_for_gate
"""


def go_to(bench, name):
    bench.get_by_role("combobox", name="Find a variable").fill(name)
    bench.page.keyboard.press("Enter")
    expect(button(network(bench), name)).to_be_focused()


def shown(bench):
    rows = bench.locator(".jt-bar").evaluate_all(READINGS)
    assert len(rows) > 20
    return rows.items()


@pytest.fixture
def held(lab, models, tmp_path):
    """Two views of munin. The first was clicked, and has its preview."""
    gate, path = tmp_path / "gate", models / "bnlearn" / "munin.bif.gz"
    lab.show(f"bench = jt.Workbench({str(path)!r}, height=400); display(bench, bench)")
    first, second = lab.page.locator(".jt").nth(0), lab.page.locator(".jt").nth(1)
    lab.run(HOLD.format(gate=str(gate)))
    before, after = lab.value("[texts({}), texts({'R_APB_FORCE': 'x0'})]")
    for view in second, first:
        go_to(view, "R_APB_FORCE")
    button(first, CLICKED).click()
    expect(button(first, CLICKED)).to_have_attribute("aria-pressed", "true")
    yield first, second, before.items(), after.items(), gate
    gate.touch()


def test_the_view_is_answered_first_and_the_rest_follows(held):
    first, second, before, after, gate = held
    assert shown(first) <= after
    expect(first.get_by_role("status")).to_contain_text(CLICKED)
    probability = first.locator(".jt-status .jt-number").text_content()
    first.page.wait_for_timeout(400)
    expect(first.get_by_role("status")).not_to_contain_text("Waiting")
    assert shown(second) <= before
    expect(second.get_by_role("status")).to_contain_text("No findings")

    go_to(first, FAR)
    assert {text for _, text in shown(first)} == {"–"}
    gate.touch()
    expect(first.locator(".jt-frame")).to_have_attribute("aria-busy", "false")
    for view in first, second:
        expect(view.locator(".jt-status .jt-number")).to_have_text(probability)
        assert shown(view) <= after


def test_an_interrupted_click_takes_its_preview_back(lab, held):
    first, _, before, _, gate = held
    gate.with_suffix(".new").write_text("interrupt")
    gate.with_suffix(".new").rename(gate)
    expect(first.get_by_role("alert")).to_contain_text("KeyboardInterrupt")
    expect(button(first, CLICKED)).to_have_attribute("aria-pressed", "false")
    assert shown(first) <= before
    assert lab.value("dict(bench.evidence)") == {}

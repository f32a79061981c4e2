"""Keys and double-clicks reach what the user aimed at, and nothing else."""

import pytest
from playwright.sync_api import expect

from tests.browser.gestures import ASIA, button, centre, drag, network, open_table, title

CHANGED = "sorted(set(bench.network) ^ set(jt.examples.asia()))"


def press(lab, *keys):
    for key in keys:
        lab.page.keyboard.press(key)


def test_keys_act_on_the_pasted_copy_even_before_it_arrives(lab):
    bench = lab.show(ASIA)
    lab.run("import time; bench.observe(lambda change: time.sleep(0.2), 'network')")
    title(bench, "tub").click()
    press(lab, "Control+c", "Control+v", "F2", "T", "B", "Enter")
    expect(title(bench, "TB")).to_be_focused()
    assert lab.value(CHANGED) == ["TB"]
    press(lab, "Control+v", "t")
    expect(bench.get_by_role("region", name="Inspector")).to_contain_text("tub copy")
    expect(bench.get_by_role("textbox", name="Cell ")).to_be_focused()
    press(lab, "Escape", "Delete", "Control+v", "Delete", "F2")
    expect(bench.locator(".jt-monitor")).to_have_count(9)
    button(bench, "asia = yes").click()
    assert lab.value(CHANGED) == ["TB"]


def test_keys_act_on_what_is_highlighted(lab):
    bench = lab.show(ASIA)
    title(bench, "tub").click()
    button(bench, "smoke = yes").click()
    press(lab, "Backspace", "Delete")
    assert lab.value(CHANGED) == []
    press(lab, "F2")
    expect(network(bench).get_by_role("textbox", name="Name")).to_have_value("tub")
    press(lab, "Escape")
    for _ in range(2):
        title(bench, "lung").click(modifiers=["Shift"])
    press(lab, "Delete")
    assert lab.value(CHANGED) == ["tub"]
    title(bench, "xray").click()
    x, y = centre(title(bench, "asia"))
    drag(lab.page, (x, y), (x + 20, y))
    press(lab, "Delete")
    assert lab.value(CHANGED) == ["tub", "xray"]


FOUR = "jt.BayesianNetwork([jt.Node(n, list('wxyz'), list('ABC') if n == 'D' else []) for n in 'ABCD'])"


def double_click(lab, control, pause):
    """With a pause, the second click finds whatever the first has put in that place."""
    lab.page.mouse.move(*centre(control))
    for count in 1, 2:
        lab.page.mouse.down(click_count=count)
        lab.page.mouse.up(click_count=count)
        if pause:
            lab.value("0")


@pytest.mark.parametrize("pause", [False, True])
def test_a_double_click_removes_one_thing(lab, pause):
    bench = lab.show(f"bench = jt.Workbench({FOUR}, dict.fromkeys('ABC', 'w'), height=600); bench")
    double_click(lab, button(bench, "Retract A"), pause)
    open_table(bench, "D")
    bench.get_by_role("tab", name="States and parents").click()
    for name in "Remove state w", "Remove parent A":
        double_click(lab, button(bench, name), pause)
    left = "[list(bench.evidence), bench.network['D'].states, bench.network['D'].parents]"
    assert lab.value(left) == [["B", "C"], ["x", "y", "z"], ["B", "C"]]
    expect(bench.locator(".jt-note.is-error")).to_have_count(0)


def test_a_double_click_removes_one_factor(lab):
    factors = "[jt.Factor(['A'], [1, n]) for n in (2, 3, 4)]"
    bench = lab.show(
        f"bench = jt.Workbench(jt.MarkovNetwork([jt.Variable('A', ['a', 'b'])], {factors})); bench"
    )
    open_table(bench, "A")
    double_click(lab, bench.get_by_role("button", name="Remove"), pause=True)
    assert lab.value("len(bench.network.factors)") == 2

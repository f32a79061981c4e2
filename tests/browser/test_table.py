import pytest
from playwright.sync_api import expect

from tests.browser.gestures import ASIA, button, monitor, open_table, title
from tests.browser.readings import expect_reading


def test_typing_flags_a_row_until_it_is_valid(lab):
    bench, keys = lab.show(ASIA), lab.page.keyboard
    open_table(bench, "bronc")
    keys.type("90%")
    keys.press("Tab")
    expect(bench.get_by_role("table")).to_contain_text("sum 1.3")
    expect(monitor(bench, "bronc")).to_contain_text("1 unfinished row")
    expect_reading(bench, "bronc = yes", "45.0%")
    title(bench, "lung").click()
    open_table(bench, "bronc")
    expect(bench.get_by_role("cell").nth(1)).to_have_text("0.9")
    keys.press("ArrowRight")
    keys.press("=")
    expect_reading(bench, "bronc = yes", "60.0%")
    keys.press("ArrowDown")
    keys.press("Home")
    keys.type("1/3")
    keys.press("Tab")
    keys.type("1,0\n")
    button(bench, "Normalise").click()
    assert lab.value("bench.network['bronc'].table.ravel().tolist()") == pytest.approx([0.9, 0.1, 0.25, 0.75])


def test_text_that_is_no_number_stays_to_be_mended(lab):
    bench = lab.show(ASIA)
    open_table(bench, "bronc")
    lab.page.keyboard.type("o.5\n")
    expect(bench.get_by_role("alert")).to_contain_text("'o.5' in row 1")
    expect(bench.get_by_role("cell", name="o.5")).to_be_visible()


def test_typed_text_survives_a_click_elsewhere(lab):
    bench = lab.show(ASIA)
    open_table(bench, "bronc")
    lab.page.keyboard.type("0.25")
    title(bench, "lung").click()
    expect(monitor(bench, "bronc")).to_contain_text("1 unfinished row")


def test_blocks_are_pasted_and_copied(lab):
    bench, keys = lab.show(ASIA), lab.page.keyboard
    open_table(bench, "dysp")
    lab.page.evaluate("navigator.clipboard.writeText('0,5\\t0,5\\r\\n25%\\t75%\\r\\n')")
    keys.press("ArrowDown")
    keys.press("Control+v")
    expect(bench.get_by_role("cell", name="0.75")).to_be_visible()
    keys.press("Shift+ArrowDown")
    keys.press("Shift+ArrowRight")
    keys.press("Control+c")
    assert lab.page.evaluate("navigator.clipboard.readText()").split() == ["0.5", "0.5", "0.25", "0.75"]
    button(bench, "Copy table").click()
    expect(bench.get_by_role("dialog")).to_contain_text("on the clipboard")
    assert lab.page.evaluate("navigator.clipboard.readText()").startswith("bronc\teither\tyes\tno")


def test_noisy_and_deterministic_kinds(lab):
    bench = lab.show(ASIA)
    open_table(bench, "either")
    button(bench, "Full table").click()
    bench.get_by_role("menuitem", name="Deterministic").click()
    bench.get_by_role("cell", name="○").last.click(force=True)
    expect_reading(bench, "either = yes", "100.0%")
    button(bench, "Undo").click()
    button(bench, "Deterministic").click()
    bench.get_by_role("menuitem", name="Noisy-OR").click()
    expect(bench.get_by_role("rowheader")).to_have_text(["lung = yes", "tub = yes", "Leak"])
    bench.get_by_role("textbox", name="Cell ").focus()
    lab.page.keyboard.press("Control+Home")
    lab.page.keyboard.type("0.5\n0.2\n10%\n")
    assert lab.value("bench.network['either'].table[0, 0, 0]") == pytest.approx(1 - 0.5 * 0.8 * 0.9)


def test_ten_thousand_rows_scroll_with_few_in_the_page(lab):
    nodes = "[*(jt.Node(n, range(10)) for n in 'ABCD'), jt.Node('E', ['y', 'n'], list('ABCD'))]"
    bench = lab.show(f"bench = jt.Workbench(jt.BayesianNetwork({nodes})); bench")
    open_table(bench, "E")
    lab.page.keyboard.press("Control+End")
    lab.page.keyboard.type("1")
    lab.page.keyboard.press("Shift+Tab")
    lab.page.keyboard.press("Delete")
    expect(bench.locator("tr[aria-rowindex='10001']")).to_be_in_viewport()
    assert bench.get_by_role("row").count() < 60
    assert lab.value("bench.network['E'].table[9, 9, 9, 9].tolist()") == [0, 1]


def test_a_noisy_rule_asks_which_state_is_off_and_shows_it(lab):
    nodes = (
        "[jt.Node('Season', ['winter', 'spring', 'summer']), jt.Node('Nose', ['dry', 'runny'], ['Season'])]"
    )
    bench = lab.show(f"bench = jt.Workbench(jt.BayesianNetwork({nodes})); bench")
    open_table(bench, "Nose")
    button(bench, "Full table").click()
    bench.get_by_role("menuitem", name="Noisy-OR").click()
    bench.get_by_label("Nose is off at").select_option("dry")
    bench.get_by_label("Season is off at").select_option("winter")
    button(bench, "Apply").click()
    expect(bench.get_by_text("Off: Nose = dry, Season = winter")).to_be_visible()
    bench.get_by_role("textbox", name="Cell ").focus()
    lab.page.keyboard.type("0.9\n0.3\n")
    expect_reading(bench, "Nose = runny", "40.0%")
    button(bench, "Change…").click()
    bench.get_by_label("Season is off at").select_option("summer")
    button(bench, "Apply").click()
    expect(bench.get_by_role("rowheader")).to_have_text(["Season = winter", "Season = spring", "Leak"])
    assert lab.value("bench.network['Nose'].table[:, 1].tolist()") == [0.3, 0.9, 0]

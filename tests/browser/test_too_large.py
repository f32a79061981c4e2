import re

from playwright.sync_api import expect

from tests.browser.gestures import ASIA, button, network
from tests.browser.readings import expect_reading

# A limit under which this grid fits only in slices.
GRID = """grid = jt.examples.grid(5, states=8); exact = jt.JunctionTree(grid)
bench = jt.Workbench(grid, memory_limit=3e6); bench"""


def test_a_model_that_is_too_large_shows_its_cost_and_waits_for_a_choice(lab):
    bench = lab.show(GRID)
    expect(bench.get_by_role("alert")).to_contain_text(re.compile("No answer.*largest clique"))
    expect_reading(bench, "X0_0 = 0", "–")
    bench.get_by_role("button", name="Show the worst clique").click()
    expect(network(bench).locator(".is-selected")).to_have_count(lab.value("bench.tree.width") + 1)

    button(bench, "conditioning").click()
    expect(bench.get_by_role("alert")).to_contain_text("Exact, by conditioning")
    assert lab.value("bench.posterior == exact.query()")
    expect_reading(bench, "X0_0 = 0", f"{lab.value('exact.query().flat[0]'):.1%}")


def test_approximate_bars_say_what_they_are(lab):
    bench = lab.show(GRID)
    button(bench, "gibbs").click()
    expect(bench.get_by_role("alert")).to_contain_text("Approximate: Gibbs sampling")
    expect(button(bench, "X0_0 = 0")).to_have_accessible_description(re.compile("standard error.*Gibbs"))
    expect_reading(bench, "X0_0 = 0", re.compile("≈.+%"))
    expect(network(bench).locator(".jt-error-bar")).to_have_count(200)
    button(bench, "loopy").click()
    expect(network(bench).locator(".jt-error-bar")).to_have_count(0)
    assert lab.value("[bench.posterior.exact, bench.posterior.method]") == [False, "loopy"]
    assert lab.serious_violations() == []


def test_methods_are_compared_with_the_exact_answer(lab):
    bench = lab.show(ASIA)
    button(bench, "Analyse").click()
    bench.get_by_role("combobox", name="Question").select_option("methods")
    button(bench, "Run the methods").click()
    error = lab.value("jt.compare_methods(bench.network)[0].largest_error")
    expect(bench.get_by_role("row", name="loopy").get_by_role("cell").nth(1)).to_have_text(f"{error:.2g}")
    button(bench, "loopy").click()
    expect(button(bench, "dysp = yes")).to_have_accessible_description(re.compile("loopy 43.9%"))
    button(bench, "smoke = yes").click()
    expect(button(bench, "Run the methods")).to_be_visible()


def test_what_can_be_afforded_has_exact_bars_and_the_rest_is_marked(lab):
    bench = lab.show("bench = jt.Workbench(jt.examples.random_network(80, seed=1), memory_limit=1e6); bench")
    answered = lab.value("len(bench.posterior)")
    assert 1 < answered < 80
    expect(bench.get_by_role("alert")).to_contain_text(f"Exact for {answered} of 80 variables")
    expect(network(bench).get_by_text("too costly")).to_have_count(80 - answered)
    name = lab.value("list(bench.posterior)[-1]")
    exact = lab.value(f"jt.JunctionTree(bench.network).query()['{name}']['0']")
    expect_reading(bench, f"{name} = 0", f"{exact:.1%}")

from playwright.sync_api import expect

from tests.browser.gestures import ASIA, button, link_count, monitor, network, open_table


def open_tab(bench, name):
    bench.get_by_role("tab", name=name).click()
    canvas = bench.get_by_role("region", name=name)
    canvas.locator(".jt-links canvas:visible").first.wait_for()
    return canvas


def test_marriages_and_fill_ins_are_marked(lab):
    bench = lab.show(ASIA)
    moral = open_tab(bench, "Moral graph")
    lab.page.wait_for_timeout(100)
    assert (link_count(moral), link_count(moral, ".marriage")) == (10, 2)
    open_tab(bench, "Triangulated graph")
    expect(bench.get_by_role("tabpanel")).to_contain_text("Width 2 · total size 40")
    expect(bench.get_by_role("tabpanel")).to_contain_text("1 fill-in")
    bench.get_by_role("combobox", name="Heuristic").select_option("min-weight")
    assert lab.value("bench.tree.strategy") == "min-weight"


def test_a_cliques_belief_follows_the_evidence(lab):
    bench = lab.show("bench = jt.Workbench(jt.examples.huang_darwiche(), order=list('HGFCBDEA')); bench")
    button(bench, "Clique A, B, D").click()
    values = bench.get_by_role("table", name="Belief table").locator("td:last-child")
    expect(values).to_have_text(["0.225", "0.025", "0.125", "0.125", "0.18", "0.02", "0.15", "0.15"])
    button(bench, "A = yes").click()
    expect(values).to_have_text(["0.45", "0.05", "0.25", "0.25", "0", "0", "0", "0"])


def test_hovering_lights_cliques_and_variables_across_linked_panes(lab):
    bench = lab.show(ASIA, "bench.pane('cliques', height=300)")
    pane = lab.page.locator(".jt").nth(1)
    monitor(bench, "tub").hover()
    expect(pane.locator(".is-clique.is-lit")).to_have_count(2)
    button(bench, "Clique either, xray").hover()
    expect(network(bench).locator(".is-lit .jt-title")).to_have_text(["either", "xray"])


def test_a_click_re_roots_the_tree(lab):
    bench = lab.show(ASIA)
    button(bench, "Clique asia, tub").hover()
    button(bench, "Root the tree at asia, tub").click()
    expect(bench.get_by_role("button", name="Clique ").first).to_have_accessible_name("Clique asia, tub")


def test_the_structure_moves_below_when_narrow_and_costs_nothing_when_hidden(lab):
    lab.page.set_viewport_size({"width": 700, "height": 1200})
    bench = lab.show(ASIA)
    above, below = (
        network(bench).bounding_box(),
        bench.get_by_role("region", name="Clique tree").bounding_box(),
    )
    assert below["y"] >= above["y"] + above["height"]
    button(bench, "Hide the structure").click()
    expect(button(bench, "Show the structure")).to_be_visible()
    assert lab.value("bench._structure") is None


def test_a_plain_cytoscape_widget_draws(lab):
    lab.cells("jt.Workbench(jt.examples.asia()).to_ipycytoscape('cliques')")
    lab.page.wait_for_function("document.querySelector('.custom-widget')?._cyreg?.cy.edges().length === 10")
    assert lab.page.locator(".custom-widget").evaluate("el => el._cyreg.cy.nodes().length") == 11


def test_the_dark_theme_reaches_the_canvas(lab):
    bench = lab.show(ASIA)
    lab.theme("Dark")
    expect(network(bench)).to_have_css("background-color", "rgb(21, 26, 33)")
    colour = (
        network(bench).locator(".jt-cytoscape").evaluate("el => el._cyreg.cy.edges().style('line-color')")
    )
    assert colour == "rgb(118,132,155)"


def test_eliminating_by_clicks_previews_costs_and_compares(lab):
    bench = lab.show(ASIA)
    graph, words = open_tab(bench, "Triangulated graph"), bench.get_by_role("tabpanel").get_by_role("status")
    button(graph, "either").hover()
    expect(words).to_have_text("Eliminating either first adds 8 fill-ins, with a clique of 64 cells.")
    assert link_count(graph, ".proposed") == 8
    button(graph, "either").click()
    expect(words).to_contain_text("So far: width 5, 8 fill-ins, 64 cells.")
    button(bench, "Compare").click()
    rows = bench.get_by_role("table", name="Orders compared").get_by_role("row")
    expect(rows.nth(1).get_by_role("cell").nth(1)).to_have_text("5")
    expect(rows.last.get_by_role("cell")).to_have_text(["least width (proven)", "2", "1", "40"])
    assert lab.value("[bench.tree.order[0], bench.tree.width]") == ["either", 5]
    button(graph, "either").click()
    assert lab.value("bench.tree.width") == 2


def test_a_lesson_opens_on_the_network_and_its_findings(lab):
    bench = lab.show(ASIA)
    button(bench, "xray = yes").click()
    button(bench, "Lesson").click()
    expect(bench.locator(".jt-nested")).to_contain_text("xray = yes")
    bench.locator(".jt-nested").get_by_role("button", name="Next").click()
    assert lab.value("bench._opened.widget.step") == 1
    button(bench, "Workbench").click()
    expect(button(bench, "xray = yes")).to_be_visible()
    assert lab.value("bench._opened") is None


def test_the_tree_is_back_in_view_after_the_inspector_covered_it(lab):
    bench = lab.show(ASIA)
    open_table(bench, "lung")
    button(bench, "Close the inspector").click()
    expect(button(bench, "Clique asia, tub")).to_be_in_viewport()

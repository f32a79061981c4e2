from playwright.sync_api import expect

import jt_widgets as jt
from tests.browser.gestures import button, choose_from_file_menu


def test_names_that_a_format_refuses_are_offered_identifiers(lab, tmp_path):
    bench = lab.show('jt.Workbench(jt.BayesianNetwork([jt.Node("Body temp", ["<b>", "ok"])]))')
    choose_from_file_menu(bench, "Save as")
    bench.get_by_role("combobox", name="Format").select_option(".xdsl")
    changes = bench.get_by_role("table", name="Changed names").get_by_role("cell")
    expect(changes).to_have_text(["Body temp", "Body_temp", "Body temp = <b>", "lt_b_gt"])
    button(bench, "Download").click()
    expect(bench.get_by_role("dialog").get_by_role("alert")).to_contain_text("cannot keep the variable")
    bench.get_by_role("checkbox", name="Make identifiers").check()
    with lab.page.expect_download() as started:
        button(bench, "Download").click()
    started.value.save_as(tmp_path / "a.xdsl")
    assert jt.load(tmp_path / "a.xdsl")["Body_temp"].label == "Body temp"

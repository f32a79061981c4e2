import pytest

import jt_widgets as jt
from jt_widgets.support.errors import RequestError
from jt_widgets.support.numbers import parse_number
from tests.editor.driver import Driver
from tests.support import AB, ODD_NAMES, binary_network, odd_network


@pytest.fixture
def ab():
    return Driver(binary_network(AB))


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("0.3", 0.3),
        ("0,3", 0.3),
        ("30%", 0.3),
        (" 30\u00a0% ", 0.3),
        ("1/3", 1 / 3),
        (".5", 0.5),
        ("1,5E-3", 0.0015),
        ("0,1%", 0.001),
    ],
)
def test_numbers_as_people_type_them(text, value):
    assert parse_number(text, "here") == value


@pytest.mark.parametrize(
    "text", ["abc", "-0.1", "nan", "inf", "1/0", "1e999", "=1+1", "0.1.2", "1e99999999", "1_0"]
)
def test_what_is_no_number_is_declined_with_its_cell(ab, text):
    with pytest.raises(jt.ModelError, match="row 2, column 'y'"):
        ab.type("B", 1, 0, text)
    assert not ab.editor.can_undo


def test_a_weight_that_may_hold_a_thousands_separator_is_not_guessed():
    with pytest.raises(jt.ModelError, match=r"could mean 1 or 1000"):
        Driver(jt.examples.misconception()).type(0, 0, 0, "1,000")


def test_a_row_that_misses_one_is_neither_used_nor_lost(ab):
    ab.type("B", 0, 0, "0.895")
    assert ab.read_table(table="B")["unfinished"] == [[0, pytest.approx(0.995)]]
    assert ab.posterior["B"]["y"] == pytest.approx(0.41)
    ab.rename(name="B", to="C")
    ab.move_state(name="A", state="y", by=1)
    ab.move_state(name="C", state="y", by=1)
    assert ab.grid("C")[1] == [pytest.approx(0.1), 0.895]
    ab.on("C", "complement", block=[1, 0, 1, 0])
    assert ab.grid("C")[1] == [0.105, 0.895]
    assert ab.posterior["C"]["y"] == pytest.approx(0.3 * 0.895 + 0.7 * 0.2)
    assert not ab.editor.document.unfinished


def test_normalise(ab):
    ab.paste("B", "3\t1\n1\t1")
    ab.on("B", "normalise", rows=[0, 1])
    assert ab.network["B"].table.tolist() == [[0.75, 0.25], [0.5, 0.5]]


@pytest.mark.parametrize(
    "text",
    [
        "0.6\t0.4\r\n0.25\t0.75\r\n",
        "\ufeff60%\t40%\n\n1/4\t3/4\n\t\n",
        "0,6;0,4\r0,25;0,75",
        "0.6 0.4\n0.25  0.75",
        "0.6,0.4\n0.25,0.75",
        "y\tn\n0.6\t0.4\n0.25\t0.75",
        "My table\n\n a \tN\tY\nn\t0.75\t0.25\nY\t0.4\t0.6\n",
    ],
)
def test_blocks_as_people_copy_them(ab, text):
    ab.paste("B", text)
    assert ab.network["B"].table.tolist() == [[0.6, 0.4], [0.25, 0.75]]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("1\t0\n1\t0\n1\t0", "3 rows and 2 columns"),
        ("1\t0\n1\tx", "'x' in row 2"),
        ("A\ty\tn\nmaybe\t1\t0", "has no state 'maybe'"),
        ("A\ty\tn\ny\t1\t0\ny\t0\t1", "repeats"),
        ("Other\ty\tn\nn\t1\t0\ny\t0\t1", "headings must be"),
    ],
)
def test_a_block_that_does_not_fit_changes_nothing(ab, text, words):
    with pytest.raises(jt.ModelError, match=words):
        ab.paste("B", text)
    assert not ab.editor.can_undo


def test_a_pasted_quote_that_is_never_closed_is_named(ab):
    with pytest.raises(jt.FormatError, match="Line 1 is not valid CSV"):
        ab.paste("B", '0.5\t"0.5\n')
    assert not ab.editor.can_undo


def test_a_copied_table_holds_no_formula_and_pastes_back():
    driver = Driver(odd_network())
    for name in ODD_NAMES:
        driver.type(name, 0, 0, "0.25")
        driver.type(name, 0, 1, "0.75")
        before, text = driver.network, driver.copy_table(table=name)
        assert not [cell for cell in text.replace("\r\n", "\t").split("\t") if cell.startswith("=")]
        driver.paste(name, "0.5\t0.5")
        driver.paste(name, text)
        assert driver.network == before


def test_an_edit_meant_for_another_shape_is_declined(ab):
    layout = ab.read_table(table="B")["layout"]
    ab.move_state(name="A", state="y", by=1)
    with pytest.raises(RequestError, match="changed shape"):
        ab.fill_cells(table="B", layout=layout, block=[0, 0, 0, 0], text="1")


def test_noisy_or_has_one_weight_per_cause_and_is_found_in_a_table():
    rule = jt.NoisyOr({"A": 0.8, "B": 0.4}, leak=0.1)
    noisy = binary_network("A=.5; B=.5; C|A,B=0,0,0,0").with_table("C", rule)
    driver = Driver(noisy.with_table("C", noisy["C"].table))
    driver.set_noisy(name="C", ranking=["y", "n"], off=[["A", "n"], ["B", "n"]])
    sheet = driver.read_table(table="C")
    assert (sheet["axes"], sheet["labels"]) == (["Cause"], [["A = y", "B = y", "Leak"]])
    assert driver.grid("C") == [[0.8], [0.4], [pytest.approx(0.1)]]
    driver.type("C", 1, 0, "50%")
    assert driver.network["C"].table[0, 0, 0] == pytest.approx(1 - 0.2 * 0.5 * 0.9)
    with pytest.raises(jt.ModelError, match="0 to 1"):
        driver.type("C", 0, 0, "80")


def test_deterministic_outcomes_are_chosen(ab):
    ab.set_table_kind(name="B", kind="deterministic")
    ab.on("B", "choose_outcome", row=1, column=0)
    assert ab.network["B"].definition == jt.Deterministic(["y", "y"])


def test_empty_rows_that_could_stand_for_table_rows_are_not_guessed():
    driver = Driver(jt.examples.asia())
    with pytest.raises(jt.ModelError, match="empty rows"):
        driver.paste("dysp", "0.2\t0.8\n\t\n0.4\t0.6")


def test_a_replaced_table_is_not_hidden_by_an_unfinished_row(ab):
    ab.type("B", 0, 0, "0.5")
    ab.editor.assign(ab.network.with_table("B", [[0.25, 0.75], [0.1, 0.9]]))
    assert "replaced an unfinished row" in ab.editor.notice.text
    assert ab.grid("B")[0] == [0.25, 0.75]


def weather():
    season = jt.Node("Season", ["winter", "spring", "summer"], table=[0.5, 0.3, 0.2])
    return Driver(jt.BayesianNetwork([season, jt.Node("Sun", ["yes", "no"], ["Season"])]))


@pytest.mark.parametrize(
    "text",
    [
        "\tyes\tno\nspring\t.1\t.9\nsummer\t.02\t.98\nwinter\t.3\t.7",
        ",no,yes\nspring,.9,.1\nsummer,.98,.02\nwinter,.7,.3\n",
        "no\tyes\nspring\t.9\t.1\nsummer\t.98\t.02\nwinter\t.7\t.3",
        "       yes  no\nspring .1  .9\nsummer .02 .98\nwinter .3  .7",
        "spring\t.1\t.9\nsummer\t.02\t.98\nwinter\t.3\t.7",
        "\tSeason\tyes\tno\n0\tspring\t.1\t.9\n1\tsummer\t.02\t.98\n2\twinter\t.3\t.7",
    ],
)
def test_pasted_rows_follow_their_labels(text):
    driver = weather()
    driver.paste("Sun", text)
    assert driver.posterior["Sun"]["yes"] == pytest.approx(0.184)


def test_pasted_labels_that_are_numbers():
    driver = Driver(jt.BayesianNetwork([jt.Node("A", [1, 0]), jt.Node("B", [1, 0], ["A"])]))
    driver.paste("B", "\t0\t1\n0.0\t.75\t.25\n1.0\t.5\t.5")
    assert driver.grid("B") == [[0.5, 0.5], [0.25, 0.75]]


def test_pasted_labels_that_do_not_fit_are_refused():
    with pytest.raises(jt.ModelError, match="no state 'autumn'"):
        weather().paste("Sun", "\tyes\tno\nautumn\t.1\t.9")
    with pytest.raises(jt.ModelError, match="could belong to 'bronc', 'either'"):
        Driver(jt.examples.asia()).paste("dysp", "\t\tyes\tno\nyes\tno\t.1\t.9")


@pytest.mark.parametrize(
    ("text", "grid"),
    [
        ("1,0\n0,1", [[1, 0], [0, 1]]),
        ("y,n\r\n0,1\r\n0,1", [[0, 1], [0, 1]]),
        ("1, 0\n0.5, 0.5", [[1, 0], [0.5, 0.5]]),
        ('"0,5","0,5"\n"1","0"', [[0.5, 0.5], [1, 0]]),
        ("0,5 0,5\n1 0", [[0.5, 0.5], [1, 0]]),
        ("0,3\n0,1", [[0.3, pytest.approx(0.1)], [0.1, 0.8]]),
    ],
)
def test_commas_between_cells_and_in_numbers(ab, text, grid):
    ab.paste("B", text)
    assert ab.grid("B") == grid


def test_commas_that_could_be_either_are_not_guessed(ab):
    for driver, table, text in [(ab, "B", "0,1\n0,1"), (Driver(jt.examples.misconception()), 0, "3,1\n1,2")]:
        with pytest.raises(jt.ModelError, match="two cells or one number"):
            driver.paste(table, text)


def test_the_editor_asks_for_an_off_state_and_lets_it_change():
    driver = weather()
    assert driver.read_meaning(name="Sun")["parents"][0]["off"] is None
    with pytest.raises(RequestError, match="choose again"):
        driver.set_noisy(name="Sun", ranking=["yes", "no"], off=[])
    driver.set_noisy(name="Sun", ranking=["yes", "no"], off=[["Season", "winter"]])
    assert driver.read_table(table="Sun")["labels"][0] == [
        "Season = spring",
        "Season = summer",
        "Leak",
    ]
    driver.paste("Sun", "0,5\n0,75\n0")
    assert driver.network["Sun"].table[:, 0].tolist() == [0, 0.5, 0.75]
    driver.set_noisy(name="Sun", ranking=["no", "yes"], off=[["Season", "summer"]])
    assert driver.network["Sun"].table[:, 1].tolist() == [0.75, 0.5, 0]
    meaning = driver.read_meaning(name="Sun")
    assert (meaning["ranking"], meaning["parents"][0]["off"]) == (["no", "yes"], "summer")

"""Untidy tables, which `learn`, `fit`, `query_many` and both dialogs must all read alike."""

import io
import warnings
from base64 import b64encode
from zipfile import ZipFile

import numpy as np
import openpyxl
import pandas as pd
import polars as pl
import pytest

import jt_widgets as jt
from jt_widgets.io.tables import read_table
from tests.editor.driver import Driver

ROWS = [
    ("yes" if n % 3 else "no", "north" if n < 20 else "south", 3000 + 37 * (n * 7 % 40)) for n in range(40)
]
HEADER = ("ill", "site", "mass")


def csv(rows, header=HEADER, separator=","):
    return "".join(separator.join(map(str, row)) + "\n" for row in [header, *rows]).encode()


def total(rows, *labels):
    return (*labels, sum(row[-1] for row in rows))


def with_cells(column, cell, rows=(3, 17, 25)):
    return [(*row[:column], cell, *row[column + 1 :]) if n in rows else row for n, row in enumerate(ROWS)]


def states_of(cells, **options):
    return tuple(jt.learn({"x": cells * 12, "y": ["a", "b"] * 6 * len(cells)}, **options).network["x"].states)


def upload(data, marks="", as_written=False, encoding=None):
    return {
        "file_name": "a.csv",
        "base64": b64encode(data).decode(),
        "reading": [marks, as_written, encoding],
    }


def learnt_in_dialog(data, *reading):
    driver = Driver(jt.BayesianNetwork())
    number = driver.load_table(purpose="learning", sheet=None, **upload(data, *reading))["number"]
    refusal = driver.learn_table(
        number=number, choices=[], target=None, keeps_drawn=False, is_classifier=False
    )
    return refusal or driver.network


def fitted_in_dialog(network, data, *reading):
    driver = Driver(network)
    options = {"method": "smoothing", "amount": "1", "weights": None, "hidden": [], "columns": []}
    number = driver.load_table(purpose="fitting", sheet=None, **upload(data, *reading))["number"]
    return driver.fit_upload(number=number, **options) or driver.network


def scores(network, data, **options):
    with warnings.catch_warnings(action="ignore"):
        found = jt.JunctionTree(network).query_many(data, [], evidence_probability=True, **options)
    return [number for number in found["evidence_probability"] if not np.isnan(number)]


NORTH, SOUTH = ROWS[:20], ROWS[20:]
# Each is an untidy table, the rows that it means, and its gap marks.
UNTIDY = {
    **{
        f"a last row of {label or 'no label'}": (csv([*ROWS, total(ROWS, label, "")]), ROWS, None)
        for label in ("Total", "Summe", "All", "Yhteensä", "")
    },
    "a total on top": (csv([total(ROWS, "Total", ""), *ROWS]), ROWS, None),
    "a subtotal": (csv([*NORTH, total(NORTH, "Subtotal", "north"), *SOUTH]), ROWS, None),
    "subtotals with no label": (
        csv([*NORTH, total(NORTH, "", ""), *SOUTH, total(SOUTH, "", "")]),
        ROWS,
        None,
    ),
    "subtotals and a total": (
        csv(
            [
                *NORTH,
                total(NORTH, "", "north total"),
                *SOUTH,
                total(SOUTH, "", "south total"),
                total(ROWS, "All", ""),
            ]
        ),
        ROWS,
        None,
    ),
    "a code": (csv(with_cells(2, -999)), with_cells(2, ""), [-999]),
    "a dash among numbers": (csv(with_cells(2, "-")), with_cells(2, ""), ["-"]),
    "a dash among words": (csv(with_cells(1, "-")), with_cells(1, ""), ["-"]),
    "one padded cell": (csv(with_cells(1, "north ", [3])), ROWS, None),
    "a stray stop": (csv(with_cells(1, "north.", [3])), ROWS, None),
    "full-width letters": (csv(with_cells(1, "\uff4e\uff4f\uff52\uff54\uff48", [3])), ROWS, None),
    "truth values": (csv(with_cells(0, "N", [3, 6])[:7] + with_cells(0, "TRUE", [7])[7:]), ROWS, None),
}


@pytest.mark.parametrize(("data", "meant", "gaps"), UNTIDY.values(), ids=UNTIDY)
def test_every_reader_takes_an_untidy_table_for_the_tidy_one(data, meant, gaps):
    network, marks = jt.learn(csv(meant)).network, ", ".join(map(str, gaps or ()))
    fitted = jt.fit(network, csv(meant)).network
    for table in (data, pd.read_csv(io.BytesIO(data)), pl.read_csv(data)):
        assert jt.learn(table, gaps=gaps).network == network
        assert jt.fit(network, table, gaps=gaps).network == fitted
        assert scores(network, table, gaps=gaps) == pytest.approx(scores(network, csv(meant)))
    assert learnt_in_dialog(data, marks).nodes == network.nodes
    assert fitted_in_dialog(network, data, marks).nodes == fitted.nodes


IN_DOUBT = {
    "line 5, column 'mass': '-999' could be a value or": csv(with_cells(2, -999)),
    "line 5, column 'mass': '99999' could be a value or": csv(with_cells(2, 99999)),
    "line 5, column 'mass': '-' could be a value or": csv(with_cells(2, "-")),
    "line 5, column 'site': '-' .* gap": csv(with_cells(1, "-")),
    "line 5, column 'site': 'norht'": csv(with_cells(1, "norht", [3])),
    "line 2, column 'mass': '3.000' could mean 3 or 3000": csv(
        [(ill, site, f"{mass / 1000:.3f}", "45,5") for ill, site, mass in ROWS], (*HEADER, "bill"), ";"
    ),
    "no header": csv([(n % 5, n % 4, n) for n in range(40)], (2, 2, 7)),
}


@pytest.mark.parametrize(("message", "data"), IN_DOUBT.items(), ids=IN_DOUBT)
def test_every_reader_asks_about_the_same_cell(message, data):
    network = jt.learn(csv(ROWS)).network

    def in_dialog(ask, *arguments):
        raise jt.Error(ask(*arguments))

    for read in (
        lambda: jt.learn(data),
        lambda: jt.fit(network, data),
        lambda: scores(network, data),
        lambda: in_dialog(learnt_in_dialog, data),
        lambda: in_dialog(fitted_in_dialog, network, data),
    ):
        with pytest.raises(jt.Error, match=message):
            read()


def test_a_sum_row_keeps_its_place_among_the_scores_and_is_named():
    network, data = jt.learn(csv(ROWS)).network, UNTIDY["a subtotal"][0]
    with pytest.warns(UserWarning, match="Skipped line 22"):
        found = jt.JunctionTree(network).query_many(data, ["ill"])
    assert np.flatnonzero(np.isnan(found["ill=yes"])).tolist() == [20]
    assert not any(found["impossible"])
    assert "Skipped line 22" in jt.fit(network, data).summary


def test_a_total_may_be_the_only_number_with_a_thousands_point():
    assert read_table(csv([*ROWS, ("Summe", "", f"{total(ROWS)[0] / 1000:.3f}")])).skipped == (40,)


def test_the_margins_of_a_table_of_counts_are_no_cases():
    frame = pd.DataFrame(ROWS, columns=HEADER)
    counts = pd.crosstab(frame["ill"], frame["site"], margins=True).stack().reset_index(name="n")
    assert jt.learn(counts, weights="n").fit.cases == 40


def test_rows_that_only_look_like_sums_are_cases():
    assert not read_table(csv([("a", 10), ("b", 20), ("c", 20), ("d", 50)], ("kind", "n"))).skipped
    assert read_table(csv([("All Saints", "", 5), *ROWS, ("Total", "", 5 + total(ROWS)[0])])).skipped == (41,)
    random = np.random.default_rng(0)
    for _ in range(200):
        columns = {"who": random.choice(["all", "some", "none", ""], 20)}
        assert not read_table(columns | {n: random.integers(n - 1, 4, 20) for n in range(3)}).skipped
    network = jt.BayesianNetwork([jt.Node("mark", ["good", "average"])])
    assert jt.fit(network, b"mark\ngood\ngood\naverage\n").rows == 3


def test_a_code_can_be_a_value_or_a_gap_in_one_column():
    data = csv(with_cells(2, -999))
    assert jt.learn(data, gaps=[]).fit.gaps == jt.learn(data, gaps={"mass": []}).fit.gaps == 0
    assert learnt_in_dialog(data, "", True).nodes == jt.learn(data, gaps=[]).network.nodes
    assert read_table({"a": [1, 9], "b": [9, 1]}, gaps={"A": 9}).filled_rows(["a"]).tolist() == [True, False]
    assert read_table({"a": [1, 9], "b": [9, 1]}, gaps={"A": 9}).filled_rows(["b"]).all()
    assert jt.validate(jt.learn(data, "ill", gaps=[-999]), data).unknown_cells == 0


def test_na_among_regions_is_asked_about():
    with pytest.raises(jt.EvidenceError, match="'NA' could be a value or"):
        states_of(["NA", "EU", "APAC"])
    assert states_of(["NA", "EU", "APAC"], gaps=[]) == ("APAC", "EU", "NA")
    assert states_of(["NA", "EU", "APAC"], gaps=["NA"]) == ("APAC", "EU")
    assert states_of(["NA", "YES", "NO"]) == ("NO", "YES")


@pytest.mark.parametrize(
    "states",
    [
        ("*", "**", "***"),
        ("001", "01", "1"),
        ("-", "+"),
        ("F", "N", "T"),
        ("<20", "20-34", "35-49", ">65"),
        ("Under 18", "18 to 64", "65+", "Unknown"),
        ("none", "< $5,000", "$5,000-$9,999", "$10-20k", "over $20k"),
    ],
)
def test_states_stay_apart_and_in_order(states):
    assert states_of(sorted(states, reverse=True)) == states


@pytest.mark.parametrize(
    "make",
    [
        lambda codes: csv([(code or "", "a") for code in codes], "xy"),
        lambda codes: pd.DataFrame({"x": pd.array(codes, "Int64")}),
        lambda codes: pd.DataFrame({"x": list(filter(None, codes))}),
        lambda codes: pl.DataFrame({"x": codes}),
    ],
)
def test_long_codes_stay_apart(make):
    codes = [2**53, 2**53 + 1, 2**53 + 2]
    node = jt.learn(make([*codes, None] * 10)).network["x"]
    assert tuple(node.states) == tuple(map(str, codes))
    assert node.table == pytest.approx([1 / 3] * 3)


def test_an_empty_line_in_a_single_column_is_a_row():
    tree = jt.JunctionTree(jt.examples.asia())
    found = tree.query_many(b"xray\nyes\n\nno\n\n", ["xray"])["xray=yes"]
    assert found == pytest.approx([1, tree.query()["xray"]["yes"], 0])


@pytest.mark.parametrize(("true", "false"), [("TRUE", "FALSE"), ("Y", "n"), (True, np.False_), ("t", "F")])
def test_truth_values_match_yes_and_no(true, false):
    tree = jt.JunctionTree(jt.examples.asia())
    assert tree.query_many({"xray": [true, false]}, ["xray"])["xray=yes"] == (1, 0)
    assert [tree.query({"xray": value})["xray"]["yes"] for value in (true, false)] == [1, 0]


def test_letters_that_are_codes_are_no_truth_values():
    for states in ("ACGTN", "FM"):
        with pytest.raises(jt.ModelError):
            jt.Variable("x", list(states)).state("no")


def test_merged_cells_hold_for_each_row_and_column():
    book, file = openpyxl.Workbook(), io.BytesIO()
    for row in (["a", "b", "c"], ["p", "q", "r"], [None, "s", None]):
        book.active.append(row)
    book.active.merge_cells("A2:A3")
    book.active.merge_cells("B3:C3")
    book.save(file)

    def cell(text, span=""):
        return (
            f'<table:table-cell office:value-type="string" {span}><text:p>{text}</text:p></table:table-cell>'
        )

    covered = "<table:covered-table-cell/>"
    rows = [
        cell("a") + cell("b") + cell("c"),
        cell("p", 'table:number-rows-spanned="2"') + cell("q") + cell("r"),
        covered + cell("s", 'table:number-columns-spanned="2"') + covered,
    ]
    spaces = " ".join(
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
        for name in ("office", "table", "text")
    )
    with ZipFile(ods := io.BytesIO(), "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest/>")
        archive.writestr(
            "content.xml",
            f'<office:document-content {spaces}><office:body><office:spreadsheet><table:table table:name="S">'
            + "".join(f"<table:table-row>{row}</table:table-row>" for row in rows)
            + "</table:table></office:spreadsheet></office:body></office:document-content>",
        )
    for content in (file, ods):
        table = read_table(content.getvalue())
        assert ["".join(table[name].raw.by_row()) for name in "abc"] == ["pp", "qs", "rs"]


def test_an_assumed_code_page_is_named_and_another_can_be_chosen():
    data = ("x,y\n" + "да,a\nжил,b\n" * 10).encode("cp1251")
    learnt = jt.learn(data)
    assert "as Windows-1252" in learnt.summary
    assert "as Windows-1252" in jt.fit(learnt.network, data).summary
    assert Driver(learnt.network).load_table(purpose="fitting", sheet=None, **upload(data))[
        "isEncodingAssumed"
    ]
    assert learnt_in_dialog(data, "", False, "Windows-1251")["x"].states == ("да", "жил")
    assert not jt.learn(data.decode("cp1251").encode()).notes

"""What the columns mean: variables, counts, or nothing."""

import io
from base64 import b64encode

import numpy as np
import pandas as pd
import polars as pl
import pytest

import jt_widgets as jt
from tests.editor.driver import Driver
from tests.support import AB, binary_network

A = binary_network("A=.5")
COUNTED = pd.DataFrame({"A": ["y", "n"], "count": [90, 10]}, ["first", "second"])


def chance(data, **options):
    return jt.fit(A, data, prior=0, **options).network["A"].table[0]


@pytest.mark.parametrize("name", ["smoke", "dysp"])
def test_a_misspelt_column_is_refused_until_it_is_explained(name):
    asia = jt.examples.asia()
    right = pd.DataFrame(asia.sample(50, seed=0))
    data = right.rename(columns={name: "other"})
    with pytest.raises(jt.EvidenceError, match=f"'{name}'.*'other'.*hidden="):
        jt.fit(asia, data)
    assert jt.fit(asia, data, columns={"other": name}) == jt.fit(asia, right)
    without = jt.fit(asia, right.drop(columns=name)).network
    assert jt.fit(asia, data, hidden=[name]).network == jt.fit(asia, right, hidden=name).network == without
    with pytest.raises(jt.EvidenceError, match="reset_index"):
        jt.fit(asia, right.set_index(name))


@pytest.mark.parametrize("heading", ["count", "N", "Freq", "weight", "n_cases", "rowCount", "size", "len", 0])
def test_a_column_like_counts_is_refused_beside_distinct_rows(heading):
    data = COUNTED.rename(columns={"count": heading})
    with pytest.raises(jt.EvidenceError, match=f"weights='{heading}'"):
        chance(data)
    assert (chance(data, weights=heading), chance(data, weights=1)) == (0.9, 0.5)


def test_counts_that_are_split_by_another_column_are_still_in_doubt():
    with pytest.raises(jt.EvidenceError, match="weights='Freq'"):
        chance({"A": list("ynyn"), "Sex": list("ffmm"), "Freq": [5, 6, 7, 8]})


@pytest.mark.parametrize(
    "data",
    [
        {"A": list("ynyn"), "id": range(4), "weight": [70, 80, 70, 65]},
        {"A": list("yn"), "county": [1, 2]},
        {"A": list("yn"), "weight": ["heavy", "light"]},
    ],
)
def test_other_columns_are_no_counts(data):
    assert chance(data) == 0.5


@pytest.mark.parametrize(
    ("data", "weights"),
    [
        (io.StringIO("A;count\ny;4,5\n;\nn;0,5\n"), "count"),
        (pl.from_dict(COUNTED.to_dict("list")), "count"),
        (COUNTED.to_dict("records"), np.array([9, 1])),
        (COUNTED, COUNTED["count"][::-1]),
        (dict(COUNTED.items()), COUNTED["count"][::-1]),
        (COUNTED, pd.Series({"third": 5, "second": 1, "first": 9})),
    ],
)
def test_weights_in_every_form(data, weights):
    assert chance(data, weights=weights) == pytest.approx(0.9)


def test_weights_are_repeated_rows_in_em_too():
    effect = jt.Node("C", ["yes", "no"], ["A"], jt.NoisyOr({"A": 0.8}, leak=0.1))
    copy = jt.Node("D", ["yes", "no"], ["C"], jt.Deterministic(["yes", "no"]))
    network = jt.BayesianNetwork([jt.Node("A", ["yes", "no"]), effect, copy])
    rows = [("yes", "yes", "yes"), ("no", None, "no"), (None, "yes", None), ("no", "yes", "no")]
    data, counts = pd.DataFrame(rows, columns=list("ACD")), [5, 7, 3, 0]
    weighted = jt.fit(network, data, weights=counts, tolerance=1e-13)
    repeated = jt.fit(network, data.loc[data.index.repeat(counts)], tolerance=1e-13)
    np.testing.assert_allclose(weighted.network["C"].table, repeated.network["C"].table)
    np.testing.assert_allclose(weighted.log_likelihoods[-1], repeated.log_likelihoods[-1])
    assert "to 3 rows of total weight 15 with 3 gaps" in weighted.summary


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"weights": "cuont"}, "named 'cuont'.*'count'"),
        ({"weights": "A"}, "named 'A'"),
        ({"weights": [1]}, "1 weights for 2 rows"),
        ({"weights": [1, -1]}, "-1 in the weight of the row with index second"),
        ({"weights": [1, np.nan]}, "not a number"),
        ({"weights": [1, None]}, "not a number"),
        ({"weights": ["1,000", 1]}, "could mean"),
        ({"weights": [0, 0]}, "nothing to fit"),
        ({"weights": 3}, "one number for each row"),
        ({"weights": pd.Series([9, 1])}, "lack 'first', 'second'"),
        ({"weights": pd.Series([9, 1], ["first"] * 2)}, "repeated labels"),
        ({"hidden": ["Z"]}, "'Z'"),
        ({"columns": {"count": "A"}}, "has a column already"),
    ],
)
def test_refusals(options, message):
    with pytest.raises(jt.Error, match=message):
        chance(COUNTED, **options)


def test_series_with_different_indexes_are_not_read_by_position():
    with pytest.raises(jt.EvidenceError, match="different indexes"):
        chance({"A": COUNTED["A"], "count": COUNTED["count"][::-1]}, weights="count")


@pytest.mark.parametrize(
    ("method", "amount", "expected", "words"),
    [
        ("counts", "", [0.75, 0.5], "by counts alone"),
        ("smoothing", "1", [0.7, 0.5], "by smoothing"),
        ("updating", "10", [15 / 18, 0.2], "by updating"),
    ],
)
def test_the_workbench_fits_as_the_user_chose(method, amount, expected, words):
    driver = Driver(binary_network(AB))
    upload = {
        "file_name": "cases.csv",
        "base64": b64encode(b"A,Bee,n\ny,y,6\ny,n,2\n").decode(),
        "reading": ["", False, None],
    }
    loaded = driver.load_table(purpose="fitting", sheet=None, **upload)
    assert not loaded["isEncodingAssumed"]
    assert loaded["survey"] == {
        "rows": 2,
        "missing": ["B"],
        "unused": ["Bee", "n"],
        "likeCounts": ["n"],
        "notes": [],
    }
    driver.fit_upload(
        number=loaded["number"], method=method, amount=amount, weights="n", hidden=[], columns=[["Bee", "B"]]
    )
    np.testing.assert_allclose(driver.network["B"].table[:, 0], expected)
    assert words in driver.editor.notice.text
    assert "had no data:\nP(B | A = n)" in driver.editor.notice.text


def test_a_loaded_file_is_not_fitted_once_the_variables_have_changed():
    def network(*states):
        return jt.BayesianNetwork([jt.Node("Loss", states), jt.Node("Cost", jt.Intervals([0, 15, 100]))])

    def load():
        text = b"Loss,Cost\nSlight,10\nSlight,11.5\nHeavy,20\nHeavy,22\nTotal,63.5\n"
        file = {"file_name": "a.csv", "base64": b64encode(text).decode(), "reading": ["", False, None]}
        return driver.load_table(purpose="fitting", sheet=None, **file)

    driver = Driver(network("Slight", "Heavy"))
    options = {"method": "counts", "amount": "", "weights": None, "hidden": [], "columns": []}
    loaded = load()
    assert loaded["survey"]["rows"] == 4
    # The last row was taken for a row of sums, and is now a case.
    driver.editor.assign(network("Slight", "Heavy", "Total"))
    assert "Choose the file again" in driver.fit_upload(number=loaded["number"], **options)
    loaded = load()
    driver.add_link(source="Loss", target="Cost")
    assert driver.fit_upload(number=loaded["number"], **options) is None
    np.testing.assert_allclose(driver.network["Loss"].table, [0.4, 0.4, 0.2])

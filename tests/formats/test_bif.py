import pytest

from tests.formats.samples import B_GIVEN_A, assert_table, edited, parsed, refused

ROWS = "(n) 0.2, 0.8;\n  (y) 0.9, 0.1;"


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (ROWS, ROWS),
        (ROWS, "table 0.9 0.2 0.1 0.8;"),
        (ROWS, "(y) .9 1e-1; default 0.2 0.8;"),
        (ROWS, 'table .5 .2 .5 .8; ("y") 0.9/* a comment */0.1;// another'),
        ("(B | A)", '( "B" "A" )'),
        ("probability (B", "PROBABILITY(B"),
        ("network n { }", 'network { property by = "a; b }"\n property more; }'),
    ],
)
def test_dialects_give_the_same_table(old, new):
    assert_table(parsed(edited(".bif", old, new), ".bif").network, "B", B_GIVEN_A)


def test_odd_names_without_quotes():
    text = """variable blood type { type discrete [3] { not known, f(1), <5/a] }; }
        variable table { type discrete [2] { default, (-inf, 0.5] }; }
        probability (blood type) { table .2 .3 .5; }
        probability (table | blood type) { (not known) 1 0; (f(1)) 1 0; (<5/a]) 1 0; }"""
    assert parsed(text, ".bif").network.states == {
        "blood type": ("not known", "f(1)", "<5/a]"),
        "table": ("default", "(-inf, 0.5]"),
    }


def test_an_observed_property_is_a_finding():
    assert parsed(edited(".bif", "position = (10, 20)", '"observed n" '), ".bif").evidence == {"A": "n"}


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("(y) 0.9, 0.1;", "", "model.bif, line 5: 'B' has no row for A = y"),
        ("(y)", "(n)", "line 7: 'B' has this row twice"),
        ("(y)", "(yes)", "line 7: 'A' has no state 'yes'. The choices are 'y', 'n'."),
        ("(y)", "(y, y)", "line 7: This row of 'B' names 2 states but needs 1"),
        ("0.9, 0.1", "0.9", "line 7: This row of 'B' has 1 numbers but needs 2"),
        ("0.9, 0.1", "0.9, 0.3", "The row of 'B' for A = y sums to 1.2"),
        ("0.9, 0.1", "0.9, 0.1.1", "line 7: Expected a number, but found '0.1.1'"),
        ("0.2, 0.8;", "0.2, 0.8", "line 7: Expected ';' or a number, but found '(y) 0.9, 0.1;'"),
        ("0.1;\n}", "0.1;", "but found the end of the file"),
        ("[2]", "[999999999999]", "line 2: 'A' declares 999,999,999,999 states but lists 2"),
        ("| A", "| a", "line 5: The variable 'a' is not declared. Did you mean 'A'?"),
        ("probability (A) { table 0.3, 0.7; }", "", "line 2: 'A' has no table"),
        ("(A) { table 0.3, 0.7;", "(A | B) { default 0.3, 0.7;", "would form a cycle"),
        ("discrete [2] { y, n }", "continuous", "'A' is a continuous variable"),
    ],
)
def test_faults_are_named_with_their_line(old, new, message):
    refused(edited(".bif", old, new), ".bif", message)

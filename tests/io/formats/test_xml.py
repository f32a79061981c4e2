"""XMLBIF and GeNIe."""

import numpy as np
import pytest

import jt_widgets as jt
from jt_widgets.io.formats import FormatWarning, parse_document
from jt_widgets.model import Scenario
from tests.io.formats.samples import B_GIVEN_A, TEXTS, assert_table, edited, parsed, refused

DEFINITION = "<DEFINITION><FOR>B</FOR><GIVEN>A</GIVEN><TABLE>0.9 0.1 0.2 0.8</TABLE></DEFINITION>"


@pytest.mark.parametrize(
    "body",
    [
        "<TABLE>0.9 0.2 <!-- the child varies slowest --> 0.1 0.8</TABLE>",
        "<DEFAULT><TABLE>0.2 0.8</TABLE></DEFAULT><ENTRY><VALUE>y</VALUE><TABLE>0.9 0.1</TABLE></ENTRY>",
    ],
)
def test_xmlbif_0_2(body):
    text = edited(".xml", DEFINITION, f"<PROBABILITY><FOR>B</FOR><GIVEN>A</GIVEN>{body}</PROBABILITY>")
    text = (
        text.replace(' VERSION="0.3"', "").replace("OUTCOME", "VALUE").replace("xml version", "XML VERSION")
    )
    assert_table(parsed(text, ".xml").network, "B", B_GIVEN_A)


@pytest.mark.parametrize("extension", [".xml", ".xdsl"])
def test_entities_are_never_expanded_or_fetched(extension, tmp_path):
    (secret := tmp_path / "secret").write_text("hidden")
    for entity in ['e "y"', f'e SYSTEM "{secret.as_uri()}"', f'% e SYSTEM "{secret.as_uri()}"']:
        text = edited(extension, "?>", f"?><!DOCTYPE x [<!ENTITY {entity}>]>")
        refused(text, extension, "line 1: XML entities are never expanded")
    (dtd := tmp_path / "a.dtd").write_text("not a DTD, so reading it would fail")
    linked = edited(extension, "?>", f'?><!DOCTYPE x SYSTEM "{dtd.as_uri()}" [<!ELEMENT x (#PCDATA)>]>')
    assert parsed(linked, extension) == parsed(TEXTS[extension], extension)


@pytest.mark.parametrize("encoding", ["latin-1", "utf-8-sig"])
def test_the_declared_encoding_holds_unless_a_byte_order_mark_says_otherwise(encoding):
    data = edited(".xdsl", '"y"', '"sí"').encode(encoding)
    assert parse_document(data, "a.xdsl").network.states["A"] == ("sí", "n")


def with_node(xml, rest=""):
    return edited(".xdsl", "</nodes>", f"{xml}</nodes>{rest}")


NOISY = """<noisymax id="C"><state id="off"/><state id="on"/><parents>A B</parents>
    <strengths>1 0 0 1</strengths><parameters>.6 .4 0 1 .5 .5 0 1 .1 .9</parameters></noisymax>"""


def test_a_noisy_max_follows_its_strengths_and_is_off_in_its_last_state_whatever_the_name():
    network = parsed(with_node(NOISY), ".xdsl").network
    last = 0.9 * np.outer([1, 0.4], [0.5, 1])
    assert_table(network, "C", np.stack([1 - last, last], axis=-1))


def test_deterministic_nodes_intervals_and_cases():
    node = """<deterministic id="C"><state id="t"/><state id="f"/><parents>A B</parents>
        <resultingstates>t t f t</resultingstates></deterministic>
        <cpt id="D"><state/><state/><intervals>0 1.5 inf</intervals>
        <probabilities>1 0</probabilities></cpt>"""
    cases = '<cases><case name="One"><evidence node="A" state="n"/></case></cases>'
    document = parsed(with_node(node, cases), ".xdsl")
    assert document.network["C"].definition == jt.Deterministic(["t", "t", "f", "t"])
    assert document.network.states["D"] == ("0 to 1.5", "1.5 to inf")
    assert document.scenarios == {"One": Scenario({"A": "n"})}


def test_cases_of_one_name_are_all_kept():
    case = '<case name="One"><evidence node="A" state="{}"/></case>'
    document = parsed(with_node("", f"<cases>{case.format('y')}{case.format('n')}</cases>"), ".xdsl")
    assert document.scenarios == {"One": Scenario({"A": "y"}), "One (2)": Scenario({"A": "n"})}


def test_a_control_character_in_a_unit_does_not_spoil_the_file(tmp_path):
    depth = jt.Node("Depth", jt.Intervals([0, 1, 2], unit="cm\vwater"), table=[0.5, 0.5])
    jt.save(jt.BayesianNetwork([depth]), tmp_path / "a.xdsl")
    assert jt.load(tmp_path / "a.xdsl").states["Depth"].unit == "cm water"


def test_submodels_do_not_share_their_coordinates():
    node = '<node id="{}"><name>Long name</name><position>0 0 80 40</position><comment>Hi</comment></node>'
    picture = f"<genie>{node.format('A')}<submodel>{node.format('B')}</submodel></genie>"
    network = parsed(with_node("", f"<extensions>{picture}</extensions>"), ".xdsl").network
    assert network.positions == {"A": (40, 20), "B": (40, 140)}
    assert (network["B"].label, network["B"].note) == ("Long name", "Hi")


@pytest.mark.parametrize(
    ("node", "message"),
    [
        ('<noisyadder id="C"/>', "line 6: 'C' is a noisy-adder node"),
        ('<demorgan id="C"/>', "'C' is a <demorgan> node"),
        ('<utility id="C"/>', "Expected <utilities> in the <utility> of 'C'"),
        ('<cpt id="C" dynamic="soon"/>', "'C' is a node of the temporal type 'soon'"),
        ('<cpt id="C"><state id="t"/></cpt>', "Expected <probabilities> in the <cpt> of 'C'"),
        (NOISY.replace("1 0 0 1", "1 1 0 1"), "must number each state of 'A' once"),
        (NOISY.replace(" .1 .9", ""), "'C' has 8 noisy-MAX parameters but needs 10"),
    ],
)
def test_genie_faults(node, message):
    refused(with_node(node), ".xdsl", message)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("0.2 0.8", "0.2", "line 6: The table of 'B' has 3 numbers but needs 4 (2 × 2 states)"),
        ("<GIVEN>A</GIVEN>", "<PARENT>A</PARENT>", "line 6: Expected one of <FOR>, <GIVEN>"),
        ("0.7</TABLE>", "0.7</TABLE><TABLE>0.4 0.6</TABLE>", "'A' has this table twice"),
        ("0.7</TABLE>", "0.7", "line 5: Expected well-formed XML, but found: mismatched tag"),
        ("</NETWORK>", "</NETWORK><NETWORK/>", "Expected one <network>"),
        ('"nature"', '"utility"', "The table of 'A' has 2 numbers but needs 1"),
        ("UTF-8", "klingon", "The encoding cannot be read"),
        ("BIF", "svg", "Expected <bif> as the root element"),
    ],
)
def test_xmlbif_faults(old, new, message):
    refused(edited(".xml", old, new), ".xml", message)


def test_a_table_of_percentages():
    with pytest.warns(FormatWarning, match="Every row of 'B' sums to 100"):
        network = parsed(edited(".xml", "0.9 0.1 0.2 0.8", "90 10 20 80"), ".xml").network
    assert_table(network, "B", [[0.9, 0.1], [0.2, 0.8]])
    refused(edited(".xml", "0.9 0.1", "90 10"), ".xml", "The row of 'B' for A = y sums to 100")

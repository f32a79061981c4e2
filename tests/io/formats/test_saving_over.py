"""Saving onto a file that holds more than a network."""

from dataclasses import replace

import pytest

import jt_widgets as jt
from jt_widgets.io.formats import FormatWarning, dump_document, load_document, save_document
from tests.io.formats.samples import edited, garden

pytestmark = pytest.mark.filterwarnings("error::jt_widgets.io.formats.FormatWarning")


@pytest.fixture(params=["garden.jt.json", "garden.jt.json.gz"])
def path(request, tmp_path):
    save_document(garden(), tmp_path / request.param)
    return tmp_path / request.param


def others(path):
    return [file.read_bytes() for file in path.parent.iterdir() if file != path]


def test_a_new_table_leaves_all_else(path):
    network = jt.load(path).with_table("Rain", [0.5, 0.5])
    jt.save(network, path)
    assert load_document(path) == replace(garden(), network=network)
    assert others(path) == []


def test_settings_follow_a_new_name_and_a_new_order_of_states(path):
    jt.save(jt.load(path).with_name("Dry", "Arid"), path)
    jt.save(jt.load(path).with_states("Rain", ["no", "yes"]), path)
    evidence = jt.load_evidence(path)
    assert (evidence["Arid"], evidence["Rain"]) == ("no", jt.Likelihood([0.1, 0.8]))
    assert others(path) == []


def test_a_network_built_in_code_keeps_the_drawn_layout(path):
    jt.save(jt.BayesianNetwork(garden().network.nodes), path)
    assert jt.load(path).positions == garden().network.positions


def test_what_no_longer_fits_is_kept_in_a_copy(path):
    before = path.read_bytes()
    with pytest.warns(FormatWarning, match=r"Dry = no no longer fits.* kept as garden\.old1\.jt\.json"):
        jt.save(jt.load(path).without_node("Dry"), path)
    assert load_document(path).scenarios == garden().scenarios
    assert set(jt.load_evidence(path)) == {"Rain", "Mood"}
    assert others(path) == [before]
    with pytest.warns(FormatWarning, match="old2"):
        jt.save(jt.examples.asia(), path)
    assert jt.load(path) == jt.examples.asia()


def test_a_workbench_that_never_had_the_settings_does_not_erase_them(path):
    before, bench = path.read_bytes(), jt.Workbench(jt.load(path))
    with pytest.warns(FormatWarning, match="'Storm' was dropped.* findings were cleared"):
        bench.save(path)
    bench.close()
    assert others(path) == [before]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.jt.json", '<<<<<<< HEAD\n{"format": "jt_widgets"'),
        ("a.bif", edited(".bif", "position = (10, 20)", "observed = n")),
        ("a.xdsl", edited(".xdsl", "</nodes>", '</nodes><cases><case name="c"/></cases>')),
    ],
)
def test_what_cannot_be_carried_over_is_kept_in_a_copy(tmp_path, name, text):
    (path := tmp_path / name).write_text(text)
    with pytest.warns(FormatWarning, match="has been kept as a.old1"):
        jt.save(jt.examples.asia(), path)
    assert others(path) == [text.encode()]


def test_a_newer_version_is_left_as_it_is(tmp_path):
    (path := tmp_path / "a.jt.json").write_text(text := '{"format": "jt_widgets", "version": 99}')
    with pytest.raises(jt.FormatError, match=r"newer .* left as it is"):
        jt.save(jt.examples.asia(), path)
    assert (path.read_text(), others(path)) == (text, [])


def test_the_copy_of_a_private_file_is_private(path):
    path.chmod(0o600)
    with pytest.warns(FormatWarning, match="has been kept as"):
        jt.save(jt.examples.asia(), path)
    assert [file.stat().st_mode & 0o777 for file in path.parent.iterdir()] == [0o600, 0o600]


def test_a_failed_save_leaves_no_copy(path):
    path.chmod(0o444)
    with pytest.raises(jt.FormatError, match="read-only"):
        jt.save(jt.examples.asia(), path)
    assert others(path) == []


def test_unfinished_rows_that_a_format_cannot_hold_are_named():
    with pytest.warns(FormatWarning, match="unfinished rows of 'Hose' are not in a.net"):
        dump_document(replace(garden(), evidence={}, interventions={}, scenarios={}), "a.net")

"""Messages read as Python's in Python, and as the widget's in the widget."""

import ast
import pickle
import re
from pathlib import Path

import pytest

import jt_widgets as jt
from jt_widgets.io.formats import FormatWarning
from jt_widgets.io.formats.file_errors import collected_remarks, warn
from jt_widgets.support.messages import named, on_screen, say, together, worded
from jt_widgets.support.names import variable_listing

PYTHON_WORDS = re.compile(
    r"\bjt\.(?!json)[A-Za-z]|\b[a-z_]{1,30}=(\S|$)|\b(?!jt_widgets)[a-z]+_[a-z]+\b|\w\.[a-z_]+\(|`\w+`"
)
# Modules and functions whose texts no widget shows: they are code, or judge arguments that only Python gives.
PYTHON_ONLY = {
    "queries/analyses/common:check_tree",
    "queries/analyses/comparison:compare",
    "causal/effects",
    "command",
    "io/tables/cases:_warn_of_states_lost_by_pandas",
    "views/displays/description_html",
    "io/linked_file:__init__",
    "exports/files:export",
    "exports/files:_report",
    "io/formats/files:load",
    "io/formats/jt_json:_states",
    "io/interop/__init__",
    "learning/options",
    "learning/series",
    "learning/fitting:_from_arcs",
    "learning/fitting:_unmatched",
    "teaching/decomposition:treewidth",
    "model/directed:with_node",
    "model/evidence:_checked_finding",
    "support/labelled:evidence_items",
    "model/node:__init__",
    "queries/junction_tree:_checked_work_limit",
    "support/memory:checked_limit",
    "temporal/tracking:_read_series",
}


def texts(node, function=""):
    """Each literal text outside docstrings, reprs and `worded(python=...)`, with its function."""
    is_for_python = isinstance(node, ast.keyword) and node.arg in ("python", "help")
    is_docstring = isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
    if is_for_python or is_docstring or function == "__repr__":
        return
    if isinstance(node, ast.Constant) and isinstance(node.value, str):
        yield function, node.value
    for child in ast.iter_child_nodes(node):
        yield from texts(child, node.name if isinstance(node, ast.FunctionDef) else function)


def test_no_text_that_a_widget_can_show_gives_a_remedy_in_python():
    package, found = Path(jt.__file__).parent, []
    for path in package.rglob("*.py"):
        module = path.relative_to(package).with_suffix("").as_posix()
        for function, text in texts(ast.parse(path.read_text(encoding="utf-8"))):
            is_prose = re.search(r"[A-Za-z]{2} [a-z]{2}", text) and not text.lstrip().startswith("<")
            if (
                is_prose
                and PYTHON_WORDS.search(text)
                and PYTHON_ONLY.isdisjoint({module, f"{module}:{function}"})
            ):
                found.append(f"{module}:{function} {text}")
    assert not found, "\n".join(found)


def test_a_message_keeps_both_wordings_through_errors_and_joins():
    cause = jt.ModelError(
        say("{} has {:,} cells. ", named("a{}"), 1000) + worded(python="Set n=1.", widget="Undo.")
    )
    wrapped = jt.FormatError(together(" ", ["{In} a file:", say("{}", cause)]))
    assert str(wrapped) == "{In} a file: 'a{}' has 1,000 cells. Set n=1."
    assert on_screen(wrapped, {"a{}": "It's {0}"}) == "{In} a file: 'It's {0}' has 1,000 cells. Undo."
    assert str(pickle.loads(pickle.dumps(wrapped))) == str(wrapped)


def test_a_cut_list_of_labels_says_how_many_it_left_out():
    titles = {f"v{number}": f"Sign {number}" for number in range(15)}
    assert on_screen(variable_listing(titles), titles).endswith("'Sign 11' and 3 more")


def labelled():
    """A state has the name of a variable, and must not get its label."""
    return jt.BayesianNetwork(
        [
            jt.Node("a", ["b", "no"], table=[0.5, 0.5], label="Cause\nof it"),
            jt.Node("b", ["yes", "no"], ["a"], [[1, 0], [0, 1]], label="Effect"),
        ]
    )


def shown(bench, name, /, **arguments):
    """The reply's error, which must also be the notice, or else the notice alone."""
    replies = []
    bench.send = replies.append
    bench._receive({"requests": [{"name": name, "arguments": arguments}]})
    text = bench._status["notice"]["text"]
    assert replies[0]["results"][0].get("error", text) == text
    return text


@pytest.mark.parametrize(
    ("request_name", "arguments", "words"),
    [
        ("toggle", {"clicks": [["b", "no"]]}, "The findings 'Cause of it = b', 'Effect = no' are impossible"),
        ("add_link", {"source": "b", "target": "a"}, "Effect → Cause of it"),
        ("add_link", {"source": "a", "target": "b"}, "'Cause of it' and 'Effect' are linked already."),
        (
            "set_soft_finding",
            {"name": "b", "kind": "marginal", "texts": [["yes", "1"], ["no", "1"]]},
            "The target marginal sums to 2",
        ),
        ("open_upload", {"file_name": "a.evid", "base64": "MQ=="}, "Open the .uai file beside it."),
    ],
)
def test_the_widget_refuses_in_its_own_words(request_name, arguments, words):
    bench = jt.Workbench(labelled(), evidence={"a": "b"})
    assert words in shown(bench, request_name, **arguments)


def test_python_hears_names_from_the_same_workbench():
    bench = jt.Workbench(labelled())
    with pytest.raises(jt.ImpossibleEvidenceError, match="'a = b', 'b = no'"):
        bench.evidence = {"a": "b", "b": "no"}


def test_messages_name_the_intervention_behind_a_clash_and_one_that_is_dropped():
    bench = jt.Workbench(labelled(), evidence={"b": "no"})
    clash = shown(bench, "intervene", name="a", state="b")
    assert clash.startswith("Under do(Cause of it = b): The finding 'Effect = no' is impossible")
    bench._receive({"requests": [{"name": "intervene", "arguments": {"name": "a", "state": "no"}}]})
    bench.network = bench.network.without_node("a")
    assert bench._status["notice"]["text"].startswith("The intervention do(Cause of it = no) no longer fits")


def test_the_banner_of_a_model_that_is_too_large_offers_what_the_widget_has():
    names = [f"v{number}" for number in range(22)]
    network = jt.MarkovNetwork(
        [jt.Variable(name, ["0", "1"], label=f"Sign {name}") for name in names],
        [jt.Factor([a, b], [[2, 1], [1, 2]]) for a in names for b in names if a < b],
    )
    problem = jt.Workbench(network, memory_limit=1e6)._status["problem"]
    assert "'Sign v0'" in problem
    assert "approximate method" in problem
    assert not PYTHON_WORDS.search(problem)
    with pytest.raises(jt.TooLargeError, match=r"'v0'.*jt\.approximate.*raise memory_limit"):
        jt.JunctionTree(network, memory_limit=1e6, work_limit=0).query()


def test_a_warning_holds_plain_text_and_keeps_the_widgets_wording():
    message = worded(python="Pass x=1.", widget="Tick the box.")
    assert type(str(FormatWarning(message))) is str
    with collected_remarks() as remarks:
        warn(message)
    assert [on_screen(remark, {}) for remark in remarks] == ["Tick the box."]

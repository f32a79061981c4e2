"""Arguments, limits, extremes and costs."""

import pickle
import re
import tracemalloc
from math import log

import pytest

import jt_widgets as jt
from jt_widgets.teaching import operation_counts
from jt_widgets.teaching.textbook import table
from jt_widgets.teaching.textbook.table import LazyTable
from tests.support import AB, binary_network
from tests.teaching.graphs import GOGATE

NUMERIC = ["elimination", "buckets", "max-product", "belief-propagation", "hugin", "shenoy-shafer"]
ASIA = jt.examples.asia()


@pytest.mark.parametrize("algorithm", ["hugin", "shenoy-shafer", "elimination"])
@pytest.mark.parametrize(("children", "low", "high"), [(200, 0.1, 0.2), (600, 0.1, 0.9)])
def test_nothing_underflows(algorithm, children, low, high):
    rows = [f"{high},{low}"] * children + [f"{low},{high}"] * children
    network = binary_network("H=.3;" + ";".join(f"X{n}|H={row}" for n, row in enumerate(rows)))
    trace = jt.trace(network, algorithm, {name: "y" for name in network if name != "H"}, target="H")
    total = next(cue for cue in trace.cues if cue.phase in ("Normalise", "Answer")).tell().output
    assert total.log_values.max() <= children * log(low * high) + 1e-9 < -750
    assert "e-" in total.text_at(0)
    if algorithm == "elimination":
        assert trace.result.values[0] == pytest.approx(0.3, abs=1e-12)
    else:
        assert trace.result["H"]["y"] == pytest.approx(0.3, abs=1e-12)
        assert trace.result.log_z == pytest.approx(children * log(low * high), abs=1e-9)


def test_a_long_chain_hits_no_recursion_limit():
    network = binary_network("X0=.3;" + ";".join(f"X{n + 1}|X{n}=.9,.2" for n in range(1500)))
    assert jt.trace(network, "belief-propagation").result["X1500"]["y"] == pytest.approx(2 / 3)


def test_the_result_is_a_whole_posterior():
    evidence = {"asia": "yes", "dysp": "yes"}
    result, expected = jt.trace(ASIA, "hugin", evidence).result, jt.JunctionTree(ASIA).query(evidence)
    assert result == expected == pickle.loads(pickle.dumps(result))
    assert result.evidence_probability == pytest.approx(0.004501375)
    assert result.joint(["tub", "smoke"]) == expected.joint(["tub", "smoke"])


def test_tables_are_computed_only_when_read(monkeypatch):
    computed, compute = [], LazyTable._computed
    monkeypatch.setattr(LazyTable, "_computed", lambda self: computed.append(self) or compute(self))
    step = jt.trace(ASIA, "hugin", {"dysp": "yes"})[1]
    assert not computed
    assert step.output.values.sum() == pytest.approx(1)
    assert computed == [step.output.table]


@pytest.mark.parametrize("algorithm", NUMERIC)
def test_findings_that_cannot_be_shown_are_refused(algorithm):
    network = binary_network("A=.3; B|A=1,0; C|B=.6,.1")
    with pytest.raises(jt.ImpossibleEvidenceError) as caught:
        jt.trace(network, algorithm, {"A": "y", "B": "n", "C": "y"})
    assert caught.value.conflict == {"A", "B"}
    with pytest.raises(jt.EvidenceError, match="target marginal on 'B'"):
        jt.trace(network, algorithm, {"B": jt.Marginal([0.8, 0.2])})


@pytest.mark.parametrize("algorithm", ["elimination", "max-product", "hugin", "shenoy-shafer"])
def test_large_tables_are_refused_before_they_are_allocated(algorithm):
    network = jt.examples.grid(6, states=20)
    tracemalloc.start()
    try:
        with pytest.raises(jt.TooLargeError, match="largest table has"):
            jt.trace(network, algorithm, order="min-fill")
        assert tracemalloc.get_traced_memory()[1] < 5e6
    finally:
        tracemalloc.stop()


def test_all_tables_together_must_fit(monkeypatch):
    monkeypatch.setattr(table, "default_limit", lambda: 1000)
    with pytest.raises(jt.TooLargeError, match="the limit is 1 kB"):
        jt.trace(ASIA, "hugin")


@pytest.mark.parametrize(
    ("root", "clique"), [(1, "CEF"), ("D", "BCDF"), ({"C", "E"}, "CEF"), (["B", "A"], "ABC")]
)
def test_each_way_to_name_a_root(root, clique):
    trace = jt.trace(GOGATE, "hugin", order=list("AEDFBC"), root=root)
    assert [step for step in trace if step.phase == "Collect"][-1].output.variables == tuple(clique)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"algorithm": "Hugin"}, "Did you mean 'hugin'"),
        ({"root": 6}, "from 0 to 5"),
        ({"algorithm": "moralize", "root": ["asia", "dysp"]}, "No clique holds all of"),
        ({"target": "lungs"}, "Did you mean 'lung'"),
        ({"algorithm": "buckets", "target": "lung"}, "takes no target"),
        ({"order": ["asia", "asia"]}, "more than once"),
        ({"evidence": {"asia": "yess"}}, "Did you mean 'yes'"),
        ({"network": jt.BayesianNetwork()}, "no variables"),
    ],
)
def test_bad_arguments_are_named(arguments, message):
    with pytest.raises(jt.Error, match=message):
        jt.trace(**{"network": ASIA, **arguments})


def test_operation_counts_of_two_cliques():
    network = binary_network("A=.3; B|A=.9,.2; C|B=.6,.1")
    costs = operation_counts(network)
    # Both load P(A) P(B|A) with 4 products, add 2 + 2 for messages, 3 for the total and 3 × 2 for marginals,
    # and normalise 8 cells. Hugin absorbs twice with 4 products and 2 divisions; the other forms two beliefs.
    assert costs["hugin"] == (12, 13, 12, 10, False)
    assert costs["shenoy-shafer"] == (12, 13, 8, 12, False)
    assert costs["elimination"] == (6 + 6 + 8, 15, 6, 6, False)
    rows = jt.trace(network, "shenoy-shafer")[-1].listings[0].rows
    assert [row[1:] for row in rows] == [list(map(str, cost[:4])) for cost in costs.values()]


def test_each_result_cell_names_its_sources():
    step = jt.trace(binary_network(AB), "elimination", target="B")[1]
    assert step.output.arithmetic(0) == "0.3 × 0.9 + 0.7 × 0.2 = 0.41"
    assert [list(step.output.sources(1, table)) for table in step.inputs] == [[0, 1], [1, 3]]


def test_the_handout_has_formulas_and_tables():
    text = jt.trace(binary_network(AB), "elimination", {"B": "y"}, target="B").to_markdown()
    assert text.startswith("# Variable elimination\n\nGiven B = y.")
    assert r"\tau _{1}(\text{B}) = \sum_{\text{A}} P(\text{A}) \times  P(\text{B}\mid \text{A})" in text
    assert "| B | value |\n| --- | --- |\n| y | 0.41 |\n| n | 0.59 |" in text


def test_names_stay_text_in_the_handout():
    network = jt.BayesianNetwork([jt.Node("<b>$x_1|}\\\n", ["*a*", "[b](c)|"])])
    text = jt.trace(network, "hugin").to_markdown()
    assert set(re.findall("<.*?>", text)) == {"<span>", "</span>"}
    assert r"| &lt;b&gt;<span>\$</span>x\_1\|}<span>&#92;</span> | value |" in text
    assert r"| \[b\](c)\| | 0.5 |" in text
    assert r"P(\lt \text{b}\gt \$\text{x}\_\text{1}\vert \rbrace \backslash )" in text


def test_a_long_formula_is_wrapped_in_the_handout_with_nothing_left_out():
    parents = [jt.Node(f"a cause with a long name {n}", ["y", "n"]) for n in range(5)]
    network = jt.BayesianNetwork([*parents, jt.Node("effect", ["y", "n"], [each.name for each in parents])])
    steps = jt.trace(network, "elimination", {"effect": "y"})
    for number, step in enumerate(steps):
        formula = steps.to_markdown(number, number + 1).split("$$")[1]
        assert re.findall(r"\\text{.*?}", formula) == re.findall(r"\\text{.*?}", step.formula.latex)
        assert max(line.count("a cause") for line in formula.split(r"\\")) <= 3


@pytest.mark.parametrize("algorithm", ["elimination", "buckets", "max-product", "hugin", "shenoy-shafer"])
def test_the_first_formula_shows_the_findings_factors(algorithm):
    asia = jt.trace(jt.examples.asia(), algorithm, {"asia": "yes", "dysp": "yes"})
    assert str(asia[0].formula).endswith("× P(dysp | bronc, either) × e(asia) × e(dysp)")
    chain = jt.examples.chain(20)
    name = list(chain)[-1]
    assert str(jt.trace(chain, algorithm, {name: jt.Likelihood([1, 2])})[0].formula).endswith(
        f"… × e({name})"
    )


@pytest.mark.parametrize("start", [jt.trace, jt.Lesson])
@pytest.mark.parametrize("algorithm", [None, "moralize", "sum-max"])
def test_a_dynamic_network_is_told_to_unroll(start, algorithm):
    states = ["y", "n"]
    rain = jt.Node("Rain", states, [jt.Previous("Rain")], [[0.7, 0.3], [0.3, 0.7]])
    model = jt.DynamicNetwork([rain], start=[jt.Node("Rain", states, table=[0.5, 0.5])])
    with pytest.raises(jt.ModelError, match="unroll"):
        start(model, algorithm)


@pytest.mark.parametrize("algorithm", [*NUMERIC, "sum-max"])
def test_numbers_that_nobody_gave_never_look_entered(algorithm):
    nodes = [jt.Node("A", ["y", "n"], table=[0.3, 0.7]), jt.Node("B", ["y", "n"], ["A"])]
    if algorithm == "sum-max":
        model = jt.InfluenceDiagram([*nodes, jt.Utility("U", ["B"], [1, 2])])
    else:
        model = jt.BayesianNetwork(nodes)
        assert not any("Not filled in" in step.text for step in jt.trace(model, "moralize"))
        assert "Not filled in" not in jt.trace(binary_network(AB), algorithm).to_markdown()
    steps = jt.trace(model, algorithm)
    assert all(step.text.endswith("Not filled in: 'B'.") for step in steps)
    for kind in "questions", "key":
        assert "Not filled in: 'B'." in steps.to_markdown(kind=kind)

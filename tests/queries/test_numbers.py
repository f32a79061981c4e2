"""A variable with an equation is a number: answers are those of the equations, on any intervals."""

import json
import pickle
from math import exp, sqrt

import numpy as np
import pytest
from scipy import stats

import jt_widgets as jt
from tests.engine.test_memory import peak_of
from tests.queries.random_equations import random_model

approx = pytest.approx
YES_NO = ["yes", "no"]
# Ways to say that A is within 1e-4 of 1.
AROUND_ONE = [
    "(A - 1)^2 < 1e-8",
    "A * A - 2 * A + 1 < 1e-8",
    "A * (2 - A) > 1 - 1e-8",
    "sqrt(abs(A - 1)) < 0.01",
    "max(A - 1, 1 - A) < 1e-4",
    "exp(-1e8 * (A - 1)^2) > exp(-1)",
]


def number(name, text, parents="", states=None):
    return jt.Node(name, states or jt.Continuous(), parents.split(), jt.Equation(text))


def event(name, text, parents=""):
    return number(name, text, parents, YES_NO)


def steps(top, count=20):
    return jt.Intervals(np.linspace(0, top, count + 1))


def query(*nodes, given=None):
    return jt.JunctionTree(jt.BayesianNetwork(nodes)).query(given)


def chain(first, increment, length, states):
    links = (number(f"X{n}", f"X{n - 1} + {increment}", f"X{n - 1}", states) for n in range(1, length + 1))
    return query(number("X0", first, states=states), *links)[f"X{length}"]


@pytest.mark.parametrize("states", [steps(10_000), steps(500), jt.Continuous()])
def test_a_heavy_tail_is_right_on_any_intervals(states):
    found, truth = (
        query(number("X", "Lognormal(3, 1.5)", states=states))["X"],
        stats.lognorm(1.5, scale=exp(3)),
    )
    assert (found.mean, found.std, found.quantile(0.995)) == approx((61.868, truth.std(), 957), rel=2e-3)
    assert found.above(300) == approx(truth.sf(300), rel=2e-3)
    assert found.mean_above(300) == approx(truth.expect(lb=300, conditional=True), rel=2e-3)


def test_a_child_sees_a_value_beyond_the_range():
    found = query(number("X", "Normal(150, 15)", states=steps(100, 2)), event("Over", "X > 140", "X"))
    assert (found["X"].mean, found["Over"]["yes"]) == approx((150, 0.747507), rel=1e-5)
    assert found.outside("X") == approx(stats.norm.sf(100, 150, 15))
    assert not found.exact
    assert "Approximate" in str(found)


def test_spread_does_not_grow_along_a_chain():
    assert chain("Normal(10, 1)", "Normal(10, 1)", 9, steps(200)).std == approx(sqrt(10), rel=1e-3)
    right = stats.gamma.sf(7 - (np.arange(1000) + 0.5) / 1000, 200, scale=0.025).mean()
    assert chain("Uniform(0, 1)", "Gamma(4, 0.025)", 50, steps(10)).above(7) == approx(right, rel=0.1)


def test_counts_and_constants_are_atoms():
    found = query(number("N", "Binomial(10, 0.1)", states=steps(10, 10)), event("None", "N == 0", "N"))
    assert (found["N"].mean, found["None"]["yes"], found["N"].quantile(0.9)) == approx((1, 0.9**10, 2))
    total = query(number("rate", "2", states=steps(100, 2)), number("total", "3 * rate", "rate"))["total"]
    assert (total.above(15), total.above(5.9), total.mean, total.std) == (0, 1, 6, 0)


def test_a_draw_that_is_used_twice_is_one_draw():
    found = query(number("M", "Normal(0, 1)"), event("Within", "5 < Normal(M, 1) < 5.1", "M"))
    assert found["Within"]["yes"] == approx(-np.diff(stats.norm.sf([5, 5.1], 0, sqrt(2)))[0], rel=0.02)
    uneven = query(number("X", "Categorical(9, 1)", states=jt.Intervals([0, 1, 100])))["X"]
    assert [*uneven.values()] == approx([0.9, 0.1])


def test_a_count_beyond_its_last_state_is_still_that_count():
    found = query(number("N", "Poisson(3)", states=[0, 1, 2]), number("Twice", "2 * N", "N"))
    assert (found["N"][2], found["Twice"].mean) == approx((stats.poisson.sf(1, 3), 6))


def test_a_large_count_stays_whole():
    nodes = number("L", "Gamma(3, 100)"), number("N", "Poisson(L)", "L"), number("K", "Binomial(N, 0.5)", "N")
    rate = query(*nodes, given={"K": 100})["L"]
    assert (rate.mean, rate.std) == approx((103 / 0.51, sqrt(103) / 0.51), rel=2e-3)


def test_a_product():
    found = query(number("A", "Lognormal(3, 1)"), number("B", "Gamma(4, 2)"), number("P", "A * B", "A B"))[
        "P"
    ]
    assert (found.mean, found.std) == approx((264.92, sqrt(exp(8) * 80 - 264.92**2)), rel=3e-3)


@pytest.mark.parametrize("seen", [640, 1500, 3000])
def test_a_number_as_a_finding_is_that_number(seen):
    found = query(number("M", "Normal(500, 100)"), number("Y", "Normal(M, 1)", "M"), given={"Y": seen})
    assert found["M"].mean == approx(500 + (seen - 500) / 1.0001, abs=0.02)
    assert found["M"].std == approx(1, rel=0.01)
    assert (found.evidence, found["Y"].mean, found["Y"].std) == ({"Y": seen}, seen, 0)
    assert found.log_z == approx(stats.norm.logpdf(seen, 500, sqrt(10_001)), abs=0.02)


def test_a_finding_with_no_noise_fixes_its_causes():
    root = number("M", "Normal(0, 1)", states=jt.Intervals([-5, 1, 5]))
    found = query(root, number("Y", "M ^ 2", "M"), given={"Y": 4})
    assert (found["M"].std, found["M"].above(1.99), found["M"].above(2.01)) == approx((2, 0.5, 0), abs=1e-3)
    assert found.evidence_probability == approx(stats.chi2.pdf(4, 1), rel=1e-3)
    assert query(root, number("Y", "3 * M", "M"), given={"Y": 3})["M"]["[1, 5]"] == 1


def test_an_atom_outweighs_a_density_unless_it_is_ruled_out():
    nodes = jt.Node("Dry", YES_NO, table=[0.01, 0.99]), number("Rain", "if(Dry, 0, Normal(0, 1))", "Dry")
    found = query(*nodes, given={"Rain": 0})
    assert (found["Dry"]["yes"], found.evidence_probability) == approx((1, 0.01))
    wet = query(*nodes, given={"Rain": 0, "Dry": "no"})
    assert wet.evidence_probability == approx(0.99 * stats.norm.pdf(0))


def test_two_children_of_a_table_see_the_same_number():
    nodes = [
        jt.Node("X", steps(2, 2), table=[0.5, 0.5]),
        event("A", "X > 0.5", "X"),
        event("B", "X > 0.25", "X"),
    ]
    assert query(*nodes, given={"A": "yes"})["B"]["yes"] == 1
    assert query(*nodes, given={"X": 0.3}).marginals["A"].tolist() == [0, 1]


def test_numbers_that_are_often_equal_are_known_to_be():
    nodes = [number("Demand", "Normal(100, 20)"), number("Stock", "Normal(120, 15)")]
    nodes += [
        number("Sold", "min(Demand, Stock)", "Demand Stock"),
        number("Lost", "Demand - Sold", "Demand Sold"),
    ]
    found = query(*nodes, event("Short", "Sold < Demand", "Demand Sold"))
    assert (found["Short"]["yes"], found["Lost"].above(0)) == approx([stats.norm.sf(0.8)] * 2, abs=2e-3)
    paths = [number(name, "Exponential(1)") for name in "ABCD"]
    found = query(*paths, number("End", "max(A, B, C, D)", "A B C D"), event("Critical", "End == A", "End A"))
    assert found["Critical"]["yes"] == approx(0.25, abs=0.005)


@pytest.mark.parametrize(
    ("first", "second", "condition", "right"),
    [
        ("Normal(10, 1)", "Normal(4, 1)", "A < B", 1.105e-5),
        ("Weibull(2, 10000)", "24", "A < B", 5.76e-6),
        ("Exponential(1e-6)", "Exponential(1e-6)", "A < 24 and B < 24", 5.76e-10),
        ("Normal(0, 1)", "Normal(0, 1)", "A + B > 7", stats.norm.sf(7 / sqrt(2))),
        ("Uniform(0, 1)", "Uniform(0, 1)", "A + B > 1.99", 5e-5),
        ("Bernoulli(0.005)", "Bernoulli(0.005)", "A and B", 2.5e-5),
    ],
)
def test_rare_events_of_separate_nodes_are_right_and_can_be_observed(first, second, condition, right):
    nodes = number("A", first), number("B", second), event("Fails", condition, "A B")
    assert query(*nodes)["Fails"]["yes"] == approx(right, rel=0.02)
    assert query(*nodes, given={"Fails": "yes"}).evidence_probability == approx(right, rel=0.02)


@pytest.mark.parametrize(
    ("text", "mean"),
    [
        ("if(Bernoulli(0.000001), -1e9, 0)", -1000),
        ("if(Bernoulli(0.000001), Normal(-1e9, 1e8), Normal(0, 1))", -1000),
        ("max(Lognormal(0, 2) - 100, 0)", 1.751),
        ("exp(Normal(0, 3))", 90.02),
    ],
)
def test_a_mean_that_rare_values_make(text, mean):
    assert query(number("X", text))["X"].mean == approx(mean, rel=0.01)


@pytest.mark.parametrize(
    ("window", "right"),
    [
        ("abs(A) < 1e-7", 2e-7 * stats.norm.pdf(0)),
        ("1e-8 > abs(A - 2)", 2e-8 * stats.norm.pdf(2)),
        ("abs(A - B) < 1e-5", 2e-5 * stats.norm.pdf(0, scale=sqrt(2))),
        *((text, 2e-4 * stats.norm.pdf(1)) for text in AROUND_ONE),
        ("(A - 1)^2 < 1e-3", np.diff(stats.norm.cdf([1 - sqrt(1e-3), 1 + sqrt(1e-3)])).item()),
        ("(A - 1)^2 < 0", 0),
        ("1 / (A - 1) > 1e6", 1e-6 * stats.norm.pdf(1)),
        ("2 * A > 2 and A - 1 < 1e-6", 1e-6 * stats.norm.pdf(1)),
        ("round(A, 5) == 1", 1e-5 * stats.norm.pdf(1)),
        ("mod(A, 1) < 1e-6", 1e-6),
        ("cos(pi * A) > cos(pi * 1e-4)", 2e-4 * stats.norm.pdf([-4, -2, 0, 2, 4]).sum()),
        ("(A - choose(S, 1, 2))^2 < 1e-12", 1e-6 * stats.norm.pdf([1, 2]).sum()),
        ("(A - 1)^2 < Uniform(0, 1e-12)", 4e-6 / 3 * stats.norm.pdf(1)),
        ("(A + Normal(0, 1) - 1)^2 < 1e-12", 2e-6 * stats.norm.pdf(1, scale=sqrt(2))),
        ("(A - B)^2 < 1e-12", 2e-6 * stats.norm.pdf(0, scale=sqrt(2))),
        ("0 < A - B < 1e-6", 1e-6 * stats.norm.pdf(0, scale=sqrt(2))),
        ("(A - 1)^2 + B^2 < 1e-8", stats.ncx2.cdf(1e-8, 2, 1)),
        ("Bernoulli(exp(-1e8 * (A - 1)^2))", 1e-4 * sqrt(np.pi) * stats.norm.pdf(1)),
        ("Bernoulli(max(0, 1 - 1e4 * abs(A - 1)))", 1e-4 * stats.norm.pdf(1)),
    ],
)
def test_a_narrow_window_is_rare_and_not_impossible(window, right):
    nodes = number("A", "Normal(0, 1)"), number("B", "Normal(0, 1)"), jt.Node("S", YES_NO, table=[0.5, 0.5])
    assert query(*nodes, event("Near", window, "A B S"))["Near"]["yes"] == approx(right, rel=0.02, abs=0)


@pytest.mark.parametrize(("distance", "spread"), [("(A - 1)^2", 1), ("(A - B - 1)^2", sqrt(2))])
def test_a_narrow_window_may_span_several_equations(distance, spread):
    nodes = number("A", "Normal(0, 1)"), number("B", "Normal(0, 1)"), number("D", distance, "A B")
    found = query(*nodes, event("Near", "D < 1e-12", "D"))["Near"]["yes"]
    assert found == approx(2e-6 * stats.norm.pdf(1, scale=spread), rel=0.02)


@pytest.mark.parametrize(
    ("draw", "window", "right"),
    [
        ("Normal(0, 30)", "mod(A, 1) < 0.1", 0.1),
        ("Uniform(0, 1000)", "mod(A, 7) < 1e-6", 1.43e-7),
        ("Uniform(0, 8760)", "mod(A, 24) < 8", 1 / 3),
    ],
)
def test_a_wave_with_more_periods_than_cells(draw, window, right):
    assert query(number("A", draw), event("In", window, "A"))["In"]["yes"] == approx(right, abs=0.001)


def test_a_wave_with_many_phases_takes_little_memory():
    phases = jt.Node("S", np.arange(200) / 29, table=np.full(200, 1 / 200))
    nodes = phases, number("A", "Uniform(0, 1000)"), event("In", "mod(A + S, 7) < 2", "A S")
    assert peak_of(lambda: query(*nodes)) < 2e8
    assert query(*nodes)["In"]["yes"] == approx(2 / 7, abs=0.002)


def test_a_narrow_window_as_a_finding_and_as_an_interval():
    nodes = number("A", "Normal(0, 1)"), number("D", "(A - 1)^2", "A", jt.Intervals([0, 1e-12, 1, None]))
    assert query(*nodes).marginals["D"][0] == approx(2e-6 * stats.norm.pdf(1), rel=0.02)
    nodes += number("Twice", "2 * D", "D"), event("Near", "Twice < 2e-10", "Twice")
    found = query(*nodes, given={"Near": "yes"})
    assert (found["A"].mean, found["A"].std) == approx((1, 1e-5 / sqrt(3)), rel=0.02)
    assert exp(found.log_z) == approx(2e-5 * stats.norm.pdf(1), rel=0.02)


def test_an_infinite_moment_is_refused():
    found = query(number("A", "Pareto(1.5, 1)"), number("B", "StudentT(1)"))
    assert (found["A"].mean, found["B"].quantile(0.75)) == approx((3, 1), rel=0.01)
    assert not found["A"].has_mean
    with pytest.raises(jt.ModelError, match="standard deviation of 'A' is infinite"):
        _ = found["A"].std
    with pytest.raises(jt.ModelError, match="mean of 'B' is infinite"):
        _ = found["B"].mean


def test_bad_findings_are_named():
    nodes = number("X", "Uniform(0, 1)"), number("Y", "2 * X", "X"), number("Root", "sqrt(X)", "X")
    with pytest.raises(jt.ImpossibleEvidenceError, match=r"X = 0\.5.*Y = 1\.5") as caught:
        query(*nodes, given={"X": 0.5, "Y": 1.5})
    assert caught.value.conflict == {"X", "Y"}
    with pytest.raises(jt.EvidenceError, match="could mean"):
        query(*nodes, given={"X": "4,200"})
    with pytest.raises(jt.EvidenceError, match="'Log' mostly gives no finite number"):
        query(number("X", "Normal(10, 1)"), number("Log", "log(X)", "X"), given={"X": -1})


def test_an_intervention_forces_a_number():
    net = jt.BayesianNetwork(
        [number("M", "Normal(0, 1)"), number("X", "M", "M"), number("Y", "X + M", "X M")]
    )
    found = jt.JunctionTree(net.do({"X": 50})).query()
    assert (found["M"].mean, found["Y"].mean, found["Y"].std) == approx((0, 50, 1), abs=1e-3)


def test_an_answer_does_not_depend_on_earlier_ones_and_pickles():
    net = random_model(0, 4, 10)[0]
    tree = jt.JunctionTree(net)
    for given in {"X0": 2.5}, {"High": "no"}:
        tree.query(given)
    found = tree.query({"High": "yes"})
    assert found == jt.JunctionTree(net).query({"High": "yes"}) == pickle.loads(pickle.dumps(found))
    assert pickle.loads(pickle.dumps(tree)).query({"High": "yes"}) == found
    assert found.joint(["Coin", "X2"]).values.sum(axis=0) == approx(found.marginals["X2"], abs=0.005)


@pytest.mark.parametrize(
    ("seed", "size"), [(0, 4), (1, 6), (2, 9), (3, 14), (5, 6), (7, 14), (21, 6), (38, 9)]
)
def test_the_error_covers_the_distance_to_a_simulation(seed, size):
    net, columns, is_high = random_model(seed, size, 300_000)
    tree = jt.JunctionTree(net)
    for given, kept in ({}, slice(None)), ({"High": "yes"}, is_high):
        found = tree.query(given)
        assert found.error < 0.02
        for name, column in columns.items():
            own, values = found[name], column[kept]
            shares = np.bincount(own.states.nearest(values), minlength=len(own)) / len(values)
            noise = 4.5 * np.sqrt((shares + 1 / len(values)) / len(values))
            assert (np.abs(found.marginals[name] - shares) <= own.error + noise).all()
            noise = 4.5 * values.std() / sqrt(len(values)) + 1e-9
            assert abs(own.mean - values.mean()) <= own.mean_error + noise


def test_a_wide_gaussian_network_is_simulated_accurately():
    random, size = np.random.default_rng(0), 25
    weights = np.tril(random.normal(0, 0.5, (size, size)) * (random.random((size, size)) < 0.45), -1).round(2)
    nodes = []
    for child, row in enumerate(weights):
        terms = "".join(f" + {row[parent]} * X{parent}" for parent in np.flatnonzero(row))
        nodes.append(
            number(f"X{child}", "Normal(0, 1)" + terms, " ".join(f"X{p}" for p in np.flatnonzero(row)))
        )
    mixing = np.linalg.inv(np.eye(size) - weights)
    covariance, seen = mixing @ mixing.T, [12, 20, 24]
    values = 3 * np.sqrt(covariance[seen, seen]) * [1, -1, 1]
    gains = np.linalg.solve(covariance[np.ix_(seen, seen)], covariance[seen]).T
    means, variances = gains @ values, np.diag(covariance - gains @ covariance[seen])
    found = query(*nodes, given={f"X{n}": value for n, value in zip(seen, values, strict=True)})
    for n in set(range(size)) - set(seen):
        sd = sqrt(variances[n])
        assert (found[f"X{n}"].mean, found[f"X{n}"].std) == approx((means[n], sd), abs=0.02 * sd)


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("name", ["ballycanew", "dunleer"])
def test_the_catchment_models(name, models):
    path = models / "numeric" / f"catchment_{name}.xdsl"
    tree = jt.JunctionTree(net := jt.load(path))
    for case in json.loads(path.with_name(f"{path.name}.simulated.json").read_text())["cases"]:
        found = tree.query({name: net.states[name][place] for name, place in case["evidence"].items()})
        worst = max(np.abs(found.marginals[name] - right).max() for name, right in case["marginals"].items())
        assert worst <= found.error + 0.001 < 0.02


def test_the_shown_table_is_that_of_the_prior():
    halves = jt.Intervals([0, 1, 1000, 2000])
    net = jt.BayesianNetwork([number("X", "Uniform(0, 2)", states=halves), event("Over", "X > 1.5", "X")])
    assert net["Over"].table[:, 0] == approx([0, 0.5, 1], abs=1e-9)
    moved = net.with_table("X", jt.Equation("Uniform(0, 3)"))
    assert moved["Over"].table[:, 0] == approx([0, 0.75, 1], abs=1e-9)
    assert moved != net.with_table("Over", net["Over"].table)


def test_samples_are_numbers_that_keep_their_equations():
    net = jt.BayesianNetwork([number("rate", "Gamma(2, 1)"), number("total", "3 * rate", "rate", steps(1))])
    rate, total = np.array([*net.sample(2000, seed=0).values()])
    assert total == approx(3 * rate)
    assert rate.mean() == approx(2, abs=0.1)


def test_a_model_without_numbers_stays_exact():
    found = query(jt.Node("A", YES_NO, table=[0.3, 0.7]), event("B", "A and Bernoulli(0.5)", "A"))
    assert (found.exact, found.error, found["B"]["yes"]) == (True, 0, 0.15)
    assert not query(event("C", "Gamma(2, 1) * Gamma(3, 1) > 4")).exact


def test_a_new_note_needs_no_new_answer():
    tree = jt.JunctionTree(net := jt.BayesianNetwork([number("X", "Gamma(2, 1)")]))
    before = tree.query()["X"].density
    assert tree.with_network(net.with_node(net["X"].replace(note="Hours"))).query()["X"].density is before
    assert tree.with_network(net.with_table("X", jt.Equation("Gamma(2, 1.01)"))).query()["X"].mean == approx(
        2.02, 1e-3
    )


def test_a_number_that_only_a_utility_reads_is_that_number():
    nodes = jt.Node("X", steps(20, 2), table=[0.5, 0.5]), jt.Utility("U", ["X"], jt.Equation("2 * X"))
    solution = jt.solve(jt.InfluenceDiagram(nodes), {"X": 12.5})
    assert (solution.expected_utility, solution.posterior["X"].mean, solution.posterior["X"].std) == (
        25,
        12.5,
        0,
    )

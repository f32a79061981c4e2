import re

import numpy as np
import pytest
from scipy import stats

import jt_widgets as jt
from jt_widgets.equations.distributions import DISTRIBUTIONS

FAMILIES = [
    ("PERT", (1, 3, 11), stats.beta(1.8, 4.2, 1, 10)),
    ("Pareto", (4.5, 10), stats.pareto(4.5, scale=10)),
    ("StudentT", (6, 10, 2), stats.t(6, 10, 2)),
    ("NegativeBinomial", (2.5, 0.1), stats.nbinom(2.5, 0.1)),
    ("NegBinomial", (40, 0.7), stats.nbinom(40, 0.7)),
]
COUNTS = {
    "Poisson(3)": stats.poisson(3),
    "Poisson(200)": stats.poisson(200),
    "NegativeBinomial(2, 0.1)": stats.nbinom(2, 0.1),
}
LOSSES = {
    "Lognormal(3, 1.5)": stats.lognorm(1.5, scale=np.exp(3)),
    "Gamma(0.5, 20)": stats.gamma(0.5, scale=20),
    "Pareto(2.5, 10)": stats.pareto(2.5, scale=10),
}


def network(states=None, **texts):
    return jt.BayesianNetwork(
        jt.Node(
            name,
            states if states and name == "Y" else jt.Continuous(),
            [parent for parent in texts if parent in re.findall(r"\w+", text)],
            jt.Equation(text),
        )
        for name, text in texts.items()
    )


def belief(**texts):
    return jt.JunctionTree(network(**texts)).query()["Y"]


def payoffs(text):
    return jt.InfluenceDiagram([jt.Node("A", [1, 2]), jt.Utility("U", ["A"], jt.Equation(text))])["U"].table


def panjer_quantile(count, loss, share, top, steps=6000):
    """By Panjer's recursion, on losses that are rounded to a grid."""
    step, places = top / steps, np.arange(steps)
    losses = np.diff(loss.cdf((places + 0.5) * step), prepend=0)
    a = 1 - count.mean() / count.var()
    b = count.mean() * (1 - a) - a
    totals = np.zeros(steps)
    totals[0] = count.pmf(places) @ losses[0] ** places
    for k in places[1:]:
        weights = (a + b * places[1 : k + 1] / k) * losses[1 : k + 1]
        totals[k] = weights @ totals[:k][::-1] / (1 - a * losses[0])
    return np.searchsorted(totals.cumsum(), share) * step


@pytest.mark.parametrize(("name", "given", "exact"), FAMILIES)
def test_a_family_is_scipys(name, given, exact):
    law, shares = DISTRIBUTIONS[name.casefold()], np.linspace(0.001, 0.999, 300)
    for own in np.array(given, float), np.tile(given, (300, 1)).T:
        assert law.quantile(shares, *own) == pytest.approx(values := exact.ppf(shares))
        assert law.upper_quantile(shares, *own) == pytest.approx(exact.isf(shares))
        assert law.cdf(values, *own) == pytest.approx(exact.cdf(values))
        assert law.survival(values, *own) == pytest.approx(exact.sf(values))
    if not law.is_bounded:
        far = law.upper_quantile(np.array(1e-89), *np.array(given, float))
        assert exact.sf(far) <= 1.000001e-89 <= 1.00001 * exact.sf(far - law.is_discrete)


@pytest.mark.parametrize(("name", "given", "exact"), FAMILIES)
def test_a_family_in_tables_samples_utilities_and_queries(name, given, exact):
    text, edges = f"{name}{given}", exact.ppf([0.1, 0.6, 0.99]) + 0.5
    net = network(jt.Intervals([None, *edges, None]), Y=text)
    assert net["Y"].table == pytest.approx(np.diff([0, *exact.cdf(edges), 1]))
    assert np.mean(net.sample(20_000, seed=1)["Y"]) == pytest.approx(exact.mean(), rel=0.02)
    assert payoffs(f"A * {text}").ravel() == pytest.approx([exact.mean(), 2 * exact.mean()])
    found = belief(Y=text)
    assert (found.mean, found.std) == pytest.approx((exact.mean(), exact.std()), rel=0.01)


@pytest.mark.parametrize("count", COUNTS)
@pytest.mark.parametrize("loss", LOSSES)
def test_a_compound_sum(count, loss):
    found, n, x = belief(N=count, Y=f"Compound(N, {loss})"), COUNTS[count], LOSSES[loss]
    assert found.mean == pytest.approx(n.mean() * x.mean(), rel=0.005)
    assert found.std**2 == pytest.approx(n.mean() * x.var() + n.var() * x.mean() ** 2, rel=0.03)
    quantile = found.quantile(0.995)
    assert quantile == pytest.approx(panjer_quantile(n, x, 0.995, 1.1 * quantile), rel=0.01)
    assert found.above(0) == pytest.approx(n.sf(0), abs=1e-4)


@pytest.mark.parametrize(
    ("loss", "drawn"),
    [
        ("min(Lognormal(3, 1.5), 1000)", lambda r, n: np.minimum(r.lognormal(3, 1.5, n), 1000)),
        ("max(Exponential(0.1) - 5, 0)", lambda r, n: np.maximum(r.exponential(10, n) - 5, 0)),
        ("Bernoulli(0.3) * Normal(1, 2)", lambda r, n: r.binomial(1, 0.3, n) * r.normal(1, 2, n)),
        ("Categorical(10: 4, 50: 1)", lambda r, n: r.choice([10, 50], n, p=[0.8, 0.2])),
        ("StudentT(9, 2, 1)", lambda r, n: 2 + r.standard_t(9, n)),
        ("Normal(2, 3)", lambda r, n: r.normal(2, 3, n)),
        ("Exponential(0.1)", lambda r, n: r.exponential(10, n)),
        ("Bernoulli(0.4)", lambda r, n: r.binomial(1, 0.4, n)),
        ("Binomial(5, 0.4)", lambda r, n: r.binomial(5, 0.4, n)),
        ("Poisson(4)", lambda r, n: r.poisson(4, n)),
        ("NegativeBinomial(2, 0.3)", lambda r, n: r.negative_binomial(2, 0.3, n)),
    ],
)
def test_a_sum_of_any_expression_of_draws(loss, drawn):
    random, size = np.random.default_rng(0), 400_000
    owners = np.repeat(np.arange(size), random.poisson(3, size))
    totals = np.bincount(owners, drawn(random, len(owners)), size)
    text = f"Compound(Poisson(3), {loss})"
    found = belief(Y=text)
    assert (found.mean, found.std) == pytest.approx((totals.mean(), totals.std()), rel=0.015)
    assert found.quantile(0.995) == pytest.approx(np.quantile(totals, 0.995), rel=0.02)
    assert found.above(0) == pytest.approx((totals > 0).mean(), abs=0.005)
    assert payoffs(text).ravel() == pytest.approx([totals.mean()] * 2, rel=0.015)
    edges = [0, totals.mean() + 0.123]
    table = network(jt.Intervals([None, *edges, None]), Y=text)["Y"].table
    assert table == pytest.approx(np.histogram(totals, [-np.inf, *edges, np.inf])[0] / size, abs=0.005)


@pytest.mark.parametrize(
    ("loss", "exact"),
    [
        ("Lognormal(X, X / 2)", lambda x: stats.lognorm(x / 2, scale=np.exp(x))),
        ("Pareto(3 + X, X)", lambda x: stats.pareto(3 + x, scale=x)),
        ("Weibull(X, 3 * X)", lambda x: stats.weibull_min(x, scale=3 * x)),
        ("StudentT(4 + X, 5, X)", lambda x: stats.t(4 + x, 5, x)),
        ("Uniform(X, 3)", lambda x: stats.uniform(x, 3 - x)),
        ("Beta(X, 2, 1, 5)", lambda x: stats.beta(x, 2, 1, 4)),
        ("PERT(1, X, 5)", lambda x: stats.beta(x, 6 - x, 1, 4)),
        ("Triangular(1, X, 5)", lambda x: stats.triang((x - 1) / 4, 1, 4)),
        ("TruncNormal(X, 2, 0)", lambda x: stats.truncnorm(-x / 2, np.inf, x, 2)),
    ],
)
def test_a_summed_draw_reads_a_number(loss, exact):
    found = belief(X="Uniform(1.3, 1.4)", Y=f"Compound(19, {loss})")
    means, variances = exact(np.linspace(1.305, 1.395, 10)).stats()
    assert found.mean == pytest.approx(19 * np.mean(means), rel=0.003)
    assert found.std**2 == pytest.approx(19 * np.mean(variances) + np.var(19 * means), rel=0.02)


def regime_given_total(loss, total):
    """The posterior of a regime that brings six losses on average, against one that brings two."""
    text = f'Compound(Poisson(if(Regime == "bad", 6, 2)), {loss})'
    nodes = [
        jt.Node("Regime", ["good", "bad"], table=[0.5, 0.5]),
        jt.Node("Total", jt.Continuous(), ["Regime"], jt.Equation(text)),
    ]
    return jt.query(jt.BayesianNetwork(nodes), {"Total": float(total)})


@pytest.mark.parametrize(
    ("loss", "law", "cap", "totals", "tolerance"),
    [
        ("Lognormal(3, 1.5)", stats.lognorm(1.5, scale=np.exp(3)), 5000, [20, 101, 177, 290], 0.004),
        # Two such losses add up to 50 in many ways, which is still no atom.
        ("Uniform(0, 50)", stats.uniform(0, 50), 50, [30, 75, 100, 150], 0.006),
        ("min(Lognormal(3, 1.5), 100)", stats.lognorm(1.5, scale=np.exp(3)), 100, [50, 99, 177, 203], 0.06),
    ],
)
def test_a_number_observed_on_a_sum(loss, law, cap, totals, tolerance):
    """Against the Fourier transform of losses that are rounded to a grid."""
    step = 0.05
    tops = (np.arange(2**18) + 0.5) * step
    transform = np.fft.rfft(np.diff(np.where(tops < cap, law.cdf(tops), 1), prepend=0))
    good, bad = (np.fft.irfft(np.exp(rate * (transform - 1))) for rate in (2, 6))
    for total in totals:
        posterior, place = regime_given_total(loss, total), round(total / step)
        miss = abs(posterior["Regime"]["bad"] - bad[place] / (good[place] + bad[place]))
        assert miss < min(tolerance, posterior.error)


@pytest.mark.parametrize("count", [0, 1, 4])
def test_a_total_of_capped_losses_alone_is_not_rough(count):
    posterior = regime_given_total("min(Lognormal(3, 1.5), 100)", 100 * count)
    good, bad = stats.poisson.pmf(count, [2, 6])
    assert posterior["Regime"]["bad"] == pytest.approx(bad / (good + bad))
    assert not posterior.is_rough


@pytest.mark.parametrize(
    ("draw", "mean"),
    [
        ("Normal(0, 1) > Normal(0, 1)", 0.5),
        ("Normal(0, 1) == Normal(0, 1)", 0),
        ("Exponential(1) + Exponential(1) > 6", stats.gamma(2).sf(6)),
        ("floor(Exponential(1) + Exponential(1))", stats.gamma(2).sf(np.arange(1, 50)).sum()),
    ],
)
def test_a_sum_of_steps_in_several_draws(draw, mean):
    assert belief(Y=f"Compound(20, {draw})").mean == pytest.approx(20 * mean, rel=0.002, abs=1e-6)


@pytest.mark.parametrize(
    ("loss", "masses"),
    [("Poisson(2) + Poisson(1)", stats.poisson.pmf(np.arange(50), 3)), ("2 * Bernoulli(0.1)", [0.9, 0, 0.1])],
)
def test_a_sum_of_whole_numbers_keeps_its_tail(loss, masses):
    tails = 1 - np.fft.irfft(np.exp(4 * (np.fft.rfft(masses, 256) - 1))).cumsum()
    total, values = belief(Y=f"Compound(Poisson(4), {loss})"), np.flatnonzero(tails > 1e-6)
    assert [total.above(value) for value in values] == pytest.approx(tails[values], rel=0.02)


def test_a_sums_atoms_and_tails():
    assert belief(Y="Compound(1, min(Exponential(1), 2))").above(1.999) == pytest.approx(np.exp(-2), rel=0.01)
    tree = jt.JunctionTree(network(N="Poisson(2)", Y="Compound(N, max(Normal(0, 1), 0))"))
    assert tree.query({"Y": 0.0})["N"].mean == pytest.approx(1, rel=0.01)
    assert belief(Y="Compound(5, Weibull(1, 1))").above(30) == pytest.approx(stats.gamma(5).sf(30), rel=0.05)
    with pytest.raises(jt.ModelError, match="is infinite"):
        _ = belief(Y="Compound(Poisson(2), Pareto(0.9, 1))").mean


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("NegativeBinomial(2)", "counts the failures before n successes"),
        ("Pareto(2)", "scale is its least value"),
        ("StudentT(2, 1)", "location and scale may be left out"),
        ("PERT(3, 1, 5)", "in rising order"),
        ("Compound(2)", r"Write Compound\(count, draw\)"),
        ("Compound(X, Uniform(0, 1))", "a whole count"),
        ("Compound(2, X)", "A parent has one value"),
        ("Compound(2, sqrt(Normal(0, 1)))", "a finite value"),
        ("Compound(2, Normal(Normal(0, 1), 1))", "within another"),
        ("Compound(2, min(Uniform(0, 1), X))", "too many different shapes"),
    ],
)
def test_faults_name_their_cause(text, cause):
    with pytest.raises((jt.ModelError, jt.TooLargeError), match=cause):
        network(X="Uniform(0, 1)", Y=text)


@pytest.mark.filterwarnings("ignore:.*cannot keep the equations")
@pytest.mark.parametrize("suffix", ["net", "xdsl"])
@pytest.mark.parametrize("text", ["Categorical(1, 3)", "Compound(2, Uniform(0, 1))", "PERT(0, 0.5, 2)"])
def test_other_tools_get_the_same_table(tmp_path, suffix, text):
    net = network(jt.Intervals([0, 1, 2]), Y=text)
    jt.save(net, path := tmp_path / f"model.{suffix}")
    assert jt.load(path)["Y"].table == pytest.approx(net["Y"].table, abs=1e-6)


def test_a_numeric_sum_is_not_called_exact():
    found = jt.JunctionTree(network(["no", "yes"], Y="Compound(3, Weibull(1, 1)) > 3")).query()
    assert not found.exact
    assert 0 < abs(found["Y"]["yes"] - stats.gamma(3).sf(3)) < found.error
    assert network(["no", "yes"], Y="Compound(3, Exponential(1)) > 3").is_exact

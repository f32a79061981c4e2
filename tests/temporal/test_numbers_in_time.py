"""Tracking numbers, against the Kalman filter and smoother and other closed forms."""

import pickle

import numpy as np
import pytest
from scipy import stats

import jt_widgets as jt
from jt_widgets.model import Document
from jt_widgets.views.course_steps import strips

BEFORE, STEPS = jt.Previous("X"), np.arange(20)


def number(name, parents, text, states=None):
    return jt.Node(name, states or jt.Continuous(), parents, jt.Equation(text))


def chain(pull, noise):
    nodes = [number("X", [BEFORE], f"Normal({pull} * X[t-1], 1)"), number("Y", ["X"], f"Normal(X, {noise})")]
    return jt.DynamicNetwork(nodes, [number("X", [], "Normal(0, 1)")])


@pytest.mark.parametrize("window", ["(X - 1)^2 < 1e-12", "1 - 1e-6 < X < 1 + 1e-6"])
def test_a_narrow_window_is_rare_and_not_impossible(window):
    nodes = [number("X", [BEFORE], "Normal(0.6 * X[t-1], 0.8)"), number("Near", ["X"], window, ["yes", "no"])]
    course = jt.track(jt.DynamicNetwork(nodes, [number("X", [], "Normal(0, 1)")]), {}, steps=3)
    assert np.asarray(course.filtered["Near"])[:, 0] == pytest.approx(2e-6 * stats.norm.pdf(1), rel=0.02)


def kalman(moves, step_variances, noise, seen):
    """The log-likelihood, and the first variable's means and deviations, filtered and then smoothed."""
    mean, spread, total, ahead, found = np.zeros(len(moves)), np.eye(len(moves)), 0, [], []
    for y in seen:
        ahead.append((mean, spread))
        if not np.isnan(y):
            total += stats.norm.logpdf(y, mean[0], (variance := spread[0, 0] + noise**2) ** 0.5)
            gain = spread[0] / variance
            mean, spread = mean + gain * (y - mean[0]), spread - np.outer(gain, spread[0])
        found.append((mean, spread))
        mean, spread = moves @ mean, moves @ spread @ moves.T + np.diag(step_variances)
    smooth = found[-1:]
    for (mean, spread), (next_mean, next_spread) in zip(found[-2::-1], ahead[:0:-1], strict=True):
        gain, (m, s) = spread @ moves.T @ np.linalg.inv(next_spread), smooth[-1]
        smooth.append((mean + gain @ (m - next_mean), spread + gain @ (s - next_spread) @ gain.T))
    return total, *(np.array([(m[0], s[0, 0] ** 0.5) for m, s in own]).T for own in (found, smooth[::-1]))


def true_error(course, filtered, smoothed):
    """In the probability that X is above a level."""
    pairs = (False, filtered), (True, smoothed)
    return max(0.4 * (np.abs(course.moments("X", smoothed=way) - own) / own[1]).max() for way, own in pairs)


@pytest.mark.parametrize(
    ("pull", "noise", "drift"), [(1, 1, 0), (0.8, 0.5, 0), (1, 2, 2.5 * STEPS), (1, 1, 20)]
)
def test_a_chain_seen_through_noise_matches_kalman(pull, noise, drift):
    model = chain(pull, noise)
    seen = np.array(model.sample(len(STEPS), seed=0)["Y"]) + drift
    seen[10:13] = np.nan
    course = jt.track(model, {"Y": seen}, steps=25)
    total, filtered, smoothed = kalman(np.array([[pull]]), [1], noise, [*seen, *[np.nan] * 5])
    assert true_error(course, filtered, smoothed) < course.error < 0.02
    assert not course.exact
    assert course.log_z == pytest.approx(total, rel=5e-3)
    shown = np.diff(stats.norm.cdf(model.states["X"].edges, *smoothed[..., None]))
    assert course.smoothed["X"] == pytest.approx(shown, abs=course.error)
    assert course.moments("Y").std[[0, -1]] == pytest.approx([0, np.hypot(smoothed[1, -1], noise)], rel=0.01)


def test_cells_that_are_too_coarse_are_reported():
    speed = number("V", [jt.Previous("V")], "Normal(V[t-1], 0.3)")
    nodes = [number("X", [BEFORE, jt.Previous("V")], "Normal(X[t-1] + V[t-1], 0.5)"), speed, chain(1, 1)["Y"]]
    model = jt.DynamicNetwork(nodes, [number(name, [], "Normal(0, 1)") for name in "XV"])
    seen = 2.0 * np.arange(6) ** 2
    course = jt.track(model, {"Y": seen})
    _, filtered, smoothed = kalman(np.array([[1, 1], [0, 1]]), [0.25, 0.09], 1, seen)
    assert true_error(course, filtered, smoothed) < course.error
    assert "too rough" in course.caveat


def test_a_number_that_is_seen_is_exact_to_the_next_step():
    seen = np.array(chain(0.7, 1).sample(30, seed=1)["X"])
    course = jt.track(chain(0.7, 1), {"X": seen}, steps=31)
    assert course.log_z == pytest.approx(stats.norm.logpdf(seen, 0.7 * np.append(0, seen[:-1])).sum())
    assert np.array(course.moments("X"))[:, -1] == pytest.approx([0.7 * seen[-1], 1], abs=course.error)


def test_states_seen_through_many_numbers_match_the_forward_pass():
    moves = np.array([[0.9, 0.1], [0.2, 0.8]])
    model = jt.DynamicNetwork("X[t-1] -> X", tables={"X": moves})
    model = model.with_node(number("Y", ["X"], 'if(X == "yes", Normal(0, 1), Normal(2, 0.5))'))
    seen = np.array(model.sample(3000, seed=2)["Y"])
    course, belief, total, found = jt.track(model, {"Y": seen}), np.full(2, 0.5), 0, []
    for fit in stats.norm.pdf(seen[:, None], [0, 2], [1, 0.5]):
        total += np.log(belief @ fit)
        found.append(belief * fit / (belief @ fit))
        belief = found[-1] @ moves
    assert np.abs(course.filtered["X"] - found).max() < course.error < 0.005
    assert course.log_z == pytest.approx(total, abs=0.05)
    assert pickle.loads(pickle.dumps(course)).most_probable == course.most_probable


def test_an_impossible_number_is_named_with_its_step():
    rising = [number("X", [BEFORE], "X[t-1] + Uniform(0, 1)")], [number("X", [], "Uniform(0, 1)")]
    with pytest.raises(jt.ImpossibleEvidenceError, match=r"'X\[2\]'"):
        jt.track(jt.DynamicNetwork(*rising), {"X": [0.5, 1, 0.2]})


def test_a_constant_number_is_learnt_from_counts():
    nodes = [number("Rate", [], "Gamma(2, 1)"), number("Count", ["Rate"], "Poisson(Rate)")]
    course = jt.track(jt.DynamicNetwork(nodes, constant=["Rate"]), {"Count": [3, 7, 0, 5]})
    shapes, rates = 2 + np.cumsum([3, 7, 0, 5]), 1 + np.arange(1, 5)
    assert course.moments("Rate", smoothed=False).mean == pytest.approx(shapes / rates, rel=1e-3)


def test_a_table_at_the_start_and_an_equation_in_parts_match_a_simulation():
    states, flag = jt.Intervals([0, 2, 4, 6, 8]), jt.Node("High", ["yes", "no"], ["X"], jt.Equation("X > 5"))
    nodes = [number("X", [BEFORE], "X[t-1] * Uniform(0.8, 1) + Normal(1, 0.3)", states), flag]
    model = jt.DynamicNetwork(nodes, [jt.Node("X", states, table=[0.1, 0.6, 0.3, 0])])
    course, drawn = jt.track(model, steps=4), model.sample(4, seed=0, series=50_000)
    assert course.moments("X").mean == pytest.approx(np.reshape(drawn["X"], (-1, 4)).mean(axis=0), abs=0.03)
    high = (np.reshape(drawn["High"], (-1, 4)) == "yes").mean(axis=0)
    assert course.smoothed["High"][:, 0] == pytest.approx(high, abs=0.01)


@pytest.mark.parametrize("states", [jt.Continuous(), jt.Intervals([0, 1, 2])])
def test_a_workbench_shows_the_numbers_own_mean_at_each_step(states):
    nodes = [number("X", [BEFORE], "Normal(X[t-1], 1)", states), number("Y", ["X"], "Normal(X, 0.5)")]
    seen = np.array([0.3, 1.2, np.nan, 3.5, 4.1])
    bench = jt.Workbench(jt.DynamicNetwork(nodes, [number("X", [], "Normal(0, 1)", states)]), {"Y": seen})
    bench.step = 3
    means, stds = kalman(np.eye(1), [1], 0.5, seen)[2]
    assert (bench.posterior["X"].mean, bench.posterior["X"].std) == pytest.approx(
        (means[3], stds[3]), abs=0.01
    )
    assert bench.posterior["Y"].mean == bench.course.evidence["Y[3]"] == 3.5
    assert strips(bench.course, Document(bench.network), True)[0]["means"][:5] == pytest.approx(
        means, abs=0.01
    )
    bench.close()

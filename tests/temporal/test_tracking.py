"""`jt.track` against unrolled networks, enumeration, closed forms and published answers."""

import pickle
import tracemalloc
from itertools import product
from math import log, prod

import numpy as np
import pandas as pd
import polars as pl
import pytest

import jt_widgets as jt
from jt_widgets.compile.compiled_series import Series, expected_counts
from jt_widgets.engine import Chain, transfer
from jt_widgets.model.previous import variable_and_lag, variable_and_step
from jt_widgets.support.progress import WATCHER, Stopped

YES_NO = ["yes", "no"]
UMBRELLA = jt.DynamicNetwork(
    "Rain[t-1] -> Rain -> Umbrella",
    tables={"Rain[0]": [0.5, 0.5], "Rain": [[0.7, 0.3], [0.3, 0.7]], "Umbrella": [[0.9, 0.1], [0.2, 0.8]]},
)


@pytest.fixture(params=["pairs", "loop", "schedule"])
def _each_way(request, monkeypatch):
    monkeypatch.setattr(
        Chain, "_has_matrices", property(lambda c: request.param != "schedule" and c._size < 99)
    )
    monkeypatch.setattr(transfer, "FEW_STATES", 20 if request.param == "pairs" else 0)


def random_model(random):
    """With lags, constants, lone states, zeros and noisy rules."""
    constant = [f"C{n}" for n in range(random.integers(3))]
    changing = [f"X{n}" for n in range(random.integers(1, 4))]
    counts = {name: int(random.choice([1, 2, 2, 2, 3])) for name in constant + changing}

    def node(name, parents):
        shape = [counts[variable_and_lag(own)[0]] for own in [*parents, name]]
        states = YES_NO if shape[-1] == 2 else list("abc"[: shape[-1]])
        if parents and set(shape) == {2} and random.random() < 0.4:
            return jt.Node(name, states, parents, jt.NoisyOr(dict.fromkeys(parents, 0.6), leak=0.1))
        table = random.random(shape) * (random.random(shape) > 0.15)
        table[..., 0] += 0.05
        return jt.Node(name, states, parents, table / table.sum(axis=-1, keepdims=True))

    nodes, start = [node(name, constant[:place]) for place, name in enumerate(constant)], []
    for place, name in enumerate(changing):
        now = [own for own in constant + changing[:place] if random.random() < 0.5]
        earlier = [jt.Previous(own, lag) for own in changing for lag in (1, 2) if random.random() < 0.4 / lag]
        nodes.append(node(name, now + earlier))
        start += [node(name, now)] if earlier else []
        if {own.lag for own in earlier} == {1, 2}:
            start.append(node(name, now + [own for own in earlier if own.lag == 1]))
    return jt.DynamicNetwork(nodes, start, constant)


def unrolled_name(model, name, step):
    return name if name in model.constant else f"{name}[{step}]"


def random_findings(model, steps, random):
    """A series, evidence on constants, and both in the names of the unrolled network."""
    case = model.unroll(steps).sample(1, seed=random)

    def finding(name, step):
        states, state = model.states[name], case[unrolled_name(model, name, step)][0]
        soft = jt.Likelihood(random.random(len(states)) * 5)
        return [None, None, state, state, {state, states[0]}, soft][random.integers(6)]

    changing = [name for name in model if name not in model.constant]
    series = {name: [finding(name, t) for t in range(steps)] for name in changing if random.random() < 0.8}
    evidence = {name: finding(name, 0) for name in model.constant}
    cells = {f"{name}[{t}]": cell for name, column in series.items() for t, cell in enumerate(column)}
    return series, evidence, evidence | cells


@pytest.mark.usefixtures("_each_way")
@pytest.mark.parametrize("seed", range(30))
def test_random_models_agree_with_their_unrolled_networks(seed):
    random = np.random.default_rng(seed)
    model, rows = random_model(random), int(random.integers(1, 8))
    series, evidence, found = random_findings(model, rows, random)
    course = jt.track(model, series, steps=rows + seed % 2, evidence=evidence)
    tree = jt.JunctionTree(model.unroll(course.steps))
    whole = tree.query(found)
    assert course.log_z == pytest.approx(whole.log_z, abs=1e-10)
    for step in range(course.steps):
        then = tree.query({n: cell for n, cell in found.items() if (variable_and_step(n)[1] or 0) <= step})
        for name in model:
            own = unrolled_name(model, name, step)
            np.testing.assert_allclose(course.smoothed[name][step], whole.marginals[own], atol=1e-12)
            np.testing.assert_allclose(course.filtered[name][step], then.marginals[own], atol=1e-12)
    best = {unrolled_name(model, n, t): s for n in model for t, s in enumerate(course.most_probable[n])}
    assert all(len(set(course.most_probable[name])) == 1 for name in model.constant)
    soft = {n: cell for n, cell in found.items() if isinstance(cell, jt.Likelihood)}
    weight = sum(log(cell.values[tree.network.states[n].index(best[n])]) for n, cell in soft.items())
    assert tree.query(best).log_z + weight - whole.log_z == pytest.approx(tree.mpe(found).log_probability)


@pytest.mark.usefixtures("_each_way")
@pytest.mark.parametrize("seed", range(8))
def test_expected_counts_of_several_series(seed):
    random = np.random.default_rng(seed)
    model, lengths = random_model(random), [4, 1, 3]
    columns, wanted, total = {name: [] for name in model}, {}, 0
    for steps in lengths:
        network = model.unroll(steps)
        found = {n: own[0] for n, own in network.sample(1, seed=random).items() if random.random() < 0.4}
        posterior = jt.query(network, found)
        total += posterior.log_z
        for name, step in product(model, range(steps)):
            own = unrolled_name(model, name, step)
            columns[name].append(model.states[name].index(found[own]) if own in found else -1)
            if not (step and name in model.constant):
                family, key = posterior.joint([*network[own].parents, own]), model.node_at(name, step).name
                wanted[key] = wanted.get(key, 0) + family.values
    log_z, counts = expected_counts(model, Series(lengths, {n: np.array(c) for n, c in columns.items()}))
    assert log_z == pytest.approx(total)
    for name, cells in counts.items():
        np.testing.assert_allclose(cells, wanted.pop(name, 0), atol=1e-12)
    assert not wanted


def test_the_umbrella_of_russell_and_norvig():
    course = jt.track(UMBRELLA, {"Umbrella": ["yes", "yes"]}, steps=3)
    assert course.filtered["Rain"][:, 0] == pytest.approx([0.818, 0.883, 0.653], abs=5e-4)
    assert course.smoothed["Rain"][0, 0] == pytest.approx(0.883, abs=5e-4)
    seen = [0, 0, 1, 0, 0]
    course = jt.track(UMBRELLA, {"Umbrella": [YES_NO[own] for own in seen]})
    assert course.most_probable["Rain"] == ("yes", "yes", "no", "yes", "yes")
    moves, carries = UMBRELLA["Rain"].table, UMBRELLA["Umbrella"].table
    paths = product((0, 1), repeat=5)
    total = sum(0.5 * prod(moves[path[:-1], path[1:]]) * prod(carries[path, seen]) for path in paths)
    assert course.log_z == pytest.approx(log(total))


@pytest.mark.parametrize(("states", "limit"), [(3, None), (30, None), (30, 4.5e6)])
def test_long_chains_agree_with_hmmlearn(states, limit):
    hmm = pytest.importorskip("hmmlearn.hmm").CategoricalHMM(states)
    random = np.random.default_rng(states)
    hmm.startprob_, hmm.transmat_ = random.dirichlet(np.ones(states)), random.dirichlet([1] * states, states)
    hmm.emissionprob_, seen = (
        random.dirichlet(np.ones(40), states),
        random.integers(40, size=100_000 // states // 2),
    )
    nodes = [
        jt.Node("X", range(states), [jt.Previous("X")], hmm.transmat_),
        jt.Node("Y", range(40), ["X"], hmm.emissionprob_),
    ]
    model = jt.DynamicNetwork(nodes, [jt.Node("X", range(states), table=hmm.startprob_)])
    course = jt.track(model, {"Y": seen}, memory_limit=limit)
    assert course.log_z == pytest.approx(hmm.score(seen[:, None]), rel=1e-12)
    np.testing.assert_allclose(course.smoothed["X"], hmm.predict_proba(seen[:, None]), atol=1e-9)
    path = np.array(course.most_probable["X"], int)
    chances = [hmm.startprob_[path[0]], *hmm.transmat_[path[:-1], path[1:]], *hmm.emissionprob_[path, seen]]
    assert np.log(chances).sum() == pytest.approx(hmm.decode(seen[:, None])[0], rel=1e-12)


@pytest.mark.usefixtures("_each_way")
def test_a_state_comes_back_from_odds_that_no_float_holds():
    tables = {"Coin": [0.5, 0.5], "Toss": [[0.9, 0.1], [0.1, 0.9]]}
    model = jt.DynamicNetwork("Coin -> Toss", constant=["Coin"], tables=tables)
    course = jt.track(model, {"Toss": ["yes"] * 1000 + ["no"] * 1001}, steps=2002)
    np.testing.assert_allclose(course.smoothed["Coin"], [[0.1, 0.9]] * 2002, rtol=1e-8)
    assert 0 < course.filtered["Coin"][999, 1] < 1e-300
    assert course.smoothed["Toss"][-1, 0] == pytest.approx(0.18)
    assert course.log_z == pytest.approx(1000 * log(0.09) + log(0.5))
    assert set(course.most_probable["Coin"]) == {"no"}


@pytest.mark.usefixtures("_each_way")
def test_extreme_likelihoods_cancel():
    model = UMBRELLA.with_table("Rain", np.eye(2))
    course = jt.track(model, {"Rain": [jt.Likelihood([1e300, 1e-300]), jt.Likelihood([1e-300, 3e300])]})
    np.testing.assert_allclose(course.smoothed["Rain"], [[0.25, 0.75]] * 2)
    assert course.log_z == pytest.approx(log(2))


@pytest.mark.usefixtures("_each_way")
def test_an_impossible_series_names_its_step_and_findings():
    model = UMBRELLA.with_table("Rain", [[1, 0], [0.5, 0.5]])
    series = {"Rain": ["yes"] + [None] * 69 + ["no", "yes"], "Umbrella": ["yes"] * 72}
    with pytest.raises(jt.ImpossibleEvidenceError, match=r"At step 70 .* 'Rain = no' is impossible") as error:
        jt.track(model, series)
    assert error.value.conflict == {"Rain[70]"}


def test_every_kind_of_table_gives_the_same(tmp_path):
    cells = ["yes", None, "no", "yes"]
    (path := tmp_path / "days.csv").write_text("Umbrella\nyes\n\nno\nyes\n")
    soft = [{"yes"}, {"yes", "no"}, jt.Likelihood({"no": 1, "yes": 0}), "yes"]
    tables = [path, pl.DataFrame({"Umbrella": cells}), {"umbrella": np.array([True, None, False, True])}]
    for own in (cells, soft):
        tables += [pd.DataFrame({"Umbrella": own}), [{"Umbrella": cell} for cell in own], {"Umbrella": own}]
    wanted = jt.query(UMBRELLA.unroll(4), named := {f"Umbrella[{t}]": c for t, c in enumerate(cells)})
    marked = jt.track(UMBRELLA, {"Umbrella": ["yes", "x", "no", "yes"]}, gaps=["x"])
    for course in [*(jt.track(UMBRELLA, own) for own in tables), jt.track(UMBRELLA, evidence=named), marked]:
        np.testing.assert_allclose(
            course.smoothed["Rain"], [wanted.marginals[f"Rain[{t}]"] for t in range(4)]
        )


def test_numbers_fall_into_their_intervals():
    level = jt.Node("Level", jt.Intervals([0, 1, 5]), ["Rain"], [[0.1, 0.9], [0.8, 0.2]])
    course = jt.track(
        UMBRELLA.with_node(level), {"Level": np.array([3.5, np.nan])}, evidence={"Level[1]": 0.2}
    )
    assert course.filtered["Rain"][0, 0] == pytest.approx(0.9 / 1.1)
    assert course.smoothed["Level"].tolist() == [[0, 1], [1, 0]]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({}, "nothing to follow"),
        ({"series": {"Rain": ["yes"] * 3}, "steps": 2}, "reach over 3"),
        ({"series": {"Rain": ["yes", "perhaps"]}}, "row 1"),
        ({"series": {"Rain": [jt.Likelihood([1, 2, 3])]}}, "At step 0: .* needs 2 numbers"),
        ({"series": {"Rain": ["yes"]}, "evidence": {"Rain[0]": "no"}}, "two findings"),
        ({"steps": 2, "evidence": {"Rain": "no"}}, "changes with time"),
        ({"steps": 10**12}, "needs .* of memory"),
        ({"evidence": {"Rain[999999999]": "no"}, "memory_limit": 1e9}, "needs .* of memory"),
    ],
)
def test_refusals(arguments, message):
    with pytest.raises(jt.Error, match=message):
        jt.track(UMBRELLA, **arguments)


def coupled(count):
    sketch = "; ".join(f"X{n}[t-1] -> X{n} -> Y{n}; X{n}[t-1] -> X{(n + 1) % count}" for n in range(count))
    return jt.DynamicNetwork(sketch)


@pytest.mark.parametrize(("count", "steps"), [(2, 5000), (5, 500), (11, 20)])
def test_the_memory_limit_holds(count, steps):
    model, random, limit = coupled(count), np.random.default_rng(0), 2e5
    series = {f"Y{n}": random.choice(["yes", "no", ""], steps) for n in range(count)}
    while True:
        try:
            jt.track(model, series, memory_limit=limit)
            break
        except jt.TooLargeError:
            limit *= 1.3
    tracemalloc.start()
    course = jt.track(model, series, memory_limit=limit)
    assert len(course.smoothed) == len(course.filtered) == len(course.most_probable)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert max(peak, 2e5) < limit


def test_what_is_observed_is_exactly_certain():
    moves = jt.Node(
        "Wind", list("abc"), [jt.Previous("Wind")], np.random.default_rng(0).dirichlet([1] * 3, 3)
    )
    course = jt.track(UMBRELLA.with_node(moves), {"Rain": ["yes"] * 50, "Wind": ["a"] + [None] * 49})
    assert course.smoothed["Rain"].tolist() == [[1, 0]] * 50
    assert jt.track(UMBRELLA, {"Rain": [None] * 5}).log_z == 0


def test_a_wide_interface_is_refused():
    with pytest.raises(jt.TooLargeError, match="fewer variables reach the next step"):
        jt.track(coupled(70), steps=2)


@pytest.mark.usefixtures("_each_way")
def test_a_stopped_course_can_be_read_again():
    def stop(*_):
        raise Stopped

    course, token = jt.track(UMBRELLA, {"Umbrella": ["yes", "yes"]}), WATCHER.set(stop)
    for part in ("smoothed", "most_probable"):
        with pytest.raises(Stopped):
            getattr(course, part)
    WATCHER.reset(token)
    for own in (course, pickle.loads(pickle.dumps(course))):
        assert own.smoothed["Rain"][0, 0] == pytest.approx(0.883, abs=5e-4)
        assert not own.smoothed["Rain"].flags.writeable


def test_a_target_marginal_is_met_at_its_step_and_weighs_the_others():
    model, seen = jt.examples.umbrella(), ["yes", None, "no"]
    course = jt.track(model, {"Umbrella": seen, "Rain": [None, jt.Marginal([0.3, 0.7]), None]})
    wet, dry = (jt.track(model, {"Umbrella": seen, "Rain": [None, own, None]}) for own in ("yes", "no"))
    assert course.smoothed["Rain"] == pytest.approx(0.3 * wet.smoothed["Rain"] + 0.7 * dry.smoothed["Rain"])
    forecast = 0.3 * 0.7 + 0.7 * 0.3
    assert course.filtered["Rain"][:2, 0] == pytest.approx([9 / 11, 0.3])
    assert course.filtered["Rain"][2, 0] == pytest.approx(course.smoothed["Rain"][2, 0])
    assert course.filtered["Umbrella"][1, 0] == pytest.approx(0.3 * 0.9 + 0.7 * 0.2)
    assert course.most_probable["Rain"] == ("yes", "no", "no")
    ahead = jt.track(model, {"Rain": [jt.Marginal([0.3, 0.7])]}, steps=2)
    assert ahead.filtered["Rain"][1, 0] == pytest.approx(forecast)
    with pytest.raises(jt.TooLargeError, match="at most 500"):
        jt.track(model, {"Rain": [jt.Marginal([0.3, 0.7])]}, steps=501)


CLIMATE = jt.DynamicNetwork(
    [jt.Node(name, ["yes", "no"], table=[0.5, 0.5]) for name in ("Mild", "Other")], constant=["Mild"]
)
TARGET = [jt.Marginal([0.2, 0.8]), None, None]
SIGN = jt.Likelihood([3, 1])


@pytest.mark.parametrize(
    ("column", "filtered"), [([None, "yes", "yes"], [0.5, 1, 1]), ([None, None, SIGN], [0.5, 0.5, 0.75])]
)
@pytest.mark.parametrize("other", [[None] * 3, TARGET])
def test_a_finding_on_a_constant_counts_from_its_own_step(column, filtered, other):
    assert jt.track(CLIMATE, {"Mild": column, "Other": other}).filtered["Mild"][:, 0] == pytest.approx(
        filtered
    )


@pytest.mark.parametrize("column", [["yes", None, "no"], ["yes", None, SIGN], [SIGN, None, SIGN]])
def test_a_target_marginal_drops_no_finding_on_a_constant(column):
    with pytest.raises(jt.EvidenceError, match="'Mild' is constant"):
        jt.track(CLIMATE, {"Mild": column, "Other": TARGET})


@pytest.mark.parametrize("extension", ["svg", "html"])
def test_an_export_drops_no_finding_on_a_constant(extension, tmp_path):
    jt.export(jt.track(CLIMATE, {"Mild": [SIGN, None, SIGN]}), path := tmp_path / f"course.{extension}")
    assert "90.0%" in path.read_text(encoding="utf-8")

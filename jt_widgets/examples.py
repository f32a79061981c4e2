"""Small published networks, and seeded generators.

>>> len(jt.examples.asia())
8
"""

from collections.abc import Callable
from functools import wraps
from itertools import pairwise
from math import comb, floor
from numbers import Real
from random import Random
from string import ascii_uppercase
from typing import ParamSpec
from unicodedata import normalize

import numpy as np
from numpy.typing import ArrayLike

from jt_widgets.compile.moralization import checked_order
from jt_widgets.model import (
    BayesianNetwork,
    Decision,
    DynamicNetwork,
    Factor,
    InfluenceDiagram,
    MarkovNetwork,
    Node,
    NoisyOr,
    Previous,
    Utility,
)
from jt_widgets.model.network import N, with_source_name
from jt_widgets.structure import Order
from jt_widgets.structure.planted_fill_ins import planted_parents
from jt_widgets.support.arguments import whole_number
from jt_widgets.support.errors import ModelError
from jt_widgets.support.names import tidied

__all__ = [
    "asia",
    "burglary",
    "chain",
    "diagnosis",
    "grid",
    "homework",
    "huang_darwiche",
    "misconception",
    "oil_wildcatter",
    "random_network",
    "student",
    "umbrella",
]


P = ParamSpec("P")


def _example(build: Callable[P, N]) -> Callable[P, N]:
    """Names the network after the function that builds it."""

    @wraps(build)
    def named(*args: P.args, **kwargs: P.kwargs) -> N:
        return with_source_name(build(*args, **kwargs), build.__name__)

    return named


@_example
def asia() -> BayesianNetwork:
    """The chest clinic of Lauritzen and Spiegelhalter (1988): eight variables, each yes or no.

    >>> list(jt.examples.asia())
    ['asia', 'tub', 'smoke', 'lung', 'bronc', 'either', 'xray', 'dysp']
    """
    return BayesianNetwork(
        [
            _yes_no("asia", 0.01),
            _yes_no("tub", [0.05, 0.01], "asia"),
            _yes_no("smoke", 0.5),
            _yes_no("lung", [0.1, 0.01], "smoke"),
            _yes_no("bronc", [0.6, 0.3], "smoke"),
            _yes_no("either", [[1, 1], [1, 0]], "lung", "tub"),
            _yes_no("xray", [0.98, 0.05], "either"),
            _yes_no("dysp", [[0.9, 0.8], [0.7, 0.1]], "bronc", "either"),
        ],
        positions={
            "asia": (0, 0),
            "tub": (0, 120),
            "smoke": (300, 0),
            "lung": (200, 120),
            "bronc": (400, 120),
            "either": (100, 240),
            "xray": (0, 360),
            "dysp": (300, 360),
        },
    )


@_example
def burglary() -> BayesianNetwork:
    """Pearl's burglar alarm, with the figures of Russell and Norvig. It has no loop.

    >>> jt.examples.burglary()["Alarm"].parents
    ('Burglary', 'Earthquake')
    """
    return BayesianNetwork(
        [
            _yes_no("Burglary", 0.001),
            _yes_no("Earthquake", 0.002),
            _yes_no("Alarm", [[0.95, 0.94], [0.29, 0.001]], "Burglary", "Earthquake"),
            _yes_no("JohnCalls", [0.9, 0.05], "Alarm"),
            _yes_no("MaryCalls", [0.7, 0.01], "Alarm"),
        ]
    )


@_example
def umbrella() -> DynamicNetwork:
    """The umbrella world of Russell and Norvig: rain tends to last, and is seen only through an umbrella.

    >>> jt.examples.umbrella()["Rain"].parents
    ('Rain[t-1]',)
    """
    step = [_yes_no("Rain", [0.7, 0.3], Previous("Rain")), _yes_no("Umbrella", [0.9, 0.2], "Rain")]
    return DynamicNetwork(step, start=[_yes_no("Rain", 0.5)])


@_example
def student() -> BayesianNetwork:
    """The student network of Koller and Friedman (2009).

    >>> jt.examples.student()["Grade"].parents
    ('Intelligence', 'Difficulty')
    """
    grades = [[[0.3, 0.4, 0.3], [0.05, 0.25, 0.7]], [[0.9, 0.08, 0.02], [0.5, 0.3, 0.2]]]
    return BayesianNetwork(
        [
            Node("Difficulty", ["d0", "d1"], table=[0.6, 0.4]),
            Node("Intelligence", ["i0", "i1"], table=[0.7, 0.3]),
            Node("Grade", ["g1", "g2", "g3"], ["Intelligence", "Difficulty"], grades),
            Node("SAT", ["s0", "s1"], ["Intelligence"], [[0.95, 0.05], [0.2, 0.8]]),
            Node("Letter", ["l0", "l1"], ["Grade"], [[0.1, 0.9], [0.4, 0.6], [0.99, 0.01]]),
        ]
    )


@_example
def misconception() -> MarkovNetwork:
    """The four students in a ring of Koller and Friedman (2009), as a Markov network.

    >>> list(jt.examples.misconception())
    ['A', 'B', 'C', 'D']
    """
    return MarkovNetwork(
        {name: ["0", "1"] for name in "ABCD"},
        [
            Factor(["A", "B"], [[30, 5], [1, 10]]),
            Factor(["B", "C"], [[100, 1], [1, 100]]),
            Factor(["C", "D"], [[1, 100], [100, 1]]),
            Factor(["D", "A"], [[100, 1], [1, 100]]),
        ],
        positions={"A": (130, 0), "B": (260, 130), "C": (130, 260), "D": (0, 130)},
    )


@_example
def huang_darwiche() -> BayesianNetwork:
    """The worked example of Huang and Darwiche (1996), on the variables A to H.

    >>> jt.JunctionTree(jt.examples.huang_darwiche()).width
    2
    """
    return BayesianNetwork(
        [
            _yes_no("A", 0.5),
            _yes_no("B", [0.5, 0.4], "A"),
            _yes_no("C", [0.7, 0.2], "A"),
            _yes_no("D", [0.9, 0.5], "B"),
            _yes_no("E", [0.3, 0.6], "C"),
            _yes_no("F", [[0.01, 0.01], [0.01, 0.99]], "D", "E"),
            _yes_no("G", [0.8, 0.1], "C"),
            _yes_no("H", [[0.05, 0.95], [0.95, 0.95]], "E", "G"),
        ]
    )


@_example
def oil_wildcatter() -> InfluenceDiagram:
    """Whether to pay for a seismic test, and then whether to drill (Raiffa 1968). In thousands of dollars.

    >>> jt.examples.oil_wildcatter().decisions
    ('Test', 'Drill')
    """
    tested = [[0.1, 0.3, 0.6, 0], [0.3, 0.4, 0.3, 0], [0.5, 0.4, 0.1, 0]]
    untested = [[0.0, 0, 0, 1]] * 3
    return InfluenceDiagram(
        [
            Node("Oil", ["dry", "wet", "soaking"], table=[0.5, 0.3, 0.2]),
            Decision("Test", ["yes", "no"]),
            Node("Result", ["closed", "open", "diffuse", "none"], ["Test", "Oil"], [tested, untested]),
            Decision("Drill", ["yes", "no"], ["Test", "Result"]),
            Utility("Cost", ["Test"], [-10, 0]),
            Utility("Gain", ["Oil", "Drill"], [[-70, 0], [50, 0], [200, 0]]),
        ],
        positions={
            "Test": (0, 0),
            "Oil": (480, 0),
            "Result": (240, 90),
            "Drill": (240, 260),
            "Cost": (0, 260),
            "Gain": (480, 260),
        },
    )


@_example
def chain(length: int = 10, *, states: int = 2, seed: int = 0) -> BayesianNetwork:
    """The chain X0 → X1 → ..., with random tables. The states are numbered from 0.

    >>> jt.examples.chain(3).edges
    (('X0', 'X1'), ('X1', 'X2'))
    """
    _check_counts(length=length, states=states)
    parents = [[index - 1] if index else [] for index in range(length)]
    return _with_random_tables(parents, states, np.random.default_rng(seed))


@_example
def grid(rows: int = 4, columns: int | None = None, *, states: int = 2, seed: int = 0) -> MarkovNetwork:
    """A Markov network with a random factor on each cell and each pair of neighbours. It is square by
    default.

    >>> list(jt.examples.grid(2))
    ['X0_0', 'X0_1', 'X1_0', 'X1_1']
    """
    columns = rows if columns is None else columns
    _check_counts(rows=rows, columns=columns, states=states)
    random = np.random.default_rng(seed)
    cells = [[f"X{row}_{column}" for column in range(columns)] for row in range(rows)]
    scopes: list[tuple[str, ...]] = [(name,) for line in cells for name in line]
    scopes += [pair for line in [*cells, *zip(*cells, strict=True)] for pair in pairwise(line)]
    factors = [Factor(scope, random.uniform(0.5, 2, [states] * len(scope))) for scope in scopes]
    positions = {cells[y][x]: (220 * x, (90 + 20 * states) * y) for y, x in np.ndindex(rows, columns)}
    return MarkovNetwork(dict.fromkeys(positions, range(states)), factors, positions)


@_example
def random_network(
    size: int = 10, *, max_parents: int = 3, states: int = 2, seed: int = 0
) -> BayesianNetwork:
    """A Bayesian network with random tables, in which each variable has up to `max_parents` earlier parents.

    >>> list(jt.examples.random_network(3))
    ['X0', 'X1', 'X2']
    """
    _check_counts(size=size, max_parents=max_parents, states=states)
    random = np.random.default_rng(seed)
    parents = [
        sorted(random.choice(index, min(index, int(random.integers(1, max_parents + 1))), replace=False))
        for index in range(size)
    ]
    return _with_random_tables(parents, states, random)


@_example
def homework(
    seed: str | int, size: int = 7, *, fill_ins: int = 2, order: Order = None, states: int = 2
) -> BayesianNetwork:
    """One student's connected network on A, B, C, ..., whose triangulation adds exactly `fill_ins` edges.

    Each variable has at most three parents, all of which matter, and each probability is one of 0.1 to 0.9.
    With the same options, all students' trees have about as many cells. Its handouts name the student.

    Args:
        seed: A name or a whole number. It gives the same network in every process. Capitals and extra spaces
            do not count, and 17 is "17".
        size: From 4 to 26 variables, each of 2 to 5 `states`.
        fill_ins: Marriages are not counted. With a heuristic order, 0 to `size - 4` can always be made.
        order: The order that they are counted in, as for `JunctionTree`. Give the lesson the same.

    Raises:
        ModelError: A short search found no such network.

    >>> len(jt.JunctionTree(jt.examples.homework("Ada Lovelace", fill_ins=2)).fill_ins)
    2
    """
    size, states = whole_number(size, "size", 4, len(ascii_uppercase)), whole_number(states, "states", 2, 5)
    # A connected graph has at least size - 1 of its edges already.
    fill_ins = whole_number(fill_ins, "fill_ins", 0, comb(size - 1, 2))
    names, labels = list(ascii_uppercase[:size]), ["yes", "no"] if states == 2 else list("abcde"[:states])
    checked = checked_order(MarkovNetwork(dict.fromkeys(names, labels), []), order)
    if checked == "anneal":
        raise ModelError("The order 'anneal' cannot be followed by hand: give a heuristic or a list.")
    first = list(map(names.index, checked)) if isinstance(checked, tuple) else checked
    random = Random(_seed_text(seed))
    parents = planted_parents(size, states, fill_ins, first, random)
    if parents is None:
        raise ModelError(
            f"Found no network of {size} variables that needs {fill_ins} fill-ins in this order. Ask for at "
            f"most {size - 4} with a heuristic order, or for more variables."
        )
    network = BayesianNetwork(
        Node(name, labels, [names[parent] for parent in of], _tenths(states, len(of), random))
        for name, of in zip(names, parents, strict=True)
    )
    network._set(student=tidied(seed) if isinstance(seed, str) else f"student {_seed_text(seed)}")
    return network


@_example
def diagnosis(
    diseases: int = 100, findings: int = 400, *, parents: int = 20, seed: int = 0
) -> BayesianNetwork:
    """Rare diseases over their findings, each of which is a noisy-OR of `parents` random diseases.

    >>> list(jt.examples.diagnosis(2, 3, parents=2))
    ['D0', 'D1', 'F0', 'F1', 'F2']
    """
    _check_counts(diseases=diseases, findings=findings, parents=parents)
    if parents > diseases:
        raise ModelError(f"parents is {parents}, but there are only {diseases} diseases: give fewer.")
    random, states = np.random.default_rng(seed), ["present", "absent"]
    priors = random.uniform(0.005, 0.05, diseases).round(3).tolist()
    nodes = [Node(f"D{n}", states, table=[prior, round(1 - prior, 3)]) for n, prior in enumerate(priors)]
    for number in range(findings):
        causes = [f"D{n}" for n in sorted(random.choice(diseases, parents, replace=False))]
        weights = dict(zip(causes, random.uniform(0.05, 0.9, parents).round(2).tolist(), strict=True))
        nodes.append(Node(f"F{number}", states, causes, NoisyOr(weights, leak=0.01)))
    return BayesianNetwork(nodes)


def _yes_no(name: str, p_yes: ArrayLike, *parents: str) -> Node:
    yes = np.asarray(p_yes, dtype=float)
    # Rounding keeps 1 - 0.9 at the published 0.1.
    return Node(name, ["yes", "no"], parents, np.stack([yes, np.round(1 - yes, 12)], axis=-1))


def _with_random_tables(
    parents: list[list[int]], states: int, random: np.random.Generator
) -> BayesianNetwork:
    nodes = []
    for index, of in enumerate(parents):
        table = random.dirichlet([1] * states, [states] * len(of))
        nodes.append(Node(f"X{index}", range(states), [f"X{parent}" for parent in of], table))
    return BayesianNetwork(nodes)


def _seed_text(seed: object) -> str:
    """A class list may have 17.0 for 17, and other capitals or spaces than the student types."""
    if isinstance(seed, Real) and not isinstance(seed, bool) and seed % 1 == 0:
        return str(floor(seed))
    if not isinstance(seed, str) or not seed.strip():
        raise ModelError(f"seed is {seed!r}: give the student's name or whole number.")
    return " ".join(normalize("NFKC", seed).casefold().split())


def _tenths(states: int, parents: int, random: Random) -> ArrayLike:
    """A table with no zero, in which every parent matters."""
    while True:
        cuts = [[0, *sorted(random.sample(range(1, 10), states - 1)), 10] for _ in range(states**parents)]
        table = np.diff(cuts).reshape([states] * (parents + 1)) / 10
        if all(np.ptp(table, axis).any() for axis in range(parents)):
            return table


def _check_counts(**counts: int) -> None:
    for name, value in counts.items():
        whole_number(value, name, 1)

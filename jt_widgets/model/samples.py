"""Drawing states at random, and naming them."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from jt_widgets.support.arguments import whole_number
from jt_widgets.support.arrays import draw
from jt_widgets.support.columns import Columns
from jt_widgets.support.errors import TooLargeError

if TYPE_CHECKING:
    from jt_widgets.model.network import Network
    from jt_widgets.model.node import Node

Seed: TypeAlias = "int | np.random.Generator | None"

MAX_SAMPLED_CELLS = 100_000_000
_CHUNK_CELLS = 2**18


def generator(seed: Seed) -> "np.random.Generator":
    fresh_or_given = seed is None or isinstance(seed, np.random.Generator)
    return np.random.default_rng(seed if fresh_or_given else whole_number(seed, "The seed"))


def number_type(network: "Network") -> np.dtype[Any]:
    """The smallest integers that can number every variable's states."""
    return np.min_scalar_type(max(map(len, network.states.values()), default=0))


def blank_samples(network: "Network", count: int) -> NDArray[Any]:
    """Room for state numbers, by variable and sample."""
    if whole_number(count, "The number of samples") * len(network) > MAX_SAMPLED_CELLS:
        raise TooLargeError(
            f"{count:,} samples of {len(network):,} variables would pass the limit of "
            f"{MAX_SAMPLED_CELLS:,} cells. Draw them in several calls, each with its own seed."
        )
    return np.zeros((len(network), count), number_type(network))


def named_samples(network: "Network", states: Iterable[NDArray[np.intp]]) -> Columns:
    return Columns(
        (name, tuple(np.array(names, object)[numbers].tolist()))
        for (name, names), numbers in zip(network.states.items(), states, strict=True)
    )


def forward_samples(network: "Network", parents_first: Iterable["Node"], count: int, seed: Seed) -> Columns:
    """Needs no junction tree, so no network is too dense for it."""
    random, states = generator(seed), dict(zip(network, blank_samples(network, count), strict=True))
    for node in parents_first:
        step = max(1, _CHUNK_CELLS // len(node.states))
        for start in range(0, count, step):
            *parents, own = (states[name][start : start + step] for name in (*node.parents, node.name))
            own[:] = draw(node.table[tuple(parents)], random.random(len(own)))
    return named_samples(network, states.values())

"""The answer to a query."""

from collections.abc import ItemsView, Iterable, Iterator, Mapping, ValuesView
from functools import cached_property
from typing import Any, Protocol

import numpy as np

from jt_widgets.model import Evidence, Factor, Network
from jt_widgets.model.table_checks import check_table_size
from jt_widgets.queries.compilation import Compilation
from jt_widgets.support.arrays import Array, read_only
from jt_widgets.support.display import Displayable
from jt_widgets.support.immutable import FrozenDict, Immutable
from jt_widgets.support.names import as_names
from jt_widgets.support.numerals import from_log


class Source(Protocol):
    """What a posterior asks for only on demand. It must pickle, and its answers must never change."""

    def joint(self, variables: tuple[str, ...]) -> Array:
        """Probabilities given the evidence, with one axis per variable."""

    def log_total(self) -> float:
        """The log of the network's weight with no evidence."""


class Distribution(FrozenDict[float]):
    """One variable's probabilities by state."""

    _unknown = "There is no state"


class Posterior(Immutable, Displayable, FrozenDict[Any]):
    """Every variable's distribution given the evidence: `posterior[name][state]`.

    It is a dict too, since pandas makes a frame of no other mapping. Its values are made as they are read.

    `flat` holds all marginals end to end, in the network's order. `log_z` is the natural log of the weight
    that agrees with the evidence.
    """

    network: Network
    evidence: Evidence
    flat: Array
    log_z: float
    exact: bool
    _source: Source
    _model: Compilation

    def __init__(
        self,
        model: Compilation,
        evidence: Evidence,
        flat: Array,
        log_z: float,
        source: Source,
        exact: bool = True,
    ) -> None:
        flat.setflags(write=False)
        # These give the dict its keys. The methods below stand in for its values.
        dict.update(self, model.network.states)
        self.__dict__.update(
            network=model.network,
            evidence=FrozenDict(evidence),
            flat=flat,
            log_z=log_z,
            exact=exact,
            _source=source,
            _model=model,
        )

    @cached_property
    def marginals(self) -> Mapping[str, Array]:
        return self._model.by_variable(self.flat)

    @property
    def log_evidence_probability(self) -> float:
        return self.log_z - self._source.log_total() if self.evidence else 0.0

    @property
    def evidence_probability(self) -> float:
        """P(e). Where it is beyond the range of a float, read `log_evidence_probability`."""
        with np.errstate(all="ignore"):
            return float(np.exp(self.log_evidence_probability))

    def joint(self, variables: Iterable[object]) -> Factor:
        """The distribution of several variables together, whether or not they share a clique."""
        names = tuple(self.network[name].name for name in as_names(variables, "The variables of a joint"))
        check_table_size([1] * len(names), "The joint")
        return Factor.of_checked(names, read_only(self._source.joint(names)), self.network.states)

    def __getitem__(self, name: object) -> Distribution:
        variable = self.network[name]
        return Distribution(zip(variable.states, self.marginals[variable.name].tolist(), strict=True))

    def __iter__(self) -> Iterator[str]:
        return iter(self.network)

    def items(self) -> ItemsView[str, Distribution]:  # type: ignore[override]
        return ItemsView(self)

    def values(self) -> ValuesView[Distribution]:  # type: ignore[override]
        return ValuesView(self)

    def __eq__(self, other: object) -> bool:
        """The same question with the same answer, up to the rounding that another tree would bring."""
        return (
            isinstance(other, Posterior)
            and (self.exact, self.evidence, self.network) == (other.exact, other.evidence, other.network)
            and bool(np.isclose(self.log_z, other.log_z, rtol=1e-12, atol=1e-10))
            and all(np.allclose(row, other.marginals[name], 0, 1e-10) for name, row in self.marginals.items())
        )

    def __ne__(self, other: object) -> bool:
        return not self == other

    def __reduce__(self) -> tuple[Any, ...]:
        return dict.__new__, (type(self),), vars(self)

    def __setstate__(self, state: dict[str, Any]) -> None:
        super().__setstate__(state)
        dict.update(self, self.network.states)

    def __hash__(self) -> int:  # type: ignore[override]
        return hash((self.network, frozenset(self.evidence)))

    def __repr__(self) -> str:
        weight = from_log(self.log_z)
        return f"<Posterior: {len(self):,} variables, {len(self.evidence):,} findings, Z = {weight}>"

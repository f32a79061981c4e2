"""A discrete variable."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import Any, Self

import numpy as np

from jt_widgets.support.errors import ModelError
from jt_widgets.support.immutable import Immutable
from jt_widgets.support.matching import Matcher
from jt_widgets.support.names import as_name, as_names


class States(tuple[str, ...]):
    """The names of a variable's states. `values` are the states as they were given, such as 0 or True."""

    values: tuple[object, ...]

    @classmethod
    def of(cls, given: Iterable[object], variable: str) -> "States":
        if isinstance(given, States):
            return given
        given = list(given) if isinstance(given, Iterator) else given
        states = cls(as_names(given, f"The states of {variable!r}"))
        if not states:
            raise ModelError(f"{variable!r} has no states: give it at least one.")
        states.values = tuple(map(_as_python, given))
        return states

    @property
    def literals(self) -> tuple[object, ...]:
        """The values that JSON and Python code can hold, and the names of the others."""
        return tuple(
            value if _is_literal(value) else name for name, value in zip(self, self.values, strict=True)
        )

    @cached_property
    def matcher(self) -> Matcher:
        return Matcher(self)


def _is_literal(value: Any) -> bool:
    return type(value) in (bool, int, float) and abs(value) < 2**53


def _as_python(value: object) -> object:
    """NumPy's scalars reckon differently: its True + True is True, and its small integers overflow."""
    if isinstance(value, np.floating):
        return float(str(value))
    return value.item() if isinstance(value, np.integer | np.bool_ | np.str_) else value


class Variable(Immutable):
    """A name and its states, with an optional label to show in its place and a note."""

    name: str
    states: States
    label: str
    note: str

    def __init__(self, name: object, states: Iterable[object], *, label: str = "", note: str = "") -> None:
        name = as_name(name, "A variable's name")
        self._set(name=name, states=States.of(states, name), label=str(label or ""), note=str(note or ""))

    def state(self, value: object, error: type[Exception] = ModelError) -> str:
        """The name of the state that `value` means."""
        return self.states.matcher.name(value, f"{self.name!r} has no state", error)

    def _arguments(self) -> dict[str, Any]:
        return {"name": self.name, "states": self.states, "label": self.label, "note": self.note}

    def replace(self, **changes: object) -> Self:
        """A copy with some constructor arguments changed."""
        return type(self)(**{**self._arguments(), **changes})

    def __eq__(self, other: object) -> bool:
        return type(other) is Variable and self._arguments() == other._arguments()

    def __hash__(self) -> int:
        return hash((self.name, self.states))

    def __repr__(self) -> str:
        return f"Variable({self.name!r}, {list(self.states)!r})"

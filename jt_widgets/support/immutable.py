"""Building blocks of immutable values."""

from copy import copy
from functools import cached_property
from typing import Any, NoReturn, Self, TypeVar

import numpy as np

from jt_widgets.support.errors import UnknownVariableError
from jt_widgets.support.matching import Matcher

V = TypeVar("V")


class Immutable:
    """Refuses assignment. Constructors fill their fields through `_set`."""

    def _set(self, **fields: object) -> None:
        self.__dict__.update(fields)

    def _with(self, **fields: object) -> Self:
        """A copy with other fields, on which nothing that is cached may depend."""
        changed = copy(self)
        changed._set(**fields)
        return changed

    def __setattr__(self, name: str, value: object) -> NoReturn:
        raise AttributeError(f"{type(self).__name__} is immutable: build a new one to change {name!r}.")

    def __delattr__(self, name: str) -> NoReturn:
        raise AttributeError(f"{type(self).__name__} is immutable: {name!r} cannot be deleted.")

    def __setstate__(self, state: dict[str, object]) -> None:
        # Pickle drops the read-only flag of arrays.
        for field in state.values():
            for value in field.values() if isinstance(field, dict) else [field]:
                if isinstance(value, np.ndarray):
                    value.flags.writeable = False
        self._set(**state)


class FrozenDict(dict[str, V]):
    """A dict by name that cannot change. Unlike a mapping proxy it prints, pickles and dumps as JSON.

    Indexing finds a name through a `Matcher`. So do `in` and `get`, except that they take text as it is.
    """

    _unknown = "There is no"

    @cached_property
    def matcher(self) -> Matcher:
        return Matcher(self)

    def __missing__(self, key: object) -> V:
        return self[self.matcher.name(key, self._unknown, UnknownVariableError)]

    def __contains__(self, key: object) -> bool:
        return dict.__contains__(self, key) if isinstance(key, str) else len(self.matcher.matches(key)) == 1

    def get(self, key: Any, default: Any = None, /) -> Any:
        return self[key] if key in self else default  # noqa: SIM401

    def _refuse(self, *_: object, **__: object) -> NoReturn:
        raise TypeError("This mapping is read-only: assign a changed copy, such as {**old, key: value}.")

    __setitem__ = __delitem__ = __ior__ = clear = pop = popitem = setdefault = update = _refuse

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (dict(self),)

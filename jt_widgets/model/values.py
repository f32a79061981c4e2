"""Building blocks of immutable values."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any, NoReturn, TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray

from jt_widgets.model.errors import ModelError, TooLargeError, UnknownVariableError
from jt_widgets.model.matching import Matcher

Array: TypeAlias = NDArray[np.float64]
V = TypeVar("V")

MAX_TABLE_CELLS = 50_000_000
MAX_TABLE_AXES = 60
# For all the tables that one network works out from its rules, or fills in as uniform.
MAX_MADE_CELLS = 200_000_000


class Immutable:
    """Refuses assignment. Constructors fill their fields through `_set`."""

    def _set(self, **fields: object) -> None:
        self.__dict__.update(fields)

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


def read_only(array: Array) -> Array:
    array.flags.writeable = False
    return array


def as_weights(values: object, place: str, error: type[Exception] = ModelError) -> Array:
    """A read-only float64 copy of `values`, which must be finite and not negative."""
    try:
        array = np.array(values, dtype=np.float64, order="C")
    except (TypeError, ValueError, OverflowError) as cause:
        raise error(f"{place} must be numbers in rows of equal length ({cause}).") from None
    valid = np.isfinite(array) & (array >= 0)
    if not valid.all():
        index = tuple(np.argwhere(~valid)[0].tolist()) if array.ndim else ()
        at = f" at {list(index)}" if index else ""
        raise error(f"{place} has {array[index]}{at}: every number must be finite and not negative.")
    array += 0.0  # -0.0 would print as a negative probability.
    return read_only(array)


def check_table_size(shape: Sequence[int], place: str, limit: int = MAX_TABLE_CELLS) -> None:
    """Refuse a table before it is allocated."""
    if len(shape) > MAX_TABLE_AXES:
        raise TooLargeError(f"{place} would span {len(shape)} variables; the limit is {MAX_TABLE_AXES}.")
    cells = int(np.prod(shape, dtype=object))
    if cells > limit:
        raise TooLargeError(
            f"{place} would have {cells:,} cells; the limit is {limit:,}. "
            "Use fewer states, or group some of its variables under a new one."
        )

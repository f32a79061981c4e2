"""What every kind of table is read into first: headings, and columns of cells that nobody has judged yet."""

import re
from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import accumulate
from typing import Any, NamedTuple, TypeAlias

import narwhals as nw
import numpy as np
from numpy.typing import NDArray

from jt_widgets.support.progress import checkpoint

# Names a row, counted from 0, as its source would: "line 7".
Place: TypeAlias = Callable[[int], str]
# A NumPy array, or an Arrow array if it is of many texts: Arrow holds those compactly and searches them fast.
Cells: TypeAlias = Any

# From here on, a float cannot tell whole numbers apart.
LEAST_LONG_CODE = 2**53
_MANY_CELLS, _MANY_NUMBERS = 10_000, 100


@dataclass(frozen=True, eq=False)
class RawColumn:
    """A column as its distinct `cells`, and each row's place among them, so that each cell is judged once.

    A column whose cells seldom repeat may list one twice. The code `len(cells)` stands for a blank.
    A frame may say that a column `is_categorical`, or give its `declared` categories in their order.
    """

    cells: Cells
    codes: NDArray[np.integer]
    declared: tuple[object, ...] = ()
    is_categorical: bool = False

    def __post_init__(self) -> None:
        object.__setattr__(self, "codes", self.codes.astype(np.min_scalar_type(len(self.cells))))

    def listed(self, among: NDArray[np.bool], most: int | None = None) -> list[Any]:
        """The cells whose codes a mask picks, or the first few of those."""
        return cells_at(self.cells, np.flatnonzero(among[: len(self.cells)])[:most])

    def by_row(self) -> list[object]:
        """Each row's cell as it was given."""
        return list(map([*self.cells.tolist(), None].__getitem__, self.codes.tolist()))

    def without(self, rows: NDArray[np.bool]) -> "RawColumn":
        """The same column, blank in these rows. A category that only they had is no longer declared."""
        codes = np.where(rows, len(self.cells), self.codes)
        gone = cells_at(self.cells, np.setdiff1d(self.codes, [*np.unique(codes)])) if self.declared else ()
        return replace(self, codes=codes, declared=tuple(own for own in self.declared if own not in gone))


class RawTable(NamedTuple):
    """A table's headings and columns.

    It `is_laid_out` if a person may have put titles and notes around it. `assumed_encoding` is the code page
    of a file that does not tell its own, and `row_labels` is pandas' index.
    """

    headings: Sequence[str]
    columns: Sequence[RawColumn]
    row_count: int
    place: Place
    is_laid_out: bool = False
    assumed_encoding: str | None = None
    row_labels: Any = None


def position(row: int) -> str:
    return f"row {row} (counting from 0)"


def cells_at(cells: Cells, places: NDArray[np.integer]) -> list[Any]:
    # NumPy's `tolist` would widen a float32 0.7 to 0.69999999.
    return list(cells[places]) if isinstance(cells, np.ndarray) else cells.take(places).tolist()


def texts_matching(cells: Cells, pattern: str) -> NDArray[np.bool]:
    """Whether each cell is a text in which the pattern occurs. Both `re` and Arrow must understand it."""
    if not isinstance(cells, np.ndarray):
        from pyarrow import compute

        return np.array(compute.match_substring_regex(cells, pattern))
    if cells.dtype != object:
        return np.zeros(len(cells), bool)
    search = re.compile(pattern).search
    return np.array([isinstance(cell, str) and bool(search(cell)) for cell in cells], bool)


def raw_column(cells: Any) -> RawColumn:
    """From a series, an array or any other collection of cells."""
    checkpoint("Reading")
    if isinstance(series := nw.from_native(cells, allow_series=True, pass_through=True), nw.Series):
        return _of_series(series)
    if type(cells) is np.ndarray and cells.ndim == 1:
        if cells.dtype.kind in "iuf":
            return _of_numbers(cells)
        cells = cells.tolist() if cells.dtype.kind in "UT" else cells
    return _of_objects(cells)


def of_arrow_texts(texts: Any) -> RawColumn:
    """A part of a column, for `joined`."""
    coded = texts.dictionary_encode()
    # Arrow's own conversion would import pandas.
    return RawColumn(coded.dictionary, np.frombuffer(coded.indices.buffers()[1], np.int32, len(coded)))


def joined(parts: Sequence[RawColumn]) -> RawColumn:
    """One column from its parts, whose cells are Arrow's texts."""
    from pyarrow import concat_arrays

    cells = concat_arrays([part.cells for part in parts])
    starts = accumulate((len(part.cells) for part in parts), initial=0)
    codes = np.concatenate([part.codes.astype(np.int32) + next(starts) for part in parts])
    # Merging equal cells takes long where there is next to nothing to merge.
    if len(cells) < max(_MANY_CELLS, 0.9 * len(codes)):
        merged = of_arrow_texts(cells)
        cells, codes = merged.cells, merged.codes.take(codes)
    return RawColumn(cells if len(cells) >= _MANY_CELLS else _packed(cells.tolist()), codes)


def _of_numbers(numbers: NDArray[Any]) -> RawColumn:
    is_measured = len(np.unique(numbers[: 10 * _MANY_NUMBERS])) > _MANY_NUMBERS
    if is_measured and (numbers.dtype.kind == "f" or np.abs(numbers).max() < LEAST_LONG_CODE):
        return RawColumn(numbers.copy(), np.arange(len(numbers)))
    cells = np.unique(numbers)
    return RawColumn(cells, cells.searchsorted(numbers))


def _of_objects(cells: Collection[Any]) -> RawColumn:
    if len(cells) > _MANY_CELLS and set(map(type, cells)) <= {float, np.float64, int, type(None)}:
        with suppress(OverflowError):
            if not (np.abs(floats := np.array(cells, float)) >= LEAST_LONG_CODE).any():
                return _of_numbers(floats)
    numbers = _Numbering()
    try:
        codes = np.fromiter(map(numbers.__getitem__, cells), np.int32)
    except TypeError:
        # Lists and the like cannot be looked up, but their text can.
        return _of_objects([cell if isinstance(cell, float | int | None) else str(cell) for cell in cells])
    return RawColumn(_packed(list(numbers)), codes)


class _Numbering(dict[object, int]):
    """Gives each new cell the next number."""

    def __missing__(self, cell: object) -> int:
        # No NaN equals another.
        if isinstance(cell, float | np.floating) and cell != cell:
            return self[None]
        self[cell] = len(self)
        return len(self) - 1


def _of_series(series: "nw.Series[Any]") -> RawColumn:
    dtype, declared = series.dtype, tuple[object, ...]()
    # As floats, which gaps would make of them, long codes run together.
    is_long = dtype.is_integer() and series.null_count() and abs(series.max() or 0) >= LEAST_LONG_CODE
    if (dtype.is_integer() or dtype.is_float()) and not is_long:
        return _of_numbers(series.to_numpy())
    if isinstance(dtype, nw.Enum):
        declared = tuple(dtype.categories)
    elif series.implementation.is_pyarrow() and nw.is_ordered_categorical(series):
        declared = tuple(series.to_native().combine_chunks().dictionary.to_pylist())
    if dtype in (nw.String, nw.Categorical, nw.Enum):
        with suppress(TypeError):
            found, codes = _factorized(series)
            return RawColumn(
                _packed(found), np.where(codes < 0, len(found), codes), declared, dtype == nw.Categorical
            )
    return _of_objects(series.to_list())


def _factorized(series: "nw.Series[Any]") -> tuple[list[object], NDArray[np.integer]]:
    """The distinct values, and each row's place among them or -1."""
    if series.implementation.is_pandas_like():
        codes, found = series.to_native().factorize()
        return found.tolist(), codes
    texts = series.cast(nw.String)
    found = texts.drop_nulls().unique().to_list()
    numbered = texts.replace_strict(found, list(range(len(found))), return_dtype=nw.Int32)
    return found, numbered.fill_null(-1).to_numpy() if found else np.full(len(series), -1)


def _packed(cells: list[Any]) -> Cells:
    if len(cells) > _MANY_CELLS and all(type(cell) is str for cell in cells):
        with suppress(ImportError, UnicodeError):
            import pyarrow

            return pyarrow.array(cells, pyarrow.large_string())
    return np.fromiter(cells, object, len(cells))

"""The kinds of table that can be read, and answering in the same kind."""

import os
import warnings
from collections.abc import Collection, Iterable, Mapping
from functools import partial
from pathlib import Path
from typing import Any

import narwhals as nw
from numpy.typing import NDArray

from jt_widgets.data.cases import GAP, CaseBuilder, Cases, Keep
from jt_widgets.data.delimited import read_delimited
from jt_widgets.model.network import Network
from jt_widgets.support.columns import Columns
from jt_widgets.support.decoding import as_text
from jt_widgets.support.errors import EvidenceError, FormatError

_BLOCK_ROWS = 2**16
_GAPS_TO_PANDAS = ("NA", "N/A", "n/a", "None", "NULL", "null", "NaN", "nan")


def read_cases(network: Network, data: Any, keep: Keep | None = None) -> Cases:
    if isinstance(data, Mapping):
        return _read_columns(network, data, keep)
    if isinstance(data, list | tuple) and all(isinstance(row, Mapping) for row in data):
        headings = dict.fromkeys(heading for row in data for heading in row)
        columns = {heading: [row.get(heading) for row in data] for heading in headings}
        return _read_columns(network, columns, keep)._replace(row_count=len(data))
    if (frame := _as_frame(data)) is not None:
        return _read_frame(network, frame, keep)
    if isinstance(data, str | os.PathLike) or callable(getattr(data, "read", None)):
        return _read_file(network, data, keep)
    raise EvidenceError(
        f"The data is a {type(data).__name__}. Give a CSV path or open file, a pandas or Polars DataFrame, "
        "a dict of columns or a list of dicts. Collect a lazy frame first."
    )


def table_like(data: object, columns: Mapping[str, NDArray[Any]]) -> Any:
    """A frame of the same library and with the same index as `data`, or `Columns` if that is no frame."""
    frame = _as_frame(data)
    if frame is None:
        return Columns((heading, tuple(column.tolist())) for heading, column in columns.items())
    index = nw.maybe_get_index(frame)
    if index is None:
        return nw.from_dict(columns, backend=frame.implementation).to_native()
    return nw.get_native_namespace(frame).DataFrame(columns, index=index, copy=False)


def _as_frame(data: Any) -> "nw.DataFrame[Any] | None":
    try:
        frame = nw.from_native(data, pass_through=True)
    except nw.exceptions.DuplicateError as error:
        raise EvidenceError(f"Two columns have the same name: remove or rename one. {error}") from None
    return frame if isinstance(frame, nw.DataFrame) else None


def _read_file(network: Network, source: Any, keep: Keep | None) -> Cases:
    try:
        if isinstance(source, str | os.PathLike):
            text = as_text(Path(source).expanduser().read_bytes(), newline="")
        else:
            text = as_text(source.read(), newline="") if source.read(0) == b"" else source
        return read_delimited(network, text, keep)
    except OSError as error:
        raise FormatError(f"Cannot read {str(source)[:200]!r}: {error.strerror or error}.") from None
    except UnicodeError as error:
        raise FormatError(f"The file cannot be read ({error}). Save it as UTF-8, or pass its path.") from None


def _read_columns(network: Network, data: Mapping[object, Any], keep: Keep | None) -> Cases:
    for heading, column in data.items():
        if isinstance(column, str | Mapping) or not isinstance(column, Iterable):
            raise EvidenceError(f"The column {heading!r} is {column!r}: give a list with one value per row.")
    columns = [column if isinstance(column, Collection) else list(column) for column in data.values()]
    lengths = set(map(len, columns))
    if len(lengths) > 1:
        raise EvidenceError(
            f"The columns have from {min(lengths)} to {max(lengths)} rows: make them equally long."
        )
    indexes = [column.index for column in data.values() if hasattr(column, "iloc")]
    if not all(index.equals(indexes[0]) for index in indexes):
        raise EvidenceError("The columns have different indexes: line them up with pandas.DataFrame(data).")
    builder = CaseBuilder(network, list(map(str, data)), _position, keep)
    builder.add(max(lengths, default=0), columns.__getitem__)
    return builder.cases()


def _read_frame(network: Network, frame: "nw.DataFrame[Any]", keep: Keep | None) -> Cases:
    index, headings = nw.maybe_get_index(frame), frame.columns

    def place(row: int) -> str:
        return _position(row) if index is None else f"the row with index {index[row]}"

    builder = CaseBuilder(network, list(map(str, headings)), place, keep)
    for start in range(0, len(frame), _BLOCK_ROWS):
        block = frame[start : start + _BLOCK_ROWS]
        builder.add(len(block), partial(_cells, block))
    cases = builder.cases()
    if index is not None:
        _warn_of_states_lost_by_pandas(network, cases)
    return cases


def _cells(frame: "nw.DataFrame[Any]", column: int) -> list[Any]:
    return frame.get_column(frame.columns[column]).to_list()


def _position(row: int) -> str:
    return f"row {row} (counting from 0)"


def _warn_of_states_lost_by_pandas(network: Network, cases: Cases) -> None:
    """The frame no longer tells such a state from a gap, so this cannot be mended here."""
    for name, column in cases.states.items():
        for number, state in enumerate(network.states[name]):
            if state in _GAPS_TO_PANDAS and GAP in column and number not in column:
                warnings.warn(
                    f"The column {name!r} has gaps and never the state {state!r}, which pandas.read_csv "
                    "turns into a gap. If it did, pass the file's path, or use keep_default_na=False.",
                    stacklevel=1,
                )

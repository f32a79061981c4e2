"""Reading a file's bytes within a size limit, and replacing a file whole or not at all."""

import errno
import gzip
import io
import os
import secrets
import shutil
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any, TypeAlias

from jt_widgets.io.formats.file_errors import BadFile
from jt_widgets.io.formats.text import Content
from jt_widgets.support.errors import FormatError

FilePath: TypeAlias = str | os.PathLike[str]
Source: TypeAlias = FilePath | IO[bytes] | IO[str]

MAX_FILE_BYTES = 200_000_000


class FileAccessError(FormatError, OSError):
    """The system would not read or write a file."""


class MissingFileError(FileAccessError, FileNotFoundError):
    """A file or its folder does not exist."""


@contextmanager
def _accessing(verb: str, name: object) -> Iterator[None]:
    try:
        yield
    except FileNotFoundError as error:
        where = f"Check the path; the current folder is {Path.cwd()}."
        raise MissingFileError(f"Cannot {verb} {name}: no such file or folder. {where}") from error
    except OSError as error:
        raise FileAccessError(f"Cannot {verb} {name}: {error.strerror or error}.") from error


def check_size(size: int) -> None:
    if size > MAX_FILE_BYTES:
        raise BadFile(f"The content is larger than the limit of {MAX_FILE_BYTES / 1e6:g} MB.")


def source_name(source: Source) -> str:
    if isinstance(source, str | os.PathLike):
        return os.fspath(source)
    if not hasattr(source, "read"):
        raise FormatError(f"Expected a path or an open file, not {type(source).__name__}.")
    name = getattr(source, "name", None)
    return os.fspath(name) if name and isinstance(name, str | os.PathLike) else "The open file"


def read(source: Source) -> Content:
    with _accessing("read", source_name(source)):
        if isinstance(source, str | os.PathLike):
            with Path(source).expanduser().open("rb") as file:
                check_size(os.fstat(file.fileno()).st_size)
                return _within_limit(file)
        try:
            return _within_limit(source)
        except (UnicodeError, EOFError, zlib.error) as error:
            raise BadFile(f"It cannot be read ({error}). Pass its path, or open it with 'rb'.") from None


def _within_limit(file: IO[Any]) -> Content:
    """Read by the megabyte, since a pipe or an open file may not know its size."""
    if file.closed:
        raise BadFile("The file has been closed. Pass its path, or open it again.")
    chunks, size = [file.read(0)], 0
    while chunk := file.read(1 << 20):
        chunks.append(chunk)
        check_size(size := size + len(chunk))
    return "".join(chunks) if isinstance(chunks[0], str) else b"".join(chunks)


def unpacked(data: Content) -> Content:
    """The content within the size limit, out of its gzip wrapper if it has one."""
    check_size(len(data))
    if isinstance(data, str) or not data.startswith(b"\x1f\x8b"):
        return data
    try:
        with gzip.open(io.BytesIO(data)) as file:
            # Seeking measures the content without holding it.
            size = file.seek(MAX_FILE_BYTES + 1)
            check_size(size)
            file.seek(0)
            return file.read(size)
    except (OSError, EOFError, zlib.error) as error:
        raise BadFile(f"The gzip data is damaged ({error}). Copy or download the file again.") from None


def write_atomically(path: FilePath, data: bytes, like: Path | None = None) -> None:
    """Replace a file whole or not at all, following a link. It keeps its permissions, or takes `like`'s."""
    with _accessing("write", os.fspath(path)):
        target = Path(os.path.realpath(Path(path).expanduser()))
        exists = target.exists()
        if exists and not target.is_file():
            raise OSError("it is not a regular file; choose another name")
        # The mode is checked too, because `access` lets the superuser write anything.
        if exists and not (os.access(target, os.W_OK) and target.stat().st_mode & 0o222):
            raise PermissionError(errno.EACCES, "it is read-only; choose another name")
        temporary = target.with_name(f".{secrets.token_hex(8)}.jt-saving")
        try:
            with temporary.open("xb") as file:
                if like or exists:
                    shutil.copymode(like or target, temporary)
                file.write(data)
                file.flush()
                os.fsync(file.fileno())
            temporary.replace(target)
        finally:
            temporary.unlink(missing_ok=True)

"""`jt.save`: writing a model to a path, without losing what the file there holds."""

import os
from dataclasses import replace
from itertools import count
from pathlib import Path

from jt_widgets.io.carry_over import carry_over
from jt_widgets.io.formats import Renaming, dump_document, parse_document, write_atomically
from jt_widgets.io.formats.disk import FilePath
from jt_widgets.io.formats.file_errors import NewerVersionError, collected_remarks, in_file, warn
from jt_widgets.io.formats.registry import GENIE, NATIVE, format_of
from jt_widgets.io.interop import as_model
from jt_widgets.io.placement import placed
from jt_widgets.model import Document, Network
from jt_widgets.model.revision import renames
from jt_widgets.support.errors import FormatError
from jt_widgets.support.messages import first_few
from jt_widgets.support.names import listing


def save(
    network: object, path: FilePath, format: str | None = None, *, identifiers: bool = False
) -> Renaming | None:
    """Write a model to a file, whole or not at all.

    Over a `.jt.json` file, only the network is replaced. The file keeps its findings, interventions,
    scenarios, order, root and unfinished rows, and the positions that the network lacks. They follow renamed
    variables and reordered states.

    If something in the old file cannot stay, that file is first copied to a name such as
    `model.old1.jt.json`, and a `FormatWarning` names the loss and the copy.

    Args:
        network: A network or diagram, or a pgmpy or pyAgrum model.
        path: Where to write. Its extension tells the format, and a further `.gz` compresses the file.
        format: An extension, such as "bif", to use in place of the path's.
        identifiers: Replace the names that the format or its other readers cannot take.

    Returns:
        With `identifiers`, the names that were replaced. Otherwise None.

    Raises:
        FormatError: The format cannot hold the model or one of its names, the path cannot be written, or it
            holds a `.jt.json` file of a newer version.

    >>> jt.save(jt.examples.asia(), "asia.bif")
    >>> len(jt.load("asia.bif"))
    8
    """
    return save_over(as_model(network), path, format, identifiers=identifiers)


def save_over(
    work: Network | Document, path: FilePath, format: str | None = None, *, identifiers: bool
) -> Renaming | None:
    """Save a network or a whole document. If the file holds what cannot stay, a copy is kept beside it."""
    if not isinstance(path, str | os.PathLike):
        raise FormatError(f"Expected a path to save to, not {type(path).__name__}.")
    name, file = os.fspath(path), Path(path).expanduser()
    with in_file(name):
        chosen = format_of(name, format)
    document, losses = work if isinstance(work, Document) else Document(work), []
    content = _content(file)
    try:
        with collected_remarks():
            old = parse_document(content, name, format, remember=True) if content.strip() else None
    except NewerVersionError as error:
        raise FormatError(str(error) + " It has been left as it is: save under another name.") from None
    except FormatError:
        old, losses = None, ["What the file held could not be read."] * (chosen is NATIVE)
    if old and chosen is NATIVE:
        document, losses = _merged(old, work)
    elif old and (held := [*old.evidence, *old.scenarios]):
        losses = [f"The file's findings or cases ({listing(held)}) are not written back."]
    if chosen is GENIE and not document.network.positions:
        document = replace(document, network=placed(document.network))
    data = dump_document(document, name, format, identifiers=identifiers)
    copy = _unused_path(file) if losses else None
    if copy:
        write_atomically(copy, content, like=file)
    try:
        write_atomically(path, data)
    except FormatError:
        if copy:
            copy.unlink()
        raise
    if copy:
        warn(first_few(losses) + f" {file.name} as it was has been kept as {copy.name}.")
    renaming = Renaming.needed(document.network, chosen.title) if identifiers else None
    if renaming and renaming.changes:
        warn(f"Renamed in {file.name}: {listing(' → '.join(change) for change in renaming.changes)}.")
    return renaming


def _content(file: Path) -> bytes:
    try:
        return file.read_bytes() if file.is_file() else b""
    except OSError as error:
        raise FormatError(f"{file} cannot be read, so it is not replaced: {error.strerror}.") from None


def _merged(old: Document, work: Network | Document) -> tuple[Document, list[str]]:
    """The document to write in place of `old`, and a sentence for each thing that it lacks."""
    if isinstance(work, Document):
        losses = [f"The scenario {t!r} was dropped." for t in old.scenarios if t not in work.scenarios]
        if (old.evidence or old.interventions) and not (work.evidence or work.interventions):
            losses.append("The file's findings were cleared.")
        return work, losses
    names, states = renames(old.network, work)
    kept = {name: xy for name, xy in old.network.positions.items() if name in work}
    return carry_over(old, work.with_positions({**kept, **work.positions}), names, states)


def _unused_path(file: Path) -> Path:
    """`model.old1.jt.json` for `model.jt.json`, so that it opens as the same format."""
    stem, dot, extensions = file.name.partition(".")
    paths = (file.with_name(f"{stem}.old{number}{dot}{extensions}") for number in count(1))
    return next(path for path in paths if not os.path.lexists(path))

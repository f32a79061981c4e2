"""Loading and saving networks and documents in any format."""

import gzip
import os
import re
from collections.abc import Mapping
from dataclasses import replace
from pathlib import PurePath
from typing import cast

from jt_widgets.io.formats import disk
from jt_widgets.io.formats.disk import FilePath, Source
from jt_widgets.io.formats.file_errors import BadFile, in_file, warn
from jt_widgets.io.formats.identifiers import Renaming, checked_names
from jt_widgets.io.formats.losses import are_indexes, names_keep_values, warn_of_losses
from jt_widgets.io.formats.numeric_states import GivenIntervals
from jt_widgets.io.formats.plates import renamed_in_time
from jt_widgets.io.formats.registry import NATIVE, UAI, WRITABLE, Format, find_format, format_of
from jt_widgets.io.formats.text import Content
from jt_widgets.io.formats.uai import read_evidence
from jt_widgets.io.interop.limited_memory import check_memory_is_immaterial, with_memory_arcs
from jt_widgets.model import Document, DynamicNetwork, Finding, InfluenceDiagram, Network
from jt_widgets.model.network import with_source_name
from jt_widgets.support.decoding import NOT_TEXT, refuse_binary
from jt_widgets.support.messages import say, worded
from jt_widgets.support.names import listing, variable_listing

_NOT_HELD = {
    "markov": "a Markov network. Save as .jt.json or .uai.",
    "diagram": "decisions or utilities. Save as .jt.json, .xmlbif, .net or .xdsl.",
    "dynamic": "a dynamic network. Save as .jt.json or .xdsl"
    + worded(python=", or save the plain network model.unroll(steps).", widget="."),
}


def load(
    source: Source,
    format: str | None = None,
    *,
    intervals: GivenIntervals | None = None,
    remember: bool = False,
) -> Network:
    """Read a network or an influence diagram from a path or an open file, gzipped or not.

    An entry from -0.00001 to 0 is read as 0, and a row within 0.01 of 1 is normalised. Unnamed states are
    named like `5`, `0 to 10` or `state0`. Where nodes would overlap, the picture is spread out; a position
    that several share counts as none. A stored policy is dropped, and the file's order of decisions is not
    assumed. These are read with a `jt_widgets.formats.FormatWarning`:

    - Hugin's rows of counts or weights are normalised. Outside UAI and `.jt.json`, a table whose rows all sum
      to 100 is in percent, and a missing table or a row of zeros is marked as not filled in.
    - Falling intervals are listed rising. Values that states cannot take leave them as names, and a repeated
      name gets its place added.
    - GeNIe's weighted sums (`mau`, `maux`) are multiplied into their utilities, which gain any decision that
      the weights depend on. A Netica utility's `@imposs` is 0 if that outcome cannot occur.
    - UAI tables by pgmpy or aGrUM, and `.xdsl` by aGrUM up to 3.3.1, are read in the order that it meant.
      Other `BAYES` tables that are not distributions to within 5e-7 in all give a Markov network. Numbers
      after the last table are ignored.
    - An equation becomes the definition only if it gives any table beside it, of up to 20,000 cells, to
      within 1e-9. Otherwise, or if none of ours says the same, it goes into the node's note.
    - An equation that fails only beyond its parents' ranges, as `sqrt(X)` can, becomes its table over their
      intervals, and goes into the note.

    GeNIe's temporal plate gives a `DynamicNetwork`. Nodes outside it and initial conditions are constants,
    and a terminal node is at every step. Decisions, utilities and temporal arcs into an equation are refused.

    Equations may use arithmetic, comparisons, conditions, and the functions and distributions that we have. A
    parent without values counts as its state's index from 0. Values out of range are shown in the end
    intervals, unless the tool drops them: GeNIe with `rejectoutliers`, Hugin in `truncate`, where only a
    normal's limits may vary within a parent's interval, and Netica in `P (X | ...)`. Dropping them from
    anything but a normal takes a table, and so intervals. These are read too:

    - GeNIe: `Choose`, `Switch`, `Trim`, `Sign`, `Truncate`, `Pow10`, `Pi()`, `Sinh`, `Cosh`, `Tanh`,
      `Log(x, base)` and `Weibull(scale, shape)`.
    - Hugin: `model_nodes`, `Normal` and `LogNormal` with a variance, a location as the last argument, `PERT`
      and `Distribution`.
    - Netica: named densities such as `NormalDist`, a formula that weighs each value, a lone probability of
      being true, link names, constant nodes, state names, `#2`, `member`, `select0`, `select1`, `clip`,
      `avg`, `sign`, `integer` and `roundto`.

    Args:
        format: An extension or a format's name, in place of the file's extension.
        intervals: Edges, `Intervals` or `Levels` by node, in place of a GeNIe, Hugin or Netica file's.
        remember: The decisions of an XMLBIF or Hugin file remember what earlier ones saw and chose. Without
            this, a diagram in which that can matter is refused.

    Raises:
        FormatError: The file is damaged, or has what cannot be held: function, noisy-adder or DeMorgan
            nodes; Hugin's and Netica's time-delay links; a table over a node without intervals; instances of
            classes; credal sets; BIF's `property function`; a constant or a loose link as a parent; missing
            or negative entries; a utility that is no weighted sum, or whose `@imposs` can occur; or, with no
            table beside it, any other equation, or `-a^b` or `a^b^c`, which tools read differently.

    >>> jt.save(jt.examples.asia(), "asia.net")
    >>> jt.load("asia.net") == jt.examples.asia()
    True
    """
    document = load_document(source, format, intervals=intervals, remember=remember)
    name = disk.source_name(source)
    if document.evidence and format_of(name, format) is not NATIVE:
        warn(
            f"{name} holds findings on {listing(document.evidence)}, which are not part of the network. "
            "jt.load_evidence reads them from the same file."
        )
    return document.network


def load_document(
    source: Source,
    format: str | None = None,
    *,
    intervals: GivenIntervals | None = None,
    remember: bool = False,
) -> Document:
    """Read a file as `jt.load` does, with the findings and settings that are saved beside its `network`.

    >>> jt.save(jt.examples.asia(), "asia.jt.json")
    >>> dict(load_document("asia.jt.json").evidence)
    {}
    """
    name = disk.source_name(source)
    with in_file(name):
        return _parse(disk.read(source), name, format, intervals, remember)


def load_evidence(source: Source, format: str | None = None) -> dict[str, Finding]:
    """Read the findings of a UAI `.evid` file, or those saved in a model file, by variable.

    `format` is as for `jt.load`. A `.evid` file numbers variables and states from 0, and must hold one case.

    >>> import io
    >>> jt.load_evidence(io.StringIO("2 0 1 5 0"))
    {'0': '1', '5': '0'}
    """
    name = disk.source_name(source)
    named = find_format(name, format)
    if named and named is not UAI:
        return dict(load_document(source, format, remember=True).evidence)
    with in_file(name):
        return dict(read_evidence(disk.unpacked(disk.read(source))))


def parse_document(data: bytes, name: str, format: str | None = None, *, remember: bool = False) -> Document:
    """Read the content of a file called `name`."""
    with in_file(name):
        return _parse(data, name, format, None, remember)


def _parse(
    data: Content, name: str, chosen: str | None, intervals: GivenIntervals | None, remember: bool
) -> Document:
    content = disk.unpacked(data)
    if isinstance(content, bytes):
        refuse_binary(content, BadFile)
    format = format_of(name, chosen)
    if not content or content.isspace():
        raise BadFile(f"The file is empty; expected a network in {format.title} format.", 1)
    if intervals is None:
        document: Document = format.codec.read(content)
    elif format.has_equations and isinstance(intervals, Mapping):
        document = format.codec.read(content, intervals)
    else:
        raise BadFile("Intervals can be given only for a GeNIe, Hugin or Netica file, as a dict by node.")
    if document.network.decisions and format.has_limited_memory and not remember:
        check_memory_is_immaterial(cast(InfluenceDiagram, document.network), "jt.load(path, remember=True)")
    return replace(document, network=with_source_name(document.network, model_name(name)))


def model_name(file_name: str) -> str:
    """A file's name without its folder and its format's extension, or "" if it tells no format."""
    if not (format := find_format(file_name)):
        return ""
    name, endings = PurePath(file_name).name, "|".join(map(re.escape, format.extensions))
    return re.sub(rf"(?i)(\.jt)?({endings})(\.gz)?$", "", name)


def save_document(document: Document, path: FilePath, format: str | None = None) -> None:
    """Write a document from `load_document`. Unlike `jt.save`, this replaces all that the file holds.

    >>> jt.save(jt.examples.asia(), "asia.net")
    >>> save_document(load_document("asia.net"), "asia.jt.json")
    """
    if not isinstance(path, str | os.PathLike):
        raise BadFile(f"Expected a path to save to, not {type(path).__name__}.")
    disk.write_atomically(path, dump_document(document, os.fspath(path), format))


def dump_document(
    document: Document, name: str, format: str | None = None, *, identifiers: bool = False
) -> bytes:
    """The content of a file called `name`."""
    with in_file(name):
        chosen = format_of(name, format)
        text = (
            NATIVE.codec.write(document)
            if chosen is NATIVE
            else _exported(document, name, chosen, identifiers)
        )
        # Half an emoji cannot be UTF-8. Only JSON lets it through, where its escape reads back the same.
        data = text.encode(errors="backslashreplace")
        disk.check_size(len(data))
    return gzip.compress(data, mtime=0) if name.lower().endswith(".gz") else data


def _exported(document: Document, name: str, format: Format, identifiers: bool) -> str:
    """The text of another tool's file, with a warning for each thing that it cannot keep."""
    network, title = document.network, format.title
    if not format.writable:
        raise BadFile(f"{title} files are only read. Save as one of {', '.join(WRITABLE)}.")
    if network.key not in format.holds:
        raise BadFile(f"{title} files cannot hold " + _NOT_HELD[network.key])
    if network.is_exact or not format.has_equations:
        network.check_full_tables()
    texts = [NOT_TEXT.sub(" ", text) for text in (network.title, network.note)]
    if identifiers and isinstance(network, DynamicNetwork):
        network = renamed_in_time(network, Renaming.needed(network, title))
    else:
        network = checked_names(network, title, rename=identifiers)
    if network.decisions and format.has_limited_memory:
        network = with_memory_arcs(cast(InfluenceDiagram, network))
    network = network.with_title(*texts)
    if isinstance(network, DynamicNetwork):
        text: str = format.codec.write_plate(network, document.steps)
    else:
        text = format.codec.write(network)
    if not format.has_equations:
        warn_of_losses(network, title, are_indexes if format is UAI else names_keep_values)
    if any(texts) and title in ("BIF", "UAI"):
        warn(f"{title} cannot keep the network's title and note. Save as .jt.json to keep them.")
    if document.evidence or document.interventions or document.scenarios:
        warn(
            f"{name} holds the network alone. Save as .jt.json to keep findings, interventions and scenarios."
        )
    if document.unfinished:
        warn(
            say("The unfinished rows of {} are not in {}, ", variable_listing(document.unfinished), name)
            + "which has the numbers that they held before. Finish them, or save as .jt.json to keep them."
        )
    return text

"""Reading and writing model files. Each format's module loads on first use."""

from jt_widgets.formats.disk import write_atomically
from jt_widgets.formats.file_errors import FormatWarning
from jt_widgets.formats.files import (
    dump_document,
    load,
    load_document,
    load_evidence,
    parse_document,
    save_document,
)
from jt_widgets.formats.identifiers import Renaming
from jt_widgets.formats.registry import READABLE, WRITABLE

__all__ = [
    "READABLE",
    "WRITABLE",
    "FormatWarning",
    "Renaming",
    "dump_document",
    "load",
    "load_document",
    "load_evidence",
    "parse_document",
    "save_document",
    "write_atomically",
]

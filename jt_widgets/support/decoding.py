"""A file's bytes as text, for models and for tables of cases."""

import io
import math
import re

from jt_widgets.support.errors import FormatError

# Control characters but for tab and line ends, halves of surrogate pairs, and two more that XML forbids.
NOT_TEXT = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_BINARY = {
    rb"PK\x03\x04.*?xl/": "an Excel workbook",
    rb"PK\x03\x04.*?word/": "a Word document",
    rb"PK\x03\x04.*?opendocument": "an OpenDocument file",
    rb"PK\x03\x04|PK\x05\x06": "a zip archive",
    rb"\xd0\xcf\x11\xe0": "an Excel or Word file of the old kind",
    rb"\x1f\x8b": "a gzip archive",
    rb"BZh\d1AY|\xfd7zXZ|7z\xbc\xaf|Rar!\x1a|\x28\xb5\x2f\xfd": "a compressed archive",
    rb"%PDF-": "a PDF document",
    rb"\x89PNG": "a PNG image",
    rb"\xff\xd8\xff": "a JPEG image",
    rb"GIF8[79]a|II\*\x00|MM\x00\*|RIFF....WEBP": "an image",
    rb"\x80[\x02-\x05]": "a Python pickle",
    rb"\x93NUMPY": "a NumPy array",
    rb"PAR1\x15": "a Parquet file",
    rb"ARROW1\x00": "an Arrow or Feather file",
    rb"\x89HDF": "an HDF5 file",
    rb"SQLite format 3\x00": "an SQLite database",
    rb"RDX\d\n|X\n\x00": "an R data file",
    rb"\$FL[23]@": "an SPSS file",
    rb"<stata_dta>": "a Stata file",
}


def refuse_binary(data: bytes, error: type[FormatError]) -> None:
    for signature, kind in _BINARY.items():
        if re.match(signature, data, re.DOTALL):
            raise error(f"This is {kind}, not text. Export or unpack what it holds as a text file.")


def as_text(
    data: bytes, *others: str, newline: str | None = None, error: type[FormatError] = FormatError
) -> io.TextIOWrapper:
    """The bytes as an open text file, in the first of UTF-8, UTF-16, Windows-1252 and `others` that fits."""
    from charset_normalizer import from_bytes

    refuse_binary(data, error)
    encodings = ["utf_8", "utf_16", "cp1252", *others]
    # The library's own ranking expects prose, and turns down short tables that are rich in symbols.
    fitting = from_bytes(data, cp_isolation=encodings, threshold=math.inf, preemptive_behaviour=False)
    encoding = min((match.encoding for match in fitting), key=encodings.index, default=None)
    if encoding is None or (encoding != "utf_16" and b"\0" in data):
        raise error(
            "This is a binary file, or text that is not UTF-8, UTF-16 with a byte-order mark or "
            "Windows-1252. If it is text, save it as UTF-8."
        )
    return io.TextIOWrapper(io.BytesIO(data), encoding.replace("utf_8", "utf_8_sig"), newline=newline)

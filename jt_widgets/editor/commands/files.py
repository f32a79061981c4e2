"""Files, pictures and code that pass between the editor and the user's own computer.

The browser sends and receives contents only. It never names a path in the kernel, so a visitor to a
served widget cannot reach the server's files.
"""

from base64 import b64decode, b64encode
from contextlib import suppress
from typing import Literal, TypedDict

from jt_widgets import examples
from jt_widgets.editor.commands.clique_tree import read_flow
from jt_widgets.editor.editor import REQUESTS, Editor
from jt_widgets.io import formats
from jt_widgets.io.formats.file_errors import collected_remarks
from jt_widgets.io.python_code import python_code
from jt_widgets.model import Document
from jt_widgets.support.errors import RequestError, TooLargeError
from jt_widgets.support.messages import on_screen
from jt_widgets.views.panes import PaneName, flow_svg, pane_svg


@REQUESTS.add
def list_writable_formats(editor: Editor) -> list[tuple[str, str]]:
    return list(formats.WRITABLE.items())


@REQUESTS.edit
def open_upload(editor: Editor, file_name: str, base64: str) -> None:
    with collected_remarks() as remarks:
        document = formats.parse_document(decoded(file_name, base64), file_name)
    editor.open(document)
    editor.remark(f"Opened {file_name}.", *remarks)


@REQUESTS.edit
def open_example(editor: Editor, name: Literal["asia", "burglary", "student", "oil_wildcatter"]) -> None:
    if len(editor.network):
        raise RequestError("An example can be opened only while the canvas is empty.")
    editor.open(Document(getattr(examples, name)()))


@REQUESTS.add
def read_title(editor: Editor) -> tuple[str, str]:
    return editor.network.title, editor.network.note


@REQUESTS.edit
def set_title(editor: Editor, title: str | None, note: str | None) -> None:
    network = editor.network
    editor.edit(network.with_title(network.title if title is None else title, note), keeps_title=False)


def decoded(file_name: str, base64: str) -> bytes:
    try:
        return b64decode(base64, validate=True)
    except ValueError:
        raise RequestError(f"{file_name} was damaged on its way: choose it again.") from None


@REQUESTS.add
def list_renamings(editor: Editor, extension: str) -> list[tuple[str, str]]:
    return formats.Renaming.needed(editor.network, formats.WRITABLE.get(extension, "")).changes


class Download(TypedDict):
    """A file for the browser to save, with remarks on what its format left out."""

    base64: str
    remarks: str


@REQUESTS.add
def download(editor: Editor, file_name: str, identifiers: bool) -> Download:
    with collected_remarks() as remarks:
        data = formats.dump_document(editor.document, file_name, identifiers=identifiers)
    return {
        "base64": b64encode(data).decode(),
        "remarks": " ".join(on_screen(remark, editor.network.titles) for remark in remarks),
    }


@REQUESTS.add
def export_svg(editor: Editor, pane: PaneName) -> str:
    # Where the separators' beliefs are too costly, the screen has the plain tree too.
    with suppress(TooLargeError):
        if pane == "cliques" and (flow := read_flow(editor)):
            return flow_svg(editor.solution, **flow)
    return pane_svg(editor.solution, pane)


@REQUESTS.add
def export_python(editor: Editor) -> str:
    return python_code(editor.network)

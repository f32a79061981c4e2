"""Fitting the network's tables to a file of cases from the user's own computer."""

from io import BytesIO

from jt_widgets.document.editor import REQUESTS, Editor
from jt_widgets.document.exchange import uploaded_bytes
from jt_widgets.learning import fit


@REQUESTS.edit
def fit_upload(editor: Editor, file_name: str, base64: str) -> None:
    data = BytesIO(uploaded_bytes(file_name, base64))
    data.name = file_name
    fitted = fit(editor.network, data, progress=False)
    editor.edit(fitted.network)
    editor.remark(fitted.summary, "Undo brings the old tables back.")

"""The visitors of a served app are threads of one process, and nothing of one may reach another."""

from base64 import b64encode
from concurrent.futures import ThreadPoolExecutor

import pytest

import jt_widgets as jt
from jt_widgets.io import formats
from tests.editor.driver import Driver

IN_PERCENT = (
    "network n {} variable SECRET { type discrete [2] {y, n}; } probability (SECRET) { table 30, 70; }"
)


@pytest.mark.parametrize("work", ["parse_document", "dump_document"])
def test_remarks_on_one_visitors_file_do_not_reach_another(work, monkeypatch, tmp_path, recwarn):
    (tmp_path / "other.bif").write_text(IN_PERCENT)
    driver, do_work = Driver(jt.examples.asia()), getattr(formats, work)

    def while_another_loads(*arguments, **options):
        with ThreadPoolExecutor() as other:
            other.submit(jt.load, tmp_path / "other.bif").result()
        return do_work(*arguments, **options)

    monkeypatch.setattr(formats, work, while_another_loads)
    if work == "parse_document":
        own = IN_PERCENT.replace("SECRET", "Own").encode()
        driver.open_upload(file_name="own.bif", base64=b64encode(own).decode())
        assert "'Own' sums to 100" in (said := driver.editor.notice.text)
    else:
        assert "no names" in (said := driver.download(file_name="own.uai", identifiers=False)["remarks"])
    assert "SECRET" not in said
    assert "SECRET" in str(recwarn.pop(formats.FormatWarning).message)

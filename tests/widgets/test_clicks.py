"""What a click sends, and in which order."""

import pytest

import jt_widgets as jt
from tests.widgets.browser_side import receive


@pytest.fixture
def bench():
    return jt.Workbench(jt.examples.asia(), {"asia": "yes"})


def click(*clicks, in_view=("bronc",)):
    return {"name": "click", "arguments": {"clicks": list(clicks), "in_view": list(in_view)}}


def send(bench, *requests):
    return receive(bench, {"id": "7", "requests": list(requests)})


def test_a_click_sends_only_beliefs_and_status(bench):
    update, _ = send(bench, click(["tub", "no"], in_view=[]))
    assert (set(update["state"]), update["buffer_paths"]) == ({"_status", "_revision"}, [["_beliefs"]])

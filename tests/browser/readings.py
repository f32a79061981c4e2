"""The number that a person sees in a monitor's row."""

import re

from playwright.sync_api import expect

from tests.browser.gestures import button

READINGS = """(rows) => Object.fromEntries(
    rows.map((row) => [row.ariaLabel, row.querySelector(".jt-number").textContent]),
)"""


def expect_reading(widget, row_name, wanted):
    """Wait until the row shows exactly this text, or this pattern."""
    whole = wanted if isinstance(wanted, str) else re.compile(f"^(?:{wanted.pattern})$")
    expect(button(widget, row_name).first.locator(".jt-number")).to_have_text(whole)

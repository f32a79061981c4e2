"""The number that a person sees in a monitor's row. It is one line of a text that runs over all the rows."""

import re
import time

from tests.browser.gestures import button

READING = """(row) => {
    const column = row.closest(".jt-bars").querySelector(".jt-readings").firstChild;
    const {top, bottom} = row.getBoundingClientRect();
    const isInRow = ({0: line, index}) => {
        const range = new Range();
        range.setStart(column, index);
        range.setEnd(column, index + line.length);
        const {y, height} = range.getBoundingClientRect();
        return top < y + height / 4 && y + height * 3 / 4 < bottom;
    };
    return [...column.data.matchAll(/.+/g)].filter(isInRow).join(" ");
}"""
READINGS = f"(rows) => Object.fromEntries(rows.map((row) => [row.ariaLabel, ({READING})(row)]))"


def expect_reading(widget, row_name, wanted):
    """Wait until the row shows exactly this text, or this pattern."""
    pattern = re.escape(wanted) if isinstance(wanted, str) else wanted
    deadline = time.monotonic() + 20
    while not re.fullmatch(pattern, shown := button(widget, row_name).first.evaluate(READING)):
        assert time.monotonic() < deadline, f"{row_name} shows {shown!r}, not {wanted!r}"
        time.sleep(0.02)

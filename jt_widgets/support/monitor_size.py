"""The room that a variable's monitor takes, in the units of `Network.positions`."""

MONITOR_WIDTH = 168
HEADER_HEIGHT = 26
ROW_HEIGHT = 19
PADDING = 3
# With more states, the last row opens the less probable ones.
MOST_ROWS = 12


def monitor_size(state_count: int) -> tuple[int, int]:
    return MONITOR_WIDTH, HEADER_HEIGHT + min(state_count, MOST_ROWS) * ROW_HEIGHT + 2 * PADDING

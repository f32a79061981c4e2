"""Making room for monitors in a picture that was drawn for smaller nodes."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from heapq import heappop, heappush
from itertools import product
from math import ceil, hypot
from typing import NamedTuple

import numpy as np

from jt_widgets.model import Position, Positions
from jt_widgets.model.monitor_size import MOST_ROWS, monitor_height, monitor_size
from jt_widgets.model.states import States

# Room for an arrow between two monitors.
_GAP = 24
_CELL = monitor_height(MOST_ROWS + 1) + _GAP
# Scaling clears this share of the monitors; the closest ones are nudged instead.
_SHARE_CLEARED = 0.75
_MOST_SAMPLED = 200
_MOST_TRIES = 100
_LARGEST_SCALE = 1e5
_FARTHEST = 1e12


class _Footprint(NamedTuple):
    """A monitor's centre and size."""

    x: float
    y: float
    width: int
    height: int

    def reach(self, other: "_Footprint", gap: int) -> tuple[float, float]:
        """How far apart the centres must be along one axis or the other."""
        return (self.width + other.width) / 2 + gap, (self.height + other.height) / 2 + gap


class _PlacedFootprints:
    """Placed boxes, filed by grid cell so that finding a collision takes constant time."""

    def __init__(self) -> None:
        self.centres: dict[str, Position] = {}
        self._cells: defaultdict[tuple[float, float], list[_Footprint]] = defaultdict(list)

    def add(self, name: str, box: _Footprint, gap: int) -> bool:
        """Place a box unless it would be within `gap` of another, and tell whether it was placed."""
        if self.collision(box, gap):
            return False
        self.centres[name] = box.x, box.y
        self._cells[box.x // _CELL, box.y // _CELL].append(box)
        return True

    def collision(self, box: _Footprint, gap: int) -> _Footprint | None:
        for right, down in product((0, -1, 1), repeat=2):
            for other in self._cells.get((box.x // _CELL + right, box.y // _CELL + down), ()):
                across, along = box.reach(other, gap)
                if abs(box.x - other.x) < across and abs(box.y - other.y) < along:
                    return other
        return None

    def free_place(self, box: _Footprint) -> _Footprint | None:
        """The box moved a short way to where it is clear, by stepping round whatever it hits."""
        queue, seen = [(0.0, box)], {box}
        for _ in range(_MOST_TRIES):
            if not queue:
                break
            _, trial = heappop(queue)
            other = self.collision(trial, _GAP // 2)
            if other is None:
                return trial
            across, along = map(ceil, trial.reach(other, _GAP))
            steps = [trial._replace(x=other.x + side * across) for side in (1, -1)]
            steps += [trial._replace(y=other.y + side * along) for side in (1, -1)]
            for step in set(steps) - seen:
                seen.add(step)
                heappush(queue, (hypot(step.x - box.x, step.y - box.y), step))
        return None


def spaced(positions: Positions, states: Mapping[str, States]) -> dict[str, Position]:
    """Positions at which no monitors overlap. Those with no real place, or no room, are left out."""
    # Tools put every node that was never placed on one spot.
    uses = Counter(positions.values())
    boxes = {
        name: _Footprint(x, y, *monitor_size(states[name]))
        for name, (x, y) in positions.items()
        if uses[x, y] == 1 and abs(x) < _FARTHEST and abs(y) < _FARTHEST
    }
    picture = _PlacedFootprints()
    if all(picture.add(name, box, 0) for name, box in boxes.items()):
        return picture.centres
    return _spread(boxes, _scale(list(boxes.values())))


def _scale(boxes: list[_Footprint]) -> float:
    table, needs = np.array(boxes), []
    for index in range(0, len(boxes), len(boxes) // _MOST_SAMPLED + 1):
        wanted = (table[:, 2:] + table[index, 2:]) / 2 + _GAP
        room = (np.abs(table[:, :2] - table[index, :2]) / wanted).max(axis=1)
        room[index] = np.inf
        needs.append(1 / max(room.min(), 1 / _LARGEST_SCALE))
    # In a small network, one close pair is itself a large share.
    cleared = min(int(len(needs) * _SHARE_CLEARED), len(needs) - 3)
    return max(1.0, float(sorted(needs)[max(cleared, 0)]))


def _spread(boxes: dict[str, _Footprint], scale: float) -> dict[str, Position]:
    picture = _PlacedFootprints()
    scaled = {
        name: box._replace(x=round(box.x * scale), y=round(box.y * scale)) for name, box in boxes.items()
    }
    crowded = [name for name, box in scaled.items() if not picture.add(name, box, _GAP // 2)]
    for name in crowded:
        if moved := picture.free_place(scaled[name]):
            picture.add(name, moved, 0)
    return picture.centres

"""Results as Markdown tables."""

import os
import platform
from importlib.metadata import version
from pathlib import Path

from threadpoolctl import threadpool_info

DOCS = Path(__file__).parents[1] / "docs"


class Table:
    """Prints each row as it comes. The last column says whether the row's target is met."""

    def __init__(self, *headings):
        self.lines, self.missed, self.plot = [], False, None
        self._line([*headings, "Target"])
        self._line(["---", *["--:"] * (len(headings) - 1), "---"])

    def add(self, *cells, met):
        self.missed |= not met
        self._line([*map(_text, cells), "met" if met else "**missed**"])

    def add_for_comparison(self, *cells):
        """A row that has no target, and only helps to read the others."""
        self._line([*map(_text, cells), ""])

    def _line(self, cells):
        self.lines.append(f"| {' | '.join(cells)} |")
        print(self.lines[-1], flush=True)

    def __str__(self):
        return "\n".join(self.lines)


def _text(cell):
    if isinstance(cell, str):
        return cell
    return f"{cell:,.0f}" if cell >= 100 else f"{cell:.3g}"


def machine():
    libraries = [f"{name} {version(name)}" for name in ("numpy", "pyagrum", "pgmpy")]
    blas = [
        f"{lib['internal_api']} {lib.get('architecture')} × {lib['num_threads']}" for lib in threadpool_info()
    ]
    return ", ".join([f"{os.cpu_count()} cores", f"Python {platform.python_version()}", *libraries, *blas])

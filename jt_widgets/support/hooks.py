"""Conveniences that values offer as methods, but that later packages carry out. `wiring.py` fills them in."""

from collections.abc import Callable
from typing import Any


class Hooks:
    mime_bundle: Callable[[object], dict[str, str]]
    sample: Callable[[Any, int, Any], Any]
    to_networkx: Callable[[Any], Any]


HOOKS = Hooks()

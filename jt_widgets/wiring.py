"""Connects the hooks of `support` to the packages that serve them.

Each loads on first use, which keeps `import jt_widgets` quick.
"""

from typing import Any

from jt_widgets.model import Network
from jt_widgets.model.samples import Seed
from jt_widgets.support.columns import Columns
from jt_widgets.support.hooks import HOOKS


def _mime_bundle(value: object) -> dict[str, str]:
    from jt_widgets.displays import mime_bundle

    return mime_bundle(value)


def _sample(network: Network, count: int, seed: Seed) -> Columns:
    from jt_widgets.queries import JunctionTree

    return JunctionTree(network).sample(count, seed=seed)


def _to_networkx(network: Network) -> Any:
    from jt_widgets.interop import to_networkx

    return to_networkx(network)


HOOKS.mime_bundle, HOOKS.sample, HOOKS.to_networkx = _mime_bundle, _sample, _to_networkx

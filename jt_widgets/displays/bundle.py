"""The function with which each kind of value registers its display."""

from functools import singledispatch


@singledispatch
def mime_bundle(value: object) -> dict[str, str]:
    """What a notebook shows for `value`, by MIME type."""
    return {}

"""Writes the front end's types for requests and synced state, from their declarations in Python.

Run `python -m js.generate`. With `--check`, it only fails if the file is stale.
"""

import json
import sys
from collections.abc import Iterable, Mapping, Sequence
from inspect import getmodule
from pathlib import Path
from types import NoneType, UnionType
from typing import Any, Literal, Union, get_args, get_origin, get_type_hints, is_typeddict

import traitlets

from jt_widgets.editor.requests import Handler, Requests
from jt_widgets.exports.lesson_page import LessonData
from jt_widgets.exports.page import PageData
from jt_widgets.io.formats.registry import FORMATS
from jt_widgets.model import monitor_size
from jt_widgets.widgets.base_widget import BaseWidget
from jt_widgets.widgets.lesson import Lesson
from jt_widgets.widgets.pane import Pane

TARGET = Path(__file__).parent / "generated" / "messages.ts"

_PLAIN = {str: "string", int: "number", float: "number", bool: "boolean", bytes: "DataView", NoneType: "null"}
_TRAITS = {traitlets.Unicode: str, traitlets.Int: int, traitlets.Bool: bool, traitlets.Bytes: bytes}


class Types:
    """Translates annotations, and keeps an interface for each TypedDict that it meets."""

    def __init__(self) -> None:
        self.interfaces: dict[str, str] = {}
        self._classes: dict[str, type] = {}

    def of(self, annotation: Any) -> str:
        origin, parts = get_origin(annotation), get_args(annotation)
        if annotation in (object, Any):
            return "unknown"
        if annotation in _PLAIN:
            return _PLAIN[annotation]
        if is_typeddict(annotation):
            return self._interface(annotation)
        if origin is Literal:
            return " | ".join(map(json.dumps, parts))
        if origin in (Union, UnionType):
            return " | ".join(map(self.of, parts))
        if origin in (list, Sequence) or (origin is tuple and parts[-1] is ...):
            item = self.of(parts[0])
            return f"({item})[]" if " | " in item else f"{item}[]"
        if origin is tuple:
            return f"[{', '.join(map(self.of, parts))}]"
        if origin in (dict, Mapping) and parts[0] is str:
            return f"Record<string, {self.of(parts[1])}>"
        raise TypeError(f"{annotation!r} is not JSON: use a TypedDict, list, tuple or plain value.")

    def request(self, handler: Handler) -> str:
        fields = "; ".join(f"{name}: {self.of(kind)}" for name, kind in handler.parameters.items())
        arguments = f"Fields<{{ {fields} }}>" if fields else "Record<string, never>"
        return f"{{ arguments: {arguments}; reply: {self.of(get_type_hints(handler.function)['return'])} }}"

    def trait(self, trait: Any) -> str:
        if type(trait) in _TRAITS:
            return self.of(_TRAITS[type(trait)]) + (" | null" if trait.allow_none else "")
        if not hasattr(trait, "__orig_class__"):
            raise TypeError(f"The trait {trait.name} does not say what it holds: declare it as Synced[...].")
        return self.of(*get_args(trait.__orig_class__))

    def _interface(self, typed: Any) -> str:
        name: str = typed.__name__
        if name not in self._classes:
            self._classes[name] = typed
            fields = _block(
                f"{field}{'?' * (field in typed.__optional_keys__)}: {self.of(kind)};"
                for field, kind in get_type_hints(typed).items()
            )
            comment = f"/** {' '.join(typed.__doc__.split())} */\n" if typed.__doc__ else ""
            self.interfaces[name] = f"{comment}export interface {name} {fields}"
        elif self._classes[name] is not typed:
            raise TypeError(f"{typed.__module__} and {self._classes[name].__module__} both have a {name}.")
        return name


def _block(lines: Iterable[str]) -> str:
    return "{\n" + "".join(f"  {line}\n" for line in "\n".join(lines).splitlines()) + "}"


def _messages(widget: type[BaseWidget], types: Types) -> str:
    """A widget answers the requests that its own module or that of a base class holds."""
    classes = [base for base in widget.__mro__ if issubclass(base, BaseWidget)]
    registries = [v for base in classes for v in vars(getmodule(base)).values() if isinstance(v, Requests)]
    handlers = {name: handler for each in registries for name, handler in each.handlers.items()}
    traits = {name: trait for base in classes for name, trait in base.class_own_traits(sync=True).items()}
    state = _block(f"{name}: {types.trait(traits[name])};" for name in sorted(traits))
    requests = _block(f"{name}: {types.request(handlers[name])};" for name in sorted(handlers))
    body = _block([f"state: {state};", f"requests: {requests};"])
    return f"export type {widget.__name__}Messages = {body};"


def typescript() -> str:
    types = Types()
    widgets = [_messages(widget, types) for widget in (BaseWidget, Pane, Lesson)]
    types.of(PageData)
    types.of(LessonData)
    monitor = {
        "header": monitor_size.HEADER_HEIGHT,
        "row": monitor_size.ROW_HEIGHT,
        "padding": monitor_size.PADDING,
        "mostRows": monitor_size.MOST_ROWS,
        "histogramRows": monitor_size.HISTOGRAM_ROWS,
    }
    extensions = [extension for each in FORMATS for extension in each.extensions]
    parts = [
        "// Generated from the Python declarations by `python -m js.generate`. Do not edit.",
        "type Fields<T> = { [Field in keyof T]: T[Field] | Readonly<T[Field]> };",
        f"export const MONITOR = {json.dumps(monitor)};",
        f"export const MODEL_EXTENSIONS = {json.dumps(extensions)};",
        *widgets,
        *(types.interfaces[name] for name in sorted(types.interfaces)),
    ]
    return "\n\n".join(parts) + "\n"


if __name__ == "__main__":
    if "--check" not in sys.argv:
        TARGET.write_text(typescript(), encoding="utf-8", newline="\n")
    elif TARGET.read_text(encoding="utf-8") != typescript():
        sys.exit(f"{TARGET.name} is stale: run `make build` and commit the result.")

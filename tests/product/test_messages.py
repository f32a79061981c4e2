"""What Python and the front end must agree on."""

import json
from collections.abc import Sequence
from math import log
from pathlib import Path
from typing import Literal, NotRequired, TypedDict

import pytest
import traitlets

from js.generate import TARGET, Types, typescript
from jt_widgets.support import numerals

CASES = json.loads((Path(__file__).parents[1] / "numerals.json").read_text())


def test_the_generated_types_are_current():
    assert TARGET.read_text(encoding="utf-8") == typescript(), "Run `make build`."


def test_annotations_become_typescript():
    class Reply(TypedDict):
        kinds: Sequence[Literal["a", "b"]]
        pair: tuple[str, float | None]
        names: NotRequired[dict[str, tuple[str, ...]]]

    types = Types()
    assert types.of(list[Reply] | None) == "Reply[] | null"
    assert types.interfaces["Reply"].splitlines()[1:-1] == [
        '  kinds: ("a" | "b")[];',
        "  pair: [string, number | null];",
        "  names?: Record<string, string[]>;",
    ]
    with pytest.raises(TypeError, match="both have a Reply"):
        types.of(TypedDict("Reply", {}))


@pytest.mark.parametrize("annotation", [set[str], dict[int, str], Path, list])
def test_what_json_cannot_carry_is_refused(annotation):
    with pytest.raises(TypeError, match="is not JSON"):
        Types().of(annotation)


def test_a_trait_must_say_what_it_holds():
    with pytest.raises(TypeError, match="Synced"):
        Types().trait(traitlets.Dict())


@pytest.mark.parametrize(("name", "given", "text"), [(name, *case) for name in CASES for case in CASES[name]])
def test_numbers_are_written_as_in_the_browser(name, given, text):
    assert getattr(numerals, name)(*given) == text


def test_a_probability_is_rounded_alike_from_its_logarithm():
    assert [numerals.from_log(log(p)) for p in (1 / 64, 1.2345e-7)] == [numerals.short(1 / 64), "1.235e-7"]

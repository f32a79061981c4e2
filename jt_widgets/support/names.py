"""Names of variables and states."""

import unicodedata
from collections import Counter
from collections.abc import Iterable, Set
from difflib import get_close_matches

from jt_widgets.support.errors import ModelError
from jt_widgets.support.messages import Message, in_python, quoted, titled, together

_MOST_LISTED = 12
_INVISIBLE = dict.fromkeys(map(ord, "\u200b\u200e\u200f\u2060\ufeff"))


def tidied(text: str) -> str:
    """The text without padding, repeated spaces or invisible characters."""
    return " ".join(unicodedata.normalize("NFC", text).translate(_INVISIBLE).split())


def as_name(value: object, what: str) -> str:
    name = str(value)
    if not name:
        raise ModelError(f"{what} is empty: give it a name.")
    return name


def as_names(values: Iterable[object], what: str) -> tuple[str, ...]:
    """Distinct names in order. `what` is plural, as in "The states of 'Rain'"."""
    # A string would be split into letters, and a set has another order in each process.
    if isinstance(values, str | bytes | set | frozenset) or not isinstance(values, Iterable):
        raise ModelError(f"{what} must be a list of names, not {values!r}.")
    names = tuple(map(str, values))
    if "" in names:
        raise ModelError(f"{what} include an empty name: give each one a name.")
    if len(set(names)) < len(names):
        repeated = Counter(names).most_common(1)[0][0]
        raise ModelError(f"{what} include {repeated!r} more than once: make each name different.")
    return names


def suggestion(name: str, known: Iterable[str]) -> str:
    """Sentences that list the known names, and point to one if the unknown name looks like a slip for it."""
    known, wanted = list(known), name.casefold()
    if not known:
        return "There are none."
    choices = f"The choices are {listing(known)}."
    by_folded = {candidate.casefold(): candidate for candidate in known}
    # Numbers that are spelt alike are not alike, and neither are "normal" and "abnormal".
    near = [
        candidate
        for candidate in get_close_matches(wanted, by_folded, cutoff=0.65)
        if any(map(str.isalpha, wanted)) and not _differ_by_prefix(wanted, candidate)
    ]
    if not near:
        return choices
    hint = f"Did you mean {by_folded[near[0]]!r}?"
    return f"{hint} {choices}" if 1 < len(known) <= _MOST_LISTED else hint


def _differ_by_prefix(a: str, b: str) -> bool:
    return abs(len(a) - len(b)) > 1 and (a.endswith(b) or b.endswith(a))


def listing(names: Iterable[str]) -> str:
    """Quoted names for a message, cut short when there are many. They read alike in Python and on screen."""
    return in_python(message_listing(names))


def message_listing(names: Iterable[str]) -> Message:
    """A `listing` of texts that may each have two wordings."""
    return abridged(map(quoted, names))


def abridged(texts: Iterable[str], most: int = _MOST_LISTED) -> Message:
    """The first texts with commas between them, and a count of any others."""
    listed = list(texts)
    return together(", ", listed[:most]) + f" and {len(listed) - most:,} more" * (len(listed) > most)


def variable_listing(names: Iterable[str]) -> Message:
    """A `listing` in which a widget shows labels."""
    return message_listing(map(titled, names))


def excerpt(text: str, most: int = 40) -> str:
    """Input that was refused, in quotes. It may be a whole file, so a long one visibly ends early."""
    return repr(text if len(text) <= most else text[:most] + "…")


def unused_name(stem: str, taken: Set[str]) -> str:
    """`stem` with the lowest number that makes it new."""
    return next(name for number in range(1, len(taken) + 2) if (name := f"{stem}{number}") not in taken)

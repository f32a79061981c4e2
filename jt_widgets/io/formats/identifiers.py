"""The names that each format and its other readers take, and how to make such names."""

import re
import unicodedata
from collections.abc import Collection
from itertools import chain, count
from typing import NamedTuple, cast

from jt_widgets.io.formats.file_errors import BadFile, warn
from jt_widgets.io.formats.numeric_states import is_unlabelled, relabelled
from jt_widgets.model import DirectedNetwork, Network, Node
from jt_widgets.model.family import Family
from jt_widgets.support.decoding import NOT_TEXT
from jt_widgets.support.messages import worded
from jt_widgets.support.names import listing

_OFFER = worded(
    python="Save with identifiers=True, or with Make identifiers in Save as, to rename such names.",
    widget="Tick Make identifiers in Save as to rename such names.",
)
_KEEPS_ALL = "Save as .xmlbif or .jt.json to keep any text."
# These often are all that tells two states apart.
_SPELT = {"<=": "le", ">=": "ge", "≤": "le", "≥": "ge", "<": "lt", ">": "gt", "+": "plus", "%": "pct"}


class _NameRule(NamedTuple):
    """The names that a format can hold, for either its variables or its states."""

    pattern: str
    # Completes "names must ...".
    wording: str
    reserved: str = ""
    # What pyAgrum reads, where that is less than the format holds.
    portable: str = "(?s).*"

    def allows(self, name: str) -> bool:
        return (
            bool(re.fullmatch(self.pattern, name))
            and name not in self.reserved.split()
            and not NOT_TEXT.search(name)
        )

    def renamed(self, names: Collection[str]) -> dict[str, str]:
        """An identifier for each name that some reader would not take."""
        unfit = [name for name in names if not (self.allows(name) and re.fullmatch(self.portable, name))]
        taken, made = {name.lower() for name in set(names).difference(unfit)}, {}
        for name in unfit:
            stem = _identifier(name)
            stem += "_" * (not self.allows(stem))
            choices = chain([stem], (f"{stem}_{number}" for number in count(2)))
            made[name] = next(choice for choice in choices if choice.lower() not in taken)
            taken.add(made[name].lower())
        return made


def _identifier(name: str) -> str:
    spelt = re.sub("|".join(map(re.escape, _SPELT)), lambda match: f" {_SPELT[match[0]]} ", name)
    spelt = re.sub(r"(?<![\w)\]])[-−](?=[\d.]|[iI]nf)|(?<=\w)-$", " minus ", spelt).replace("ß", "ss")
    letters = "".join(c for c in unicodedata.normalize("NFKD", spelt) if not unicodedata.combining(c))
    stem = "_".join(re.findall("[A-Za-z0-9]+", letters))
    return stem if stem[:1].isalpha() else f"x{stem}"


# Other readers split quoted names at spaces, so only names that need no quotes are written.
_BIF = _NameRule(
    r"""(?:[^\s,;|(){}"/]|/(?![/*]))+""",
    """have no spaces, comment marks or any of ,;|(){}\"""",
    "default discrete network probability property table type variable",
    r"(?a)(?:[A-Za-z_]|\d+[A-DF-Za-df-z_])[-\w.?%]*",
)
_HUGIN = _NameRule(
    r"[A-Za-z_][A-Za-z0-9_]*",
    "hold only A to Z, digits and _, and not start with a digit",
    "class continuous data decision discrete experience NaN net node potential utility",
)
_GENIE = _NameRule(r"[^\W\d_]\w*", "start with a letter and hold only letters, digits and _")
# By a format's title: the rule for variables, and that for states.
_RULES = {
    "BIF": (_BIF, _BIF._replace(portable=rf"{_BIF.portable}|[-+]?\d+")),
    "Hugin": (_HUGIN, _NameRule(r"(?s)\S(.*\S)?", "not start or end with a space", portable=r'(?s)[^"\\]*')),
    "GeNIe": (_GENIE, _GENIE),
}


class Renaming(NamedTuple):
    """The new names that `identifiers=True` made, by old ones. States are under their variable's old name."""

    variables: dict[str, str]
    states: dict[str, dict[str, str]]

    @classmethod
    def needed(cls, network: Network, title: str) -> "Renaming":
        if title not in _RULES or not network.nodes:
            return cls({}, {})
        variables, states = _RULES[title]
        # GeNIe needs no names for the intervals of a continuous variable.
        listed = [name for name in network if not (title == "GeNIe" and network.states[name].is_continuous)]
        by_variable = {name: made for name in listed if (made := states.renamed(network.states[name]))}
        return cls(variables.renamed(network.states), by_variable)

    @property
    def changes(self) -> list[tuple[str, str]]:
        """Each old name with its new one. A state reads `variable = state`."""
        states = ((f"{v} = {old}", new) for v, made in self.states.items() for old, new in made.items())
        return [*self.variables.items(), *states]

    def applied(self, network: DirectedNetwork) -> DirectedNetwork:
        """The renamed network. An old name becomes the label if there is none, or else goes into the note."""
        names = {old: self.variables.get(old, old) for old in network}
        states = {
            old: relabelled(own, [self.states.get(old, {}).get(state, state) for state in own])
            for old, own in network.states.items()
        }

        def renamed(node: Node) -> Node:
            former, label = self.states.get(node.name, {}), node.label
            if node.name in self.variables and label not in ("", node.name):
                former = {node.name: names[node.name], **former}
            elif node.name in self.variables:
                label = node.name
            note = "\n".join(filter(None, [node.note, *(f"{new} was {old}" for old, new in former.items())]))
            new = Family(names[node.name], states[node.name], {names[p]: states[p] for p in node.parents})
            if new != node.family:
                in_place = {name: range(len(own)) for name, own in new.variables.items()}
                node = node.edited({names[p]: p for p in node.parents}, in_place, **new._asdict())
            return node.replace(label=NOT_TEXT.sub(" ", label), note=NOT_TEXT.sub(" ", note))

        positions = {names[old]: xy for old, xy in network.positions.items()}
        return type(network)(map(renamed, network.nodes), positions)


def checked_names(network: Network, title: str, *, rename: bool) -> Network:
    """The network to write. Refuse any name, label or note that would not read back, here or elsewhere."""
    if title not in _RULES or not network.nodes:
        return network
    if constants := [n.name for n in network.nodes if len(n.states) == 1]:
        warn(
            f"GeNIe and pyAgrum refuse a variable with one state. For them, add one to {listing(constants)}."
        )
    renaming = Renaming.needed(network, title)
    if rename:
        return renaming.applied(cast(DirectedNetwork, network))
    variables, states = _RULES[title]
    # GeNIe needs no names for states that their numbers describe.
    nameless = {name for name, own in network.states.items() if title == "GeNIe" and is_unlabelled(own)}
    for node in network.nodes:
        if found := NOT_TEXT.search("".join([node.name, *node.states, node.label, node.note])):
            raise BadFile(f"{title} cannot keep the character {found[0]!r} in {node.name!r}. {_KEEPS_ALL}")
        for name, rule, kind in [
            (node.name, variables, "variable"),
            *((s, states, "state") for s in node.states if node.name not in nameless),
        ]:
            if not rule.allows(name):
                owner = f" of {node.name!r}" if kind == "state" else ""
                reserved = name in rule.reserved.split()
                why = "other tools reserve that word" if reserved else f"its {kind} names must {rule.wording}"
                raise BadFile(
                    f"{title} cannot keep the {kind} {name!r}{owner}: {why}. " + _OFFER + f" {_KEEPS_ALL}"
                )
    named = {name: made for name, made in renaming.states.items() if name not in nameless}
    if changes := renaming._replace(states=named).changes:
        warn(f"pyAgrum cannot read {listing(old for old, _ in changes)} in a {title} file. " + _OFFER)
    return network

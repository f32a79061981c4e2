"""What a step of a lesson wants drawn, with no coordinates, and the pictures that several lessons share."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise
from typing import Any, Literal, NamedTuple, TypeAlias

from jt_widgets.structure import Step as EliminationStep
from jt_widgets.teaching.setting import Setting
from jt_widgets.teaching.wording import clique_name

# A variable's name, or a clique's number.
Place: TypeAlias = str | int
LineKind: TypeAlias = Literal["arc", "information", "edge", "marriage", "fill-in", "tree", "message"]
Look: TypeAlias = Literal["", "lit", "faint", "marked"]


class Line(NamedTuple):
    """A line of a picture, from `a` to `b`. Between cliques, it runs through their separator."""

    a: Place
    b: Place
    kind: LineKind = "edge"
    look: Look = ""
    label: str = ""


class TreeShape(NamedTuple):
    """The cliques of a tree to be drawn, and the edges between their numbers."""

    cliques: tuple[tuple[str, ...], ...]
    edges: tuple[tuple[int, int], ...]
    root: int


@dataclass(frozen=True)
class Picture:
    """The cliques of `tree`, or else the network's variables, joined by `lines`."""

    title: str
    lines: Sequence[Line]
    tree: TreeShape | None = None
    lit: Collection[Place] = ()
    subject: Place | None = None
    faint: Collection[Place] = ()
    badges: Mapping[Any, str] = field(default_factory=dict)


def graph_lines(setting: Setting, fill_ins: Iterable[tuple[int, int]] = ()) -> list[Line]:
    return [
        *(Line(a, b) for a, b in setting.named_pairs(setting.graph.edges)),
        *(Line(a, b, "fill-in") for a, b in setting.named_pairs(fill_ins)),
    ]


def highlighted(picture: Picture, lit: Collection[Place], subject: Place | None = None) -> Picture:
    """Light some places and the lines among them. Lines to faint places fade too."""
    bright = set(lit)

    def look(line: Line) -> Look:
        if line.a in picture.faint or line.b in picture.faint:
            return "faint"
        return "lit" if line.a in bright and line.b in bright else line.look

    lines = [line._replace(look=look(line)) for line in picture.lines]
    return replace(picture, lines=lines, lit=bright, subject=subject)


def marking(lines: Sequence[Line], path: Sequence[Place], look: Look = "marked") -> list[Line]:
    """The lines, with `look` on those along `path`."""
    edges = set(map(frozenset, pairwise(path)))
    return [line._replace(look=look) if {line.a, line.b} in edges else line for line in lines]


def induced_graph(setting: Setting, steps: Sequence[EliminationStep], title: str = "Graph") -> Picture:
    """With the fill-ins of `steps`, and each of their variables numbered."""
    lines = graph_lines(setting, (pair for step in steps for pair in step.fill_ins))
    turns = {setting.names[step.variable]: str(turn) for turn, step in enumerate(steps, 1)}
    return Picture(title, lines, badges=turns)


def elimination_picture(
    setting: Setting, steps: Sequence[EliminationStep], turn: int, *, filled: bool = True
) -> Picture:
    """The graph as the variable of one step goes, with or without that step's fill-ins."""
    step = steps[turn]
    so_far = [*steps[:turn], step if filled else step._replace(fill_ins=())]
    gone = set(setting.named(earlier.variable for earlier in steps[:turn]))
    picture = replace(induced_graph(setting, so_far), faint=gone)
    return highlighted(picture, setting.named(step.clique), setting.names[step.variable])


def tree_picture(setting: Setting, *, is_rooted: bool = True) -> Picture:
    tree = setting.tree
    badges: dict[Place, str] = {number: clique_name(number) for number in range(len(tree.cliques))}
    badges[setting.root] += " · root" * is_rooted
    lines = [Line(a, b, "tree") for a, b in tree.edges]
    return Picture("Clique tree", lines, TreeShape(tree.cliques, tree.edges, setting.root), badges=badges)

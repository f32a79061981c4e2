"""Writing a node's equation: what the editor offers, and where a text is at fault."""

from typing import Literal, TypedDict

from jt_widgets.editor.commands.graph import check_state_count, directed
from jt_widgets.editor.commands.numeric_states import typed_states
from jt_widgets.editor.commands.rules import node_of
from jt_widgets.editor.editor import REQUESTS, Editor
from jt_widgets.io.placement import with_room
from jt_widgets.model import Continuous, Equation, Network, Node
from jt_widgets.model.previous import variable_and_lag
from jt_widgets.model.restating import successors
from jt_widgets.model.sketch import DEFAULT_STATES
from jt_widgets.support.errors import EquationError
from jt_widgets.support.messages import named, on_screen, say

# The `equations` package is imported where it is used, as it loads Lark and SciPy.

MOST_OFFERED_STATES = 30
_ARGUMENTS = {"if": "condition, a, b", "pow": "x, power", "mod": "x, divisor", "choose": "parent, a, b"}


class Snippet(TypedDict):
    """A piece of `text` that the user can insert into an equation. It is shown as `label`."""

    group: Literal["parent", "state", "function", "distribution"]
    label: str
    text: str


class EquationForm(TypedDict):
    """What the equation editor starts with. `text` is empty while the node has no equation."""

    text: str
    hasWords: bool
    snippets: list[Snippet]


class EquationFault(TypedDict):
    """An error in an equation, placed in code points. `strangers` are named in it, and could be parents."""

    cause: str
    start: int
    end: int
    strangers: list[str]


@REQUESTS.add
def read_equation(editor: Editor, name: str) -> EquationForm:
    node = node_of(editor, name)
    return {
        "text": node.rule.text,
        "hasWords": node.name in node.scope and node.states.bounds is None,
        "snippets": [*_family_snippets(editor, node), *_function_snippets()],
    }


@REQUESTS.edit
def set_equation(editor: Editor, name: str, text: str, edges: str) -> EquationFault | None:
    """Unless `edges` is blank, the node gets those intervals in the same step.

    Where the text needs a number in place of words, the node becomes continuous, and so does a parent that is
    as it was drawn. A fault in the text is the reply, so that the editor can mark it in place.
    """
    node, network, remarks = node_of(editor, name), directed(editor), list[str]()
    variable = network.variable_of(name)
    if node.rule.text and (node.rule.text, edges) == (text, ""):
        return None
    states = typed_states(node.states, "intervals", edges, "", ()) if edges.strip() else node.states
    check_state_count(network, variable, len(states))
    while True:
        try:
            network, lost = network.redefined(node.replace(states=states, table=Equation(text)))
            break
        except EquationError as error:
            if error.owner not in (None, name):
                raise
            if error.wordy and network.variable_of(error.wordy) == variable:
                states = Continuous()
            elif (
                error.wordy
                and not network[wordy := network.variable_of(error.wordy)].is_filled
                and network[error.wordy].states == DEFAULT_STATES
            ):
                network, lost = network.restated(wordy, Continuous())
                remarks += [
                    say("{} is continuous now, and needs an equation too.", named(wordy)),
                    *lost,
                ]
            else:
                return {
                    "cause": on_screen(error.cause, network.titles),
                    "start": error.start,
                    "end": error.end,
                    "strangers": _strangers(network, node, text) if error.owner else [],
                }
    moved = {variable: successors(name, node.states, states)}
    editor.edit(with_room(network, editor.network), *remarks, *lost, states=moved)
    return None


def _strangers(network: Network, node: Node, text: str) -> list[str]:
    from jt_widgets.equations.syntax import parse

    names = [part.word for part in parse(text).walk() if part.kind == "name"]
    found = [each[0] for each in map(network.states.matcher.matches, names) if len(each) == 1]
    others = [other for other in dict.fromkeys(found) if other not in node.parents]
    earlier = [name for name in dict.fromkeys(names) if name not in (*network, *node.parents)]
    earlier = [name for name in earlier if variable_and_lag(name)[0] in network and node.name in network]
    return [other for other in others if node.name not in network.ancestral_set([other])] + earlier


def _family_snippets(editor: Editor, node: Node) -> list[Snippet]:
    from jt_widgets.equations.syntax import as_name, as_text

    snippets: list[Snippet] = []
    for parent, states in node.family.parents.items():
        name, title = as_name(parent), editor.network.titles[parent]
        snippets.append({"group": "parent", "label": title, "text": name})
        if len(states) > MOST_OFFERED_STATES or states.is_continuous:
            continue
        branches = ", ".join(f"{as_text(state)}: ..." for state in states)
        snippets.append({"group": "state", "label": f"By {title}…", "text": f"choose({name}, {branches})"})
        snippets += [
            {"group": "state", "label": f"{title} is {state}", "text": f"{name} == {as_text(state)}"}
            for state in (() if states.is_quantity else states)
        ]
    results = () if node.states.is_quantity else node.states[:MOST_OFFERED_STATES]
    snippets += [{"group": "state", "label": f"Result: {state}", "text": as_text(state)} for state in results]
    return snippets


def _function_snippets() -> list[Snippet]:
    from jt_widgets.equations.binding import DRAWS
    from jt_widgets.equations.functions import FUNCTIONS

    snippets: list[Snippet] = []
    for name, function in FUNCTIONS.items():
        arguments = _ARGUMENTS.get(name, "a, b" if function.most > 2 else "x")
        snippets.append({"group": "function", "label": f"{name}({arguments})", "text": f"{name}()"})
    for name, parameters in DRAWS.items():
        snippets.append(
            {"group": "distribution", "label": f"{name}({', '.join(parameters)})", "text": f"{name}()"}
        )
    return snippets

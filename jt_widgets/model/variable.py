"""A discrete variable."""

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Any, ClassVar, Literal, Self, TypeAlias

from jt_widgets.model.code import Call
from jt_widgets.model.intervals import Intervals, why_only_names
from jt_widgets.model.states import States
from jt_widgets.support.errors import EvidenceError, ModelError
from jt_widgets.support.immutable import Immutable
from jt_widgets.support.messages import named
from jt_widgets.support.names import as_name

if TYPE_CHECKING:
    from jt_widgets.model.rules import Equation

Role: TypeAlias = Literal["chance", "decision", "utility"]


def as_states(given: Iterable[object], variable: str) -> States:
    """A list as `States`. Names that spell adjoining intervals become `Intervals`."""
    if isinstance(given, States):
        return given
    states = States.named(
        list(given) if isinstance(given, Iterator) else given, f"The states of {variable!r}"
    )
    if not states:
        raise ModelError(f"{variable!r} has no states: give it at least one.")
    if intervals := Intervals.spelt_by(states):
        intervals.values = states.values
    return intervals or states


class Variable(Immutable):
    """A discrete variable: a name and its states.

    Args:
        name: Any non-empty text. Another value is named by `str`.
        states: A list of names or numbers, `Levels` or `Intervals`. Names such as "(0, 18]" and "(18, 65]",
            which `pd.cut` gives, become `Intervals` if they rise and adjoin.
        label: What pictures show in place of the name.
        note: Any text to keep with it.

    >>> jt.Variable("Age", ["(0, 18]", "(18, 65]"]).state(40)
    '(18, 65]'
    """

    role: ClassVar[Role] = "chance"
    name: str
    states: States
    label: str
    note: str

    def __init__(self, name: object, states: Iterable[object], *, label: str = "", note: str = "") -> None:
        name = as_name(name, "A variable's name")
        self._set(name=name, states=as_states(states, name), label=str(label or ""), note=str(note or ""))

    def state(self, value: object, error: type[Exception] = ModelError) -> str:
        """The name of the state that `value` means."""
        if (why := why_only_names(self.states)) and not self.states.matcher.matches(value):
            raise error(named(self.name) + f" has no state {str(value)[:80]!r}. {why}")
        return self.states.state(value, self.name, error)

    def objection_to(self, finding: object) -> str:
        """Why it cannot have a finding of this kind, such as "takes no finding". Empty if it can."""
        return ""

    def forced(self, state: object) -> "Variable":
        """What stands in its place under the intervention do(variable = state)."""
        raise EvidenceError("A Markov network has no arcs to cut, so it takes no interventions.")

    @property
    def owner(self) -> str:
        """The variable that messages name for it. That is itself, unless the engine made it."""
        return self.name

    @property
    def equation(self) -> "Equation | None":
        """Its rule, if that is an equation."""
        return None

    def code(self) -> Call:
        """The call that builds it."""
        texts: dict[str, object] = {"label": self.label or None, "note": self.note or None}
        return Call(type(self).__name__, [self.name, self.states.code()], texts)

    def _arguments(self) -> dict[str, Any]:
        return {"name": self.name, "states": self.states, "label": self.label, "note": self.note}

    def replace(self, **changes: object) -> Self:
        """A copy with some constructor arguments changed."""
        return type(self)(**{**self._arguments(), **changes})

    def __eq__(self, other: object) -> bool:
        return type(other) is Variable and self._arguments() == other._arguments()

    def __hash__(self) -> int:
        return hash((self.name, self.states))

    def __repr__(self) -> str:
        return f"Variable({self.name!r}, {self.states.shown})"

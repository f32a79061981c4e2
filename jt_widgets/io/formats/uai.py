"""Reading and writing the format of the UAI inference competitions, and reading its evidence files."""

import re
from itertools import islice
from math import prod

import numpy as np

from jt_widgets.io.formats.file_errors import BadFile, warn
from jt_widgets.io.formats.text import Content, decoded, number, rows, unrounded
from jt_widgets.io.formats.unchecked_network import MAX_FILE_STATES
from jt_widgets.model import BayesianNetwork, Document, Factor, MarkovNetwork, Network, Node
from jt_widgets.support.arrays import Array
from jt_widgets.support.errors import ModelError, TooLargeError
from jt_widgets.support.names import excerpt
from jt_widgets.support.table_checks import ROW_TOLERANCE, check_table_size

# A Bayesian network normalises its rows. All of them together may move the answers by no more than this.
_ROUNDING = 5e-7
# Neither library signs its files, but each lays them out in a way of its own.
_AGRUM_BAYES = re.compile(r"\s*BAYES\s+\d[\d\s]*?\n(?:\d+(?: \d+)+   # .*\n+)++\s*\d+ *\n+  \S")
_AGRUM_MARKOV = re.compile(r"\s*MARKOV\s+\d+\s+# nbr Nodes")
_PGMPY_LAYOUT = re.compile(r"BAYES(?:\n\d+(?: \d+)*+)++\n(?:\n\d+\n\S++(?: \S++)*+)++")
_REORDERED = "The tables are in {}'s order, not the format's, and are read as it meant them."


class _Words:
    """The file's words in turn. Lines mean nothing in this format, so they are counted only for an error."""

    def __init__(self, text: str) -> None:
        self._text = re.sub(r"#[^\n]*", "", text)
        self._words = self._text.split()
        self.taken = 0

    @property
    def left(self) -> int:
        return len(self._words) - self.taken

    def problem(self, message: str, index: int | None = None) -> BadFile:
        """A problem at the word numbered `index`: by default the last one taken."""
        index = max(0, self.taken - 1 if index is None else index)
        word = next(islice(re.finditer(r"\S+", self._text), index, None), None)
        return BadFile(message, self._text.count("\n", 0, word.start() if word else 0) + 1)

    def take(self, count: int, what: str) -> list[str]:
        if count > self.left:
            raise self.problem(f"Expected {what}, but found the end of the file.", len(self._words) - 1)
        self.taken += count
        return self._words[self.taken - count : self.taken]

    def count(self, what: str) -> int:
        [word] = self.take(1, what)
        if not re.fullmatch(r"[0-9]{1,18}", word):
            raise self.problem(f"Expected {what}, but found {excerpt(word)}.")
        return int(word)

    def counts(self, length: int, what: str) -> list[int]:
        if length > self.left:
            raise self.problem(f"Expected {length:,} {what}, but the file is too short for that.")
        return [self.count(f"one of the {what}") for _ in range(length)]

    def numbers(self, count: int, what: str) -> Array:
        words = self.take(count, what)
        unread = iter(words)
        try:
            return np.fromiter(map(number, unread), np.float64, count)
        except BadFile as problem:
            raise self.problem(str(problem), self.taken - 1 - len(list(unread))) from None

    def warn_of_rest(self, after: str) -> None:
        if left := self.left:
            self.numbers(left, "numbers")
            warn(f"The {left:,} numbers after {after} are no part of the UAI format, and are ignored.")


def read(data: Content) -> Document:
    words = _Words(text := decoded(data))
    [kind] = words.take(1, "BAYES or MARKOV")
    if kind.upper() not in ("BAYES", "MARKOV"):
        raise words.problem(f"Expected BAYES or MARKOV, but found {excerpt(kind)}.")
    sizes = words.counts(words.count("the number of variables"), "state counts")
    if 0 in sizes:
        raise words.problem(f"Variable {sizes.index(0)} has no states: give it at least one.")
    if sum(sizes) > MAX_FILE_STATES:
        raise words.problem(
            f"The variables have {sum(sizes):,} states in all; the limit is {MAX_FILE_STATES:,}."
        )
    states = {str(index): _numbered(size) for index, size in enumerate(sizes)}
    scopes = [_scope(words, len(sizes)) for _ in range(words.count("the number of tables"))]
    meant = _agrum_scopes(text, scopes)
    factors = [_factor(words, scope, states) for scope in meant or scopes]
    words.warn_of_rest("the last table")
    if meant and meant != scopes:
        warn(_REORDERED.format("aGrUM"))
    if kind.upper() == "BAYES":
        if by_pgmpy := not meant and _by_pgmpy(text, factors):
            warn(_REORDERED.format("pgmpy"))
            factors = list(map(_first_fastest, factors))
        # Both libraries may round, and write BAYES only for what is a Bayesian network.
        fits = meant or by_pgmpy or sum(map(_miss, factors)) <= _ROUNDING
        if fits and (network := _as_bayesian(states, factors)) is not None:
            return Document(network)
        warn("The tables of this BAYES file are not all distributions, so it is read as a Markov network.")
    return Document(MarkovNetwork(states, factors))


def _agrum_scopes(text: str, scopes: list[list[str]]) -> list[list[str]] | None:
    """If aGrUM wrote the file, the scopes in the order that its tables really have."""
    if _AGRUM_BAYES.match(text):
        return [scope[-2::-1] + scope[-1:] for scope in scopes]
    if not _AGRUM_MARKOV.match(text):
        return None
    # A comment on each table lists its variables, the fastest first.
    meant = [re.findall(r"\d+", names)[::-1] for names in re.findall(r"#\s*\{([\d, ]*)\}", text)]
    if list(map(sorted, meant)) != list(map(sorted, scopes)):
        raise BadFile(
            "aGrUM gives each table's order in a comment such as # {0, 1}, and one is missing or wrong."
        )
    return meant


def _first_fastest(factor: Factor) -> Factor:
    """The table that was meant if the first variable of the scope varies fastest, as in pgmpy's files."""
    return Factor(factor.variables, factor.values.reshape(factor.values.shape[::-1]).T, factor.states)


def _miss(factor: Factor) -> float:
    """How far the worst row is from summing to 1."""
    with np.errstate(over="ignore"):
        return float(abs(np.atleast_1d(factor.values).sum(axis=-1) - 1).max())


def _by_pgmpy(text: str, factors: list[Factor]) -> bool:
    """Whether pgmpy's order alone gives distributions. If both orders do, the layout tells."""
    standard = [factor for factor in factors if len(factor.variables) > 1]
    turned = list(map(_first_fastest, standard))
    standard_miss, turned_miss = (max(map(_miss, tables), default=0) for tables in (standard, turned))
    if turned_miss > ROW_TOLERANCE or turned_miss > 10 * standard_miss + _ROUNDING:
        return False
    if standard_miss > 10 * turned_miss + _ROUNDING:
        return True
    if all(np.allclose(a.values, b.values, 1e-9, 0) for a, b in zip(standard, turned, strict=True)):
        return False
    if not (laid_out := bool(_PGMPY_LAYOUT.fullmatch(text))):
        warn("The tables are read in the format's order. They fit pgmpy's too: if it wrote them, check one.")
    return laid_out


def _numbered(count: int) -> tuple[str, ...]:
    return tuple(map(str, range(count)))


def _scope(words: _Words, variable_count: int) -> list[str]:
    scope = words.counts(words.count("the size of a scope"), "variables of a scope")
    if scope and max(scope) >= variable_count:
        raise words.problem(f"A scope names variable {max(scope)}, but the last is {variable_count - 1}.")
    return list(map(str, scope))


def _factor(words: _Words, scope: list[str], states: dict[str, tuple[str, ...]]) -> Factor:
    shape, place = [len(states[name]) for name in scope], f"table on ({' '.join(scope)})"
    size, start = words.count(f"the size of the {place}"), words.taken - 1
    try:
        check_table_size(shape, f"The {place}")
        if size != prod(shape):
            raise words.problem(f"The {place} declares {size:,} numbers but needs {prod(shape):,}.")
        values = unrounded(words.numbers(size, f"{size:,} numbers in the {place}"))
        return Factor(scope, values.reshape(shape), states)
    except (ModelError, TooLargeError) as error:
        raise words.problem(str(error), start) from None


def _as_bayesian(states: dict[str, tuple[str, ...]], factors: list[Factor]) -> BayesianNetwork | None:
    by_child = {factor.variables[-1]: factor for factor in factors if factor.variables}
    if not len(by_child) == len(factors) == len(states):
        return None
    try:
        return BayesianNetwork(
            Node(v, states[v], by_child[v].variables[:-1], by_child[v].values) for v in states
        )
    except ModelError:  # The scopes form a cycle, or a row is far from 1.
        return None


def read_evidence(data: Content) -> dict[str, str]:
    words = _Words(decoded(data))
    count = words.count("the number of findings (0 for none)")
    # An even number of words means that the first one counted cases.
    if count == 1 and words.left % 2:
        count = words.count("the number of findings")
    if count == 0:
        words.warn_of_rest("the count of 0 findings")
    if words.left != 2 * count:
        raise words.problem(
            f"Expected {count:,} pairs of a variable and a state, but {words.left:,} numbers follow. "
            "A file of several cases must be split into one file each."
        )
    evidence: dict[str, str] = {}
    for _ in range(count):
        name, state = str(words.count("a variable's number")), str(words.count("a state's number"))
        if evidence.setdefault(name, state) != state:
            raise words.problem(f"Variable {name} has two different findings: keep one.")
    return evidence


def write(network: Network) -> str:
    numbered = _numbered(len(network))
    names = numbered if set(numbered) == set(network) else tuple(network)
    if names != numbered or any(states != _numbered(len(states)) for states in network.states.values()):
        warn("UAI files have no names: variables and states are numbered from 0, in the network's order.")
    place = {name: index for index, name in enumerate(names)}
    bayesian = network.is_directed
    factors = sorted(network.factors, key=lambda f: place[f.variables[-1]]) if bayesian else network.factors
    sizes = " ".join(str(len(network.states[name])) for name in names)
    lines = ["BAYES" if bayesian else "MARKOV", str(len(names)), sizes, str(len(factors))]
    lines += [" ".join(map(str, [len(f.variables), *map(place.get, f.variables)])) for f in factors]
    for factor in factors:
        lines += ["", str(factor.values.size), *(" ".join(map(_decimal, row)) for row in rows(factor.values))]
    return "\n".join(lines) + "\n"


def _decimal(value: float) -> str:
    """Exact, and without the exponent that some readers stop at."""
    text = repr(value)
    return np.format_float_positional(value, trim="0") if "e" in text else text

"""Making a tree of products cheaper by turning (a·b)·c into (a·c)·b."""

from collections.abc import Iterable
from math import log, prod
from random import Random

from jt_widgets.engine.schedule import SMALL_TABLE
from jt_widgets.support.progress import checkpoint

# Storing and moving one cell takes as long as this many terms of a matrix product.
_TERMS_PER_CELL = 20
# And so does starting the calls of one product.
_TERMS_PER_CALL = 16_000
_WORTH_ROTATING = 100
# Annealing tries one rotation for this many terms that it might save, and so takes as long as a few clicks.
_TERMS_PER_ROTATION = 10_000
_WORTH_ANNEALING = 2_000_000
_WORTH_ANOTHER_ROUND = 100_000_000
_BEYOND_ANY_MEMORY = 2**50
_MOST_ROTATIONS = 40_000
_ROTATIONS_PER_TABLE = 300
_HEATS = (0.5, 0.8, 0.8, 0.8)


class ProductTree:
    """A binary tree of products. Table `t` is over `scopes[t]`, and is a leaf or made of `operands[t]`.

    A table is `constant` if it is made of factors alone and sums nothing out, so that it needs no finding
    and costs a click nothing.
    """

    def __init__(self, state_counts: Iterable[int], leaves: Iterable[Iterable[int]], findings: range) -> None:
        self.counts = tuple(state_counts)
        self.scopes = list(map(frozenset, leaves))
        self.sizes = list(map(self.cells, self.scopes))
        self.constant = [table not in findings for table in range(len(self.scopes))]
        self.operands: dict[int, tuple[int, int]] = {}

    def cells(self, scope: Iterable[int]) -> int:
        return prod(map(self.counts.__getitem__, scope))

    def add(self, scope: frozenset[int], a: int, b: int) -> int:
        self.operands[len(self.scopes)] = a, b
        self.scopes.append(scope)
        self.sizes.append(self.cells(scope))
        self.constant.append(self.makes_constant(scope, a, b))
        return len(self.scopes) - 1

    def makes_constant(self, scope: frozenset[int], a: int, b: int) -> bool:
        return self.constant[a] and self.constant[b] and scope >= self.scopes[a] and scope >= self.scopes[b]


def regroup(tree: ProductTree) -> None:
    """Rotate while that pays. A costly tree is also annealed, with effort that grows with its cost."""
    if max(tree.sizes) > _BEYOND_ANY_MEMORY:
        return
    rotations = _Rotations(tree)
    rotations.descend()
    cost, large = rotations.cost(), sum(tree.sizes[table] > SMALL_TABLE for table in tree.operands)
    # However they are grouped, the leaves must be read.
    unavoidable = _TERMS_PER_CELL * sum(n for t, n in enumerate(tree.sizes) if t not in tree.operands)
    unavoidable += _TERMS_PER_CALL * sum(not tree.constant[table] for table in tree.operands)
    # One round can end twice as dear as another, so a very costly tree gets several.
    for round_number, heat in enumerate(_HEATS):
        avoidable = cost - unavoidable
        if not large or avoidable <= _WORTH_ANNEALING + round_number * _WORTH_ANOTHER_ROUND:
            return
        before = list(tree.scopes), list(tree.sizes), list(tree.constant), dict(tree.operands)
        rotations = _Rotations(tree)
        steps = min(avoidable // _TERMS_PER_ROTATION, _ROTATIONS_PER_TABLE * large, _MOST_ROTATIONS)
        rotations.anneal(steps, heat, Random(round_number))
        rotations.descend()
        if (new_cost := rotations.cost()) > cost:
            tree.scopes, tree.sizes, tree.constant, tree.operands = before
        cost = min(cost, new_cost)


def centre(tree: ProductTree, root: int) -> None:
    """Move a root that has no variables to where it halves the leaves, so that most ways to it are short."""
    operands, downwards = tree.operands, [root]
    for table in downwards:
        downwards += operands.get(table, ())
    leaves: dict[int, int] = {}
    for table in reversed(downwards):
        leaves[table] = sum(map(leaves.__getitem__, operands.get(table, ()))) or 1
    while True:
        light, inner = sorted(operands[root], key=leaves.__getitem__)
        if inner not in operands:
            return
        other, heavy = sorted(operands[inner], key=leaves.__getitem__)
        if 2 * leaves[heavy] <= leaves[root]:
            return
        operands[inner], operands[root] = (light, other), (inner, heavy)
        tree.scopes[inner], tree.sizes[inner] = tree.scopes[heavy], tree.sizes[heavy]
        tree.constant[inner] = tree.makes_constant(tree.scopes[inner], light, other)
        leaves[inner] = leaves[light] + leaves[other]


def _cost(size: int, terms: int, constant: bool) -> int:
    """A constant table is only ever read."""
    return _TERMS_PER_CELL // 2 * size if constant else _TERMS_PER_CALL + _TERMS_PER_CELL * size + terms


class _Rotations:
    """A local search that swaps a product's operand with its sibling."""

    def __init__(self, tree: ProductTree) -> None:
        self._tree = tree
        self._users = {table: user for user, pair in tree.operands.items() for table in pair}
        self._terms = {t: tree.cells(tree.scopes[a] | tree.scopes[b]) for t, (a, b) in tree.operands.items()}

    def cost(self) -> int:
        tree = self._tree
        return sum(
            _cost(tree.sizes[table], terms, tree.constant[table]) for table, terms in self._terms.items()
        )

    def descend(self) -> None:
        operands, sizes, constant = self._tree.operands, self._tree.sizes, self._tree.constant
        pending = [
            table
            for pair in operands.values()
            for table, sibling in (pair, pair[::-1])
            if table in operands and (sizes[table] > _WORTH_ROTATING or constant[sibling])
        ]
        while pending:
            inner = pending.pop()
            if self._rotate(inner, 0) or self._rotate(inner, 1):
                outer = self._users[inner]
                pending += [outer, *operands[outer], *operands[inner]]

    def anneal(self, steps: int, first_heat: float, random: Random) -> None:
        tree = self._tree
        results = list(tree.operands)
        batch = max(100, len(results) // 4)
        for done in range(0, steps, batch):
            checkpoint("Regrouping the products", done, steps)
            heat = first_heat * (1 - done / steps)
            for table in random.choices(results, [tree.sizes[table] ** 0.7 for table in results], k=batch):
                inner = random.choice(tree.operands[table]) if random.random() < 0.3 else table
                self._rotate(inner, random.getrandbits(1), heat * random.expovariate(1))

    def _rotate(self, inner: int, side: int, allowance: float = 0) -> bool:
        """Swap an operand of `inner` with its sibling if their log cost rises by less than `allowance`."""
        tree, users, terms = self._tree, self._users, self._terms
        if inner not in users or inner not in tree.operands:
            return False
        scopes, cells, outer = tree.scopes, tree.cells, users[inner]
        a, b = tree.operands[inner][side], tree.operands[inner][1 - side]
        c = sum(tree.operands[outer]) - inner
        scope = (scopes[a] | scopes[c]) & (scopes[b] | scopes[outer])
        size, constant = cells(scope), tree.makes_constant(scope, a, c)
        old = log(_cost(tree.sizes[inner], terms[inner], tree.constant[inner]) + terms[outer])
        # Each of the two products has at least `size` terms, which is enough to turn many swaps down.
        if log(_cost(size, size, constant) + size) - old >= allowance:
            return False
        inner_terms, outer_terms = cells(scopes[a] | scopes[c]), cells(scope | scopes[b])
        if log(_cost(size, inner_terms, constant) + outer_terms) - old >= allowance:
            return False
        terms[inner], terms[outer] = inner_terms, outer_terms
        scopes[inner], tree.sizes[inner], tree.constant[inner] = scope, size, constant
        tree.operands[inner], tree.operands[outer] = (a, c), (inner, b)
        users[c], users[b] = inner, outer
        return True

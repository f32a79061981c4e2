"""Bucket elimination on shapes alone: from an elimination order to a schedule."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from functools import cache
from itertools import combinations, filterfalse

from jt_widgets.engine.regrouping import ProductTree, centre, regroup
from jt_widgets.engine.schedule import SMALL_TABLE, Product, Schedule
from jt_widgets.structure import Graph, Scope, triangulate
from jt_widgets.support.progress import checkpoint, progress_bar

# Up to this many tables in a bucket, every pair is considered.
_MOST_COMPARED = 12


@progress_bar()
def build_schedule(
    state_counts: Sequence[int], scopes: Sequence[Scope], order: Iterable[int], kept: Collection[int] = ()
) -> Schedule:
    """Bucket elimination of all variables but `kept`, which the root is left with.

    `scopes` must not hold one-state variables.
    """
    tree = _GrowingTree(state_counts, scopes, kept)
    tree.eliminate(order)
    regroup(tree)
    if not kept:
        centre(tree, tree.root)
    tree.attach_findings()
    return tree.schedule()


def schedule_keeping(state_counts: Sequence[int], scopes: Sequence[Scope], kept: Scope) -> Schedule:
    """As `build_schedule`, in an order that suits the variables which are kept."""
    tree = triangulate(Graph.of_scopes(state_counts, [*scopes, kept])).tree
    return build_schedule(state_counts, scopes, tree.order_keeping(kept), kept)


def plain_schedule(state_counts: Sequence[int], scopes: Sequence[Scope]) -> Schedule:
    """For a small model that takes no findings. Its variables are eliminated in their own order."""
    tree = _GrowingTree(state_counts, scopes, ())
    tree.eliminate(range(len(state_counts)))
    centre(tree, tree.root)
    return tree.schedule()


class _GrowingTree(ProductTree):
    """The binary tree while it grows, with unordered scopes."""

    def __init__(self, state_counts: Sequence[int], scopes: Sequence[Scope], kept: Collection[int]) -> None:
        self.factor_count = len(scopes)
        uses = Counter(variable for scope in scopes for variable in scope)
        findings = [(v,) if count > 1 else () for v, count in enumerate(state_counts)]
        # Tables of ones sum out the variables that no factor has, and let an empty network end in a product.
        ones: list[Scope] = [scope for scope in findings if scope and scope[0] not in uses]
        ones += [()] * (2 - len(scopes))
        self.leaves = [*scopes, *findings, *ones]
        super().__init__(state_counts, self.leaves, range(len(scopes), len(scopes) + len(findings)))
        # A variable that tables share gets its finding later, wherever that is cheapest.
        self.unattached = {variable for variable, count in uses.items() if count > 1}
        self.open = [t for t in range(len(self.leaves)) if t - self.factor_count not in self.unattached]
        self.uses = Counter([*kept, *(variable for table in self.open for variable in self.scopes[table])])
        self.root = 0

    def result_scope(self, a: int, b: int) -> frozenset[int]:
        """What is left of two tables' variables once those that no other table has are summed out."""
        first, second, uses = self.scopes[a], self.scopes[b], self.uses
        return (first | second).difference([v for v in first & second if uses[v] == 2])

    def multiply(self, a: int, b: int) -> int:
        scope = self.result_scope(a, b)
        for variable in self.scopes[a] & self.scopes[b]:
            self.uses[variable] -= 1
        return self.add(scope, a, b)

    def eliminate(self, order: Iterable[int]) -> None:
        time = {variable: index for index, variable in enumerate(order)}
        buckets: list[list[int]] = [[] for _ in range(len(time) + 1)]

        def file(table: int, after: int) -> None:
            turn = len(time)
            for variable in self.scopes[table]:
                if after < time[variable] < turn:
                    turn = time[variable]
            buckets[turn].append(table)

        for table in self.open:
            file(table, -1)
        for index, bucket in enumerate(buckets[:-1]):
            if bucket:
                checkpoint("Planning the products", index, len(time))
                file(self.multiply_all(bucket), index)
        self.root = self.multiply_all(buckets[-1])

    def multiply_all(self, tables: list[int]) -> int:
        while len(tables) > _MOST_COMPARED:
            tables = self.fewer(tables)
        # A pair's cost changes only when a variable is left to it alone, which a product of others cannot do.
        cost = cache(self.pair_cost) if len(tables) > 3 else self.pair_cost
        while len(tables) > 2:
            a, b = min(combinations(tables, 2), key=cost)
            tables = [table for table in tables if table not in (a, b)] + [self.multiply(a, b)]
        return self.multiply(*tables) if len(tables) == 2 else tables[0]

    def pair_cost(self, pair: tuple[int, int]) -> tuple[int, int]:
        a, b = pair
        return self.cells(self.result_scope(a, b)), self.sizes[a] + self.sizes[b]

    def fewer(self, tables: list[int]) -> list[int]:
        """Pair the tables of equal scope, which keeps a hub's tree shallow, or else absorb the smallest."""
        waiting: dict[frozenset[int], int] = {}
        paired = []
        for table in tables:
            twin = waiting.pop(self.scopes[table], None)
            if twin is None:
                waiting[self.scopes[table]] = table
            else:
                paired.append(self.multiply(twin, table))
        if paired:
            return [*paired, *waiting.values()]
        a, *rest = sorted(tables, key=self.sizes.__getitem__)
        b = min(rest, key=lambda other: self.pair_cost((a, other)))
        return [table for table in rest if table != b] + [self.multiply(a, b)]

    def attach_findings(self) -> None:
        """Multiply each remaining finding into a small table that has its variable, best one that varies."""
        hosts: dict[int, int] = {}
        used = [table for pair in self.operands.values() for table in pair]

        def cost(table: int) -> int:
            return self.sizes[table] + SMALL_TABLE * ((table < len(self.leaves)) + self.constant[table])

        for table in sorted(used, key=cost):
            for variable in self.scopes[table] & self.unattached:
                hosts.setdefault(variable, table)
        users = list(self.operands)
        replaced: dict[int, int] = {}
        for variable, host in sorted(hosts.items()):
            replaced[host] = self.add(
                self.scopes[host], replaced.get(host, host), self.factor_count + variable
            )
        for user in users:
            a, b = self.operands[user]
            self.operands[user] = replaced.get(a, a), replaced.get(b, b)

    def larger_first(self, table: int) -> tuple[int, int]:
        a, b = self.operands[table]
        return (b, a) if self.sizes[a] < self.sizes[b] else (a, b)

    def schedule(self) -> Schedule:
        """Number the products depth first, and fix the order of their axes."""
        downwards, stack = [], [self.root]
        while stack:
            table = stack.pop()
            if table in self.operands:
                downwards.append(table)
                stack += self.larger_first(table)
        scopes, products = list(self.leaves), []
        number: dict[int, int] = {}
        for table in reversed(downwards):
            a, b = self.larger_first(table)
            left, right, number[table] = number.get(a, a), number.get(b, b), len(scopes)
            first, second, result = self.scopes[a], self.scopes[b], self.scopes[table]
            # Axes keep the order that they have in the larger operand, which makes its copying cheap.
            batch: Scope = ()
            rows = summed = batch
            for variable in scopes[left]:
                if variable not in second:
                    rows += (variable,)
                elif variable in result:
                    batch += (variable,)
                else:
                    summed += (variable,)
            columns = tuple(filterfalse(first.__contains__, scopes[right]))
            products.append(Product(left, right, len(scopes), batch, rows, summed, columns))
            scopes.append(batch + rows + columns)
        findings = range(self.factor_count, self.factor_count + len(self.counts))
        return Schedule(self.counts, findings, tuple(scopes), tuple(products))

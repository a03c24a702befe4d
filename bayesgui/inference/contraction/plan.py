"""The order in which to multiply the tables, two at a time, summing out each variable when its turn comes."""

import heapq
import math
from collections import defaultdict
from collections.abc import Container, Iterable, Sequence
from functools import cached_property
from itertools import combinations
from typing import NamedTuple

from bayesgui.inference.triangulation import Scope

Shape = tuple[int, ...]

# With more tensors than this on one variable, the two smallest go first, unexamined.
_COMPARED = 5


class Operand(NamedTuple):
    """One side of a product, and how to view its tensor as a stack of matrices."""

    tensor: int
    axes: Shape | None  # The transposition that groups its axes for the product, if one is needed.
    matrices: Shape  # Its shape as a stack of matrices.
    grouped: Shape  # Its shape once transposed.
    back: Shape  # The transposition that undoes `axes`.


class PlanStep(NamedTuple):
    """A stack of matrix products: (batch, left, summed) @ (batch, summed, right)."""

    a: Operand
    b: Operand
    shape: Shape


class Plan:
    """The steps of variable elimination in a given order, worked out from scopes and state counts alone.

    Tensors are numbered: first the tables, then the `partners` (vectors of 1s), which together are the
    `inputs`, then the steps' results. `scopes` and `cells` describe each. What is left at the end are the
    `totals`, which have only the `kept` variables.
    """

    def __init__(
        self, families: Sequence[Scope], sizes: Sequence[int], order: Iterable[int], kept: Iterable[int] = ()
    ) -> None:
        self._size_of = sizes.__getitem__
        # For each variable, the tensors that have it and that no step has used yet.
        self._holders = defaultdict[int, set[int]](set)
        for variable in kept:
            # No step ever uses these two imaginary tensors, so the variable is never summed out.
            self._holders[variable] = {-1, -2}
        self.scopes: list[Scope] = []
        self.cells: list[int] = []
        for family in families:
            self._add(family)
        # Variables are summed out in products, so one that is only in its own table needs a partner.
        self.partners = [self._add((v,)) for v, holders in self._holders.items() if len(holders) == 1]
        self.inputs = inputs = len(self.scopes)
        self.steps: list[PlanStep] = []
        for variable in order:
            self._eliminate(variable)
        self.intermediate_cells = sum(self.cells[inputs:])
        taken = {operand.tensor for step in self.steps for operand in (step.a, step.b)}
        self.totals = [tensor for tensor in range(len(self.scopes)) if tensor not in taken]

    def leading_to(self, tensors: Container[int]) -> list[bool]:
        """Return, for each tensor, whether it is one of these or is computed from one.

        Derivatives need to flow back only through those.
        """
        wanted = [tensor in tensors for tensor in range(len(self.scopes))]
        for tensor, step in enumerate(self.steps, self.inputs):
            wanted[tensor] |= wanted[step.a.tensor] or wanted[step.b.tensor]
        return wanted

    @cached_property
    def leading_to_readings(self) -> list[bool]:
        return self.leading_to(self.readings)

    def _size(self, scope: Iterable[int]) -> int:
        return math.prod(map(self._size_of, scope))

    def _add(self, scope: Scope) -> int:
        """Register a tensor with this scope, and return its number."""
        for variable in scope:
            self._holders[variable].add(len(self.scopes))
        self.scopes.append(scope)
        self.cells.append(self._size(scope))
        return len(self.scopes) - 1

    def _eliminate(self, variable: int) -> None:
        """Multiply the tensors that have this variable, cheapest pair first, and so sum it out."""
        waiting = sorted((self.cells[tensor], tensor) for tensor in self._holders[variable])
        while len(waiting) > 1:
            if 2 < len(waiting) <= _COMPARED:
                first, second = min(
                    combinations(waiting, 2), key=lambda pair: self._growth(pair[0][1], pair[1][1])
                )
                waiting = sorted(entry for entry in waiting if entry not in (first, second))
            else:
                first, second = heapq.heappop(waiting), heapq.heappop(waiting)
            product = self._multiply(first[1], second[1])
            heapq.heappush(waiting, (self.cells[product], product))

    def _growth(self, i: int, j: int) -> int:
        """Return how many more cells the product of two tensors would have than the two together."""
        a, b = self.scopes[i], self.scopes[j]
        kept = [v for v in a if v not in b or len(self._holders[v]) > 2] + [v for v in b if v not in a]
        return self._size(kept) - self.cells[i] - self.cells[j]

    def _multiply(self, i: int, j: int) -> int:
        """Add a step that multiplies two tensors, and return the number of its result.

        A variable that both have is summed out if no other tensor has it. Otherwise it is a batch axis.
        """
        a, b = self.scopes[i], self.scopes[j]
        holders = self._holders
        batch: list[int] = []
        summed: list[int] = []
        for variable in a:
            holders[variable].remove(i)
        for variable in b:
            holders[variable].remove(j)
        # Shared axes keep the order that they have in the larger tensor, which is dearer to transpose.
        larger = a if self.cells[i] > self.cells[j] else b
        for variable in larger:
            if variable in a and variable in b:
                if holders[variable]:
                    batch.append(variable)
                else:
                    summed.append(variable)
        left = [v for v in a if v not in b]
        right = [v for v in b if v not in a]
        stack = self._size(batch)
        inner = self._size(summed)
        rows = self.cells[i] // (stack * inner)
        columns = self.cells[j] // (stack * inner)
        scope = (*batch, *left, *right)
        first = self._operand(i, (*batch, *left, *summed), (stack, rows, inner))
        second = self._operand(j, (*batch, *summed, *right), (stack, inner, columns))
        self.steps.append(PlanStep(first, second, tuple(map(self._size_of, scope))))
        return self._add(scope)

    def _operand(self, tensor: int, order: Scope, matrices: Shape) -> Operand:
        scope = self.scopes[tensor]
        axes = None if order == scope else tuple(map(scope.index, order))
        return Operand(
            tensor, axes, matrices, tuple(map(self._size_of, order)), tuple(map(order.index, scope))
        )

    @cached_property
    def readings(self) -> dict[int, list[tuple[int, Shape]]]:
        """By tensor, the variables whose posteriors are read from it. Each is the smallest that has them.

        With each comes a shape of three axes for the operand, which has its states in the middle.
        """
        smallest: dict[int, int] = {}
        for tensor in sorted(range(len(self.scopes)), key=self.cells.__getitem__, reverse=True):
            smallest.update(dict.fromkeys(self.scopes[tensor], tensor))
        operands = {operand.tensor: operand for step in self.steps for operand in (step.a, step.b)}
        readings: dict[int, list[tuple[int, Shape]]] = {}
        for variable, tensor in smallest.items():
            if operand := operands.get(tensor):
                axis = operand.back[self.scopes[tensor].index(variable)]
                shape = (math.prod(operand.grouped[:axis]), operand.grouped[axis], -1)
                readings.setdefault(tensor, []).append((variable, shape))
        return readings

"""Carrying out a plan. Forwards gives P(evidence); backwards, its derivatives, and so every belief."""

import math
from collections.abc import Callable, Collection, Container, Iterator, Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from bayesgui.inference.contraction.arithmetic import PLAIN, Arithmetic
from bayesgui.inference.contraction.factors import Factor
from bayesgui.inference.contraction.plan import Operand, Plan
from bayesgui.model import Floats
from bayesgui.progress import Progress

# A BLAS on several threads may not report underflow, so a total this small is not trusted.
_SMALLEST_TRUSTED = math.log(1e-200)
_STEPS_BETWEEN_REPORTS = 50


class Contraction:
    """A plan with its tensors, which it keeps, so that a new factor redoes only the steps that it leads to.

    Only one thread may use it at a time, and it must not be used again once it has raised.
    """

    def __init__(self, plan: Plan, arithmetic: Arithmetic, encoded: bool = False) -> None:
        """With `encoded`, the tables will come in the arithmetic's own form."""
        self.plan = plan
        self._arithmetic = arithmetic
        self._encoded = encoded
        # The operands of step n, as stacks of matrices, are at 2n and 2n + 1.
        self._operands = [np.empty(0)] * (2 * len(plan.steps))
        # The tensors that no step has taken up. Between runs, these are the totals.
        self._unused = {tensor: arithmetic.encode(np.ones(plan.cells[tensor])) for tensor in plan.partners}

    def forwards(self, changed: Mapping[int, Factor], progress: Progress) -> list[Floats]:
        """Enter the factors that have changed, and return the logarithms of the totals.

        The first call needs every factor. In plain floats, this and the other methods may raise
        FloatingPointError.
        """
        arithmetic = self._arithmetic
        unused = self._unused
        with arithmetic.guard():
            for tensor, (table, weights) in changed.items():
                unused[tensor] = table if self._encoded else arithmetic.encode(table)
                if weights is not None:
                    unused[tensor] = arithmetic.multiply(unused[tensor], arithmetic.encode(weights))
            self._run_steps(progress)
            totals = [arithmetic.logarithm(unused[tensor]) for tensor in self.plan.totals]
        flat = np.concatenate([np.empty(0), *totals], axis=None)
        if arithmetic is PLAIN and ((flat < _SMALLEST_TRUSTED) & (flat > -np.inf)).any():
            raise FloatingPointError
        return totals

    def beliefs(self, progress: Progress) -> dict[int, Floats]:
        """Return each variable's posterior. Call `forwards` first.

        A tensor times the slope of ln P(evidence) in it is the joint posterior of its variables.
        """
        plan = self.plan
        arithmetic = self._arithmetic
        beliefs = {}
        with arithmetic.guard():
            seeds = {tensor: arithmetic.reciprocal(self._unused[tensor]) for tensor in plan.totals}
            for operand, value, slope in self._backwards(
                seeds, plan.leading_to_readings, plan.readings, progress
            ):
                joint = arithmetic.decode(arithmetic.multiply(slope, value))
                for variable, shape in plan.readings[operand.tensor]:
                    # This is several times as quick as `sum` over two axes.
                    beliefs[variable] = np.einsum("ijk->j", joint.reshape(shape))
        return beliefs

    def slopes(self, inputs: Collection[int], weights: Floats, progress: Progress) -> dict[int, Floats]:
        """Return the derivatives, in these tensors, of the weighted sum of the totals' logarithms.

        Each state of the kept variable, if there is one, has a weight, which must be 0 where it is
        impossible.
        """
        plan = self.plan
        arithmetic = self._arithmetic
        seeds = {}
        with arithmetic.guard():
            for tensor in plan.totals:
                total_weights = weights if plan.scopes[tensor] else weights.sum()
                total = np.where(total_weights > 0, self._unused[tensor], 1.0)
                seeds[tensor] = arithmetic.multiply(
                    arithmetic.encode(total_weights), arithmetic.reciprocal(total)
                )
            slopes = {tensor: seed for tensor, seed in seeds.items() if tensor in inputs}
            for operand, _, slope in self._backwards(seeds, plan.leading_to(inputs), inputs, progress):
                slopes[operand.tensor] = slope.reshape(operand.grouped).transpose(operand.back)
            return {tensor: arithmetic.decode(slope) for tensor, slope in slopes.items()}

    def likeliest(self) -> dict[int, int]:
        """Return the states that gave the maximum. Call `forwards` first, in the MAXIMAL arithmetic."""
        columns = self.trace_back(1, lambda scores: scores.argmax(axis=1))
        return {v: int(states[0]) for v, states in columns.items()}

    def draw(self, count: int, rng: "np.random.Generator") -> dict[int, NDArray[np.intp]]:
        """Return cases drawn in proportion to the product of the factors. Call `forwards` first."""
        return self.trace_back(count, lambda logs: drawn(np.exp(logs - logs.max(axis=1, keepdims=True)), rng))

    def trace_back(
        self, count: int, choose: Callable[[Floats], NDArray[np.intp]]
    ) -> dict[int, NDArray[np.intp]]:
        """Choose every variable's state for `count` cases, from the last step back to the first.

        At each step, `choose` gets a row for each case with the logarithms of the terms that were summed, and
        picks one term from each row.
        """
        plan = self.plan
        states: dict[int, NDArray[np.intp]] = {}
        with np.errstate(divide="ignore", under="ignore"):
            for turn, (a, b, shape) in reversed(list(enumerate(plan.steps))):
                scope = plan.scopes[plan.inputs + turn]
                summed = [v for v in _grouped_scope(plan, a) if v not in scope]
                if not summed:
                    continue
                if scope:
                    cells = np.ravel_multi_index([states[v] for v in scope], shape)
                else:
                    cells = np.zeros(count, np.intp)
                batch, left, _ = a.matrices
                right = b.matrices[2]
                k, i, j = np.unravel_index(cells, (batch, left, right))
                first = self._operands[2 * turn][k, i]
                second = self._operands[2 * turn + 1][k, :, j]
                chosen = choose(self._arithmetic.logarithm(first) + self._arithmetic.logarithm(second))
                states.update(zip(summed, np.unravel_index(chosen, a.grouped[-len(summed) :]), strict=True))
        return states

    def _run_steps(self, progress: Progress) -> None:
        """Do each step that has a new operand. Its result is then new to the step that uses it."""
        plan = self.plan
        arithmetic = self._arithmetic
        unused = self._unused
        operands = self._operands
        for turn, (a, b, shape) in enumerate(plan.steps):
            if a.tensor not in unused and b.tensor not in unused:
                continue
            if not turn % _STEPS_BETWEEN_REPORTS:
                progress(turn / len(plan.steps) / 2)
            for place, (tensor, axes, matrices, _, _) in enumerate((a, b), 2 * turn):
                value = unused.pop(tensor, None)
                if value is not None:
                    if axes is not None:
                        value = value.transpose(axes)
                    operands[place] = value.reshape(matrices)
            # With nothing to sum, broadcasting gives the matrix product sooner.
            product = arithmetic.multiply if a.matrices[2] == 1 else arithmetic.matmul
            unused[plan.inputs + turn] = product(operands[2 * turn], operands[2 * turn + 1]).reshape(shape)

    def _backwards(
        self, slopes: dict[int, Floats], wanted: list[bool], ends: Container[int], progress: Progress
    ) -> Iterator[tuple[Operand, Floats, Floats]]:
        """Carry the totals' `slopes` back through the `wanted` tensors, by the chain rule.

        Yield each operand that is among the `ends`, with its value and its slope as stacks of matrices.
        """
        plan = self.plan
        operands = self._operands
        multiply = self._arithmetic.multiply
        matmul = self._arithmetic.matmul
        for from_end, (a, b, _) in enumerate(reversed(plan.steps), 1):
            if not from_end % _STEPS_BETWEEN_REPORTS:
                progress(0.5 + from_end / len(plan.steps) / 2)
            result_slope = slopes.pop(len(plan.scopes) - from_end, None)
            if result_slope is None:
                continue
            first = operands[-2 * from_end]
            second = operands[-2 * from_end + 1]
            batch, left, _ = a.matrices
            right = b.matrices[2]
            result_slope = result_slope.reshape(batch, left, right)
            for operand, value in ((a, first), (b, second)):
                tensor, axes, _, grouped, back = operand
                if not wanted[tensor]:
                    continue
                if operand is a:
                    product = multiply if right == 1 else matmul
                    slope = product(result_slope, second.mT)
                else:
                    product = multiply if left == 1 else matmul
                    slope = product(first.mT, result_slope)
                if tensor in ends:
                    yield operand, value, slope
                if tensor >= plan.inputs:
                    slopes[tensor] = slope if axes is None else slope.reshape(grouped).transpose(back)


def drawn(weights: Floats, rng: "np.random.Generator") -> NDArray[np.intp]:
    """Draw a column number for each row, in proportion to the row's weights."""
    cumulative = weights.cumsum(axis=1)
    # The last factor keeps rounding from carrying a threshold past the last column that has any weight.
    thresholds = rng.random((len(cumulative), 1)) * cumulative[:, -1:] * (1 - 1e-15)
    return np.asarray((cumulative <= thresholds).sum(axis=1))


def _grouped_scope(plan: Plan, operand: Operand) -> Sequence[int]:
    """Return an operand's variables in the order that they have once it is transposed."""
    scope = plan.scopes[operand.tensor]
    return [scope[axis] for axis in operand.axes] if operand.axes else scope

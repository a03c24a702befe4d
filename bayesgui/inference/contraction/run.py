"""Carrying out a plan. Forwards gives P(evidence); backwards, its derivatives, and so every belief."""

import math
from collections.abc import Mapping

import numpy as np

from bayesgui.inference.contraction.arithmetic import PLAIN, Arithmetic
from bayesgui.inference.contraction.plan import Plan
from bayesgui.inference.triangulation import Progress
from bayesgui.model import Floats

# A table, and the weights of its own variable's states if it has a finding.
Factor = tuple[Floats, Floats | None]

# A BLAS on several threads may not report underflow, so a total this small is not trusted.
_SMALLEST_TRUSTED = math.log(1e-200)
_STEPS_BETWEEN_REPORTS = 50


class Contraction:
    """A plan and its tensors, which it keeps: a new factor redoes only the steps that it leads to.

    One thread uses it at a time, and nobody after it has raised.
    """

    def __init__(self, plan: Plan, numbers: Arithmetic) -> None:
        self.plan, self._numbers = plan, numbers
        self._operands = [np.empty(0)] * (2 * len(plan.steps))  # as matrices, two a step
        # The tensors that no step has taken up. Between runs, these are the totals.
        self._loose = {tensor: numbers.encode(np.ones(plan.cells[tensor])) for tensor in plan.partners}

    def run(self, changed: Mapping[int, Factor], progress: Progress) -> tuple[dict[int, Floats], float]:
        """The beliefs by variable, and ln P(evidence), which is -inf if it is impossible.

        The first run needs every factor. In plain floats it may raise FloatingPointError.
        """
        plan, numbers, loose = self.plan, self._numbers, self._loose
        with numbers.guard():
            for variable, (table, weights) in changed.items():
                loose[variable] = numbers.encode(table)
                if weights is not None:
                    loose[variable] = numbers.multiply(loose[variable], numbers.encode(weights))
            self._forwards(progress)
            totals = np.array([loose[tensor] for tensor in plan.totals], dtype=float)
            logarithms = numbers.logarithm(totals)
            if (logarithms == -np.inf).any():
                return {}, -math.inf
            if numbers is PLAIN and (logarithms < _SMALLEST_TRUSTED).any():
                raise FloatingPointError
            slopes = dict(zip(plan.totals, numbers.reciprocal(totals)[:, None], strict=True))
            return _backwards(plan, self._operands, slopes, numbers, progress), float(logarithms.sum())

    def _forwards(self, progress: Progress) -> None:
        plan, numbers, loose, operands = self.plan, self._numbers, self._loose, self._operands
        for count, (a, b, shape) in enumerate(plan.steps):
            if a.tensor not in loose and b.tensor not in loose:
                continue
            if not count % _STEPS_BETWEEN_REPORTS:
                progress(count / len(plan.steps) / 2)
            for place, (tensor, axes, matrices, _, _) in enumerate((a, b), 2 * count):
                if (value := loose.pop(tensor, None)) is not None:
                    operands[place] = (value if axes is None else value.transpose(axes)).reshape(matrices)
            product = numbers.multiply if a.matrices[2] == 1 else numbers.matmul
            loose[plan.inputs + count] = product(operands[2 * count], operands[2 * count + 1]).reshape(shape)


def _backwards(
    plan: Plan, operands: list[Floats], slopes: dict[int, Floats], numbers: Arithmetic, progress: Progress
) -> dict[int, Floats]:
    """A tensor times the slope of ln P(evidence) in it is the joint belief in its variables."""
    beliefs, multiply, matmul = {}, numbers.multiply, numbers.matmul
    for count, (a, b, _) in enumerate(reversed(plan.steps), 1):
        if not count % _STEPS_BETWEEN_REPORTS:
            progress(0.5 + count / len(plan.steps) / 2)
        second, first = operands[1 - 2 * count], operands[-2 * count]
        if (above := slopes.pop(len(plan.scopes) - count, None)) is None:
            continue
        (batch, left, _), right = a.matrices, b.matrices[2]
        above = above.reshape(batch, left, right)
        for (tensor, axes, _, grouped, back), value in ((a, first), (b, second)):
            if not plan.wanted[tensor]:
                continue
            if tensor == a.tensor:
                slope = (multiply if right == 1 else matmul)(above, second.mT)
            else:
                slope = (multiply if left == 1 else matmul)(first.mT, above)
            if tensor in plan.readings:
                joint = multiply(slope, value).reshape(grouped).transpose(back)
                for variable, others in plan.readings[tensor]:
                    beliefs[variable] = numbers.decode(numbers.add.reduce(joint, others) if others else joint)
            if tensor >= plan.inputs:
                slopes[tensor] = slope if axes is None else slope.reshape(grouped).transpose(back)
    return beliefs

"""Carrying out a plan. Forwards gives P(evidence); backwards, its derivatives, and so every belief."""

import math
from collections.abc import Sequence

import numpy as np

from bayesgui.inference.contraction.arithmetic import LOGARITHMIC, PLAIN, Arithmetic
from bayesgui.inference.contraction.plan import Plan
from bayesgui.inference.triangulation import Progress
from bayesgui.model import Floats

# A table, and the weights of its own variable's states if it has a finding.
Factor = tuple[Floats, Floats | None]

# A BLAS on several threads may not report underflow, so a total this small is not trusted.
_SMALLEST_TRUSTED = math.log(1e-200)
_STEPS_BETWEEN_REPORTS = 50


def contract(plan: Plan, factors: Sequence[Factor], progress: Progress) -> tuple[dict[int, Floats], float]:
    """The beliefs by variable, and ln P(evidence), which is -inf if it is impossible."""
    try:
        return _contract(plan, factors, PLAIN, progress)
    except FloatingPointError:
        return _contract(plan, factors, LOGARITHMIC, progress)


def _contract(
    plan: Plan, factors: Sequence[Factor], numbers: Arithmetic, progress: Progress
) -> tuple[dict[int, Floats], float]:
    with numbers.guard():
        tensors: list[Floats | None] = [
            numbers.encode(table)
            if weights is None
            else numbers.multiply(numbers.encode(table), numbers.encode(weights))
            for table, weights in factors
        ]
        tensors += [numbers.encode(np.ones(factors[variable][0].shape[-1])) for variable in plan.childless]
        operands = _forwards(plan, tensors, numbers, progress)
        totals = np.array([tensors[tensor] for tensor in plan.totals], dtype=float)
        logarithms = numbers.logarithm(totals)
        if (logarithms == -np.inf).any():
            return {}, -math.inf
        if numbers is PLAIN and (logarithms < _SMALLEST_TRUSTED).any():
            raise FloatingPointError
        slopes = dict(zip(plan.totals, numbers.reciprocal(totals)[:, None], strict=True))
        return _backwards(plan, operands, slopes, numbers, progress), float(logarithms.sum())


def _forwards(
    plan: Plan, tensors: list[Floats | None], numbers: Arithmetic, progress: Progress
) -> list[Floats]:
    """Appends each step's result, and returns the operands as matrices, two a step."""
    operands: list[Floats] = []
    for count, (a, b, shape) in enumerate(plan.steps):
        if not count % _STEPS_BETWEEN_REPORTS:
            progress(count / len(plan.steps) / 2)
        for tensor, axes, matrices, _, _ in (a, b):
            value, tensors[tensor] = tensors[tensor], None
            assert value is not None
            operands.append((value if axes is None else value.transpose(axes)).reshape(matrices))
        product = numbers.multiply if a.matrices[2] == 1 else numbers.matmul
        tensors.append(product(operands[-2], operands[-1]).reshape(shape))
    return operands


def _backwards(
    plan: Plan, operands: list[Floats], slopes: dict[int, Floats], numbers: Arithmetic, progress: Progress
) -> dict[int, Floats]:
    """A tensor times the slope of ln P(evidence) in it is the joint belief in its variables."""
    beliefs, multiply, matmul = {}, numbers.multiply, numbers.matmul
    for count, (a, b, _) in enumerate(reversed(plan.steps), 1):
        if not count % _STEPS_BETWEEN_REPORTS:
            progress(0.5 + count / len(plan.steps) / 2)
        second, first = operands.pop(), operands.pop()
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
            if tensor >= len(plan.scopes) - len(plan.steps):
                slopes[tensor] = slope if axes is None else slope.reshape(grouped).transpose(back)
    return beliefs

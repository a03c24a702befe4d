"""Whether two formulas of the same parents say the same, however they are spelled.

Another program may write PERT(1, 2, 5) as a scaled Beta, or clip as min and max. So parts that differ in
shape are tried at many values. Whatever those trials leave in doubt counts as a difference.
"""

import math
from collections.abc import Sequence
from dataclasses import replace
from itertools import count

import numpy as np

from bayesgui.analysis.versions.compounds import as_exported
from bayesgui.analysis.versions.difference import ROUNDING
from bayesgui.formulas.evaluation import evaluate, given
from bayesgui.formulas.functions import is_condition
from bayesgui.formulas.tree import (
    Call,
    Draw,
    Expression,
    Input,
    InState,
    Number,
    OwnState,
    Position,
    Reference,
    is_random,
    parts,
)
from bayesgui.model import Floats

# Every combination of the states that the formulas test is tried, if there are no more than this.
_MOST_COMBINATIONS = 512
_TRIALS = 2000
_FEWEST_DEFINED = 20
# Checking a part's conditions takes time with the square of its size.
_MOST_PARTS = 2000
# The other spelling may be computed in another way, with errors of this share.
_TOLERANCE = 1e-7


def agree(
    first: Expression, second: Expression, sizes: Sequence[int], most: int = _MOST_COMBINATIONS
) -> bool:
    """Return whether two formulas say the same. `sizes` has each parent's number of states."""
    if first == second:
        return True
    everything = (part for expression in (first, second) for part in parts(expression))
    tested = next((part.axis for part in everything if isinstance(part, Position | InState)), None)
    if tested is None or not 0 < sizes[tested] <= most:
        return _are_alike(first, second, sizes)
    return all(
        agree(given(first, {tested: state}), given(second, {tested: state}), sizes, most // sizes[tested])
        for state in range(sizes[tested])
    )


def _are_alike(first: Expression, second: Expression, sizes: Sequence[int]) -> bool:
    if _shape(first) == _shape(second):
        pairs = zip(_numbers(first), _numbers(second), strict=True)
        return all(math.isclose(*pair, rel_tol=ROUNDING) or all(map(math.isnan, pair)) for pair in pairs)
    if (
        isinstance(first, Call | Draw)
        and isinstance(second, Call | Draw)
        and _head(first) == _head(second)
        and all(_are_alike(*pair, sizes) for pair in zip(first.arguments, second.arguments, strict=True))
    ):
        return True
    if _pass_trials(first, second, sizes):
        return True
    if len(_laws(first)) == len(_laws(second)):
        return False
    return _pass_trials(given(as_exported(first), {}), given(as_exported(second), {}), sizes)


def _laws(expression: Expression) -> list[str]:
    return [part.name for part in parts(expression) if isinstance(part, Draw)]


def _head(part: Expression) -> object:
    """Return what a part is, without its arguments or its number."""
    if isinstance(part, Call | Draw):
        return replace(part, arguments=()), len(part.arguments)
    return None if isinstance(part, Number) else part


def _shape(expression: Expression) -> list[object]:
    return list(map(_head, parts(expression)))


def _numbers(expression: Expression) -> list[float]:
    return [part.value for part in parts(expression) if isinstance(part, Number)]


def _pass_trials(first: Expression, second: Expression, sizes: Sequence[int]) -> bool:
    """Return whether both have the same value in every trial, and every condition was tried both ways."""
    everything = [*parts(first), *parts(second)]
    if len(everything) > _MOST_PARTS:
        return False
    trials = _Trials([*_numbers(first), *_numbers(second)], sizes)
    ours = trials.values_of(first)
    # Another distribution in the place of one may allow parameters that the first does not.
    has_same_laws = _laws(first) == _laws(second)
    # A draw from its other end is the same draw, as where one formula has 1 - Uniform(0, 1).
    if not any(_match(ours, trials.values_of(second, way), has_same_laws) for way in (1, -1)):
        return False
    conditions = (part for part in everything if isinstance(part, Call) and is_condition(part))
    return all({0, 1} <= set(trials.values_of(each).tolist()) for each in conditions if not is_random(each))


def _match(ours: Floats, theirs: Floats, must_fail_alike: bool) -> bool:
    if must_fail_alike and (np.isnan(ours) != np.isnan(theirs)).any():
        return False
    defined = ~np.isnan(ours) & ~np.isnan(theirs)
    return defined.sum() >= _FEWEST_DEFINED and np.allclose(ours[defined], theirs[defined], _TOLERANCE, 1e-12)


class _Trials:
    """Values for the parents, of every size and sign, and at and beside each number in the formulas."""

    def __init__(self, numbers: Sequence[float], sizes: Sequence[int]) -> None:
        finite = np.array([0.0, 1.0, *filter(math.isfinite, numbers)])
        self._marked = np.concatenate([finite, finite * 1.0001, finite * 0.9999])
        self._sizes = sizes

    def values_of(self, expression: Expression, way: int = 1) -> Floats:
        draws = count()

        def scores() -> Floats:
            return way * np.random.default_rng([0, next(draws)]).standard_normal(_TRIALS)

        return np.broadcast_to(evaluate(expression, self._lookup, scores), _TRIALS)

    def _lookup(self, part: Reference | OwnState) -> Floats:
        if isinstance(part, OwnState):
            return np.full(_TRIALS, float(part.state))
        generator = np.random.default_rng([1, part.axis])
        if isinstance(part, Input):
            signs = generator.choice([-1, 1, 1, 1], _TRIALS)
            sorts = [
                generator.choice(self._marked, _TRIALS),
                signs * 10 ** generator.uniform(-3, 3, _TRIALS),
                generator.uniform(0, 1, _TRIALS),
                generator.integers(-2, 10, _TRIALS),
            ]
            return np.asarray(np.choose(generator.integers(len(sorts), size=_TRIALS), sorts), dtype=float)
        states = generator.integers(max(self._sizes[part.axis], 1), size=_TRIALS)
        return np.asarray(states if isinstance(part, Position) else states == part.state, dtype=float)

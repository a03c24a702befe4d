"""Searching along one score for where a formula has its observed value, if algebra cannot solve it."""

import math
from collections.abc import Callable

import numpy as np

from bayesgui.formulas.special import special
from bayesgui.inference.quantities.gaussian.joint import picked
from bayesgui.inference.quantities.sampling.solving import Unsolvable
from bayesgui.model import Floats

# The search looks for a change of sign between these scores, which are closest in the middle.
_PLACES = 1.5 * np.sinh(np.linspace(-2.5, 2.5, 41))
_HALVINGS = 36
_STEP = 1e-6
# A formula that turns more often than this may have roots that the places step over.
_MOST_TURNS = 8
# This is about how many times a case is worked out.
EVALUATIONS = len(_PLACES) + _HALVINGS + 4

# It takes a column of scores for each case, and returns the formula's value less the observed one.
Gap = Callable[[Floats], Floats]


def searched_row(gap: Gap, scores: Floats, rows: list[int]) -> int:
    """Return the row of scores that moves the formula most, of those that move it whenever any can."""
    before = gap(scores)
    moves = {row: np.nan_to_num(abs(_at(gap, scores, row, scores[row] + _STEP) - before)) for row in rows}
    total = sum(moves.values(), np.zeros(len(before)))
    can_move = total > 0
    if not can_move.any():
        raise Unsolvable
    reliable = [row for row in rows if (moves[row][can_move] > 1e-7 * total[can_move]).mean() > 0.999]
    if not reliable:
        raise Unsolvable
    return max(reliable, key=lambda row: float(np.median(moves[row][can_move] / total[can_move])))


def onto_roots(gap: Gap, scores: Floats, row: int) -> tuple[Floats, Floats]:
    """Return the scores with this row moved onto a root, and the log weights. It raises Unsolvable.

    A case that has several roots takes one, by the score that it had.
    """
    cases = np.arange(scores.shape[1])
    places, gaps = _scanned(gap, scores, row)
    # The edge of where the formula has a value counts as a change of sign, since a root may lie beside it.
    signs = np.nan_to_num(np.sign(gaps) + (gaps == 0))
    weights = (signs[1:] != signs[:-1]) * (np.exp(-np.minimum(places[1:] ** 2, places[:-1] ** 2) / 2) + 1e-4)
    cells = picked(weights.T, special().ndtr(scores[row]))
    # `near` is an end at which the formula has a value.
    is_reversed = signs[cells, cases] == 0
    near = places[cells + is_reversed, cases]
    far = places[cells + ~is_reversed, cases]
    near_signs = signs[cells + is_reversed, cases]
    for _ in range(_HALVINGS):
        middle = (near + far) / 2
        is_near = _at(gap, scores, row, middle) * near_signs > 0
        near = np.where(is_near, middle, near)
        far = np.where(is_near, far, middle)
    below, at, above = (_at(gap, scores, row, near + step) for step in (-_STEP, 0, _STEP))
    slopes = abs(above - below) / (2 * _STEP)
    # A jump or a pole changes the sign too, but the gap does not close there.
    is_root = (abs(at) <= 0.01 * abs(above - below)) & (below * above < 0) & (weights[cells, cases] > 0)
    chances = weights[cells, cases] / weights.sum(axis=0)
    logs = -near * near / 2 - np.log(math.sqrt(2 * math.pi) * slopes * chances)
    moved = scores.copy()
    moved[row] = near
    return moved, np.where(is_root, logs, -np.inf)


def _scanned(gap: Gap, scores: Floats, row: int) -> tuple[Floats, Floats]:
    """Return places along the row, and the gaps there. A place is put on each turn, to part its two roots."""
    places = np.repeat(_PLACES[:, None], scores.shape[1], axis=1)
    gaps = np.array([_at(gap, scores, row, place) for place in places])
    slopes = np.diff(gaps, axis=0) / np.diff(places, axis=0)
    turns = slopes[1:] * slopes[:-1] < 0
    if np.median(turns.sum(axis=0)) > _MOST_TURNS:
        raise Unsolvable
    middles = (_PLACES[1:] + _PLACES[:-1]) / 2
    for before in np.flatnonzero(turns.any(axis=1)):
        cases = np.flatnonzero(turns[before])
        across = slopes[before, cases] / (slopes[before, cases] - slopes[before + 1, cases])
        vertices = middles[before] + across * (middles[before + 1] - middles[before])
        places[before + 1, cases] = vertices
        gaps[before + 1, cases] = _at(gap, scores[:, cases], row, vertices)
    return places, gaps


def _at(gap: Gap, scores: Floats, row: int, places: Floats) -> Floats:
    moved = scores.copy()
    moved[row] = places
    return gap(moved)

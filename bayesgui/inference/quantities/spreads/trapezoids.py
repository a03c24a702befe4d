"""The spread of a calculation."""

import numpy as np

from bayesgui.formulas.functions import are_equal
from bayesgui.formulas.laws import Values
from bayesgui.formulas.tree import Expression
from bayesgui.inference.quantities.spreads.base import (
    CORNERS,
    INSET,
    Inputs,
    Spread,
    at_places,
    extremes,
    with_places_joined,
)
from bayesgui.model import Floats
from bayesgui.model.numeric import Span

_LARGEST = 1e140


class Trapezoids(Spread):
    """A calculation. Its result is a trapezoid between its values at the cell's corners, as a sum's is."""

    def __init__(self, case: Expression, inputs: Inputs) -> None:
        corners = with_places_joined(at_places(case, inputs, CORNERS), len(inputs))
        if not (abs(corners) < _LARGEST).all():
            # Where only some corners have a value, those stand for the cell.
            corners = np.where(np.isnan(corners), np.fmax.reduce(corners, axis=-1, keepdims=True), corners)
            corners = corners.clip(-_LARGEST, _LARGEST)
        self._shape = corners.shape[:-1]
        count = corners.shape[-1]
        ordered = np.sort(corners.reshape(-1, count), axis=1).T
        self._start, self._end = ordered[0], ordered[-1]
        self._rise, self._fall = (ordered[1], ordered[-2]) if count > 2 else (ordered[0], ordered[-1])
        self._is_point = self._start == self._end
        self.may_lack_values = bool(np.isnan(self._end).any())
        if self._is_point.any():
            self.atoms = np.unique(self._start[self._is_point])
            self.is_only_atoms = not (self._start < self._end).any()

    def reach(self, score: float) -> Span:
        is_spread = self._start < self._end
        return extremes(self._start[is_spread], self._end[is_spread])

    def chances(self, edges: Floats) -> Floats:
        """A trapezoid covers few cells, so only those are worked out."""
        width = len(edges) - 1
        table = np.zeros(len(self._start) * width)
        rows = np.flatnonzero(self._start <= self._end)
        first = np.searchsorted(edges, self._start[rows]) - 1
        counts = np.searchsorted(edges, self._end[rows]) - first
        ends = counts.cumsum()
        cells = np.arange(counts.sum()) + np.repeat(first - (ends - counts), counts)
        rows = np.repeat(rows, counts)
        up_to = self._at_most(edges[cells + 1], rows)
        up_to[ends - 1] = 1.0
        chances = up_to.copy()
        chances[1:] -= up_to[:-1]
        chances[ends - counts] = up_to[ends - counts]
        table[rows * width + cells] = np.maximum(chances, 0)
        return table.reshape(*self._shape, width)

    def _at_most(self, values: Values, rows: Values) -> Floats:
        start, rise, fall, end = self._start[rows], self._rise[rows], self._fall[rows], self._end[rows]
        values = np.minimum(np.maximum(values, start), end)
        doubled_area = np.where(
            values < rise, (values - start) ** 2 / (rise - start), 2 * values - start - rise
        ) - np.where(values > fall, (values - fall) ** 2 / (end - fall), 0.0)
        return np.asarray(doubled_area / ((end - start) + (fall - rise)))

    def log_density(self, value: float) -> Floats:
        start, rise, fall, end = self._start, self._rise, self._fall, self._end
        height = np.where(value < rise, (value - start) / (rise - start), 1.0)
        height = np.where(value > fall, (end - value) / (end - fall), height)
        # The corners are set in a little, so a value on an edge is just outside the cells on both sides.
        slack = 4 * INSET * (end - start) + 1e-15 * abs(value)
        is_at_sheer_start = (abs(value - start) <= slack) & (rise == start)
        is_at_sheer_end = (abs(value - end) <= slack) & (fall == end)
        height = np.where((value > start) & (value < end), height, 0.0)
        height = np.where(is_at_sheer_start | is_at_sheer_end, 0.5, height)
        density = np.where(start < end, 2 * height / ((end - start) + (fall - rise)), 0.0)
        return np.asarray(np.log(density).reshape(self._shape))

    def log_chance(self, value: float, is_whole: bool) -> Floats:
        chances = (self._is_point & are_equal(self._start, value)).astype(float)
        if is_whole and value == round(value):
            chances = self.chances(np.array([-np.inf, value - 0.5, value + 0.5, np.inf]))[..., 1]
        return np.asarray(np.log(chances).reshape(self._shape))

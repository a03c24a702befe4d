"""The spread of a draw from a distribution."""

from functools import cached_property

import numpy as np

from bayesgui.formulas.distributions import LOG_NORMAL, law_of, parameters_of
from bayesgui.formulas.laws import Values
from bayesgui.formulas.special import special
from bayesgui.formulas.tree import Draw
from bayesgui.inference.quantities.spreads.base import (
    CORNERS,
    Inputs,
    Spread,
    at_places,
    extremes,
    with_places_joined,
)
from bayesgui.model import Floats
from bayesgui.model.numeric import Span

# If more of a draw's chance than this lies between two places that are tried, they do not resolve it.
_WIDEST_LEAP = 0.4
_ROOT_TWO_PI = np.sqrt(2 * np.pi)


class Draws(Spread):
    """A draw, which is averaged over a few places in each cell of its inputs."""

    def __init__(self, draw: Draw, inputs: Inputs) -> None:
        self._draw = draw
        self._inputs = inputs
        self._law = law_of(draw)

    def _parameters_at(self, places: Floats) -> tuple[Values, ...]:
        """Return the law's parameters, with a last axis for the places."""
        arguments = [at_places(argument, self._inputs, places) for argument in self._draw.arguments]
        arguments = [with_places_joined(each, len(self._inputs)) for each in np.broadcast_arrays(*arguments)]
        return parameters_of(self._draw, arguments)

    def _evenly(self, count_for_one_input: int) -> tuple[Values, ...]:
        count = max(round(count_for_one_input ** (1 / max(len(self._inputs), 1))), 1)
        return self._parameters_at((np.arange(count) + 0.5) / count)

    def reach(self, score: float) -> Span:
        parameters = np.broadcast_arrays(*self._parameters_at(CORNERS))
        is_allowed = np.broadcast_to(self._law.allowed(*parameters), parameters[0].shape)
        allowed = np.array([parameter[is_allowed] for parameter in parameters])
        if not allowed.size:
            return np.inf, -np.inf
        # Only the cells in which some parameter is at an extreme are tried.
        extreme = allowed[:, np.unique([allowed.argmin(axis=1), allowed.argmax(axis=1)])]
        if score == np.inf:
            least, most = self._law.support(*extreme)
            lowest = np.nan_to_num(np.min(least), nan=-np.inf)
            highest = np.nan_to_num(np.max(most), nan=np.inf)
            return float(lowest), float(highest)
        tail = special().ndtr(-score)
        return extremes(self._law.lower_quantile(tail, *extreme), self._law.upper_quantile(tail, *extreme))

    @cached_property
    def _for_chances(self) -> tuple[list[Floats], Values]:
        """The parameters at a few places, with an axis to spare for the edges, and where they are allowed."""
        parameters = [np.asarray(parameter)[..., None] for parameter in self._evenly(4)]
        return parameters, self._law.allowed(*parameters)

    def chances(self, edges: Floats) -> Floats:
        parameters, is_allowed = self._for_chances
        inner = edges[1:-1]
        below = self._law.below(inner, *parameters)
        above = 1 - below
        if (is_far := above < 1e-6).any():
            # Only far out does the upper tail need its own, slower, function to keep its digits.
            far_values, *far_parameters = (
                np.broadcast_to(each, below.shape)[is_far] for each in (inner, *parameters)
            )
            above[is_far] = self._law.above(far_values, *far_parameters)
        chances = np.where(is_allowed, _between(below, above), 0.0)
        return np.asarray(chances.sum(axis=-2) / chances.shape[-2])

    def log_density(self, value: float) -> Floats:
        return self._nowhere() if self._law.is_whole else self._log_likelihood(value)

    def log_chance(self, value: float, is_whole: bool) -> Floats:
        return self._log_likelihood(value) if self._law.is_whole else self._nowhere()

    def _nowhere(self) -> Floats:
        return np.full((1,) * len(self._inputs), -np.inf)

    def _log_likelihood(self, value: float) -> Floats:
        """Average the density over places in each cell, unless it is so narrow that they may all miss it."""
        law = self._law
        parameters = self._evenly(16)
        logs = np.where(law.allowed(*parameters), law.log_density(value, *parameters), -np.inf)
        logs = np.where(np.isnan(logs), -np.inf, np.minimum(logs, 700))
        logs = np.asarray(np.logaddexp.reduce(logs, axis=-1) - np.log(logs.shape[-1]))
        if logs.size == 1 or (law.is_whole and value != round(value)):
            return logs
        corners = np.broadcast_arrays(*self._parameters_at(CORNERS))
        at_corners = law.below(value, *corners)
        ranks = np.sort(np.concatenate([at_corners, law.below(value, *parameters)], axis=-1))
        is_narrow = (ranks[..., 1:] - ranks[..., :-1] > _WIDEST_LEAP).any(axis=-1)
        if is_narrow.any():
            # There the draw is all but a calculation, whose values are spread between the corners' medians.
            medians = law.lower_quantile(np.float64(0.5), *(corner[is_narrow] for corner in corners))
            estimates = np.log(np.ptp(at_corners[is_narrow], axis=-1) / np.ptp(medians, axis=-1))
            logs[is_narrow] = np.where(np.isfinite(estimates), estimates, logs[is_narrow])
        return logs


def _between(below: Floats, above: Floats) -> Floats:
    """Return the chances between −∞, some edges and ∞, from the tails at those edges, along the last axis."""
    chances = np.empty((*below.shape[:-1], below.shape[-1] + 1))
    chances[..., 1:-1] = np.where(
        below[..., :-1] > 0.5, above[..., :-1] - above[..., 1:], below[..., 1:] - below[..., :-1]
    )
    chances[..., 0] = below[..., 0] if below.size else 1.0
    chances[..., -1] = above[..., -1] if below.size else 1.0
    return np.fmax(chances, 0)  # This also turns NaN into 0.


class BlurredNormals(Draws):
    """A normal draw whose mean runs evenly across a cell.

    That has a closed form, however narrow the noise.
    """

    @cached_property
    def _ranges(self) -> tuple[Floats, Floats, Floats]:
        """The least and the greatest mean in each cell, and the sd in its middle, or NaN if negative."""
        mean, sd = self._draw.arguments
        count = len(self._inputs)
        corners = with_places_joined(at_places(mean, self._inputs, CORNERS), count)
        sds = with_places_joined(at_places(sd, self._inputs, np.array([0.5])), count)[..., 0]
        least, most = np.fmin.reduce(corners, axis=-1), np.fmax.reduce(corners, axis=-1)
        return least, most, np.where(sds >= 0, np.maximum(sds, 1e-13 * (most - least) + 1e-150), np.nan)

    def _standardised(self, values: Values) -> tuple[Floats, Floats, Floats]:
        """Return each value's score from the middle of the means, half their range as a score, and the sd."""
        least, most, sd = (each[..., None] for each in self._ranges)
        if self._law is LOG_NORMAL:
            values = np.log(np.maximum(values, 1e-300))
        return (values - (least + most) / 2) / sd, (most - least) / 2 / sd, sd

    def chances(self, edges: Floats) -> Floats:
        scores, half, _ = self._standardised(edges[1:-1])
        # The smaller tail is the mean of the normal's over the range, from the integral of that.
        near = -np.abs(scores)
        half = np.maximum(half, 1e-4)
        tail = np.maximum((_integral_of_tail(near + half) - _integral_of_tail(near - half)) / (2 * half), 0)
        is_below = scores < 0
        return _between(np.where(is_below, tail, 1 - tail), np.where(is_below, 1 - tail, tail))

    def log_density(self, value: float) -> Floats:
        scores, half, sd = self._standardised(np.array([value]))
        near = -np.abs(scores)
        half = np.maximum(half, 1e-6)
        upper, lower = special().log_ndtr(near + half), special().log_ndtr(near - half)
        logs = upper + np.log(-np.expm1(lower - upper)) - np.log(2 * half * sd)
        if self._law is LOG_NORMAL:
            logs -= np.log(value) if value > 0 else np.inf
        return np.where(np.isnan(logs), -np.inf, logs)[..., 0]


def _integral_of_tail(scores: Floats) -> Floats:
    return np.asarray(scores * special().ndtr(scores) + np.exp(-scores * scores / 2) / _ROOT_TWO_PI)

"""The answer on intervals. Halving the cells quarters the error, so a third of the gap is still to come."""

import math
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from bayesgui.inference.quantities.curve import Curve, Histogram, certain
from bayesgui.inference.quantities.regridding import Posterior
from bayesgui.inference.quantities.rounds import Round, Rounds
from bayesgui.inference.quantities.solution import Impossible, Method, OutOfReach, Solution
from bayesgui.model import Floats, Nodes
from bayesgui.progress import unwatched

# If so rare a tail holds more than this share of the mean or the variance, that is not known, or is endless.
_FAR_TAIL = 1e-9
_MOST_IN_FAR_TAIL = 0.08
# The same goes for this tail, where a division by nearly 0 shows.
_RARE_TAIL = 1e-6
_MOST_IN_RARE_TAIL = 0.5
# Two solutions may agree by chance, so the error is never put below this share of the last step.
_LEAST_SHARE_OF_STEP = 0.2
_BODY = np.array([0.05, 0.16, 0.5, 0.84, 0.95])


class Estimate(NamedTuple):
    """A number, and about how far it may be off."""

    value: float
    error: float

    @classmethod
    def between(cls, fine: float, coarse: float) -> "Estimate":
        """Extrapolate. Halving the cells quarters the error, so a third of the gap is still to come."""
        step = (fine - coarse) / 3
        return cls(fine + step, abs(step))

    def rounded(self) -> float:
        """Return the value without the digits that its error leaves open."""
        value, error = self
        if not error > 1e-13 * abs(value):
            return value
        if abs(value) <= error:
            return 0.0
        places = -math.ceil(math.log10(error))
        if 10.0**-places > 0.002 * abs(value):
            places += 1
        return round(value, places)


def extrapolated(nodes: Nodes, rounds: Rounds, fine: Round, coarse: Round) -> Solution:
    """Return the solution that a round and its coarser twin point to.

    Its error is the last step that this took, which is usually far too much. Where that matters,
    still coarser grids give a second solution, and the error shrinks as far as the two agree.
    """
    solution = _from_two(nodes, rounds, fine, coarse)
    if not 1 < solution.shortfall < 2 / _LEAST_SHARE_OF_STEP:
        return solution
    try:
        second = _from_two(nodes, rounds, coarse, rounds.coarser(coarse, unwatched))
    except (Impossible, OutOfReach):
        return solution
    curves = {key: _confirmed(curve, second.curves[key]) for key, curve in solution.curves.items()}
    margins = [
        np.clip(abs(belief - other), _LEAST_SHARE_OF_STEP * margin, margin)
        for belief, other, margin in zip(solution.beliefs, second.beliefs, solution.margins, strict=True)
    ]
    return replace(solution, curves=curves, margins=margins)


def _confirmed(curve: Curve, second: Curve) -> Curve:
    gap = max(abs(curve.mean - second.mean), abs(curve.sd - second.sd))
    if not isinstance(curve, Histogram) or math.isnan(curve.sd + second.sd):
        return curve
    return replace(curve, error=min(max(gap, _LEAST_SHARE_OF_STEP * curve.error), curve.error))


def _from_two(nodes: Nodes, rounds: Rounds, fine: Round, coarse: Round) -> Solution:
    program = rounds.program
    curves: dict[int, Curve] = {key: certain(value) for key, value in program.known.items()}
    for key, variable in program.variables_of.items():
        curves[key] = _curve(
            fine.posterior(variable), coarse.posterior(variable), rounds.least_spread(variable)
        )
    beliefs = []
    for variable in range(len(nodes)):
        belief = _beyond(fine.beliefs[variable], coarse.beliefs[variable])
        beliefs.append(belief / belief.sum())
    margins = [abs(belief - fine.beliefs[variable]) for variable, belief in enumerate(beliefs)]
    step = (fine.log_evidence - coarse.log_evidence) / 3
    return Solution(Method.GRIDS, beliefs, margins, curves, fine.log_evidence + step, abs(step))


def _beyond(fine: Floats, coarse: Floats) -> Floats:
    """Extrapolate positive numbers in logarithms, which keeps them positive."""
    return np.asarray(
        fine * np.cbrt(np.divide(fine, coarse, out=np.ones(len(fine)), where=coarse > 0).clip(0.1, 10))
    )


def _curve(fine: Posterior, coarse: Posterior, least_spread: float) -> Histogram:
    grid = fine.grid
    mean, sd = grid.moments(fine.chances)
    if sd <= max(least_spread, 1e-10 * abs(mean)) and not grid.is_atom[fine.chances > 0].all():
        return certain(float(f"{mean:.7g}") if abs(mean) > 10 * least_spread else 0.0)
    coarse_mean, coarse_sd = coarse.grid.moments(coarse.chances)
    best_mean = mean + (mean - coarse_mean) / 3
    best_sd = float(_beyond(np.array([sd]), np.array([coarse_sd]))[0])
    error = max(abs(best_mean - mean), abs(best_sd - sd))
    of_mean, of_variance = _shares_of_tails(fine, _FAR_TAIL)
    if of_variance > _MOST_IN_FAR_TAIL or _shares_of_tails(fine, _RARE_TAIL)[1] > _MOST_IN_RARE_TAIL:
        best_sd = math.nan
        quantiles = [each.grid.quantiles(each.chances, _BODY) for each in (fine, coarse)]
        error = float(abs(quantiles[0] - quantiles[1])[1:-1].max()) / 3
        is_in_tails = (
            of_mean > _MOST_IN_FAR_TAIL / 8 or _shares_of_tails(fine, _RARE_TAIL)[0] > _MOST_IN_FAR_TAIL
        )
        if is_in_tails or abs(best_mean - mean) > 0.1 * np.ptp(quantiles[0]):
            best_mean = math.nan
        else:
            error = max(error, abs(best_mean - mean))
    else:
        error = error + of_variance * sd / 4 if error > 1e-12 * sd else 0.0
    lows = np.where(grid.is_atom, grid.points, grid.edges[:-1])
    return Histogram(
        lows, grid.highs, _chances(fine, coarse), best_mean, best_sd, error, is_whole=grid.is_whole
    )


def _tails(chances: Floats) -> tuple[Floats, Floats]:
    """Return the chance below and above each edge."""
    return np.append(0.0, chances.cumsum()), np.append(chances[::-1].cumsum()[::-1], 0.0)


def _shares_of_tails(posterior: Posterior, chance: float) -> tuple[float, float]:
    """Return the shares of the mean distance from the median, and of its square, in tails this rare."""
    grid, chances = posterior
    below, above = _tails(chances)
    is_far = ((below[1:] < chance) | (above[:-1] < chance)) & ~grid.is_atom
    distances = abs(grid.middles - grid.quantiles(chances, _BODY)[2])
    first, second = chances * distances, chances * distances**2
    return float(first[is_far].sum() / (first.sum() or 1)), float(second[is_far].sum() / (second.sum() or 1))


def _chances(fine: Posterior, coarse: Posterior) -> Floats:
    """Extrapolate the odds at each edge, so that the smaller tail keeps its digits."""
    below, above = _tails(fine.chances)
    coarse_below, coarse_above = _tails(coarse.chances)
    shared = np.searchsorted(fine.grid.edges, coarse.grid.edges)
    with np.errstate(all="ignore"):
        gaps = np.log(below[shared] / above[shared] * coarse_above / coarse_below)
        is_known = np.isfinite(gaps)
        if not is_known.any():
            return fine.chances
        odds = np.exp(np.interp(np.arange(len(below)), shared[is_known], gaps[is_known].clip(-2, 2)) / 3)
    total = below * odds + above
    below, above = below * odds / total, above / total
    chances = np.where(below[:-1] < 0.5, np.diff(below), -np.diff(above))
    chances = np.where(fine.chances > 0, chances.clip(fine.chances / 4, None), 0.0)
    return np.asarray(chances / chances.sum())

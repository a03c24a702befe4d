"""Linked linear quantities, conditioned on their observations for each combination of discrete states.

Each quantity is its mean plus a row of loadings times independent standard normal noises. An observation
fixes the noises along one direction, and what is left of a row across those directions is its posterior sd.
No covariance is formed or inverted, so a variance of 0 needs no special care, and no digits go in squaring.
"""

import math
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bayesgui.inference.quantities.gaussian.linear import Equation, States, combinations
from bayesgui.inference.quantities.solution import OutOfReach
from bayesgui.model import Floats, Id
from bayesgui.model.limits import MAX_QUANTITY_VALUE
from bayesgui.progress import Progress

MOST_COMBINATIONS = 20_000
# The directions and the rows that are waiting may take this many floats, and all the rows ten times as many.
_MOST_HELD = 40_000_000
_ROWS_AT_ONCE = 64
_FLOATS_AT_ONCE = 2_000_000
# A smaller share of a row's size is rounding.
ROUNDING = 1e-13
# An observation without noise of its own is redundant if less than this share of its row is new,
REDUNDANT = 1e-11
# and it then has to agree with the others to within this share of the numbers involved.
AGREEMENT = 1e-9


class BeyondAlgebra(OutOfReach):
    """The quantities depend on too many combinations of states, or their values would overflow."""

    def __init__(self) -> None:
        super().__init__("The quantities depend on too many combinations of states for an exact answer.")


class _Row(NamedTuple):
    """A quantity's prior in each combination. `size` is what its sd would be if no terms cancelled."""

    key: Id
    mean: Floats
    loadings: Floats
    size: Floats
    magnitude: Floats  # This is the same for the mean.
    has_noise: NDArray[np.bool_]


class Block:
    """`equations` come after those that they use, and none uses one that is `observed`.

    For each combination of the `selectors`, `log_likelihoods` has the logarithm of the observations' density,
    and `ranks` has how many of them were not settled already. It raises BeyondAlgebra.
    """

    def __init__(
        self,
        equations: Mapping[Id, Equation],
        observed: Mapping[Id, float],
        sizes: Sequence[int],
        progress: Progress,
    ) -> None:
        self.equations = equations
        self.selectors = tuple(sorted({v for equation in equations.values() for v in equation.selectors}))
        self.shape = [sizes[variable] for variable in self.selectors]
        self._count = count = math.prod(self.shape)
        self._sizes = sizes
        self._progress = progress
        self._observed = {key: observed[key] for key in equations if key in observed}
        noisy = [key for key, equation in equations.items() if np.count_nonzero(equation.linear.variance)]
        self._noises = {key: place for place, key in enumerate(noisy)}
        self.noise_count = len(noisy)
        held = max(len(self._observed), len(equations) / 10)
        if count > MOST_COMBINATIONS or count * len(noisy) * held > _MOST_HELD:
            raise BeyondAlgebra
        self._directions = np.zeros((count, len(self._observed), len(noisy)))
        self._shift = np.zeros((count, len(noisy)))  # This is the posterior mean of the noises.
        self.log_likelihoods = np.zeros(count)
        self.ranks = np.zeros(count)
        if self._observed:
            self._condition()

    def posteriors(self) -> Iterator[tuple[Id, Floats, Floats]]:
        """Yield each quantity that is not observed, with its mean and its sd in each combination."""
        for rows in self._batches(row for row in self._rows() if row.key not in self._observed):
            loadings = np.stack([row.loadings for row in rows], axis=1)
            moves = (loadings @ self._shift[:, :, None])[:, :, 0].T
            sds = np.linalg.norm(_across(loadings, self._directions), axis=2).T
            priors = np.array([row.mean for row in rows])
            is_settled = sds <= ROUNDING * np.array([row.size for row in rows])
            means = priors + moves
            means[is_settled & (abs(means) <= ROUNDING * abs(moves))] = 0
            yield from zip([row.key for row in rows], means, np.where(is_settled, 0.0, sds), strict=True)

    def drawn(self, states: States, scores: Floats) -> dict[Id, Floats]:
        """Return cases from the posterior, given their states and a row of normal scores for each noise."""
        count = scores.shape[1]
        places = np.zeros(count, np.intp)
        if self.selectors:
            places = np.ravel_multi_index([states[variable] for variable in self.selectors], self.shape)
        noises = np.empty(scores.shape)
        order = np.argsort(places, kind="stable")
        for cases in np.split(order, np.flatnonzero(np.diff(places[order])) + 1):
            place = places[cases[0]]
            noises[:, cases] = (self._shift[place] + _across(scores[:, cases].T, self._directions[place])).T
        values: dict[Id, Floats] = {}
        for key, equation in self.equations.items():
            if key not in self._observed:
                linear = equation.given(states, self._sizes)
                terms = [slope * values[parent] for parent, slope in linear.slopes.items()]
                if key in self._noises:
                    terms.append(np.sqrt(linear.variance) * noises[self._noises[key]])
                values[key] = sum(terms, np.full(count, linear.constant))
        return values

    def _rows(self) -> Iterator[_Row]:
        """Yield each quantity's row. One is kept only while a later equation needs it, to save memory."""
        states = combinations(self.selectors, self._sizes)
        uses = Counter(parent for equation in self.equations.values() for parent in equation.linear.slopes)
        kept: dict[Id, tuple[Floats, Floats, Floats]] = {}
        for key, equation in self.equations.items():
            linear = equation.given(states, self._sizes)
            mean = np.full(self._count, linear.constant, dtype=float)
            magnitude: Floats = np.abs(mean)
            noise = np.full(self._count, np.sqrt(linear.variance))
            size = noise
            loadings = np.zeros(self._shift.shape)
            if key in self._noises:
                loadings[:, self._noises[key]] = noise
            for parent, slope in linear.slopes.items():
                parent_mean, parent_loadings, parent_sd = kept[parent]
                _check_size(abs(slope))
                term = slope * parent_mean
                mean += term
                magnitude += abs(term)
                loadings += slope[..., None] * parent_loadings
                size = size + abs(slope) * parent_sd
                uses[parent] -= 1
                if not uses[parent]:
                    del kept[parent]
            _check_size(size + magnitude)
            if uses[key]:
                kept[key] = mean, loadings, np.sqrt(np.vecdot(loadings, loadings))
                if len(kept) * loadings.size > _MOST_HELD:
                    raise BeyondAlgebra
            yield _Row(key, mean, loadings, size, magnitude, noise > 0)

    def _batches(self, rows: Iterator[_Row]) -> Iterator[list[_Row]]:
        size = min(_FLOATS_AT_ONCE // (self._shift.size + 1) + 1, _ROWS_AT_ONCE)
        while batch := list(islice(rows, size)):
            self._progress(0.0)
            yield batch

    def _condition(self) -> None:
        """Find the observations' directions by Gram-Schmidt, which is done twice over to keep it exact."""
        start = 0
        for rows in self._batches(row for row in self._rows() if row.key in self._observed):
            earlier = self._directions[:, :start]
            loadings = np.stack([row.loadings for row in rows], axis=1)
            remainders = _across(_across(loadings, earlier), earlier)
            for turn, row in enumerate(rows):
                recent = self._directions[:, start : start + turn]
                remainder = _across(_across(remainders[:, turn, None], recent), recent)[:, 0]
                self._directions[:, start + turn] = self._observe(row, remainder)
            start += len(rows)

    def _observe(self, row: _Row, remainder: Floats) -> Floats:
        """Enter an observation, and return its direction, which is 0 where it is redundant."""
        value = self._observed[row.key]
        sd = np.sqrt(np.vecdot(remainder, remainder))
        is_new = np.logical_or(row.has_noise, sd > REDUNDANT * row.size)
        surprise = value - row.mean - np.vecdot(row.loadings, self._shift)
        magnitude = abs(value) + row.magnitude + np.vecdot(abs(row.loadings), abs(self._shift))
        if_redundant = np.where(abs(surprise) <= AGREEMENT * magnitude, 0.0, -np.inf)
        sd = np.where(is_new, sd, 1.0)
        score = surprise / sd
        log_density = -(score**2) / 2 - np.log(sd * math.sqrt(2 * math.pi))
        self.log_likelihoods += np.where(is_new, log_density, if_redundant)
        self.ranks += is_new
        direction = np.where(is_new[:, None], remainder / sd[:, None], 0.0)
        self._shift += score[:, None] * direction
        return direction


def _across(rows: Floats, directions: Floats) -> Floats:
    """Return what is left of the rows at right angles to these orthonormal directions."""
    if not directions.size:
        return rows
    return rows - (rows @ directions.mT) @ directions


def _check_size(sizes: Floats) -> None:
    """Leave numbers that might overflow to the other methods, which name the node if they refuse it."""
    if sizes.max() > MAX_QUANTITY_VALUE:
        raise BeyondAlgebra

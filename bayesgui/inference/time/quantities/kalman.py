"""The Kalman filter and smoother, for several linear models side by side.

The state is a mean plus a matrix of loadings times standard normal noises. An observation fixes the noises
along one direction, and a rotation then hands the next step as few noises as it has carried values. No
covariance is formed or inverted, so exact equations and very wide priors need no special care.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bayesgui.inference.quantities.gaussian.block import AGREEMENT, REDUNDANT, ROUNDING
from bayesgui.model import Floats
from bayesgui.progress import Progress

_STEPS_BETWEEN_REPORTS = 200


class System(NamedTuple):
    """A step's outputs are its `constants`, plus its `slopes` times the carried values and some noises.

    Steps that differ only in their constants are of one kind. Arrays have an axis for the step or the kind,
    then one for the model. `carried` says where each value for the next step lies, among the outputs and
    then the values that came in.
    """

    kinds: NDArray[np.intp]
    constants: Floats
    slopes: Floats
    sizes: Floats  # These are the slopes as they would be if no terms cancelled.
    has_noise: NDArray[np.bool_]
    is_observed: NDArray[np.bool_]  # This and the readings are the same in all the models.
    readings: Floats
    carried: NDArray[np.intp]


class Moments(NamedTuple):
    """The outputs' means and sds by step, model and output."""

    means: Floats
    sds: Floats


class _Update(NamedTuple):
    """What a step does to the loadings, which does not depend on the values that are read."""

    innovations: Floats  # This turns the readings' surprises into independent ones.
    spreads: Floats  # These are the innovations' sds, which are 0 for a redundant reading and for a blank.
    pull: Floats  # This turns the surprises into the shift of the noises that came in.
    gain: Floats  # This turns the surprises into the shift of the outputs and of the values that came in.
    loadings: Floats  # These are the outputs', on noises of which the first are handed on.
    back: Floats  # These are the loadings of the noises that came in.
    carried: Floats


class Kalman:
    """Filters all the steps. For each step and model, `log_likelihoods` has the logarithm of the readings'
    density given the earlier ones, and `ranks` has how many of them were not settled already.
    """

    def __init__(self, system: System, progress: Progress) -> None:
        self._system = system
        self._progress = progress
        self._updates: list[_Update] = []
        with np.errstate(all="ignore"):
            self._which = self._find_updates()
            priors, arriving, self._means = self._filter()
            self._surprises = np.where(system.is_observed[system.kinds, None], system.readings - priors, 0.0)
            self.log_likelihoods, self.ranks = self._weigh(arriving)

    def filtered(self) -> Moments:
        """Return each step's outputs given the readings up to it."""
        with np.errstate(all="ignore"):
            return Moments(self._means, self._by_step([_lengths(each.loadings) for each in self._updates]))

    def smoothed(self) -> Moments:
        """Return each step's outputs given all the readings."""
        means, sds = self.filtered()
        means = means.copy()
        system = self._system
        count = len(system.carried)
        informed = np.flatnonzero(system.is_observed[system.kinds].any(axis=1))
        # The noises that a step hands on have this mean and these loadings, given all the readings.
        shift = np.zeros((means.shape[1], count, 1))
        root = np.tile(np.eye(count), (means.shape[1], 1, 1))
        known: dict[tuple[int, bytes], tuple[Floats, Floats]] = {}
        with np.errstate(all="ignore"):
            for step in range(informed.max(initial=-1), -1, -1):
                self._report(step)
                update = self._updates[self._which[step]]
                situation = self._which[step], root.tobytes()
                if situation not in known:
                    known[situation] = _stepped_back(update, root)
                sds[step], root = known[situation]
                means[step] += (update.loadings[..., :count] @ shift)[..., 0]
                shift = update.pull @ self._surprises[step, ..., None] + update.back[..., :count] @ shift
        return Moments(means, sds)

    def _report(self, step: int) -> None:
        if not step % _STEPS_BETWEEN_REPORTS:
            self._progress(0.5)

    def _by_step(self, by_update: list[Floats]) -> Floats:
        return np.array(by_update)[self._which]

    def _find_updates(self) -> list[int]:
        """Return the place of each step's update. Once the loadings have settled, the updates repeat."""
        system = self._system
        count = len(system.carried)
        carried = np.zeros((system.constants.shape[1], count, count))
        known: dict[tuple[int, bytes], int] = {}
        places = []
        for step, kind in enumerate(system.kinds.tolist()):
            self._report(step)
            place = known.setdefault((kind, carried.tobytes()), len(known))
            if place == len(self._updates):
                self._updates.append(_updated(system, kind, carried))
            places.append(place)
            carried = self._updates[place].carried
        return places

    def _filter(self) -> tuple[Floats, Floats, Floats]:
        """Return each step's means before its readings, the values that came in, and its means after."""
        system = self._system
        steps, models, outputs = system.constants.shape
        count = len(system.carried)
        priors = system.constants[..., None].copy()
        readings = system.readings[..., None]
        # Each row has a step's outputs, and then the values that came in.
        values = np.zeros((steps + 1, models, outputs + count, 1))
        slopes = list(system.slopes[..., :count])
        observed = list(system.is_observed[..., None])
        has_readings = [bool(row.any()) for row in observed]
        for step, (kind, place) in enumerate(zip(system.kinds.tolist(), self._which, strict=True)):
            self._report(step)
            row = values[step]
            priors[step] += slopes[kind] @ row[:, outputs:]
            row[:, :outputs] = priors[step]
            if has_readings[kind]:
                row += self._updates[place].gain @ np.where(
                    observed[kind], readings[step] - priors[step], 0.0
                )
                np.copyto(row[:, :outputs], readings[step], where=observed[kind])
            values[step + 1, :, outputs:] = row[:, system.carried]
        return priors[..., 0], values[:-1, :, outputs:, 0], values[:-1, :, :outputs, 0]

    def _weigh(self, arriving: Floats) -> tuple[Floats, Floats]:
        system = self._system
        whitening = self._by_step([update.innovations for update in self._updates])
        spreads = self._by_step([update.spreads for update in self._updates])
        innovations = (whitening @ self._surprises[..., None])[..., 0]
        terms = system.sizes[system.kinds, ..., : len(system.carried)] @ abs(arriving)[..., None]
        magnitudes = abs(whitening) @ ((abs(system.readings) + abs(system.constants))[..., None] + terms)
        if_redundant = np.where(abs(innovations) <= AGREEMENT * magnitudes[..., 0], 0.0, -np.inf)
        log_densities = -((innovations / spreads) ** 2) / 2 - np.log(spreads * math.sqrt(2 * math.pi))
        logs = np.where(spreads > 0, log_densities, if_redundant)
        is_observed = system.is_observed[system.kinds, None]
        return np.where(is_observed, logs, 0.0).sum(axis=-1), (spreads > 0).sum(axis=-1).astype(float)


def _lengths(rows: Floats) -> Floats:
    return np.asarray(np.sqrt(np.vecdot(rows, rows)))


def _updated(system: System, kind: int, carried: Floats) -> _Update:
    """Return the update of a step of this kind, which is handed values with these loadings."""
    models, count, _ = carried.shape
    slopes = system.slopes[kind]
    outputs, width = slopes.shape[1:]
    before = np.zeros((models, outputs + count, width))
    before[:, :outputs, :count] = slopes[..., :count] @ carried
    before[:, :outputs, count:] = slopes[..., count:]
    before[:, outputs:, :count] = carried
    free, innovations, spreads, shifts = _conditioned(system, kind, before[:, :outputs], carried)
    after = before @ free
    if system.is_observed[kind].any():
        after[_lengths(after) <= ROUNDING * _lengths(before)] = 0
        after[:, :outputs][:, system.is_observed[kind]] = 0
    rotation, triangle = np.linalg.qr(after[:, system.carried].mT, mode="complete")
    return _Update(
        innovations,
        spreads,
        shifts[:, :count],
        before @ shifts,
        after[:, :outputs] @ rotation,
        free[:, :count] @ rotation,
        triangle[:, :count].mT,
    )


def _conditioned(
    system: System, kind: int, loadings: Floats, carried: Floats
) -> tuple[Floats, Floats, Floats, Floats]:
    """Take in a step's observations one by one, by Gram-Schmidt, which is done twice over to keep it exact.

    Return the projection onto the noises that stay free, the innovations with their sds, and the matrix that
    turns surprises into the shift of the noises.
    """
    models, outputs, width = loadings.shape
    count = carried.shape[1]
    free = np.tile(np.eye(width), (models, 1, 1))
    innovations = np.zeros((models, outputs, outputs))
    spreads = np.zeros((models, outputs))
    shifts = np.zeros((models, width, outputs))
    for output in np.flatnonzero(system.is_observed[kind]).tolist():
        row = loadings[:, output, None]
        remainder = row @ free @ free
        spread = _lengths(remainder)[:, 0]
        is_new = system.has_noise[kind, :, output]
        if not is_new.all():
            sizes = system.sizes[kind, :, output]
            size = np.vecdot(sizes[:, :count], _lengths(carried)) + sizes[:, count:].sum(axis=1)
            is_new = is_new | (spread > REDUNDANT * size)
        spreads[:, output] = np.where(is_new, spread, 0.0)
        scale = np.where(is_new, 1 / spread, 0.0)[:, None, None]
        direction = remainder * scale
        innovation = -(row @ shifts)
        innovation[:, 0, output] += 1
        innovations[:, output] = innovation[:, 0]
        shifts += direction.mT * (innovation * scale)
        free -= direction.mT * direction
    return free, innovations, spreads, shifts


def _stepped_back(update: _Update, root: Floats) -> tuple[Floats, Floats]:
    """Return the outputs' sds and the loadings of the incoming noises, given those of the outgoing ones."""
    count = root.shape[1]
    rows = np.concatenate([update.back, update.loadings], axis=1)
    rows[..., :count] = rows[..., :count] @ root
    return _lengths(rows[:, count:]), np.asarray(np.linalg.qr(rows[:, :count].mT, mode="r")).mT

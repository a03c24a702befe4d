"""Variable elimination in which each factor carries the distribution of the utilities summed into it."""

import math
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from bayesgui.errors import BayesError
from bayesgui.inference.decisions.profiles.merging import MOST_TOTALS, Totals, merged
from bayesgui.inference.triangulation import Scope, triangulate
from bayesgui.model import Floats
from bayesgui.progress import Progress

# No step holds more totals than this, over all its cells.
_MOST_HELD = 3_000_000
# Totals that will be binned anyway are binned before a step, so that it holds about this many.
_QUICKLY_HELD = 20_000
_FEWEST_BINS = 24
_PROBED = 50
# Work is counted in totals handled. Apart from those, eliminating a variable costs as much as this many.
WORK_OF_A_VARIABLE = 1500


class ProfileTooLarge(BayesError):
    """A risk profile would take too much time or memory."""

    def __init__(self) -> None:
        super().__init__("This model is too large for its risk profile to be worked out.")


class Carrier(NamedTuple):
    """A factor, with the distribution of a partial sum of utilities in each of its cells.

    The scope is in ascending order. `logs` has the logarithms of the factor. The axes of `sums` may have a
    length of 1 where the distribution does not depend on a variable.
    """

    scope: Scope
    logs: Floats
    sums: Totals | None


def of_logarithms(scope: Scope, logs: Floats) -> Carrier:
    """Return the carrier of a factor that has no utilities in it."""
    return Carrier(tuple(sorted(scope)), logs.transpose(np.argsort(scope).tolist()), None)


def of_utilities(scope: Scope, values: Floats) -> Carrier:
    """Return the carrier of a table of utilities, which has one certain total in each cell."""
    values = values.transpose(np.argsort(scope).tolist())
    zeros = np.zeros(values.shape)
    totals = values[..., None]
    sums = Totals(totals, np.ones(totals.shape), abs(totals), values, values, zeros)
    return Carrier(tuple(sorted(scope)), zeros, sums)


class Elimination:
    """Sums out every variable. Raises ProfileTooLarge past `most_work`, or if a clique is too large."""

    def __init__(self, sizes: Sequence[int], most_work: float, progress: Progress) -> None:
        self._sizes = sizes
        self._work_left = most_work
        self._progress = progress

    def total(self, carriers: Sequence[Carrier]) -> Totals:
        """Return the distribution of the sum of all the utilities. There must be at least one."""
        variables = sorted({variable for carrier in carriers for variable in carrier.scope})
        self._spend(WORK_OF_A_VARIABLE * len(variables))
        order = self._order(variables, carriers)
        turns = {variable: turn for turn, variable in enumerate(order)}
        # A carrier waits in the bucket of the first of its variables to go. The last bucket has the rest.
        buckets: list[list[Carrier]] = [[] for _ in range(len(order) + 1)]

        def put(carrier: Carrier) -> None:
            buckets[min(map(turns.__getitem__, carrier.scope), default=len(order))].append(carrier)

        for carrier in carriers:
            put(carrier)
        with np.errstate(all="ignore"):
            for turn, variable in enumerate(order):
                self._progress(turn / len(order))
                put(self._summed_out(self._product(buckets[turn]), variable))
                buckets[turn].clear()
            sums = self._product(buckets[-1]).sums
            assert sums is not None
            return merged(sums, MOST_TOTALS)

    def total_at_once(self, carriers: Sequence[Carrier]) -> Totals:
        """Return the distribution by listing every cell, which is quicker where there are few."""
        with np.errstate(all="ignore"):
            _, logs, sums = self._product(list(carriers))
            assert sums is not None
            weights = np.exp(logs - logs.max())
            is_possible = logs > -np.inf
            values = np.broadcast_to(sums.values[..., 0], logs.shape)[is_possible]
            stakes = np.broadcast_to(sums.stakes[..., 0], logs.shape)[is_possible]
            chances = weights[is_possible] / weights.sum()
            cases = Totals(values, chances, stakes, values.min(), values.max(), np.zeros(()))
            return merged(cases, MOST_TOTALS)

    def _order(self, variables: list[int], carriers: Sequence[Carrier]) -> list[int]:
        numbers = {variable: number for number, variable in enumerate(variables)}
        scopes = tuple(tuple(map(numbers.__getitem__, carrier.scope)) for carrier in carriers)
        order = _elimination_order(scopes, tuple(self._sizes[variable] for variable in variables))
        return [variables[number] for number in order]

    def _spend(self, work: float) -> None:
        self._work_left -= work
        if self._work_left < 0:
            raise ProfileTooLarge

    def _product(self, carriers: list[Carrier]) -> Carrier:
        """Multiply the factors, and add their sums, which are independent within a cell."""
        scope = tuple(sorted({variable for carrier in carriers for variable in carrier.scope}))
        if math.prod(self._sizes[variable] for variable in scope) > 4 * _MOST_HELD:
            raise ProfileTooLarge
        logs = np.zeros([1] * len(scope))
        parts = []
        for carrier in carriers:
            missing = tuple(axis for axis, variable in enumerate(scope) if variable not in carrier.scope)
            logs = logs + np.expand_dims(carrier.logs, missing)
            if carrier.sums is not None:
                parts.append(Totals(*(np.expand_dims(array, missing) for array in carrier.sums)))
        self._spend(logs.size / 4)
        if not parts:
            return Carrier(scope, logs, None)
        sums, *others = sorted(parts, key=lambda part: part.width)
        for other in others:
            sums = self._added(sums, other)
        return Carrier(scope, logs, sums)

    def _added(self, first: Totals, second: Totals) -> Totals:
        """Return the distribution of the sum of two independent totals, in each cell."""
        cells = math.prod(np.broadcast_shapes(first.worst.shape, second.worst.shape))
        narrow, wide = sorted((first, second), key=lambda part: part.width)
        room = _MOST_HELD // cells
        most = MOST_TOTALS
        if cells * narrow.width * wide.width > _QUICKLY_HELD and _will_be_binned(narrow, wide):
            most = _bins_for(cells)
            room = min(room, max(_QUICKLY_HELD // cells, 2 * _FEWEST_BINS * min(narrow.width, _FEWEST_BINS)))
        narrow = _narrowed(narrow, math.isqrt(room))
        wide = _narrowed(wide, room // narrow.width)
        self._spend(cells * narrow.width * wide.width)

        def paired(operation: np.ufunc, left: Floats, right: Floats) -> Floats:
            pairs = operation(left[..., :, None], right[..., None, :])
            return np.asarray(pairs.reshape(*pairs.shape[:-2], -1))

        sums = Totals(
            paired(np.add, narrow.values, wide.values),
            paired(np.multiply, narrow.chances, wide.chances),
            paired(np.add, narrow.stakes, wide.stakes),
            narrow.worst + wide.worst,
            narrow.best + wide.best,
            narrow.lost_variance + wide.lost_variance,
        )
        return merged(sums, most) if narrow.width > 1 else sums

    def _summed_out(self, carrier: Carrier, variable: int) -> Carrier:
        """Sum a variable out of the factor, and mix the distributions of its states."""
        axis = carrier.scope.index(variable)
        scope = carrier.scope[:axis] + carrier.scope[axis + 1 :]
        logs = np.moveaxis(carrier.logs, axis, -1)
        largest = np.maximum(logs.max(axis=-1, keepdims=True), -1e300)
        weights = np.exp(logs - largest)
        weight_sums = weights.sum(axis=-1, keepdims=True)
        summed_logs = (np.log(weight_sums) + largest)[..., 0]
        if carrier.sums is None:
            return Carrier(scope, summed_logs, None)
        if carrier.sums.worst.shape[axis] == 1:
            return Carrier(scope, summed_logs, Totals(*(array.squeeze(axis) for array in carrier.sums)))
        weights /= np.maximum(weight_sums, 1.0)
        room = _MOST_HELD // logs.size
        most = MOST_TOTALS
        if _is_mostly_binned(carrier.sums) or (
            logs.size * carrier.sums.width > _QUICKLY_HELD and _is_too_varied(carrier.sums)
        ):
            room = min(room, 2 * _bins_for(logs.size))
            most = _bins_for(summed_logs.size)
        narrowed = _narrowed(carrier.sums, room)
        self._spend(logs.size * narrowed.width)
        sums = Totals(*(np.moveaxis(array, axis, len(scope)) for array in narrowed))

        def side_by_side(array: Floats) -> Floats:
            return np.broadcast_to(array, (*logs.shape, sums.width)).reshape(*logs.shape[:-1], -1)

        is_possible = logs > -np.inf
        mixed = Totals(
            side_by_side(sums.values),
            side_by_side(sums.chances * weights[..., None]),
            side_by_side(sums.stakes),
            np.where(is_possible, sums.worst, np.inf).min(axis=-1),
            np.where(is_possible, sums.best, -np.inf).max(axis=-1),
            (weights * sums.lost_variance).sum(axis=-1),
        )
        return Carrier(scope, summed_logs, merged(mixed, most))


@lru_cache(maxsize=32)
def _elimination_order(scopes: tuple[Scope, ...], sizes: tuple[int, ...]) -> list[int]:
    """Return an order for variables that are numbered from 0. It is kept, since each click asks again."""
    if not sizes:
        return []
    triangulation = triangulate(scopes, sizes, 200 * len(sizes), lambda _: None)
    if triangulation is None:
        raise ProfileTooLarge
    return triangulation.order


def _narrowed(sums: Totals, width: int) -> Totals:
    """Return the distributions with no more totals than this in a cell, unless that would be too crude."""
    if sums.width <= width:
        return sums
    if width < _FEWEST_BINS:
        raise ProfileTooLarge
    return merged(sums, width)


def _bins_for(cells: int) -> int:
    """Return how many bins each cell gets. Many cells need few, since mixing them fills the gaps."""
    return min(max(_QUICKLY_HELD // cells, 2 * _FEWEST_BINS), MOST_TOTALS)


def _is_mostly_binned(sums: Totals) -> bool:
    """Return True if most of the possible cells are binned already, so the answer will be too."""
    return bool(2 * np.count_nonzero(sums.lost_variance) > np.isfinite(sums.worst).sum())


def _is_too_varied(sums: Totals) -> bool:
    """Return True if the cells together have far more totals than the answer could keep."""
    return _count_distinct(sums.values[sums.chances > 0]) > 2 * MOST_TOTALS


def _count_distinct(values: Floats) -> int:
    totals = np.sort(values, axis=None)
    return 1 + int(np.count_nonzero(np.diff(totals) > 1e-9 * abs(totals[1:])))


def _will_be_binned(first: Totals, second: Totals) -> bool:
    """Return True if either is binned or too varied, or if a sample of their sums has too many totals."""
    if any(_is_mostly_binned(sums) or _is_too_varied(sums) for sums in (first, second)):
        return True
    samples = []
    for sums in (first, second):
        is_possible = sums.chances.reshape(-1, sums.width) > 0
        fullest = is_possible.sum(axis=1).argmax()
        values = sums.values.reshape(-1, sums.width)[fullest, is_possible[fullest]]
        samples.append(values[:_PROBED] if sums is first else values)
    return _count_distinct(np.add.outer(*samples)) > MOST_TOTALS

"""The table that a formula gives, once its parents and its own node have states."""

import math
from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from bayesgui.formulas.bands import Bands, just_above, just_below
from bayesgui.formulas.evaluation import Lookup, evaluate
from bayesgui.formulas.special import special
from bayesgui.formulas.tabulation import chances, has_exact_chances, lattice
from bayesgui.formulas.tree import Draw, Input, InState, OwnState, Reference, is_random, parts
from bayesgui.inference.quantities.curve import Curve
from bayesgui.model import Floats, Node
from bayesgui.model.numeric import Span, Spans, bounded, has_intervals

# A state stands for this many equally likely values.
_VALUES = 64
# A table takes about this many evaluations, within these limits on the points that are tried for a row.
_BUDGET = 3_000_000
_FEWEST_POINTS = 12
_MOST_POINTS = 4096
_MOST_DRAWS = 200_000
_CELLS_AT_ONCE = 500_000
# No draw is thought to go further out than this normal score.
_FAR = 30.0


class Parent:
    """A parent as a formula sees it in each of its new states.

    `values` has a row of equally likely numbers for each, and `old_states` the state that it was part of.
    """

    def __init__(self, old: Node, new: Node, prior: Curve | None) -> None:
        self.size = len(new.states)
        self.values = _values_in(new.spans, prior) if new.spans else np.zeros((self.size, _VALUES))
        self.is_spread = has_intervals(new.spans)
        self.ends = (min(new.spans)[0], max(new.spans)[1]) if new.spans else (0.0, 0.0)
        self.old_states = np.arange(self.size)
        if old.is_quantity:
            self.old_states = old.bands.state_of(np.mean(bounded(new.spans), axis=1))


def _values_in(spans: Spans, prior: Curve | None) -> Floats:
    """Spread values over each span as the prior does, or evenly where that says nothing."""
    places = (np.arange(_VALUES) + 0.5) / _VALUES
    lows, highs = np.array(bounded(spans)).T[..., None]
    evenly = lows + (highs - lows) * places
    if prior is None:
        return np.asarray(evenly)
    starts = np.array([just_above(low) if (low, low) in spans else low for low, _ in spans])
    stops = np.array([just_below(high) if high < math.inf else high for _, high in spans])
    with np.errstate(all="ignore"):
        below = np.where(np.isinf(starts), 0.0, prior.at_most(np.nan_to_num(starts)))[:, None]
        up_to = np.where(np.isinf(stops), 1.0, prior.at_most(np.nan_to_num(stops)))[:, None]
        shares = (below + (up_to - below) * places).clip(1e-15, 1 - 1e-15)
        likely = prior.quantiles(shares.ravel()).reshape(shares.shape).clip(starts[:, None], stops[:, None])
    return np.where((up_to - below > 1e-10) & (lows < highs), likely, evenly)


def reach_of(node: Node, parents: Sequence[Parent]) -> Span:
    """Return the least and the greatest value that a quantity's formula was seen to give, at the extremes."""
    count = 4000
    random = np.random.default_rng(0)

    def sides() -> NDArray[np.intp]:
        """Pick the low end, the high end or neither for each case. The first two cases take only ends."""
        return np.concatenate([[0, 1], random.integers(3, size=count - 2)])

    states = [random.integers(parent.size, size=count) for parent in parents]
    values = []
    for parent, column in zip(parents, states, strict=True):
        within = parent.values[column, random.integers(_VALUES, size=count)]
        values.append(np.choose(sides(), [*np.clip(parent.ends, -1e30, 1e30), within]))
    lookup = _lookup(node, parents, states, values)
    results = np.ravel(evaluate(node.formula.as_one, lookup, lambda: np.choose(sides(), [-_FAR, _FAR, 0.0])))
    results = results[~np.isnan(results)]
    low, high = (results.min(), results.max()) if len(results) else (-math.inf, math.inf)
    return max(float(low), node.kept_within[0]), min(float(high), node.kept_within[1])


def table_of(node: Node, parents: Sequence[Parent], bands: Bands) -> Floats:
    """Return the chance of each state in each row. A row sums to less than 1 where there is no value."""
    expression = node.formula.as_one
    count = bands.state_count
    rows = []
    if is_random(expression) and has_exact_chances(expression):
        for lookup, _, shape in _batches(node, parents, 0, count):
            rows.append(np.broadcast_to(chances(expression, lookup, bands), (*shape, count)).mean(axis=1))
    else:
        for results in _results(node, parents):
            cells = np.arange(len(results))[:, None] * count + bands.state_of(results)
            counts = np.bincount(cells[~np.isnan(results)], minlength=len(results) * count)
            rows.append(counts.reshape(-1, count) / results.shape[1])
    return np.concatenate(rows).reshape(*(parent.size for parent in parents), count)


def means_of(node: Node, parents: Sequence[Parent]) -> Floats:
    """Return a utility's table: its mean in each row, or 0 in one that cannot occur and has no value."""
    means = []
    for results in _results(node, parents):
        has_value = np.isfinite(results)
        means.append(np.where(has_value, results, 0).sum(axis=1) / np.maximum(has_value.sum(axis=1), 1))
    return np.concatenate(means).reshape(*(parent.size for parent in parents), 1)


def _results(node: Node, parents: Sequence[Parent]) -> Iterator[Floats]:
    """Yield the formula's values for some rows at a time, with a column for each point."""
    expression = node.formula.as_one
    draw_count = sum(isinstance(part, Draw) for part in parts(expression))
    for lookup, places, shape in _batches(node, parents, draw_count, 1):
        scores = iter(special().ndtri(places))
        yield np.broadcast_to(evaluate(expression, lookup, scores.__next__), shape)


def _batches(
    node: Node, parents: Sequence[Parent], draw_count: int, cost: int
) -> Iterator[tuple[Lookup, Floats, tuple[int, int]]]:
    """Yield, for some rows at a time, the parents' values, a share for each draw, and the shape of those.

    `cost` is how many numbers are worked out at each point.
    """
    sizes = [parent.size for parent in parents]
    row_count = math.prod(sizes)
    read = {part.axis for part in parts(node.formula.as_one) if isinstance(part, Input)}
    spread = [axis for axis in sorted(read) if parents[axis].is_spread]
    dimensions = len(spread) + draw_count
    most = _MOST_DRAWS if draw_count else _MOST_POINTS
    count = min(max(_BUDGET // (row_count * cost), _FEWEST_POINTS), most) if dimensions else 1
    points = lattice(count, dimensions)
    random = np.random.default_rng(0)
    step = max(_CELLS_AT_ONCE // (count * cost), 1)
    for start in range(0, row_count, step):
        numbers = np.arange(start, min(start + step, row_count))
        states = [column[:, None] for column in np.unravel_index(numbers, (*sizes, 1))[:-1]]
        # Each row shifts the points in its own way, so that the rows' errors cancel.
        places = (points[:, None, :] + random.random((dimensions, len(numbers), 1))) % 1
        values = [parent.values[column, 0] for parent, column in zip(parents, states, strict=True)]
        for axis, place in zip(spread, places, strict=False):
            values[axis] = parents[axis].values[states[axis], (place * _VALUES).astype(int)]
        yield _lookup(node, parents, states, values), places[len(spread) :], (len(numbers), count)


def _lookup(
    node: Node, parents: Sequence[Parent], states: Sequence[NDArray[np.intp]], values: Sequence[Floats]
) -> Lookup:
    def lookup(part: Reference | OwnState) -> Floats:
        if isinstance(part, OwnState):
            return np.array(node.number_in(part.state))
        if isinstance(part, Input):
            return values[part.axis]
        old_states = parents[part.axis].old_states[states[part.axis]]
        return np.asarray(old_states == part.state if isinstance(part, InState) else old_states, dtype=float)

    return lookup

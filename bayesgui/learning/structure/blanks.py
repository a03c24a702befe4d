"""The search where cells are blank. Filled cases suggest changes, and the cells that are there judge them."""

import math
from collections import Counter
from collections.abc import Hashable, Iterator, Sequence

import numpy as np

from bayesgui.graph.dag import search as reached_from
from bayesgui.learning.structure.filling import Filling, Parents
from bayesgui.learning.structure.scores import MOST_CELLS, Scores, parameter_price
from bayesgui.learning.structure.search import Matrix, Rules, parents_in, paths_in, search
from bayesgui.learning.structure.tally import Tally
from bayesgui.learning.structure.trial import Fitted, trial
from bayesgui.model import Floats
from bayesgui.progress import Progress, held_at

_MOST_ROUNDS = 25
_LEAST_GAIN = 5e-4  # The search ends when several rounds gain less than this for each case with blanks.
_FEW_CELLS = 30_000  # With fewer cells, rounds are cheap, and the search goes on for longer.
_FEW_COLUMNS = 100  # With more columns, only some rounds can afford restarts.
_RESTARTS_A_ROUND = 3  # The search runs many times here, so this many restarts buy one round of shaking.
_FIRST_SWEEPS = 8
_SWEEPS = 3
_WORTHWHILE = 0.2  # A smaller gain may be chance in the drawing.
_HOPELESS = -4.0  # A greater loss is too large to be chance.
_ADDITIONS = 2  # A round tries this many new parents for each column.
# Filled cells overstate the arcs that are there and understate the others, so the search is run both ways.
_WORTHS = (0.3, 1.0, 2.5)


def tally_of(filling: Filling) -> Tally:
    """Return a tally of the filled cases, which is good enough only for suggesting changes.

    Weights are rounded to a few levels, since a tally is slow with many.
    """
    columns, weights = filling.filled()
    fractions, exponents = np.frexp(weights)
    return Tally(columns, filling.sizes, np.ldexp((fractions * 64).round() / 64, exponents))


def refill(filling: Filling, arcs: Matrix, sweeps: int, progress: Progress) -> None:
    """Give the filling these arcs, and draw its blanks again with so many Gibbs sweeps."""
    wanted = {child: affordable(parents_in(arcs, child), child, filling.sizes) for child in range(len(arcs))}
    filling.adopt({child: parents for child, parents in wanted.items() if parents != filling.parents[child]})
    filling.redraw(sweeps, progress)


def affordable(parents: tuple[int, ...], child: int, sizes: Sequence[int]) -> tuple[int, ...]:
    """Drop the last parents until the table is small enough for cases to fill.

    Only parents that must stay can make it too large.
    """
    while parents and math.prod(sizes[v] for v in (*parents, child)) > MOST_CELLS:
        parents = parents[:-1]
    return parents


def search_with_blanks(
    filling: Filling,
    rules: Rules,
    start: Matrix,
    sample_size: float | None,
    restarts: int,
    progress: Progress,
) -> Matrix:
    """Return the best arcs found from `start`, by BIC, or by BDeu if there is a `sample_size`.

    Each round draws the blanks anew, collects the changes that the filled cases suggest, and makes those
    that gain on the cells that are there.
    """
    arcs = start
    rng = np.random.default_rng(0)
    idle_rounds = 0
    judge = _Judge(filling, sample_size)
    patience = len(_WORTHS)
    if len(filling.weights) * len(arcs) < _FEW_CELLS:
        patience *= 3
    for turn in range(_MOST_ROUNDS):
        report = held_at(progress, 1 - 0.85**turn)
        refill(filling, arcs, _SWEEPS if turn else _FIRST_SWEEPS, report)
        tally = tally_of(filling)
        changes = list(_single_changes(filling, tally, rules, arcs))
        worth = _WORTHS[turn % len(_WORTHS)]
        shaking = math.ceil(restarts / _RESTARTS_A_ROUND) if worth == 1 or len(arcs) <= _FEW_COLUMNS else 0
        # Once every worth has failed, a graph that is built afresh may show a way out.
        origin = rules.required if idle_rounds >= len(_WORTHS) else arcs
        found = search(Scores(tally, sample_size, worth), rules, origin, shaking, report)
        arcs, gain = judge.take_best([*changes, *_differences(arcs, found)], arcs, report)
        idle_rounds = 0 if gain > _LEAST_GAIN * len(filling.weights) else idle_rounds + 1
        if idle_rounds == patience:
            break
        arcs = _random_equivalent(arcs, rules, rng)
    return arcs


class _Judge:
    """Tries changes, and remembers enough not to try the same in vain."""

    def __init__(self, filling: Filling, sample_size: float | None) -> None:
        self._filling = filling
        self._sample_size = sample_size
        self._times_taken = Counter[tuple[int, tuple[int, ...]]]()  # The keys are (child, parents).
        # Each change that lost clearly, with the columns whose new parents would give it another chance.
        self._hopeless: dict[Hashable, set[int]] = {}

    def take_best(self, changes: list[Parents], arcs: Matrix, progress: Progress) -> tuple[Matrix, float]:
        """Make the changes that gain, best first, and return the new arcs and the total gain.

        A change is passed over if an earlier one touched the same columns, or if it would close a cycle.
        """
        touched: set[int] = set()
        total = 0.0
        best_first = sorted(self._gaining(changes, progress), key=lambda pair: -pair[0].gain)
        for (gain, tables), change in best_first:
            after = _changed(arcs, change)
            ends = np.argwhere(after != arcs).ravel().tolist()
            if touched.isdisjoint([*ends, *change]) and _is_acyclic(after):
                self._filling.adopt(change, tables)
                self._times_taken.update(change.items())
                touched.update(change)
                arcs = after
                total += gain
        self._hopeless = {key: near for key, near in self._hopeless.items() if touched.isdisjoint(near)}
        return arcs, total

    def _gaining(self, changes: list[Parents], progress: Progress) -> Iterator[tuple[Fitted, Parents]]:
        """Try each different change, and yield those that gain, with their fitted tables."""
        present = self._filling.parents
        distinct = {frozenset(change.items()): change for change in changes}
        for change in distinct.values():
            progress(0.0)
            key = frozenset((child, present[child], parents) for child, parents in change.items())
            # A change too close to call could go back and forth for ever.
            if key in self._hopeless or all(self._times_taken[family] >= 2 for family in change.items()):
                continue
            fitted = trial(self._filling, change, self._sample_size)
            if fitted.gain > _WORTHWHILE:
                yield fitted, change
            elif fitted.gain < _HOPELESS:
                self._hopeless[key] = {
                    v for child in change for v in (child, *present[child], *change[child])
                }


def _single_changes(filling: Filling, tally: Tally, rules: Rules, arcs: Matrix) -> Iterator[Parents]:
    """Yield the removals, reversals and additions of one arc that the blanks may be hiding a gain from."""
    scores = Scores(tally)
    paths = paths_in(arcs)
    seen = np.array([1 - filling.weights[filling.lacking([v])].sum() / tally.total for v in range(len(arcs))])
    for child in np.flatnonzero((rules.allowed & ~rules.required).any(axis=0)).tolist():
        parents = parents_in(arcs, child)
        is_parent = arcs[:, child]
        if not scores.fits([*parents, child]):
            continue
        hopes = _optimistic_gains(scores, tally, filling.versions, seen, arcs, child)
        for parent in np.flatnonzero(is_parent & ~rules.required[:, child]).tolist():
            fewer = tuple(v for v in parents if v != parent)
            if hopes[parent] > 0:
                yield {child: fewer}
            # If the two ends share their other parents, reversing the arc changes no score.
            grandparents = parents_in(arcs, parent)
            if grandparents != fewer and _may_add(rules, scores, grandparents, child, parent):
                yield {child: fewer, parent: tuple(sorted([*grandparents, child]))}
        hopes[is_parent | paths[child]] = -math.inf
        for parent in np.argsort(-hopes, kind="stable")[:_ADDITIONS].tolist():
            if hopes[parent] > 0 and _may_add(rules, scores, parents, parent, child):
                yield {child: tuple(sorted([*parents, parent]))}


def _optimistic_gains(
    scores: Scores, tally: Tally, versions: int, seen: Floats, arcs: Matrix, child: int
) -> Floats:
    """Return, for each column, the most that adding it as a parent, or removing it, is likely to gain.

    `seen` has the share of each column's cells that are not blank.
    """
    sizes = tally.sizes
    parents = parents_in(arcs, child)
    is_parent = arcs[:, child]
    rows = math.prod(sizes[list(parents)].tolist())
    more_rows = np.where(is_parent, rows / sizes - rows, rows * (sizes - 1.0))
    prices = more_rows * (sizes[child] - 1) * parameter_price(tally.total)
    likelihood_gains = scores.family(child, parents).gains + prices
    # Filled cells change a gain by no more than the share of the cases that has every cell.
    shares = seen[[*parents, child]].prod() * np.where(is_parent, 1, seen)
    shares += (1 - shares) / versions
    return np.asarray(
        np.where(is_parent, likelihood_gains * shares / 2, likelihood_gains / shares * 1.5) - prices
    )


def _may_add(rules: Rules, scores: Scores, parents: tuple[int, ...], tail: int, head: int) -> bool:
    has_room = len(parents) < rules.most_parents and scores.fits([*parents, tail, head])
    return bool(rules.allowed[tail, head]) and has_room


def _differences(arcs: Matrix, other: Matrix) -> Iterator[Parents]:
    """Yield the changes that lead from one graph to the other, in groups that can be made one at a time."""
    differs = arcs != other
    remaining = set(np.flatnonzero(differs.any(axis=0)).tolist())
    neighbours = {
        v: remaining.intersection(np.flatnonzero(differs[v] | differs[:, v]).tolist()) for v in remaining
    }
    while remaining:
        group = reached_from([min(remaining)], neighbours)
        remaining -= group.keys()
        yield {child: parents_in(other, child) for child in sorted(group)}


def _random_equivalent(arcs: Matrix, rules: Rules, rng: "np.random.Generator") -> Matrix:
    """Reverse some covered arcs, whose ends share their other parents.

    That keeps the score, but opens new moves to the search.
    """
    arcs = arcs.copy()
    for _ in range(3):
        for tail, head in rng.permutation(np.argwhere(arcs & ~rules.required & rules.allowed.T)).tolist():
            if (arcs[:, tail] != arcs[:, head]).sum() == 1 and rng.random() < 0.5:
                arcs[tail, head], arcs[head, tail] = False, True
    return arcs


def _changed(arcs: Matrix, change: Parents) -> Matrix:
    after = arcs.copy()
    for child, parents in change.items():
        after[:, child] = False
        after[list(parents), child] = True
    return after


def _is_acyclic(arcs: Matrix) -> bool:
    return not paths_in(arcs).diagonal().any()

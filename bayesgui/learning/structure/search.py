"""The search for the best graph: an order of the columns is improved, shaken and improved again."""

from random import Random
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bayesgui.graph.dag import Arc
from bayesgui.learning.structure.families import Families, members_of, set_of
from bayesgui.learning.structure.ordering import Ordering
from bayesgui.learning.structure.scores import Scores
from bayesgui.progress import Progress

Matrix = NDArray[np.bool_]  # It is indexed by [parent, child].

_SHAKES_A_COLUMN = 5  # in each round
_MOST_TUCKS = 4  # in one shake
_CURIOSITY = 0.25  # This share of the shakes also look further for one column's parents.
_HEAT = 0.02  # At the start of a round, a shake that loses about this much for each case is still kept.
# These limit a round on a large file, where a move passes many columns and a family counts many cases.
_MOST_SHAKES_BY_COLUMNS = 200_000
_MOST_FAMILIES_BY_SIZE = 10**10


class Rules(NamedTuple):
    """The arcs that a search may use, those that it must keep, and how many parents it may give a column."""

    allowed: Matrix
    required: Matrix
    most_parents: int


def search(scores: Scores, rules: Rules, start: Matrix, rounds: int, progress: Progress) -> Matrix:
    """Return the best graph found from `start`, after so many rounds of shaking."""
    count = len(start)
    rng = Random(0)
    share = 0.0

    def poll(_: float) -> None:
        progress(share)

    start = _grown(start, scores, rules, poll)
    families = []
    for child in range(count):
        poll(0.0)
        families.append(_families_of(child, scores, rules, start))
    best = Ordering(families, _first_order(start, rules), scores.tolerance, poll)
    best.improve(set_of(range(count)), rng)

    shakes = min(_SHAKES_A_COLUMN * count, _MOST_SHAKES_BY_COLUMNS // count)
    most_families = max(_MOST_FAMILIES_BY_SIZE / scores.size, count)
    for turn in range(rounds):
        present = best
        explored_before = _explored(families)
        for shake in range(shakes):
            spent = max(shake / shakes, (_explored(families) - explored_before) / most_families)
            if spent >= 1:
                break
            share = (1 + turn + spent) / (1 + rounds)
            shaken = _shaken(present, rng)
            heat = _HEAT * scores.total * (1 - spent) ** 3
            if shaken.cost <= present.cost + scores.tolerance + heat * rng.expovariate(1):
                present = shaken
            if present.cost < best.cost - scores.tolerance:
                best = present
        best.improve(set_of(range(count)), rng)

    arcs = np.zeros_like(start)
    for child, choice in enumerate(best.choices):
        arcs[list(members_of(choice.parents)), child] = True
    return arcs


def _grown(start: Matrix, scores: Scores, rules: Rules, progress: Progress) -> Matrix:
    """Return the graph after adding the best arc again and again, which gives a fair first order."""
    arcs = start.copy()
    paths = paths_in(arcs) | np.eye(len(arcs), dtype=bool)
    gains = np.zeros(arcs.shape)

    def rescore(child: int) -> None:
        progress(0.0)
        parents = parents_in(arcs, child)
        addable = rules.allowed[:, child] & ~arcs[:, child] & (len(parents) < rules.most_parents)
        gains[:, child] = np.where(addable, scores.family(child, parents).gains, 0) if addable.any() else 0

    for child in range(len(arcs)):
        rescore(child)
    while True:
        gains[paths.T] = 0  # These would close a cycle.
        tail, head = divmod(int(gains.argmax()), len(arcs))
        if gains[tail, head] <= scores.tolerance:
            return arcs
        arcs[tail, head] = True
        paths |= paths[:, [tail]] & paths[head]
        rescore(head)


def _families_of(child: int, scores: Scores, rules: Rules, start: Matrix) -> Families:
    """Return a column's families, among which the one that it has in `start` is known."""
    required = set_of(parents_in(rules.required, child))
    optional = set_of(parents_in(rules.allowed, child)) & ~required
    families = Families(child, scores, optional, required, rules.most_parents)
    if scores.fits([*parents_in(start, child), child]):
        families.explore(set_of(parents_in(start, child)))
    return families


def _first_order(start: Matrix, rules: Rules) -> list[int]:
    """Return an order that suits the graph, and where that leaves a choice, the tiers."""
    ancestors = paths_in(start).sum(axis=0)
    return list(np.lexsort((rules.allowed.sum(axis=0), ancestors)).tolist())


def _shaken(ordering: Ordering, rng: Random) -> Ordering:
    """Return a copy in which a few neighbouring arcs were turned at random, improved from there."""
    shaken = ordering.copied()
    affected = 0
    for _ in range(rng.randint(1, _MOST_TUCKS)):
        child = rng.choice(members_of(affected) or range(len(shaken.choices)))
        if parents := members_of(shaken.choices[child].parents):
            affected |= shaken.tuck(child, rng.choice(parents))
    if rng.random() < _CURIOSITY:
        affected |= shaken.look_further(rng.randrange(len(shaken.choices)))
    shaken.improve(affected, rng)
    return shaken


def _explored(families: list[Families]) -> int:
    return sum(len(each.explored) for each in families)


def arcs_in(arcs: Matrix) -> list[Arc]:
    return [(tail, head) for tail, head in np.argwhere(arcs).tolist()]


def parents_in(arcs: Matrix, child: int) -> tuple[int, ...]:
    return tuple(arcs[:, child].nonzero()[0].tolist())


def paths_in(arcs: Matrix) -> Matrix:
    """Return the transitive closure: whether a directed path leads from each column to each other."""
    # Floats make the matrix product fast. Each round doubles the length of the paths covered.
    paths = arcs.astype(np.float32)
    count = np.count_nonzero(paths)
    while True:
        paths = np.minimum(paths + paths @ paths, 1)
        previous_count, count = count, np.count_nonzero(paths)
        if count == previous_count:
            return paths > 0

"""PC-stable (Colombo and Maathuis, 2014): links go where a test finds independence."""

import math
from collections.abc import Callable, Sequence
from itertools import combinations

import numpy as np

from bayesgui.graph.dag import Arc
from bayesgui.graph.patterns import Pattern
from bayesgui.inference import Progress
from bayesgui.learning.structure.scores import MOST_CELLS, x_log_x
from bayesgui.learning.structure.search import Matrix
from bayesgui.model import Floats

MOST_CONDITIONS = 4

Counts = Callable[[Sequence[int]], Floats]


def pc_stable(
    counts: Counts, sizes: Sequence[int], allowed: Matrix, required: Matrix, alpha: float, progress: Progress
) -> Pattern:
    every = range(len(sizes))
    linked = [{b for b in every if allowed[a, b] or allowed[b, a]} for a in every]
    separators: dict[Arc, tuple[int, ...]] = {}
    strength: dict[Arc, float] = {}
    for level in range(MOST_CONDITIONS + 1):
        # Neighbours are fixed for a whole level, so that the order of the columns does not matter.
        before = [sorted(each) for each in linked]
        tested = [
            (a, b) for a in every for b in before[a] if a < b and not (required[a, b] or required[b, a])
        ]
        for a, b in tested:
            candidates = {
                given
                for end in (a, b)
                for given in combinations([v for v in before[end] if v not in (a, b)], level)
            }
            likeliest: tuple[float, tuple[int, ...]] = 0.0, ()
            for given in sorted(candidates):
                progress((level + a / len(sizes)) / (MOST_CONDITIONS + 1))
                if math.prod(sizes[v] for v in (*given, a, b)) <= MOST_CELLS:
                    likeliest = max(likeliest, (independence(counts([*given, a, b])), given))
                    if likeliest[0] > max(alpha, 0.5):
                        break
            if likeliest[0] > alpha:
                linked[a].remove(b)
                linked[b].remove(a)
                strength[a, b], separators[a, b] = likeliest
    pattern = Pattern(len(sizes), [(a, b) for a in every for b in linked[a] if a < b])
    pattern.respect(allowed, required)
    # Where colliders contradict one another, the one with the clearest separation wins.
    for a, b in sorted(separators, key=lambda pair: -strength[pair]):
        for middle in sorted(linked[a] & linked[b] - set(separators[a, b])):
            if pattern.may_direct((a, middle)) and pattern.may_direct((b, middle)):
                pattern.direct((a, middle))
                pattern.direct((b, middle))
    return pattern.completed()


def independence(counts: Floats) -> float:
    """The p-value of the G test of the last two axes, given the others.

    Empty rows and columns lend no freedom.
    """
    table = counts.reshape(-1, *counts.shape[-2:])
    rows, columns = table.sum(axis=2), table.sum(axis=1)
    g = 2 * (
        x_log_x(table).sum() + x_log_x(rows.sum(axis=1)).sum() - x_log_x(rows).sum() - x_log_x(columns).sum()
    )
    freedom = int(np.maximum((rows > 0).sum(axis=1) - 1, 0) @ np.maximum((columns > 0).sum(axis=1) - 1, 0))
    return chi_squared_tail(float(g), freedom)


def chi_squared_tail(x: float, freedom: int) -> float:
    """By the finite sum that whole degrees of freedom allow."""
    if freedom == 0 or x <= 0:
        return 1.0
    half, odd = x / 2, freedom % 2
    powers = (k + odd / 2 for k in range(freedom // 2))
    return min(
        odd * math.erfc(math.sqrt(half))
        + math.fsum(math.exp(a * math.log(half) - half - math.lgamma(a + 1)) for a in powers),
        1.0,
    )

"""Searching by trial for the value of a shared entry that brings the target to an aim."""

import numpy as np

from bayesgui.analysis.questions.chance import Chance, difference
from bayesgui.analysis.questions.sensitivity.entries import Entry
from bayesgui.analysis.questions.sensitivity.entry_trials import SharedEntry, Trials

# The search for a wanted value tries these values, and the entry's odds times and over these factors.
_TRIED_VALUES = (0, 1e-12, 1e-6, 1e-3, 0.02, 0.1, 0.2, 0.3, 0.4, 0.5)
_TRIED_FACTORS = (1.1, 1.5, 3, 10, 1000)
# It then cuts the interval in which the target crosses that value into so many parts, so many times over.
_PARTS = 16
_ROUNDS = 5


# The target crosses its aim between these two values of an entry. The first is nearer to its present value.
_Bracket = tuple[SharedEntry, tuple[Chance, Chance]]


def least_changes(
    entries: list[SharedEntry], trials: Trials, now: Chance, aim: Chance, most: int
) -> dict[SharedEntry, Chance]:
    """Return the nearest value at which each entry brings the target to the aim, the least change first.

    Entries that cannot be among the first `most` are dropped on the way.
    """
    direction = np.sign(difference(aim, now))

    def crossings(paths: list[tuple[SharedEntry, list[Chance]]]) -> list[_Bracket]:
        """Return the first two values on each path between which the target reaches the aim, if it does."""
        trials.targets([(entry, value) for entry, path in paths for value in path])
        found = []
        for entry, path in paths:
            reached = [direction * difference(target, aim) >= 0 for target in entry.targets_at(path)]
            if True in reached[1:]:
                place = reached.index(True, 1)
                found.append((entry, (path[place - 1], path[place])))
        return found

    brackets = crossings([(entry, path) for entry in entries for path in _outward_paths(entry.value)])
    for _ in range(_ROUNDS):
        brackets = crossings([(entry, _between(*ends)) for entry, ends in _nearest(brackets, most)])
    changes: dict[SharedEntry, Chance] = {}
    solved = [(entry, _interpolated(entry, *ends, aim)) for entry, ends in brackets]
    for entry, new in sorted(solved, key=lambda change: _size(*change)):
        changes.setdefault(entry, new)
    return changes


def _interpolated(entry: SharedEntry, near: Chance, far: Chance, aim: Chance) -> Chance:
    before, after = (abs(difference(target, aim)) for target in entry.targets_at([near, far]))
    share = before / (before + after) if before + after > 0 else 1.0
    return _part_way(near, far, share)


def _size(entry: Entry, new: Chance) -> tuple[bool, float]:
    """Return what orders the changes: whether one breaks a law, and how far it moves the entry."""
    return not (entry.value and entry.value.rest), abs(difference(new, entry.value))


def _nearest(brackets: list[_Bracket], most: int) -> list[_Bracket]:
    """Return the brackets that may hold one of the `most` least changes."""
    farthest: dict[SharedEntry, tuple[bool, float]] = {}
    for entry, (_, far) in brackets:
        farthest[entry] = min(_size(entry, far), farthest.get(entry, (True, 1.0)))
    limit = max(sorted(farthest.values())[:most], default=(False, 0.0))
    return [(entry, ends) for entry, ends in brackets if _size(entry, ends[0]) <= limit]


def _outward_paths(value: Chance) -> tuple[list[Chance], list[Chance]]:
    """Return the values to try from this one down to 0, and from this one up to 1."""
    tried = [Chance(low) for low in _TRIED_VALUES]
    tried += [Chance(low.rest, low) for low in tried]
    for factor in (*_TRIED_FACTORS, *(1 / factor for factor in _TRIED_FACTORS)):
        total = value * factor + value.rest
        tried.append(Chance(value * factor / total, value.rest / total))
    tried.sort(key=lambda other: abs(difference(other, value)))
    lower = [other for other in tried if difference(other, value) < 0]
    higher = [other for other in tried if difference(other, value) > 0]
    return [value, *lower], [value, *higher]


def _part_way(start: Chance, end: Chance, share: float) -> Chance:
    return Chance(start * (1 - share) + end * share, start.rest * (1 - share) + end.rest * share)


def _between(start: Chance, end: Chance) -> list[Chance]:
    return [_part_way(start, end, part / _PARTS) for part in range(_PARTS + 1)]

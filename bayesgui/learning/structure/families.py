"""The sets of parents that a search has met for a column, best first.

A set of columns is a whole number with a bit for each, so that a test for a subset is one operation.
"""

from bisect import bisect_right, insort
from collections.abc import Iterable
from itertools import islice
from typing import NamedTuple

import numpy as np

from bayesgui.learning.structure.scores import Scores


class Choice(NamedTuple):
    """A set of parents. Its cost is its score negated, so that the best sorts first."""

    cost: float
    parents: int


class Families:
    """Finds good parents for one column among any candidates, which must include the `required` ones.

    To explore a set is to count its cases. That makes known the sets with one parent fewer, and the better
    ones with one parent more. So the answers improve as a search goes on.
    """

    def __init__(self, child: int, scores: Scores, optional: int, required: int, most_parents: int) -> None:
        self.required = required
        self.explored: set[int] = set()
        self._child = child
        self._scores = scores
        self._optional = optional
        self._most_parents = most_parents
        self._known: set[int] = set()
        self._ranked: list[Choice] = []
        self._ranked_with: dict[int, list[Choice]] = {}  # For each column, the choices that have it.
        if optional:
            self.explore(required)
        else:
            # The parents cannot change, so their score does not matter.
            self._add(Choice(0.0, required))
            self.explored.add(required)

    def explore(self, parents: int) -> None:
        """Score this set of parents and its neighbours, unless that has been done."""
        if parents in self.explored:
            return
        self.explored.add(parents)
        members = members_of(parents)
        family = self._scores.family(self._child, members)
        self._add(Choice(-family.score, parents))
        changes = list(members)
        if len(members) < self._most_parents:
            changes += np.flatnonzero(family.gains > 0).tolist()
        for column, gain in zip(changes, family.gains[changes].tolist(), strict=True):
            if self._optional >> column & 1:
                self._add(Choice(-family.score - gain, parents ^ (1 << column)))

    def best(self, candidates: int) -> Choice:
        """Explore the best known parents among the candidates until that shows none better."""
        while (choice := _first_among(candidates, self._ranked)).parents not in self.explored:
            self.explore(choice.parents)
        return choice

    def look_further(self, candidates: int) -> None:
        """Explore the best set among the candidates that is unexplored. It may lead past the best so far."""
        barred = ~candidates
        for _, parents in self._ranked:
            if not parents & barred and parents not in self.explored:
                self.explore(parents)
                return

    def still_holds(self, present: Choice, candidates: int, newcomers: int) -> bool:
        """Return True if these parents are still candidates, and no newcomer among those is known to help."""
        if present.parents & ~candidates:
            return False
        return all(self.known_with(new, candidates, present) is present for new in members_of(newcomers))

    def known_with(self, newcomer: int, candidates: int, present: Choice) -> Choice:
        """Return the best known parents, where `present` was that before the candidates gained a newcomer."""
        barred = ~candidates
        for choice in self._ranked_with.get(newcomer, ()):
            if choice >= present:
                break
            if not choice.parents & barred:
                return choice
        return present

    def known_after(self, candidates: int, present: Choice) -> Choice:
        """Return the best known parents, where `present` was that before the candidates lost one of them."""
        return _first_among(candidates, islice(self._ranked, bisect_right(self._ranked, present), None))

    def _add(self, choice: Choice) -> None:
        if choice.parents not in self._known:
            self._known.add(choice.parents)
            insort(self._ranked, choice)
            for parent in members_of(choice.parents):
                insort(self._ranked_with.setdefault(parent, []), choice)


def _first_among(candidates: int, choices: Iterable[Choice]) -> Choice:
    barred = ~candidates
    for choice in choices:
        if not choice.parents & barred:
            return choice
    raise AssertionError("The required parents are always a choice.")


def set_of(columns: Iterable[int]) -> int:
    return sum(1 << column for column in columns)


def members_of(columns: int) -> tuple[int, ...]:
    """Return the columns of a set, in order."""
    members = []
    while columns:
        lowest = columns & -columns
        members.append(lowest.bit_length() - 1)
        columns ^= lowest
    return tuple(members)

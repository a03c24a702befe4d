"""An order of the columns, in which each takes the best parents among those before it.

No order gives a cycle, and one move in it can turn many arcs at once (Teyssier and Koller, 2005).
"""

from collections.abc import Sequence
from copy import copy
from random import Random

from bayesgui.learning.structure.families import Families, members_of, set_of
from bayesgui.progress import Progress


class Ordering:
    """An order and its graph. A change returns the set of the columns at the arcs that it affects.

    Costs that differ by less than the `tolerance` are taken as equal.
    """

    def __init__(
        self, families: Sequence[Families], order: list[int], tolerance: float, progress: Progress
    ) -> None:
        self._families = families
        self._tolerance = tolerance
        self._progress = progress
        self._order = order
        self._earlier = [0] * len(order)  # For each column, the set of those before it.
        self.choices = [each.best(each.required) for each in families]
        self.cost = 0.0  # It is measured from the graph that has only the required arcs.
        self._rearrange(0, order)

    def copied(self) -> "Ordering":
        """Return an ordering that changes on its own, but shares what is known of the families."""
        other = copy(self)
        other._order = self._order.copy()
        other._earlier = self._earlier.copy()
        other.choices = self.choices.copy()
        return other

    def improve(self, waiting: int, rng: Random) -> None:
        """Move each waiting column to its best place, as in BOSS (Andrews et al., 2023).

        After a move that gains, the columns that it affects wait for a turn too. Among places that are as
        good, chance decides, which leads through the equivalent graphs.
        """
        while waiting:
            column = rng.choice(members_of(waiting))
            before = self.cost
            affected = self._choose(column)  # More may be known of its families by now.
            costs = self._costs_of_places(column)
            enough = min(costs.values()) + self._tolerance
            affected |= self._move(column, rng.choice([place for place in costs if costs[place] <= enough]))
            if self.cost < before - self._tolerance:
                waiting |= affected
            waiting &= ~(1 << column)

    def tuck(self, child: int, parent: int) -> int:
        """Put a child just before its parent, along with its ancestors between the two (Lam et al., 2022).

        Nothing changes if that would turn a required arc.
        """
        start = self._order.index(parent)
        between = self._order[start + 1 : self._order.index(child) + 1]
        ancestors = 1 << child
        for column in reversed(between):
            if ancestors >> column & 1:
                ancestors |= self.choices[column].parents
        ahead = [column for column in between if ancestors >> column & 1]
        behind = [column for column in between if not ancestors >> column & 1]
        if any(self._families[column].required >> parent & 1 for column in ahead):
            return 0
        return self._rearrange(start, [*ahead, parent, *behind])

    def look_further(self, column: int) -> int:
        """Try a column with parents that did not look best, since two together may beat two better ones."""
        self._families[column].look_further(self._earlier[column])
        return self._choose(column)

    def _costs_of_places(self, column: int) -> dict[int, float]:
        """Return what it would cost to move a column to each place that the required arcs leave it.

        Only known families are used, so nothing is counted, and a move may turn out better than this.
        """
        families, choices, earlier = self._families, self.choices, self._earlier
        own = families[column]
        bit = 1 << column
        start = self._order.index(column)
        costs = {start: 0.0}

        # Towards the front, the column loses each other one as a candidate, and becomes a candidate for it.
        choice = choices[column]
        others_cost = -choice.cost
        for place in range(start - 1, -1, -1):
            other = self._order[place]
            if choice.parents >> other & 1:
                if own.required >> other & 1:
                    break
                choice = own.known_after(earlier[other], choice)
            theirs = families[other].known_with(column, earlier[other] | bit, choices[other])
            others_cost += theirs.cost - choices[other].cost
            costs[place] = others_cost + choice.cost

        # Towards the back, it is the other way round.
        choice = choices[column]
        others_cost = -choice.cost
        for place in range(start + 1, len(self._order)):
            other = self._order[place]
            candidates = earlier[other] ^ bit
            if choices[other].parents & bit:
                if families[other].required & bit:
                    break
                theirs = families[other].known_after(candidates, choices[other])
                others_cost += theirs.cost - choices[other].cost
            choice = own.known_with(other, candidates | 1 << other, choice)
            costs[place] = others_cost + choice.cost
        return costs

    def _move(self, column: int, place: int) -> int:
        start = self._order.index(column)
        if place < start:
            return self._rearrange(place, [column, *self._order[place:start]])
        return self._rearrange(start, [*self._order[start + 1 : place + 1], column])

    def _rearrange(self, start: int, stretch: list[int]) -> int:
        """Put a stretch of the order, from this place on, in a new order, and choose its parents anew."""
        earlier = set_of(self._order[:start])
        self._order[start : start + len(stretch)] = stretch
        affected = 0
        for column in stretch:
            newcomers = earlier & ~self._earlier[column]
            self._earlier[column] = earlier
            if not self._families[column].still_holds(self.choices[column], earlier, newcomers):
                affected |= self._choose(column)
            earlier |= 1 << column
        return affected

    def _choose(self, column: int) -> int:
        """Give a column the best parents among those before it."""
        self._progress(0.0)
        old = self.choices[column]
        new = self.choices[column] = self._families[column].best(self._earlier[column])
        self.cost += new.cost - old.cost
        return 0 if new.parents == old.parents else 1 << column | old.parents | new.parents

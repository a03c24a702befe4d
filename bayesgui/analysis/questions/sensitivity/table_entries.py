"""How a target's probability depends on each table entry.

The target is A / (A + B), where A is the weight of the cases with the target's state and B that of the rest.
When one entry moves, and the rest of its row in proportion, A and B each follow a straight line. Two
propagations give the ends of those lines for every entry at once. The ends are sums of positive terms, so
a target next to 0 or 1 is as precise as any other.
"""

import math
from collections.abc import Sequence, Set
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from bayesgui.analysis.questions.chance import RARE, Chance, sum_of_others
from bayesgui.analysis.questions.checks import check_unknown
from bayesgui.analysis.questions.sensitivity.entries import (
    NOISE,
    Entry,
    Swing,
    check_spread,
    check_wanted,
    is_at,
)
from bayesgui.analysis.what_if import WhatIf
from bayesgui.inference.decisions.order import acting_dag
from bayesgui.inference.slopes import table_slopes
from bayesgui.model import AnyTable, Evidence, Finding, FindingKind, Floats, Id
from bayesgui.model.evidence import intervened
from bayesgui.model.tables import rescaled
from bayesgui.progress import part_of

# An impossible side has no logarithm to take slopes in, so it is given this trace of the other side.
_TRACE = 1e-120


@dataclass(frozen=True, eq=False)
class TableEntry(Entry):
    """An entry that serves one node, so that the target is a ratio of two straight lines in it."""

    ends: Floats  # Its rows are A and B, and its columns have the entry at 0 and at 1. A + B is now 1.

    def target_at(self, value: float) -> Chance:
        sides = self._sides(value)
        if not sides.any():
            return Chance(math.nan, math.nan)
        return Chance(*sides / sides.sum())

    def targets_at(self, values: Sequence[float]) -> list[Chance]:
        return list(map(self.target_at, values))

    def limit_at(self, end: int) -> Chance:
        return self.target_at(end) if self.ends[:, end].any() else self.target

    def shift_at(self, value: float) -> float:
        new = Chance(value)
        # Next to 1, the difference is more precise between the rests.
        step = self.value.rest - new.rest if self.value > 0.5 else new - self.value
        return self.derivative * step / float(self._sides(new).sum())

    @property
    def derivative(self) -> float:
        return float(_derivative(self.ends))

    def mirrored(self) -> "TableEntry":
        """Return the other entry of a row of two."""
        value = Chance(self.value.rest, self.value)
        return TableEntry(self.node, self.row, 1 - self.state, value, self.target, self.ends[:, ::-1])

    def _sides(self, value: float) -> Floats:
        """Return A and B with the entry at this value."""
        return np.asarray(self.ends @ [Chance(value).rest, value])


@dataclass(frozen=True)
class Sensitivity:
    """How the probability of one state depends on every table entry that can move it.

    The last axis of each array has a place for each of those entries.
    """

    node: Id
    state: int
    probability: Chance
    places: NDArray[np.intp]  # Its rows are the node, the row, the state and the length of the row.
    values: Floats
    rests: Floats  # Each is 1 minus the value, kept apart for precision.
    ends: Floats

    def entry(self, i: int) -> TableEntry:
        key, row, state, _ = self.places[:, i].tolist()
        return TableEntry(
            key, row, state, Chance(self.values[i], self.rests[i]), self.probability, self.ends[..., i]
        )

    def find(self, place: tuple[Id, int, int]) -> TableEntry | None:
        """Return the entry at this node, row and state, or None if it cannot move the target."""
        found = np.flatnonzero(np.equal(self.places[:3].T, place).all(axis=1))
        return self.entry(int(found[0])) if len(found) else None

    def is_at(self, wanted: float) -> bool:
        """Return True if the target has this probability already, but for rounding."""
        return is_at(self.probability, wanted)

    def anchored(self, now: Chance, factors: Floats, noise: float) -> "Sensitivity":
        """Return it with the target and its rest scaled to `now`, and without laws and shifts below noise."""
        ends = self.ends * factors[:, None, None]
        with np.errstate(invalid="ignore"):
            at_0, at_1 = ends[0] / ends.sum(axis=0)
        is_kept = ~(abs(at_1 - at_0) <= noise) & (self.values > 0) & (self.rests > 0)
        return replace(
            self,
            probability=now,
            places=self.places[:, is_kept],
            values=self.values[is_kept],
            rests=self.rests[is_kept],
            ends=ends[..., is_kept],
        )

    def tornado(self, spread: float, most: int) -> list[Swing]:
        """Return the entries that swing the target most, the widest swing first.

        Each entry goes both ways by `spread` times its distance to 0 or 1, whichever is nearer.
        """
        check_spread(spread)
        steps = spread * np.minimum(self.values, self.rests)
        at_0, at_1 = self.ends.sum(axis=0)
        # These are A + B with each entry lowered, and with it raised.
        lowered = at_0 * (self.rests + steps) + at_1 * (self.values - steps)
        raised = at_0 * (self.rests - steps) + at_1 * (self.values + steps)
        widths = abs(_derivative(self.ends)) * steps / (lowered * raised)
        widest = np.argsort(-widths, kind="stable")[: min(most, np.count_nonzero(widths))]
        return [self._swing(i, steps[i]) for i in widest.tolist()]

    def _swing(self, i: int, step: float) -> Swing:
        low = Chance(self.values[i] - step, self.rests[i] + step)
        high = Chance(self.values[i] + step, self.rests[i] - step)
        return Swing(self.entry(i), low, high)

    def changes(self, wanted: float, most: int) -> list[tuple[Entry, Chance]]:
        """Return the entries that alone can bring the target to `wanted`, with their new values.

        The least change comes first. An entry of 0 or 1 usually states a law, so those come last.
        """
        check_wanted(wanted)
        if self.is_at(wanted):
            return []
        above = self.ends[0] * Chance(wanted).rest
        below = self.ends[1] * wanted
        # How far the target is past its aim, at each end. The new value is where that crosses 0.
        at_0, at_1 = np.where(abs(above - below) > NOISE * (above + below), above - below, 0.0)
        with np.errstate(invalid="ignore"):
            new, rests = abs(np.array([at_0, at_1])) / (abs(at_0) + abs(at_1))
        evidence = self.ends.sum(axis=0)
        crosses = np.sign(at_0) != np.sign(at_1)
        stays_possible = evidence[0] * rests + evidence[1] * new > 0
        works = crosses & stays_possible
        steps = abs(np.where(self.values > 0.5, rests - self.rests, new - self.values))
        is_law = (self.values == 0) | (self.rests == 0)
        order = np.lexsort((steps, is_law))
        best = order[works[order]][:most]
        return [self._change(i, Chance(new[i], rests[i])) for i in best.tolist()]

    def _change(self, i: int, new: Chance) -> tuple[TableEntry, Chance]:
        # A number next to 1 is hard to read and to write, so in a row of two the other entry is named.
        row_length = self.places[3, i]
        if row_length == 2 and 0 < new.rest < RARE:
            return self.entry(i).mirrored(), Chance(new.rest, new)
        return self.entry(i), new


def sensitivity(
    ask: WhatIf, evidence: Evidence, target: Id, state: int, among: Set[Id] | None = None
) -> Sensitivity:
    """Return how the probability of the target's state depends on the tables: all, or those `among` these.

    Raises BayesError if the target is known.
    """
    nodes = ask.nodes
    belief = ask(evidence).of(target)
    check_unknown(ask, evidence, target)
    # An intervention replaces a node's table, and cuts it off from the tables above.
    ancestors = acting_dag(nodes, evidence).ancestors([target, *evidence]) - intervened(evidence)
    now = Chance(belief[state], sum_of_others(belief)[state])
    slopes_of_a, slopes_of_b = side_slopes(ask, evidence, target, state, now)
    # The empty arrays give the result its shape when no entry matters.
    found = [(np.empty((4, 0), dtype=np.intp), np.empty(0), np.empty(0), np.empty((2, 2, 0)))]
    for key in ancestors.intersection(slopes_of_a if among is None else among):
        if not nodes[key].definition.learnable or len(nodes[key].states) == 1:
            continue
        table = nodes[key].table
        values = rescaled(table.rows)
        rests = sum_of_others(values)
        ends = _ends(table, values, rests, np.array([slopes_of_a[key], slopes_of_b[key]]))
        rising = ends[0, 1] * ends[1, 0]
        falling = ends[0, 0] * ends[1, 1]
        matters = abs(rising - falling) > NOISE * (rising + falling)
        if table.shape[-1] == 2:  # Both entries are one parameter.
            matters[:, 1] = False
        rows, states = np.nonzero(matters)
        places = np.array([np.full(len(rows), key), rows, states, np.full(len(rows), table.shape[-1])])
        found.append((places, values[matters], rests[matters], ends[..., matters]))
    places, values, rests, ends = (np.concatenate(parts, axis=-1) for parts in zip(*found, strict=True))
    return Sensitivity(target, state, now, places, values, rests, ends)


def side_slopes(
    ask: WhatIf, evidence: Evidence, target: Id, state: int, now: Chance
) -> tuple[dict[Id, Floats], dict[Id, Floats]]:
    """Return the derivatives of A, and those of B, in each table's entries, or each stage's."""
    engine = ask.engine.decided(evidence, ask.progress)
    node = ask.nodes[target]
    weights = np.array(evidence[target].weights) if target in evidence else np.ones(len(node.states))

    def slopes_of(side: NDArray[np.bool_], probability: float, turn: int) -> dict[Id, Floats]:
        other_side = 0.0 if probability else _TRACE
        finding = Finding.likelihood(node, weights * np.where(side, 1.0, other_side))
        if target in intervened(evidence):
            finding = replace(finding, kind=FindingKind.INTERVENTION)  # Its arcs must stay cut.
        progress = part_of(ask.progress, turn, 2)
        if engine.stepper:
            _, log_slopes = engine.stepper.slopes({**evidence, target: finding}, progress)
        else:
            log_slopes = table_slopes(engine, evidence, {target: finding}, progress)
        return {key: slopes * (probability or _TRACE) for key, slopes in log_slopes.items()}

    is_chosen = np.arange(len(weights)) == state
    of_a = slopes_of(is_chosen, float(now), 0)
    of_b = slopes_of(~is_chosen, now.rest, 1)
    if not now.rest:
        _remove_trace(impossible=of_b, certain=of_a)
    elif not now:
        _remove_trace(impossible=of_a, certain=of_b)
    return of_a, of_b


def _remove_trace(impossible: dict[Id, Floats], certain: dict[Id, Floats]) -> None:
    """Set to 0 each slope of the impossible side that comes only from its trace of the certain side."""
    for key, slopes in impossible.items():
        slopes[slopes <= 2 * _TRACE * certain[key]] = 0


def _ends(table: AnyTable, values: Floats, rests: Floats, slopes: Floats) -> Floats:
    """Return A and B with each entry at 0 and at 1. The axes are side, end, row and state."""
    weighted = values * slopes
    through_rows = weighted.sum(axis=2)
    # Every case goes through one row of a full table, and through one of each cause's rows in a noisy-MAX.
    groups = np.split(through_rows, table.group_starts, axis=1)
    elsewhere = np.concatenate([sum_of_others(group) for group in groups], axis=1)[..., None]
    return np.stack([elsewhere + giving_way(values, rests, slopes), elsewhere + slopes], axis=1)


def giving_way(values: Floats, rests: Floats, slopes: Floats) -> Floats:
    """Return the slopes in the rest of each entry's row, which moves in proportion, or evenly if all 0."""
    evenly = sum_of_others(slopes) / (values.shape[1] - 1)
    return np.asarray(np.divide(sum_of_others(values * slopes), rests, out=evenly, where=rests > 0))


def _derivative(ends: Floats) -> Floats:
    """Return the derivative of A / (A + B) in each entry, given that A + B is now 1."""
    return np.asarray(ends[0, 1] * ends[1, 0] - ends[0, 0] * ends[1, 1])

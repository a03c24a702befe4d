"""Sensitivity to shared entries in a time model with quantities.

Its plain twin finds the entries that matter. But the twin's grids fit only the present numbers, and their
errors add up over the steps, so each figure shown comes from the model itself, with the entry changed.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace

from bayesgui.analysis.questions.chance import Chance
from bayesgui.analysis.questions.on_grids import best_beliefs
from bayesgui.analysis.questions.sensitivity.entries import Entry, Swing
from bayesgui.analysis.questions.sensitivity.entry_trials import SharedEntry, Trial
from bayesgui.analysis.questions.sensitivity.shared_entries import SharedSensitivity
from bayesgui.analysis.what_if import WhatIf
from bayesgui.inference import Beliefs, Engine, ImpossibleEvidence
from bayesgui.model import Evidence, Id, Network
from bayesgui.progress import Progress, part_of

_MOST_SWINGS = 10
# A derivative is taken over this share of the entry's distance to 0 or 1, either way.
_STEP = 0.02
# The target is as wanted within this share of its distance to 0 or 1.
_RESOLUTION = 1e-4
# The secant method has this many rounds. Answers on grids jitter, so then this share of the way may be left.
_ROUNDS = 8
_NEAR_ENOUGH = 1e-3


@dataclass(frozen=True, eq=False)
class Reruns:
    """Answers the whole model with one entry changed, and remembers what `reading` makes of the beliefs."""

    network: Network
    evidence: Evidence
    reading: Callable[[Beliefs], Chance]
    progress: Progress
    known: dict[object, Chance] = field(default_factory=dict)
    is_costly: bool = True

    def targets(self, trials: Sequence[Trial]) -> list[Chance]:
        """Return the target in each trial, which is NaN if the evidence is impossible."""
        return [
            self._target(*trial, part_of(self.progress, turn, len(trials)))
            for turn, trial in enumerate(trials)
        ]

    def _target(self, entry: Entry, value: Chance, progress: Progress) -> Chance:
        key = entry.node, entry.row, entry.state, float(value)
        if key not in self.known:
            ask = WhatIf(Engine(entry.set_to(self.network, value)), progress)
            try:
                self.known[key] = self.reading(best_beliefs(ask, self.evidence))
            except ImpossibleEvidence:
                self.known[key] = Chance(math.nan, math.nan)
        return self.known[key]


@dataclass(frozen=True)
class Recomputed:
    """Answers as a SharedSensitivity does, with the entries that the `rough` one picks out."""

    rough: SharedSensitivity
    reruns: Reruns

    @property
    def probability(self) -> Chance:
        return self.rough.probability

    def is_at(self, wanted: float) -> bool:
        return _is_near(self.probability, wanted)

    def find(self, place: tuple[Id, int, int]) -> Entry | None:
        entry = self.rough.find(place)
        return self._exact(entry) if entry else None

    def tornado(self, spread: float, most: int) -> list[Swing]:
        """Return up to ten entries that swing the target most, the widest swing first."""
        rough = self.rough.tornado(spread, min(most, _MOST_SWINGS))
        swings = [replace(swing, entry=self._exact(swing.entry)) for swing in rough]
        return sorted(swings, key=lambda swing: -swing.width)

    def changes(self, wanted: float, most: int) -> list[tuple[Entry, Chance]]:
        """Return the entries that alone can bring the target to `wanted`, with their new values."""
        if self.is_at(wanted):
            return []
        changes = []
        for rough, guess in self.rough.changes(wanted, most):
            entry = self._exact(rough)
            new = _solved(entry, guess, wanted)
            if new is not None:
                changes.append((entry, Chance(new)))
        return sorted(changes, key=lambda change: abs(change[1] - change[0].value))

    def _exact(self, entry: Entry) -> Entry:
        step = _STEP * min(entry.value, entry.value.rest)
        low, high = self.reruns.targets([(entry, Chance(entry.value + way * step)) for way in (-1, 1)])
        slope = (high - low) / (2 * step)
        return SharedEntry(entry.node, entry.row, entry.state, entry.value, entry.target, slope, self.reruns)


def _solved(entry: Entry, guess: float, wanted: float) -> float | None:
    """Return the value near the guess at which the target is as wanted, or None if none is found."""
    last = float(entry.value)
    last_miss = entry.target - wanted
    allowance = _NEAR_ENOUGH * abs(last_miss)
    found = None
    for _ in range(_ROUNDS):
        miss = entry.target_at(guess) - wanted
        if _is_near(wanted + miss, wanted):
            return guess
        if abs(miss) <= allowance:
            found = guess
        if math.isnan(miss) or miss == last_miss:
            break
        following = guess - miss * (guess - last) / (miss - last_miss)
        last = guess
        last_miss = miss
        guess = min(max(following, 0.0), 1.0)
    return found


def _is_near(target: float, wanted: float) -> bool:
    return abs(target - wanted) <= _RESOLUTION * min(wanted, 1 - wanted)

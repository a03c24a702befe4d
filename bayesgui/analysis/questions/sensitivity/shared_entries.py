"""Sensitivity in a time model, where one entry serves many steps and moves in all of them together.

The derivatives of its copies add up. But the target is then no ratio of two straight lines, and need not
even keep one direction, so every other figure comes from computing the model with the entry changed.
"""

from collections.abc import Iterator, Set
from dataclasses import dataclass, replace

import numpy as np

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
from bayesgui.analysis.questions.sensitivity.entry_search import least_changes
from bayesgui.analysis.questions.sensitivity.entry_trials import SharedEntry, Trials
from bayesgui.analysis.questions.sensitivity.table_entries import giving_way, side_slopes
from bayesgui.analysis.what_if import WhatIf
from bayesgui.inference.variants import Variants
from bayesgui.model import Evidence, Floats, Id
from bayesgui.model.compile.unrolled import Unrolled
from bayesgui.model.evidence import after_cuts, intervened
from bayesgui.model.tables import rescaled

# A tornado tries every entry, or as many of the steepest as this many cells allow, but at least so many.
_TORNADO_CELLS = 3e8
_FEWEST_TRIED = 60
# Rounding adds up over the steps, so a smaller shift than this share of the target is none.
_LEAST_SHIFT = 1e-10


@dataclass(frozen=True)
class SharedSensitivity:
    """How the probability of one state depends on the entries of a time model's stages."""

    probability: Chance
    entries: list[SharedEntry]
    trials: Trials

    def find(self, place: tuple[Id, int, int]) -> SharedEntry | None:
        """Return the entry at this stage, row and state, or None if it cannot move the target."""
        for entry in self.entries:
            if (entry.node, entry.row, entry.state) == place:
                return entry
        return None

    def is_at(self, wanted: float) -> bool:
        return is_at(self.probability, wanted)

    def anchored(self, now: Chance, factors: Floats, noise: float) -> "SharedSensitivity":
        """Return it with the target and its rest scaled to `now`, and without laws and slopes below noise."""
        trials = replace(self.trials, factors=(float(factors[0]), float(factors[1])), known={})
        entries = [
            replace(entry, target=now, slope=entry.slope * float(factors.prod()), trials=trials)
            for entry in self.entries
            if abs(entry.slope) > noise and entry.value > 0 and entry.value.rest > 0
        ]
        return SharedSensitivity(now, entries, trials)

    def tornado(self, spread: float, most: int) -> list[Swing]:
        """Return the entries that swing the target most, the widest swing first.

        Each entry goes both ways by `spread` times its distance to 0 or 1, whichever is nearer.
        """
        check_spread(spread)
        swings = []
        for entry in self.entries:
            value = entry.value
            if step := spread * min(value, value.rest):
                low = Chance(value - step, value.rest + step)
                swings.append(Swing(entry, low, Chance(value + step, value.rest - step)))
        swings.sort(key=lambda swing: -abs(swing.entry.derivative) * (swing.high - swing.low))
        swings = swings[: max(int(_TORNADO_CELLS / self.trials.variants.cost / 2), _FEWEST_TRIED)]
        self.trials.targets([(swing.entry, end) for swing in swings for end in (swing.low, swing.high)])
        widths = [swing.width for swing in swings]
        least = _LEAST_SHIFT * min(self.probability, self.probability.rest)
        widest = sorted(range(len(swings)), key=lambda i: -widths[i])[:most]
        return [swings[i] for i in widest if widths[i] > least]

    def changes(self, wanted: float, most: int) -> list[tuple[Entry, Chance]]:
        """Return the entries that alone can bring the target to `wanted`, each with its nearest such value.

        The least change comes first. An entry of 0 or 1 usually states a law, so those come last.
        """
        check_wanted(wanted)
        if self.is_at(wanted):
            return []
        changes = least_changes(self.entries, self.trials, self.probability, Chance(wanted), most)
        return [self._readable(entry, new) for entry, new in changes.items()][:most]

    def _readable(self, entry: SharedEntry, new: Chance) -> tuple[Entry, Chance]:
        """Name the other entry of a row of two, if this one would be so near 1 as to be hard to read."""
        if len(self.trials.nodes.drawn[entry.node].states) == 2 and 0 < new.rest < RARE:
            value = Chance(entry.value.rest, entry.value)
            other = replace(entry, state=1 - entry.state, value=value, slope=-entry.slope)
            return other, Chance(new.rest, new)
        return entry, new


def shared_sensitivity(
    ask: WhatIf, evidence: Evidence, target: Id, state: int, nodes: Unrolled, among: Set[Id] | None = None
) -> SharedSensitivity:
    """Return how the target's state depends on the stages of these nodes. Raises BayesError if it is known.

    `ask` may be about a plain twin of them, in which only the tables of the copies `among` these count.
    """
    belief = ask(evidence).of(target)
    check_unknown(ask, evidence, target)
    now = Chance(belief[state], sum_of_others(belief)[state])
    engine = ask.engine.decided(evidence, ask.progress)
    above = after_cuts(engine.nodes.dag, evidence).ancestors([target, *evidence]) - intervened(evidence)
    stages = {}
    for key in above if among is None else above & among:
        stage = nodes.stage_of(key)
        if stage.definition.learnable and len(stage.states) > 1:
            stages[key] = stage.id
    trials = Trials(
        Variants(engine.nodes, evidence, target, stages, among is None), nodes, state, ask.progress
    )

    sides = side_slopes(ask, evidence, target, state, now)
    # Slopes come by copy from the unrolled network, and already added up by stage from the stepper.
    slopes: dict[Id, Floats] = {}
    owners = {key: key for key in stages.values()} if engine.stepper else stages
    for key, stage_id in owners.items():
        slopes[stage_id] = slopes.get(stage_id, 0.0) + np.array([side[key] for side in sides])
    entries = [entry for key in sorted(slopes) for entry in _entries_of(key, slopes[key], now, trials)]
    return SharedSensitivity(now, entries, trials)


def _entries_of(key: Id, slopes: Floats, now: Chance, trials: Trials) -> Iterator[SharedEntry]:
    """Yield a stage's entries, given the slopes of the target's weight and of the rest's in its rows."""
    values = rescaled(trials.nodes.drawn[key].table.rows)
    rests = sum_of_others(values)
    of_target, of_rest = slopes - giving_way(values, rests, slopes)
    rising = of_target * now.rest
    falling = of_rest * now
    derivatives = np.where(
        abs(rising - falling) > NOISE * (abs(rising) + abs(falling)), rising - falling, 0.0
    )
    # A row that no case reaches has no slopes at all, and changing that row cannot lead a case to it.
    matters = np.zeros(values.shape, bool)
    matters[slopes.any(axis=(0, 2))] = True
    if values.shape[1] == 2:  # Both entries are one parameter.
        matters[:, 1] = False
    for row, state in np.argwhere(matters).tolist():
        value = Chance(values[row, state], rests[row, state])
        yield SharedEntry(key, row, state, value, now, float(derivatives[row, state]), trials)

"""An entry that serves many steps, and the trials that work out the target with it changed."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Protocol

import numpy as np

from bayesgui.analysis.questions.chance import Chance, difference, sum_of_others
from bayesgui.analysis.questions.sensitivity.entries import Entry, row_with
from bayesgui.inference.variants import Variants
from bayesgui.model import Floats
from bayesgui.model.compile.unrolled import Unrolled
from bayesgui.progress import Progress, part_of

Trial = tuple[Entry, Chance]


class Tester(Protocol):
    """What works out the target with an entry changed."""

    @property
    def is_costly(self) -> bool: ...

    def targets(self, trials: Sequence[Trial]) -> list[Chance]: ...


@dataclass(frozen=True, eq=False)
class Trials:
    """Works out the target with one entry changed, and remembers it. `factors` weigh it and its rest."""

    variants: Variants
    nodes: Unrolled
    state: int
    progress: Progress
    factors: tuple[float, float] = (1.0, 1.0)
    known: dict[object, Chance] = field(default_factory=dict)
    is_costly: bool = False

    def targets(self, trials: Sequence[Trial]) -> list[Chance]:
        """Return the target's probability in each trial, which is NaN if the evidence is impossible."""
        keys = [(entry.node, entry.row, entry.state, float(value), value.rest) for entry, value in trials]
        new = list(
            {key: trial for key, trial in zip(keys, trials, strict=True) if key not in self.known}.items()
        )
        starts = range(0, len(new), self.variants.chunk_size)
        for turn, start in enumerate(starts):
            chunk = dict(new[start : start + self.variants.chunk_size])
            variants = [(entry.node, self._table_with(entry, value)) for entry, value in chunk.values()]
            beliefs = self.variants.posteriors(variants, part_of(self.progress, turn, len(starts)))
            sides = np.stack([beliefs, sum_of_others(beliefs)], axis=1)[:, :, self.state] * self.factors
            for key, (chosen, rest) in zip(chunk, sides / sides.sum(axis=1, keepdims=True), strict=True):
                self.known[key] = Chance(chosen, rest)
        return [self.known[key] for key in keys]

    def _table_with(self, entry: Entry, value: Chance) -> Floats:
        table = self.nodes.drawn[entry.node].table
        rows = table.rows.copy()
        rows[entry.row] = row_with(rows[entry.row], entry.state, value)
        return table.with_numbers(rows.reshape(table.values.shape), table.review).probabilities


@dataclass(frozen=True, eq=False)
class SharedEntry(Entry):
    """An entry of a stage. Asking for the target at a new value takes inference, so a worker asks first."""

    slope: float
    trials: Tester

    @property
    def is_costly(self) -> bool:
        return self.trials.is_costly

    @property
    def derivative(self) -> float:
        return self.slope

    def targets_at(self, values: Sequence[float]) -> list[Chance]:
        return self.trials.targets([(self, Chance(value)) for value in values])

    def limit_at(self, end: int) -> Chance:
        at_end, nearby = self.targets_at([end, abs(end - 1e-12)])
        return nearby if np.isnan(at_end) else at_end

    def shift_at(self, value: float) -> float:
        return difference(self.target_at(value), self.target)

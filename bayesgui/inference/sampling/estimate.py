"""Beliefs and their margins from the islands sampled so far."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from bayesgui.errors import BayesError
from bayesgui.inference.contraction.arithmetic import TINY
from bayesgui.inference.contraction.factors import Factor
from bayesgui.inference.sampling.particles import Round, Sampler
from bayesgui.inference.triangulation import Progress, Scope
from bayesgui.model import Floats

# Standard errors in a margin: 99% for the islands of one round, by Student's t.
_COVERAGE = 3.0


@dataclass(frozen=True)
class Estimate:
    sampler: Sampler
    allowed: Floats  # 1 for each state that its own finding leaves possible, else 0
    open_: Floats  # the same, but 0 where that leaves a single state
    islands: Floats
    island_evidence: Floats
    rounds: int = 0

    @classmethod
    def begin(
        cls, families: Sequence[Scope], factors: Sequence[Factor], order: Sequence[int], progress: Progress
    ) -> "Estimate":
        tables = [table if weights is None else table * weights for table, weights in factors]
        seen = {v for v, (_, weights) in enumerate(factors) if weights is not None}
        masks = [
            np.ones(table.shape[-1]) if weights is None else np.sign(weights) for table, weights in factors
        ]
        allowed, open_ = np.concatenate(masks), np.concatenate([mask * (mask.sum() > 1) for mask in masks])
        return cls(
            Sampler(families, tables, order, seen, progress),
            allowed,
            open_,
            np.empty((0, len(allowed))),
            np.empty(0),
        )

    def with_another_round(self, progress: Progress) -> "Estimate":
        new = Round(self.sampler, self.rounds, progress)
        evidence = np.concatenate([self.island_evidence, new.log_evidence])
        if evidence.max() == -np.inf:
            raise BayesError("No sampled case fits the evidence, so it may be impossible.")
        return replace(
            self,
            islands=np.concatenate([self.islands, new.beliefs]),
            island_evidence=evidence,
            rounds=self.rounds + 1,
        )

    def log_evidence(self) -> float:
        return float(np.logaddexp.reduce(self.island_evidence) - np.log(len(self.island_evidence)))

    def beliefs(self) -> Floats:
        """Sampling cannot show that a state is impossible, so only a finding makes one 0."""
        return np.where(self.open_, np.clip(self._shares() @ self.islands, TINY, 1), self.allowed)

    def margins(self) -> Floats:
        """From the scatter of the islands, plus an allowance for rare, heavy cases that no island has met."""
        shares, living = self._shares(), self.islands[self.island_evidence > -np.inf]
        effective = 1 / (shares**2).sum()
        scatter = living.std(axis=0, ddof=1) if len(living) > 2 else 1.0
        particles, p = effective * self.sampler.island_size, (shares @ self.islands).clip(0, 1)
        unseen = 2 * np.sqrt(p * (1 - p) / particles) + 20 / particles
        margins: Floats = np.minimum(_COVERAGE * scatter / np.sqrt(effective) + unseen, 1) * self.open_
        return margins

    def _shares(self) -> Floats:
        shares: Floats = np.exp(self.island_evidence - np.logaddexp.reduce(self.island_evidence))
        return shares

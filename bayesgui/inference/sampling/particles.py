"""One round of sampling: independent islands of particles, all advanced by the same NumPy calls.

Particles are drawn parents first, steered by the lookahead and resampled when their weights drift
apart (twisted sequential Monte Carlo). Gibbs sweeps then renew the variety that resampling cost.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from bayesgui.inference.sampling.lookahead import Lookahead
from bayesgui.inference.triangulation import Progress, Scope
from bayesgui.model import Floats

ISLANDS = 16
_GIBBS_SWEEPS = 2
_MOST_STATES_HELD = 30_000_000
States = NDArray[np.int16]


class Sampler:
    def __init__(
        self,
        families: Sequence[Scope],
        tables: Sequence[Floats],
        order: Sequence[int],
        seen: set[int],
        progress: Progress,
    ) -> None:
        """The tables include the evidence, which is on the variables in `seen`."""
        self.families, self.tables = families, tables
        informed = set(seen)
        for v in reversed(order):
            if v in informed:
                informed.update(families[v])
        self.informed = [v for v in order if v in informed]
        self.barren = [v for v in order if v not in informed]
        self.children: dict[int, list[int]] = {v: [] for v in self.informed}
        for v in self.informed:
            for parent in families[v][:-1]:
                self.children[parent].append(v)
        self.lookahead = Lookahead(families, tables, self.informed, progress)
        # A row a state: sums over a few states are far faster down columns of many particles.
        self.columns = [np.ascontiguousarray(table.reshape(-1, table.shape[-1]).T) for table in tables]
        self.island_size = min(max(_MOST_STATES_HELD // ISLANDS // len(tables), 32), 256)


class Round:
    """`beliefs` has a row for each island, and `log_evidence` each island's estimate."""

    def __init__(self, sampler: Sampler, seed: int, progress: Progress) -> None:
        self._sampler, self._rng, self._progress = sampler, np.random.default_rng(seed), progress
        self._count = ISLANDS * sampler.island_size
        self._states: dict[int, States] = {}
        self._found: dict[int, Floats] = {}
        self.log_evidence = np.zeros(ISLANDS)
        with np.errstate(divide="ignore", under="ignore"):
            self._draw_informed()
            for sweep in range(_GIBBS_SWEEPS):
                for v in sampler.informed:
                    progress(0.4 + 0.5 * sweep / _GIBBS_SWEEPS)
                    self._settle(v, self._given_the_rest(v))
            for v in sampler.barren:
                progress(0.9)
                self._settle(v, self._given_parents(v))
        self.beliefs = np.concatenate([self._found[v] for v in range(len(sampler.tables))]).T

    def _draw_informed(self) -> None:
        sampler, ahead = self._sampler, self._sampler.lookahead
        weights = np.zeros(self._count)
        # Only states that a later variable needs follow each resampling; the rest are traced back at the end.
        history: list[tuple[int, States] | NDArray[np.intp]] = []
        for done, v in enumerate(sampler.informed):
            self._progress(0.4 * done / len(sampler.informed))
            favour = ahead.favour[v]
            chances = self._given_parents(v) * np.exp(np.maximum(favour - favour.max(), -600))[:, None]
            weights += np.log(chances.sum(axis=0)) + favour.max()
            for parent, hint in zip(sampler.families[v][:-1], ahead.hints[v], strict=True):
                weights -= np.log(hint).take(self._states[parent])
                if sampler.children[parent][-1] == v:
                    del self._states[parent]
            history.append((v, drawn := self._draw(chances)))
            if sampler.children[v]:
                self._states[v] = drawn
            if (survivors := self._resample(weights, force=v == sampler.informed[-1])) is not None:
                history.append(survivors)
                self._states = {key: states.take(survivors) for key, states in self._states.items()}
                weights[:] = 0
        lineage = np.arange(self._count)
        for event in reversed(history):
            if isinstance(event, tuple):
                self._states[event[0]] = event[1].take(lineage)
            else:
                lineage = event.take(lineage)

    def _resample(self, log_weights: Floats, force: bool) -> NDArray[np.intp] | None:
        size, by_island = self._sampler.island_size, log_weights.reshape(ISLANDS, -1)
        peaks = by_island.max(axis=1, keepdims=True)
        alive = peaks > -np.inf
        weights = np.exp(np.where(alive, by_island - np.where(alive, peaks, 0), 0))
        sums = weights.sum(axis=1, keepdims=True)
        if not force and (sums[:, 0] ** 2 / (weights**2).sum(axis=1)).mean() > size / 2:
            return None
        self.log_evidence += (peaks + np.log(sums / size))[:, 0]
        offspring = np.floor(
            weights.cumsum(axis=1) / sums * size + self._rng.uniform(1e-9, 1 - 1e-9, (ISLANDS, 1))
        )
        return np.arange(self._count).repeat(np.diff(offspring, prepend=0).astype(np.intp).ravel())

    def _position(self, scope: Scope, without: int = -1) -> tuple[NDArray[np.intp], int]:
        """Each particle's place in a table, with `without` in its first state; and that one's stride."""
        position, stride, own_stride = np.zeros(self._count, dtype=np.intp), 1, 0
        for v in reversed(scope):
            if v == without:
                own_stride = stride
            else:
                position += self._states[v] * np.intp(stride)
            stride *= self._sampler.tables[v].shape[-1]
        return position, own_stride

    def _given_parents(self, v: int) -> Floats:
        return self._sampler.columns[v].take(self._position(self._sampler.families[v][:-1])[0], axis=1)

    def _given_the_rest(self, v: int) -> Floats:
        sampler = self._sampler
        logs = np.log(self._given_parents(v))
        for child in sampler.children[v]:
            position, stride = self._position(sampler.families[child], without=v)
            logs += np.log(sampler.tables[child].take(position + stride * np.arange(len(logs))[:, None]))
        chances: Floats = np.exp(logs - np.maximum(logs.max(axis=0), -1e300))
        return chances

    def _settle(self, v: int, chances: Floats) -> None:
        """Averaging the chances is more exact than counting the states drawn from them."""
        chances /= np.maximum(chances.sum(axis=0), 1e-300)
        self._found[v] = chances.reshape(len(chances), ISLANDS, -1).mean(axis=2)
        self._states[v] = self._draw(chances)

    def _draw(self, chances: Floats) -> States:
        left = self._rng.random(self._count) * chances.sum(axis=0)
        states = np.zeros(self._count, dtype=np.int16)
        for row in chances[:-1]:
            left -= row
            states += left >= 0
        return states

"""Estimates from several randomly shifted lattices, whose scatter gives the margins."""

import math
from contextlib import suppress
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bayesgui.formulas.special import special
from bayesgui.inference.quantities.curve import Curve, certain
from bayesgui.inference.quantities.gaussian.posterior import Posterior
from bayesgui.inference.quantities.sampling.cases import Cases
from bayesgui.inference.quantities.sampling.lattice import ROOTS, lattice_scores
from bayesgui.inference.quantities.sampling.proposal import TooFewCases, adapted
from bayesgui.inference.quantities.sampling.recipe import Recipe
from bayesgui.inference.quantities.sampling.tally import LATTICES, Tally, margin, ratio
from bayesgui.inference.quantities.sampling.target import NoPivot, Target
from bayesgui.inference.quantities.solution import Method, OutOfReach, Solution
from bayesgui.inference.variables import Variables
from bayesgui.model import Evidence, Floats, Id, Nodes
from bayesgui.progress import Progress

_FLOATS_AT_ONCE = 3_000_000
_MOST_AT_ONCE = 16_384
_SECONDS_PER_DRAW = 7e-8
# An answer needs cases that are worth at least this many of equal weight.
FEWEST_EFFECTIVE = 300
# A score s is drawn as s + this × s⁵, which takes a few cases far into each tail at little cost.
_STRETCH = 0.0025
_FAR_SCORE = 5.2
_MOST_UNDEFINED = 0.01


class Batch(NamedTuple):
    """Whole cases. Those at the places in `kept` count, with these log weights."""

    cases: Cases
    kept: NDArray[np.intp]
    logs: Floats
    undefined_logs: Floats  # These are of the cases that were left out because a formula had no value.


class Sampler:
    """Draws weighted cases given the evidence. It raises OutOfReach, as its methods do.

    `core` is the exact posterior of the network's linear part, if there is one.
    """

    def __init__(
        self,
        nodes: Nodes,
        variables: Variables,
        evidence: Evidence,
        core: Posterior | None,
        progress: Progress,
    ) -> None:
        self.target = _target(nodes, variables, evidence, core)
        self.recipe = self.target.recipe
        self._proposal = adapted(self.target, progress)
        width = self.target.score_count + len(self.recipe.sources) + 2
        self.batch_size = min(max(_FLOATS_AT_ONCE // width, 256), _MOST_AT_ONCE)
        findings = len(self.recipe.observations) + len(self.recipe.likelihoods)
        work = self.target.score_count + self.recipe.work + findings + 2
        # Working a case out again takes a small part of the time that drawing and tallying it does.
        self.seconds_per_case = _SECONDS_PER_DRAW * work * (1 + self.target.evaluations // 5)

    def size_within(self, seconds: float) -> int:
        """Return the greatest size of lattice that takes about this long or less, or else the least size."""
        affordable = [size for size in ROOTS if size * LATTICES * self.seconds_per_case <= seconds]
        return max(affordable, default=min(ROOTS))

    def batch(self, scores: Floats, log_weights: Floats | float = 0.0) -> Batch:
        """Return the cases for these standard normal scores. There is one more row than the target takes."""
        moved, logs = self._proposal.drawn(scores[:-1], special().ndtr(scores[-1]))
        cases, weighed, is_defined = self.target.completed(moved)
        logs += weighed + log_weights
        kept = np.flatnonzero((logs > -np.inf) & (is_defined > 0))
        return Batch(cases, kept, logs[kept], logs[is_defined == 0])

    @np.errstate(all="ignore")  # Values near the largest float overflow, and then have no mean.
    def solution(self, size: int, progress: Progress, seed: int = 0) -> Solution:
        """Return the estimate from lattices of this size."""
        rng = np.random.default_rng([size, seed])
        rows = self.target.score_count + 1
        trial, _ = self._stretched(rng.standard_normal((rows, min(4 * size, self.batch_size))))
        if not len(trial.kept):
            raise TooFewCases
        totals = _Totals(self.recipe, trial)
        for lattice in range(LATTICES):
            shifts = rng.random(rows)
            for start in range(0, size, self.batch_size):
                progress((lattice + start / size) / LATTICES)
                totals.add(
                    lattice, *self._stretched(lattice_scores(size, shifts, start, start + self.batch_size))
                )
        return totals.solution(size)

    def _stretched(self, scores: Floats) -> tuple[Batch, NDArray[np.intp]]:
        """Return cases that reach far into the tails, and the places among those kept of the furthest."""
        squares = scores * scores
        growth = squares * squares * (_STRETCH * min(1, math.sqrt(40 / len(scores))))
        stretched = scores * (1 + growth)
        stretched_squares = stretched * stretched
        logs = (squares - stretched_squares).sum(axis=0) / 2 + np.log((1 + 5 * growth).prod(axis=0))
        batch = self.batch(stretched.clip(-30, 30), logs)
        far = np.flatnonzero(stretched_squares.max(axis=0)[batch.kept] > _FAR_SCORE**2)
        return batch, far


def _target(nodes: Nodes, variables: Variables, evidence: Evidence, core: Posterior | None) -> Target:
    """Return a target that uses the core, unless that takes the draws that a formula must be solved for."""
    if core and core.score_count:
        with suppress(NoPivot):
            return Target(Recipe(nodes, variables, evidence, core.part.entered), core, may_search=False)
    return Target(Recipe(nodes, variables, evidence, set()), None, may_search=True)


class _Totals:
    """The weights that each lattice has given to each state and to each quantity's cells."""

    def __init__(self, recipe: Recipe, trial: Batch) -> None:
        self._recipe = recipe
        self._scale = float(trial.logs.max())
        weights = np.exp(trial.logs - self._scale)
        self._tallies = {
            key: Tally(trial.cases.of(term)[trial.kept], weights)
            for key, term in recipe.values.items()
            if term.name != "number"
        }
        sizes = recipe.variables.sizes
        uncertain = [v for v in range(len(recipe.nodes)) if recipe.states[v].name != "number"]
        self._states = {variable: np.zeros((LATTICES, sizes[variable])) for variable in uncertain}
        self._weights = np.zeros(LATTICES)
        self._squares = 0.0
        self._undefined = 0.0

    def add(self, lattice: int, batch: Batch, far: NDArray[np.intp]) -> None:
        cases, kept, logs, undefined_logs = batch
        if not len(kept):
            return
        if logs.max() > self._scale + 100:
            raise TooFewCases  # One case outweighs all those of the trial.
        weights = np.exp(logs - self._scale)
        self._weights[lattice] += weights.sum()
        self._squares += weights @ weights
        rows = kept if len(kept) < len(cases) else slice(None)
        with np.errstate(all="ignore"):
            self._undefined += np.exp(undefined_logs - self._scale).sum()
            for key, tally in self._tallies.items():
                tally.add(lattice, cases.of(self._recipe.values[key])[rows], weights, far)
        for variable, totals in self._states.items():
            states = cases.of(self._recipe.states[variable])[rows].astype(np.intp)
            totals[lattice] += np.bincount(states, weights, totals.shape[1])

    def solution(self, size: int) -> Solution:
        total = self._weights.sum()
        if self._undefined > _MOST_UNDEFINED * total:
            raise OutOfReach("Given these findings, a formula has no value in too many cases.")
        if total**2 <= FEWEST_EFFECTIVE * self._squares:
            raise TooFewCases
        # What none of n cases shows has a chance below 4.6 / n, 99 times in 100.
        unseen = 4.6 * self._squares / total**2
        recipe = self._recipe
        curves: dict[Id, Curve] = {key: certain(term.number) for key, term in recipe.values.items()}
        with np.errstate(all="ignore"):
            curves |= {key: tally.curve(unseen) for key, tally in self._tallies.items()}
        beliefs = []
        margins = []
        for variable, (key, node) in enumerate(recipe.nodes.items()):
            if variable in self._states:
                belief, scatter = ratio(self._states[variable], self._weights)
                finding = recipe.evidence.get(key)
                is_possible = np.array(finding.weights) > 0 if finding else True
                beliefs.append(belief)
                margins.append(np.where(is_possible, np.hypot(scatter, unseen), 0.0))
            else:
                beliefs.append(np.eye(len(node.states))[int(recipe.states[variable].number)])
                margins.append(np.zeros(len(node.states)))
        log_evidence = self._scale + math.log(total / size / LATTICES)
        log_margin = float(margin(self._weights) / self._weights.mean())
        return Solution(Method.SAMPLING, beliefs, margins, curves, log_evidence, log_margin)

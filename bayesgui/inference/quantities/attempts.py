"""The ways to answer one query, and how much each is allowed to cost."""

import math
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import cached_property

from bayesgui.formulas.tree import Draw, Input, parts, results
from bayesgui.inference.quantities.compiler import compiled
from bayesgui.inference.quantities.extrapolation import extrapolated
from bayesgui.inference.quantities.gaussian.block import BeyondAlgebra
from bayesgui.inference.quantities.gaussian.part import LinearPart
from bayesgui.inference.quantities.gaussian.posterior import Posterior
from bayesgui.inference.quantities.merging import merged
from bayesgui.inference.quantities.rare_states import with_rare_states
from bayesgui.inference.quantities.rounds import Rounds
from bayesgui.inference.quantities.sampling.sampler import Sampler
from bayesgui.inference.quantities.solution import OutOfReach, Solution
from bayesgui.inference.quantities.tables import TooWide
from bayesgui.inference.variables import Variables
from bayesgui.model import Evidence, Id, Nodes
from bayesgui.model.evidence import intervened
from bayesgui.progress import Progress

_ROUNDS_IN_AN_ANSWER = 4
# Grids that reach into these tails have several times the cells, and take this many times as long.
_HEAVY_TAILED = ("Cauchy", "HalfCauchy", "Pareto")
_HEAVY_TAIL_COST = 4
_MOST_RARE_STATES_ON_GRIDS = 6
_MOST_RARE_STATES_SAMPLED = 3


class Attempts:
    """Solves for one set of findings. It and its methods raise Impossible, and its methods OutOfReach too.

    `exact` has the beliefs of the network's linear part, if that takes in all the findings.
    """

    def __init__(self, nodes: Nodes, variables: Variables, evidence: Evidence, progress: Progress) -> None:
        self.nodes = nodes
        self.evidence = evidence
        self._variables = variables
        self._core = self._linear_posterior(evidence, progress)
        self._sampler: Sampler | OutOfReach | None = None
        self._grid_seconds: dict[int, float] = {}
        self.exact: Solution | None = None
        if self._core and self._core.part.has_all_findings:
            with suppress(BeyondAlgebra):
                self.exact = self._core.solution(progress)

    @cached_property
    def observes_a_loop(self) -> bool:
        """Whether an observed formula, without noise, has some quantity in it twice at any remove.

        The answer then lies along a thin line through the cells, where intervals can err without showing it.
        """
        nodes = self.nodes
        known = {key for key, finding in self.evidence.items() if finding.value is not None}
        for key in known - intervened(self.evidence):
            if not nodes[key].is_quantity:
                continue
            if all(isinstance(result, Draw) for result in results(nodes[key].formula.as_one)):
                continue
            seen: set[Id] = set()
            waiting = [key]
            while waiting:
                node = nodes[waiting.pop()]
                used = [
                    node.parents[part.axis] for part in parts(node.formula.as_one) if isinstance(part, Input)
                ]
                for parent in used:
                    if parent in seen:
                        return True
                    if nodes[parent].is_quantity and parent not in known:
                        seen.add(parent)
                        waiting.append(parent)
        return False

    def grid_seconds(self, cells: int) -> float:
        """Return about how long an answer takes with this many cells in each grid."""
        if self._rounds is None:
            return math.inf
        if cells not in self._grid_seconds:
            seconds = _ROUNDS_IN_AN_ANSWER * self._rounds.cost(cells)
            self._grid_seconds[cells] = seconds * _HEAVY_TAIL_COST if self._has_heavy_tails else seconds
        return self._grid_seconds[cells]

    def on_grids(self, cells: int, progress: Progress) -> Solution:
        if self._rounds is None:
            raise TooWide

        def solved(rounds: Rounds) -> Solution:
            fine = rounds.finer(rounds.settled(max(cells // 2, 24), progress), cells, progress)
            return extrapolated(self.nodes, rounds, fine, rounds.coarser(fine, progress))

        def supposing(evidence: Evidence) -> Solution:
            return solved(Rounds(compiled(self.nodes, self._variables, evidence)))

        # Each rare state takes as long again.
        most = min(int(3 / self.grid_seconds(cells)) + 1, _MOST_RARE_STATES_ON_GRIDS)
        return self._with_rare_states(solved(self._rounds), supposing, most)

    def sampled(self, seconds: float, aims: bool, progress: Progress) -> Solution:
        """Sample for about this long. If it `aims`, rare states get further cases of their own."""
        sampler = self._prepared_sampler(progress)
        solution = sampler.solution(sampler.size_within(seconds), progress)

        def supposing(evidence: Evidence) -> Solution:
            core = self._linear_posterior(evidence, progress)
            aimed = Sampler(self.nodes, self._variables, evidence, core, progress)
            return aimed.solution(aimed.size_within(seconds / 4), progress)

        most = _MOST_RARE_STATES_SAMPLED if aims else 0
        return self._with_rare_states(solution, supposing, most)

    def _with_rare_states(
        self, solution: Solution, solve: Callable[[Evidence], Solution], most: int
    ) -> Solution:
        """Return the solution with better chances for its rare states, and with all that is known exactly."""
        if self.exact is None:
            return with_rare_states(self.nodes, self.evidence, solution, solve, most, self.nodes.keys())
        margins = zip(self.nodes, self.exact.margins, strict=True)
        inexact = {key for key, margin in margins if margin.any()}
        solution = with_rare_states(self.nodes, self.evidence, solution, solve, most, inexact)
        return replace(merged(self.nodes, self.exact, solution), method=solution.method)

    def _prepared_sampler(self, progress: Progress) -> Sampler:
        """Return the sampler, which adapts only once. If it could not, raise the same error again."""
        if self._sampler is None:
            try:
                self._sampler = Sampler(self.nodes, self._variables, self.evidence, self._core, progress)
            except OutOfReach as error:
                self._sampler = error
        if isinstance(self._sampler, OutOfReach):
            raise self._sampler
        return self._sampler

    def _linear_posterior(self, evidence: Evidence, progress: Progress) -> Posterior | None:
        try:
            return Posterior(LinearPart(self.nodes, self._variables, evidence), progress)
        except BeyondAlgebra:
            return None

    @cached_property
    def _rounds(self) -> Rounds | None:
        try:
            return Rounds(compiled(self.nodes, self._variables, self.evidence))
        except TooWide:
            return None

    @cached_property
    def _has_heavy_tails(self) -> bool:
        formulas = (node.formula for node in self.nodes.values() if not node.definition.has_table)
        everything = (part for formula in formulas for part in parts(formula.as_one))
        return any(isinstance(part, Draw) and part.name in _HEAVY_TAILED for part in everything)

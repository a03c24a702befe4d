"""Solving a program on grids, and moving the edges until the answer stays put."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial

import numpy as np

from bayesgui.formulas.tree import Number
from bayesgui.inference.contraction.arithmetic import LOGARITHMIC, UNGUARDED
from bayesgui.inference.contraction.factors import Factor
from bayesgui.inference.contraction.plan import Plan
from bayesgui.inference.contraction.run import Contraction
from bayesgui.inference.quantities.grid import Grid, of_atoms
from bayesgui.inference.quantities.program import Program, Step
from bayesgui.inference.quantities.regridding import LONG_TAILS, Posterior, Regridder, Tails, prior_samples
from bayesgui.inference.quantities.solution import Impossible, OutOfReach
from bayesgui.inference.quantities.tables import StepTable, TooWide
from bayesgui.inference.triangulation import triangulate
from bayesgui.model import Floats
from bayesgui.progress import Progress, unwatched

# The first grids reach this far into each draw. If the evidence is then impossible, they reach further.
_REACHES = (7.0, 15.0, 36.0)
_MOST_ROUNDS = 16
# After so many, the grids get more cells, and a belief that only wavers counts as settled.
_STRICT_ROUNDS = 7
# The rounds have settled when no quantile moves by more than this share of its quantity's spread.
_SETTLED = 0.08
_WATCHED_SHARES = np.array([0.02, 0.16, 0.5, 0.84, 0.98])
_LEEWAY = np.array([3, 1, 1, 1, 3])
# A belief that has shrunk to this share of its prior's spread is a single value.
_COLLAPSED = 1e-7
# With a junction tree of fewer cells, searching for a better one would take longer than it saves.
_SMALL_ENOUGH_TREE = 20_000_000
_MOST_INTERMEDIATE_CELLS = 40_000_000
_SMALLEST_TOTAL = math.log(1e-230)


@dataclass(frozen=True)
class Round:
    """The posterior of every variable on one set of grids."""

    grids: Mapping[int, Grid]
    beliefs: Mapping[int, Floats]
    log_evidence: float

    def posterior(self, variable: int) -> Posterior:
        return Posterior(self.grids[variable], self.beliefs[variable])


class Rounds:
    """Solves one program. Its methods raise Impossible, or OutOfReach."""

    def __init__(self, program: Program) -> None:
        self.program = program
        families = program.families
        triangulation = triangulate(families, self._sizes_at(64), _SMALL_ENOUGH_TREE, unwatched)
        if triangulation is None:
            raise TooWide
        self._order = triangulation.order
        self._samples = prior_samples(program)
        self._roots: dict[
            int, StepTable
        ] = {}  # A step without inputs spreads its result alike in every round.

    def cost(self, cells: int) -> float:
        """Return about how many seconds one round takes, with this many cells in each grid."""
        plan = Plan(self.program.families, self._sizes_at(cells), self._order)
        products = sum(math.prod(step.a.matrices) * step.b.matrices[2] for step in plan.steps)
        return (sum(plan.cells) * 1e-8 + products * 2e-10) + len(self.program.steps) * 4e-4

    def least_spread(self, variable: int) -> float:
        """Return the spread below which a variable counts as having one value."""
        sample = np.sort(self._samples[variable][np.isfinite(self._samples[variable])])
        return (
            _COLLAPSED * float(sample[len(sample) * 3 // 4] - sample[len(sample) // 4])
            if len(sample)
            else 0.0
        )

    def settled(self, cells: int, progress: Progress) -> Round:
        """Return a round whose grids, of about this many cells, fit its own posteriors."""
        last = self._first(cells, progress)
        for count in range(_MOST_ROUNDS):
            is_late = count >= _STRICT_ROUNDS
            regridder = Regridder(self.program, 2 * cells if is_late else cells, self._samples)
            new = self._following(last, regridder, progress)
            if not regridder.is_short and not self._has_moved(last, new, is_late):
                return new
            last = new
        raise OutOfReach("The intervals did not settle.")

    def finer(self, last: Round, cells: int, progress: Progress, tails: Tails = LONG_TAILS) -> Round:
        return self._following(last, Regridder(self.program, cells, self._samples, tails), progress)

    def coarser(self, last: Round, progress: Progress) -> Round:
        """Return the round with every other edge of the last."""
        return self._solved(lambda step, _: last.grids[step.variable].coarser(), progress)

    def _sizes_at(self, cells: int) -> list[int]:
        program = self.program
        sizes = dict(program.sizes)
        for step in program.steps:
            if step.is_continuous:
                is_drawn = not all(isinstance(case, Number) for case in step.cases)
                sizes[step.variable] = cells if is_drawn else len(set(step.cases))
        return [sizes[variable] for variable in range(len(sizes))]

    def _first(self, cells: int, progress: Progress) -> Round:
        regridder = Regridder(self.program, cells, self._samples)
        for score in _REACHES:
            try:
                return self._solved(partial(regridder.first, score=score), progress)
            except Impossible:
                if score == _REACHES[-1]:
                    raise
        raise Impossible

    def _following(self, last: Round, regridder: Regridder, progress: Progress) -> Round:
        return self._solved(
            lambda step, table: regridder.next(step, table, last.posterior(step.variable)), progress
        )

    def _has_moved(self, last: Round, new: Round, is_lenient: bool) -> bool:
        uncertain = [v for v in self.program.variables_of.values() if not new.grids[v].is_atom.all()]
        spread = [v for v in uncertain if not _is_one_value(new.posterior(v), self.least_spread(v))]
        # Two findings that fix the same value have an endless density, which no grid settles on.
        if abs(new.log_evidence - last.log_evidence) > 0.2 and len(spread) == len(uncertain):
            return True
        leeway = _LEEWAY * (4 if is_lenient else 1)
        return any(_differ(last.posterior(variable), new.posterior(variable), leeway) for variable in spread)

    def _solved(self, grid_for: Callable[[Step, StepTable], Grid], progress: Progress) -> Round:
        program = self.program
        grids: dict[int, Grid] = {}
        factors = {variable: factor for variable, (_, factor) in program.tables.items()}
        log_scale = 0.0
        for step in program.steps:
            progress(0.0)
            variable = step.variable
            with np.errstate(all="ignore"):
                table = self._roots.get(variable) or StepTable(step, program.sizes, grids)
                if not step.inputs:
                    self._roots[variable] = table
                if step.observed is not None:
                    likelihood, scale = table.likelihood()
                    factors[variable] = likelihood, None
                    log_scale += scale
                    grids[variable] = of_atoms(np.array([step.observed]))
                elif step.bands:
                    weights = program.weights.get(variable)
                    factors[variable] = table.in_bands(), None if weights is None else np.array(weights)
                else:
                    grid = grids[variable] = grid_for(step, table)
                    factors[variable] = (
                        table.on(grid, variable not in program.informed),
                        self._within(variable, grid),
                    )
        beliefs, log_total = self._contracted(factors, progress)
        for variable in program.informed.intersection(grids):
            _check_within_floats(factors[variable][0], beliefs[variable])
        return Round(grids, beliefs, log_total + log_scale)

    def _within(self, variable: int, grid: Grid) -> Floats | None:
        """Return the weights of a variable's cells, if it is known to lie in a range."""
        if variable not in self.program.ranges:
            return None
        low, high = self.program.ranges[variable]
        return np.asarray((grid.middles > low) & (grid.middles <= high), dtype=float)

    def _contracted(self, factors: dict[int, Factor], progress: Progress) -> tuple[dict[int, Floats], float]:
        sizes = [factors[variable][0].shape[-1] for variable in range(len(factors))]
        plan = Plan(self.program.families, sizes, self._order)
        if plan.intermediate_cells > _MOST_INTERMEDIATE_CELLS:
            raise TooWide
        # A product that underflows is too small to matter, unless the total is, and that is checked.
        contraction = Contraction(plan, UNGUARDED)
        totals = contraction.forwards(factors, progress)
        if min(totals) < _SMALLEST_TOTAL:
            contraction = Contraction(plan, LOGARITHMIC)
            totals = contraction.forwards(factors, progress)
        if min(totals) == -math.inf:
            raise Impossible
        beliefs = contraction.beliefs(progress)
        return {variable: belief / belief.sum() for variable, belief in beliefs.items()}, math.fsum(totals)


def _is_one_value(posterior: Posterior, least_spread: float) -> bool:
    quantiles = posterior.grid.quantiles(posterior.chances, _WATCHED_SHARES)
    return bool(quantiles[-1] - quantiles[0] <= max(least_spread, 1e-10 * abs(quantiles[2])))


def _differ(last: Posterior, new: Posterior, leeway: Floats) -> bool:
    """Return True if some quantile has moved, and not just across a gap that holds no chance."""
    before, after = (grid.quantiles(chances, _WATCHED_SHARES) for grid, chances in (last, new))
    width = after[-1] - after[0]
    has_shifted = abs(after - before) > _SETTLED * width / 2 * leeway
    return bool(
        (
            has_shifted & (abs(last.grid.at_most(last.chances, after) - _WATCHED_SHARES) > 0.015 * leeway[2])
        ).any()
    )


def _check_within_floats(table: Floats, belief: Floats) -> None:
    """Raise OutOfReach if the belief has been pushed to where the prior is about to underflow."""
    if table[..., int(belief.argmax())].max() < 1e-250:
        raise OutOfReach("The findings lie too far out in a tail for a belief to be worked out.")

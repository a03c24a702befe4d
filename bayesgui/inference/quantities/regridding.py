"""Where a variable's edges go: at first by a sample of the prior, and then by the last posterior."""

import math
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from bayesgui.formulas.evaluation import evaluate
from bayesgui.formulas.special import special
from bayesgui.formulas.tree import Input
from bayesgui.inference.quantities.grid import Grid, of_atoms, of_intervals, of_whole_numbers
from bayesgui.inference.quantities.program import Program, Step
from bayesgui.inference.quantities.solution import Impossible
from bayesgui.inference.quantities.tables import StepTable
from bayesgui.model import Floats
from bayesgui.model.numeric import Span

_SAMPLE_SIZE = 400
# The shares of the edges that go by the cube root of the density, by normal scores, and where they were.
_BY_DENSITY, _BY_SCORES, _AS_BEFORE = 0.52, 0.46, 0.02
# No cell is more than this many times as wide as its neighbour.
_GRADING = 4.0
_MOST_LEVERAGE = 1e3
_TOO_RARE_FOR_AN_SD = 1e-7
# With more weight than this in its last cell, a grid may be too short.
_PRESSING = 1e-4
_MOST_ATOMS_ALONE = 130
_MOST_ATOMS_AMONG_INTERVALS = 30
_LARGEST = 1e140


class Tails(NamedTuple):
    """How far out a grid spends its cells, as a normal score, and the weight of a tail that is cut off.

    The weight of a cell is its chance, and more where it is far out.
    """

    furthest_score: float
    negligible: float


LONG_TAILS = Tails(7.0, 1e-8)
SHORT_TAILS = Tails(4.0, 1e-4)


class Posterior(NamedTuple):
    grid: Grid
    chances: Floats


def prior_samples(program: Program) -> dict[int, Floats]:
    """Return values of each continuous variable that cover its prior, with rare cases made common."""
    rng = np.random.default_rng(0)
    scores = special().ndtri((np.arange(_SAMPLE_SIZE) + 0.5) / _SAMPLE_SIZE)
    # Widening shifts a long sum of skewed terms, so the cases run from as they are to more than widened.
    widening = np.linspace(0.4, 2.2, _SAMPLE_SIZE).clip(1)
    samples: dict[int, Floats] = {}
    for step in program.steps:
        if step.observed is not None:
            samples[step.variable] = np.full(_SAMPLE_SIZE, step.observed)
        if not step.is_continuous:
            continue
        values = samples[step.variable] = np.empty(_SAMPLE_SIZE)
        cases = list(dict.fromkeys(step.cases))
        shares = np.array_split(rng.permutation(_SAMPLE_SIZE), min(len(cases), _SAMPLE_SIZE))
        for case, rows in zip(cases, shares, strict=False):
            inputs = {Input(variable): samples[variable][rows] for variable in step.inputs}
            values[rows] = evaluate(case, inputs.__getitem__, (widening * rng.permutation(scores))[rows].copy)  # type: ignore[arg-type]
    return samples


class Regridder:
    """Makes each variable's grid of about `cells` cells.

    `is_short` notes that one of them had to be widened.
    """

    def __init__(
        self, program: Program, cells: int, samples: Mapping[int, Floats], tails: Tails = LONG_TAILS
    ) -> None:
        self._tails = tails
        self._program = program
        self._samples = samples
        self._cells = cells
        self.is_short = False

    def first(self, step: Step, table: StepTable, score: float) -> Grid:
        """Return a grid for the prior, which reaches as far as this normal score in every draw."""
        if grid := self.if_few_values(step, table):
            return grid
        low, high = self._limits(step, table, score)
        sample = self._samples[step.variable]
        sample = sample[(sample > low) & (sample < high)]
        if len(table.atoms) and not step.is_whole:
            sample = sample[~np.isin(sample, self._atoms(step, table))]
        if len(sample) < 8:
            inner = np.linspace(low, high, self._cells)
        else:
            inner = np.sort(sample)[np.linspace(0, len(sample) - 1, self._cells - 4).astype(int)]
        return self.finished(step, table, np.concatenate([[low], inner, [high]]))

    def next(self, step: Step, table: StepTable, last: Posterior) -> Grid:
        """Return a grid that is fine where the last posterior lay, and that leaves out where it did not."""
        if grid := self.if_few_values(step, table):
            return grid
        limits = self._limits(step, table, math.inf)
        grid, chances = last
        if not step.is_whole:
            chances = np.where(grid.is_atom, 0.0, chances)
        total = chances.sum()
        if total < 1e-12:
            # The atoms have all the chance, so the intervals can lie anywhere.
            return self.finished(step, table, grid.edges[[0, -1]])
        chances = chances / total
        leverage = _leverage(grid, chances)
        weights = chances * np.minimum(leverage, _MOST_LEVERAGE)
        first = int(np.searchsorted(weights.cumsum(), self._tails.negligible))
        stop = len(grid) - int(np.searchsorted(weights[::-1].cumsum(), self._tails.negligible))
        edges = _shared_out(
            grid.edges[first : stop + 1],
            chances[first:stop],
            leverage[first:stop],
            self._cells - 2,
            self._tails.furthest_score,
        )
        # A further cell at each end shows whether the belief presses on it.
        below, above = 2 * (edges[1] - edges[0]), 2 * (edges[-1] - edges[-2])
        span = edges[-1] - edges[0]
        if weights[0] > _PRESSING and limits[0] < edges[0] - 1e-3 * below:
            below = max(below, 2 * span)
            self.is_short = True
        if weights[-1] > _PRESSING and limits[1] > edges[-1] + 1e-3 * above:
            above = max(above, 2 * span)
            self.is_short = True
        edges = np.concatenate(
            [[edges[0] - max(below, step.is_whole)], edges, [edges[-1] + max(above, step.is_whole)]]
        )
        if edges[-1] <= limits[0] or edges[0] >= limits[1]:
            self.is_short = True
            return self.first(step, table, 7.0)
        return self.finished(step, table, edges.clip(*limits))

    def _range(self, step: Step) -> Span:
        return self._program.ranges.get(step.variable, (-math.inf, math.inf))

    def _atoms(self, step: Step, table: StepTable) -> Floats:
        """Return the atoms that get cells of their own. Of too many, those are 0 and the commonest."""
        low, high = self._range(step)
        atoms = table.atoms[(table.atoms > low) & (table.atoms <= high)]
        if len(atoms) <= _MOST_ATOMS_AMONG_INTERVALS:
            return atoms
        sample = np.sort(self._samples[step.variable])
        counts = np.searchsorted(sample, atoms, "right") - np.searchsorted(sample, atoms)
        counts[atoms == 0] += len(sample)
        commonest = np.argsort(-counts, kind="stable")[:_MOST_ATOMS_AMONG_INTERVALS]
        return np.sort(atoms[commonest[counts[commonest] > 1]])

    def if_few_values(self, step: Step, table: StepTable) -> Grid | None:
        """Return a cell for each value, if the variable has only a few. No evidence bears on that grid."""
        if not table.is_only_atoms or not 0 < len(table.atoms) <= _MOST_ATOMS_ALONE:
            return None
        return (
            of_atoms(np.unique(np.ceil(table.atoms - 0.5)), 0.5) if step.is_whole else of_atoms(table.atoms)
        )

    def _limits(self, step: Step, table: StepTable, score: float) -> Span:
        """Return the range that the intervals can need. It may be empty if the atoms have all the chance."""
        least, most = table.reach(score)
        if len(table.atoms) > _MOST_ATOMS_AMONG_INTERVALS or (step.is_whole and len(table.atoms)):
            slack = 1e-9 * float(np.ptp(table.atoms))
            least, most = min(least, table.atoms[0] - slack), max(most, table.atoms[-1] + slack)
        if least > most:
            least, most = 0.0, 1.0  # It has no value anywhere.
        low, high = self._range(step)
        if step.is_whole:
            least, most = np.floor(least + 0.5) - 0.5, np.ceil(most - 0.5) + 0.5
            low, high = np.floor(low) + 0.5, np.floor(high) + 0.5
        if max(least, low) >= min(most, high):
            if least < most and not len(self._atoms(step, table)):
                raise Impossible
            return least - 1e-9 * abs(least) - 1e-100, most + 1e-9 * abs(most) + 1e-100
        return max(least, low, -_LARGEST), min(most, high, _LARGEST)

    def finished(self, step: Step, table: StepTable, edges: Floats) -> Grid:
        """Return the grid with these edges, graded, and with the variable's pins and atoms."""
        # People ask for the chance of a loss, so 0 is always an edge.
        pins = np.array([0.0, *self._program.pins.get(step.variable, ()), *self._range(step)])
        low, high = edges[0], edges[-1]
        if step.is_whole and high - low <= 2 * self._cells:
            return of_whole_numbers(np.arange(np.floor(low + 0.5) - 0.5, high + 1), pins)
        if step.variable in self._program.poles and low <= 0 <= high:
            tiny = 1e-7 * float(np.median(np.abs(edges)))
            edges = np.concatenate([edges, np.clip([-tiny, 0, tiny], low, high)])
        edges = _graded(_distinct(edges))
        if step.is_whole:
            return of_whole_numbers(edges, pins)
        return of_intervals(edges, pins, self._atoms(step, table))


def _leverage(grid: Grid, chances: Floats) -> Floats:
    """Return how much more than its chance each cell matters to the sd, by being far out."""
    low, median, high = grid.quantiles(chances, np.array([0.16, 0.5, 0.84]))
    return np.asarray(1 + (2 * (grid.middles - median) / max(high - low, 1e-300)) ** 2)


def _shared_out(edges: Floats, chances: Floats, leverage: Floats, count: int, furthest: float) -> Floats:
    """Return the edges of so many cells over the same range, each with an equal share of the likely error."""
    widths = np.diff(edges)
    moments = chances * leverage
    if moments[chances < _TOO_RARE_FOR_AN_SD].sum() > moments.sum() / 2:
        # The tails are too heavy for an sd, so the cells are better spent on the quantiles.
        widths = widths / leverage
    by_density = np.cbrt(chances * (widths / widths.max()) ** 2)
    below = np.concatenate([[0], chances.cumsum()])
    scores = special().ndtri(below / below[-1]).clip(-furthest, furthest)
    by_scores = (scores - scores[0]) / (scores[-1] - scores[0])
    shares = _BY_SCORES * by_scores + _AS_BEFORE * np.linspace(0, 1, len(edges))
    shares[1:] += _BY_DENSITY * by_density.cumsum() / by_density.sum()
    return np.asarray(np.interp(np.linspace(0, shares[-1], count + 1), shares, edges))


def _distinct(edges: Floats) -> Floats:
    """Return the edges in order, without those that differ only by rounding, and at least two."""
    edges = np.sort(edges)
    kept = edges[np.append(True, np.diff(edges) > 1e-11 * abs(edges[1:]) + 1e-140)]
    if len(kept) > 1:
        return np.asarray(kept)
    return np.asarray(kept[0] + np.array([-1, 1]) * (1e-11 * abs(kept[0]) + 1e-140))


def _graded(edges: Floats) -> Floats:
    """Split each cell that is much wider than a neighbour.

    A wide cell would smear a steep tail across itself.
    """
    for _ in range(60):
        widths = edges[1:] - edges[:-1]
        ratios = widths[1:] / widths[:-1]
        cuts = []
        for edge in np.flatnonzero((ratios > _GRADING) | (ratios < 1 / _GRADING)).tolist():
            before, at, after = edges[edge : edge + 3].tolist()
            narrow, wide = sorted((before - at, after - at), key=abs)
            cuts += [at + share * wide for share in _growing(abs(wide / narrow))]
        if not cuts:
            break
        edges = np.unique(np.concatenate([edges, cuts]))
    return edges


def _growing(ratio: float) -> list[float]:
    """Return the shares at which to cut a cell that is so many times as wide as its neighbour.

    They grow about threefold from that neighbour's side, and stop short of the middle, which is left to the
    other side.
    """
    count = min(math.ceil(math.log(ratio, 3)), 40)
    return [ratio ** (-power / count) for power in range(1, count)]

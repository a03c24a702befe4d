"""A step's table, on the grids of its inputs."""

import math
from collections.abc import Mapping
from functools import cached_property

import numpy as np

from bayesgui.formulas.tree import Expression
from bayesgui.inference.quantities.grid import Grid
from bayesgui.inference.quantities.program import Step
from bayesgui.inference.quantities.solution import OutOfReach
from bayesgui.inference.quantities.spikes import starts_of_runs
from bayesgui.inference.quantities.spreads import spread_of
from bayesgui.inference.quantities.spreads.base import Spread
from bayesgui.model import Floats
from bayesgui.model.numeric import Span

MOST_CELLS = 12_000_000


class TooWide(OutOfReach):
    def __init__(self) -> None:
        super().__init__("Too many quantities are linked to one another for intervals to serve.")


class StepTable:
    """A step whose inputs have grids, which can fill its table once it has one too.

    A table has an axis for each selector, each input and last the variable. Callers silence NumPy's warnings.
    """

    def __init__(self, step: Step, sizes: Mapping[int, int], grids: Mapping[int, Grid]) -> None:
        self._step = step
        inputs = [(variable, grids[variable]) for variable in step.inputs]
        self._selector_shape = [sizes[variable] for variable in step.selectors]
        self._input_shape = [len(grid) for _, grid in inputs]
        self._check_size(8)
        self._reaches: dict[float, Span] = {}
        self._spreads = {case: spread_of(case, inputs) for case in dict.fromkeys(step.cases)}

    @cached_property
    def atoms(self) -> Floats:
        """The values that the step gives with certainty somewhere, in order."""
        values = np.unique(np.concatenate([spread.atoms for spread in self._spreads.values()]))
        return values[starts_of_runs(values)] if len(values) > 1 else values

    @property
    def is_only_atoms(self) -> bool:
        return all(spread.is_only_atoms for spread in self._spreads.values())

    def reach(self, score: float = math.inf) -> Span:
        """Return the range of the values other than atoms. A draw goes as far as this normal score."""
        if score not in self._reaches:
            lows, highs = zip(*(spread.reach(score) for spread in self._spreads.values()), strict=True)
            self._reaches[score] = min(lows), max(highs)
        return self._reaches[score]

    def on(self, grid: Grid, keeps_all: bool) -> Floats:
        """Return the table.

        What falls beyond the grid is left out, or with `keeps_all` put in its end cells.
        """
        self._check_size(len(grid))
        edges = np.concatenate([[-np.inf], grid.edges[1:-1] if keeps_all else grid.edges, [np.inf]])
        table = self._stacked({case: _filled(spread, edges) for case, spread in self._spreads.items()})
        return table if keeps_all else table[..., 1:-1]

    def in_bands(self) -> Floats:
        """Return the table of a discrete variable."""
        bands = self._step.bands
        assert bands is not None
        self._check_size(len(bands.states))
        by_case = {case: _filled(spread, bands.edges) for case, spread in self._spreads.items()}
        # A band for a single value is not quite without width, but only an atom may fall in it.
        is_thin = np.isclose(bands.edges[:-1], bands.edges[1:], rtol=1e-11, atol=1e-300)
        if is_thin.any():
            by_case = {case: np.where(is_thin & (each < 1e-7), 0.0, each) for case, each in by_case.items()}
        return self._stacked({case: bands.by_state(chances) for case, chances in by_case.items()})

    def likelihood(self) -> tuple[Floats, float]:
        """Return an observed variable's table, scaled to a greatest entry of 1, and the scale's logarithm.

        If the very value has a chance anywhere, that counts, and no density can compete with it.
        """
        step = self._step
        assert step.observed is not None
        spreads = self._spreads.items()
        logs = {case: spread.log_chance(step.observed, step.is_whole) for case, spread in spreads}
        if not step.is_whole and not any((each > -np.inf).any() for each in logs.values()):
            logs = {case: spread.log_density(step.observed) for case, spread in spreads}
        table = self._stacked({case: each[..., None] for case, each in logs.items()})
        scale = float(table.max())
        return (np.exp(table - scale), scale) if scale > -np.inf else (np.zeros(table.shape), 0.0)

    def _stacked(self, by_case: Mapping[Expression, Floats]) -> Floats:
        cases = self._step.cases
        shape = (*self._input_shape, by_case[cases[0]].shape[-1])
        if len(cases) == 1:
            return np.broadcast_to(by_case[cases[0]], shape).reshape(*self._selector_shape, *shape)
        table = np.stack([np.broadcast_to(by_case[case], shape) for case in cases])
        return table.reshape(*self._selector_shape, *shape)

    def _check_size(self, state_count: int) -> None:
        if math.prod([*self._selector_shape, *self._input_shape, state_count]) > MOST_CELLS:
            raise TooWide


def _filled(spread: Spread, edges: Floats) -> Floats:
    """Return a case's chances. Where it has no value, it takes one in the middle.

    That is harmless, since it is either a branch that is not taken, or so rare that no check has met it.
    """
    chances = spread.chances(edges)
    if spread.may_lack_values:
        missing = 1 - chances.sum(axis=-1)
        chances[..., (len(edges) - 1) // 2] += np.where(missing > 1e-9, missing, 0.0)
    return chances

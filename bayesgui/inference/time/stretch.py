"""Some steps of one slice with their findings, as factors that have an axis for the step."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from contextlib import suppress
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bayesgui.inference.contraction.arithmetic import LOGARITHMIC, PLAIN, TINY, UNGUARDED, Arithmetic
from bayesgui.inference.contraction.pieces import Piece, plan_for
from bayesgui.inference.contraction.run import Contraction
from bayesgui.inference.time.layout import Layout
from bayesgui.inference.time.slices import Slice
from bayesgui.inference.triangulation import Scope
from bayesgui.model import Evidence, Floats, Id
from bayesgui.model.evidence import intervened
from bayesgui.model.timeline import drawn_id, step_of
from bayesgui.progress import unwatched

# Beside a total above this, the terms that underflow make no difference.
_LEAST_SAFE_TOTAL = np.log(1e-100)


class Weights(NamedTuple):
    """The evidence as the steps take it: `likelihoods` by the layout, and each node's forced steps.

    A stage that is in `tables` has a table of its own for each of its steps, along a first axis.
    """

    likelihoods: Floats
    forced: Mapping[Id, Sequence[int]]
    tables: Mapping[Id, Floats] = {}

    @staticmethod
    def of(evidence: Evidence, layout: Layout) -> "Weights":
        forced: dict[Id, list[int]] = {}
        for key in intervened(evidence):
            forced.setdefault(drawn_id(key), []).append(step_of(key))
        return Weights(layout.likelihoods(evidence), forced)


class Message(NamedTuple):
    """The logarithms of a factor over an interface, with a flat row for each step."""

    scope: Scope
    logs: Floats


class Stretch:
    """The factors of a run of steps, by variable. `observed` lists the variables that have any finding."""

    def __init__(self, part: Slice, steps: range, layout: Layout, weights: Weights) -> None:
        self.slice = part
        self.steps = steps
        self.count = len(steps)
        self.sizes = [*part.sizes, self.count]
        families = part.variables.families
        self.tables = {v: Piece(families[v], (table, None)) for v, table in part.tables.items()}
        self.likelihoods: dict[int, Piece] = {}
        self.observed: list[int] = []
        self._forced: dict[int, NDArray[np.bool_]] = {}
        self._varying: set[int] = set()
        for key, variable in part.numbers.items():
            stage = part.stage_ids[key]
            if stage in weights.tables:
                first = steps.start - step_of(stage) if layout.is_in_time(key) else 0
                self._vary(variable, weights.tables[stage][first : first + self.count])
            rows = layout.rows(weights.likelihoods, key, steps)
            self.likelihoods[variable] = Piece((part.by_step, variable), (rows, None))
            if (rows != 1).any():
                self.observed.append(variable)
            if key in weights.forced:
                # A node at the end has the id of step 0, though its slice is the last.
                self._force(variable, weights.forced[key] if layout.is_in_time(key) else steps)

    def _vary(self, variable: int, tables: Floats) -> None:
        """Give a variable a table for each step."""
        scope = (self.slice.by_step, *self.slice.variables.families[variable])
        self.tables[variable] = Piece(scope, (tables.reshape([self.sizes[v] for v in scope]), None))
        self._varying.add(variable)

    def _force(self, variable: int, forced_steps: Sequence[int]) -> None:
        """Give a variable a table for each step, which is all 1s where an intervention cuts its arcs."""
        is_forced = np.isin(self.steps, forced_steps)
        if is_forced.any():
            table = self.tables[variable].factor[0]
            tables = table.copy() if variable in self._varying else np.repeat(table[None], self.count, axis=0)
            tables[is_forced] = 1
            self._vary(variable, tables)
            self._forced[variable] = is_forced

    @property
    def leaves(self) -> list[int] | None:
        """The slice's leaves, unless another variable's table differs between steps."""
        leaves = self.slice.leaves
        return leaves if leaves is not None and self._varying <= set(leaves) else None

    @property
    def pieces(self) -> list[Piece]:
        """The tables, and the likelihoods of the variables that have findings."""
        return [*self.tables.values(), *(self.likelihoods[variable] for variable in self.observed)]

    def posteriors(self, tabled: Iterable[int], messages: Sequence[Message]) -> dict[int, Floats]:
        """Return each node's posterior at each step, from these variables' tables and the messages."""
        likelihoods = list(self.likelihoods.values())
        pieces = [*likelihoods, *(self.tables[variable] for variable in tabled)]
        slopes = self._slopes(pieces, messages, range(len(likelihoods)))
        posteriors = {}
        for tensor, (variable, piece) in enumerate(self.likelihoods.items()):
            weights = slopes[tensor] * piece.factor[0]
            posteriors[variable] = weights / weights.sum(axis=1, keepdims=True)
        return posteriors

    def families(self, variables: Sequence[int], messages: Sequence[Message]) -> list[Floats]:
        """Return the joint posterior of each of these variables and its parents, at each step."""
        scopes = [(self.slice.by_step, *self.slice.variables.families[variable]) for variable in variables]
        probes = [Piece(scope, (np.ones([self.sizes[v] for v in scope]), None)) for scope in scopes]
        slopes = self._slopes([*probes, *self.pieces], messages, range(len(probes)))
        rows = [slopes[tensor].reshape(self.count, -1) for tensor in range(len(probes))]
        return [weights / weights.sum(axis=1, keepdims=True) for weights in rows]

    def table_slopes(self, messages: Sequence[Message]) -> dict[int, Floats]:
        """Return the derivatives of ln P(evidence) in each table, added over the steps that use it."""
        by_tensor = self._slopes(self.pieces, messages, range(len(self.tables)))
        slopes = {variable: by_tensor[tensor] for tensor, variable in enumerate(self.tables)}
        for variable, is_forced in self._forced.items():
            slopes[variable] = slopes[variable][~is_forced].sum(axis=0)
        return slopes

    def _slopes(
        self, pieces: Sequence[Piece], messages: Sequence[Message], wanted: Collection[int]
    ) -> dict[int, Floats]:
        """Contract all the steps at once, and return the derivatives of their totals' logarithms."""
        by_step = self.slice.by_step
        scopes = [piece.scope for piece in pieces] + [(by_step, *message.scope) for message in messages]
        plan = plan_for(scopes, self.sizes, (by_step,), unwatched)
        scaled = []
        for scope, logs in messages:
            shape = (self.count, *(self.sizes[variable] for variable in scope))
            scaled.append((logs - logs.max(axis=1, keepdims=True)).reshape(shape))

        tables = [piece.factor[0] for piece in pieces]

        def run(arithmetic: Arithmetic, inputs: list[Floats]) -> tuple[dict[int, Floats], float]:
            """Return the slopes, and the logarithm of the least likely step's total."""
            contraction = Contraction(plan, arithmetic, encoded=True)
            totals = contraction.forwards(dict(enumerate((table, None) for table in inputs)), unwatched)
            least = min(float(total.min()) for total in totals)
            return contraction.slopes(wanted, np.ones(self.count), unwatched), least

        with suppress(FloatingPointError), PLAIN.guard():
            return run(PLAIN, [*tables, *map(np.exp, scaled)])[0]
        # What underflows is nearly always too small to matter. It must only not come out as impossible.
        with UNGUARDED.guard():
            slopes, least = run(UNGUARDED, [*tables, *map(np.exp, scaled)])
            if least > _LEAST_SAFE_TOTAL:
                possible = [table > 0 for table in tables] + [logs > -np.inf for logs in scaled]
                supports, _ = run(UNGUARDED, [cells.astype(float) for cells in possible])
                return {key: np.maximum(slopes[key], TINY * (supports[key] != 0)) for key in slopes}
            return run(LOGARITHMIC, [*map(np.log, tables), *scaled])[0]

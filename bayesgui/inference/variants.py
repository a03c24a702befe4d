"""One node's posterior in many variants of a time model at once, each of which has other shared tables."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from bayesgui.inference.contraction.pieces import Piece, log_table, plan_for, summed
from bayesgui.inference.triangulation import Scope
from bayesgui.model import Evidence, Floats, Id, Nodes
from bayesgui.model.evidence import after_cuts, intervened, known_states
from bayesgui.model.timeline import step_of
from bayesgui.progress import Progress, part_of, unwatched

# This many steps are contracted at a time, which keeps each plan small and lets most be reused.
_STRETCH = 8
# Variants go through in chunks of at most this many cells.
_CHUNK_CELLS = 4_000_000
_VARIANT = 0  # This variable's states are the variants.

# A variant is the id of a stage, and a full table in the place of that stage's.
Variant = tuple[Id, Floats]


class _Factor(NamedTuple):
    """A table, whose slice at the known states is `at_known`. `stage` is None if it cannot vary."""

    stage: Id | None
    table: Floats
    at_known: tuple[int | slice, ...]
    scope: Scope
    weights: Floats | None


class _Stretch(NamedTuple):
    """Some steps' factors, and the variables that they take in and hand on, in a numbering of their own."""

    factors: list[_Factor]
    sizes: list[int]
    incoming: Scope
    outgoing: Scope


class Variants:
    """Carries a message forwards through chance nodes with tables. Raises TooLarge past the memory budget.

    `stages` gives the stage of each node whose table may vary. Unless `by_steps`, all is contracted at once.
    `cost` is the number of cells that one variant takes.
    """

    def __init__(
        self, nodes: Nodes, evidence: Evidence, target: Id, stages: Mapping[Id, Id], by_steps: bool
    ) -> None:
        self._nodes = nodes
        self._evidence = evidence
        self._stages = stages
        self._known = known_states(evidence)
        self._forced = intervened(evidence)
        self._stretches = list(self._stretches_to(target, by_steps))
        cells = [self._cells_of(stretch) for stretch in self._stretches]
        self.cost = sum(cells)
        self.chunk_size = max(_CHUNK_CELLS // max(cells), 1)

    def posteriors(self, variants: Sequence[Variant], progress: Progress) -> Floats:
        """Return the target's posterior in each variant, or NaNs where the evidence is impossible."""
        message = np.ones(len(variants))
        stacks: dict[Id, Floats] = {}
        varied = {stage for stage, _ in variants}
        for turn, stretch in enumerate(self._stretches):
            pieces = [Piece((_VARIANT, *stretch.incoming), (message, None))]
            for stage, table, at_known, scope, weights in stretch.factors:
                if stage is None or stage not in varied:
                    pieces.append(Piece(scope, (table[(*at_known, ...)], weights)))
                    continue
                if stage not in stacks:
                    stacks[stage] = np.array([new if key == stage else table for key, new in variants])
                pieces.append(Piece((_VARIANT, *scope), (stacks[stage][(slice(None), *at_known)], weights)))
            sizes = [len(variants), *stretch.sizes]
            kept = (_VARIANT, *stretch.outgoing)
            totals = summed(pieces, sizes, kept, part_of(progress, turn, len(self._stretches)))
            logs = log_table(totals, sizes, kept)
            tops = logs.max(axis=tuple(range(1, logs.ndim)), keepdims=True)
            message = np.exp(logs - np.where(tops > -np.inf, tops, 0.0))
        with np.errstate(invalid="ignore"):
            return np.asarray(message / message.sum(axis=1, keepdims=True))

    def _stretches_to(self, target: Id, by_steps: bool) -> Iterator[_Stretch]:
        """Yield the stretches of all that bears on the target. The last hands on the target alone."""
        dag = after_cuts(self._nodes.dag, self._evidence)
        needed = dag.ancestors([target, *self._evidence])
        # A node at the end has the id of step 0, so it takes the turn of its latest parent.
        turns: dict[Id, int] = {}
        members: dict[int, list[Id]] = {}
        last_read: dict[Id, float] = {}
        for key in (key for key in dag.order if key in needed):
            own = step_of(key) // _STRETCH if by_steps else 0
            turn = turns[key] = max([own, *(turns[parent] for parent in dag.parents[key])])
            members.setdefault(turn, []).append(key)
            for parent in dag.parents[key]:
                last_read[parent] = max(last_read.get(parent, 0), turn)
        last_read[target] = np.inf
        carried: list[Id] = []
        for turn in sorted(members):
            # Sorting gives like stretches the same scopes, and so the same plan.
            keys = sorted(members[turn])
            unknown = [*carried, *(key for key in keys if key not in self._known)]
            numbers = {key: number for number, key in enumerate(unknown, 1)}
            handed_on = [key for key in unknown if last_read.get(key, 0) > turn]
            yield _Stretch(
                [self._factor(key, numbers) for key in keys],
                [len(self._nodes[key].states) for key in unknown],
                tuple(numbers[key] for key in carried),
                tuple(numbers[key] for key in handed_on),
            )
            carried = handed_on

    def _factor(self, key: Id, numbers: Mapping[Id, int]) -> _Factor:
        node = self._nodes[key]
        family = (key,) if key in self._forced else (*node.parents, key)
        index = tuple(self._known.get(member, slice(None)) for member in family)
        scope = tuple(numbers[member] for member in family if member not in self._known)
        has_weights = key in self._evidence and key not in self._known
        weights = np.array(self._evidence[key].weights) if has_weights else None
        if key in self._forced:
            return _Factor(None, np.ones(len(node.states)), index, scope, weights)
        return _Factor(self._stages.get(key), node.table.probabilities, index, scope, weights)

    def _cells_of(self, stretch: _Stretch) -> int:
        scopes = [(_VARIANT, *stretch.incoming), *((_VARIANT, *factor.scope) for factor in stretch.factors)]
        plan = plan_for(scopes, [1, *stretch.sizes], (_VARIANT, *stretch.outgoing), unwatched)
        return sum(plan.cells) + max(factor.table.size for factor in stretch.factors)

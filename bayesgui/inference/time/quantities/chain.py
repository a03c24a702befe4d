"""The nodes with states, as a time model of tables for the stepper, with the quantities as likelihoods."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from bayesgui.formulas.tabulation import chances, has_exact_chances
from bayesgui.inference.quantities.gaussian.posterior import DENSITY_PENALTY
from bayesgui.inference.quantities.solution import Impossible
from bayesgui.inference.time.quantities.known import UNKNOWN, Cases, Known
from bayesgui.inference.time.quantities.linear import combination_count
from bayesgui.inference.time.quantities.rules import Unsuited
from bayesgui.inference.time.stepper import Stepper
from bayesgui.model import Evidence, Floats, Id, Kind, Node, Nodes, Stage, Table, Timeline, Timing
from bayesgui.model.compile.unrolled import Unrolled
from bayesgui.model.limits import MAX_PARENTS
from bayesgui.model.node import new_id
from bayesgui.model.timeline import at_step, drawn_id, lag_of, step_of
from bayesgui.progress import Progress

# An array with a number for each step and each combination of some states may have this many cells.
MOST_CELLS = 20_000_000
_MOST_COMBINATIONS = 200_000
# A likelihood that is less than this, in logarithms of a share of the greatest, is raised to it.
_LEAST_LOG = -680.0
_NEGLIGIBLE = 1e-30


@dataclass(eq=False)
class Probe:
    """A hidden child of some nodes, by which their joint posterior is read, and perhaps weighed.

    Its arrays have a row for each copy and a column for each combination of the `selectors`. `ranks` has the
    number of densities in each of the `log_likelihoods`. A selector that lies before the first step is taken
    to be in its first state.
    """

    timing: Timing
    selectors: Sequence[Id]
    log_likelihoods: Floats | None = None
    ranks: Floats | None = None
    id: Id = field(default_factory=new_id)


class Posteriors(NamedTuple):
    """The beliefs of each drawn node and of each probe, with a row for each copy."""

    beliefs: Mapping[Id, Floats]
    log_evidence: float


def fits(known: Known, selectors: Sequence[Id]) -> bool:
    """Return True if a probe can have these selectors."""
    count = combination_count(known, selectors)
    is_small = count <= _MOST_COMBINATIONS and count * known.rules.steps <= MOST_CELLS
    return is_small and len(selectors) <= MAX_PARENTS


class Chain:
    """The chance nodes with states that depend only on one another and on settled quantities."""

    def __init__(self, known: Known, evidence: Evidence) -> None:
        self._known = known
        self._rules = rules = known.rules
        # A stage that reads a changing quantity has a table for each of its steps.
        self._tables: dict[Id, Floats] = {}
        candidates = (key for key in known.states if rules.drawn[key].kind is Kind.CHANCE)
        self.nodes = {key: node for key in candidates if (node := self._with_tables(key))}
        while orphans := [key for key, node in self.nodes.items() if not self.has_all(node.all_parents)]:
            for key in orphans:
                del self.nodes[key]
        self._evidence = {copy: finding for copy, finding in evidence.items() if drawn_id(copy) in self.nodes}

    def has_all(self, parents: Sequence[Id]) -> bool:
        return all(drawn_id(parent) in self.nodes for parent in parents)

    def posteriors(self, probes: Sequence[Probe], hindsight: bool, progress: Progress) -> Posteriors:
        """Return the beliefs. Raises Impossible or Unsuited."""
        logs = {probe: _penalised(probe) for probe in probes if probe.log_likelihoods is not None}
        stepper = self._stepper([probe for probe in probes if probe.selectors])
        for _ in range(3):
            tops = {probe: rows.max(axis=1, keepdims=True) for probe, rows in logs.items()}
            if any((top == -np.inf).any() for top in tops.values()):
                raise Impossible
            shares = {probe: logs[probe] - tops[probe] for probe in logs}
            beliefs, log_evidence = self._run(stepper, probes, shares, hindsight, progress)
            if all((beliefs[probe.id][shares[probe] < _LEAST_LOG] < _NEGLIGIBLE).all() for probe in logs):
                log_evidence += math.fsum(_scale(probe, tops[probe], beliefs[probe.id]) for probe in logs)
                return Posteriors(beliefs, log_evidence)
            # The likeliest combinations were ruled out by something else, so the rest are scaled anew.
            logs = {probe: np.where(beliefs[probe.id] > 0, rows, -np.inf) for probe, rows in logs.items()}
        raise Unsuited

    def _run(
        self,
        stepper: Stepper,
        probes: Sequence[Probe],
        shares: Mapping[Probe, Floats],
        hindsight: bool,
        progress: Progress,
    ) -> tuple[dict[Id, Floats], float]:
        tables = dict(self._tables)
        for probe, logs in shares.items():
            likelihoods = np.where(logs > -np.inf, np.exp(np.maximum(logs, _LEAST_LOG)), 0.0)
            if probe.selectors:
                tables |= self._by_stage(probe, likelihoods)
        weights = stepper.weights(self._evidence)._replace(tables=tables)
        wanted = [probe.id for probe in probes if probe.selectors]
        values, log_evidence, families = stepper.families(weights, wanted, progress, hindsight)
        if log_evidence == -math.inf:
            raise Impossible
        beliefs = {key: stepper.layout.rows(values, key, range(self._rules.steps)) for key in self.nodes}
        for probe in probes:
            beliefs[probe.id] = np.zeros(
                (self._count(probe), combination_count(self._known, probe.selectors))
            )
            for stage, rows in self._by_stage(probe, beliefs[probe.id]).items():
                rows[:] = families[stage].reshape(rows.shape) if probe.selectors else 1
        return beliefs, log_evidence

    def _count(self, probe: Probe) -> int:
        return self._rules.steps if probe.timing is Timing.EACH_STEP else 1

    def _stages_of(self, probe: Probe) -> list[tuple[int, tuple[Id, ...]]]:
        """Return the step at which each of a probe's stages starts, with the selectors that exist by then."""
        if probe.timing is not Timing.EACH_STEP:
            return [(0, tuple(probe.selectors))]
        starts = sorted({0, *(lag for lag in map(lag_of, probe.selectors) if lag < self._rules.steps)})
        return [(start, tuple(key for key in probe.selectors if lag_of(key) <= start)) for start in starts]

    def _by_stage(self, probe: Probe, rows: Floats) -> dict[Id, Floats]:
        """Return views of a probe's array for each of its stages, with an axis for each selector there."""
        shaped = rows.reshape(len(rows), *map(self._size, probe.selectors))
        stages = self._stages_of(probe)
        stops = [*(start for start, _ in stages[1:]), len(rows)]
        views = {}
        for (start, parents), stop in zip(stages, stops, strict=True):
            index = [slice(None) if key in parents else 0 for key in probe.selectors]
            views[at_step(probe.id, start)] = shaped[start:stop, *index]
        return views

    def _size(self, key: Id) -> int:
        return len(self._rules.drawn[drawn_id(key)].states)

    def _stepper(self, probes: Sequence[Probe]) -> Stepper:
        members = [*self.nodes.values(), *map(self._node_for, probes)]
        steps = self._rules.steps
        if not any(node.is_in_time for node in members):
            steps = 1
            members.append(self._node_for(Probe(Timing.EACH_STEP, ())))
        stepper = Stepper.of(Unrolled(Nodes(members, timeline=Timeline(steps))))
        if stepper is None:
            raise Unsuited
        return stepper

    def _node_for(self, probe: Probe) -> Node:
        first, *later = (
            Stage(start, parents, Table(np.ones([*map(self._size, parents), 1])))
            for start, parents in self._stages_of(probe)
        )
        name = f"probe {probe.id}"
        return Node(
            name,
            (name,),
            first.parents,
            first.definition,
            id=probe.id,
            timing=probe.timing,
            later=tuple(later),
        )

    def _with_tables(self, key: Id) -> Node | None:
        """Return a node with a table for each stage, and no quantity as a parent, or None if it has none."""
        stages = []
        for steps, stage in self._rules.stages(key):
            parents = tuple(parent for parent in stage.parents if drawn_id(parent) in self._known.states)
            if stage.definition.has_table and parents == stage.parents:
                stages.append(Stage(step_of(stage.id), parents, stage.definition))
                continue
            tables = self._tables_by_step(stage, steps, parents)
            if tables is None:
                return None
            if (tables != tables[0]).any():
                self._tables[stage.id] = tables
            stages.append(Stage(step_of(stage.id), parents, Table(tables[0])))
        return self._rules.drawn[key].with_stages(stages)

    def _tables_by_step(self, stage: Node, steps: range, parents: tuple[Id, ...]) -> Floats | None:
        """Return a stage's table at each step, or just one if none of its quantities is in time."""
        known = self._known
        if stage.definition.has_totals:
            return None
        if not any(self._rules.is_in_time(drawn_id(key)) for key in stage.parents if key not in parents):
            steps = steps[:1]
        if len(steps) * combination_count(known, [*parents, stage.id]) > MOST_CELLS / 4:
            return None
        cases = Cases(known, np.arange(steps.start, steps.stop), parents)
        rows = table_rows(stage, cases)
        if rows is None:
            return None
        return rows.reshape(len(steps), *map(self._size, parents), -1)


def table_rows(stage: Node, cases: Cases) -> Floats | None:
    """Return a stage's chances, or a utility's value, in each case. Return None if one is not settled."""
    shape = len(cases), len(stage.states)
    if stage.definition.has_table:
        drawn = cases.known.rules.drawn
        index = [cases.states(key) if len(drawn[drawn_id(key)].states) > 1 else 0 for key in stage.parents]
        if any(np.any(states == UNKNOWN) for states in index):
            return None
        numbers = stage.table.values if stage.kind is Kind.UTILITY else stage.table.probabilities
        return np.broadcast_to(numbers[*index], shape)
    expression = cases.known.rules.formula_of(stage)
    if not has_exact_chances(expression):
        return None
    rows = np.broadcast_to(chances(expression, cases.number, stage.bands), shape)
    return rows if np.allclose(rows.sum(axis=1), 1) else None


def _penalised(probe: Probe) -> Floats:
    assert probe.log_likelihoods is not None and probe.ranks is not None
    return probe.log_likelihoods - DENSITY_PENALTY * _excess_ranks(probe)


def _excess_ranks(probe: Probe) -> Floats:
    """Return how many more densities each combination has than the possible one with the fewest."""
    assert probe.log_likelihoods is not None and probe.ranks is not None
    is_possible = probe.log_likelihoods > -np.inf
    fewest = probe.ranks.min(axis=1, where=is_possible, initial=np.inf, keepdims=True)
    return np.where(is_possible, probe.ranks - fewest, 0.0)


def _scale(probe: Probe, tops: Floats, posteriors: Floats) -> float:
    """Return what was taken out of a probe's likelihoods, in logarithms."""
    return float(tops.sum() + DENSITY_PENALTY * np.round((_excess_ranks(probe) * posteriors).sum()))

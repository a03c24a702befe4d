"""Exact beliefs about the quantities and the utilities of a time model, under one set of findings."""

from collections.abc import Sequence

import numpy as np

from bayesgui.formulas.evaluation import Lookup, evaluate
from bayesgui.formulas.laws import Values
from bayesgui.formulas.tabulation import chances, has_exact_chances
from bayesgui.formulas.tree import Expression, Input, OwnState, Reference, axes_of, is_random
from bayesgui.inference.quantities.curve import Curve
from bayesgui.inference.time.quantities.blends import Blends, of_spikes
from bayesgui.inference.time.quantities.chain import Chain, Probe, fits, table_rows
from bayesgui.inference.time.quantities.known import Cases, Known
from bayesgui.inference.time.quantities.linear import LinearBlock
from bayesgui.inference.time.quantities.plan import Plan
from bayesgui.inference.time.quantities.rules import Rules, Unsuited
from bayesgui.inference.time.quantities.sums import Sum
from bayesgui.model import Evidence, Floats, Id, Node, Nodes, Timing
from bayesgui.model.constants import with_weights_entered
from bayesgui.model.timeline import drawn_id, lag_of
from bayesgui.progress import Progress

# These are a node's chances or expected values, with a row for each copy, and how far each may be off.
WithMargins = tuple[Floats, Floats]


class StepSolver:
    """Solves drawn nodes that have no decisions. Making it raises Impossible or Unsuited.

    Each method raises Unsuited for a node that has no exact answer, which does not affect the others'.
    `joint` is the posterior of the `linked` nodes at the first step.
    """

    def __init__(
        self,
        drawn: Nodes,
        evidence: Evidence,
        progress: Progress,
        hindsight: bool = True,
        linked: Sequence[Id] = (),
    ) -> None:
        self.rules = Rules(with_weights_entered(drawn, evidence))
        self._known = known = Known(self.rules, evidence)
        self._chain = Chain(known, evidence)
        self._plan = Plan(known, self._chain)
        self._hindsight = hindsight
        self._progress = progress
        self._blends: dict[Id, Blends] = {}
        self._states: dict[Id, WithMargins | None] = {}
        self._sum_curves: dict[Sum, Curve | None] = {}
        self._blocks = [LinearBlock(known, keys, progress) for keys in self._plan.blocks]
        self._probes = {key: self._leaf_probe(key) for key in self._plan.leaves}
        self._probes |= {block.keys[0]: self._block_probe(block) for block in self._blocks}
        self._probes |= {key: probe for key in drawn.utilities if (probe := self._utility_probe(key))}
        if not self._chain.has_all(linked):
            raise Unsuited
        joint = Probe(Timing.EACH_STEP if any(map(self.rules.is_in_time, linked)) else Timing.OUTSIDE, linked)
        posteriors = self._chain.posteriors([joint, *self._probes.values()], hindsight, progress)
        self._beliefs = posteriors.beliefs
        self.log_evidence = posteriors.log_evidence
        self.joint = self._beliefs[joint.id][0]

    def culprit(self, key: Id) -> Id:
        """Return the drawn node that keeps this one from having an exact answer."""
        return self._plan.culprit(key)

    def blends(self, key: Id) -> Blends:
        """Return the beliefs about a quantity, or about a utility that has no table."""
        plan = self._plan
        if key in self._blends:
            return self._blends[key]
        if key in plan.leaves:
            self._blends[key] = plan.leaves[key].blends(self._weights(key), self._progress)
        elif key in plan.sums:
            self._blends[key] = Blends.of_curve(self._sum_curve(plan.sums[key]))
        elif blocks := [block for block in self._blocks if key in block.keys]:
            weights = np.broadcast_to(self._weights(blocks[0].keys[0]), blocks[0].log_likelihoods.shape)
            self._blends |= blocks[0].blends(weights, self._hindsight)
        else:
            self._blends[key] = Blends.of_curve(self._function_curve(key))
        return self._blends[key]

    def means(self, key: Id) -> WithMargins:
        """Return the mean of each copy of a quantity or a utility, before any discount."""
        if key in self._plan.sums:
            total = self._plan.sums[key]
            mean, error = total.mean({leaf.key: self.blends(leaf.key) for leaf in total.leaves})
            return np.array([mean]), np.array([error])
        if key in self._known.values:
            return self.blends(key).mean, self.blends(key).error
        if key in self._probes:
            return self._expected_utilities(key)
        means, errors = self.states(key)
        return means[:, 0], errors[:, 0]

    def states(self, key: Id) -> WithMargins:
        """Return the chance of each of a node's states, which for a quantity are its intervals."""
        if key in self._chain.nodes:
            return self._beliefs[key], np.zeros(self._beliefs[key].shape)
        if key in self._known.values:
            return self.blends(key).in_bands(self.rules.drawn[key].bands)
        if key not in self._states:
            # A node that reads its own past meets this None.
            self._states[key] = None
            stages = [self._stage_rows(stage, steps) for steps, stage in self.rules.stages(key)]
            self._states[key] = (
                np.vstack([rows for rows, _ in stages]),
                np.vstack([rows for _, rows in stages]),
            )
        found = self._states[key]
        if found is None:
            raise Unsuited(key)
        return found

    def _weights(self, key: Id) -> Floats:
        rows = self._beliefs[self._probes[key].id]
        return rows[-1:] if key in self._plan.leaves and not self.rules.is_in_time(key) else rows

    def _leaf_probe(self, key: Id) -> Probe:
        leaf = self._plan.leaves[key]
        # Only a probe in time can look back, so a leaf at the end may need the last step of one.
        timing = Timing.EACH_STEP if any(map(lag_of, leaf.selectors)) else self.rules.timings[key]
        if not self._known.is_informative(key):
            return Probe(timing, leaf.selectors)
        missing = self.rules.steps - leaf.shape[0] if timing is Timing.EACH_STEP else 0
        logs, ranks = (np.pad(rows, [(missing, 0), (0, 0)]) for rows in leaf.likelihoods(self._progress))
        return Probe(timing, leaf.selectors, logs, ranks)

    def _block_probe(self, block: LinearBlock) -> Probe:
        if self._hindsight:
            totals = (rows.sum(axis=0, keepdims=True) for rows in (block.log_likelihoods, block.ranks))
            return Probe(Timing.OUTSIDE, block.selectors, *totals)
        return Probe(Timing.EACH_STEP, block.selectors, block.log_likelihoods, block.ranks)

    def _utility_probe(self, key: Id) -> Probe | None:
        """Return a probe of a utility table's parents, if the stepper has them all."""
        known = self._known
        if key not in known.states:
            return None
        selectors = [parent for parent in self.rules.parents(key) if drawn_id(parent) in known.states]
        is_settled = all(
            parent in selectors
            or len(self.rules.drawn[drawn_id(parent)].states) == 1
            or known.is_settled(parent, steps)
            for steps, stage in self.rules.stages(key)
            for parent in stage.parents
        )
        if is_settled and self._chain.has_all(selectors) and fits(known, selectors):
            return Probe(self.rules.timings[key], selectors)
        return None

    def _expected_utilities(self, key: Id) -> WithMargins:
        weights = self._weights(key)
        values = []
        for steps, stage in self.rules.stages(key):
            cases = Cases(self._known, np.arange(steps.start, steps.stop), self._probes[key].selectors)
            rows = table_rows(stage, cases)
            assert rows is not None
            values.append(rows.reshape(len(steps), -1))
        return np.vecdot(weights, np.vstack(values)), np.zeros(len(weights))

    def _stage_rows(self, stage: Node, steps: range) -> WithMargins:
        """Return the beliefs of a stage that reads one unsettled thing: a quantity, or a node below one."""
        if stage.id in self._plan.thresholds:
            subject, test = self._plan.thresholds[stage.id]
            table = chances(test.result, lambda _: np.array(test.values), stage.bands)
            table = np.broadcast_to(table, (len(test.values), len(stage.states)))
            if not np.allclose(table.sum(axis=1), 1):
                raise Unsuited(drawn_id(stage.id))
            copies = self.rules.copies(subject, np.arange(steps.start, steps.stop))
            by_band, margins = self.blends(subject).at(copies).in_bands(test.bands)
            return by_band @ table, margins @ table
        if not stage.definition.has_table:
            return self._function_states(stage)
        known = self._known
        drawn = self.rules.drawn
        unsettled = [
            key for key in stage.parents if len(drawn[key].states) > 1 and not known.is_settled(key, steps)
        ]
        if len(unsettled) > 1:
            raise Unsuited(drawn_id(stage.id))
        numbers = np.arange(steps.start, steps.stop)
        rows = table_rows(stage, Cases(known, numbers, unsettled))
        assert rows is not None
        if not unsettled:
            return rows, np.zeros(rows.shape)
        rows = rows.reshape(len(steps), -1, len(stage.states))
        copies = self.rules.copies(unsettled[0], numbers)
        beliefs, margins = (found[copies, None] for found in self.states(drawn_id(unsettled[0])))
        return (beliefs @ rows)[:, 0], (margins @ abs(rows))[:, 0]

    def _sum_curve(self, total: Sum) -> Curve:
        if total not in self._sum_curves:
            self._sum_curves[total] = None
            weighed = [probe for probe in self._probes.values() if probe.log_likelihoods is not None]
            if total not in self._plan.dependent:
                total.follow(self._chain, weighed)
            if total.probe:
                blends = {leaf.key: self.blends(leaf.key) for leaf in total.leaves}
                beliefs, _ = self._chain.posteriors([total.probe, *weighed], True, self._progress)
                self._sum_curves[total] = total.curve(blends, beliefs[total.probe.id], self._progress)
        curve = self._sum_curves[total]
        if curve is None:
            raise Unsuited
        return curve

    def _function_of_one(self, key: Id, expression: Expression) -> tuple[Lookup, Floats]:
        """Return the cases of a formula at the end, whose one unsettled parent takes only some values."""
        known = self._known
        steps = self.rules.steps_of(key)
        unsettled = [parent for parent in axes_of(expression) if not known.is_settled(parent, steps)]
        if (
            self.rules.timings[key] is not Timing.END
            or len(unsettled) != 1
            or unsettled[0] not in known.values
        ):
            raise Unsuited(key)
        parent = unsettled[0]
        source = self._plan.ends.get(parent, parent)
        if source == key:
            raise Unsuited(key)
        blends = self.blends(source)
        curve = blends.curve(len(blends.weights) - 1)
        values, shares = curve.spikes
        if curve.error or shares.sum() < 1 - 1e-12:
            raise Unsuited(key)
        case = Cases(known, np.array(steps))

        def lookup(part: Reference | OwnState) -> Values:
            return values if part == Input(parent) else case.number(part)

        return lookup, shares

    def _function_curve(self, key: Id) -> Curve:
        expression = self.rules.of[key][0].expression
        if is_random(expression):
            raise Unsuited(key)
        lookup, shares = self._function_of_one(key, expression)
        values = np.broadcast_to(evaluate(expression, lookup), len(shares))
        if not np.isfinite(values).all():
            raise Unsuited(key)
        return of_spikes(values, shares)

    def _function_states(self, stage: Node) -> WithMargins:
        expression = self.rules.formula_of(stage)
        if not has_exact_chances(expression):
            raise Unsuited(drawn_id(stage.id))
        lookup, shares = self._function_of_one(drawn_id(stage.id), expression)
        rows = np.broadcast_to(chances(expression, lookup, stage.bands), (len(shares), len(stage.states)))
        if not np.allclose(rows.sum(axis=1), 1):
            raise Unsuited(drawn_id(stage.id))
        return shares[None] @ rows, np.zeros((1, len(stage.states)))

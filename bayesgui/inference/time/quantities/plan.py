"""Choosing, for each node that the stepper cannot take, an exact way to its beliefs."""

from contextlib import suppress
from typing import NamedTuple

import numpy as np

from bayesgui.formulas.tree import Expression, Input, OwnState, Reference, axes_of, parts
from bayesgui.graph.dag import search
from bayesgui.inference.quantities.gaussian.comparisons import SUBJECT, Test, as_test
from bayesgui.inference.quantities.gaussian.linear import NotLinear
from bayesgui.inference.time.quantities.chain import Chain, fits
from bayesgui.inference.time.quantities.known import Known
from bayesgui.inference.time.quantities.leaves import Leaf, open_quantities
from bayesgui.inference.time.quantities.linear import is_linear, selectors_of
from bayesgui.inference.time.quantities.rules import Rule, Unsuited
from bayesgui.inference.time.quantities.sums import Splitter, Sum, Terms, sum_of
from bayesgui.model import Id, Kind, Node, Timing
from bayesgui.model.timeline import drawn_id, lag_of


class Threshold(NamedTuple):
    """A stage of a node with states, whose formula tests one hidden quantity, its `subject`."""

    subject: Id
    test: Test


class Plan:
    """Sorts the quantities into `leaves`, linear `blocks` and `sums`. Any other is left unsolved.

    It raises Unsuited if a finding or a limit falls on a node that is left so.
    """

    def __init__(self, known: Known, chain: Chain) -> None:
        self._known = known
        self._chain = chain
        self._rules = rules = known.rules
        self.thresholds: dict[Id, Threshold] = {}
        self.leaves: dict[Id, Leaf] = {}
        self.sums: dict[Id, Sum] = {}
        # This has the quantity at the end that stands for each running total's last step.
        self.ends = {key: self._hidden(key, Timing.END, Input(key)) for key in rules.totals}
        self._sums_by_terms: dict[Terms, Sum] = {}
        # These are the sums whose terms are not independent, so that only their means are known.
        self.dependent: set[Sum] = set()
        self._check_limits()
        for key in list(known.states):
            if key not in chain.nodes and rules.drawn[key].kind is Kind.CHANCE:
                self._add_thresholds(key)
        quantities = [key for key in rules.order if key in known.values]
        self._parents = {key: list(map(drawn_id, open_quantities(known, key))) for key in quantities}
        self._informed = self._random_ancestors_of_findings()
        for key in quantities:
            if self._is_leaf(key):
                with suppress(Unsuited):
                    self.leaves[key] = self._leaf(key)
        self.blocks = self._linear_blocks([key for key in quantities if key not in self.leaves])
        in_blocks = {key for block in self.blocks for key in block}
        for key in quantities:
            if rules.timings[key] is Timing.END and key not in self.leaves and key not in in_blocks:
                with suppress(Unsuited):
                    self.sums[key] = self._sum(key)
        self.leaves = {key: leaf for key, leaf in self.leaves.items() if key not in in_blocks}
        for key in known.with_findings - chain.nodes.keys() - self.leaves.keys() - in_blocks:
            if key not in known.values or known.is_informative(key):
                raise Unsuited(self.culprit(key))

    def culprit(self, key: Id) -> Id:
        """Return the drawn node to blame for one that is unsolved: the first above it that is not linear."""
        rules = self._rules
        above = search(
            [key],
            {member: list(map(drawn_id, rules.parents(member))) for member in rules.order}
            | {rules.weight: []},
        )
        for member in rules.order:
            is_open = member in above and member in self._parents and member not in rules.totals
            if is_open and member not in self.leaves and not is_linear(self._known, member):
                return rules.node_of(member).id
        for member in rules.order:
            if member in above and member in self.leaves and member in self._informed:
                return rules.node_of(member).id
        return rules.node_of(key).id

    def _check_limits(self) -> None:
        """Raise Unsuited if some case may fall outside a quantity's limits."""
        for key in self._rules.drawn.limited:
            values = self._known.values[key]
            low, high = self._rules.drawn[key].kept_within
            if not ((values >= low) & (values <= high)).all():
                raise Unsuited(key)

    def _hidden(self, owner: Id, timing: Timing, expression: Expression, steps: range | None = None) -> Id:
        """Add a hidden quantity. At any steps outside these, it is 0."""
        rules = self._rules
        key = rules.hidden(owner, timing, ())
        rules.of[key].append(Rule(steps or rules.steps_of(key), expression))
        self._known.add_hidden(key)
        return key

    def _add_thresholds(self, key: Id) -> None:
        for steps, stage in self._rules.stages(key):
            if not stage.definition.has_table:
                with suppress(NotLinear):
                    test = self._as_test(stage, steps)
                    subject = self._hidden(key, stage.timing, test.subject, steps)
                    self.thresholds[stage.id] = Threshold(subject, test)

    def _as_test(self, stage: Node, steps: range) -> Test:
        known = self._known
        expression = self._rules.formula_of(stage)
        quantities = {parent for parent in axes_of(expression) if drawn_id(parent) in known.values}
        constants = {
            parent: float(known.values[parent][0])
            for parent in quantities
            if self._rules.timings[drawn_id(parent)] is Timing.OUTSIDE and known.is_settled(parent, steps)
        }
        test = as_test(expression, quantities - constants.keys(), constants, stage.bands)
        if any(isinstance(part, Reference) and part != SUBJECT for part in parts(test.result)):
            raise NotLinear
        if any(isinstance(part, OwnState) for part in parts(test.subject)):
            raise NotLinear  # It chooses among its own states, but by no test of a quantity that varies.
        return test

    def _random_ancestors_of_findings(self) -> set[Id]:
        """Return the quantities whose own noise a finding on another quantity tells about."""
        informative = (key for key in self._parents if self._known.is_informative(key))
        starts = [parent for key in informative for parent in self._parents[key]]
        return {key for key in search(starts, self._parents) if self._rules.is_random(key)}

    def _is_leaf(self, key: Id) -> bool:
        known = self._known
        if key in self._informed or (key in self._rules.totals and np.isnan(known.values[key]).any()):
            return False
        parents = open_quantities(known, key)
        return all(
            not lag_of(parent) and parent in self.leaves and parent not in known.ranges for parent in parents
        )

    def _leaf(self, key: Id) -> Leaf:
        leaf = Leaf(self._known, key)
        if not self._chain.has_all(leaf.selectors) or not fits(self._known, leaf.selectors):
            raise Unsuited(key)
        timings = {self._rules.timings[drawn_id(selector)] for selector in leaf.selectors}
        if Timing.END in timings and any(map(lag_of, leaf.selectors)):
            raise Unsuited(key)
        return leaf

    def _linear_blocks(self, others: list[Id]) -> list[list[Id]]:
        """Return the linked sets of those quantities that are linear, with all their ancestors."""
        known = self._known
        candidates = search(others, self._parents)
        refused = [
            key
            for key in candidates
            if not (self._chain.has_all(selectors_of(known, [key])) and is_linear(known, key))
        ]
        children: dict[Id, list[Id]] = {key: [] for key in self._parents}
        for key, parents in self._parents.items():
            for parent in parents:
                children[parent].append(key)
        spoiled = search(refused, children)
        # A running total's end is only there for what is not linear.
        needed = search(
            (key for key in others if key not in spoiled and key not in self.ends.values()), self._parents
        )
        neighbours = {key: [*self._parents[key], *needed.keys() & children[key]] for key in needed}
        blocks: list[list[Id]] = []
        placed: set[Id] = set()
        for key in needed:
            if key not in placed:
                linked = search([key], neighbours)
                placed.update(linked)
                blocks.append([member for member in self._parents if member in linked])
        return blocks

    def _sum(self, key: Id) -> Sum:
        splitter = Splitter(self._known)
        terms = splitter.terms(self._rules.of[key][0].expression)

        def leaf_for(expression: Expression, timing: Timing) -> Leaf:
            term = self._hidden(key, timing, expression)
            if not self._is_leaf(term):
                raise Unsuited(key)
            self.leaves[term] = self._leaf(term)
            return self.leaves[term]

        if splitter.repeats_a_draw:
            dependent = sum_of(self._known, terms, leaf_for)
            self.dependent.add(dependent)
            return dependent
        if terms not in self._sums_by_terms:
            self._sums_by_terms[terms] = sum_of(self._known, terms, leaf_for)
        return self._sums_by_terms[terms]

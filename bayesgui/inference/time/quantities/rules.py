"""A time model's formulas as rules by step, which name their parents by id and have no totals."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bayesgui.formulas.totals import with_totals_replaced
from bayesgui.formulas.tree import Call, Expression, Input, axes_of, call, is_random, renumbered
from bayesgui.inference.decisions.by_trial import as_quantity
from bayesgui.inference.quantities.solution import OutOfReach
from bayesgui.model import Id, Kind, Node, Nodes, Timing
from bayesgui.model.node import new_id
from bayesgui.model.timeline import drawn_id, earlier, lag_of, step_of

Steps = NDArray[np.intp]


class Unsuited(OutOfReach):
    """There is no exact way through the steps. `key` is the node that stands in the way, if one does."""

    def __init__(self, key: Id | None = None) -> None:
        super().__init__("The steps cannot be worked through exactly.")
        self.key = key


class Rule(NamedTuple):
    """The formula that serves some steps. A node outside time has step 0, and one at the end the last."""

    steps: range
    expression: Expression


class Total(NamedTuple):
    """What a running total adds at each step."""

    term: Expression
    is_discounted: bool


class Rules:
    """The rules of each node that has no table, parents first.

    `quantities` also has the utilities among them, and hidden ones: a running total for each total, and
    `weight`, which is what each step is worth. `owners` has the drawn node that each hidden one serves.
    """

    def __init__(self, drawn: Nodes) -> None:
        self.drawn = drawn
        self.steps = drawn.timeline.steps
        self.weight = new_id()
        self.timings = {key: node.timing for key, node in drawn.items()} | {self.weight: Timing.EACH_STEP}
        self.of: dict[Id, list[Rule]] = {}
        self.quantities: set[Id] = set()
        self.totals: dict[Id, Total] = {}
        self.owners: dict[Id, Id] = {}
        self.order: list[Id] = []
        self._running: dict[Call, Id] = {}
        for key in drawn.dag.order:
            self._add(drawn[key])

    def is_in_time(self, key: Id) -> bool:
        return self.timings[key] is Timing.EACH_STEP

    def steps_of(self, key: Id) -> range:
        """Return the steps at which a node has a copy."""
        if self.is_in_time(key):
            return range(self.steps)
        return range(1) if self.timings[key] is Timing.OUTSIDE else range(self.steps - 1, self.steps)

    def copies(self, parent: Id, steps: Steps) -> Steps:
        """Return which copy of a parent is read at each of these steps. A node outside time has just one."""
        if self.is_in_time(drawn_id(parent)):
            return steps - lag_of(parent)
        return np.zeros_like(steps)

    def stages(self, key: Id) -> list[tuple[range, Node]]:
        """Return each of a drawn node's stages that serves some steps, with those steps."""
        steps = self.steps_of(key)
        stages = self.drawn.stages(key)
        stops = [*(step_of(stage.id) for stage in stages[1:]), None]
        served = (steps[step_of(stage.id) : stop] for stage, stop in zip(stages, stops, strict=True))
        return [(steps, stage) for steps, stage in zip(served, stages, strict=True) if steps]

    def parents(self, key: Id) -> list[Id]:
        """Return all that a node's rules name, or that its tables depend on."""
        if key in self.of:
            named = (parent for rule in self.of[key] for parent in axes_of(rule.expression))
        else:
            named = (parent for _, stage in self.stages(key) for parent in stage.parents)
        return list(dict.fromkeys(named))

    def is_random(self, key: Id) -> bool:
        return any(is_random(rule.expression) for rule in self.of[key])

    def hidden(self, owner: Id, timing: Timing, rules: Iterable[Rule], key: Id | None = None) -> Id:
        """Add a hidden quantity that serves a node, and return its id."""
        key = key or new_id()
        self.timings[key] = timing
        self.of[key] = list(rules)
        self.quantities.add(key)
        self.owners[key] = self.owners.get(owner, owner)
        self.order.append(key)
        return key

    def node_of(self, key: Id) -> Node:
        """Return a drawn node, or the one that a hidden quantity serves."""
        return self.drawn[self.owners.get(key, key)]

    def _add(self, node: Node) -> None:
        stages = self.stages(node.id)
        if any(stage.definition.combines_utilities for _, stage in stages):
            raise Unsuited(node.id)  # One of its weights has no single value.
        if node.definition.sums_utilities:
            return
        if node.is_quantity or node.kind is Kind.UTILITY:
            if not all(stage.definition.has_table for _, stage in stages):
                self.of[node.id] = [Rule(steps, self._expression(stage)) for steps, stage in stages]
                self.quantities.add(node.id)
        elif node.definition.has_totals:
            self.of[node.id] = [Rule(steps, self._expression(stage)) for steps, stage in stages]
        self.order.append(node.id)

    def formula_of(self, stage: Node) -> Expression:
        """Return the formula of a stage that has no table."""
        if stage.definition.has_totals:
            return self.of[stage.id][0].expression
        return renumbered(stage.formula.as_one, dict(enumerate(stage.parents)))

    def _expression(self, stage: Node) -> Expression:
        formula = as_quantity(self.drawn, stage).formula if stage.kind is Kind.UTILITY else stage.formula
        expression = renumbered(formula.as_one, dict(enumerate(stage.parents)))
        return with_totals_replaced(expression, lambda total: Input(self._running_total(stage.id, total)))

    def _running_total(self, owner: Id, total: Call) -> Id:
        """Return a hidden quantity in time, whose last step is the total. Each draw in a total is new."""
        if total in self._running and not is_random(total):
            return self._running[total]
        term = total.arguments[0]
        if any(self.timings[parent] is Timing.END for parent in axes_of(term)):
            raise Unsuited(owner)
        is_discounted = total.name == "discounted" and self.drawn.timeline.discount > 0
        added = call("*", Input(self.weight), term) if is_discounted else term
        key = self._running[total] = new_id()
        rules = [Rule(range(1), added), Rule(range(1, self.steps), call("+", Input(earlier(key, 1)), added))]
        self.totals[key] = Total(term, is_discounted)
        return self.hidden(owner, Timing.EACH_STEP, (rule for rule in rules if rule.steps), key)

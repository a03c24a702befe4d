"""Time models with quantities, written as lines of text."""

import math
from dataclasses import replace
from itertools import pairwise

from bayesgui.formulas.reading import read_formula
from bayesgui.formulas.scope import Scope
from bayesgui.formulas.tree import axes_of, renumbered
from bayesgui.model import (
    Decision,
    Look,
    Node,
    Quantity,
    Stage,
    StateFormula,
    Table,
    Timeline,
    Timing,
    Utility,
    UtilityFormula,
)
from bayesgui.model.definitions.quantity import UNCUT_STATES
from bayesgui.model.edits import formulas, quantities, structure
from bayesgui.model.formula_text import variable_of
from bayesgui.model.node import UTILITY_STATES
from bayesgui.model.numeric import span_name
from bayesgui.model.timeline import earlier, lag_of
from tests.support.time_models import placed

OUTSIDE, EACH, END = Timing


def with_formulas(network, *lines):
    """Add a node for each line such as "Cost = Price * Volume"."""
    for line in lines:
        name, text = formulas.name_and_formula(line)
        node = quantities.blank_quantity(name)
        place = len(network.nodes)
        network = structure.add_node(network, node, Look((260.0 * (place // 2), 200.0 * (place % 2))))
        network = formulas.define(network, node.id, text)
    return network


class Sketch:
    """Builds a time model node by node. In a formula, X.1 is X one step before, and X.2 two steps."""

    def __init__(self, steps, discount=0.0):
        self.timeline = Timeline(steps, discount=discount)
        self.nodes = {}

    def table(self, name, states, *stages, timing=EACH, kind=Table):
        """Add a node with states. Each stage is its parents' names and its rows."""
        node = Node(name, tuple(states.split()), timing=timing)
        self.nodes[name] = node
        made = [(tuple(map(self._id, parents.split())), kind(rows)) for parents, rows in stages]
        return self._finish(node, made)

    def decision(self, name, states, parents="", timing=OUTSIDE):
        shape = [len(self.nodes[parent].states) for parent in parents.split()] + [len(states.split())]
        return self.table(name, states, (parents, shape), timing=timing, kind=Decision)

    def quantity(self, name, *texts, timing=EACH, cuts=()):
        """Add a quantity, with a formula for each stage."""
        spans = tuple(pairwise([-math.inf, *cuts, math.inf]))
        states = tuple(map(span_name, spans)) if cuts else UNCUT_STATES
        node = replace(quantities.blank_quantity(name), timing=timing, states=states, spans=spans)
        return self._with_formulas(node, Quantity, texts)

    def condition(self, name, *texts, timing=EACH, states="yes no"):
        return self._with_formulas(Node(name, tuple(states.split()), timing=timing), StateFormula, texts)

    def utility(self, name, *texts, timing=EACH):
        node = Node(name, UTILITY_STATES, definition=Utility([0]), timing=timing)
        return self._with_formulas(node, UtilityFormula, texts)

    @property
    def network(self):
        return placed(list(self.nodes.values()), self.timeline)

    def _id(self, name):
        drawn, _, lag = name.partition(".")
        return earlier(self.nodes[drawn].id, int(lag or 0))

    def _with_formulas(self, node, kind, texts):
        self.nodes[node.name] = node
        names = [*self.nodes, *(f"{name}.{lag}" for name in self.nodes for lag in (1, 2, 3))]
        named = {self._id(name): replace(self.nodes[name.partition(".")[0]], name=name) for name in names}
        scope = Scope([variable_of(other, key) for key, other in named.items()], variable_of(node, -1))
        made = []
        for text in texts:
            expression = read_formula(text, scope)
            parents = tuple(axes_of(expression))
            domains = (*(named[parent].domain for parent in parents), node.domain)
            by_axis = renumbered(expression, {parent: axis for axis, parent in enumerate(parents)})
            made.append((parents, kind(domains, (by_axis,))))
        return self._finish(node, made)

    def _finish(self, node, stages):
        (parents, definition), *others = stages
        later = []
        for stage in others:
            later.append(Stage(max([len(later) + 1, *map(lag_of, stage[0])]), *stage))
        self.nodes[node.name] = replace(node, parents=parents, definition=definition, later=tuple(later))
        return self


def sketched_cohort(steps, discount=0.03):
    rows = [[0.85, 0.1, 0.05], [0, 0.7, 0.3], [0, 0, 1]]
    return Sketch(steps, discount).table("Health", "well ill dead", ("", [1, 0, 0]), ("Health.1", rows))


def sketched_weather(steps, discount=0.0):
    rows = [[0.7, 0.2, 0.1], [0.3, 0.6, 0.1], [0.25, 0.35, 0.4]]
    sketch = Sketch(steps, discount).table("Sky", "sun cloud rain", ("", [0.5, 0.3, 0.2]), ("Sky.1", rows))
    return sketch.table("Coat", "yes no", ("Sky", [[0.1, 0.9], [0.45, 0.55], [0.8, 0.2]]))

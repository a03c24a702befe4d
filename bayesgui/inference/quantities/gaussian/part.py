"""Finding the part of a network that is discrete or conditional linear Gaussian."""

import math
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from typing import NamedTuple

import numpy as np

from bayesgui.formulas.bands import Bands
from bayesgui.formulas.tabulation import chances, has_exact_chances
from bayesgui.formulas.tree import Expression, Input, InState, OwnState, Reference, parts
from bayesgui.inference.contraction.factors import factor_of
from bayesgui.inference.contraction.pieces import Piece
from bayesgui.inference.quantities.gaussian.block import MOST_COMBINATIONS
from bayesgui.inference.quantities.gaussian.comparisons import SUBJECT, as_test
from bayesgui.inference.quantities.gaussian.linear import (
    Equation,
    Linear,
    NotLinear,
    States,
    combinations,
    fixed,
    linear_form,
)
from bayesgui.inference.quantities.solution import Impossible
from bayesgui.inference.triangulation import Scope
from bayesgui.inference.variables import Variables
from bayesgui.model import Evidence, FindingKind, Floats, Id, Node, Nodes
from bayesgui.model.numeric import has_intervals
from bayesgui.model.ranges import Range


class Threshold(NamedTuple):
    """A discrete variable that depends on which of some bands the quantity `subject` is in.

    `table` has an axis for each selector, one for the bands' states, and last one for its own.
    """

    subject: Id
    bands: Bands
    selectors: Scope
    table: Floats


class LinearPart:
    """The nodes that, with all their ancestors, have tables or linear equations. Known values cut the arcs.

    `pieces` has the factor of each discrete variable, and `equations` each quantity's, parents first. An
    equation whose key is negative is the subject of a threshold. `thresholds` and the tables that hang below
    them, which are in `below`, are exact only one at a time, so they take no findings.

    `entered` has the nodes whose findings it takes in. It raises Impossible for a value outside its range.
    """

    def __init__(self, nodes: Nodes, variables: Variables, evidence: Evidence) -> None:
        self.nodes = nodes
        self.variables = variables
        self.evidence = evidence
        self.pieces: dict[int, Piece] = {}
        self.equations: dict[Id, Equation] = {}
        self.observed: dict[Id, float] = {}
        self.known: dict[Id, float] = {}
        self.thresholds: dict[int, Threshold] = {}
        self.below: dict[int, Piece] = {}
        self.entered: set[Id] = set()
        # Whether it takes in every finding and range, so that its posteriors are the network's own.
        self.has_all_findings = True
        self._threshold_above: dict[int, int] = {}
        for key in nodes.dag.order:
            self._add(nodes[key])

    def _add(self, node: Node) -> None:
        finding = self.evidence.get(node.id)
        variable = self.variables.numbers[node.id]
        is_forced = finding is not None and finding.kind is FindingKind.INTERVENTION
        with suppress(NotLinear):
            if node.is_quantity:
                self._add_quantity(node, is_forced)
            elif finding and is_forced:
                self.pieces[variable] = Piece((variable,), (np.array(finding.weights), None))
            elif node.definition.has_table:
                self._add_tables(node)
            else:
                self._add_formula(node)
        if finding and not is_forced and node.id not in self.entered:
            self.has_all_findings = False
        if variable not in self.pieces and finding and finding.state is not None:
            self._add_certain(variable, finding.state)

    def _add_certain(self, variable: int, state: int) -> None:
        table = np.asarray(np.arange(self.variables.sizes[variable]) == state, dtype=float)
        self.pieces[variable] = Piece((variable,), (table, None))

    def _add_tables(self, node: Node) -> None:
        own = self.variables.numbers[node.id]
        finding = self.evidence.get(node.id)
        parents = [self.variables.numbers[key] for key in node.parents if len(self.nodes[key].states) > 1]
        outside = [parent for parent in parents if parent not in self.pieces]
        above = {self._threshold_above.get(parent, -1) for parent in outside}
        if above and (finding or len(above) > 1 or -1 in above):
            raise NotLinear
        pieces = self.below if above else self.pieces
        for variable, table in self.variables.tables_of(node.id).items():
            factor = factor_of(table, finding if variable == own else None)
            pieces[variable] = Piece(self.variables.families[variable], factor)
        if above:
            self._threshold_above[own] = above.pop()
        elif finding:
            self.entered.add(node.id)

    def _add_quantity(self, node: Node, is_forced: bool) -> None:
        key = node.id
        finding = self.evidence.get(key)
        value = finding.value if finding else None
        is_kept = not is_forced and any(map(math.isfinite, node.kept_within))
        ranges = [Range(*node.kept_within)] if is_kept else []
        if finding and finding.between:
            ranges.append(finding.between)
        if value is not None:
            self._add_known(node, value, ranges)
            if not is_forced:
                self.equations[key] = self._equation(node, node.formula.as_one)
                self.observed[key] = value
                self.entered.add(key)
            return
        had_all_findings = self.has_all_findings
        self.has_all_findings = had_all_findings and not ranges
        equation = self._equation(node, node.formula.as_one)
        if equation.linear.is_fixed and not equation.selectors:
            self._add_known(node, float(np.ravel(equation.linear.constant)[0]), ranges)
            self.has_all_findings = had_all_findings
            self.entered.add(key)
            return
        self.equations[key] = equation
        variable = self.variables.numbers[key]
        if len(node.states) == 1:
            self._add_certain(variable, 0)
        elif equation.linear.is_fixed:
            table = np.eye(len(node.states))[node.bands.state_of(equation.linear.constant)]
            self._add_rows(node, equation.selectors, table, None)
        else:
            self._add_threshold(variable, Threshold(key, node.bands, (), np.eye(len(node.states))))

    def _add_known(self, node: Node, value: float, ranges: list[Range]) -> None:
        if not all(between.limits[0] < value <= between.limits[1] for between in ranges):
            raise Impossible
        self.known[node.id] = value
        self._add_certain(self.variables.numbers[node.id], node.state_at(value))

    def _add_rows(self, node: Node, selectors: Scope, rows: Floats, weights: Floats | None) -> None:
        variable = self.variables.numbers[node.id]
        self.pieces[variable] = Piece((*selectors, variable), (self._shaped(rows, selectors, 1), weights))

    def _shaped(self, rows: Floats, selectors: Scope, own_axes: int) -> Floats:
        """Return rows, or one row that serves for all, with an axis for each selector."""
        shape = [self.variables.sizes[variable] for variable in selectors]
        row_shape = rows.shape[-own_axes:]
        return np.broadcast_to(rows, (math.prod(shape), *row_shape)).reshape(*shape, *row_shape)

    def _add_threshold(self, variable: int, threshold: Threshold) -> None:
        self.thresholds[variable] = threshold
        self._threshold_above[variable] = variable

    def _add_formula(self, node: Node) -> None:
        """Add a node with states, whose formula reads a quantity or does arithmetic on a draw."""
        finding = self.evidence.get(node.id)
        expression = node.formula.as_one
        varying = {axis for axis, key in enumerate(node.parents) if self._varies(key)}
        if has_exact_chances(expression) and varying.isdisjoint(node.formula.named_axes):
            selectors, rows = self._chances(node, expression, [0.0])
            self._add_rows(node, selectors, rows[..., 0, :], np.array(finding.weights) if finding else None)
            self.entered.add(node.id)
            return
        if finding:
            raise NotLinear
        constants = {axis: self.known[key] for axis, key in enumerate(node.parents) if key in self.known}
        test = as_test(expression, varying, constants, node.bands)
        equation = self._equation(node, test.subject)
        selectors, rows = self._chances(node, test.result, test.values)
        self.equations[-node.id] = equation
        threshold = Threshold(-node.id, test.bands, selectors, self._shaped(rows, selectors, 2))
        self._add_threshold(self.variables.numbers[node.id], threshold)

    def _chances(self, node: Node, expression: Expression, subjects: list[float]) -> tuple[Scope, Floats]:
        """Return the selectors, and the states' chances by their combination and by the subject's value."""
        selectors = self._selectors(node, expression)
        parent_in = self._lookup(node, combinations(selectors, self.variables.sizes))

        def lookup(part: Reference | OwnState) -> Floats:
            return np.array(subjects) if part == SUBJECT else np.reshape(parent_in(part).constant, (-1, 1))

        rows = chances(expression, lookup, node.bands) * np.ones((1, len(subjects), 1))
        if not np.allclose(rows.sum(axis=-1), 1):
            raise NotLinear
        return selectors, rows

    def _varies(self, key: Id) -> bool:
        """Return True for a quantity of this part whose value the discrete states do not settle."""
        return key in self.equations and key not in self.known and not self.equations[key].linear.is_fixed

    def _equation(self, node: Node, expression: Expression) -> Equation:
        selectors = self._selectors(node, expression)
        sizes = self.variables.sizes
        lookup = self._lookup(node, combinations(selectors, sizes))
        return Equation(selectors, linear_form(expression, lookup, math.prod(sizes[v] for v in selectors)))

    def _selectors(self, node: Node, expression: Expression) -> Scope:
        """Return the discrete variables that an expression depends on, or raise NotLinear."""
        selectors: set[int] = set()
        for part in {part for part in parts(expression) if isinstance(part, Reference)} - {SUBJECT}:
            parent = self.nodes[node.parents[part.axis]]
            variable = self.variables.numbers[parent.id]
            if isinstance(part, Input) and parent.is_quantity:
                if parent.id not in self.known and parent.id not in self.equations:
                    raise NotLinear
                if parent.id not in self.known and not self._varies(parent.id):
                    selectors.update(self.equations[parent.id].selectors)
            elif variable not in self.pieces:
                raise NotLinear
            elif isinstance(part, Input) and has_intervals(parent.spans):
                raise NotLinear  # An interval stands for a uniform draw.
            elif self._known_state(parent) is None:
                selectors.add(variable)
        if math.prod(self.variables.sizes[variable] for variable in selectors) > MOST_COMBINATIONS:
            raise NotLinear
        return tuple(sorted(selectors))

    def _known_state(self, node: Node) -> int | None:
        finding = self.evidence.get(node.id)
        if len(node.states) == 1:
            return 0
        return finding.state if finding else None

    def _lookup(self, node: Node, states: States) -> Callable[[Reference | OwnState], Linear]:
        """Return a function that gives what a formula refers to, with a row for each of these cases."""

        def lookup(part: Reference | OwnState) -> Linear:
            if isinstance(part, OwnState):
                return fixed(np.float64(node.number_in(part.state)))
            parent = self.nodes[node.parents[part.axis]]
            if isinstance(part, Input) and parent.is_quantity:
                return self._value_of(parent.id, states)
            known = self._known_state(parent)
            state = states[self.variables.numbers[parent.id]] if known is None else known
            if isinstance(part, Input):
                return fixed(np.array(parent.spans, dtype=float)[state, 0])
            return fixed(np.asarray(state == part.state if isinstance(part, InState) else state, dtype=float))

        return cache(lookup) if states else lookup

    def _value_of(self, key: Id, states: States) -> Linear:
        if key in self.known:
            return fixed(np.float64(self.known[key]))
        if self._varies(key):
            return Linear(0.0, {key: np.float64(1)})
        return self.equations[key].given(states, self.variables.sizes)

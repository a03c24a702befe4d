"""From nodes and evidence to a program of steps."""

import math
from collections.abc import Set

import numpy as np

from bayesgui.formulas.tree import (
    Draw,
    Expression,
    Input,
    InState,
    Number,
    OwnState,
    Position,
    Reference,
    call,
    rewritten,
)
from bayesgui.inference.contraction.factors import Factor, factor_of
from bayesgui.inference.quantities.lowering import Lowering
from bayesgui.inference.quantities.program import Program
from bayesgui.inference.quantities.solution import Impossible, OutOfReach
from bayesgui.inference.quantities.splitting import Splitter
from bayesgui.inference.triangulation import Scope
from bayesgui.inference.variables import Variables
from bayesgui.model import Evidence, FindingKind, Id, Node, Nodes
from bayesgui.model.numeric import Span, bounded
from bayesgui.model.ranges import Range


def compiled(nodes: Nodes, variables: Variables, evidence: Evidence) -> Program:
    """Return the program for these findings. Known values are put into the formulas that use them.

    Raises Impossible if a known value lies outside its own range.
    """
    return _Compiler(nodes, variables, evidence).program()


def compiled_for_any(nodes: Nodes, variables: Variables, found: Set[Id]) -> Program:
    """Return the program without findings, in a form to which findings on the `found` nodes can be added.

    Every quantity but an untouched constant has a variable of its own. A formula uses that variable, and
    never what lies behind it.
    """
    apart = {key for key in nodes.quantities if key in found or not nodes[key].is_constant}
    return _Compiler(nodes, variables, {}, apart).program()


class _Compiler:
    def __init__(
        self, nodes: Nodes, variables: Variables, evidence: Evidence, apart: Set[Id] = frozenset()
    ) -> None:
        """The quantities that are kept `apart` get new variables, and factoring does not see into them."""
        self._apart = apart
        self._nodes = nodes
        self._variables = variables
        self._evidence = evidence
        self._splitter = Splitter(variables.sizes)
        self._lowering = Lowering(self._splitter)
        self._tables: dict[int, tuple[Scope, Factor]] = {}
        self._weights: dict[int, tuple[float, ...]] = {}
        self._ranges: dict[int, Span] = {}
        self._values: dict[Id, Input | Number] = {}

    def program(self) -> Program:
        for key in self._nodes.dag.order:
            self._add(self._nodes[key])
        values = self._values.items()
        return Program(
            self._splitter.sizes,
            self._tables,
            self._splitter.steps,
            self._weights,
            self._ranges,
            self._splitter.pins,
            frozenset(self._lowering.poles),
            {key: value.axis for key, value in values if isinstance(value, Input)},
            {key: value.value for key, value in values if isinstance(value, Number)},
        )

    def _add(self, node: Node) -> None:
        """Add a node, after its parents."""
        self._splitter.node = node.id
        variable = self._variables.numbers[node.id]
        finding = self._evidence.get(node.id)
        if node.is_quantity:
            self._add_quantity(node)
        elif finding and finding.kind is FindingKind.INTERVENTION:
            self._add_tables(node, with_finding=False)
            self._tables[variable] = (variable,), (np.array(finding.weights), None)
        elif not node.definition.has_table:
            self._splitter.discrete(self._expression(node), node.bands, variable)
            if finding:
                self._weights[variable] = finding.weights
        else:
            self._add_tables(node, with_finding=True)

    def _add_tables(self, node: Node, with_finding: bool) -> None:
        if not node.definition.has_table:
            return
        own = self._variables.numbers[node.id]
        for variable, table in self._variables.tables_of(node.id).items():
            finding = self._evidence.get(node.id) if with_finding and variable == own else None
            self._tables[variable] = self._variables.families[variable], factor_of(table, finding)

    def _add_quantity(self, node: Node) -> None:
        finding = self._evidence.get(node.id)
        value: Input | Number
        if finding and finding.value is not None:
            value = Number(finding.value)
            if finding.kind is FindingKind.OBSERVED:
                self._splitter.continuous(self._expression(node), observed=finding.value)
        else:
            value = self._unknown_value(node)
        self._values[node.id] = value
        if finding and finding.between:
            self._keep_within(value, finding.between)
        is_forced = finding is not None and finding.kind is FindingKind.INTERVENTION
        if not is_forced and any(map(math.isfinite, node.kept_within)):
            self._keep_within(value, Range(*node.kept_within))
        self._add_intervals(node, value)

    def _unknown_value(self, node: Node) -> Input | Number:
        expression = self._expression(node)
        if node.id in self._apart:
            return Input(self._splitter.own(expression))
        if isinstance(expression, Number):
            return expression
        variable = self._splitter.continuous(expression)
        self._lowering.factoring.remember(variable, expression)
        return Input(variable)

    def _keep_within(self, value: Input | Number, between: Range) -> None:
        low, high = between.limits
        if isinstance(value, Input):
            earlier_low, earlier_high = self._ranges.get(value.axis, (low, high))
            low, high = self._ranges[value.axis] = max(low, earlier_low), min(high, earlier_high)
        if low >= high or (isinstance(value, Number) and not low < value.value <= high):
            raise Impossible

    def _add_intervals(self, node: Node, value: Input | Number) -> None:
        """Define a quantity's own discrete variable, which says which of its intervals it is in."""
        variable = self._variables.numbers[node.id]
        if isinstance(value, Number) and not math.isfinite(value.value):
            raise OutOfReach(f"The formula of “{node.label}” has no value here.")
        if len(node.states) == 1:
            self._tables[variable] = (variable,), (np.ones(1), None)
        else:
            self._splitter.discrete(value, node.bands, variable)

    def _expression(self, node: Node) -> Expression:
        """Return a node's formula in terms of variables, lowered."""
        values: dict[int, Expression] = {}

        def translated(part: Expression) -> Expression:
            if isinstance(part, OwnState):
                return Number(node.number_in(part.state))
            if not isinstance(part, Reference):
                return part
            parent = self._nodes[node.parents[part.axis]]
            if not isinstance(part, Input):
                return self._about_state(parent, part)
            if part.axis not in values:
                values[part.axis] = self._values[parent.id] if parent.is_quantity else self._value_of(parent)
            return values[part.axis]

        return self._lowering.lowered(rewritten(node.formula.as_one, translated))

    def _about_state(self, parent: Node, part: Position | InState) -> Expression:
        variable = self._variables.numbers[parent.id]
        finding = self._evidence.get(parent.id)
        state = finding.state if finding else None
        if isinstance(part, Position):
            return Position(variable) if state is None else Number(float(state))
        return InState(variable, part.state) if state is None else Number(float(state == part.state))

    def _value_of(self, parent: Node) -> Expression:
        """Return the number of a parent's state, or a variable for a value within its interval."""
        options = [
            Number(low) if low == high else Draw("Uniform", (Number(low), Number(high)))
            for low, high in bounded(parent.spans)
        ]
        value = self._lowering.lowered(call("choose", self._about_state(parent, Position(0)), *options))
        if all(low == high for low, high in parent.spans) or isinstance(value, Number):
            return value
        return Input(self._splitter.continuous(value))

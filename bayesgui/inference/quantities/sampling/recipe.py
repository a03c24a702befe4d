"""A network under some evidence, as terms: one for each value, and one for the weight of each finding."""

import math
from collections.abc import Callable, Sequence, Set
from functools import partial
from typing import NamedTuple

import numpy as np

from bayesgui.formulas.laws import Values
from bayesgui.formulas.special import special
from bayesgui.formulas.tabulation import chances, has_exact_chances
from bayesgui.formulas.tree import (
    Call,
    Draw,
    Expression,
    Input,
    InState,
    Number,
    OwnState,
    Reference,
    branches,
    parts,
)
from bayesgui.inference.quantities.gaussian.joint import picked
from bayesgui.inference.quantities.sampling import terms
from bayesgui.inference.quantities.sampling.terms import Term, called, computed, number
from bayesgui.inference.variables import Variables
from bayesgui.model import Evidence, Finding, FindingKind, Floats, Id, Node, Nodes
from bayesgui.model.numeric import Span, bounded, has_intervals
from bayesgui.model.ranges import Range

_UNIFORM = Draw("Uniform", ())
_SEARCH_WORK = 40


class Observation(NamedTuple):
    """A quantity's term is known to lie above the first limit and up to the second, or to be `value`."""

    node: Node
    term: Term
    limits: Span
    value: float | None = None


class Recipe:
    """`states` has the term of each discrete variable, and `values` that of each quantity.

    `likelihoods` give each case's chance of the findings on discrete nodes. The findings of the nodes that
    are `entered` elsewhere get no likelihood and no observation. A case takes `score_count` normal scores.
    """

    def __init__(self, nodes: Nodes, variables: Variables, evidence: Evidence, entered: Set[Id]) -> None:
        self.nodes = nodes
        self.variables = variables
        self.evidence = evidence
        self._entered = entered
        self.sources: list[Term] = []
        self.states: dict[int, Term] = {}
        self.values: dict[Id, Term] = {}
        self.likelihoods: list[Term] = []
        self.observations: list[Observation] = []
        self.score_count = 0
        self.work = 0.0  # This is about how many plain draws take as long as one case.
        for key in nodes.dag.order:
            self._add(nodes[key])

    def new_score(self) -> Term:
        self.score_count += 1
        return terms.score(self.score_count - 1)

    def _kept(self, term: Term) -> Term:
        """Return a slot that holds the term's value, so that it is worked out only once."""
        if term.name == "number":
            return term
        self.sources.append(term)
        self.work += 1
        return terms.slot(len(self.sources) - 1, term)

    def _add(self, node: Node) -> None:
        variable = self.variables.numbers[node.id]
        finding = self.evidence.get(node.id)
        if node.is_quantity:
            self._add_quantity(node, finding)
        elif finding and finding.kind is FindingKind.INTERVENTION:
            self._add_pick(variable, partial(_rows_of, np.array(finding.weights)), [], None)
            if finding.state is not None:
                self.states[variable] = number(finding.state)
        elif node.definition.has_table:
            for part, table in self.variables.tables_of(node.id).items():
                parents = [self.states[parent] for parent in self.variables.families[part][:-1]]
                self._add_pick(part, partial(_rows_of, table), parents, node if part == variable else None)
        else:
            self._add_formula(node, finding)

    def _add_pick(
        self, variable: int, rows_for: Callable[..., Floats], arguments: Sequence[Term], node: Node | None
    ) -> None:
        """Add a variable whose chances `rows_for` gives. It is drawn in the light of the node's finding."""
        finding = self.evidence.get(node.id) if node else None
        weights = np.array(finding.weights) if finding else 1.0
        if node and finding and node.id not in self._entered:
            self.likelihoods.append(computed(lambda *values: rows_for(*values) @ weights, arguments))
        if finding and finding.state is not None:
            self.states[variable] = number(finding.state)
            return

        def pick(scores: Floats, *values: Values) -> Floats:
            rows = rows_for(*values) * weights
            return np.where(rows.sum(axis=-1) > 0, picked(rows, special().ndtr(scores)), np.nan)

        self.states[variable] = self._kept(computed(pick, [self.new_score(), *arguments]))

    def _add_formula(self, node: Node, finding: Finding | None) -> None:
        variable = self.variables.numbers[node.id]
        expression = node.formula.as_one
        references = self._references(node)
        if finding and has_exact_chances(expression):

            def rows_for(*values: Values) -> Floats:
                return chances(expression, dict(zip(references, values, strict=True)).__getitem__, node.bands)

            self._add_pick(variable, rows_for, list(references.values()), node)
            return
        state = self.states[variable] = self._state_of(node, self._term(expression, references))
        if finding and node.id not in self._entered:
            self.likelihoods.append(computed(partial(_rows_of, np.array(finding.weights)), [state]))
        if finding and finding.state is not None:
            self.states[variable] = number(finding.state)

    def _add_quantity(self, node: Node, finding: Finding | None) -> None:
        is_forced = finding is not None and finding.kind is FindingKind.INTERVENTION
        is_open = not is_forced and node.id not in self._entered
        if finding and finding.value is not None:
            value = number(finding.value)
            if is_open:
                term = self._term(node.formula.as_one, self._references(node))
                self.observations.append(Observation(node, term, (finding.value,) * 2, finding.value))
        else:
            value = self._kept(self._term(node.formula.as_one, self._references(node)))
            low, high = Range(*node.kept_within).limits
            if finding and finding.between:
                low = max(low, finding.between.limits[0])
                high = min(high, finding.between.limits[1])
            if is_open and (math.isfinite(low) or math.isfinite(high)):
                self.observations.append(Observation(node, value, (low, high)))
        self.values[node.id] = value
        self.states[self.variables.numbers[node.id]] = self._state_of(node, value)

    def _state_of(self, node: Node, value: Term) -> Term:
        bands = node.bands
        if len(node.states) == 1 or value.name == "number":
            return number(int(bands.state_of(value.number)))
        return self._kept(computed(lambda x: np.where(np.isnan(x), np.nan, bands.state_of(x)), [value]))

    def _references(self, node: Node) -> dict[Reference | OwnState, Term]:
        """Return a term for everything that a node's formula refers to."""
        found = (part for part in parts(node.formula.as_one) if isinstance(part, Reference | OwnState))
        return {part: self._reference(node, part) for part in dict.fromkeys(found)}

    def _reference(self, node: Node, part: Reference | OwnState) -> Term:
        if isinstance(part, OwnState):
            return number(node.number_in(part.state))
        parent = self.nodes[node.parents[part.axis]]
        state = self.states[self.variables.numbers[parent.id]]
        if isinstance(part, InState):
            return called("=", state, number(part.state))
        if not isinstance(part, Input):
            return state
        if parent.is_quantity:
            return self.values[parent.id]
        # An interval stands for any value in it, evenly.
        within = self.new_score() if has_intervals(parent.spans) else number(0.0)
        options = [
            number(low) if low == high else terms.drawn(_UNIFORM, [number(low), number(high)], within)
            for low, high in bounded(parent.spans)
        ]
        return self._kept(called("choose", state, *options))

    def _term(self, expression: Expression, references: dict[Reference | OwnState, Term]) -> Term:
        if isinstance(expression, Number):
            return number(expression.value)
        if not isinstance(expression, Call | Draw):
            return references[expression]
        arguments: list[Term] = []
        ends = [self.score_count]
        for argument in expression.arguments:
            # A case takes only one branch, so the branches share their scores.
            if branches(expression) and arguments:
                self.score_count = ends[1]
            arguments.append(self._term(argument, references))
            ends.append(self.score_count)
        self.score_count = max(ends)
        if isinstance(expression, Draw):
            if terms.is_slow(expression) and any(argument.name != "number" for argument in arguments):
                self.work += _SEARCH_WORK
            return terms.drawn(expression, arguments, self.new_score())
        return called(expression.name, *arguments)


def _rows_of(table: Floats, *states: Values) -> Floats:
    """Return each case's entry of a table. A parent that has no value voids the case elsewhere."""
    return np.asarray(table[tuple(np.fmax(state, 0).astype(np.intp) for state in states)])

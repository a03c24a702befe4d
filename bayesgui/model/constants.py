"""Formulas with the values of named constants in the place of their names.

Such a formula often has a table, or is a weighted sum, and is then solved exactly and far sooner.
"""

from collections.abc import Iterable, Mapping
from dataclasses import replace

from bayesgui.formulas.evaluation import folded
from bayesgui.formulas.tree import Expression, Input, Number, axes_of, renumbered, rewritten
from bayesgui.model.definitions.formula import Formula
from bayesgui.model.definitions.quantity import Quantity
from bayesgui.model.evidence import Evidence
from bayesgui.model.node import Id, Node
from bayesgui.model.nodes import Nodes
from bayesgui.model.timeline import Timing


def with_constants_entered(drawn: Nodes, evidence: Evidence) -> Nodes:
    """Return the drawn nodes with the constants' values in every formula. A finding gives a constant's."""
    return _entered(drawn, drawn.all_stages(), evidence)


def with_weights_entered(drawn: Nodes, evidence: Evidence) -> Nodes:
    """Do the same for just the formulas of utilities, so that `WTP * QALY - Cost` is a weighted sum."""
    stages = [stage for key in drawn.utilities for stage in drawn.stages(key)]
    return _entered(drawn, [stage for stage in stages if stage.definition.combines_utilities], evidence)


def _entered(drawn: Nodes, stages: Iterable[Node], evidence: Evidence) -> Nodes:
    formulas = [stage for stage in stages if isinstance(stage.definition, Formula)]
    values = _known_values(drawn, evidence) if formulas else {}
    changed = [_with_values(stage, values) for stage in formulas if values.keys() & stage.parents]
    return drawn.updated(*changed) if changed else drawn


def _known_values(drawn: Nodes, evidence: Evidence) -> dict[Id, float]:
    """Return the value of each constant outside time, and of each quantity that follows from those alone."""
    values: dict[Id, float] = {}
    for node in map(drawn.__getitem__, drawn.dag.order):
        if not isinstance(node.definition, Quantity) or node.timing is not Timing.OUTSIDE:
            continue
        if node.id in evidence:
            value = evidence[node.id].value
            if node.is_constant and value is not None:
                values[node.id] = value
        elif values.keys() >= set(node.parents):
            result = rewritten(_with_values(node, values).formula.as_one, folded)
            if isinstance(result, Number):
                values[node.id] = result.value
    return values


def _with_values(stage: Node, values: Mapping[Id, float]) -> Node:
    """Return a stage with numbers for these parents. It keeps those whose intervals it still reads."""
    formula = stage.formula

    def with_number(part: Expression) -> Expression:
        if isinstance(part, Input) and stage.parents[part.axis] in values:
            return Number(values[stage.parents[part.axis]])
        return part

    if formula.has_table:
        return stage
    expressions = [rewritten(expression, with_number) for expression in formula.expressions]
    read = {*formula.selectors, *(axis for expression in expressions for axis in axes_of(expression))}
    kept = [axis for axis, parent in enumerate(stage.parents) if parent not in values or axis in read]
    new_axes = {axis: place for place, axis in enumerate(kept)}
    definition = replace(
        formula,
        domains=tuple(formula.domains[axis] for axis in (*kept, -1)),
        expressions=tuple(renumbered(expression, new_axes) for expression in expressions),
        selectors=tuple(new_axes[axis] for axis in formula.selectors),
    )
    return replace(stage, parents=tuple(stage.parents[axis] for axis in kept), definition=definition)

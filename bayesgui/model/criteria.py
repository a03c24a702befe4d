"""Utilities whose formula names other utilities, its criteria, and is no weighted sum of them.

The mean of such a formula does not follow from the criteria's means. So it is solved spelled out: with each
criterion's own table or formula in the place of its name.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from bayesgui.errors import BayesError
from bayesgui.formulas.tree import (
    Call,
    Draw,
    Expression,
    Input,
    Number,
    Position,
    axes_of,
    call,
    is_random,
    renumbered,
    rewritten,
    sum_of,
)
from bayesgui.model.definitions.base import Kind
from bayesgui.model.definitions.formula import Formula
from bayesgui.model.definitions.utility_formula import UtilityFormula
from bayesgui.model.node import Id, Node
from bayesgui.model.nodes import Nodes

_MOST_PARTS = 100_000
_MOST_DEPTH = 120


def criteria_of(nodes: Mapping[Id, Node], utility: Node) -> tuple[Id, ...]:
    """Return a utility's parents that are utilities."""
    return tuple(parent for parent in utility.parents if nodes[parent].kind is Kind.UTILITY)


def with_criteria_spelled_out(nodes: Nodes) -> Nodes:
    """Return the nodes with each such formula spelled out. Its arcs stay, so none counts twice."""
    changed = [
        spelled_out(nodes, utility, criteria_of(nodes, utility))
        for utility in map(nodes.__getitem__, nodes.utilities)
        if utility.definition.combines_utilities
    ]
    return nodes.updated(*changed) if changed else nodes


def spelled_out(nodes: Nodes, utility: Node, idle_parents: Sequence[Id] = ()) -> Node:
    """Return a utility as a formula that names no other. Raise BayesError if that cannot be done."""
    values: dict[Id, Expression] = {}
    above = nodes.dag.ancestors([utility.id])
    for node in (nodes[key] for key in nodes.dag.order if key in above):
        if node.kind is Kind.UTILITY:
            values[node.id] = _with_values(_own_formula(node), values)
            _check_size(utility, values[node.id])
            if node.id != utility.id and is_random(values[node.id]):
                raise BayesError(
                    f"“{utility.label}” is no weighted sum, so “{node.label}” cannot have a random draw. "
                    "Give the draw a quantity of its own."
                )
    parents = (*axes_of(values[utility.id]), *idle_parents)
    expression = renumbered(values[utility.id], {parent: axis for axis, parent in enumerate(parents)})
    domains = (*(nodes[parent].domain for parent in parents), utility.domain)
    return replace(utility, parents=parents, definition=UtilityFormula(domains, (expression,)))


def as_sum(weights: Sequence[float]) -> Expression:
    """Return the formula that gives each parent, by its axis, its weight."""
    terms: list[Expression] = []
    for axis, weight in enumerate(weights):
        term = Input(axis) if abs(weight) == 1 else call("*", Number(abs(weight)), Input(axis))
        terms.append(call("-", term) if weight < 0 else term)
    return sum_of(terms)


def _own_formula(node: Node) -> Expression:
    """Return a utility's value as one formula, which refers to its parents by id."""
    definition = node.definition
    if isinstance(definition, Formula):
        expression = definition.as_one
    elif definition.sums_utilities:
        expression = as_sum(node.table.values[:, 0].tolist())
    else:
        expression = _chosen_from(node.table.values[..., 0].tolist(), 0)
    return renumbered(expression, dict(enumerate(node.parents)))


def _chosen_from(numbers: list[Any] | float, axis: int) -> Expression:
    """Return the formula that looks up a table, which is given as nested lists from this axis on."""
    if not isinstance(numbers, list):
        return Number(numbers)
    if len(numbers) == 1:
        return _chosen_from(numbers[0], axis + 1)
    return call("choose", Position(axis), *(_chosen_from(row, axis + 1) for row in numbers))


def _with_values(expression: Expression, values: Mapping[Id, Expression]) -> Expression:
    return rewritten(
        expression, lambda part: values.get(part.axis, part) if isinstance(part, Input) else part
    )


def _check_size(utility: Node, expression: Expression) -> None:
    level = [expression]
    count = 0
    for _ in range(_MOST_DEPTH):
        count += len(level)
        if count > _MOST_PARTS:
            break
        level = [argument for part in level if isinstance(part, Call | Draw) for argument in part.arguments]
        if not level:
            return
    raise BayesError(
        f"The utilities that “{utility.label}” combines are too large, unless it is a weighted sum."
    )

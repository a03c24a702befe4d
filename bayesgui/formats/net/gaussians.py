"""Finds whether a network is conditional linear Gaussian, which Hugin's continuous nodes can hold exactly."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import reduce

import numpy as np

from bayesgui.formulas.evaluation import folded
from bayesgui.formulas.tree import Call, Draw, Expression, Input, InState, Number, Reference, rewritten
from bayesgui.model import Id, Node, Nodes
from bayesgui.model.definitions.quantity import EVERYTHING
from bayesgui.model.limits import MAX_FORMULA_ROWS


@dataclass(frozen=True)
class Gaussian:
    """A normal distribution, whose mean is the intercept plus a slope times each parent, by its axis."""

    intercept: float = 0.0
    slopes: Mapping[int, float] = field(default_factory=dict)
    variance: float = 0.0

    @property
    def is_number(self) -> bool:
        return not self.slopes and not self.variance

    def plus(self, other: "Gaussian") -> "Gaussian":
        axes = {**self.slopes, **other.slopes}
        slopes = {axis: self.slopes.get(axis, 0) + other.slopes.get(axis, 0) for axis in axes}
        return Gaussian(self.intercept + other.intercept, slopes, self.variance + other.variance)

    def times(self, factor: float) -> "Gaussian":
        slopes = {axis: slope * factor for axis, slope in self.slopes.items()}
        return Gaussian(self.intercept * factor, slopes, self.variance * factor * factor)


class _NotGaussian(Exception):
    """An expression is no normal distribution about a linear mean."""


def gaussians_of(nodes: Nodes) -> dict[Id, list[Gaussian]]:
    """Return each quantity's Gaussian for each combination of its discrete parents, the last fastest.

    Return nothing unless that holds the whole network, and one of them has a variance.
    """
    for node in nodes.values():
        if node.is_quantity:
            if node.kept_within != EVERYTHING:
                return {}
        elif not node.definition.has_table or any(nodes[key].is_quantity for key in node.parents):
            return {}
    gaussians = {}
    for key, node in nodes.items():
        if node.is_quantity:
            rows = gaussian_rows(node, nodes)
            if rows is None:
                return {}
            gaussians[key] = rows
    return gaussians if any(row.variance for rows in gaussians.values() for row in rows) else {}


def gaussian_rows(node: Node, nodes: Nodes) -> list[Gaussian] | None:
    """Return one quantity's Gaussians, or None if it has none."""
    try:
        return _rows_of(node, nodes)
    except _NotGaussian:
        return None


def _rows_of(node: Node, nodes: Nodes) -> list[Gaussian]:
    parents = [nodes[key] for key in node.parents]
    discrete = [axis for axis, parent in enumerate(parents) if not parent.is_quantity]
    sizes = [len(parents[axis].states) for axis in discrete]
    formula = node.formula
    if math.prod(sizes) > MAX_FORMULA_ROWS or not set(formula.selectors) <= set(discrete):
        raise _NotGaussian
    rows = []
    for combination in np.ndindex(*sizes):
        states = dict(zip(discrete, combination, strict=True))
        row = 0
        for axis in formula.selectors:
            row = row * len(parents[axis].states) + states[axis]
        rows.append(_gaussian(_given(formula.expressions[row], states, parents)))
    if not all(math.isfinite(row.intercept + row.variance + sum(row.slopes.values())) for row in rows):
        raise _NotGaussian
    return rows


def _given(expression: Expression, states: Mapping[int, int], parents: list[Node]) -> Expression:
    """Return the expression, worked out as far as these states of the discrete parents allow."""

    def fill(part: Expression) -> Expression:
        if not isinstance(part, Reference) or part.axis not in states:
            return folded(part)
        state = states[part.axis]
        if not isinstance(part, Input):
            return Number(float(part.state == state if isinstance(part, InState) else state))
        low, high = parents[part.axis].spans[state]
        if low < high:
            raise _NotGaussian
        return Number(low)

    return rewritten(expression, fill)


def _gaussian(expression: Expression) -> Gaussian:
    if isinstance(expression, Number):
        return Gaussian(expression.value)
    if isinstance(expression, Input):
        return Gaussian(slopes={expression.axis: 1.0})
    if not isinstance(expression, Call | Draw):
        raise _NotGaussian
    terms = [_gaussian(argument) for argument in expression.arguments]
    varying = [term for term in terms if not term.is_number]
    match expression.name:
        case "Normal" if len(terms) == 2 and terms[1].is_number and terms[1].intercept >= 0:
            return terms[0].plus(Gaussian(variance=1.0).times(terms[1].intercept))
        case "+":
            return reduce(Gaussian.plus, terms)
        case "mean":
            return reduce(Gaussian.plus, terms).times(1 / len(terms))
        case "-":
            return terms[0].times(-1)
        case "*" if len(varying) == 1:
            return varying[0].times(math.prod(term.intercept for term in terms if term.is_number))
        case "/" if terms[1].is_number and terms[1].intercept:
            return terms[0].times(1 / terms[1].intercept)
    raise _NotGaussian

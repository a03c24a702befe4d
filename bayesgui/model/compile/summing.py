"""The flat form of a node whose formula has totals: each is written out as a sum over the steps."""

from dataclasses import replace
from functools import lru_cache

from bayesgui.formulas.totals import totals_in, with_totals_replaced
from bayesgui.formulas.tree import Call, Expression, Number, axes_of, call, renumbered, sum_of
from bayesgui.model.definitions.formula import Formula
from bayesgui.model.timeline import Timeline


def summed_axes(formula: Formula) -> set[int]:
    """Return the parents that stand inside a total."""
    totals = (total for expression in formula.expressions for total in totals_in(expression))
    return {axis for total in totals for axis in axes_of(total)}


@lru_cache(maxsize=16)
def written_out(formula: Formula, repeated: frozenset[int], timeline: Timeline) -> Formula:
    """Return a formula with sums for its totals. Each `repeated` axis becomes one for each step.

    Outside a total, such a parent means its last step. Results are kept, since each edit unrolls anew.
    """
    steps = timeline.steps
    domains = []
    last_axes = {}
    for axis, domain in enumerate(formula.domains):
        domains += [domain] * (steps if axis in repeated else 1)
        last_axes[axis] = len(domains) - 1
    earlier_axes = [last_axes[axis] for axis in repeated]

    def as_sum(total: Call) -> Expression:
        term = total.arguments[0]
        named = axes_of(term)
        terms = []
        for step in range(steps):
            axes = {axis: axis - (steps - 1 - step) if axis in earlier_axes else axis for axis in named}
            terms.append(renumbered(term, axes))
        if total.name == "discounted" and timeline.discount:
            terms = [call("*", Number(timeline.weight(step)), term) for step, term in enumerate(terms)]
        return sum_of(terms)

    expressions = [renumbered(expression, last_axes) for expression in formula.expressions]
    return replace(
        formula,
        domains=tuple(domains),
        expressions=tuple(with_totals_replaced(expression, as_sum) for expression in expressions),
        selectors=tuple(last_axes[axis] for axis in formula.selectors),
        is_written_out=True,
    )

"""Totals over the steps of a model with time: `total`, `discounted` and `steps`.

A total has no value as it stands. Unrolling the steps writes it out as a sum.
"""

import math
from collections.abc import Callable

from bayesgui.formulas.tree import Call, Expression, parts, rewritten

TOTALS = ("total", "discounted", "steps")


def no_value(term: object) -> float:
    return math.nan


def totals_in(expression: Expression) -> list[Call]:
    """Return the totals within an expression, in the order in which they are written."""
    return [part for part in parts(expression) if isinstance(part, Call) and part.name in TOTALS]


def with_totals_replaced(expression: Expression, replacement: Callable[[Call], Expression]) -> Expression:
    def rewrite(part: Expression) -> Expression:
        return replacement(part) if isinstance(part, Call) and part.name in TOTALS else part

    return rewritten(expression, rewrite)

"""Giving a node of a NET or DNE file its formula, where the file may have a table too."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from bayesgui.errors import BayesError
from bayesgui.formats.assembly import Assembly
from bayesgui.formats.equations.building import call, is_call, rewritten
from bayesgui.formats.equations.constants import constant_of, with_constants
from bayesgui.formats.equations.defining import define, fall_back, remark_on_overflow
from bayesgui.formats.sketch import Sketch
from bayesgui.formulas.syntax import Syntax
from bayesgui.model import Kind, UtilityFormula

# A utility's table agrees with its formula if no entry is off by more than this share of the largest.
_AGREEMENT = 1e-3


@dataclass(frozen=True)
class Equation:
    """A node's equation. `translate` returns a formula for each row of the selectors, or raises BayesError.

    `names` says which node each name stands for. If it `is_source`, any table was only made from it.
    """

    text: str
    translate: Callable[[], tuple[Sequence[Syntax], Sequence[Sketch]]]
    names: Mapping[str, Sketch]
    is_source: bool = False
    unit: str = ""


def attach(into: Assembly, sketch: Sketch, equation: Equation) -> None:
    """Give a node its formula, after `fill`. If that fails, use its table, or else raise BayesError."""
    if equation.is_source:
        sketch.table = None
    try:
        formulas, selectors = equation.translate()
        if sketch.kind is Kind.UTILITY:
            _attach_to_utility(into, sketch, equation, formulas, selectors)
        else:
            define(into, sketch, formulas, selectors, names=equation.names, unit=equation.unit)
    except BayesError as error:
        fall_back(into, sketch, equation.text, error)
        return
    if not into.is_ours:
        remark_on_overflow(into, sketch)


def _attach_to_utility(
    into: Assembly,
    sketch: Sketch,
    equation: Equation,
    formulas: Sequence[Syntax],
    selectors: Sequence[Sketch],
) -> None:
    """Give a utility its formula, or else keep its whole table."""
    amount = replace(sketch, kind=Kind.CHANCE, table=None, is_quantity=True)
    define(into, amount, formulas, selectors, names=equation.names)
    assert amount.formula
    domains = tuple(node.domain for node in (*amount.parents, sketch))
    formula = UtilityFormula(domains, amount.formula.expressions, amount.formula.selectors)
    if sketch.table is None or len(sketch.table.review_rows):
        sketch.parents = amount.parents
        sketch.formula = formula
        return
    into.remarks.add("Utilities use their tables, and not their equations", sketch.name)
    formula = with_constants(formula, amount.parents)
    if formula.has_table and math.prod(formula.shape) == sketch.table.size:
        stored = sketch.table.rows
        if not np.allclose(formula.table.rows, stored, rtol=0, atol=_AGREEMENT * abs(stored).max()):
            into.remarks.add("The file's table and its formula disagree, and the table is used", sketch.name)


def has_varying_parent(sketch: Sketch) -> bool:
    """Return True if a parent is a quantity but no constant, so that no table can stand for the formula."""
    return any(parent.is_quantity and constant_of(parent) is None for parent in sketch.parents)


def at_results(syntax: Syntax, rewrite: Callable[[Syntax], Syntax]) -> Syntax:
    """Apply `rewrite` to each piece that can be the result, once every `if` and `choose` has picked."""
    if is_call(syntax, "if", "choose") and syntax.arguments:
        picker, *options = syntax.arguments
        return call(syntax.text, picker, *(at_results(option, rewrite) for option in options))
    return rewrite(syntax)


def as_we_wrote_it(syntax: Syntax) -> Syntax:
    """Undo the detours that an export takes, to say a formula in a stricter language."""

    def shorten(piece: Syntax) -> Syntax:
        if is_call(piece, "sqrt") and piece.arguments and is_call(piece.arguments[0], "^"):
            base, exponent = piece.arguments[0].arguments
            return base if exponent.text == "2" and base.kind == "name" else piece
        if is_call(piece, "if") and [option.text for option in piece.arguments[1:]] == ["1", "0"]:
            is_numeric = all(option.kind == "number" for option in piece.arguments[1:])
            condition = piece.arguments[0]
            return condition if is_numeric and is_call(condition, "=", "<", "<=", ">", ">=") else piece
        return piece

    return rewritten(syntax, shorten)

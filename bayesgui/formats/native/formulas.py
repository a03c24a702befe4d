"""Formulas in the file. They are text, in the language that the editor shows."""

import math
from collections.abc import Mapping
from typing import Any

import numpy as np

from bayesgui.errors import BayesError
from bayesgui.formats.native.context import NodeContext
from bayesgui.formats.native.records import FormulaRecord, QuantityRecord, StateFormulaRecord
from bayesgui.formulas.reading import read_formula
from bayesgui.model import Id, Node, Quantity, StateFormula, Table, UtilityFormula
from bayesgui.model.definitions.quantity import EVERYTHING
from bayesgui.model.formula_text import formula_texts
from bayesgui.model.limits import MAX_FORMULA_ROWS


def read_quantity(record: QuantityRecord, context: NodeContext) -> Quantity:
    low, high = record.kept_within or (None, None)
    kept_within = -math.inf if low is None else low, math.inf if high is None else high
    return Quantity(
        **_fields(record, context), unit=record.unit, slider=record.slider, kept_within=kept_within
    )


def write_quantity(quantity: Quantity, node: Node, nodes: Mapping[Id, Node]) -> QuantityRecord:
    low, high = (limit if math.isfinite(limit) else None for limit in quantity.kept_within)
    kept_within = None if quantity.kept_within == EVERYTHING else (low, high)
    return QuantityRecord(
        **_keys(node, nodes), unit=quantity.unit, slider=quantity.slider, kept_within=kept_within
    )


def read_state_formula(record: StateFormulaRecord, context: NodeContext) -> StateFormula:
    stored = None
    if record.stored is not None:
        rows = context.numbers(record.stored, math.prod(context.shape[:-1]))
        review = np.isin(np.arange(len(rows)), record.stored_review).reshape(context.shape[:-1])
        stored = Table(np.reshape(rows, context.shape), review)
    return StateFormula(**_fields(record, context), stored=stored)


def write_state_formula(formula: StateFormula, node: Node, nodes: Mapping[Id, Node]) -> StateFormulaRecord:
    stored = formula.stored
    if stored is None:
        return StateFormulaRecord(**_keys(node, nodes))
    review = stored.review_rows.tolist()
    return StateFormulaRecord(**_keys(node, nodes), stored=stored.rows.tolist(), stored_review=review)


def read_utility_formula(record: FormulaRecord, context: NodeContext) -> UtilityFormula:
    return UtilityFormula(**_fields(record, context))


def write_utility_formula(formula: UtilityFormula, node: Node, nodes: Mapping[Id, Node]) -> FormulaRecord:
    return FormulaRecord(**_keys(node, nodes))


def _fields(record: FormulaRecord, context: NodeContext) -> dict[str, Any]:
    """Return the fields that every kind of formula has."""
    parents = context.record.parents
    if len(set(record.by).intersection(parents)) < len(record.by):
        raise BayesError("“by” may list only its parents, each once.")
    if len(record.formulas) > MAX_FORMULA_ROWS:
        raise BayesError(f"A table of formulas can have {MAX_FORMULA_ROWS:,} rows at most.")
    return {
        "domains": context.domains,
        "expressions": tuple(read_formula(text, context.scope) for text in record.formulas),
        "selectors": tuple(map(parents.index, record.by)),
        "needs_review": record.review,
        "is_placeholder": record.placeholder,
    }


def _keys(node: Node, nodes: Mapping[Id, Node]) -> dict[str, Any]:
    """Return the keys that the record of every kind of formula has."""
    formula = node.formula
    return {
        "formulas": formula_texts(nodes, node),
        "by": [nodes[node.parents[axis]].name for axis in formula.selectors],
        "review": formula.needs_review,
        "placeholder": formula.is_placeholder,
    }

"""How each kind of definition is kept in a node's record. A new kind needs one entry in `STORAGE`."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bayesgui.errors import BayesError
from bayesgui.formats.native import formulas, judgements
from bayesgui.formats.native.context import NodeContext
from bayesgui.formats.native.records import (
    FormulaRecord,
    InterpolatedRecord,
    NoisyMaxRecord,
    QuantityRecord,
    RankedRecord,
    StateFormulaRecord,
)
from bayesgui.model import (
    Blank,
    Decision,
    Definition,
    Deterministic,
    Interpolated,
    Learned,
    Node,
    Nodes,
    NoisyMax,
    Quantity,
    Ranked,
    StateFormula,
    Table,
    Utility,
    UtilityFormula,
    WeightedSum,
)
from bayesgui.model.limits import check_state_count, check_table_shape


@dataclass(frozen=True)
class Storage:
    """One kind's key in a node's record. Each node has exactly one such key.

    The key's value is checked against `value_type` before `read` gets it, and `read` raises BayesError for
    anything else that is wrong. `write` gets the definition, its node and all the nodes, and must not
    compute a table. A key whose value is `absent` counts as left out.
    """

    key: str
    value_type: Any
    read: Callable[[Any, NodeContext], Definition]
    write: Callable[[Any, Node, Nodes], object]
    absent: object = None


def _read_table(rows: list[Any], context: NodeContext) -> Definition:
    review = _grid_review(context)
    counts = context.record.learned
    if counts and len(counts) != review.size:
        raise _misplaced_counts()
    numbers = context.numbers(rows, review.size).reshape(context.shape)
    if counts:
        return Learned(numbers, counts, review)
    return Table(numbers, review)


def _write_table(table: Table, node: Node, nodes: Nodes) -> object:
    return table.rows


def _read_results(results: list[str], context: NodeContext) -> Definition:
    review = _grid_review(context)
    if context.record.learned:
        raise _misplaced_counts()
    if len(results) != review.size:
        raise BayesError(f"It needs {review.size} results.")
    chosen = np.reshape(context.state_numbers(results), review.shape)
    return Deterministic.of(chosen, context.shape[-1], review)


def _write_results(table: Deterministic, node: Node, nodes: Nodes) -> object:
    return [node.states[state] for state in table.results]


def _read_noisy_max(record: NoisyMaxRecord, context: NodeContext) -> Definition:
    parent_sizes = context.shape[:-1]
    review = _review(sum(parent_sizes) + 1, context)
    strengths = context.state_numbers(record.strongest_first)
    return NoisyMax(parent_sizes, context.numbers(record.rows, review.size), strengths, review)


def _write_noisy_max(table: NoisyMax, node: Node, nodes: Nodes) -> object:
    return NoisyMaxRecord([node.states[state] for state in table.strengths], table.rows.tolist())


def _read_decision(is_decision: bool, context: NodeContext) -> Definition:
    check_state_count(context.shape[-1])
    return Decision(context.shape)


def _read_blank(is_blank: bool, context: NodeContext) -> Definition:
    return Blank(tuple(context.shape))


def _write_true(definition: Definition, node: Node, nodes: Nodes) -> object:
    return True


def _read_utilities(utilities: list[float], context: NodeContext) -> Definition:
    review = _grid_review(context)
    if context.record.learned:
        raise _misplaced_counts()
    numbers = context.numbers([[utility] for utility in utilities], review.size)
    return Utility(numbers.reshape(context.shape), review)


def _read_weights(weights: list[float], context: NodeContext) -> Definition:
    return WeightedSum(weights) if weights else Utility([0])


def _write_column(table: Utility, node: Node, nodes: Nodes) -> object:
    return table.values.ravel().tolist()


# There may be millions of rows, so `NodeContext.numbers` checks them a few at a time.
_FULL_TABLE = Storage("table", list[Any], _read_table, _write_table)

STORAGE: dict[type[Definition], Storage] = {
    Table: _FULL_TABLE,
    # Its counts stand beside the table, under the key "learned".
    Learned: _FULL_TABLE,
    Deterministic: Storage("results", list[str], _read_results, _write_results),
    NoisyMax: Storage("noisy_max", NoisyMaxRecord, _read_noisy_max, _write_noisy_max),
    Ranked: Storage("ranked", RankedRecord, judgements.read_ranked, judgements.write_ranked),
    Interpolated: Storage(
        "interpolated", InterpolatedRecord, judgements.read_interpolated, judgements.write_interpolated
    ),
    Quantity: Storage("quantity", QuantityRecord, formulas.read_quantity, formulas.write_quantity),
    StateFormula: Storage(
        "formula", StateFormulaRecord, formulas.read_state_formula, formulas.write_state_formula
    ),
    Decision: Storage("decision", bool, _read_decision, _write_true, absent=False),
    Blank: Storage("blank", bool, _read_blank, _write_true, absent=False),
    Utility: Storage("utilities", list[float], _read_utilities, _write_column),
    UtilityFormula: Storage(
        "utility_formula", FormulaRecord, formulas.read_utility_formula, formulas.write_utility_formula
    ),
    WeightedSum: Storage("weights", list[float], _read_weights, _write_column),
}


def _review(row_count: int, context: NodeContext) -> NDArray[np.bool_]:
    """Return for each row whether the file marks it for review."""
    marked = context.record.review
    if not all(0 <= row < row_count for row in marked):
        raise BayesError("It marks a row for review that its table does not have.")
    return np.isin(np.arange(row_count), marked)


def _grid_review(context: NodeContext) -> NDArray[np.bool_]:
    """Return the marks of a full table, with an axis for each parent. Its size is checked first."""
    shape = context.shape
    check_table_shape(shape)
    return _review(math.prod(shape[:-1]), context).reshape(shape[:-1])


def _misplaced_counts() -> BayesError:
    return BayesError("“learned” needs a table, and a pair of numbers for each of its rows.")

"""Giving a node that is being read its formula, and setting that against a table that came with it."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from bayesgui.errors import BayesError
from bayesgui.formats.assembly import Assembly
from bayesgui.formats.equations.building import names_in
from bayesgui.formats.equations.constants import with_constants
from bayesgui.formats.sketch import Sketch
from bayesgui.formulas.reading import resolved
from bayesgui.formulas.scope import Scope, Variable
from bayesgui.formulas.syntax import Syntax
from bayesgui.formulas.tree import Call, Expression, Number, axes_of, renumbered, rewritten
from bayesgui.model import Quantity, StateFormula, Table
from bayesgui.model.definitions.changes import Domain
from bayesgui.model.definitions.quantity import EVERYTHING
from bayesgui.model.numeric import Span, has_intervals
from bayesgui.model.tables import rescaled

# Programs try an interval at different points, so a smaller difference in a probability is no disagreement.
_AGREEMENT = 0.02
# A smaller chance of a value beyond the outermost intervals is not worth a remark.
_NEGLIGIBLE = 1e-3
# Working out a larger table only to compare it would hold up the opening of the file.
_MOST_COMPARED = 200_000


def define(
    into: Assembly,
    sketch: Sketch,
    formulas: Sequence[Syntax],
    selectors: Sequence[Sketch] = (),
    *,
    names: Mapping[str, Sketch] | None = None,
    unit: str = "",
    kept_within: Span = EVERYTHING,
) -> None:
    """Give a node a formula for each combination of the selectors' states, the last changing fastest.

    Call it after `family`, and after `fill` if the file has a table too. That table is kept and used, unless
    the node is a quantity. `names` says which node each name stands for, by default the parents by their own
    names. One that is used and is no parent becomes one. If a formula has a fault, this raises BayesError and
    changes nothing.
    """
    if names is None:
        names = {parent.name: parent for parent in sketch.parents}
    wanted = {name.casefold() for formula in formulas for name in names_in(formula)}
    known = {name: source for name, source in names.items() if name.casefold() in wanted}
    sources = {source.id: source for source in known.values()}
    scope = Scope([_variable(name, source) for name, source in known.items()], _variable(sketch.name, sketch))
    by_id = [rewritten(resolved(formula, scope), _with_infinity) for formula in formulas]
    named = (sources[key] for expression in by_id for key in axes_of(expression))
    parents = list(dict.fromkeys([*sketch.parents, *selectors, *named]))
    axes = {parent.id: axis for axis, parent in enumerate(parents)}
    domains = tuple(node.domain for node in (*parents, sketch))
    expressions = tuple(renumbered(expression, axes) for expression in by_id)
    choosing = tuple(axes[selector.id] for selector in selectors)
    if len(set(choosing)) < len(choosing):
        raise BayesError("The same parent chooses among its formulas twice.")
    formula: Quantity | StateFormula
    if sketch.is_quantity:
        formula = Quantity(domains, expressions, choosing, unit=unit, kept_within=kept_within)
    else:
        formula = StateFormula(domains, expressions, choosing)
    formula.check_limits()
    if isinstance(formula, StateFormula):
        formula = _beside_table(into, sketch, formula, parents)
    sketch.parents = parents
    sketch.formula = formula


def fall_back(into: Assembly, sketch: Sketch, text: str, error: BayesError) -> None:
    """Use a node's table, or raise `error` if it has no whole one.

    The equation's text goes in the notes, unless the format carries it back to its file.
    """
    if sketch.is_quantity or sketch.table is None or len(sketch.table.review_rows):
        raise error
    if into.program:
        into.remarks.add(f"{error} The file's table is used", sketch.name)
        return
    sketch.notes = f"{sketch.notes.strip()}\n\nEquation: {text.strip()}".strip()
    into.losses.add(f"{error} The file's table is used, and the equation is kept in the notes", sketch.name)


def _with_infinity(part: Expression) -> Expression:
    """Put infinity in the place of 1 / 0, which is how translations spell it."""
    if part == Call("/", (Number(1), Number(0))):
        return Number(math.inf)
    return Number(-math.inf) if part == Call("-", (Number(math.inf),)) else part


def _variable(name: str, sketch: Sketch) -> Variable:
    return Variable(sketch.id, name, () if sketch.is_quantity else tuple(sketch.states), bool(sketch.spans))


def _beside_table(
    into: Assembly, sketch: Sketch, formula: StateFormula, parents: Sequence[Sketch]
) -> StateFormula:
    """Return the formula with the file's table, if that is whole. Say if they disagree."""
    if sketch.table is None or len(sketch.table.review_rows):
        if formula.has_table and sketch.table is None:
            into.room_for(sketch)
        return formula
    given = sketch.table.probabilities
    added = len(formula.shape) - given.ndim
    stored = np.broadcast_to(given.reshape(*given.shape[:-1], *[1] * added, -1), formula.shape)
    remark_on_difference(into, sketch, with_constants(formula, parents), stored, uses_table=True)
    return replace(formula, stored=Table(stored.copy()))


def _difference(formula: StateFormula, stored: np.ndarray) -> float:
    """Return the most by which a probability differs, or 0 if the two cannot be compared."""
    if not formula.has_table or formula.size > _MOST_COMPARED:
        return 0.0
    try:
        computed = formula.table.rows
    except BayesError:
        return math.inf
    return round(float(abs(computed - rescaled(stored.reshape(computed.shape))).max()), 6)


def remark_on_overflow(into: Assembly, sketch: Sketch) -> None:
    """Say so, if a formula that is used gives values beyond its node's outermost intervals."""
    formula = sketch.formula
    if not isinstance(formula, StateFormula) or formula.stored is not None:
        return
    formula = with_constants(formula, sketch.parents)
    if not has_intervals(sketch.spans) or not formula.has_table or formula.size > _MOST_COMPARED:
        return
    least = min(low for low, _ in sketch.spans)
    most = max(high for _, high in sketch.spans)
    beyond = [span for span in ((-math.inf, least), (most, math.inf)) if span[0] < span[1]]
    if not beyond:
        return
    spans = (*sketch.spans, *beyond)
    # The last interval holds its upper edge.
    widened = Domain(len(spans), spans, held_below=frozenset([most]))
    try:
        rows = replace(formula, domains=(*formula.domains[:-1], widened)).table.rows
    except BayesError:
        return  # The formula has no value somewhere, which is reported when its table is made.
    if rows[:, len(sketch.spans) :].sum(axis=1).max() > _NEGLIGIBLE:
        into.remarks.add("Values beyond the outermost intervals count in the nearest one", sketch.name)


def remark_on_difference(
    into: Assembly, sketch: Sketch, formula: StateFormula, saved: np.ndarray, uses_table: bool
) -> None:
    """Say so, if a table that was saved in the file is not the one that its formula gives."""
    if _difference(formula, saved) > _AGREEMENT:
        used = "table" if uses_table else "formula"
        into.remarks.add(f"The file's table and its formula disagree, and the {used} is used", sketch.name)

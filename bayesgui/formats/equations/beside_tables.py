"""What the writers share that put a formula beside a table, in a language that says less than ours."""

from collections.abc import Callable, Collection
from typing import NamedTuple

from bayesgui.formats.equations.dialect import Untranslatable
from bayesgui.formats.equations.marks import mark_of
from bayesgui.formats.export import Export
from bayesgui.formulas.syntax import FormulaError
from bayesgui.formulas.tree import (
    Call,
    Draw,
    Expression,
    InState,
    Number,
    OwnState,
    Position,
    branches,
    call,
    is_random,
    parts,
    sum_of,
)
from bayesgui.model import Formula, Id, Node, StateFormula
from bayesgui.model.definitions.quantity import EVERYTHING

# These arguments of a distribution move with it, when a number is added to the draw.
_LOCATIONS = {"Normal": [0], "Uniform": [0, 1], "Triangular": [0, 1, 2], "PERT": [0, 1, 2], "Laplace": [0]}


class Written(NamedTuple):
    """A node's formulas in the file's language, and the mark that says what the node was, if it gets one."""

    texts: list[str]
    mark: str


def written_formulas(
    export: Export, write: Callable[[Node, Node], Written], skipped: Collection[Id] = ()
) -> dict[Id, Written]:
    """Return the formulas that the language can say, and remark on the others that are not `skipped`.

    `write` gets a node with its table and with its formula, and may raise Untranslatable.
    """
    formulas = {}
    # A table that was made for a parent's new intervals needs them all when it is read again.
    keeps_intervals: set[Id] = set()
    for node in export.nodes:
        source = export.sources[node.id]
        if not isinstance(source.definition, Formula) or node.id in export.constants or node.id in skipped:
            continue
        try:
            _check_is_sayable(source, export)
            formulas[node.id] = write(node, source)
        except (Untranslatable, FormulaError) as error:
            export.remarks.add(f"{error} Only the table is written", node.name)
            if not source.definition.has_table:
                keeps_intervals.update(node.parents)
    for key in keeps_intervals.intersection(formulas):
        if export.sources[key].is_quantity:
            formulas[key] = formulas[key]._replace(mark="")
    return formulas


def mark_for(source: Node) -> str:
    """Return a node's mark, which is blank if its table came from a file and not from its formula."""
    is_stored = isinstance(source.definition, StateFormula) and source.definition.stored is not None
    return "" if is_stored else mark_of(source)


def _check_is_sayable(source: Node, export: Export) -> None:
    if source.kept_within != EVERYTHING:
        raise Untranslatable("This format has no limits that discard cases.")
    by_state = {part.axis for part in parts(source.formula.as_one) if isinstance(part, InState | Position)}
    for axis, key in enumerate(source.parents):
        if export.sources[key].is_quantity and axis in by_state:
            raise Untranslatable("A formula cannot choose by the intervals of a quantity in this format.")
        if export.sources[key].is_quantity and key not in export.constants and not mark_for(source):
            raise Untranslatable("A formula of a quantity cannot have another table in this format.")


def with_sum_in_draw(expression: Expression) -> Expression:
    """Return "Mean + Normal(0, 1)" as "Normal(Mean, 1)", and any other kind of expression as it is."""
    if not (isinstance(expression, Call) and expression.name == "+"):
        return expression
    steady = [term for term in expression.arguments if not is_random(term)]
    random = [term for term in expression.arguments if is_random(term)]
    draw = random[0] if len(random) == 1 else None
    if not isinstance(draw, Draw) or draw.is_truncated or draw.name not in _LOCATIONS:
        return expression
    arguments = list(draw.arguments)
    for place in _LOCATIONS[draw.name]:
        terms = steady if arguments[place] == Number(0) else [*steady, arguments[place]]
        arguments[place] = sum_of(terms)
    return Draw(draw.name, tuple(arguments))


def weighted_options(expression: Expression) -> list[tuple[Expression, Expression]]:
    """Return each option with its weight, if a draw picks among them, and else nothing."""
    if not (isinstance(expression, Call) and branches(expression)):
        return []
    picker, *options = expression.arguments
    if not isinstance(picker, Draw) or picker.is_truncated or any(map(is_random, picker.arguments)):
        return []
    weights = list(picker.arguments)
    if picker.name == "Bernoulli" and expression.name == "if":
        weights.append(call("+", Number(1), call("-", weights[0])))
    elif picker.name != "Categorical" or expression.name != "choose" or len(weights) != len(options):
        return []
    return list(zip(weights, options, strict=True))


def weights_of_states(expression: Expression, state_count: int) -> list[Expression]:
    """Return a weight for each of the node's states, if a draw picks among those, and else nothing."""
    options = weighted_options(expression)
    if not options or not all(isinstance(option, OwnState) for _, option in options):
        return []
    weights: list[Expression] = []
    for state in range(state_count):
        shares = [weight for weight, option in options if option == OwnState(state)] or [Number(0)]
        weights.append(sum_of(shares))
    return weights

"""The unit that a typed formula gives its node: one written after it, or else that of what it adds up."""

import re
from collections.abc import Sequence

from bayesgui.formulas.functions import is_condition
from bayesgui.formulas.tree import Call, Expression, Input, branches
from bayesgui.model import Id, Kind, Network, Node
from bayesgui.model.edits import kinds, quantities

# Any other word may be a node that lacks its operator, and a word after a name may be a part of that name.
_WORD = r"(?<=[0-9)\]] )(?:(?:hour|day|week|month|year)s?|[kM]?(?:EUR|USD|GBP))"
_SIGN = r"(?<=[\w)\]] )[kmM]?[$€£¥₹][kmM]?"
_TRAILING_UNIT = re.compile(rf"({_WORD}|{_SIGN})\s*\Z")
_KEEPING_UNITS = ("+", "-", "min", "max", "sum", "mean", "clip", "abs", "round", "floor", "ceil")


def formula_and_unit(network: Network, text: str) -> tuple[str, str]:
    """Split "PERT(4, 6, 9) weeks" in two. The unit is empty if the text ends in none."""
    found = _TRAILING_UNIT.search(text)
    ending = text.rstrip().casefold()
    # A node may be called "Phase 2 weeks".
    names = (name for node in network.nodes.values() for name in (node.name, node.title) if name)
    if found is None or any(ending.endswith(name.casefold()) for name in names if len(name) >= len(found[1])):
        return text, ""
    return text[: found.start(1)], found[1]


def with_unit(network: Network, key: Id, unit: str) -> Network:
    """Give a quantity or a utility this unit. An empty one, or any other kind of node, changes nothing."""
    node = network.nodes[key]
    if unit and node.kind is Kind.UTILITY:
        return kinds.set_utility_unit(network, node.id, unit)
    return quantities.with_settings(network, key, unit=unit) if unit and node.is_quantity else network


def inherited_unit(network: Network, node: Node) -> str:
    """Return the one unit of the quantities that a node's formula adds up or picks from, if it lacks one."""
    # A unit for just one of several utilities would leave their total without any.
    if node.unit or (node.kind is Kind.UTILITY and len(network.nodes.utilities) > 1):
        return ""
    units = _units_in(node.formula.as_one, [network.nodes[parent].unit for parent in node.parents])
    return units.pop() if len(units) == 1 else ""


def _units_in(expression: Expression, of_parents: Sequence[str]) -> set[str]:
    if isinstance(expression, Input):
        return {of_parents[expression.axis]} - {""}
    if not isinstance(expression, Call):
        return set()
    terms = expression.arguments if expression.name in _KEEPING_UNITS else branches(expression)
    if expression.name == "*":
        # A risk switches an amount on or off. Any other factor may be a rate, which changes the unit.
        amounts = tuple(factor for factor in expression.arguments if not is_condition(factor))
        terms = amounts if len(amounts) == 1 else ()
    return set().union(*(_units_in(term, of_parents) for term in terms))

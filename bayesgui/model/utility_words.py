"""What a diagram's figures are called, and the units that they are in."""

from bayesgui.model.node import Id
from bayesgui.model.nodes import Nodes
from bayesgui.model.timeline import drawn_id
from bayesgui.wording import amount, figure, listed


def worth_name(nodes: Nodes) -> str:
    """Return what the worth of a strategy or an option is called, in lower case."""
    return "expected utility" if nodes.risk_tolerance is None else "certainty equivalent"


def worth_names(nodes: Nodes) -> str:
    """Return the plural of `worth_name`."""
    return "expected utilities" if nodes.risk_tolerance is None else "certainty equivalents"


def worth_text(nodes: Nodes, value: float) -> str:
    """Return an amount of total utility, with its unit if it has one."""
    return with_total_unit(nodes, amount(value))


def error_text(nodes: Nodes, error: float) -> str:
    """Return how far an amount of total utility may be off, to one digit and with its unit."""
    return with_total_unit(nodes, figure(float(f"{error:.1g}")))


def with_total_unit(nodes: Nodes, number: str) -> str:
    """Return a number, as it is written, followed by the unit of the total utility if that has one."""
    unit = total_unit(nodes)
    return f"{number} {unit}" if unit else number


def utility_text(nodes: Nodes, key: Id, value: float) -> str:
    """Return an amount of one utility, with its unit if it has one."""
    return with_unit_of(nodes, key, amount(value))


def with_unit_of(nodes: Nodes, key: Id, number: str) -> str:
    """Return a number, as it is written, followed by a utility's unit if that has one."""
    return f"{number} {unit_of(nodes, key)}".rstrip()


def total_unit(nodes: Nodes) -> str:
    """Return the unit of the total utility, or "" unless all its terms that have a unit have the same."""
    units = units_in_total(nodes)
    return units[0] if len(units) == 1 else ""


def units_in_total(nodes: Nodes) -> list[str]:
    """Return the different units of the utilities that no other takes in, which add up to the total."""
    drawn = nodes.drawn
    if not any(drawn[key].unit for key in drawn.utilities):
        return []
    return _different([unit_of(drawn, key) for key in drawn.utilities if not drawn.dag.children[key]])


def unit_of(nodes: Nodes, key: Id) -> str:
    """Return a utility's unit. A sum that has none takes that of the terms that it does not scale."""
    drawn = nodes.drawn
    node = drawn[drawn_id(key)]
    if node.unit or not node.definition.sums_utilities:
        return node.unit
    units = unscaled_units(drawn, node.id)
    return units[0] if len(units) == 1 else ""


def units_left_behind(nodes: Nodes, key: Id) -> list[str]:
    """Return the units of a drawn utility's criteria, if its weights or its formula leave it without one."""
    if unit_of(nodes, key):
        return []
    above = nodes.dag.ancestors([key])
    return _different([nodes[other].unit for other in nodes.utilities if other in above])


def why_no_unit(nodes: Nodes, key: Id) -> str:
    """Say why a drawn utility does not have the unit of its criteria, or nothing if there is none to miss."""
    units = units_left_behind(nodes, key)
    if not units:
        return ""
    node = nodes[key]
    if not node.definition.sums_utilities:
        cause = f"its formula may turn {listed(units)} into something else"
    elif len(mixed := unscaled_units(nodes, key)) > 1:
        cause = f"it adds up {listed(mixed)}"
    else:
        cause = f"a weight may turn {listed(units)} into something else"
    return f"{node.label} has no unit, since {cause}."


def why_total_has_no_unit(nodes: Nodes) -> str:
    """Say which term of the total has lost the unit of its criteria, or nothing if none has."""
    drawn = nodes.drawn
    for key in drawn.utilities:
        if not drawn.dag.children[key] and (reason := why_no_unit(drawn, key)):
            return f"{reason} Select it to give it one."
    return ""


def unscaled_units(nodes: Nodes, key: Id) -> list[str]:
    """Return the different units among the terms of a sum that have a weight of 1 or -1."""
    units = []
    waiting = [key]
    seen = {key}
    while waiting:
        node = nodes[waiting.pop()]
        for parent, weight in zip(node.parents, node.table.values[:, 0].tolist(), strict=True):
            if abs(weight) != 1 or parent in seen:
                continue
            seen.add(parent)
            if nodes[parent].unit or not nodes[parent].definition.sums_utilities:
                units.append(nodes[parent].unit)
            else:
                waiting.append(parent)
    return _different(units)


def _different(units: list[str]) -> list[str]:
    return [unit for unit in dict.fromkeys(units) if unit]

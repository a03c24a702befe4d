"""The rules by which a network's nodes must fit together. Each check raises BayesError if one is broken."""

from collections.abc import Iterable, Mapping
from numbers import Real

from bayesgui.errors import BayesError
from bayesgui.model import staging
from bayesgui.model.definitions.base import Kind
from bayesgui.model.definitions.utility_formula import UtilityFormula
from bayesgui.model.limits import MAX_CELL_VALUE, MAX_DECISIONS, MAX_UNROLLED_NODES
from bayesgui.model.node import Id, Node
from bayesgui.model.timeline import Stage, Timeline, Timing, drawn_id


def check_definitions(nodes: Mapping[Id, Node], stages: Iterable[Node], is_graph: bool) -> None:
    """Check that each stage's definition suits its states, its parents and its timing."""
    for node in stages:
        if not node.definition.fits(nodes, node):
            raise BayesError(f"The table of “{node.name}” does not fit its states and parents.")
        if node.definition.has_totals and node.timing is not Timing.END:
            raise BayesError(f"“{node.label}” has a total in its formula, so it must be after the last step.")
        if node.definition.is_blank and not is_graph:
            raise BayesError(f"“{node.name}” has no table, which only a graph without numbers allows.")


def check_decision_count(count: int) -> None:
    if count > MAX_DECISIONS:
        raise BayesError(f"The network would have more than {MAX_DECISIONS} decisions, which is the limit.")


def check_risk_tolerance(tolerance: float | None) -> None:
    if tolerance is None:
        return
    is_number = isinstance(tolerance, Real) and not isinstance(tolerance, bool)
    if not is_number or not 1 / MAX_CELL_VALUE <= abs(tolerance) <= MAX_CELL_VALUE:
        raise BayesError("A risk tolerance must be a number other than 0, between 1e-15 and 1e15 in size.")


def check_time(nodes: Mapping[Id, Node], timeline: Timeline) -> None:
    """Check that no arc leads back in time, and that all the steps together are within the limits."""
    for node in nodes.values():
        staging.check_timing(nodes, node)
        stages: list[Node | Stage] = [node, *node.later]
        if not all(_can_weigh_steps(nodes, stage) for stage in stages):
            raise BayesError(
                f"In a model with time, the formula of “{node.label}” can only add up other utilities, each "
                "times a number or a constant outside time. Their steps are added up without total()."
            )
    count, decisions = staging.copy_counts(nodes.values(), timeline)
    if count > MAX_UNROLLED_NODES:
        raise BayesError(f"All the steps would have {count:,} nodes; the limit is {MAX_UNROLLED_NODES:,}.")
    if decisions > MAX_DECISIONS:
        raise BayesError(f"All the steps would have {decisions:,} decisions; the limit is {MAX_DECISIONS}.")


def _can_weigh_steps(nodes: Mapping[Id, Node], stage: Node | Stage) -> bool:
    """Return False for a formula of utilities, unless each has a weight that is the same at all steps."""
    definition = stage.definition
    if not isinstance(definition, UtilityFormula) or not definition.combines_utilities:
        return True
    parents = [nodes[drawn_id(parent)] for parent in stage.parents]
    return definition.weighs_utilities and all(
        parent.kind is Kind.UTILITY or (parent.is_constant and parent.timing is Timing.OUTSIDE)
        for parent in parents
    )


def check_arcs(nodes: Mapping[Id, Node], stages: Iterable[Node]) -> None:
    for node in stages:
        for parent in node.parents:
            check_arc(nodes[parent], node)


def check_arc(parent: Node, child: Node) -> None:
    """Raise BayesError if an arc would lead from a utility to what takes none, or from others to a sum."""
    if parent.kind is Kind.UTILITY and not child.definition.takes_utilities:
        raise BayesError(
            f"“{parent.label}” is a utility, so an arc from it can lead only to a utility that sums others, "
            "or that has a formula."
        )
    if (
        parent.kind is not Kind.UTILITY
        and child.definition.sums_utilities
        and not child.definition.is_computed
    ):
        raise BayesError(f"“{child.label}” is a sum of utilities, and “{parent.label}” is not one.")

"""Putting a diagram's utilities in terms that other programs have."""

import math
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from bayesgui.errors import BayesError
from bayesgui.formats.remarks import Remarks
from bayesgui.model import Network, Node
from bayesgui.model.criteria import criteria_of, spelled_out
from bayesgui.model.edits import bending, structure
from bayesgui.model.limits import MAX_TABLE_CELLS

BECOME_SUMS = "Formulas that only weigh other utilities become weighted sums"


def with_plain_utilities(network: Network, remarks: Remarks, keeps_units: bool = False) -> Network:
    """Return the network with sums as their weights, no risk tolerance, and perhaps no units of utilities."""
    nodes = network.nodes
    if nodes.risk_tolerance is not None and nodes.utilities:
        remarks.add(
            "The risk tolerance is left out, so options will be compared by their plain expected utility, "
            "and the best policy may change"
        )
    changed = []
    for stage in (stage for key in nodes.utilities for stage in nodes.stages(key)):
        loses_unit = stage.unit and (stage.definition.sums_utilities or not keeps_units)
        if loses_unit:
            remarks.add("Units are left out", stage.name)
        if stage.definition.sums_utilities and stage.definition.is_computed:
            remarks.add(BECOME_SUMS, stage.name)
            changed.append(replace(stage, definition=stage.table, utility_unit=""))
        elif loses_unit:
            changed.append(replace(stage, utility_unit=""))
    network = network.with_risk_tolerance(None)
    return network.with_nodes(*changed) if changed else network


def with_criteria_merged(
    network: Network, remarks: Remarks, is_kept: Callable[[Node], bool] = lambda _: False
) -> Network:
    """Return the network with its criteria merged into each formula of utilities, unless that `is_kept`."""
    nodes = network.nodes
    formulas = [
        node
        for node in map(nodes.__getitem__, nodes.utilities)
        if node.definition.is_computed and criteria_of(nodes, node) and not is_kept(node)
    ]
    if not formulas:
        return network
    spelled = [spelled_out(nodes, node) for node in formulas]
    for node in spelled:
        if math.prod(node.definition.shape) > MAX_TABLE_CELLS:
            raise BayesError(
                f"This format would need “{node.label}” as one table of all that its utilities depend on, "
                "and that is too large."
            )
    old_arcs = {(parent, node.id) for node in formulas for parent in node.parents}
    network = bending.straighten(network, bending.bent_arcs(network, old_arcs))
    network = replace(network, undirected=network.undirected - old_arcs)
    network = network.with_nodes(*spelled)
    # A criterion that nothing reads any more would count in the total a second time.
    merged: set[int] = set()
    for key in reversed(nodes.dag.order):
        was_criterion = key in nodes.utilities and nodes.dag.children[key]
        if was_criterion and merged.issuperset(network.nodes.dag.children[key]):
            merged.add(key)
    remarks.add(
        "Utilities that a formula combines are merged into it",
        *(nodes[key].name for key in nodes if key in merged),
    )
    return structure.remove(network, merged, lambda _: np.ones(1))

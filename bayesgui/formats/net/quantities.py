"""Decides how quantities are written: as Hugin's continuous and function nodes, or cut into intervals."""

from collections.abc import Mapping
from typing import NamedTuple

from bayesgui.formats.export import Export
from bayesgui.formats.net import pieces, syntax
from bayesgui.formats.net.as_read import AsRead
from bayesgui.formats.net.gaussians import Gaussian, gaussian_rows
from bayesgui.formulas.tree import is_random
from bayesgui.model import Id, Node, Nodes
from bayesgui.model.definitions.quantity import EVERYTHING

CONTINUOUS = "continuous node"
FUNCTION = "function"


class Uncut(NamedTuple):
    """The keyword of each quantity that needs no intervals, and the continuous ones' new distributions."""

    keywords: dict[Id, str]
    gaussians: dict[Id, list[Gaussian]]


def declared_as(export: Export, key: Id) -> str:
    """Return the keywords with which a node's file declared it, or "". A clone has those of its master."""
    block = pieces.block_of(export, pieces.master_of(export, key) or key, pieces.NODE)
    return " ".join(syntax.declaration_in(block)[0]) if block else ""


def as_declared(export: Export, kept: Mapping[Id, AsRead], takes_new: bool) -> Uncut | None:
    """Return how every quantity stays what its file made it, or None if edits have gone beyond that.

    With `takes_new`, a new quantity may be a function or a continuous node too.
    """
    nodes = export.network.nodes
    uncut = Uncut({}, {})
    # These functions depend on no other kind of node, so Hugin knows their values before any finding.
    settled: set[Id] = set()
    for node in export.nodes:
        quantities = [key for key in node.parents if nodes[key].is_quantity]
        is_kept = kept[node.id].says(node)
        if not node.is_quantity:
            if not is_kept and not _needs_no_intervals(node, quantities, settled, uncut):
                return None
            continue
        if len(node.states) > 1 or node.kept_within != EVERYTHING:
            return None
        keyword = declared_as(export, node.id)
        is_settled = settled.issuperset(node.parents)
        if keyword not in (CONTINUOUS, FUNCTION):
            if not takes_new:
                return None
            keyword = FUNCTION if is_settled and not _is_random(node) else CONTINUOUS
        uncut.keywords[node.id] = keyword
        if keyword == FUNCTION and is_settled:
            settled.add(node.id)
        if not is_kept and not _can_be_written(node, nodes, uncut):
            return None
    return uncut


def _needs_no_intervals(node: Node, quantities: list[Id], settled: set[Id], uncut: Uncut) -> bool:
    """Return True if Hugin allows a node with states to have these quantities as parents."""
    if node.definition.has_table:
        return all(uncut.keywords[key] == FUNCTION for key in quantities)
    return bool(quantities) and settled.issuperset(quantities)


def _is_random(node: Node) -> bool:
    return any(map(is_random, node.formula.expressions))


def _can_be_written(node: Node, nodes: Nodes, uncut: Uncut) -> bool:
    """Return True if an edited quantity fits its keyword. A continuous one is added to the Gaussians."""
    if uncut.keywords[node.id] == FUNCTION:
        return not _is_random(node)
    rows = gaussian_rows(node, nodes)
    if rows is None or any(uncut.keywords.get(key) == FUNCTION for key in node.parents):
        return False
    uncut.gaussians[node.id] = rows
    return True

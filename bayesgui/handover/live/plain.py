"""Any model as a network of chance nodes with plain tables, which is all that a page can run."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from bayesgui.handover.live.strategies import Strategies
from bayesgui.inference.decisions.by_trial import as_quantity
from bayesgui.inference.quantities.discretised import Discretised, discretised
from bayesgui.inference.quantities.grid import Grid
from bayesgui.model import Evidence, Floats, Id, Kind, Node, Nodes, Table
from bayesgui.model.blanks import as_even_root
from bayesgui.model.node import new_id
from bayesgui.progress import Progress


class Caution(NamedTuple):
    """The certainty equivalent is `offset` − R ln P(all of the `gauges` are in their second state)."""

    gauges: list[Id]
    offset: float


@dataclass(frozen=True)
class Plain:
    """Every flat node but the sums of utilities keeps its id in `nodes`, beside some hidden ones.

    A quantity has the cells of its grid as its states, and a decision follows the first of the strategies.
    A utility is a node whose states are worth its `amounts`, and whose mean is the utility's.
    """

    nodes: Nodes
    strategies: Strategies
    amounts: Mapping[Id, Floats]
    caution: Caution | None
    on_grids: Discretised | None

    @property
    def grids(self) -> Mapping[Id, Grid]:
        return self.on_grids.grids if self.on_grids else {}

    def evidence(self, findings: Evidence) -> Evidence:
        """Return findings for these nodes, together with those that keep quantities within their limits."""
        return self.on_grids.evidence(findings) if self.on_grids else findings

    def following(self, strategy: Mapping[Id, Floats]) -> Nodes:
        """Return the nodes with the decisions made by another of the strategies."""
        decisions = {
            key: replace(self.nodes[key], definition=Table(table)) for key, table in strategy.items()
        }
        return Nodes({**self.nodes, **decisions}.values())


def plain_of(
    nodes: Nodes,
    strategies: Strategies,
    cases: Sequence[Evidence],
    cells: int,
    keeps_tails: bool,
    progress: Progress,
) -> Plain:
    """Return flat nodes as plain ones. Quantities get about so many cells, which suit each of the cases.

    Raises BayesError if they cannot be cut into intervals.
    """
    terms = [nodes[key] for key in nodes.utilities if not nodes[key].definition.sums_utilities]
    tabled = [node for node in terms if node.definition.has_table]
    members = [as_even_root(node) for node in map(nodes.__getitem__, nodes.decisions)]
    members += [node for node in nodes.values() if node.kind is Kind.CHANCE]
    members += [as_quantity(nodes, node) for node in terms if not node.definition.has_table]
    members += [_gauge(node, node.id, _scaled(_worths(node))) for node in tabled]
    chances = Nodes([*members, *strategies.views])
    on_grids = None
    plain = dict(chances)
    if chances.is_hybrid:
        on_grids = discretised(chances, cases, progress, cells, keeps_tails)
        plain = dict(on_grids.nodes)
    for key, table in strategies.tables[0].items():
        plain[key] = replace(plain[key], parents=strategies.parents[key], definition=Table(table))
    amounts = {node.id: np.array([_worths(node).min(), _worths(node).max()]) for node in tabled}
    if on_grids:
        amounts |= {node.id: on_grids.grids[node.id].middles for node in terms if node.id not in amounts}
    caution = None
    if nodes.risk_tolerance is not None and nodes.utilities:
        gauges, caution = _caution(nodes, plain, amounts)
        plain |= {gauge.id: gauge for gauge in gauges}
    return Plain(Nodes(plain.values()), strategies, amounts, caution, on_grids)


def _worths(utility: Node) -> Floats:
    return utility.table.values[..., 0]


def _scaled(worths: Floats) -> Floats:
    return np.asarray((worths - worths.min()) / (np.ptp(worths) or 1.0))


def _gauge(owner: Node, key: Id, chances: Floats, parents: tuple[Id, ...] | None = None) -> Node:
    """Return a node of two states, of which the second has these chances."""
    table = Table(np.stack([1 - chances, chances], axis=-1))
    name = owner.name if key == owner.id else f"{owner.name} (gauge {key})"
    return Node(name, ("low", "high"), owner.parents if parents is None else parents, table, id=key)


def _caution(
    nodes: Nodes, plain: Mapping[Id, Node], amounts: Mapping[Id, Floats]
) -> tuple[list[Node], Caution]:
    """Return a gauge for each term of the total, whose chances are in proportion to exp(−term / R)."""
    assert nodes.risk_tolerance is not None
    gauges = []
    shifts = []
    for key, weight in nodes.utility_weights().items():
        has_table = nodes[key].definition.has_table
        worths = _worths(nodes[key]) if has_table else amounts[key]
        exponents = -weight * worths / nodes.risk_tolerance
        shifts.append(float(exponents.max()))
        parents = plain[key].parents if has_table else (key,)
        gauges.append(_gauge(nodes[key], new_id(), np.exp(exponents - shifts[-1]), parents))
    return gauges, Caution([gauge.id for gauge in gauges], -nodes.risk_tolerance * math.fsum(shifts))

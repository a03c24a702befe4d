"""Decisions as chance nodes that follow their policies, so that any method for beliefs serves a diagram."""

from collections.abc import Mapping
from dataclasses import replace

from bayesgui.formulas.tree import Input
from bayesgui.inference.decisions.strategy import Cuts, Policy
from bayesgui.model import Id, Node, Nodes, StateFormula, Table
from bayesgui.model.blanks import as_even_root
from bayesgui.model.definitions.changes import Domain
from bayesgui.model.node import new_id


def as_chance_nodes(nodes: Nodes, policies: Mapping[Id, Policy]) -> Nodes:
    """Return the nodes with each decision as a chance node, whose table is its policy.

    Utilities, and decisions that have no policy, lose their parents.
    """
    replacements: list[Node] = []
    for key in (*nodes.decisions, *nodes.utilities):
        if key in policies:
            views, parents = views_of(nodes, policies[key])
            replacements += views.values()
            replacements.append(replace(nodes[key], parents=parents, definition=Table(policies[key].choices)))
        else:
            replacements.append(as_even_root(nodes[key]))
    return nodes.updated(*replacements)


def views_of(nodes: Nodes, policy: Policy) -> tuple[dict[Id, Node], tuple[Id, ...]]:
    """Return a view of each quantity that a policy cuts, and what it is given, with views in their places."""
    views = {key: _view(nodes[key], cuts) for key, cuts in policy.cuts.items()}
    return views, tuple(views[key].id if key in views else key for key in policy.given)


def _view(quantity: Node, cuts: Cuts) -> Node:
    """Return a new hidden node that says which interval a quantity is in."""
    hidden = new_id()
    domain = Domain(len(cuts.spans), cuts.spans, cuts.held_below)
    return Node(
        f"{quantity.name} (as seen {hidden})",
        tuple(map(str, range(len(cuts.spans)))),
        (quantity.id,),
        StateFormula((quantity.domain, domain), (Input(0),)),
        quantity.label,
        spans=cuts.spans,
        id=hidden,
        held_below=cuts.held_below,
    )

"""Editing the choices for the live page and its report."""

from collections.abc import Iterable
from dataclasses import replace

from bayesgui.errors import BayesError
from bayesgui.model import Id, Network
from bayesgui.model.handover import Handover, ReportPart, can_be_guessed, can_be_set


def show_diagram(network: Network, shows: bool) -> Network:
    """Have the page show the diagram, or else only a form with results."""
    return _chosen(network, replace(network.handover, shows_diagram=shows))


def let_set(network: Network, keys: Iterable[Id] | None) -> Network:
    """Let the reader set just these nodes, or with None every node."""
    settable = None if keys is None else frozenset(keys)
    for key in settable or ():
        if not can_be_set(network.nodes[key]):
            raise BayesError(f"“{network.nodes[key].label}” is a utility, which a reader cannot set.")
    return _chosen(network, replace(network.handover, settable=settable))


def hide_until_guessed(network: Network, keys: Iterable[Id]) -> Network:
    """Hide the beliefs of just these nodes until the reader has guessed them."""
    guessed = frozenset(keys)
    for node in (network.nodes[key] for key in guessed):
        if not can_be_guessed(node):
            raise BayesError(f"“{node.label}” is a {node.kind.value}, and has no belief to guess.")
    return _chosen(network, replace(network.handover, guessed=guessed))


def report_on(network: Network, parts: Iterable[ReportPart]) -> Network:
    """Have the report hold just these parts."""
    return _chosen(network, replace(network.handover, parts=frozenset(parts)))


def after_nodes_changed(network: Network) -> Network:
    """Drop from the choices the nodes that have gone, or have become a kind that cannot be so chosen."""
    return _chosen(network, network.handover.among(network.nodes))


def _chosen(network: Network, handover: Handover) -> Network:
    return network if handover == network.handover else replace(network, handover=handover)

"""The commands for graphs without numbers, each with its undo label and its message."""

from functools import partial

from bayesgui.analysis.highlights import Mode
from bayesgui.document.document import Document, Reshaping
from bayesgui.document.editing.commands import tell_losses
from bayesgui.document.editing.cutting import with_needed_cuts
from bayesgui.model import CausalRole
from bayesgui.model.edits import graphs


def make_graph(document: Document) -> None:
    """Turn the network into a graph, which keeps its numbers out of sight."""
    has_numbers = not all(node.definition.is_untouched for node in document.network.nodes.values())
    if document.apply("Hide numbers", graphs.as_graph) and has_numbers:
        document.tell("The numbers are kept, also in the file. Network → Add numbers brings them back.")


def add_numbers(document: Document) -> None:
    """Turn the graph into a network, with the numbers that it kept and placeholders for the rest."""
    if document.apply(
        "Add numbers", lambda network: with_needed_cuts(graphs.with_numbers(network)), Reshaping()
    ):
        tell_losses(document)


def has_role(document: Document, role: CausalRole) -> bool:
    """Return whether some nodes are selected, and all of them have this role."""
    nodes = document.network.nodes
    selected = document.selection.nodes
    return bool(selected) and all(role in nodes[key].roles for key in selected)


def toggle_role(document: Document, role: CausalRole) -> None:
    """Give the selected nodes a role, or take it off if they all have it."""
    edit = partial(
        graphs.set_role, keys=document.selection.nodes, role=role, holds=not has_role(document, role)
    )
    document.apply(f"Mark as {role.label.lower()}", edit)


def can_show_effect(document: Document) -> bool:
    """Return whether both an exposure and another node as the outcome are marked."""
    nodes = document.network.nodes
    exposures = nodes.with_role(CausalRole.EXPOSURE)
    return bool(exposures and nodes.with_role(CausalRole.OUTCOME) - exposures)


def show_effect(document: Document) -> None:
    """Select the exposures and the outcomes as the two sides of the question about paths."""
    nodes = document.network.nodes
    exposures = nodes.with_role(CausalRole.EXPOSURE)
    outcomes = nodes.with_role(CausalRole.OUTCOME) - exposures
    document.set_mode(Mode.PATHS)
    document.select(exposures | outcomes)
    document.view_state.set_second_side(outcomes)

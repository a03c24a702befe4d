"""Commands that tidy the drawing: arranging it, and straightening arcs."""

from collections.abc import Collection
from functools import partial

from bayesgui.document.document import Document, Reshaping
from bayesgui.graph.geometry import Point, Size
from bayesgui.model import Arc, Id
from bayesgui.model.edits import arrangement, bending


def arrange(document: Document, frame: Size) -> None:
    """Lay the network out for a frame of this size in the background, and then move it as one undo step."""
    network = document.network

    def done(positions: dict[Id, Point]) -> None:
        document.apply("Arrange", partial(arrangement.rearranged, positions=positions), Reshaping())

    document.jobs.submit(
        "layout",
        lambda progress: arrangement.arranged_positions(network, partial(progress, 0.0), frame),
        done,
        document.refuse,
        "Arranging",
    )
    document.jobs.await_briefly("layout", 0.03)


def bent_selection(document: Document) -> list[Arc]:
    """Return the bent arcs that are selected or meet a selected node. With nothing selected, return all."""
    network = document.network
    if not document.selection.items:
        return bending.bent_arcs(network, network.nodes)
    return bending.bent_arcs(network, document.selection.items)


def straighten(document: Document, arcs: Collection[Arc]) -> None:
    label = "Straighten arc" if len(arcs) == 1 else "Straighten arcs"
    document.apply(label, partial(bending.straighten, arcs=arcs))

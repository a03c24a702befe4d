"""The diagram as a report shows it."""

from dataclasses import replace

from bayesgui.canvas.picture import Picture
from bayesgui.document import Document
from bayesgui.document.jobs import Steps
from bayesgui.document.marks import NO_MARKS
from bayesgui.document.selection import Selection
from bayesgui.document.still import Still
from bayesgui.handover.report.material import MOST_DRAWN_NODES, withheld_nodes
from bayesgui.widgets.theme import LIGHT


def report_diagram(document: Document) -> Steps[bytes | None]:
    """Return the diagram as SVG in light colours, or None if it has too many cards.

    It has the beliefs that a worksheet does not keep back, and no trace of the selection or the last change.
    """
    network = document.network
    out_of_sight = network.nesting.hidden()
    if not 0 < sum(key not in out_of_sight for key in network.nodes) <= MOST_DRAWN_NODES:
        return None
    still = Still(document)
    still.answer = replace(document.answer, before=None)
    still.selection = Selection()
    still.view_state.marks = NO_MARKS
    still.view_state.hidden = withheld_nodes(network)
    still.view_state.guesses = {}
    return (yield from Picture(still, LIGHT).svg())

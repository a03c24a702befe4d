"""The diagram as a report shows it."""

from dataclasses import replace

from bayesgui.canvas.picture import Picture
from bayesgui.document import Document
from bayesgui.handover.report.material import MOST_DRAWN_NODES, withheld_nodes
from bayesgui.widgets.theme import LIGHT, painting_in


def report_diagram(document: Document) -> bytes | None:
    """Return the diagram as SVG in light colours, or None if it has too many cards.

    It has the beliefs that a worksheet does not keep back, and no trace of the selection or the last change.
    """
    network = document.network
    out_of_sight = network.nesting.hidden()
    if not 0 < sum(key not in out_of_sight for key in network.nodes) <= MOST_DRAWN_NODES:
        return None
    still = Document()
    still.jobs.close()  # It takes the other's answer, and computes nothing.
    still.reset(network)
    still.show_step(document.in_view.step)
    still.answer = replace(document.answer, before=None)
    still.view_state.hidden = withheld_nodes(network)
    with painting_in(LIGHT):
        svg = Picture(still).svg()
    still.deleteLater()
    return svg

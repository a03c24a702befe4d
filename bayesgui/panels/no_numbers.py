"""The section that stands in for a page's contents while the network is a graph without numbers."""

from functools import partial

from bayesgui.document import Document
from bayesgui.document.editing import graph_commands
from bayesgui.document.view_state import Page
from bayesgui.panels.section import Section
from bayesgui.widgets.basics import STRETCH, button, label, row


class NoNumbersSection(Section):
    """Says that the page needs numbers, and offers the two ways to get them."""

    suits_graphs = True

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        add = button("Add numbers", partial(graph_commands.add_numbers, document))
        learn = button("Learn them from cases", lambda: self.page_wanted.emit(Page.LEARN_TABLES))
        self.add(label("This page needs numbers, and a graph has none."), row(add, learn, STRETCH))

    def applies(self) -> bool:
        return self.document.network.is_graph

    def refresh(self) -> None:
        """Do nothing, since the text never changes."""

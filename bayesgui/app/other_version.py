"""Beginning and ending a comparison with another version."""

from PySide6.QtWidgets import QWidget

from bayesgui.document import Document
from bayesgui.document.jobs import Cancelled
from bayesgui.document.view_state import Page
from bayesgui.errors import BayesError
from bayesgui.panels.side_panel import SidePanel
from bayesgui.widgets import dialogs


def choose(parent: QWidget, document: Document, panel: SidePanel) -> None:
    """Ask for the other file, and show the comparison once it has been read."""
    near = document.path or document.source
    folder = near.parent if near else document.folder
    # After edits, the likeliest question is what they have changed in the file.
    path = dialogs.network_to_compare(parent, near if near and document.modified else folder)
    if path is None:
        return

    def failed(error: BayesError) -> None:
        if not isinstance(error, Cancelled):
            dialogs.complain(parent, error)

    document.other_version.read(path, lambda: panel.show_page(Page.VERSIONS), failed)


def stop(document: Document, panel: SidePanel) -> None:
    document.other_version.stop()
    if panel.page is Page.VERSIONS:
        panel.turn_to(Page.RESULTS)

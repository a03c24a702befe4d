"""Pictures, pages and reports for the command line and for scripts, which need no display for them."""

import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TypeVar

from PySide6.QtWidgets import QApplication

from bayesgui.app.application import prepare
from bayesgui.app.collector import collect_what_is_due, collecting_by_hand
from bayesgui.app.exports import VIEWS
from bayesgui.app.handover.handing import Making
from bayesgui.document import Document, Origin
from bayesgui.document.jobs import Steps
from bayesgui.model import Network
from bayesgui.model.edits.arrangement import fully_placed
from bayesgui.panels.handover.reading import settling
from bayesgui.panels.side_panel import SidePanel
from bayesgui.widgets.theme import apply_theme, theme

Result = TypeVar("Result")


@collecting_by_hand()
def picture(network: Network, name: str, extension: str) -> bytes:
    """Return the picture that an extension stands for, with the network's own evidence.

    Raises BayesError if the beliefs cannot be computed.
    """
    with _opened(network, Origin(name)) as document:
        return VIEWS[extension.removeprefix(".")].contents(document)


@collecting_by_hand()
def page_or_report(network: Network, origin: Origin, extension: str) -> tuple[bytes, list[str]]:
    """Return the live page, or for ".pdf" the report, with remarks on what it lacks."""
    with _opened(network, origin) as document:
        panel = SidePanel(document, {})
        document.view_state.set_reporting(True)
        making = Making(document, panel.lending)
        try:
            data = finished(making.pdf() if extension == ".pdf" else making.page(), document)
        finally:
            panel.deleteLater()
        return data, [*making.limits, *making.impossible, *making.remarks]


def finished(steps: Steps[Result], document: Document) -> Result:
    """Take the steps to their end, with the events that they wait for, and return their result."""
    # Qt only prints an unexpected error, and the steps would then wait for ever on the job that had it.
    errors: list[BaseException] = []
    usual_hook = sys.excepthook
    sys.excepthook = lambda _kind, error, _trace: errors.append(error)
    try:
        while True:
            next(steps)
            QApplication.processEvents()
            collect_what_is_due()
            if errors:
                raise errors[0]
            if document.jobs.pending:
                time.sleep(0.002)
    except StopIteration as end:
        result: Result = end.value
        return result
    finally:
        sys.excepthook = usual_hook


@contextmanager
def _opened(network: Network, origin: Origin) -> Iterator[Document]:
    if QApplication.instance() is None:
        # The offscreen platform finds no fonts on Windows.
        platform = "windows" if sys.platform == "win32" else "offscreen"
        application = QApplication(["bayesgui", "-platform", platform])
        prepare(application)
        apply_theme(application, theme())
    document = Document()
    try:
        document.reset(fully_placed(network), origin)
        finished(settling(document), document)
        if document.answer.error and not network.is_graph:
            raise document.answer.error
        yield document
    finally:
        document.jobs.close()
        document.deleteLater()

"""Starting the program."""

import importlib
import signal
import sys
import threading
from collections.abc import Sequence
from pathlib import Path

from PySide6.QtCore import QEvent, QStandardPaths, QTimer
from PySide6.QtGui import QFileOpenEvent, QIcon
from PySide6.QtWidgets import QApplication

from bayesgui.app.collector import Collector
from bayesgui.app.heap import share_one_heap
from bayesgui.app.mishaps import Mishaps, log_file
from bayesgui.app.settings import Settings
from bayesgui.app.workspace import Workspace
from bayesgui.document.view_state import Page
from bayesgui.formulas.special import special
from bayesgui.resources import resource
from bayesgui.version import APPLICATION_ID, __version__
from bayesgui.widgets.locale import system_notation
from bayesgui.wording import take_notation_from

_MS_BEFORE_LOADING = 200
_MS_BEFORE_BUILDING = 800


class Application(QApplication):
    """The Qt application, which also opens the files that the system hands to it."""

    workspace: Workspace | None = None

    def __init__(self) -> None:
        share_one_heap()
        super().__init__(sys.argv[:1])

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QFileOpenEvent) and self.workspace:
            self.hand_over(self.workspace, event)
            return True
        return super().event(event)

    @staticmethod
    def hand_over(workspace: Workspace, event: QFileOpenEvent) -> None:
        """Open a file that was double-clicked on macOS, which sends an event and not an argument."""
        window = workspace.windows[-1] if workspace.windows else workspace.start()
        workspace.open(window, Path(event.file()))


def run(files: Sequence[Path]) -> int:
    """Run the editor with these files open, and return its exit status."""
    application = Application()
    prepare_process(application)
    Mishaps(log_file()).watch()
    # Python's own handler would not get to run inside Qt's event loop, so Ctrl+C would do nothing.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    folder = Path(QStandardPaths.writableLocation(QStandardPaths.StandardLocation.AppDataLocation))
    application.workspace = Workspace(Settings(folder / "settings.json"), folder / "drafts")
    window = application.workspace.start(files)
    # The first finding turns to this page.
    window.panel.build_ahead(Page.WHY, _MS_BEFORE_BUILDING)
    return application.exec()


def prepare_process(application: QApplication) -> None:
    """Do `prepare`, and also tune the Python interpreter, for a process that only runs the editor."""
    prepare(application)
    Collector(application)
    # Every Qt call hands the GIL to a busy worker, which by default would keep it for 5 ms.
    sys.setswitchinterval(0.0002)
    # The wait begins with the event loop, so that the first window is painted before it ends.
    QTimer.singleShot(0, lambda: QTimer.singleShot(_MS_BEFORE_LOADING, _load_slow_modules))


def _load_slow_modules() -> None:
    """Import what the first clicks would wait for, while the user is still reaching for the mouse."""
    import bayesgui.widgets.charts.plot  # noqa: F401

    # SciPy has no Qt, so a worker can load it.
    threading.Thread(target=_load_scipy).start()


def _load_scipy() -> None:
    """Import the sparse matrices that a second finding needs, and the functions for drawing a curve."""
    importlib.import_module("scipy.sparse")
    special()


def prepare(application: QApplication) -> None:
    """Set the application's name, icon, style and font, and the notation of numbers."""
    application.setApplicationName("bayesgui")
    application.setDesktopFileName(APPLICATION_ID)
    application.setApplicationVersion(__version__)
    application.setWindowIcon(QIcon(str(resource("icons", "bayesgui.svg"))))
    application.setStyle("Fusion")
    take_notation_from(system_notation)
    font = application.font()
    font.setPointSizeF(max(font.pointSizeF(), 10))
    application.setFont(font)

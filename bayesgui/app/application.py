"""Starting the program."""

import gc
import importlib
import signal
import sys
from collections.abc import Sequence
from pathlib import Path

from PySide6.QtCore import QObject, QStandardPaths, QTimer
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QApplication

from bayesgui.app.settings import Settings
from bayesgui.app.workspace import Workspace
from bayesgui.resources import resource
from bayesgui.version import __version__
from bayesgui.widgets import dialogs


def run(files: Sequence[Path]) -> int:
    application = QApplication(sys.argv[:1])
    prepare_process(application)
    sys.excepthook = lambda _, error, __: dialogs.unexpected(error)
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    folder = Path(QStandardPaths.writableLocation(QStandardPaths.StandardLocation.AppDataLocation))
    workspace = Workspace(Settings(folder / "settings.json"), folder / "drafts")
    workspace.start(files)
    return application.exec()


def prepare_process(application: QApplication) -> None:
    prepare(application)
    collect_garbage_on_this_thread(application)
    # Every Qt call hands the GIL to a busy worker, which by default would keep it for 5 ms.
    sys.setswitchinterval(0.0002)
    # Loaded while the user is still reaching for the mouse, so that no click waits for it.
    QTimer.singleShot(100, lambda: importlib.import_module("bayesgui.widgets.plot"))


def prepare(application: QApplication) -> None:
    application.setApplicationName("bayesgui")
    application.setApplicationVersion(__version__)
    application.setWindowIcon(QIcon(str(resource("icons", "bayesgui.svg"))))
    application.setStyle("Fusion")
    font = application.font()
    font.setPointSizeF(max(font.pointSizeF(), 10))
    application.setFont(font)


def collect_garbage_on_this_thread(owner: QObject) -> None:
    """Left to itself, Python's cycle collector may run on a worker and destroy Qt objects there."""

    def collect() -> None:
        counts = zip(gc.get_count(), gc.get_threshold(), strict=True)
        if due := [generation for generation, (count, threshold) in enumerate(counts) if count > threshold]:
            gc.collect(due[-1])

    gc.disable()
    gc.freeze()
    timer = QTimer(owner, interval=500)
    timer.timeout.connect(collect)
    timer.start()

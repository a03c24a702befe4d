"""What happens on an error that nobody expected: a line in the log, and a calm dialog."""

import faulthandler
import logging
import platform
import sys
import traceback
from contextlib import suppress
from logging.handlers import RotatingFileHandler
from pathlib import Path

from PySide6.QtCore import QStandardPaths, Qt
from PySide6.QtWidgets import QApplication, QDialog, QPlainTextEdit

from bayesgui.version import __version__
from bayesgui.widgets.basics import STRETCH, button, column, label, row

_log = logging.getLogger("bayesgui")
_log.addHandler(logging.NullHandler())


def log_file() -> Path:
    if sys.platform == "darwin":
        return Path.home() / "Library/Logs/bayesgui/bayesgui.log"
    place = QStandardPaths.StandardLocation
    kind = place.AppLocalDataLocation if sys.platform == "win32" else place.StateLocation
    return Path(QStandardPaths.writableLocation(kind)) / "bayesgui.log"


class Mishaps:
    def __init__(self, log: Path) -> None:
        self._path = log
        self.dialog: QDialog | None = None
        self._told: set[str] = set()
        self.handler: RotatingFileHandler | None = None
        with suppress(OSError):  # a folder that cannot be written must not stop the program
            log.parent.mkdir(parents=True, exist_ok=True)
            self.handler = RotatingFileHandler(log, maxBytes=10**6, backupCount=1, encoding="utf-8")
            self.handler.setFormatter(logging.Formatter("%(asctime)s %(message)s"))
            _log.addHandler(self.handler)

    def watch(self) -> None:
        sys.excepthook = lambda _, error, __: self.report(error)
        if self.handler and self.handler.stream:
            faulthandler.enable(self.handler.stream)

    def report(self, error: BaseException) -> None:
        """Once for each fault, and without blocking: it may lie in painting, and come again at once."""
        details = (
            f"bayesgui {__version__} on {platform.platform()}\n{''.join(traceback.format_exception(error))}"
        )
        if details in self._told:
            return
        self._told.add(details)
        _log.error(details)
        if self.dialog is None or not self.dialog.isVisible():
            self.dialog = self._dialog(details)
            self.dialog.show()

    def _dialog(self, details: str) -> QDialog:
        dialog, text = QDialog(), QPlainTextEdit(details, readOnly=True)
        dialog.setWindowTitle("bayesgui")
        dialog.setAttribute(Qt.WidgetAttribute.WA_QuitOnClose, False)
        text.hide()
        buttons = row(
            button("Show details", text.show),
            button("Copy details", lambda: QApplication.clipboard().setText(details)),
            STRETCH,
            button("Carry on", dialog.close, "primary"),
        )
        words = "Your work is still open, and a safety copy of it is kept. It is wise to save it now."
        parts = (
            label("Something went wrong inside bayesgui.", "title"),
            label(words),
            label(f"The details are in {self._path}", "muted"),
        )
        dialog.setLayout(column(*parts, text, buttons, spacing=12, margins=(20, 16)))
        dialog.setMinimumWidth(520)
        return dialog

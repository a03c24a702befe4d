"""Saving a window's network in our own format."""

from pathlib import Path

from PySide6.QtWidgets import QWidget

from bayesgui import formats
from bayesgui.app import exports
from bayesgui.app.settings import Settings
from bayesgui.canvas import Canvas
from bayesgui.document import Document
from bayesgui.errors import BayesError
from bayesgui.progress import Progress
from bayesgui.widgets import dialogs
from bayesgui.widgets.basics import take_typed_text
from bayesgui.widgets.saving import WRITING, suggested_path

_SAVE_LANE = "save"
# How many seconds the window waits for a save: briefly as a rule, but long before it closes.
_BRIEF_WAIT = 0.05
_WAIT_BEFORE_CLOSING = 60
# Whoever types one of these in Save wants that kind of file, and not one of ours.
_OTHER_EXTENSIONS = {
    *(extension for file_format in formats.FORMATS for extension in file_format.extensions),
    *(".neta", ".hkb", ".png", ".svg", ".pdf", ".csv", ".html"),
}


class Saver:
    """Saves the document that a canvas shows, and asks the user whatever that needs."""

    def __init__(self, window: QWidget, canvas: Canvas, settings: Settings) -> None:
        self._window = window
        self._canvas = canvas
        self._document = canvas.document
        self._settings = settings

    def save(self, choose: bool = False) -> None:
        """Save in the background. The user is asked for a file if there is none yet, or with `choose`."""
        self._take_typed_text()
        document = self._document
        path = document.path
        if choose or path is None:
            path = _path_to_save(self._window, document)
            if path is None:
                return
            if not path.name.lower().endswith(formats.EXTENSION):
                exports.export_in_place_of_saving(self._window, document, path)
                return
        question = f"{path.name} may have changed since it was opened here. Overwrite it? Save as keeps both."
        if not choose and document.changed_on_disk and not dialogs.confirm(self._window, question):
            return
        self._start_saving(path.resolve())

    def _start_saving(self, path: Path) -> None:
        document = self._document
        network = document.network

        def work(_: Progress) -> None:
            formats.save(network, path)
            self._settings.thumbnails.keep(path, network)

        def done(_: None) -> None:
            original = _original_left_alone(document)
            document.mark_saved(path, network)
            self._settings.add_recent_file(path)
            document.tell(f"Saved {path.name}. {original}".strip())

        def failed(error: BayesError) -> None:
            dialogs.complain(self._window, BayesError(f"{error} Nothing was overwritten; try “Save as”."))

        document.jobs.submit(_SAVE_LANE, work, done, failed, interrupt=False)
        document.jobs.await_briefly(_SAVE_LANE, _BRIEF_WAIT)

    def settle_unsaved_work(self) -> bool:
        """Offer to save any changes. Return True if they are now saved, or the user has given them up."""
        self._take_typed_text()
        self._document.jobs.await_briefly(_SAVE_LANE, _WAIT_BEFORE_CLOSING)
        if not self._document.modified:
            return True
        answer = dialogs.ask_to_save(self._window, self._document.name)
        if answer == dialogs.Button.Save:
            self.save()
            self._document.jobs.await_briefly(_SAVE_LANE, _WAIT_BEFORE_CLOSING)
        return answer == dialogs.Button.Discard or not self._document.modified

    def await_exports(self) -> None:
        """Wait for the files that are being exported, as the window closes."""
        self._document.jobs.await_lanes(WRITING, _WAIT_BEFORE_CLOSING)

    def _take_typed_text(self) -> None:
        self._canvas.editor.finish()
        take_typed_text()


def _path_to_save(parent: QWidget, document: Document) -> Path | None:
    """Ask where to save, and offer the format that the network came in too. Return None on Cancel."""
    ending = document.source.suffix.lower() if document.source else ""
    own_format = {
        f"{each.name} networks": ending
        for each in formats.FORMATS
        if each.write and ending in each.extensions
    }
    suggestion = suggested_path(document, formats.EXTENSION)
    return dialogs.file_to_save(parent, suggestion, "bayesgui networks", _OTHER_EXTENSIONS, own_format)


def _original_left_alone(document: Document) -> str:
    """Return what to add when an imported network is first saved, lest the user send back the old file."""
    if document.source is None or document.path is not None:
        return ""
    return f"{document.source.name} is unchanged: File → Export writes a file for another program."

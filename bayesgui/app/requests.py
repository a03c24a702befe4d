"""How a window asks for things that only the workspace can do, without knowing the workspace."""

from pathlib import Path

from PySide6.QtCore import QObject, Signal

from bayesgui.document.recovery import Orphan


class Requests(QObject):
    """One window's requests. The workspace connects to them when it makes the window."""

    new_network = Signal()
    choose_and_open = Signal()
    open_file = Signal(Path)
    open_example = Signal(Path)
    open_cases_in_new_window = Signal(Path)
    recover = Signal(Orphan)
    discard = Signal(Orphan)
    quit = Signal()

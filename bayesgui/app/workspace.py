"""All the windows, and the ways in which a network gets into one."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject

from bayesgui import formats
from bayesgui.app.display import DisplayOptions
from bayesgui.app.recovery_bar import DraftFolder
from bayesgui.app.settings import Settings
from bayesgui.app.window import Window
from bayesgui.cases.sheet import holds_cases
from bayesgui.document import Origin
from bayesgui.document.jobs import Cancelled, Result
from bayesgui.document.recovery import Orphan
from bayesgui.errors import BayesError
from bayesgui.formats import Opened
from bayesgui.lessons import lesson
from bayesgui.model import Network
from bayesgui.model.edits.arrangement import fully_placed
from bayesgui.model.problems import problems
from bayesgui.progress import Progress
from bayesgui.widgets import dialogs

# A new window lies this many pixels below and to the right of the last.
_CASCADE = 28


class Workspace(QObject):
    """Makes windows and answers their requests.

    `asking` is the window in which the user asked. What is opened goes there if that window is blank,
    and otherwise into a new one.
    """

    def __init__(self, settings: Settings, drafts: Path) -> None:
        super().__init__()
        self.settings = settings
        self.windows: list[Window] = []
        self.draft_folder = DraftFolder(drafts, self)
        self.display = DisplayOptions(settings, self)
        self.display.changed.connect(self._redraw)

    def start(self, files: Sequence[Path] = ()) -> Window:
        """Show a first window, begin to open the files, and return the window."""
        window = self.new_window()
        for path in files:
            self.open(window, path)
        return window

    def new_window(self) -> Window:
        """Show and return another window, on its start page."""
        window = Window(self.settings, self.display, self.draft_folder)
        self._connect(window)
        if self.windows:
            _cascade(window, self.windows[-1])
        self.windows.append(window)
        window.show()
        return window

    def new(self, asking: Window) -> None:
        """Begin an empty network."""
        window = asking if asking.at_start else self.new_window()
        window.edit(Network())

    def choose_and_open(self, asking: Window) -> None:
        for path in dialogs.files_to_open(asking, self.settings.last_folder()):
            self.open(asking, path)

    def open(self, asking: Window, path: Path) -> None:
        """Open a lesson, a file of cases or a network, whichever the file is."""
        path = path.resolve()
        if path.suffix.lower() == lesson.EXTENSION:
            self._open_lesson(asking, path)
        elif holds_cases(path):
            asking.case_files.open(path)
        else:
            self._open_network(asking, path)

    def open_example(self, asking: Window, path: Path) -> None:
        """Open a network without its path, so that Save cannot overwrite it."""

        def show(opened: Opened) -> None:
            self._window_for(asking).edit(opened.network, Origin(opened.network.title))

        self._read_in_background(asking, path, partial(_read_placed, path), show)

    def recover(self, asking: Window, orphan: Orphan) -> None:
        """Open the work that a crash left behind, as an unsaved document."""

        def show(opened: Opened) -> None:
            # Another window may have recovered or discarded it meanwhile.
            if orphan in self.draft_folder.orphans:
                self.draft_folder.stop_offering(orphan)
                window = self._window_for(asking)
                window.edit(opened.network, Origin(orphan.name, orphan.path, saved=False))
                window.drafts.adopt(orphan.draft)

        file = orphan.draft.file
        self._read_in_background(asking, file, partial(_read_placed, file), show)

    def discard(self, asking: Window, orphan: Orphan) -> None:
        """Delete the work that a crash left behind, if the user confirms it."""
        if dialogs.confirm(asking, f"Discard the unsaved work on “{orphan.name}” for good?"):
            orphan.draft.discard()
            self.draft_folder.stop_offering(orphan)

    def quit(self) -> None:
        """Close the windows in turn, and stop at the first that the user keeps open."""
        for window in list(self.windows):
            if not window.close():
                return

    def _connect(self, window: Window) -> None:
        self.display.share_notation_with(window.document.view_state)
        requests = window.requests
        requests.new_network.connect(lambda: self.new(window))
        requests.choose_and_open.connect(lambda: self.choose_and_open(window))
        requests.open_file.connect(lambda path: self.open(window, path))
        requests.open_example.connect(lambda path: self.open_example(window, path))
        requests.open_cases_in_new_window.connect(lambda path: self.new_window().case_files.open(path))
        requests.recover.connect(lambda orphan: self.recover(window, orphan))
        requests.discard.connect(lambda orphan: self.discard(window, orphan))
        requests.quit.connect(self.quit)
        window.closed.connect(lambda: self._forget(window))

    def _forget(self, window: Window) -> None:
        if window in self.windows:
            self.windows.remove(window)

    def _open_network(self, asking: Window, path: Path) -> None:
        for window in self.windows:
            if window.document.path == path:
                window.raise_()
                window.activateWindow()
                return

        def show(opened: Opened) -> None:
            self.settings.add_recent_file(path)
            name = Path(path.name.removesuffix(".gz")).stem
            if opened.native:
                origin = Origin(name, path)
            else:
                origin = Origin(name, remarks=opened.remarks, source=path, losses=opened.losses)
            self._window_for(asking).edit(opened.network, origin)

        def work(progress: Progress) -> Opened:
            opened = _read_placed(path, progress)
            self.settings.thumbnails.keep(path, opened.network)
            return opened

        self._read_in_background(asking, path, work, show)

    def _open_lesson(self, asking: Window, path: Path) -> None:
        def work(_: Progress) -> lesson.Lesson:
            found = lesson.read_lesson(path)
            return lesson.Lesson(found.script, fully_placed(found.network))

        def show(found: lesson.Lesson) -> None:
            # One lesson may follow another in the same window, where nothing would be lost.
            reusable = asking.shows_lesson and not asking.document.modified and asking.document.path is None
            window = asking if reusable else self._window_for(asking)
            window.begin_lesson(found.script, found.network)

        self._read_in_background(asking, path, work, show)

    def _read_in_background(
        self, asking: Window, path: Path, work: Callable[[Progress], Result], show: Callable[[Result], None]
    ) -> None:
        def failed(error: BayesError) -> None:
            if not path.exists():
                self.settings.remove_recent_file(path)
            if not isinstance(error, Cancelled):
                dialogs.complain(asking, error)

        asking.document.jobs.submit(f"open {path}", work, show, failed, f"Opening {path.name}")

    def _window_for(self, asking: Window) -> Window:
        return asking if asking.is_blank else self.new_window()

    def _redraw(self) -> None:
        for window in self.windows:
            window.document.announce()


def _read_placed(path: Path, progress: Progress) -> Opened:
    """Read a network on a worker, and lay out whatever has no position."""
    opened = formats.read(path, by_title=True)
    # Tables cache what this finds, so the GUI thread need not look for it.
    list(problems(opened.network.nodes))
    return opened._replace(network=fully_placed(opened.network, partial(progress, 0.0)))


def _cascade(window: Window, last: Window) -> None:
    """Give a window the size of the last, and put it a little aside from that one if the screen has room."""
    window.resize(last.size())
    shifted = last.frameGeometry().translated(_CASCADE, _CASCADE)
    if window.screen().availableGeometry().contains(shifted):
        window.move(shifted.topLeft())

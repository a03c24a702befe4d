"""Drives the real window. Events go in at the top, so focus, shortcuts and hit tests all take part."""

import threading
import warnings

from PySide6.QtCore import QEvent, QMimeData, QPoint, QPointF, Qt, QTimer, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent, QKeySequence, QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QLabel, QMenu, QMessageBox

from bayesgui.app.settings import Settings
from bayesgui.app.workspace import Workspace
from bayesgui.model.edits.arrangement import fully_placed
from bayesgui.panels.selection.details import DetailsSection
from bayesgui.panels.selection.numbers import NumbersSection
from bayesgui.wording import percentages
from tests.support.networks import ids, names

LEFT, MIDDLE, RIGHT = Qt.LeftButton, Qt.MiddleButton, Qt.RightButton
NONE, SHIFT, CTRL, ALT = Qt.NoModifier, Qt.ShiftModifier, Qt.ControlModifier, Qt.AltModifier


class User:
    def __init__(self, qtbot, folder):
        self.qtbot, self.folder = qtbot, folder
        self.patient, self.events = True, 0  # whether each step waits for the jobs that it started
        self.workspace = Workspace(Settings(folder / "settings.json"), folder / "drafts")
        self.turn_to(self.workspace.start())

    def turn_to(self, window):
        self.window, self.canvas, self.document = window, window.canvas, window.document
        window.resize(1440, 900)
        window.activateWindow()
        self.qtbot.waitUntil(window.isActiveWindow)
        self.settle()

    def open(self, network):
        self.window.edit(fully_placed(network))
        self.settle()

    def leave(self):
        for window in list(self.workspace.windows):
            window.canvas.editor.close()
            window.document.reset(type(window.document.network)())
            window.close()
        self.workspace.deleteLater()

    def settle(self):
        QApplication.processEvents()
        while self._waits_for_jobs():
            self.qtbot.wait(1)
        while self.patient and any(each.panel._scroll_timer.isActive() for each in self.workspace.windows):
            self.qtbot.wait(5)
        for _ in range(4):  # nested layouts settle one level a pass
            QApplication.processEvents()
        # What has just come into view may have started work of its own.
        if self._waits_for_jobs():
            self.settle()

    def _waits_for_jobs(self):
        canvas = self.canvas
        if (
            canvas.gesture
            and canvas.pointer
            and not canvas.viewport().rect().contains(canvas.pointer.toPoint(), True)
        ):
            return False  # A drag past the edge goes on editing by itself, so its jobs never end.
        return self.patient and any(window.document.jobs.pending for window in self.workspace.windows)

    # What the user sees

    @property
    def network(self):
        return self.document.network

    @property
    def selected(self):
        return names(self.network, self.document.selection.nodes)

    def reads(self, name):
        return percentages(self.canvas.frame().card(ids(self.network, name)).beliefs)

    def tags(self):
        return {
            self.network.nodes[key].name: text for key, (text, _) in self.canvas.frame().emphasis.tags.items()
        }

    @property
    def notice(self):
        notice = self.canvas.overlays.notice
        return notice.text.text() if notice.isVisible() else ""

    def text_in(self, widget):
        return " ".join(each.text() for each in widget.findChildren(QLabel) if each.isVisible())

    def controls(self):
        """Return the words on the window's visible buttons and links."""
        buttons = self.window.findChildren(QAbstractButton)
        return {each.text() or each.accessibleName() for each in buttons if each.isVisible()} - {""}

    def section(self, kind):
        section = self.window.panel.reveal(kind)
        self.settle()
        return section

    def number_the_states(self):
        """Give the selected node's states numbers, and return the section in which others can be typed."""
        self.section(DetailsSection)
        self.push("Number the states")
        return self.section(NumbersSection)

    # Places, in window coordinates

    def at(self, x, y):
        return self.within(self.canvas.viewport(), QPoint(x, y))

    def within(self, widget, point=None):
        return widget.mapTo(self.window, widget.rect().center() if point is None else point)

    def on_scene(self, point):
        return self.within(self.canvas.viewport(), self.canvas.camera.transform.map(point).toPoint())

    def box(self, name):
        return self.canvas.scene.rect(ids(self.network, name))

    def title(self, name):
        return self.on_scene(self.box(name).topLeft() + QPointF(40, 17))

    def state(self, name, state):
        node = self.network.nodes.named(name)
        return self.on_scene(
            self.canvas.scene.row_rect(node.id, node.state_index(state)).center() - QPointF(40, 0)
        )

    def handle(self, name):
        return self.on_scene(self.canvas.scene.handles(ids(self.network, name))[0])

    def arc(self, parent, child, share=0.5):
        tail, head = self.canvas.scene.arc_ends(ids(self.network, parent, child))
        return self.on_scene(tail + (head - tail) * share)

    def cell(self, view, row, column=0):
        index = view.model().index(row, column)
        view.scrollTo(index)
        if self.window.panel.isAncestorOf(view):
            self.window.panel.ensureWidgetVisible(view)
        return self.within(view.viewport(), view.visualRect(index).center())

    # Mouse and keys

    def hover(self, point):
        self.events += 1
        QTest.mouseMove(self.window.windowHandle(), point)
        self.settle()

    def click(self, point, held=NONE, button=LEFT):
        self.hover(point)
        self.events += 2
        QTest.mouseClick(self.window.windowHandle(), button, held, point)
        self.settle()

    def double_click(self, point):
        self.hover(point)
        self.events += 4
        QTest.mouseDClick(self.window.windowHandle(), LEFT, NONE, point)
        self.settle()

    def hold(self, start, end, held=NONE, button=LEFT):
        self.hover(start)
        self.events += 1
        QTest.mousePress(self.window.windowHandle(), button, held, start)
        self.hover((start + end) / 2)
        self.hover(end)

    def release(self, point, held=NONE, button=LEFT):
        self.events += 1
        QTest.mouseRelease(self.window.windowHandle(), button, held, point)
        self.settle()

    def drag(self, start, end, held=NONE, button=LEFT):
        self.hold(start, end, held, button)
        self.release(end, held, button)

    def wheel(self, point, dx, dy, held=NONE):
        place, turn = QPointF(point), QPoint(dx, dy)
        event = QWheelEvent(
            place, self.window.mapToGlobal(place), QPoint(), turn, Qt.NoButton, held, Qt.NoScrollPhase, False
        )
        QApplication.sendEvent(self.window.windowHandle(), event)
        self.settle()

    def press(self, *keys):
        for key in keys:
            combination = QKeySequence(key)[0]
            self.events += 2
            QTest.keyClick(self.window.windowHandle(), combination.key(), combination.keyboardModifiers())
            self.settle()

    def type(self, text):
        """A line end is the Enter key."""
        for letter in text:
            if letter == "\n":
                self.press("Return")
            else:
                self.events += 2
                QTest.keyClick(self.window.windowHandle(), letter)
        self.settle()

    def retype(self, field, text):
        self.window.panel.ensureWidgetVisible(field)
        self.click(self.within(field))
        self.press("Ctrl+A", "Backspace")
        self.type(text)

    def button(self, text, inside=None):
        found = (inside or self.window).findChildren(QAbstractButton)
        (button,) = (
            each for each in found if each.isVisible() and text in (each.text(), each.accessibleName())
        )
        if self.window.panel.isAncestorOf(button):
            self.window.panel.ensureWidgetVisible(button)
        return self.within(button)

    def push(self, text, inside=None):
        self.click(self.button(text, inside))

    def click_at_once(self, point):
        """Without waiting for the jobs that are running."""
        QTest.mouseClick(self.window.windowHandle(), LEFT, NONE, point)
        QApplication.processEvents()

    def observe(self, name, state, held=NONE):
        self.click(self.state(name, state), held)

    def select(self, first, *more):
        self.click(self.title(first))
        for name in more:
            self.click(self.title(name), CTRL)

    def command(self, text):
        self.press("Ctrl+F")
        self.type(f"{text}\n")

    def move(self, name, corner):
        """Drag a card until its top left corner is at this point of the scene."""
        start = self.title(name)
        self.drag(start, start + self.on_scene(corner) - self.on_scene(self.box(name).topLeft()))

    def menu(self, title, *path):
        """Click through a menu of the menu bar."""
        bar = self.window.menuBar()
        (action,) = (each for each in bar.actions() if each.text().replace("&", "") == title)
        QTest.mouseClick(bar, LEFT, NONE, bar.actionGeometry(action).center())
        self.choose(*path)
        self.window.activateWindow()  # With no window manager, the keyboard does not come back by itself.
        self.settle()

    def choose(self, *path):
        """Click through the menu that is open."""
        for text in path:
            menu = QApplication.activePopupWidget()
            assert isinstance(menu, QMenu)
            (action,) = (each for each in menu.actions() if each.text() == text)
            QTest.mouseClick(menu, LEFT, NONE, menu.actionGeometry(action).center())
            if submenu := action.menu():
                self.qtbot.waitUntil(submenu.isVisible)
            self.settle()

    def pick(self, choice, text):
        """From a drop-down list."""
        self.window.panel.ensureWidgetVisible(choice)
        self.click(self.within(choice))
        index = choice.model().index(choice.findText(text), 0)
        choice.view().setCurrentIndex(index)
        QTest.keyClick(choice.view(), Qt.Key_Return)
        self.settle()
        assert choice.currentText() == text

    def drop(self, path):
        data = QMimeData()
        data.setUrls([QUrl.fromLocalFile(str(path))])
        handle = self.window.windowHandle()
        with warnings.catch_warnings(category=DeprecationWarning, action="ignore"):  # Qt 6.9 takes no QPointF
            QApplication.sendEvent(handle, QDragEnterEvent(QPoint(300, 300), Qt.CopyAction, data, LEFT, NONE))
        QApplication.sendEvent(handle, QDropEvent(QPointF(300, 300), Qt.CopyAction, data, LEFT, NONE))
        self.settle()

    def will_answer(self, button):
        """Click this in the next message box. The list returned then holds the box's text."""
        seen, timer = [], QTimer(self.workspace, interval=5)

        def answer():
            if isinstance(box := QApplication.activeModalWidget(), QMessageBox):
                timer.stop()
                seen.append(box.text())
                QTest.mouseClick(box.button(button), LEFT)

        timer.timeout.connect(answer)
        timer.start()
        return seen


def assert_nothing_left(qtbot):
    QApplication.sendPostedEvents(None, QEvent.DeferredDelete)
    assert [
        each for each in QApplication.topLevelWidgets() if each.isVisible() or each.inherits("QMainWindow")
    ] == []
    qtbot.waitUntil(lambda: not any(each.name.startswith("bayesgui") for each in threading.enumerate()))


def texts(view):
    return [
        [view.grid.cell(row, column).text for column in range(view.grid.shape[1])]
        for row in range(view.grid.shape[0])
    ]

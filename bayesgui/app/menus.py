"""Turns the action table into one window's QActions and menus."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QObject, QPoint, Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMenu, QMenuBar

from bayesgui.app import actions
from bayesgui.app.action import Action, ActionWindow, Condition, Listing, Menu, Standard, always
from bayesgui.app.actions import context, edit
from bayesgui.app.actions.questions import LESSONS
from bayesgui.widgets.basics import literal, take_typed_text, transient_menu
from bayesgui.widgets.lists import ListEntry

Entries = Iterable[Action | Menu | None]

# These act on the text in a field, so they must not end the typing there.
_FIELD_ACTIONS = (edit.CUT, edit.COPY, edit.PASTE, edit.SELECT_ALL)


class Menus(QObject):
    """Fills the menu bar, shows the context menus, and keeps each action enabled only while it applies."""

    def __init__(self, window: ActionWindow, menu_bar: QMenuBar) -> None:
        super().__init__(window.window())
        self._window = window
        self.actions = {
            entry: self._make_action(entry)
            for _, entry in walk(actions.MENU_BAR)
            if isinstance(entry, Action)
        }
        self.bar: dict[Menu, QMenu] = {}
        self._occasional: list[tuple[QAction, Condition]] = []  # These submenus are not always shown.
        for menu in actions.MENU_BAR:
            qt_menu = menu_bar.addMenu(menu.text)
            qt_menu.aboutToShow.connect(self.refresh)
            self.bar[menu] = qt_menu
            self._fill(qt_menu, menu.entries, is_lasting=True)
        window.document.changed.connect(self.refresh)
        window.canvas.menu_requested.connect(self._show_context_menu)
        self.refresh()

    def refresh(self) -> None:
        """Enable and tick the actions, and name the steps that Undo and Redo would take."""
        for action, qt_action in self.actions.items():
            qt_action.setEnabled(self._is_usable(action))
            if action.checked:
                qt_action.setChecked(bool(action.checked(self._window)))
            if action.shown:
                qt_action.setVisible(bool(action.shown(self._window)))
            if action.reworded:
                qt_action.setText(action.reworded(self._window))
        for menu_action, is_shown in self._occasional:
            menu_action.setVisible(bool(is_shown(self._window)))
        history = self._window.document.history
        for action, steps in ((edit.UNDO, history.done), (edit.REDO, history.undone)):
            text = f"{action.text} {steps[-1].label.lower()}" if steps else action.text
            self.actions[action].setText(text)

    def commands(self) -> Iterator[ListEntry]:
        """Yield everything that can be done now, for the finder."""
        if self._window.is_covered:
            return
        for prefix, entry in walk(actions.MENU_BAR):
            if isinstance(entry, Menu):
                assert entry.listing
                for listed in entry.listing(self._window):
                    yield ListEntry(f"{entry.text}: {listed.text}", listed.run)
            elif self._is_usable(entry):
                qt_action = self.actions[entry]
                text = entry.reworded(self._window) if entry.reworded else entry.text
                yield ListEntry(prefix + text, qt_action.trigger, _shortcut_text(qt_action), entry.keywords)

    def offer_lessons(self, at: QPoint) -> None:
        """Pop up the list of bundled lessons at a point on the screen."""
        assert LESSONS.listing
        menu = transient_menu(self._window.window())
        self._fill_from_listing(menu, LESSONS.listing)
        menu.popup(at)

    def _make_action(self, action: Action) -> QAction:
        qt_action = QAction(action.text, self, checkable=action.checked is not None)
        qt_action.setIconText(action.text.removesuffix("…"))
        qt_action.setShortcuts(_shortcuts(action))
        qt_action.setToolTip(f"{qt_action.iconText()}  {_shortcut_text(qt_action)}")
        qt_action.triggered.connect(lambda: self._run(action))
        if action.on_canvas:
            qt_action.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
            self._window.canvas.addAction(qt_action)
        if action is edit.DELETE:
            self._window.outline.addAction(qt_action)
        return qt_action

    def _run(self, action: Action) -> None:
        self._window.canvas.editor.finish()
        if action not in _FIELD_ACTIONS:
            take_typed_text()
        # The text that was just taken may have changed what applies.
        if action.enabled(self._window):
            action.run(self._window)
        self.refresh()

    def _fill(self, menu: QMenu, entries: Entries, is_lasting: bool = False) -> None:
        """Add entries to a menu. In a lasting one, `refresh` will show and hide the submenus."""
        for entry in entries:
            if entry is None:
                menu.addSeparator()
            elif isinstance(entry, Action):
                menu.addAction(self.actions[entry])
            else:
                submenu = QMenu(entry.text, menu)
                menu.addMenu(submenu)
                self._fill(submenu, entry.entries, is_lasting)
                if entry.shown and is_lasting:
                    self._occasional.append((submenu.menuAction(), entry.shown))
                if entry.listing:
                    menu.aboutToShow.connect(partial(self._fill_from_listing, submenu, entry.listing))

    def _fill_from_listing(self, menu: QMenu, listing: Listing) -> None:
        menu.clear()
        for entry in listing(self._window):
            menu.addAction(literal(entry.text), entry.run)
        menu.setEnabled(not menu.isEmpty() and not self._window.is_covered)

    def _show_context_menu(self, at: QPoint) -> None:
        menu = transient_menu(self._window.window())
        self._fill(menu, self._usable_among(context.entries(self._window)))
        menu.popup(at)

    def _usable_among(self, entries: Entries) -> tuple[Action | Menu | None, ...]:
        """Return the entries that can be used now, also within submenus, with the separators."""
        return tuple(
            replace(entry, entries=self._usable_among(entry.entries)) if isinstance(entry, Menu) else entry
            for entry in entries
            if entry is None or self._is_usable(entry)
        )

    def _is_usable(self, entry: Action | Menu) -> bool:
        """Return whether an action can be run now, or whether a menu holds anything that can."""
        if entry.shown and not entry.shown(self._window):
            return False
        if isinstance(entry, Action):
            if self._window.is_covered:
                return entry.enabled is always
            return bool(entry.enabled(self._window))
        if entry.listing:
            return bool(entry.listing(self._window))
        return any(self._is_usable(inner) for inner in entry.entries if inner)


def walk(entries: Entries, prefix: str = "") -> Iterator[tuple[str, Action | Menu]]:
    """Yield every action, and every menu that has a listing, after a prefix that names its submenu."""
    for entry in entries:
        if isinstance(entry, Menu) and not entry.listing:
            inner_prefix = "" if entry in actions.MENU_BAR else f"{entry.text}: "
            yield from walk(entry.entries, inner_prefix)
        elif entry is not None:
            yield prefix, entry


def _shortcuts(action: Action) -> list[QKeySequence]:
    """Return the action's keys without repeats. A key given twice would be ambiguous, and do nothing."""
    by_text = {}
    for key in action.keys:
        sequences = QKeySequence.keyBindings(key) if isinstance(key, Standard) else [QKeySequence(key)]
        for sequence in sequences:
            by_text[sequence.toString()] = sequence
    return list(by_text.values())


def _shortcut_text(qt_action: QAction) -> str:
    return qt_action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)

"""The View and Help menus."""

from collections.abc import Callable

from PySide6.QtWidgets import QDockWidget

from bayesgui.analysis.highlights import Mode
from bayesgui.app.action import (
    Action,
    ActionWindow,
    Menu,
    Standard,
    always,
    has_nodes,
    with_numbers,
)
from bayesgui.app.actions.steps import STEPS
from bayesgui.app.help import about, manual
from bayesgui.app.settings import Appearance
from bayesgui.document.view_state import Page
from bayesgui.panels.pages import TABS


def _set_highlight(mode: Mode, key: str) -> Action:
    return Action(
        mode.label,
        lambda w: w.document.set_mode(mode),
        keys=(key,),
        checked=lambda w: w.document.mode is mode,
    )


def _set_appearance(appearance: Appearance) -> Action:
    return Action(
        appearance.label,
        lambda w: w.display.set_appearance(appearance),
        enabled=always,
        checked=lambda w: w.display.appearance is appearance,
    )


def _toggle_dock(text: str, key: str, dock_of: Callable[[ActionWindow], QDockWidget]) -> Action:
    def toggle(window: ActionWindow) -> None:
        dock = dock_of(window)
        dock.setVisible(dock.isHidden())
        contents = dock.widget()
        if dock.isHidden() or contents is None:
            window.canvas.setFocus()
        else:
            contents.setFocus()

    return Action(text, toggle, keys=(key,), checked=lambda w: not dock_of(w).isHidden())


def _choose_tab(home: Page, key: str) -> Action:
    return Action(f"{home.label} tab", lambda w: w.tabs.choose(home), keys=(key,))


PRESENT = Action("Present", lambda w: w.presentation.toggle(), keys=("F5",), enabled=has_nodes)
FOCUS = Action(
    "Focus on the selection",
    lambda w: w.canvas.focus.toggle(),
    keys=("F",),
    enabled=lambda w: w.canvas.focus.is_on_selection or w.canvas.focus.can_begin(),
    checked=lambda w: w.canvas.focus.is_on_selection,
    on_canvas=True,
)
FIT = Action("Fit", lambda w: w.canvas.fit(), keys=("Ctrl+0",))
VIEW = Menu(
    "&View",
    (
        FIT,
        Action("Zoom in", lambda w: w.canvas.zoom(1.25), keys=(Standard.ZoomIn, "Ctrl+=")),
        Action("Zoom out", lambda w: w.canvas.zoom(0.8), keys=(Standard.ZoomOut,)),
        Action("Actual size", lambda w: w.canvas.zoom(1 / w.canvas.camera.scale)),
        None,
        Menu(
            "Highlight",
            tuple(_set_highlight(mode, f"Ctrl+{number}") for number, mode in enumerate(Mode, 1)),
        ),
        FOCUS,
        STEPS,
        PRESENT,
        None,
        _toggle_dock("Side panel", "F9", lambda w: w.panel_dock),
        _toggle_dock("Outline", "F8", lambda w: w.outline_dock),
        Action(
            "Table under the canvas",
            lambda w: w.table_drawer.toggle(),
            keys=("Ctrl+T",),
            enabled=with_numbers(has_nodes),
            checked=lambda w: w.table_drawer.is_open,
        ),
        Menu(
            "Go to",
            (
                Action("The canvas", lambda w: w.canvas.setFocus(), keys=("F6",)),
                Action("The side panel", lambda w: w.panel.take_focus(), keys=("F7",)),
                None,
                *(_choose_tab(home, f"Alt+{number}") for number, home in enumerate(TABS, 1)),
            ),
        ),
        None,
        Menu("Appearance", tuple(map(_set_appearance, Appearance))),
    ),
)
HELP = Menu(
    "&Help",
    (
        Action("Manual", lambda w: manual.show(w.window(), "manual.md"), keys=("F1",), enabled=always),
        Action("Mouse and keys", lambda w: manual.show(w.window(), "shortcuts.md"), enabled=always),
        Action("About bayesgui", lambda w: about.show(w.window()), enabled=always),
    ),
)

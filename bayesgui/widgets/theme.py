"""Colours, light and dark. Blue, orange and green stay apart for colour-blind eyes."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from functools import lru_cache
from string import Template

from PySide6.QtCore import QDir
from PySide6.QtGui import QColor, QPalette
from PySide6.QtWidgets import QApplication

from bayesgui.resources import resource


@dataclass(frozen=True)
class Theme:
    """The colours of the window, by their roles. style.qss refers to them by these names."""

    name: str  # The folder of resources/icons that has the controls' ticks and chevrons in these colours.
    canvas: str
    surface: str
    raised: str
    line: str
    rim: str
    text: str
    muted: str
    arc: str
    accent: str
    wash: str
    orange: str
    green: str
    purple: str
    danger: str
    note: str
    glow: str


LIGHT = Theme(
    name="light",
    canvas="#f5f6f8",
    surface="#ffffff",
    raised="#edf0f4",
    line="#dde1e8",
    rim="#c3c9d4",
    text="#1d2433",
    muted="#626c80",
    arc="#4a5568",
    accent="#2b6be0",
    wash="#d8e5fb",
    orange="#b86a00",
    green="#00875f",
    purple="#9a4fb0",
    danger="#c5372c",
    note="#fff6cf",
    glow="#fdecc8",
)
DARK = Theme(
    name="dark",
    canvas="#15181e",
    surface="#1f232b",
    raised="#2d333f",
    line="#363d4a",
    rim="#4c5567",
    text="#e7eaf0",
    muted="#9ba5b7",
    arc="#a3adbf",
    accent="#6aa1ff",
    wash="#2a4068",
    orange="#f0a73c",
    green="#3ccf9f",
    purple="#d293e6",
    danger="#ff8277",
    note="#3d3820",
    glow="#463517",
)

# These follow Okabe and Ito's palette for colour-blind readers.
NODE_COLOURS = {
    "Blue": "#56b4e9",
    "Green": "#009e73",
    "Yellow": "#f0e442",
    "Orange": "#e69f00",
    "Red": "#d55e00",
    "Pink": "#cc79a7",
    "Grey": "#999999",
}

_current = LIGHT


def theme() -> Theme:
    """Return the theme that is in use."""
    return _current


@contextmanager
def painting_in(chosen: Theme) -> Iterator[None]:
    """Have `theme` give this one for a moment, to paint for paper. The windows must not paint meanwhile."""
    global _current
    usual, _current = _current, chosen
    try:
        yield
    finally:
        _current = usual


@lru_cache(maxsize=1000)
def mix(colour: str, ground: str, share: float) -> QColor:
    """Return the blend of this share of a colour with a background colour. Callers must not change it."""
    top, under = QColor(colour), QColor(ground)
    channels = ((top.red(), under.red()), (top.green(), under.green()), (top.blue(), under.blue()))
    red, green, blue = (round(x * share + y * (1 - share)) for x, y in channels)
    return QColor(red, green, blue)


def apply_theme(application: QApplication, chosen: Theme) -> None:
    """Put a theme to use, and set the application's palette and style sheet from it."""
    global _current
    if chosen is _current and application.styleSheet():
        return
    _current = chosen
    application.setPalette(palette_of(chosen))
    QDir.setSearchPaths("icons", [str(resource("icons"))])
    application.setStyleSheet(style_sheet_of(chosen))


def style_sheet_of(chosen: Theme) -> str:
    return Template(resource("style.qss").read_text("utf-8")).substitute(asdict(chosen))


def palette_of(chosen: Theme) -> QPalette:
    role = QPalette.ColorRole
    palette = QPalette(QColor(chosen.raised), QColor(chosen.surface))
    for roles, colour in (
        ((role.Base, role.ToolTipBase), chosen.surface),
        ((role.Text, role.WindowText, role.ButtonText, role.ToolTipText), chosen.text),
        ((role.Highlight, role.Link, role.Accent), chosen.accent),
        ((role.HighlightedText,), chosen.surface),
        ((role.PlaceholderText,), chosen.muted),
    ):
        for colour_role in roles:
            palette.setColor(colour_role, QColor(colour))
    for colour_role in (role.Text, role.WindowText, role.ButtonText):
        palette.setColor(QPalette.ColorGroup.Disabled, colour_role, QColor(chosen.rim))
    return palette

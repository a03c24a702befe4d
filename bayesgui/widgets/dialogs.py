"""The few modal dialogs: for files, and for what cannot be undone."""

import traceback
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QFileDialog, QMessageBox, QWidget

from bayesgui.formats import EXTENSION, FORMATS
from bayesgui.version import __version__

Button = QMessageBox.StandardButton


def files_to_open(parent: QWidget, folder: Path) -> list[Path]:
    patterns = " ".join(
        f"*{end}" for end in (EXTENSION, ".gz", *(end for each in FORMATS for end in each.extensions))
    )
    names, _ = QFileDialog.getOpenFileNames(
        parent, "Open", str(folder), f"Networks ({patterns});;Lessons (*.toml);;All files (*)"
    )
    return [Path(name) for name in names]


def file_to_save(parent: QWidget, suggestion: Path, kind: str) -> Path | None:
    """Always with the suggestion's extension, so that a file of another kind cannot be overwritten."""
    extension = suggestion.suffix
    name, _ = QFileDialog.getSaveFileName(parent, "Save", str(suggestion), f"{kind} (*{extension})")
    if not name or name.lower().endswith(extension):
        return Path(name) if name else None
    path = Path(name + extension)
    return path if not path.exists() or confirm(parent, f"{path.name} already exists. Replace it?") else None


def ask_to_save(parent: QWidget, name: str) -> Button:
    buttons = Button.Save | Button.Discard | Button.Cancel
    return _ask(parent, QMessageBox.Icon.Question, f"Save the changes to “{name}”?", buttons, Button.Save)


def confirm(parent: QWidget, question: str) -> bool:
    return (
        _ask(parent, QMessageBox.Icon.Question, question, Button.Yes | Button.Cancel, Button.Cancel)
        == Button.Yes
    )


def go_on_despite(parent: QWidget, opening: str, remarks: list[str]) -> bool:
    text = "\n\n".join([opening, *(f"• {each[:300]}" for each in remarks)])
    return _ask(parent, QMessageBox.Icon.Information, text, Button.Ok | Button.Cancel) == Button.Ok


def complain(parent: QWidget, error: Exception) -> None:
    _ask(parent, QMessageBox.Icon.Warning, str(error)[:1500])


def about(parent: QWidget) -> None:
    text = f"bayesgui {__version__}\n\nA Bayesian network editor, built on Qt for Python (LGPL) and NumPy."
    _ask(parent, QMessageBox.Icon.NoIcon, text)


def unexpected(error: BaseException) -> None:
    """Not blocking, and one at a time: the fault may lie in painting, and come again at once."""
    if any(each.objectName() == "unexpected" and each.isVisible() for each in QApplication.topLevelWidgets()):
        return
    text = "Something went wrong inside bayesgui. Your network is still open, and you can save it."
    box = _box(
        QApplication.activeWindow() or QApplication.topLevelWidgets()[0], QMessageBox.Icon.Warning, text
    )
    box.setObjectName("unexpected")
    box.setDetailedText("".join(traceback.format_exception(error)))
    box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    box.show()


def _box(parent: QWidget, icon: QMessageBox.Icon, text: str, buttons: Button = Button.Ok) -> QMessageBox:
    box = QMessageBox(icon, "bayesgui", "", buttons, parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setText(text)
    return box


def _ask(
    parent: QWidget,
    icon: QMessageBox.Icon,
    text: str,
    buttons: Button = Button.Ok,
    default: Button = Button.Ok,
) -> Button:
    box = _box(parent, icon, text, buttons)
    box.setDefaultButton(default)
    answer = Button(box.exec())
    box.deleteLater()
    return answer

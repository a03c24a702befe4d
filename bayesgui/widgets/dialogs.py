"""The few modal dialogs: for files, and for what cannot be undone."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from itertools import accumulate
from pathlib import Path

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QDialog, QFileDialog, QMessageBox, QWidget

from bayesgui.cases import sheet
from bayesgui.formats import EXTENSION, FORMATS
from bayesgui.widgets.basics import Part, column
from bayesgui.widgets.icons import icon

Button = QMessageBox.StandardButton
# A message box holds about this many characters, if each line end counts as _LINE_END of them.
_SCREENFUL = 2000
_LINE_END = 40
# Each kind of message has an icon's name, and a colour of the theme.
_ICONS = {
    QMessageBox.Icon.Question: ("circle-question-mark", "accent"),
    QMessageBox.Icon.Information: ("info", "accent"),
    QMessageBox.Icon.Warning: ("triangle-alert", "orange"),
}
_ICON_SIZE = 32


def files_to_open(parent: QWidget, folder: Path) -> list[Path]:
    """Ask for networks, cases or lessons to open. Return no paths if the user cancels."""
    networks = _network_patterns()
    filters = [
        f"Networks and cases ({networks} {_patterns(sheet.EXTENSIONS)})",
        f"Networks ({networks})",
        "Lessons (*.toml)",
        "All files (*)",
    ]
    names, _ = QFileDialog.getOpenFileNames(parent, "Open", str(folder), ";;".join(filters))
    return [Path(name) for name in names]


def network_to_compare(parent: QWidget, start: Path) -> Path | None:
    """Ask for another version, starting at a folder or a file. Return None if the user cancels."""
    filters = f"Networks ({_network_patterns()});;All files (*)"
    name, _ = QFileDialog.getOpenFileName(parent, "Compare with another version", str(start), filters)
    return Path(name) if name else None


def _network_patterns() -> str:
    extensions = [extension for file_format in FORMATS for extension in file_format.extensions]
    return _patterns([EXTENSION, ".gz", *dict.fromkeys(extensions)])


def cases_to_open(parent: QWidget, folder: Path) -> Path | None:
    """Ask for a file of cases. Return None if the user cancels."""
    name, _ = QFileDialog.getOpenFileName(
        parent, "Read cases", str(folder), f"Cases ({_patterns(sheet.EXTENSIONS)});;All files (*)"
    )
    return Path(name) if name else None


def _patterns(extensions: Iterable[str]) -> str:
    return " ".join(f"*{extension}" for extension in extensions)


def file_to_save(
    parent: QWidget,
    suggestion: Path,
    kind: str,
    others: Collection[str] = (),
    more_kinds: Mapping[str, str] | None = None,
) -> Path | None:
    """Ask where to save a file. Return None if the user cancels.

    The path has the suggestion's extension, so that a file of another kind cannot be overwritten, unless
    the user has typed one of the `others`, or chosen one of the `more_kinds`, which have their extensions.
    """
    kinds = {kind: suggestion.suffix, **(more_kinds or {})}
    filters = {f"{each} (*{extension})": extension for each, extension in kinds.items()}
    name, chosen = QFileDialog.getSaveFileName(parent, "Save", str(suggestion), ";;".join(filters))
    if not name:
        return None
    extension = filters.get(chosen, suggestion.suffix)
    if name.lower().endswith((*kinds.values(), *others)):
        return Path(name)
    # The dialog has asked only about replacing the name as it was typed.
    path = Path(name + extension)
    if path.exists() and not confirm(parent, f"{path.name} already exists. Replace it?"):
        return None
    return path


def ask_to_save(parent: QWidget, name: str) -> Button:
    """Ask whether to save the changes, and return Save, Discard or Cancel."""
    buttons = Button.Save | Button.Discard | Button.Cancel
    return _ask(parent, QMessageBox.Icon.Question, f"Save the changes to “{name}”?", buttons, Button.Save)


def confirm(parent: QWidget, question: str) -> bool:
    """Ask a question, and return True if the user answers Yes."""
    answer = _ask(parent, QMessageBox.Icon.Question, question, Button.Yes | Button.Cancel, Button.Cancel)
    return answer == Button.Yes


def go_on_despite(parent: QWidget, lists: Mapping[str, Sequence[str]]) -> bool:
    """Show lists of remarks under their headings, and return True if the user goes on.

    If they take more than a screenful, the whole text is in the box's details.
    """
    lines = []
    for heading, remarks in lists.items():
        if remarks:
            lines += ["", heading, *(f"• {remark}" for remark in remarks)]
    sizes_so_far = accumulate(len(line) + _LINE_END for line in lines)
    shown = [line for line, size in zip(lines, sizes_so_far, strict=True) if size < _SCREENFUL]
    details = ""
    if len(shown) < len(lines):
        shown.append("There is more under “Show Details”.")
        details = "\n".join(lines).strip()
    text = "\n".join(shown).strip()
    answer = _ask(parent, QMessageBox.Icon.Information, text, Button.Ok | Button.Cancel, details=details)
    return answer == Button.Ok


def complain(parent: QWidget, error: Exception) -> None:
    """Show an error's message in a warning box."""
    _ask(parent, QMessageBox.Icon.Warning, str(error)[:1500])


def show_page(parent: QWidget, title: str, *parts: Part) -> QDialog:
    """Open a dialog that is not modal, for something to read beside the work."""
    dialog = QDialog(parent)
    dialog.setWindowTitle(title)
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.setLayout(column(*parts, spacing=8, margins=(14, 12)))
    dialog.resize(QSize(900, 700).boundedTo(parent.screen().availableSize() - QSize(40, 80)))
    dialog.show()
    return dialog


def _ask(
    parent: QWidget,
    kind: QMessageBox.Icon,
    text: str,
    buttons: Button = Button.Ok,
    default: Button = Button.Ok,
    details: str = "",
) -> Button:
    box = QMessageBox(kind, "bayesgui", "", buttons, parent)
    name, tone = _ICONS[kind]
    box.setIconPixmap(icon(name, tone, _ICON_SIZE).pixmap(_ICON_SIZE))
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setText(text)
    box.setDetailedText(details)
    box.setDefaultButton(default)
    answer = Button(box.exec())
    box.deleteLater()
    return answer

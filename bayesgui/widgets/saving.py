"""Writing what a window shows to a file."""

import os
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

from PySide6.QtCore import QPoint
from PySide6.QtGui import QGuiApplication, QImage
from PySide6.QtWidgets import QWidget

from bayesgui.document import Document
from bayesgui.errors import BayesError
from bayesgui.formats import disk, results
from bayesgui.model.step_words import findings_listed
from bayesgui.progress import Progress
from bayesgui.widgets import dialogs
from bayesgui.widgets.basics import transient_menu
from bayesgui.widgets.picture import picture_of, png

# The lane of a file that is being exported begins with this.
WRITING = "write"
_FORBIDDEN_IN_FILE_NAMES = '\\/:*?"<>|'


def where_to_save(parent: QWidget, document: Document, ending: str, kind: str) -> Path | None:
    """Ask where to save, suggesting the document's name with this ending. Return None if the user cancels."""
    return dialogs.file_to_save(parent, suggested_path(document, ending), kind)


def suggested_path(document: Document, ending: str) -> Path:
    """Return a path that is no existing file, and lacks the imported file's name."""
    name = "".join(" " if letter in _FORBIDDEN_IN_FILE_NAMES else letter for letter in document.name + ending)
    folder = document.path.parent if document.path else document.folder
    imported_name = document.source.name.casefold() if document.source else None
    wish = folder / name
    path = wish
    number = 1
    while os.path.lexists(path) or path.name.casefold() == imported_name:
        number += 1
        path = wish.with_stem(f"{wish.stem} ({number})")
    return path


def save_as(
    parent: QWidget, document: Document, ending: str, kind: str, contents: Callable[[Progress], bytes]
) -> None:
    """Ask for a file's name, and write the file in the background. `contents` runs on a worker."""
    if path := where_to_save(parent, document, ending, kind):
        write_file(parent, document, path, contents)


def write_file(
    parent: QWidget, document: Document, path: Path, contents: Callable[[Progress], bytes], remark: str = ""
) -> None:
    """Write a file in the background, and then say so, with the remark."""
    document.jobs.submit(
        f"{WRITING} {path}",
        lambda progress: disk.write_bytes(path, contents(progress)),
        lambda _: document.tell(f"Exported {path.name}. {remark}".strip()),
        lambda error: dialogs.complain(parent, BayesError(f"Cannot write {path.name}. {error}")),
        f"Writing {path.name}",
    )


def offer_export(
    sheet: QWidget,
    at: QPoint,
    document: Document,
    name: str,
    rows: Callable[[], Iterable[Sequence[str | float]]],
    given: bool = True,
) -> None:
    """Open a menu that exports a part of the side panel, as it looks or as numbers.

    `given` says that the evidence bears on it, so that the picture lists the findings.
    """

    def image() -> QImage:
        network = document.network
        subtitle = network.title or document.name
        if given and network.evidence:
            subtitle = f"{subtitle}, given {findings_listed(network.flat.nodes, network.evidence, 20)}"
        return picture_of(sheet, name, subtitle)

    def save_picture() -> None:
        data = png(image())
        save_as(sheet, document, f" {name}.png", "PNG pictures", lambda _: data)

    def save_numbers() -> None:
        table = list(rows())
        save_as(
            sheet,
            document,
            f" {name}.csv",
            "CSV files",
            lambda _: results.as_csv(table).encode(errors="replace"),
        )

    menu = transient_menu(sheet.window())
    menu.addAction("Picture…", save_picture)
    menu.addAction("Copy as picture", lambda: QGuiApplication.clipboard().setImage(image()))
    menu.addAction("CSV…", save_numbers)
    menu.popup(at)

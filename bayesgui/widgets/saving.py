"""Writing what a window shows to a file."""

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


def save_as(
    parent: QWidget, document: Document, suggestion: Path, kind: str, contents: Callable[[Progress], bytes]
) -> None:
    """Ask for a file's name, and write the file in the background. `contents` runs on a worker."""
    if path := dialogs.file_to_save(parent, suggestion, kind):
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
        save_as(sheet, document, document.suggested_path(f" {name}.png"), "PNG pictures", lambda _: data)

    def save_numbers() -> None:
        table = list(rows())
        path = document.suggested_path(f" {name}.csv")
        save_as(sheet, document, path, "CSV files", lambda _: results.as_csv(table).encode(errors="replace"))

    menu = transient_menu(sheet.window())
    menu.addAction("Picture…", save_picture)
    menu.addAction("Copy as picture", lambda: QGuiApplication.clipboard().setImage(image()))
    menu.addAction("CSV…", save_numbers)
    menu.popup(at)

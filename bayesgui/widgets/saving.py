"""Writing what a window shows to a file."""

from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

from PySide6.QtCore import QBuffer, QPoint, QSize
from PySide6.QtGui import QGuiApplication, QImage, QPainter
from PySide6.QtWidgets import QWidget

from bayesgui.document import Document
from bayesgui.errors import BayesError
from bayesgui.formats import disk, results
from bayesgui.inference import Progress
from bayesgui.widgets import dialogs
from bayesgui.widgets.basics import transient_menu
from bayesgui.widgets.grid import ResultView
from bayesgui.widgets.theme import theme

_MARGIN, _MOST_PICTURED_ROWS = 14, 40


def save_as(
    parent: QWidget, document: Document, suggestion: Path, kind: str, contents: Callable[[Progress], bytes]
) -> None:
    """`contents` runs on a worker."""
    if path := dialogs.file_to_save(parent, suggestion, kind):
        document.jobs.submit(
            f"write {path}",
            lambda progress: disk.write_bytes(path, contents(progress)),
            lambda _: document.tell(f"Exported {path.name}."),
            lambda error: dialogs.complain(parent, BayesError(f"Cannot write {path.name}. {error}")),
            f"Writing {path.name}",
        )


def offer_export(
    sheet: QWidget,
    at: QPoint,
    document: Document,
    name: str,
    rows: Callable[[], Iterable[Sequence[str | float]]],
) -> None:
    """A menu that exports a part of the side panel, as it looks or as numbers."""

    def picture() -> None:
        data = png(_image(sheet))
        save_as(sheet, document, document.suggested_path(f" {name}.png"), "PNG pictures", lambda _: data)

    def numbers() -> None:
        table = list(rows())
        path = document.suggested_path(f" {name}.csv")
        save_as(sheet, document, path, "CSV files", lambda _: results.as_csv(table).encode(errors="replace"))

    menu = transient_menu(sheet.window())
    menu.addAction("Picture…", picture)
    menu.addAction("Copy as picture", lambda: QGuiApplication.clipboard().setImage(_image(sheet)))
    menu.addAction("CSV…", numbers)
    menu.popup(at)


def png(image: QImage) -> bytes:
    buffer = QBuffer()
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    image.save(buffer, "PNG")  # type: ignore[call-overload]
    return bytes(buffer.data().data())


def _image(sheet: QWidget) -> QImage:
    """At twice the size, with its tables shown longer and wider than the panel has room for."""
    views, before, layout = sheet.findChildren(ResultView), sheet.size(), sheet.layout()
    assert layout
    limits = [view.most_rows for view in views]
    width = before.width() + min(max((view.shortfall for view in views), default=0) + 12, 900)
    for view in views:
        view.most_rows = _MOST_PICTURED_ROWS
        view.resize(width, view.height())
        view.fit()
    layout.invalidate()
    sheet.resize(width, layout.totalHeightForWidth(width))
    layout.activate()
    image = QImage((sheet.size() + QSize(2 * _MARGIN, 2 * _MARGIN)) * 2, QImage.Format.Format_RGB32)
    image.fill(theme().surface)
    image.setDevicePixelRatio(2)
    with QPainter(image) as painter:
        sheet.render(painter, QPoint(_MARGIN, _MARGIN))
    image.setDevicePixelRatio(1)
    sheet.resize(before)
    for view, limit in zip(views, limits, strict=True):
        view.most_rows = limit
        view.fit()
    return image

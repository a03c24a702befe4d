"""What leaves a window other than by Save or as a live page: networks, pictures, results and paper."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import NamedTuple

from PySide6.QtGui import QGuiApplication, QPageLayout
from PySide6.QtWidgets import QWidget

from bayesgui import formats
from bayesgui.canvas.picture import Picture
from bayesgui.document import Document
from bayesgui.document.document import NEEDS_NUMBERS
from bayesgui.errors import BayesError
from bayesgui.formats import results
from bayesgui.inference import Beliefs
from bayesgui.progress import Progress, unwatched
from bayesgui.widgets import dialogs
from bayesgui.widgets.picture import png
from bayesgui.widgets.saving import save_as, write_file

Contents = Callable[[Progress], bytes]


def _posteriors(document: Document) -> Beliefs:
    """Return the posteriors. Raise BayesError if they have failed or are not up to date."""
    answer = document.answer
    if document.network.is_graph:
        raise BayesError(NEEDS_NUMBERS)
    if document.stale or answer.posteriors is None:
        reason = answer.error or "They are still being computed."
        raise BayesError(f"There are no beliefs to export. {reason}")
    return answer.posteriors


def _beliefs_csv(document: Document) -> bytes:
    return _csv_writer(document)(unwatched)


def _csv_writer(document: Document) -> Contents:
    posteriors = _posteriors(document)
    return lambda _: results.posteriors_csv(posteriors).encode(errors="replace")


def _png_writer(document: Document) -> Contents:
    image = Picture(document).image()
    return lambda _: png(image)


class View(NamedTuple):
    """A file that shows the network or its beliefs, and cannot be opened as a network."""

    label: str
    ending: str  # This follows the document's name, in the file name that is suggested.
    contents: Callable[[Document], bytes]
    # If the contents may take long, this gives the work with which a worker makes them.
    writer: Callable[[Document], Contents] | None = None


# The keys are ids, since two views may share an extension.
VIEWS = {
    "png": View("PNG picture", ".png", lambda document: Picture(document).png(), _png_writer),
    "svg": View("SVG picture", ".svg", lambda document: Picture(document).svg()),
    "pdf": View("PDF picture", ".pdf", lambda document: Picture(document).pdf()),
    # A network learned from cases has the name of their file, which may be a CSV file too.
    "beliefs": View("Beliefs as CSV", " beliefs.csv", _beliefs_csv, _csv_writer),
}
# Whoever types one of these in Save wants that kind of file, and not one of ours.
OTHER_EXTENSIONS = {
    *(extension for file_format in formats.FORMATS for extension in file_format.extensions),
    *(".neta", ".hkb", ".png", ".svg", ".pdf", ".csv", ".html"),
}


def export_view(parent: QWidget, document: Document, view: View) -> None:
    """Ask for a file and write the view to it, or say why the view cannot be made."""
    try:
        write = _writer_of(view, document)
    except BayesError as error:
        dialogs.complain(parent, error)
    else:
        save_as(parent, document, document.suggested_path(view.ending), view.label, write)


def _writer_of(view: View, document: Document) -> Contents:
    if view.writer is not None:
        return view.writer(document)
    data = view.contents(document)
    return lambda _: data


def export_network(parent: QWidget, document: Document, file_format: formats.Format) -> None:
    """Ask for a file, and write the network to it in another program's format."""
    # A round trip keeps the file's ending, by which Hugin tells a class from a plain network.
    ending = document.source.suffix.lower() if document.source and file_format.describe else ""
    extension = ending if ending in file_format.extensions else file_format.extensions[0]

    def save(data: Contents) -> None:
        save_as(parent, document, document.suggested_path(extension), f"{file_format.name} networks", data)

    _convert(parent, document, file_format, extension, save)


def export_in_place_of_saving(parent: QWidget, document: Document, path: Path) -> None:
    """Export to a name with one of the OTHER_EXTENSIONS, which was typed in Save. That saves no changes."""
    try:
        file_format = formats.writer_for(path.suffix)
    except BayesError as error:
        advice = "File → Export has the pictures, the live page and the report."
        dialogs.complain(parent, BayesError(f"{path.name} was not saved. {error} {advice}"))
        return
    assert file_format is not None
    is_original = document.source is not None and path.resolve() == document.source.resolve()
    question = f"{path.name} is the original that this network was imported from. Replace it?"
    if is_original and not dialogs.confirm(parent, question):
        return
    remark = f"It is a {file_format.name} file. Only a {formats.EXTENSION} file keeps everything"
    remark += ", so your changes still count as unsaved." if document.modified else "."
    _convert(
        parent, document, file_format, path.suffix, partial(write_file, parent, document, path, remark=remark)
    )


def _convert(
    parent: QWidget,
    document: Document,
    file_format: formats.Format,
    extension: str,
    save: Callable[[Contents], None],
) -> None:
    """Give `save` the network in another program's format, once the user has seen what would differ.

    That is what the format would change, and what an imported file held that the network does not.
    A network that carries things back to its file knows the latter itself, also after a save.
    """
    network = document.network

    def offer_to_save(written: tuple[str, list[str]]) -> None:
        text, remarks = written
        original = ", or from the file that it came from" if network.carried else ""
        differences = {f"The {file_format.name} file will differ from this network{original}:": remarks}
        if document.source:
            heading = f"The export will differ from {document.source.name}, which was imported:"
            differences[heading] = list(document.losses)
        if not any(differences.values()) or dialogs.go_on_despite(parent, differences):
            save(lambda _: formats.encoded(text, network, extension))

    document.jobs.submit(
        "export",
        lambda _: formats.written(network, extension),
        offer_to_save,
        lambda error: dialogs.complain(parent, error),
        "Exporting",
    )


def copy_picture(document: Document) -> None:
    QGuiApplication.clipboard().setImage(Picture(document).image())
    document.tell("A picture of the network is on the clipboard.")


def print_picture(parent: QWidget, document: Document) -> None:
    # This module is slow to load, and seldom needed.
    from PySide6.QtPrintSupport import QPrintDialog, QPrinter

    picture = Picture(document)
    printer = QPrinter(QPrinter.PrinterMode.HighResolution)
    if picture.size.width() > picture.size.height():
        printer.setPageOrientation(QPageLayout.Orientation.Landscape)
    else:
        printer.setPageOrientation(QPageLayout.Orientation.Portrait)
    dialog = QPrintDialog(printer, parent)
    if dialog.exec():
        picture.paint(printer)
    dialog.deleteLater()

"""What leaves a window other than by Save or as a live page: networks, pictures, results and paper."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import NamedTuple, TypeVar

from PySide6.QtGui import QGuiApplication, QImage, QPageLayout
from PySide6.QtWidgets import QWidget

from bayesgui import formats
from bayesgui.canvas.picture import Picture
from bayesgui.document import Document
from bayesgui.document.document import NEEDS_NUMBERS
from bayesgui.document.jobs import Steps, at_once
from bayesgui.errors import BayesError
from bayesgui.formats import results
from bayesgui.inference import Beliefs
from bayesgui.progress import Progress, unwatched
from bayesgui.widgets import dialogs
from bayesgui.widgets.picture import png
from bayesgui.widgets.saving import WRITING, save_as, where_to_save, write_file

Contents = Callable[[Progress], bytes]
Painted = TypeVar("Painted")


def _posteriors(document: Document) -> Beliefs:
    """Return the posteriors. Raise BayesError if they have failed or are not up to date."""
    answer = document.answer
    if document.network.is_graph:
        raise BayesError(NEEDS_NUMBERS)
    if document.stale or answer.posteriors is None:
        reason = answer.error or "They are still being computed."
        raise BayesError(f"There are no beliefs to export. {reason}")
    return answer.posteriors


def _beliefs_csv(posteriors: Beliefs) -> Steps[Contents]:
    yield  # There is nothing to paint.
    return lambda _: results.posteriors_csv(posteriors).encode(errors="replace")


def _encoded(painting: Steps[Painted], encode: Callable[[Painted], bytes]) -> Steps[Contents]:
    painted = yield from painting
    return lambda _: encode(painted)


class View(NamedTuple):
    """A file that shows the network or its beliefs, and cannot be opened as a network."""

    label: str
    ending: str  # This follows the document's name, in the file name that is suggested.
    # This takes the document as it is now. Its steps paint, and return the work that is left for a worker.
    steps: Callable[[Document], Steps[Contents]]

    def contents(self, document: Document) -> bytes:
        """Return the file's contents at once, for when no window is waiting."""
        return at_once(self.steps(document))(unwatched)


# The keys are ids, since two views may share an extension.
VIEWS = {
    "png": View("PNG picture", ".png", lambda document: _encoded(Picture(document).image(), png)),
    "svg": View("SVG picture", ".svg", lambda document: _encoded(Picture(document).svg(), bytes)),
    "pdf": View("PDF picture", ".pdf", lambda document: _encoded(Picture(document).pdf(), bytes)),
    # A network learned from cases has the name of their file, which may be a CSV file too.
    "beliefs": View("Beliefs as CSV", " beliefs.csv", lambda document: _beliefs_csv(_posteriors(document))),
}


def export_view(parent: QWidget, document: Document, view: View) -> None:
    """Ask for a file and write the view to it, or say why the view cannot be made."""
    complain = partial(dialogs.complain, parent)
    try:
        steps = view.steps(document)
    except BayesError as error:
        complain(error)
        return
    if path := where_to_save(parent, document, view.ending, view.label):
        write = partial(write_file, parent, document, path)
        document.jobs.submit_steps(f"{WRITING} {path}", steps, write, complain, f"Painting {path.name}")


def export_network(parent: QWidget, document: Document, file_format: formats.Format) -> None:
    """Ask for a file, and write the network to it in another program's format."""
    # A round trip keeps the file's ending, by which Hugin tells a class from a plain network.
    ending = document.source.suffix.lower() if document.source and file_format.describe else ""
    extension = ending if ending in file_format.extensions else file_format.extensions[0]

    def save(data: Contents) -> None:
        save_as(parent, document, extension, f"{file_format.name} networks", data)

    _convert(parent, document, file_format, extension, save)


def export_in_place_of_saving(parent: QWidget, document: Document, path: Path) -> None:
    """Export to a name with another extension than ours, which was given in Save. That saves no changes."""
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
        lambda _: formats.written(network, extension, by_title=True),
        offer_to_save,
        lambda error: dialogs.complain(parent, error),
        "Exporting",
    )


def copy_picture(document: Document) -> None:
    def copy(image: QImage) -> None:
        QGuiApplication.clipboard().setImage(image)
        document.tell("A picture of the network is on the clipboard.")

    steps = Picture(document).image()
    document.jobs.submit_steps("copy picture", steps, copy, document.refuse, "Painting the picture")


def print_picture(parent: QWidget, document: Document) -> None:
    # This module is slow to load, and seldom needed.
    from PySide6.QtPrintSupport import QPrintDialog, QPrinter

    picture = Picture(document)
    printer = QPrinter(QPrinter.PrinterMode.HighResolution)
    if picture.is_wide:
        printer.setPageOrientation(QPageLayout.Orientation.Landscape)
    else:
        printer.setPageOrientation(QPageLayout.Orientation.Portrait)
    dialog = QPrintDialog(printer, parent)
    if dialog.exec():
        lane = f"{WRITING} to printer {id(printer)}"
        document.jobs.submit_steps(lane, picture.painting(printer), lambda _: None, document.refuse)
    dialog.deleteLater()

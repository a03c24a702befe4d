"""The buttons with which a section writes rows of cases to a file."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QBoxLayout

from bayesgui.cases.writing import Rows
from bayesgui.errors import BayesError
from bayesgui.panels.section import Section
from bayesgui.progress import Progress, part_of
from bayesgui.widgets.basics import STRETCH, button, row
from bayesgui.widgets.saving import where_to_save
from bayesgui.wording import counted

# A worker runs this, and gets the rows and any sentences to tell the user about them.
Work = Callable[[Progress], tuple[Rows, Sequence[str]]]


def writing_buttons(section: Section, name_ending: str, prepare: Callable[[], Work]) -> QBoxLayout:
    """Return a button for Excel and one for CSV. The name that they suggest ends in `name_ending`.

    A click calls `prepare` first, which may raise BayesError to refuse.
    """
    write = partial(_write, section, name_ending, prepare)
    excel = button("Write for Excel…", partial(write, ".xlsx", "Excel workbooks"), "primary")
    csv = button("Write CSV…", partial(write, ".csv", "CSV files"))
    return row(excel, csv, STRETCH)


def _write(
    section: Section, name_ending: str, prepare: Callable[[], Work], extension: str, kind: str
) -> None:
    """Ask where to save, and have a worker make the rows and write them."""
    document = section.document
    section.refusal.hide()
    try:
        work = prepare()
    except BayesError as error:
        section.refuse(error)
        return
    path = where_to_save(section, document, f" {name_ending}{extension}", kind)
    if path is None:
        return
    if document.data.matching and path.resolve() == document.data.matching.records.path:
        section.refuse(
            BayesError(f"{path.name} holds your cases, and is not overwritten. Choose another name.")
        )
        return
    run = partial(_make_and_save, work, path)
    document.jobs.submit(f"write {path}", run, document.tell, section.refuse, f"Writing {path.name}")


def _make_and_save(work: Work, path: Path, progress: Progress) -> str:
    """Write the rows, and return the message that says so."""
    rows, remarks = work(part_of(progress, 0, 2))
    rows.save(path, part_of(progress, 1, 2))
    return " ".join([f"Wrote {counted(len(rows), 'row')} to {path.name}.", *remarks])

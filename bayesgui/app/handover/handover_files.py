"""The window's side of handing a model over: it opens the page of choices, and saves the file."""

import time
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, QTimer

from bayesgui.app.handover.handing import Making
from bayesgui.document import Document
from bayesgui.document.jobs import SECONDS_AT_A_TIME, Cancelled, Steps
from bayesgui.document.view_state import Page
from bayesgui.errors import BayesError
from bayesgui.formats import disk
from bayesgui.model.edits import handing
from bayesgui.panels.handover.section import HandoverSection
from bayesgui.panels.side_panel import SidePanel
from bayesgui.widgets import dialogs
from bayesgui.widgets.saving import WRITING, where_to_save

_KINDS = {".html": "Web pages", ".pdf": "PDF files"}


class HandoverFiles(QObject):
    """Saves one file at a time, between the window's other events."""

    def __init__(self, document: Document, panel: SidePanel) -> None:
        super().__init__(panel)
        self._document = document
        self._panel = panel
        self._making: Making | None = None
        self._steps: Steps[bytes] | None = None
        self._path = Path()
        self._subject: tuple[object, ...] = ()
        self._timer = QTimer(self, interval=2)
        self._timer.timeout.connect(self._go_on)
        panel.handover_wanted.connect(self._save)
        panel.worksheet_wanted.connect(self.offer)
        panel.stop_wanted.connect(self.stop)
        panel.turning.connect(self._stop_reading)
        document.changed.connect(self._follow)

    @property
    def is_busy(self) -> bool:
        return self._steps is not None

    def offer(self) -> None:
        """Open the page of choices. The nodes that are now hidden for guessing join the worksheet."""
        document = self._document
        hidden = document.network.handover.guessed | document.view_state.hidden
        document.apply("Change the worksheet", partial(handing.hide_until_guessed, keys=hidden))
        self._panel.show_page(Page.HANDOVER)
        self._panel.take_focus()

    def offer_worksheet(self) -> None:
        """Open the page of choices, and ask which nodes are to be guessed unless some are."""
        self.offer()
        if not self._document.network.handover.guessed:
            self._panel.section(HandoverSection).pick_guessed()

    def stop(self) -> None:
        """Give up the file that is being made, if any."""
        steps, self._steps = self._steps, None
        if steps is not None:
            self._timer.stop()
            steps.close()
            self._section.show_outcome(None)

    @property
    def _section(self) -> HandoverSection:
        return self._panel.section(HandoverSection)

    def _save(self, extension: str) -> None:
        document = self._document
        path = where_to_save(self._panel, document, extension, _KINDS[extension])
        if path is None:
            return
        self.stop()
        self._path = path
        self._subject = self._present_subject()
        self._making = Making(document, self._panel.lending)
        self._steps = self._making.pdf() if extension == ".pdf" else self._making.page(self._section.live)
        self._section.show_saving(path)
        self._timer.start()

    def _present_subject(self) -> tuple[object, ...]:
        document = self._document
        return document.network, document.selection, document.in_view.step, document.view_state.hidden

    def _follow(self) -> None:
        if self.is_busy and self._subject != self._present_subject():
            self._stop_reading()

    def _stop_reading(self) -> None:
        if self.is_busy and self._making and self._making.is_reading:
            self._fail(BayesError("Something was changed while its report was being read. Save it again."))

    def _go_on(self) -> None:
        assert self._steps is not None
        until = time.monotonic() + SECONDS_AT_A_TIME
        try:
            next(self._steps)
            # Waiting is left to the timer, and only painting goes on at once.
            while not self._document.jobs.pending and time.monotonic() < until:
                next(self._steps)
        except StopIteration as finished:
            self._write(finished.value)
        except Cancelled:
            self.stop()
        except BayesError as error:
            self._fail(error)
        except BaseException:
            self.stop()
            raise

    def _write(self, data: bytes) -> None:
        assert self._making is not None
        self._timer.stop()
        self._steps = None
        path = self._path
        remarks = self._making.remarks

        def done(_: None) -> None:
            self._section.show_outcome(path, "\n".join(remarks))
            self._document.tell(f"Exported {path.name}.")

        def failed(error: BayesError) -> None:
            self._section.show_outcome(None)
            dialogs.complain(self._panel, error)

        self._document.jobs.submit(f"{WRITING} {path}", lambda _: disk.write_export(path, data), done, failed)

    def _fail(self, error: BayesError) -> None:
        self.stop()
        refusal = BayesError(f"{self._path.name} was not saved. {error}")
        self._section.show_outcome(None, str(refusal))
        self._document.refuse(refusal)

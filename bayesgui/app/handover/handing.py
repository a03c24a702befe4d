"""Makes the live page or the PDF report of a document, a little at a time."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import TypeVar

from bayesgui.app.handover.report_diagram import report_diagram
from bayesgui.canvas.outline_for_page import drawing_of, scene_for_page
from bayesgui.document import Document
from bayesgui.document.jobs import Steps
from bayesgui.errors import BayesError
from bayesgui.handover.live import Live, prepare
from bayesgui.handover.page import page
from bayesgui.handover.report import compose
from bayesgui.handover.report.markup import as_html
from bayesgui.handover.report.material import Material
from bayesgui.model.handover import USUAL_PARTS, ReportPart
from bayesgui.panels.handover.parts import obstacle_to
from bayesgui.panels.handover.reading import Lender, PageReader, settling
from bayesgui.progress import Progress
from bayesgui.widgets.paper import as_pdf

Result = TypeVar("Result")

_LANE = "report"


class Making:
    """One file in the making. Its methods yield as they wait or work, and may raise BayesError.

    While `is_reading`, the document and the side panel's page must stay as they are.
    """

    def __init__(self, document: Document, lend: Lender) -> None:
        self._document = document
        self._reader = PageReader(document, lend)
        self.is_reading = True
        self.limits: list[str] = []  # These say where the live part offers less than the editor.

    @property
    def remarks(self) -> list[str]:
        """What the file lacks, of all that its author asked for and that seemed possible."""
        return self._reader.remarks

    @property
    def impossible(self) -> list[str]:
        """Why some chosen parts cannot be had. The window has said that beside their tick boxes."""
        parts = self._document.network.handover.parts - USUAL_PARTS
        obstacles = {part: obstacle_to(part, self._document) for part in ReportPart if part in parts}
        return [f"“{part.label}” is left out: {why.clause}." for part, why in obstacles.items() if why]

    def page(self, live: Live | None = None) -> Steps[bytes]:
        """Return the live page with its report. `live` is prepared here, unless it has been already."""
        network = self._document.network
        if live is None:
            live = yield from self._on_worker(partial(prepare, network), "Trying the live page")
        self.limits = [live.refusal] if live.refusal else live.limits
        material = yield from self._material(is_below_live_part=not live.refusal)
        scene = scene_for_page(network)

        def write(progress: Progress) -> bytes:
            report = as_html(compose(material, progress))
            return page(network, material.title, live, drawing_of(scene), report).encode(errors="replace")

        return (yield from self._on_worker(write, "Writing the report"))

    def pdf(self) -> Steps[bytes]:
        """Return the report alone, on pages."""
        material = yield from self._material(is_below_live_part=False)
        blocks = yield from self._on_worker(partial(compose, material), "Writing the report")
        return (yield from as_pdf(blocks, material.title))

    def _material(self, is_below_live_part: bool) -> Steps[Material]:
        document = self._document
        network = document.network
        yield from settling(document)
        if document.answer.posteriors is None and not network.is_graph:
            raise BayesError(f"There are no beliefs to report. {document.answer.error}")
        pages = yield from self._reader.read()
        self.is_reading = False
        material = Material(
            document.named,
            network.title or document.name,
            document.answer.priors,
            document.answer.posteriors,
            document.in_view.step,
            document.view_state.per_cent,
            None,
            pages,
            document.source.name if document.source else "",
            is_below_live_part,
        )
        if ReportPart.DIAGRAM not in network.handover.parts:
            return material
        return replace(material, diagram=(yield from report_diagram(document)))

    def _on_worker(self, work: Callable[[Progress], Result], label: str) -> Steps[Result]:
        results: list[Result] = []
        errors: list[BayesError] = []
        jobs = self._document.jobs
        jobs.submit(_LANE, work, results.append, errors.append, label)
        try:
            while any(job.lane == _LANE for job in jobs.pending):
                yield
        finally:
            jobs.forget(_LANE)
        if errors:
            raise errors[0]
        if not results:
            raise BayesError("The work on it stopped unexpectedly.")
        return results[0]

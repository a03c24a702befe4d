"""The section that says how sure each learned arc is, by bootstrap."""

from functools import partial

from PySide6.QtCore import QModelIndex, QTimer

from bayesgui.analysis.highlights import Mode
from bayesgui.document import Document
from bayesgui.document.bootstrap_run import BootstrapRun
from bayesgui.document.marks import NO_MARKS, Marks
from bayesgui.learning.structure.bootstrap import Support, supports
from bayesgui.learning.structure.methods import Method
from bayesgui.model import Nodes
from bayesgui.model.timeline import drawn_id
from bayesgui.panels.data.section import DataSection
from bayesgui.panels.question import Rows
from bayesgui.widgets.basics import STRETCH, below, column, holding, label, link, row, show_text
from bayesgui.widgets.grids.grid import ResultView
from bayesgui.widgets.grids.grid_model import Cell
from bayesgui.widgets.saving import offer_export
from bayesgui.wording import counted, listed, whole

_FEWEST_SHOWN = 10  # Shares of fewer resamples than this would mislead.
_SURE = 0.9
_WIDEST = 0.25  # An arc that every resample has gets this much of the greatest width.
_NOTE = (
    "The arcs are learned again from random redraws of your cases (resamples). “Found” is the share "
    "that link the two nodes, as on the canvas. “Way” is the commonest direction: as listed (→), "
    "reversed (←), or no telling (⇄). Neither is the chance of a cause."
)


class SupportSection(DataSection):
    """Resamples while it is in sight, and keeps what it has found when it is not."""

    id = "arc-support"
    title = "How sure the arcs are"
    suits_graphs = True

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self._run: BootstrapRun | None = None
        self._is_paused = False
        self._count = 0  # The shares on show are of this many resamples.
        self._supports: list[Support] = []
        self._marks = NO_MARKS
        self._export = self.add_link("Export ▾", self._offer_export, "As a picture, or as CSV")
        self.status = label(kind="muted")
        self._pause = link("", self._pause_or_go_on)
        self.sentence = label()
        self.present = ResultView("Arcs, the least sure first", most_rows=6)
        self._lacking_heading = label("The network lacks these, but they were often found:")
        self.lacking = ResultView("Likely arcs that the network lacks", most_rows=4)
        parts = self.sentence, self.present, self._lacking_heading, self.lacking, label(_NOTE, "muted")
        self._sheet = holding(column(*parts, spacing=8))
        self.add(self.status, row(self._pause, STRETCH), self._sheet)
        self.present.chosen.connect(partial(self._select, True))
        self.lacking.chosen.connect(partial(self._select, False))
        self._timer = QTimer(self, interval=1000)
        self._timer.timeout.connect(self._catch_up)

    def applies(self) -> bool:
        provenance = self.document.network.provenance
        if provenance.search is None or provenance.search.method == Method.NAIVE.value:
            return False
        return bool(provenance.source and provenance.source.gave_arcs) and self.document.data.was_learned_from

    def request(self) -> None:
        if self._run is None or self._run.is_outdated:
            self._run = BootstrapRun(self.document, self._catch_up)
            self._is_paused = False
            self._count = 0
        if not (self._is_paused or self._run.error):
            self._run.start()
        if self._run.is_running and not self._timer.isActive():
            self._timer.start()

    def inputs(self) -> tuple[object, ...]:
        document = self.document
        return *super().inputs(), self._run, document.in_view.step, document.network.undirected, document.mode

    def leave(self) -> None:
        assert self._run
        self._run.stop()
        self._timer.stop()
        if self.document.view_state.marks is self._marks:
            self.document.view_state.set_marks(NO_MARKS)

    def refresh(self) -> None:
        run = self._run
        assert run
        graphs = run.graphs.copy()
        self._count = len(graphs)
        nodes = self.document.named.nodes
        is_enough = self._count >= min(_FEWEST_SHOWN, run.wanted)
        self._supports = supports(nodes, run.judged, graphs) if is_enough else []
        show_text(self.status, self._status(run))
        self._pause.setText("Stop" if run.is_running else "Go on")
        self._pause.setVisible(self._count < run.wanted)
        self._sheet.setVisible(is_enough)
        self._export.setEnabled(is_enough)
        self.sentence.setText(self._summary(nodes))
        for view, is_in_network in ((self.present, True), (self.lacking, False)):
            lines = [_line(nodes, each) for each in self._listed(is_in_network)]
            view.fill([Cell("Arc", left=True), Cell("Found"), Cell("Way")], lines)
        self._lacking_heading.setVisible(bool(self._listed(False)))
        self._marks = self._on_canvas()
        self.document.view_state.set_marks(self._marks)

    def _catch_up(self) -> None:
        """Show the resamples that have come since the last refresh."""
        assert self._run
        if not self._run.is_running:
            self._timer.stop()
        if not self._run.is_running or len(self._run.graphs) != self._count:
            self.refresh()

    def _pause_or_go_on(self) -> None:
        assert self._run
        self._is_paused = self._run.is_running
        if self._is_paused:
            self._run.stop()
        else:
            self._run.start()
        self.request()
        self.refresh()

    def _status(self, run: BootstrapRun) -> str:
        if run.error:
            return str(run.error)
        if self._count == run.wanted:
            return ""
        done = f"{whole(self._count)} of {whole(run.wanted)} resamples"
        return f"Working: {done} so far." if run.is_running else f"Stopped after {done}."

    def _listed(self, is_in_network: bool) -> list[Support]:
        return [each for each in self._supports if each.is_in_network == is_in_network]

    def _summary(self, nodes: Nodes) -> str:
        """Describe the selected arc or pair of nodes, or else say how many arcs are sure."""
        selection = self.document.selection
        for each in self._supports:
            if each.arc == selection.arc or (
                not each.is_in_network and {*map(drawn_id, each.arc)} == selection.nodes
            ):
                return _describe(nodes, each, self._count)
        present = self._listed(True)
        if not present:
            return "The network has no arc that rests on the cases."
        sure = sum(each.linked >= _SURE for each in present)
        return (
            f"Found in at least {_SURE:.0%} of {counted(self._count, 'resample')}: "
            f"{whole(sure)} of {counted(len(present), 'arc')}. The least sure come first."
        )

    def _on_canvas(self) -> Marks:
        document = self.document
        widths, captions = {}, {}
        for each in self._listed(True):
            arc = document.in_view.arc(each.arc)
            widths[arc] = each.linked * _WIDEST
            captions[arc] = (
                f"{each.linked:.0%} ⇄" if each.arc in document.network.undirected else f"{each.linked:.0%}"
            )
        # These marks come unasked, so they give way to a highlight that the user has chosen.
        if not widths or document.mode is not Mode.OFF:
            return NO_MARKS
        legend = [("Arcs: % of resamples that have them", "arc")]
        return Marks(document.flattened.nodes, widths=widths, captions=captions, legend=legend)

    def _select(self, is_in_network: bool, index: QModelIndex) -> None:
        arc = self._listed(is_in_network)[index.row()].arc
        self.go_to.emit(arc[1], -1)
        self.document.select([arc] if is_in_network else {*map(drawn_id, arc)})

    def _offer_export(self) -> None:
        offer_export(self._sheet, below(self._export), self.document, self.title, self._rows, given=False)

    def _rows(self) -> Rows:
        nodes = self.document.named.nodes
        yield "parent", "child", "in the network", "linked", "this way", "reversed", "either way", "resamples"
        for (parent, child), is_in_network, *shares in self._supports:
            yield (
                nodes[parent].label,
                nodes[child].label,
                "yes" if is_in_network else "no",
                *shares,
                self._count,
            )


def _line(nodes: Nodes, support: Support) -> list[Cell]:
    ways = {"⇄": support.undirected, "→": support.forward, "←": support.backward}
    commonest = max(ways, key=ways.__getitem__)
    return [
        Cell(nodes.path_text(support.arc), left=True),
        Cell(f"{support.linked:.0%}", support.linked),
        Cell(f"{commonest} {ways[commonest]:.0%}" if support.linked else ""),
    ]


def _describe(nodes: Nodes, support: Support, count: int) -> str:
    tail, head = (nodes[key].label for key in support.arc)
    ways = {
        f"as {tail} → {head}": support.forward,
        "the other way round": support.backward,
        "where either direction fits": support.undirected,
    }
    parts = listed(f"{whole(round(share * count))} {way}" for way, share in ways.items() if share)
    found = whole(round(support.linked * count))
    linked = f"{tail} and {head} are linked in {found} of {counted(count, 'resample')}"
    return f"{linked}: {parts}." if parts else f"{linked}."

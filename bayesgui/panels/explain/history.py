"""The sections below the headline: the belief finding by finding, and the causes that evidence has linked."""

from typing import TYPE_CHECKING

from PySide6.QtCore import Qt

from bayesgui.analysis.explanation.account import Standing
from bayesgui.analysis.explanation.history import History
from bayesgui.analysis.explanation.step import Step
from bayesgui.document import Document
from bayesgui.model import Arc
from bayesgui.panels.section import Section
from bayesgui.widgets.basics import column, label, show_text
from bayesgui.widgets.cards import CardText, TextCards
from bayesgui.widgets.charts.axes import FittedAxis, axis_between, axis_for
from bayesgui.widgets.hints import Hinted, show_hinted
from bayesgui.wording import counted

if TYPE_CHECKING:
    from bayesgui.widgets.charts.plot import Plot

_MOST_ANNOTATED_STAGES = 5


class _ArcCards(TextCards):
    """Cards that each light some arcs on the canvas while the pointer is on them."""

    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document = document
        self._arcs: list[list[Arc]] = []
        self.pointed.connect(self._spotlight, Qt.ConnectionType.QueuedConnection)

    def fill(self, cards: list[tuple[CardText, list[Arc]]]) -> None:
        self._arcs = [arcs for _, arcs in cards]
        self.set_texts([text for text, _ in cards])

    def _spotlight(self, card: int) -> None:
        self._document.view_state.set_spotlight(set(self._arcs[card] if 0 <= card < len(self._arcs) else []))


class HistorySection(Section):
    """Plots the belief at each stage of the evidence, with a card for each finding."""

    id = "steps"
    title = "Finding by finding"

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.plot: Plot | None = None
        self._plot_place = column()
        self.cards = _ArcCards(document)
        self._remark = label(kind="muted")
        self.add(self._remark, self._plot_place, self.cards)

    @property
    def _history(self) -> History | None:
        return self.document.analyses.history.value

    def applies(self) -> bool:
        return self._history is not None

    def inputs(self) -> tuple[object, ...]:
        return (self._history,)

    def stale(self) -> bool:
        return not self.document.analyses.history.fresh

    def refresh(self) -> None:
        history = self._history
        assert history
        # Where their names do not fit under the plot, the stages go by the numbers of their cards.
        numbered = not self._names_fit(history.stages)
        first_number = len(history.stages) - len(history.steps)
        cards = []
        for number, (step, standing) in enumerate(history.steps, first_number):
            title = f"{number}. {step.headline()}" if numbered else step.headline()
            arcs = step.routes[0].arcs if step.routes else standing.arcs
            cards.append((CardText(title, _detail(step, standing)), arcs))
        if history.ends_with_last_change and not numbered:
            cards.pop()
        self.cards.fill(cards)
        earliest = counted(history.skipped, "earliest finding")
        remarks = [f"The plot starts with the {earliest}."] if history.skipped else []
        if history.takes_nearest:
            others = counted(history.skipped, "other")
            remarks = [
                "These are the newest finding and those nearest in time.",
                f"The plot starts with the {others}.",
            ]
        if not history.ends_with_last_change:
            remarks.append("These are the present findings, taken one at a time.")
        show_text(self._remark, " ".join(remarks))
        self._draw(history, numbered)

    def _names_fit(self, stages: list[str]) -> bool:
        room = (self.width() - 50) / max(len(stages), 1.5 * (len(stages) - 1)) * 1.1
        lines = (line for name in stages for line in _in_two_lines(name).split("\n"))
        return all(self.fontMetrics().horizontalAdvance(line) <= room for line in lines)

    def _draw(self, history: History, numbered: bool) -> None:
        from bayesgui.widgets.charts.plot import Plot

        if self.plot is None:
            self.plot = Plot("Beliefs as the findings arrived", height=170)
            self._plot_place.addWidget(self.plot)
        stages = range(len(history.stages))
        ticks = list(enumerate(map(_in_two_lines, history.stages)))
        if numbered:
            ticks = [(0, "prior"), *((stage, str(stage)) for stage in stages[1:])]
        axis = _axis(history)
        margin = max(0.5, stages[-1] / 4)  # It holds the figures beside the ends.
        self.plot.begin((-margin, stages[-1] + margin), ticks, axis.ticks)
        heights = [list(map(axis.height, series.values)) for series in history.series]
        for series, line in zip(history.series, heights, strict=True):
            if series.band:
                lows, highs = zip(*series.band, strict=True)
                self.plot.add_band(stages, list(map(axis.height, lows)), list(map(axis.height, highs)))
            self.plot.add(series.name, stages, line)
        for stage in stages if len(stages) <= _MOST_ANNOTATED_STAGES else (stages[0], stages[-1]):
            at_stage = [line[stage] for line in heights]
            highest = at_stage.index(max(at_stage))
            for number, series in enumerate(history.series):
                height = at_stage[number]
                # A figure goes where the lines are not: beside the ends, and else above or below.
                side = {stages[0]: -1, stages[-1]: 1}.get(stage, 0)
                is_above = number == highest
                if len(heights) == 1 and not side:
                    is_above = 2 * height >= heights[0][stage - 1] + heights[0][stage + 1]
                self.plot.annotate(number, stage, height, series.texts[stage], is_above, side)


def _axis(history: History) -> FittedAxis:
    values = [value for series in history.series for value in series.values]
    band_ends = [end for ends in history.series[0].band for end in ends]
    if band_ends:
        return axis_between(min(*values, *band_ends), max(*values, *band_ends))
    return axis_for(values)


def _in_two_lines(stage: str) -> str:
    return stage.replace(" = ", "\n= ", 1)


def _detail(step: Step, standing: Standing) -> str:
    """Return the route where there is just one, and otherwise the whole reason."""
    reason = step.reason
    if len(step.routes) == 1 and step.routes[0].change and not step.has_more_routes:
        reason = f"{step.routes[0].kind}: {step.routes[0].text}"
    return f"{reason}\n{standing.remark}".strip()


class LinksSection(Section):
    """Says what each dashed link on the canvas means."""

    id = "links"
    title = "Linked causes"

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.cards = _ArcCards(document)
        self._remark = label(kind="muted")
        self.add(self.cards, self._remark)

    def applies(self) -> bool:
        links = self.document.analyses.links.value
        return links is not None and bool(links.found) and len(self.document.selection.nodes) < 2

    def inputs(self) -> tuple[object, ...]:
        return (self.document.analyses.links.value,)

    def stale(self) -> bool:
        return not self.document.analyses.links.fresh

    def refresh(self) -> None:
        links = self.document.analyses.links.value
        assert links
        nodes = self.document.flattened.nodes
        cards = []
        for link in links.found:
            pair = f"{nodes[link.cause.node].label} and {nodes[link.rival.node].label}"
            arcs = [(link.cause.node, link.effect), (link.rival.node, link.effect)]
            cards.append((CardText(f"{pair}: {link.relation.label}", link.text), arcs))
        self.cards.fill(cards)
        remark = Hinted("Not every linked pair is shown.", "Select a cause to see its own links.")
        show_hinted(self._remark, Hinted() if links.complete else remark)

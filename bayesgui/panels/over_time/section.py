"""The section that plots beliefs over the steps, as they were known at each or with hindsight."""

import math
from functools import partial
from typing import NamedTuple

from bayesgui.analysis.what_if import WhatIf
from bayesgui.document import Document
from bayesgui.document.marks import NO_MARKS, Marks
from bayesgui.document.view_state import Page
from bayesgui.inference import Beliefs
from bayesgui.model import Id, Kind, Network, Nodes
from bayesgui.model.finding_steps import first_forecast, steps_by_node, steps_with_findings
from bayesgui.panels.over_time.chart import Chart
from bayesgui.panels.over_time.series import Series, usual_node
from bayesgui.panels.question import Posed, Question, Rows
from bayesgui.widgets.basics import STRETCH, Segmented, label, link, row
from bayesgui.widgets.hints import Hinted, show_hinted
from bayesgui.wording import margin_in_words

_AS_KNOWN, _HINDSIGHT = range(2)
_MOST_CHARTS = 4


class _Courses(NamedTuple):
    """The beliefs at every step of the drawn `nodes`, and the steps at which each of those has a finding."""

    nodes: Nodes
    beliefs: Beliefs
    found: dict[Id, list[int]]
    any_found: list[int]
    has_hindsight: bool


class OverTimeSection(Question[_Courses]):
    """Plots the selected nodes, or else the watched ones, or else one that the model follows through time."""

    id = "over-time"
    title = "Over time"
    activity = "Finding what was known at each step"

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self._as_lines = False
        self._plotted: tuple[object, ...] = ()
        self._style = self.add_link("Lines", self._toggle_style, "Draw the states as lines, or as bands")
        self.knowledge = Segmented(["As known at each step", "With hindsight"])
        self.knowledge.set_index(_HINDSIGHT)
        self.knowledge.chosen.connect(self.follow)
        self.charts = [Chart() for _ in range(_MOST_CHARTS)]
        for chart in self.charts:
            chart.step_picked.connect(document.show_step)
        self._accuracy = label()
        self._note = label(kind="muted")
        self._history = link("Most probable history", partial(self.page_wanted.emit, Page.LIKELIEST))
        self.add_controls(self.knowledge)
        self.add_results(*self.charts, self._accuracy, self._note)
        self.add(row(self._history, STRETCH))

    def applies(self) -> bool:
        return self.document.network.nodes.has_time

    def pose(self) -> Posed[_Courses]:
        has_hindsight = self.knowledge.index == _HINDSIGHT
        network = self.document.named
        nodes = network.nodes
        evidence = network.evidence
        posteriors = self.document.answer.posteriors

        def work(ask: WhatIf) -> _Courses:
            assert posteriors is not None
            beliefs = posteriors
            if evidence and not has_hindsight:
                beliefs = ask.engine.filtered(evidence, ask.progress)
            for key in nodes.quantities:
                beliefs.curves_over_steps(key)  # These are kept, so that the window need not wait for them.
            any_found = steps_with_findings(network).tolist()
            return _Courses(nodes, beliefs, steps_by_node(evidence), any_found, has_hindsight)

        return has_hindsight, work

    def inputs(self) -> tuple[object, ...]:
        document = self.document
        return *super().inputs(), document.selection, document.network.watched, document.in_view.step

    def present(self, network: Network, courses: _Courses) -> Marks:
        chosen = self._chosen(courses)
        series = self._series(courses)[:_MOST_CHARTS]
        plotted = courses, chosen, self._as_lines
        is_new = not self._plotted or courses is not self._plotted[0] or plotted[1:] != self._plotted[1:]
        for chart, one in zip(self.charts, series, strict=False):
            if is_new:
                forecast = first_forecast(courses.nodes, courses.found)
                chart.plot(one, courses.nodes.timeline, forecast, self._as_lines)
            chart.show_step(self.document.in_view.step)
        self._plotted = plotted
        for place, chart in enumerate(self.charts):
            chart.setVisible(place < len(series))
        self.sentence.setText(_about_knowledge(courses))
        show_hinted(self._accuracy, _about_accuracy(courses.beliefs, series))
        show_hinted(self._note, self._about_charts(series, len(chosen)))
        self._style.setVisible(any(one.has_states and not one.states for one in series))
        self._history.setVisible(len(courses.nodes.quantities) < len(courses.nodes.chances))
        return NO_MARKS

    def rows(self, network: Network, courses: _Courses) -> Rows:
        columns = [column for series in self._series(courses) for column in series.columns()]
        forecast = first_forecast(courses.nodes, courses.found)
        knowledge = "with hindsight" if courses.has_hindsight else "as known at the step"
        yield courses.nodes.timeline.step_name, *(heading for heading, _ in columns), "belief"
        for step, numbers in enumerate(zip(*(values.tolist() for _, values in columns), strict=True)):
            cells = ("" if math.isnan(number) else number for number in numbers)
            yield step, *cells, "forecast" if step >= forecast else knowledge

    def _chosen(self, courses: _Courses) -> dict[Id, tuple[int, ...]]:
        """Return the drawn nodes to plot, each with the states that are wanted, or with none for all."""
        nodes = courses.nodes
        in_time = [node.id for node in nodes.values() if node.is_in_time]
        selected = [key for key in in_time if key in self.document.selection.nodes]
        if selected:
            return dict.fromkeys(selected, ())
        watched: dict[Id, tuple[int, ...]] = {}
        watches = self.document.network.watched
        for key, state in watches:
            if key not in in_time:
                continue
            if state is None or (key, None) in watches or state >= len(nodes[key].states):
                watched[key] = ()
            else:
                watched[key] = (*watched.get(key, ()), state)
        return watched or {usual_node(nodes, courses.found).id: ()}

    def _series(self, courses: _Courses) -> list[Series]:
        timeline = courses.nodes.timeline
        series = []
        for key, states in self._chosen(courses).items():
            node = courses.nodes[key]
            remark = ""
            if node.kind is Kind.UTILITY:
                remark = "expected and discounted" if timeline.discount else "expected"
                if courses.found and not courses.has_hindsight:
                    remark += ", with hindsight"
            found = courses.found.get(key, [])
            series.append(
                Series(node, courses.beliefs, timeline.steps, found, courses.any_found, states, remark)
            )
        return series

    def _about_charts(self, series: list[Series], chosen_count: int) -> Hinted:
        notes = []
        hints = []
        selected = self.document.node
        if selected is not None and not selected.is_in_time:
            notes.append(f"{selected.label} is {selected.timing.label.lower()}, so it has no plot.")
        if chosen_count > len(series):
            notes.append(f"These are the first {len(series)} of {chosen_count} nodes.")
            hints.append("The CSV file has all.")
        if series[0].steps > self.width():
            notes.append("Neighbouring steps are averaged to fit. The figures are each step's own.")
        if series[0].any_found:
            notes.append("Dots mark findings, and pale ones those on other nodes.")
        if not self.document.selection.nodes and not self.document.network.watched:
            hints.append("Select or watch a node to plot it.")
        return Hinted(" ".join(notes), " ".join(hints))

    def _toggle_style(self) -> None:
        self._as_lines = not self._as_lines
        self._style.setText("Bands" if self._as_lines else "Lines")
        self.refresh()


def _about_knowledge(courses: _Courses) -> str:
    """Say which findings each step is given, and where the forecast begins."""
    timeline = courses.nodes.timeline
    name = timeline.step_name
    if not courses.found:
        return "There are no findings yet, so both views are the same."
    if courses.has_hindsight:
        text = f"Each {name} is judged by all the findings, the later ones too (smoothing)."
    else:
        text = f"Each {name} is judged only by the findings up to then (filtering). The cards use hindsight."
    forecast = first_forecast(courses.nodes, courses.found)
    if forecast < timeline.steps:
        text += f" After {timeline.step_in_words(forecast - 1)}, it is a forecast."
    return text


def _about_accuracy(beliefs: Beliefs, series: list[Series]) -> Hinted:
    notes = []
    hint = ""
    if beliefs.error and any(one.has_states for one in series):
        notes.append(f"The probabilities are approximate, to {margin_in_words(beliefs.error)}.")
    if any(one.node.is_quantity and beliefs.curves_over_steps(one.node.id).is_rough for one in series):
        notes.append("At some steps the curves are rough.")
        hint = "Point at a step to see how far it may be off."
    return Hinted(" ".join(notes), hint)

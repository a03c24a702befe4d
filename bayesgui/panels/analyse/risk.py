"""The section that shows how bad it can get: the risk profiles of the best policy and of each option."""

from typing import NamedTuple

from PySide6.QtWidgets import QLineEdit

from bayesgui.analysis.questions.decisions.risk import Risk, chance_below_in_words, risk_of
from bayesgui.analysis.what_if import WhatIf
from bayesgui.document import Document
from bayesgui.document.marks import NO_MARKS, Marks
from bayesgui.errors import BayesError
from bayesgui.formats.typed import parse_real
from bayesgui.model import Id, Network
from bayesgui.model.utility_words import total_unit
from bayesgui.panels.picker import NodePicker
from bayesgui.panels.question import Posed, Question, Rows
from bayesgui.widgets.basics import holding, label, row, show_text
from bayesgui.widgets.charts.risk_chart import MOST_SERIES, RiskChart, Series
from bayesgui.widgets.grids.grid import ResultView
from bayesgui.widgets.grids.grid_model import Cell
from bayesgui.wording import amount, figure


class _RiskAnswer(NamedTuple):
    decision: Id
    risk: Risk
    has_choice: bool  # Some decision is still open.


_THRESHOLD = "Threshold for the total"


class RiskSection(Question[_RiskAnswer]):
    """Compares the distributions of total utility, with the chance that each falls below a value."""

    id = "risk"
    title = "Risk profile"
    activity = "Working out the risk profile"
    starts_open = False

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.picker = NodePicker(document, "Options of")
        self.field = QLineEdit()
        self.field.setAccessibleName(_THRESHOLD)
        self.chart = RiskChart()
        self.view = ResultView("Risks")
        self.caveat = label(kind="warning")
        self._unit = label(kind="muted", wrap=False)
        self._entry = holding(row(label(_THRESHOLD, "muted", wrap=False), self.field, self._unit))
        self._series: list[Series] = []
        self._threshold: float | None = None  # This is None until the user sets it.
        self.add_controls(self.picker, self._entry)
        self.add_results(self.chart, self.view, self.caveat)
        self.picker.chosen.connect(self.follow)
        self.chart.moved.connect(self._set_threshold)
        self.field.editingFinished.connect(self._take_typed)

    def applies(self) -> bool:
        return self.document.network.nodes.has_best_options

    def pose(self) -> Posed[_RiskAnswer]:
        network = self.document.flattened
        evidence = network.evidence
        self.picker.setVisible(len(network.nodes.decisions) > 1)
        decision = self.picker.pick_decision(network.nodes.decision_order).id
        posteriors = self.document.answer.posteriors

        def work(ask: WhatIf) -> _RiskAnswer:
            assert posteriors is not None and posteriors.strategy is not None
            strategy = posteriors.strategy
            risk = risk_of(ask.engine, evidence, strategy, decision, ask.progress)
            return _RiskAnswer(decision, risk, bool(strategy.policies))

        return decision, work

    def refresh(self) -> None:
        self._series = []
        super().refresh()
        self._entry.setVisible(bool(self._series))

    def present(self, network: Network, answer: _RiskAnswer) -> Marks:
        unit = total_unit(network.nodes)
        show_text(self._unit, unit)
        self._series = _series_of(network, answer)
        drawn = _drawn(self._series)
        caveats = list(answer.risk.caveats)
        if len(drawn) < len(self._series):
            caveats.append(f"The chart has the {len(drawn) - 1} options with the highest means.")
        self.sentence.setText(answer.risk.sentence)
        show_text(self.caveat, " ".join(caveats))
        self.chart.show_series(drawn, unit)
        self._show_threshold(self.chart.first_threshold() if self._threshold is None else self._threshold)
        return NO_MARKS

    def rows(self, network: Network, answer: _RiskAnswer) -> Rows:
        yield "choice", "total utility", "probability", "probability of this or less", "exact"
        for name, profile in _series_of(network, answer):
            cumulative = profile.chances.cumsum().clip(max=1).tolist()
            for (total, chance), at_most in zip(profile.pairs, cumulative, strict=True):
                yield name, total, chance, at_most, "yes" if profile.is_exact else "no"

    def _take_typed(self) -> None:
        if not self.field.isModified():
            return
        try:
            value = parse_real(self.field.text())
        except BayesError as error:
            self.refuse(error)
            return
        self.field.setModified(False)
        self._set_threshold(value)

    def _set_threshold(self, value: float) -> None:
        self.refusal.hide()
        self.field.setModified(False)
        self._threshold = value
        self._show_threshold(value)

    def _show_threshold(self, value: float) -> None:
        """Move the line, and list each profile's chance of falling below it."""
        self.chart.set_threshold(value)
        if not (self.field.isModified() and self.field.hasFocus()):
            self.field.setText(figure(value, 13))
        lines = []
        for name, profile in self._series:
            worst = "–" if profile.worst is None else amount(profile.worst)
            chance = Cell(chance_below_in_words(profile, value), profile.chance_below(value))
            lines.append([Cell(name, left=True), chance, Cell(worst), Cell(amount(profile.shown_mean))])
        below = figure(value, 13).replace("-", "−", 1) if value < 0 else figure(value, 13)
        headings = [Cell("Choice", left=True), Cell(f"Below {below}"), Cell("Worst"), Cell("Mean")]
        if all(profile.worst is None for _, profile in self._series):
            headings, *lines = ([name, chance, mean] for name, chance, _, mean in (headings, *lines))
        self.view.fill(headings, lines)


def _series_of(network: Network, answer: _RiskAnswer) -> list[Series]:
    """Return the best policy's profile, and then each option's."""
    decision = network.nodes[answer.decision].label
    series = [Series("Best policy" if answer.has_choice else "As decided", answer.risk.policy)]
    for option, profile in answer.risk.options.items():
        series.append(Series(f"{decision} = {option}", profile))
    return series


def _drawn(series: list[Series]) -> list[Series]:
    """Return the best policy's series, and as many of the options with the highest means as have a style."""
    policy, *options = series
    best = sorted(options, key=lambda option: -option.profile.mean)[: MOST_SERIES - 1]
    return [policy, *(option for option in options if option in best)]

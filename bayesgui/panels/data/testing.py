"""The section that tests how well the network predicts a target in the cases."""

import math
from enum import Enum
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from numpy.typing import ArrayLike

from bayesgui.document import Document
from bayesgui.learning.quantities.verdict import QuantityVerdict
from bayesgui.learning.relearning import has_learned_arcs, relearned
from bayesgui.learning.validation import Verdict, area_under, judge_as_is, judge_in_folds
from bayesgui.model import Floats, Id, Node
from bayesgui.panels.data.section import DataSection
from bayesgui.panels.picker import NodePicker
from bayesgui.panels.question import Rows
from bayesgui.progress import Progress
from bayesgui.widgets.basics import STRETCH, below, button, column, holding, label, row, show_text
from bayesgui.widgets.choice import Choice
from bayesgui.widgets.grids.grid import ResultView
from bayesgui.widgets.grids.grid_model import Cell
from bayesgui.widgets.saving import offer_export
from bayesgui.wording import figure, share, whole

if TYPE_CHECKING:
    from bayesgui.widgets.charts.plot import Plot

_MOST_STATES_SHOWN = 30
_MOST_ROC_POINTS = 1500


class WayOfTesting(Enum):
    """How many folds the cases are split into, and how many of those are tested."""

    FIVE = "5-fold cross-validation", 5, 5
    TEN = "10-fold cross-validation", 10, 10
    QUARTER = "Hold out a quarter of the cases", 4, 1
    AS_IS = "These cases are new to the network", 0, 0

    def __init__(self, label: str, folds: int, tested_folds: int) -> None:
        self.label = label
        self.folds = folds
        self.tested_folds = tested_folds


class _Curves(NamedTuple):
    """What the plots show for one state. The ROC curve is thinned, and empty if there is none."""

    false_rates: Floats
    true_rates: Floats
    area: float
    predicted: Floats
    observed: Floats


def _curves_of(verdict: Verdict, state: str) -> _Curves:
    false_rates, true_rates = verdict.roc(state)
    step = len(true_rates) // _MOST_ROC_POINTS + 1
    predicted, observed, _ = verdict.calibration(state)
    area = area_under(false_rates, true_rates)
    return _Curves(false_rates[::step], true_rates[::step], area, predicted, observed)


class TestingSection(DataSection):
    """Runs a test on request, and shows its scores, confusion matrix, ROC curve and calibration."""

    id = "testing"
    title = "How well it predicts"

    def __init__(self, document: Document) -> None:
        from bayesgui.widgets.charts.plot import Plot

        super().__init__(document)
        self._export = self.add_link("Export ▾", self._offer_export, "As a picture, or as CSV")
        self.target = NodePicker(document, "Target", with_state=True)
        self.way = Choice[WayOfTesting]("Way of testing")
        self.way.offer({way: way.label for way in WayOfTesting}, WayOfTesting.FIVE)
        self._meaning = label(kind="muted")
        self.result = label()
        self.left_out = label(kind="warning")
        self.confusion = ResultView("Confusion matrix", most_rows=6)
        self._about_roc = label()
        self._about_calibration = label()
        self.roc: Plot = Plot("ROC curve", 150)
        self.calibration: Plot = Plot("Calibration", 150)
        self._sheet = holding(
            column(
                self.result,
                self.left_out,
                self.confusion,
                self._about_roc,
                self.roc,
                self._about_calibration,
                self.calibration,
                spacing=8,
            )
        )
        self.add(
            self.target,
            self.way,
            self._meaning,
            row(button("Test", self._test, "primary"), STRETCH),
            self.refusal,
            self._sheet,
        )
        self._verdict: Verdict | QuantityVerdict | None = None
        self._curves: dict[str, _Curves] = {}  # These are the verdict's, by state.
        self._tested_subject: object = None
        self._target: Id = 0
        self.target.chosen.connect(self.refresh)
        self.way.activated.connect(self.refresh)

    def applies(self) -> bool:
        return (
            super().applies() and bool(self.nodes_with_columns()) and not self.document.network.nodes.has_time
        )

    @property
    def _subject(self) -> object:
        """All that a verdict rests on. It is shown only while this stays equal."""
        return self.matching, list(self.document.network.nodes.values()), self._target, self.way.key

    def refresh(self) -> None:
        node = self.target.pick_among_drawn(self.nodes_with_columns())
        self._target = node.id
        self._meaning.setText(self._describe_way())
        verdict = self._verdict if self._tested_subject == self._subject else None
        self._sheet.setVisible(verdict is not None)
        self._export.setEnabled(verdict is not None)
        for part in (self.confusion, self._about_roc, self.roc, self._about_calibration, self.calibration):
            part.setVisible(not node.is_quantity)
        if isinstance(verdict, QuantityVerdict):
            self.result.setText(_describe_errors(verdict, self.document.named.nodes[node.id]))
            show_text(self.left_out, _describe_left_out(verdict))
        elif verdict:
            state = node.states[self.target.state]
            self.result.setText(_describe_scores(verdict, self.document.names.of(node)))
            show_text(self.left_out, _describe_left_out(verdict))
            self._show_confusion(verdict)
            if state not in self._curves:
                self._curves[state] = _curves_of(verdict, state)
            self._show_roc(self._curves[state], self.document.names.of(node), state)
            self._show_calibration(self._curves[state])

    def _describe_way(self) -> str:
        if self.way.key is WayOfTesting.AS_IS:
            text = "The network is tested as it is."
            if self.document.data.was_learned_from:
                text += " It has learned from this very file, so the scores will flatter it."
            return text
        if has_learned_arcs(self.document.network):
            text = "The arcs and tables are learned anew without the cases that they are tested on."
        else:
            text = "The tables are learned anew without the cases that they are tested on."
        return f"{text} The network itself is not changed."

    def _test(self) -> None:
        subject = self._subject
        matching = self.matching
        nodes = self.document.named.nodes
        learn = partial(relearned, self.document.network)
        target = nodes[self._target]
        way = self.way.key
        state_in_view = self.target.state
        curves: dict[str, _Curves] = {}

        def work(progress: Progress) -> Verdict | QuantityVerdict:
            cases = matching.cases().of(nodes)
            if way is WayOfTesting.AS_IS:
                verdict = judge_as_is(nodes, cases, target, progress)
            else:
                verdict = judge_in_folds(learn, cases, target, way.folds, way.tested_folds, progress)
            if isinstance(verdict, Verdict):
                # On a million cases these would stall the window. The verdict caches the first two.
                _ = verdict.confusion, verdict.log_loss
                state = target.states[state_in_view]
                curves[state] = _curves_of(verdict, state)
            return verdict

        def done(verdict: Verdict | QuantityVerdict) -> None:
            self._verdict = verdict
            self._curves = curves
            self._tested_subject = subject
            if self.applies():
                self.refresh()

        self.refusal.hide()
        self.document.jobs.submit("testing", work, done, self.refuse, "Testing")

    def _show_confusion(self, verdict: Verdict) -> None:
        names = verdict.states[:_MOST_STATES_SHOWN]
        lines = []
        for true_state, name in enumerate(names):
            counts = verdict.confusion[true_state]
            total = counts.sum() or 1
            cells = [
                Cell(whole(count), count / total, bold=predicted == true_state)
                for predicted, count in enumerate(counts[: len(names)].tolist())
            ]
            lines.append([Cell(name, left=True), *cells])
        self.confusion.fill([Cell("Truly", left=True), *(Cell(f"said {name}") for name in names)], lines)

    def _show_roc(self, curves: _Curves, target: str, state: str) -> None:
        has_curve = len(curves.true_rates) > 0
        if has_curve:
            self._about_roc.setText(
                f"ROC for {target} = {state}: cases caught against false alarms. "
                f"The area beneath is {figure(curves.area, 3)}."
            )
        else:
            self._about_roc.setText(f"An ROC curve needs cases both with and without {target} = {state}.")
        _draw_beside_diagonal(
            self.roc, [*curves.false_rates, 1], [*curves.true_rates, 1], "guessing", marks=False
        )
        self.roc.setVisible(has_curve)

    def _show_calibration(self, curves: _Curves) -> None:
        self._about_calibration.setText(
            "Calibration: how often it came true, against the probability that it was given."
        )
        _draw_beside_diagonal(self.calibration, curves.predicted, curves.observed, "perfect", marks=True)

    def _offer_export(self) -> None:
        assert self._verdict
        rows = partial(_exported_rows, self._verdict)
        offer_export(self._sheet, below(self._export), self.document, "Test", rows, given=False)


def _describe_scores(verdict: Verdict, target: str) -> str:
    sentences = [
        f"It predicts {target} rightly in {share(verdict.accuracy)} of {whole(verdict.cases)} cases."
    ]
    margin = 1 / math.sqrt(verdict.cases)  # This is two standard errors of a share, at their widest.
    if 0.05 < margin < 0.5:
        sentences.append(f"So few cases can be off by {whole(100 * margin)} points by luck.")
    sentences.append(f"Always answering the commonest state would get {share(verdict.baseline)}.")
    if math.isfinite(verdict.log_loss):
        sentences.append(f"The log loss is {figure(verdict.log_loss, 4)}; lower is better.")
    else:
        sentences.append(
            "The log loss is endless, since it gave 0 to a state that came true; lower is better."
        )
    return " ".join(sentences)


def _describe_errors(verdict: QuantityVerdict, target: Node) -> str:
    error = target.with_unit(figure(verdict.rmse, 3))
    baseline = target.with_unit(figure(verdict.baseline, 3))
    return (
        f"Over {whole(verdict.cases)} cases, its mean for {target.label} is typically off by {error} "
        f"(root mean square error). Always answering the average would be off by {baseline}. "
        f"The truth lay within two sds in {share(verdict.within(2))} of them; for a bell curve that is 95%."
    )


def _describe_left_out(verdict: Verdict | QuantityVerdict) -> str:
    sentences = []
    if verdict.unscored:
        sentences.append(f"Cases left out since the target is blank: {whole(verdict.unscored)}.")
    if verdict.impossible:
        sentences.append(f"Cases left out since the network rules them out: {whole(verdict.impossible)}.")
    return " ".join(sentences)


def _draw_beside_diagonal(plot: "Plot", x: ArrayLike, y: ArrayLike, diagonal: str, marks: bool) -> None:
    """Plot the network's curve, and the diagonal under the name `diagonal`."""
    from bayesgui.widgets.charts.plot import PERCENT_TICKS

    plot.begin((-0.05, 1.08), PERCENT_TICKS, PERCENT_TICKS)
    plot.add("the network", x, y, marks=marks)
    plot.add(diagonal, [0, 1], [0, 1], marks=False)


def _exported_rows(verdict: Verdict | QuantityVerdict) -> Rows:
    if isinstance(verdict, QuantityVerdict):
        yield "cases", "root mean square error", "bias", "error of the plain mean", "share within 2 sd"
        yield verdict.cases, verdict.rmse, verdict.bias, verdict.baseline, verdict.within(2)
        return
    yield (
        "true state",
        *(f"said {name}" for name in verdict.states),
        "area under ROC",
        "accuracy of all",
        "log loss of all",
    )
    for name, counts in zip(verdict.states, verdict.confusion.tolist(), strict=True):
        yield name, *counts, verdict.auc(name), verdict.accuracy, verdict.log_loss

"""The section that shows how well the findings fit together."""

import math
from functools import partial
from itertools import islice

from PySide6.QtCore import QModelIndex

from bayesgui.analysis.questions.chance import Chance, told_apart
from bayesgui.analysis.questions.conflict import Conflict, FindingFit, conflict, observed_nodes
from bayesgui.document import Document
from bayesgui.document.editing import commands
from bayesgui.document.marks import Marks
from bayesgui.inference.quantities.wording import summary
from bayesgui.model import Id, Network
from bayesgui.model.evidence import intervened
from bayesgui.model.step_words import findings_listed
from bayesgui.panels.question import Posed, Question, Rows
from bayesgui.widgets.basics import label
from bayesgui.widgets.grids.grid import ResultView
from bayesgui.widgets.grids.grid_model import Cell
from bayesgui.widgets.hints import Hinted, show_hinted
from bayesgui.wording import figure, from_logarithm, whole

_RETRACT_COLUMN = 3
_MOST_LISTED = 500


class ConflictSection(Question[Conflict]):
    id = "conflict"
    title = "How the findings fit"
    caption = "Conflict"
    activity = "Looking for conflict"

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self._asked_at: int | None = None
        self.view = ResultView("Findings")
        note = (
            "A conflict may mean a mistaken finding, a rare case, "
            "or a case that the network was not built for."
        )
        self._about_values = label("Beside a quantity's value is what was to be expected of it.", "muted")
        self._about_series = label()
        self.add_results(self.view, self._about_series, self._about_values, label(note, "muted"))
        self.view.chosen.connect(self._clicked)

    def pose(self) -> Posed[Conflict]:
        evidence = self.document.flattened.evidence
        if len(observed_nodes(self.document.flattened.nodes, evidence)) < 2:
            advice = "Enter two or more findings to see how well they fit together."
            if intervened(evidence):
                advice += " Interventions and choices stay in force, but are not weighed."
            return None, advice
        step = self.document.in_view.step
        # An answer that weighs every finding holds at every step.
        if self.answer is None or self.answer[1].unweighed:
            self._asked_at = step
        return self._asked_at, partial(conflict, evidence=evidence, step=step)

    def present(self, network: Network, found: Conflict) -> Marks:
        self.sentence.setText(f"{_describe_measure(found.measure)} {_describe_worst(network, found)}".strip())
        show_hinted(self._about_series, _describe_omissions(found))
        worst = set(found.worst)
        self._about_values.setVisible(any(fit.curves for fit in found.fits.values()))
        self.view.fill(
            [Cell("Finding", left=True), Cell("Alone"), Cell("With others"), Cell("")],
            [
                [
                    Cell(_finding_text(network, key), left=True, bold=key in worst),
                    *_fit_cells(fit),
                    Cell("×", tone="accent", tip="Retract"),
                ]
                for key, fit in islice(found.fits.items(), _MOST_LISTED)
            ],
        )
        return Marks(network.nodes, tags=dict.fromkeys(found.worst, ("fits least", "orange")))

    def rows(self, network: Network, found: Conflict) -> Rows:
        has_values = any(fit.curves for fit in found.fits.values())
        likelihood = "probability or density" if has_values else "probability"
        yield (
            "finding",
            f"{likelihood} alone",
            f"{likelihood} given the others",
            "ln of how much less likely all are together",
        )
        measure: str | float = "" if math.isnan(found.measure) else found.measure
        for key, fit in found.fits.items():
            yield _finding_text(network, key), fit.alone, fit.given_others, measure

    def _clicked(self, index: QModelIndex) -> None:
        if not self.answer:
            return
        _, found = self.answer
        key = list(found.fits)[index.row()]
        if index.column() == _RETRACT_COLUMN:
            commands.retract(self.document, [key])
        else:
            self.visit(key)


def _finding_text(network: Network, key: Id) -> str:
    return network.evidence[key].describe(network.nodes[key])


def _fit_cells(fit: FindingFit) -> list[Cell]:
    """Return how likely a finding is, alone and with the others, or for a value what was expected."""
    if fit.curves:
        return [Cell(summary(curve, with_error=False), tip=summary(curve)) for curve in fit.curves]
    return [_probability_cell(min(probability, 1.0)) for probability in (fit.alone, fit.given_others)]


def _probability_cell(probability: float) -> Cell:
    return Cell(Chance(probability).as_share(), probability, tip=figure(probability))


def _describe_omissions(found: Conflict) -> Hinted:
    """Say which findings of a long series are not in the table."""
    count = len(found.fits)
    if found.unweighed:
        return Hinted(
            f"Weighing all {whole(count + found.unweighed)} findings would take too long. These are the "
            f"{whole(count)} nearest to the step in view, each weighed against all the others."
        )
    if count > _MOST_LISTED:
        return Hinted(
            f"These are the {whole(_MOST_LISTED)} of {whole(count)} that fit least.", "The CSV file has all."
        )
    return Hinted()


def _describe_measure(measure: float) -> str:
    """Put into words the logarithm of how much less likely the findings are than if they were unrelated."""
    if math.isnan(measure):
        return ""
    ratio = from_logarithm(abs(measure), 3)
    if measure > 0.005:
        return f"Together, the findings are {ratio} times less likely than if they were unrelated."
    if measure < -0.005:
        return f"Together, the findings are {ratio} times more likely than if they were unrelated."
    return "Together, the findings are as likely as if they were unrelated."


def _describe_worst(network: Network, found: Conflict) -> str:
    """Say which findings fit the others least."""
    worst = found.worst
    if not worst:
        if found.unweighed:
            return "None of these is made less likely by the others."
        return "None is made less likely by the others."
    if len(worst) > 1:
        tied = {key: network.evidence[key] for key in worst}
        return f"{findings_listed(network.nodes, tied)} fit equally badly."
    name = _finding_text(network, worst[0])
    fit = found.fits[found.worst[0]]
    if fit.curves:
        times = from_logarithm(-math.log(max(fit.ratio, 1e-300)), 2)
        expected = summary(fit.curves[1], network.nodes[found.worst[0]].unit)
        return (
            f"{name} fits the others least: they point to {expected}, and make it {times} times less likely."
        )
    alone, given_others = told_apart(Chance(fit.alone), Chance(fit.given_others))
    return f"{name} fits the others least: they take it from {alone} to {given_others}."

"""The section that learns the tables from cases, and keeps the arcs as they are."""

import math
from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtWidgets import QLineEdit

from bayesgui.document import Document
from bayesgui.document.editing import learning_jobs
from bayesgui.errors import BayesError
from bayesgui.formats.typed import parse_real
from bayesgui.learning.tables import Basis, Fit, Prior
from bayesgui.model import Floats
from bayesgui.panels.data.section import DataSection
from bayesgui.widgets.basics import STRETCH, button, column, holding, label, row, show_text
from bayesgui.widgets.choice import Choice
from bayesgui.wording import counted, exact, figure, listed, localised

if TYPE_CHECKING:
    from bayesgui.widgets.charts.plot import Plot

_PRIOR_NAMES = {
    Basis.EVEN: "Start afresh, with an even prior",
    Basis.PRESENT: "Update the present tables",
    Basis.NONE: "Start afresh, by maximum likelihood",
}
_PRIOR_MEANINGS = {
    Basis.EVEN: "A state that no case shows stays possible.",
    Basis.PRESENT: (
        "A row that was learned weighs all the cases that it has seen, so each batch adds to the last."
    ),
    Basis.NONE: "Plain frequencies. A state that no case shows becomes impossible.",
}


class TablesSection(DataSection):
    id = "learned-tables"
    title = "Tables"
    suits_graphs = True

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.basis = Choice[Basis]("Prior")
        self.basis.offer(_PRIOR_NAMES, Basis.EVEN)
        self.weight = QLineEdit("1")
        self.weight.setAccessibleName("Weight of the prior")
        self._weight_row = holding(
            row(label("Cases that the prior is worth, in each row", "muted", wrap=False), self.weight)
        )
        self._meaning = label(kind="muted")
        self.result = label()
        self.remarks = label(kind="warning")
        self.plot: Plot | None = None
        self._plot_place = column()
        self._log_likelihoods: list[float] = []  # The worker adds one after each round of EM.
        self._rounds_drawn = 0
        learn = button("Learn the tables", self._learn, "primary")
        self.add(
            self.basis,
            self._weight_row,
            self._meaning,
            row(learn, STRETCH),
            self.refusal,
            self.result,
            self._plot_place,
            self.remarks,
        )
        self.result.hide()
        self.remarks.hide()
        self.basis.activated.connect(self._choose_basis)
        document.jobs.progressed.connect(self._follow_rounds)

    def refresh(self) -> None:
        meaning = _PRIOR_MEANINGS[self.basis.key]
        if self.basis.key is Basis.PRESENT and self.document.data.was_learned_from:
            meaning += " This file has been learned already, and its cases would count twice."
        if self.document.network.nodes.is_hybrid:
            meaning += " A quantity is fitted too, if it is a placeholder or is normal about a linear mean."
        self._meaning.setText(meaning)
        self._weight_row.setVisible(self.basis.key is not Basis.NONE)

    def learn_again(self, prior: Prior) -> None:
        """Show a prior and learn with it.

        An update of the present tables waits for the user, since the old cases would count twice.
        """
        self.basis.offer(_PRIOR_NAMES, prior.basis)
        self.weight.setText(exact(prior.weight))
        self.refresh()
        if prior.basis is not Basis.PRESENT:
            self._learn()

    def _choose_basis(self) -> None:
        self.weight.setText("10" if self.basis.key is Basis.PRESENT else "1")
        self.refresh()

    def _learn(self) -> None:
        try:
            weight = 0 if self.basis.key is Basis.NONE else parse_real(self.weight.text())
            prior = Prior(self.basis.key, weight)
        except BayesError as error:
            self.refuse(error)
            return
        for message in (self.refusal, self.result, self.remarks):
            message.hide()
        self._log_likelihoods = []
        learning_jobs.learn_tables(
            self.document, prior, self._log_likelihoods.append, self._report, self.refuse
        )

    def _report(self, fit: Fit) -> None:
        if fit.history:
            rounds = counted(len(fit.history), "round")
            method = f"Learned by {rounds} of EM, which estimates what is blank or hidden."
        elif fit.quantities:
            method = "Learned by counting and by least squares."
        else:
            method = "Learned by counting."
        sentences = [method]
        if not math.isnan(fit.log_likelihood):
            sentences.append(f"The log-likelihood is {figure(fit.log_likelihood)}.")
        if fit.quantities:
            labels = listed(fit.nodes[key].label for key in fit.quantities)
            sentences.append(f"These quantities have new formulas: {labels}.")
        if fit.nodes.has_time:
            sentences.append("The steps that share a table were counted together.")
        if any(node.definition.has_counts for node in fit.nodes.all_stages()):
            sentences.append("Select a node to see the cases behind each row.")
        show_text(self.result, " ".join(sentences))
        show_text(self.remarks, "\n".join(fit.remarks))
        self.refresh()

    def _follow_rounds(self) -> None:
        """Draw the plot again if the worker has finished more rounds of EM."""
        log_likelihoods = np.array(self._log_likelihoods)
        if len(log_likelihoods) == self._rounds_drawn:
            return
        self._rounds_drawn = len(log_likelihoods)
        if self.plot is None:
            from bayesgui.widgets.charts.plot import Plot

            self.plot = Plot("Log-likelihood in each round of EM", 140)
            self._plot_place.addWidget(self.plot)
        self.plot.setVisible(self._rounds_drawn > 1)
        if self._rounds_drawn > 1:
            _draw_rounds(self.plot, log_likelihoods)


def _draw_rounds(plot: "Plot", log_likelihoods: Floats) -> None:
    rounds = len(log_likelihoods)
    low, high = log_likelihoods.min(), log_likelihoods.max()
    decimals = 0 if high - low > 20 else 2
    x_ticks = [(1, "1"), (rounds, str(rounds))]
    y_ticks = [(0, localised(f"{low:,.{decimals}f}")), (1, localised(f"{high:,.{decimals}f}"))]
    plot.begin((1 - rounds * 0.04, rounds * 1.06), x_ticks, y_ticks)
    heights = (log_likelihoods - low) / ((high - low) or 1)
    plot.add("log-likelihood, round by round", np.arange(rounds) + 1, heights, marks=False)

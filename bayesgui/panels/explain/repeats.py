"""The part of the Bayes' rule page in which the same test is taken again and again."""

import math
from functools import partial

import numpy as np
from PySide6.QtWidgets import QLineEdit, QWidget

from bayesgui.analysis import bayes_rule
from bayesgui.analysis.bayes_rule import Update
from bayesgui.document import Document
from bayesgui.errors import BayesError
from bayesgui.model import Floats
from bayesgui.widgets.basics import button, column, label, row, show_text
from bayesgui.wording import counted, from_logarithm, whole

_MOST_MARKED = 30


class Repeats(QWidget):
    """Takes a run of positive and negative results, and plots the posterior after each."""

    def __init__(self, document: Document) -> None:
        from bayesgui.widgets.charts.plot import Plot

        super().__init__()
        self._document = document
        self._update: Update | None = None
        self._state = 0
        self._hypothesis = ""
        self.results = QLineEdit(placeholderText="+ + -   or   10+ 90-")
        self.results.setObjectName("repeated-results")
        self.results.setAccessibleName("Results")
        self.results.textChanged.connect(self._refresh)
        self._meaning = label(kind="muted")
        self.outcome = label()
        self.plot = Plot("Belief after each result", 150)
        sign_buttons = [button(sign, partial(self._append, sign)) for sign in ("+", "−")]
        self.setLayout(
            column(
                label("REPEAT THE TEST", "heading"),
                self._meaning,
                row(self.results, *sign_buttons),
                self.outcome,
                self.plot,
            )
        )

    def show_test(self, update: Update, state: int, hypothesis: str, finding: str, cause: str) -> None:
        """Repeat this update. `hypothesis` is `state` in words, and `cause` is the label of its node."""
        self._update = update
        self._state = state
        self._hypothesis = hypothesis
        self._meaning.setText(
            f"+ is {finding}, and − is anything else. The repeats are taken to be independent, given {cause}."
        )
        self._refresh()

    def _append(self, sign: str) -> None:
        self.results.setText(f"{self.results.text()} {sign}".strip())

    def _refresh(self) -> None:
        assert self._update
        try:
            results = bayes_rule.parse_results(self.results.text())
            log_posteriors = bayes_rule.repeated(self._update, results)
        except BayesError as error:
            show_text(self.outcome, str(error))
            self.plot.hide()
            return
        positives = sum(results)
        negatives = len(results) - positives
        belief = _belief_text(log_posteriors[-1], self._state)
        outcome = ""
        if results:
            outcome = (
                f"After {counted(positives, 'positive')} and {counted(negatives, 'negative')}, "
                f"in any order, the belief in {self._hypothesis} is {belief}."
            )
        show_text(self.outcome, outcome)
        self._draw(np.exp(log_posteriors[:, self._state]))
        self._document.view_state.publish(positives=positives, negatives=negatives, belief=belief)

    def _draw(self, beliefs: Floats) -> None:
        """Plot the prior, and then the belief after each result."""
        from bayesgui.widgets.charts.plot import PERCENT_TICKS

        count = len(beliefs) - 1
        self.plot.setVisible(count > 0)
        tick_step = max(math.ceil(count / 5), 1)
        ticks = [(i, whole(i)) for i in range(0, count + 1, tick_step)]
        x_range = (-0.06 * count, 1.08 * count) if count else (0, 1)
        self.plot.begin(x_range, ticks, PERCENT_TICKS)
        self.plot.add(self._hypothesis, np.arange(count + 1), beliefs, marks=count <= _MOST_MARKED)


def _belief_text(log_posterior: Floats, state: int) -> str:
    """Write a state's posterior. One that is nearly certain is written as its distance from 1."""
    log_rest = float(np.logaddexp.reduce(np.delete(log_posterior, state), initial=-np.inf))
    if -math.inf < log_rest < math.log(1e-3):
        return f"1 − {from_logarithm(log_rest, 3)}"
    digits = 3 if log_posterior[state] < -9 else 6
    return from_logarithm(log_posterior[state], digits)

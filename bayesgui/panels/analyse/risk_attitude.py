"""The section that sets the attitude to risk, and says what it costs."""

from functools import partial

from PySide6.QtWidgets import QWidget

from bayesgui.analysis.questions.decisions.first_tolerance import first_tolerance
from bayesgui.document import Document
from bayesgui.errors import BayesError
from bayesgui.formats.typed import parse_real
from bayesgui.inference.decisions.risk_words import premium_in_words, starting_tolerance, tolerance_in_words
from bayesgui.model import Network
from bayesgui.model.utility_words import total_unit
from bayesgui.panels.section import Section
from bayesgui.widgets.basics import STRETCH, Field, Segmented, holding, label, row, show_text
from bayesgui.wording import exact

_NEUTRAL, _AVERSE, _SEEKING = range(3)
_FIELD_WIDTH = 110
_LANE = "risk tolerance"


class RiskAttitudeSection(Section):
    """Chooses between the plain mean and an exponential utility, whose tolerance is typed here."""

    id = "risk attitude"
    title = "Attitude to risk"
    starts_open = False

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.attitude = Segmented(["Neutral", "Averse", "Seeking"])
        self.attitude.setAccessibleName("Attitude to risk")
        self.tolerance = Field()
        self.tolerance.setAccessibleName("Risk tolerance")
        self.tolerance.setFixedWidth(_FIELD_WIDTH)
        self._unit = label(kind="muted", wrap=False)
        self._typing = holding(
            row(label("Risk tolerance", "muted", wrap=False), self.tolerance, self._unit, STRETCH)
        )
        self.meaning = label(kind="muted")
        self.premium = label()
        self.add(self.attitude, self._typing, self.meaning, self.premium)
        self.attitude.chosen.connect(self._choose)
        self.tolerance.editingFinished.connect(self._set_typed)

    def applies(self) -> bool:
        return bool(self.document.network.nodes.utilities)

    def inputs(self) -> tuple[object, ...]:
        return self.document.network.nodes, self.document.answer, bool(self.document.view_state.hidden)

    def stale(self) -> bool:
        return self.document.stale

    def greyed(self) -> QWidget:
        return self.premium

    def refresh(self) -> None:
        nodes = self.document.network.nodes
        tolerance = nodes.risk_tolerance
        self._typing.setVisible(tolerance is not None)
        self.meaning.setText(tolerance_in_words(nodes))
        show_text(self.premium, self._premium_text())
        if tolerance is None:
            self.attitude.set_index(_NEUTRAL)
            return
        self.attitude.set_index(_AVERSE if tolerance > 0 else _SEEKING)
        self._unit.setText(total_unit(nodes))
        if not self.tolerance.isModified():
            self.tolerance.setText(exact(abs(tolerance)))

    def _premium_text(self) -> str:
        beliefs = self.document.answer.posteriors
        if beliefs is None or beliefs.strategy is None or self.document.view_state.hidden:
            return ""
        return premium_in_words(beliefs.nodes, beliefs.strategy)

    def _choose(self, attitude: int) -> None:
        self.tolerance.setModified(False)
        self.document.jobs.forget(_LANE)
        present = self.document.network.nodes.risk_tolerance
        sign = 1 if attitude == _AVERSE else -1
        if attitude == _NEUTRAL:
            self._set(None)
        elif present is not None:
            self._set(sign * abs(present))
        else:
            self._start(sign)

    def _start(self, sign: int) -> None:
        """Find a tolerance from the spread of the outcomes, and then set it."""
        answer = self.document.answer
        nodes = self.document.network.nodes
        evidence = self.document.flattened.evidence
        engine = answer.engine
        strategy = answer.posteriors.strategy if answer.posteriors is not None else None
        if self.document.stale or engine is None or strategy is None:
            self._set(sign * starting_tolerance(nodes, strategy))
            return

        def done(size: float) -> None:
            if self.document.network.nodes is nodes:
                self._set(sign * size)

        work = partial(first_tolerance, engine, evidence, strategy, sign)
        self.document.jobs.submit(_LANE, work, done, lambda _: self.refresh(), "Finding a risk tolerance")

    def _set(self, tolerance: float | None) -> None:
        self.apply("Change attitude to risk", lambda network: network.with_risk_tolerance(tolerance))

    def _set_typed(self) -> None:
        text = self.tolerance.text()

        def edit(network: Network) -> Network:
            size = parse_real(text)
            if size <= 0:
                raise BayesError("The risk tolerance must be more than 0.")
            return network.with_risk_tolerance(-size if self.attitude.index == _SEEKING else size)

        if self.tolerance.isModified():
            self.tolerance.setModified(False)
            self.apply_typed("Set risk tolerance", edit)

"""The foot of the Explain tab: the way to Bayes' rule or a worksheet, and the network's story."""

from PySide6.QtCore import Signal

from bayesgui.document import Document
from bayesgui.document.view_state import Page
from bayesgui.panels.section import Section
from bayesgui.widgets.basics import STRETCH, label, link, row, show_text

_LONGEST_STORY = 700


class FurtherSection(Section):
    suits_graphs = True

    worksheet_wanted = Signal()

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self._bayes_rule = link(
            "Work it out with Bayes’ rule", lambda: self.page_wanted.emit(Page.BAYES_RULE)
        )
        self.story = label(kind="muted")
        self._worksheet = link(
            "Make a worksheet of this…", self.worksheet_wanted.emit, "A page or a PDF that asks for the guess"
        )
        self.add(row(self._bayes_rule, self._worksheet, STRETCH), self.story)

    def applies(self) -> bool:
        return len(self.document.selection.nodes) < 2 or self._is_guessing

    def inputs(self) -> tuple[object, ...]:
        return self.document.network.description, self._suits_bayes_rule, self._is_guessing

    @property
    def _is_guessing(self) -> bool:
        return bool(self.document.view_state.hidden)

    @property
    def _suits_bayes_rule(self) -> bool:
        """Whether there is an explanation, and it is not about a quantity, which that page cannot take."""
        explanation = self.document.analyses.explanation.value
        if explanation is None:
            return False
        return explanation.step is None or not explanation.step.shift.node.is_quantity

    def refresh(self) -> None:
        self._bayes_rule.setVisible(self._suits_bayes_rule)
        self._worksheet.setVisible(self._is_guessing)
        # An example's story asks what to try next, so it stays in view when the first click opens this tab.
        story = self.document.network.description.strip()
        # A teacher's own story may tell the answer that a class is asked to guess.
        show_text(self.story, story if len(story) <= _LONGEST_STORY and not self._is_guessing else "")

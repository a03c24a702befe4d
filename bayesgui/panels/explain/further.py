"""The foot of the Explain tab: the way to Bayes' rule, and the story that the network comes with."""

from bayesgui.document import Document
from bayesgui.document.view_state import Page
from bayesgui.panels.section import Section
from bayesgui.widgets.basics import STRETCH, label, link, row, show_text

_LONGEST_STORY = 700


class FurtherSection(Section):
    suits_graphs = True

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self._bayes_rule = link(
            "Work it out with Bayes’ rule", lambda: self.page_wanted.emit(Page.BAYES_RULE)
        )
        self.story = label(kind="muted")
        self.add(row(self._bayes_rule, STRETCH), self.story)

    def applies(self) -> bool:
        # A story may tell the answer that a class is asked to guess.
        return len(self.document.selection.nodes) < 2 and not self.document.view_state.hidden

    def inputs(self) -> tuple[object, ...]:
        return self.document.network.description, self._suits_bayes_rule

    @property
    def _suits_bayes_rule(self) -> bool:
        """Whether there is an explanation, and it is not about a quantity, which that page cannot take."""
        explanation = self.document.analyses.explanation.value
        if explanation is None:
            return False
        return explanation.step is None or not explanation.step.shift.node.is_quantity

    def refresh(self) -> None:
        self._bayes_rule.setVisible(self._suits_bayes_rule)
        # An example's story asks what to try next, so it stays in view when the first click opens this tab.
        story = self.document.network.description.strip()
        show_text(self.story, story if len(story) <= _LONGEST_STORY else "")

"""A document as it was at one moment, for a picture that is painted while the user goes on."""

from bayesgui.document.document import Document


class Still(Document):
    """Has all that another document's cards show now. It computes nothing, and follows no later change."""

    def __init__(self, document: Document) -> None:
        super().__init__()
        self.jobs.close()
        self.reset(document.network)
        self.show_step(document.in_view.step)
        self.answer = document.answer
        self.selection = document.selection
        view = document.view_state
        self.view_state.marks = view.marks
        self.view_state.hidden = view.hidden
        self.view_state.guesses = view.guesses
        self.view_state.second_side = view.second_side
        self.view_state.second_offset = view.second_offset

    @property
    def overdue(self) -> bool:
        """Whether the answer is stale, since no other will come."""
        return self.stale

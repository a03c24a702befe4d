"""The section that lists what the last change moved most."""

from bayesgui.document import Document
from bayesgui.document.editing import guessing
from bayesgui.panels.results.lines import Line, shown_answer
from bayesgui.panels.results.listing import Listing
from bayesgui.panels.results.moved_lines import moved_lines
from bayesgui.widgets.basics import label
from bayesgui.wording import counted

_FEW = 5
_MANY = 50
_FEW_UTILITIES = 2


class MovedSection(Listing):
    id = "moved"
    title = "Moved most"

    def __init__(self, document: Document) -> None:
        super().__init__(document, "Moved most", most_rows=14)
        self._shows_many = False
        self._more = self.add_link("", self._toggle_length)
        self.summary = label(kind="muted")
        self.add(self.summary, self.list)
        self.list.link_chosen.connect(self._follow_link)

    def applies(self) -> bool:
        return True

    def inputs(self) -> tuple[object, ...]:
        return *super().inputs(), self.document.analyses.why_unexplained, self.document.selection

    def refresh(self) -> None:
        document = self.document
        answer = shown_answer(document)
        lines: list[Line] = []
        count = 0
        if document.view_state.hidden:
            self.summary.setText(guessing.reason_to_wait(document))
        elif answer.before is None and not document.network.evidence:
            self.summary.setText("Enter a finding or change a number, to see here what it moves most.")
        elif answer.before is None or answer.posteriors is None:
            self.summary.setText(document.analyses.why_unexplained)
        else:
            lines, count = moved_lines(document, *self._lengths())
            self.summary.setText(
                self._sentence(count, answer.before.beliefs.is_precise and answer.posteriors.is_precise)
            )
        self._more.setText("Fewer" if self._shows_many else "More")
        self._more.setVisible(count > len(lines) or (self._shows_many and count > _FEW))
        self.list.set_lines(lines, "Why?" if self.can_explain else "Watch")
        listed_nodes = [line.subject.node for line in lines]
        selected = [key for key in listed_nodes if key in document.selected_copies]
        if lines:
            self.list.mark((selected or listed_nodes)[0])

    def _lengths(self) -> tuple[int, int]:
        """Return how many beliefs to list, and how many utilities."""
        return (_MANY, _MANY) if self._shows_many else (_FEW, _FEW_UTILITIES)

    def _sentence(self, count: int, is_exact: bool) -> str:
        nodes = counted(count, "node" if self.document.last_change.edited else "other node")
        nodes += self.when()
        if is_exact:
            return f"{self.cause()} moved {nodes}."
        if self.document.network.nodes.is_hybrid:
            return f"{self.cause()} moved {nodes} by more than the errors of these figures."
        return f"{self.cause()} moved {nodes} by more than the sampling noise."

    def _follow_link(self, line: Line) -> None:
        if self.can_explain:
            self.explain(line)
        elif self.watch_of(line) not in self.document.network.watched:
            self.toggle_watch(line)

    def _toggle_length(self) -> None:
        self._shows_many = not self._shows_many
        self.refresh()

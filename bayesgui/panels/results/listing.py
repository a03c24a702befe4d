"""The base of the sections that list results, and what can be done with one of their lines."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QMenu

from bayesgui.analysis.explanation.change import describe_changes, single_change
from bayesgui.analysis.movement import Statement
from bayesgui.analysis.questions.at_step import at_step_in_words
from bayesgui.document import Document
from bayesgui.document.editing import watch_commands
from bayesgui.document.memo import Memo
from bayesgui.document.view_state import Page
from bayesgui.model import Watch
from bayesgui.panels.results.line_list import LineList
from bayesgui.panels.results.lines import Line
from bayesgui.panels.section import Section
from bayesgui.widgets.basics import transient_menu
from bayesgui.wording import listed


class Listing(Section):
    """A section with a list of lines. Subclasses add `list` to their parts, and fill it in `refresh`."""

    def __init__(self, document: Document, name: str, most_rows: int) -> None:
        super().__init__(document)
        self._last_cause = Memo[str]()  # With many findings, it is too slow to find at every step.
        self.list = LineList(name, most_rows)
        self.list.chosen.connect(self._go_to)
        self.list.why_wanted.connect(self.explain)
        self.list.watch_toggled.connect(self.toggle_watch)
        self.list.menu_wanted.connect(self._show_menu)

    def applies(self) -> bool:
        return bool(self.document.network.nodes)

    def inputs(self) -> tuple[object, ...]:
        document = self.document
        hidden = document.view_state.hidden
        return document.answer, document.names, document.network.watched, hidden, document.in_view.step

    def stale(self) -> bool:
        return self.document.stale

    @property
    def can_explain(self) -> bool:
        """Whether the Explain tab speaks of the change that is listed: it explains findings, not edits."""
        return not self.document.last_change.edited and not self.document.analyses.why_unexplained

    def explain(self, line: Line) -> None:
        """Go to a line's node, and turn to the Explain tab."""
        key, state = line.subject
        if not self.can_explain or key not in self.document.flattened.nodes:
            return
        # A watched state may not be the one that moved most, which is otherwise the one explained.
        followed = Statement(key, state) if line.place >= 0 and state is not None else None
        self.document.view_state.set_followed(followed)
        self.page_wanted.emit(Page.WHY)
        self.visit(key)

    def watch_of(self, line: Line) -> Watch:
        """Return the entry of the watch list that a line shows, or that would show it."""
        if line.place >= 0:
            return self.document.network.watched[line.place]
        return Watch(self.document.in_view.origin(line.subject.node), line.subject.state)

    def toggle_watch(self, line: Line) -> None:
        # A line may be for a node or a state that an edit has removed while the next answer is computed.
        if line.place >= 0 or not self.document.stale:
            watch_commands.toggle(self.document, self.watch_of(line))

    def extend_menu(self, menu: QMenu, line: Line) -> None:
        """Add to a line's context menu. By default there is nothing more."""

    def when(self) -> str:
        """Return words for the step in view, such as " at day 3". Without time there are none."""
        return at_step_in_words(self.document.network.flat.nodes, self.document.in_view.step)

    def cause(self) -> str:
        """Return the last change as the subject of a sentence."""
        document = self.document
        return self._last_cause.get((document.last_change, document.names), self._describe_cause)

    def _describe_cause(self) -> str:
        change = self.document.last_change
        answer = change.answer
        names = self.document.names
        if change.is_of_discount:
            return "Changing the discount"
        if change.edited:
            nodes = answer.network.nodes
            if len(change.edited) > 2 or not change.edited <= nodes.keys():
                return "The last edit"
            return f"Editing {listed(names.of(nodes[key]) for key in sorted(change.edited))}"
        assert answer.before is not None
        flat = answer.network.flattened
        finding = single_change(flat.nodes, answer.before.evidence, flat.evidence)
        if finding is None:
            return describe_changes(flat.nodes, answer.before.evidence, flat.evidence)
        return replace(finding, node=names.titled(finding.node)).describe()

    def _go_to(self, line: Line) -> None:
        self.visit(line.subject.node)

    def _show_menu(self, line: Line, at: QPoint) -> None:
        menu = transient_menu(self)
        menu.addAction("Go to the node\tEnter", partial(self._go_to, line))
        if self.can_explain:
            menu.addAction("Why?\t?", partial(self.explain, line))
        is_watched = self.watch_of(line) in self.document.network.watched
        menu.addAction("Stop watching\tW" if is_watched else "Watch\tW", partial(self.toggle_watch, line))
        self.extend_menu(menu, line)
        menu.popup(at)

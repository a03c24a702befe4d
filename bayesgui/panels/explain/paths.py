"""The section that says whether the selected nodes are d-separated, path by path."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QBoxLayout

from bayesgui.analysis.adjustment import Adjustments
from bayesgui.analysis.connection import MOST_PATHS, PathReport, Remedies, remedies
from bayesgui.document import Document
from bayesgui.document.derived import Derived
from bayesgui.document.editing import commands
from bayesgui.model import CausalRole, Id
from bayesgui.model.step_words import copies_listed
from bayesgui.panels.section import Section
from bayesgui.widgets.basics import STRETCH, column, holding, label, row, show_text
from bayesgui.widgets.cards import TextCards
from bayesgui.widgets.choice import Choice
from bayesgui.widgets.hints import Hinted, hinted_label
from bayesgui.widgets.lists import LinkList, ListEntry
from bayesgui.wording import listed

_MOST_LISTED = 200
# The second set can lie this many steps from the first.
_FURTHEST = 30
# A line of a list cuts short a set whose names have more letters than this.
_LONGEST_IN_LINE = 30


class PathsSection(Section):
    """Lists the paths between two sets of nodes, and the sets that would separate them or adjust for bias."""

    id = "paths"
    title = "Are they independent?"
    suits_graphs = True

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.first = LinkList("First set", most_rows=4)
        self.second = LinkList("Second set", most_rows=4)
        hint = hinted_label(Hinted(hint="Click a node to move it to the other set."))
        self._sets = holding(column(hint, row(_with_heading(self.first), _with_heading(self.second))))
        self.offset = Choice[int]("Step of the second set")
        self._offset_name = label(kind="muted")
        self._offset_line = holding(row(self._offset_name, self.offset))
        self.verdict = label()
        self._about_separators = label()
        self.separators = LinkList("Separating set")
        self._about_adjustments = label()
        self.adjustments = LinkList("Adjustment sets")
        self._sets_in_full = label(kind="muted")
        self._about_evidence = label()
        self.cards = TextCards()
        self._limit_note = label(kind="muted")
        self.add(
            self._sets,
            self._offset_line,
            self.verdict,
            self._about_separators,
            self.separators,
            self._about_adjustments,
            self.adjustments,
            self._sets_in_full,
            self._about_evidence,
        )
        self.add(self.cards, self._limit_note)
        self._remedies = Derived[Remedies](document.jobs, "remedies", self.follow)
        self.offset.activated.connect(lambda: document.view_state.set_second_offset(self.offset.key))
        self.cards.pointed.connect(self._spotlight_path, Qt.ConnectionType.QueuedConnection)

    @property
    def _report(self) -> PathReport | None:
        return self.document.analyses.paths.value

    def applies(self) -> bool:
        return len(self.document.selection.nodes) > 1

    def request(self) -> None:
        report = self._report
        first, second = self.document.flat_sides
        if report and first and second:
            work = partial(remedies, self.document.flattened, first, second)
            self._remedies.ask((first, second, id(report)), (report,), work)
        else:
            self._remedies.clear()

    def inputs(self) -> tuple[object, ...]:
        return *super().inputs(), self._report, self._remedies.value

    def stale(self) -> bool:
        return self._report is not None and not self.document.analyses.paths.fresh

    def refresh(self) -> None:
        self._show_sets()
        self._show_offset()
        self._show_paths()
        self._show_separator()
        self._show_adjustments()

    def _show_sets(self) -> None:
        nodes = self.document.named.nodes
        set_second_side = self.document.view_state.set_second_side
        first, second = self.document.sides
        self._sets.setVisible(len(first | second) > 2)
        for link_list, keys in ((self.first, first), (self.second, second)):
            link_list.set_entries(
                ListEntry(nodes[key].label, partial(set_second_side, second ^ {key}))
                for key in sorted(keys)[:_MOST_LISTED]
            )

    def _show_offset(self) -> None:
        """Offer the steps at which the second set can be, if it is in time."""
        nodes = self.document.named.nodes
        in_time = [nodes[key].label for key in sorted(self.document.sides[1]) if nodes[key].is_in_time]
        self._offset_line.setVisible(bool(in_time))
        if not in_time:
            return
        in_view = self.document.in_view
        steps = range(nodes.timeline.steps)[max(in_view.step - _FURTHEST, 0) : in_view.step + _FURTHEST + 1]
        options = {step - in_view.step: nodes.timeline.step_in_words(step) for step in steps}
        self.offset.offer(
            options, in_view.shifted(self.document.view_state.second_offset).step - in_view.step
        )
        self._offset_name.setText(f"Take {listed(in_time, 3)} at")

    def _show_paths(self) -> None:
        report = self._report
        routes = report.routes if report else []
        show_text(self.verdict, report.verdict if report else "")
        self.cards.set_texts([(route.text, route.reason) for route in routes])
        note = ""
        if report and not report.complete:
            note = (
                f"At most {MOST_PATHS} open and {MOST_PATHS} blocked paths are listed. "
                "The verdict covers all."
            )
        show_text(self._limit_note, f"{note} {report.bound}".strip() if report else "")

    def _show_separator(self) -> None:
        found = self._remedies.value
        text = ""
        entries = []
        if found and self._report and not self._report.independent:
            if not found.is_sought:
                text = "With so many steps, no set that would separate them is sought."
            elif found.separator:
                text = "To separate them, it is enough to know:"
                entries = [
                    ListEntry(
                        self._names(found.separator),
                        self._marking(found.separator, self.document.network.given),
                        "mark as given",
                    )
                ]
            elif self.document.network.nodes.with_role(CausalRole.LATENT):
                text = "Nothing further that can be measured would separate them."
            else:
                text = "No further knowledge would separate them."
        show_text(self._about_separators, text)
        self.separators.set_entries(entries)
        self.separators.setVisible(bool(entries))

    def _show_adjustments(self) -> None:
        found = self._remedies.value
        adjustments = found.adjustments if found else Adjustments()
        entries = []
        for number, option in enumerate(adjustments.sets):
            text = self._names(option.members)
            if number > 0:
                text = f"or {text}"
            elif len(adjustments.sets) > 1:
                text = f"either {text}"
            detail = "spoiled" if option.spoilers else "mark as given"
            entries.append(ListEntry(text, self._marking(option.members, frozenset()), detail))
        show_text(self._about_adjustments, adjustments.opening)
        self.adjustments.set_entries(entries)
        self.adjustments.setVisible(bool(entries))
        in_full = ""
        if any(len(entry.text) > _LONGEST_IN_LINE for entry in entries):
            in_full = f"In full: {'; '.join(entry.text for entry in entries)}."
        show_text(self._sets_in_full, in_full)
        show_text(self._about_evidence, adjustments.remark)

    def _names(self, members: set[Id]) -> str:
        names = copies_listed(self.document.flattened.nodes, sorted(members), most=30)
        return f"{names} together" if len(members) > 1 else names

    def _marking(self, members: set[Id], kept: frozenset[Id]) -> Callable[[], None]:
        """Return a command that marks these flat nodes as given, beside those in `kept`."""
        return partial(commands.set_given, self.document, members | kept)

    def _spotlight_path(self, card: int) -> None:
        """Light up on the canvas the path whose card is under the pointer, if there is one."""
        routes = self._report.routes if self._report else []
        arcs = routes[card].arcs if 0 <= card < len(routes) else []
        self.document.view_state.set_spotlight(set(arcs))


def _with_heading(link_list: LinkList) -> QBoxLayout:
    return column(label(link_list.accessibleName().upper(), "heading"), link_list, STRETCH, spacing=2)

"""The section that lists the independences which the structure implies."""

from collections.abc import Set
from dataclasses import replace
from functools import partial
from itertools import islice

from bayesgui.analysis import factorisation
from bayesgui.analysis.factorisation import Independence
from bayesgui.analysis.highlights import Mode
from bayesgui.document import Document
from bayesgui.document.derived import Derived
from bayesgui.document.editing import commands
from bayesgui.document.view_state import Page
from bayesgui.model import Id, Nodes
from bayesgui.model.compile.excerpt import Excerpt, is_long
from bayesgui.model.step_words import copies_listed
from bayesgui.panels.explain.network_section import NetworkSection
from bayesgui.progress import Progress
from bayesgui.widgets.basics import label
from bayesgui.widgets.hints import Hinted, show_hinted
from bayesgui.widgets.lists import LinkList, ListEntry

_MOST_INDEPENDENCES = 100


class IndependencesSection(NetworkSection):
    id = "independences"
    title = "Implied independences"
    suits_graphs = True

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.list = LinkList("Independences")
        self._remark = label(kind="muted")
        self._independences = Derived[list[Independence]](document.jobs, "independences", self.follow)
        self.add(self.list, self._remark)

    def request(self) -> None:
        document = self.document
        among = None
        if document.network.nodes.has_time:
            # The graph of an excerpt has all the parents and descendants only of the nodes in its middle.
            keys = document.network.nodes
            among = document.in_view.copies(
                key for key in keys if keys[key].is_in_time or not is_long(self.nodes)
            )
        work = partial(_first_independences, self.nodes, among)
        self._independences.ask((document.network.flat.shape, document.in_view.step), (), work)

    def inputs(self) -> tuple[object, ...]:
        return self.document.flattened.nodes, self._independences.value

    def refresh(self) -> None:
        independences = self._independences.value or []
        self.list.set_entries(map(self._entry, independences))
        show_hinted(self._remark, self._about(len(independences)))

    def _about(self, count: int) -> Hinted:
        """Say how to read a list of so many independences, or why it is empty."""
        has_time = self.document.network.nodes.has_time
        if not count:
            why = "None at this step." if has_time else "None: every node is linked to every other."
            return Hinted(why if self._independences.fresh else "")
        scope = "These are for the step in view." if has_time else "All the others follow from these."
        limit = f" The first {_MOST_INDEPENDENCES} are shown." if count == _MOST_INDEPENDENCES else ""
        hint = "Click one to highlight it." if has_time else "Click one to see its paths."
        return Hinted(f"⊥ means “is independent of”. {scope}{limit}", hint)

    def _entry(self, independence: Independence) -> ListEntry:
        nodes = self.document.flattened.nodes
        others = copies_listed(nodes, independence.others, 4)
        given = copies_listed(nodes, independence.given, 4)
        return ListEntry(
            f"{nodes[independence.node].label} ⊥ {others}",
            partial(self._show_paths, independence),
            f"given {given or 'nothing'}",
        )

    def _show_paths(self, independence: Independence) -> None:
        """Select both sides of an independence, mark its conditions as given, and go to the paths."""
        commands.set_given(self.document, independence.given)
        if self.document.network.nodes.has_time:
            # A selection is at one step, but the highlight tells of all.
            self.document.set_mode(Mode.SEPARATION)
            self.visit(independence.node)
            self.page_wanted.emit(Page.SELECTION)
            return
        self.document.select([independence.node, *independence.others])
        self.document.view_state.set_second_side(set(independence.others))
        self.page_wanted.emit(Page.WHY)


def _first_independences(nodes: Nodes, among: Set[Id] | None, _progress: Progress) -> list[Independence]:
    found = list(islice(factorisation.local_independences(nodes, among), _MOST_INDEPENDENCES))
    if not isinstance(nodes, Excerpt):
        return found
    # A node at the end may descend from these by way of the steps that are left out.
    at_end = set(nodes.at_end)
    found = [replace(one, others=[key for key in one.others if key not in at_end]) for one in found]
    return [independence for independence in found if independence.others]

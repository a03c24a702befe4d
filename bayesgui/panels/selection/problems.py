"""The section that lists what is wrong with the network, with a link to each place."""

from functools import partial
from itertools import chain, islice

from bayesgui.document import Document
from bayesgui.document.editing import commands
from bayesgui.model import Nodes
from bayesgui.model.monotonicity import reversals
from bayesgui.model.problems import Problem, problems
from bayesgui.model.stage_words import when
from bayesgui.model.timeline import drawn_id
from bayesgui.panels.section import Section
from bayesgui.widgets.basics import label, show_text
from bayesgui.widgets.lists import LinkList, ListEntry

_MOST_LISTED = 500


class ProblemsSection(Section):
    id = "problems"
    title = "Problems"

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.list = LinkList("Problems", most_rows=10)
        self._remark = label(kind="muted")
        self.add(self.list, self._remark)
        self._checked: Nodes | None = None  # The trends of these nodes' tables were asked for.
        self._reversals: list[Problem] = []
        self.add_link(
            "Check trends", self._check_trends, "Find rows where a better parent gives a worse result"
        )

    def applies(self) -> bool:
        return not self.document.selection and bool(self.document.network.nodes)

    def inputs(self) -> tuple[object, ...]:
        return *super().inputs(), self.document.view_state.per_cent

    def refresh(self) -> None:
        nodes = self.document.named.nodes
        per_cent = self.document.view_state.per_cent
        is_checked = self._checked is self.document.network.nodes
        reversed_rows = self._reversals if is_checked else []
        found = list(islice(chain(reversed_rows, problems(nodes, per_cent)), _MOST_LISTED))
        self.list.set_entries(
            ListEntry(nodes[problem.node].label, partial(self._show, problem), problem.text)
            for problem in found
        )
        self.list.setVisible(bool(found))
        remark = ""
        if not found:
            total = "100%" if per_cent else "1"
            remark = f"None: every row sums to {total} and every arc has an effect."
        elif len(found) == _MOST_LISTED:
            remark = f"The first {_MOST_LISTED} are shown."
        if is_checked and not reversed_rows:
            remark = f"{remark} No row of a table with ordered states goes against its trend.".strip()
        show_text(self._remark, remark)

    def _show(self, problem: Problem) -> None:
        commands.show_stage(self.document, problem.node)
        self.go_to.emit(drawn_id(problem.node), problem.row)

    def _check_trends(self) -> None:
        drawn = self.document.network.nodes
        named = self.document.named.nodes

        def done(found: list[Problem]) -> None:
            self._checked = drawn
            self._reversals = found
            self.refresh()

        self.document.jobs.submit("trends", lambda progress: _against_trends(named), done, self.refuse)


def _against_trends(nodes: Nodes) -> list[Problem]:
    """Return the worst reversal of each table that has any. The table's editor leads to the others."""
    found = []
    for node in nodes.all_stages():
        pairs = reversals(nodes, node)
        if pairs:
            text = "some rows go against its trend"
            if nodes[drawn_id(node.id)].later:
                text = f"{when(nodes, node.id)}, {text}"
            found.append(Problem(node.id, text, pairs[0].row))
    return found

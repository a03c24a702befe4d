"""The section that shows which arcs are reversible, and tests two networks for Markov equivalence."""

from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from bayesgui import formats
from bayesgui.document import Document
from bayesgui.document.view_state import ArcView
from bayesgui.errors import BayesError
from bayesgui.graph.equivalence import reversible_arcs
from bayesgui.lessons.vocabulary import ARC_VIEWS
from bayesgui.model import Network, Nodes
from bayesgui.model.comparison import differences
from bayesgui.model.compile.excerpt import is_long
from bayesgui.panels.explain.network_section import NetworkSection
from bayesgui.widgets import dialogs
from bayesgui.widgets.basics import STRETCH, Segmented, holding, label, link, row, show_text
from bayesgui.wording import counted, whole

_MOST_DIFFERENCES = 6


class _OtherNetwork(NamedTuple):
    name: str
    nodes: Nodes


class EquivalenceSection(NetworkSection):
    id = "equivalence"
    title = "Markov equivalence"
    suits_graphs = True

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self._views = Segmented(view.label for view in ArcView)
        self._views.chosen.connect(lambda index: document.view_state.set_arc_view(list(ArcView)[index]))
        self._other: _OtherNetwork | None = None
        self.counts = label()
        self.verdict = label(kind="strong")
        self.differences = label()
        with_file = link("a file…", self._choose_file)
        with_present = link(
            "the network as it is now", self._keep_present, "Then edit it, and see if it stays equivalent"
        )
        compare = row(
            label("Compare with", "muted", wrap=False),
            with_file,
            label("or", "muted", wrap=False),
            with_present,
            STRETCH,
            spacing=0,
        )
        self._compare_line = holding(compare)
        self.add(self._views, self.counts, self._compare_line, self.verdict, self.differences)

    def applies(self) -> bool:
        return super().applies() and not self.document.flattened.nodes.is_diagram

    def inputs(self) -> tuple[object, ...]:
        return *super().inputs(), self.document.view_state.arc_view, self._other

    def refresh(self) -> None:
        nodes = self.document.flattened.nodes
        has_time = self.document.network.nodes.has_time
        for part in (self._views, self._compare_line, self.verdict, self.differences):
            part.setVisible(not has_time)
        if has_time:
            self.counts.setText(
                "This does not apply to a model with time, where no arc can point into the past."
            )
            return
        self._views.set_index(list(ArcView).index(self.document.view_state.arc_view))
        arcs = sum(len(node.parents) for node in nodes.values())
        reversible = len(reversible_arcs(nodes.dag))
        self.counts.setText(
            f"Of {counted(arcs, 'arc')}, {whole(reversible)} reversible "
            f"and {whole(arcs - reversible)} compelled. "
            "A reversible arc points the other way in some network with the same independences, "
            "so observations cannot tell its direction."
        )
        self._show_comparison(nodes)

    def leave(self) -> None:
        if self.document.view_state.arc_view is not ArcView.DRAWN:
            self.document.view_state.set_arc_view(ArcView.DRAWN)

    def take_facts(self, facts: Mapping[str, str | float]) -> None:
        for view in ArcView:
            if view.value == ARC_VIEWS.get(str(facts.get("arcs"))):
                self.document.view_state.set_arc_view(view)
        if "equivalent" in facts and self._other is None:
            self._keep_present()

    def _show_comparison(self, nodes: Nodes) -> None:
        verdict = detail = equivalent = ""
        if self._other:
            found = differences(nodes, self._other.nodes)
            if found:
                verdict = f"Not equivalent to {self._other.name}."
                detail = "\n".join(found[:_MOST_DIFFERENCES])
                if len(found) > _MOST_DIFFERENCES:
                    detail += f"\nAnd {whole(len(found) - _MOST_DIFFERENCES)} more."
                equivalent = "no"
            else:
                verdict = f"Equivalent to {self._other.name}."
                detail = "They have the same links and the same v-structures."
                equivalent = "yes"
        show_text(self.verdict, verdict)
        show_text(self.differences, detail)
        self.document.view_state.publish(equivalent=equivalent)

    def _keep_present(self) -> None:
        self._compare("the network as it was", self.document.network)

    def _choose_file(self) -> None:
        folder = self.document.path.parent if self.document.path else Path.home()
        paths = dialogs.files_to_open(self, folder)
        if paths:
            self._read(paths[0])

    def _read(self, path: Path) -> None:
        self.document.jobs.submit(
            "compare",
            lambda _: formats.read(path)[0],
            lambda other: self._compare(path.name, other),
            self.refuse,
            f"Opening {path.name}",
        )

    def _compare(self, name: str, other: Network) -> None:
        if is_long(other.flat.nodes):
            self.refuse(BayesError(f"{name} has too many steps of time to compare with."))
            return
        self._other = _OtherNetwork(name, other.flat.nodes)
        self.follow()

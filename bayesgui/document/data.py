"""The file of cases that a window works with. It is not saved with the network."""

from typing import TYPE_CHECKING

from bayesgui.cases.matching import Matching
from bayesgui.document.memo import Memo
from bayesgui.graph.dag import Dag
from bayesgui.learning.structure.knowledge import Knowledge
from bayesgui.learning.structure.methods import Recipe

if TYPE_CHECKING:
    from bayesgui.document.document import Document


class Data:
    def __init__(self, document: "Document") -> None:
        self._document, self._followed = document, Memo[None]()
        self.matching: Matching | None = None
        self.knowledge = Knowledge()
        self.has_taught = False  # whether the network has learned from these cases
        self.search: tuple[Recipe, Dag] | None = (
            None  # how the last arcs were learned from them, and those arcs
        )

    def use(self, matching: Matching) -> None:
        if self.matching is None or self.matching.records.path != matching.records.path:
            self.has_taught, self.search = False, None
        self.matching = matching.following(self._document.network.nodes)
        self._document.announce()

    def know(self, knowledge: Knowledge) -> None:
        self.knowledge = knowledge
        self._document.announce()

    def follow(self) -> None:
        self._followed.get((self._document.network.nodes,), self._follow_nodes)

    def _follow_nodes(self) -> None:
        if self.matching:
            self.matching = self.matching.following(self._document.network.nodes)

"""What the user knows about the arcs, before they are learned."""

from collections.abc import Sequence, Set
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QModelIndex
from PySide6.QtWidgets import QSizePolicy

from bayesgui.document import Document
from bayesgui.errors import BayesError
from bayesgui.learning.structure.knowledge import Knowledge
from bayesgui.model import Arc, Id
from bayesgui.panels.data.section import DataSection
from bayesgui.widgets.basics import STRETCH, button, label, link, row, transient_menu
from bayesgui.widgets.choice import Choice
from bayesgui.widgets.grids.grid import ResultView
from bayesgui.widgets.grids.grid_model import Cell
from bayesgui.widgets.lists import LinkList, ListEntry


class _KnowledgeSection(DataSection):
    """A section that edits the constraints on structure learning. It needs two nodes with columns."""

    starts_open = False
    suits_graphs = True

    def applies(self) -> bool:
        return super().applies() and len(self.nodes_with_columns()) > 1

    def inputs(self) -> tuple[object, ...]:
        return *super().inputs(), self.document.data.knowledge

    @property
    def knowledge(self) -> Knowledge:
        """The constraints, without those on nodes that have been deleted."""
        return self.document.data.knowledge.among(self.document.network.nodes)


class RulesSection(_KnowledgeSection):
    id = "rules"
    title = "Required and forbidden arcs"

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.tail = Choice[Id]("From")
        self.head = Choice[Id]("To")
        self.list = LinkList("Rules", most_rows=6)
        self._picked: Arc | None = None
        buttons = row(
            button("Require", partial(self._add_rule, required=True)),
            button("Forbid", partial(self._add_rule, required=False)),
            STRETCH,
            link("Require all drawn", self._require_drawn),
        )
        self.add(row(self.tail, label("→", wrap=False), self.head), buttons, self.list)
        for choice in (self.tail, self.head):
            choice.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
            choice.activated.connect(self._pick)

    def refresh(self) -> None:
        nodes = self.document.named.nodes
        keys = self.nodes_with_columns()
        labels = {key: nodes[key].label for key in keys}
        tail, head = self._arc_to_offer(keys)
        self.tail.offer(labels, tail)
        self.head.offer(labels, head)
        knowledge = self.knowledge
        self.list.set_entries(
            ListEntry(nodes.path_text(arc), partial(self._remove_rule, arc), detail)
            for arcs, detail in (
                (knowledge.required, "required · click to remove"),
                (knowledge.forbidden, "forbidden · click to remove"),
            )
            for arc in sorted(arcs)
        )
        self.list.setVisible(self.list.count() > 0)

    def _arc_to_offer(self, keys: Sequence[Id]) -> Arc:
        """Return the selected arc, or else the one picked in the lists, or else the first two keys."""
        for arc in (self.document.selection.arc, self._picked):
            if arc and set(arc) <= set(keys):
                return arc
        return keys[0], keys[1]

    def _pick(self) -> None:
        self._picked = self.tail.key, self.head.key

    def _add_rule(self, required: bool) -> None:
        if self.tail.key == self.head.key:
            self.refuse(BayesError("An arc joins two different nodes."))
            return
        arcs = {(self.tail.key, self.head.key)}
        if required:
            self._require(arcs)
        else:
            self._forbid(arcs)

    def _require_drawn(self) -> None:
        keys = set(self.nodes_with_columns())
        self._require({arc for arc in self.document.network.nodes.dag.arcs() if keys.issuperset(arc)})

    def _require(self, arcs: Set[Arc]) -> None:
        old = self.knowledge
        self.document.data.set_knowledge(
            replace(old, required=old.required | arcs, forbidden=old.forbidden - arcs)
        )

    def _forbid(self, arcs: Set[Arc]) -> None:
        old = self.knowledge
        self.document.data.set_knowledge(
            replace(old, required=old.required - arcs, forbidden=old.forbidden | arcs)
        )

    def _remove_rule(self, arc: Arc) -> None:
        old = self.knowledge
        self.document.data.set_knowledge(
            replace(old, required=old.required - {arc}, forbidden=old.forbidden - {arc})
        )


class TiersSection(_KnowledgeSection):
    id = "tiers"
    title = "Time tiers"

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.view = ResultView("Tiers", most_rows=8)
        hint = (
            "No arc leads from a later tier to an earlier one. "
            "To move several nodes at once, select them first."
        )
        self.add(label(hint, "muted"), self.view)
        self.view.chosen.connect(self._offer_tiers)

    def refresh(self) -> None:
        nodes = self.document.named.nodes
        tiers = self.knowledge.tiers
        lines = []
        for key in self.nodes_with_columns():
            tier_text = f"tier {tiers[key]} ▾" if key in tiers else "any time ▾"
            lines.append([Cell(nodes[key].label, left=True), Cell(tier_text, tone="accent")])
        self.view.fill([], lines)

    def _offer_tiers(self, index: QModelIndex) -> None:
        """Offer the tiers up to one past the last in use, for the clicked node or the selection it is in."""
        key = self.nodes_with_columns()[index.row()]
        selected = self.document.selection.nodes
        keys = selected if key in selected else {key}
        last_tier = max([2, *self.knowledge.tiers.values()]) + 1
        menu = transient_menu(self)
        menu.addAction("Any time", partial(self._move, keys, None))
        for tier in range(1, last_tier + 1):
            menu.addAction(f"Tier {tier}", partial(self._move, keys, tier))
        menu.popup(self.view.below(index.siblingAtColumn(1)))

    def _move(self, keys: Set[Id], tier: int | None) -> None:
        """Put nodes into a tier, or into none."""
        tiers = dict(self.knowledge.tiers)
        for key in keys:
            if tier is None:
                tiers.pop(key, None)
            else:
                tiers[key] = tier
        self.document.data.set_knowledge(replace(self.knowledge, tiers=tiers))

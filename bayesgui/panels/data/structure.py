from collections.abc import Set
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QModelIndex
from PySide6.QtWidgets import QLineEdit, QSizePolicy

from bayesgui.document import Document, teaching
from bayesgui.errors import BayesError
from bayesgui.formats.typed import parse_real
from bayesgui.learning.structure.knowledge import Knowledge
from bayesgui.learning.structure.methods import Method, Recipe, Structure
from bayesgui.model import Arc, Id
from bayesgui.panels.data.source import DataSection
from bayesgui.panels.picker import NodePicker
from bayesgui.widgets.basics import STRETCH, button, holding, label, link, row, transient_menu
from bayesgui.widgets.choice import Choice
from bayesgui.widgets.grid import Cell, ResultView
from bayesgui.widgets.lists import Entry, LinkList
from bayesgui.wording import counted

_SEARCHES, _CLASSIFIERS = (Method.BIC, Method.BDEU), (Method.NAIVE, Method.TAN)
_METHODS = {
    Method.BIC: (
        "Search, scored by BIC",
        "Looks for the arcs that fit the cases best, at a price for each number in the tables.",
    ),
    Method.BDEU: (
        "Search, scored by BDeu",
        "Looks for the arcs that make the cases most probable, from an even prior.",
    ),
    Method.PC: (
        "Tests of independence (PC)",
        "Links two nodes unless a test finds them independent given some others.",
    ),
    Method.NAIVE: ("Naive Bayes", "The target is the one parent of every other node."),
    Method.TAN: (
        "Naive Bayes with a tree (TAN)",
        "The target is a parent of every other node, and each may have one more.",
    ),
}
# By field of the recipe: its name, and the methods that it bears on.
_SETTINGS = {
    "most_parents": ("Most parents of a node", _SEARCHES),
    "restarts": ("Restarts", _SEARCHES),
    "sample_size": ("Weight of the prior, in cases", (Method.BDEU,)),
    "alpha": ("Significance level", (Method.PC,)),
}


class StructureSection(DataSection):
    title = "Arcs and tables"

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.method, self.target = Choice[Method]("Method"), NodePicker(document, "Target")
        self.method.offer({method: text for method, (text, _) in _METHODS.items()}, Method.BIC)
        self._meaning, self.result = label(kind="muted"), label()
        self.fields = {name: QLineEdit(f"{getattr(Recipe(), name):g}") for name in _SETTINGS}
        self._lines = {
            name: holding(row(label(text, "muted", False), STRETCH, self.fields[name]))
            for name, (text, _) in _SETTINGS.items()
        }
        for name, field in self.fields.items():
            field.setMaximumWidth(70)
            field.setAccessibleName(_SETTINGS[name][0])
        self._next = holding(
            row(
                link("Test it", partial(self.page_wanted.emit, "Test")),
                link("Predict with it", partial(self.page_wanted.emit, "Use the cases")),
                STRETCH,
            )
        )
        learn = button("Learn the structure", self.learn, "primary")
        self.add(
            self.method,
            self._meaning,
            self.target,
            *self._lines.values(),
            row(learn, STRETCH),
            self.refusal,
            self.result,
            self._next,
        )
        self._learned: object = None
        self.method.activated.connect(self.refresh)

    def refresh(self) -> None:
        method, keys = self.method.key, self.with_columns()
        self._meaning.setText(_METHODS[method][1])
        self.target.setVisible(method in _CLASSIFIERS and bool(keys))
        self._target = self.target.pick_among(keys).id if keys else None
        for name, line in self._lines.items():
            line.setVisible(method in _SETTINGS[name][1])
        for each in (self.result, self._next):
            each.setVisible(self._learned is self.document.network.nodes)

    def learn(self) -> None:
        self.refresh()
        self.refusal.hide()
        method, usual = self.method.key, Recipe()
        try:
            settings = {
                name: type(getattr(usual, name))(parse_real(field.text()))
                for name, field in self.fields.items()
                if method in _SETTINGS[name][1]
            }
            recipe = Recipe(
                method,
                self.document.data.knowledge.among(self.document.network.nodes),
                self._target,
                **settings,
            )
        except BayesError as error:
            self.refuse(error)
        else:
            teaching.learn_arcs(self.document, recipe, self._report, self.refuse)

    def _report(self, found: Structure) -> None:
        arcs, unsure = sum(1 for _ in found.fit.nodes.dag.arcs()), len(found.undirected)
        doubt = f" The cases cannot tell the direction of {unsure:,} of them, marked ⇄." if unsure else ""
        summary = (
            f"Found {counted(arcs, 'arc')}, "
            f"with a BIC of {found.bic:,.1f}.{doubt} An arc need not be a cause."
        )
        self.result.setText("\n\n".join([summary, *found.fit.remarks]))
        self._learned = self.document.network.nodes
        self.refresh()


class _KnowledgeSection(DataSection):
    starts_open = False

    def applies(self) -> bool:
        return super().applies() and len(self.with_columns()) > 1

    def inputs(self) -> tuple[object, ...]:
        return *super().inputs(), self.document.data.knowledge

    @property
    def knowledge(self) -> Knowledge:
        return self.document.data.knowledge.among(self.document.network.nodes)


class RulesSection(_KnowledgeSection):
    title = "Required and forbidden arcs"

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.tail, self.head, self.list = Choice[Id]("From"), Choice[Id]("To"), LinkList("Rules", most_rows=6)
        self._arc: Arc | None = None
        buttons = row(
            button("Require", partial(self._add, True)),
            button("Forbid", partial(self._add, False)),
            STRETCH,
            link("Require all drawn", self._require_drawn),
        )
        self.add(row(self.tail, label("→", wrap=False), self.head), buttons, self.list)
        for each in (self.tail, self.head):
            each.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
            each.activated.connect(self._pick)

    def refresh(self) -> None:
        nodes, keys = self.document.network.nodes, self.with_columns()
        wishes = (each for each in (self.document.arc, self._arc) if each and set(each) <= set(keys))
        for choice, key in zip((self.tail, self.head), next(wishes, (keys[0], keys[1])), strict=True):
            choice.offer({each: nodes[each].label for each in keys}, key)
        self.list.set_entries(
            Entry(nodes.path_text(arc), partial(self._set, arc, None), f"{word} · click to remove")
            for word, arcs in (("required", self.knowledge.required), ("forbidden", self.knowledge.forbidden))
            for arc in sorted(arcs)
        )
        self.list.setVisible(self.list.count() > 0)

    def _pick(self) -> None:
        self._arc = self.tail.key, self.head.key

    def _add(self, required: bool) -> None:
        if self.tail.key == self.head.key:
            self.refuse(BayesError("An arc joins two different nodes."))
        else:
            self._set((self.tail.key, self.head.key), required)

    def _set(self, arc: Arc, required: bool | None) -> None:
        old = self.knowledge
        rules = (
            {*arcs} - {arc} | ({arc} if required is side else set())
            for arcs, side in ((old.required, True), (old.forbidden, False))
        )
        self.document.data.know(Knowledge(next(rules), next(rules), old.tiers))

    def _require_drawn(self) -> None:
        keys, old = set(self.with_columns()), self.knowledge
        drawn = {arc for arc in self.document.network.nodes.dag.arcs() if keys.issuperset(arc)}
        self.document.data.know(Knowledge(drawn | old.required, old.forbidden - drawn, old.tiers))


class TiersSection(_KnowledgeSection):
    title = "Time tiers"

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.view = ResultView("Tiers", most_rows=8)
        self.add(
            label(
                "No arc leads from a later tier to an earlier one. To move several nodes at once, "
                "select them first.",
                "muted",
            ),
            self.view,
        )
        self.view.chosen.connect(self._offer)

    def refresh(self) -> None:
        nodes, tiers = self.document.network.nodes, self.knowledge.tiers
        self.view.fill(
            [],
            [
                [
                    Cell(nodes[key].label, left=True),
                    Cell(f"tier {tiers[key]} ▾" if key in tiers else "any time ▾", tone="accent"),
                ]
                for key in self.with_columns()
            ],
        )

    def _offer(self, index: QModelIndex) -> None:
        key, selected, menu = (
            self.with_columns()[index.row()],
            self.document.selected_nodes,
            transient_menu(self),
        )
        for tier in (None, *range(1, max([2, *self.knowledge.tiers.values()]) + 2)):
            menu.addAction(
                f"Tier {tier}" if tier else "Any time",
                partial(self._move, selected if key in selected else {key}, tier),
            )
        menu.popup(self.view.below(index.siblingAtColumn(1)))

    def _move(self, keys: Set[Id], tier: int | None) -> None:
        tiers = {
            key: each for key, each in {**self.knowledge.tiers, **dict.fromkeys(keys, tier)}.items() if each
        }
        self.document.data.know(replace(self.knowledge, tiers=tiers))

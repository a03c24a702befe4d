"""The section that learns the arcs, and then the tables, from cases."""

from functools import partial
from typing import NamedTuple

from PySide6.QtWidgets import QLineEdit

from bayesgui.document import Document
from bayesgui.document.editing import learning_jobs
from bayesgui.document.view_state import Page
from bayesgui.errors import BayesError
from bayesgui.formats.typed import parse_real
from bayesgui.learning.relearning import last_recipe
from bayesgui.learning.structure.methods import CLASSIFIERS, LearnedStructure, Method, Recipe
from bayesgui.learning.tables import Prior
from bayesgui.model import Id, Nodes
from bayesgui.panels.data.section import DataSection
from bayesgui.panels.picker import NodePicker
from bayesgui.widgets.basics import STRETCH, button, holding, label, link, row
from bayesgui.widgets.choice import Choice
from bayesgui.wording import counted, exact, figure, whole

_SEARCHES = (Method.BIC, Method.BDEU)
_METHOD_NAMES = {
    Method.BIC: "Search, scored by BIC",
    Method.BDEU: "Search, scored by BDeu",
    Method.PC: "Tests of independence (PC)",
    Method.NAIVE: "Naive Bayes",
    Method.TAN: "Naive Bayes with a tree (TAN)",
}
_METHOD_MEANINGS = {
    Method.BIC: "Looks for the arcs that fit the cases best, at a price for each number in the tables.",
    Method.BDEU: "Looks for the arcs that make the cases most probable, from an even prior.",
    Method.PC: "Links two nodes unless a test finds them independent given some others.",
    Method.NAIVE: "The target is the one parent of every other node.",
    Method.TAN: "The target is a parent of every other node, and each may have one more.",
}


class _Setting(NamedTuple):
    """A number in a Recipe that the user can set, and the methods that it bears on."""

    label: str
    methods: tuple[Method, ...]


# The keys are the names of the fields of Recipe.
_SETTINGS = {
    "most_parents": _Setting("Most parents of a node", _SEARCHES),
    "restarts": _Setting("Fresh tries from the best so far", _SEARCHES),
    "sample_size": _Setting("Weight of the prior, in cases", (Method.BDEU,)),
    "alpha": _Setting("Significance level", (Method.PC,)),
}


class StructureSection(DataSection):
    id = "learned-structure"
    title = "Arcs and tables"
    suits_graphs = True

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.method = Choice[Method]("Method")
        self.method.offer(_METHOD_NAMES, Method.BIC)
        self._meaning = label(kind="muted")
        self.target = NodePicker(document, "Target")
        self.fields = {name: QLineEdit(exact(getattr(Recipe(), name))) for name in _SETTINGS}
        self._setting_rows = {}
        for name, setting in _SETTINGS.items():
            field = self.fields[name]
            field.setMaximumWidth(70)
            field.setAccessibleName(setting.label)
            self._setting_rows[name] = holding(row(label(setting.label, "muted", wrap=False), STRETCH, field))
        self.result = label()
        self._next_steps = holding(
            row(
                link("Test it", partial(self.page_wanted.emit, Page.TEST)),
                link("Predict with it", partial(self.page_wanted.emit, Page.PREDICT)),
                STRETCH,
            )
        )
        learn = button("Learn the structure", self.learn, "primary")
        self.add(
            self.method,
            self._meaning,
            self.target,
            *self._setting_rows.values(),
            row(learn, STRETCH),
            self.refusal,
            self.result,
            self._next_steps,
        )
        self._target: Id | None = None
        self._learned_nodes: Nodes | None = None  # The result is shown until these are edited.
        self.method.activated.connect(self.refresh)

    def refresh(self) -> None:
        method = self.method.key
        keys = self.nodes_with_columns()
        self._meaning.setText(_METHOD_MEANINGS[method])
        self.target.setVisible(method in CLASSIFIERS and bool(keys))
        self._target = self.target.pick_among_drawn(keys).id if keys else None
        for name, setting_row in self._setting_rows.items():
            setting_row.setVisible(method in _SETTINGS[name].methods)
        result_holds = self._learned_nodes is self.document.network.nodes
        self.result.setVisible(result_holds)
        self._next_steps.setVisible(result_holds and not self.document.network.nodes.has_time)

    def learn(self) -> None:
        """Start to learn with the method and settings that are shown, or say what is wrong with them."""
        self.refresh()
        self.refusal.hide()
        try:
            recipe = self._recipe()
        except BayesError as error:
            self.refuse(error)
            return
        learning_jobs.learn_arcs(self.document, recipe, Prior(), self._report, self.refuse)

    def learn_again(self, prior: Prior) -> None:
        """Show the recipe that the network remembers, with later changes as rules, and follow it."""
        recipe = last_recipe(self.document.network, self.nodes_with_columns())
        self.method.offer(_METHOD_NAMES, recipe.method)
        for name, field in self.fields.items():
            field.setText(exact(getattr(recipe, name)))
        self.document.data.set_knowledge(recipe.knowledge)
        self.refresh()
        learning_jobs.learn_arcs(self.document, recipe, prior, self._report, self.refuse)

    def _recipe(self) -> Recipe:
        """Read the fields that bear on the chosen method. Raise BayesError if one of them is bad."""
        method = self.method.key
        settings = {}
        for name, field in self.fields.items():
            if method in _SETTINGS[name].methods:
                int_or_float = type(getattr(Recipe(), name))
                number = parse_real(field.text())
                settings[name] = int_or_float(number)
                if settings[name] != number:
                    raise BayesError(f"“{field.text().strip()}” is not a whole number.")
        knowledge = self.document.data.knowledge.among(self.document.network.nodes)
        return Recipe(method, knowledge, self._target, **settings)

    def _report(self, found: LearnedStructure) -> None:
        arcs = counted(found.arc_count, "arc")
        summary = f"Found {arcs}, with a score (BIC) of {figure(found.bic)}; higher is better."
        if found.undirected:
            summary += (
                f" The cases cannot tell the direction of {whole(len(found.undirected))} of them, marked ⇄."
            )
        summary += " An arc need not be a cause."
        self.result.setText("\n\n".join([summary, *found.fit.remarks]))
        self._learned_nodes = self.document.network.nodes
        self.refresh()

"""The section that shows all the best policies as one tree, or as sentences."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication

from bayesgui.analysis.questions.decisions.policy_tree import MOST_BRANCHES, PolicyTree, policy_tree
from bayesgui.analysis.what_if import WhatIf
from bayesgui.document import Document
from bayesgui.document.marks import NO_MARKS, Marks
from bayesgui.inference.decisions.order import open_decisions
from bayesgui.inference.decisions.strategy import LOCALLY_BEST
from bayesgui.model import Network
from bayesgui.panels.analyse.tree_chart import TreeChart
from bayesgui.panels.question import Posed, Question, Rows
from bayesgui.widgets.basics import STRETCH, Segmented, column, empty, holding, label, link, row, show_text

_AS_WORDS = 1
# These are in pixels.
_INDENT = 16
_DEEPEST_INDENT = 128
_ABOUT_FOLDS = (
    f"It has room for {MOST_BRANCHES} branches, the likeliest first. "
    "With more findings entered, the tree is smaller."
)
_ABOUT_INTERVALS = "The figures are approximate, since they come from intervals of the quantities."


class PolicyTreeSection(Question[PolicyTree]):
    """Shows what to choose, step by step, in each case that can happen."""

    id = "policy tree"
    title = "Policy as a tree"
    activity = "Growing the policy's tree"
    starts_open = False

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.form = Segmented(["Tree", "Sentences"])
        self.copy = link("Copy text", self._copy, "Copy the indented sentences")
        self.caveat = label(kind="warning")
        self.chart = TreeChart()
        self._sentences = column(spacing=6)
        self.words = holding(self._sentences)
        self._note = label(kind="muted")
        self.add_controls(row(self.form, STRETCH, self.copy))
        self.add_results(self.caveat, self.chart, self.words, self._note)
        self.form.chosen.connect(lambda _: self.follow())

    def applies(self) -> bool:
        return self.document.network.nodes.has_best_options

    def inputs(self) -> tuple[object, ...]:
        return *super().inputs(), self.form.index

    def pose(self) -> Posed[PolicyTree]:
        network = self.document.flattened
        posteriors = self.document.answer.posteriors
        if not open_decisions(network.nodes, network.evidence):
            return None, "Every decision has been made."

        def work(ask: WhatIf) -> PolicyTree:
            assert posteriors is not None and posteriors.strategy
            return policy_tree(ask.engine, network.evidence, posteriors.strategy, ask.progress)

        return None, work

    def follow(self) -> None:
        super().follow()
        self.copy.setEnabled(self.answer is not None)

    def present(self, network: Network, tree: PolicyTree) -> Marks:
        self.sentence.setText(tree.sentence)
        caveats = [LOCALLY_BEST] if tree.locally_best else []
        if tree.is_rough and tree.root.branches:
            caveats.append(_ABOUT_INTERVALS)
        show_text(self.caveat, " ".join(caveats))
        is_folded = any(branch.folded for _, branch in tree.root.walk())
        show_text(self._note, _ABOUT_FOLDS if is_folded else "")
        self.chart.setVisible(self.form.index != _AS_WORDS)
        self.words.setVisible(self.form.index == _AS_WORDS)
        self.chart.set_tree(tree)
        empty(self._sentences)
        if self.form.index == _AS_WORDS:
            for depth, text in tree.sentences():
                sentence = label(text)
                sentence.setContentsMargins(min(depth * _INDENT, _DEEPEST_INDENT), 0, 0, 0)
                sentence.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
                self._sentences.addWidget(sentence)
        return NO_MARKS

    def rows(self, network: Network, tree: PolicyTree) -> Rows:
        yield "depth", "if", "choose", "chance", "overall chance", tree.measure, "folded"
        for depth, branch in tree.root.walk():
            choices = ", then ".join(choice.in_words() for choice in branch.choices)
            figures = branch.chance, branch.overall, branch.expected_utility
            yield depth, branch.condition, choices, *figures, branch.folded

    def _copy(self) -> None:
        if self.answer:
            QGuiApplication.clipboard().setText(str(self.answer[1]))
            self.document.tell("Copied the policy as sentences.")

"""The section that shows the joint posterior of the selected nodes."""

from dataclasses import dataclass
from itertools import product

import numpy as np

from bayesgui.analysis.questions.at_step import check_fits_grids
from bayesgui.analysis.what_if import WhatIf
from bayesgui.document import Document
from bayesgui.document.marks import NO_MARKS, Marks
from bayesgui.inference.joint import joint_table
from bayesgui.model import Floats, Id, Network, Node
from bayesgui.panels.analyse.likeliest import without_utilities
from bayesgui.panels.question import Posed, Question, Rows
from bayesgui.widgets.grids.grid import ResultView
from bayesgui.widgets.grids.grid_model import Cell
from bayesgui.wording import (
    figure,
    percentages,
    whole,
)

_MOST_ROWS = 1000


@dataclass(frozen=True)
class _Joint:
    keys: list[Id]
    table: Floats  # It has an axis for each key.


class JointSection(Question[_Joint]):
    """Lists each combination of the selected nodes' states, the likeliest first."""

    id = "joint"
    title = "Joint table"
    activity = "Computing the joint table"

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.view = ResultView("Joint table")
        self.add_results(self.view)

    def pose(self) -> Posed[_Joint]:
        network = self.document.flattened
        keys = without_utilities(network, self.document.selected_copies, self.document.in_view.step)
        if len(keys) < 2:
            return (
                None,
                "Select two or more nodes to see the probability of each combination of their states.",
            )

        def work(ask: WhatIf) -> _Joint:
            check_fits_grids(network.nodes)
            return _Joint(keys, joint_table(ask.engine, network.evidence, keys, ask.progress))

        return tuple(keys), work

    def present(self, network: Network, joint: _Joint) -> Marks:
        if network.evidence:
            text = "How likely each combination is, given the evidence, the likeliest first."
        else:
            text = "How likely each combination is, the likeliest first."
        if joint.table.size > _MOST_ROWS:
            text += f" The first {whole(_MOST_ROWS)} of {whole(joint.table.size)} are shown."
        self.sentence.setText(text)
        self._fill_table([network.nodes[key] for key in joint.keys], joint.table)
        return NO_MARKS

    def rows(self, network: Network, joint: _Joint) -> Rows:
        nodes = [network.nodes[key] for key in joint.keys]
        yield *(node.label for node in nodes), "probability"
        combinations = product(*(node.states for node in nodes))
        for states, probability in zip(combinations, joint.table.ravel().tolist(), strict=True):
            yield *states, probability

    def _fill_table(self, nodes: list[Node], table: Floats) -> None:
        order, unshown = np.split(np.argsort(-table.ravel(), kind="stable"), [_MOST_ROWS])
        probabilities = table.ravel()[order].tolist()
        texts = percentages([*probabilities, table.ravel()[unshown].sum()])[:-1]
        combinations = zip(*np.unravel_index(order, table.shape), strict=True)
        lines = []
        for states, probability, text in zip(combinations, probabilities, texts, strict=True):
            names = [Cell(node.states[state], left=True) for node, state in zip(nodes, states, strict=True)]
            lines.append([Cell(text, probability, tip=figure(probability)), *names])
        self.view.fill([Cell("Together"), *(Cell(node.label, left=True) for node in nodes)], lines)

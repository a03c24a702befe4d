"""The lists with which a page asks for one input of a diagram."""

from itertools import islice

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from bayesgui.analysis.questions.advice.inputs import Input, drawn_of, inputs_of, typed_stages
from bayesgui.analysis.questions.sensitivity.entries import with_steps
from bayesgui.model import Id, Network
from bayesgui.widgets.basics import column, label, row
from bayesgui.widgets.choice import Choice

_MOST_OFFERED = 5000


class InputPicker(QWidget):
    """Picks a node, and then one of its numbers."""

    chosen = Signal()

    def __init__(self, name: str) -> None:
        super().__init__()
        self.nodes = Choice[Id](f"{name}: node")
        self.numbers = Choice[tuple[int, int]](f"{name}: number")
        self.caption = label(name, "muted", wrap=False)
        self._key: Id | None = None
        self._place = 0, 0  # This is the row and the state.
        line = row(self.caption, self.nodes)
        line.setStretch(1, 1)
        self.setLayout(column(line, self.numbers, spacing=4))
        self.nodes.activated.connect(lambda: self._choose(self.nodes.key, (0, 0)))
        self.numbers.activated.connect(lambda: self._choose(self.nodes.key, self.numbers.key))

    @property
    def is_unset(self) -> bool:
        return self._key is None

    def set_input(self, picked: Input) -> None:
        self._key = picked.node
        self._place = picked.row, picked.state

    def pick(self, network: Network, default: int) -> Input | None:
        """Offer a flattened network's inputs and return the picked one, which is at first in node `default`.

        Return None if it has no inputs.
        """
        drawn = drawn_of(network.nodes)
        stages = {stage.id: stage for stage in typed_stages(drawn)}
        if not stages:
            return None
        if self._key is None or self._key not in stages:
            self._key = list(stages)[default]
            self._place = 0, 0
        inputs = {
            (found.row, found.state): found for found in inputs_of(drawn, stages[self._key], network.evidence)
        }
        if self._place not in inputs:
            self._place = next(iter(inputs))
        offered = [*islice(inputs, _MOST_OFFERED), self._place]
        self.nodes.offer(
            {key: with_steps(stage.label, drawn, key) for key, stage in stages.items()}, self._key
        )
        self.numbers.offer({place: inputs[place].name(network.nodes) for place in offered}, self._place)
        self.numbers.setVisible(len(inputs) > 1)
        return inputs[self._place]

    def _choose(self, key: Id, place: tuple[int, int]) -> None:
        self._key = key
        self._place = place
        self.chosen.emit()

"""The slider of a quantity that is just a number."""

import math
from functools import partial

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QWidget

from bayesgui.document import Document
from bayesgui.errors import BayesError
from bayesgui.formats.typed import parse_real
from bayesgui.formulas.tree import Number
from bayesgui.model import Id, Network, Node, Quantity
from bayesgui.model.edits.quantities import quantity_of, with_settings
from bayesgui.model.numeric import Span
from bayesgui.widgets.basics import Field, Slider, row
from bayesgui.wording import exact

_STEPS = 200
_END_WIDTH = 66


def slider_range(quantity: Quantity) -> Span:
    """Return a constant's own range, widened to hold its value, or else one from 0 to about twice that."""
    value = quantity.constant or 0.0
    if quantity.slider is not None:
        return min(quantity.slider[0], value), max(quantity.slider[1], value)
    if value == 0:
        return 0.0, 1.0
    far = float(f"{min(2 * abs(value), 1e300):.2g}")
    if 0.5 < abs(value) < 1:
        far = 1.0  # Such a number is most often a share.
    return (0.0, far) if value > 0 else (-far, 0.0)


class ConstantSlider(QWidget):
    """A slider between two fields for its ends. A drag is one undo step, and the beliefs follow it."""

    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document = document
        self._key: Id = 0
        self._range: Span = (0.0, 1.0)
        self._gesture = object()
        self.slider = Slider("The constant", _STEPS)
        self.least = self._end_field("The slider's least value")
        self.most = self._end_field("The slider's greatest value")
        self.setLayout(row(self.least, self.slider, self.most))
        self.slider.valueChanged.connect(self._slide_to)
        self.slider.sliderPressed.connect(self._end_gesture)
        self.slider.sliderReleased.connect(self._end_gesture)

    def _end_field(self, name: str) -> Field:
        field = Field(alignment=Qt.AlignmentFlag.AlignCenter)
        field.setAccessibleName(name)
        field.setToolTip(name)
        field.setFixedWidth(_END_WIDTH)
        field.editingFinished.connect(self._set_range)
        return field

    def show_node(self, node: Node) -> None:
        """Show the slider if the node is a constant, and otherwise hide it."""
        quantity = node.definition
        if not isinstance(quantity, Quantity) or quantity.constant is None or math.isinf(quantity.constant):
            self.hide()
            return
        low, high = self._range = slider_range(quantity)
        for field, end in ((self.least, low), (self.most, high)):
            if node.id != self._key or not field.isModified():
                field.setText(exact(end))
                field.setCursorPosition(0)
        self._key = node.id
        if quantity.constant != self._value_at(self.slider.value()):
            with QSignalBlocker(self.slider):
                self.slider.setValue(round((quantity.constant / 2 - low / 2) / (high / 2 - low / 2) * _STEPS))
        self.show()

    def _value_at(self, position: int) -> float:
        """Return the value for a position of the slider, with no more digits than a step needs."""
        low, high = self._range
        step = high / _STEPS - low / _STEPS
        digits = -math.floor(math.log10(max(step, 1e-300)))
        return min(max(round(low + position * step, digits), low), high) + 0.0

    def _end_gesture(self) -> None:
        self._gesture = object()

    def _slide_to(self, position: int) -> None:
        # The range is kept too, or it would follow the value and run away under the pointer.
        edit = partial(
            with_settings,
            key=self._key,
            expressions=(Number(self._value_at(position)),),
            slider=self._range,
            needs_review=False,
        )
        self._document.unfinished_formulas.pop((self._key, 0), None)
        self._document.apply("Move slider", edit, (self._key, self._gesture))

    def _set_range(self) -> None:
        fields = (self.least, self.most)
        if not any(field.isModified() for field in fields) or self._key not in self._document.network:
            return
        texts = [field.text() for field in fields]
        for field in fields:
            field.setModified(False)

        def edit(network: Network) -> Network:
            low, high = map(parse_real, texts)
            value = quantity_of(network.nodes[self._key]).constant or 0.0
            ranged = with_settings(network, self._key, slider=(low, high))
            if not low <= value <= high:
                raise BayesError(f"The slider's range must hold the value, which is {exact(value)}.")
            return ranged

        self._document.apply("Set the slider's range", edit)
        self.show_node(self._document.network.nodes[self._key])

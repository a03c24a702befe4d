"""What our own XDSL files note about a time model, in a user property, because GeNIe has no place for it."""

from xml.etree import ElementTree

import msgspec
import numpy as np

from bayesgui.errors import BayesError
from bayesgui.formats.assembly import Assembly
from bayesgui.formats.sketch import Sketch
from bayesgui.formats.syntax.markup import Element, add
from bayesgui.model.timeline import earlier

_PROPERTY = "bayesgui_time"


class Padding(msgspec.Struct, array_like=True):
    """A parent without effect, which a node's table of this order has only because GeNIe needs it."""

    node: str
    order: int
    parent: str
    lag: int


class StepFinding(msgspec.Struct, array_like=True):
    """A scenario's observation of a node at a step. The state is given by its id."""

    scenario: str
    node: str
    step: int
    state: str


class TimeMark(msgspec.Struct, omit_defaults=True):
    """It names nodes by their ids in the file. `discounting` lists those that only apply the discount."""

    step_name: str = "step"
    discount: float = 0.0
    discounting: list[str] = []
    padding: list[Padding] = []
    findings: list[StepFinding] = []


def write(properties: ElementTree.Element, mark: TimeMark) -> None:
    """Add the mark to a file's properties, unless it has nothing to say."""
    if mark != TimeMark():
        add(properties, "property", msgspec.json.encode(mark).decode(), id=_PROPERTY)


def take(root: Element) -> TimeMark:
    """Take the mark out of a file and return it. It counts only until another program saves the file."""
    properties = root.first("properties")
    element = root.first(f"properties/property[@id='{_PROPERTY}']")
    if properties is None or element is None:
        return TimeMark()
    properties[:] = [other for other in properties if other is not element]
    if root.first("extensions/genie[@app='bayesgui']") is None:
        return TimeMark()
    try:
        return msgspec.json.decode(element.text or "", type=TimeMark)
    except msgspec.DecodeError as error:
        raise BayesError(f"The property “{_PROPERTY}” is damaged: {error}.") from None


def undo_additions(mark: TimeMark, into: Assembly) -> None:
    """Take out the parents without effect, repeated tables and discounting sums that GeNIe needed."""
    into.at(0)
    for padding in mark.padding:
        sketch = into.find(padding.node)
        stage = sketch.later.get(padding.order) if padding.order else sketch
        if stage:
            _remove_if_idle(stage, earlier(into.find(padding.parent).id, padding.lag))
    for name in mark.discounting:
        del into.sketches[into.find(name).name]
    for sketch in into.sketches.values():
        for stage in (sketch, *sketch.later.values()):
            if any(parent.name in mark.discounting for parent in stage.parents):
                raise BayesError(f"“{sketch.name}” cannot have a parent that only applies the discount.")
        sketch.drop_repeated_stages()


def _remove_if_idle(stage: Sketch, parent: int) -> None:
    """Remove a parent, unless someone has since given it an effect."""
    keys = [each.id for each in stage.parents]
    if stage.table is None or parent not in keys or keys.index(parent) not in stage.table.idle_axes:
        return
    axis = keys.index(parent)
    stage.table = stage.table.without_parent(axis, np.eye(1, stage.sizes[axis])[0])
    stage.parents = stage.parents[:axis] + stage.parents[axis + 1 :]

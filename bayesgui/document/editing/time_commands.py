"""The edits of time that the canvas, the panels and the menus share."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

from bayesgui.document.document import Document
from bayesgui.document.editing import commands, time_news
from bayesgui.document.editing.cutting import with_needed_cuts
from bayesgui.document.editing.priors import Priors
from bayesgui.errors import BayesError
from bayesgui.labelled import Labelled
from bayesgui.model import Arc, Id, Kind, Network, Timing
from bayesgui.model.edits import time
from bayesgui.model.timeline import drawn_id, earlier, lag_of

Report = Callable[[BayesError], object]


class Place(Labelled):
    """Where the user can put a node in time."""

    EACH_STEP = "each step", "At every step"
    OUTSIDE = "outside", "Outside time, feeding every step"
    FIRST_ONLY = "first only", "Outside time, feeding only the first step"
    END = "end", "After the last step"


def delayed(network: Network, arc: Arc) -> Arc:
    """Return the arc between the same nodes from the nearest earlier step that has none yet."""
    tail, head = arc
    lag = 1
    while (earlier(drawn_id(tail), lag), head) in network:
        lag += 1
    return earlier(drawn_id(tail), lag), head


def add_delayed_arc(document: Document, arc: Arc, moved: Arc | None = None) -> None:
    """Add an arc whose tail is an `earlier` id, perhaps in place of a `moved` one."""
    if moved is None:
        commands.add_arc(document, arc)
    else:
        commands.move_arc(document, moved, arc)


def refuse_arc(document: Document, reason: str, arc: Arc, moved: Arc | None = None) -> None:
    """Say why an arc cannot be made, and offer to make it an arc from an earlier step if that can be."""
    document.refuse(BayesError(reason))
    nodes = document.network.nodes
    if any(nodes[key].timing is Timing.END for key in arc):
        return
    offered = delayed(document.network, arc)
    text = f"Make it an arc {origin_in_words(document.network, offered)}"
    document.offer(text, partial(add_delayed_arc, document, offered, moved))


def origin_in_words(network: Network, arc: Arc) -> str:
    """Return where a delayed arc comes from, as in "from the previous day"."""
    lag = lag_of(arc[0])
    words = network.nodes.timeline.lag_in_words(lag)
    return f"from the {words}" if lag == 1 else f"from {words}"


def can_depend_on_previous(document: Document) -> bool:
    """Return whether one node is selected that could depend on its own previous step, and does not yet."""
    node = document.node
    if node is None or node.kind is Kind.UTILITY or node.timing is Timing.END:
        return False
    return earlier(node.id, 1) not in node.all_parents


def depend_on_previous(document: Document) -> None:
    """Give the selected node an arc from itself at the previous step."""
    assert document.node
    key = document.node.id
    add_delayed_arc(document, (earlier(key, 1), key))


def toggle_delay(document: Document) -> None:
    """Have the selected arc come from the previous step, or if it is delayed, from the same one."""
    assert document.selection.arc
    tail, _ = document.selection.arc
    set_lag(document, document.selection.arc, 0 if lag_of(tail) else 1)


def set_lag(document: Document, arc: Arc, lag: int, report: Report | None = None) -> None:
    """Have an arc come from so many steps before, and say what became of its child's tables."""
    tail, head = arc
    new = (earlier(drawn_id(tail), lag), head)
    if new == arc:
        return
    priors = Priors(document)

    def edit(network: Network) -> Network:
        return with_needed_cuts(time.set_lag(network, arc, lag, priors))

    if document.apply("Change delay", edit, select=[new], report=report):
        origin = origin_in_words(document.network, new) if lag else "from the same step"
        lost = priors.averaging(document.history.done[-1])
        commands.tell_of_arc(document, new, lost, f"The arc now comes {origin}.")


def place_of_selection(document: Document) -> Place | None:
    """Return where the selected nodes stand in time, or None unless they all stand alike."""
    places = {_place_of(document.network, key) for key in document.selection.nodes}
    return places.pop() if len(places) == 1 else None


def _place_of(network: Network, key: Id) -> Place:
    timing = network.nodes[key].timing
    if timing is Timing.OUTSIDE:
        return Place.FIRST_ONLY if time.feeds_only_first(network, key) else Place.OUTSIDE
    return Place.EACH_STEP if timing is Timing.EACH_STEP else Place.END


def set_place(document: Document, place: Place) -> None:
    """Move the selected nodes in time, and say what followed them and what was lost."""
    keys = document.selection.nodes
    priors = Priors(document)

    def edit(network: Network) -> Network:
        if place is Place.EACH_STEP:
            return time.set_timing(network, keys, Timing.EACH_STEP, priors)
        if place is Place.END:
            return time.set_timing(network, keys, Timing.END, priors)
        return time.set_outside(network, keys, place is Place.FIRST_ONLY, priors)

    before = document.network
    if document.apply("Change timing", edit) and document.network is not before:
        step = document.history.done[-1]
        commands.tell_losses(document, priors.averaging(step), " ".join(time_news.of_feeding(step, keys)))


def set_timeline(document: Document, fields: Mapping[str, Any], report: Report | None = None) -> None:
    """Set the number of `steps`, their `step_name` or the `discount`, and say which findings that lost."""
    before = document.network
    edit = partial(time.set_timeline, **fields)
    if document.apply("Change the steps", edit, report=report) and document.network is not before:
        commands.tell_losses(document)


def remove_time(document: Document) -> None:
    """Leave the model with just its first step, and say what went with the others."""
    priors = Priors(document)
    if document.apply("Remove time", partial(time.without_time, prior=priors)):
        step = document.history.done[-1]
        commands.tell_losses(document, priors.averaging(step), "What is left is its first step.")

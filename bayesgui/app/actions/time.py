"""The Network menu's entries that give a model time, and edit it."""

from functools import partial

from bayesgui.app.action import Action, ActionWindow, Menu, has_time, nodes_selected
from bayesgui.document.editing import time_commands, total_commands
from bayesgui.document.editing.time_commands import Place
from bayesgui.model.timeline import lag_of
from bayesgui.panels.selection.arc import ArcSection
from bayesgui.panels.selection.time import TimelineSection
from bayesgui.widgets.lists import ListEntry


def _set_place(place: Place) -> Action:
    return Action(
        place.label,
        lambda w: time_commands.set_place(w.document, place),
        enabled=nodes_selected,
        checked=lambda w: has_time(w) and time_commands.place_of_selection(w.document) is place,
        shown=has_time,
    )


def _is_delayed(window: ActionWindow) -> bool:
    arc = window.document.selection.arc
    return arc is not None and lag_of(arc[0]) > 0


def _ask_for_lag(window: ActionWindow) -> None:
    field = window.panel.reveal(ArcSection).lag
    field.setFocus()
    field.selectAll()


def _ask_for_steps(window: ActionWindow) -> None:
    window.document.select([])
    field = window.panel.reveal(TimelineSection).steps
    field.setFocus()
    field.selectAll()


def _totals(window: ActionWindow) -> list[ListEntry]:
    return [
        ListEntry(total.text, partial(total_commands.add_total, window.document, total))
        for total in total_commands.totals_of_selection(window.document)
    ]


DEPEND_ON_PREVIOUS = Action(
    "Depend on the previous step",
    lambda w: time_commands.depend_on_previous(w.document),
    enabled=lambda w: time_commands.can_depend_on_previous(w.document),
    keywords="add time dynamic temporal DBN HMM hidden Markov chain model transition cohort loop",
)
DELAY = Action(
    "Delay the arc",
    lambda w: time_commands.toggle_delay(w.document),
    enabled=lambda w: w.document.selection.arc,
    checked=_is_delayed,
)
_PLACES = tuple(map(_set_place, Place))
_LAG = Action(
    "Length of the delay…", _ask_for_lag, enabled=lambda w: w.document.selection.arc, shown=has_time
)
_OF_MODEL = (
    Action("Number of steps, and discount…", _ask_for_steps, keywords="name", shown=has_time),
    Action("Remove time", lambda w: time_commands.remove_time(w.document), shown=has_time),
)
_TOTALS = Menu("Add a total", listing=_totals, shown=has_time)
# Without time, this holds only the two entries that bring it in.
TIME = Menu("Time", (DEPEND_ON_PREVIOUS, _TOTALS, None, DELAY, _LAG, None, *_PLACES, None, *_OF_MODEL))
# The context menus of a model without time have none of this.
TIME_OF_NODES = Menu("Time", (DEPEND_ON_PREVIOUS, _TOTALS, None, *_PLACES), shown=has_time)
TIME_OF_ARC = Menu("Time", (DELAY, _LAG), shown=has_time)
TIME_OF_MODEL = Menu("Time", _OF_MODEL, shown=has_time)

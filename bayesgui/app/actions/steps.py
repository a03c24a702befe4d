"""The View menu's entries for a model with time."""

from bayesgui.app.action import Action, ActionWindow, Menu, has_time
from bayesgui.document.editing import step_commands


def _is_after_first(window: ActionWindow) -> bool:
    return window.document.in_view.step > 0


def _is_before_last(window: ActionWindow) -> bool:
    return has_time(window) and window.document.in_view.step < step_commands.last_step(window.document)


EVIDENCE_GRID = Action(
    "Evidence grid",
    lambda w: w.evidence_drawer.toggle(),
    keys=("Ctrl+E",),
    enabled=lambda w: w.evidence_drawer.can_open,
    checked=lambda w: w.evidence_drawer.is_open,
)
UNROLL = Action(
    "Unrolled view",
    lambda w: w.document.view_state.set_unrolled(not w.document.view_state.is_unrolled),
    keys=("Ctrl+U",),
    enabled=has_time,
    checked=lambda w: w.document.view_state.is_unrolled,
)
# Each of these has an entry in the menu, and a button at the right end of the scrubber.
ON_SCRUBBER: tuple[Action, ...] = (UNROLL, EVIDENCE_GRID)
STEPS = Menu(
    "Steps",
    (
        Action(
            "Previous step",
            lambda w: step_commands.move_by(w.document, -1),
            keys=("PgUp", "["),
            enabled=_is_after_first,
            on_canvas=True,
        ),
        Action(
            "Next step",
            lambda w: step_commands.move_by(w.document, 1),
            keys=("PgDown", "]"),
            enabled=_is_before_last,
            on_canvas=True,
        ),
        Action(
            "First step",
            lambda w: w.document.show_step(0),
            keys=("Home",),
            enabled=_is_after_first,
            on_canvas=True,
        ),
        Action(
            "Last step",
            lambda w: w.document.show_step(step_commands.last_step(w.document)),
            keys=("End",),
            enabled=_is_before_last,
            on_canvas=True,
        ),
        Action("Go to step…", lambda w: w.scrubber.step.begin_typing(), keys=("Ctrl+J",), enabled=has_time),
        None,
        *ON_SCRUBBER,
    ),
    shown=has_time,
)

"""What the canvas keeps from one frame to the next must never show."""

import numpy as np
import pytest
from PySide6.QtCore import QPoint

from bayesgui.canvas.overlays.minimap import Minimap
from bayesgui.canvas.painting import card_cache
from bayesgui.canvas.view import Canvas
from bayesgui.model import Network, Node, Nodes, Table
from tests.support.painted import CanvasReader, Pixels, garden


def shades(widget):
    return Pixels(widget).darkness(widget.rect().toRectF())


def faint_echo():
    """Cause moves Echo by far less than a pixel, and leaves its figures alone. Echo is almost never rare."""
    cause = Node("Cause", ("yes", "no"), definition=Table([0.3, 0.7]))
    rows = [[0.60011, 0.39988, 0.00001], [0.60001, 0.39998, 0.00001]]
    echo = Node("Echo", ("loud", "soft", "rare"), (cause.id,), Table(rows))
    return Network(Nodes([*garden().nodes.values(), cause, echo]))


@pytest.mark.parametrize("scale", [0.5, 0.8])
def test_kept_cards_look_like_cards_painted_anew_with_every_digit(user, monkeypatch, scale):
    user.open(faint_echo())
    user.canvas.zoom(scale / user.canvas.camera.scale)
    reader = CanvasReader(user, monkeypatch)
    user.canvas._frames._zoom_timer.stop()
    clicks = [("Cause", "yes"), ("Lawn", "wet"), ("Cause", "no"), ("Cause", "yes"), ("Hose", "on")]
    for name, state in clicks:
        user.observe(name, state)
        reader.look()
        kept = shades(user.canvas.viewport())
        with monkeypatch.context() as patch:
            patch.setattr(card_cache, "as_seen", lambda card, _: card)
            patch.setattr(user.canvas._frames, "_pictures", card_cache.CardCache())
            assert abs(kept - shades(user.canvas.viewport())).max() < 0.06


def test_new_beliefs_and_highlights_are_painted_before_the_panel_follows(user, monkeypatch):
    user.open(garden())
    events = []
    paint = Canvas.frame

    def note_frame(canvas):
        events.append("stale canvas" if user.document.stale else "canvas")
        return paint(canvas)

    monkeypatch.setattr(Canvas, "frame", note_frame)
    user.document.changed.connect(lambda: user.document.stale or events.append("panel"))
    for point in (user.state("Lawn", "wet"), user.title("Sky")):
        user.hold(point, point)
        events.clear()
        user.release(point)
        assert [event for event in events if event != "stale canvas"][:2] == ["canvas", "panel"]


def test_the_minimap_leaves_no_trace_of_a_dragged_node(user):
    user.open(faint_echo())
    user.canvas.zoom(2.5)
    user.canvas.reveal(user.box("Lawn"))
    user.settle()
    minimap = user.canvas.overlays.minimap
    assert minimap.isVisible()
    before = shades(minimap)
    user.drag(user.title("Lawn"), user.title("Lawn") + QPoint(90, 10))
    user.document.select([])
    fresh = Minimap(user.canvas)
    fresh.setGeometry(minimap.geometry())
    assert not np.array_equal(shades(minimap), before)
    assert np.array_equal(shades(minimap), shades(fresh))

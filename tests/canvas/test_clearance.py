"""What is drawn keeps clear of what else is drawn."""

import pytest
from PySide6.QtCore import QRectF

from tests.support.networks import example
from tests.support.painted import CanvasReader


@pytest.mark.parametrize("name", ["burglary", "simpson", "sprinkler", "computer-failure"])
def test_a_notice_covers_no_card(user, monkeypatch, name):
    user.window.resize(1280, 720)
    user.open(example(name))
    seen = CanvasReader(user, monkeypatch)
    first, *_ = user.network.nodes.values()
    child = next(node for node in user.network.nodes.values() if first.id in node.parents)
    user.drag(user.handle(child.name), user.title(first.name))
    assert "cycle" in user.notice
    notice = QRectF(user.canvas.overlays.notice.geometry())
    assert QRectF(user.canvas.viewport().rect()).contains(notice)
    assert not [node.name for node in user.network.nodes.values() if seen.card(node.name).intersects(notice)]


def test_the_lines_at_the_foot_of_a_decision_have_room(user, monkeypatch):
    seen = CanvasReader(user, monkeypatch)
    user.open(example("oil-wildcatter"))
    user.command("actual size")
    seen.look()
    card = seen.card("Drill")
    heights = {text.text: text.place.y() for text in seen.texts_in(card)}
    row, caption, footer = (
        heights[each] for each in ("walk away", "bar: how often chosen", "depends on Result")
    )
    assert min(caption - row, footer - caption, card.bottom() - footer) >= 17


def test_a_new_card_under_the_pointer_shows_no_preview(user):
    user.push("New network")
    user.double_click(user.at(200, 200))
    user.type("Rain\n")
    assert user.canvas._hover.state == 0 and not user.canvas._preview.isActive()
    assert "Preview" not in user.text_in(user.window.statusBar())

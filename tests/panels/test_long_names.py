"""Names that lack room in the side panel wrap, or are shortened so that they stay distinct."""

import pytest
from PySide6.QtCore import QRectF

from bayesgui.model import Network, Node, Nodes, Table
from bayesgui.panels.analyse.strength import StrengthSection
from bayesgui.panels.explain.bayes_rule import BayesRuleSection
from bayesgui.widgets.grids.grid_cells import PADDING
from bayesgui.widgets.names import fitted, wrapped
from tests.support.painted import Pixels, grid_texts

ALIKE = ["History of alcohol abuse", "History of viral hepatitis", "History of transfusion"]


def liver():
    states = ("decompensated", "compensated", "absent")
    stones = Node("Gallstones in the duct", states, definition=Table([0.1234, 0.3456, 0.531]))
    table = Table([[0.7123, 0.2877], [0.4123, 0.5877], [0.0123, 0.9877]])
    return Network(Nodes([stones, Node("Choledocholithotomy", parents=(stones.id,), definition=table)]))


@pytest.mark.parametrize("room", range(18, 40))
@pytest.mark.parametrize("pattern", ["{}", "{} = yes", "Age → {}", "{} ▸ Age"])
def test_shortened_names_fit_and_differ(pattern, room):
    names = [pattern.format(name) for name in ALIKE]
    lines = [fitted(name, names, room, len) for name in names]
    assert max(map(len, lines)) <= room and len(set(lines)) == len(names)
    pairs = [wrapped(name, names, room - 6, len) for name in names]
    assert max(len(line) for pair in pairs for line in pair) <= room - 6 and len(set(pairs)) == len(names)


def test_each_part_keeps_its_start():
    assert fitted("Gallstones → Choledocholithotomy", (), 26, len) == "Gallstones → Choledocholi…"
    assert fitted("Antimitochondrial antibodies = yes", (), 16, len) == "Antimitoc… = yes"


def test_an_arc_wraps_at_its_arrow(user):
    user.window.resize(1280, 720)
    user.open(liver())
    view = user.section(StrengthSection).view
    index = view.grid.index(0, 0)
    box = QRectF(view.visualRect(index)).adjusted(PADDING, 0, -PADDING, 0)
    assert view.itemDelegate().shown_text(index, box) == "Gallstones in the duct\n→ Choledocholithotomy"


def test_bayes_rule_puts_long_states_above_their_numbers(user):
    user.window.resize(1280, 720)
    user.open(liver())
    table = user.section(BayesRuleSection).table
    assert grid_texts(table)[0][1:] == ["Prior", "Likelihood", "Product", "Posterior"]
    assert table.horizontalScrollBar().maximum() == table.verticalScrollBar().maximum() == 0
    caption = QRectF(0, 0, 120, table.caption_height)
    assert table.isColumnHidden(0) and Pixels(table.viewport()).darkness(caption).max() > 0.6

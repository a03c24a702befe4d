"""A small network of quantities, and places on their cards."""

from dataclasses import replace

from PySide6.QtCore import QPointF

from bayesgui.canvas.painting.quantity import plot_box
from bayesgui.model.edits import appearance
from bayesgui.widgets.charts.curve_painting import x_of
from tests.support.networks import ids
from tests.support.quantities import written


def exam():
    """Score is Talent and Practice, with noise. Given Score = 190, Talent is 125.71 ± 8.96."""
    network = written(
        "Talent = Normal(100, 15)",
        "Practice = Normal(50, 10)",
        "Noise = 5",
        "Score = Normal(Talent + Practice, Noise)",
        "Tries = Binomial(6, 0.3)",
    )
    for name in ("Talent", "Score"):
        node = network.nodes.named(name)
        network = network.with_nodes(replace(node, definition=replace(node.definition, unit="pt")))
    places = [(0, 0), (300, 0), (600, 0), (200, 200), (550, 200)]
    return appearance.moved_to(network, dict(zip(network.nodes, places, strict=True)))


def face(user, name):
    return user.canvas.frame().card(ids(user.network, name)).quantity


def on_curve(user, name, value):
    """Return the point of the window at this value of a card's axis."""
    card = user.canvas.frame().card(ids(user.network, name))
    box = plot_box(card).translated(user.box(name).topLeft())
    return user.on_scene(QPointF(x_of(box, card.quantity.plot, value), box.bottom() - 8))


def findings(user):
    return [finding.describe(user.network.nodes[key]) for key, finding in user.network.evidence.items()]

"""Networks with groups, and what must hold of any drawing that has them."""

from itertools import combinations

from bayesgui.canvas.geometry.scene import Scene
from bayesgui.model import Group
from bayesgui.model.edits import grouping
from bayesgui.model.edits.appearance import place
from tests.support.networks import drawn


def group_id(network, title):
    (key,) = (key for key, group in network.groups.items() if group.title == title)
    return key


def key_of(network, name):
    return network.nodes.named(name).id if name in network.names else group_id(network, name)


def grouped(network, title, *members, closed=False):
    group = Group(title)
    network = grouping.group(network, [key_of(network, name) for name in members], group)
    return grouping.set_closed(network, [group.id], closed)


def site():
    """Six nodes in two columns, with no group yet."""
    network = drawn("Rock>Bore Rock>Flood Bore>Cost Flood>Cost Flood>Delay Steel>Cost")
    spots = {"Rock": (0, 0), "Bore": (0, 160), "Flood": (280, 160), "Steel": (700, 0)}
    spots |= {"Cost": (700, 400), "Delay": (280, 400)}
    return place(network, {network.nodes.named(name).id: spot for name, spot in spots.items()})


def places(network):
    return sorted(network.place_in_words(key) for key in network.nodes)


def overlaps(network):
    """Return the pairs of boxes and frames that overlap, though neither is inside the other's group."""
    scene = Scene(network)
    return [
        (first, second)
        for first, second in combinations([*scene.keys, *scene.frames], 2)
        if scene.rect(first).intersects(scene.rect(second))
        and first not in network.nesting.around(second)
        and second not in network.nesting.around(first)
    ]

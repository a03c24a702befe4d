import json
import random
from dataclasses import replace

import numpy as np
import pytest

import bayesgui
from bayesgui import BayesError
from bayesgui.canvas.geometry.scene import Scene
from bayesgui.formats import native
from bayesgui.model import Group, Note
from bayesgui.model.edits import appearance, fragments, graphs, grouping, room, structure
from bayesgui.model.limits import MAX_GROUP_DEPTH
from tests.support.groups import group_id, grouped, key_of, overlaps, places, site
from tests.support.networks import build, even_priors, ids


def nested():
    return grouped(grouped(site(), "Ground", "Rock", "Bore"), "Site", "Ground", "Flood")


def shown(network):
    scene = Scene(network)
    return {key: np.round(scene.rect(key).getRect(), 4).tolist() for key in (*scene.keys, *scene.frames)}


def packed(seed):
    """Closed groups, three deep, whose cards stand close together as an import leaves them."""
    rng = random.Random(seed)
    network = build(
        {f"N{i}": [] for i in range(30)}, {f"N{i}": 2 + i % 3 for i in range(30)}, np.random.default_rng(0)
    )
    groups, owners = {}, {}
    for number, key in enumerate(list(network.nodes)[:7]):
        group = Group(f"G{number}", closed=True)
        owners[group.id] = rng.choice([None, *groups])
        owners[key] = group.id
        groups[group.id] = group
    owners |= {key: rng.choice([None, *groups]) for key in list(network.nodes)[7:]}
    network = grouping.with_owners(replace(network, groups=groups), owners)
    positions = {}
    for owner in (None, *network.nesting.outermost_first):
        members = [key for key in owners if owners[key] == owner]
        cells = rng.sample(range(16), len(members))
        spots = [
            (cell % 4 * 320 + rng.randrange(300) / 10, cell // 4 * 200 + rng.randrange(300) / 10)
            for cell in cells
        ]
        left, top = np.subtract(positions.get(owner, (0, 0)), room.corner_of(spots)).tolist()
        positions |= {
            key: (round(x + left, 1), round(y + top, 1)) for key, (x, y) in zip(members, spots, strict=True)
        }
    return room.anchored(appearance.place(network, positions))


def test_groups_nest_and_leave_the_nodes_alone():
    plain = site()
    network = grouped(grouped(plain, "Site", "Rock", "Bore", "Flood"), "Ground", "Rock", "Bore")
    assert network.nodes is plain.nodes and network.evidence is plain.evidence
    assert network.place_in_words(ids(network, "Bore")) == "Site ▸ Ground ▸ Bore"
    flatter = grouping.ungroup(network, [group_id(network, "Site")])
    assert places(flatter) == ["Cost", "Delay", "Flood", "Ground ▸ Bore", "Ground ▸ Rock", "Steel"]
    assert shown(flatter).items() <= shown(network).items()


@pytest.mark.parametrize("seed", range(12))
def test_opening_makes_room_and_closing_in_any_order_gives_it_back(application, seed):
    rng = random.Random(seed)
    start = network = packed(seed)
    assert not overlaps(start)
    for key in rng.choices(list(start.groups), k=12):
        before = network
        closed = network.groups[key].closed
        network = grouping.set_closed(network, [key], not closed)
        assert not overlaps(network) and room.differ_only_by_opening(start, network)
        assert shown(grouping.set_closed(network, [key], closed)) == shown(before)
    network = native.read(native.write(grouping.set_closed(network, network.groups, False)))
    assert network.pushes and not overlaps(network)
    for key in rng.sample(list(network.groups), len(network.groups)):
        network = grouping.set_closed(network, [key], True)
    assert json.loads(native.write(network)) == json.loads(native.write(start))


@pytest.mark.parametrize("seed", range(6))
def test_no_edit_of_groups_leaves_an_overlap(application, seed):
    rng = random.Random(seed)
    network = packed(seed)
    for step in range(15):
        scene = Scene(network)
        keys = rng.sample([*scene.keys, *scene.frames], 1 if len(scene.keys) < 3 else 2)
        group = rng.choice(list(network.groups))
        roll = rng.randrange(6)
        if roll == 0:
            network = grouping.group(network, keys, Group(f"New {step}"))
        elif roll == 1:
            network = grouping.ungroup(network, [group])
        elif roll == 2:
            network = grouping.take_out(network, keys)
        elif roll == 3 and group not in network.nesting.with_contents(keys):
            network = grouping.add_to(network, keys[:1], group)
        else:
            network = grouping.set_closed(network, [group], not network.groups[group].closed)
        assert not overlaps(network), (step, roll)


def test_adding_numbers_to_a_graph_parts_the_cards_in_a_closed_group(application):
    graph = graphs.as_graph(site())
    graph = appearance.place(graph, {key: (0, 50 * row) for row, key in enumerate(graph.nodes)})
    network = graphs.with_numbers(grouped(graph, "Site", "Rock", "Bore", "Flood", closed=True))
    assert not overlaps(network) and not overlaps(grouping.set_closed(network, network.groups, False))


def test_moving_a_node_leaves_the_groups_the_same_object():
    network = nested()
    assert appearance.shift(network, [ids(network, "Rock")], 5, 5).groups is network.groups


def test_a_move_or_a_new_title_is_more_than_opening():
    network = nested()
    closed = grouping.set_closed(network, network.groups, True)
    assert room.differ_only_by_opening(network, closed)
    ground = group_id(network, "Ground")
    for edited in (
        appearance.shift(closed, [group_id(network, "Site")], 1, 0),
        appearance.set_colour(closed, [ground], "#56b4e9"),
        grouping.describe(closed, ground, title="Soil"),
        grouping.with_owner(closed, [ids(network, "Flood")], None),
    ):
        assert not room.differ_only_by_opening(network, edited)


def test_a_group_is_deleted_with_its_contents_or_with_its_last_member():
    network = nested()
    without_site = structure.remove(network, {group_id(network, "Site")}, even_priors(network))
    assert places(without_site) == ["Cost", "Delay", "Steel"] and not without_site.groups
    emptied = structure.remove(network, set(ids(network, "Rock", "Bore")), even_priors(network))
    assert [group.title for group in emptied.groups.values()] == ["Site"]


def test_a_copy_of_a_group_has_its_own_members():
    network = nested()
    note = Note("Drilled in May", (0, 300), group=group_id(network, "Ground"))
    network = appearance.put_note(network, note)
    both = fragments.insert(
        network, fragments.extract(network, {group_id(network, "Site")}, even_priors(network))
    )
    assert {"Site ▸ Ground ▸ Bore", "Site 2 ▸ Ground ▸ Bore 2", "Site 2 ▸ Flood 2"} < set(places(both))
    assert len({note.group for note in both.notes.values()}) == 2
    alone = fragments.insert(
        network, fragments.extract(network, {key_of(network, "Rock")}, even_priors(network))
    )
    assert "Rock 2" in places(alone)


def test_nesting_has_a_limit_and_no_cycle():
    network = nested()
    with pytest.raises(BayesError, match="cannot be inside itself"):
        grouping.add_to(network, [group_id(network, "Site")], group_id(network, "Ground"))
    for depth in range(2, MAX_GROUP_DEPTH):
        network = grouped(network, f"Level {depth}", "Rock")
    with pytest.raises(BayesError, match="at most 20 deep"):
        grouped(network, "Too deep", "Rock")


def test_the_file_keeps_groups_whole():
    network = nested()
    ground = group_id(network, "Ground")
    network = appearance.put_note(network, Note("Drilled in May", (0, 300), group=ground))
    network = grouping.describe(appearance.set_colour(network, [ground], "#56b4e9"), ground, notes="Clay")
    read = native.read(native.write(grouping.set_closed(network, [ground], True)))
    group = read.groups[group_id(read, "Ground")]
    assert (group.closed, group.colour, group.notes) == (True, "#56b4e9", "Clay")
    assert places(read) == places(network) and [note.group for note in read.notes.values()] == [group.id]


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"group": 1}, "cannot be inside itself"),
        ({"group": 2}, "“Site” cannot be inside itself"),
        ({"group": 7}, "no group has that number"),
        ({"number": 1}, "the same number"),
        ({"colour": "red"}, "not of the form"),
        ({"pushed": [1e300, 0]}, "off the canvas"),
    ],
)
def test_a_file_with_broken_groups_is_refused(keys, message):
    file = json.loads(native.write(nested()))
    file["groups"][1] |= keys
    with pytest.raises(BayesError, match=message):
        native.read(json.dumps(file))


def test_learning_tables_keeps_groups(tmp_path):
    network = nested()
    bayesgui.sample(network, 50, seed=1).save(tmp_path / "cases.csv")
    learned = bayesgui.learn(tmp_path / "cases.csv", network)
    assert learned.nodes is not network.nodes and places(learned) == places(network)

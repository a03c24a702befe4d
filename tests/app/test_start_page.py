import gzip
import re

import pytest

import bayesgui
from bayesgui.app.listings import bundled_examples
from bayesgui.app.start.thumbnails import ThumbnailFolder, thumbnail_of
from bayesgui.formats.native.drawing import read_drawing
from bayesgui.model import Network, Node, Nodes
from bayesgui.model.edits.arrangement import fully_placed
from bayesgui.resources import resource
from tests.support.networks import example


def start_again(user, *recent):
    for path in reversed(recent):
        user.window.settings.add_recent_file(path)
    user.turn_to(user.workspace.start())
    user.window.resize(1280, 720)
    user.settle()
    return user.window.start_page


def picture(gallery, position):
    tile = gallery.visualItemRect(gallery.item(position))
    return gallery.viewport().grab(tile.adjusted(0, 0, 0, -30)).toImage()


def test_a_recent_file_has_the_picture_of_its_network(user, tmp_path):
    bayesgui.save(next(iter(bundled_examples().values())), tmp_path / "mine.bayesgui")
    page = start_again(user, tmp_path / "mine.bayesgui")
    assert picture(page.recent, 0) == picture(page.examples, 0) != picture(page.examples, 1)


def test_files_that_are_gone_damaged_or_huge_get_an_icon(user, tmp_path):
    (tmp_path / "damaged.xdsl").write_text("<smile><nodes")
    (tmp_path / "huge.bif.gz").write_bytes(gzip.compress(b"network x {" + b" " * 2 * 10**6))
    (tmp_path / "cases.csv").write_text("a,b\n1,2")
    names = ("gone.bayesgui", "damaged.xdsl", "huge.bif.gz", "cases.csv")
    page = start_again(user, *(tmp_path / name for name in names))
    assert [likeness.icon for likeness in page.recent.likenesses] == ["file-x", "file", "file", "table"]
    assert picture(page.recent, 0) != picture(page.recent, 1) == picture(page.recent, 2)


def test_ten_recent_files_and_the_examples_fit_a_small_screen(user, tmp_path):
    page = start_again(user, *(tmp_path / f"{number}.bif" for number in range(10)))
    assert page.verticalScrollBar().maximum() == page.horizontalScrollBar().maximum() == 0
    for gallery in (page.recent, page.examples):
        last = gallery.visualItemRect(gallery.item(gallery.count() - 1))
        assert gallery.viewport().rect().contains(last)


def test_an_example_opens_by_keyboard(user):
    page = start_again(user)
    user.press("Tab", "Tab", "Tab", "Tab", "Right")
    assert "Five causes" in user.text_in(page)
    user.press("Return")
    assert user.network.title == "Headache"


def test_a_large_file_has_its_picture_once_it_has_been_opened(user, tmp_path):
    path = tmp_path / "large.bayesgui"
    bayesgui.save(example("burglary"), path)
    path.write_text(path.read_text() + " " * 10**6)
    thumbnails = user.window.settings.thumbnails
    assert thumbnails.likeness(path).thumbnail is None
    user.drop(path)
    assert thumbnails.likeness(path).thumbnail == thumbnail_of(user.network)
    user.window.settings.remove_recent_file(path)
    assert not list((tmp_path / "thumbnails").iterdir())


@pytest.mark.parametrize("damage", ["", "{", '{"stamp": 3}'])
def test_a_thumbnail_is_made_anew_when_it_is_outdated_or_damaged(tmp_path, damage):
    path = tmp_path / "mine.bayesgui"
    thumbnails = ThumbnailFolder(tmp_path / "kept")
    for name, count in (("burglary", 5), ("computer-failure", 4)):
        bayesgui.save(example(name), path)
        assert len(thumbnails.likeness(path).thumbnail.dots) == count
    next((tmp_path / "kept").iterdir()).write_text(damage)
    assert len(thumbnails.likeness(path).thumbnail.dots) == 4


@pytest.mark.parametrize("count", [0, 1])
def test_a_network_of_one_node_or_none_has_a_picture(user, tmp_path, count):
    network = fully_placed(Network(Nodes(Node(f"N{number}") for number in range(count))))
    bayesgui.save(network, tmp_path / "tiny.bayesgui")
    page = start_again(user, tmp_path / "tiny.bayesgui")
    assert len(page.recent.likenesses[0].thumbnail.dots) == count
    assert picture(page.recent, 0) != picture(page.examples, 0)


def test_the_car_example_tells_the_story_in_the_manual(user):
    user.click(user.cell(user.window.start_page.examples, 16))
    assert (len(user.network.nodes), len(user.network.groups)) == (57, 7)
    beliefs = bayesgui.Engine(user.network).posteriors({"Starting": "hard", "Headlights": "dim"})
    faults = {
        node.name: beliefs[node.name][node.states[0]] for node in user.network.nodes.values() if node.faulty
    }
    assert max(faults, key=faults.get) == "Battery" and round(faults["Battery"], 2) == 0.45


def test_the_examples_are_pictured_without_reading_a_formula(monkeypatch):
    monkeypatch.setattr("bayesgui.formats.native.formulas.read_formula", None)
    kinds = {}
    for path in bundled_examples():
        kinds[path] = [node.kind for node in read_drawing(path.read_text("utf-8")).nodes.values()]
    monkeypatch.undo()
    assert kinds == {path: [node.kind for node in bayesgui.load(path).nodes.values()] for path in kinds}


def test_the_examples_tell_stories_that_suit_a_page_for_someone_without_the_editor():
    stories = [bayesgui.load(path).description for path in resource("examples").glob("*.bayesgui")]
    editor_words = re.compile(
        r"\b(click|select|open \w+ →|tab|canvas|highlight|slider|menu)\b", re.IGNORECASE
    )
    assert len(stories) > 20 and [story for story in stories if editor_words.search(story)] == []

import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QNativeGestureEvent, QPointingDevice
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from bayesgui.canvas.camera import Detail
from bayesgui.canvas.geometry import curves
from bayesgui.model.edits import appearance
from tests.support.networks import arcs, drawn, ids, names, rows
from tests.support.user import CTRL, MIDDLE, RIGHT, SHIFT


def test_double_click_adds_a_node_and_naming_it_is_the_same_step(computer):
    before, place = computer.network, computer.at(200, 120)
    computer.double_click(place)
    computer.type("<b>Storm & co\n")
    assert (computer.on_scene(computer.box("<b>Storm & co").center()) - place).manhattanLength() <= 2
    computer.press("Ctrl+Z")
    assert computer.network is before


def test_a_name_in_use_is_refused_and_stays_in_edit(computer):
    computer.double_click(computer.title("Light"))
    computer.type("Computer\n")
    assert "already a node named “Computer”" in computer.notice
    computer.type(" lamp\n")
    assert "Computer lamp" in computer.network.names
    computer.press("F2")
    computer.type("Never")
    computer.press("Esc")
    assert computer.selected == {"Computer lamp"}


def test_dragging_from_the_handle_makes_an_arc_or_a_child(computer):
    computer.drag(computer.handle("Malfunction"), computer.title("Light"))
    computer.drag(computer.handle("Computer"), computer.at(600, 720))
    computer.type("Lost work\n")
    assert {"Malfunction>Light", "Computer>Lost work"} <= arcs(computer.network)
    assert len(computer.document.history.done) == 2


def test_a_cycle_is_shown_during_the_drag_and_refused(user):
    user.open(drawn("Rain>Wet>Slip Cat"))
    before = user.network
    user.hold(user.handle("Slip"), user.title("Cat"))
    assert names(before, user.canvas.frame().emphasis.lit) == {"Slip", "Cat"}
    user.hover(user.title("Rain"))
    assert ids(before, "Rain", "Wet") in user.canvas.frame().emphasis.arc_colours
    user.release(user.title("Rain"))
    assert user.network is before and "Rain → Wet → Slip → Rain" in user.notice


def test_either_end_of_an_arc_can_be_moved(computer):
    computer.drag(computer.arc("Malfunction", "Computer", 0.9), computer.title("Light"))
    assert "averaged over the prior of Malfunction" in computer.notice
    computer.drag(computer.arc("Electricity", "Computer", 0.1), computer.title("Malfunction"))
    assert arcs(computer.network) == {"Electricity>Light", "Malfunction>Light", "Malfunction>Computer"}


def test_an_arc_is_selected_reversed_and_deleted(computer):
    computer.click(computer.arc("Electricity", "Light"), button=RIGHT)
    computer.choose("Reverse arc")
    assert "Light>Electricity" in arcs(computer.network) and computer.reads("Computer")[0] == "19.0%"
    computer.press("Del")
    assert rows(computer.network, "Electricity")[0] == pytest.approx([0.1, 0.9])


@pytest.mark.parametrize("start", ["title", "handle", "empty"])
def test_escape_gives_up_a_gesture(computer, start):
    computer.observe("Light", "fails")
    computer.press("Ctrl+Z")
    before, end = computer.network, computer.at(700, 700)
    computer.hold(computer.at(20, 100) if start == "empty" else getattr(computer, start)("Light"), end)
    computer.press("Esc")
    computer.release(end)
    assert computer.network is before and len(computer.document.history.undone) == 1
    assert start == "title" or not computer.selected


def test_undo_in_the_middle_of_a_drag_from_the_undone_node(computer):
    computer.press("N")
    computer.type("Brief\n")
    computer.hold(computer.handle("Brief"), computer.title("Light"))
    computer.press("Ctrl+Z")
    computer.release(computer.title("Light"))
    assert len(computer.network.nodes) == 4 and len(arcs(computer.network)) == 3


def test_a_drag_from_a_state_moves_all_selected_in_one_step(computer):
    computer.drag(computer.at(20, 440), computer.at(900, 700))
    assert computer.selected == {"Light", "Computer"}
    before, start = [computer.box(name) for name in ("Light", "Computer")], computer.state("Light", "works")
    computer.drag(start, start + QPoint(55, 130))
    assert [computer.box(name) for name in ("Light", "Computer")] == [
        box.translated(55, 130) for box in before
    ]
    assert not computer.network.evidence and len(computer.document.history.done) == 1


def test_a_drag_snaps_to_another_node(computer):
    computer.drag(computer.title("Light"), computer.title("Electricity") + QPoint(4, 380))
    assert computer.box("Light").left() == computer.box("Electricity").left()


def test_selection_by_ctrl_click_and_keys(computer):
    computer.select("Light", "Computer", "Malfunction", "Computer")
    assert computer.selected == {"Light", "Malfunction"}
    computer.select("Light")
    computer.press("Ctrl+Right")
    assert computer.selected == {"Computer"}
    left = computer.box("Computer").left()
    computer.press("Right", "Right", "Shift+Left")
    assert computer.box("Computer").left() == left + 23 and len(computer.document.history.done) == 1
    computer.press("Ctrl+A", "Del")
    assert not computer.network.nodes


def test_align_and_distribute(computer):
    computer.select("Light", "Electricity", "Malfunction")
    computer.command("align top")
    computer.command("distribute horiz")
    a, b, c = (computer.box(name) for name in ("Light", "Electricity", "Malfunction"))
    assert a.top() == b.top() == c.top() and b.left() - a.right() == c.left() - b.right()


def test_arrange_is_one_step(computer):
    computer.drag(computer.title("Light"), computer.at(300, 100))
    moved = computer.network
    computer.push("Arrange")
    assert computer.box("Light").top() > computer.box("Electricity").bottom()
    computer.press("Ctrl+Z")
    assert computer.network is moved


def test_pan_by_middle_button_space_and_wheel(computer):
    start, grip = computer.title("Light"), computer.title("Computer")
    computer.drag(grip, grip + QPoint(30, 40), button=MIDDLE)
    QTest.keyPress(computer.window.windowHandle(), Qt.Key_Space)
    computer.drag(grip, grip + QPoint(20, 10))
    QTest.keyRelease(computer.window.windowHandle(), Qt.Key_Space)
    computer.wheel(grip, 0, -100)
    assert computer.title("Light") == start + QPoint(50, -20) and not computer.document.modified
    computer.push("Fit")
    assert computer.title("Light") == start


def test_zoom_keeps_the_point_under_the_cursor(computer):
    point = computer.title("Light")
    computer.wheel(point, 0, 240, CTRL)
    local = QPointF(computer.canvas.viewport().mapFrom(computer.window, point))
    device = QPointingDevice.primaryPointingDevice()
    pinch = QNativeGestureEvent(Qt.ZoomNativeGesture, device, 2, local, local, local, 0.25, QPointF())
    QApplication.sendEvent(computer.canvas.viewport(), pinch)
    assert computer.canvas.camera.scale == pytest.approx(1.44 * 1.25)
    assert (computer.title("Light") - point).manhattanLength() <= 2


def test_far_away_a_click_selects_and_a_double_click_zooms_in(computer):
    seen = {computer.canvas.camera.detail}
    while computer.canvas.camera.detail > Detail.BLOCKS:
        computer.press("Ctrl+-")
        seen.add(computer.canvas.camera.detail)
    computer.double_click(computer.state("Light", "fails"))
    assert seen == set(Detail) and computer.canvas.camera.detail is Detail.FULL
    assert computer.selected == {"Light"} and not computer.network.evidence


def test_notes(computer):
    computer.hover(computer.at(100, 650))
    computer.press("Shift+N")
    computer.type("Ask\nSam")
    computer.press("Esc")
    computer.drag(computer.at(120, 665), computer.at(320, 715))
    (note,) = computer.network.notes.values()
    assert note.text == "Ask\nSam" and computer.on_scene(QPointF(*note.position)).x() in range(293, 308)
    computer.double_click(computer.at(320, 715))
    computer.press("Del", "Esc")
    assert not computer.network.notes


def test_colour_and_compact_names(computer):
    before = computer.window.grab().toImage().pixelColor(spot := computer.title("Light") + QPoint(100, 0))
    computer.click(computer.title("Light"), button=RIGHT)
    computer.choose("Colour", "Yellow")
    assert computer.window.grab().toImage().pixelColor(spot).blue() < before.blue() - 20
    computer.command("show names only")
    assert computer.box("Light").height() < 40 < computer.box("Computer").height()


def test_cut_paste_and_duplicate_keep_tables(computer):
    table = rows(computer.network, "Computer")
    computer.select("Computer")
    computer.press("Ctrl+D")
    assert computer.selected == {"Computer 2"} and rows(computer.network, "Computer 2") == table
    computer.press("Ctrl+X", "Ctrl+V")
    assert computer.network.parents("Computer 2") == ["Electricity", "Malfunction"]
    assert rows(computer.network, "Computer 2") == table


def test_paste_into_another_window(computer):
    computer.select("Electricity", "Computer")
    computer.press("Ctrl+C", "Ctrl+N")
    computer.turn_to(computer.workspace.windows[1])
    computer.press("Ctrl+V")
    assert arcs(computer.network) == {"Electricity>Computer"} and computer.reads("Computer")[0] == "19.0%"
    assert "Malfunction" in computer.notice


def test_an_arc_goes_around_a_node_in_its_way(user):
    network = drawn("A>B>C A>C")
    user.open(
        appearance.place(network, {key: (0.0, 220.0 * i) for i, key in enumerate(ids(network, *"ABC"))})
    )
    scene = user.canvas.scene
    points = curves.points_along(scene.curves)[scene.arcs.index(ids(network, "A", "C"))]
    assert not any(user.box("B").contains(QPointF(*point)) for point in points)
    user.click(user.on_scene(QPointF(*points[12])), SHIFT)
    assert user.document.selection.arc == ids(network, "A", "C")

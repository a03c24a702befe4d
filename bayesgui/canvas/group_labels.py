"""The titles of groups, which keep their size on the screen: on every frame, and from afar on every card."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import groupby
from typing import NamedTuple

from PySide6.QtCore import QPointF, QRectF, QSizeF

from bayesgui.canvas.camera import Camera, Detail
from bayesgui.canvas.cards.group_contents import GroupContents
from bayesgui.canvas.geometry.scene import Scene
from bayesgui.canvas.painting.group_card import GroupRow
from bayesgui.canvas.painting.tools import text_width
from bayesgui.model import Id
from bayesgui.model.groups import FRAME_HEADER, FRAME_MARGIN
from bayesgui.widgets.names import in_two_lines, shortened

TITLE_PIXELS, FAR_PIXELS = 13, 10
FAR_LINE = 12.0
TAB_HEIGHT, _FAR_TAB_HEIGHT = 22.0, 17.0
TAB_PADDING = 8.0
BUTTON_WIDTH = 22.0
# A frame narrower than this on the screen has no title.
_NARROWEST_FRAME = 36
_LEAST_TAB_ROOM = 110
# Past this many, labels would be too crowded to read, and slow to place.
_MOST_LABELS = 120
_LENGTHS = (36, 16, 8)
_LONGEST_FAR_NAME = 18


class GroupLabel(NamedTuple):
    """A title at a `box` of the viewport. A frame's is a tab with a button; a card's may list `results`."""

    key: Id
    box: QRectF
    title: tuple[str, ...]
    results: tuple[str, ...] = ()
    is_tab: bool = False

    @property
    def button(self) -> QRectF:
        """The part of a tab that closes its group."""
        return self.box.adjusted(self.box.width() - BUTTON_WIDTH * self.box.height() / TAB_HEIGHT, 0, 0, 0)


def group_labels(
    scene: Scene, camera: Camera, size: QSizeF, contents: GroupContents, most: int = _MOST_LABELS
) -> list[GroupLabel]:
    """Return the labels in a view, for at `most` this many frames and as many cards. None covers another."""
    if not scene.network.groups:
        return []
    view = QRectF(QPointF(), size)
    transform = camera.transform
    labels: list[GroupLabel] = []
    for key in scene.frames_in(camera.visible(size))[:most]:
        frame = transform.mapRect(scene.rect(key))
        tab = _tab(key, scene.network.groups[key].title, frame, camera, view, labels)
        if tab:
            labels.append(tab)
    if camera.detail > Detail.NAMES:
        return labels
    titles = tuple(group.title for group in scene.network.groups.values())
    cards = {key: transform.mapRect(scene.rect(key)) for key in scene.cards_in(camera.visible(size))[:most]}
    placed = {label.key: label for label in labels}
    boxes = {label.key: label.box for label in labels}
    # Every card gets its title before any takes more room for its results.
    for options_of in (_far_titles, _far_results):
        for key, card in cards.items():
            for label in options_of(key, card, contents, titles):
                in_the_way = filter(label.box.intersects, boxes.values())
                if all(box is boxes.get(key) for box in in_the_way):  # It may cover its own earlier label.
                    boxes[key] = label.box
                    placed[key] = label
                    break
    return list(placed.values())


def _tab(
    key: Id, title: str, frame: QRectF, camera: Camera, view: QRectF, earlier: list[GroupLabel]
) -> GroupLabel | None:
    """Return a frame's title. It stays in view while the frame does, after those of the frames around it."""
    if frame.width() < _NARROWEST_FRAME:
        return None
    scale = camera.scale
    height = TAB_HEIGHT if camera.detail > Detail.NAMES else _FAR_TAB_HEIGHT
    needed = (
        (text_width(title[:200], TITLE_PIXELS, True) + 1.5 * TAB_PADDING + BUTTON_WIDTH) * height / TAB_HEIGHT
    )
    width = round(min(needed, max(frame.width() - 12 * scale, _LEAST_TAB_ROOM), view.width() / 2))
    # From afar the frame's own bar is too low, so the tab sticks out above it and covers no member.
    bottom = frame.top() + min((FRAME_HEADER + FRAME_MARGIN / 2) * scale, height + 8)
    top = min(max(bottom - height, view.top() + 4), frame.bottom() - height)
    left = min(max(frame.left() + 6 * scale, view.left() + 4), max(frame.right() - width, frame.left()))
    box = QRectF(round(left), round(top), width, height)
    while covered := [other.box.right() for other in earlier if other.box.intersects(box)]:
        box.moveLeft(max(covered) + 4)
        if box.left() + BUTTON_WIDTH > frame.right():
            return None
    return GroupLabel(key, box, (title,), is_tab=True)


def _far_titles(
    key: Id, card: QRectF, contents: GroupContents, titles: tuple[str, ...]
) -> Iterator[GroupLabel]:
    """Yield the labels with a closed group's title alone, the fullest first."""
    shortenings = (shortened(titles, length)[contents.card(key).title][:60] for length in _LENGTHS)
    for title, _ in groupby(shortenings):  # A short title comes out the same at several lengths.
        lines = (title,) if text_width(title, FAR_PIXELS, True) + 8 <= card.width() else in_two_lines(title)
        yield _far_label(key, card, lines, ())


def _far_results(
    key: Id, card: QRectF, contents: GroupContents, titles: tuple[str, ...]
) -> Iterator[GroupLabel]:
    """Yield the labels with a closed group's findings and watched beliefs too, the fullest first."""
    rows = [row for row in contents.card(key).rows if row.figure]
    if not rows:
        return
    title = next(_far_titles(key, card, contents, titles)).title
    for length in (_LONGEST_FAR_NAME, _LONGEST_FAR_NAME // 2):
        names = shortened(tuple(row.name for row in rows), length)
        results = tuple(_far_result(row, names[row.name]) for row in rows)
        yield _far_label(key, card, title, results)
    if len(results) == 1:
        yield _far_label(key, card, title, in_two_lines(results[0]))


def _far_result(row: GroupRow, name: str) -> str:
    if row.is_finding:
        return f"{name}: {row.figure[:_LONGEST_FAR_NAME]}"
    return f"{row._replace(name=name, state=row.state[:_LONGEST_FAR_NAME]).subject} {row.figure}"


def _far_label(key: Id, card: QRectF, title: tuple[str, ...], results: tuple[str, ...]) -> GroupLabel:
    box = QRectF(QPointF(), _far_size(title, results).expandedTo(card.size()))
    box.moveCenter(card.center())
    return GroupLabel(key, QRectF(box.toRect()), title, results)


@lru_cache(maxsize=1000)
def _far_size(title: tuple[str, ...], results: tuple[str, ...]) -> QSizeF:
    widths = [text_width(line, FAR_PIXELS, True) for line in title]
    widths += [text_width(line, FAR_PIXELS) for line in results]
    return QSizeF(max(widths) + 10, FAR_LINE * len(widths) + 8)

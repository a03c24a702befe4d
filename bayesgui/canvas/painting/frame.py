"""One frame of the canvas, from back to front."""

from collections.abc import Set
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, QSizeF
from PySide6.QtGui import QColor, QPainter, QPen, QTransform

from bayesgui.canvas.camera import Camera, Detail
from bayesgui.canvas.cards.contents import CardContents
from bayesgui.canvas.cards.group_contents import GroupContents
from bayesgui.canvas.cards.motion import BarMotion
from bayesgui.canvas.geometry.scene import Scene
from bayesgui.canvas.group_labels import GroupLabel
from bayesgui.canvas.overview.painter import Overview
from bayesgui.canvas.overview.tints import LEVELS
from bayesgui.canvas.painting.arc_styles import ArcStyles
from bayesgui.canvas.painting.arcs import Stroke, paint_arcs
from bayesgui.canvas.painting.captions import paint_captions
from bayesgui.canvas.painting.card import Card
from bayesgui.canvas.painting.card_cache import CardCache, paint_directly
from bayesgui.canvas.painting.cards import paint_card
from bayesgui.canvas.painting.emphasis import Emphasis
from bayesgui.canvas.painting.group_card import GroupCard, paint_group_card
from bayesgui.canvas.painting.groups import paint_block, paint_frame, paint_label, paint_title
from bayesgui.canvas.painting.legend import paint_legend
from bayesgui.canvas.painting.links import link_shapes, paint_link_lines, paint_link_names
from bayesgui.canvas.painting.notes import paint_note
from bayesgui.canvas.painting.pointed import paint_pointed
from bayesgui.canvas.painting.step_columns import paint_step_columns
from bayesgui.canvas.painting.tools import CENTRE, pill, pill_rect, write
from bayesgui.canvas.targets import HANDLE_RADIUS, Target, handle_centres, handle_unit
from bayesgui.canvas.versions.marks import VersionMarks
from bayesgui.canvas.versions.painting import paint_ghosts, paint_halos, paint_signs
from bayesgui.document import Document
from bayesgui.document.editing import learning_jobs
from bayesgui.document.jobs import Steps, at_once
from bayesgui.document.selection import Item
from bayesgui.model import Id
from bayesgui.widgets.theme import theme

_FADED_OPACITY = 0.5
_GRID = 24.0
# Badges and tags stick out of a box by up to this much, so a box just out of view is painted too.
_OVERHANG = 40
_GLOW_WIDTH = 11.0
# In a large image, one long arc takes milliseconds.
_ARCS_PER_STEP = 4


@dataclass
class Frame:
    """All that is needed to paint the canvas once."""

    document: Document
    scene: Scene
    camera: Camera
    size: QSizeF
    emphasis: Emphasis
    styles: ArcStyles
    contents: CardContents
    hover: Target
    groups: GroupContents
    group_labels: list[GroupLabel]
    # Without these the frame is for export: exact, still, and without the things that serve editing.
    pictures: CardCache | None = None
    motion: BarMotion | None = None  # It is also None while the bars are at rest.
    handles: bool = False
    overview: Overview | None = None  # From afar, it stands in for the cards.
    version_marks: VersionMarks | None = None

    @property
    def _is_on_screen(self) -> bool:
        return self.pictures is not None

    @property
    def _ground(self) -> QColor:
        return QColor(theme().canvas if self._is_on_screen else theme().surface)

    def paint(self, painter: QPainter) -> None:
        """Paint the frame, and leave the painter in scene coordinates."""
        at_once(self.painting(painter))

    def painting(self, painter: QPainter) -> Steps[None]:
        """Paint the frame a little at a time. For export, the ground must have been painted already."""
        self._paint_background(painter)
        painter.setTransform(self.camera.transform)
        scale = self.camera.scale
        view = self.camera.visible(self.size)
        area = view.adjusted(-_OVERHANG, -_OVERHANG, _OVERHANG, _OVERHANG)
        keys = self.scene.keys_in(area)
        notes = self.scene.network.notes
        selected = self.document.selection.items
        if self.scene.is_unrolled:
            paint_step_columns(painter, self.scene, self.document.in_view.step, scale)
        for key in self.scene.frames_in(area):
            colour = self.scene.network.groups[key].colour
            paint_frame(painter, self.scene.rect(key), colour, self._rim(key), scale)
        for key in keys:
            if key in notes:
                paint_note(painter, self.scene.rect(key), notes[key].text, key in selected)
        if self.version_marks:
            paint_halos(painter, self.version_marks, self.camera, area)
        yield from self._paint_arcs(painter, area)
        if self.version_marks and self.version_marks.ghosts:
            paint_ghosts(painter, self.version_marks.ghosts, self.camera, area)
        links = self.emphasis.links
        shapes = link_shapes(self.scene, links, view, scale)
        paint_link_lines(painter, links, shapes, scale)
        if self.overview:
            self._paint_group_blocks(painter, area)
            self.overview.paint(painter, self.scene, self.camera, area)
        else:
            yield from self._paint_cards(painter, [key for key in keys if key not in notes])
            self._paint_tags(painter, keys)
            paint_link_names(painter, links, shapes, scale)
        self._paint_group_labels(painter)
        if self.version_marks:
            labels = self.overview.label_boxes(self.scene, self.camera) if self.overview else {}
            paint_signs(painter, self.version_marks, self.camera, area, labels)
        self._paint_legend(painter)
        if self.handles:
            self._paint_handles(painter)
            self._paint_pointed(painter)
            self._paint_close_up(painter)

    def card(self, key: Id) -> Card:
        """Return a node's card as it looks in this frame, with its rim, its hover and any moving bars."""
        hovered = self.hover.state if self.hover.key == key else None
        rim = self._rim(key)
        card = self.contents.card(key)
        if rim is not None or hovered is not None:
            card = card._replace(rim=rim, hovered=hovered)
        if self.motion is None or card.hidden or card.quantity:
            return card
        moving = self.motion.lengths(self.contents.shown.in_view.node(key))
        return card if moving is None else card._replace(lengths=tuple(moving.tolist()))

    def group_card(self, key: Id) -> GroupCard:
        """Return a group's card as it looks in this frame, with its rim and from afar its tint."""
        card = self.groups.card(key)._replace(rim=self._rim(key))
        if self.overview and self.overview.tints and key in self.scene.places:
            levels = [self.overview.tints.get(node, 0) for node in self.groups.nodes_in(key)]
            return card._replace(tint=max(levels, default=0) / LEVELS)
        return card

    @cached_property
    def _selected(self) -> Set[Item]:
        """The selection, in which a closed group's card stands for what is inside it."""
        if self.scene.hidden:
            return set(map(self.scene.shown_as, self.document.selection.boxes))
        return self.contents.shown.selected

    def _rim(self, key: Id) -> str | None:
        """Return the colour of a card's or a frame's rim, if it is emphasised or selected."""
        if key in self.emphasis.rims:
            return self.emphasis.rims[key]
        return theme().accent if key in self._selected else None

    def _faded(self, key: Id) -> bool:
        if self.contents.shown.guess(key):  # The class is looking at it.
            return False
        return self.emphasis.lit is not None and key not in self.emphasis.lit and key != self.hover.key

    def _paint_background(self, painter: QPainter) -> None:
        """Paint what lies behind the scene, and turn on antialiasing, which would blur the grid."""
        if self._is_on_screen:
            painter.fillRect(QRectF(QPointF(), self.size), self._ground)
        if self._is_on_screen and self.camera.detail is Detail.FULL:
            self._paint_grid(painter)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        if self._is_on_screen and not self.scene.keys and not self.scene.frames:
            self._paint_invitation(painter)

    def _paint_grid(self, painter: QPainter) -> None:
        step = _GRID * self.camera.scale
        xs = np.arange(self.camera.x % step, self.size.width(), step)
        ys = np.arange(self.camera.y % step, self.size.height(), step)
        painter.setPen(QPen(QColor(theme().rim), 0))
        painter.drawPointsNp(np.tile(xs, len(ys)), ys.repeat(len(xs)))  # type: ignore[arg-type]

    def _paint_invitation(self, painter: QPainter) -> None:
        """On an empty canvas, say how to begin, or that a network is being learned."""
        line = QRectF(20, self.size.height() / 2 - 50, self.size.width() - 40, 34)
        learning = [job for job in self.document.jobs.pending if job.lane == learning_jobs.LANE]
        if learning and learning[0].label:
            write(painter, line, f"{learning[0].label}…", theme().text, 20, CENTRE, bold=True)
            return
        write(painter, line, "Double-click anywhere to add a node", theme().text, 20, CENTRE, bold=True)
        hint = "Then drag from the + on its rim to draw an arc. Or drop a network or a spreadsheet here."
        write(painter, line.translated(0, 34), hint, theme().muted, 14, CENTRE)

    def _paint_arcs(self, painter: QPainter, area: QRectF) -> Steps[None]:
        shapes = self.scene.curves
        near = self.scene.arcs_near(area)
        places_of = self.scene.arc_places
        if glowing := [places_of[arc] for arc in self.emphasis.glowing if arc in places_of]:
            paint_arcs(
                painter, shapes[glowing], Stroke(theme().glow, _GLOW_WIDTH), self.camera.scale, heads=False
            )
        # On the screen a batch stays whole, since its size decides whether hairlines will do.
        most = max(len(near), 1) if self._is_on_screen else _ARCS_PER_STEP
        for stroke, heads, places in self.styles.batches:
            shown = np.intersect1d(places, near, assume_unique=True)
            for first in range(0, len(shown), most):
                some = shapes[shown[first : first + most]]
                paint_arcs(painter, some, stroke, self.camera.scale, heads, hurried=self._is_on_screen)
                yield
        selected = self.document.selection.arc if self.handles else None
        paint_captions(
            painter, self.scene, self.styles, set(near.tolist()), area, self._is_on_screen, selected
        )

    def _paint_cards(self, painter: QPainter, keys: list[Id]) -> Steps[None]:
        transform = self.camera.transform
        ground = self._ground
        painter.save()
        painter.setTransform(QTransform())
        if self.pictures:
            self.pictures.begin_frame(self.camera, painter.device().devicePixelRatioF())
        corners = self.scene.boxes[[self.scene.places[key] for key in keys], :2].tolist()
        for key, (x, y) in zip(keys, corners, strict=True):
            faded = self._faded(key)
            if faded and key not in self.scene.network.nodes.utilities:
                # The ground goes behind the card, so that arcs do not show through it.
                inside = self.scene.rect(key).adjusted(3, 3, -3, -3)
                painter.fillRect(transform.mapRect(inside).toRect(), ground)
                painter.setOpacity(_FADED_OPACITY)
            card = self.group_card(key) if key in self.scene.network.groups else self.card(key)
            if self.pictures:
                self.pictures.paint(painter, key, card, (x, y))
            else:
                paint_directly(painter, card, (x, y), self.camera)
            if faded:
                painter.setOpacity(1.0)
            yield
        painter.restore()

    def _paint_group_blocks(self, painter: QPainter, area: QRectF) -> None:
        labelled = {label.key for label in self.group_labels}
        for key in self.scene.cards_in(area):
            if key not in labelled:
                paint_block(painter, self.scene.rect(key), self.group_card(key))

    def _paint_group_labels(self, painter: QPainter) -> None:
        painter.save()
        painter.setTransform(QTransform())
        for label in self.group_labels:
            if self._is_on_screen:
                painter.setOpacity(_FADED_OPACITY if not label.is_tab and self._faded(label.key) else 1.0)
                is_button_hovered = self.hover.on_close_button and self.hover.key == label.key
                paint_label(painter, label, self.group_card(label.key), is_button_hovered)
            else:
                paint_title(painter, label)
        painter.restore()

    def _paint_tags(self, painter: QPainter, keys: list[Id]) -> None:
        pixels = round(max(11, 8 / self.camera.scale))
        has_time = self.document.network.nodes.has_time
        for key in keys:
            if key in self.emphasis.tags:
                text, colour = self.emphasis.tags[key]
                box = self.scene.tag_place(key, pill_rect(text, pixels))
                pill(painter, box, text, colour, pixels, hollow=self._faded(key))
            elif has_time and key in self.scene.network.nodes and self.contents.card(key).timing:
                text = self.contents.card(key).timing
                box = self.scene.tag_place(key, pill_rect(text, pixels - 1))
                pill(painter, box, text, theme().muted, pixels - 1, hollow=True)

    def _paint_legend(self, painter: QPainter) -> None:
        painter.setTransform(QTransform())
        paint_legend(painter, self.emphasis.legend, self.size.height())
        painter.setTransform(self.camera.transform)

    def _paint_handles(self, painter: QPainter) -> None:
        """Paint a + on the selected node and on the hovered one, and a ring at each end of a selected arc."""
        if self.overview or self.scene.is_unrolled:
            return
        selected = self.document.node
        sides = {selected.id: 0} if selected and selected.id in self.scene.places else {}
        if self.hover.key is not None and self.hover.key in self.scene.network.nodes:
            sides[self.hover.key] = self.hover.side
        unit = handle_unit(self.camera)
        painter.setPen(QPen(QColor(theme().accent), 1.6 * unit))
        painter.setBrush(QColor(theme().surface))
        for key, side in sides.items():
            centre = handle_centres(self.scene, self.camera, key)[side]
            painter.drawEllipse(centre, HANDLE_RADIUS * unit, HANDLE_RADIUS * unit)
            arms = (QPointF(4 * unit, 0), QPointF(0, 4 * unit))
            painter.drawLines([QLineF(centre - arm, centre + arm) for arm in arms])
        arc = self.document.selection.arc
        if arc and self.scene.is_alone(arc):
            for end in self.scene.arc_ends(arc):
                painter.drawEllipse(end, 5 * unit, 5 * unit)
            if self.scene.can_bend(arc):
                painter.setBrush(QColor(theme().accent))
                painter.drawEllipse(self.scene.arc_middle(arc), 3.5 * unit, 3.5 * unit)

    def _paint_pointed(self, painter: QPainter) -> None:
        hover = self.hover
        if hover.key in self.scene.places and (hover.value is not None or hover.step is not None):
            paint_pointed(painter, self.scene, hover, self.contents.card(hover.key))

    def _paint_close_up(self, painter: QPainter) -> None:
        """From far away, paint the card under the pointer at full size beside it."""
        key = self.hover.key
        network = self.scene.network
        if self.camera.detail >= Detail.LARGE_PRINT or key not in self.scene.places or key in network.notes:
            return
        card = self.group_card(key) if key in network.groups else self.card(key)
        small = self.camera.transform.mapRect(self.scene.rect(key))
        fits_right = small.right() + card.width + 24 < self.size.width()
        x = small.right() + 16 if fits_right else small.left() - card.width - 16
        y = max(min(small.top(), self.size.height() - card.height - 8), 8)
        painter.save()
        painter.resetTransform()
        painter.translate(round(x), round(y))
        if isinstance(card, GroupCard):
            paint_group_card(painter, card, Detail.FULL, 1.0)
        else:
            paint_card(painter, card, Detail.FULL, 1.0)
        painter.restore()

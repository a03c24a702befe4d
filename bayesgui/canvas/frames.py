"""Makes each frame, reusing from the last whatever has not changed."""

from collections.abc import Callable

from PySide6.QtCore import QObject, QSizeF, QTimer
from PySide6.QtWidgets import QWidget

from bayesgui.canvas.camera import Camera, Detail
from bayesgui.canvas.cards.contents import CardContents
from bayesgui.canvas.cards.courses import Courses
from bayesgui.canvas.cards.group_contents import GroupContents
from bayesgui.canvas.cards.motion import BarMotion
from bayesgui.canvas.geometry.scene import Scene
from bayesgui.canvas.gestures.gesture import Gesture
from bayesgui.canvas.group_labels import GroupLabel, group_labels
from bayesgui.canvas.overview.painter import Overview
from bayesgui.canvas.painting.arc_styles import ArcStyles, arc_styles
from bayesgui.canvas.painting.card_cache import CardCache
from bayesgui.canvas.painting.emphasis import Emphasis, emphasis_inputs, emphasis_of
from bayesgui.canvas.painting.frame import Frame
from bayesgui.canvas.painting.through_groups import as_shown
from bayesgui.canvas.shown import Shown
from bayesgui.canvas.targets import Target
from bayesgui.canvas.versions.marks import VersionMarks
from bayesgui.document import Document
from bayesgui.document.memo import Memo
from bayesgui.model import Arc

# A zoom counts as over after this long, and the cards are then painted sharply again.
_ZOOM_PAUSE_MS = 120
# Labels that were placed at one scale will do for one that is up to this many times larger or smaller.
_STALE_ZOOM = 1.5
_View = tuple[Scene | None, Camera, QSizeF]


class Frames(QObject):
    """Keeps what is slow to work out from one frame to the next, and repaints while bars move."""

    def __init__(self, document: Document, viewport: QWidget, shown: Callable[[], Shown]) -> None:
        super().__init__(viewport)
        self._document = document
        self._viewport = viewport
        self._shown = shown
        self._courses = Memo[Courses]()
        self._motion = BarMotion(self)
        self._pictures = CardCache()
        self._emphasis = Memo[Emphasis]()
        self._compared_emphasis = Memo[Emphasis]()
        self._shown_emphasis = Memo[Emphasis]()
        self._styles = Memo[ArcStyles]()
        self._contents = Memo[CardContents]()
        self._groups = Memo[GroupContents]()
        self._group_labels = Memo[list[GroupLabel]]()
        self._size = QSizeF()
        self._scale = 1.0
        self._zoom_timer = QTimer(self, singleShot=True, interval=_ZOOM_PAUSE_MS)
        self._zoom_timer.timeout.connect(self._repaint)
        self.overview: Overview | None = None  # It is that of the last frame.
        self._overview = Memo[Overview]()
        self._view: _View = None, Camera(), QSizeF()
        self._labelled_view: _View = self._view
        self._rest_timer = QTimer(self, singleShot=True, interval=_ZOOM_PAUSE_MS)
        self._rest_timer.timeout.connect(self._repaint)
        self._motion.valueChanged.connect(self._repaint)
        self._motion.finished.connect(self._repaint)
        document.changed.connect(self._follow)
        document.findings_answered.connect(self._follow)

    def frame(
        self,
        scene: Scene,
        camera: Camera,
        size: QSizeF,
        hover: Target,
        gesture: Gesture | None,
        marks: VersionMarks | None,
    ) -> Frame:
        """Return the frame to paint now. `gesture` is the one that is being dragged, if any."""
        document = self._document
        if camera.scale != self._scale:
            self._scale = camera.scale
            self._zoom_timer.start()
        self._pictures.zooming = self._zoom_timer.isActive()
        emphasis = gesture.emphasis() if gesture else None
        if emphasis is None:
            emphasis = self._documents_emphasis(marks)
        emphasis = self._as_shown(emphasis, scene)
        contents = self.card_contents()
        self.overview = None
        if camera.detail <= Detail.NAMES:
            self.overview = self._overview_of(scene, contents, emphasis, camera, size)
        return Frame(
            document,
            scene,
            camera,
            size,
            emphasis,
            styles=self._arc_styles(scene, emphasis, hover.arc, camera.detail),
            contents=contents,
            hover=hover,
            groups=self.groups(scene),
            group_labels=self.group_labels(scene, camera, size),
            pictures=self._pictures,
            motion=self._motion if self._motion.is_running else None,
            handles=gesture is None,
            overview=self.overview,
            version_marks=marks,
        )

    def groups(self, scene: Scene) -> GroupContents:
        contents = self.card_contents()
        inputs = contents, scene.places, self._document.network.watched
        return self._groups.get(inputs, lambda: GroupContents(self._document, contents))

    def group_labels(self, scene: Scene, camera: Camera, size: QSizeF) -> list[GroupLabel]:
        groups = self.groups(scene)
        if size != self._size:  # A memo goes by identity, so an equal size must not replace the old one.
            self._size = size
        inputs = scene, camera, self._size, groups
        return self._group_labels.get(inputs, lambda: group_labels(scene, camera, size, groups))

    def card_contents(self) -> CardContents:
        document = self._document
        shown = self._shown()
        courses = self._courses.get(Courses.inputs(document), lambda: Courses(document))
        inputs = shown, *CardContents.inputs(document)
        return self._contents.get(inputs, lambda: CardContents(document, shown, courses))

    def _documents_emphasis(self, marks: VersionMarks | None) -> Emphasis:
        document = self._document
        shown = self._shown()
        inputs = shown, *emphasis_inputs(document)
        emphasis = self._emphasis.get(inputs, lambda: emphasis_of(document, shown.in_view))
        if marks is None:
            return emphasis
        # A drag makes new marks at each step, and changes none of their words.
        compared = emphasis, marks.differences, marks.scene.places
        return self._compared_emphasis.get(compared, lambda: marks.added_to(emphasis, document))

    def _as_shown(self, emphasis: Emphasis, scene: Scene) -> Emphasis:
        return self._shown_emphasis.get((emphasis, scene.places), lambda: as_shown(emphasis, scene))

    def _overview_of(
        self, scene: Scene, contents: CardContents, emphasis: Emphasis, camera: Camera, size: QSizeF
    ) -> Overview:
        """Return the labels for a far view. While it moves they are kept, and once it rests placed anew."""
        document = self._document
        if (scene, camera, size) != self._view:
            self._view = scene, camera, size
            self._rest_timer.start()
        is_much_changed = not 1 / _STALE_ZOOM < camera.scale / self._labelled_view[1].scale < _STALE_ZOOM
        if is_much_changed or not self._rest_timer.isActive():
            self._labelled_view = self._view
        inputs = (
            self._labelled_view,
            scene.keys,
            contents,
            emphasis,
            document.selection,
            document.network.watched,
        )
        taken = [label.box for label in self.group_labels(scene, camera, size)]
        return self._overview.get(
            inputs, lambda: Overview(document, scene, contents, emphasis, camera, size, taken)
        )

    def _arc_styles(self, scene: Scene, emphasis: Emphasis, hovered: Arc | None, detail: Detail) -> ArcStyles:
        network = self._document.network
        selection = self._document.selection
        shown = self._shown()
        inputs = (emphasis, shown, network.undirected, selection, hovered, detail, scene.arcs)
        return self._styles.get(
            inputs, lambda: arc_styles(scene, emphasis, shown, {*shown.selected, hovered}, detail)
        )

    def _follow(self) -> None:
        self._motion.follow(self._document.answer)

    def _repaint(self) -> None:
        self._viewport.update()

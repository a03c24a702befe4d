"""Which of your cards and arcs a comparison marks, and with what words."""

from dataclasses import replace
from functools import cached_property

from PySide6.QtCore import QPointF, QRectF

from bayesgui.analysis.versions.difference import Change
from bayesgui.analysis.versions.differences import Differences
from bayesgui.canvas.geometry.scene import Scene
from bayesgui.canvas.painting.emphasis import Emphasis
from bayesgui.canvas.versions.ghosts import MOST_GHOSTS, Ghosts
from bayesgui.document import Document
from bayesgui.document.other_version import Theirs
from bayesgui.document.version_signs import SIGNS, TONES, signed_label
from bayesgui.model import Arc, Id
from bayesgui.widgets.theme import theme

_MOST_ASPECTS = 2
_LEGEND_SHARE = 0.07


def colour_of(change: Change) -> str:
    colour: str = getattr(theme(), TONES[change])
    return colour


class VersionMarks:
    """The marks for one scene. They may be a moment behind the network, so they name only what it has."""

    def __init__(self, scene: Scene, differences: Differences, theirs: Theirs) -> None:
        self.scene = scene
        self.differences = differences
        self.theirs = theirs
        # The focus view and the unrolled view have layouts of their own, in which a ghost has no place.
        self.ghosts = Ghosts(scene, differences, theirs.network) if scene.only is None else None

    @staticmethod
    def of(document: Document, scene: Scene, earlier: "VersionMarks | None" = None) -> "VersionMarks | None":
        """Return the marks of the document's comparison, if any. `earlier` ones are kept if they hold."""
        theirs, differences = document.other_version.theirs, document.other_version.differences.value
        if theirs is None or differences is None:
            return None
        if earlier and earlier.scene is scene and earlier.differences is differences:
            return earlier
        return VersionMarks(scene, differences, theirs)

    def bounds(self) -> QRectF:
        """Return the rectangle around the drawing and the ghosts."""
        return self.scene.bounds() | self.ghosts.bounds() if self.ghosts else self.scene.bounds()

    def bounds_with_legend(self) -> QRectF:
        """Return the bounds with room below, so that a picture's legend covers nothing."""
        bounds = self.bounds()
        return bounds.adjusted(0, 0, 0, _LEGEND_SHARE * bounds.height())

    def tip_at(self, point: QPointF) -> str:
        """Return the tooltip of the ghost at a point of the scene, if there is one."""
        key = self.ghosts.key_at(point) if self.ghosts else None
        if key is None:
            return ""
        return f"Only {self.theirs.file_name} has “{self.differences.pairing.theirs[key].label}”."

    @cached_property
    def _tags(self) -> dict[Id, tuple[str, Change]]:
        """The words on each of your drawn nodes."""
        tags = {}
        for key, aspects in self.differences.aspects.items():
            words = ["parents" if aspect == "arc" else aspect for aspect in aspects]
            if len(words) > _MOST_ASPECTS:
                words[_MOST_ASPECTS:] = ["…"]
            tags[key] = f"{SIGNS[Change.CHANGED]} {', '.join(words)}", Change.CHANGED
        for difference in self.differences.found:
            if difference.aspect == "node" and difference.node is not None:
                tags[difference.node] = signed_label(Change.ONLY_YOURS), Change.ONLY_YOURS
        return tags

    @cached_property
    def boxes(self) -> dict[Id, Change]:
        """The marked cards. A closed group is marked for what is inside it."""
        marked: dict[Id, Change] = {}
        for key, (_, change) in self._tags.items():
            if key in self.scene and not self.scene.is_unrolled:
                card = self.scene.shown_as(key)
                marked[card] = change if card == key else Change.CHANGED
        return marked

    @cached_property
    def arcs(self) -> dict[Arc, Change]:
        """Your arcs that they lack, or have the other way round."""
        if self.scene.is_unrolled:
            return {}
        found = self.differences.found
        return {each.arc: each.change for each in found if each.arc and each.arc in self.scene.arc_places}

    def added_to(self, emphasis: Emphasis, document: Document) -> Emphasis:
        """Return an emphasis with the tags and the arcs' colours, and a word on any missing ghosts."""
        tags = dict(emphasis.tags)
        for drawn, (text, change) in self._tags.items():
            if drawn in document.network.nodes:
                key = document.in_view.copy(drawn) if self.scene.is_unrolled else drawn
                other, colour = tags.get(key, ("", colour_of(change)))
                tags[key] = " · ".join(filter(None, [text, other])), colour
        colours = {arc: colour_of(change) for arc, change in self.arcs.items()}
        legend = list(emphasis.legend)
        if self.ghosts and self.ghosts.left_out:
            legend.append((f"Only the first {MOST_GHOSTS} ghosts are drawn", colour_of(Change.ONLY_THEIRS)))
        return replace(emphasis, tags=tags, arc_colours={**colours, **emphasis.arc_colours}, legend=legend)

    def legend(self) -> list[tuple[str, str]]:
        """Return the legend for a picture. The window's is above the canvas, where it covers no card."""
        changes = {change for _, change in self._tags.values()} | set(self.arcs.values())
        if self.ghosts and (self.ghosts.boxes or self.ghosts.curves):
            changes.add(Change.ONLY_THEIRS)
        entries = [(signed_label(change), colour_of(change)) for change in Change if change in changes]
        return [(f"Theirs: {self.theirs.file_name}", theme().muted), *entries]

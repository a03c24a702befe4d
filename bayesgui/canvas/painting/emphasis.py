"""What stands out on the canvas, and what fades."""

from collections.abc import Mapping, Set
from dataclasses import dataclass, field

from bayesgui.analysis.highlights import Highlight, Role
from bayesgui.model import Arc, Id
from bayesgui.widgets.theme import theme

_TONES = {
    Role.PARENT: "purple",
    Role.CHILD: "green",
    Role.CO_PARENT: "orange",
    Role.CONNECTED: "green",
    Role.SEPARATED: "muted",
}


@dataclass(frozen=True)
class Emphasis:
    """With `lit` set, all other nodes fade, and so do the arcs outside `arcs`."""

    lit: Set[Id] | None = None
    arcs: Set[Arc] = frozenset()
    rims: Mapping[Id, str] = field(default_factory=dict)
    tags: Mapping[Id, tuple[str, str]] = field(default_factory=dict)  # text and colour
    arc_colours: Mapping[Arc, str] = field(default_factory=dict)
    hidden_arc: Arc | None = None


def emphasis_of(highlight: Highlight) -> Emphasis:
    colours = theme()
    tags = {
        key: (" · ".join(role.value for role in roles), getattr(colours, _TONES[roles[0]]))
        for key, roles in highlight.roles.items()
        if roles[0] in _TONES
    }
    rims = {key: colour for key, (_, colour) in tags.items() if key in highlight.lit}
    return Emphasis(highlight.lit or None, highlight.arcs, rims, tags)

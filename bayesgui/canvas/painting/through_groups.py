"""Emphasis on what is out of sight, moved to the cards and bundles that stand for it."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import TypeVar

from bayesgui.analysis.causes import CauseLink
from bayesgui.canvas.geometry.scene import Scene
from bayesgui.canvas.painting.emphasis import Emphasis
from bayesgui.model import Arc, Id
from bayesgui.widgets.theme import theme

Value = TypeVar("Value")

_MOST_TAGS = 2


def as_shown(emphasis: Emphasis, scene: Scene) -> Emphasis:
    """Return an emphasis that names only the scene's own `keys` and `arcs`."""
    if scene.shows_all:
        return emphasis
    # The last value for a bundle wins, so a bundle is as wide as its strongest arc.
    widths = dict(sorted(emphasis.widths.items(), key=lambda item: item[1]))
    return replace(
        emphasis,
        lit=None if emphasis.lit is None else _on_boxes(dict.fromkeys(emphasis.lit), scene).keys(),
        arcs=_bundles_with(emphasis.arcs, scene),
        rims=_on_boxes(emphasis.rims, scene),
        tags=_tags(emphasis.tags, scene),
        arc_colours=_on_bundles(emphasis.arc_colours, scene),
        captions={arc: caption for arc, caption in emphasis.captions.items() if scene.is_alone(arc)},
        glowing=_bundles_with(emphasis.glowing, scene),
        headless={arc for arc in emphasis.headless if scene.is_alone(arc)},
        links=_links(emphasis.links, scene),
        widths=_on_bundles(widths, scene),
    )


def _on_boxes(values: Mapping[Id, Value], scene: Scene) -> dict[Id, Value]:
    return {scene.shown_as(key): value for key, value in values.items() if key in scene}


def _on_bundles(values: Mapping[Arc, Value], scene: Scene) -> dict[Arc, Value]:
    places = scene.arc_places
    return {scene.arcs[places[arc]]: value for arc, value in values.items() if arc in places}


def _bundles_with(arcs: Iterable[Arc], scene: Scene) -> set[Arc]:
    return set(_on_bundles(dict.fromkeys(arcs), scene))


def _tags(tags: Mapping[Id, tuple[str, str]], scene: Scene) -> dict[Id, tuple[str, str]]:
    """Return the tags of the cards in sight, and for each closed group a summary of the tags inside it."""
    shown = {key: tag for key, tag in tags.items() if key in scene.places}
    inside = defaultdict(list)
    for key, tag in tags.items():
        if key in scene and key not in scene.places:
            inside[scene.shown_as(key)].append(tag)
    for group, found in inside.items():
        texts = list(dict.fromkeys(text for text, _ in found))
        if len(texts) > _MOST_TAGS:
            texts[_MOST_TAGS:] = ["…"]
        colours = {colour for _, colour in found}
        shown[group] = f"inside: {' · '.join(texts)}", colours.pop() if len(colours) == 1 else theme().text
    return shown


def _links(links: Sequence[CauseLink], scene: Scene) -> list[CauseLink]:
    """Return the links whose ends are on different cards, with one of each relation for a pair of cards."""
    shown = {}
    for link in links:
        if not all(key in scene for key in (link.cause.node, link.rival.node, link.effect)):
            continue
        cause, rival = scene.shown_as(link.cause.node), scene.shown_as(link.rival.node)
        if cause == rival:
            continue
        shown[frozenset((cause, rival)), link.relation] = replace(
            link,
            cause=link.cause._replace(node=cause),
            rival=link.rival._replace(node=rival),
            effect=scene.shown_as(link.effect),
        )
    return list(shown.values())

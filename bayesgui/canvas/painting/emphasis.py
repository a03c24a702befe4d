"""What stands out on the canvas, and what fades."""

from collections.abc import Iterable, Mapping, Sequence, Set
from dataclasses import dataclass, field, replace
from functools import lru_cache

from bayesgui.analysis.causes import CauseLink
from bayesgui.analysis.connection import PathReport
from bayesgui.analysis.explanation.step import Step
from bayesgui.analysis.highlights import Highlight, Mode, Role
from bayesgui.document import Document
from bayesgui.document.in_view import InView
from bayesgui.document.marks import NO_MARKS, Marks
from bayesgui.document.view_state import Aid, ArcView
from bayesgui.graph.dag import Dag
from bayesgui.graph.equivalence import reversible_arcs
from bayesgui.graph.paths import Connection
from bayesgui.model import Arc, Id
from bayesgui.model.compile.excerpt import around
from bayesgui.model.step_words import steps_in_words
from bayesgui.model.timeline import drawn_id, step_of
from bayesgui.widgets.theme import theme

_TONES = {
    Role.PARENT: "purple",
    Role.CHILD: "green",
    Role.CO_PARENT: "orange",
    Role.CONNECTED: "green",
    Role.STEERED: "orange",
    Role.SEPARATED: "muted",
    Role.UNLINKED_NEARBY: "muted",
}
_reversible_arcs = lru_cache(maxsize=1)(reversible_arcs)


@dataclass(frozen=True)
class Emphasis:
    """Colours, tags and captions for some nodes and arcs.

    With `lit` set, all other nodes fade, and so do the arcs outside `arcs`.
    """

    lit: Set[Id] | None = None
    arcs: Set[Arc] = frozenset()
    rims: Mapping[Id, str] = field(default_factory=dict)
    tags: Mapping[Id, tuple[str, str]] = field(default_factory=dict)  # text and colour
    arc_colours: Mapping[Arc, str] = field(default_factory=dict)
    captions: Mapping[Arc, tuple[str, str]] = field(default_factory=dict)  # text and colour
    glowing: Set[Arc] = frozenset()
    headless: Set[Arc] = frozenset()
    links: Sequence[CauseLink] = ()
    hidden_arc: Arc | None = None
    widths: Mapping[Arc, float] = field(default_factory=dict)  # each arc's strength, from 0 to 1
    legend: Sequence[tuple[str, str]] = ()  # text and colour


def emphasis_inputs(document: Document) -> tuple[object, ...]:
    """Return what has to change before `emphasis_of` is worth calling again."""
    view_state = document.view_state
    return (
        document.highlight,
        document.analyses.explanation.value,
        document.analyses.history.value,
        document.analyses.links.value,
        document.analyses.paths.value,
        view_state.shows_explanation,
        view_state.marks,
        view_state.arc_view,
        view_state.spotlight,
        Aid.LINKS in view_state.aids,
        theme(),
    )


def emphasis_of(document: Document, in_view: InView) -> Emphasis:
    """Return what the highlight and the analyses make stand out, under the keys of the cards in view."""
    emphasis = _flat_emphasis(document)
    if document.network.flat.is_plain:
        return emphasis
    if document.view_state.is_unrolled:
        return _as_drawn(emphasis, in_view)
    if document.view_state.marks is NO_MARKS:
        emphasis = _with_other_steps(emphasis, document)
    return _as_drawn(emphasis, in_view)


def _with_other_steps(emphasis: Emphasis, document: Document) -> Emphasis:
    """Let each card tell of its blanket roles at other steps, and each arc stand for its copy out of view."""
    in_view = document.in_view
    timeline = document.network.nodes.timeline
    tags = dict(emphasis.tags)
    lit = set(emphasis.lit or ())
    for drawn, by_role in _roles_elsewhere(document.highlight, in_view).items():
        copy = in_view.copy(drawn)
        words = [f"{role.label}: {steps_in_words(timeline, steps)}" for role, steps in by_role.items()]
        text, colour = tags.get(copy, ("", getattr(theme(), _TONES[next(iter(by_role))])))
        tags[copy] = " · ".join(filter(None, [text, *words])), colour
        lit.add(copy)

    def leaving(arcs: Iterable[Arc]) -> dict[Arc, Arc]:
        """Map the arcs that lead from a card in view to a later step to the copy that the canvas draws."""
        onward = (arc for arc in arcs if in_view.shows(arc[0]) and not in_view.shows(arc[1]))
        return {arc: in_view.arc(in_view.origin_arc(arc)) for arc in onward}

    colours = {drawn: emphasis.arc_colours[arc] for arc, drawn in leaving(emphasis.arc_colours).items()}
    return replace(
        emphasis,
        tags=tags,
        lit=None if emphasis.lit is None else lit,
        arcs={*emphasis.arcs, *leaving(emphasis.arcs).values()},
        glowing={*emphasis.glowing, *leaving(emphasis.glowing).values()},
        arc_colours={**colours, **emphasis.arc_colours},
    )


def _roles_elsewhere(highlight: Highlight, in_view: InView) -> dict[Id, dict[Role, list[int]]]:
    """Return the steps out of view at which each drawn node has each role in a Markov blanket."""
    steps: dict[Id, dict[Role, list[int]]] = {}
    for key in sorted(highlight.roles):
        for role in highlight.roles[key]:
            if role in (Role.PARENT, Role.CHILD, Role.CO_PARENT) and not in_view.shows(key):
                steps.setdefault(drawn_id(key), {}).setdefault(role, []).append(step_of(key))
    return steps


def _as_drawn(flat: Emphasis, in_view: InView) -> Emphasis:
    """Return the part of an emphasis that concerns the copies in view, under drawn ids."""

    def drawn_arcs(arcs: Set[Arc]) -> Set[Arc]:
        return in_view.on_arcs(dict.fromkeys(arcs)).keys()

    links = [
        replace(
            link,
            cause=link.cause._replace(node=in_view.origin(link.cause.node)),
            rival=link.rival._replace(node=in_view.origin(link.rival.node)),
            effect=in_view.origin(link.effect),
        )
        for link in flat.links
        if in_view.shows(link.cause.node, link.rival.node, link.effect)
    ]
    return Emphasis(
        lit=None if flat.lit is None else in_view.on_cards(dict.fromkeys(flat.lit)).keys(),
        arcs=drawn_arcs(flat.arcs),
        rims=in_view.on_cards(flat.rims),
        tags=in_view.on_cards(flat.tags),
        arc_colours=in_view.on_arcs(flat.arc_colours),
        captions=in_view.on_every_arc(flat.captions),
        glowing=drawn_arcs(flat.glowing),
        headless=drawn_arcs(flat.headless),
        links=links,
        widths=in_view.on_every_arc(flat.widths),
        legend=flat.legend,
    )


def _flat_emphasis(document: Document) -> Emphasis:
    """Return the emphasis under the flat network's ids. Each step is laid over those before it."""
    view_state = document.view_state
    if view_state.marks is not NO_MARKS:  # An open analysis has the canvas to itself.
        return _of_marks(view_state.marks)
    history = document.analyses.history.value
    links = document.analyses.links.value
    report = document.analyses.paths.value
    emphasis = _of_highlight(document.highlight)
    if document.mode is not Mode.OFF and report:
        first, second = document.flat_sides
        emphasis = _with_paths(emphasis, report, first, second)
    elif document.mode is Mode.PATHS and history and document.selection.nodes:
        arcs = [arc for _, standing in history.steps for arc in standing.arcs]
        emphasis = _lighting(emphasis, document.selected_copies, arcs, theme().green)
    emphasis = _with_explanation(emphasis, document)
    if links and Aid.LINKS in view_state.aids:
        emphasis = replace(emphasis, links=links.found)
    if view_state.arc_view is not ArcView.DRAWN:
        emphasis = _with_reversible_arcs(emphasis, document.flattened.nodes.dag, view_state.arc_view)
    if view_state.spotlight:
        unlit = replace(emphasis, lit=None, arcs=frozenset(), arc_colours={}, glowing=frozenset())
        emphasis = _lighting(unlit, (), view_state.spotlight, theme().accent)
    return emphasis


def _with_explanation(emphasis: Emphasis, document: Document) -> Emphasis:
    """Light the strongest route of the last change, and keep all that carries the evidence from fading."""
    explanation = document.analyses.explanation.value
    history = document.analyses.history.value
    step = explanation.step if explanation else None
    carrying = list(step.routes[0].arcs) if step and step.routes else []
    if step and document.view_state.shows_explanation:
        emphasis = _with_strongest_route(emphasis, step, document.selected_copies)
    if emphasis.lit is None:
        return emphasis
    if history:
        for earlier, standing in history.steps:
            if standing.matters:
                carrying += standing.arcs + (earlier.routes[0].arcs if earlier.routes else [])
    nearby = around(document.flattened.nodes, (), document.in_view.step)
    found = (key for key in nearby if key in document.network.evidence)
    lit = {*emphasis.lit, *found, *(key for arc in carrying for key in arc)}
    return replace(emphasis, lit=lit, arcs={*emphasis.arcs, *carrying})


def _with_strongest_route(emphasis: Emphasis, step: Step, selected: Set[Id]) -> Emphasis:
    colour = theme().orange
    if step.subject.node not in selected:
        emphasis = replace(emphasis, rims={step.subject.node: colour, **emphasis.rims})
    route = step.lit_route
    if route is None:
        return emphasis
    return replace(
        emphasis,
        arc_colours={**emphasis.arc_colours, **dict.fromkeys(route.arcs, colour)},
        glowing=set(route.arcs),
        tags={**dict.fromkeys(route.colliders, ("common effect", colour)), **emphasis.tags},
    )


def _of_marks(marks: Marks) -> Emphasis:
    colours = theme()
    tags = {key: (text, getattr(colours, tone)) for key, (text, tone) in marks.tags.items()}
    legend = [(text, getattr(colours, tone)) for text, tone in marks.legend]
    captions = {arc: (text, colours.text) for arc, text in marks.captions.items()}
    return Emphasis(tags=tags, captions=captions, widths=marks.widths, legend=legend)


def _with_reversible_arcs(emphasis: Emphasis, dag: Dag, view: ArcView) -> Emphasis:
    """Colour the reversible arcs, and either caption every arc or take the heads off those."""
    colours = theme()
    reversible = _reversible_arcs(dag)
    emphasis = replace(emphasis, arc_colours=dict.fromkeys(reversible, colours.green))
    if view is not ArcView.MARKED:
        return replace(emphasis, headless=reversible)
    captions = dict.fromkeys(dag.arcs(), ("compelled", colours.text))
    captions |= dict.fromkeys(reversible, ("reversible", colours.green))
    return replace(emphasis, captions=captions)


def _of_highlight(highlight: Highlight) -> Emphasis:
    colours = theme()
    tags = {
        key: (" · ".join(role.label for role in roles), getattr(colours, _TONES[roles[0]]))
        for key, roles in highlight.roles.items()
        if roles[0] in _TONES
    }
    rims = {key: colour for key, (_, colour) in tags.items() if key in highlight.lit}
    return Emphasis(highlight.lit or None, highlight.arcs, rims, tags)


def _with_paths(emphasis: Emphasis, report: PathReport, first: Set[Id], second: Set[Id]) -> Emphasis:
    """Light the open paths between two sets of nodes, and tag the nodes that block the other paths."""
    colours = theme()
    blockers = dict(route.blocker for route in report.routes if route.blocker)
    open_arcs = report.open_arcs
    blocked_arcs = {arc for route in report.routes if route.blocker for arc in route.arcs}
    on_open_path = {key for arc in open_arcs for key in arc}
    emphasis = _lighting(emphasis, {*first, *second, *blockers}, open_arcs, colours.green)
    tags = dict(emphasis.tags)
    if len(first) + len(second) > 2:
        tags |= dict.fromkeys(first, ("first set", colours.accent))
        tags |= dict.fromkeys(second, ("second set", colours.accent))
    for key, kind in blockers.items():
        term = "collider" if kind is Connection.CONVERGING else kind.value
        text = f"blocks another path ({term})" if key in on_open_path else f"blocks ({term})"
        if key in emphasis.tags:
            role, _ = emphasis.tags[key]
            text = f"{role} · {text}"
        tags[key] = text, colours.danger
    rims = {**emphasis.rims, **dict.fromkeys(blockers, colours.danger)}
    return replace(emphasis, arcs={*emphasis.arcs, *blocked_arcs}, tags=tags, rims=rims)


def _lighting(emphasis: Emphasis, nodes: Iterable[Id], arcs: Iterable[Arc], colour: str) -> Emphasis:
    """Return the emphasis with these arcs coloured, and with their ends and these nodes lit."""
    coloured = dict.fromkeys(arcs, colour)
    lit = {*(emphasis.lit or ()), *nodes, *(key for arc in coloured for key in arc)}
    return replace(emphasis, lit=lit, arc_colours={**emphasis.arc_colours, **coloured})

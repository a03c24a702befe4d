"""What one change of the evidence did to one belief, and why."""

from dataclasses import dataclass, field, replace

from bayesgui.analysis.excerpt_gates import bound_in_words, has_every_path, too_far_apart
from bayesgui.analysis.explanation.change import FindingChange
from bayesgui.analysis.explanation.choices import Split, split_by_choice
from bayesgui.analysis.explanation.reasons import Reason, Telling
from bayesgui.analysis.explanation.remarks import (
    about_other_routes,
    about_the_spread,
    instead_of_the_mean,
    without_a_leading_route,
)
from bayesgui.analysis.explanation.routes import Route, RouteMeter, Routes, TooLong
from bayesgui.analysis.gates import path_text, why_blocked
from bayesgui.analysis.movement import Movement, Statement
from bayesgui.analysis.shift import MeanShift, Shift
from bayesgui.analysis.what_if import WhatIf
from bayesgui.graph.paths import Connection, Gates, Path, blocked_paths
from bayesgui.inference.contraction.pieces import TooLarge
from bayesgui.inference.quantities.solution import OutOfReach
from bayesgui.model import Arc, Id, Nodes
from bayesgui.wording import listed

# Routes that carry less than this share of a change do not account for it.
_ACCOUNTING_SHARE = 0.25


@dataclass(frozen=True)
class ToldRoute:
    """A route with its words. `arcs` are its own, and those down to the findings that open its colliders."""

    path: Path
    change: float
    figure: str
    text: str
    kind: str
    arcs: list[Arc]
    colliders: list[Id]


@dataclass(frozen=True)
class Step:
    """The `shift` of one belief under a change, which `cause` names.

    `finding` is the node whose finding changed, or None if several did.
    """

    finding: Id | None
    cause: str
    shift: Shift
    reason: str = ""
    routes: list[ToldRoute] = field(default_factory=list)  # The strongest comes first.
    has_more_routes: bool = False
    rival: Statement | None = None  # If the subject was explained away, this is what did it.

    @property
    def subject(self) -> Statement:
        return self.shift.subject

    @property
    def before(self) -> float:
        return self.shift.before

    @property
    def after(self) -> float:
        return self.shift.after

    @property
    def direction(self) -> int:
        return self.shift.direction

    @property
    def lit_route(self) -> ToldRoute | None:
        """The strongest route, if that is known to carry something."""
        if not self.routes:
            return None
        is_only = len(self.routes) == 1 and not self.has_more_routes
        carries_spread = is_only and self.shift.node.is_quantity and self.shift.has_node_moved
        return self.routes[0] if self.routes[0].change or carries_spread else None

    def headline_below_name(self) -> str:
        """Return the headline for where the node is named already. Of more than two states, it says which."""
        node = self.shift.node
        return self.headline(names_belief=len(node.states) > 2 and not node.is_quantity)

    def headline(self, names_belief: bool = False) -> str:
        """Return a sentence that says what happened to the belief, which is named or else called "it"."""
        shift = self.shift
        belief = "it"
        if names_belief:
            belief = shift.name()
        elif isinstance(shift, MeanShift) and not shift.has_mean:
            belief = "its median"
        if not self.direction:
            return f"{self.cause} left {belief} at {shift.end}{instead_of_the_mean(shift)}."
        verb = "raised" if self.direction > 0 else "lowered"
        if shift.reads_the_same:
            return f"{self.cause} {verb} {belief} very slightly, to {shift.end}."
        return f"{self.cause} {verb} {belief} {shift.from_to}."


def step_of(ask: WhatIf, meter: RouteMeter, change: FindingChange, subject: Statement) -> Step:
    """Return what a change did to the subject, with its routes and its reason."""
    shift = ask.shift(change.before, change.after, subject)
    source, target = change.node.id, subject.node
    step = Step(source, change.describe(), shift)
    if source == target:
        return replace(step, reason="That finding is about this node itself.")
    if reason_to_stop := too_far_apart(ask.nodes, source, target):
        return replace(step, reason=reason_to_stop)
    ask = ask.near([source, target])
    nodes = ask.nodes
    gates = change.gates(nodes)
    is_bounded = not has_every_path(nodes, gates)
    steered = _changed_policies(nodes, shift.movement, source, target)
    changed_choice = f"It changed the best choice for {listed(nodes[key].label for key in steered)}"
    shortest = change.shortest_paths(gates, target)
    if not shortest:
        if steered:
            return replace(step, reason=f"{changed_choice}, and this follows.")
        return replace(step, reason=why_no_route(nodes, change, target))
    split = split_by_choice(ask, change, shift, steered) if steered else None
    on_choices = [f"{changed_choice}."] if steered else []
    if split:
        on_choices.append(split.in_words())
    try:
        routes = meter.routes(ask, change, target, subject.state)
    except (TooLong, TooLarge, OutOfReach) as error:
        obstacle = "there are too many steps" if isinstance(error, TooLong) else "the network is too dense"
        unmeasured = f"A route is open, but {obstacle} to measure what it carries."
        return replace(step, reason=" ".join([*on_choices, unmeasured]))
    if is_bounded:
        routes = replace(routes, complete=False)
    routes = _with_sole_route_credited(routes, step, shortest[0], keeps_policies=not steered)
    return _with_routes_told(ask, change, gates, step, routes, on_choices, split, is_bounded)


def _with_routes_told(
    ask: WhatIf,
    change: FindingChange,
    gates: Gates,
    step: Step,
    routes: Routes,
    on_choices: list[str],
    split: Split | None,
    is_bounded: bool,
) -> Step:
    """Return the step with its measured routes in words. `on_choices` tells of any changed best choice."""
    nodes, shift = ask.nodes, step.shift
    keeps_policies = not on_choices
    leading = _leading_route(step, routes.found)
    if leading:
        reason = Telling(ask, change, gates, step.subject, leading, keeps_policies).reason()
    elif split and split.by_choice and split.by_choice * shift.direction >= 0:
        reason, on_choices = Reason(" ".join(on_choices)), []
    else:
        reason = Reason(without_a_leading_route(ask, change, shift, routes, keeps_policies))
    sentences = [reason.text]
    if leading:
        sentences += about_other_routes(nodes, change, leading, routes)
    sentences.append(about_the_spread(shift))
    sentences += on_choices
    if is_bounded:
        sentences.append(bound_in_words(nodes))
    if routes.may_miss_stronger:
        sentences.append("There are too many routes to try them all, so a stronger one may have been missed.")
    rivalling = leading if reason.rival is not None else None
    told = [
        _told(nodes, change, gates, route, _figure(shift, route, routes), route is rivalling)
        for route in routes.found
    ]
    return replace(
        step,
        reason=" ".join(sentence for sentence in sentences if sentence),
        routes=told,
        has_more_routes=not routes.complete,
        rival=reason.rival,
    )


def why_no_route(nodes: Nodes, change: FindingChange, target: Id) -> str:
    """Return the reason why a change has no open route to the target."""
    gates = change.gates(nodes)
    source = change.node.id
    if target in gates.known:
        return f"{nodes[target].label} is itself known."
    if not has_every_path(nodes, gates):
        return f"No open route was found. {bound_in_words(nodes)}"
    if change.shortest_paths(change.gates_of_others(nodes), target):
        verb = "Deciding" if source in nodes.decisions else "Forcing"
        return f"{verb} {change.node.label} tells nothing about its causes, and no other route is open."
    blocked = blocked_paths(gates, {source}, {target}, most=1)
    if not blocked.paths:
        return "No open route joins them."
    (path,) = blocked.paths
    return f"No route is open. The shortest is {path_text(nodes, path)}. {why_blocked(nodes, gates, path)}"


def _changed_policies(nodes: Nodes, movement: Movement, source: Id, target: Id) -> list[Id]:
    """Return the open decisions above the target whose best policy changed, without seeing the source."""
    before, after = movement.before, movement.after
    if before.strategy is None or after.strategy is None or not after.strategy.policies:
        return []
    old = before.strategy.policies
    above = nodes.remembering.ancestors([target])
    return [
        key
        for key, new in after.strategy.policies.items()
        if key in above and key in old and source not in old[key].given and not new.chooses_like(old[key])
    ]


def _with_sole_route_credited(routes: Routes, step: Step, shortest: Path, keeps_policies: bool) -> Routes:
    """Return the routes, with the whole change given to a route that is the only one, since none is cut."""
    if not routes.found:  # The paths that are open all go through a decision whose policy ignores them.
        return Routes([Route(shortest, 0.0, {})], complete=False)
    if len(routes.found) == 1 and routes.complete and keeps_policies:
        whole = replace(routes.found[0], change=step.shift.change)
        return Routes([whole], is_exact=step.shift.is_exact)
    return routes


def _leading_route(step: Step, routes: list[Route]) -> Route | None:
    """Return the strongest route that pulls the way that the belief went, if the routes account for that."""
    pulling = [route for route in routes if route.change * step.direction > 0]
    if not pulling:
        return None
    # Against a stronger route, the others must be seen to outweigh it.
    counted = pulling if pulling[0] is routes[0] else routes
    carried = sum(route.change for route in counted) * step.direction
    return pulling[0] if carried >= _ACCOUNTING_SHARE * abs(step.after - step.before) else None


def _figure(shift: Shift, route: Route, routes: Routes) -> str:
    """Write what a route carries. One that does not move a mean may still change the spread."""
    if route.change:
        return shift.signed(route.change)
    if not routes.is_exact:
        return "about 0"
    return "no pull" if shift.node.is_quantity else "no change"


def _told(
    nodes: Nodes, change: FindingChange, gates: Gates, route: Route, figure: str, explains_away: bool
) -> ToldRoute:
    path = route.path
    colliders = gates.nodes_with_connection(path, Connection.CONVERGING)
    if explains_away:
        kind = "Explaining away"
    elif change.forces(change.new) and path[1] in gates.dag.parents[path[0]]:
        kind = "Cut by the intervention"
    elif colliders:
        kind = "Through a common effect (collider)"
    elif gates.nodes_with_connection(path, Connection.DIVERGING):
        kind = "Through a common cause"
    elif path[0] in gates.dag.parents[path[1]]:
        kind = "From cause to effect (predictive)"
    else:
        kind = "From effect to cause (retrospective)"
    return ToldRoute(
        path, route.change, figure, path_text(nodes, path), kind, gates.carrying_arcs(path), colliders
    )

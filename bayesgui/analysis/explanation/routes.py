"""The open routes from a changed finding to a belief, and what each does to it alone."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import Generic, TypeVar

import numpy as np

from bayesgui.analysis.excerpt_gates import has_every_path
from bayesgui.analysis.explanation.carriers import Carrier, Gauge, TableCarrier
from bayesgui.analysis.explanation.change import FindingChange
from bayesgui.analysis.explanation.grid_carrier import GridCarrier
from bayesgui.analysis.explanation.hops import Hops
from bayesgui.analysis.explanation.linear_carrier import LinearCarrier
from bayesgui.analysis.explanation.linear_forms import linear_forms
from bayesgui.analysis.explanation.search import Found, RouteSearch, Trail
from bayesgui.analysis.movement import Movement, Statement
from bayesgui.analysis.shift import MeanShift, Shift
from bayesgui.analysis.what_if import WhatIf, key_of
from bayesgui.errors import BayesError
from bayesgui.graph.dag import Dag
from bayesgui.graph.paths import Gates, Path, open_paths
from bayesgui.inference import Engine
from bayesgui.inference.quantities.gaussian.linear import NotLinear
from bayesgui.model import Evidence, Floats, Id, Nodes
from bayesgui.model.compile.excerpt import Excerpt
from bayesgui.progress import Progress

MOST_ROUTES = 20
# A search that ran out of effort may have found no route, so this many short ones are measured as well.
_SHORT_ROUTES = 3
_KEPT_HOPS = 12
_KEPT_CARRIERS = 7

Value = TypeVar("Value")


class TooLong(BayesError):
    """A long model's routes can be measured only if it has tables alone, and can be solved step by step."""


@dataclass(frozen=True)
class Route:
    """An open path from the finding to the subject, and how far it alone would move the belief.

    `shifts` has what it brings to each node on the way, apart from colliders. That is the change in each
    state, or for a quantity just the change in its mean.
    """

    path: Path
    change: float
    shifts: Mapping[Id, Floats]


@dataclass(frozen=True)
class Routes:
    """The strongest routes, the strongest first."""

    found: list[Route]
    complete: bool = True  # No other route is open.
    may_miss_stronger: bool = False  # The search ran out of effort before it could rule that out.
    is_exact: bool = True  # A route whose change is 0 carries nothing, and not just too little to measure.


class _Latest(Generic[Value]):
    """A cache of the few values that were last asked for."""

    def __init__(self, most: int) -> None:
        self._most = most
        self._values: dict[object, Value] = {}

    def get(self, key: object, make: Callable[[], Value]) -> Value:
        kept = dict(self._values)
        kept[key] = value = kept.pop(key, None) or make()
        self._values = dict(
            list(kept.items())[-self._most :]
        )  # It is replaced whole, since workers share it.
        return value


class RouteMeter:
    """Measures routes in one network. It keeps the latest hops, which serve for any target."""

    def __init__(self, engine: Engine) -> None:
        self.engine = engine
        self._hops = _Latest[Hops](_KEPT_HOPS)
        self._carriers = _Latest[Carrier](_KEPT_CARRIERS)

    def routes(self, ask: WhatIf, change: FindingChange, target: Id, state: int) -> Routes:
        """Return the routes by which a change reaches a state of another node, or the mean of a quantity.

        Open decisions are taken to keep their policies. Raises TooLarge or OutOfReach past the memory budget.
        If `ask` has an excerpt, only the routes within it are found, and TooLong may be raised.
        """
        shift = ask.shift(change.before, change.after, Statement(target, state))
        source = change.node.id
        if isinstance(ask.nodes, Excerpt):
            engine = self.engine
            gates = change.gates(ask.nodes)
        else:
            engine = self.engine.decided(change.setting_the_policies, ask.progress)
            gates = _among(self.engine.nodes, change.gates(engine.nodes))
        if not change.shortest_paths(gates, target):
            return Routes([])
        # Grids and long models are slow, and a route that is the only one needs no measuring.
        is_slow = engine.nodes.is_hybrid or isinstance(ask.nodes, Excerpt)
        if is_slow and not self.engine.nodes.decisions and has_every_path(ask.nodes, gates):
            only = _the_only_path(gates, source, target)
            if only is not None:
                return Routes([_only_route(only, shift)], is_exact=shift.is_exact)
        if isinstance(ask.nodes, Excerpt) and (engine.stepper is None or ask.nodes.decisions):
            raise TooLong

        carrier = self._carrier(engine, change, shift, ask.progress)
        gauge = carrier.gauge(shift.subject)
        found = []
        for going_up, trails in _beginnings(carrier, gates).items():
            search = RouteSearch(carrier.transitions(going_up), gates, source, target, gauge)
            found.append(_searched(search, trails, change, gates, target, ask.progress))
        return _ranked(found, carrier, gauge, shift)

    def anticipate(self, evidence: Evidence, progress: Progress) -> None:
        """Work out the hops that any further finding will need, in a chance network of tables."""
        self._hops_under(self.engine, evidence, progress)

    def _hops_under(self, engine: Engine, evidence: Evidence, progress: Progress) -> Hops:
        return self._hops.get((engine, key_of(evidence)), lambda: Hops(engine, evidence, progress))

    def _carrier(self, engine: Engine, change: FindingChange, shift: Shift, progress: Progress) -> Carrier:
        if not engine.nodes.is_hybrid:
            return TableCarrier(change, shift.movement, partial(self._hops_under, engine, progress=progress))
        nodes = engine.nodes
        # What lies below all the findings and the target has no bearing on them.
        bearing = nodes.dag.ancestors([shift.subject.node, change.node.id, *change.others, *nodes.limited])
        key = engine, frozenset(bearing), frozenset(change.before.items()), frozenset(change.after.items())
        kept = (node for node in nodes.values() if node.id in bearing)
        return self._carriers.get(key, lambda: _hybrid_carrier(Nodes(kept), change, shift.movement, progress))


def _hybrid_carrier(nodes: Nodes, change: FindingChange, movement: Movement, progress: Progress) -> Carrier:
    findings = (finding for finding in (change.old, change.new) if finding is not None)
    if change.node.is_quantity and all(finding.value is not None for finding in findings):
        with suppress(NotLinear):
            return LinearCarrier(change, movement, linear_forms(nodes, change.others, change.node.id))
    return GridCarrier(change, movement, nodes, progress)


def _among(nodes: Nodes, gates: Gates) -> Gates:
    """Return the gates of just these nodes. Any other is the view that a policy has of one quantity."""
    dag = gates.dag
    if len(dag.order) == len(nodes):
        return gates
    parents = {
        key: tuple(parent if parent in nodes else dag.parents[parent][0] for parent in dag.parents[key])
        for key in nodes
    }
    return Gates(Dag(parents), gates.known, gates.hinted)


def _the_only_path(gates: Gates, source: Id, target: Id) -> Path | None:
    """Return the open path between two nodes, or None if there may be more than one."""
    listing = open_paths(gates, {source}, {target}, 2)
    return listing.paths[0] if listing.complete and len(listing.paths) == 1 else None


def _only_route(path: Path, shift: Shift) -> Route:
    """Return a route that has no other beside it, so that it brings each node its whole change."""
    movement = shift.movement
    shifts = {}
    for key in path:
        if movement.after.nodes[key].is_quantity:
            shifts[key] = np.array([movement.of_curve(key).shift])
        else:
            shifts[key] = movement.of_states(key)
    return Route(path, shift.change, shifts)


def _beginnings(carrier: Carrier, gates: Gates) -> dict[bool, list[Trail]]:
    """Return the trails that routes begin with, by whether they need the hops for going up."""
    source = carrier.source
    own_shift = {source: carrier.own_shift()}
    beginnings = {False: [Trail((source,), True, own_shift)]}
    for parent in gates.dag.parents[source]:
        if parent not in gates.known:
            trail = Trail((source, parent), False, {**own_shift, parent: carrier.parent_shift(parent)})
            # Unless the node is forced, the hops are the same both ways, and one search does for all.
            beginnings.setdefault(carrier.is_forced, []).append(trail)
    return beginnings


def _searched(
    search: RouteSearch,
    starts: list[Trail],
    change: FindingChange,
    gates: Gates,
    target: Id,
    progress: Progress,
) -> Found:
    """Return the strongest routes with these beginnings, and the shortest too if the search fell short."""
    found = search.strongest(starts, MOST_ROUTES, progress)
    if found.bound is None or len(found.trails) == MOST_ROUTES:
        return found
    trails = {trail.path: trail for trail in found.trails}
    by_beginning = {trail.path: trail for trail in starts}
    for path in change.shortest_paths(gates, target, _SHORT_ROUTES):
        goes_up = path[1] in gates.dag.parents[path[0]]
        beginning = path[:2] if goes_up else path[:1]
        if beginning in by_beginning:
            trails[path] = search.along(by_beginning[beginning], path)
    return Found(list(trails.values()), found.bound)


def _ranked(searches: list[Found], carrier: Carrier, gauge: Gauge, shift: Shift) -> Routes:
    least = shift.noise
    if carrier.coarseness:
        least = max(least, carrier.coarseness * _scale(shift), 1e-12 * gauge.reach)
    routes = []
    for found in searches:
        for trail in found.trails:
            change = float(trail.shift @ gauge.weights)
            shifts = {key: carrier.read(key, own) for key, own in trail.shifts.items()}
            routes.append(Route(trail.path, change if abs(change) > least else 0.0, shifts))
    routes.sort(key=lambda route: (-abs(route.change), len(route.path)))
    bounds = [found.bound for found in searches if found.bound is not None]
    strongest = abs(routes[0].change) if routes else 0.0
    return Routes(
        routes[:MOST_ROUTES],
        complete=not bounds and len(routes) <= MOST_ROUTES,
        may_miss_stronger=bool(bounds) and (max(bounds) > strongest + least or not carrier.has_true_gains),
        is_exact=shift.is_exact and not carrier.coarseness,
    )


def _scale(shift: Shift) -> float:
    """Return the size against which an error in the subject's figure is large or small."""
    if isinstance(shift, MeanShift):
        return max(curve.spread for curve in shift.curves)
    return max(min(chance, 1 - chance) for chance in (shift.before, shift.after))

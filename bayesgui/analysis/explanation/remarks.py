"""What else a step says: of routes that do not lead, of a belief that stayed put, and of a curve's spread."""

import numpy as np

from bayesgui.analysis.explanation.change import FindingChange
from bayesgui.analysis.explanation.likelihoods import chances_of_finding
from bayesgui.analysis.explanation.reasons import route_name
from bayesgui.analysis.explanation.routes import Route, Routes
from bayesgui.analysis.movement import Statement, most_moved_state, spreads
from bayesgui.analysis.shift import MeanShift, Shift, StateShift
from bayesgui.analysis.what_if import WhatIf
from bayesgui.model import Kind, Nodes
from bayesgui.wording import capitalised

IDLE_ROUTES = "Routes are open, but with these numbers the finding makes no difference along them."
# A route that pulls the other way is worth a sentence if it is this strong, as a share of the strongest.
_NOTABLE_SHARE = 0.01
_FEW_ROUTES = 5
# Beside a change of the mean, a spread is worth a sentence if it has changed by this share of itself.
_NOTABLE_WIDENING = 0.1


def without_a_leading_route(
    ask: WhatIf, change: FindingChange, shift: Shift, routes: Routes, keeps_policies: bool
) -> str:
    """Return what can be said when the figure stayed put, or when no route accounts for its change."""
    if shift.direction:
        if not keeps_policies:
            return "No route accounts for this by itself."
        if not routes.is_exact and not any(route.change for route in routes.found):
            return "The change is too small to tell which route carries it."
        if routes.complete:
            return "No single route accounts for this: the routes act together."
        return "No single route that was measured accounts for this: the routes act together."
    if isinstance(shift, StateShift) and shift.has_node_moved:
        return _about_other_states(ask, change, shift, keeps_policies)
    if isinstance(shift, MeanShift) and shift.has_node_moved:
        return _about_a_curve_that_stayed(ask.nodes, shift, routes)
    if foregone := why_no_news(ask, change):
        return foregone
    if any(route.change for route in routes.found):
        return "A route would move it alone, but together they cancel out."
    is_only = len(routes.found) == 1 and routes.complete
    if not routes.is_exact:
        if is_only:
            return "A route is open, but it carries too little to measure."
        return "Routes are open, but they carry too little to measure."
    if is_only:
        return "A route is open, but with these numbers the finding makes no difference along it."
    return IDLE_ROUTES


def why_no_news(ask: WhatIf, change: FindingChange) -> str:
    """Return why a change tells nothing, if its state is certain without the finding too."""
    findings = [finding for finding in (change.old, change.new) if finding is not None]
    node, state = change.node, findings[0].state
    if len(findings) > 1 or state is None or node.is_quantity:
        return ""
    if np.delete(ask(change.others).of(node.id), state).any():
        return ""
    if node.kind is Kind.DECISION:
        return f"The best policy chooses {node.label} = {node.states[state]} anyway."
    return f"{node.label} = {node.states[state]} is certain even without this finding."


def _about_other_states(ask: WhatIf, change: FindingChange, shift: StateShift, keeps_policies: bool) -> str:
    moved = Statement(shift.node.id, most_moved_state(shift.old, shift.new))
    other = StateShift(shift.node, moved, shift.movement)
    others = f"It moved other states: {other.name()} went {other.from_to}."
    chances = chances_of_finding(ask, change, shift.subject) if keeps_policies else None
    if chances is None:
        return others
    return f"{chances.finding} is just as likely when {shift.name()} ({chances.if_so}) as otherwise. {others}"


def _about_a_curve_that_stayed(nodes: Nodes, shift: MeanShift, routes: Routes) -> str:
    """Return why a curve has changed, although it has gone neither up nor down."""
    if any(route.change for route in routes.found):
        return "A route would move it up or down alone, but together they cancel out."
    news = "The news"
    if len(routes.found) == 1 and routes.complete:
        news = f"The news travels along {route_name(nodes, routes.found[0].path)}. It"
    if shift.move.widening < 0:
        return f"{news} pulls neither up nor down, but makes values far from the middle less likely."
    if shift.move.widening > 0:
        return f"{news} pulls neither up nor down, but makes values far from the middle more likely."
    return f"{news} pulls neither up nor down, but makes some values likelier than they were."


def about_other_routes(nodes: Nodes, change: FindingChange, leading: Route, routes: Routes) -> list[str]:
    """Return sentences on the strongest route that pulls against the leading one, and on an idle one."""
    sentences = []
    found = routes.found
    against = [route for route in found if route.change * leading.change < 0]
    if against and abs(against[0].change) >= _NOTABLE_SHARE * abs(leading.change):
        name = capitalised(route_name(nodes, against[0].path))
        if against[0] is found[0]:
            sentences.append(f"{name} is the strongest and pulls the other way, but the others outweigh it.")
        else:
            sentences.append(f"{name} pulls the other way, but less.")
    idle = [route for route in found if not route.change]
    if idle and change.keeps_state:
        return [*sentences, f"What {change.node.label} itself does to its effects is the same as before."]
    # Among many routes, an idle one is news only if it is as plain to see as the leading one.
    if idle and (len(found) <= _FEW_ROUTES or len(idle[0].path) <= len(leading.path)):
        name = capitalised(route_name(nodes, idle[0].path))
        if not routes.is_exact:
            sentences.append(f"{name} is open, but pulls too little to measure.")
        elif nodes[leading.path[-1]].is_quantity:
            sentences.append(f"{name} is open, but pulls neither up nor down.")
        else:
            sentences.append(f"{name} is open, but carries nothing.")
    return sentences


def about_the_spread(shift: Shift) -> str:
    """Return a sentence on a quantity's spread, if that changed much along with its mean."""
    if not isinstance(shift, MeanShift) or not shift.direction or not shift.curves[1].spread:
        return ""
    widening = shift.move.widening
    if abs(widening) <= _NOTABLE_WIDENING * max(spreads(*shift.curves)):
        return ""
    verb = "widened" if widening > 0 else "narrowed"
    return f"The spread {verb} {shift.spread_from_to}."


def instead_of_the_mean(shift: Shift) -> str:
    """Return the end of a headline for a curve that changed although its mean did not, and else nothing."""
    if not isinstance(shift, MeanShift) or not shift.has_node_moved:
        return ""
    if not shift.move.widening:
        return ", but changed the shape of its curve"
    verb = "widened" if shift.move.widening > 0 else "narrowed"
    return f", but {verb} the spread {shift.spread_from_to}"

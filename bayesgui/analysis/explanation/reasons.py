"""The reason for a change, as a teacher would say it. Each sentence claims only what was computed."""

from collections.abc import Set
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from bayesgui.analysis.explanation.change import FindingChange
from bayesgui.analysis.explanation.likelihoods import chances_of_finding, likelihood_ratio
from bayesgui.analysis.explanation.routes import Route
from bayesgui.analysis.gates import findings_below
from bayesgui.analysis.movement import Statement
from bayesgui.analysis.shift import Lean, MeanShift, Shift, StateShift
from bayesgui.analysis.suspects import suspect
from bayesgui.analysis.what_if import WhatIf
from bayesgui.graph.paths import Connection, Gates, Path
from bayesgui.model import Id, Nodes
from bayesgui.model.step_words import copies_listed
from bayesgui.wording import listed

_LIKELY = {1: "more likely", -1: "less likely"}
# A change of a mean is taken for the reason only if it is this large, as a share of the change in spread.
_MEAN_TO_SPREAD = 0.5


class Reason(NamedTuple):
    """What a route does, in words. If it is explaining away, `rival` is the cause that took the credit."""

    text: str
    rival: Statement | None = None


def route_name(nodes: Nodes, path: Path) -> str:
    """Return "the direct arc", or such words as "the route through Size"."""
    if len(path) == 2:
        return "the direct arc"
    return f"the route through {copies_listed(nodes, path[1:-1], 3)}"


@dataclass(frozen=True)
class Telling:
    """Words for one route, which moves the subject the same way as the whole change does."""

    ask: WhatIf
    change: FindingChange
    gates: Gates
    subject: Statement
    route: Route
    keeps_policies: bool

    def reason(self) -> Reason:
        path = self.route.path
        goes_up = path[1] in self.gates.dag.parents[path[0]]
        if self.change.new is None:
            way = "down" if self.route.change > 0 else "up"
            return Reason(f"That finding had been pulling it {way}, along {self._name}.")
        if goes_up and self.change.forces(self.change.new):
            return Reason(self._cut_off(path[1]))
        reason = self._along_the_route(goes_up)
        return reason._replace(text=f"{self._surprise()} {reason.text}".lstrip())

    def _along_the_route(self, goes_up: bool) -> Reason:
        path = self.route.path
        if effects := self.gates.nodes_with_connection(path, Connection.CONVERGING):
            return self._between_causes(effects[-1])
        if causes := self.gates.nodes_with_connection(path, Connection.DIVERGING):
            return Reason(self._by_way_of(causes[0], "It points to"))
        if goes_up:
            return Reason(self._from_effect_to_cause())
        if len(path) > 2:
            return Reason(self._by_way_of(path[-2], "It favours"))
        node = self.change.node
        effect = self._nodes[path[1]].label
        assert self.change.new is not None
        if node.is_quantity:
            cause = node.label if self.change.new.value is None else "It"
            return Reason(f"{cause} is a direct cause of {effect}, and this makes {self._outcome}.")
        state = self.change.new.state
        what = "this change" if state is None else node.statement(state)
        return Reason(f"{node.label} is a direct cause of {effect}, and {what} makes {self._outcome}.")

    @property
    def _nodes(self) -> Nodes:
        return self.ask.nodes

    @property
    def _name(self) -> str:
        return route_name(self._nodes, self.route.path)

    @property
    def _way(self) -> int:
        return 1 if self.route.change > 0 else -1

    @property
    def _outcome(self) -> str:
        """What the change makes of the subject, such as "Rain = yes less likely"."""
        shift = self._shift(self.subject)
        if isinstance(shift, MeanShift):
            if not shift.curves[1].spread:
                return f"{shift.node.label} exactly {shift.end}"
            return f"{Lean(self.subject, self._way).text(self._nodes)} more likely"
        assert isinstance(shift, StateShift)
        if not shift.after:
            verdict = "impossible"
        elif np.count_nonzero(shift.new) == 1:
            verdict = "certain"
        else:
            verdict = _LIKELY[self._way]
        return f"{self.subject.text(self._nodes)} {verdict}"

    def _shift(self, statement: Statement) -> Shift:
        return self.ask.shift(self.change.before, self.change.after, statement)

    def _surprise(self) -> str:
        """Return how a quantity's finding stands to what was believed of it. A number alone does not say."""
        change = self.change
        if not change.node.is_quantity:
            return ""
        assert change.new is not None
        label = change.node.label
        shift = self._shift(Statement(change.node.id, 0))
        assert isinstance(shift, MeanShift)
        if change.new.value is None:
            if not shift.direction:
                return f"The range leaves {shift.name()} at {shift.end}."
            return f"The range takes {shift.name()} {shift.from_to}."
        if not shift.direction:
            usual = "expected" if shift.has_mean else "its median"
            return f"{label} is no higher or lower than {usual}, but is now known."
        side = "higher" if shift.direction > 0 else "lower"
        if not shift.curves[0].spread:
            return f"{label} is {side} than before."
        expected = change.node.with_unit(shift.figures[0])
        if not shift.has_mean:
            return f"{label} is {side} than its median, which was {expected}."
        return f"{label} is {side} than the {expected} that was expected."

    def _moves(self, lean: Lean) -> int:
        """Return 1 if a belief went towards a lean and −1 if away, or 0 unless this route pulls it so too."""
        key, state = lean.statement
        way = self._shift(lean.statement).direction
        return way * lean.way if way * self.route.shifts[key][state] > 0 else 0

    def _passes_on_its_mean(self, key: Id) -> bool:
        """Return False if a quantity on the way may pass on its new spread, more than its new mean."""
        shift = self._shift(Statement(key, 0))
        if not isinstance(shift, MeanShift) or key == self.subject.node:
            return True
        is_linear = shift.is_exact and all(self._nodes[other].is_quantity for other in self.route.path)
        return is_linear or abs(shift.move.shift) >= _MEAN_TO_SPREAD * abs(shift.move.widening)

    def _favoured(self, key: Id, way: int = 1) -> Lean:
        """Return what this route speaks for at a node, or with a `way` of −1 what it speaks against."""
        shift = way * self.route.shifts[key]
        if self._nodes[key].is_quantity:
            return Lean(Statement(key, 0), 1 if shift[0] > 0 else -1)
        return Lean(Statement(key, int(shift.argmax())))

    def _with_figures(self, lean: Lean) -> str:
        shift = self._shift(lean.statement)
        if shift.reads_the_same:
            return f"{lean.text(self._nodes)}, if only slightly"
        return f"{lean.text(self._nodes)}, which goes {shift.from_to}"

    def _by_way_of(self, key: Id, opening: str) -> str:
        favoured = self._favoured(key)
        if self._moves(favoured) <= 0 or not self._passes_on_its_mean(key):
            return f"The news travels along {self._name}, and makes {self._outcome}."
        return f"{opening} {self._with_figures(favoured)}, and that change makes {self._outcome}."

    def _cut_off(self, cause: Id) -> str:
        forced, parent = self.change.node.label, self._nodes[cause].label
        text = f"Forcing {forced} cuts the arcs into it, so news no longer flows back to {parent}."
        lost = self._favoured(cause, -1)
        if cause == self.subject.node or self._moves(lost) >= 0:
            return text
        return f"{text} It stops pointing to {self._with_figures(lost)}."

    def _from_effect_to_cause(self) -> str:
        """Compare how often the finding comes with the subject and without it, which is Bayes' rule."""
        change = self.change
        subject = self.subject.text(self._nodes)
        seeing = f"so seeing it makes {self._outcome}"
        if self.keeps_policies and (chances := chances_of_finding(self.ask, change, self.subject)):
            figures = f" ({chances.if_so}) than otherwise ({chances.if_not})"
            if chances.if_so == chances.if_not:
                figures = " than otherwise, if only slightly"
            return f"{chances.finding} is {_LIKELY[self._way]} when {subject}{figures}, {seeing}."
        if self.keeps_policies and (ratio := likelihood_ratio(self.ask, change, self.subject)):
            if self._way > 0:
                return f"{ratio.finding} is {ratio.times} as likely when {subject} as otherwise, {seeing}."
            return f"{ratio.finding} is {ratio.times} as likely without {subject} as with it, {seeing}."
        if len(self.route.path) > 2 and self._nodes[self.subject.node].is_quantity:
            return self._by_way_of(
                self.route.path[-2], "An effect is evidence about its causes. It points to"
            )
        return f"An effect is evidence about its causes, and this makes {self._outcome}."

    def _between_causes(self, effect: Id) -> Reason:
        """Tell how evidence at or below a common effect carries news from one of its causes to the other."""
        nodes = self._nodes
        path = self.route.path
        place = path.index(effect)
        below = self.gates.dag.descendants([effect])
        openers = list(findings_below(self.gates, self.change.others, effect))
        seen = self._seen(openers, below)
        neighbours = path[place - 1], path[place + 1]
        rival, cause = (suspect(self.ask, self.change.others, set(openers), key) for key in neighbours)
        is_plain = self._passes_on_its_mean(neighbours[1])
        if is_plain and rival and cause and self._moves(rival) * self._moves(cause) < 0:
            onwards = "" if cause.statement == self.subject else f" That in turn makes {self._outcome}."
            if self._moves(rival) > 0:
                return Reason(self._explaining_away(rival, cause, seen) + onwards, rival.statement)
            return Reason(self._left_to_explain(rival, cause, seen) + onwards)
        first, second = (nodes[key].label for key in neighbours)
        return Reason(
            f"{first} and {second} have a common effect (collider), {nodes[effect].label}. "
            f"Given {seen}, news of one bears on the other, and makes {self._outcome}."
        )

    def _seen(self, openers: list[Id], below: Set[Id]) -> str:
        """Return the findings that open a common effect, or else the limits that do."""
        nodes = self._nodes
        if openers:
            return listed((self.change.others[key].describe(nodes[key]) for key in openers), 3)
        return f"the limits on {listed((nodes[key].label for key in nodes.limited if key in below), 3)}"

    def _explaining_away(self, rival: Lean, cause: Lean, seen: str) -> str:
        """Tell how a rival that has gained takes the credit from a cause."""
        nodes = self._nodes
        rival_node, cause_node = nodes[rival.statement.node], nodes[cause.statement.node]
        if rival_node.is_quantity and rival_node.id == self.change.node.id:
            lead = "That"
        elif self._is_found(rival):
            lead = rival.text(nodes)
        else:
            lead = f"It points to {self._with_figures(rival)}. That"
        if not cause_node.is_quantity:
            return f"{lead} accounts for {seen}, so {cause.text(nodes)} is less needed to explain it."
        return f"{lead} accounts for more of {seen}, so less is left for {cause_node.label} to explain."

    def _left_to_explain(self, rival: Lean, cause: Lean, seen: str) -> str:
        """Tell how a rival that has lost leaves more to a cause."""
        nodes = self._nodes
        rival_node, cause_node = nodes[rival.statement.node], nodes[cause.statement.node]
        if cause_node.is_quantity:
            needed = f"more is left for {cause_node.label} to explain"
        else:
            needed = f"{cause.text(nodes)} is more needed"
        if rival_node.is_quantity and rival_node.id == self.change.node.id:
            return f"That accounts for less of {seen}, so {needed}."
        if rival_node.is_quantity:
            opposite = self._with_figures(rival._replace(way=-rival.way))
            return f"It points to {opposite}. That accounts for less of {seen}, so {needed}."
        if self._is_found(rival):
            lead = f"It rules out {rival.text(nodes)}."
        else:
            lead = f"It counts against {self._with_figures(rival)}."
        return f"{lead} Something must account for {seen}, so {needed}."

    def _is_found(self, lean: Lean) -> bool:
        """Return whether a lean is about the node whose state the change has just made known."""
        found = self.change.new
        return lean.statement.node == self.change.node.id and found is not None and found.state is not None

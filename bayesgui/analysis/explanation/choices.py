"""How much of a change comes from the finding itself, and how much from the best choices that it changed."""

from dataclasses import dataclass

from bayesgui.analysis.explanation.change import FindingChange
from bayesgui.analysis.shift import Shift
from bayesgui.analysis.what_if import NotExact, WhatIf
from bayesgui.inference import Beliefs
from bayesgui.inference.clash import ImpossibleEvidence
from bayesgui.inference.contraction.pieces import TooLarge
from bayesgui.inference.quantities.solution import OutOfReach
from bayesgui.model import Id, Kind
from bayesgui.model.compile.excerpt import Excerpt


@dataclass(frozen=True)
class Split:
    """The `whole` shift, and the one with the choices `held` at the old ones, or else at the new ones."""

    whole: Shift
    held: Shift
    holds_old: bool

    @property
    def by_choice(self) -> float:
        """What the changed choices add, or 0 if that is within the errors."""
        rest = self.whole.change - self.held.change
        return rest if abs(rest) > self.whole.noise + self.held.noise else 0.0

    def in_words(self) -> str:
        held = self.held
        choice = "the old choice kept" if self.holds_old else "the new choice made all along"
        course = f"stayed at {held.end}"
        if held.direction:
            verb = "risen" if held.direction > 0 else "fallen"
            course = f"{verb} by {_size(held, held.change)}, {held.from_to}"
        effect = "adds next to nothing"
        if rest := self.by_choice:
            verb = "raises" if rest > 0 else "lowers"
            effect = f"{verb} it by {_size(self.whole, rest)}"
        return f"With {choice}, {held.name()} would have {course}. The change of choice {effect}."


def _size(shift: Shift, change: float) -> str:
    """Write a change as a route's card does, but without the arrow."""
    return shift.signed(change).lstrip("▲▼").strip()


def split_by_choice(ask: WhatIf, change: FindingChange, shift: Shift, steered: list[Id]) -> Split | None:
    """Return a shift's two parts, or None if they cannot be told apart.

    The choices are held where the routes are measured: at the best ones without the changed finding.
    If those are neither the old nor the new ones, the old ones are held.
    """
    if shift.node.kind is Kind.UTILITY or isinstance(ask.nodes, Excerpt):
        return None
    try:
        setting = change.setting_the_policies
        holds_old = not _choose_alike(ask(setting), shift.movement.after, steered)
        if holds_old and not _choose_alike(ask(setting), shift.movement.before, steered):
            setting = change.before
        holding = WhatIf(ask.engine.decided(setting, ask.progress), ask.progress)
        return Split(shift, holding.shift(change.before, change.after, shift.subject), holds_old)
    except (ImpossibleEvidence, NotExact, OutOfReach, TooLarge):
        return None


def _choose_alike(one: Beliefs, other: Beliefs, decisions: list[Id]) -> bool:
    if one.strategy is None or other.strategy is None:
        return False
    own, theirs = one.strategy.policies, other.strategy.policies
    return all(key in own and own[key].chooses_like(theirs[key]) for key in decisions)

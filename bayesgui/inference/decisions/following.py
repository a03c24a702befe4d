"""Policies cut down to what matters while all of them are followed.

A policy also says what to do after a mistake, so it turns on the earlier decisions. Those follow from what
they saw, and without them its table is many times smaller, and so are the cliques that hold it.
"""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from bayesgui.inference.contraction.pieces import aligned
from bayesgui.inference.decisions.strategy import Policy
from bayesgui.model import Floats, Id


class Followed(NamedTuple):
    """Each option's probability, for the states of the `given` nodes. A row that cannot arise has all 0."""

    given: tuple[Id, ...]
    choices: Floats


def followed(policies: Mapping[Id, Policy], order: Sequence[Id]) -> dict[Id, Followed]:
    """Return small tables under which every case is as likely as under these policies."""
    found: dict[Id, Followed] = {}
    for key in (key for key in order if key in policies):
        policy = policies[key]
        can_arise = ~np.isnan(policy.utilities).all(axis=-1, keepdims=True)
        rule = Followed(policy.given, policy.choices * can_arise)
        for earlier in reversed(found):
            rule = _without_decision(rule, earlier, found[earlier])
        for seen in rule.given:
            rule = _without_idle(rule, seen)
        found[key] = rule
    return found


def _without_decision(rule: Followed, decision: Id, its_rule: Followed) -> Followed:
    """Take an earlier decision out, if the other given nodes settle it."""
    is_settled = np.isin(its_rule.choices, (0, 1)).all()
    if not is_settled or not {decision, *its_rule.given} <= set(rule.given):
        return rule
    is_taken = aligned(its_rule.choices, (*its_rule.given, decision), rule.given)
    axis = rule.given.index(decision)
    return Followed(_without(rule.given, axis), (rule.choices * is_taken[..., None]).sum(axis=axis))


def _without_idle(rule: Followed, seen: Id) -> Followed:
    """Take a node out, if the choice is the same for all its states that can arise."""
    axis = rule.given.index(seen)
    merged = rule.choices.max(axis=axis, keepdims=True)
    cannot_arise = ~rule.choices.any(axis=-1, keepdims=True)
    if not ((rule.choices == merged) | cannot_arise).all():
        return rule
    return Followed(_without(rule.given, axis), merged.squeeze(axis))


def _without(given: tuple[Id, ...], axis: int) -> tuple[Id, ...]:
    return given[:axis] + given[axis + 1 :]

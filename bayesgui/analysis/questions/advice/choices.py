"""The choices that make up the advice, and what their options are worth in a solved diagram."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from bayesgui.analysis.questions.advice.variants import plain_part
from bayesgui.analysis.what_if import WhatIf
from bayesgui.errors import BayesError
from bayesgui.inference.decisions.expectation import Expectations
from bayesgui.inference.decisions.strategy import Policy, Strategy
from bayesgui.inference.joint import joint_table
from bayesgui.inference.variables import Variables
from bayesgui.model import Evidence, Floats, Id, Nodes
from bayesgui.model.tables.base import Flags
from bayesgui.wording import listed

# Options tie if they differ by less than this share of their size.
_TIE = 1e-11


class Choice(NamedTuple):
    """One decision in one situation, which is a state for each of the `given` nodes."""

    decision: Id
    given: tuple[Id, ...] = ()
    states: tuple[int, ...] = ()

    def situation(self, nodes: Nodes) -> str:
        """Return the situation in words, which are empty if the decision sees nothing that matters."""
        pairs = zip(self.given, self.states, strict=True)
        return listed((nodes[key].statement(state) for key, state in pairs), most=100)

    def name(self, nodes: Nodes) -> str:
        label = nodes[self.decision].label
        return f"{label} when {self.situation(nodes)}" if self.given else label


class Outcomes(NamedTuple):
    """What several trials gave. The axes are the trial, the choice and the option.

    An option that cannot be taken has a utility of NaN, and so do all in a situation that cannot arise.
    """

    totals: Floats  # The expected utility of the best strategy.
    utilities: Floats
    best: Flags
    chances: Floats  # In proportion to the probability of the situation and the findings, where known.

    @property
    def has_answer(self) -> Flags:
        """Whether each choice has a best option in each trial."""
        return np.asarray(self.best.any(axis=-1))

    @property
    def scores(self) -> Floats:
        """Each option's utility times its situation's chance, or 0 where it has none."""
        return np.nan_to_num(self.utilities * self.chances[..., None])

    def at(self, trials: Sequence[int]) -> "Outcomes":
        """Return the outcomes of these trials, in this order."""
        index = np.asarray(trials, dtype=np.intp)
        return Outcomes(self.totals[index], self.utilities[index], self.best[index], self.chances[index])

    def put(self, trials: list[int], found: "Outcomes") -> None:
        """Overwrite these trials with others' outcomes."""
        for whole, part in zip(self, found, strict=True):
            whole[trials] = part


def joined(parts: Sequence[Outcomes]) -> Outcomes:
    """Return the outcomes of all these trials, one after another."""
    return Outcomes(*map(np.concatenate, zip(*parts, strict=True)))


def unanswered(nodes: Nodes, choices: Sequence[Choice], count: int) -> Outcomes:
    """Return the outcomes of trials in which nothing has a value."""
    options = max((len(nodes[choice.decision].states) for choice in choices), default=1)
    shape = count, len(choices), options
    return Outcomes(np.full(count, np.nan), np.full(shape, np.nan), np.zeros(shape, bool), np.ones(shape[:2]))


def choices_of(ask: WhatIf, evidence: Evidence, strategy: Strategy) -> list[Choice]:
    """Return each open decision in each situation that can arise under the best strategy.

    A decision that turns on a quantity is left out, since its threshold slides and does not flip.
    """
    choices = []
    can_arise = _can_arise(ask, evidence, strategy)
    for key in ask.nodes.decision_order:
        policy = strategy.policies.get(key)
        if policy is None or policy.cuts:
            continue
        if not policy.given:
            choices.append(Choice(key))
            continue
        arises = ~np.isnan(policy.utilities).all(axis=-1)
        if len(strategy.policies) > 1:
            arises &= can_arise(policy.given)
        choices += [Choice(key, policy.given, tuple(states)) for states in np.argwhere(arises).tolist()]
    return choices


def _can_arise(ask: WhatIf, evidence: Evidence, strategy: Strategy) -> Callable[[tuple[Id, ...]], Flags]:
    """Return a function that says which states some nodes can have together, under the best strategy."""
    plain = plain_part(ask.nodes, evidence)
    if plain is None:
        return lambda keys: (
            joint_table(ask.engine.decided(evidence, ask.progress), evidence, list(keys), ask.progress) > 0
        )
    expectations = Expectations(plain.nodes, Variables(plain.nodes), plain.evidence)
    return lambda keys: expectations.log_chances(keys, dict(strategy.policies), ask.progress) > -np.inf


def why_no_choice(nodes: Nodes, strategy: Strategy, key: Id | None) -> str:
    """Say why this decision, or with None the whole diagram, has no choice that could flip."""
    if key is None:
        if not nodes.decisions:
            return "The network has no decision, so there is no advice to change."
        if not strategy.policies:
            return "Every decision has been made. Click a chosen option on the canvas to reopen it."
        key = min(strategy.policies)
    label = nodes[key].label
    if key not in nodes.decisions:
        return f"“{label}” is not a decision."
    if key not in strategy.policies:
        return f"The decision {label} has been made already."
    return f"{label} turns on a quantity, so its threshold slides with the inputs, and does not flip."


def outcomes_of(
    nodes: Nodes,
    choices: Sequence[Choice],
    policies: Mapping[Id, Policy],
    totals: Floats,
    committed: Callable[[Id], Floats],
    variant: Id | None = None,
) -> Outcomes:
    """Read the choices from a solved diagram, which has one trial for each state of the `variant` node.

    With limited memory, `committed` gives the worth of committing to each of a decision's options.
    """
    outcomes = unanswered(nodes, choices, len(totals))._replace(totals=totals)
    for key in dict.fromkeys(choice.decision for choice in choices):
        places = [place for place, choice in enumerate(choices) if choice.decision == key]
        own = [choices[place] for place in places]
        policy = policies[key]
        utilities = _rows(policy, policy.utilities, own, variant)
        best = _rows(policy, policy.choices, own, variant) > 0
        if not own[0].given and nodes.limited_memory:
            # The other decisions cannot see this one, but their policies can be made to suit it.
            utilities = committed(key)[:, None, :]
            top = np.fmax.reduce(utilities, axis=-1, keepdims=True)
            best = utilities >= top - _TIE * np.fmax.reduce(abs(utilities), axis=-1, keepdims=True)
        elif not own[0].given and not np.isnan(totals).all():
            # A policy leaves out the utilities that its decision does not affect.
            utilities = utilities + (totals[:, None, None] - np.fmax.reduce(utilities, -1, keepdims=True))
        outcomes.utilities[:, places, : best.shape[-1]] = utilities
        outcomes.best[:, places, : best.shape[-1]] = best & ~np.isnan(utilities)
        if variant in policy.given:
            chances = _rows(policy, policy.chances, own, variant)[..., 0]
            # The first trial has the present numbers, so all batches get the same scale.
            outcomes.chances[:, places] = chances / np.maximum(chances[:1], 1e-300)
    return outcomes


def _rows(policy: Policy, values: Floats, choices: Sequence[Choice], variant: Id | None) -> Floats:
    """Return the rows of one of a policy's arrays, with an axis for the trials and one for the choices."""
    given = choices[0].given
    if policy.cuts or not set(policy.given) <= {*given, variant}:
        raise BayesError(
            "What a decision turns on changes with the numbers, so its choices cannot be compared."
        )
    has_trials = variant in policy.given
    values = np.moveaxis(values, policy.given.index(variant), 0) if has_trials else values[None]
    axes = [given.index(key) for key in policy.given if key != variant]
    if not axes:
        return values[:, None, :]
    states = np.array([choice.states for choice in choices])
    return values[(slice(None), *states.T[axes])]

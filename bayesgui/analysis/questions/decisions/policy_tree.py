"""The best policies as one tree, which has only what can happen and forks only where a choice changes."""

import heapq
import math
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import chain, count
from typing import NamedTuple

import numpy as np

from bayesgui.analysis.questions.decisions.forks import Fork, fork_for
from bayesgui.analysis.questions.decisions.situations import intervals_in_words
from bayesgui.errors import BayesError
from bayesgui.inference import Engine
from bayesgui.inference.decisions.outcomes import Indices, outcomes_of
from bayesgui.inference.decisions.plain_diagram import plain_diagram
from bayesgui.inference.decisions.strategy import Strategy
from bayesgui.inference.quantities.extrapolation import Estimate
from bayesgui.model import Evidence, Id
from bayesgui.model.utility_words import total_unit, worth_name
from bayesgui.progress import Progress
from bayesgui.wording import amount, counted, listed, share

MOST_BRANCHES = 40
_MOST_NAMED = 12
_INDENT = "    "


class Choice(NamedTuple):
    """The option that a decision takes in a branch, and any others that are as good throughout it."""

    decision: str
    label: str
    option: str
    as_good: list[str]

    def in_words(self) -> str:
        """Return a text such as "Drill = yes"."""
        if self.as_good:
            return f"{self.label} = {self.option} (tied with {listed(self.as_good, 3)})"
        return f"{self.label} = {self.option}"


@dataclass
class Branch:
    """What is seen, what is then chosen, and the branches that follow. The root has seen nothing.

    `chance` is given the branch above, and `overall` is the chance of getting here at all.
    """

    node: str = ""
    states: list[str] = field(default_factory=list)
    condition: str = ""  # This is a text such as "Seismic is closed or open".
    chance: float = 1.0
    overall: float = 1.0
    expected_utility: float = 0.0
    choices: list[Choice] = field(default_factory=list)
    branches: list["Branch"] = field(default_factory=list)
    sees_next: str = ""  # This is the label of the node that it forks on.
    folded: str = ""  # If there was no room for its branches, this says what they turn on.

    def walk(self, depth: int = 0) -> Iterator[tuple[int, "Branch"]]:
        """Yield this branch and all below it, each with its depth, in the order that they are read."""
        yield depth, self
        for branch in self.branches:
            yield from branch.walk(depth + 1)


@dataclass(frozen=True)
class PolicyTree:
    """The best strategy as a tree. As a string, it is indented sentences to read aloud."""

    root: Branch
    measure: str  # This is what its figures are called: expected utility, or certainty equivalent.
    unit: str
    is_rough: bool  # Its figures come from the intervals of quantities.
    locally_best: bool

    @property
    def sentence(self) -> str:
        """One sentence on the whole tree."""
        branches = [branch for _, branch in self.root.walk()]
        ends = [branch for branch in branches if not branch.branches]
        if folded := sum(bool(branch.folded) for branch in ends):
            return f"The tree is too large to show whole, so it is folded in {counted(folded, 'place')}."
        if len(ends) == 1:
            return "The best choices are the same whatever is seen, so the tree has no branches."
        utilities = [branch.expected_utility for branch in ends]
        low = self._with_unit(min(utilities))
        high = self._with_unit(max(utilities))
        if low == high:
            return f"The best policy can go {len(ends)} ways, and the {self.measure} of each is {low}."
        return f"The best policy can go {len(ends)} ways. Their {self.measure} ranges from {low} to {high}."

    def chance_in_words(self, branch: Branch) -> str:
        """Write a branch's chance, with no more digits than can be trusted."""
        if self.is_rough and 0.01 < branch.chance < 0.99:
            return f"{round(100 * branch.chance)}%"
        return share(branch.chance)

    def sentences(self) -> list[tuple[int, str]]:
        """Return the words of each branch, with its depth."""
        return [(depth, self._in_words(branch)) for depth, branch in self.root.walk()]

    def __str__(self) -> str:
        return "\n".join(f"{_INDENT * depth}{text}" for depth, text in self.sentences())

    def _with_unit(self, utility: float) -> str:
        return f"{amount(utility)} {self.unit}".rstrip()

    def _in_words(self, branch: Branch) -> str:
        choices = ", then ".join(choice.in_words() for choice in branch.choices)
        worth = f"The {self.measure} is {self._with_unit(branch.expected_utility)}."
        if branch is self.root:
            opening = f"Choose {choices}." if choices else f"First see {branch.sees_next}."
        else:
            action = f"choose {choices}" if choices else f"see {branch.sees_next}"
            opening = f"If {branch.condition} (chance {self.chance_in_words(branch)}), {action}."
        return " ".join(filter(None, [opening, worth, branch.folded]))


def policy_tree(
    engine: Engine, evidence: Evidence, strategy: Strategy, progress: Progress, most: int = MOST_BRANCHES
) -> PolicyTree:
    """Return the tree of a strategy that the engine found. Past `most` branches, the least likely are folded.

    Raises BayesError if no decision is open, or the decisions see too much.
    """
    nodes = engine.nodes
    if not strategy.policies:
        raise BayesError("No decision is open, so there is no policy to draw.")
    if not most >= 1:
        raise BayesError("A tree needs room for at least one branch.")
    if any(policy.given for policy in strategy.policies.values()):
        root = _Grower(engine, evidence, strategy, progress).grown(most)
    else:
        root = Branch(choices=_choices_seeing_nothing(engine, strategy))
    root.expected_utility = strategy.expected_utility
    return PolicyTree(root, worth_name(nodes), total_unit(nodes), bool(strategy.error), strategy.locally_best)


def _choices_seeing_nothing(engine: Engine, strategy: Strategy) -> list[Choice]:
    choices = []
    for node in map(engine.nodes.__getitem__, _in_order(engine, strategy)):
        first, *others = (node.states[i] for i in np.flatnonzero(strategy.policies[node.id].choices))
        choices.append(Choice(node.name, node.label, first, others))
    return choices


def _in_order(engine: Engine, strategy: Strategy) -> list[Id]:
    return [key for key in engine.nodes.decision_order if key in strategy.policies]


class _Bud(NamedTuple):
    """A branch that has yet to fork, for the decision whose turn it is. The likeliest sorts first."""

    rarity: float
    number: int
    branch: Branch
    cases: Indices
    turn: int
    candidates: list[Id]  # These are enough to tell that decision's choice by.


class _Grower:
    """Grows a tree from the cases that can happen, the likeliest branch first."""

    def __init__(self, engine: Engine, evidence: Evidence, strategy: Strategy, progress: Progress) -> None:
        self._nodes = engine.nodes
        self._error = strategy.error
        self._progress = progress
        self._order = _in_order(engine, strategy)
        self._diagram = plain_diagram(engine, evidence, strategy, progress)
        self._outcomes = outcomes_of(self._diagram, self._order, progress)
        self._buds: list[_Bud] = []
        self._numbers = count()

    def grown(self, most: int) -> Branch:
        root = Branch()
        self._choose(root, np.arange(len(self._outcomes)), 0, self._seen_by(0))
        size = 0
        while self._buds:
            self._progress(min(size / most, 1))
            bud = heapq.heappop(self._buds)
            decision = self._order[bud.turn]
            fork = fork_for(self._outcomes, bud.cases, decision, bud.candidates)
            seen = self._nodes[self._shown_as(fork.node)].label
            bud.branch.sees_next = seen
            if size + len(fork.groups) <= most:
                size += len(fork.groups)
                self._branch_out(bud, fork)
            elif bud.branch is root:
                # A tree that is folded at its root would show nothing.
                size = most
                self._branch_out(bud, self._with_rarest_joined(bud, fork, most))
            else:
                bud.branch.folded = f"Folded here: {self._nodes[decision].label} depends on {seen}."
        return root

    def _with_rarest_joined(self, bud: _Bud, fork: Fork, most: int) -> Fork:
        """Return the fork with only so many groups, of which the last has all the least likely states."""
        groups = sorted(
            fork.groups, key=lambda states: -self._outcomes.log_chance(self._cases_in(bud, fork, states))
        )
        rest = sorted(chain.from_iterable(groups[most - 1 :]))
        return Fork(fork.node, [*sorted(groups[: most - 1]), rest], bud.candidates)

    def _cases_in(self, bud: _Bud, fork: Fork, states: list[int]) -> Indices:
        return bud.cases[np.isin(self._outcomes.states[fork.node][bud.cases], states)]

    def _seen_by(self, turn: int) -> list[Id]:
        return list(self._diagram.policies[self._order[turn]].given)

    def _shown_as(self, key: Id) -> Id:
        """Return the quantity that a hidden node stands for, or any other node itself."""
        return self._diagram.views[key][0] if key in self._diagram.views else key

    def _choose(self, branch: Branch, cases: Indices, first: int, candidates: list[Id]) -> None:
        """Add the choices that are the same in all these cases, and leave a bud at the first that is not."""
        for turn in range(first, len(self._order)):
            options = self._outcomes.states[self._order[turn]][cases]
            if (options != options[0]).any():
                seen = candidates if turn == first else self._seen_by(turn)
                heapq.heappush(
                    self._buds, _Bud(-branch.overall, next(self._numbers), branch, cases, turn, seen)
                )
                return
            branch.choices.append(self._choice(self._order[turn], int(options[0]), cases))

    def _choice(self, decision: Id, option: int, cases: Indices) -> Choice:
        node = self._nodes[decision]
        policy = self._diagram.policies[decision]
        rows = policy.choices[tuple(self._outcomes.states[key][cases] for key in policy.given)]
        always_best = np.flatnonzero(np.atleast_2d(rows).all(axis=0)).tolist()
        as_good = [node.states[other] for other in always_best if other != option]
        return Choice(node.name, node.label, node.states[option], as_good)

    def _branch_out(self, bud: _Bud, fork: Fork) -> None:
        outcomes = self._outcomes
        node = self._nodes[self._shown_as(fork.node)]
        log_total = outcomes.log_chance(bud.cases)
        for states in fork.groups:
            cases = self._cases_in(bud, fork, states)
            chance = math.exp(outcomes.log_chance(cases) - log_total)
            names = self._names(fork.node, states)
            condition = f"{node.label} is {_either(names)}"
            utility = self._rounded(outcomes.utility(cases))
            branch = Branch(node.name, names, condition, chance, bud.branch.overall * chance, utility)
            bud.branch.branches.append(branch)
            self._choose(branch, cases, bud.turn, fork.others)

    def _names(self, key: Id, states: list[int]) -> list[str]:
        if key in self._diagram.views:
            quantity, cuts = self._diagram.views[key]
            return intervals_in_words(self._nodes[quantity], cuts, states)
        return [self._nodes[key].states[state] for state in states]

    def _rounded(self, utility: float) -> float:
        """Return a utility without the digits that the intervals of quantities leave in doubt."""
        return Estimate(float(f"{utility:.3g}"), self._error).rounded() if self._error else utility


def _either(names: list[str]) -> str:
    """Write names as "a, b or c"."""
    if len(names) == 1:
        return names[0]
    if len(names) > _MOST_NAMED:
        return f"{', '.join(names[: _MOST_NAMED - 1])} or one of {len(names) - _MOST_NAMED + 1} more"
    return f"{', '.join(names[:-1])} or {names[-1]}"

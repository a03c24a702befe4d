"""Backward induction. Each step is one contraction, which also keeps a tally of the utilities."""

import math
from collections.abc import Mapping

import numpy as np

from bayesgui.errors import BayesError
from bayesgui.graph.dag import Dag
from bayesgui.graph.independence import reachable
from bayesgui.inference.contraction.factors import factors
from bayesgui.inference.contraction.pieces import Piece, ancestors, log_table, summed
from bayesgui.inference.decisions.order import acting_dag, check_settled, open_decisions
from bayesgui.inference.decisions.strategy import Policy, Strategy
from bayesgui.inference.triangulation import Progress, part_of
from bayesgui.inference.variables import Variables
from bayesgui.model import Evidence, Finding, FindingKind, Floats, Id, Kind, Nodes
from bayesgui.model.evidence import known_states
from bayesgui.model.tables import rescaled
from bayesgui.wording import large_number

MAX_POLICY_CELLS = 1_000_000
# Options tie if they differ by less than this share of the gains and losses at stake.
_TIE = 1e-12
_NOTHING, _GAIN, _LOSS = range(3)

Policies = dict[Id, Policy]


class Solver:
    """One diagram under one set of findings. `peek` is a node, and a decision that gets to see it."""

    def __init__(
        self, nodes: Nodes, variables: Variables, evidence: Evidence, peek: tuple[Id, Id] | None = None
    ) -> None:
        check_settled(
            nodes, evidence, (key for key, finding in evidence.items() if _is_news(nodes, key, finding))
        )
        self._nodes, self._variables, self._evidence = nodes, variables, evidence
        self._open = open_decisions(nodes, evidence)
        self._findings = variables.numbered(evidence)
        self._sliced = known_states(self._findings)
        self._parents = dict(acting_dag(nodes, evidence).parents)
        if peek:
            seen, first = peek
            for key in self._open[self._open.index(first) :]:
                self._parents[key] = tuple(dict.fromkeys((*self._parents[key], seen)))
        self._weights = nodes.utility_weights()

    def policies(self, progress: Progress, settled: Mapping[Id, Policy] | None = None) -> Policies:
        """`settled` has those of the last decisions, if they are known already."""
        # Arcs into earlier decisions do not matter, since both their ends are remembered.
        found, parents = dict(settled or {}), self._parents | dict.fromkeys(self._open, ())
        known = known_states(self._evidence)
        for turn, key in enumerate(reversed(self._open)):
            if key not in found:
                parents[key] = seen = self._parents[key]
                dag = Dag(parents)
                below = dag.descendants([key])
                at_stake = {each: weight for each, weight in self._weights.items() if each in below}
                # Of all that is remembered, only what still tells something about those utilities matters.
                telling = reachable(dag, at_stake.keys(), {key, *seen, *known}, self._evidence.keys() - known)
                given = tuple(each for each in seen if each in telling and each not in known)
                found[key] = self._policy(
                    key, given, at_stake, found, part_of(progress, turn, len(self._open))
                )
            parents[key] = found[key].given
        return found

    def worth(
        self, policies: Policies, progress: Progress, weights: Mapping[Id, float] | None = None
    ) -> float:
        """The expected utility, for findings that are possible."""
        if (
            weights in (None, self._weights)
            and self._open
            and len(policies[self._open[0]].at_stake) == len(self._weights)
        ):
            first = policies[self._open[0]]
            terms = first.chances * first.choices * np.nan_to_num(first.utilities)
            return float(_rounded(terms.sum(), abs(terms).sum()))
        return float(self._expected((), self._weights if weights is None else weights, policies, progress)[0])

    def strategy(self, policies: Policies, progress: Progress) -> Strategy:
        nodes, order = self._nodes, self._nodes.decision_order
        total = self.worth(policies, progress)
        utilities = {
            key: self.worth(policies, progress, nodes.utility_weights([key])) for key in nodes.utilities
        }
        options = {
            key: self._options(key, policies, total, part_of(progress, turn, len(order)))
            for turn, key in enumerate(order)
        }
        return Strategy(policies, total, utilities, options)

    def _options(self, key: Id, policies: Policies, total: float, progress: Progress) -> Floats:
        nodes, evidence, finding = self._nodes, self._evidence, self._evidence.get(key)
        worth = np.full(len(nodes[key].states), math.nan)
        if finding and finding.state is not None:
            worth[finding.state] = total
            below = nodes.dag.descendants([key])
            if any(each in below and _is_news(nodes, each, evidence[each]) for each in evidence):
                return worth  # its outcome has been seen, so the other options are gone
        elif key == self._open[0]:
            # Nothing earlier can adapt to it, so the policy has the differences already.
            own, rows = policies[key], tuple(range(len(policies[key].given)))
            utilities = np.nan_to_num(own.utilities)
            regrets = (own.chances * ((own.choices * utilities).sum(axis=-1, keepdims=True) - utilities)).sum(
                axis=rows
            )
            return np.where(
                finding.weights if finding else True, _rounded(total - regrets, abs(total) + regrets), np.nan
            )
        later = self._open[self._open.index(key) + 1 :] if key in self._open else ()
        for option in np.flatnonzero(np.isnan(worth)).tolist():
            if finding is None or finding.state is not None or finding.weights[option]:
                committed = Solver(
                    nodes, self._variables, {**evidence, key: Finding.of_state(nodes[key], option)}
                )
                found = committed.policies(progress, {each: policies[each] for each in later})
                worth[option] = committed.worth(found, progress)
        return worth

    def _policy(
        self,
        key: Id,
        given: tuple[Id, ...],
        at_stake: Mapping[Id, float],
        later: Policies,
        progress: Progress,
    ) -> Policy:
        if (cells := math.prod(len(self._nodes[each].states) for each in (*given, key))) > MAX_POLICY_CELLS:
            raise BayesError(
                f"The policy of “{self._nodes[key].label}” would turn on {len(given)} nodes, and need "
                f"{large_number(cells)} numbers; the limit is {MAX_POLICY_CELLS:,}."
            )
        worth, stakes, logarithms = self._expected((*given, key), at_stake, later, progress)
        scores = np.where(np.isnan(worth), -np.inf, worth)
        best = scores >= scores.max(axis=-1, keepdims=True) - _TIE * stakes.max(axis=-1, keepdims=True)
        allowed = self._evidence[key].weights if key in self._evidence else 1.0
        chances = np.exp(logarithms - max(logarithms.max(), -1e300)).sum(axis=-1, keepdims=True)
        return Policy(
            given, tuple(at_stake), rescaled(best * np.array(allowed)), worth, chances / (chances.sum() or 1)
        )

    def _expected(
        self, keys: tuple[Id, ...], weights: Mapping[Id, float], policies: Policies, progress: Progress
    ) -> tuple[Floats, Floats, Floats]:
        """Given these nodes' states: the expected utility, and that of its terms' sizes; and their own ln P.

        Decisions without a policy are made blindly. A chain of tallies picks one utility at a time, as a
        gain or as a loss, so that one contraction sums them all and no number in it is negative.
        """
        variables, numbers = self._variables, self._variables.numbers
        sizes, families = list(variables.sizes), list(variables.families)
        for key, policy in policies.items():
            families[numbers[key]] = tuple(numbers[each] for each in (*policy.given, key))
        kept = [numbers[key] for key in keys]
        causes = [numbers[parent] for key in weights for parent in self._nodes[key].parents]
        needed = ancestors(families, [*kept, *causes, *self._findings])
        chosen = {numbers[key]: policy.choices for key, policy in policies.items()}
        pieces = [
            self._piece(families[v], chosen[v])
            if v in chosen
            else Piece(tuple([each for each in families[v] if each not in self._sliced]), factor)
            for v, factor in factors(variables, needed, self._findings, self._sliced).items()
        ]
        pieces.append(self._piece((len(sizes),), np.eye(3)[_NOTHING]))
        sizes.append(3)
        for key, weight in weights.items():
            node = self._nodes[key]
            values = weight * node.table.values[..., 0]
            step = np.zeros((*values.shape, 3, 3)) + np.eye(3)
            step[..., _NOTHING, _GAIN], step[..., _NOTHING, _LOSS] = (
                np.maximum(values, 0),
                np.maximum(-values, 0),
            )
            pieces.append(
                self._piece((*(numbers[each] for each in node.parents), len(sizes) - 1, len(sizes)), step)
            )
            sizes.append(3)
        ends = (*kept, len(sizes) - 1)
        tally = log_table(summed(pieces, sizes, ends, progress), sizes, ends)
        with np.errstate(invalid="ignore", under="ignore"):
            gain, loss = (np.exp(tally[..., each] - tally[..., _NOTHING]) for each in (_GAIN, _LOSS))
        return _rounded(gain - loss, gain + loss), np.nan_to_num(gain + loss), tally[..., _NOTHING]

    def _piece(self, scope: tuple[int, ...], values: Floats) -> Piece:
        index = tuple([self._sliced.get(v, slice(None)) for v in scope])
        return Piece(tuple([v for v in scope if v not in self._sliced]), (values[(*index, ...)], None))


def _is_news(nodes: Nodes, key: Id, finding: Finding) -> bool:
    """Whether it is something learned, and not something done."""
    return nodes[key].kind is Kind.CHANCE and finding.kind is not FindingKind.INTERVENTION


def _rounded(values: Floats, stakes: Floats) -> Floats:
    """Without the noise in the last digits, so that what cancels reads 0."""
    scale = 10.0 ** (12 - np.floor(np.log10(np.clip(np.nan_to_num(stakes), 1e-200, None))))
    return np.asarray(np.round(values * scale) / scale + 0.0)

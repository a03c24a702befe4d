"""The questions by name, with plain answers. docs/scripts.md describes each."""

import math
import warnings
from collections.abc import Iterable, Mapping
from itertools import product

from bayesgui.analysis.doing.comparison import compare
from bayesgui.analysis.doing.named import SeeingVersusDoing, by_name
from bayesgui.analysis.explanation.named import Account, account_of
from bayesgui.analysis.explanation.routes import RouteMeter
from bayesgui.analysis.gates import gates_of
from bayesgui.analysis.movement import Statement
from bayesgui.analysis.questions import checks, conflict, diagnosis, strength
from bayesgui.analysis.questions.answers import Bar, Change, MostProbable, NamedConflict
from bayesgui.analysis.questions.asker import Do, Given
from bayesgui.analysis.questions.at_step import check_fits_grids
from bayesgui.analysis.questions.decision_analyst import DecisionAnalyst
from bayesgui.analysis.questions.peaks import curves_given, peak_of
from bayesgui.analysis.questions.sensitivity.drivers import drivers
from bayesgui.analysis.questions.sensitivity.influences import Influences, influences
from bayesgui.analysis.questions.spread import Narrowing
from bayesgui.analysis.what_if import WhatIf
from bayesgui.errors import BayesError
from bayesgui.graph.independence import reachable
from bayesgui.inference import Beliefs, Engine, joint
from bayesgui.inference.decisions.order import steered
from bayesgui.inference.named import NamedFinding, evidence_from
from bayesgui.model import Evidence, Id, Kind, Network
from bayesgui.model.names import Names
from bayesgui.progress import unwatched


class Analyst(DecisionAnalyst):
    """Answers questions about one network by name, for scripts. Each takes interventions as `do`."""

    def scenarios(self, *names: str, do: Do = None) -> dict[str, Beliefs]:
        """Return the beliefs in each of the named scenarios, or in all if none is named."""
        return {
            name: self._engine.settled(self._evidence(name, do)) for name in names or self._network.scenarios
        }

    def explain(
        self, target: str, evidence: Given = None, state: str | None = None, do: Do = None
    ) -> Account:
        """Return what each finding in turn did to a belief, and why. The interventions come first.

        It follows the state that the findings moved most, unless one is named.
        """
        findings = {**self._evidence(None, do), **self._evidence(evidence, do)}
        ask = WhatIf(self._engine, unwatched, Names(self._network))
        return account_of(ask, RouteMeter(self._engine), findings, target, state)

    def most_probable(
        self, evidence: Given = None, nodes: Iterable[str] | None = None, *, do: Do = None
    ) -> MostProbable:
        """Return the most probable combination of states of these nodes, or of all."""
        if nodes is None:
            keys = [node.id for node in self._nodes.values() if node.kind is not Kind.UTILITY]
        else:
            keys = self._ids(nodes)
        findings = self._evidence(evidence, do)
        check_fits_grids(self._nodes)
        quantities = [key for key in keys if self._nodes[key].is_quantity]
        with_states = [key for key in keys if not self._nodes[key].is_quantity]
        if nodes is None and self._network.nodes.has_time:
            states, logarithm = joint.most_probable_history(self._engine, findings, unwatched)
            states = {key: states[key] for key in with_states}
        else:
            states, logarithm = joint.most_probable(self._engine, findings, with_states, unwatched)
        named: dict[str, str | float] = {**self._named_states(states.items())}
        for key, curve in curves_given(self._ask(), findings, states, quantities).items():
            named[self._nodes[key].name] = peak_of(curve)
        return MostProbable(named, math.exp(logarithm), logarithm)

    def joint(
        self, nodes: Iterable[str], evidence: Given = None, *, do: Do = None
    ) -> dict[tuple[str, ...], float]:
        """Return the posterior probability of each combination of these nodes' states."""
        keys = self._ids(nodes)
        check_fits_grids(self._nodes)
        table = joint.joint_table(self._engine, self._evidence(evidence, do), keys, unwatched)
        combinations = product(*(self._nodes[key].states for key in keys))
        return dict(zip(combinations, table.ravel().tolist(), strict=True))

    def next_checks(
        self, target: str, evidence: Given = None, *, do: Do = None, step: int | None = None
    ) -> dict[str, float]:
        """Return each unobserved node's mutual information with the target, in bits, the most first.

        If the target is a quantity, it is instead how much its sd would shrink, in its unit.
        """
        key = self._nodes.named(target).id
        found = checks.rank_checks(self._ask(), self._evidence(evidence, do), key, self._checked(step))
        if isinstance(found, Narrowing):
            return self._named({key: found.shrinkage(key) for key in found.left})
        return self._named(found.bits)

    def diagnose(
        self, evidence: Given = None, *, do: Do = None, step: int | None = None
    ) -> diagnosis.Diagnosis:
        """Return the faults, the likeliest first, and the checks, the best for its cost first."""
        findings = self._evidence(evidence, do)
        return diagnosis.diagnose(self._engine, findings, self._engine.settled(findings), self._checked(step))

    def sensitivity(
        self,
        target: str,
        state: str | None = None,
        evidence: Given = None,
        spread: float = 0.25,
        most: int = 10,
        *,
        do: Do = None,
    ) -> list[Bar]:
        """Return the table entries and constants that swing the target most, the widest swing first.

        The target is the probability of a state, or without one a quantity's mean.
        """
        return self._influences(target, state, evidence, do, spread).bars(self._nodes, spread, most)

    def drivers(
        self, target: str, state: str | None = None, evidence: Given = None, *, do: Do = None
    ) -> dict[str, float]:
        """Return the share of the target's variance that comes from each uncertain cause, the most first."""
        node = self._nodes.named(target)
        index = None if state is None else node.state_index(state)
        return self._named(drivers(self._ask(), self._evidence(evidence, do), node.id, index))

    def smallest_change(
        self, target: str, state: str | None, wanted: float, evidence: Given = None, *, do: Do = None
    ) -> Change | None:
        """Return the least change of one entry that gives the wanted probability or mean, if any does."""
        changes = self._influences(target, state, evidence, do, None).changes(wanted, most=1)
        if not changes:
            return None
        entry, new = changes[0]
        changed = entry.set_to(self._network, new)
        self._warn_if_policy_changes(changed, self._nodes.named(target).id, self._evidence(evidence, do))
        return Change(entry.formula(self._nodes), float(entry.value), float(new), changed)

    def arc_strengths(
        self, evidence: Given = None, *, do: Do = None, step: int | None = None
    ) -> dict[tuple[str, str], float]:
        """Return how far each parent can move its child, the strongest arc first."""
        findings = self._evidence(evidence, do)
        beliefs = self._engine.settled(findings)
        strengths = strength.arc_strengths(
            beliefs, findings, unwatched, strength.priors_for(self._ask(), findings), self._checked(step)
        )
        return {
            (self._nodes[parent].name, self._nodes[child].name): found.size
            for (parent, child), found in strengths.items()
        }

    def conflict(self, evidence: Given, *, do: Do = None, step: int | None = None) -> NamedConflict:
        """Return how well the findings fit together. It warns if it weighs only those near the `step`."""
        found = conflict.conflict(self._ask(), self._evidence(evidence, do), self._checked(step))
        if found.unweighed:
            where = "the last step" if step is None else f"step {step}"
            warnings.warn(
                f"Only the {len(found.fits)} findings nearest to {where} are weighed.", stacklevel=2
            )
        worst = [self._nodes[key].name for key in found.worst]
        ratios = self._named({key: fit.ratio for key, fit in found.fits.items()})
        return NamedConflict(found.measure, worst, ratios)

    def d_separated(
        self, first: Iterable[str], second: Iterable[str], evidence: Given = None, *, do: Do = None
    ) -> bool:
        """Return True if the findings and interventions leave no open path between two sets of nodes."""
        sources = set(self._ids(first))
        targets = set(self._ids(second))
        if shared := sources & targets:
            raise BayesError(f"“{self._nodes[min(shared)].name}” is named twice in the question.")
        gates = gates_of(self._nodes, self._evidence(evidence, do), aside=sources | targets)
        return targets.isdisjoint(reachable(gates.dag, sources, gates.known, gates.hinted))

    def seeing_versus_doing(
        self,
        finding: Mapping[str, NamedFinding],
        target: str,
        state: str | None = None,
        evidence: Given = None,
        *,
        do: Do = None,
    ) -> SeeingVersusDoing:
        """Return what observing a finding, and forcing it instead, each make of a target's state or mean."""
        if not isinstance(finding, Mapping) or len(finding) != 1:
            raise BayesError("Give just one finding to compare, as in {'Treatment': 'A'}.")
        node = self._nodes.named(target)
        forced = evidence_from(self._nodes, {}, finding)
        (key,) = forced
        findings = {**self._evidence(evidence, do), **forced}
        if node.is_quantity and state is not None:
            raise BayesError(f"“{target}” is a quantity, so it has no state to follow. Its mean is followed.")
        if state is None and not node.is_quantity:
            raise BayesError(f"Name the state of “{target}” to follow, such as {node.states[0]!r}.")
        subject = Statement(node.id, 0 if state is None else node.state_index(state))
        return by_name(compare(self._engine, self._engine.settled, findings, key, subject, unwatched))

    def _warn_if_policy_changes(self, changed: Network, target: Id, findings: Evidence) -> None:
        """Warn if a target comes after an open decision, and an edit gives that another best policy."""
        if target not in steered(self._nodes, findings):
            return
        before = self._engine.strategy(findings).policies
        after = Engine(changed).strategy(findings).policies
        if not all(policy.chooses_like(after[key]) for key, policy in before.items()):
            warnings.warn(
                "This change gives the wanted value while the present policy is kept, "
                "but it makes another policy the best.",
                stacklevel=3,
            )

    def _checked(self, step: int | None) -> int | None:
        """Return the step that a question is about, or raise BayesError if the model has no such step."""
        drawn = self._network.nodes
        if step is not None and not drawn.has_time:
            raise BayesError("The network has no time, so a question cannot be about one step.")
        if step is not None and step not in range(drawn.timeline.steps):
            raise BayesError(f"There is no step {step!r}. Steps count from 0 to {drawn.timeline.steps - 1}.")
        return None if step is None else int(step)

    def _ids(self, names: Iterable[str]) -> list[Id]:
        """Return the ids of the named nodes. Raises BayesError for a repeated name, or a utility."""
        if isinstance(names, str):
            names = [names]
        keys = [self._nodes.named(name).id for name in names]
        if len(set(keys)) < len(keys):
            repeated = self._nodes[max(keys, key=keys.count)]
            raise BayesError(f"“{repeated.name}” is named twice in the question.")
        for key in keys:
            if key in self._nodes.utilities:
                raise BayesError(f"“{self._nodes[key].name}” is a utility, and has no states.")
        return keys

    def _named(self, values: Mapping[Id, float]) -> dict[str, float]:
        return {self._nodes[key].name: value for key, value in values.items()}

    def _named_states(self, states: Iterable[tuple[Id, int]]) -> dict[str, str]:
        return {self._nodes[key].name: self._nodes[key].states[state] for key, state in states}

    def _influences(
        self, target: str, state: str | None, evidence: Given, do: Do, spread: float | None
    ) -> Influences:
        node = self._nodes.named(target)
        index = None if state is None else node.state_index(state)
        return influences(self._ask(), self._evidence(evidence, do), node.id, index, spread)

"""The engine, which answers each query by the fastest method that fits.

A time model with quantities or utilities is passed through step by step, as far as that is exact. In any
other diagram the decisions are solved, on grids if it has quantities, and then become chance nodes.
Chance nodes are answered by the methods for quantities if there are any, else exactly, and else by sampling.
"""

import math
import threading
import warnings
from collections.abc import Mapping
from functools import cached_property, partial

from bayesgui.inference.approximate import hybrid_beliefs, sampled_beliefs
from bayesgui.inference.beliefs import Beliefs
from bayesgui.inference.clash import ImpossibleEvidence, impossibility
from bayesgui.inference.contraction.contractor import Contractor
from bayesgui.inference.decisions.as_chance import as_chance_nodes
from bayesgui.inference.decisions.hybrid import best_strategy
from bayesgui.inference.decisions.solver import Solver
from bayesgui.inference.decisions.strategy import LOCALLY_BEST, Policy, Strategy
from bayesgui.inference.named import NamedFinding, evidence_from
from bayesgui.inference.quantities.methods import Hybrid
from bayesgui.inference.quantities.solution import Impossible
from bayesgui.inference.sampling.answer import best_answer, is_proved_impossible
from bayesgui.inference.sampling.pruned import Pruned
from bayesgui.inference.structure import Structure
from bayesgui.inference.time.filtering import as_known
from bayesgui.inference.time.quantities.passing import Passes
from bayesgui.inference.time.stepper import Stepper
from bayesgui.inference.variables import Variables
from bayesgui.inference.whole_network import WholeNetwork
from bayesgui.model import Evidence, FindingKind, Floats, Id, Network
from bayesgui.model.compile.unrolled import Unrolled
from bayesgui.progress import Progress, unwatched

# A script's approximate answer is refined until its error is this small, or for this many rounds.
_SCRIPT_ERROR = 0.015
_SCRIPT_ROUNDS = 8


class Engine:
    """Answers about one network, by flat ids and names. The first queries prepare it; later ones are fast.

    Given the engine of an earlier version of the network, it reuses whatever still holds.
    Several threads may query it at once.
    """

    def __init__(self, network: Network, earlier: "Engine | None" = None) -> None:
        self.flat = network.flat
        self.nodes = nodes = self.flat.nodes
        nodes.check_has_numbers()
        # This answers a time model of tables step by step, so its unrolled network may never be needed.
        self.stepper = Stepper.of(nodes) if isinstance(nodes, Unrolled) else None
        # This does the same for one with quantities or utilities, as far as that is exact.
        self._passes = None
        if isinstance(nodes, Unrolled) and (nodes.is_hybrid or nodes.is_diagram):
            self._passes = Passes(nodes, self.impossibility)
        self._earlier_structure: Structure | None = earlier._known_structure() if earlier else None
        self._prepared: WholeNetwork | None = None
        self._preparing = threading.Lock()
        self._last_strategy: tuple[Evidence, Strategy] | None = None
        self._last_following: Engine | None = earlier._last_following if earlier else None
        if not isinstance(nodes, Unrolled):
            self._prepare()

    def _prepare(self) -> WholeNetwork:
        with self._preparing:
            if self._prepared is None:
                self._prepared = WholeNetwork(self.nodes, self._earlier_structure)
                self._earlier_structure = None
            return self._prepared

    def _known_structure(self) -> Structure | None:
        return self._prepared.structure if self._prepared else self._earlier_structure

    @property
    def _whole(self) -> WholeNetwork:
        return self._prepared or self._prepare()

    @property
    def variables(self) -> Variables:
        return self._whole.variables

    @property
    def structure(self) -> Structure:
        return self._whole.structure

    @property
    def joints(self) -> Contractor:
        return self._whole.joints

    @cached_property
    def _hybrid(self) -> Hybrid | None:
        return Hybrid(self.nodes, self.variables) if self.nodes.is_hybrid else None

    def posteriors(
        self,
        evidence: Mapping[str, NamedFinding] | None = None,
        do: Mapping[str, NamedFinding] | None = None,
        hindsight: bool = True,
    ) -> Beliefs:
        """Return the beliefs given just these findings and interventions, which are by node name.

        Without `hindsight`, each step of a time model is given only what was known by then.
        """
        findings = evidence_from(self.nodes, evidence or {}, do or {})
        return self.settled(findings) if hindsight else self.filtered(findings)

    def settled(self, evidence: Evidence) -> Beliefs:
        """Return exact beliefs, or else sampled ones that are refined for as long as a script would wait."""
        beliefs = self.infer(evidence).refined(_SCRIPT_ERROR, _SCRIPT_ROUNDS, unwatched)
        if beliefs.locally_best:
            warnings.warn(LOCALLY_BEST, stacklevel=3)
        return beliefs

    def infer(self, evidence: Evidence, progress: Progress = unwatched) -> Beliefs:
        """Return the beliefs. Past the memory budget they may be sampled, and the caller may refine them.

        Raises ImpossibleEvidence only where that is proved, and SamplingFailed if no answer can be trusted.
        In an influence diagram, the open decisions are taken to be made as well as the findings allow.
        """
        if self._passes and (found := self._passes.through(evidence, progress)):
            policies = found.strategy.policies if found.strategy else {}
            return self._passes.beliefs(found, partial(self._beliefs_under, policies, evidence), progress)
        if not self.nodes.is_diagram:
            return self._chance_beliefs(evidence, progress)
        if self._hybrid:
            strategy = self._hybrid_strategy(evidence, progress)
            beliefs = self._beliefs_under(strategy.policies, evidence, progress)
            return beliefs.under(self.nodes, strategy)
        solver = Solver(self.nodes, self.variables, evidence)
        policies = solver.policies(progress)
        beliefs = self._beliefs_under(policies, evidence, progress)
        return beliefs.under(self.nodes, solver.strategy(policies, progress))

    def filtered(self, evidence: Evidence, progress: Progress = unwatched) -> Beliefs:
        """Return the beliefs of each step given the findings up to it, and those on nodes outside time.

        Nodes that are not at every step keep the beliefs that all the findings give them.
        """
        beliefs = self._passes.as_known(evidence, progress) if self._passes else None
        if beliefs is not None:
            return beliefs
        final = self.infer(evidence, progress)
        if not isinstance(self.nodes, Unrolled):
            return final
        stepper = None if self.nodes.is_diagram else self.stepper or self._wide_stepper
        return as_known(self.nodes, evidence, final, stepper, self.infer, progress)

    def strategy(self, evidence: Evidence, progress: Progress = unwatched) -> Strategy:
        """Return the best strategy. This is quicker than `infer`, which also finds the beliefs."""
        if strategy := self._stepped_or_hybrid_strategy(evidence, progress):
            return strategy
        solver = Solver(self.nodes, self.variables, evidence)
        policies = solver.policies(progress)
        if not any(policy.chances.any() for policy in policies.values()):
            # This raises ImpossibleEvidence if the findings clash.
            self._beliefs_under(policies, evidence, progress)
        return solver.strategy(policies, progress)

    def policies(self, evidence: Evidence, progress: Progress) -> Mapping[Id, Policy]:
        """Return the best policies. This is quicker than `strategy`, which also prices every option.

        Findings that clash may go unnoticed, and then no situation has a chance.
        """
        if strategy := self._stepped_or_hybrid_strategy(evidence, progress):
            return strategy.policies
        return Solver(self.nodes, self.variables, evidence).policies(progress)

    def decided(self, evidence: Evidence, progress: Progress) -> "Engine":
        """Return an engine for the chance network in which each open decision follows its best policy.

        If a policy has thresholds, that network has further nodes, last, which users must not be shown.
        """
        return self._following(self.policies(evidence, progress)) if self.nodes.is_diagram else self

    def impossibility(self, evidence: Evidence, progress: Progress) -> ImpossibleEvidence:
        """Return the error to raise for impossible evidence, which names the findings that clash."""
        return impossibility(self.nodes, evidence, lambda part: self.is_impossible(part, progress))

    def _stepped_or_hybrid_strategy(self, evidence: Evidence, progress: Progress) -> Strategy | None:
        """Return the best strategy, or None if the diagram is left to the `Solver` for tables."""
        found = self._passes.through(evidence, progress) if self._passes else None
        if found and found.strategy:
            return found.strategy
        return self._hybrid_strategy(evidence, progress) if self._hybrid else None

    def _hybrid_strategy(self, evidence: Evidence, progress: Progress) -> Strategy:
        """Return the best strategy of a diagram with quantities. The pages ask again for the last one."""
        last = self._last_strategy
        if last and last[0] == evidence:
            return last[1]
        try:
            strategy = best_strategy(self.nodes, evidence, progress)
        except Impossible:
            raise self.impossibility(evidence, progress) from None
        self._last_strategy = dict(evidence), strategy
        return strategy

    def _following(self, policies: Mapping[Id, Policy]) -> "Engine":
        """Return an engine in which the decisions are chance nodes that follow these policies."""
        chance_nodes = as_chance_nodes(self.nodes, policies)
        engine = self._last_following
        if engine is None or list(engine.nodes.values()) != list(chance_nodes.values()):
            self._last_following = engine = Engine(Network(chance_nodes), engine)
        return engine

    def _beliefs_under(
        self, policies: Mapping[Id, Policy], evidence: Evidence, progress: Progress
    ) -> Beliefs:
        """Return the beliefs in the flat nodes, with any decisions made as these policies say."""
        engine = self._following(policies) if self.nodes.is_diagram else self
        return engine._chance_beliefs(evidence, progress)

    def _chance_beliefs(self, evidence: Evidence, progress: Progress) -> Beliefs:
        """Return the beliefs in a network that has only chance nodes."""
        if self._hybrid:
            try:
                answered = self._hybrid.first_answer(evidence, progress)
                return hybrid_beliefs(self.nodes, self._whole.spans, answered, evidence)
            except Impossible:
                raise self.impossibility(evidence, progress) from None
        exact = self._exactly(evidence, progress)
        if exact is None:
            pruned = Pruned(self.variables, self.variables.numbered(evidence), progress)
            answer = best_answer(pruned, progress)
            if answer is None:
                raise self.impossibility(evidence, progress)
            return sampled_beliefs(self.nodes, self._whole.spans, answer)
        values, log_evidence = exact
        if log_evidence == -math.inf:
            raise self.impossibility(evidence, progress)
        if all(finding.kind is FindingKind.INTERVENTION for finding in evidence.values()):
            log_evidence = 0.0  # Nothing is observed, so any other value is rounding.
        spans = self.stepper.layout if self.stepper else self._whole.spans
        return Beliefs(self.nodes, spans, values, log_evidence)

    def _exactly(self, evidence: Evidence, progress: Progress) -> tuple[Floats, float] | None:
        """Return all the posteriors end to end and ln P(evidence), or None past the memory budget."""
        if self.stepper:
            return self.stepper.posteriors(evidence, progress)
        exact = self._whole.posteriors(evidence, progress)
        if exact is None and self._wide_stepper:
            return self._wide_stepper.posteriors(evidence, progress)
        return exact

    @cached_property
    def _wide_stepper(self) -> Stepper | None:
        """A stepper that is slow, but holds only one step at a time, for where the whole does not fit."""
        return Stepper.of(self.nodes, is_last_resort=True) if isinstance(self.nodes, Unrolled) else None

    def is_impossible(self, evidence: Evidence, progress: Progress) -> bool:
        """Return True only if the evidence is proved impossible."""
        if self._passes and self.nodes.is_hybrid:
            verdict = self._passes.is_impossible(evidence, progress)
            if verdict is not None:
                return verdict
        if self._hybrid and self.nodes.is_diagram:
            # Utilities rule nothing out, and their formulas are not those of chance nodes.
            return self._following({}).is_impossible(evidence, progress)
        if self._hybrid:
            return self._hybrid.is_impossible(evidence, progress)
        if self.stepper:
            return self.stepper.log_evidence(evidence, progress) == -math.inf
        if exact := self._exactly(evidence, progress):
            _, log_evidence = exact
            return log_evidence == -math.inf
        pruned = Pruned(self.variables, self.variables.numbered(evidence), progress)
        return is_proved_impossible(pruned, progress)

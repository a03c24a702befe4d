"""The risk profile of a diagram's best policy and of a decision's options, by the method that suits it."""

from collections.abc import Mapping
from contextlib import suppress

import numpy as np

from bayesgui.errors import BayesError
from bayesgui.inference.curve_profile import curve_profile, stepped_profile
from bayesgui.inference.decisions.profiles.profile import RiskProfile
from bayesgui.inference.decisions.profiles.running_total import WORK_OF_A_VARIABLE, ProfileTooLarge
from bayesgui.inference.decisions.profiles.table_profile import table_profile
from bayesgui.inference.decisions.solver import Solver
from bayesgui.inference.decisions.strategy import Policy, Strategy
from bayesgui.inference.decisions.tabulating import tabulated
from bayesgui.inference.engine import Engine
from bayesgui.inference.time.quantities.passing import most_unrolled_steps
from bayesgui.inference.time.quantities.rules import Unsuited
from bayesgui.inference.variables import Variables
from bayesgui.model import Evidence, Finding, Id
from bayesgui.model.compile.unrolled import Unrolled
from bayesgui.progress import Progress, part_of

# Work is counted in totals handled, and a second is about ten million.
_PATIENT_WORK = 2e8
_HASTY_WORK = 8e6
# A longer time model is passed through step by step, where that can be done.
_MOST_ELIMINATED_STEPS = 500
_MOST_HASTY_STEPS = 2000
_MOST_HASTY_UNROLLED = 60


class Profiler:
    """Finds risk profiles in one diagram. If it `is_hasty`, it gives up on what would take seconds.

    Its methods raise ProfileTooLarge, or another BayesError that says why there is no profile.
    """

    def __init__(self, engine: Engine, is_hasty: bool = False) -> None:
        if not engine.nodes.utilities:
            raise BayesError("The network has no utility node, so it has no risk profile.")
        self._engine = engine
        self._nodes = engine.nodes
        self._is_hasty = is_hasty
        self._most_work = _HASTY_WORK if is_hasty else _PATIENT_WORK

    def under(self, policies: Mapping[Id, Policy], evidence: Evidence, progress: Progress) -> RiskProfile:
        """Return the distribution of the total utility. The policies are the best for these findings."""
        nodes = self._nodes
        if isinstance(nodes, Unrolled):
            return self._over_time(nodes, policies, evidence, progress)
        profile = self._by_elimination(policies, evidence, progress)
        return profile or curve_profile(self._engine, evidence, policies, not self._is_hasty, progress)

    def of_options(
        self, decision: Id, strategy: Strategy, best: RiskProfile, evidence: Evidence, progress: Progress
    ) -> dict[int, RiskProfile]:
        """Return the profile of committing to each option that is still open.

        The other decisions are then made as well as they can be. `strategy` is the best for these findings,
        and `best` is its profile.
        """
        options = np.flatnonzero(~np.isnan(strategy.options[decision])).tolist()
        profiles = {}
        for turn, option in enumerate(options):
            if _is_always_taken(decision, option, strategy, evidence):
                profiles[option] = best
                continue
            report = part_of(progress, turn, len(options))
            committed = {**evidence, decision: Finding.of_state(self._nodes[decision], option)}
            policies = self._policies(decision, committed, strategy, report)
            profiles[option] = self.under(policies, committed, report)
        return profiles

    def _policies(
        self, decision: Id, evidence: Evidence, near: Strategy, progress: Progress
    ) -> Mapping[Id, Policy]:
        """Return the best policies once a decision is made, reusing what holds of the strategy `near`."""
        nodes = self._nodes
        if nodes.is_hybrid or isinstance(nodes, Unrolled):
            return self._engine.strategy(evidence, progress).policies
        settled = {}
        if not nodes.limited_memory and decision in near.policies:
            # Later decisions remember this one, so their policies stay the best however it is made.
            later = nodes.decision_order[nodes.decision_order.index(decision) + 1 :]
            settled = {key: policy for key, policy in near.policies.items() if key in later}
        return Solver(nodes, self._engine.variables, evidence).policies(
            progress, settled, dict(near.policies)
        )

    def _over_time(
        self, nodes: Unrolled, policies: Mapping[Id, Policy], evidence: Evidence, progress: Progress
    ) -> RiskProfile:
        if self._is_hasty and nodes.steps > _MOST_HASTY_STEPS:
            raise ProfileTooLarge
        if nodes.steps <= _MOST_ELIMINATED_STEPS:
            with suppress(ProfileTooLarge):
                if profile := self._by_elimination(policies, evidence, progress):
                    return profile
        with suppress(Unsuited):
            return stepped_profile(nodes, evidence, policies, progress)
        is_slow = self._is_hasty and len(nodes) > _MOST_HASTY_UNROLLED
        if not nodes.is_hybrid or is_slow or nodes.steps > most_unrolled_steps(nodes):
            raise ProfileTooLarge
        return curve_profile(self._engine, evidence, policies, not self._is_hasty, progress)

    def _by_elimination(
        self, policies: Mapping[Id, Policy], evidence: Evidence, progress: Progress
    ) -> RiskProfile | None:
        """Return the profile from the tables, or None if a quantity that is no constant bears on it."""
        nodes = self._nodes
        if isinstance(nodes, Unrolled) and WORK_OF_A_VARIABLE * len(nodes) > self._most_work:
            raise ProfileTooLarge
        if not nodes.is_hybrid:
            return table_profile(nodes, self._engine.variables, evidence, policies, self._most_work, progress)
        plain = tabulated(nodes, evidence)
        if plain is None:
            return None
        variables = Variables(plain.nodes)
        return table_profile(plain.nodes, variables, plain.evidence, policies, self._most_work, progress)


def _is_always_taken(decision: Id, option: int, strategy: Strategy, evidence: Evidence) -> bool:
    """Return True if committing to the option would change nothing."""
    if decision in strategy.policies:
        return bool((strategy.policies[decision].choices[..., option] == 1).all())
    return evidence[decision].state == option

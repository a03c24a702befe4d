"""How bad it can get: the risk profiles of the best policy and of a decision's options, in words too."""

import math
from collections.abc import Mapping
from itertools import permutations
from typing import NamedTuple

from bayesgui.errors import BayesError
from bayesgui.inference import Engine
from bayesgui.inference.decisions.profiles.profile import Dominance, RiskProfile, dominance
from bayesgui.inference.decisions.strategy import Strategy
from bayesgui.inference.risk_profiles import Profiler
from bayesgui.model import Evidence, Id, Kind, Nodes
from bayesgui.model.utility_words import worth_text
from bayesgui.progress import Progress, part_of
from bayesgui.wording import listed, percent

_BAD_LUCK = 0.05


class Dominated(NamedTuple):
    """The `better` option dominates the `worse`. The `kind` is "outright" or "stochastic"."""

    better: str
    worse: str
    kind: str


class Risk(NamedTuple):
    """The risk profile of the best `policy`, and of committing to each open option of one decision."""

    policy: RiskProfile
    options: dict[str, RiskProfile]
    dominance: list[Dominated]
    sentence: str
    caveats: list[str]


def risk_of(
    engine: Engine, evidence: Evidence, strategy: Strategy, decision: Id | None, progress: Progress
) -> Risk:
    """Return the profiles under the best strategy for these findings. Without a decision there is one."""
    profiler = Profiler(engine)
    nodes = engine.nodes
    if decision is not None and nodes[decision].kind is not Kind.DECISION:
        raise BayesError(f"“{nodes[decision].label}” is not a decision, so it has no options to compare.")
    policy = profiler.under(strategy.policies, evidence, part_of(progress, 0, 2))
    options = {}
    if decision is not None:
        by_option = profiler.of_options(decision, strategy, policy, evidence, part_of(progress, 1, 2))
        options = {nodes[decision].states[option]: profile for option, profile in by_option.items()}
    dominated = _dominated(options)
    sentences = [_how_bad(nodes, policy, has_choice=bool(strategy.policies))]
    if decision is not None and len(options) > 1:
        sentences += _about_dominance(nodes[decision].label, options, dominated)
    return Risk(
        policy, options, dominated, " ".join(sentences), _caveats(strategy, [policy, *options.values()])
    )


def chance_below_in_words(profile: RiskProfile, value: float) -> str:
    """Write the chance of less than a value. One that may not be exact is marked, and is rounder."""
    below, rest = profile.split_at(value)
    if profile.worst is not None and value <= profile.worst:
        return "0%"
    if profile.best is not None and value > profile.best:
        return "100%"
    if profile.is_exact and below and rest:
        return percent(below, rest)
    if below < 0.005:
        return "< 1%"
    if rest < 0.005:
        return "> 99%"
    return f"≈ {round(100 * below)}%"


def _bad_luck(profile: RiskProfile) -> float:
    """Return the 5% quantile of a profile that is not exact, with only the digits that its spread needs."""
    value = profile.quantile(_BAD_LUCK)
    spread = profile.quantile(1 - _BAD_LUCK) - value
    if spread > 0:
        value = round(value, -math.floor(math.log10(spread / 20))) + 0.0
    return value


def _caveats(strategy: Strategy, profiles: list[RiskProfile]) -> list[str]:
    """Return what keeps the profiles from being exact, or from being those of the very best policies."""
    caveats = []
    if inexact := [profile for profile in profiles if not profile.is_exact]:
        caveats.append(max(inexact, key=lambda profile: profile.error).note)
    if strategy.locally_best or (strategy.rough_options and len(profiles) > 1):
        caveats.append("The policies behind these figures are only locally best, so better ones may exist.")
    return caveats


def _dominated(options: Mapping[str, RiskProfile]) -> list[Dominated]:
    """Return each pair in which one option certainly dominates the other, the outright ones first."""
    found = []
    for better, worse in permutations(options, 2):
        if kind := dominance(options[better], options[worse]):
            found.append(Dominated(better, worse, kind.value))
    return sorted(found, key=lambda pair: pair.kind != Dominance.OUTRIGHT.value)


def _how_bad(nodes: Nodes, profile: RiskProfile, has_choice: bool) -> str:
    subject = "Under the best policy, the total" if has_choice else "The total"
    if profile.worst is None:
        bad_luck = worth_text(nodes, _bad_luck(profile))
        return f"{subject} is about {bad_luck} or less in the worst 5% of cases."
    worst = worth_text(nodes, profile.worst)
    if profile.worst == profile.best:
        return f"{subject} is {worst} for certain."
    if profile.is_binned or profile.totals[0] != profile.worst:
        bad_luck = worth_text(nodes, _bad_luck(profile))
        return f"{subject} can be as low as {worst}. It is about {bad_luck} or less in the worst 5% of cases."
    chance = percent(float(profile.chances[0]), float(profile.chances[1:].sum()))
    return f"{subject} can be as low as {worst}, with a chance of {chance}."


def _about_dominance(
    decision: str, options: Mapping[str, RiskProfile], dominated: list[Dominated]
) -> list[str]:
    """Return a sentence on the option that dominates most others, or that none does, if that is certain."""
    if not dominated:
        if all(profile.is_exact for profile in options.values()):
            return [f"No option of {decision} dominates another: none is better for every attitude to risk."]
        return []
    winners = [pair.better for pair in dominated]
    better = max(winners, key=winners.count)
    beaten = [pair for pair in dominated if pair.better == better]
    worse = listed(f"“{pair.worse}”" for pair in beaten)
    if all(pair.kind == Dominance.OUTRIGHT.value for pair in beaten):
        return [f"For {decision}, “{better}” dominates {worse} outright: even at its worst it does as well."]
    return [
        f"For {decision}, “{better}” dominates {worse} stochastically: "
        "whatever total you aim for, it is at least as likely to reach it."
    ]

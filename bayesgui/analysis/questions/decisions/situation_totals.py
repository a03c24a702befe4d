"""The curves of a choice in a situation, in the figures of the policy's table, which count every utility."""

import numpy as np

from bayesgui.analysis.questions.advice.choices import Choice
from bayesgui.analysis.questions.advice.inputs import diagram_with
from bayesgui.analysis.questions.advice.one_way import OneWay
from bayesgui.analysis.questions.advice.trials import Trials
from bayesgui.analysis.questions.decisions.policy_totals import leaves_some_out, with_total_utilities
from bayesgui.inference import Engine
from bayesgui.model import Evidence, Floats, Network
from bayesgui.progress import Progress, part_of


def with_all_utilities(trials: Trials, found: OneWay) -> OneWay:
    """Return the curves with the utilities that the decision does not affect counted in. No flip moves."""
    choice = found.choice
    if not choice.given or not leaves_some_out(trials.nodes, trials.strategy.policies[choice.decision]):
        return found
    utilities = found.utilities.copy()
    engine = trials.ask.engine
    for place in np.flatnonzero(~np.isnan(utilities).all(axis=1)).tolist():
        drawn, evidence = diagram_with(
            trials.drawn, trials.evidence, {found.input: float(found.values[place])}
        )
        engine = Engine(Network(drawn), engine)
        progress = part_of(trials.ask.progress, place, len(utilities))
        utilities[place] = _row_of_table(engine, evidence, choice, progress)
    return found._replace(utilities=utilities)


def _row_of_table(engine: Engine, evidence: Evidence, choice: Choice, progress: Progress) -> Floats:
    """Return the situation's row in its decision's policy table."""
    strategy = engine.strategy(evidence, progress)
    policy = with_total_utilities(engine, evidence, strategy, choice.decision, progress)
    states = dict(zip(choice.given, choice.states, strict=True))
    return np.asarray(policy.utilities[tuple(states[key] for key in policy.given)])

"""What the best strategy is worth: in all, and by criterion."""

from typing import NamedTuple

from bayesgui.errors import BayesError
from bayesgui.inference import Beliefs
from bayesgui.model.utility_words import total_unit, unit_of


class Amount(NamedTuple):
    """An expected value, and its unit or ""."""

    value: float
    unit: str


class StrategyWorth(NamedTuple):
    """The worth of the total in its `unit`, and the plain mean of each utility node, over all its steps.

    Without a risk tolerance the certainty equivalent is the mean, and the premium is 0.
    """

    certainty_equivalent: float
    mean: float
    risk_premium: float
    unit: str
    utilities: dict[str, Amount]


def worth_in(beliefs: Beliefs) -> StrategyWorth:
    """Return the worth of the strategy that these beliefs follow. Raises BayesError without a utility."""
    drawn = beliefs.nodes.drawn
    strategy = beliefs.strategy
    if strategy is None or not drawn.utilities:
        raise BayesError("The network has no utility node, so it has no worth.")
    utilities = {}
    for node in map(drawn.__getitem__, drawn.utilities):
        value = beliefs.utility_total(node.id) if node.is_in_time else strategy.utilities[node.id]
        utilities[node.name] = Amount(value, unit_of(drawn, node.id))
    mean = strategy.expected_utility if strategy.mean is None else strategy.mean
    return StrategyWorth(strategy.expected_utility, mean, strategy.risk_premium, total_unit(drawn), utilities)

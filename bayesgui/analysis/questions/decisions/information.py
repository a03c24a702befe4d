"""What it would be worth to see a node before making a decision."""

from collections.abc import Iterable
from contextlib import suppress

from bayesgui.analysis.questions.on_grids import possible_targets
from bayesgui.errors import BayesError
from bayesgui.graph.independence import reachable
from bayesgui.inference import Engine
from bayesgui.inference.decisions.hybrid import HybridDiagram
from bayesgui.inference.decisions.order import acting_dag, open_decisions
from bayesgui.inference.decisions.solver import Solver
from bayesgui.inference.decisions.strategy import TOLERANCE
from bayesgui.inference.quantities.extrapolation import Estimate
from bayesgui.inference.quantities.solution import BeyondIntervals, Impossible
from bayesgui.inference.time.quantities.deciding import FirstDecisions
from bayesgui.inference.time.quantities.passing import most_unrolled_steps
from bayesgui.inference.time.quantities.rules import Unsuited
from bayesgui.model import Evidence, Id, Kind, Network, Nodes
from bayesgui.model.compile.unrolled import Unrolled
from bayesgui.model.evidence import known_states
from bayesgui.model.timeline import step_of
from bayesgui.model.utility_words import error_text
from bayesgui.progress import Progress, part_of

ROUGH_GAINS = (
    "The gains compare strategies that are only locally best, so the true ones may be larger or smaller."
)
ONLY_THE_START = (
    "With this many steps, only nodes with tables that are outside time or at the first step are listed."
)
# Up to so many nodes in all the steps, those of later steps are valued too.
_MOST_NODES = 200
_MOST_HYBRID_NODES = 40


class Gains(dict[Id, float]):
    """The gain in expected utility from observing each node.

    `locally_best` says that some strategy behind the gains may not be the best of all.
    """

    locally_best = False
    error = 0.0  # With quantities, each gain may be off by about this.

    @classmethod
    def ranked(cls, values: dict[Id, float], locally_best: bool, error: float = 0.0) -> "Gains":
        gains = cls(sorted(values.items(), key=lambda item: -item[1]))
        gains.locally_best = locally_best
        gains.error = error
        return gains

    @property
    def is_rough(self) -> bool:
        """Whether the error is too large to go without saying."""
        greatest = max(self.values(), default=0.0)
        return bool(greatest) and self.error > TOLERANCE * greatest

    def error_in_words(self, nodes: Nodes) -> str:
        return f"The gains may be off by about {error_text(nodes, self.error)}."


def observable_before(nodes: Nodes, evidence: Evidence, decision: Id) -> list[Id]:
    """Return the chance nodes that are neither known to the decision nor affected by it.

    A long model with time offers only those at the start.
    """
    dag = acting_dag(nodes, evidence)
    excluded = {*dag.descendants([decision]), *dag.parents[decision], *known_states(evidence)}
    observable = [key for key in possible_targets(nodes) if key not in excluded]
    if lists_only_the_start(nodes):
        return [key for key in observable if _is_at_the_start(nodes, key)]
    return observable


def lists_only_the_start(nodes: Nodes) -> bool:
    """Return True if only nodes with tables, outside time or at step 0, are valued unless asked for."""
    return _decides_first(nodes) and len(nodes) > (_MOST_HYBRID_NODES if nodes.is_hybrid else _MOST_NODES)


def _decides_first(nodes: Nodes) -> bool:
    """Return True for a model with time whose decisions are all made before the first step."""
    return isinstance(nodes, Unrolled) and set(nodes.decisions).issubset(nodes.outside)


def _is_at_the_start(nodes: Nodes, key: Id) -> bool:
    """Return True for a node with a table that is outside time, or at the first step."""
    assert isinstance(nodes, Unrolled)
    return not step_of(key) and key not in nodes.at_end and nodes[key].definition.has_table


def values_of_observing(
    engine: Engine, evidence: Evidence, decision: Id, keys: Iterable[Id], progress: Progress
) -> Gains:
    """Return the gain in expected utility from observing each node by itself, the greatest first.

    Raises BayesError if the decision is not open, or a node cannot be observed before it.
    """
    nodes = engine.nodes
    keys = list(keys)
    if decision not in open_decisions(nodes, evidence):
        raise BayesError(f"“{nodes[decision].label}” is not a decision that is still open.")
    affected = acting_dag(nodes, evidence).descendants([decision])
    for key in keys:
        if key in affected or nodes[key].kind is not Kind.CHANCE:
            raise BayesError(
                f"“{nodes[key].label}” cannot be seen before “{nodes[decision].label}” is decided."
            )
    if _decides_first(nodes) and all(_is_at_the_start(nodes, key) for key in keys):
        with suppress(Unsuited):
            return _values_by_steps(engine, evidence, decision, keys, progress)
    if isinstance(nodes, Unrolled) and nodes.steps > most_unrolled_steps(nodes):
        raise BayesError(
            "With so many steps, an observation can be valued only if it has a table, "
            "and is outside time or at the first step."
        )
    if nodes.is_hybrid:
        return _values_on_grids(engine, evidence, decision, keys, progress)
    return _values_by_solving(engine, evidence, decision, keys, progress)


def _values_by_solving(
    engine: Engine, evidence: Evidence, decision: Id, keys: list[Id], progress: Progress
) -> Gains:
    """Return the gains in a diagram of tables, by solving it again with each node seen."""
    nodes = engine.nodes
    dag = acting_dag(nodes, evidence)
    known = set(known_states(evidence))
    # Only a node with an open path to a utility that the decision affects can be worth anything.
    at_stake = dag.descendants([decision]).intersection(nodes.utilities)
    if nodes.risk_tolerance is not None:
        # With a risk attitude the utilities do not add up, so news of any of them can change a choice.
        at_stake = set(nodes.utilities)
    relevant = reachable(dag, at_stake, known | {*dag.parents[decision]}, evidence.keys() - known)

    strategy = engine.strategy(evidence, progress)
    baseline = strategy.expected_utility
    locally_best = strategy.locally_best
    values = {}
    for turn, key in enumerate(keys):
        gain = 0.0
        if key in relevant:
            solver = Solver(nodes, engine.variables, evidence, (key, decision))
            report = part_of(progress, turn, len(keys))
            policies = solver.policies(report, start=dict(strategy.policies))
            locally_best = locally_best or solver.may_be_beaten(policies, report)
            gain = solver.worth(policies, report) - baseline
        values[key] = _without_noise(gain, baseline)
    return Gains.ranked(values, locally_best)


def _values_by_steps(
    engine: Engine, evidence: Evidence, decision: Id, keys: list[Id], progress: Progress
) -> Gains:
    """Return the gains in a model with time, by passing through its steps. Raises Unsuited."""
    nodes = engine.nodes
    assert isinstance(nodes, Unrolled)
    engine.strategy(evidence, progress)  # This raises the error that names any findings that clash.
    blind = FirstDecisions(nodes, evidence).strategy(progress)
    seeing = {
        key: FirstDecisions(nodes, evidence, (key, decision)).strategy(part_of(progress, turn, len(keys)))
        for turn, key in enumerate(keys)
    }
    error = max((blind.error + strategy.error for strategy in seeing.values()), default=0.0)
    values = {}
    for key, strategy in seeing.items():
        gain = _without_noise(strategy.expected_utility - blind.expected_utility, blind.expected_utility)
        values[key] = Estimate(gain, error).rounded()
    locally_best = any(strategy.locally_best for strategy in (blind, *seeing.values()))
    return Gains.ranked(values, locally_best, error)


def _values_on_grids(
    engine: Engine, evidence: Evidence, decision: Id, keys: list[Id], progress: Progress
) -> Gains:
    """Return the gains in a diagram with quantities. To see a quantity is to learn its very value."""
    engine.strategy(evidence, progress)  # This raises the error that names any findings that clash.
    try:
        diagram = HybridDiagram(engine.nodes, evidence, progress, keys)
    except Impossible:
        raise BeyondIntervals from None
    diagram.pin_thresholds([(key, decision) for key in keys if engine.nodes[key].is_quantity])
    by_grids = []
    for turn, frozen in enumerate(diagram.twins()):
        plain = Engine(Network(frozen.nodes))
        by_grids.append(
            values_of_observing(plain, frozen.evidence, decision, keys, part_of(progress, turn, 2))
        )
    fine, coarse = by_grids
    estimates = {key: Estimate.between(fine[key], coarse[key]) for key in keys}
    values = {key: max(estimate.rounded(), 0.0) for key, estimate in estimates.items()}
    error = max((estimate.error for estimate in estimates.values()), default=0.0)
    return Gains.ranked(values, fine.locally_best, error)


def _without_noise(gain: float, baseline: float) -> float:
    """Return the gain rounded so that equal gains tie, or 0 if it is only rounding error."""
    if gain > 1e-11 * abs(baseline):
        return float(f"{gain:.12g}")
    return 0.0

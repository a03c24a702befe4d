"""The answer to a query: every node's posterior, and how exact it is."""

import math
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from bayesgui.errors import BayesError
from bayesgui.inference.decisions.expectation import rounded
from bayesgui.inference.decisions.strategy import Strategy
from bayesgui.inference.quantities.course import Course, SteppedCurves, course_of
from bayesgui.inference.quantities.curve import Curve, of_states
from bayesgui.inference.quantities.extrapolation import Estimate
from bayesgui.inference.quantities.solution import Method
from bayesgui.inference.quantities.summary import Summary, summary_of, summary_of_states
from bayesgui.model import Evidence, Floats, Id, Kind, Node, Nodes
from bayesgui.model.compile.unrolled import Unrolled
from bayesgui.model.ranges import read_range
from bayesgui.model.timeline import at_step, every_step
from bayesgui.progress import Progress
from bayesgui.wording import from_logarithm


class _UnknownNode(BayesError, KeyError):
    """A name that has no posterior. It is also a KeyError, so that Beliefs behaves as a mapping."""

    __str__ = BayesError.__str__


@dataclass(frozen=True)
class Approximation:
    """The margins of an answer that is sampled or rough, and a way to narrow them."""

    margins: Floats  # The exact belief is within this of each value, about 99 times in 100.
    log_margin: float  # The margin of ln P(evidence): 0 if that is exact, and infinite if it is not known.
    rounds: int
    refine: Callable[[Progress], "Beliefs"]  # Returns the beliefs after one more round of work.
    # Whether `refine` has a better method to try. It is None where more sampling always helps.
    has_better: bool | None = None


@dataclass(frozen=True)
class Quantities:
    """The curves in an answer, how they were found, and for which `evidence`.

    `resolutions` lie as the posteriors do. A state's belief may differ by so much for no other reason than
    that the intervals or the samples differ.
    """

    curves: Mapping[Id, Curve]
    method: Method
    resolutions: Floats
    evidence: Evidence

    def least_exact(self) -> list[Curve]:
        """Return some of the curves, among which is the one with the largest error for its spread."""
        if isinstance(self.curves, SteppedCurves):
            return self.curves.least_exact()
        return list(self.curves.values())


class Beliefs(Mapping[str, dict[str, float]]):
    """Every node's posterior: `beliefs["Rain"]["yes"]`.

    `log_evidence` is ln P(evidence), or NaN where sampling could not find that.
    """

    def __init__(
        self,
        nodes: Nodes,
        spans: Mapping[Id, slice],
        values: Floats,
        log_evidence: float,
        approximation: Approximation | None = None,
        strategy: Strategy | None = None,
        hybrid: Quantities | None = None,
    ) -> None:
        """`values` has all the posteriors end to end, and `spans` says where each node's is."""
        self.nodes = nodes
        self._spans = spans
        self._values = values
        self.log_evidence = log_evidence
        self.approximation = approximation
        self.strategy = strategy
        self.hybrid = hybrid
        self._utilities: dict[Id, Floats] = {}
        self._courses: dict[Id, Course] = {}
        values.flags.writeable = False

    def under(self, diagram: Nodes, strategy: Strategy) -> "Beliefs":
        """Return these beliefs as those of the influence diagram whose strategy gave them."""
        approximation = self.approximation
        if approximation is not None:
            refine = approximation.refine
            approximation = replace(
                approximation, refine=lambda progress: refine(progress).under(diagram, strategy)
            )
        return Beliefs(
            diagram, self._spans, self._values, self.log_evidence, approximation, strategy, self.hybrid
        )

    @property
    def expected_utility(self) -> float | None:
        """The best strategy's expected utility, or None if the network has no utilities."""
        return self.strategy.expected_utility if self.strategy and self.nodes.utilities else None

    @property
    def locally_best(self) -> bool:
        """True if the decisions follow a strategy that a better one may beat."""
        return self.strategy is not None and self.strategy.locally_best

    @property
    def exact(self) -> bool:
        return self.is_precise and (self.hybrid is None or self.hybrid.method is Method.GAUSSIAN)

    @property
    def is_precise(self) -> bool:
        """Whether it is exact, or so near that its figures need no margins."""
        return self.approximation is None

    def is_worth_refining(self, fine_enough: float, most_rounds: int) -> bool:
        """Return True if a better method is left to try, or if sampling should go on towards this margin."""
        if self.approximation is None:
            return False
        if self.approximation.has_better is not None:
            return self.approximation.has_better
        return self.error > fine_enough and self.approximation.rounds < most_rounds

    def refined(self, fine_enough: float, most_rounds: int, progress: Progress) -> "Beliefs":
        """Return the beliefs after as many rounds of refining as they are worth."""
        beliefs = self
        while beliefs.approximation and beliefs.is_worth_refining(fine_enough, most_rounds):
            beliefs = beliefs.approximation.refine(progress)
        return beliefs

    @property
    def error(self) -> float:
        """The widest margin of any state; 0 when exact."""
        return float(self.approximation.margins.max()) if self.approximation else 0.0

    @property
    def log_evidence_error(self) -> float:
        """The margin of `log_evidence`. It may be 0 although the beliefs are sampled."""
        return self.approximation.log_margin if self.approximation else 0.0

    @property
    def evidence_in_words(self) -> str:
        """The text that follows "P(evidence)": its value, or the range that holds it."""
        if math.isnan(self.log_evidence):
            return "is unknown"
        if not self.log_evidence_error:
            return f"= {from_logarithm(self.log_evidence)}"
        margin = self.log_evidence_error + 0.005  # It also covers the rounding of the two ends.
        low, high = self.log_evidence - margin, self.log_evidence + margin
        return f"≈ {from_logarithm(low)} to {from_logarithm(high)}"

    def of(self, key: Id) -> Floats:
        """Return a node's posterior, in the order of its states."""
        return self._values[self._spans[key]]

    def over_steps(self, key: Id) -> Floats:
        """Return a drawn node's posterior at each step, as rows. A node outside time has one row."""
        first = self._spans[key]
        steps = self.nodes.steps if isinstance(self.nodes, Unrolled) and at_step(key, 1) in self.nodes else 1
        stride = self._spans[at_step(key, 1)].start - first.start if steps > 1 else 0
        return self._values[np.arange(first.start, first.stop) + stride * np.arange(steps)[:, None]]

    def curves_over_steps(self, key: Id) -> Course:
        """Return a drawn quantity's mean and its 5% to 95% range at each step. The result is kept."""
        assert self.hybrid is not None
        if key not in self._courses:
            curves = self.hybrid.curves
            if isinstance(curves, SteppedCurves):
                self._courses[key] = curves.course(key)
            else:
                copies = every_step(key, len(self.over_steps(key)))
                self._courses[key] = course_of(curves[copy] for copy in copies)
        return self._courses[key]

    def utility_over_steps(self, key: Id) -> Floats:
        """Return a drawn utility's expected value at each step, after any discount. The result is kept."""
        assert self.strategy is not None
        if key not in self._utilities:
            copies = every_step(key, len(self.over_steps(key)))
            self._utilities[key] = np.array([self.strategy.utilities[copy] for copy in copies])
        return self._utilities[key]

    def utility_total(self, key: Id) -> float:
        """Return a drawn utility's expected sum over the steps, without digits that its error leaves open."""
        assert self.strategy is not None
        values = self.utility_over_steps(key)
        total = float(rounded(values.sum(), abs(values).sum()))
        return Estimate(total, self.strategy.error).rounded() if len(values) > 1 else total

    def curve(self, key: Id) -> Curve | None:
        """Return the belief in the value of a quantity or of a node with numeric states, and else None."""
        node = self.nodes[key]
        if node.is_quantity:
            assert self.hybrid is not None
            return self.hybrid.curves[key]
        return of_states(node.spans, self.of(key)) if node.spans else None

    @property
    def quantities(self) -> dict[str, Summary]:
        """The mean, sd, quantiles and error of each quantity, and of each node with numeric states."""
        summaries = {}
        for key, node in self.nodes.items():
            curve = self.curve(key)
            if curve is not None and node.is_quantity:
                summaries[node.name] = summary_of(curve)
            elif curve is not None:
                summaries[node.name] = summary_of_states(curve, node.spans, self.margins(key))
        return summaries

    def series(self, name: str) -> dict[str, list[float]]:
        """Return the probability of each of a node's states at every step, or a quantity's mean and sd.

        A utility has its `expected` value, after any discount.
        """
        node = self.nodes.named(name)
        if not isinstance(self.nodes, Unrolled) or node.id not in self.nodes.in_time:
            raise BayesError(f"“{name}” is not the name of a node that is at every step.")
        if node.kind is Kind.UTILITY:
            return {"expected": self.utility_over_steps(node.id).tolist()}
        if not node.is_quantity:
            return dict(zip(node.states, self.over_steps(node.id).T.tolist(), strict=True))
        course = self.curves_over_steps(node.id)
        return {"mean": course.means.tolist(), "sd": course.sds.tolist()}

    def chance(self, name: str, within: str) -> float:
        """Return the probability that a numeric node lies in a range, such as ">700" or "10..20"."""
        curve = self.curve(self.nodes.named(name).id)
        between = read_range(within)
        if curve is None:
            raise BayesError(f"The states of “{name}” are not numbers.")
        if between is None or between.low > between.high:
            raise BayesError(f"Write a range as 10..20, >10 or <=20, not as “{within}”.")
        low, high = between.limits
        if curve.at_most(low) > 0.5:
            return float(curve.above(low) - curve.above(high))
        return float(curve.at_most(high) - curve.at_most(low))

    def resolution(self, key: Id) -> float:
        """Return by how much the belief in one of a node's states can be off.

        In a plain network that is 0.
        """
        return float(self.hybrid.resolutions[self._spans[key]].max()) if self.hybrid else 0.0

    def resolutions(self, key: Id) -> Floats:
        """Return by how much the belief in each of a node's states can be off."""
        return self.hybrid.resolutions[self._spans[key]] if self.hybrid else 0 * self.of(key)

    def margins(self, key: Id) -> Floats | None:
        """Return the margin of each of a node's states, or None if the whole answer is exact."""
        return self.approximation.margins[self._spans[key]] if self.approximation else None

    def is_sampled(self, key: Id) -> bool:
        """Return True if this node's posterior is sampled. Some nodes of a sampled answer may be exact."""
        return self.approximation is not None and bool(self.approximation.margins[self._spans[key]].any())

    @cached_property
    def _by_name(self) -> dict[str, dict[str, float]]:
        """Every posterior at once, which is far quicker than one at a time. A long model has too many."""
        if isinstance(self.nodes, Unrolled) or self.hybrid or self.strategy:
            return {}
        # The posteriors lie in the order of the nodes, so each takes the next few numbers.
        numbers = iter(self._values.tolist())
        return {name: dict(zip(node.states, numbers)) for name, node in self.nodes.by_name.items()}  # noqa: B905

    def __getitem__(self, name: str) -> dict[str, float]:
        if posterior := self._by_name.get(name):
            return posterior.copy()
        try:
            node = self.nodes.named(name)
        except BayesError as error:
            raise _UnknownNode(str(error)) from None
        if len(node.states) == 1 and not _has_posterior(node):
            if node.kind is Kind.UTILITY:
                raise _UnknownNode(f"“{name}” is a utility, and has no posterior.")
            raise _UnknownNode(f"“{name}” is a quantity, so look for it in beliefs.quantities.")
        return dict(zip(node.states, self._values[self._spans[node.id]].tolist(), strict=False))

    def __iter__(self) -> Iterator[str]:
        return (node.name for node in self.nodes.values() if _has_posterior(node))

    def __len__(self) -> int:
        return sum(map(_has_posterior, self.nodes.values()))

    def __repr__(self) -> str:
        return f"Beliefs({dict(self)})"


def _has_posterior(node: Node) -> bool:
    """Return False for a utility, and for a quantity that has not been cut into intervals."""
    return len(node.states) > 1 or not (node.is_quantity or node.kind is Kind.UTILITY)

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass

from bayesgui.errors import BayesError
from bayesgui.inference.triangulation import Progress
from bayesgui.model import Floats, Id, Nodes


class _UnknownNode(BayesError, KeyError):
    """A KeyError too, so that Beliefs behaves as a mapping."""

    __str__ = BayesError.__str__


@dataclass(frozen=True)
class Approximation:
    margins: Floats  # the exact belief is within this of each value, about 99 times in 100
    rounds: int
    refine: Callable[[Progress], "Beliefs"]  # the same with one more round of sampling


class Beliefs(Mapping[str, dict[str, float]]):
    """Every node's posterior: `beliefs["Rain"]["yes"]`. `log_evidence` is ln P(evidence)."""

    def __init__(
        self,
        nodes: Nodes,
        spans: Mapping[Id, slice],
        values: Floats,
        log_evidence: float,
        approximation: Approximation | None = None,
    ) -> None:
        self.nodes, self._spans, self._values = nodes, spans, values
        self.log_evidence, self.approximation = log_evidence, approximation
        values.flags.writeable = False

    @property
    def exact(self) -> bool:
        return self.approximation is None

    @property
    def error(self) -> float:
        """The widest margin of any state; 0 when exact."""
        return float(self.approximation.margins.max()) if self.approximation else 0.0

    def of(self, key: Id) -> Floats:
        return self._values[self._spans[key]]

    def margins(self, key: Id) -> Floats | None:
        return self.approximation.margins[self._spans[key]] if self.approximation else None

    def __getitem__(self, name: str) -> dict[str, float]:
        try:
            node = self.nodes.named(name)
        except BayesError as error:
            raise _UnknownNode(str(error)) from None
        return dict(zip(node.states, self.of(node.id).tolist(), strict=True))

    def __iter__(self) -> Iterator[str]:
        return iter(self.nodes.by_name)

    def __len__(self) -> int:
        return len(self.nodes)

    def __repr__(self) -> str:
        return f"Beliefs({dict(self)})"

from collections.abc import Iterator, Mapping

from bayesgui.errors import BayesError
from bayesgui.model import Floats, Id, Nodes


class _UnknownNode(BayesError, KeyError):
    """A KeyError too, so that Beliefs behaves as a mapping."""

    __str__ = BayesError.__str__


class Beliefs(Mapping[str, dict[str, float]]):
    """Every node's posterior: `beliefs["Rain"]["yes"]`. `log_evidence` is ln P(evidence)."""

    exact = True

    def __init__(self, nodes: Nodes, spans: Mapping[Id, slice], values: Floats, log_evidence: float) -> None:
        self.nodes, self._spans, self._values = nodes, spans, values
        self.log_evidence = log_evidence
        values.flags.writeable = False

    def of(self, key: Id) -> Floats:
        return self._values[self._spans[key]]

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

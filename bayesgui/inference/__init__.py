"""Beliefs from evidence. `Engine` picks the method; docs/architecture.md says when."""

from bayesgui.inference.beliefs import Beliefs
from bayesgui.inference.clash import ImpossibleEvidence
from bayesgui.inference.engine import Engine
from bayesgui.inference.sampling.estimate import SamplingFailed

__all__ = [
    "Beliefs",
    "Engine",
    "ImpossibleEvidence",
    "SamplingFailed",
]

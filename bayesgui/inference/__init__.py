"""Exact inference: triangulation → junction_tree → cells → propagation, behind Engine."""

from bayesgui.inference.beliefs import Beliefs
from bayesgui.inference.engine import Engine, ImpossibleEvidence
from bayesgui.inference.triangulation import TooComplex

__all__ = ["Beliefs", "Engine", "ImpossibleEvidence", "TooComplex"]

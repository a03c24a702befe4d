"""Bayesian networks for scripts: the core of the editor, without Qt."""

from bayesgui.analysis.questions.analyst import Analyst
from bayesgui.analysis.versions.report import compare
from bayesgui.app.hand_over import hand_over
from bayesgui.cases.ambiguity import AmbiguousCases
from bayesgui.errors import BayesError
from bayesgui.formats import load, save
from bayesgui.inference import Beliefs, Engine, ImpossibleEvidence, SamplingFailed
from bayesgui.learning.calls import evaluate, learn, predict, read_cases, sample
from bayesgui.model import Network
from bayesgui.model.edits.graphs import as_graph, with_numbers
from bayesgui.model.edits.time import with_steps
from bayesgui.version import __version__

__all__ = [
    "AmbiguousCases",
    "Analyst",
    "BayesError",
    "Beliefs",
    "Engine",
    "ImpossibleEvidence",
    "Network",
    "SamplingFailed",
    "__version__",
    "as_graph",
    "compare",
    "evaluate",
    "hand_over",
    "learn",
    "load",
    "predict",
    "read_cases",
    "sample",
    "save",
    "with_numbers",
    "with_steps",
]

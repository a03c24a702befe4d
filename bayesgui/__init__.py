"""Bayesian networks for scripts: the core of the editor, without Qt.

Each name is imported when it is first used, so that a script or a command waits only for what it needs.
"""

from typing import TYPE_CHECKING

from bayesgui.errors import BayesError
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
    "bootstrap",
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

if TYPE_CHECKING:
    from bayesgui.analysis.questions.analyst import Analyst
    from bayesgui.analysis.versions.report import compare
    from bayesgui.app.hand_over import hand_over
    from bayesgui.cases.ambiguity import AmbiguousCases
    from bayesgui.cases.case_file import read_cases
    from bayesgui.formats import load, save
    from bayesgui.inference import Beliefs, Engine, ImpossibleEvidence, SamplingFailed
    from bayesgui.learning.calls import bootstrap, evaluate, learn, predict, sample
    from bayesgui.model import Network
    from bayesgui.model.edits.graphs import as_graph, with_numbers
    from bayesgui.model.edits.time import with_steps
else:

    def __getattr__(name: str) -> object:
        match name:
            case "Analyst":
                import bayesgui.analysis.questions.analyst as home
            case "compare":
                import bayesgui.analysis.versions.report as home
            case "hand_over":
                import bayesgui.app.hand_over as home
            case "AmbiguousCases":
                import bayesgui.cases.ambiguity as home
            case "read_cases":
                import bayesgui.cases.case_file as home
            case "load" | "save":
                import bayesgui.formats as home
            case "Beliefs" | "Engine" | "ImpossibleEvidence" | "SamplingFailed":
                import bayesgui.inference as home
            case "bootstrap" | "evaluate" | "learn" | "predict" | "sample":
                import bayesgui.learning.calls as home
            case "Network":
                import bayesgui.model as home
            case "as_graph" | "with_numbers":
                import bayesgui.model.edits.graphs as home
            case "with_steps":
                import bayesgui.model.edits.time as home
            case _:
                raise AttributeError(f"module 'bayesgui' has no attribute {name!r}")
        return getattr(home, name)

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})

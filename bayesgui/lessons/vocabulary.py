"""The names by which lesson files refer to parts of the window, and the ids that they stand for.

The names were once the window's labels. They are now part of the lesson format, which docs/lessons.md
describes, so they stay as they are when a label is reworded or translated.
"""

from collections.abc import Mapping
from typing import Literal

from bayesgui.analysis.highlights import Mode

HighlightName = Literal["Off", "Markov blanket", "d-separation", "Paths"]
HIGHLIGHTS: dict[HighlightName, Mode] = {
    "Off": Mode.OFF,
    "Markov blanket": Mode.BLANKET,
    "d-separation": Mode.SEPARATION,
    "Paths": Mode.PATHS,
}
PAGES = {
    "": "selection",
    "Explain": "explain",
    "Results": "results",
    "Structure": "structure",
    "Bayes' rule": "bayes-rule",
    "Estimate a number": "estimate",
    "Scenarios": "scenarios",
    "Most probable states": "likeliest",
    "What to check next": "checks",
    "Sensitivity": "sensitivity",
    "Arc strength": "strength",
    "Conflict": "conflict",
    "Decisions": "decisions",
    "What would change the advice": "advice",
    "Compare versions": "versions",
    "Learn structure": "learn-structure",
    "Learn tables": "learn-tables",
    "Test": "test",
    "Predict": "predict",
    "Simulate cases": "simulate",
    "Live page and report": "handover",
}
ARC_VIEWS = {"As drawn": "drawn", "Marked": "marked", "Essential graph": "essential"}
SECTIONS = {
    "In the report": "report-parts",
    "Most telling first": "checks",
    "Side by side": "comparison",
    "How the findings fit": "conflict",
    "What a decision knows": "memory",
    "Attitude to risk": "risk attitude",
    "Best policy": "policy",
    "Policy as a tree": "policy tree",
    "Risk profile": "risk",
    "Expected utility over time": "utility totals",
    "Value of observing first": "information",
    "Where the choice flips": "advice",
    "Most probable explanation": "likeliest",
    "Joint table": "joint",
    "Table entries": "sensitivity",
    "Strongest first": "strength",
    "Required and forbidden arcs": "rules",
    "Time tiers": "tiers",
    "Cases": "source",
    "Arcs and tables": "learned-structure",
    "How sure the arcs are": "arc-support",
    "Tables": "learned-tables",
    "How well it predicts": "testing",
    "Predict a target": "prediction",
    "Markov equivalence": "equivalence",
    "Factorisation": "factorisation",
    "Probability of a case": "case",
    "Implied independences": "independences",
    "Are they independent?": "paths",
    "For and against": "grounds",
    "Why it changed": "why",
    "Seeing versus doing": "doing",
    "Finding by finding": "steps",
    "Linked causes": "links",
    "Differences": "differences",
    "Answers in both": "version-outputs",
    "Over time": "over-time",
    "Most probable history": "likeliest-history",
    "Watching": "watching",
    "Likeliest faults": "faults",
    "Worth checking next": "next_checks",
    "Diagnosis": "diagnosis",
    "Moved most": "moved",
    "Analyse": "questions",
    "About this network": "description",
    "Details": "details",
    "In this group": "group",
    "Evidence": "evidence",
    "Belief": "curve",
    "Highlight": "highlight",
    "Numeric states": "numbers",
    "Problems": "problems",
    "Changed on import": "remarks",
    "States": "states",
    "Parents": "parents",
    "Arc": "arc",
    "Time": "time",
    "Table": "table",
    "Graph without numbers": "graph",
    "Role": "roles",
}
# What a step can `show`.
PARTS = {
    **SECTIONS,
    "Update table": "update-table",
    "Results": "repeated-results",
    "Step by step": "steps",  # Older lessons have this title for "Finding by finding".
}


def in_lesson_words(facts: Mapping[str, str | float]) -> dict[str, str | float]:
    """Return the panel's facts, with the ids of the page and the arc view replaced by their names."""
    worded = dict(facts)
    for fact, ids in (("page", PAGES), ("arcs", ARC_VIEWS)):
        for name, part_id in ids.items():
            if facts.get(fact) == part_id:
                worded[fact] = name
    return worded

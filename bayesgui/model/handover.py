"""What the author has chosen for the page that hands a model over."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from bayesgui.labelled import Labelled
from bayesgui.model.definitions.base import Kind
from bayesgui.model.node import Id, Node


class ReportPart(Labelled):
    """What a report can hold beside its title, description and findings, in the order of the report."""

    DIAGRAM = "diagram", "Diagram"
    RESULTS = "results", "Results"
    SCENARIOS = "scenarios", "Scenarios"
    OVER_TIME = "over-time", "Charts over time"
    DIAGNOSIS = "diagnosis", "Diagnosis"
    EXPLANATION = "explain", "Explanation"
    DOING = "doing", "Seeing versus doing"
    STRUCTURE = "structure", "Structure"
    BAYES_RULE = "bayes-rule", "Bayes’ rule"
    ESTIMATE = "estimate", "Estimate a number"
    LIKELIEST = "likeliest", "Most probable states"
    CHECKS = "checks", "What to check next"
    SENSITIVITY = "sensitivity", "Sensitivity"
    STRENGTH = "strength", "Arc strength"
    CONFLICT = "conflict", "Conflict"
    DECISIONS = "decisions", "Decisions"
    ADVICE = "advice", "What would change the advice"
    NODES = "nodes", "Nodes and their numbers"


USUAL_PARTS = frozenset({ReportPart.DIAGRAM, ReportPart.RESULTS, ReportPart.SCENARIOS, ReportPart.NODES})


@dataclass(frozen=True)
class Handover:
    """The choices for a live page and its report. Nodes go by drawn ids."""

    settable: frozenset[Id] | None = None  # The reader may set these nodes, or with None every node.
    guessed: frozenset[Id] = frozenset()  # These beliefs are hidden until the reader has entered a guess.
    shows_diagram: bool = True  # Without it, the page is a form with results.
    parts: frozenset[ReportPart] = USUAL_PARTS

    def may_set(self, key: Id) -> bool:
        """Return whether the reader may enter a finding on this node."""
        return key not in self.guessed and (self.settable is None or key in self.settable)

    def among(self, nodes: Mapping[Id, Node]) -> "Handover":
        """Return the choices without the nodes that are not among these, or can no longer be so chosen."""
        guessed = frozenset(key for key in self.guessed if key in nodes and can_be_guessed(nodes[key]))
        settable = self.settable
        if settable is not None:
            settable = frozenset(key for key in settable if key in nodes and can_be_set(nodes[key]))
        kept = replace(self, settable=settable, guessed=guessed)
        return self if kept == self else kept

    def with_copies(self, original: "Handover", copies: Mapping[Id, Id]) -> "Handover":
        """Return the choices with pasted nodes chosen as they were in `original`. `copies` maps their ids.

        Where the reader may set every node, that stays so.
        """
        guessed = self.guessed | {copy for key, copy in copies.items() if key in original.guessed}
        settable = self.settable
        if settable is not None:
            settable |= {
                copy for key, copy in copies.items() if original.settable is None or key in original.settable
            }
        return replace(self, settable=settable, guessed=guessed)


def can_be_set(node: Node) -> bool:
    return node.kind is not Kind.UTILITY


def can_be_guessed(node: Node) -> bool:
    return node.kind is Kind.CHANCE

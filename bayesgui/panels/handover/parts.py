"""The sections of the side panel that each part of a report is read from."""

from typing import NamedTuple

from bayesgui.document import Document
from bayesgui.handover.report.material import is_worksheet
from bayesgui.model.handover import ReportPart
from bayesgui.panels.analyse.advice import AdviceSection
from bayesgui.panels.analyse.checks import ChecksSection
from bayesgui.panels.analyse.comparison import ComparisonSection
from bayesgui.panels.analyse.conflict import ConflictSection
from bayesgui.panels.analyse.diagnosis import FaultsSection, NextChecksSection
from bayesgui.panels.analyse.information import InformationSection
from bayesgui.panels.analyse.joint import JointSection
from bayesgui.panels.analyse.likeliest import LikeliestSection
from bayesgui.panels.analyse.memory import MemorySection
from bayesgui.panels.analyse.policy import PolicySection
from bayesgui.panels.analyse.policy_tree import PolicyTreeSection
from bayesgui.panels.analyse.risk import RiskSection
from bayesgui.panels.analyse.risk_attitude import RiskAttitudeSection
from bayesgui.panels.analyse.sensitivity import SensitivitySection
from bayesgui.panels.analyse.strength import StrengthSection
from bayesgui.panels.analyse.utility_totals import UtilityTotalsSection
from bayesgui.panels.explain.bayes_rule import BayesRuleSection
from bayesgui.panels.explain.case import CaseSection
from bayesgui.panels.explain.doing import DoingSection, can_compare
from bayesgui.panels.explain.equivalence import EquivalenceSection
from bayesgui.panels.explain.estimate import EstimateSection
from bayesgui.panels.explain.factorisation import FactorisationSection
from bayesgui.panels.explain.history import HistorySection, LinksSection
from bayesgui.panels.explain.independences import IndependencesSection
from bayesgui.panels.explain.paths import PathsSection
from bayesgui.panels.explain.why import WhySection
from bayesgui.panels.over_time.history import LikeliestHistorySection
from bayesgui.panels.over_time.section import OverTimeSection
from bayesgui.panels.section import Section

SECTIONS: dict[ReportPart, tuple[type[Section], ...]] = {
    ReportPart.SCENARIOS: (ComparisonSection,),
    ReportPart.OVER_TIME: (OverTimeSection,),
    ReportPart.DIAGNOSIS: (FaultsSection, NextChecksSection),
    ReportPart.EXPLANATION: (WhySection, PathsSection, HistorySection, LinksSection),
    ReportPart.DOING: (DoingSection,),
    ReportPart.STRUCTURE: (FactorisationSection, EquivalenceSection, CaseSection, IndependencesSection),
    ReportPart.BAYES_RULE: (BayesRuleSection,),
    ReportPart.ESTIMATE: (EstimateSection,),
    ReportPart.LIKELIEST: (LikeliestHistorySection, LikeliestSection, JointSection),
    ReportPart.CHECKS: (ChecksSection,),
    ReportPart.SENSITIVITY: (SensitivitySection,),
    ReportPart.STRENGTH: (StrengthSection,),
    ReportPart.CONFLICT: (ConflictSection,),
    ReportPart.DECISIONS: (
        PolicySection,
        UtilityTotalsSection,
        PolicyTreeSection,
        RiskSection,
        RiskAttitudeSection,
        InformationSection,
        MemorySection,
    ),
    ReportPart.ADVICE: (AdviceSection,),
}

# These parts are about one node, which this section can name.
NAMERS: dict[ReportPart, type[Section]] = {
    ReportPart.EXPLANATION: WhySection,
    ReportPart.DOING: WhySection,
    ReportPart.BAYES_RULE: BayesRuleSection,
    ReportPart.CHECKS: ChecksSection,
    ReportPart.SENSITIVITY: SensitivitySection,
}


def sections_for(part: ReportPart, document: Document) -> list[type[Section]]:
    """Return the sections to read. A worksheet, like a graph, gets only those that need no beliefs."""
    network = document.network
    sections = SECTIONS.get(part, ())
    if network.is_graph or is_worksheet(network):
        return [kind for kind in sections if kind.suits_graphs and kind is not WhySection]
    return list(sections)


class Obstacle(NamedTuple):
    """Why a report cannot have a part. If it `is_passing`, a finding or a selection would remove it."""

    clause: str
    is_passing: bool = False


def obstacle_to(part: ReportPart, document: Document) -> Obstacle | None:
    """Return why the report cannot have this part as things stand, or None if it can."""
    network = document.network
    nodes = network.nodes
    selected_count = len(document.selection.nodes)
    if part in (ReportPart.DIAGRAM, ReportPart.NODES, ReportPart.STRUCTURE):
        return None
    if part is ReportPart.EXPLANATION and selected_count > 1:
        return None
    if network.is_graph:
        return Obstacle("a graph has no numbers")
    if is_worksheet(network) and part not in (ReportPart.RESULTS, ReportPart.SCENARIOS):
        return Obstacle("it could give the answer away")
    has_subject = network.evidence or document.asked_about
    match part:
        case ReportPart.SCENARIOS if not network.scenarios:
            return Obstacle("it needs scenarios")
        case ReportPart.OVER_TIME if not nodes.has_time:
            return Obstacle("it needs a model with time")
        case ReportPart.DIAGNOSIS if not nodes.faults:
            return Obstacle("it needs a fault")
        case ReportPart.DECISIONS | ReportPart.ADVICE if not nodes.has_best_options:
            return Obstacle("it needs a decision and a utility")
        case ReportPart.EXPLANATION if not network.evidence:
            return Obstacle("it needs a finding", is_passing=True)
        case ReportPart.CONFLICT if len(network.evidence) < 2:
            return Obstacle("it needs two findings", is_passing=True)
        case ReportPart.DOING if selected_count > 1:
            return Obstacle("several nodes are selected", is_passing=True)
        case ReportPart.DOING if not can_compare(document):
            return Obstacle("it needs two chance nodes")
        case ReportPart.DOING if not has_subject:
            return Obstacle("it needs a finding or a selected node", is_passing=True)
    return None

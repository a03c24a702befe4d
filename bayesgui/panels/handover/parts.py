"""The sections of the side panel that each part of a report is read from."""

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


def sections_for(part: ReportPart, document: Document) -> list[type[Section]]:
    """Return the sections to read. A worksheet, like a graph, gets only those that need no beliefs."""
    network = document.network
    sections = SECTIONS.get(part, ())
    if network.is_graph or is_worksheet(network):
        return [kind for kind in sections if kind.suits_graphs and kind is not WhySection]
    return list(sections)


def obstacle_to(part: ReportPart, document: Document) -> str:
    """Return why the report cannot have this part as things stand, as a clause, or nothing if it can."""
    network = document.network
    nodes = network.nodes
    selected_count = len(document.selection.nodes)
    if part in (ReportPart.DIAGRAM, ReportPart.NODES, ReportPart.STRUCTURE):
        return ""
    if part is ReportPart.EXPLANATION and selected_count > 1:
        return ""
    if network.is_graph:
        return "a graph has no numbers"
    if is_worksheet(network) and part not in (ReportPart.RESULTS, ReportPart.SCENARIOS):
        return "it could give a hidden belief away"
    has_choices = bool(nodes.decisions and nodes.utilities)
    needs = {
        ReportPart.SCENARIOS: (network.scenarios, "scenarios"),
        ReportPart.OVER_TIME: (nodes.has_time, "a model with time"),
        ReportPart.DIAGNOSIS: (nodes.faults, "a fault"),
        ReportPart.EXPLANATION: (network.evidence, "a finding"),
        ReportPart.DOING: (
            can_compare(document) and (network.evidence or selected_count),
            "a finding, or one selected node",
        ),
        ReportPart.CONFLICT: (len(network.evidence) > 1, "two findings"),
        ReportPart.DECISIONS: (has_choices, "a decision and a utility"),
        ReportPart.ADVICE: (has_choices, "a decision and a utility"),
    }
    is_met, need = needs.get(part, (True, ""))
    return "" if is_met else f"it needs {need}"

"""The side panel's pages, and the sections on each."""

from bayesgui.document.view_state import Page
from bayesgui.panels.analyse.advice import AdviceSection
from bayesgui.panels.analyse.checks import ChecksSection
from bayesgui.panels.analyse.comparison import ComparisonSection
from bayesgui.panels.analyse.conflict import ConflictSection
from bayesgui.panels.analyse.decision_links import DecisionLinksSection
from bayesgui.panels.analyse.diagnosis import FaultsSection, NextChecksSection
from bayesgui.panels.analyse.information import InformationSection
from bayesgui.panels.analyse.joint import JointSection
from bayesgui.panels.analyse.likeliest import LikeliestSection
from bayesgui.panels.analyse.memory import MemorySection
from bayesgui.panels.analyse.policy import PolicySection, SelectedPolicySection
from bayesgui.panels.analyse.policy_tree import PolicyTreeSection
from bayesgui.panels.analyse.risk import RiskSection
from bayesgui.panels.analyse.risk_attitude import RiskAttitudeSection
from bayesgui.panels.analyse.scenarios import ScenariosSection
from bayesgui.panels.analyse.sensitivity import SensitivitySection
from bayesgui.panels.analyse.strength import StrengthSection
from bayesgui.panels.analyse.utility_totals import UtilityTotalsSection
from bayesgui.panels.data.knowledge import RulesSection, TiersSection
from bayesgui.panels.data.prediction import PredictionSection
from bayesgui.panels.data.section import NoSeriesSection
from bayesgui.panels.data.simulation import SimulationSection
from bayesgui.panels.data.source import SingleCasesSourceSection, SourceSection
from bayesgui.panels.data.structure import StructureSection
from bayesgui.panels.data.support import SupportSection
from bayesgui.panels.data.tables import TablesSection
from bayesgui.panels.data.testing import TestingSection
from bayesgui.panels.explain.bayes_rule import BayesRuleSection
from bayesgui.panels.explain.case import CaseSection
from bayesgui.panels.explain.doing import DoingSection
from bayesgui.panels.explain.equivalence import EquivalenceSection
from bayesgui.panels.explain.estimate import EstimateSection
from bayesgui.panels.explain.factorisation import FactorisationSection
from bayesgui.panels.explain.further import FurtherSection
from bayesgui.panels.explain.grounds import GroundsSection
from bayesgui.panels.explain.history import HistorySection, LinksSection
from bayesgui.panels.explain.independences import IndependencesSection
from bayesgui.panels.explain.paths import PathsSection
from bayesgui.panels.explain.why import WhySection
from bayesgui.panels.handover.contents import ReportPartsSection
from bayesgui.panels.handover.section import HandoverSection
from bayesgui.panels.no_numbers import NoNumbersSection
from bayesgui.panels.over_time.history import LikeliestHistorySection
from bayesgui.panels.over_time.section import OverTimeSection
from bayesgui.panels.results.moved import MovedSection
from bayesgui.panels.results.questions import QuestionsSection
from bayesgui.panels.results.watching import WatchingSection
from bayesgui.panels.section import Section
from bayesgui.panels.selection.arc import ArcSection
from bayesgui.panels.selection.curve import CurveSection
from bayesgui.panels.selection.details import DescriptionSection, DetailsSection
from bayesgui.panels.selection.diagnosis import DiagnosisSection
from bayesgui.panels.selection.evidence import EvidenceSection
from bayesgui.panels.selection.graph import GraphSection, RolesSection
from bayesgui.panels.selection.group import GroupSection
from bayesgui.panels.selection.heading import HeadingSection
from bayesgui.panels.selection.highlight import HighlightSection
from bayesgui.panels.selection.numbers import NumbersSection
from bayesgui.panels.selection.numeric_offer import NumericOfferSection
from bayesgui.panels.selection.parents import ParentsSection
from bayesgui.panels.selection.problems import ProblemsSection
from bayesgui.panels.selection.remarks import RemarksSection
from bayesgui.panels.selection.states import StatesSection
from bayesgui.panels.selection.time import TimelineSection, TimingSection
from bayesgui.panels.selection.utility_unit import UtilityUnitSection
from bayesgui.panels.selection.value import ValueSection
from bayesgui.panels.table.section import OpenedTableSection, TableSection
from bayesgui.panels.versions.differences import DifferencesSection
from bayesgui.panels.versions.effects import VersionEffectsSection
from bayesgui.panels.versions.outputs import VersionOutputsSection

Pages = dict[Page, tuple[type[Section], ...]]

SELECTION = (
    HeadingSection,
    TimingSection,
    TimelineSection,
    GroupSection,
    GraphSection,
    RolesSection,
    ValueSection,
    RemarksSection,
    DescriptionSection,
    ArcSection,
    StatesSection,
    NumericOfferSection,
    UtilityUnitSection,
    TableSection,
    CurveSection,
    SelectedPolicySection,
    PathsSection,
    ProblemsSection,
    DiagnosisSection,
    ParentsSection,
    NumbersSection,
    EvidenceSection,
    DetailsSection,
)
WHY = (
    GroundsSection,
    WhySection,
    PathsSection,
    SelectedPolicySection,
    HistorySection,
    LinksSection,
    HighlightSection,
    DoingSection,
    FurtherSection,
)
RESULTS = (OverTimeSection, WatchingSection, FaultsSection, NextChecksSection, MovedSection, QuestionsSection)
# The menus of these names open these pages.
EXPLAIN: Pages = {
    Page.STRUCTURE: (FactorisationSection, EquivalenceSection, CaseSection, IndependencesSection),
    Page.BAYES_RULE: (BayesRuleSection,),
    Page.ESTIMATE: (EstimateSection,),
}
ANALYSE: Pages = {
    Page.SCENARIOS: (ScenariosSection, ComparisonSection),
    Page.LIKELIEST: (LikeliestHistorySection, LikeliestSection, JointSection),
    Page.CHECKS: (ChecksSection,),
    Page.SENSITIVITY: (SensitivitySection, OpenedTableSection),
    Page.STRENGTH: (StrengthSection,),
    Page.CONFLICT: (ConflictSection,),
    Page.DECISIONS: (
        PolicySection,
        UtilityTotalsSection,
        DecisionLinksSection,
        PolicyTreeSection,
        RiskSection,
        RiskAttitudeSection,
        InformationSection,
        MemorySection,
        TableSection,
    ),
    Page.ADVICE: (AdviceSection,),
}
DATA: Pages = {
    Page.LEARN_STRUCTURE: (SourceSection, StructureSection, SupportSection, RulesSection, TiersSection),
    Page.LEARN_TABLES: (SourceSection, TablesSection, TableSection),
    Page.TEST: (SingleCasesSourceSection, TestingSection, NoSeriesSection),
    Page.PREDICT: (SingleCasesSourceSection, PredictionSection, NoSeriesSection),
    Page.SIMULATE: (SimulationSection,),
}
# The File menu opens these.
FILE: Pages = {
    Page.VERSIONS: (VersionEffectsSection, DifferencesSection, VersionOutputsSection),
    Page.HANDOVER: (HandoverSection, ReportPartsSection),
}


def _with_way_to_numbers(pages: Pages) -> Pages:
    """Add the section that asks for numbers to each page that would have nothing to say about a graph."""
    completed = dict(pages)
    for page, sections in pages.items():
        if not any(section.suits_graphs for section in sections if not issubclass(section, SourceSection)):
            completed[page] = (NoNumbersSection, *sections)
    return completed


# Each tab has its first page, and the others that open in it.
TABS: dict[Page, Pages] = {Page.SELECTION: {}, Page.WHY: EXPLAIN, Page.RESULTS: ANALYSE | DATA | FILE}
PAGES: Pages = _with_way_to_numbers(
    {
        Page.SELECTION: SELECTION,
        Page.WHY: WHY,
        Page.RESULTS: RESULTS,
        **EXPLAIN,
        **ANALYSE,
        **DATA,
        **FILE,
    }
)


def home_of(page: Page) -> Page:
    """Return the first page of the tab that a page opens in."""
    return next(home for home, others in TABS.items() if page is home or page in others)

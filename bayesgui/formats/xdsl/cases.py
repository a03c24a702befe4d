"""GeNIe's saved cases, which are our scenarios."""

from collections.abc import Mapping
from xml.etree import ElementTree

from bayesgui.errors import BayesError
from bayesgui.formats.export import Export
from bayesgui.formats.file_numbers import whole
from bayesgui.formats.sketch import Sketch
from bayesgui.formats.syntax import markup
from bayesgui.formats.syntax.markup import Element, Verbatim, add
from bayesgui.formats.xdsl.patching.keeper import Keeper, Keepers
from bayesgui.formats.xdsl.patching.patches import Patches
from bayesgui.formats.xdsl.time_mark import StepFinding
from bayesgui.model import Id, Timing
from bayesgui.model.carried import Aspect, ScenarioOf
from bayesgui.model.evidence import is_observed
from bayesgui.model.timeline import at_step, drawn_id, step_of
from bayesgui.wording import unused_name


def read(
    root: Element, elements: Mapping[str, Element], at_steps: list[StepFinding], keepers: Keepers
) -> None:
    """Read the cases, and add to them the findings `at_steps`. `elements` has the nodes by their ids."""
    into = keepers.into
    reader = _CaseReader(elements, keepers)
    for case in root.all("cases/case"):
        into.at(case.line)
        reader.read(case)
    into.at(0)
    for finding in at_steps:
        if finding.scenario not in into.scenarios:
            raise BayesError(f"It has findings for the case “{finding.scenario}”, which is missing.")
        reader.observe(finding.scenario, into.find(finding.node), finding.step, finding.state)


class _CaseReader:
    """Reads cases. A finding that a scenario cannot take is left unclaimed, and so is carried."""

    def __init__(self, elements: Mapping[str, Element], keepers: Keepers) -> None:
        self._elements = elements
        self._keepers = keepers
        self._into = keepers.into

    def read(self, case: Element) -> None:
        name = unused_name(" ".join(case.get("name", "").split()) or "Case", self._into.scenarios)
        self._into.scenarios[name] = {}
        keeper = self._keepers.claim(case, ScenarioOf(name), "case")
        keeper.expect("name", name, Aspect.NAME)
        for evidence in case.all("evidence"):
            self._read_evidence(evidence, name, keeper)

    def _read_evidence(self, evidence: Element, scenario: str, case: Keeper) -> None:
        sketch = self._into.find(evidence.need("node"))
        is_in_time = sketch.timing is Timing.EACH_STEP
        step = whole(evidence.get("slice", "0"))
        # An attribute that we do not know may be the one that tells the time slice.
        if is_in_time and evidence.attrib.keys() - {"node", "state", "slice"}:
            self._into.remarks.add(
                "In saved cases, findings whose slice is unclear are not used", sketch.name
            )
        elif self.observe(scenario, sketch, step, evidence.get("state", "")):
            self._keepers.claim_whole(evidence)
            if is_in_time or len(evidence.attrib) > 2 or not evidence.source.endswith("/>"):
                case.carry("says", "evidence", evidence.source, mentions=[sketch.name])
        elif step:  # With more steps, it would take the place of a finding that the user has entered.
            self._keepers.dependencies[evidence] = (Aspect.FINDING,)

    def observe(self, scenario: str, sketch: Sketch, step: int, state_id: str) -> bool:
        """Give a scenario a finding, and return True, or else remark on why it cannot take it."""
        into = self._into
        state_ids = [state.get("id") for state in self._elements[sketch.name].all("state")]
        steps = into.timeline.steps if sketch.timing is Timing.EACH_STEP else 1
        if state_id not in state_ids:
            into.remarks.add("In saved cases, findings other than a state are not used", sketch.name)
            return False
        if not 0 <= step < steps:
            into.remarks.add("In saved cases, findings past the last time slice are not used", sketch.name)
            return False
        into.scenarios[scenario][sketch.at_step(step)] = state_ids.index(state_id)
        return True


def write(holder: ElementTree.Element, patches: Patches) -> list[StepFinding]:
    """Add the scenarios. Return their findings at steps, which only our mark can hold."""
    export = patches.export
    network = export.network
    at_steps: list[StepFinding] = []
    for name, evidence in network.scenarios.items():
        case = add(holder, "case", name=name)
        as_written = _evidence_as_written(ScenarioOf(name), patches)
        for key, finding in evidence.items():
            node = network.nodes[drawn_id(key)]
            state = finding.state or 0
            ids = {"node": export.names[node.id], "state": export.states[node.id][state]}
            if node.is_quantity:
                export.remarks.add("In scenarios, findings of quantities are left out", name)
            elif not is_observed(evidence, network.flat.nodes[key], state):
                export.remarks.add("In scenarios, findings other than observations are left out", name)
            elif key in as_written:
                case.append(Verbatim("evidence", markup.with_attributes(as_written[key], ids)))
            elif node.is_in_time:
                export.remarks.add(
                    "In scenarios, findings at steps are kept where only bayesgui reads them", name
                )
                at_steps.append(StepFinding(name, ids["node"], step_of(key), ids["state"]))
            else:
                add(case, "evidence", **ids)
        patches.apply(ScenarioOf(name), "case", case)
    _remark_on_findings(export)
    return at_steps


def _remark_on_findings(export: Export) -> None:
    """Say what becomes of the present findings. The format holds findings only in its cases."""
    network = export.network
    for name, evidence in network.scenarios.items():
        if evidence and evidence == network.evidence:
            export.remarks.add(f"The present findings are in the file only as the saved case “{name}”")
            return
    for node in export.nodes:
        export.leave_out_finding(node, "Findings are left out, unless you first save them as a scenario")


def _evidence_as_written(scenario: ScenarioOf, patches: Patches) -> dict[Id, str]:
    """Return the elements that say more of a finding than its node and state, by the finding's flat id."""
    nodes = patches.export.nodes_as_read
    sources = {}
    for piece in patches.all_said(scenario, "case", "evidence"):
        values = markup.start_attributes(piece.text)
        node = nodes.get(values.get("node", ""))
        if node and not (node.is_in_time and values.keys() - {"node", "state", "slice"}):
            sources[at_step(node.id, whole(values.get("slice", "0")))] = piece.text
    return sources

"""Writes a network as XDSL."""

from dataclasses import replace
from xml.etree.ElementTree import Element

from bayesgui.formats.export import Export
from bayesgui.formats.features import Feature
from bayesgui.formats.identifiers import identifier
from bayesgui.formats.remarks import Remarks
from bayesgui.formats.syntax import markup
from bayesgui.formats.syntax.markup import add
from bayesgui.formats.xdsl import cases, diagnosis, drawing, time_mark
from bayesgui.formats.xdsl.equation_writer import EquationWriter
from bayesgui.formats.xdsl.keeping import LISTS, ROOT_ATTRIBUTES
from bayesgui.formats.xdsl.looks import OUR_APP
from bayesgui.formats.xdsl.names import choose_ids
from bayesgui.formats.xdsl.patching.patches import Patches
from bayesgui.formats.xdsl.plates import Plate
from bayesgui.formats.xdsl.table_writer import TableWriter
from bayesgui.formats.xdsl.texts import is_true
from bayesgui.model import Id, Kind, Network, Node
from bayesgui.model.carried import StateOf
from bayesgui.model.definitions import changes
from bayesgui.model.edits.numbers import normalise
from bayesgui.model.edits.states import add_state
from bayesgui.model.timeline import drawn_id
from bayesgui.wording import unused_name

_PARTS = ("properties", "nodes", "dynamic", "observationcost", "cases", "extensions")


def write(export: Export) -> str:
    plate = Plate(_with_two_states_each(export.network, export.remarks), export.remarks)
    network = plate.network
    if network is not export.network:
        export = Export(network, export.remarks)
    patches = Patches(export)
    nameless = choose_ids(patches)
    export.remark_on_full_memory()
    export.leave_out(canvas_notes=False, scenarios=False, kept=[Feature.DIAGNOSIS])
    title = network.title or "Network"
    root = Element("smile", {"version": "", "id": identifier(title, "N")} | ROOT_ATTRIBUTES)
    parts = {tag: add(root, tag) for tag in _PARTS}
    mark = plate.mark(export.names)
    mark.findings = cases.write(parts["cases"], patches)
    time_mark.write(parts["properties"], mark)
    # Our mark counts only in a file that names us as its program.
    has_other_app = any(export.carried(None, f"genie {verb} app") is not None for verb in ("set", "unset"))
    is_signed = len(parts["properties"]) > 0 or not has_other_app
    _write_nodes(root, parts, plate, patches, nameless, is_signed)
    diagnosis.write_costs(parts["observationcost"], patches)
    genie = add(parts["extensions"], "genie", version="1.0", app=OUR_APP, name=title)
    drawing.write(genie, patches, {node.id: plate.temporal_type(node) for node in export.nodes})
    if is_signed:
        genie.set("app", OUR_APP)
    patches.apply(None, "root", root)
    for tag in LISTS:
        is_needed = (
            len(parts[tag]) or parts[tag].attrib or patches.said(None, f"root/{tag}", "stays") is not None
        )
        if not is_needed and parts[tag] in root:
            root.remove(parts[tag])
    patches.remark_on_unused()
    prolog, epilog = (patches.said(None, "root", name) or "" for name in ("prolog", "epilog"))
    return markup.document(root, prolog, epilog)


def _write_nodes(
    root: Element,
    parts: dict[str, Element],
    plate: Plate,
    patches: Patches,
    nameless: set[StateOf],
    is_signed: bool,
) -> None:
    export = patches.export
    equations = EquationWriter(patches, nameless, is_signed)
    tables = TableWriter(patches, equations.valued, nameless)
    if equations.rejects_outliers and not is_true(export.carried(None, "root offer rejectoutliers")):
        root.set("rejectoutliers", "true")
    nodes = parts["nodes"]
    for node in export.nodes:
        (equations if node.is_quantity else tables).write(nodes, node)
        if temporal_type := plate.temporal_type(node):
            nodes[-1].set("dynamic", temporal_type)
        patches.apply(node.id, "node", nodes[-1])
        if node.spans and not node.is_quantity and node.id not in equations.valued:
            export.remarks.add(f"{Feature.SPANS.label} are left out", node.name)
    if export.network.nodes.has_time:
        parts["dynamic"].set("numslices", str(export.network.nodes.timeline.steps))
        tables.write_later_stages(parts["dynamic"])


def _with_two_states_each(network: Network, remarks: Remarks) -> Network:
    """Return the network with a second state for each node that has only one, since GeNIe needs two.

    A node that came from a GeNIe file stays as it was.
    """
    for key in list(network.nodes):
        node = network.nodes[key]
        if node.has_states and len(node.states) == 1 and key not in network.carried:
            network = _with_second_state(network, node)
            if node.kind is Kind.DECISION:
                remarks.add("GeNIe needs two options, so a second with the same effects is added", node.name)
            else:
                remarks.add("GeNIe needs two states, so a second of probability 0 is added", node.name)
    return network


def _with_second_state(network: Network, node: Node) -> Network:
    """Add a state of probability 0, which has the same effect on the children as the node's only state."""
    for stage in network.nodes.stages(node.id):
        if len(stage.table.unbalanced_rows):  # A row of zeros would be shared with the new state.
            network = normalise(network, stage.id)
    grown = add_state(network, node.id, unused_name("unused", node.states))
    children: dict[Id, Node] = {}
    for stage, axis in network.nodes.readers(node.id):
        if stage.is_quantity:  # Its formulas have followed already.
            continue
        table = children[stage.id].table if stage.id in children else stage.table
        if drawn_id(stage.id) == node.id and stage.id not in children:
            table = table.edited(changes.StateAdded(grown.nodes[node.id].domain))
        children[stage.id] = replace(grown.nodes[stage.id], definition=table.with_parent_states(axis, [0, 0]))
    return grown.with_nodes(*children.values())

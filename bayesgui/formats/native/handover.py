"""The choices for the live page and its report, as the file holds them."""

from collections.abc import Set

from bayesgui.formats.native.records import PageRecord
from bayesgui.model import Id, Network
from bayesgui.model.edits import handing
from bayesgui.model.handover import USUAL_PARTS, Handover, ReportPart


def page_record(network: Network) -> PageRecord | None:
    """Return the record of the choices, or None if they are the usual ones."""
    handover = network.handover
    if handover == Handover():
        return None

    def names(keys: Set[Id]) -> list[str]:
        return [node.name for node in network.nodes.values() if node.id in keys]

    handover = handover.among(network.nodes)
    parts = [part for part in ReportPart if part in handover.parts]
    return PageRecord(
        form=not handover.shows_diagram,
        settable=None if handover.settable is None else names(handover.settable),
        hidden=names(handover.guessed),
        report=None if handover.parts == USUAL_PARTS else parts,
    )


def with_page(network: Network, record: PageRecord | None) -> Network:
    """Return the network with the record's choices. Raise BayesError if they name an unsuitable node."""
    if record is None:
        return network
    named = network.nodes.named
    network = handing.show_diagram(network, not record.form)
    if record.settable is not None:
        network = handing.let_set(network, (named(name).id for name in record.settable))
    if record.report is not None:
        network = handing.report_on(network, record.report)
    return handing.hide_until_guessed(network, (named(name).id for name in record.hidden))

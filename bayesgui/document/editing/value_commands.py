"""The edits of a quantity's finding and threshold that the canvas and the panels share."""

from collections.abc import Hashable
from functools import partial

from bayesgui.document.document import Document
from bayesgui.formats.typed_findings import parse_finding
from bayesgui.model import Finding, FindingKind, Id, Network
from bayesgui.model.edits import appearance, findings
from bayesgui.model.ranges import Range


def with_typed_finding(network: Network, key: Id, text: str, kind: FindingKind) -> Network:
    """Enter a typed value or range, or retract the finding if the text is blank. Raises BayesError.

    As for every finding, `key` is a flat id.
    """
    finding = parse_finding(network.flat.nodes[key], text, kind) if text.strip() else None
    return findings.set_finding(network, key, finding)


def enter_finding(document: Document, key: Id, finding: Finding | None, gesture: Hashable = None) -> None:
    document.apply("Change evidence", partial(findings.set_finding, key=key, finding=finding), gesture)


def set_threshold(document: Document, key: Id, threshold: Range | None, gesture: Hashable = None) -> None:
    document.apply("Set threshold", partial(appearance.set_threshold, key=key, threshold=threshold), gesture)

"""How the saved scenarios differ."""

from collections.abc import Iterator

from bayesgui.analysis.versions.difference import Change, Detail, Difference, Found, are_same, brief
from bayesgui.analysis.versions.findings import their_finding
from bayesgui.analysis.versions.pairing import Pairing
from bayesgui.errors import BayesError
from bayesgui.model import Evidence, Finding, FindingKind, Network, Nodes
from bayesgui.model.compile.flat import flat_of
from bayesgui.wording import counted


def scenario_differences(pairing: Pairing, yours: Network, theirs: Network) -> Iterator[Difference]:
    """Yield the scenarios that one version lacks, that have other findings, or just another name."""
    if not yours.scenarios and not theirs.scenarios:
        return
    flats = flat_of(pairing.yours).nodes, flat_of(pairing.theirs).nodes
    unpaired = {name: each for name, each in theirs.scenarios.items() if name not in yours.scenarios}
    for name, evidence in yours.scenarios.items():
        subject = f"Scenario “{name}”"
        if name in theirs.scenarios:
            if details := _details(pairing, *flats, evidence, theirs.scenarios[name]):
                verb = "differs" if len(details) == 1 else "differ"
                yield Found.of("scenario", f"{counted(len(details), 'finding')} {verb}", details).about(
                    subject
                )
            continue
        twins = [other for other, each in unpaired.items() if not _details(pairing, *flats, evidence, each)]
        if len(twins) == 1:
            del unpaired[twins[0]]
            renamed = [Detail("Name", name, twins[0])]
            yield Found.of("scenario", brief(f"Renamed: “{twins[0]}” in theirs", "Renamed"), renamed).about(
                subject
            )
        else:
            details = _details(pairing, *flats, evidence, {})
            yield Found.of("scenario", "Only in yours", details, Change.ONLY_YOURS).about(subject)
    for name, evidence in unpaired.items():
        details = _details(pairing, *flats, {}, evidence)
        yield Found.of("scenario", "Only in theirs", details, Change.ONLY_THEIRS).about(f"Scenario “{name}”")


def _details(
    pairing: Pairing, flat: Nodes, their_flat: Nodes, yours: Evidence, theirs: Evidence
) -> list[Detail]:
    """Return the findings that differ between two scenarios."""
    details = []
    left = dict(theirs)
    for key, finding in yours.items():
        their_key = pairing.their_id(key)
        other = None if their_key is None else left.pop(their_key, None)
        their_text = None
        if other is not None and their_key is not None:
            try:
                if _say_the_same(their_finding(pairing, their_flat, key, finding)[1], other):
                    continue
            except BayesError:
                pass  # Theirs is then another finding.
            their_text = other.describe(their_flat[their_key])
        details.append(Detail("Finding", finding.describe(flat[key]), their_text))
    return details + [Detail("Finding", None, each.describe(their_flat[key])) for key, each in left.items()]


def _say_the_same(first: Finding, second: Finding) -> bool:
    """Return whether two findings on one node have the same effect. A likelihood's scale has none."""
    if (first.kind is FindingKind.INTERVENTION) != (second.kind is FindingKind.INTERVENTION):
        return False
    if first.between != second.between:
        return False
    if first.value is not None and second.value is not None and not are_same(first.value, second.value):
        return False
    shares = ([weight / sum(each.weights) for weight in each.weights] for each in (first, second))
    return all(map(are_same, *shares))

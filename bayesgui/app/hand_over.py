"""The call with which a script writes a live page or a report. Qt is imported only when it is made."""

import warnings
from collections.abc import Iterable
from os import PathLike
from pathlib import Path

from bayesgui.app.system_check import check_system
from bayesgui.errors import BayesError, did_you_mean
from bayesgui.formats import disk
from bayesgui.model import Id, Network
from bayesgui.model.edits import handing
from bayesgui.model.handover import ReportPart
from bayesgui.model.network import Names

PART_IDS = [part.value for part in ReportPart]


def hand_over(
    network: Network,
    path: str | PathLike[str],
    *,
    form: bool | None = None,
    settable: Names | None = None,
    hide: Names | None = None,
    parts: Names | None = None,
) -> None:
    """Write the live page with its report to an .html file, or the report alone to a .pdf file.

    `form` shows a form in place of the diagram. `settable` names the only nodes that the reader may set,
    `hide` those that wait for a guess, and `parts` what the report holds. Each that is None is as the network
    was saved. A warning tells of each thing that the file lacks. Raises BayesError if it cannot be made.
    """
    target = Path(path)
    write(with_choices(network, form, settable, hide, parts), target, target.stem)


def with_choices(
    network: Network, form: bool | None, settable: Names | None, hide: Names | None, parts: Names | None
) -> Network:
    """Return the network with the choices that are not None in place of its own."""
    if form is not None:
        network = handing.show_diagram(network, not form)
    if settable is not None:
        network = handing.let_set(network, _drawn_ids(network, settable))
    if hide is not None:
        network = handing.hide_until_guessed(network, _drawn_ids(network, hide))
    if parts is not None:
        network = handing.report_on(network, map(_part, _each(parts)))
    return network


def write(network: Network, target: Path, name: str, source: Path | None = None) -> None:
    """Write the page or the report as `network.handover` asks.

    `name` stands in for a title, and `source` is the file that the network was imported from.
    """
    extension = target.suffix.lower()
    if extension not in (".html", ".pdf"):
        raise BayesError(f"{target.name} must end in .html for a live page, or in .pdf for a report.")
    check_system(display=False)
    from bayesgui.app.headless import page_or_report
    from bayesgui.document import Origin

    data, remarks = page_or_report(network, Origin(name, source=source), extension)
    disk.write_export(target, data)
    for remark in remarks:
        warnings.warn(remark, stacklevel=3)


def _each(names: Names) -> Iterable[str]:
    return [names] if isinstance(names, str) else names


def _drawn_ids(network: Network, names: Names) -> list[Id]:
    return [network.nodes.named(name).id for name in _each(names)]


def _part(name: str) -> ReportPart:
    if name not in PART_IDS:
        hint = did_you_mean(name, PART_IDS) or f" The parts are {', '.join(PART_IDS)}."
        raise BayesError(f"A report has no part “{name}”.{hint}")
    return list(ReportPart)[PART_IDS.index(name)]

"""The command that writes a network in another format, or as a picture, a page, a report or its beliefs."""

import warnings
from pathlib import Path

from bayesgui.app import hand_over
from bayesgui.app.system_check import check_system
from bayesgui.cli.terminal import Parser, check_not_input
from bayesgui.formats import EXTENSION, disk, read, results, save
from bayesgui.inference import Engine
from bayesgui.model import Network
from bayesgui.model.edits.graphs import as_graph, with_numbers


def convert(words: list[str]) -> None:
    parser = _parser()
    options = parser.parse_args(words)
    source, target = Path(options.source), Path(options.target)
    extension = target.suffix.lower()
    choices = options.form, options.settable, options.hide, options.parts
    has_report = extension == ".html" or options.report
    if options.report and extension not in (".html", ".pdf"):
        parser.error("--report needs OUT to end in .pdf")
    if any(choice is not None for choice in choices) and not (has_report or extension == EXTENSION):
        parser.error(f"the page's options need OUT to end in .html or {EXTENSION}, or in .pdf with --report")
    opened = read(source)
    network = opened.network
    for remark in dict.fromkeys([*opened.remarks, *opened.losses]):
        warnings.warn(remark, stacklevel=1)
    check_not_input(target, source)
    if options.graph:
        network = as_graph(network)
    elif options.numbers:
        network = with_numbers(network)
    network = hand_over.with_choices(network, *choices)
    if has_report:
        hand_over.write(network, target, source.stem, None if source.suffix == EXTENSION else source)
    elif extension in (".csv", ".png", ".svg", ".pdf"):
        disk.write_export(target, _view(network, source.stem, extension))
    else:
        save(network, target)


def _parser() -> Parser:
    parser = Parser(
        "bayesgui convert",
        description="Write a network, its picture, its beliefs, or its page and report, by OUT's extension.",
    )
    parser.add_argument("source", metavar="IN")
    parser.add_argument("target", metavar="OUT")
    change = parser.add_mutually_exclusive_group()
    change.add_argument("--graph", action="store_true", help="make it a graph without numbers")
    change.add_argument(
        "--numbers", action="store_true", help="give a graph the numbers that it kept, or even placeholders"
    )
    page = parser.add_argument_group(
        "the live page and its report",
        "Each option replaces the choice that was saved with the network. "
        "Whoever has the page can read all the numbers inside.",
    )
    page.add_argument("--report", action="store_true", help="make OUT.pdf the report, and not the picture")
    shape = page.add_mutually_exclusive_group()
    shape.add_argument("--form", action="store_const", const=True, help="show only a form with results")
    shape.add_argument("--diagram", action="store_const", const=False, dest="form", help="show the diagram")
    for option, metavar, text in (
        ("--settable", "NODE", "the only nodes that the reader may set"),
        ("--hide", "NODE", "the nodes that are hidden until the reader has guessed"),
        ("--parts", "PART", f"what the report holds, of {', '.join(hand_over.PART_IDS)}"),
    ):
        page.add_argument(option, action="extend", nargs="*", metavar=metavar, help=text)
    return parser


def _view(network: Network, name: str, extension: str) -> bytes:
    if extension == ".csv":
        beliefs = Engine(network).settled(network.flattened.evidence)
        return results.posteriors_csv(beliefs).encode(errors="replace")
    check_system(display=False)
    from bayesgui.app.headless import picture

    return picture(network, name, extension)

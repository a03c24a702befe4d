"""The commands that read or write cases."""

from pathlib import Path

from bayesgui import formats
from bayesgui.cases.writing import Rows, check_extension
from bayesgui.cli.case_options import add_data_arguments, cases_from
from bayesgui.cli.findings import add_do_argument, findings, interventions
from bayesgui.cli.terminal import Parser, check_not_input, printable, progress_bar
from bayesgui.learning import calls
from bayesgui.learning.structure.bootstrap import RESAMPLES, check_resamples
from bayesgui.learning.structure.methods import Method
from bayesgui.learning.tables import Basis
from bayesgui.wording import counted

_ABOUT_STRUCTURE = ("method", "target", "required", "forbidden", "tiers", "restarts")


def _learn_parser() -> Parser:
    parser = Parser(
        "bayesgui learn", description="Learn arcs and tables from cases; or, given a network, its tables."
    )
    add_data_arguments(parser)
    parser.add_argument("--network", type=Path, metavar="FILE", help="keep this network's nodes and arcs")
    parser.add_argument(
        "--prior", choices=[basis.value for basis in Basis], default="even", help="none is maximum likelihood"
    )
    parser.add_argument(
        "--prior-weight", type=float, default=1.0, metavar="CASES", help="for each row; 1 unless given"
    )
    parser.add_argument("--method", choices=[method.value for method in Method], help="bic unless given")
    parser.add_argument("--target", metavar="NODE", help="the class, for naive and tan")
    for name, field in (("require", "required"), ("forbid", "forbidden")):
        parser.add_argument(
            f"--{name}", dest=field, action="append", nargs=2, metavar=("FROM", "TO"), help=f"{name} an arc"
        )
    parser.add_argument(
        "--tier",
        dest="tiers",
        action="append",
        nargs="+",
        metavar="NODE",
        help="one tier; give the earliest first",
    )
    parser.add_argument("--restarts", type=int, metavar="N", help="of the search")
    parser.add_argument(
        "--bootstrap",
        type=int,
        nargs="?",
        const=RESAMPLES,
        metavar="N",
        help=f"print how often each arc is found in N resamples of the cases; {RESAMPLES} unless given",
    )
    return parser


def learn(words: list[str]) -> None:
    options = _learn_parser().parse_args(words)
    check_not_input(options.output, options.data)
    formats.writer_for(options.output.suffix)  # A wrong extension is refused before the work begins.
    if options.bootstrap is not None:
        check_resamples(options.bootstrap)
    network = formats.load(options.network) if options.network else None
    given = {name: getattr(options, name) for name in _ABOUT_STRUCTURE if getattr(options, name) is not None}
    with cases_from(options, network) as data:
        with progress_bar("Learning") as progress:
            learned = calls.learn(
                data,
                network,
                prior=options.prior,
                prior_weight=options.prior_weight,
                progress=progress,
                **given,
            )
        formats.save(learned, options.output)
        if options.bootstrap:
            with progress_bar("Resampling") as progress:
                supports = calls.bootstrap(learned, data, resamples=options.bootstrap, progress=progress)
            _print_supports(supports, options.bootstrap)


def _print_supports(supports: list[calls.ArcSupport], resamples: int) -> None:
    print(f"The share of {counted(resamples, 'resample')} that link each pair, and in which direction:")
    print("  linked  this way  reversed  either way")
    for in_network, heading in ((True, "In the network"), (False, "Not in the network")):
        if group := [each for each in supports if each.in_network == in_network]:
            print(f"{heading}:")
        for each in group:
            shares = f"{each.linked:8.0%}{each.forward:10.0%}{each.backward:10.0%}{each.undirected:12.0%}"
            print(printable(f"{shares}  {each.parent} -> {each.child}"))


def predict(words: list[str]) -> None:
    parser = Parser(
        "bayesgui predict",
        description="Write each case again, with a node's posterior given its other cells.",
    )
    parser.add_argument("network", type=Path, metavar="NETWORK")
    add_data_arguments(parser)
    parser.add_argument("--target", required=True, metavar="NODE")
    options = parser.parse_args(words)
    check_not_input(options.output, options.data, options.network)
    check_extension(options.output.suffix)
    network = formats.load(options.network)
    network.flat.nodes.named(options.target)  # An unknown target is refused before the cases are read.
    with cases_from(options, network) as data, progress_bar("Predicting") as progress:
        rows = calls.predict(network, data, options.target, progress=progress)
    _write(rows, options.output)


def sample(words: list[str]) -> None:
    parser = Parser("bayesgui sample", description="Draw cases from a network, or series from a time model.")
    parser.add_argument("network", type=Path, metavar="NETWORK")
    parser.add_argument(
        "-n", "--rows", type=int, required=True, metavar="ROWS", help="or a time model's subjects"
    )
    parser.add_argument("-o", "--output", type=Path, required=True, metavar="OUT")
    parser.add_argument("--seed", type=int, metavar="N", help="the same seed gives the same cases")
    parser.add_argument(
        "-e", "--evidence", action="append", default=[], metavar="NODE=STATE", help="a finding"
    )
    add_do_argument(parser)
    options = parser.parse_args(words)
    check_not_input(options.output, options.network)
    check_extension(options.output.suffix)
    network = formats.load(options.network)
    evidence = findings(network, options.evidence)
    do = interventions(network, options.do)
    with progress_bar("Drawing") as progress:
        rows = calls.sample(
            network, options.rows, seed=options.seed, evidence=evidence, do=do, progress=progress
        )
    _write(rows, options.output)


def _write(rows: Rows, path: Path) -> None:
    with progress_bar("Writing") as progress:
        rows.save(path, progress)

"""The command that says how two versions of a network differ."""

import json
from pathlib import Path

from bayesgui.analysis.versions import report
from bayesgui.cli.findings import add_do_argument, findings, interventions
from bayesgui.cli.terminal import Parser, check_not_input, printable
from bayesgui.errors import BayesError
from bayesgui.formats import disk, load, results


def _parser() -> Parser:
    parser = Parser(
        "bayesgui compare", description="Say how two versions differ, and what that does to the answers."
    )
    parser.add_argument("yours", type=Path, metavar="YOURS")
    parser.add_argument("theirs", type=Path, metavar="THEIRS")
    parser.add_argument(
        "-e", "--evidence", action="append", default=[], metavar="NODE=STATE", help="a finding, for both"
    )
    add_do_argument(parser)
    parser.add_argument("--scenario", metavar="NAME", help="take the findings of a scenario in YOURS")
    parser.add_argument(
        "--watch", action="append", metavar="NODE", help="an output; by default, the watch list of YOURS"
    )
    parser.add_argument("--step", type=int, metavar="N", help="the step of the outputs; by default, the last")
    parser.add_argument("--json", action="store_true", help="print JSON in place of sentences")
    parser.add_argument("--csv", type=Path, metavar="OUT", help="also write every value that differs")
    return parser


def compare(words: list[str]) -> None:
    parser = _parser()
    options = parser.parse_args(words)
    if options.scenario is not None and options.evidence:
        parser.error("give either --scenario or -e")
    if options.csv:
        if options.csv.suffix.lower() != ".csv":
            raise BayesError("The name after --csv must end in .csv.")
        check_not_input(options.csv, options.yours, options.theirs)
    yours, theirs = load(options.yours), load(options.theirs)
    comparison = report.compare(
        yours,
        theirs,
        findings(yours, options.evidence) if options.scenario is None else options.scenario,
        do=interventions(yours, options.do),
        watch=options.watch,
        step=options.step,
    )
    if options.csv:
        try:
            disk.write_bytes(options.csv, results.as_csv(comparison.rows()).encode(errors="replace"))
        except BayesError as error:
            raise BayesError(f"Cannot write {options.csv.name}. {error}") from None
    if options.json:
        print(json.dumps(comparison.as_json()), flush=True)
        return
    sides = f"Yours is {options.yours}, and theirs is {options.theirs}. Values read “yours | theirs”."
    print("\n".join(map(printable, [sides, *comparison.text.split("\n")])), flush=True)

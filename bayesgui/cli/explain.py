"""The command that says why a belief is what it is."""

import json

from bayesgui.analysis.questions.analyst import Analyst
from bayesgui.cli.findings import findings
from bayesgui.cli.terminal import Parser, printable
from bayesgui.formats import load


def explain(words: list[str]) -> None:
    parser = Parser(
        "bayesgui explain", description="Say what each finding, in turn, did to a belief, and why."
    )
    parser.add_argument("file", metavar="FILE")
    parser.add_argument("node", metavar="NODE")
    parser.add_argument("--state", help="the state to follow; by default, the one that moved most")
    parser.add_argument(
        "-e", "--evidence", action="append", default=[], metavar="NODE=STATE", help="a finding"
    )
    parser.add_argument(
        "--do",
        action="append",
        default=[],
        metavar="NODE=STATE",
        help="an intervention, made before the findings",
    )
    parser.add_argument("--json", action="store_true", help="print JSON in place of sentences")
    options = parser.parse_args(words)
    network = load(options.file)
    account = Analyst(network).explain(
        options.node, findings(network, options.evidence), options.state, do=findings(network, options.do)
    )
    if options.json:
        print(json.dumps(account.as_json()), flush=True)
    else:
        print("\n".join(map(printable, account.text.split("\n"))), flush=True)

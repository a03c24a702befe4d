"""The bayesgui command. Only the window and pictures import Qt."""

import argparse
import io
import json
import os
import sys
import warnings
from collections.abc import Sequence
from pathlib import Path
from typing import NoReturn

from bayesgui.errors import BayesError, did_you_mean
from bayesgui.formats import disk, load, results, save
from bayesgui.inference import Beliefs, Engine, unwatched
from bayesgui.inference.joint import most_probable
from bayesgui.inference.named import evidence_from
from bayesgui.model import Network
from bayesgui.version import __version__
from bayesgui.wording import from_logarithm


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{self.prog}: {message}. See “{self.prog} --help”.\n")


def main(argv: Sequence[str] | None = None) -> int:
    words = list(sys.argv[1:] if argv is None else argv)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        if words and words[0] in _COMMANDS:
            with warnings.catch_warnings(record=True, action="always") as doubts:
                _COMMANDS[words[0]](words[1:])
            for doubt in doubts:
                print(f"bayesgui: warning: {_printable(str(doubt.message))}", file=sys.stderr)
            return 0
        return _open_window(words)
    except BayesError as error:
        print(f"bayesgui: {_printable(str(error))}", file=sys.stderr)
        return 1
    except BrokenPipeError:  # the reader, such as `head`, has seen enough
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 1
    except KeyboardInterrupt:
        return 130


def _open_window(words: list[str]) -> int:
    parser = _Parser(
        "bayesgui",
        usage="%(prog)s [FILE ...]\n"
        "       %(prog)s query FILE [-e NODE=STATE]... [--scenario NAME] [--mpe] [--json]\n"
        "       %(prog)s convert IN OUT",
        description="Edit and query Bayesian networks. Each command has its own --help.",
    )
    parser.add_argument("files", nargs="*", type=Path, metavar="FILE", help="networks to open in the editor")
    parser.add_argument("--version", action="version", version=f"bayesgui {__version__}")
    if words and not os.path.lexists(words[0]) and (hint := did_you_mean(words[0], _COMMANDS)):
        raise BayesError(f"There is no command or file “{words[0]}”.{hint}")
    files = parser.parse_args(words).files

    from bayesgui.app.system_check import check_system

    check_system()
    from bayesgui.app.application import run

    return run(files)


def _query(words: list[str]) -> None:
    parser = _Parser("bayesgui query", description="Print every node's posterior, given just this evidence.")
    parser.add_argument("file", metavar="FILE")
    parser.add_argument(
        "-e", "--evidence", action="append", default=[], metavar="NODE=STATE", help="a finding"
    )
    parser.add_argument(
        "--scenario", metavar="NAME", help="start from the findings of a scenario in the file"
    )
    parser.add_argument("--mpe", action="store_true", help="add the most probable explanation")
    parser.add_argument("--json", action="store_true", help="print JSON in place of a table")
    options = parser.parse_args(words)
    network = load(options.file)
    evidence: dict[str, str] = {}
    for text in options.evidence:
        name, state = _finding(network, text)
        if evidence.setdefault(name, state) != state:
            raise BayesError(f"“{name}” cannot be both “{evidence[name]}” and “{state}”.")
    scenario = {} if options.scenario is None else network.scenario(options.scenario)
    engine, findings = Engine(network), {**scenario, **evidence_from(network.nodes, evidence, {})}
    beliefs = engine.settled(findings)
    answer = {"posteriors": dict(beliefs), "log_evidence": beliefs.log_evidence, "exact": beliefs.exact}
    lines = _table(beliefs)
    if not beliefs.exact:
        answer["error"] = beliefs.error
    if beliefs.expected_utility is not None:
        answer["expected_utility"] = beliefs.expected_utility
        lines.append(f"Expected utility = {beliefs.expected_utility:.6g}")
    if options.mpe:
        nodes = [network.nodes.named(name) for name in beliefs]
        states, logarithm = most_probable(engine, findings, [node.id for node in nodes], unwatched)
        answer["mpe"] = case = {node.name: node.states[states[node.id]] for node in nodes}
        answer["log_mpe"] = logarithm
        lines += ["", f"Most probable explanation, with probability {from_logarithm(logarithm)}:"]
        lines += [_printable(f"  {name} = {state}") for name, state in case.items()]
    print(json.dumps(answer) if options.json else "\n".join(lines), flush=True)


def _convert(words: list[str]) -> None:
    parser = _Parser(
        "bayesgui convert",
        description="Write a network, its picture, its beliefs or a report, by OUT's extension.",
    )
    parser.add_argument("source", metavar="IN")
    parser.add_argument("target", metavar="OUT")
    options = parser.parse_args(words)
    source, target = Path(options.source), Path(options.target)
    network, extension = load(source), target.suffix.lower()
    if target.exists() and target.samefile(source):
        raise BayesError(f"{target.name} is the input, and is not overwritten. Choose another name.")
    if extension == ".csv":
        data = results.posteriors_csv(Engine(network).settled(network.evidence)).encode(errors="replace")
    elif extension in (".png", ".svg", ".pdf", ".html"):
        from bayesgui.app.system_check import check_system

        check_system(display=False)
        from bayesgui.app.headless import rendered

        data = rendered(network, source.stem, extension)
    else:
        save(network, target)
        return
    try:
        disk.write_bytes(target, data)
    except BayesError as error:
        raise BayesError(f"Cannot write {target.name}. {error}") from None


def _self_test(words: list[str]) -> None:
    parser = _Parser("bayesgui self-test", description="Try this copy of the program in a real window.")
    parser.add_argument("folder", type=Path, metavar="FOLDER", help="an empty folder for its files")
    folder = parser.parse_args(words).folder
    if not folder.is_dir() or any(folder.iterdir()):
        raise BayesError(f"{folder} is not an empty folder.")

    from bayesgui.app.system_check import check_system

    check_system()
    from bayesgui.app.self_test import run

    run(folder)


def _finding(network: Network, text: str) -> tuple[str, str]:
    """Names and states may hold = themselves, as in Age=>=65."""
    splits = [(text[:i], text[i + 1 :]) for i, letter in enumerate(text) if letter == "="]
    if not splits:
        raise BayesError(f"Write the finding “{text}” as NODE=STATE.")
    splits += [(name.strip(), state.strip()) for name, state in splits]
    named = [(name, state) for name, state in splits if name in network.nodes.by_name]
    return next(
        ((name, state) for name, state in named if state in network.states(name)), (named or splits)[0]
    )


def _table(beliefs: Beliefs) -> list[str]:
    rows = [("Node", "State", "Probability")]
    for name, belief in beliefs.items():
        rows += [("" if i else name, state, f"{p:.6g}") for i, (state, p) in enumerate(belief.items())]
    rows = [(_printable(name), _printable(state), p) for name, state, p in rows]
    name_width, state_width = (max(len(row[column]) for row in rows) for column in (0, 1))
    lines = [f"{name:{name_width}}  {state:{state_width}}  {p}" for name, state, p in rows]
    lines += ["", f"P(evidence) {'=' if beliefs.exact else '≈'} {from_logarithm(beliefs.log_evidence)}"]
    if not beliefs.exact:
        lines.append(
            f"Approximate: the network is too dense for exact answers. Each is within ±{beliefs.error:.2g}."
        )
    return lines


def _printable(text: str) -> str:
    """A name from a file must not steer the terminal."""
    return text if text.isprintable() else repr(text)[1:-1]


_COMMANDS = {"query": _query, "convert": _convert, "self-test": _self_test}

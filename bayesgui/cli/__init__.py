"""The bayesgui command. Only the window and pictures import Qt."""

import gc
import io
import os
import sys
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from bayesgui.cli.terminal import Parser, printable
from bayesgui.errors import BayesError, did_you_mean
from bayesgui.version import __version__

_COMMANDS = ("query", "explain", "compare", "convert", "learn", "predict", "sample", "self-test")
_OBJECTS_BETWEEN_COLLECTIONS = 50_000


def main(argv: Sequence[str] | None = None) -> int:
    """Run a command or open the window, and return the exit status."""
    words = list(sys.argv[1:] if argv is None else argv)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        if words and words[0] in _COMMANDS:
            with _collecting_seldom():
                command = _command(words[0])
                with warnings.catch_warnings(record=True, action="always") as caught:
                    command(words[1:])
            # What a file loses is said as it is opened, and again as it is written.
            for message in dict.fromkeys(str(warning.message) for warning in caught):
                print(f"bayesgui: warning: {printable(message)}", file=sys.stderr)
            return 0
        return _open_window(words)
    except BayesError as error:
        print(f"bayesgui: {printable(str(error))}", file=sys.stderr)
        return 1
    except MemoryError:
        print("bayesgui: The computer ran out of memory.", file=sys.stderr)
        return 1
    except BrokenPipeError:  # The reader, such as `head`, has seen enough.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 1
    except KeyboardInterrupt:
        return 130


@contextmanager
def _collecting_seldom() -> Iterator[None]:
    """Hold the cycle collector back. It would spend a quarter of the time on new modules and networks."""
    usual = gc.get_threshold()
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    try:
        yield
    finally:
        gc.set_threshold(*usual)


def _command(name: str) -> Callable[[list[str]], None]:
    """Import one command, so that it does not wait for the modules of the others."""
    match name:
        case "query":
            from bayesgui.cli.query import query

            return query
        case "explain":
            from bayesgui.cli.explain import explain

            return explain
        case "compare":
            from bayesgui.cli.compare import compare

            return compare
        case "convert":
            from bayesgui.cli.convert import convert

            return convert
        case "self-test":
            return _self_test
        case _:
            from bayesgui.cli.data import learn, predict, sample

            return {"learn": learn, "predict": predict, "sample": sample}[name]


def _open_window(words: list[str]) -> int:
    parser = Parser(
        "bayesgui",
        usage="%(prog)s [FILE ...]\n"
        "       %(prog)s query FILE [-e NODE=STATE]... [--scenario NAME] [--mpe] [--json]\n"
        "       %(prog)s explain FILE NODE [--state STATE] [-e NODE=STATE]... [--json]\n"
        "       %(prog)s compare YOURS THEIRS [-e NODE=STATE]... [--watch NODE]... [--json]\n"
        "       %(prog)s convert IN OUT\n"
        "       %(prog)s learn DATA -o OUT [--network FILE]\n"
        "       %(prog)s predict NETWORK DATA --target NODE -o OUT\n"
        "       %(prog)s sample NETWORK -n ROWS -o OUT [--seed N]",
        description="Edit and query Bayesian networks. Each command has its own --help.",
    )
    parser.add_argument("files", nargs="*", type=Path, metavar="FILE", help="networks to open in the editor")
    parser.add_argument("--version", action="version", version=f"bayesgui {__version__}")
    if words and not os.path.lexists(words[0]):
        hint = did_you_mean(words[0], _COMMANDS)
        if hint:
            raise BayesError(f"There is no command or file “{words[0]}”.{hint}")
    files = parser.parse_args(words).files

    from bayesgui.app.system_check import check_system

    check_system()
    gc.disable()  # The new modules hold no garbage, and the editor then runs the collector itself.
    from bayesgui.app.application import run

    return run(files)


def _self_test(words: list[str]) -> None:
    parser = Parser("bayesgui self-test", description="Try this copy of the program in a real window.")
    parser.add_argument("folder", type=Path, metavar="FOLDER", help="an empty folder for its files")
    folder = parser.parse_args(words).folder
    if not folder.is_dir() or any(folder.iterdir()):
        raise BayesError(f"{folder} is not an empty folder.")

    from bayesgui.app.system_check import check_system

    check_system()
    from bayesgui.app.self_test import run

    run(folder)

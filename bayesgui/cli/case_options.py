"""The options that say how to read a file of cases: parsing them, and naming them in a question."""

import argparse
import shlex
import subprocess
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from bayesgui.cases.ambiguity import AmbiguousCases
from bayesgui.cases.case_file import CaseFile, read_cases
from bayesgui.cases.column import Column
from bayesgui.cases.options import Options
from bayesgui.cli.findings import splits_at_equals
from bayesgui.cli.terminal import Parser, progress_bar
from bayesgui.errors import BayesError
from bayesgui.model import Network
from bayesgui.model.provenance import RowKind

# These go to `read_cases` as they are. The others can be parsed only once the columns are known.
_PASSED_ON = (
    "sheet",
    "header",
    "encoding",
    "keep_rows",
    "skip_rows",
    "fill_down",
    "cross_table",
    "wide",
    "weight",
    "blank",
    "add_states",
    "ignore",
    "time",
    "subject",
    "step",
    "start",
    "dates",
)


def add_data_arguments(parser: Parser) -> None:
    """Add the file of cases, the output file, and the options for reading the cases."""
    parser.add_argument("data", type=Path, metavar="DATA", help="CSV, TSV, xlsx or Netica's .cas")
    parser.add_argument("-o", "--output", type=Path, required=True, metavar="OUT")
    group = parser.add_argument_group("answers to questions about the file")
    group.add_argument("--sheet", metavar="NAME", help="of a workbook")
    group.add_argument("--header", type=int, metavar="LINE", help="that names the columns; 0 for none")
    group.add_argument("--encoding", metavar="NAME", help="of a file that is not Unicode, such as cp1251")
    group.add_argument("--weight", metavar="COLUMN", help='that counts the cases in each row; "" for none')
    for flag, meaning in (
        ("--fill-down", "whether an empty label means the one above"),
        ("--cross-table", "whether the columns of numbers count the states of one node"),
    ):
        group.add_argument(flag, action=argparse.BooleanOptionalAction, help=meaning)
    kinds = ", ".join(kind.value for kind in RowKind)
    for flag, placeholder, meaning in (
        ("--keep-rows", "KIND", f"take these rows as cases: {kinds}"),
        ("--skip-rows", "KIND", "leave these rows out"),
        ("--decimal", "[COLUMN=]MARK", ". or , where 1,234 could be either"),
        ("--blank", "VALUE", "another mark for a blank cell, in any column"),
        ("--map", "COLUMN:VALUE=MEANING", "the state or number that a value stands for; nothing for blank"),
        ("--add-states", "COLUMN", "give its node the states that it lacks"),
        ("--ignore", "COLUMN", "set a column aside"),
    ):
        group.add_argument(flag, action="append", default=[], metavar=placeholder, help=meaning)
    group = parser.add_argument_group("answers about series in time")
    group.add_argument("--time", metavar="COLUMN", help='that gives the time; "" if the rows are in order')
    group.add_argument("--subject", metavar="COLUMN", help='that says whose row it is; "" for one series')
    group.add_argument("--wide", action=argparse.BooleanOptionalAction, help="whether each step has a column")
    group.add_argument("--step", metavar="LENGTH", help='such as 5 or "1 week"; rows if each is the next')
    group.add_argument(
        "--start", choices=["own", "common"], help="whether step 0 is a subject's first time, or the file's"
    )
    group.add_argument("--dates", choices=["dmy", "mdy", "swapped"], help="the order of day and month")


@contextmanager
def cases_from(arguments: argparse.Namespace, network: Network | None) -> Iterator[CaseFile]:
    """Read the cases that the arguments name.

    If a question about them is raised, here or within the block, it names the flags that answer it.
    """
    try:
        with progress_bar("Reading") as progress:
            given = {name: getattr(arguments, name) for name in _PASSED_ON}
            data = read_cases(arguments.data, network=network, progress=progress, **given)
        columns = data.records.columns
        decimal = _decimal_marks(arguments.decimal, columns)
        values = _meanings(arguments.map, columns)
        yield replace(data, options=replace(data.options, decimal=decimal, values=values))
    except AmbiguousCases as error:
        raise error.spelled(as_flags) from None


def as_flags(options: Options) -> str:
    """Return the options as they are typed, quoted so that a cell's text is never run."""
    words: list[str] = []
    for name, value in options.given().items():
        flag = "--map" if name == "values" else f"--{name.replace('_', '-')}"
        if isinstance(value, bool):
            words.append(flag if value else flag.replace("--", "--no-"))
            continue
        if name == "values":
            texts = [
                f"{column}:{cell}={meaning}" for column in value for cell, meaning in value[column].items()
            ]
        elif isinstance(value, dict):
            texts = [f"{column}={mark}" for column, mark in value.items()]
        else:
            texts = [str(value)] if isinstance(value, str | int) else value
        for text in texts:
            # On its own, a word that begins with a dash would be taken for an option.
            words += [f"{flag}={text}"] if text.startswith("-") else [flag, text]
    return subprocess.list2cmdline(words) if sys.platform == "win32" else shlex.join(words)


def _decimal_marks(texts: Sequence[str], columns: Sequence[Column]) -> dict[str, str]:
    """Parse --decimal into a mark for each column. A mark without a column is for all of them."""
    everywhere = {column.name: text for text in texts if "=" not in text for column in columns}
    return everywhere | dict(text.rsplit("=", 1) for text in texts if "=" in text)


def _meanings(texts: Sequence[str], columns: Sequence[Column]) -> dict[str, dict[str, str]]:
    """Parse --map into the meaning of each value, by column."""
    meanings: dict[str, dict[str, str]] = {}
    for text in texts:
        name, value, meaning = _split_mapping(text, columns)
        meanings.setdefault(name, {})[value] = meaning
    return meanings


def _split_mapping(text: str, columns: Sequence[Column]) -> tuple[str, str, str]:
    """Split COLUMN:VALUE=MEANING into its three parts.

    Names and values may hold : and = themselves, so those in the file decide where each part ends.
    """
    fitting = [column for column in columns if text.startswith(f"{column.name}:")]
    column = max(fitting, key=lambda column: len(column.name), default=None)
    name = column.name if column else text.partition(":")[0]
    splits = splits_at_equals(text[len(name) + 1 :])
    if not splits:
        raise BayesError(f"Write “{text}” as COLUMN:VALUE=MEANING.")
    for value, meaning in splits:
        if column and column.spellings_of(value):
            return name, value, meaning
    value, meaning = splits[0]
    return name, value, meaning

"""Network files: one module a format, and the table that lists them."""

import os
import re
import warnings
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from bayesgui.errors import BayesError
from bayesgui.formats import bif, disk, native
from bayesgui.model import Network
from bayesgui.model.problems import doubtful_numbers
from bayesgui.wording import listed


@dataclass(frozen=True)
class Format:
    name: str
    extensions: tuple[str, ...]
    signature: re.Pattern[str]
    read: Callable[[str], Network]
    write: Callable[[Network], str] | None = None


NATIVE = Format("bayesgui", (".bayesgui",), native.SIGNATURE, native.read, native.write)
FORMATS = (
    NATIVE,
    Format("BIF", (".bif", ".bif.gz"), bif.SIGNATURE, bif.read),
)


def read(path: Path) -> tuple[Network, Format]:
    """The content decides the format, whatever the extension."""
    try:
        text = disk.read_text(path)
        for each in FORMATS:
            if each.signature.search(text):
                return each.read(text), each
        names = listed(each.name for each in FORMATS)
        raise BayesError(f"It holds no network that bayesgui can read. It reads {names} files.")
    except BayesError as error:
        raise BayesError(f"Cannot open {path.name}. {error}") from None


def load(path: str | os.PathLike[str]) -> Network:
    """Read a network. Warns if answers would rest on placeholder or rescaled rows."""
    network, _ = read(Path(path))
    doubts = [
        f"{node.name}: {each.text}" for node in network.nodes.values() for each in doubtful_numbers(node)
    ]
    if doubts:
        warnings.warn(f"Some rows are used as uniform or rescaled ({listed(doubts, 4)}).", stacklevel=2)
    return network


def save(network: Network, path: str | os.PathLike[str]) -> None:
    """Write a network in the format that the extension names. A failure leaves the old file whole."""
    path = Path(path)
    writers = {extension: each.write for each in FORMATS if each.write for extension in each.extensions}
    try:
        if (write := writers.get(path.suffix.lower())) is None:
            raise BayesError(f"Its name must end in {' or '.join(writers)}.")
        disk.write_text(path, write(network))
    except BayesError as error:
        raise BayesError(f"Cannot save {path.name}. {error}") from None

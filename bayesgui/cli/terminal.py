"""What the commands share: arguments, progress and safe printing."""

import argparse
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NoReturn

from bayesgui.errors import BayesError
from bayesgui.progress import Progress, unwatched


class Parser(argparse.ArgumentParser):
    """A parser that reports a mistake in one line, without the whole usage."""

    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{self.prog}: {message}. See “{self.prog} --help”.\n")


def check_not_input(target: Path, *sources: Path | None) -> None:
    """Raise BayesError if writing the target would overwrite one of the sources."""
    if not target.exists():
        return
    for source in sources:
        if source and source.exists() and target.samefile(source):
            raise BayesError(f"{target.name} is the input, and is not overwritten. Choose another name.")


@contextmanager
def progress_bar(label: str) -> Iterator[Progress]:
    """Yield a Progress that draws a bar, but only on a terminal and once the work proves slow."""
    if not (sys.stderr and sys.stderr.isatty()):
        yield unwatched
        return
    from tqdm import tqdm

    with tqdm(
        desc=label, total=1.0, delay=0.3, leave=False, miniters=0, bar_format="{l_bar}{bar}| {elapsed}"
    ) as bar:

        def report(share: float) -> None:
            bar.update(max(min(share, 0.999) - bar.n, 0))

        yield report


def printable(text: str) -> str:
    """Escape any control characters, so that a name from a file cannot steer the terminal."""
    return text if text.isprintable() else repr(text)[1:-1]

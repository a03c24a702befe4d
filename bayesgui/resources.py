"""Finds the icons and examples."""

from pathlib import Path


def resource(*parts: str) -> Path:
    package = Path(__file__).resolve().parent
    installed = package / "_resources"
    return (installed if installed.is_dir() else package.parent / "resources").joinpath(*parts)

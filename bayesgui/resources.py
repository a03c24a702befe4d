"""Finds the icons, examples and manual."""

from pathlib import Path


def resource(*parts: str) -> Path:
    package = Path(__file__).resolve().parent
    installed = package / "_resources"
    return (installed if installed.is_dir() else package.parent / "resources").joinpath(*parts)


def documentation(name: str) -> Path:
    """Installed among the resources; in a checkout, beside them."""
    return (resource("docs") if resource("docs").is_dir() else resource().with_name("docs")) / name

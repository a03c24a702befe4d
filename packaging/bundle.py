"""What every target shares: the version, the icons, the libraries and the PyInstaller run."""

import json
import os
import shutil
import struct
import subprocess
import sys
from pathlib import Path

from contents import LIBRARIES
from PySide6.QtCore import QBuffer, Qt
from PySide6.QtGui import QImage, QPainter
from PySide6.QtSvg import QSvgRenderer

from bayesgui.formats import EXTENSION, FORMATS
from bayesgui.version import APPLICATION_ID, __version__

ROOT = Path(__file__).resolve().parent.parent
FILES, BUILD, DIST = ROOT / "packaging" / "files", ROOT / "build", ROOT / "dist"
ASSETS = BUILD / "assets"
ICON = ROOT / "resources" / "icons" / "bayesgui.svg"
# Other programs' files, for "Open with". Endings that any kind of file may have are left alone.
OTHER_EXTENSIONS = {
    each.name: [end for end in each.extensions if end not in (".xml", ".txt")] for each in FORMATS
}
# Later releases need a Windows library that Wine lacks, so a build could not be tried there.
_QT_VERSION = "6.9.3"
_PYINSTALLER = "pyinstaller==6.22.3"
_MOST_MEGABYTES = 75


def run(*command: object, env: dict[str, str] | None = None, cwd: Path | None = None) -> None:
    if subprocess.call(list(map(str, command)), env={**os.environ, **(env or {})}, cwd=cwd):
        sys.exit(f"{command[0]} failed: the lines above say why.")  # its arguments may hold a password


def fresh(folder: Path) -> Path:
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    return folder


def need_packages(*packages: str) -> None:
    """Installs Debian packages, or on another system names them."""
    if not shutil.which("apt-get"):
        sys.exit(f"Build this on Debian or Ubuntu. It needs: {' '.join(packages)}")
    if subprocess.run(["dpkg", "-s", *packages], capture_output=True).returncode:
        as_root = [] if os.geteuid() == 0 else ["sudo"]
        run(*as_root, "apt-get", "update", "-qq")
        run(*as_root, "apt-get", "install", "-y", "-qq", "--no-install-recommends", *packages)


def pip_arguments() -> list[object]:
    """The libraries that the program needs, at their locked versions but for Qt."""
    pins = (ROOT / "requirements.lock").read_text().splitlines()
    constraints = BUILD / "constraints.txt"
    constraints.write_text("\n".join(pin for pin in pins if not pin.startswith(("pyside6", "shiboken6"))))
    return [
        "install",
        "--quiet",
        "--constraint",
        constraints,
        f"PySide6-Essentials=={_QT_VERSION}",
        _PYINSTALLER,
        *LIBRARIES,
    ]


def own_python() -> Path:
    """An environment with nothing else in it, so that nothing else gets into the bundle."""
    environment = BUILD / "environment"
    run(sys.executable, "-m", "venv", environment)
    python = environment / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
    run(python, "-m", "pip", *pip_arguments())
    return python


def freeze(target: str, *python: object, env: dict[str, str] | None = None) -> Path:
    """Returns the folder that holds PyInstaller's output."""
    places = ["--workpath", f"build/{target}/work", "--distpath", f"build/{target}"]
    run(
        *python,
        "-m",
        "PyInstaller",
        "--noconfirm",
        "--log-level=WARN",
        *places,
        "packaging/bayesgui.spec",
        env=env,
        cwd=ROOT,
    )
    return BUILD / target


def show_licences(program: Path, folder: Path) -> None:
    """Copies the frozen program's notices to where they are found without running it."""
    shutil.copy(next(program.rglob("_resources/licences.txt")), folder)


def announce(path: Path) -> None:
    size = path.stat().st_size / 1e6
    print(f"{path.relative_to(ROOT)}: {size:.1f} MB")
    if size > _MOST_MEGABYTES:
        sys.exit(f"That is over the {_MOST_MEGABYTES} MB that a download may take.")


def png(size: int) -> bytes:
    image, buffer = QImage(size, size, QImage.Format.Format_ARGB32), QBuffer()
    image.fill(Qt.GlobalColor.transparent)
    with QPainter(image) as painter:
        QSvgRenderer(str(ICON)).render(painter)
    image.save(buffer, "PNG")
    return bytes(buffer.data().data())


def ico() -> bytes:
    images = {size: png(size) for size in (16, 24, 32, 48, 64, 256)}
    directory, offset = struct.pack("<3H", 0, 1, len(images)), 6 + 16 * len(images)
    for size, data in images.items():
        directory += struct.pack("<4B2H2I", size % 256, size % 256, 0, 0, 1, 32, len(data), offset)
        offset += len(data)
    return directory + b"".join(images.values())


def icns() -> bytes:
    sizes = {b"ic11": 32, b"ic12": 64, b"ic07": 128, b"ic08": 256, b"ic09": 512, b"ic10": 1024}
    body = b"".join(
        kind + struct.pack(">I", 8 + len(data := png(size))) + data for kind, size in sizes.items()
    )
    return b"icns" + struct.pack(">I", 8 + len(body)) + body


def macos_info() -> dict[str, object]:
    own_type = f"{APPLICATION_ID}.network"
    others = [
        {
            "CFBundleTypeName": f"{name} network",
            "CFBundleTypeExtensions": [end[1:] for end in ends],
            "CFBundleTypeRole": "Viewer",
            "LSHandlerRank": "Alternate",
        }
        for name, ends in OTHER_EXTENSIONS.items()
    ]
    own = {
        "CFBundleTypeName": "Bayesian network",
        "LSItemContentTypes": [own_type],
        "CFBundleTypeIconFile": "bayesgui.icns",
    }
    return {
        "CFBundleIdentifier": APPLICATION_ID,
        "CFBundleShortVersionString": __version__,
        "CFBundleVersion": __version__,
        "LSApplicationCategoryType": "public.app-category.education",
        "LSMinimumSystemVersion": "14.0",
        "NSHighResolutionCapable": True,
        "CFBundleDocumentTypes": [{**own, "CFBundleTypeRole": "Editor", "LSHandlerRank": "Owner"}, *others],
        "UTExportedTypeDeclarations": [
            {
                "UTTypeIdentifier": own_type,
                "UTTypeDescription": "Bayesian network",
                "UTTypeConformsTo": ["public.json"],
                "UTTypeTagSpecification": {"public.filename-extension": [EXTENSION[1:]]},
            }
        ],
    }


def prepare() -> None:
    DIST.mkdir(exist_ok=True)
    fresh(ASSETS)
    (ASSETS / "bayesgui.ico").write_bytes(ico())
    (ASSETS / "bayesgui.icns").write_bytes(icns())
    (ASSETS / "Info.json").write_text(json.dumps(macos_info()), "utf-8")

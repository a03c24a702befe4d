"""A .deb and a portable .tar.xz."""

import re
import shutil
import subprocess
import sys
from datetime import date
from pathlib import Path
from string import Template

import bundle
from bundle import BUILD, DIST, FILES, OTHER_EXTENSIONS, run

from bayesgui.app.system_check import QT, X11
from bayesgui.version import APPLICATION_ID, __version__

OLDEST_GLIBC = (2, 35)
_DEPENDS = (
    f"libc6 (>= {OLDEST_GLIBC[0]}.{OLDEST_GLIBC[1]}), libstdc++6, libgcc-s1, libexpat1, libgl1, libegl1, "
    "libxcb1, libwayland-client0, libwayland-cursor0, xkb-data, fontconfig-config, fonts-dejavu-core"
)


def build() -> None:
    # PyInstaller copies these libraries from the build machine.
    copied = {debian for debian, _ in (*QT.values(), *X11.values())}
    bundle.need_packages(
        "binutils",
        "dpkg",
        "xz-utils",
        "libwayland-client0",
        "libwayland-cursor0",
        *sorted(copied),
    )
    program = bundle.freeze("linux", bundle.own_python()) / "bayesgui"
    _check_glibc(program)
    _strip_python(program)
    bundle.show_licences(program, program)
    machine = _output("dpkg", "--print-architecture")
    archive = DIST / f"bayesgui-{__version__}-linux-{machine}.tar.xz"
    # Level 9 looks far enough back to see how much NumPy's and SciPy's copies of OpenBLAS share.
    run("tar", "--owner=0", "--group=0", "-I", "xz -9", "-cf", archive, "-C", program.parent, program.name)
    bundle.announce(archive)
    package = DIST / f"bayesgui_{__version__}_{machine}.deb"
    run("dpkg-deb", "--root-owner-group", "-Zxz", "-z9", "--build", _package_tree(program, machine), package)
    bundle.announce(package)


def desktop_files() -> dict[str, str]:
    """By their place under /usr/share."""
    types = {f"application/x-{name.lower()}-network": (name, ends) for name, ends in OTHER_EXTENSIONS.items()}
    # Other things end in .net or .dsc too, so these patterns give way to anyone else's.
    others = "\n".join(
        f'  <mime-type type="{kind}"><comment>{name} network</comment><sub-class-of type="text/plain"/>'
        + "".join(f'<glob pattern="*{end}" weight="30"/>' for end in ends)
        + "</mime-type>"
        for kind, (name, ends) in types.items()
    )
    facts = {
        "id": APPLICATION_ID,
        "version": __version__,
        "date": date.today(),
        "types": ";".join(types),
        "others": others,
    }
    places = {
        "bayesgui.desktop": f"applications/{APPLICATION_ID}.desktop",
        "metainfo.xml": f"metainfo/{APPLICATION_ID}.metainfo.xml",
        "mime.xml": "mime/packages/bayesgui.xml",
    }
    return {
        place: Template((FILES / name).read_text("utf-8")).substitute(facts) for name, place in places.items()
    }


def _package_tree(program: Path, machine: str) -> Path:
    root = bundle.fresh(BUILD / "linux" / "package")
    shutil.copytree(program, root / "usr/lib/bayesgui", symlinks=True)
    (root / "usr/bin").mkdir()
    (root / "usr/bin/bayesgui").symlink_to("../lib/bayesgui/bayesgui")
    shared = {place: text.encode() for place, text in desktop_files().items()}
    shared |= {
        f"icons/hicolor/{size}x{size}/apps/{APPLICATION_ID}.png": bundle.png(size)
        for size in (32, 48, 128, 256)
    }
    shared[f"icons/hicolor/scalable/apps/{APPLICATION_ID}.svg"] = bundle.ICON.read_bytes()
    shared["doc/bayesgui/copyright"] = (program / "licences.txt").read_bytes()
    for place, data in shared.items():
        (path := root / "usr/share" / place).parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(data)
    control = {
        "Package": "bayesgui",
        "Version": __version__,
        "Architecture": machine,
        "Maintainer": _output("git", "-C", bundle.ROOT, "log", "-1", "--format=%an <%ae>"),
        "Installed-Size": _output("du", "-sk", root).split()[0],
        "Depends": _DEPENDS,
        "Recommends": "libcups2",
        "Section": "science",
        "Priority": "optional",
        "Description": "Bayesian network editor\n Draw a network, click what you know, and see beliefs move.",
    }
    (root / "DEBIAN").mkdir()
    (root / "DEBIAN/control").write_text("".join(f"{key}: {value}\n" for key, value in control.items()))
    run("chmod", "-R", "u+w,go=rX", root)
    return root


def _strip_python(program: Path) -> None:
    """Drops Python's debugging symbols. The wheels' libraries are left as their makers built them."""
    run("strip", "--strip-debug", *program.rglob("libpython*.so*"), *program.rglob("lib-dynload/*.so"))


def _check_glibc(program: Path) -> None:
    for library in program.rglob("*.so*"):
        symbols = subprocess.run(["objdump", "-p", library], capture_output=True, text=True).stdout
        needs = max(((int(a), int(b)) for a, b in re.findall(r"GLIBC_(\d+)\.(\d+)", symbols)), default=(0, 0))
        if needs > OLDEST_GLIBC:
            sys.exit(f"{library.name} needs glibc {needs[0]}.{needs[1]}. Build on Debian 12.")


def _output(*command: object) -> str:
    return subprocess.check_output(list(map(str, command)), text=True).strip()

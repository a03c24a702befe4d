# The one PyInstaller description, for every target. bundle.py prepares build/assets and runs it.
import json
import sys
from pathlib import Path

sys.path.insert(0, SPECPATH)
import contents
import notices

ROOT = Path(SPECPATH).parent
ASSETS = ROOT / "build" / "assets"

analysis = Analysis(
    [str(ROOT / "packaging" / "entry.py")],
    pathex=[str(ROOT)],
    datas=contents.resources(),
    excludes=contents.EXCLUDED_MODULES,
)
binaries, datas = contents.needed(analysis.binaries, analysis.datas)
licences = Path(workpath) / "licences.txt"
licences.write_text(notices.text([source for _, source, _ in binaries]), "utf-8")
datas.append(("bayesgui/_resources/licences.txt", str(licences), "DATA"))


def program(name, console):
    icon = {"win32": "bayesgui.ico", "darwin": "bayesgui.icns"}.get(sys.platform)
    return EXE(
        archive,
        analysis.scripts,
        exclude_binaries=True,
        name=name,
        console=console,
        icon=icon and str(ASSETS / icon),
        upx=False,
        codesign_identity=contents.signing_identity(),
    )


archive = PYZ(analysis.pure)
programs = [program("bayesgui", console=sys.platform != "darwin")]
if sys.platform == "win32":  # there a program either has a console or has none
    programs.append(program("bayesguiw", console=False))
folder = COLLECT(*programs, binaries, datas, name="bayesgui", upx=False)
if sys.platform == "darwin":
    plist = json.loads((ASSETS / "Info.json").read_text("utf-8"))
    BUNDLE(
        folder,
        name="bayesgui.app",
        icon=str(ASSETS / "bayesgui.icns"),
        bundle_identifier=plist["CFBundleIdentifier"],
        info_plist=plist,
    )

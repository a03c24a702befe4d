"""The .app in a .dmg. With credentials in the environment it is signed and notarised."""

import os
import platform
import sys

import bundle
from bundle import BUILD, DIST, run

from bayesgui.version import __version__

_NOTARY = {"--apple-id": "MACOS_APPLE_ID", "--team-id": "MACOS_TEAM_ID", "--password": "MACOS_APP_PASSWORD"}


def build() -> None:
    if sys.platform != "darwin":
        sys.exit("The macOS program can be built only on a Mac, with Xcode's command line tools.")
    # PyInstaller signs each file, with the hardened runtime where there is an identity.
    application = bundle.freeze("macos", bundle.own_python()) / "bayesgui.app"
    run("codesign", "--verify", "--deep", "--strict", application)
    disk = bundle.fresh(BUILD / "macos" / "disk")
    run("ditto", application, disk / application.name)
    bundle.show_licences(application, disk)
    (disk / "Applications").symlink_to("/Applications")
    image = DIST / f"bayesgui-{__version__}-macos-{platform.machine()}.dmg"
    run("hdiutil", "create", "-ov", "-volname", "bayesgui", "-srcfolder", disk, "-format", "ULMO", image)
    if identity := os.environ.get("MACOS_SIGNING_IDENTITY"):
        run("codesign", "--timestamp", "--sign", identity, image)
        if all(os.environ.get(name) for name in _NOTARY.values()):
            credentials = [word for option, name in _NOTARY.items() for word in (option, os.environ[name])]
            run("xcrun", "notarytool", "submit", image, "--wait", *credentials)
            run("xcrun", "stapler", "staple", image)
    bundle.announce(image)

name: Installers

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        include:
          # The container, and not the runner, decides how old a Linux the program runs on.
          - { target: linux, system: ubuntu-latest, container: "python:3.11-bookworm" }
          - { target: windows, system: windows-latest }
          - { target: macos, system: macos-latest }
          # GitHub plans to retire this Intel runner in the autumn of 2027.
          - { target: macos, system: macos-15-intel }
    runs-on: ${{ matrix.system }}
    container: ${{ matrix.container }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-python@v6
        if: matrix.target != 'linux'
        with:
          python-version: "3.11"

      - name: Check that the tag is the program's version
        if: github.ref_type == 'tag'
        run: grep -q "__version__ = \"${GITHUB_REF_NAME#v}\"" bayesgui/version.py

      - name: Install what Qt needs, and a display
        if: matrix.target == 'linux'
        run: |
          apt-get update
          apt-get install -y libdbus-1-3 libegl1 libfontconfig1 libgl1 libglib2.0-0 libxkbcommon0 xauth xvfb

      - name: Let git read the checkout, which belongs to the runner's user
        if: matrix.target == 'linux'
        run: git config --global --add safe.directory "$GITHUB_WORKSPACE"

      - name: Install NSIS
        if: matrix.target == 'windows'
        run: choco install nsis --yes --no-progress

      - name: Unlock the signing certificate
        if: matrix.target == 'macos'
        env:
          CERTIFICATE: ${{ secrets.MACOS_CERTIFICATE }}
          PASSWORD: ${{ secrets.MACOS_CERTIFICATE_PASSWORD }}
        run: |
          [ -n "$CERTIFICATE" ] || exit 0
          keychain="$RUNNER_TEMP/signing.keychain-db"
          base64 --decode <<<"$CERTIFICATE" >"$RUNNER_TEMP/signing.p12"
          security create-keychain -p "$PASSWORD" "$keychain"
          security set-keychain-settings -lut 7200 "$keychain"
          security unlock-keychain -p "$PASSWORD" "$keychain"
          security import "$RUNNER_TEMP/signing.p12" -P "$PASSWORD" -T /usr/bin/codesign -k "$keychain"
          security set-key-partition-list -S apple-tool:,apple: -k "$PASSWORD" "$keychain"
          security list-keychains -d user -s "$keychain"

      - name: Build
        env:
          MACOS_SIGNING_IDENTITY: ${{ matrix.target == 'macos' && secrets.MACOS_SIGNING_IDENTITY || '' }}
          MACOS_APPLE_ID: ${{ matrix.target == 'macos' && secrets.MACOS_APPLE_ID || '' }}
          MACOS_TEAM_ID: ${{ matrix.target == 'macos' && secrets.MACOS_TEAM_ID || '' }}
          MACOS_APP_PASSWORD: ${{ matrix.target == 'macos' && secrets.MACOS_APP_PASSWORD || '' }}
        run: python packaging/run.py build ${{ matrix.target }}

      - name: Install and try the .deb and the .tar.xz
        if: matrix.target == 'linux'
        run: |
          apt-get install -y ./dist/*.deb
          xvfb-run -a -s "-screen 0 1440x900x24" python packaging/smoke.py /usr/bin/bayesgui
          tar -xf dist/*.tar.xz -C "$RUNNER_TEMP"
          xvfb-run -a -s "-screen 0 1440x900x24" python packaging/smoke.py "$RUNNER_TEMP/bayesgui/bayesgui"

      - name: Install and try setup.exe
        if: matrix.target == 'windows'
        shell: pwsh
        run: |
          Start-Process (Get-Item dist/*-setup.exe).FullName -ArgumentList /S -Wait
          python packaging/smoke.py "$env:LOCALAPPDATA/Programs/bayesgui/bayesgui.exe"

      - name: Install and try the .dmg
        if: matrix.target == 'macos'
        run: |
          hdiutil attach dist/*.dmg -mountpoint "$RUNNER_TEMP/disk"
          ditto "$RUNNER_TEMP/disk/bayesgui.app" /Applications/bayesgui.app
          python packaging/smoke.py /Applications/bayesgui.app/Contents/MacOS/bayesgui

      - uses: actions/upload-artifact@v7
        with:
          name: ${{ matrix.target }}-${{ runner.arch }}
          path: dist/
          if-no-files-found: error

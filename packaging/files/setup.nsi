; For one user, without an administrator. windows.py defines VERSION, PROGRAM, ICON, PICTURE, EXTENSIONS and SETUP.
Unicode true
!if /FileExists "${NSISDIR}/Stubs/lzma_solid-amd64-unicode"
  Target amd64-unicode
!endif
SetCompressor /SOLID lzma
RequestExecutionLevel user
ManifestDPIAware true
Name "bayesgui"
OutFile "${SETUP}"
InstallDir "$LOCALAPPDATA\Programs\bayesgui"
BrandingText "bayesgui ${VERSION}"

VIProductVersion "${VERSION}.0"
VIAddVersionKey ProductName "bayesgui"
VIAddVersionKey FileDescription "bayesgui setup"
VIAddVersionKey FileVersion "${VERSION}"
VIAddVersionKey LegalCopyright ""

!define EDITOR "$INSTDIR\bayesguiw.exe"
!define CLASSES "Software\Classes"
!define UNINSTALL "Software\Microsoft\Windows\CurrentVersion\Uninstall\bayesgui"

!include MUI2.nsh
!include LogicLib.nsh
!define MUI_ICON "${ICON}"
!define MUI_UNICON "${ICON}"
!define MUI_WELCOMEFINISHPAGE_BITMAP "${PICTURE}"
!define MUI_WELCOMEPAGE_TEXT "This installs bayesgui ${VERSION}, a Bayesian network editor, for you alone. It needs no administrator.$\r$\n$\r$\nAn earlier version is replaced. Your networks and settings are kept."
!define MUI_FINISHPAGE_TEXT "bayesgui is in the Start menu."
!define MUI_FINISHPAGE_RUN "${EDITOR}"
!define MUI_FINISHPAGE_RUN_TEXT "Start bayesgui now"
!define MUI_UNCONFIRMPAGE_TEXT_TOP "This removes the program. Your networks and settings are kept."
!insertmacro MUI_PAGE_WELCOME
!insertmacro MUI_PAGE_INSTFILES
!insertmacro MUI_PAGE_FINISH
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
!insertmacro MUI_LANGUAGE English

; A running program cannot be opened for writing. Removing files from under it would leave half of them.
!macro WaitUntilClosed FILE
  ${DoWhile} ${FileExists} "${FILE}"
    ClearErrors
    FileOpen $0 "${FILE}" a
    ${IfNot} ${Errors}
      FileClose $0
      ${Break}
    ${EndIf}
    MessageBox MB_RETRYCANCEL|MB_ICONEXCLAMATION "bayesgui is running. Save your work, close it, and choose Retry." /SD IDCANCEL IDRETRY +2
    Abort "Nothing was changed, because bayesgui is running."
  ${Loop}
!macroend

; Only what setup put there, by name: users save their files in all sorts of places.
!macro RemoveProgram
  !insertmacro WaitUntilClosed "${EDITOR}"
  !insertmacro WaitUntilClosed "$INSTDIR\bayesgui.exe"
  RMDir /r "$INSTDIR\_internal"
  Delete "${EDITOR}"
  Delete "$INSTDIR\bayesgui.exe"
  Delete "$INSTDIR\licences.txt"
!macroend

!macro Offer EXTENSION
  WriteRegStr HKCU "${CLASSES}\${EXTENSION}\OpenWithProgids" "bayesgui.network" ""
!macroend

!macro Withdraw EXTENSION
  DeleteRegValue HKCU "${CLASSES}\${EXTENSION}\OpenWithProgids" "bayesgui.network"
  DeleteRegKey /ifempty HKCU "${CLASSES}\${EXTENSION}\OpenWithProgids"
  DeleteRegKey /ifempty HKCU "${CLASSES}\${EXTENSION}"
!macroend

!macro TellExplorer
  System::Call "shell32::SHChangeNotify(i 0x08000000, i 0, p 0, p 0)"
!macroend

Section
  !insertmacro RemoveProgram
  SetOutPath "$INSTDIR"
  File /r "${PROGRAM}\*"
  WriteUninstaller "$INSTDIR\uninstall.exe"
  SetOutPath "$DOCUMENTS" ; where the shortcut starts
  CreateShortcut "$SMPROGRAMS\bayesgui.lnk" "${EDITOR}"

  WriteRegStr HKCU "${CLASSES}\bayesgui.network" "" "Bayesian network"
  WriteRegStr HKCU "${CLASSES}\bayesgui.network\DefaultIcon" "" "${EDITOR},0"
  WriteRegStr HKCU "${CLASSES}\bayesgui.network\shell\open" "FriendlyAppName" "bayesgui"
  WriteRegStr HKCU "${CLASSES}\bayesgui.network\shell\open\command" "" '"${EDITOR}" "%1"'
  WriteRegStr HKCU "${CLASSES}\.bayesgui" "" "bayesgui.network"
  !define EACH Offer
  !include "${EXTENSIONS}"
  !undef EACH

  WriteRegStr HKCU "${UNINSTALL}" DisplayName "bayesgui"
  WriteRegStr HKCU "${UNINSTALL}" DisplayVersion "${VERSION}"
  WriteRegStr HKCU "${UNINSTALL}" DisplayIcon "${EDITOR}"
  WriteRegStr HKCU "${UNINSTALL}" InstallLocation "$INSTDIR"
  WriteRegStr HKCU "${UNINSTALL}" UninstallString '"$INSTDIR\uninstall.exe"'
  WriteRegDWORD HKCU "${UNINSTALL}" NoModify 1
  WriteRegDWORD HKCU "${UNINSTALL}" NoRepair 1
  !insertmacro TellExplorer
SectionEnd

Section Uninstall
  !insertmacro RemoveProgram
  Delete "$INSTDIR\uninstall.exe"
  RMDir "$INSTDIR"
  Delete "$SMPROGRAMS\bayesgui.lnk"
  DeleteRegKey HKCU "${CLASSES}\bayesgui.network"
  DeleteRegKey HKCU "${CLASSES}\.bayesgui"
  !define EACH Withdraw
  !include "${EXTENSIONS}"
  DeleteRegKey HKCU "${UNINSTALL}"
  !insertmacro TellExplorer
SectionEnd

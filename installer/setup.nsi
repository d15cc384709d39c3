; For one user, with no admin rights. With /ALLUSERS, from an elevated prompt, for the whole PC. /S is silent.
Target amd64-unicode
ManifestDPIAware true
RequestExecutionLevel user
SetCompressor /SOLID lzma
SetCompressorDictSize 64

!include FileFunc.nsh
!include LogicLib.nsh
!include MUI2.nsh

!define WINDOW "$INSTDIR\ledgerhand-desktop.exe"
!define FILES "$INSTDIR\ledgerhand-files"
!define LISTED "Software\Microsoft\Windows\CurrentVersion\Uninstall\Ledgerhand"
!define FOR_ALL "$INSTDIR\all-users"  ; a file that tells the uninstaller whose registry to clear
!define NEEDS_ADMIN 740
!define IN_USE 32

Name "Ledgerhand"
BrandingText "Ledgerhand ${VERSION}"
OutFile "${SETUP}"
VIProductVersion "${VERSION}.0"
VIAddVersionKey /LANG=0 ProductName "Ledgerhand"
VIAddVersionKey /LANG=0 FileDescription "Ledgerhand setup"
VIAddVersionKey /LANG=0 FileVersion "${VERSION}"
VIAddVersionKey /LANG=0 LegalCopyright "MIT licence"
!ifdef SIGNER
    !uninstfinalize '"${PYTHON}" "${SIGNER}" "%1"' = 0
!endif

!define MUI_ICON "${ICON}"
!define MUI_UNICON "${ICON}"
!define MUI_FINISHPAGE_RUN "${WINDOW}"
!insertmacro MUI_PAGE_INSTFILES
!insertmacro MUI_PAGE_FINISH
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
!insertmacro MUI_LANGUAGE English
!insertmacro MUI_LANGUAGE French
!insertmacro MUI_LANGUAGE German
LangString OpenWith ${LANG_ENGLISH} "Open with Ledgerhand"
LangString OpenWith ${LANG_FRENCH} "Ouvrir avec Ledgerhand"
LangString OpenWith ${LANG_GERMAN} "Mit Ledgerhand öffnen"
LangString CloseIt ${LANG_ENGLISH} "Ledgerhand is running. Close it, and try again."
LangString CloseIt ${LANG_FRENCH} "Ledgerhand est ouvert. Fermez-le, puis réessayez."
LangString CloseIt ${LANG_GERMAN} "Ledgerhand läuft noch. Schließen Sie es, und versuchen Sie es erneut."

!macro ForAllUsers
    UserInfo::GetAccountType
    Pop $0
    ${If} $0 != "Admin"
        MessageBox MB_ICONSTOP "For all users, run this as an administrator." /SD IDOK
        SetErrorLevel ${NEEDS_ADMIN}
        Quit
    ${EndIf}
    SetShellVarContext all
!macroend

; A running program cannot be opened for writing. Nothing is touched until it has ended.
!macro WaitFor program
    ${DoWhile} ${FileExists} "${program}"
        ClearErrors
        FileOpen $0 "${program}" a
        ${IfNot} ${Errors}
            FileClose $0
            ${Break}
        ${EndIf}
        ${If} ${Cmd} `MessageBox MB_RETRYCANCEL|MB_ICONEXCLAMATION "$(CloseIt)" /SD IDCANCEL IDCANCEL`
            SetErrorLevel ${IN_USE}
            Quit
        ${EndIf}
    ${Loop}
!macroend

!macro RemoveProgram
    !insertmacro WaitFor "${WINDOW}"
    !insertmacro WaitFor "$INSTDIR\ledgerhand.exe"
    RMDir /r "${FILES}"
!macroend

; "\." keeps the backslash of a drive's root from escaping the quote.
!macro OfferOn kind
    WriteRegStr SHCTX "Software\Classes\${kind}\shell\Ledgerhand" "" "$(OpenWith)"
    WriteRegStr SHCTX "Software\Classes\${kind}\shell\Ledgerhand" "Icon" "${WINDOW}"
    WriteRegStr SHCTX "Software\Classes\${kind}\shell\Ledgerhand\command" "" '"${WINDOW}" "%V\."'
!macroend

Var AllUsers

Function .onInit
    ${GetParameters} $0
    ClearErrors
    ${GetOptions} $0 "/ALLUSERS" $1
    ${IfNot} ${Errors}
        !insertmacro ForAllUsers
        StrCpy $AllUsers yes
    ${EndIf}
    ${If} $INSTDIR == ""
        ReadRegStr $INSTDIR SHCTX "${LISTED}" "InstallLocation"
    ${EndIf}
    ${If} $INSTDIR == ""
    ${AndIf} $AllUsers == yes
        StrCpy $INSTDIR "$PROGRAMFILES64\Ledgerhand"
    ${ElseIf} $INSTDIR == ""
        StrCpy $INSTDIR "$LOCALAPPDATA\Programs\Ledgerhand"
    ${EndIf}
FunctionEnd

Section
    !insertmacro RemoveProgram
    SetOutPath "$INSTDIR"
    File /r "${APP}\*"
    WriteUninstaller "$INSTDIR\uninstall.exe"
    ${If} $AllUsers == yes
        FileOpen $0 "${FOR_ALL}" w
        FileClose $0
    ${EndIf}
    CreateShortcut "$SMPROGRAMS\Ledgerhand.lnk" "${WINDOW}"
    !insertmacro OfferOn "Directory"
    !insertmacro OfferOn "Directory\Background"
    WriteRegStr SHCTX "${LISTED}" "DisplayName" "Ledgerhand"
    WriteRegStr SHCTX "${LISTED}" "DisplayVersion" "${VERSION}"
    WriteRegStr SHCTX "${LISTED}" "DisplayIcon" "${WINDOW}"
    WriteRegStr SHCTX "${LISTED}" "InstallLocation" "$INSTDIR"
    WriteRegStr SHCTX "${LISTED}" "UninstallString" '"$INSTDIR\uninstall.exe"'
    WriteRegStr SHCTX "${LISTED}" "QuietUninstallString" '"$INSTDIR\uninstall.exe" /S'
    WriteRegDWORD SHCTX "${LISTED}" "EstimatedSize" ${KILOBYTES}
    WriteRegDWORD SHCTX "${LISTED}" "NoModify" 1
    WriteRegDWORD SHCTX "${LISTED}" "NoRepair" 1
SectionEnd

; Only what was installed goes. Workbooks, backups and settings stay.
Section Uninstall
    ${If} ${FileExists} "${FOR_ALL}"
        !insertmacro ForAllUsers
    ${EndIf}
    !insertmacro RemoveProgram
    Delete "${WINDOW}"
    Delete "$INSTDIR\ledgerhand.exe"
    Delete "$INSTDIR\licences.txt"
    Delete "${FOR_ALL}"
    Delete "$INSTDIR\uninstall.exe"
    RMDir "$INSTDIR"
    Delete "$SMPROGRAMS\Ledgerhand.lnk"
    DeleteRegKey SHCTX "Software\Classes\Directory\shell\Ledgerhand"
    DeleteRegKey SHCTX "Software\Classes\Directory\Background\shell\Ledgerhand"
    DeleteRegKey SHCTX "${LISTED}"
SectionEnd

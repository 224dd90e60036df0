; electron-builder includes this in the Windows installer. Its own `protocols` setting does nothing there.

!define WEIR_OPEN_COMMAND '"$INSTDIR\${APP_EXECUTABLE_FILENAME}" "%1"'

!macro registerMagnetClass CLASS
  WriteRegStr SHELL_CONTEXT "Software\Classes\${CLASS}" "" "URL:Magnet link"
  WriteRegStr SHELL_CONTEXT "Software\Classes\${CLASS}" "URL Protocol" ""
  WriteRegStr SHELL_CONTEXT "Software\Classes\${CLASS}\DefaultIcon" "" '"$INSTDIR\${APP_EXECUTABLE_FILENAME}",0'
  WriteRegStr SHELL_CONTEXT "Software\Classes\${CLASS}\shell\open\command" "" '${WEIR_OPEN_COMMAND}'
!macroend

!macro customInstall
  ; Lists Weir under Default apps.
  !insertmacro registerMagnetClass "Weir.Magnet"
  WriteRegStr SHELL_CONTEXT "Software\Weir\Capabilities" "ApplicationName" "Weir"
  WriteRegStr SHELL_CONTEXT "Software\Weir\Capabilities" "ApplicationDescription" "A torrent client built around RSS"
  WriteRegStr SHELL_CONTEXT "Software\Weir\Capabilities\URLAssociations" "magnet" "Weir.Magnet"
  WriteRegStr SHELL_CONTEXT "Software\RegisteredApplications" "Weir" "Software\Weir\Capabilities"

  ; Another client that opens magnets keeps them.
  Push $0
  ReadRegStr $0 SHELL_CONTEXT "Software\Classes\magnet\shell\open\command" ""
  ${If} $0 == ""
    !insertmacro registerMagnetClass "magnet"
  ${EndIf}
  Pop $0
!macroend

!macro customUnInstall
  DeleteRegKey SHELL_CONTEXT "Software\Classes\Weir.Magnet"
  DeleteRegKey SHELL_CONTEXT "Software\Weir\Capabilities"
  DeleteRegKey /ifempty SHELL_CONTEXT "Software\Weir"
  DeleteRegValue SHELL_CONTEXT "Software\RegisteredApplications" "Weir"

  Push $0
  ReadRegStr $0 SHELL_CONTEXT "Software\Classes\magnet\shell\open\command" ""
  ${If} $0 == '${WEIR_OPEN_COMMAND}'
    DeleteRegKey SHELL_CONTEXT "Software\Classes\magnet"
  ${EndIf}
  Pop $0
!macroend

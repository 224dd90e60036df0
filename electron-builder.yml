appId: app.weir.Weir
productName: Weir
directories:
  output: release
  buildResources: assets
files:
  - dist/**
  - assets/*.png
icon: assets/icon.png
# The system can load a binary only from a real file.
asarUnpack: dist/utp/**
# Everything is bundled and µTP comes prebuilt, so there is no native module to rebuild.
npmRebuild: false
publish: null
artifactName: weir-${version}-${os}-${arch}.${ext}

electronFuses:
  runAsNode: false
  enableNodeOptionsEnvironmentVariable: false
  enableNodeCliInspectArguments: false
  enableEmbeddedAsarIntegrityValidation: true
  onlyLoadAppFromAsar: true
  grantFileProtocolExtraPrivileges: false
  resetAdHocDarwinSignature: true

# For Linux and macOS. On Windows, assets/installer.nsh registers magnets.
protocols:
  - name: Magnet link
    schemes: [magnet]
fileAssociations:
  - ext: torrent
    name: BitTorrent file
    mimeType: application/x-bittorrent
    role: Viewer

linux:
  target: [AppImage, deb]
  # `weir` is the command's name.
  executableName: weir-desktop
  # Names the desktop entry after `desktopName` in package.json, which is where Electron looks for it.
  syncDesktopName: true
  category: Network;FileTransfer;P2P
  synopsis: A torrent client built around RSS
  maintainer: The Weir contributors
mac:
  target:
    - target: dmg
      arch: [x64, arm64]
  category: public.app-category.utilities
  # The oldest that Electron runs on.
  minimumSystemVersion: "13.0"
win:
  target: nsis
nsis:
  # File associations need an installation for all users.
  perMachine: true
  oneClick: false
  include: assets/installer.nsh

import { spawnSync } from 'node:child_process'
import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { projectDir, SetupError } from './commands.js'
import { canUseConda, condaElectronDir, installCondaElectron } from './conda-electron.js'

/** @typedef {{ executablePath: string, version: string, distDir: string }} ElectronBinary */

const packageDir = join(projectDir, 'node_modules', 'electron')
const EXECUTABLE =
  { darwin: 'Electron.app/Contents/MacOS/Electron', win32: 'electron.exe' }[String(process.platform)] ?? 'electron'

/**
 * @param {string} distDir
 * @returns {ElectronBinary}
 */
function binaryIn(distDir) {
  const version = readFileSync(join(distDir, 'version'), 'utf8').trim().replace(/^v/, '')
  return { executablePath: join(distDir, EXECUTABLE), version, distDir }
}

/**
 * Finds an Electron, fetching one the first time. Both routes keep their download in the user's cache folder.
 * @returns {ElectronBinary}
 */
export function ensureElectron() {
  if (process.env.ELECTRON_OVERRIDE_DIST_PATH) return binaryIn(process.env.ELECTRON_OVERRIDE_DIST_PATH)
  const ownDir = join(packageDir, 'dist')
  // Electron's installer writes path.txt last.
  if (existsSync(join(packageDir, 'path.txt'))) return binaryIn(ownDir)
  if (existsSync(condaElectronDir)) return binaryIn(condaElectronDir)

  console.error('Downloading Electron…')
  const download = spawnSync(process.execPath, [join(packageDir, 'install.js')], { encoding: 'utf8' })
  if (download.status === 0) return binaryIn(ownDir)
  if (!canUseConda()) {
    throw new SetupError(
      `Electron could not be downloaded (${download.stderr.split('\n')[0]}). Check the connection, or set ` +
        'ELECTRON_OVERRIDE_DIST_PATH to an unpacked Electron. On Linux x64, installing micromamba also works.',
    )
  }
  console.error('That download failed. Taking Electron from conda-forge…')
  installCondaElectron()
  return binaryIn(condaElectronDir)
}
